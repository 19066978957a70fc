// One level of the pyramid: its own points, plus all the coarser levels, smoothly enlarged.
#version 460
#extension GL_EXT_multiview : require
#include "lib/extensions.glsl"
#include "lib/frame.glsl"
#include "lib/pyramid.glsl"
#define VARYING in
#include "lib/resolve.glsl"

layout(binding = 3) uniform sampler2DArray coarser;
layout(location = 0) out vec4 colour;

#if COMPUTE_PATH
// Leaves the texel empty for the next frame.
vec3 take_light(ivec2 texel) {
    Word word = Word(word_address(sums, texel_index(atlas_width, texel)));
    uvec2 bits = unpackUint2x32(word.bits);
    word.bits = 0;
    ivec3 units = ivec3(uvec3(bits.x, bits.x >> 21 | bits.y << 11, bits.y >> 10) & 0x1FFFFFu);
    return int(bits.y) < 0 ? vec3(BRIGHTEST) : vec3(units) * LIGHT_UNIT;
}
#else
layout(binding = 4) uniform sampler2DArray atlas;

vec3 take_light(ivec2 texel) {
    vec3 sum = texelFetch(atlas, ivec3(texel, gl_ViewIndex), 0).rgb;
    return any(greaterThan(sum, vec3(BRIGHTEST))) ? vec3(BRIGHTEST) : sum;
}
#endif

// Straight for what is dim, so that grain costs no light. What is very bright bleaches, as on film.
vec3 tone_map(vec3 light) {
    float peak = max(light.r, max(light.g, light.b));
    light += 0.03 * peak * peak;
    vec3 squared = EXPOSURE * EXPOSURE * light * light;
    return EXPOSURE * light * inversesqrt(sqrt(1.0 + squared * squared));
}

void main() {
    vec3 light = textureLod(coarser, vec3(in_coarser, gl_ViewIndex), 0.0).rgb;
    if (HAS_POINTS) light += take_light(corner + ivec2(gl_FragCoord.xy));
    if (IS_PICTURE) light = tone_map(light);
    colour = vec4(light, 1.0);
}
