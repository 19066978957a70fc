// The flash limiter's state. docs/flash-limiter.md explains the method.

#include "lib/frame.glsl"
#include "lib/limiter_transfer.glsl"
#include "lib/sphere_grid.glsl"

// Mirrors `LimiterConstants` in src/render/limiter_frame.rs.
layout(push_constant) uniform LimiterConstants {
    // A rotation.
    mat4 world_from_grid;
    // The display time in milliseconds. It wraps.
    uint time_ms;
    float delta_seconds;
    // How many buckets of a transition history have elapsed since the previous frame.
    uint elapsed_bucket_count;
    bool is_view_turning;
    uint eye_to_draw;
};

const uint WORKGROUP_SIZE = 64;
// The time constant of the fastest fall of a strength.
const float RELEASE_SECONDS = 0.12;
const int SAMPLES_PER_SIDE = 4;
const int SAMPLE_COUNT = SAMPLES_PER_SIDE * SAMPLES_PER_SIDE;

// What one eye's samples around a node have measured in this frame. Each member is a mean over
// all the samples, in which those outside the view count as zero.
struct Measurement {
    vec3 color;
    float coverage;
    // Being at risk of a general flash (x) and of a red flash (y).
    vec2 risk;
    // A transition of the unlimited luminance.
    float transition;
};

uvec3 pack_measurement(Measurement measurement) {
    return uvec3(
        packUnorm2x16(measurement.color.rg),
        packUnorm2x16(vec2(measurement.color.b, measurement.coverage)),
        packUnorm4x8(vec4(measurement.risk, measurement.transition, 0.0)));
}

Measurement unpack_measurement(uvec3 bits) {
    vec2 blue_and_coverage = unpackUnorm2x16(bits.y);
    vec4 fractions = unpackUnorm4x8(bits.z);
    return Measurement(vec3(unpackUnorm2x16(bits.x), blue_and_coverage.x), blue_and_coverage.y, fractions.xy, fractions.z);
}

// The smooth light at a node of one eye's image.
struct LocalLight {
    vec3 mean_color;
    // The darkest luminance of the fully compressed image. It follows the mean, but cannot flash.
    float floor_luminance;
    // The time for which `floor_luminance` may not rise.
    float hold_seconds;
};

// The state of a node that lasts from frame to frame.
struct Node {
    LocalLight lights[2];
    // How fully both eyes' images are compressed (x) and desaturated (y), from 0 to 1.
    vec2 strength;
    // Transitions a second in the unlimited image.
    float transition_rate;
    // The time for which the node still counts as a strobe, whose samples change together.
    float strobe_seconds;
    uint updated_time_ms;
};

// What one pass hands to the next. It is zero at the start of a frame.
struct NodeSums {
    uvec3 packed_measurements[2];
    // For each eye, the samples at risk in the 10° field around the node: general in the low 16
    // bits, and red in the high.
    uint field_risk_counts[2];
    // The previous frame's blurred strength as two 16-bit fractions, halved so that neither carries.
    uint half_blurred_strength;
    // The bits of the highest strength in the previous frame among the field's strobing nodes.
    uint strobe_strength;
    // The node is a corner of a cell in which the limiter acts.
    bool is_limited;
};

#ifndef ACCESS
#define ACCESS
#endif

// src/render/limiter.rs has the size of each node's share of these buffers.
layout(binding = 1) ACCESS buffer LimiterState {
    Node nodes[NODE_COUNT];
    // When each eye's samples around a node were last in view and not dark.
    uint lit_times_ms[NODE_COUNT][2];
    // Each element is a packed SampleState.
    uvec4 packed_samples[][SAMPLE_COUNT];
};

layout(binding = 2) ACCESS buffer LimiterSums {
    // A VkDrawIndirectCommand for `active_cells`.
    uint vertex_count, instance_count, first_vertex, first_instance;
    // Each is a VkDispatchIndirectCommand, which stays zero while the limiter is idle.
    uvec3 cells_dispatch, feedback_dispatch;
    NodeSums sums[NODE_COUNT];
    // The index of the first corner of each cell in which the limiter acts.
    int active_cells[];
};

// The faces alternate between workgroups, which spreads the few that are in view over the threads
// of a software rasterizer. The index is NODE_COUNT past the end of a face.
int get_node_index(uvec2 workgroup, uint thread) {
    uint within_face = workgroup.y * WORKGROUP_SIZE + thread;
    return within_face < FACE_NODE_COUNT ? int(workgroup.x * FACE_NODE_COUNT + within_face) : NODE_COUNT;
}

// State that has been out of view for longer than STATE_TIMEOUT_MS is discarded.
bool is_recent(uint updated_time_ms) {
    return time_ms - updated_time_ms < STATE_TIMEOUT_MS;
}

mat4 compute_clip_from_grid(int eye) {
    return frame.eyes[eye].clip_from_world * world_from_grid;
}

// This includes the nodes just outside the view, because the image is interpolated from them.
bool is_in_view(GridPoint point, mat4 clip_from_grid) {
    mat4 rows = transpose(clip_from_grid);
    vec4 clip = vec4(normalize(compute_direction(point, vec2(0.0))), 0.0) * rows;
    vec2 margin = 2.0 * CELL_RADIANS * (vec2(length(rows[0].xyz), length(rows[1].xyz)) + 1.0);
    return all(lessThan(abs(clip.xy), clip.w + margin));
}

vec2 get_strength(int index) {
    return is_recent(nodes[index].updated_time_ms) ? nodes[index].strength : vec2(0.0);
}
