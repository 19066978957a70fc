//! Raup's four numbers, measured from the points as he defined them.

use glam::Vec3Swizzles;

use super::{
    is_listed,
    lab::{Body, Lab},
};

const ANIMALS: [&str; 5] = ["Nautilus", "Ammonite", "Garden snail", "Turret shell", "Clam"];

#[test]
fn it_has_its_parts_dials_and_presets() {
    let ranges = [
        ("whorls", 0.5, 16.0, 4.0),
        ("distance", 0.0, 0.8, 0.06),
        ("translation", 0.0, 8.0, 0.0),
        ("aperture", 0.4, 2.0, 0.7),
    ];
    is_listed("shell", &["wall"], &ranges, &ANIMALS);
}

fn smooth_bodies() -> impl Iterator<Item = Body> {
    Lab::new("shell").bodies().map(|body| body.with("ribs", 0.0))
}

fn expansion(body: &Body) -> f32 {
    100f32.powf(1.0 / body.get("whorls"))
}

#[test]
fn one_whorl_makes_it_w_times_as_large_about_its_apex() {
    for body in smooth_bodies().filter(|body| body.get("whorls") > 1.0) {
        let whorl = 1.0 / body.get("whorls");
        let (age, b, t) = ((1.0 - whorl) * body.lot(), body.lot(), body.moment());
        let [young, old] = body.at("wall", [(age, b, t), (age + whorl, b, t)]);
        body.assert_near(young.distance(old * expansion(&body)) / young.length(), 0.0, 2e-3);
    }
}

#[test]
fn every_cross_section_has_the_dials_d_t_and_s() {
    for body in smooth_bodies() {
        let (age, t) = (body.lot(), body.moment());
        let [outer, top, inner, bottom] =
            body.at("wall", [0.0, 0.25, 0.5, 0.75].map(|b| (age, b, t)));
        let centre = outer.midpoint(inner);
        body.assert_near(inner.xz().length() / outer.xz().length(), body.get("distance"), 1e-3);
        body.assert_near(-centre.y / centre.xz().length(), body.get("translation"), 1e-3);
        body.assert_near(top.distance(bottom) / outer.distance(inner), body.get("aperture"), 2e-3);
    }
}

#[test]
fn seen_from_its_apex_it_grows_clockwise_as_most_snails_do() {
    for body in smooth_bodies() {
        let age = 0.99 * body.lot();
        let [young, old] = body.at("wall", [(age, 0.0, 0.0), (age + 0.01, 0.0, 0.0)]);
        assert!(old.cross(young).y < 0.0, "{body}");
    }
}

#[test]
fn whorls_touch_in_the_coiled_animals_and_not_in_the_empty_quadrant() {
    let lab = Lab::new("shell");
    let touches = |name| {
        let body = lab.preset(name).with("ribs", 0.0);
        let whorl = 1.0 / body.get("whorls");
        let places = [(0.0, 0.0), (0.0, 0.25), (0.0, 0.5), (whorl, 0.0), (whorl, 0.5)];
        let [outer, top, inner, far, near] = body.at("wall", places.map(|(a, b)| (a, b, 0.0)));
        let centre = outer.midpoint(inner).xy();
        let half_axes = (outer.xy() - centre) + (top.xy() - centre);
        ((far.midpoint(near).xy() - centre) / half_axes).length() < 1.0 + 1.0 / expansion(&body)
    };
    assert!(ANIMALS[..4].iter().all(|name| touches(name)));
    assert!(!touches("Empty Quadrant"));
}
