// Deliberately unsafe, to test the flash limiter. Do not show it to anyone.

vec3 disc(float a, float b) {
    float r = RADIUS * sqrt(a); // shown
    return vec3(r * circle(TAU * b), 0.0);
}

Point disc_point(float a, float b) {
    vec3 position = disc(a, b);
    vec2 square_index = floor(SQUARES * position.xy);
    float phase = HERTZ * t + 0.5 * (square_index.x + square_index.y) + BARS * position.x;
    float level = step(START, t) * mix(step(1.0 - DUTY, fract(phase)), wave(phase), SINE);
    vec3 peak = PEAK * mix(vec3(1.0), vec3(1.0, 0.0, 0.0), RED) * exp2(GROWTH * t);
    return Point(position, PI * square(RADIUS) * mix(vec3(TROUGH), peak, level), 0.01);
}
