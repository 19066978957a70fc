// The gallery: a still floor that the creature lights, and a horizon to keep one's balance by.
#version 460

layout(location = 0) in vec3 ray;
// From the point under the creature.
layout(location = 1) flat in vec3 eye;
layout(location = 2) flat in float stage_radius;
layout(location = 3) flat in vec3 glow;
layout(location = 0) out vec4 colour;

const vec3 ZENITH = vec3(0.0002, 0.0003, 0.0008);
const vec3 HAZE = vec3(0.0045, 0.0075, 0.016);
const vec3 STONE = vec3(0.0016, 0.0021, 0.0036);
const vec3 INLAY = vec3(0.018, 0.026, 0.045);

// The share of a pixel that a line covers. One thinner than the pixel dims, and does not flicker.
float line(float offset, float width, float pixel) {
    float drawn = max(width, pixel);
    return clamp((0.5 * drawn - abs(offset)) / pixel + 0.5, 0.0, 1.0) * width / drawn;
}

void main() {
    float elevation = ray.y * inversesqrt(dot(ray, ray));

    vec2 ground = (eye + ray * (max(eye.y, 0.01) / max(-ray.y, 1e-4))).xz;
    float radius = length(ground), pixel = fwidth(radius) + 1e-6;
    float beyond = radius - stage_radius;
    float rings = line(fract(beyond * 2.0 + 0.5) - 0.5, 0.008, 2.0 * pixel) * step(0.25, beyond);
    float inlay = line(beyond, 0.008, pixel) + 0.45 * rings / (1.0 + 0.25 * beyond * beyond);
    float pool = 1.0 / (1.0 + radius * radius / (stage_radius * stage_radius));
    vec3 lit = STONE + INLAY * inlay + glow * pool * pool * (1.0 + 6.0 * inlay);

    float haze = 1.0 / (1.0 + abs(elevation) * (elevation < 0.0 ? 60.0 : 9.0));
    vec3 light = elevation < 0.0 ? mix(lit, 0.7 * HAZE, haze) : mix(ZENITH, HAZE, haze * haze);

    // Dark gradients band in 8 bits. The noise is about one sRGB step.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    colour = vec4(light + noise * (0.0003 + 0.02 * light), 1.0);
}
