// Samples the limited image where it differs from the unlimited one, so that the samples' histories
// hold what was really shown.
#version 460
#include "lib/limiter.glsl"
#include "lib/limiter_filter.glsl"
#include "lib/limiter_sample.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;

void main() {
    int index = get_node_index(gl_WorkGroupID.xy, gl_LocalInvocationIndex);
    if (index == NODE_COUNT) return;
    GridPoint point = get_grid_point(index);
    float width = compute_sample_width(point);
    int sample_count = sums[index].is_limited ? SAMPLE_COUNT : 0;
    for (int sample_index = 0; sample_index < sample_count; sample_index++) {
        vec2 pixel;
        if (!locate_sample(point, sample_index, pixel)) continue;
        SampleState state = unpack_sample(packed_samples[eye * NODE_COUNT + index][sample_index]);
        vec3 color = filter_image(pixel, width);
        state.shown_luminance = get_luminance(color);
        // Compression shifts hues, which can make a red transition of its own.
        state.red_history = add_transition(state.red_history, update_red_swing(state.red, color));
        packed_samples[eye * NODE_COUNT + index][sample_index] = pack_sample(state);
    }
}
