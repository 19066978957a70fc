// What the two stages of a resolve share. `VARYING` is `out` in one and `in` in the other.

layout(constant_id = 0) const uint VARIANT = 0;
// The last level is tone mapped.
const bool IS_PICTURE = (VARIANT & 2) != 0;
// Other tiles only enlarge the level above.
const bool HAS_POINTS = (VARIANT & 1) != 0;

layout(location = 0) VARYING vec2 in_coarser;
// These are uniform, but a software rasteriser would fetch a uniform for every pixel.
layout(location = 1) flat VARYING ivec2 corner;
layout(location = 2) flat VARYING int atlas_width;
layout(location = 3) flat VARYING uvec2 sums;
