// Evaluates a creature at given sites, for whatever needs numbers and not a picture.
#version 460
#include "creature"

layout(local_size_x = 64) in;

struct Site {
    float a, b;
    uint part;
    uint setting;
    float clock;
};

layout(binding = 0) uniform Settings { vec4 settings[256][4]; };
layout(binding = 1) readonly buffer Sites { Site sites[]; };
layout(binding = 2) writeonly buffer Samples { float samples[][6]; };

layout(push_constant) uniform Survey {
    uint site_count;
    bool as_drawn;
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= site_count) return;
    Site site = sites[index];
    set_parameters(settings[site.setting]);
    t = site.clock;
    // The same for one site under every setting, so that its position can be differentiated.
    float seed = 1e6 * site.a + 1e4 * site.b;
    scatter = vec3(random(seed), random(seed + 2e6), random(seed + 4e6));

    Point point = Point(vec3(0.0), vec3(0.0), 0.0);
    if (as_drawn) point = point_of_part(site.part, site.a, site.b);
    else point.position = formula_of_part(site.part, site.a, site.b);
    if (is_over_limit_()) point = get_over_limit_point_();
    for (int i = 0; i < 3; i++) {
        samples[index][i] = point.position[i];
        samples[index][i + 3] = point.light[i];
    }
}
