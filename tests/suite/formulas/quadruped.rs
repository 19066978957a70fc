use glam::Vec3;

use super::{
    AS_PUBLISHED, is_listed,
    lab::{At, Body, Lab, breadth, steps},
    matches_the_published_cases,
};

const PARTS: [&str; 5] = ["body", "leg", "neck", "head", "tail"];

#[test]
fn as_published_it_matches_the_reference() {
    matches_the_published_cases("quadruped");
}

#[test]
fn it_has_its_parts_dials_and_presets() {
    let ranges = [
        ("leg_length", 0.2, 1.4, 0.6),
        ("body_length", 0.5, 1.8, 1.0),
        ("stiffness", 0.0, 1.5, 0.6),
        ("spine_curvature", -1.0, 1.0, 0.2),
        ("duty", 0.15, 0.85, 0.5),
        ("neck_length", 0.1, 1.5, 0.4),
        AS_PUBLISHED,
    ];
    is_listed("quadruped", &PARTS, &ranges, &["Cheetah", "Dachshund", "Giraffe", "As published"]);
}

/// When a leg is this far through its stride, which begins as its foot lands.
fn when(leg: usize, cycle: f32) -> f32 {
    (cycle + [0.0, 0.5, 0.5, 0.0][leg]) / 0.55
}

fn on_leg(leg: usize, u: f32, cycle: f32) -> At {
    (u, (leg as f32 + 0.5) / 4.0, when(leg, cycle))
}

fn legs() -> impl Iterator<Item = (Body, usize)> {
    Lab::new("quadruped").bodies().zip((0..4).cycle())
}

#[test]
fn a_foot_stays_on_the_floor_for_its_share_of_the_stride() {
    for (body, leg) in legs() {
        let feet = body.formula("leg", steps(200).map(|cycle| on_leg(leg, 1.0, cycle)));
        for (foot, cycle) in feet.iter().zip(steps(200)) {
            let is_down = foot.y.abs() < 1e-5;
            let is_changing = (cycle - body.get("duty")).abs() < 1e-3;
            assert!(is_changing || is_down == (cycle < body.get("duty")), "{body}: {foot} {cycle}");
        }
    }
}

#[test]
fn the_front_pair_leads_and_planted_feet_move_with_the_ground() {
    for (body, leg) in legs() {
        let [head, tail] = ["head", "tail"].map(|part| body.at(part, [(1.0, 0.0, 0.0)])[0]);
        let [front, hind] = body.at("leg", [on_leg(leg % 2, 0.0, 0.0), on_leg(2, 0.0, 0.0)]);
        assert!([head.x, front.x, hind.x, tail.x].is_sorted(), "{body}");

        let start = 0.8 * body.get("duty") * body.lot();
        let cycles = [start, start + 0.02];
        let [before, after] = body.at("leg", cycles.map(|cycle| on_leg(leg, 1.0, cycle)));
        assert!(after.x > before.x, "{body}");
        // A few tufts are starting again at the front of the patch.
        let [old, new] =
            cycles.map(|it| body.formula("ground", steps(31).map(|b| (0.0, b, when(leg, it)))));
        let mut moves = Vec::from_iter(old.iter().zip(new).map(|(old, new)| new.x - old.x));
        body.assert_near(
            *moves.select_nth_unstable_by(15, f32::total_cmp).1,
            after.x - before.x,
            1e-3,
        );
    }
}

#[test]
fn under_load_the_body_dips_and_the_leg_flexes_reddens_and_thickens() {
    for (body, leg) in legs() {
        let middle = 0.5 * body.get("duty");
        let [slack, loaded] = [0.0, body.get("stiffness").max(0.3)].map(|stiffness| {
            let body = body.with("stiffness", stiffness);
            let line = body.formula("leg", (0..=50).map(|u| on_leg(leg, u as f32 / 50.0, middle)));
            let length: f32 = line.windows(2).map(|it| it[0].distance(it[1])).sum();
            let shin = steps(64).map(|b| (0.8, (leg as f32 + b) / 4.0, when(leg, middle)));
            let light = body.light("leg", shin.clone());
            Measures {
                back: body.at("body", [(0.5, 0.25, when(leg, middle))])[0].y,
                flex: length / line[0].distance(line[50]),
                redness: light.x / light.y,
                girth: breadth(body.drawn("leg", shin).iter().map(|it| it.position)).z,
            }
        });
        let is_loaded = loaded.back < slack.back
            && loaded.flex > slack.flex
            && loaded.redness > 1.5 * slack.redness
            && loaded.girth > 1.03 * slack.girth;
        assert!(is_loaded, "{body}, leg {leg}: {slack:?} to {loaded:?}");
    }
}

#[derive(Debug)]
struct Measures {
    back: f32,
    flex: f32,
    redness: f32,
    girth: f32,
}

#[test]
fn no_point_is_below_the_floor() {
    for body in Lab::new("quadruped").bodies() {
        for part in PARTS {
            let drawn = body.drawn(part, body.anywhere(1000)).into_iter().map(|it| it.position);
            let points = body.formula(part, body.anywhere(1000)).into_iter().chain(drawn);
            let lowest = points.fold(Vec3::MAX, Vec3::min).y;
            assert!(lowest >= -1e-6, "{body}: the {part} reaches {lowest}");
        }
    }
}

#[test]
fn the_neck_joins_the_head_and_follows_its_dial() {
    for body in Lab::new("quadruped").bodies() {
        let t = body.moment();
        let [root, top] = body.at("neck", [(0.0, 0.0, t), (1.0, 0.0, t)]);
        body.assert_near(body.at("head", [(0.0, 0.0, t)])[0].distance(top), 0.0, 1e-4);
        body.assert_near(root.distance(top), body.get("neck_length"), 0.1);
    }
}
