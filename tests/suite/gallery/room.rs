//! The room as a whole: legible text, the dissolve, calm mode, and what a frame costs.

use std::time::Instant;

use glam::{Affine3A, Vec2, Vec3};
use morphospace::{
    content::{Action, Settings},
    input::Pose,
    scene::Cloud,
    screening::Visitor,
    text::Typesetter,
};

use super::{POINTS, state, surveyor, visit};

fn on_stage(visitor: &Visitor) -> Vec<Cloud> {
    let (clouds, stage) = (visitor.exhibit.scene(POINTS).clouds, state(visitor).stage);
    Vec::from_iter(clouds.into_iter().filter(|cloud| cloud.bounds.truncate() == stage))
}

#[test]
fn text_is_a_degree_high_wherever_the_visitor_starts() {
    let starts = [
        (Vec3::new(0.0, 1.6, 1.8), None, false),
        (Vec3::new(0.0, 1.9, 1.8), Some(Vec2::new(5.0, 4.0)), false),
        (Vec3::new(0.0, 1.6, 0.9), Some(Vec2::splat(2.0)), false),
        (Vec3::new(0.0, 1.0, 1.8), None, false),
        (Vec3::new(0.0, 1.15, 0.0), None, true),
    ];
    for (eyes, bounds, seated) in starts {
        let mut visitor = visit("jellyfish");
        visitor.input.head = Some(Pose { position: eyes, ..Pose::default() });
        visitor.input.settings = Some(Settings { seated, ..Settings::default() });
        (visitor.input.bounds, visitor.input.recentred) = (bounds, true);
        visitor.step(0.1);
        visitor.input.recentred = false;
        visitor.wait(3.0);
        let degrees = |page: Affine3A, em: f32| {
            let [top, bottom] = [0.5, -0.5].map(|y| page.transform_point3(Vec3::Y * y * em) - eyes);
            top.angle_between(bottom).to_degrees()
        };
        for label in visitor.exhibit.scene(POINTS).room.labels {
            let height = degrees(label.world_from_label, label.em);
            assert!(height >= 1.0, "{:?} is {height}° high from {eyes}", label.text);
        }
    }
}

#[test]
fn one_creature_dissolves_into_the_next() {
    let mut visitor = visit("fireeel");
    surveyor(visitor.exhibit.content()).settle(&mut visitor.exhibit).unwrap();
    visitor.input.actions.push(Action::NextCreature);
    let (mut last, mut frames_with_both) = (0.0, 0);
    for _ in 0..270 {
        visitor.step(1.0 / 90.0);
        let clouds = on_stage(&visitor);
        let arriving = clouds.iter().find(|cloud| cloud.creature == 1).unwrap().brightness;
        assert!((0.0..0.02).contains(&(arriving - last)), "{last} to {arriving}");
        frames_with_both += u32::from(clouds.iter().all(|cloud| cloud.brightness < 0.9));
        last = arriving;
    }
    assert!(frames_with_both > 45 && last == 1.0 && on_stage(&visitor).len() == 1);
}

#[test]
fn calm_mode_slows_and_dims() {
    let [usual, calm] = [false, true].map(|calm| {
        let mut visitor = visit("wing");
        surveyor(visitor.exhibit.content()).settle(&mut visitor.exhibit).unwrap();
        visitor.input.settings = Some(Settings { calm, ..Settings::default() });
        visitor.wait(6.0);
        let (before, volume) = (state(&visitor).time, visitor.exhibit.tone().volume);
        visitor.wait(1.0);
        let scene = visitor.exhibit.scene(POINTS);
        let light = scene.clouds.iter().map(|cloud| cloud.brightness).sum();
        let ink = scene.room.labels.iter().map(|label| label.colour.y * label.colour.w).sum();
        [(state(&visitor).time - before) as f32, light, ink, volume]
    });
    assert!(calm.iter().zip(usual).all(|(&calm, usual)| calm < 0.7 * usual), "{calm:?} {usual:?}");
}

#[test]
#[ignore = "measures, and judges nothing"]
fn processor_time() {
    let mut visitor = visit("jellyfish");
    surveyor(visitor.exhibit.content()).settle(&mut visitor.exhibit).unwrap();
    let began = Instant::now();
    let mut typesetter = Typesetter::new(&visitor.exhibit.content().files).unwrap();
    println!("preparing every language: {:?}", began.elapsed());
    let mut frame = |visitor: &mut Visitor| {
        let began = Instant::now();
        visitor.step(1.0 / 90.0);
        std::hint::black_box(visitor.exhibit.questions());
        typesetter.proof(&visitor.exhibit.scene(POINTS).room);
        began.elapsed()
    };
    for (what, twist) in [("at rest", 0.0), ("turning a dial", 0.004)] {
        visitor.grasp("length");
        let mut times = Vec::from_iter((0..301).map(|_| {
            visitor.twist(twist);
            frame(&mut visitor)
        }));
        times.sort();
        println!("{what}: median {:?}", times[150]);
    }
    visitor.input.right = None;
    visitor.wait(4.0);
    for action in [Action::NextLanguage, Action::NextCreature].repeat(2) {
        surveyor(visitor.exhibit.content()).settle(&mut visitor.exhibit).unwrap();
        visitor.input.actions.push(action);
        println!("{action:?}: {:?}", frame(&mut visitor));
    }
}
