// The fireeel: one curve that swings out into a filament, on alternate sides, each time k swings.
// After a p5.js sketch by @yuruyurau, as set out on vivarium.science.

const float END = 10000.0;
// Barbs on a filament, and threads in the spine.
const float BARBS = 36.0, THREADS = 16.0;

struct Eel {
    vec3 position;
    // Falls steadily along the body, and rises again along each filament.
    float d;
    // How far the filaments reach here.
    float reach;
};

float swing(float x) {
    float k = 4.0 * cos(x / K_FREQ); // shown
    return k;
}

// The way out and the way back part in depth, so each swing makes two filaments.
float side_of(float x) { return sign(sin(x / K_FREQ)); }

// The curve lies on a sheet: x runs along the body, and k out from it. Barbs lie on the same sheet.
// A `spread` of 0 draws the sheet in to the spine.
Eel eel(float x, float k, float side, float spread) {
    k = abs(k) < 1e-4 ? 1e-4 : k;
    float e = x / E_SCALE - 20.0; // shown
    float d = sqrt(square(k) + square(e)); // shown
    float f = FLARE + FLARE_INNER * sin(14.0 * e - 3.0 * d + 2.0 * t); // shown
    float p = sin(x / Q_INNER); // shown
    float q = WRITHE * sin(2.0 * k) + 0.3 / k + k * p * f; // shown
    q *= spread;
    float X = q + 50.0 * cos(d - t) + 200.0; // shown
    float Y = 875.0 - q * sin(d - t) - 39.0 * d; // shown
    float Z = mix(50.0 * sin(d - t) + 0.56 * abs(q) * side, 0.0, AS_PUBLISHED); // shown
    return Eel(vec3(X, Y, Z), d, 4.0 * abs(p) * (FLARE + 0.5 * FLARE_INNER) + 3.0 * WRITHE + 10.0);
}

vec3 body(float a, float b) {
    float x = END * a;
    return eel(x, swing(x), side_of(x), 1.0).position;
}

// The colour of a coal, from dull crimson at 0 to yellow-white at 1.
vec3 coal(float heat) {
    float glow = heat * heat;
    return vec3(0.25 + 1.75 * heat, 0.006 + glow * (0.2 + 0.8 * glow), square(0.09 - 0.6 * glow * heat));
}

// Waves of heat climb the body and spill out along the filaments, which `far` measures from 0 to 1.
float heat_at(float d, float far) { return bumps(0.55 * d - 0.5 * far + t / PI, 0.4); }

// Each of these dresses a point of the sheet. They call no sines, so that a point pays for only one `eel`.

Point filament(Eel at, float k) {
    float far = 0.25 * abs(k), heat = heat_at(at.d, far), tip = smoothstep(15.0, 16.0, k * k);
    vec3 colour = coal(mix(0.3 + 0.15 * far + 0.35 * heat, 0.7 + 0.3 * heat, tip));
    // Points crowd where the curve turns back, and near k = 0 it runs off to infinity.
    float area = (1.0 - 0.75 * far * far + 1.3 * tip * tip) * smoothstep(0.06, 0.35, abs(k));
    return Point(at.position, colour * area * (1.0 + 0.4 * AS_PUBLISHED), 0.12 + 0.5 * square(tip * tip));
}

Point barb(Eel at, float far, float along) {
    float heat = heat_at(at.d, far);
    vec3 colour = mix(coal(0.1 + 0.2 * far + 0.4 * heat), vec3(0.3, 0.006, 0.055), along * (1.0 - heat));
    return Point(at.position, colour * 2.6 * (1.0 - far * far) * smoothstep(0.05, 0.6, far), 0.08);
}

// Half of the threads wind each way, and the braid that they make closes at both ends.
Point spine(Eel at, float thread, float along) {
    float hand = alternate(thread), turn = thread / THREADS + hand * (0.8 * at.d + t / TAU);
    vec2 zigzag = abs(4.0 * fract(turn + vec2(0.0, 0.25)) - 2.0) - 1.0;
    vec2 around = zigzag * (1.5 - 0.5 * zigzag * zigzag);
    float heat = heat_at(at.d, 0.0), ends = 1.0 - square(square(square(2.0 * along - 1.0)));
    vec2 ring = (2.2 + 0.05 * at.reach) * (0.85 + 0.25 * heat) * ends * around;
    vec3 colour = coal(0.5 + 0.35 * heat) * (0.15 + ends) * 2600.0 / (E_SCALE + 300.0);
    return Point(at.position + ring.x * vec3(0.9, 0.3, 0.0) + ring.y * vec3(0.0, 0.3, 0.9), colour, 0.12);
}

// Three sparks take turns to leave each tip. They rise, cool and go out.
Point spark(Eel at, float tip, float along) {
    float lot = random(3.0 * tip + floor(3.0 * along)), age = fract(lot + t / TAU);
    vec3 drift = vec3(fract(97.0 * lot) - 0.5, 0.9, 1.5 * fract(613.0 * lot) - 0.75);
    // `along` also smears it into a short streak.
    vec3 flown = 30.0 * square(age + 0.025 * fract(3.0 * along)) * drift;
    return Point(at.position + flown, coal(1.0 - 0.7 * age) * 2.0 * bump(age - 0.45, 0.45), 0.15);
}

Point body_point(float a, float b) {
    // Neighbouring points should be neighbours in the room, so b picks a stretch and a runs along it.
    // The stretches cover the body four times: as filaments, as barbs, as the spine and as sparks.
    float run = floor(128.0 * b) + a;
    bool is_filament = run < 46.0, is_spark = run >= 126.0, is_spine = run >= 110.0 && !is_spark;
    bool is_barb = !(is_filament || is_spine || is_spark);
    float x = END * (is_filament ? run / 46.0 : is_barb ? (run - 46.0) / 64.0 : is_spine ? a : (run - 126.0) / 2.0);

    // A barb or a spark starts from one place on the curve, so their x moves in steps.
    float pitch = K_FREQ * (is_spark ? PI : 0.5 * PI / BARBS);
    float number = floor(x / pitch), along = x / pitch - number;
    if (is_barb || is_spark) x = pitch * number;
    float k = swing(x), side = side_of(x), far = 0.25 * abs(k);

    // Barbs leave by turns toward the head and the tail, and curve toward the tip.
    float grown = is_barb ? along * far * (1.0 - square(far * far)) : 0.0;
    x += grown * (fract(0.5 * number) - 0.25) * (0.1 + 0.008 * K_FREQ) * E_SCALE;
    k += grown * sign(k) * (0.3 + 0.5 * along);
    // At the very tip the side is undecided, so sparks take the two in turn.
    if (is_spark) side = alternate(floor(0.5 * number));
    Eel at = eel(x, is_spine ? 0.0 : k, side, is_spine ? 0.0 : 1.0);

    Point point = is_filament ? filament(at, k)
                : is_barb ? barb(at, far, along)
                : is_spine ? spine(at, floor(run), a)
                : spark(at, number, along);
    // A longer body spreads the same points more thinly.
    point.light *= at.reach * (85.0 + 1.7e5 / E_SCALE) * (is_filament ? 1.0 : 1.0 - AS_PUBLISHED);
    return point;
}
