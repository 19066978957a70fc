// The corner of a unit square for each of the six vertices of its two triangles.
ivec2 quad_corner(int vertex) {
    return ivec2(0x32, 0x2C) >> (vertex % 6) & 1;
}
