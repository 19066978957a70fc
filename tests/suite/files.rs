//! Files as people save them, with the slips that they make, and damaged.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use morphospace::{content::Source, gpu::Gpu, host::trace, render::Probe};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::support::{
    draft::{Draft, GLSL, MANIFEST},
    folder,
    picture::{Measure, drawn_by},
    program::{Run, morphospace},
    source,
};

const TRACE: &str = "{\"t\": 0, \"head\": [0, 1.6, 2, 0, 0, 0, 1], \"left\": null}\n\
                     {\"t\": 0.5, \"head\": [0, 1.6, 2, 0, 0, 0, 1], \"actions\": [\"NextPreset\"]}\n";

/// As Notepad, Excel and others save the same text.
fn savings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
        format!("\n{}", text.trim_end()).into_bytes(),
    ]
}

fn compile(draft: &Draft) -> Result<()> {
    static GPU: LazyLock<Arc<Gpu>> = LazyLock::new(|| Gpu::headless().unwrap());
    let content = draft.load()?;
    Probe::compile(&GPU, &content.files, &content.creatures[content.creature("star")?]).map(drop)
}

/// Each slip is an old text, a new one with `‸` where the error should point, and what it says.
#[track_caller]
fn refuses(draft: &Draft, path: &str, slips: &[(&str, &str, &str)]) {
    let (good, mut wrong) = (draft.read(path), Vec::new());
    for (old, new, cause) in slips {
        let place = draft.edit(path, old, new);
        let error = compile(draft).map_or_else(|it| format!("{it:#}"), |()| "accepted".into());
        if !(error.starts_with(&place) && error.contains(cause)) {
            wrong.push(format!("{new:.60}\n  wanted {place} {cause}\n  got    {error:.300}"));
        }
        draft.save(path, &good);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn content_reads_the_same_however_it_was_saved() {
    let draft = Draft::make();
    draft.save("config/words/xx.ron", "{\n\"ui.pause\": \"Arrêt\n\\\"x\\\" \\u{e9}\",\n}");
    let read = || {
        compile(&draft).unwrap();
        let content = draft.load().unwrap();
        format!("{:?}{:?}", content.creatures, content.words)
    };
    let wanted = read();
    assert!(wanted.contains(r#"Arrêt\n\"x\" é"#));
    for path in [MANIFEST, GLSL, "config/words/xx.ron"] {
        let text = draft.read(path);
        for saving in savings(&text).into_iter().chain([text.replace('\n', "\r").into_bytes()]) {
            draft.save(path, saving);
            assert_eq!(read(), wanted, "{path}");
        }
    }
    draft.edit(MANIFEST, "rate: \"tempo\"", "rate: Some(\"tempo\")");
    draft.edit(MANIFEST, "speed: 1,", "speed: 1.0,");
    draft.edit(GLSL, "float k = ", "// C:\\creatures\\\nfloat\u{a0}k = /* ω ≈ 1 */ ");
    draft.save("config/creatures/._star.ron", [0, 5, 22, 7]);
    assert_eq!(read(), wanted);
}

#[test]
fn traces_and_coordinates_read_the_same_however_they_were_saved() {
    let draft = Draft::make();
    let trace = draft.root.join("ma visite é.jsonl");
    let replay = |bytes: &[u8]| {
        std::fs::write(&trace, bytes).unwrap();
        trace::read(&trace).unwrap().collect::<Result<Vec<_>>>().unwrap()
    };
    let wanted = replay(TRACE.as_bytes());
    assert_eq!(wanted.len(), 2);
    savings(TRACE).iter().for_each(|saving| assert_eq!(replay(saving), wanted));

    let sample = || draft.command("sample star arm");
    let wanted = sample().fed("0.5 0.25\n").succeeds().repeat(5);
    let forms = "0.5\t0.25\n0.5,0.25\n\"0.5\";\"0.25\"\n\n .5   25e-2 \n0.5, 0.25,\n";
    assert_eq!(sample().fed(&savings(forms)[0]).succeeds(), wanted);
    for (line, cause) in [("0,5 0,25", "with a point"), ("NaN 0", "0 to 1"), ("0 0\r1 1", "CRLF")] {
        sample().fed(format!("0 0\n{line}")).fails_saying(&["line 2", cause]);
    }
    draft.save("cut.jsonl", &TRACE[..TRACE.len() - 9]);
    morphospace("replay").arg(draft.root.join("cut.jsonl")).fails_saying(&["cut.jsonl:2:"]);
}

#[test]
fn a_slip_in_ron_is_named_by_place_and_cause() {
    let (deep, long) = ("[".repeat(31) + "‸" + &"[".repeat(100_000), "x".repeat(5000));
    let draft = Draft::make();
    refuses(
        &draft,
        MANIFEST,
        &[
            ("about:", "order: ‸8.0, about:", "in `order`: write a whole number"),
            ("max: 1.5", "max: ‸1,5", "in `max`: a number is written with a point"),
            ("\"reach\": 1.6", "\"reach\": ‸1,6", "with a point"),
            ("max: 1.5", "max: ‸NaN", "not a finite number"),
            ("max: 1.5", "max: ‸inf", "not a finite number"),
            ("max: 1.5", "max: ‸1e99", "not a finite number"),
            ("sculpt: true)", "‸sclupt: true)", "`sculpt`"),
            ("\"Star\"", r#"‸"C:\new\table""#, "backslash"),
            ("\"Star\"", "‸“Star”", "straight"),
            ("\"Star\"", "\"Star‸”", "curly quote"),
            ("\"Star\"", "‸«Star»", "curly quote"),
            ("\"Star\"", "\"The “sea” star‸”", "curly quote"),
            ("\"arms\": 5,", "\"arms‸”: 5,", "curly quote"),
            (
                "each other.\",\n            values: {\"arms\": 16, \"curl\": 1.0, \"twist\": 3, \"plume\": 0.3},",
                "each other.‸”,",
                "curly quote",
            ),
            ("name: \"Star\"", "name:‸\u{a0}\"Star\"", "no-break space"),
            ("name: \"Star\"", "name‸\u{202f}: \"Star\"", "no-break space"),
            ("max: 1.5", "max: ‸\u{200b}1.5", "U+200B"),
            ("\"Star\",", "\"Star\"‸，", "U+FF0C"),
            ("\"Star\",", "‸\"Star\"", "comma"),
            ("\"Star\"", "‸Star", "in quotes"),
            ("min: -1", "min: ‸−1", "plain minus"),
            ("\"arms\": 5,", "\"arms\": 5, ‸\"arms\": 6,", "twice"),
            ("\"arms\": 5,", "‸\"arms\": 50,", "out of range; use 3 to 16"),
            ("\"arms\": 5,", "‸\"legs\": 5,", "choose from: arms, reach"),
            ("max: 1.5, default: 1", "max: 1.5, ‸default: 7", "out of range"),
            ("min: 0.3", "‸min: 3", "below `max`"),
            ("period: 6.283185307179586", "‸period: 0", "must be from"),
            ("up: \"curl\"", "‸up: \"Curl\"", "write `Curl` as `curl`"),
            ("id: \"tempo\"", "id: ‸\"time\"", "taken"),
            ("\"Star\"", &deep, "32 deep"),
            ("\"Star\"", &format!("‸\"{long}\""), "4000 bytes"),
        ],
    );
    draft.save("config/settings.ron", source("config/settings.ron"));
    refuses(
        &draft,
        "config/settings.ron",
        &[
            ("volume: 0.5", "‸volume: 5", "from 0 to 1"),
            ("language: \"en\"", "‸language: \"zz\"", "choose from"),
        ],
    );
}

#[test]
fn a_slip_in_glsl_is_named_by_place_and_cause() {
    let (deep, long) = (
        "(".repeat(64) + "‸" + &"(".repeat(50_000),
        "+b".repeat(499) + "‸" + &"+b".repeat(200_000),
    );
    let start = "float k = floor(b * ARMS);";
    refuses(
        &Draft::make(),
        GLSL,
        &[
            (start, "float k = floor(b * ‸arms);", "in capitals, as `ARMS`"),
            (start, "/* é */ float k = floor(b * ‸LEGS);", "the parameters are ARMS, REACH"),
            (start, "float k = ‸flor(b * ARMS);", "no matching"),
            (start, "float k = floor(b * ARMS)‸", "`;` is missing"),
            (start, "float k = floor‸(b * ARMS;", "no partner"),
            (start, "float k ‸= vec3(b);", "cannot convert"),
            (start, "float k = b ‸− 1.0;", "plain ASCII"),
            (start, "‸/* float k = b;", "never closed"),
            (start, "‸#include \"nowhere.glsl\"", "is missing"),
            (start, &format!("k = {deep};"), "64 deep"),
            (start, &format!(";k = {long};"), "1000 tokens"),
            ("vec3 arm(float s, float b) {", "vec3 arm(float s, float b) ‸{ {", "no partner"),
            ("const float BARBS", "const float ‸PI = 3.14, BARBS", "defined it already"),
            (
                "Point arm_point(float s, float b)",
                "Point ‸arm_point(float s, float b, int c)",
                "`Point arm_point(float a, float b)`",
            ),
            ("REACH * s * cos(theta);", "s ‸> 0.5 ? 1.0 : 0.0;", "goes on the plaque"),
        ],
    );
}

#[test]
fn what_is_past_a_limit_or_not_unicode_is_refused() {
    let draft = Draft::make();
    let refusal = |path, contents: &[u8], cause: &str| {
        draft.save(path, contents);
        draft.command("list").fails_saying(&[path, cause]);
        std::fs::remove_file(draft.root.join(path)).unwrap();
    };
    refusal("config/words/xx.ron", b"{\n\"a\": \"Arr\xEAt\"}", ":2:10: this is not plain Unicode");
    refusal("config/words/xx.ron", b"", "empty");
    refusal("config/words/xx.ron", &vec![b' '; 2 << 20], "1 MB");
    refusal(
        "config/creatures/lonely.ron",
        draft.read(MANIFEST).as_bytes(),
        "lonely.glsl is missing",
    );
    let more = String::from_iter(
        (0..11).map(|it| format!("(id: \"p{it}\", name: \"\", min: 0, max: 1, default: 0),")),
    );
    draft.edit(MANIFEST, "parameters: [", &format!("parameters: [{more}"));
    draft.command("list").fails_saying(&["17 parameters", "1 to 16"]);
    for (options, limit) in [("--points 1e9", "100000000"), ("--size 20000x1", "16384")] {
        morphospace(&format!("render wing -o x.png {options}")).fails_saying(&[limit]);
    }
}

#[test]
fn the_engines_own_names_and_loops_that_end_change_nothing() {
    let draft = Draft::make();
    let draw = |path| {
        drawn_by(
            &mut draft
                .command(&format!("render star --bare --size 96x96 --points 50000 --path {path}")),
        )
    };
    let wanted = ["compute", "vertex"].map(draw);
    for (old, new) in [("arms", "cells"), ("reach", "eyes"), ("curl", "steps")] {
        draft.save(
            MANIFEST,
            draft.read(MANIFEST).replace(&format!("\"{old}\""), &format!("\"{new}\"")),
        );
        draft.save(GLSL, draft.read(GLSL).replace(&old.to_uppercase(), &new.to_uppercase()));
    }
    let names = "#define cloud 1\nconst float NEAR = 1.0, PART = 2.0, x = 3.0, batches = 4.0;\n\
                 struct Eye { float iris; };\nfloat frame(float sites) { return sites; }\nvoid main() {}\n";
    draft.save(GLSL, names.to_owned() + &draft.read(GLSL));
    draft.edit(GLSL, "floor(b * CELLS);", "0.0; while (k + 1.0 <= b * CELLS) k++;");
    for (path, wanted) in ["compute", "vertex"].into_iter().zip(wanted) {
        assert!(wanted.total_light() > 10.0 && draw(path).difference(&wanted) < 0.01, "{path}");
    }
}

#[test]
fn a_loop_that_never_ends_is_an_error() {
    let draft = Draft::make();
    let place = draft.edit(GLSL, "float k =", "‸for (;;) do s += 1e-9; while (true); float k =");
    for command in ["render star -o star.png", "render star -o star.ply", "check star"] {
        draft.command(command).current_dir(&draft.root).fails_saying(&[&place, "1000 rounds"]);
    }
}

/// Each blow is a place, how many bytes it removes there, and what it puts in their stead.
type Blow = (prop::sample::Index, usize, &'static [u8]);

fn blows() -> impl Strategy<Value = Vec<Blow>> {
    let scraps = "|\"|\\|(|)|{|}|[|,|;|:|#|/*|//|\n|\r|\0|-|.|0|1e38|é|r#\"|null|// shown\n|while(true);|#if 0\n";
    let scraps = scraps.split('|').map(str::as_bytes).chain([&[0xFF, 0xFE][..]]);
    let length = prop_oneof![4 => 0..3usize, 2 => 0..40usize, 1 => Just(1 << 20)];
    vec((any::<prop::sample::Index>(), length, select(Vec::from_iter(scraps))), 1..4)
}

fn damaged(text: &str, blows: &[Blow]) -> Vec<u8> {
    let mut bytes = Vec::from(text);
    for (place, length, scrap) in blows {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), scrap.iter().copied());
    }
    bytes
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::with_cases(cases)
    }
}

/// Whatever comes of it, an error names the damaged file and a line.
fn survives(path: &str, good: &str, cases: u32, read: impl Fn(&Draft) -> Result<()>) {
    let draft = Draft::make();
    proptest!(seeded(cases), |(blows in blows())| {
        draft.save(path, damaged(good, &blows));
        if let Err(error) = read(&draft) {
            let (error, file) = (format!("{error:#}"), format!("{}:", draft.root.join(path).display()));
            let line = error.strip_prefix(&file).and_then(|rest| rest.split(':').next());
            prop_assert!(line.is_some_and(|it| it.parse::<u32>().is_ok()), "{error}");
        }
    });
}

#[test]
fn damaged_ron_is_read_or_refused() {
    survives(MANIFEST, &source("templates/creature.ron"), 300, |it| it.load().map(drop));
    for name in ["gestures", "kiosk", "settings", "thresholds", "words/en"] {
        let path = format!("config/{name}.ron");
        survives(&path, &source(&path), 40, |it| it.load().map(drop));
    }
}

#[test]
fn damaged_glsl_is_compiled_or_refused() {
    survives(GLSL, &source("templates/creature.glsl"), 100, compile);
}

#[test]
fn a_damaged_trace_is_read_or_refused() {
    let folder = folder(&[]);
    let path = folder.path().join("trace");
    proptest!(seeded(500), |(blows in blows())| {
        std::fs::write(&path, damaged(TRACE, &blows)).unwrap();
        if let Err(error) = trace::read(&path).unwrap().collect::<Result<Vec<_>>>() {
            let error = format!("{error:#}");
            prop_assert!(error.contains("trace:"), "{error}");
        }
    });
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn tokens_cover_any_text_but_its_spaces(text in r#"[ \n"\\/*r#.e1+é\u{a0}]{0,30}"#) {
        let source = Source { name: String::new(), text };
        let tokens = String::from_iter(source.tokens().map(|token| token.text));
        let solid = |text: &str| String::from_iter(text.split_whitespace());
        prop_assert_eq!(solid(&tokens), solid(&source.text));
    }
}
