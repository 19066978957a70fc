// The far faces of a box round each capsule. The fragment shader finds the capsule inside.
#version 460
#include "lib/frame.glsl"
#include "lib/quad.glsl"

struct Capsule {
    // Each with its radius.
    vec4 ends[2];
    vec4 colour;
};

layout(binding = 1) readonly buffer Capsules { Capsule capsules[]; };

layout(location = 0) out vec3 ray;
layout(location = 1) flat out vec4 from;
layout(location = 2) flat out vec4 to;
layout(location = 3) flat out vec4 paint;
layout(location = 4) flat out vec3 forward;
layout(location = 5) flat out float focal;

void main() {
    Capsule capsule = capsules[gl_VertexIndex / 36];
    Eye eye = frame.eyes[EYE];
    from = capsule.ends[0] - vec4(eye.position, 0.0);
    to = capsule.ends[1] - vec4(eye.position, 0.0);
    paint = capsule.colour;
    forward = transpose(eye.clip_from_world)[3].xyz;
    focal = eye.focal;

    vec3 centre = 0.5 * (from + to).xyz, span = (to - from).xyz + 1e-6;
    vec3 along = normalize(span);
    vec3 side = normalize(cross(along, abs(along.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    float reach = max(from.w, to.w) + 1.5 * length(centre) / eye.focal;
    mat3 box = mat3(0.5 * span + reach * along, reach * side, reach * cross(along, side));

    int face = gl_VertexIndex / 6 % 6;
    vec3 outward = box[face % 3] * (face < 3 ? 1.0 : -1.0);
    vec2 corner = vec2(2 * quad_corner(gl_VertexIndex) - 1);
    ray = centre + outward + corner.x * box[(face + 1) % 3] + corner.y * box[(face + 2) % 3];
    bool is_far = dot(centre + outward, outward) > 0.0;
    gl_Position = is_far ? eye.clip_from_world * vec4(eye.position + ray, 1.0) : vec4(0.0, 0.0, -1.0, 1.0);
}
