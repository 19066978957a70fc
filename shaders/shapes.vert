// A quad round each flat figure or glyph.
#version 460
#include "lib/frame.glsl"
#include "lib/quad.glsl"

struct Shape {
    mat3x4 world_from_shape;
    vec4 colour;
    vec4 detail;
    vec2 half_size;
    uint kind;
};

const uint FIGURES = 0;
layout(constant_id = 0) const uint DRAWING = FIGURES;

layout(binding = 1) readonly buffer Shapes { Shape shapes[]; };

layout(location = 0) out vec2 place;
layout(location = 1) flat out vec4 paint;
layout(location = 2) flat out vec4 detail;
layout(location = 3) flat out vec2 half_size;
layout(location = 4) flat out uint kind;

void main() {
    Shape shape = shapes[gl_VertexIndex / 6];
    paint = shape.colour;
    detail = shape.detail;
    half_size = shape.half_size;
    kind = shape.kind;

    // Room for the soft edge, and for the outer half of a stroke.
    vec3 centre = vec4(0.0, 0.0, 0.0, 1.0) * shape.world_from_shape;
    float metres_per_unit = length(vec4(1.0, 0.0, 0.0, 0.0) * shape.world_from_shape);
    float margin = 1.5 * distance(centre, frame.head) / (frame.eyes[EYE].focal * max(metres_per_unit, 1e-6));
    if (DRAWING == FIGURES) margin += 0.5 * detail.y;
    place = vec2(2 * quad_corner(gl_VertexIndex) - 1) * (half_size + margin);
    vec3 world = vec4(place, 0.0, 1.0) * shape.world_from_shape;
    gl_Position = frame.eyes[EYE].clip_from_world * vec4(world, 1.0);
}
