//! The map teaches the morphospace, from the manifest alone.

use std::sync::Arc;

use glam::Vec3;
use morphospace::{
    content::EMPTY_QUADRANT,
    exhibit::view::Fixture,
    scene::{Cloud, Figure, Scene},
    screening::Visitor,
};

use super::{label, only, place, says, state, surveyor, visit};
use crate::support::content;

fn cells(scene: &Scene) -> Vec<Cloud> {
    Vec::from_iter(scene.clouds.iter().copied().filter(|cloud| cloud.bounds.w < 0.5))
}

/// The middle of the ring that is as large as a cell.
fn find_marker(scene: &Scene) -> Option<Vec3> {
    let mut rings = scene.room.decals.iter().filter(|shape| {
        matches!(shape.figure, Figure::Box { size, corner, .. } if size.x == 2.0 * corner && corner > 0.15)
    });
    Some(rings.next()?.world_from_shape.translation.into())
}

fn here(scene: &Scene) -> Vec3 {
    find_marker(scene).unwrap()
}

fn pick(visitor: &mut Visitor, target: Vec3) {
    visitor.point(Visitor::EYES + Vec3::new(0.3, 0.0, 0.0), target);
    visitor.squeeze(1.0);
    visitor.squeeze(0.0);
    visitor.wait(3.0);
}

#[test]
fn it_names_every_animal_and_pointing_at_one_brings_it() {
    let content = Arc::new(content());
    let mut surveyor = surveyor(&content);
    for (index, creature) in content.creatures.iter().enumerate() {
        let mut visitor = Visitor::new(&content, index, None);
        for animal in (0..creature.presets.len()).rev().filter(|&it| creature.is_animal(it)) {
            surveyor.settle(&mut visitor.exhibit).unwrap();
            let (scene, name) = (only(Fixture::Map, &visitor), &creature.presets[animal].name);
            let cell =
                cells(&scene).into_iter().find(|it| it.values == creature.preset_values(animal));
            let cell = cell.expect(name).bounds.truncate();
            assert!(place(label(&scene.room, name)).distance(cell) < 0.36, "{name}");

            pick(&mut visitor, cell);
            assert_eq!(state(&visitor).preset.as_ref(), Some(name));
            assert!(here(&only(Fixture::Map, &visitor)).distance(cell) < 0.03, "{name}");
            assert!(says(
                &only(Fixture::Console, &visitor).room,
                &format!("Nearest animal: {name}")
            ));
        }
    }
}

#[test]
fn the_empty_quadrant_is_empty_and_the_console_says_so() {
    let content = Arc::new(content());
    let mut surveyor = surveyor(&content);
    for (index, creature) in content.creatures.iter().enumerate() {
        let mut visitor = Visitor::new(&content, index, creature.preset(EMPTY_QUADRANT).ok());
        surveyor.settle(&mut visitor.exhibit).unwrap();
        let scene = only(Fixture::Map, &visitor);
        assert!((40..49).contains(&cells(&scene).len()), "{}", creature.id);
        for spot in [place(label(&scene.room, EMPTY_QUADRANT)), here(&scene)] {
            assert!(cells(&scene).iter().all(|cell| cell.bounds.truncate().distance(spot) > 0.18));
        }
        assert!(says(&only(Fixture::Console, &visitor).room, "No animal lives here"));
    }
}

#[test]
fn its_axes_are_the_last_two_dials_and_the_trail_follows_them() {
    let mut visitor = visit("jellyfish");
    visitor.turn("pulse", 0.3);
    visitor.turn("length", 0.3);
    visitor.turn("flexibility", 0.3);
    let before = only(Fixture::Map, &visitor);
    assert!(says(&before.room, "Tentacle length") && says(&before.room, "Flexibility"));
    assert!(!says(&before.room, "Pulse") && says(&before.room, "You are here"));

    visitor.turn("length", 1.5);
    let after = only(Fixture::Map, &visitor);
    let (from, to) = (here(&before), here(&after));
    assert!(to.y - from.y > 0.7, "{from} to {to}");
    let marks = |scene: &Scene| {
        let places = scene.room.decals.iter().map(|it| Vec3::from(it.world_from_shape.translation));
        places.filter(|it| it.distance(from.midpoint(to)) < 0.2).count()
    };
    assert!(marks(&after) >= marks(&before) + 4, "there is no trail");
}

#[test]
fn pointing_at_a_nameless_body_morphs_the_creature_into_it() {
    let mut visitor = visit("jellyfish");
    surveyor(visitor.exhibit.content()).settle(&mut visitor.exhibit).unwrap();
    let cell = cells(&only(Fixture::Map, &visitor))[6];
    let shown = |visitor: &Visitor| visitor.exhibit.scene_with(&[], 1).clouds[0].values;
    let before = shown(&visitor);
    visitor.point(Visitor::EYES + Vec3::new(0.3, 0.0, 0.0), cell.bounds.truncate());
    visitor.squeeze(1.0);
    visitor.squeeze(0.0);
    assert!(![before, cell.values].contains(&shown(&visitor)), "it jumps, or stays");
    visitor.wait(4.0);
    assert_eq!(shown(&visitor), cell.values);
}

#[test]
fn as_published_has_its_own_button_is_near_no_animal_and_mutate_leaves_it() {
    let is_published = |visitor: &Visitor| state(visitor).values["as_published"] == 1.0;
    let console_says = |visitor: &Visitor, text| says(&only(Fixture::Console, visitor).room, text);
    for id in ["fireeel", "jellyfish", "quadruped", "wing"] {
        let mut visitor = visit(id);
        for arrow in [["previous"; 8], ["next"; 8]].concat() {
            visitor.grasp(arrow);
            assert!(!is_published(&visitor), "{id}");
        }
        for exit in ["mutate", "off_dial_preset", "next"] {
            visitor.grasp("off_dial_preset");
            assert_eq!(state(&visitor).preset.as_deref(), Some("As published"));
            assert!(is_published(&visitor) && !console_says(&visitor, "Nearest animal"), "{id}");
            assert!(console_says(&visitor, "Not an animal"), "{id}");
            assert!(find_marker(&only(Fixture::Map, &visitor)).is_none(), "{id}");
            visitor.grasp(exit);
            assert!(!is_published(&visitor), "{id} {exit}");
            assert_ne!(state(&visitor).preset.as_deref(), Some("As published"));
        }
    }
    let mut visitor = visit("quadruped");
    visitor.grasp("previous");
    assert!(console_says(&visitor, "Nearest animal: Tortoise"));
    assert!(!console_says(&visit("shell"), "As published"));
}
