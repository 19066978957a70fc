// The history of one sample of the flash limiter, and its risk of flashing.

// WCAG's thresholds are 0.1, 0.8 and 0.2. These leave a margin for the error of sampling.
const float MIN_LUMINANCE_STEP = 0.095;
const float MIN_RED_RATIO = 0.78;
const float MIN_CHROMATICITY_STEP = 0.19;
const vec2 RED_PRIMARY = vec2(0.4507, 0.5229), WHITE_POINT = vec2(0.1978, 0.4683);
// WCAG allows this many transitions a second.
const int MAX_TRANSITION_COUNT = 6;

// A history counts transitions in ten buckets of three bits, with the newest in the lowest bits.
const uint BUCKET_LOW_BITS = 0x09249249u, HISTORY_MASK = 0x3FFFFFFFu;

uint age_history(uint history) {
    return history << 3 * elapsed_bucket_count & HISTORY_MASK;
}

uint add_transition(uint history, bool is_transition) {
    return history + uint(is_transition && (history & 7) != 7);
}

int count_transitions(uint history) {
    ivec3 counts = bitCount(uvec3(history, history >> 1, history >> 2) & BUCKET_LOW_BITS);
    return counts.x + 2 * counts.y + 4 * counts.z;
}

// Follows a luminance from one transition to the next.
struct Swing {
    // The highest luminance since a rise, or the lowest since a fall.
    float extreme;
    bool has_risen;
};

// Returns whether `luminance` completes a transition.
bool update_swing(inout Swing swing, float luminance) {
    float reversal = swing.has_risen ? swing.extreme - luminance : luminance - swing.extreme;
    bool is_transition = reversal >= MIN_LUMINANCE_STEP;
    if (is_transition || reversal < 0.0) swing.extreme = luminance;
    swing.has_risen = swing.has_risen != is_transition;
    return is_transition;
}

bool is_saturated_red(vec3 color) {
    return color.r > MIN_RED_RATIO * (color.r + color.g + color.b);
}

// Follows a CIE 1976 chromaticity from one red transition to the next.
struct RedSwing {
    // The nearest to the red primary since entering red, or the farthest since leaving it.
    vec2 extreme;
    bool is_red;
};

// Returns whether `color` completes a transition into or out of saturated red.
bool update_red_swing(inout RedSwing swing, vec3 color) {
    float scale = dot(color, vec3(3.6593, 11.4432, 4.1150));
    vec2 scaled_chromaticity = color * mat2x3(1.6496, 1.4304, 0.7220, 1.9134, 6.4368, 0.6498);
    vec2 chromaticity = scale > 1e-4 ? scaled_chromaticity / scale : WHITE_POINT;
    bool is_transition = distance(chromaticity, swing.extreme) > MIN_CHROMATICITY_STEP && (swing.is_red || is_saturated_red(color));
    bool is_redder = distance(chromaticity, RED_PRIMARY) < distance(swing.extreme, RED_PRIMARY);
    if (is_transition || is_redder == swing.is_red) swing.extreme = chromaticity;
    swing.is_red = swing.is_red != is_transition;
    return is_transition;
}

struct SampleState {
    // The luminance in the last frame, which `shown` has not taken yet.
    float shown_luminance;
    Swing unlimited;
    Swing shown;
    uint shown_history;
    RedSwing red;
    uint red_history;
};

SampleState unpack_sample(uvec4 bits) {
    vec2 extremes = unpackUnorm2x16(bits.x);
    Swing unlimited = Swing(extremes.x, (bits.z >> 30 & 1) != 0);
    Swing shown = Swing(extremes.y, bits.z >> 31 != 0);
    RedSwing red = RedSwing(unpackUnorm4x8(bits.y).zw, bits.w >> 31 != 0);
    return SampleState(unpackUnorm2x16(bits.y).x, unlimited, shown, bits.z & HISTORY_MASK, red, bits.w & HISTORY_MASK);
}

uvec4 pack_sample(SampleState state) {
    return uvec4(
        packUnorm2x16(vec2(state.unlimited.extreme, state.shown.extreme)),
        packUnorm2x16(vec2(state.shown_luminance, 0.0)) | packUnorm4x8(vec4(0.0, 0.0, state.red.extreme)),
        state.shown_history | uint(state.unlimited.has_risen) << 30 | uint(state.shown.has_risen) << 31,
        state.red_history | uint(state.red.is_red) << 31);
}

// Returns whether the sample is at risk of a general flash (x) and of a red flash (y), and whether
// its unlimited luminance made a transition (z).
bvec3 update_sample(inout SampleState state, vec3 color, LocalLight light, float least_strength) {
    bool was_transition = update_swing(state.shown, state.shown_luminance);
    state.shown_history = age_history(add_transition(state.shown_history, was_transition));
    state.shown_luminance = get_luminance(color);

    float predicted = compress_luminance(state.shown_luminance, get_luminance(light.mean_color), light.floor_luminance, least_strength);
    Swing swing = state.shown;
    int count = count_transitions(state.shown_history) + int(update_swing(swing, predicted));
    // Full compression can neither prevent the fall after a rise, nor a rise into its range.
    float compressed_peak = light.floor_luminance + COMPRESSED_RANGE;
    count += int(swing.has_risen || compressed_peak - swing.extreme >= MIN_LUMINANCE_STEP);

    // Red transitions are counted in the unlimited image, so the risk lasts as long as its cause.
    state.red_history = add_transition(age_history(state.red_history), update_red_swing(state.red, color));
    int red_count = count_transitions(state.red_history) + int(state.red.is_red);
    return bvec3(count > MAX_TRANSITION_COUNT, red_count > MAX_TRANSITION_COUNT, update_swing(state.unlimited, state.shown_luminance));
}
