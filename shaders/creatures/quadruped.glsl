// The quadruped: a spine carried on four springy legs, which trot in diagonal pairs. It faces -x.

const vec3 GOLD = vec3(1.0, 0.44, 0.07), CREAM = vec3(1.0, 0.68, 0.27), RUST = vec3(0.5, 0.1, 0.015);
const vec3 JOINTS = vec3(0.24, 0.58, 0.88);

// Ears, coat and tail have no dials: they follow the build. CAT, HOUND, SHELL and HOOFED always add up to 1.
#define LOW smoothstep(-0.52, -0.34, -LEG_LENGTH)
#define ARCHED smoothstep(0.3, 0.7, SPINE_CURVATURE)
#define GIRAFFE smoothstep(0.7, 1.15, NECK_LENGTH)
#define CAT (ARCHED * (1.0 - LOW) * (1.0 - GIRAFFE))
#define HOUND (LOW * (1.0 - ARCHED))
#define SHELL (LOW * ARCHED)
#define HOOFED (1.0 - LOW - CAT)
#define GIRTH (1.0 - 0.2 * CAT - 0.22 * LOW)
#define OURS (1.0 - AS_PUBLISHED)

float cycle(float phi) {
    float c = fract(0.55 * t + phi); // shown
    return c;
}

// The middle of the body at s, from chest to rump, and its radius there.
vec3 spine(float s) {
    float x = BODY_LENGTH * (s - 0.5); // shown
    float H = 0.85 * LEG_LENGTH; // shown
    float arch = 0.18 * SPINE_CURVATURE * sin(PI * s); // shown
    float radius = 0.08 + 0.08 * sin(PI * s);
    float borne = bump(cycle(0.0) / DUTY - 0.5, 0.5) + bump(cycle(0.5) / DUTY - 0.5, 0.5);
    float drop = OURS * 0.08 * STIFFNESS * LEG_LENGTH * borne - arch;
    // Sag and dip ease off as they use up the room under the belly.
    float ease = inversesqrt(1.0 + square(max(drop, 0.0) / (0.9 * (H - radius))));
    return vec3(x, H - drop * mix(ease, 1.0, AS_PUBLISHED), radius);
}

vec3 body(float s, float b) {
    vec3 middle = spine(s);
    return vec3(middle.xy, 0.0) + middle.z * vec3(0.0, circle(TAU * b).yx);
}

// `heading` points down the leg, and `load` is eased so that the red comes and goes softly.
struct Leg { vec3 position; vec2 heading; float load; };

Leg stride(float u, float k) {
    bool front = k < 2.0;
    vec3 hip = vec3(front ? spine(0.18).xy : spine(0.82).xy, k == 1.0 || k == 3.0 ? 0.08 : -0.08);
    float c = cycle(k == 1.0 || k == 2.0 ? 0.5 : 0.0);
    float p = c / DUTY; // shown
    float swing = step(DUTY, c);
    p = mix(p, (c - DUTY) / (1.0 - DUTY), swing);
    float load = 0.18 * STIFFNESS * sin(PI * p); // shown
    float up = swing * sin(PI * p), down = sin(PI * p) - up;
    load *= 1.0 - swing;
    // A swinging foot comes back, leaving and meeting the ground at the ground's own speed.
    // Long legs on a short body overshoot less, because fore and hind legs that cross would flash.
    float overshoot = p * (1.0 - p) / DUTY, crowding = smoothstep(1.2, 2.4, LEG_LENGTH / BODY_LENGTH);
    p = mix(p, 1.0 - p - OURS * overshoot * (2.0 * p - 1.0) / (1.0 + 16.0 * crowding * overshoot), swing);
    float x_foot = 0.7 * LEG_LENGTH * mix(p - 0.5, 0.5 - p, AS_PUBLISHED); // shown
    vec2 reach = vec2(x_foot, 0.2 * LEG_LENGTH * up - hip.y);
    // As published, load lengthens the leg. The `max` bridges the pole where it flips.
    float divisor = 1.0 - load * inversesqrt(dot(reach, reach));
    reach *= mix(1.0, divisor / max(square(divisor), 0.09), AS_PUBLISHED);
    // Ours folds at three joints instead, each pushed backward by a tent with a rounded peak.
    vec3 bend = front ? vec3(0.45, -0.12, 0.3) + up * up * vec3(0.2, -1.35, -1.3) + load * vec3(2.5, -1.0, 3.0)
                      : vec3(-0.8, 0.8, 0.2) + up * up * vec3(-0.35, 0.45, -1.3) + load * vec3(-1.5, 1.5, 2.0);
    vec3 past = clamp((u - JOINTS) * 10.0 + 0.5, 0.0, 1.0);
    vec3 tent = u * (1.0 - JOINTS) - max(u - JOINTS - 0.05, 0.0) - 0.05 * past * past;
    bend *= OURS * 0.85 * LEG_LENGTH;
    hip.xy += u * reach + vec2(dot(bend, tent), 0.0);
    return Leg(hip, reach + vec2(dot(bend, 1.0 - JOINTS - past), 0.0), load * down);
}

vec3 leg(float u, float b) { return stride(u, floor(4.0 * b)).position; }

// The neck leaves the shoulders leaning forward, and a long one stands more upright.
vec3 neck(float u, float b) {
    float rise = 0.72 + 0.16 * GIRAFFE - 0.3 * SHELL, lean = 1.34 - rise;
    float y_neck = NECK_LENGTH * rise * u; // shown
    vec2 root = spine(0.18).xy + vec2(0.03 * ARCHED - 0.02, 0.06 * GIRTH + 0.13 * GIRAFFE - 0.04 * SHELL);
    float crest = 0.06 * u * (1.0 - u) * (1.0 - 2.0 * GIRAFFE);
    return vec3(root + vec2(crest - (NECK_LENGTH * lean + 0.05) * u, y_neck + crest), 0.0);
}

vec2 gaze() { return normalize(vec2(-1.0, -0.12 - 0.7 * HOOFED + 0.42 * GIRAFFE * HOOFED)); }
float head_length() { return 0.26 - 0.125 * CAT - 0.15 * SHELL - 0.06 * HOUND; }
vec3 head(float u, float b) { return neck(1.0, b) + vec3(u * head_length() * gaze(), 0.0); }

vec3 tail(float u, float b) {
    vec2 root = vec2(0.32 * BODY_LENGTH + 0.11 * GIRTH, spine(0.92).y + 0.1 * GIRTH - 0.1 * SHELL);
    vec2 path = HOOFED * u * vec2(mix(0.42, 0.24, GIRAFFE) - 0.13 * u, 0.12 - 0.25 * GIRAFFE + u * (0.2 * u - 0.62))
              + CAT * u * vec2(0.56, u * (0.5 * u - 0.45) - 0.12)
              + HOUND * u * vec2(0.32 - 0.08 * u, 0.16 * u) + SHELL * u * vec2(0.12, -0.03);
    vec2 sway = circle(0.55 * TAU * t - 4.0 * u + 1.2 * b) * u * u * (0.06 - 0.05 * SHELL);
    // A tail that would reach the floor trails just above it.
    vec2 place = root + path + vec2(0.0, sway.x * sway.y * 12.0);
    return vec3(place.x, 0.5 * (place.y + sqrt(square(place.y) + 0.005)), sway.x);
}

// Each tuft lives for one period and moves just as a planted foot does, so no dial can make it jump.
float tuft_age(float tuft) { return fract(0.275 * t + random(tuft + 1000.0)); }
vec2 patch_size() { return vec2(0.32 * BODY_LENGTH + 0.4 * LEG_LENGTH + 0.26, 0.42); }
vec3 ground(float a, float b) {
    float tuft = floor(b * 640.0), travel = 2.0 * 0.7 * LEG_LENGTH / DUTY * tuft_age(tuft);
    vec2 place = 2.0 * vec2(fract(0.618034 * tuft + 0.5 * travel / patch_size().x), tuft / 640.0) - 1.0;
    return vec3(place * patch_size(), 0.0).xzy;
}

// In our form, what would pass through the floor rests on it.
Point strand(vec3 position, vec3 light) {
    return Point(vec3(position.x, max(position.y, AS_PUBLISHED * position.y), position.z), light, 0.0008);
}

// A fibre's own brightness, with a slow glint that slides along it.
float sheen(float fibre, float along) {
    float lot = random(fibre);
    return (0.35 + lot * lot) * (0.55 + 1.7 * bumps(0.8 * along - 0.275 * t + 37.0 * lot, 0.3));
}

// The coat's colour at a place on the skin: a warped honeycomb makes spots, patches and, where `armour` is 1, plates.
vec3 coat(vec2 place, float upward, float armour) {
    vec2 cell = place * (21.0 - 10.5 * GIRAFFE * (1.0 - armour) - 14.5 * armour);
    cell += 0.9 * (1.0 - armour) * abs(fract(cell.yx * vec2(0.37, 0.29)) - 0.5);
    const vec2 GRID = vec2(1.0, 1.732);
    vec2 p = abs(fract(cell / GRID) - 0.5) * GRID, q = 0.5 * GRID - p;
    p = dot(p, p) < dot(q, q) ? p : q;
    float spot = clamp(2.0 - 17.0 * dot(p, p), 0.0, 1.0), edge = max(p.x, dot(p, 0.5 * GRID));
    float seam = clamp(18.0 * edge - 7.0, 0.0, 1.0);
    vec3 breed = 1.0 + OURS * (0.4 * CAT + HOUND * vec3(0.1, -0.28, -0.5) + SHELL * vec3(-0.3, 0.05, -0.1));
    vec3 colour = mix(breed * GOLD * vec3(0.8, 0.6, 0.4), breed * mix(GOLD, CREAM, 0.6), bump(upward - 1.0, 1.6));
    colour *= 1.0 - 0.98 * CAT * OURS * spot;
    colour = mix(colour, mix(0.7 * RUST, 1.7 * CREAM, seam), GIRAFFE * OURS);
    // A plate has a ring for each season's growth, and a bright seam. The underside is left dark.
    float rings = bumps(9.0 * edge, 0.2) * (0.5 + 2.0 * edge) + 4.0 * bump(edge - 0.5, 0.035) + 0.06;
    return mix(colour, rings * square(0.75 + 0.5 * upward) * vec3(1.0, 0.4 + 0.9 * edge, 0.4 * edge), armour);
}

// From a fibre's number to its place round a limb, turning by `twist` alike on the left and the right.
// `fused` spreads the fibres into one sheet.
vec2 wrap(float fibre, float count, float twist, float fused) {
    float turn = 2.0 * (floor(fibre) + mix(random(fibre + 500.0), fract(fibre), fused)) / count - 1.0;
    return circle(PI * (turn + twist * turn * (1.0 - abs(turn))));
}

// Fibres sweep from chest to rump, round a deep chest, a tucked waist and the haunches.
Point body_point(float a, float b) {
    float fibre = floor(b * 200.0), s = mix(a, a * a * (3.0 - 2.0 * a), 0.6), end = square(2.0 * s - 1.0);
    float flow = 0.9 * bump(s - 0.2, 0.5) - 0.8 * bump(s - 0.65, 0.35) + 0.5 * bump(s - 1.0, 0.3);
    vec2 around = wrap(200.0 * b, 200.0, flow * (1.0 - SHELL), SHELL * OURS);
    vec3 middle = spine(mix(0.08 + 0.84 * s, s, AS_PUBLISHED));
    float back = 0.15 + 0.03 * bump(s - 0.2, 0.25) + 0.03 * bump(s - 0.84, 0.25) + 0.13 * SHELL * (1.0 - end);
    float belly = 0.135 - (0.065 + 0.05 * CAT - 0.06 * SHELL) * bump(s - 0.76, 0.42) + 0.07 * SHELL * (1.0 - end);
    float width = 0.125 - 0.025 * bump(s - 0.64, 0.22) + 0.2 * SHELL * (1.0 - 0.5 * end);
    float cap = sqrt(max(1.0 - end * end * end, 0.0)), span = 0.64 * BODY_LENGTH + 0.29 * GIRTH + 0.06 * SHELL;
    vec2 radius = GIRTH * cap * vec2(0.5 * (back + belly), width);
    float level = middle.y + 0.5 * GIRTH * (back - belly) + 0.15 * GIRAFFE * (1.0 - s) + 0.06 * CAT * bump(s, 0.3);
    vec3 position = mix(vec3(span * (s - 0.5) - 0.005, vec2(level, 0.0) + radius * around),
                        vec3(middle.xy, 0.0) + middle.z * vec3(0.0, around), AS_PUBLISHED);
    vec3 colour = coat(vec2(position.x, radius.x * around.x * (1.0 + 0.3 * square(around.x))), around.x, SHELL * OURS);
    float area = PI * (radius.x + radius.y + 0.03) * span;
    // The chest opens where the neck grows out of it.
    colour *= 1.0 - 0.9 * OURS * (1.0 - SHELL) * bump(s, 0.24) * smoothstep(-0.9, 0.4, around.x * cap);
    return strand(position, 0.22 * area * mix(sheen(fibre, s), 0.8, SHELL * OURS) * colour);
}

Point leg_point(float a, float b) {
    // The fibres start above the hip, fanned out into a shoulder or a haunch.
    float k = floor(4.0 * b), fibre = floor(b * 256.0), hind = step(2.0, k), u = max(1.25 * a - 0.25, 0.0);
    float above = max(1.0 - 5.0 * a, 0.0) * OURS, rise = above * (0.14 * GIRTH + 0.12 * GIRAFFE * (1.0 - hind));
    Leg limb = stride(u, k);
    vec2 around = wrap(fibre - 64.0 * k, 64.0, 0.9 * bump(a - 0.1, 0.5) - 0.3, 0.0), along = normalize(limb.heading);
    float muscle = (0.052 + 0.045 * hind) * bump(a - 0.16, 0.54) * (GIRTH - 0.5 * SHELL);
    float hoof = smoothstep(0.925, 0.95, u);
    float radius = 0.014 + 0.004 * CAT + 0.011 * LOW + 0.014 * SHELL + muscle * OURS + 0.007 * bump(u - JOINTS.y, 0.07)
                 + 0.006 * bump(u - JOINTS.z, 0.05) + 0.014 * smoothstep(0.9, 1.02, u);
    radius *= (1.0 + 0.8 * limb.load) * (1.0 - 0.6 * above * above * above);
    vec2 across = mix(vec2(1.0, 0.0), vec2(-along.y, along.x), smoothstep(0.3, 0.62, u) * (1.0 - hoof) * (1.0 - 0.7 * LOW));
    vec3 position = limb.position + radius * vec3(across * around.x, around.y * (1.0 - 5.5 * muscle * OURS));
    float inward = OURS * 0.25 * (u + above + 0.5 * CAT - 3.0 * SHELL);
    // A paw, unlike a hoof, reaches forward.
    position.x -= (CAT + HOUND) * 0.014 * hoof * (1.0 - around.x);
    position += vec3((0.03 - 0.025 * hind) * above * above, rise, -inward * limb.position.z);
    // Load enters at the hoof and climbs as it grows.
    float strain = smoothstep(0.0, 0.07, limb.load * (0.25 + a) - 0.012 * (1.0 - a));
    vec3 colour = mix(coat(vec2(radius * around.x, rise - u * LEG_LENGTH), 0.4, 0.0), CREAM, smoothstep(0.45, 0.9, u));
    colour = mix(colour, vec3(1.9, 0.1, 0.035), strain) * (1.0 + (0.4 + 0.8 * HOOFED) * hoof) * smoothstep(0.0, 0.3, a);
    return strand(position, 3.4 * (radius + 0.012) * (LEG_LENGTH + 0.1) * colour * sheen(fibre, -a));
}

Point neck_point(float a, float b) {
    // The last third of the strands are the mane, where b chooses the place and a runs along a hair.
    float fibre = floor(b * 384.0), mane = step(256.0, fibre), lot = random(fibre);
    fibre = mane > 0.0 ? fibre : floor(fibre * 0.375);
    float u = mix(a, (fibre - 256.0) / 120.0, mane);
    vec2 around = mane > 0.0 ? vec2(1.0, 0.0) : wrap(fibre, 96.0, 0.8 * u - 0.5, 0.0);
    vec3 middle = neck(u, b);
    vec2 along = normalize(neck(u + 0.01, b).xy - middle.xy), nape = vec2(along.y, -along.x);
    float radius = GIRTH * (0.052 + 0.008 * CAT - 0.016 * GIRAFFE + (0.09 - 0.075 * SHELL) * square(1.0 - u));
    vec3 position = middle + radius * vec3(nape * around.x, 0.7 * around.y);
    float hair = mane * a * HOOFED * mix(0.2, 0.04, GIRAFFE) * (0.5 + 0.5 * lot);
    float wind = sin(0.55 * TAU * t + 9.0 * u - 3.0 * a);
    position += hair * vec3(nape * (0.6 - 0.35 * a) + a * vec2(0.7, 0.16 * wind - 0.1), a * (fract(9.0 * lot) - 0.5));
    vec3 colour = coat(vec2(u * NECK_LENGTH, radius * around.x), around.x, 0.0) * sheen(fibre, -u) * 1.7 * radius;
    colour *= smoothstep(0.0, 0.3, u) - smoothstep(0.85, 1.02, u);
    colour = mix(colour, CREAM * HOOFED * mix(0.13, 0.03, GIRAFFE) * (1.0 - a * a), mane);
    return strand(position, OURS * (NECK_LENGTH + 0.05) * colour);
}

// The head is a handful of spindles, laid out in head lengths: x to the nose, y to the brow, z to the side.
Point head_point(float a, float b) {
    float fibre = floor(b * 112.0), side = fibre < 56.0 ? 1.0 : alternate(fibre), blunt = CAT + SHELL;
    float cap = 2.0 * sqrt(a * (1.0 - a)), cheek = (0.11 + 0.1 * blunt) * bump(a - 0.27 - 0.1 * blunt - 0.08 * CAT, 0.48);
    float turn = fibre < 56.0 ? fibre / 56.0 : fibre < 96.0 ? floor(0.5 * fibre) / 20.0 : scatter.x;
    vec3 from = vec3(-0.2, 0.0, 0.0), to = vec3(1.0, -0.08 - 0.08 * blunt, 0.0);
    vec3 eye = vec3(0.3, 0.055, 0.16) + blunt * vec3(0.33, 0.07, 0.04);
    float muzzle = (0.04 - 0.015 * (HOUND + GIRAFFE) - 0.05 * CAT) * bump(a - 0.92, 0.22);
    vec2 radius = sqrt(cap) * (0.13 + 0.125 * blunt + cheek + muzzle) * vec2(1.0, 0.78);
    vec2 around = circle(TAU * turn);
    radius.x *= 1.0 - 1.6 * min(around.x, 0.0) * cheek * (1.0 - blunt);
    vec3 colour = mix(GOLD, CREAM, a * a) * (0.55 + 0.3 * around.x) * sheen(fibre, a) * smoothstep(-0.1, 0.25, a);
    if (fibre >= 102.0) { // eyes and nostrils
        from = fibre < 108.0 ? eye - vec3(0.05, 0.0, 0.0) : vec3(0.9, -0.04 - 0.04 * blunt, 0.06 - 0.03 * HOUND);
        to = from + vec3(0.1, -0.02, -0.02), radius = vec2(0.022 + 0.012 * blunt) * cap, colour = 0.4 * CREAM;
    } else if (fibre >= 96.0) { // a giraffe's horns
        from = vec3(0.1, 0.15, 0.06), to = from + GIRAFFE * vec3(-0.16, 0.38, 0.03);
        radius = vec2(0.022 + 0.026 * bump(a - 0.9, 0.15)) * sqrt(cap), colour = 0.9 * CREAM * GIRAFFE;
    } else if (fibre >= 56.0) { // ears
        from = vec3(-0.04, 0.12, 0.09) + CAT * vec3(0.1, 0.1, 0.12) + HOUND * vec3(0.06, 0.03, 0.08);
        to = from + HOOFED * mix(vec3(-0.24, 0.27, 0.07), vec3(-0.3, 0.12, 0.3), GIRAFFE)
           + CAT * vec3(-0.1, 0.26, 0.16) + HOUND * vec3(0.07 * sin(1.1 * TAU * t) - 0.1, -0.78, 0.12);
        radius = cap * mix(cap, 1.0, CAT + HOUND) * vec2(0.06 + 0.06 * CAT + HOUND * (0.08 + 0.12 * a), 0.04);
        radius.y += 0.07 * CAT * cap, colour = GOLD * (0.25 + 0.5 * HOUND) * (1.0 - SHELL);
    }
    vec2 along = normalize(to.xy - from.xy + 1e-6), forward = gaze();
    vec3 local = mix(from, to, a) + vec3(vec2(-along.y, along.x) * radius.x * around.x, radius.y * around.y);
    // The face darkens round the eyes, along the mouth, and down a cheetah's tear lines.
    float socket = bump(length((local.xy - eye.xy) * vec2(0.7, 1.0)), 0.11 + 0.04 * blunt);
    float mouth = bump(local.y - to.y + 0.045, 0.03) * smoothstep(0.65, 0.75, local.x);
    mouth += CAT * bump(local.x - 0.76 + 0.3 * local.y, 0.05) * bump(local.y + 0.04, 0.26);
    if (fibre < 56.0) colour *= max(1.0 - 1.5 * (socket + mouth), 0.0);
    vec3 offset = vec3(local.x * forward + local.y * vec2(forward.y, -forward.x), side * local.z) * head_length();
    return strand(neck(1.0, b) + offset, OURS * colour * (radius.x + 0.1) * 2.6 * square(head_length()));
}

Point tail_point(float a, float b) {
    float hair = floor(b * 96.0), lot = random(hair), u = a * mix(1.0, 0.6 + 0.5 * lot, HOOFED);
    float plume = HOOFED * mix(0.075 * u * (2.0 - u), 0.04 * smoothstep(0.5, 1.0, u), GIRAFFE);
    float radius = 0.016 - 0.012 * u * (1.0 - CAT) + plume * random(hair + 200.0);
    vec2 around = circle(2.4 * hair + 2.5 * u);
    vec3 position = tail(u, lot * HOOFED) + radius * vec3(around.x * vec2(0.2 + 0.6 * u * HOOFED, 0.9), around.y);
    float rings = 1.0 - 0.9 * CAT * smoothstep(0.2, 0.5, u) * bumps(9.0 * u, 0.4);
    vec3 colour = mix(GOLD, CREAM, u) * sheen(hair, u) * rings * (1.0 - HOOFED * a * a) * (1.0 - 0.8 * SHELL);
    return strand(position, OURS * colour * (0.006 + 0.6 * radius));
}

Point ground_point(float a, float b) {
    float tuft = floor(b * 640.0), blade = floor(b * 1920.0), lot = random(blade);
    vec3 root = ground(a, b);
    vec2 place = root.xz / patch_size(), lean = vec2(random(blade + 3000.0) - 0.35, fract(17.0 * lot) - 0.5);
    float fade = square(max(1.0 - dot(place, place), 0.0)) * min(3.0 * bump(tuft_age(tuft) - 0.5, 0.5), 1.0);
    vec3 position = root + a * (0.012 + 0.036 * lot * lot) * vec3(1.4 * a * lean, 1.0).xzy;
    return strand(position, OURS * fade * vec3(0.075, 0.052, 0.014) * (0.3 + lot) * patch_size().x);
}
