// The shell: an oval that grows as it winds round the y axis, after David Raup's model of 1966.
// Growing such a coil is the same as turning it, so the lip holds still and all that it builds drifts to the apex.

// Growth lines that the lip lays down in one period of the clock. Every pattern repeats after so many.
const float REPEAT = 2.0 * PERIOD;
const vec3 PEARL = vec3(1.0, 0.86, 0.74), COPPER = vec3(0.8, 0.12, 0.07);

// The tenant has no dials: it follows the coil. CLAM, SNAIL and SWIMMER always add up to 1.
#define CLAM smoothstep(-1.7, -1.1, -WHORLS)
#define SNAIL (smoothstep(0.15, 0.75, TRANSLATION) * (1.0 - CLAM))
#define SWIMMER (1.0 - CLAM - SNAIL)

// The shell is drawn from a hundredth of its size, which gives Raup's W.
float expansion() {
    float W = pow(100.0, 1.0 / WHORLS); // shown
    return W;
}

// The oval's middle and its half axes at the lip, where the outer edge is 1 from the axis.
vec2 middle() { return 0.5 * (1.0 + DISTANCE) * vec2(1.0, -TRANSLATION); }
vec2 half_axes() { return 0.5 * (1.0 - DISTANCE) * vec2(1.0, APERTURE); }

// How many lines the lip had laid down when it stood at `age`, which runs from 0 at the lip to 1 at the apex.
float line_at(float age) {
    float line = 2.0 * t - (300.0 * WHORLS + 260.0) * age; // shown
    return line;
}
float age_of(float line) { return (line_at(0.0) - line) / (line_at(0.0) - line_at(1.0)); }

// `rib` is 1 on a ridge, and `bare` falls to 0 inside the whorl before, where no wall is built.
struct Coil { vec3 position; vec2 around; float size, rib, bare; };

// `turn` goes round the oval from its outer edge, and `fill` is 1 on the wall and 0 in the middle of the tube.
Coil coil(float age, float turn, float fill) {
    float theta = -TAU * WHORLS * age, phi = TAU * turn, W = expansion();
    // Swimmers are ribbed across the tube, and the others along it.
    float rib = mix(wave(turn * 12.0), wave(line_at(age) / 6.0), SWIMMER);
    rib = mix(rib, wave(turn * 36.0), CLAM);
    float ridge = (0.1 - 0.06 * CLAM) * (rib - 0.5);
    float s = pow(W, theta / TAU); // shown
    float c = (1.0 + DISTANCE) / 2.0; // shown
    float rho = (1.0 - c) * (1.0 + RIBS * ridge); // shown
    rho *= fill;
    float r = s * (c + rho * cos(phi)); // shown
    float y = s * (APERTURE * rho * sin(phi) - TRANSLATION * c); // shown
    float x = r * cos(theta); // shown
    float z = r * sin(theta); // shown
    vec2 before = (vec2(r, y) * (W / s) - middle()) / half_axes();
    return Coil(vec3(x, y, z), circle(phi), s, rib, smoothstep(0.85, 1.05, dot(before, before)));
}

vec3 wall(float age, float turn) { return coil(age, turn, 1.0).position; }

// Cords run the length of the wall.
vec3 cord(float age, float b) { return wall(age, floor(72.0 * b) / 72.0); }

// Nobody lives in a coil whose whorls lie far apart.
float tenancy() {
    float W = expansion();
    vec2 gap = middle() / half_axes() * (W - 1.0) / (W + 1.0);
    return 1.0 - smoothstep(2.0, 4.0, dot(gap, gap));
}

// Every coil is drawn about as large, and held as its tenant holds it.
float zoom() { return inversesqrt(square(1.0 + 0.75 * WHORLS / (WHORLS + 2.5)) + square(0.8 * middle().y)); }

vec3 pose(vec3 p) {
    float tall = smoothstep(1.5, 5.0, TRANSLATION);
    vec3 apex = SWIMMER * vec3(0.0, 0.0, 1.0) + CLAM * vec3(-1.0, 0.0, 0.25)
              + SNAIL * mix(vec3(-0.55, 0.5, 0.67), vec3(-0.62, 0.78, 0.15), tall);
    vec3 lip = SWIMMER * vec3(-0.6, -0.8, 0.0) + CLAM * vec3(0.1, 0.3, 1.0) + SNAIL * vec3(0.6, -0.1, 0.6);
    apex = normalize(apex);
    vec3 opening = normalize(cross(lip, apex));
    return zoom() * (p.x * cross(apex, opening) + p.y * apex + p.z * opening);
}

// A clam's other valve is a mirror image. The two gape and close about the hinge.
vec3 hinged(vec3 p, float lot) {
    float gape = CLAM * (0.42 + 0.16 * wave(2.0 * t / PERIOD));
    p.xz = (1.0 - 0.53 * gape * gape) * p.xz + gape * vec2(p.z, -p.x);
    return pose(vec3(p.xy, lot < 0.5 * CLAM ? -p.z : p.z));
}

// Mother-of-pearl: rose, gold, green and lilac in turn.
vec3 nacre(float film) {
    return vec3(0.3, 0.4, 0.42) + vec3(0.8 * wave(film + 0.5), 0.42 * wave(film + 0.14), 0.5 * wave(film - 0.14));
}

// Most points go to the young, large end. This gives an age, and how much of the length one point stands for.
vec2 spaced(float x) {
    float young = 0.2 + 0.012 * WHORLS, cube = x * x * x;
    return vec2(x * mix(cube, 1.0, young), mix(4.0 * cube, 1.0, young));
}

// The wall's area if it were all like this place, once posed. Inner whorls get more, so the heart of the coil shows,
// and whorls that wrap one another in many layers get less.
float area_at(Coil at) {
    float stretch = 5.0 + TAU * WHORLS * (middle().x + half_axes().x * at.around.x);
    return PI * (half_axes().x + half_axes().y) * stretch * at.size * (0.01 + at.size) * square(zoom()) * at.bare
         * (1.0 + 0.5 * CLAM) / (1.0 + 0.2 * SWIMMER * max(WHORLS - 5.0, 0.0) * square(1.0 - DISTANCE));
}

// Light leaves the apex and winds out to the lip.
float glint(float age) { return bumps((1.0 + 0.25 * WHORLS) * age + 4.0 * t / PERIOD, 0.22); }

// Waves of pigment run along the lip, and the shell keeps their record: flames, or a snail's broken bands.
float pigment(float line, float turn) {
    float flank = abs(turn - 0.5), waver = wave(line / REPEAT + 3.0 * flank);
    float flame = wave(line / 16.0 + 5.0 * flank + 0.6 * waver + 0.25 * wave(11.0 * flank));
    float band = wave(5.0 * turn + 0.2) * (0.6 + 0.4 * flame);
    return smoothstep(0.4, 0.7, mix(flame * min(5.0 * flank - 0.3, 1.0), band, SNAIL)) * (1.0 - 0.8 * RIBS);
}

Point wall_point(float turn, float b) {
    vec2 along = spaced(b);
    float line = floor(line_at(along.x) + 0.5), age = age_of(line);
    Coil at = coil(age, turn, 1.0);
    vec3 colour = nacre(0.35 * at.around.x + 0.2 * at.around.y + 0.55 * at.position.z + 2.0 * age + t / PERIOD);
    colour = mix(colour * (1.35 - 0.35 * RIBS), 0.55 * COPPER, pigment(line, turn));
    colour *= mix(1.0, 0.15 + 1.9 * at.rib * at.rib, RIBS) * (0.6 + 0.8 * wave(line * 19.0 / REPEAT));
    // A new line kindles at the lip.
    float fresh = line_at(0.0) - line;
    colour = (colour + 2.5 * PEARL * bump(fresh, 5.0)) * clamp(fresh, 0.0, 1.0);
    return Point(hinged(at.position, scatter.x), 0.075 * colour * along.y * area_at(at), 0.0005);
}

Point cord_point(float a, float b) {
    vec2 along = spaced(a);
    float number = floor(72.0 * b), lot = random(number), glow = glint(along.x + 0.04 * lot);
    Coil at = coil(along.x, number / 72.0, 1.0);
    vec3 colour = nacre(0.35 * at.around.x + 0.55 * at.position.z + 2.0 * along.x + t / PERIOD + 0.1);
    colour *= (0.3 + lot) * (0.2 + 3.4 * glow) * (1.0 + RIBS * (1.0 - SWIMMER) * (2.5 * at.rib - 0.7));
    return Point(hinged(at.position, scatter.x), 0.02 * colour * along.y * area_at(at), 0.0005);
}

// Behind the room that it lives in, a swimmer walls off a chamber every 24 lines.
// Each wall is a dish, frilled at its edge if the shell is ribbed. `built` fades the newest one in.
struct Dish { Coil at; float built; };

Dish dish(float age, float turn, float fill) {
    float room = min((0.24 + 0.3 * DISTANCE) / WHORLS, 0.5), line = 24.0 * floor(line_at(mix(room, 1.0, age)) / 24.0);
    float built = smoothstep(0.0, 24.0, line_at(room) - line), rim = fill * fill;
    line += 36.0 * square(1.0 - DISTANCE) * (rim - 1.0);
    line += RIBS * rim * rim * (5.0 * wave(8.0 * turn) + 2.0 * wave(40.0 * turn) - 3.5);
    return Dish(coil(age_of(line), turn, 0.98 * fill), built);
}

vec3 septum(float age, float turn) { return dish(age, turn, 1.0).at.position; }

Point septum_point(float a, float b) {
    // Of 64 strands 48 are spokes, which crowd toward the plane in which a shell is sawn to show its chambers.
    float strand = floor(64.0 * fract(128.0 * b)), spoke = 0.5 * (mod(strand, 2.0) + wave(floor(0.5 * strand) / 48.0));
    bool is_rim = strand >= 48.0;
    vec2 along = spaced(b);
    Dish wall = dish(along.x, is_rim ? a : spoke, is_rim ? 1.0 : a);
    float median = square(square(square(wall.at.around.x)));
    vec3 colour = is_rim ? (0.4 + RIBS) * vec3(0.4, 0.9, 0.8) : mix(vec3(0.02, 0.3, 0.3), vec3(0.7, 1.3, 1.2), median);
    return Point(pose(wall.at.position), 0.055 * SWIMMER * colour * wall.built * along.y * area_at(wall.at), 0.0005);
}

// A swimmer's arms stream out of the opening. On a clam they shrink to a fringe along the lip.
vec3 arm(float u, float b) {
    float number = floor(64.0 * b), lot = random(number), thread = 0.25 * floor(256.0 * b) + 2.0 * u;
    float bunch = 0.7 * sqrt((number + 0.5) / 64.0) * (1.0 - 1.5 * u * (1.0 - u));
    vec2 place = mix(bunch, 1.0 + 0.1 * u, CLAM) * circle(TAU * 0.618034 * number) + SWIMMER * vec2(0.25, 0.0);
    float reach = (0.3 + 0.32 * lot) * (SWIMMER + 0.2 * CLAM) * sqrt(1.0 - DISTANCE);
    vec2 sway = 0.2 * (circle(TAU * (3.0 * t / PERIOD + lot) - 6.0 * u) + SWIMMER * vec2(1.0, 0.0));
    vec2 twine = 0.044 * (1.0 - u) * (1.0 - 0.7 * CLAM) * (vec2(wave(thread), wave(thread + 0.25)) - 0.5);
    return vec3(middle() + half_axes() * place + reach * u * u * sway + twine, reach * (1.25 * u - 0.3 * SWIMMER));
}

Point arm_point(float u, float b) {
    float glow = bumps(0.6 * u - 4.0 * t / PERIOD + random(floor(64.0 * b)), 0.25);
    vec3 colour = mix(vec3(0.9, 0.3, 0.22), PEARL, u * u) * (0.5 + glow) * smoothstep(0.0, 0.35, u);
    return Point(hinged(arm(u, b), fract(2.0 * b)), (0.06 * SWIMMER * (1.0 - DISTANCE) + 0.02 * CLAM) * tenancy() * colour, 0.0005);
}

float foot_size() { return 3.2 * zoom() * half_axes().x * SNAIL; }

// A snail's foot lies level under the opening, from its tail at u = 0. Of 128 fibres, the last 24 are its feelers.
vec3 foot(float u, float b) {
    float fibre = floor(128.0 * b), side = alternate(fibre);
    bool is_feeler = fibre >= 104.0, has_eye = fibre < 120.0;
    float along = is_feeler ? 0.95 : u, head = smoothstep(0.6, 1.0, along);
    float nod = wave(2.0 * t / PERIOD), ripple = wave(9.0 * along - 8.0 * t / PERIOD);
    vec2 around = circle(is_feeler ? 1.9 * fibre : TAU * fibre / 104.0);
    vec3 axis = vec3(1.6 * along - 0.85, (0.12 + 0.03 * nod) * head * head - 0.24, 0.0);

    // The sole is flat with a rippling hem, and the back rises into the opening.
    float radius = 0.115 * sqrt(max(1.0 - square(square(square(along * along))), 0.0)) * smoothstep(-0.08, 0.65, along);
    float hem = bump(around.x + 0.7, 0.5) * (1.0 - head), hump = 0.3 * max(around.x, 0.0) * bump(along - 0.53, 0.24);
    vec3 skin = vec3(0.0, max(around.x + 0.6, 0.0) + 0.12 * hem * ripple, around.y * (1.0 + hem * (0.7 + 0.2 * ripple)));

    float girth = 0.014 * (1.0 - 0.8 * u), lean = 0.08 + 0.08 * u * wave(2.0 * t / PERIOD + 0.3 * side);
    vec3 feeler = has_eye ? vec3(u * lean, 0.11 + 0.26 * u, side * (0.02 + 0.1 * u))
                          + (girth + 0.009 * bump(u - 0.95, 0.07)) * vec3(around.x, 0.0, around.y)
                          : vec3(0.13 * u, 0.05 - 0.03 * u, side * (0.02 + 0.07 * u)) + girth * vec3(0.0, around);
    return (axis + (is_feeler ? feeler : radius * skin + vec3(0.0, hump, 0.0))) * foot_size();
}

Point foot_point(float u, float b) {
    float fibre = floor(128.0 * b), lot = random(fibre), glow = wave(9.0 * u - 8.0 * t / PERIOD);
    vec3 colour = mix(vec3(0.9, 0.36, 0.26), PEARL, u * u * lot) * (0.4 + lot) * (0.6 + 0.6 * glow);
    float area = fibre < 104.0 ? 0.2 * (0.15 + u) : 0.03;
    return Point(pose(vec3(middle(), 0.0)) + foot(u, b), area * square(foot_size()) * tenancy() * colour, 0.0005);
}

// One thread, wound into a ball.
vec3 pearl(float a, float b) {
    float height = 2.0 * a - 1.0;
    vec2 around = sqrt(1.0 - height * height) * circle(TAU * floor(64.0 * b) / 64.0 + 3.0 * height);
    return 0.085 * CLAM * vec3(around.x, height, around.y);
}

Point pearl_point(float a, float b) {
    vec3 ball = pearl(a, b), colour = mix(nacre(4.0 * ball.x + 2.0 * t / PERIOD), PEARL, 0.5) * square(1.0 + 7.0 * ball.y);
    return Point(pose(vec3(middle(), 0.0)) + zoom() * (ball - vec3(0.0, 0.2, 0.0)), 0.03 * square(CLAM) * tenancy() * colour, 0.0005);
}
