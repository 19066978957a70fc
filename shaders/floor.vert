// One triangle over the whole view, carrying the direction of each pixel's ray.
#version 460
#include "lib/frame.glsl"

layout(push_constant) uniform Floor {
    vec4 centre_and_radius;
    vec3 pool_light;
};

layout(location = 0) out vec3 ray;
// These are uniform, but a software rasteriser would fetch a uniform for every pixel.
layout(location = 1) flat out vec3 eye;
layout(location = 2) flat out float stage_radius;
layout(location = 3) flat out vec3 glow;

void main() {
    vec2 clip = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    ray = frame.eyes[EYE].ray_from_clip * vec3(clip, 1.0);
    eye = frame.eyes[EYE].position - centre_and_radius.xyz;
    stage_radius = centre_and_radius.w;
    glow = pool_light;
    gl_Position = vec4(clip, 0.0, 1.0);
}
