//! Valid GLSL gives the right value, or an error at the author's file and line.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use glam::Vec2;
use morphospace::{
    content::{Content, Files},
    gpu::Gpu,
    render::Probe,
    survey::{Form, Site, Survey},
};
use tempfile::TempDir;

use crate::support::{
    folder,
    picture::{Measure, drawn_by},
    program::{Run, morphospace},
    source,
};

const FORMULA_PATH: &str = "shaders/creatures/probe.glsl";

/// A content directory whose creature has `globals` from line 1, and then `body` as the statements
/// of a function of `a` and `b` that returns y.
fn create_content(globals: &str, body: &str, libraries: &[(&str, &str)]) -> TempDir {
    let formula = format!(
        "{globals}\nfloat get_y(float a, float b) {{ {body} }}
        vec3 body(float a, float b) {{ return vec3(WIDE * a, get_y(a, b), DEEP * b); }}
        Point body_point(float a, float b) {{ return Point(body(a, b), vec3(0.3), 0.01); }}"
    );
    let manifest = source("tests/data/probe/config/creatures/probe.ron");
    let mut files: Vec<(&str, &dyn AsRef<[u8]>)> =
        vec![(FORMULA_PATH, &formula), ("config/creatures/probe.ron", &manifest)];
    files.extend(libraries.iter().map(|(path, text)| (*path, text as &dyn AsRef<[u8]>)));
    folder(&files)
}

/// Returns y at a = 0.25, b = 0.5 and t = 1, with `TALL` at 1.5.
fn evaluate(globals: &str, body: &str, libraries: &[(&str, &str)]) -> Result<f32> {
    static GPU: LazyLock<Arc<Gpu>> = LazyLock::new(|| Gpu::headless().unwrap());
    let directory = create_content(globals, body, libraries);
    let content = Content::load(Files::new(Some(directory.path()))?)?;
    let index = content.creature("probe")?;
    let (creature, mut probe) = (&content.creatures[index], Probe::new(&GPU, &content.files)?);
    let mut values = creature.defaults();
    values[creature.parameter("tall")?] = 1.5;
    let sites = vec![Site { at: Vec2::new(0.25, 0.5), clock: 1.0, ..Site::default() }];
    let survey = Survey { creature: index, form: Form::Formula, settings: vec![values], sites };
    probe.prepare(index, creature)?;
    Ok(probe.run_checked(&survey, creature)?[0].position.y)
}

/// Each case is the globals, the body and the expected y.
#[track_caller]
fn assert_values(libraries: &[(&str, &str)], cases: &[(&str, &str, f32)]) {
    let failures = cases.iter().filter_map(|&(globals, body, expected)| {
        match evaluate(globals, body, libraries) {
            Ok(y) if (y - expected).abs() <= 1e-4 * expected.abs().max(1.0) => None,
            actual => Some(format!("{globals}\n{body}\n  expected {expected}, got {actual:?}")),
        }
    });
    assert_eq!(Vec::from_iter(failures), [""; 0]);
}

/// Each case is the globals, the body, and the error's expected location and cause.
#[track_caller]
fn assert_errors(libraries: &[(&str, &str)], cases: &[(&str, &str, &str, &str)]) {
    let failures = cases.iter().filter_map(|&(globals, body, location, cause)| {
        match evaluate(globals, body, libraries).map_err(|error| format!("{error:#}")) {
            Err(error) if error.contains(location) && error.contains(cause) => None,
            actual => Some(format!(
                "{globals:.200}\n{body}\n  expected {location} {cause}, got {actual:?}"
            )),
        }
    });
    assert_eq!(Vec::from_iter(failures), [""; 0]);
}

#[test]
fn globals_follow_the_clock_the_parameters_and_scatter() {
    let libraries =
        [("shaders/lib/beat.glsl", "#define BEAT(name) float name = 2.0 * t\nBEAT(beat);")];
    assert_values(
        &libraries,
        &[
            ("float beat = 2.0 * t;", "return 1.0 + 0.5 * sin(beat);", 1.4546),
            ("#include \"lib/beat.glsl\"\nfloat twice = 2.0 * beat;", "return twice;", 4.0),
            ("float p = TALL, unset,\n q = p + t, r[2] = {q, 2.0 * q};", "return r[1];", 5.0),
            ("vec3 noise = scatter;", "return float(noise == scatter && noise.x > 0.0);", 1.0),
            (
                "float p[] = float[](t, TALL); vec2[] q = {{t, 2}, {3, p[1]}};",
                "return q[1].y;",
                1.5,
            ),
            (
                "struct Gait { float size, t; } walk = {TALL, t}, trot = Gait(2.0, walk.t);
                 float get_size(Gait gait) { return gait.size; }
                 highp float size = get_size(walk) * trot.size + trot.t;",
                "return size;",
                4.0,
            ),
            (
                "int count = 0; float next() { return t + count++; } float p = next(), q = next();",
                "return 10.0 * q + count;",
                22.0,
            ),
        ],
    );
}

#[test]
fn a_drawn_point_sees_fresh_globals_on_both_paths() {
    let direct = create_content("", "return 0.5 * (t + TALL) + 0.2 * scatter.x;", &[]);
    let stateful = create_content(
        "float total = 0.0, jitter = 0.2 * scatter.x;",
        "t *= 0.5; TALL *= 0.5; total += t + TALL; return total + jitter;",
        &[],
    );
    for path in ["compute", "vertex"] {
        let [expected, actual] = [&direct, &stateful].map(|directory| {
            let options = format!("--time 1 --bare --size 96x96 --points 50000 --path {path}");
            drawn_by(
                morphospace(&format!("render probe {options} --content")).arg(directory.path()),
            )
        });
        assert!(expected.total_light() > 10.0 && actual.difference(&expected) < 0.01, "{path}");
    }
}

#[test]
fn sin_cos_and_pow_of_constants_are_constant_expressions() {
    assert_values(
        &[],
        &[
            (
                "const mat2 TILT = mat2(cos(0.5), sin(0.5), -sin(0.5), cos(0.5));",
                "return (TILT * vec2(a, b)).x;",
                -0.0203,
            ),
            ("const vec2 P = pow(\nvec2(-2, 9),\nvec2(3, 0.5)), Q = P * sin(PI / 6);", "return Q.x + Q.y;", -2.5),
            (
                "float table[int(pow(2.0, 3.0) + 0.5)];",
                "const float turn = PERIOD, one = cos(turn); float step = 2.0;
                 const int count = int(pow(3.0 * one, 2.0) + 0.5); float local[count];
                 switch (count) { case int(9.5 * cos(0.0)): return step * local.length() + table.length(); }
                 return 0.0;",
                26.0,
            ),
            // A local `const` need not be constant, and a parameter may hide a constant.
            (
                "const float K = 2.0; float cube(float K) { const float c = pow(K++, 3.0); return c + K; }",
                "return cube(a - 2.25);",
                -9.0,
            ),
        ],
    );
}

#[test]
fn pow_is_exact_for_whole_exponents_and_finite_at_any_base() {
    // `zero` keeps the compiler from folding the call.
    for zero in ["0.0", "(a - 0.25)"] {
        let body = format!(
            "vec4 whole = pow({zero} + vec4(-0.5, -2, -2, -3), vec4(2, 3, -1, 0)) - vec4(0.25, -8, -0.5, 1);
             vec4 other = pow({zero} + vec4(0, -4, 0, 4), vec4(0.05, 0.5, 0, -0.5)) - vec4(0, 0, 1, 0.5);
             return length(whole) + length(other) + float(isinf(pow({zero}, -1.0)));"
        );
        assert_values(&[], &[("", &body, 0.0)]);
    }
    let body = "return pow(a - 0.75, 2.0) + pow(vec3(a, b, -TALL), vec3(3)).z + pow(-2, 3);";
    assert_values(&[], &[("", body, 0.25 - 3.375 - 8.0)]);
}

#[test]
fn overloads_and_the_renderers_names_are_the_authors_to_use_in_a_library() {
    let library = "struct Dual { float value, distance; };
        Dual sin(Dual x) { return Dual(sin(x.value), x.distance * cos(x.value)); }
        Dual max(Dual x, Dual y) { return x.value > y.value ? x : y; }
        float distance = length(vec2(3, 4)), sites = 1e+1, IS_SOFTWARE = 2.0;
        #define main 0x1E-2";
    let body =
        "float x = 1.0; x -= - -1.0; x += max(sin(Dual(0.0, distance)), Dual(-1.0, 0.0)).distance;
        return x + sites * IS_SOFTWARE + main;";
    assert_values(&[("shaders/dual.h", library)], &[("#include <dual.h>", body, 53.0)]);
    assert_values(&[], &[("#define SUM 1.0 /* one\nand */ + \\\n 2.0", "return SUM;", 3.0)]);
}

#[test]
fn includes_are_relative_in_any_letter_case_and_stay_in_shaders() {
    let libraries = [
        (
            "shaders/mylib/twice.glsl",
            "#include \"one.glsl\"\nfloat twice(float x) { return 2.0 * ONE * x; }",
        ),
        ("shaders/mylib/one.glsl", "#include \"lib/formula.glsl\"\nconst float ONE = 1.0;"),
        ("shaders/one.glsl", "const float ONE = 7.0;"),
        ("Shaders/Deep/Er/Bad.GLSL", "\n\nfloat bad = nothing;"),
        ("shaders/pasted.glsl", "\nfloat x = 1 − 2;"),
        ("outside.glsl", "const float ONE = 1.0;"),
    ];
    assert_values(
        &libraries,
        &[
            ("#include \"mylib/twice.glsl\"", "return twice(a);", 0.5),
            ("#include \"..\\MyLib\\.\\Twice.glsl\"", "return twice(a);", 0.5),
        ],
    );
    assert_errors(
        &libraries,
        &[
            ("#include \"deep/er/bad.glsl\"", "", "Bad.GLSL:3:13:", "undeclared"),
            ("#include \"pasted.glsl\"", "", "pasted.glsl:2:13:", "plain ASCII"),
            ("\n#include \"../../outside.glsl\"", "", "probe.glsl:2:1:", "outside shaders/"),
            ("#include \"/one.glsl\"", "", "probe.glsl:1:1:", "outside shaders/"),
            (
                "#include \"mylib/twice.glsl\"\n\nfloat x =\n  y;",
                "",
                "probe.glsl:4:3:",
                "undeclared",
            ),
        ],
    );
}

#[test]
fn includes_nest_16_deep_and_no_further() {
    // File n includes file n - 1, once in `single` and four times in `fanned`.
    let mut files = vec![
        ("shaders/single0".into(), "const float ONE = 1.0;".into()),
        ("shaders/fanned0".into(), String::new()),
    ];
    for (name, count) in [("single", 1), ("fanned", 4)] {
        files.extend((1..=16).map(|depth| {
            (
                format!("shaders/{name}{depth}"),
                format!("#include \"{name}{}\"\n", depth - 1).repeat(count),
            )
        }));
    }
    let libraries = Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    assert_values(&libraries, &[("#include \"single15\"", "return ONE;", 1.0)]);
    assert_errors(
        &libraries,
        &[
            ("#include \"single16\"", "", "single1:1:1:", "at most 16 deep"),
            ("#include \"probe.glsl\"", "", "probe.glsl:1:1:", "include itself"),
            ("#include \"fanned15\"", "", "shaders/fanned", "at most 1000 files"),
        ],
    );
}

#[test]
fn every_kind_of_loop_runs_1000_iterations_and_no_more() {
    let libraries = [(
        "shaders/lib/count.glsl",
        "int count(int limit) {\n  int n = 0;\n  while (n < limit) n++;\n  return n;\n}",
    )];
    let cases = [
        ("", "for (int i = 0, j = 0; i < N; i++, j++) n++;", "probe.glsl:3:1:"),
        ("", "for (;;) if (++n == N) break;", "probe.glsl:3:1:"),
        ("", "while (bool more = n < N) { n++; continue; }", "probe.glsl:3:1:"),
        ("", "do if (n < 0) { } else n++; while (n < N);", "probe.glsl:3:1:"),
        ("", "do while (++n < N); while (false);", "probe.glsl:3:1:"),
        ("", "if (a > 0.0) while (n < N) n++; else n = -1;", "probe.glsl:3:14:"),
        ("#define REPEAT(a, b) a##b", "REPEAT(whi, le) (n < N) n++;", "probe.glsl:3:1:"),
        ("#include \"lib/count.glsl\"", "n = count(N);", "count.glsl:3:3:"),
    ];
    for (globals, statement, location) in cases {
        let [within, beyond] =
            [1000, 1001].map(|count| format!("int n = 0, N = {count};\n{statement} return n;"));
        assert_values(&libraries, &[(globals, &within, 1000.0)]);
        assert_errors(&libraries, &[(globals, &beyond, location, "1000 rounds")]);
    }
    let global = "#include \"lib/count.glsl\"\nint n = count(int(5000.0 * t));";
    assert_errors(&libraries, &[(global, "return n;", "count.glsl:3:3:", "1000 rounds")]);
}

#[test]
fn sample_fails_with_the_loop_that_exceeds_the_limit() {
    let directory =
        create_content("#define REPEAT while", "\nREPEAT (a < 5000.0) a++; return a;", &[]);
    let mut command = morphospace("sample probe body --content");
    command
        .arg(directory.path())
        .fed("0.25 0.5\n")
        .fails_saying(&["probe.glsl:3:1:", "1000 rounds"]);
}

#[test]
fn what_cannot_have_the_right_value_is_an_error_at_its_line() {
    let long_sum = format!("#define SUM {}\nfloat x = 0 {};", "+t".repeat(400), " SUM".repeat(400));
    assert_errors(
        &[],
        &[
            ("\nconst float BEAT = sin(t);", "", "probe.glsl:2:", "remove `const`"),
            (
                "\nlayout(binding = 7) uniform U { float u; };",
                "return u;",
                "probe.glsl:2:1:",
                "`layout`",
            ),
            ("\nfloat p = q, q = t;", "return p;", "probe.glsl:2:11:", "`q`: undeclared"),
            ("\nfloat p = p + t;", "return p;", "probe.glsl:2:", "`p`: undeclared"),
            ("\nfloat p = vec2(t);", "return p;", "probe.glsl:2:", "cannot convert"),
            ("", "for (;;) iteration_count_ = 0;", "probe.glsl:2:", "undeclared"),
            ("", "return sin(a, b);", "probe.glsl:2:40:", "`sin`: no matching"),
            ("\nfloat f(float x) { return f(x); }", "return f(a);", "probe.glsl:2:7:", "Recursion"),
            ("\nfloat round(float x) { return x; }", "", "probe.glsl:2:", "built in"),
            (&long_sum, "", "probe.glsl:2:", "4000 tokens"),
        ],
    );
    let longest_sum =
        format!("#define SUM {}\nfloat x = 0 {};", "+t".repeat(495), " SUM".repeat(4));
    assert_values(&[], &[(&longest_sum, "return x;", 1980.0)]);
}
