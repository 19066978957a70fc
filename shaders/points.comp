// The compute path: evaluates each point once, and adds it to every eye with one atomic each.
#version 460
#include "lib/extensions.glsl"
#include "lib/points.glsl"

layout(local_size_x = CELLS) in;

const uint64_t CARRIES = 1ul << 21 | 1ul << 42 | FLAG;

void add_light(Spark spark, int eye) {
    int level;
    ivec2 texel;
    vec3 radiance;
    if (!project_spark(spark, eye, level, texel, radiance)) return;

    // Rounding at random keeps the sum of points that are each too faint to count.
    uvec3 units = uvec3(ivec3(min(radiance, 0.99 * BRIGHTEST) / LIGHT_UNIT + spark.dither.z));
    uint64_t added = packUint2x32(uvec2(units.r | units.g << 21, units.g >> 11 | units.b << 10));
    uint64_t sums = word_address(frame.sums, texel_index(frame.atlas_size.x, level_corner(eye, level) + texel));
    uint64_t before = atomicAdd(Word(sums).bits, added);

    // The first point in a texel flags its tile, and one that overflows it flags the texel.
    bool is_first = before == 0, has_overflowed = ((before ^ added ^ (before + added)) & CARRIES) != 0;
    uint64_t touch = word_address(frame.touches, touch_index(eye, (texel << level) >> TILE_SHIFT, level));
    if (is_first || has_overflowed) {
        atomicStore(Word(is_first ? touch : sums).bits, FLAG, gl_ScopeDevice, 0, 0);
    }
}

void main() {
    Strand strand = begin_strand(gl_WorkGroupID.y, gl_GlobalInvocationID.x);
    for (uint along = 0; along < STEPS; along++) {
        Spark spark = spark_of(strand, along);
        add_light(spark, 0);
        if (EYES == 2) add_light(spark, 1);
    }
}
