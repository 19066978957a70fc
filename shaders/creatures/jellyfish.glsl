// The jellyfish: a pulsing bell that trails tentacles, after the formula on vivarium.science.
// The clock runs at the pulse's rate, so `t` here is the published formula's ωt.

const float RIM = 0.92;
const float FIBRES = 128.0;
// The jelly is thick: its inner wall is this share of its outer one.
const float INNER = 0.84;

const vec3 ICE = vec3(0.25, 0.75, 1.0), ROSE = vec3(1.0, 0.2, 0.5), VIOLET = vec3(0.36, 0.12, 1.0);

// The bell's radius and height at u, which runs from the crown to the lip.
vec2 profile(float u) {
    // As published the bell is a bowl, widest and liveliest at u = 0.
    float w = mix(1.0 - u, u, AS_PUBLISHED); // shown
    float theta = 2.0 * t - TAU * u; // shown
    float R = pow(1.0 - pow(w, CURVATURE), 1.0 / CURVATURE); // shown
    R *= 1.0 + (0.22 - 0.14 * w) * sin(theta) / mix(1.0 + 2.0 * CORNERS, 1.0, AS_PUBLISHED); // shown
    float h = mix(BELL_HEIGHT * u, 0.85 * pow(w, 1.0 / CURVATURE), AS_PUBLISHED); // shown
    return vec2(R, -h * (1.0 + 0.05 * sin(theta + 1.0)));
}

// Points outward, `turn` of the way round. Corners, which stiffen the bell, also push the circle toward a square.
vec2 outward_at(float turn) {
    vec2 around = circle(TAU * turn);
    float c = square(2.0 * around.x * around.y);
    return around * (1.0 + CORNERS * (1.0 - AS_PUBLISHED) * (c * (0.13 + 0.13 * c * c) - 0.2));
}

vec3 revolve(vec2 at, vec2 outward) { return vec3(at.x * outward.x, at.y, at.x * outward.y); }

vec3 bell(float u, float b) { return revolve(profile(u), outward_at(b)); }

// Corners also gather the tentacles into four bunches.
float gathered(float turn) {
    float corners = CORNERS * (1.0 - AS_PUBLISHED);
    turn += corners * 0.5 / TENTACLES;
    float off = 2.0 * fract(4.0 * turn) - 1.0;
    return turn - 0.11 * corners * off * (1.0 - square(square(square(square(off * off)))));
}

// Up to 2.5 its series gives sinh to five figures, and saves two exponentials.
float sinh_series(float x, float xx) {
    return x + x * xx * (1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (1.0 / 5040.0 + xx * (2.7557e-6 + xx * 2.6e-8))));
}
#define sinh(x) sinh_series(x, square(x))

vec3 tentacle(float s, float b) {
    float k = floor(b * TENTACLES);
    float A = 0.42 * FLEXIBILITY * sinh(2.5 * s) / sinh(2.5); // shown
    float psi = 2.0 * t - TAU * (2.0 * s - 1.3 * k / TENTACLES); // shown
    vec2 root = profile(RIM), outward = outward_at(gathered(k / TENTACLES));
    float R = root.x, h = -root.y;
    float r = R + A * cos(psi); // shown
    float y = -h - LENGTH * s; // shown
    float swirl = 0.55 * A * sin(1.3 * psi + 2.0 * s);
    return revolve(vec2(r, y), outward) + swirl * vec3(-outward.y, 0.0, outward.x);
}

// Saucers and boxes are nearly colourless, as the real ones are.
float pallor() { return max(clamp(2.0 - 2.2 * BELL_HEIGHT, 0.0, 1.0), CORNERS) * (1.0 - AS_PUBLISHED); }

// A saucer leans toward the visitor, who would otherwise see only its edge.
vec3 leaning(vec3 p) {
    float lean = clamp(1.3 - 1.6 * BELL_HEIGHT - 0.2 * LENGTH, 0.0, 0.5) * (1.0 - AS_PUBLISHED);
    return vec3(p.x, (1.0 - 0.54 * lean * lean) * p.yz + lean * vec2(-p.z, p.y));
}

// A light that leaves the crown with each pulse, reaches the rim at 1 and the tentacles' tips at 2.
float glint(float way) { return bumps(0.5 * way - t / PI, 0.13); }

// The u that spaces points about evenly from crown to lip: a flatter crown needs more of them.
float evenly(float a) { return a * a * mix(1.0, a, clamp(0.4 * CURVATURE - 0.8, -0.6, 1.0)); }

// Shrinks the outer wall to the inner one, which meets it at the lip.
vec2 inner(vec2 at, float u) { return mix(vec2(INNER * at.x, INNER * at.y - (1.0 - INNER) * BELL_HEIGHT), at, u * u); }

Point bell_point(float a, float b) {
    // A quarter of the strands are wide and soft, and make the glass. The rest gather into its fibres.
    float fibre = floor(FIBRES * b), lot = FIBRES * b - fibre;
    bool is_glass = lot < 0.25;
    float turn = (fibre + (is_glass ? 4.0 * lot : 0.5)) / FIBRES;
    float stripe = bumps(16.0 * turn, 0.3), gain = (is_glass ? 1.8 : 0.55) * (0.42 + 0.26 * BELL_HEIGHT);
    vec3 skirt = mix(mix(0.7 * VIOLET, 2.2 * ROSE, stripe), vec3(0.12, 0.4, 0.9), pallor());

    vec2 at = profile(mix(evenly(a), a * a * (3.0 - 2.0 * a), AS_PUBLISHED));
    vec3 colour = mix(vec3(0.05, 0.25, 1.0), skirt, a) * (gain * (at.x + 0.03));
    return Point(leaning(revolve(at, outward_at(turn))), colour, is_glass ? 0.03 : 0.003);
}

Point tentacle_point(float a, float b) {
    // The last tentacle of a fractional count gets that fraction of the points, and so fades in.
    float area = (0.1 + 0.0035 * TENTACLES) * (0.15 + LENGTH + 0.5 * FLEXIBILITY);
    // In a crowd some are drawn short, or their tips would line up like the hem of a skirt.
    float lot = fract(0.618 * floor(b * TENTACLES)), s = a * (1.0 - lot * lot * TENTACLES * (1.0 - AS_PUBLISHED) / 200.0);
    float glow = glint(1.0 + s + 0.2 * lot);
    vec3 colour = mix(vec3(0.08, 0.36, 0.8), 0.4 * mix(ROSE, VIOLET, pallor()), a);
    colour += glow * (1.0 - 0.8 * a) * vec3(0.8, 1.4, 2.0);
    return Point(leaning(tentacle(s, b)), colour * area, 0.006 - 0.004 * a + 0.006 * glow);
}

// Sixteen canals on the inner wall, each forking twice on its way to the rim.
vec3 canal(float a, float b) {
    vec2 forks = step(0.5, fract(b * vec2(16.0, 32.0))) - 0.5;
    vec2 parted = smoothstep(vec2(0.45, 0.72), vec2(0.85, 1.0), vec2(a));
    float u = RIM * evenly(a), turn = (floor(16.0 * b) + dot(forks * parted, vec2(0.5, 0.25))) / 16.0;
    return revolve(inner(profile(u), u), outward_at(turn));
}

Point canal_point(float a, float b) {
    float glow = glint(a), area = a * (0.6 + a) * (0.08 + 0.07 * BELL_HEIGHT) * (1.0 - AS_PUBLISHED);
    return Point(leaning(canal(a, b)), (0.45 * ICE + glow * vec3(0.9, 2.2, 3.4)) * area, 0.003 + 0.006 * glow);
}

// The rim is 32 scallops of three nested loops. A loop of size 0 stands for the string of beads above them.
float loop_size(float b) { return floor(4.0 * fract(32.0 * b)) / 3.0; }

vec3 rim(float a, float b) {
    float size = loop_size(b), across = size > 0.0 ? size * (a - 0.5) : floor(3.0 * a) / 3.0 - 0.5;
    float hang = size * (1.0 - square(square(2.0 * a - 1.0)));
    return bell(RIM + (1.0 - RIM) * hang, (floor(32.0 * b) + 0.5 + across) / 32.0) - vec3(0.0, 0.03 * hang, 0.0);
}

Point rim_point(float a, float b) {
    float size = loop_size(b), glow = (1.0 + 0.8 * glint(1.0)) * (1.0 - AS_PUBLISHED);
    vec3 place = leaning(rim(a, b));
    if (size > 0.0) return Point(place, mix(mix(ROSE, VIOLET, size), 0.6 * ICE, pallor()) * size * 0.13 * glow, 0.002);
    // Every third bead is larger.
    float bead = a < 1.0 / 3.0 ? 0.016 : 0.008;
    vec3 ball = (scatter - 0.5) * (1.3 - dot(scatter - 0.5, scatter - 0.5));
    return Point(place + bead * ball, vec3(7.0, 12.0, 14.0) * bead * glow, 0.004);
}

// How far out a strand lies on its arm's frill. Several lie on the very edge.
float frill(float b) { return min(floor(16.0 * fract(8.0 * b) + 1.0) / 13.0, 1.0); }

float arm_length() { return mix(0.6 * BELL_HEIGHT + 1.3 * LENGTH, 0.4 * BELL_HEIGHT, CORNERS); }

// Four arms hang from the mouth. Each has two frills, whose edges are too long to lie flat.
vec3 arm(float s, float b) {
    float k = floor(4.0 * b), leaf = floor(8.0 * b), w = frill(b), size = 1.0 - 0.6 * CORNERS;
    vec2 ruffle = circle(46.0 * s - t + 2.4 * leaf), crimp = circle(190.0 * s + ruffle.x + leaf);
    vec2 facing = circle(PI * leaf + 1.9 * k + 8.0 * s + w * (0.7 * ruffle.y + 0.2 * w * w * crimp.y));
    float width = size * w * (0.02 + s * (1.0 - s) * (1.0 - 0.6 * s)) * (1.0 + 0.1 * w * w * crimp.x);
    width *= min(0.5 + 0.3 * arm_length(), 1.0);
    vec2 sway = (0.03 + 0.14 * FLEXIBILITY) * s * circle(t - 7.0 * s + 2.0 * k);
    vec2 outward = vec2(k == 0.0, k == 1.0) - vec2(k == 2.0, k == 3.0);
    vec2 plan = size * (outward * (0.04 + (0.36 + 0.25 * pallor()) * s * (2.0 - s)) + sway) + width * facing;
    float drop = 0.34 * BELL_HEIGHT + s * arm_length() + width * w * (0.42 * ruffle.x + 0.1 * w * crimp.x);
    return vec3(plan.x, -drop, plan.y);
}

Point arm_point(float s, float b) {
    float w = frill(b);
    vec3 edge = mix(vec3(1.0, 0.33, 0.42), vec3(0.4, 0.45, 1.0), pallor());
    vec3 colour = mix(0.45 * VIOLET, edge, w * w) * (1.0 + glint(0.6 + 1.4 * s));
    float area = (0.1 + arm_length()) * (0.04 + s * (1.0 - s)) * (1.0 - 0.7 * CORNERS);
    return Point(leaning(arm(s, b)), colour * area * (1.0 - AS_PUBLISHED), 0.002);
}

// Four horseshoes round the stomach, each a flat skein of pleated threads.
vec3 organ(float a, float b) {
    float k = floor(4.0 * b), thread = floor(8.0 * fract(4.0 * b)) / 8.0;
    vec2 pleat = circle(110.0 * a + 2.0 * thread), outward = circle(TAU * (k + 0.5) / 4.0);
    vec2 leaf = vec2(0.4, 0.0) + (0.15 + thread * (0.1 + 0.016 * pleat.x)) * circle(5.6 * (a - 0.5));
    vec2 at = profile(0.3) * vec2(1.0, 0.66 + dot(leaf, leaf)) + vec2(0.0, 0.014 * thread * pleat.y);
    return revolve(at, leaf.x * outward + leaf.y * vec2(-outward.y, outward.x));
}

Point organ_point(float a, float b) {
    vec3 colour = mix(vec3(0.09, 0.03, 0.04), vec3(0.24, 0.05, 0.2), pallor()) * bump(a - 0.5, 0.54);
    return Point(leaning(organ(a, b)), colour * (1.0 - 0.9 * CORNERS) * (1.0 - AS_PUBLISHED), 0.003);
}
