// Decides how strongly the limiter acts at each node, and updates the local light there.
#version 460
#include "lib/limiter.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;

// The strength ramps from 0 to 1 between these fractions of a field at risk. WCAG allows 0.25.
const vec2 RAMP_START = vec2(0.17, 0.12), RAMP_END = vec2(0.22, 0.18);
// A node takes its fields' whole urgency when this fraction of the samples around it is at risk:
// the first at the start of the ramp, and the second at its end.
const vec2 FULL_LOCAL_RISKS = vec2(0.3, 0.04);
// The strength is sustained where the unlimited image makes this many transitions a second.
const float SUSTAINING_RATE = 7.0;
// A node is a strobe for STROBE_HOLD_SECONDS after this fraction of its samples change in one frame.
const float MIN_STROBE_FRACTION = 0.7, STROBE_HOLD_SECONDS = 0.3;
// A node beside a strobe takes its full strength at this many transitions a second.
const float FULL_RIM_RATE = 0.5;
// Desaturation is released this much more slowly than compression can be.
const float RED_SUSTAIN = 0.5;
const float RATE_SECONDS = 0.3, DIFFUSION_SECONDS = 0.1;
// A lower strength changes no 8-bit pixel by more than a step or two.
const float MIN_STRENGTH = 0.004;
// The floor falls at once, so it leaves no ghost. It then holds briefly, or in a strobe for the
// period of the slowest one.
const float FLOOR_HOLD_SECONDS = 0.1, FLOOR_RISE_SECONDS = 0.12;
// It also drifts up toward the mean, until this fraction of a field is at risk.
const float FLOOR_DRIFT_PER_SECOND = 0.15, MAX_DRIFTING_RISK = 0.18;

float get_smoothing_factor(float time_constant) {
    return 1.0 - exp(-delta_seconds / time_constant);
}

// Returns the mean of one eye's measurements around `point`.
Measurement blur_measurements(GridPoint point, int eye) {
    Measurement sum = Measurement(vec3(0.0), 1e-6, vec2(0.0), 0.0);
    for (int i = 0; i < BLUR_NODE_COUNT; i++) {
        int neighbor_index = find_node_index(point, get_blur_offset(i));
        Measurement neighbor = unpack_measurement(sums[neighbor_index].packed_measurements[eye]);
        float weight = get_blur_weight(i);
        sum.color += weight * neighbor.color;
        sum.coverage += weight * neighbor.coverage;
        sum.risk += weight * neighbor.risk;
        sum.transition += weight * neighbor.transition;
    }
    return Measurement(sum.color / sum.coverage, 1.0, sum.risk / sum.coverage, sum.transition / sum.coverage);
}

// Returns the fraction of the field around the node that is at risk, in the worse eye.
vec2 get_field_risk(int index) {
    uvec2 counts = uvec2(sums[index].field_risk_counts[0], sums[index].field_risk_counts[1]);
    uvec2 general = counts & 0xFFFFu, red = counts >> 16;
    return vec2(max(general.x, general.y), max(red.x, red.y)) / (FIELD_NODE_COUNT * SAMPLE_COUNT);
}

// The floor follows the lower envelope of the level that would keep the mean luminance. It does not
// rise while `demand` is 1, when the samples have no transition to spare.
void update_local_light(inout LocalLight light, vec3 mean_color, float demand, float field_risk, float strobe_seconds) {
    float mean_luminance = get_luminance(mean_color);
    float target = mean_luminance - clip_softly(mean_luminance), level = light.floor_luminance;
    light.hold_seconds = target <= level ? max(FLOOR_HOLD_SECONDS, strobe_seconds) : max(light.hold_seconds - delta_seconds, 0.0);
    if (light.hold_seconds == 0.0) level = mix(level, target, (1.0 - demand) * get_smoothing_factor(FLOOR_RISE_SECONDS));
    if (field_risk < MAX_DRIFTING_RISK) level += FLOOR_DRIFT_PER_SECOND * delta_seconds;
    light.floor_luminance = min(level, target);
    light.mean_color = mean_color;
}

void main() {
    int index = get_node_index(gl_WorkGroupID.xy, gl_LocalInvocationIndex);
    GridPoint point = get_grid_point(index);
    bool is_seen = is_in_view(point, compute_clip_from_grid(0)) || is_in_view(point, compute_clip_from_grid(EYES - 1));
    if (!is_node_index(index) || !is_seen) return;
    bool has_history = is_recent(nodes[index].updated_time_ms);

    Measurement local[EYES];
    vec2 local_risk = vec2(0.0);
    float transition_fraction = 0.0;
    for (int eye = 0; eye < EYES; eye++) {
        local[eye] = blur_measurements(point, eye);
        local_risk = max(local_risk, local[eye].risk);
        transition_fraction = max(transition_fraction, local[eye].transition);
    }
    vec2 field_risk = vec2(0.0);
    for (int i = 0; i < FIELD_NODE_COUNT && local_risk != vec2(0.0); i++) {
        field_risk = max(field_risk, get_field_risk(find_node_index(point, get_field_offset(i))));
    }
    vec2 urgency = smoothstep(RAMP_START, RAMP_END, field_risk);
    vec2 demand = urgency * smoothstep(vec2(0.0), mix(vec2(FULL_LOCAL_RISKS.x), vec2(FULL_LOCAL_RISKS.y), urgency), local_risk);

    // Compression removes the risk that it measures, so it is the unlimited image that sustains it.
    float rate = has_history ? nodes[index].transition_rate * exp(-delta_seconds / RATE_SECONDS) : 0.0;
    rate += transition_fraction / RATE_SECONDS;
    vec2 strength = get_strength(index);
    strength += max(2.0 * unpackUnorm2x16(sums[index].half_blurred_strength) - strength, 0.0) * get_smoothing_factor(DIFFUSION_SECONDS);
    float sustain = nodes[index].strobe_seconds > 0.0 ? 1.0 : min(rate / SUSTAINING_RATE, 1.0);
    strength *= exp((vec2(sustain, RED_SUSTAIN) - 1.0) * delta_seconds / RELEASE_SECONDS);
    // A strobe's rim has a low mean rate and would flash, so it takes the strength of the interior.
    float rim_strength = uintBitsToFloat(sums[index].strobe_strength) * smoothstep(0.0, FULL_RIM_RATE, rate);
    strength.x = max(strength.x, rim_strength);
    strength = clamp(strength, demand, vec2(1.0));

    nodes[index].strength = strength * step(MIN_STRENGTH, strength);
    if (any(greaterThanEqual(strength, vec2(MIN_STRENGTH)))) {
        cells_dispatch = gl_NumWorkGroups;
        feedback_dispatch = uvec3(gl_NumWorkGroups.xy, EYES);
    }
    nodes[index].transition_rate = rate;
    bool is_strobe = transition_fraction > MIN_STROBE_FRACTION;
    nodes[index].strobe_seconds = is_strobe ? STROBE_HOLD_SECONDS : max(nodes[index].strobe_seconds - delta_seconds, 0.0);
    nodes[index].updated_time_ms = time_ms;
    for (int eye = 0; eye < EYES; eye++) {
        LocalLight light = nodes[index].lights[eye];
        if (!has_history) light.floor_luminance = 1.0;
        update_local_light(light, local[eye].color, demand.x, field_risk.x, nodes[index].strobe_seconds);
        nodes[index].lights[eye] = light;
    }
}
