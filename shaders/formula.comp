// Evaluates every point and draws none: the limit that the benchmark measures the paths against.
#version 460
#include "lib/extensions.glsl"
#include "lib/points.glsl"

layout(local_size_x = CELLS) in;

void main() {
    Strand strand = begin_strand(gl_WorkGroupID.y, gl_GlobalInvocationID.x);
    vec3 sum = vec3(0.0);
    for (uint along = 0; along < STEPS; along++) {
        Point point = point_of(strand, along);
        sum += point.position + point.light + point.size;
    }
    // Never, but the compiler cannot know that.
    if (sum == vec3(-1e30)) Word(word_address(frame.touches, 0)).bits = FLAG;
}
