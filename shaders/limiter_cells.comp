// Lists the cells of the grid in which the limiter acts, so that an idle limiter draws nothing.
#version 460
#include "lib/limiter.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;

void main() {
    int index = get_node_index(gl_WorkGroupID.xy, gl_LocalInvocationIndex);
    if (index == 0) instance_count = 1;
    GridPoint point = get_grid_point(index);
    if (index >= NODE_COUNT || any(equal(point.coord, ivec2(GRID_RADIUS)))) return;
    if (nodes[find_node_index(point, ivec2(0))].updated_time_ms != time_ms) return;

    vec2 strength_sum = vec2(0.0);
    for (int corner = 0; corner < 4; corner++) {
        strength_sum += get_strength(find_node_index(point, ivec2(corner & 1, corner >> 1)));
    }
    if (strength_sum == vec2(0.0)) return;
    active_cells[atomicAdd(vertex_count, 6) / 6] = index;
    for (int corner = 0; corner < 4; corner++) {
        sums[find_node_index(point, ivec2(corner & 1, corner >> 1))].is_limited = true;
    }
}
