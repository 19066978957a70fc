// Finds the tiles with light to show: those with a point, and those that the glow reaches.
#version 460
#include "lib/extensions.glsl"
#include "lib/frame.glsl"
#include "lib/pyramid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// Bit N: level N has points in the tile. Bit DENSE_LEVEL: the tile is lit.
layout(binding = 1) writeonly buffer Tiles { uint tiles[]; };
layout(binding = 2) readonly buffer Touches { uvec2 touches[]; };
layout(binding = 3) uniform sampler2DArray dense;

// Half of the smallest step of 8-bit sRGB.
const float FAINTEST = 0.00015 / EXPOSURE;

bool is_touched(int eye, ivec2 tile, int level) {
#if COMPUTE_PATH
    return touches[touch_index(eye, tile, level)].y != 0;
#else
    // The vertex path cannot say.
    return true;
#endif
}

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    int eye = int(gl_GlobalInvocationID.z);
    if (any(greaterThanEqual(tile, frame.tiles))) return;

    uint levels = 0;
    for (int level = 0; level < DENSE_LEVEL; level++) levels |= uint(is_touched(eye, tile, level)) << level;
    bool lit = levels != 0;
    // Each bilinear tap reads four of the tile's dense texels or of their border.
    const int TEXELS = 1 << (TILE_SHIFT - DENSE_LEVEL), TAPS = TEXELS / 2 + 1;
    for (int i = 0; i < TAPS * TAPS; i++) {
        vec2 corner = vec2(TEXELS * tile + 2 * ivec2(i % TAPS, i / TAPS)) / vec2(level_size(DENSE_LEVEL));
        lit = lit || any(greaterThan(textureLod(dense, vec3(corner, eye), 0.0).rgb, vec3(FAINTEST)));
    }
    tiles[tile_index(eye, tile)] = levels | uint(lit) << DENSE_LEVEL;
}
