// The vertex path: each point is a one-pixel primitive, blended into the atlas.
#version 460
#extension GL_EXT_multiview : require
#include "lib/points.glsl"

layout(location = 0) flat out vec3 radiance;

void main() {
    Strand strand = begin_strand(gl_InstanceIndex, gl_VertexIndex / STEPS);
    Spark spark = spark_of(strand, gl_VertexIndex % STEPS);
    int level;
    ivec2 texel;
    bool seen = project_spark(spark, gl_ViewIndex, level, texel, radiance);
    vec2 place = (vec2(level_corner(gl_ViewIndex, level) + texel) + 0.5) / vec2(frame.atlas_size);
    // An unseen point adds nothing, anywhere. If it were clipped, Mesa 22 would mix the views up.
    radiance = seen ? radiance : vec3(0.0);
    gl_Position = vec4(seen ? 2.0 * place - 1.0 : spark.dither.xy - 0.5, 0.5, 1.0);
    gl_PointSize = 1.0;
}
