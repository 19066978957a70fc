use std::f32::consts::PI;

use glam::Vec3Swizzles;
use morphospace::content::{Content, Files};

use super::{
    AS_PUBLISHED, is_listed,
    lab::{At, Body, Lab, breadth, steps},
    matches_the_published_cases,
};
use crate::support::{folder, source};

#[test]
fn as_published_it_matches_the_reference() {
    matches_the_published_cases("fireeel");
}

#[test]
fn it_has_its_parts_dials_and_presets() {
    let ranges = [
        ("k_freq", 10.0, 60.0, 21.0),
        ("e_scale", 600.0, 4000.0, 1880.0),
        ("q_inner", 1000.0, 9000.0, 4465.0),
        ("writhe", 0.0, 10.0, 3.0),
        ("flare", 0.0, 20.0, 9.0),
        ("flare_inner", 0.0, 6.0, 2.0),
        AS_PUBLISHED,
    ];
    is_listed("fireeel", &["body"], &ranges, &["As published"]);
}

/// The formula's `a` at which k has this value, on each of many swings.
fn where_k_is(k: f32, body: &Body) -> Vec<f32> {
    let swings = (0..50).map(|swing| (k / 4.0).acos() + PI * swing as f32);
    swings.map(|angle| angle * body.get("k_freq") / 10_000.0).collect()
}

/// The place that draws the formula's `a`: the first 46 of 128 slices of b are the filaments.
fn filament(a: f32, t: f32) -> At {
    ((46.0 * a).fract(), ((46.0 * a).floor() + 0.5) / 128.0, t)
}

#[test]
fn it_keeps_the_published_outline_and_gains_a_body_in_depth() {
    for body in Lab::new("fireeel").bodies() {
        let t = body.moment();
        let places = steps(997).map(|a| (a, 0.0, t));
        let ours = body.formula("body", places.clone());
        for (ours, flat) in ours.iter().zip(body.with("as_published", 1.0).formula("body", places))
        {
            assert_eq!((ours.xy(), 0.0), (flat.xy(), flat.z), "{body}");
        }
        let lit = body.drawn("body", steps(997).map(|a| filament(a, t)));
        let size = breadth(lit.iter().filter(|it| it.is_lit()).map(|it| it.position));
        assert!(size.z > 0.3 * size.x, "{body}: {size}");
    }
}

#[test]
fn points_near_the_pole_fade_out_in_both_forms() {
    for body in Lab::new("fireeel").bodies() {
        for body in [body.with("as_published", 1.0), body] {
            let t = body.moment();
            let [pole, near, clear] = [0.02, 0.15, 1.0].map(|k| {
                body.light("body", where_k_is(k, &body).iter().map(|&a| filament(a, t))).x
            });
            assert!(
                pole == 0.0 && near > 0.0 && near < 0.5 * clear,
                "{body}: {pole} {near} {clear}"
            );

            let reach =
                90.0 + body.get("writhe") + 4.5 * (body.get("flare") + body.get("flare_inner"));
            for sample in body.drawn("body", body.anywhere(2000)).iter().filter(|it| it.is_lit()) {
                body.assert_near(sample.position.x, 200.0, reach);
            }
        }
    }
}

#[test]
fn tips_are_warmer_and_larger() {
    // A survey returns no sizes, so this copy reports each point's size as its blue light.
    let glsl = source("shaders/creatures/fireeel.glsl").replace("body_point(", "dressed(")
        + "Point body_point(float a, float b) { Point p = dressed(a, b); p.light.b = p.size; return p; }";
    let folder = folder(&[("shaders/creatures/fireeel.glsl", &glsl)]);
    let content = Content::load(Files::new(Some(folder.path())).unwrap()).unwrap();
    for body in Lab::of(&content, "fireeel").bodies() {
        let [tip, stem] = [3.98, 3.0].map(|k| {
            let places = where_k_is(k, &body).into_iter().map(|a| filament(a, body.moment()));
            body.light("body", places)
        });
        assert!(
            tip.y / tip.x > 1.3 * stem.y / stem.x && tip.z > 2.0 * stem.z,
            "{body}: {tip} {stem}"
        );
    }
}
