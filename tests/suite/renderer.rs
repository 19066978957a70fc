//! What the renderer promises of any picture, on both of its paths.

use ash::vk::Format;
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec4, vec2, vec3};
use morphospace::{
    content::Content,
    exhibit::view::{self, Body},
    gpu::Gpu,
    host::{
        headless::{FORMAT, Studio, measure},
        rehearsal,
    },
    input::Pose,
    picture::Picture,
    render::{Eye, Path, Setup},
    scene::{Align, Figure, Label, Scene, Shape},
};

use crate::support::{
    content,
    marker::{self, Marker},
    picture::{Measure, drawn_by},
    program::morphospace,
};

const PATHS: [Path; 2] = [Path::Compute, Path::Vertex];
const SIZE: UVec2 = UVec2::splat(256);

fn bare(path: Path) -> Setup {
    Setup { format: FORMAT, eyes: 1, path, is_bare: true }
}

fn studio(content: &Content, creature: usize, setup: Setup, size: UVec2) -> Studio {
    let mut studio = Studio::new(&Gpu::headless().unwrap(), &content.files, setup, size).unwrap();
    studio.renderer.prepare(creature, &content.creatures[creature]).unwrap();
    studio
}

/// A way to photograph the marker, at any place and with any eyes and count.
fn with_marker(
    marker: Marker,
    setup: Setup,
    size: UVec2,
) -> impl FnMut(&dyn Fn(usize) -> Scene, &[Eye], u32) -> Picture {
    let folder = marker.content();
    let (content, index) = Marker::load(&folder);
    let mut studio = studio(&content, index, setup, size);
    move |scene, eyes, points| studio.photograph(&scene(index), eyes, points).unwrap()
}

fn ahead() -> [Eye; 1] {
    [Eye::centred(Pose::default(), 90.0, SIZE)]
}

fn at(position: Vec3) -> impl Fn(usize) -> Scene {
    move |index| Marker::scene(index, position)
}

#[test]
fn both_paths_draw_the_same_picture_of_every_creature() {
    for creature in content().creatures {
        let [compute, vertex] = ["compute", "vertex"].map(|path| {
            let options = format!("--path {path} --stereo --size 200x150 --points 150000 --time 1");
            drawn_by(&mut morphospace(&format!("render {} {options}", creature.id)))
        });
        let lit = compute.lights().filter(|(_, light)| light.max_element() > 0.1).count();
        assert!(lit > 500, "{} lights {lit} pixels", creature.id);
        assert!(compute.difference(&vertex) < 0.005, "{}", compute.difference(&vertex));
    }
}

#[test]
fn a_race_between_the_paths_finds_that_a_software_rasteriser_wants_compute() {
    let gpu = Gpu::headless().unwrap();
    let winner =
        rehearsal::find_fastest_path(&gpu, &content(), 400_000, UVec2::new(600, 700), 2).unwrap();
    assert!(winner == Path::Compute || !gpu.adapter.is_software());
}

#[test]
fn brightness_holds_from_a_hundred_thousand_to_forty_million_points() {
    let (content, gpu) = (content(), Gpu::headless().unwrap());
    for (index, creature) in content.creatures.iter().enumerate() {
        let body = Body { creature: index, values: creature.defaults(), clock: 1.0 };
        let scene = view::alone(creature, body, measure(&gpu, &content, body).unwrap(), true);
        let size = UVec2::splat(1024);
        let eye = [Eye::centred(Pose::looking_at(vec3(0.0, 1.6, 2.0), Vec3::Y * 1.4), 70.0, size)];
        let mut studio = studio(&content, index, bare(Path::Compute), size);
        let lights = [100_000, 300_000, 1_000_000, 40_000_000]
            .map(|points| studio.photograph(&scene, &eye, points).unwrap().total_light());
        println!("{}: {lights:?}", creature.id);
        let is_steady = lights.iter().all(|light| (light / lights[3] - 1.0).abs() < 0.03);
        assert!(is_steady, "{}: {lights:?}", creature.id);
    }
}

#[test]
fn a_filament_moved_in_tenths_of_a_pixel_keeps_its_brightness() {
    let pixel = 2.0 * 2.0 / SIZE.x as f32;
    for path in PATHS {
        // As bright as a tentacle.
        let filament = Marker { size: vec2(0.0, 1.0), light: Vec3::splat(0.3 * pixel) };
        let mut photograph = with_marker(filament, bare(path), SIZE);
        let lights = Vec::from_iter((0..=10).map(|tenths| {
            let position = vec3(pixel * tenths as f32 / 10.0, 0.0, -2.0);
            photograph(&at(position), &ahead(), 20_000).total_light()
        }));
        let most = lights.iter().copied().fold(0.0, f32::max);
        assert!(most > 20.0 && lights.iter().all(|&it| it > 0.95 * most), "{path:?}: {lights:?}");
    }
}

#[test]
fn all_points_in_one_pixel_give_white_and_leave_nothing_behind() {
    let centre_of_a_pixel = vec3(1.0, -1.0, -(SIZE.x as f32)) / 128.0;
    for path in PATHS {
        for light in [Vec3::ONE, Vec3::X, Vec3::Z * 1000.0] {
            let mut photograph = with_marker(Marker { size: Vec2::ZERO, light }, bare(path), SIZE);
            let picture = photograph(&at(centre_of_a_pixel), &ahead(), 300_000);
            assert_eq!(picture.crop(SIZE / 2, UVec2::ONE).pixels, [[255; 4]], "{path:?} {light}");
            assert_eq!(photograph(&|_| Scene::default(), &ahead(), 1).total_light(), 0.0);
        }
    }
}

#[test]
fn markers_land_within_a_pixel_through_asymmetric_canted_eyes() {
    let size = UVec2::new(300, 340);
    // Left, down, right and up, in degrees.
    let eyes = [(-1.0f32, [-55f32, -50.0, 40.0, 44.0]), (1.0, [-40.0, -50.0, 55.0, 44.0])];
    let tangents = |angles: [f32; 4]| angles.map(|it| it.to_radians().tan());
    let views = eyes.map(|(side, angles)| {
        let [left, down, right, up] = tangents(angles);
        let rotation = Quat::from_rotation_y(-side * 10f32.to_radians());
        let pose = Pose { position: vec3(0.032 * side, 1.6, 0.0), rotation };
        Eye { pose, low: vec2(left, down), high: vec2(right, up) }
    });
    for path in PATHS {
        let dot = Marker { size: Vec2::splat(0.01), light: Vec3::splat(1e-4) };
        let mut photograph = with_marker(dot, Setup { eyes: 2, ..bare(path) }, size);
        for marker in [vec3(0.0, 1.6, -2.0), vec3(0.5, 2.4, -1.5), vec3(-0.4, 0.9, -1.0)] {
            let pictures = photograph(&at(marker), &views, 20_000).halves();
            for ((side, angles), picture) in eyes.into_iter().zip(pictures) {
                let [left, down, right, up] = tangents(angles);
                let (x, y, depth) = (marker.x - 0.032 * side, marker.y - 1.6, -marker.z);
                let bearing = x.atan2(depth) - side * 10f32.to_radians();
                let rise = y / (x.hypot(depth) * bearing.cos());
                let expected =
                    vec2((bearing.tan() - left) / (right - left), (up - rise) / (up - down));
                let found = picture.centroid(|_| true).unwrap();
                assert!(found.distance(expected * size.as_vec2()) < 0.5, "{path:?} {marker}");
            }
        }
    }
}

#[test]
fn linear_half_is_188_in_srgb_formats_and_stays_linear_in_others() {
    let formats = [
        (Format::R8G8B8A8_SRGB, [188, 0, 255]),
        (Format::B8G8R8A8_SRGB, [255, 0, 188]),
        (Format::R8G8B8A8_UNORM, [128, 0, 255]),
    ];
    for (format, expected) in formats {
        let setup = Setup { format, is_bare: false, ..bare(Path::Compute) };
        let mut photograph = with_marker(Marker::half_grey(), setup, SIZE);
        let picture = photograph(&|_| screen(vec3(0.5, 0.0, 1.0)), &ahead(), 1);
        let found = picture.crop(SIZE / 2, UVec2::ONE).pixels[0];
        assert!((0..3).all(|it| found[it].abs_diff(expected[it]) <= 1), "{format:?}: {found:?}");
    }
    let folder = Marker::half_grey().content();
    let mut render = morphospace("render marker --bare --size 128x128 --eye 0,1.4,2 --content");
    let picture = drawn_by(render.arg(folder.path()).args(["--points", "300000"]));
    assert!(marker::is_half_grey(&picture.crop(UVec2::splat(60), UVec2::splat(8))));
}

#[test]
fn a_distant_label_fades_as_it_shrinks_and_lights_nothing_around_it() {
    let setup = Setup { is_bare: false, ..bare(Path::Compute) };
    let mut photograph = with_marker(Marker::half_grey(), setup, SIZE);
    let lights = [0.03, 0.015, 0.006].map(|em| {
        let build_scene = |_| {
            let mut scene = screen(Vec3::ZERO);
            let scale = Vec3::splat(9.0);
            scene.room.panels[0].world_from_shape =
                Affine3A::from_scale(1.1 * scale) * scene.room.panels[0].world_from_shape;
            scene.room.labels.push(Label {
                text: "Jellyfish".into(),
                world_from_label: Affine3A::from_scale(scale)
                    * Affine3A::from_translation(Vec3::NEG_Z),
                room: vec2(0.22, 0.05),
                em,
                align: Align::Centre,
                colour: Vec4::ONE,
            });
            scene
        };
        let picture = photograph(&build_scene, &ahead(), 1);
        let surroundings = picture.crop(SIZE / 2 - 50, UVec2::splat(100)).total_light();
        let label = picture.crop(SIZE / 2 - UVec2::new(16, 5), UVec2::new(32, 10)).total_light();
        assert!(label > 0.0 && surroundings == label, "em {em}: {label} of {surroundings}");
        label
    });
    assert!(lights[1] < 0.5 * lights[0] && lights[2] < 0.5 * lights[1], "{lights:?}");
}

/// A panel a metre ahead.
fn screen(colour: Vec3) -> Scene {
    let mut scene = Scene::default();
    scene.room.panels.push(Shape {
        world_from_shape: Affine3A::from_translation(Vec3::NEG_Z),
        figure: Figure::disc(0.9),
        colour: colour.extend(1.0),
    });
    scene
}

#[test]
fn solid_things_hide_the_points_behind_them_and_points_fade_at_the_eye() {
    for path in PATHS {
        let setup = Setup { is_bare: false, ..bare(path) };
        let mut photograph = with_marker(Marker::half_grey(), setup, SIZE);
        let [at_the_eye, before, behind] = [-0.03, -0.9, -2.0].map(|z| {
            let scene = |index| Scene { room: screen(Vec3::ZERO).room, ..at(Vec3::Z * z)(index) };
            photograph(&scene, &ahead(), 100_000).crop(SIZE / 2 - 8, UVec2::splat(16))
        });
        assert!(marker::is_half_grey(&before), "{path:?}");
        assert_eq!([at_the_eye.total_light(), behind.total_light()], [0.0; 2], "{path:?}");
    }
}
