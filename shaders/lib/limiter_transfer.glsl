// What the flash limiter does to a pixel. Colors are linear.

// The peak-to-peak luminance of a fully compressed image. WCAG's threshold is 0.1.
const float COMPRESSED_RANGE = 0.08;
// The share of R in R + G + B after full desaturation. WCAG's threshold is 0.8.
const float DESATURATED_RED_RATIO = 0.7;
// Below this R, rounding to 8 bits could saturate a pale red again, so it turns toward gray.
const float MIN_TINTED_RED = 0.006;

float get_luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// Moves a red `color` toward the gray of the same luminance, until R is `max_ratio` of R + G + B.
vec3 desaturate_red(vec3 color, float max_ratio, float strength) {
    float gray = get_luminance(color);
    float ratio = mix(1.0 / 3.0, max_ratio, smoothstep(0.0, MIN_TINTED_RED, color.r));
    float excess = max(color.r - ratio * (color.r + color.g + color.b), 0.0);
    return mix(color, vec3(gray), strength * excess / (excess + gray * (3.0 * ratio - 1.0) + 1e-9));
}

// Has a slope of 1 at 0, and stays within half of COMPRESSED_RANGE on either side.
float clip_softly(float difference) {
    const float LIMIT = 0.5 * COMPRESSED_RANGE;
    return LIMIT * difference * inversesqrt(LIMIT * LIMIT + difference * difference);
}

// Clips `luminance` around the local mean, which keeps the most detail that the range has room
// for. At full strength the result lies between `floor_luminance` and COMPRESSED_RANGE above it.
float compress_luminance(float luminance, float mean_luminance, float floor_luminance, float strength) {
    // Where the floor lags far behind the mean, a pivot at the mean would turn lit pixels black.
    float pivot = min(mean_luminance, COMPRESSED_RANGE + 2.0 * floor_luminance);
    return mix(luminance, floor_luminance + clip_softly(pivot) + clip_softly(luminance - pivot), strength);
}

// Returns `color` with the luminance `target`. A pixel that must brighten is filled with
// `mean_color`. One that must darken keeps its hue, unless a bleached highlight would turn gray.
vec3 set_luminance(vec3 color, float target, vec3 mean_color) {
    float luminance = get_luminance(color), gain = min(target / (luminance + 1e-6), 1.0);
    float kept_share = gain * (1.0 - 0.8 * (1.0 - gain) * (1.0 - gain));
    color = kept_share * color + (target - kept_share * luminance) / get_luminance(mean_color + 1e-6) * (mean_color + 1e-6);
    // A channel that clipped would lose luminance, so the color gives up saturation instead.
    float peak = max(color.r, max(color.g, color.b));
    return mix(color, vec3(target), max(peak - 1.0, 0.0) / max(peak - target, 1e-6));
}
