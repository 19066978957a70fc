// Draws a quad at infinity for each cell in which the limiter acts.
#version 460
#define ACCESS readonly
#include "lib/limiter.glsl"
#include "lib/quad.glsl"

layout(location = 0) out vec2 strength;
layout(location = 1) out vec3 mean_color;
layout(location = 2) out float floor_luminance;
layout(location = 3) flat out int layer;

void main() {
    GridPoint point = get_grid_point(active_cells[gl_VertexIndex / 6]);
    ivec2 corner = quad_corner(gl_VertexIndex);
    int index = find_node_index(point, corner);
    strength = get_strength(index);
    mean_color = nodes[index].lights[eye_to_draw].mean_color;
    floor_luminance = nodes[index].lights[eye_to_draw].floor_luminance;
    layer = int(eye_to_draw);
    gl_Position = compute_clip_from_grid(layer) * vec4(compute_direction(point, vec2(corner)), 0.0);
    gl_Position.z = 0.5 * gl_Position.w;
}
