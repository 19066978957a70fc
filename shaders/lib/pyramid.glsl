// Where the light is summed: a pyramid of levels, each half the size of the last, in one atlas.
// Level 0 fills the top, and the others stand side by side beneath it.

// The picture is resolved in tiles of 64 pixels, and the dark ones are skipped.
const int TILE_SHIFT = 6;
// From this level up every texel is resolved.
const int DENSE_LEVEL = 3;

// The light of a pixel that is too bright to count, and is shown white.
const float BRIGHTEST = 16.0;
const float EXPOSURE = 0.7;

ivec2 level_size(int level) {
    return ((frame.size - 1) >> level) + 1;
}

// Where a level begins in the atlas. Packed sums keep one eye beneath the other.
ivec2 level_corner(int eye, int level) {
    int width = frame.atlas_size.x, top = COMPUTE_PATH * eye * frame.atlas_size.y;
    return level == 0 ? ivec2(0, top) : ivec2(width - (2 * width >> level), top + frame.size.y);
}

int tile_index(int eye, ivec2 tile) {
    return (eye * frame.tiles.y + tile.y) * frame.tiles.x + tile.x;
}

#if COMPUTE_PATH
// A texel is three 21-bit sums, and a top bit that says one of them overflowed.
const float LIGHT_UNIT = BRIGHTEST / float(1 << 21);
const uint64_t FLAG = 1ul << 63;

layout(buffer_reference, buffer_reference_align = 8) buffer Word { uint64_t bits; };

uint64_t word_address(uvec2 start, int index) {
    return packUint2x32(start) + uint64_t(uint(index) * 8u);
}

// In blocks of 16 x 16, so that a strand stays in the cache whichever way it runs.
int texel_index(int atlas_width, ivec2 at) {
    int block = (at.y & ~15) * atlas_width + ((at.x & ~15) << 4);
    return block + ((at.y & 14) << 4) + ((at.x & 15) << 1) + (at.y & 1);
}

// Each tile has a word for each level below the dense ones, flagged when a point falls there,
// and a spare one for all the others.
int touch_index(int eye, ivec2 tile, int level) {
    return tile_index(eye, tile) * (DENSE_LEVEL + 1) + min(level, DENSE_LEVEL);
}
#endif
