// Samples the finished image around each node, and counts the samples that are about to flash.
#version 460
#include "lib/limiter.glsl"
#include "lib/limiter_filter.glsl"
#include "lib/limiter_sample.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;

// The samples of a node are not tracked while they stay below this luminance and are not red.
const float MAX_DARK_LUMINANCE = 0.04;

bool is_lit(vec3 color) {
    return get_luminance(color) > MAX_DARK_LUMINANCE || is_saturated_red(color);
}

// Returns whether a checkerboard of the samples finds light. Most of the room is dark and ends here.
bool probe_samples(GridPoint point, out float coverage) {
    coverage = 0.0;
    for (int i = 0; i < SAMPLE_COUNT; i += 2) {
        vec2 pixel;
        if (!locate_sample(point, i + (i / SAMPLES_PER_SIDE & 1), pixel)) continue;
        if (is_lit(read_image(pixel))) return true;
        coverage += 2.0 / SAMPLE_COUNT;
    }
    return false;
}

// Returns the lowest strength that the control pass can leave any sample of the node with.
float compute_least_strength(GridPoint point, int index) {
    float strength = get_strength(index).x, least = strength;
    int neighbor_count = strength > 0.0 ? BLUR_NODE_COUNT : 0;
    for (int i = 0; i < neighbor_count; i++) {
        least = min(least, get_strength(find_node_index(point, get_blur_offset(i))).x);
    }
    return mix(strength, least, 0.5) * exp(-delta_seconds / RELEASE_SECONDS);
}

Measurement track_samples(GridPoint point, int index, bool has_history) {
    LocalLight light = nodes[index].lights[eye];
    float strength = compute_least_strength(point, index), width = compute_sample_width(point);

    vec4 color_sum = vec4(0.0);
    vec3 counts = vec3(0.0);
    bool has_light = false;
    for (int sample_index = 0; sample_index < SAMPLE_COUNT; sample_index++) {
        uvec4 bits = packed_samples[eye * NODE_COUNT + index][sample_index];
        SampleState state = unpack_sample(has_history ? bits : uvec4(0));
        vec2 pixel;
        if (locate_sample(point, sample_index, pixel)) {
            vec3 color = filter_image(pixel, width);
            color_sum += vec4(color, 1.0);
            counts += vec3(update_sample(state, color, light, strength));
            has_light = has_light || is_lit(color);
        }
        packed_samples[eye * NODE_COUNT + index][sample_index] = pack_sample(state);
    }
    if (has_light) lit_times_ms[index][eye] = time_ms;
    color_sum /= SAMPLE_COUNT;
    counts /= SAMPLE_COUNT;
    return Measurement(color_sum.rgb, color_sum.a, counts.xy, counts.z);
}

// Few nodes have any risk or strength, so scattering these costs less than gathering them.
void scatter_to_neighbors(GridPoint point, int index, vec2 risk) {
    uint risk_counts = uint(risk.x * SAMPLE_COUNT) | uint(risk.y * SAMPLE_COUNT) << 16;
    vec2 strength = eye == 0 ? get_strength(index) : vec2(0.0);
    float strobe_strength = nodes[index].strobe_seconds > 0.0 ? strength.x : 0.0;
    int field_node_count = risk_counts != 0 || strobe_strength > 0.0 ? FIELD_NODE_COUNT : 0;
    for (int i = 0; i < field_node_count; i++) {
        int neighbor_index = find_node_index(point, get_field_offset(i));
        atomicAdd(sums[neighbor_index].field_risk_counts[eye], risk_counts);
        atomicMax(sums[neighbor_index].strobe_strength, floatBitsToUint(strobe_strength));
    }
    int blur_node_count = strength != vec2(0.0) ? BLUR_NODE_COUNT : 0;
    for (int i = 0; i < blur_node_count; i++) {
        uint weighted = packUnorm2x16(0.5 * get_blur_weight(i) * strength);
        atomicAdd(sums[find_node_index(point, get_blur_offset(i))].half_blurred_strength, weighted);
    }
}

void main() {
    int index = get_node_index(gl_WorkGroupID.xy, gl_LocalInvocationIndex);
    GridPoint point = get_grid_point(index);
    if (!is_node_index(index) || !is_in_view(point, clip_from_grid)) return;

    Measurement measurement = Measurement(vec3(0.0), 0.0, vec2(0.0), 0.0);
    bool has_history = is_recent(lit_times_ms[index][eye]);
    if (has_history || probe_samples(point, measurement.coverage)) measurement = track_samples(point, index, has_history);
    sums[index].packed_measurements[eye] = pack_measurement(measurement);
    scatter_to_neighbors(point, index, measurement.risk);
}
