use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{Vec2, Vec3Swizzles};

use super::{
    AS_PUBLISHED, is_listed,
    lab::{Body, Lab, steps},
    matches_the_published_cases,
};

#[test]
fn as_published_it_matches_the_reference() {
    matches_the_published_cases("jellyfish");
}

#[test]
fn it_has_its_parts_dials_and_presets() {
    let ranges = [
        ("curvature", 1.2, 5.0, 2.0),
        ("tentacles", 4.0, 96.0, 24.0),
        ("length", 0.1, 4.0, 1.5),
        ("pulse", 0.3, 3.2, 1.0),
        ("flexibility", 0.0, 2.0, 1.0),
        ("bell_height", 0.25, 2.5, 1.0),
        AS_PUBLISHED,
    ];
    let presets = ["Moon jelly", "Sea nettle", "Box jelly", "As published"];
    is_listed("jellyfish", &["bell", "tentacle"], &ranges, &presets);
}

fn round_bodies() -> impl Iterator<Item = Body> {
    Lab::new("jellyfish").bodies().map(|body| body.with("corners", 0.0))
}

/// The bell's radius and height at rest, and the share by which the radius pulses.
fn profile(body: &Body, u: f32) -> (Vec2, f32) {
    let (b, t) = (body.lot(), body.moment());
    let quarters = body.at("bell", [0.0, FRAC_PI_4, FRAC_PI_2].map(|later| (u, b, t + later)));
    let [now, between, opposite] = quarters.map(|it| Vec2::new(it.xz().length(), it.y));
    let rest = now.midpoint(opposite);
    (rest, (now.x - rest.x).hypot(between.x - rest.x) / rest.x)
}

#[test]
fn the_bell_is_a_dome_that_pulses_most_at_the_rim() {
    for body in round_bodies() {
        let (n, u) = (body.get("curvature"), 0.01 + 0.99 * body.lot());
        let (rest, pulse) = profile(&body, u);
        body.assert_near(rest.x, (1.0 - (1.0 - u).powf(n)).powf(1.0 / n), 1e-3);
        body.assert_near(rest.y, -body.get("bell_height") * u, 1e-3);
        body.assert_near(pulse, 0.08 + 0.14 * u, 1e-3);
    }
}

#[test]
fn curvature_makes_a_teardrop_a_hemisphere_and_a_box() {
    for body in round_bodies() {
        let (body, u) = (body.with("bell_height", 1.0), 0.15 + 0.4 * body.lot());
        let [teardrop, hemisphere, cube] =
            [1.4, 2.0, 4.0].map(|n| profile(&body.with("curvature", n), u).0.distance(-Vec2::Y));
        body.assert_near(hemisphere, 1.0, 1e-3);
        assert!(teardrop < 0.95 && cube > 1.05, "{body}: {teardrop} {cube}");
    }
}

#[test]
fn tentacles_hang_their_length_from_the_rim() {
    for body in round_bodies() {
        let (count, b, t) = (body.get("tentacles"), body.lot(), body.moment());
        let [root, tip] = body.at("tentacle", [(0.0, b, t), (1.0, b, t)]);
        let [rim] = body.at("bell", [(0.92, (b * count).floor() / count, t)]);
        body.assert_near(root.distance(rim), 0.0, 1e-3);
        body.assert_near(root.y - tip.y, body.get("length"), 1e-3);
    }
}

#[test]
fn a_fractional_count_fades_the_last_tentacle_in() {
    for body in round_bodies().take(16) {
        let (whole, fraction) = (4 + (8.0 * body.lot()) as usize, body.lot());
        let body = body.with("tentacles", whole as f32 + fraction);
        let roots = body.formula("tentacle", steps(1000).map(|b| (0.0, b, 0.0)));
        let strands = Vec::from_iter(roots.into_iter().zip(steps(1000)));
        let lights = Vec::from_iter(strands.chunk_by(|a, b| a.0 == b.0).map(|tentacle| {
            let pulse = |&(_, b)| steps(24).map(move |t| (0.5, b, PI * t));
            body.light("tentacle", tentacle.iter().flat_map(pulse)).z * tentacle.len() as f32
        }));
        assert_eq!(lights.len(), whole + 1, "{body}");
        body.assert_near(lights[whole] / lights[0], fraction, 0.03);
    }
}

#[test]
fn a_moon_jelly_pulses_every_four_seconds() {
    let moon = Lab::new("jellyfish").preset("Moon jelly");
    moon.assert_near(moon.get("pulse") / PI, 0.25, 0.01);
}
