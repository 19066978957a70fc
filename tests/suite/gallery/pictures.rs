//! Pictures against small references, which `RENEW_PICTURES=1` writes anew.
//!
//! They are compared once shrunk, so the grain may change and the shapes and colours may not.

use std::{env, fs::File, path::Path, sync::Arc};

use glam::{UVec2, Vec3};
use morphospace::{
    content::Action,
    exhibit::view::Fixture,
    gpu::Gpu,
    host::{
        Drawing,
        headless::{FORMAT, Studio},
    },
    input::Pose,
    picture::Picture,
    render::Eye,
    screening::Visitor,
};

use super::{POINTS, only, place, surveyor, visit};
use crate::support::{
    content,
    picture::{Measure, drawn_by, open},
    program::morphospace,
};

const SIZE: UVec2 = UVec2::splat(384);
const SHRINK: u32 = 6;
/// Of the light, and of the number of lit pixels.
const TOLERANCE: f32 = 0.06;
const LIT_TOLERANCE: f32 = 0.1;

fn shrunk(picture: &Picture) -> Picture {
    let size = picture.size / SHRINK;
    let mut sums = vec![Vec3::ZERO; size.element_product() as usize];
    for (at, light) in picture.lights() {
        let at = at.as_uvec2() / SHRINK;
        sums[(at.y * size.x + at.x) as usize] += light / (SHRINK * SHRINK) as f32;
    }
    let encode =
        |it: f32| if it < 0.0031308 { 12.92 * it } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    let pixel = |light: Vec3| (255.0 * light.map(encode).extend(1.0)).round().as_u8vec4().into();
    Picture { size, pixels: sums.into_iter().map(pixel).collect() }
}

fn is_like(picture: &Picture, reference: &Picture) -> bool {
    let [lit, expected] = [picture, reference]
        .map(|it| it.lights().filter(|(_, light)| light.max_element() > 0.03).count() as f32);
    let difference = picture.difference(reference);
    println!("{difference:.3} of the light differs; {lit} pixels are lit, against {expected}");
    expected > 100.0 && (lit / expected - 1.0).abs() < LIT_TOLERANCE && difference < TOLERANCE
}

/// `unlike` shows that the comparison can tell.
#[track_caller]
fn assert_as_before(name: &str, picture: &Picture, unlike: &Picture) {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/pictures/{name}.png"));
    if env::var_os("RENEW_PICTURES").is_some() {
        shrunk(picture).write_png(&mut File::create(&path).unwrap()).unwrap();
    }
    let seen = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
    picture.write_png(&mut File::create(&seen).unwrap()).unwrap();
    assert!(
        path.exists() && is_like(&shrunk(picture), &open(&path)),
        "{seen:?} is not like {path:?}. If it is right, run the tests with RENEW_PICTURES=1"
    );
    assert!(!is_like(&shrunk(unlike), &open(&path)), "a wrong picture passes for {name}");
}

#[test]
fn each_creature_looks_as_it_did() {
    for creature in content().creatures {
        let [usual, other] = [0, 1].map(|preset| {
            let words = format!("render {} --bare --size 384x384 --points {POINTS}", creature.id);
            drawn_by(morphospace(&words).args(["--preset", &creature.presets[preset].name]))
        });
        assert_as_before(&creature.id, &usual, &other);
    }
}

#[test]
fn the_console_the_plaque_and_the_map_look_as_they_did() {
    let mut visitors = [visit("jellyfish"), visit("jellyfish")];
    let content = Arc::clone(visitors[0].exhibit.content());
    let (gpu, mut surveyor) = (Gpu::headless().unwrap(), surveyor(&content));
    let setup = Drawing::default().setup(&gpu, FORMAT, 1);
    let mut studio = Studio::new(&gpu, &content.files, setup, SIZE).unwrap();
    let index = content.creature("jellyfish").unwrap();
    studio.renderer.prepare(index, &content.creatures[index]).unwrap();
    visitors[1].input.actions.extend([Action::NextLanguage, Action::NextPreset]);
    for visitor in &mut visitors {
        visitor.turn("length", 1.0);
        visitor.turn("curvature", 0.8);
        surveyor.settle(&mut visitor.exhibit).unwrap();
    }

    let fixtures =
        [("console", Fixture::Console), ("plaque", Fixture::Plaque), ("map", Fixture::Map)];
    for (name, fixture) in fixtures {
        let room = only(fixture, &visitors[0]).room;
        let near = room.labels.iter().map(place).filter(|it| it.distance(Visitor::EYES) < 5.0);
        let middle = near.map(|it| it.extend(1.0)).sum::<glam::Vec4>().project();
        let eye = Eye::centred(Pose::looking_at(Visitor::EYES, middle), 76.0, SIZE);
        let [usual, other] = visitors.each_ref().map(|visitor| {
            let mut scene = only(fixture, visitor);
            scene.clouds.retain(|cloud| cloud.bounds.w < 0.5);
            studio.photograph(&scene, &[eye], POINTS).unwrap()
        });
        assert_as_before(name, &usual, &other);
    }
}
