// What a formula's `sin`, `cos` and `pow` call. src/shader/names.rs redirects them.

// GPUs promise an accurate sine only between -PI and PI, so angles are first brought within half a turn.
// A GPU then has a unit for sines. A CPU has none, and is quicker with a polynomial, good to six figures.
#define TURN_ 6.28318530718
#if IS_SOFTWARE
#define SINE_(x, q) x * (0.25 - q) * (25.13273 + q * (-64.834681 + q * (67.043898 + q * (-38.123198 + q * 12.233304))))
#define COSINE_(x, q) 1.0 + q * (-19.73905 + q * (64.930279 + q * (-85.28685 + q * (58.85254 - q * 21.162587))))
#else
#define SINE_(x, q) sin(TURN_ * x)
#define COSINE_(x, q) cos(TURN_ * x)
#endif

#define DEFINE_TRIGONOMETRY_(T) \
    T reduce_to_turns_(T angle) { return angle * (1.0 / TURN_) - roundEven(angle * (1.0 / TURN_)); } \
    T safe_sin_(T angle) { T x = reduce_to_turns_(angle); return SINE_(x, (x * x)); } \
    T safe_cos_(T angle) { T x = reduce_to_turns_(angle); return COSINE_(x, (x * x)); }
DEFINE_TRIGONOMETRY_(float) DEFINE_TRIGONOMETRY_(vec2) DEFINE_TRIGONOMETRY_(vec3) DEFINE_TRIGONOMETRY_(vec4)

// GLSL leaves `pow` undefined for a negative base, and for 0 with an exponent of 0 or below. Here a base of
// 0 or below has its true power if the exponent is whole, and gives 0 otherwise.
#define MIN_BASE_ 1e-37
float safe_pow_(float base, float exponent) {
    int whole = int(exponent);
    float magnitude = exp2(exponent * log2(max(abs(base), MIN_BASE_)));
    // An odd exponent keeps the sign bit. On a CPU, integer operations are faster here than `fract`.
    float power = intBitsToFloat(floatBitsToInt(magnitude) | (floatBitsToInt(base) & (whole << 31)));
    return any(bvec2(base > 0.0, float(whole) == exponent)) ? power : 0.0;
}
vec2 safe_pow_(vec2 x, vec2 y) { return vec2(safe_pow_(x.x, y.x), safe_pow_(x.y, y.y)); }
vec3 safe_pow_(vec3 x, vec3 y) { return vec3(safe_pow_(x.xy, y.xy), safe_pow_(x.z, y.z)); }
vec4 safe_pow_(vec4 x, vec4 y) { return vec4(safe_pow_(x.xy, y.xy), safe_pow_(x.zw, y.zw)); }

// The same as a constant expression. The second factor is 1 or -1 for a whole exponent or a positive base, else 0.
#define CONSTANT_POW_(base, exponent) (pow(max(abs(base), MIN_BASE_), exponent) \
    * max((1.0 - ceil(fract(exponent))) * (1.0 - 4.0 * fract(0.5 * (exponent))), sign(base)))
