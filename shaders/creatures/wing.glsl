// The wing: a flapping sheet that sheds a spiral wake. It flies toward +z.
// Across the span xi runs from -1 to 1, and from the front edge to the back eta runs from 0 to 1.

const vec3 SILVER = vec3(0.8, 0.9, 1.0), ICE = vec3(0.16, 0.46, 1.0), TEAL = vec3(0.02, 0.8, 0.78);
const vec3 AMBER = vec3(1.0, 0.45, 0.06), DUSK = vec3(0.2, 0.12, 0.8);
const float FEATHERS = 24.0;

#define OURS (1.0 - AS_PUBLISHED)

float half_span() {
    float s = 0.45 * ASPECT_RATIO / 7.0; // shown
    return s;
}

// The divisor is the outline's mean, which makes span squared over area equal the dial.
float root_chord() { return mix(0.9 / 7.0 / (1.0 - PLANFORM * (0.378238 - 0.052857 * PLANFORM)), 0.36, AS_PUBLISHED); }

// From here on xi is the distance from the body, so both wings are the same.
float chord_at(float xi) {
    float c_0 = root_chord();
    float chord = c_0 * mix(1.0, sqrt(1.0 - square(xi)), PLANFORM); // shown
    chord *= mix(1.0, pow(1.0 - xi, 1.2), 0.3 * PLANFORM); // shown
    return chord;
}

vec3 sheet(float side, float xi, float eta, float chord, float t) {
    // Camber and twist were set for a broad wing, so ours shrink with the chord.
    float breadth = mix(chord / 0.36, 1.0, AS_PUBLISHED);
    float camber = 0.04 * breadth * sin(PI * eta) * (1.0 - 0.5 * xi);
    float y = DIHEDRAL * xi + camber; // shown
    y += 0.45 * FLAP * pow(xi, 1.6) * sin(1.8 * t); // shown
    float twist = 0.18 * FLAP * pow(xi, 1.7) * cos(1.8 * t); // shown
    float z = -SWEEP * xi - eta * chord; // shown
    // Ours tips both wings nose down on the downstroke.
    y += twist * (eta - 0.5) * mix(-2.0 * breadth, side, AS_PUBLISHED);
    return vec3(side * half_span() * xi, y, z);
}

vec3 surface(float a, float eta) {
    float xi = abs(2.0 * a - 1.0);
    return sheet(sign(a - 0.5), xi, eta, chord_at(xi), t);
}

// Air that left the back edge `alpha` ago, from where the edge was then. `turn` and `width` pick a streamline.
vec3 wake(float side, float xi, float alpha, float turn, float width) {
    vec3 edge = sheet(side, xi, 1.0, chord_at(xi), t - 0.65 * alpha * OURS);
    float theta = 12.0 * alpha + mix(5.0 * xi - 1.5 * t, 5.0 * side * xi + 1.5 * t, AS_PUBLISHED); // shown
    float r = xi * sqrt(xi) * (0.03 + 0.08 * alpha); // shown
    vec2 swirl = width * r * circle(theta + turn);
    return edge + mix(vec3(side * swirl.x, swirl.y, 0.0) * (1.0 - bump(alpha, 0.3)), vec3(0.0, swirl), AS_PUBLISHED)
         - vec3(0.0, 0.0, 0.55 * alpha);
}

vec3 vortex(float a, float age) { return wake(sign(a - 0.5), abs(2.0 * a - 1.0), age, 0.0, 1.0); }

// Coverts are the short feathers that lie over the front of the wing.
vec3 covert(float a, float b) { return surface(a, 0.6 * b); }

// The body has no dials, but follows the wings. Long wings come with a long bill, and swept ones with a forked tail.
#define SEABIRD smoothstep(9.5, 15.0, ASPECT_RATIO)
#define FORKED smoothstep(0.18, 0.35, SWEEP)
#define BUILD (0.7 + 0.035 * ASPECT_RATIO - 0.1 * FORKED)
// So does the plumage: square wings are an eagle's gold, crescents a swift's dusk, and short ones a finch's.
#define GOLDEN (OURS * clamp(1.5 - 3.0 * PLANFORM - SEABIRD * 1.5, 0.0, 1.0))
#define DUSKY clamp(7.0 * SWEEP - 2.4, 0.0, 1.0)
#define SMALL clamp(5.0 - 0.8 * ASPECT_RATIO, 0.0, 1.0)
#define BARRED (OURS * clamp(4.0 - 0.42 * ASPECT_RATIO, 0.0, 1.0) * (1.0 - SMALL))

vec3 body(float u, float b) {
    float size = 0.28 + 0.04 * SEABIRD, nose = 0.076 + 0.035 * SEABIRD - 0.012 * FORKED;
    return BUILD * vec3(0.0, 0.006 * bump(u - 0.15, 0.2) - 0.01 * bump(u - 0.45, 0.4), nose - size * u);
}

vec3 tail(float u, float b) {
    float fan = 2.0 * b - 1.0, spread = 0.5 - 0.2 * FORKED + 0.05 * FLAP * sin(1.8 * t);
    float reach = (0.17 - 0.07 * SEABIRD) * mix(1.0 - 0.16 * fan * fan, 0.6 + 0.85 * fan * fan, FORKED);
    return body(0.8, b) + BUILD * (vec3(0.012 * fan, 0.0, 0.0) + u * reach * vec3(fan * spread, 0.0, -1.0));
}

// The drawn bird has wrists, and it climbs, because a level wing seen from eye height is only a line.
vec3 pose(vec3 position, float xi) {
    const float COS = 0.6, SIN = 0.8;
    float wrist = OURS * xi * (1.0 - xi);
    position.yz += wrist * vec2(0.14 * half_span(), 0.12 + 0.9 * SWEEP);
    position.yz = mat2(COS, -SIN, SIN, COS) * position.yz;
    return position;
}

// A place on a feather: `along` from 0 to 1, and `across` from -1 to 1 at its widest.
struct Vane { float along, across, rim, shaft; };

// `a` picks a barb and `b` runs out along it, apart from a share of b that draws the shaft.
Vane vane(float a, float b, float barbs) {
    float shaft = step(2.0, 2.2 * b), across = (2.2 * b - 1.0) * (1.0 - shaft), rim = abs(across);
    float along = mix((floor(a * barbs) + 3.0 * rim * (0.7 + 0.3 * rim)) / (barbs + 2.0), 0.97 * a, shaft);
    float outline = sqrt(max(1.0 - square(square(square(along))), 0.0));
    return Vane(along, across * outline, square(square(rim)), shaft);
}

// The bird's own colour, from its palest at `deep` = 0 to its darkest at 1.
vec3 hue(float deep) {
    vec3 pale = mix(mix(SILVER, vec3(1.2, 0.72, 0.2), GOLDEN), vec3(0.65, 0.58, 1.15), DUSKY);
    return mix(pale, mix(mix(ICE, vec3(0.55, 0.15, 0.03), GOLDEN), DUSK, DUSKY), deep);
}

// Barbs brighten toward the feather's edge, which outlines it against the ones beneath.
vec3 plumage(Vane at, vec3 colour) { return colour * (0.4 + 1.7 * at.rim + 1.1 * at.shaft) * (0.06 + at.along); }

// `place` runs from the body to the tip, and `reach` is 1 for a flight feather and less for a covert.
Point feather(float side, float place, float reach, Vane at) {
    // Toward the tip the feathers swing outward and part, like the fingers of a hand.
    float s = half_span(), c_0 = root_chord(), hand = OURS * smoothstep(0.25, 1.15, place);
    float xi_tip = place * (1.0 + (1.0 - place) * (0.55 - 0.25 * PLANFORM));
    float chord = chord_at(xi_tip), fold = 1.0 - OURS * square(max(place - 0.62, 0.0) / 0.38) * (1.08 - 0.3 * PLANFORM);
    vec2 quill = vec2(hand * 1.6 * c_0 * s / (s + 2.6 * c_0), chord * fold + 1e-4), heading = normalize(quill);
    float outward = reach * at.along;
    float width = s / FEATHERS * (0.2 + 0.62 * heading.y) * (1.0 - 0.25 * hand * outward);
    vec2 plan = vec2(s * xi_tip - quill.x, 0.0) + outward * quill + at.across * width * vec2(heading.y, -heading.x);
    plan.y += 0.3 * hand * quill.x * outward * (outward - 1.0);
    float xi = abs(plan.x) / s, depth = max(chord, 0.5 * c_0);
    vec3 position = sheet(side, xi, plan.y / depth, depth, t);
    // Feathers overlap like slates, and the fingers curl up.
    position.y += OURS * (0.01 * (1.0 - reach) + 0.2 * width * at.across + 0.02 * hand * square(square(outward)));
    float glint = bumps(0.7 * place + 0.25 * outward - 0.9 * t / PI, 0.3);
    // A seabird is white, with a dark back edge and tips.
    float deep = clamp(1.3 * outward + (0.15 + SEABIRD * (1.5 * hand - 0.7)), 0.0, 1.0);
    vec3 colour = mix(hue(deep), TEAL, square(outward) * (hand * (1.0 - GOLDEN) * (1.0 - 0.5 * DUSKY)));
    colour = plumage(at, colour) * ((0.75 + 0.9 * glint) * (1.0 - 0.8 * hand * (1.0 - outward)));
    return Point(pose(position, xi), colour * (width * (4.0 * FEATHERS * reach * dot(quill, heading))), 0.0004);
}

// Flight feathers carry a hawk's bars and a finch's yellow band. Their roots lie dark under the coverts.
Point surface_point(float a, float b) {
    float count = 2.0 * FEATHERS * b, side = b < 0.5 ? -1.0 : 1.0, number = floor(FEATHERS * fract(2.0 * b));
    Vane at = vane(a, fract(count), 40.0);
    Point point = feather(side, (number + 0.7) / FEATHERS, 1.0, at);
    point.light *= 1.0 + at.along * BARRED * (0.7 - 1.7 * wave(5.0 * at.along));
    point.light = mix(point.light, point.light.b * vec3(1.7, 1.15, 0.05), SMALL * bump(at.along - 0.55, 0.24));
    point.light *= 0.15 + 0.5 * mix(a, 0.6, AS_PUBLISHED);
    return point;
}

Point covert_point(float a, float b) {
    float count = 6.0 * FEATHERS * b, row = floor(3.0 * fract(2.0 * b));
    float place = (floor(FEATHERS * fract(6.0 * b)) + 0.3 + fract(0.5 * row)) / FEATHERS;
    Point point = feather(b < 0.5 ? -1.0 : 1.0, place, 0.54 - 0.19 * row, vane(a, fract(count), 14.0));
    point.light *= (1.25 + 0.7 * SEABIRD) * a * a * OURS;
    return point;
}

Point tail_point(float a, float b) {
    Vane at = vane(a, fract(10.0 * b), 36.0);
    vec3 position = tail(at.along, (floor(10.0 * b) + 0.5) / 10.0);
    position.x += BUILD * at.across * (0.002 + 0.009 * at.along * (1.0 - 0.45 * FORKED - 0.4 * SEABIRD));
    vec3 colour = hue(at.along) * (1.0 + BARRED * (0.6 - 1.4 * wave(4.0 * at.along))) * (1.0 - 0.6 * SEABIRD);
    colour = plumage(at, colour) * at.along;
    return Point(pose(position, 0.0), OURS * 0.017 * square(BUILD) * colour, 0.0004);
}

Point vortex_point(float a, float b) {
    // Streamlines leave the edge side by side, as a ribbon that rolls up round the core behind the tip.
    float side = b < 0.5 ? -1.0 : 1.0, line = floor(32.0 * fract(2.0 * b)) / 32.0, lot = random(32.0 * line);
    float inboard = line * square(square(line)), rolled = OURS * a * (2.0 - a);
    // A small bird shows only the young end of its wake.
    float s = half_span(), age = a * mix(1.25 * s / (s + 0.27), 1.0, AS_PUBLISHED);
    float xi = 0.995 - (0.85 * inboard + 0.06 * line) * (1.0 - 0.8 * rolled);
    vec3 position = wake(side, xi, age, OURS * (6.0 * a - 2.6 * line), 1.0 + OURS * (1.1 * line - 0.55));
    position.z += OURS * (0.03 - 0.1 * age * age);
    float pulse = 0.55 + 1.6 * bumps(1.3 * age - 0.9 * t / PI + 7.0 * lot, 0.25);
    vec3 colour = mix(TEAL, ICE, min(0.7 * a * a + line * line, 1.0)) * pulse * (1.0 - a * a) * (1.0 - 0.6 * line);
    colour *= smoothstep(0.0, 0.15, a) * (0.035 + 0.075 * a) * (s + 0.15);
    return Point(pose(position, xi), colour, 0.0005);
}

// Small feathers clothe the body: b picks one, and a runs up one side of it and down the other.
Point body_point(float a, float b) {
    float strand = floor(b * 72.0), ring = floor(fract(b * 72.0) * 22.0), across = 2.0 * a - 1.0;
    float file = floor(0.25 * strand), nest = 1.0 - 0.7 * fract(0.25 * strand);
    float u = (ring + 1.9 * nest * (1.0 - across * across)) / 23.0;
    u *= 0.4 + 0.6 * u;
    vec2 around = circle(TAU * (strand < 64.0 ? (file + 0.5 * ring + 0.55 * nest * across) / 16.0 : scatter.x));
    float skull = 0.0215 * sqrt(1.0 - square(max(1.0 - u / 0.14, 0.0)));
    float radius = skull - 0.002 * bump(u - 0.25, 0.1) + 0.0135 * bump(u - 0.48, 0.34) - 0.011 * smoothstep(0.6, 1.0, u);
    vec3 offset = vec3(radius * around, 0.0);
    vec3 colour = mix(hue(0.35 + 0.45 * around.y - 0.3 * SEABIRD), vec3(1.5, 0.08, 0.06), SMALL * bump(u, 0.13));
    colour *= (0.3 + u) * radius * (1.0 - u * u * u) * (1.0 - across * across) * nest * nest * (0.6 + random(file + 16.0 * ring));
    if (strand >= 70.0) { // the eyes
        u = 0.085, colour = 0.004 * SILVER;
        offset = vec3(a < 0.5 ? -0.0185 : 0.0185, vec2(0.006, 0.0) + 0.0028 * scatter.y * around);
    } else if (strand >= 64.0) { // the bill
        u = 0.015, colour = AMBER * (0.004 + 0.006 * SEABIRD) * (1.1 - a);
        offset = vec3(0.008 * (1.0 - a * mix(1.0, a * a, SEABIRD)) * around, a * (0.022 + 0.028 * SEABIRD - 0.01 * DUSKY));
        offset.y -= 0.008 * a * a * a;
    }
    return Point(pose(body(u, b) + BUILD * offset, 0.0), OURS * square(BUILD) * colour, 0.0004);
}
