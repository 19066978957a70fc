//! The creatures' formulas, evaluated on the GPU by the GLSL that draws them.

mod fireeel;
mod jellyfish;
mod lab;
mod quadruped;
mod shell;
mod wing;

use glam::Vec3;
use morphospace::survey::{self, Form};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::support::{
    content,
    program::{Run, morphospace},
    source,
};
use lab::Lab;

/// A line of `cases.jsonl`: the published formula in double precision.
#[derive(Deserialize)]
struct Case {
    creature: String,
    part: String,
    set: Map<String, Value>,
    time: f64,
    tolerance: f32,
    /// Each is `a b x y z`.
    rows: Vec<[f32; 5]>,
}

#[track_caller]
fn matches_the_published_cases(id: &str) {
    let text = source("tests/data/cases.jsonl");
    let cases = text.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let cases = Vec::from_iter(cases.filter(|case| case.creature == id));
    assert!(!cases.is_empty());
    for Case { part, set, time, tolerance, rows, .. } in cases {
        let set: String = set.iter().map(|(id, value)| format!(" --set {id}={value}")).collect();
        let words = format!("sample {id} {part} --time {time} --set as_published=1{set}");
        let input: String = rows.iter().map(|[a, b, ..]| format!("{a} {b}\n")).collect();
        let output = morphospace(&words).fed(input).succeeds();
        let numbers = Vec::from_iter(output.split_whitespace().map(|it| it.parse().unwrap()));
        assert_eq!(numbers.len(), 3 * rows.len(), "{words}");
        for (row, point) in rows.iter().zip(numbers.chunks(3).map(Vec3::from_slice)) {
            let error = point.distance(Vec3::from_slice(&row[2..]));
            assert!(error <= tolerance, "{words}: {point} for {row:?}");
        }
    }
}

/// `ranges` holds an id, the least range that its dial covers, and its default.
#[track_caller]
fn is_listed(id: &str, parts: &[&str], ranges: &[(&str, f64, f64, f64)], presets: &[&str]) {
    let find = |list: &Value, id: &str| {
        let found = list.as_array().unwrap().iter().find(|it| it["id"] == id);
        found.unwrap_or_else(|| panic!("`{id}` is not in {list}")).clone()
    };
    let listing = find(&serde_json::from_str(&morphospace("list --json").succeeds()).unwrap(), id);
    for (key, wanted) in [("parts", parts), ("presets", presets), ("presets", &["Empty Quadrant"])]
    {
        let listed = listing[key].as_array().unwrap();
        assert!(wanted.iter().all(|&it| listed.contains(&it.into())), "{wanted:?} in {listed:?}");
    }
    assert!(listing["presets"].as_array().unwrap().len() >= 5);
    for &(id, min, max, default) in ranges {
        let parameter = find(&listing["parameters"], id);
        let number = |key: &str| parameter[key].as_f64().unwrap();
        assert!(number("min") <= min && number("max") >= max, "{parameter}");
        assert_eq!(number("default"), default, "{parameter}");
    }
}

const AS_PUBLISHED: (&str, f64, f64, f64) = ("as_published", 0.0, 1.0, 0.0);

#[test]
fn every_point_is_finite_in_either_form_and_on_the_way_between() {
    for creature in content().creatures {
        for mut body in Lab::new(&creature.id).bodies() {
            let sites = Vec::from_iter(survey::spread(&creature, 1500, body.moment()));
            for blend in [0.0, body.lot(), 1.0] {
                if creature.parameter("as_published").is_ok() {
                    body = body.with("as_published", blend);
                }
                for form in [Form::Formula, Form::Drawn] {
                    for (site, sample) in sites.iter().zip(body.survey(form, sites.clone())) {
                        let is_finite = sample.position.is_finite() && sample.light.is_finite();
                        assert!(is_finite, "{body}: {sample:?} at {site:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn shape_and_light_come_round_after_one_period() {
    for creature in content().creatures {
        for body in Lab::new(&creature.id).bodies() {
            let [first, last] = [0.0, creature.clock.period as f32].map(|clock| {
                body.survey(Form::Drawn, survey::spread(&creature, 1000, clock).collect())
            });
            let brightest = first.iter().map(|it| it.light.max_element()).fold(0.0, f32::max);
            let moved = first.iter().zip(&last).filter(|(first, last)| {
                first.position.distance(last.position) * creature.metres_per_unit > 0.001
                    || first.light.distance(last.light) > 0.01 * brightest
            });
            // Rounding may hand a point that lies between two strands to the other one.
            let moved = moved.filter(|(first, last)| first.is_lit() || last.is_lit()).count();
            assert!(moved <= 3, "{body}: {moved} of 1000 points jump");
        }
    }
}
