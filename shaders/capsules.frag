// A capsule is a sphere swept along a line: find the sphere that this pixel's ray meets first.
#version 460
#include "lib/frame.glsl"

// Depth is drawn first, so that only the outer skin of a see-through hand is painted.
layout(constant_id = 0) const bool IS_PAINTING = false;

layout(location = 0) in vec3 ray;
layout(location = 1) flat in vec4 from;
layout(location = 2) flat in vec4 to;
layout(location = 3) flat in vec4 paint;
layout(location = 4) flat in vec3 forward;
layout(location = 5) flat in float focal;
layout(location = 0) out vec4 colour;

void main() {
    vec3 sight = normalize(ray);
    vec4 span = to - from;
    // Seen along the ray, the axis is a line in a plane with the ray at its origin.
    vec3 start = from.xyz - sight * dot(from.xyz, sight);
    vec3 run = span.xyz - sight * dot(span.xyz, sight);
    float run_squared = dot(run, run) + 1e-12;
    float abreast = -dot(start, run) / run_squared;

    vec4 closest = from + span * clamp(abreast, 0.0, 1.0);
    float miss = length(start + run * clamp(abreast, 0.0, 1.0));
    float pixel = length(closest.xyz) / focal;
    float coverage = clamp((closest.w - miss) / pixel + 0.5, 0.0, min(1.0, 2.0 * closest.w / pixel));

    vec3 gap = start + run * abreast;
    float inset = sqrt(max(closest.w * closest.w - dot(gap, gap), 0.0));
    float lean = dot(span.xyz, sight) * inversesqrt(run_squared * (dot(span.xyz, span.xyz) + 1e-12));
    vec4 sphere = from + span * clamp(abreast - lean * inset, 0.0, 1.0);
    float ahead = dot(sphere.xyz, sight);
    vec3 aside = sphere.xyz - sight * ahead;
    vec3 hit = sight * (ahead - sqrt(max(sphere.w * sphere.w - dot(aside, aside), 0.0)));

    float depth = dot(hit, forward);
    if (coverage < (IS_PAINTING ? 0.01 : 1.0) || depth < NEAR) discard;
    // The two variants may round differently.
    gl_FragDepth = NEAR / depth * (IS_PAINTING ? 1.00002 : 1.0);

    vec3 normal = normalize(hit - sphere.xyz);
    float facing = max(-dot(normal, sight), 0.0), sky = 0.5 + 0.5 * normal.y;
    float rim = pow(1.0 - facing, 3.0);
    float shade = 0.05 + 0.4 * sky * sky + 0.15 * facing + 1.5 * rim;
    colour = IS_PAINTING ? vec4(paint.rgb * shade, 1.0) * (coverage * paint.a) : vec4(0.0);
}
