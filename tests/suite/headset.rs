//! The headset's picture, on Monado, with both validation layers watching.

mod startup;

use glam::{Quat, UVec2, Vec2, Vec3};
use morphospace::{event::Event, input::Pose, picture::Picture};

use crate::support::{
    eventually,
    marker::{self, Marker},
    picture::Measure,
    program::{Run, Running},
    rig::{Rig, RigHand, with_rig},
    screen::Screen,
};

/// Monado's remote driver has 85° across each eye, and the eyes 63 mm apart.
const FIELD_OF_VIEW: f32 = 85.0;
const EYE_SPACING: f32 = 0.063;

fn start(rig: &Rig, options: &str) -> Running {
    let options = format!("run --headset --events --points 100000 {options}");
    let mut program = rig.validated(&options).start();
    program.until_xr("focused");
    program
}

fn pause(rig: &mut Rig, program: &mut Running) {
    rig.right = RigHand { has_controller: true, primary: true, ..RigHand::default() };
    rig.send();
    program.until_event(Event::Pause { paused: true });
}

/// The middle of each eye's view, clear of the console and the walls.
fn middles(rig: &Rig) -> [Picture; 2] {
    rig.eyes().map(|eye| eye.crop(eye.size * UVec2::new(3, 3) / 10, eye.size * 4 / 10))
}

#[test]
fn the_creature_is_in_both_eyes_with_its_parallax_and_changes_as_the_head_goes_round() {
    with_rig(|mut rig| {
        let mut program = start(&rig, "--creature fireeel");
        let stage = program.until_state().stage;
        pause(&mut rig, &mut program);
        let is_fire = |light: Vec3| light.x > 0.2 && light.x > 3.0 * light.z;
        let focal = rig.eyes()[0].size.x as f32 / 2.0 / (FIELD_OF_VIEW / 2.0).to_radians().tan();
        let expected = focal * EYE_SPACING / stage.distance(rig.head.position);

        let mut still = None;
        let front = eventually("the creature to stand still in both eyes", || {
            let eyes = middles(&rig);
            let centroids = [eyes[0].centroid(is_fire)?, eyes[1].centroid(is_fire)?];
            (still.replace(centroids) == Some(centroids)).then_some((eyes, centroids))
        });
        let ([front, _], [left, right]) = front;
        // The body is deep, and its nearer side is the larger.
        assert!((0.7..1.4).contains(&((left.x - right.x) / expected)), "{left} {right} {expected}");
        assert!((left.y - right.y).abs() < 2.0, "{left} {right}");

        let aside = stage + Quat::from_rotation_y(1.5) * (rig.head.position - stage);
        rig.head = Pose::looking_at(aside, stage.with_y(aside.y));
        rig.send();
        eventually("the view from the side", || {
            let [side, _] = middles(&rig);
            let is_ahead =
                (side.centroid(is_fire)?.x - side.size.x as f32 / 2.0).abs() < 0.2 * focal;
            (is_ahead && side.difference(&front) > 0.4).then_some(())
        });
        program.stop_validated();
    });
}

#[test]
fn a_marker_lands_where_it_should_with_linear_half_as_188_in_headset_and_mirror() {
    with_rig(|rig| {
        let content = Marker::half_grey().content();
        let screen = Screen::new(UVec2::new(960, 540));
        let options = format!("run --headset --mirror --events --creature {}", marker::ID);
        let mut program = (rig.validated(&options).args(["--points", "300000", "--content"]))
            .arg(content.path())
            .env("DISPLAY", &screen.name)
            .start();
        let stage = program.until_state().stage;
        let offset = stage - rig.head.position;
        let grey_at = |picture: &Picture, focal: f32| {
            let at = picture.size.as_vec2() / 2.0 + Vec2::Y * focal * offset.y / offset.z;
            let patch = picture.crop(at.as_uvec2() - 8, UVec2::splat(16));
            (marker::is_half_grey(&patch)).then_some(())
        };
        eventually("grey in the headset", || grey_at(&rig.eyes()[0], 524.0));
        eventually("grey in the mirror", || grey_at(&screen.picture(), 352.0));

        // The headset goes on when the mirror's window is gone.
        screen.xdotool("search --name mirror windowunmap --sync");
        let mut rig = rig;
        pause(&mut rig, &mut program);
        program.stop_validated();
    });
}

#[test]
fn a_lost_runtime_is_waited_for_and_the_exhibit_keeps_its_state() {
    with_rig(|mut rig| {
        let mut program =
            rig.morphospace("--headset --events --points 1000 --creature wing").start();
        program.until_state();
        rig.right = RigHand { has_controller: true, stick: Vec2::X, ..RigHand::default() };
        rig.send();
        let preset = program.until(|event| match event {
            Event::Preset { name } => Some(name.clone()),
            _ => None,
        });
        rig.right = RigHand::default();
        rig.kill_runtime();
        program.until_xr("lost");
        rig.start_runtime();
        program.until_xr("focused");
        assert_eq!(program.stop().preset, Some(preset));
    });
}
