// Reads the flash limiter's samples from the image of the eye that the workgroup belongs to.

layout(binding = 3) uniform sampler2DArray image;

// A sample overlaps its neighbors, and is about 0.6° wide.
const float SAMPLE_RADIANS = 1.3 * CELL_RADIANS / SAMPLES_PER_SIDE;
// A sample averages one bilinear tap for each PIXELS_PER_TAP of its area.
const float PIXELS_PER_TAP = 1.5, MAX_TAP_COUNT = 8.0;
// A sample that is narrower than this reads one whole pixel, so that interpolation hides nothing.
const float MIN_FILTERED_PIXELS = 2.0;
// While the view turns a sample is at least this wide, or its aliasing would count as transitions.
const float MIN_TURNING_PIXELS = 4.5;


int eye = int(gl_WorkGroupID.z);
mat4 clip_from_grid = compute_clip_from_grid(eye);
vec2 texel_size = 1.0 / vec2(textureSize(image, 0).xy);

// Returns whether the sample is in view.
bool locate_sample(GridPoint point, int sample_index, out vec2 pixel) {
    vec2 offset = vec2(sample_index % SAMPLES_PER_SIDE, sample_index / SAMPLES_PER_SIDE);
    vec4 clip = clip_from_grid * vec4(compute_direction(point, (offset + 0.5) / SAMPLES_PER_SIDE - 0.5), 0.0);
    pixel = (0.5 * clip.xy / clip.w + 0.5) * vec2(frame.size);
    return all(lessThan(abs(clip.xy), clip.ww));
}

vec3 read_image(vec2 pixel) {
    // The image may be larger than the area that was drawn.
    pixel = min(pixel, vec2(frame.size) - 0.5);
    return min(textureLod(image, vec3(pixel * texel_size, eye), 0.0).rgb, 1.0);
}

// Returns the mean color of a square that is `width` pixels across.
vec3 filter_image(vec2 center, float width) {
    bool is_filtered = width >= MIN_FILTERED_PIXELS;
    if (!is_filtered) center = floor(center) + 0.5;
    float tap_count = !is_filtered ? 1.0 : min(ceil(width * width / PIXELS_PER_TAP), MAX_TAP_COUNT);
    vec3 sum = vec3(0.0);
    // No two taps of a golden-ratio lattice are in line, so a thin strand cannot slip between them.
    for (float tap = 0.0; tap < tap_count; tap++) {
        float centered = tap - 0.5 * (tap_count - 1.0);
        sum += read_image(center + width * vec2(centered / tap_count, fract(0.618034 * centered + 0.5) - 0.5));
    }
    return sum / tap_count;
}

// Returns the width of the samples around `point`, in pixels.
float compute_sample_width(GridPoint point) {
    float cosine = (clip_from_grid * vec4(normalize(compute_direction(point, vec2(0.0))), 0.0)).w;
    float width = frame.eyes[eye].focal * SAMPLE_RADIANS / cosine;
    return is_view_turning ? max(width, MIN_TURNING_PIXELS) : width;
}
