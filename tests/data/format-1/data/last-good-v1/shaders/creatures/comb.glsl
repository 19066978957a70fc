// The creature's shape. Save while the exhibit runs, and it changes.
//
// Each part of the manifest is two functions of a and b, which both run from 0 to 1:
//   vec3 PART(a, b)          where the part is, with Y up
//   Point PART_point(a, b)   Point(position, light, size): how it is drawn
// Let a run along a strand and b choose the strand. floor(b * N) makes N fine lines.
// The manifest's parameters are here in CAPITALS, and t is its clock.

// The plaque shows each line that is marked as these are: one statement of plain arithmetic.
vec3 arm(float s, float b) {
    float k = floor(b * ARMS);
    float phi = TAU * k / ARMS + TWIST * s; // shown
    float theta = 0.3 + CURL * s + 0.45 * sin(t - 3.0 * s + 2.0 * phi); // shown
    float r = REACH * s * cos(theta); // shown
    float y = REACH * s * sin(theta); // shown
    return vec3(r * cos(phi), y, r * sin(phi));
}

// Light is colour times the area that the part covers, so a thin part needs little.
Point arm_point(float s, float b) {
    vec3 gold = vec3(1.0, 0.62, 0.2);
    return Point(arm(s, b), gold * 0.007 * ARMS * REACH * (0.2 + s), 0.004);
}

// Each arm has this many barbs on either side.
const float BARBS = 40.0;

vec3 barb(float a, float b) {
    float s = floor(a * BARBS) / BARBS, along = fract(a * BARBS);
    float side = fract(b * ARMS) < 0.5 ? -1.0 : 1.0;
    vec2 outward = circle(TAU * floor(b * ARMS) / ARMS + TWIST * s);
    float width = PLUME * (0.1 + 4.0 * s * (1.0 - s));
    return arm(s + 0.1 * along * along, b) + side * width * along * vec3(-outward.y, 0.0, outward.x);
}

Point barb_point(float a, float b) {
    // A pulse of light runs out along the arms, once in each period.
    float pulse = bumps(a - t / PERIOD, 0.2);
    vec3 colour = mix(vec3(0.02, 0.75, 0.6), vec3(0.3, 0.15, 1.0), fract(a * BARBS));
    return Point(barb(a, b), colour * (1.0 + 2.0 * pulse) * 0.12 * ARMS * PLUME * (0.1 + a), 0.006);
}
