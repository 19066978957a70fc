// An equi-angular cube map over the directions. A node is an integer point on the surface
// of a cube, so neighbors across an edge are found without trigonometry.

// GRID_RADIUS, which the renderer defines, is half the number of cells along a face.
const int FACE_NODE_COUNT = (2 * GRID_RADIUS + 1) * (2 * GRID_RADIUS + 1);
const int NODE_COUNT = 6 * FACE_NODE_COUNT;
const float CELL_RADIANS = 0.78539816 / GRID_RADIUS;

struct GridPoint {
    // From 0 to 5: -X, +X, -Y, +Y, -Z, +Z.
    int face;
    // From -GRID_RADIUS to GRID_RADIUS on each axis.
    ivec2 coord;
};

GridPoint get_grid_point(int index) {
    const int SIDE = 2 * GRID_RADIUS + 1;
    int within_face = index % FACE_NODE_COUNT;
    return GridPoint(index / FACE_NODE_COUNT, ivec2(within_face % SIDE, within_face / SIDE) - GRID_RADIUS);
}

// Returns the index of the node that is `offset` cells from `point`. A node on an edge of the cube
// has one index, from whichever face it is reached.
int find_node_index(GridPoint point, ivec2 offset) {
    ivec2 coord = point.coord + offset;
    int face = point.face;
    if (max(abs(coord.x), abs(coord.y)) >= GRID_RADIUS) {
        ivec2 excess = max(abs(coord) - GRID_RADIUS, 0);
        int depth = (2 * (face & 1) - 1) * (GRID_RADIUS - excess.x - excess.y);
        ivec3 local = ivec3(clamp(coord, -GRID_RADIUS, GRID_RADIUS), depth);
        ivec3 cube = face < 2 ? local.zxy : face < 4 ? local.yzx : local;
        int axis = abs(cube.x) == GRID_RADIUS ? 0 : abs(cube.y) == GRID_RADIUS ? 1 : 2;
        local = axis == 0 ? cube.yzx : axis == 1 ? cube.zxy : cube;
        face = 2 * axis + int(local.z > 0);
        coord = local.xy;
    }
    return face * FACE_NODE_COUNT + (coord.y + GRID_RADIUS) * (2 * GRID_RADIUS + 1) + coord.x + GRID_RADIUS;
}

// This is false past the end of the grid, and for the second face of a node on an edge.
bool is_node_index(int index) {
    return index < NODE_COUNT && find_node_index(get_grid_point(index), ivec2(0)) == index;
}

// Returns the unnormalized direction of the position that is `offset` cells from `point`.
vec3 compute_direction(GridPoint point, vec2 offset) {
    // This approximates the tangent, and is exactly 1 on an edge so that faces meet without cracks.
    vec2 linear = (vec2(point.coord) + offset) / GRID_RADIUS;
    vec3 local = vec3(linear + 0.22 * linear * (linear * linear - 1.0), 2 * (point.face & 1) - 1);
    return point.face < 2 ? local.zxy : point.face < 4 ? local.yzx : local;
}

// A 10° field is the 5 × 5 nodes around its center, less the corners.
const int FIELD_NODE_COUNT = 21;

ivec2 get_field_offset(int index) {
    int skipped = 1 + int(index >= 3) + int(index >= 18);
    return ivec2((index + skipped) % 5, (index + skipped) / 5) - 2;
}

// A blur is binomial over 3 × 3 nodes.
const int BLUR_NODE_COUNT = 9;

ivec2 get_blur_offset(int index) {
    return ivec2(index % 3, index / 3) - 1;
}

float get_blur_weight(int index) {
    ivec2 weights = 2 - abs(get_blur_offset(index));
    return float(weights.x * weights.y) / 16.0;
}
