// What every creature's formula can use, beside its own parameters.

const float PI = 3.14159265359;
const float TAU = 6.28318530718;

// The clock, already wrapped at the manifest's period.
float t;

// Three numbers in [0, 1) that differ from point to point and never change.
vec3 scatter;

struct Point {
    vec3 position;
    // Colour times the area that the whole part would cover if all its points were like this one,
    // in square formula units. A colour near 1 is bright; above 4 it turns white.
    vec3 light;
    // The width of the point, in formula units.
    float size;
};

float square(float x) { return x * x; }

vec2 circle(float angle) { return vec2(cos(angle), sin(angle)); }

// 1 at x = 0, easing to 0 at `width` on either side.
float bump(float x, float width) { return square(max(1.0 - square(x / width), 0.0)); }

// A `bump` halfway between each whole number and the next. Add the clock to x and they travel.
float bumps(float x, float width) { return bump(fract(x) - 0.5, width); }

// -1 for an even number and 1 for an odd one.
float alternate(float whole) { return 4.0 * fract(0.5 * whole) - 1.0; }

// A fixed number in [0, 1) for each whole number.
float random(float whole) {
    uint bits = uint(int(whole)) * 0x9E3779B9u + 0x7F4A7C15u;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
    return float(int((bits ^ (bits >> 13)) >> 8)) / 16777216.0;
}

// Rises from 0 at each whole number to 1 halfway to the next: a sine's shape, at a fraction of its cost.
float wave(float x) {
    float zigzag = abs(x - roundEven(x));
    return zigzag * zigzag * (12.0 - 16.0 * zigzag);
}
