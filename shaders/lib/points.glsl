// From a point's number to the texel that it lights. Both paths run exactly this.
//
// A part is drawn in batches. A batch has a strand in each of CELLS slices of b, and a strand has
// STEPS points evenly along a. Batches are offset from each other by a low-discrepancy sequence in
// integers, so no point depends on how many there are. Neighbouring threads draw the same slice of
// different batches, and so write to the same few cache lines.
//
// A point lights one texel. A wide point does so at a coarse level of the pyramid, and the glow is
// simply a share of the points drawn very wide.

#include "creature"
#include "lib/frame.glsl"
#include "lib/pyramid.glsl"

const uint CELLS = 128;
const uint STEPS = 16;

// The share of the points that make the glow, and how many octaves of width they span.
const float GLOW_SHARE = 0.22;
const float GLOW_OCTAVES = 6.0;
// Where points are few, each has more light and spreads, and the picture softens. Spreading less
// loses light to saturated specks, and spreading more gains it from the highlights.
const float GRAIN = 0.35, GRAIN_POWER = 0.333;

struct Cloud {
    mat3x4 world_from_formula;
    vec4 values[4];
    float clock;
    float scale;
    float brightness;
    float blur;
    float halo;
};

layout(binding = 1) readonly buffer Clouds { Cloud clouds[]; };

#if HAS_ROOM
layout(binding = 3) uniform sampler2DArray solid_depth;
#endif

layout(push_constant) uniform Draw {
    // A draw takes a run of clouds with equal shares, such as the cells of the map.
    uint first_cloud;
    // The fraction fades the last batch in.
    float batches;
};

struct Strand {
    Cloud cloud;
    vec2 start;
    float weight;
    uvec4 dither;
    uint seed;
};

// A point in the room.
struct Spark {
    vec3 position;
    vec3 flux;
    float width;
    float range;
    // Where it falls within a texel, and how its light is rounded.
    vec3 dither;
    // From -1 to 1, and most often near 0.
    vec2 tent;
};

float unit_float(uint bits) { return uintBitsToFloat(bits >> 9 | 0x3F800000u) - 1.0; }
vec3 unit_float(uvec3 bits) { return uintBitsToFloat(bits >> 9 | 0x3F800000u) - 1.0; }

// Within a few percent: a float's bits are nearly its logarithm.
float rough_power(float base, float power) {
    const float ONE = float(0x3F7A0000);
    return intBitsToFloat(int(power * (float(floatBitsToInt(base)) - ONE) + ONE));
}

Strand begin_strand(uint cloud, uint thread) {
    uint count = uint(ceil(batches));
    uint cell = thread / count, batch = thread - cell * count;

    Strand strand;
    strand.cloud = clouds[first_cloud + cloud];
    strand.start.x = unit_float(batch * 0xC13FA9A9u + cell * 0x9E3779B9u) / STEPS;
    strand.start.y = (float(cell) + 0.9999 * unit_float(batch * 0x91E10DA5u + cell * 0x6A09E667u)) / CELLS;
    strand.weight = min(batches - float(batch), 1.0) / (batches * float(CELLS * STEPS));
    strand.weight *= strand.cloud.brightness * square(strand.cloud.scale);
    // Fractional parts of the square roots of primes.
    strand.dither = batch * uvec4(0x6A09E667u, 0xBB67AE85u, 0x3C6EF372u, 0xA54FF53Au)
                  + cell * uvec4(0x510E527Fu, 0x9B05688Cu, 0x1F83D9ABu, 0x5BE0CD19u);
    strand.seed = (batch * CELLS + cell) * STEPS;

    set_parameters(strand.cloud.values);
    t = strand.cloud.clock;
    return strand;
}

Point point_of(Strand strand, uint along) {
    uint hash = (strand.seed + along) * 0x9E3779B9u;
    hash = (hash ^ (hash >> 15)) * 0x2C1B3C6Du;
    scatter = unit_float((hash ^ (hash >> 13)) * uvec3(0x297A2D39u, 0x85EBCA6Bu, 0xC2B2AE35u));
    // This is compiled with one part at a time.
    return point_of_part(0, strand.start.x + float(along) / STEPS, strand.start.y);
}

Spark spark_of(Strand strand, uint along) {
    Point point = point_of(strand, along);
    Spark spark;
    spark.position = vec4(point.position, 1.0) * strand.cloud.world_from_formula;
    spark.range = distance(spark.position, frame.head);
    spark.flux = max(point.light, 0.0) * strand.weight;

    uvec4 dither = strand.dither + along * uvec4(0xCBBB9D5Du, 0x629A292Au, 0x9159015Au, 0x152FECD8u);
    spark.dither = unit_float(dither.yzw);
    vec2 even = 2.0 * spark.dither.xy - 1.0;
    spark.tent = mix(vec2(-1.0), vec2(1.0), greaterThan(even, vec2(0.0))) * (1.0 - sqrt(1.0 - abs(even)));

    float brightest = max(spark.flux.r, max(spark.flux.g, spark.flux.b));
    float core = max(max(point.size * strand.cloud.scale, strand.cloud.blur), GRAIN * rough_power(brightest, GRAIN_POWER));
    // Spreading widths over an octave blends the two levels that a width lies between.
    float lot = unit_float(dither.x);
    float halo = strand.cloud.halo * exp2(-lot * (GLOW_OCTAVES / GLOW_SHARE));
    spark.width = max(core * (0.5 + 0.5 * lot), lot < GLOW_SHARE ? halo : 0.0);

    // What is this close could not be focused on, and would fill the view.
    spark.flux *= smoothstep(0.05, 0.2, spark.range);
    return spark;
}

// False if this eye cannot see it.
bool project_spark(Spark spark, int eye, out int level, out ivec2 texel, out vec3 radiance) {
    vec4 clip = frame.eyes[eye].clip_from_world * vec4(spark.position, 1.0);
    float nearness = 1.0 / clip.w;
    vec2 pixel = (clip.xy * nearness + 1.0) * (0.5 * vec2(frame.size));
    float pixels_per_metre = frame.eyes[eye].focal * nearness;

    // A float's exponent is its logarithm.
    level = clamp((floatBitsToInt(spark.width * pixels_per_metre) >> 23) - 127, 0, frame.top_level);
    float shrink = intBitsToFloat((127 - level) << 23);
    // On average, an even jitter is a bilinear filter. Level 0 is never smoothed by enlarging, so
    // it needs the quadratic one that a tent gives, or a bright line would look like rope.
    vec2 place = pixel * shrink + (level == 0 ? spark.tent : spark.dither.xy - 0.5);
    texel = ivec2(place);
    // Off the axis a pixel covers a smaller angle.
    radiance = spark.flux * (square(pixels_per_metre * shrink) * spark.range * nearness);

    // Written so that a NaN fails it.
    bool seen = clip.w > NEAR && radiance.r + radiance.g + radiance.b > 0.0
        && all(greaterThanEqual(place, vec2(0.0))) && all(lessThan(place, vec2(level_size(level))));
#if HAS_ROOM
    ivec2 covering = clamp(ivec2(pixel), ivec2(0), frame.size - 1);
    seen = seen && NEAR * nearness > texelFetch(solid_depth, ivec3(covering, eye), 0).r;
#endif
    return seen;
}
