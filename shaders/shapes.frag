// Figures and glyphs are distance fields, so their edges are smooth without multisampling.
#version 460

const uint FIGURES = 0, GLYPHS = 1;
layout(constant_id = 0) const uint DRAWING = FIGURES;
const uint BOX = 0, ARC = 1;

layout(binding = 3) uniform sampler2DArray atlas;

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec4 paint;
layout(location = 2) flat in vec4 detail;
layout(location = 3) flat in vec2 half_size;
layout(location = 4) flat in uint kind;
layout(location = 0) out vec4 colour;

float box_distance(float corner) {
    vec2 outside = abs(place) - half_size + corner;
    return length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0) - corner;
}

// To the centre line of an arc that is symmetric about +Y and ends in the direction `end`.
float arc_distance(float radius, vec2 end) {
    vec2 folded = vec2(abs(place.x), place.y);
    bool is_past = end.y * folded.x > end.x * folded.y;
    return is_past ? distance(folded, radius * end) : abs(length(folded) - radius);
}

float figure_coverage() {
    float stroke = detail.y;
    float gap = kind == BOX ? box_distance(detail.x) : arc_distance(detail.x, detail.zw);
    float pixel = sqrt(0.5 * (dot(dFdx(place), dFdx(place)) + dot(dFdy(place), dFdy(place))));
    float outer = clamp(0.5 - (gap - 0.5 * stroke) / pixel, 0.0, 1.0);
    float inner = clamp(0.5 - (gap + 0.5 * stroke) / pixel, 0.0, 1.0);
    return stroke > 0.0 ? outer - inner : outer;
}

// Four taps on a turned grid keep small and slanted text from sparkling.
float glyph_coverage() {
    vec2 texel = detail.xy + detail.zw * place / half_size;
    vec2 across = dFdx(texel), down = dFdy(texel), reach = abs(detail.zw) - 0.5;
    float sharpness = 2.0 * FIELD_TEXELS / min(0.6 * sqrt(length(across) * length(down)), 2.0 * FIELD_TEXELS);
    float coverage = 0.0;
    vec2 tap = vec2(0.125, 0.375);
    for (int i = 0; i < 4; i++, tap = vec2(-tap.y, tap.x)) {
        vec2 at = texel + tap.x * across + tap.y * down;
        // Beyond the glyph's rectangle the atlas holds other glyphs.
        bool is_inside = all(lessThanEqual(abs(at - detail.xy), reach));
        float field = is_inside ? textureLod(atlas, vec3(at / ATLAS_SIZE, 0.0), 0.0).r : 0.0;
        coverage += clamp((field - 0.5) * sharpness + 0.5, 0.0, 1.0);
    }
    return 0.25 * coverage;
}

void main() {
    float alpha = paint.a * (DRAWING == GLYPHS ? glyph_coverage() : figure_coverage());
    if (alpha < 0.002) discard;
    colour = vec4(paint.rgb, 1.0) * alpha;
}
