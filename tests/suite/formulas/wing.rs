use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec3Swizzles};

use super::{
    AS_PUBLISHED, is_listed,
    lab::{Lab, breadth, steps},
    matches_the_published_cases,
};

#[test]
fn as_published_it_matches_the_reference() {
    matches_the_published_cases("wing");
}

#[test]
fn it_has_its_parts_dials_and_presets() {
    let ranges = [
        ("aspect_ratio", 3.0, 20.0, 7.0),
        ("planform", 0.0, 1.0, 0.7),
        ("sweep", -0.2, 0.6, 0.15),
        ("dihedral", -0.3, 0.4, 0.05),
        ("flap", 0.0, 1.5, 0.6),
        AS_PUBLISHED,
    ];
    is_listed("wing", &["surface", "vortex"], &ranges, &["Albatross", "Swift", "As published"]);
}

#[test]
fn the_wings_and_their_wakes_are_mirror_images() {
    for body in Lab::new("wing").bodies() {
        for part in ["surface", "vortex"] {
            let places = body.anywhere(200);
            let mirrored = body.formula(part, places.iter().map(|&(a, b, t)| (1.0 - a, b, t)));
            for (point, mirrored) in body.formula(part, places).iter().zip(mirrored) {
                body.assert_near(point.with_x(-point.x).distance(mirrored), 0.0, 1e-3);
            }
        }
    }
}

#[test]
fn the_nose_is_down_on_the_downstroke_and_up_on_the_upstroke() {
    for body in Lab::new("wing").bodies() {
        let body = body.with("flap", body.get("flap").max(0.1));
        for a in [0.02 + 0.3 * body.lot(), 0.98 - 0.3 * body.lot()] {
            let t = (PI * (12.0 * body.lot()).floor() + 2.0 * body.lot() - 1.0) / 1.8;
            let places = [(a, 0.0, t), (a, 1.0, t), (a, 0.5, t - 0.01), (a, 0.5, t + 0.01)];
            let [front, back, before, after] = body.at("surface", places);
            assert!(front.z > back.z, "{body}");
            assert!((front.y - back.y) * (after.y - before.y) > 0.0, "{body} at {a}, {t}");
        }
    }
}

#[test]
fn span_squared_over_area_is_the_dial() {
    for body in Lab::new("wing").bodies() {
        let t = body.moment();
        let [left, right] = body.at("surface", [(0.0, 0.0, t), (1.0, 0.0, t)]);
        let edges = body.formula("surface", steps(500).flat_map(|a| [(a, 0.0, t), (a, 1.0, t)]));
        let mean_chord = edges.chunks(2).map(|it| it[0].z - it[1].z).sum::<f32>() / 500.0;
        body.assert_near((right.x - left.x) / mean_chord / body.get("aspect_ratio"), 1.0, 0.002);
    }
}

#[test]
fn vortices_counter_rotate_about_the_flight_direction() {
    for body in Lab::new("wing").bodies() {
        let (body, age, t) = (body.with("flap", 0.0), 0.3 + 0.6 * body.lot(), body.moment());
        for (a, side) in [(0.01, -1.0), (0.99, 1.0)] {
            let ring = body.formula("vortex", steps(32).map(|turn| (a, age, t + turn * TAU / 1.5)));
            let size = breadth(ring.clone());
            assert!(
                size.z < 1e-4 && size.x > 0.1 && (size.y / size.x - 1.0).abs() < 0.02,
                "{size}"
            );

            // Air rises outside a wing's tip and sinks inside it.
            let axis = ring.iter().sum::<Vec3>() / 32.0;
            let [young, old] = body.at("vortex", [(a, age, t), (a, age + 0.02, t + 0.02 * LAG)]);
            assert!(side * (young - axis).xy().perp_dot((old - axis).xy()) > 0.0, "{body}");
            assert!(old.z < young.z, "{body}");
        }
    }
}

/// How long ago the oldest air left the wing.
const LAG: f32 = 0.65;

#[test]
fn the_wake_trails_from_where_the_edge_was() {
    for body in Lab::new("wing").bodies() {
        let (still, a, age, t) = (body.with("flap", 0.0), body.lot(), body.lot(), body.moment());
        let [edge] = body.at("surface", [(a, 1.0, t)]);
        body.assert_near(body.at("vortex", [(a, 0.0, t)])[0].distance(edge), 0.0, 1e-4);

        let lift = |part, place| body.at(part, [place])[0].y - still.at(part, [place])[0].y;
        body.assert_near(
            lift("vortex", (a, age, t)),
            lift("surface", (a, 1.0, t - LAG * age)),
            1e-3,
        );
    }
}

#[test]
fn the_wake_fades_with_age() {
    for body in Lab::new("wing").bodies() {
        let places = body.anywhere(500);
        let lights = [0.5, 0.8, 0.95, 0.999].map(|age| {
            body.light("vortex", places.iter().map(|&(_, b, t)| (age, b, t))).element_sum()
        });
        assert!(lights.is_sorted_by(|a, b| a > b) && lights[3] < 0.01 * lights[0], "{lights:?}");
    }
}
