// An attachment cannot be sampled, so one variant limits the image into a scratch image and the
// other copies the result back.
#version 460
#include "lib/limiter_transfer.glsl"

layout(constant_id = 0) const bool IS_COPY = false;

layout(binding = 3) uniform sampler2DArray source;

layout(location = 0) in vec2 strength;
layout(location = 1) in vec3 mean_color;
layout(location = 2) in float floor_luminance;
layout(location = 3) flat in int layer;
layout(location = 0) out vec4 color;

void main() {
    color = texelFetch(source, ivec3(gl_FragCoord.xy, layer), 0);
    if (IS_COPY) return;
    float target = compress_luminance(get_luminance(color.rgb), get_luminance(mean_color), floor_luminance, strength.x);
    // A ratio of 1 changes only the darkest reds, which compression can create.
    color.rgb = desaturate_red(set_luminance(color.rgb, target, mean_color), 1.0, min(4.0 * strength.x, 1.0));
    color.rgb = desaturate_red(color.rgb, DESATURATED_RED_RATIO, strength.y);
}
