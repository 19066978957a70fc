// Covers a dense level with one quad, and a finer one with a quad for each lit tile.
#version 460
#extension GL_EXT_multiview : require
#include "lib/extensions.glsl"
#include "lib/frame.glsl"
#include "lib/pyramid.glsl"
#include "lib/quad.glsl"
#define VARYING out
#include "lib/resolve.glsl"

layout(binding = 1) readonly buffer Tiles { uint tiles[]; };
layout(push_constant) uniform Resolve { int level; };

void main() {
    vec2 size = vec2(level_size(level)), texel = vec2(quad_corner(gl_VertexIndex)) * size;
    if (level < DENSE_LEVEL) {
        int number = gl_VertexIndex / 6;
        ivec2 tile = ivec2(number % frame.tiles.x, number / frame.tiles.x);
        uint bits = tiles[tile_index(gl_ViewIndex, tile)];
        bool is_drawn = bits != 0 && ((bits >> level & 1) != 0) == HAS_POINTS;
        texel = is_drawn ? vec2((tile + quad_corner(gl_VertexIndex)) << (TILE_SHIFT - level)) : vec2(0.0);
    }
    // Nothing may be clipped in a multiview pass.
    texel = min(texel, size);
    gl_Position = vec4(2.0 * texel / size - 1.0, 0.5, 1.0);
    in_coarser = 0.5 * texel / vec2(level_size(level + 1));
    corner = level_corner(gl_ViewIndex, level);
    atlas_width = frame.atlas_size.x;
    sums = frame.sums;
}
