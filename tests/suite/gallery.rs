//! What a visitor sees, reads and hears.

mod map;
mod pictures;
mod plaque;
mod room;
mod sound;
mod words;

use std::sync::Arc;

use glam::Vec3;
use morphospace::{
    content::Content,
    event::{Event, State},
    exhibit::view::Fixture,
    gpu::Gpu,
    host::Surveyor,
    scene::{Label, Room, Scene},
    screening::Visitor,
};

use crate::support::content;

const POINTS: u32 = 400_000;

fn visit(creature: &str) -> Visitor {
    let content = Arc::new(content());
    Visitor::new(&content, content.creature(creature).unwrap(), None)
}

/// Measures the creatures, without which a scene has no clouds.
fn surveyor(content: &Content) -> Surveyor {
    Surveyor::new(&Gpu::headless().unwrap(), content).unwrap()
}

fn only(fixture: Fixture, visitor: &Visitor) -> Scene {
    visitor.exhibit.scene_with(&[fixture], POINTS)
}

fn state(visitor: &Visitor) -> State {
    let Event::State(state) = visitor.exhibit.state() else { unreachable!() };
    *state
}

fn says(room: &Room, text: &str) -> bool {
    room.labels.iter().any(|label| label.text.contains(text))
}

#[track_caller]
fn label<'a>(room: &'a Room, text: &str) -> &'a Label {
    room.labels.iter().rfind(|label| label.text == text).expect(text)
}

fn place(label: &Label) -> Vec3 {
    label.world_from_label.translation.into()
}
