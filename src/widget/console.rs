//! The console's layout: a triptych, with dials in the middle and buttons on two folded wings.
//!
//! Its own space has X to the right, Y up the face and Z out of it, in metres at full size.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use crate::{
    content::{Action, Creature},
    gesture::Ray,
};

pub const DIAL_RADIUS: f32 = 0.035;
pub const KNOB_HEIGHT: f32 = 0.016;
/// A button's travel.
pub const BUTTON_HEIGHT: f32 = 0.01;

const HEIGHT: f32 = 0.304;
const MARGIN: f32 = 0.008;
const DIAL_PITCH: Vec2 = Vec2::new(0.112, 0.118);
const BUTTON: Vec2 = Vec2::new(0.122, 0.04);
const BUTTON_ROWS: usize = 6;
const BUTTON_PITCH: f32 = (HEIGHT - 2.0 * MARGIN) / BUTTON_ROWS as f32;
const WING_FOLD: f32 = 0.45;
/// How far beyond a control's edge a closing hand still takes it.
const GRASP: f32 = 0.035;

#[derive(Clone, Debug)]
pub struct Console {
    pub world_from_console: Affine3A,
    /// The middle, then the wings.
    pub panels: [Panel; 3],
    pub controls: Vec<Control>,
}

#[derive(Clone, Copy, Debug)]
pub struct Panel {
    pub console_from_panel: Affine3A,
    pub size: Vec2,
}

#[derive(Clone, Debug)]
pub struct Control {
    pub id: String,
    pub function: Function,
    /// Its origin is the middle of its top face.
    pub console_from_control: Affine3A,
    pub size: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Parameter(usize),
    Time,
    Creature(usize),
    /// Steps through the presets that no dial reaches, such as "As published", and then leaves them.
    OffDialPreset,
    Act(Action),
}

impl Function {
    pub fn is_dial(self) -> bool {
        matches!(self, Self::Parameter(_) | Self::Time)
    }
}

impl Control {
    pub fn height(&self) -> f32 {
        if self.function.is_dial() { KNOB_HEIGHT } else { BUTTON_HEIGHT }
    }
}

impl Console {
    pub fn new(creatures: &[Creature], current: usize, world_from_console: Affine3A) -> Self {
        let dials =
            creatures[current].dials().map(|(i, it)| (it.id.as_str(), Function::Parameter(i)));
        let dials = Vec::from_iter(dials.chain([("time", Function::Time)]));
        let columns = dials.len().div_ceil(2).max(4);
        let width = columns as f32 * DIAL_PITCH.x + MARGIN;
        let middle =
            Panel { console_from_panel: Affine3A::IDENTITY, size: Vec2::new(width, HEIGHT) };
        let [left, right] = [-1.0, 1.0].map(|side| middle.wing(side));
        let mut console =
            Self { world_from_console, panels: [middle, left, right], controls: Vec::new() };

        for (row, dials) in dials.chunks(dials.len().div_ceil(2)).enumerate() {
            for (column, &(id, function)) in dials.iter().enumerate() {
                let across = column as f32 - (dials.len() - 1) as f32 / 2.0;
                let at = Vec2::new(across, -(row as f32)) * DIAL_PITCH + Vec2::Y * 0.012;
                console.add(middle, id, function, at, Vec2::splat(2.0 * DIAL_RADIUS));
            }
        }
        let row = |index: usize| row_center(index, BUTTON_PITCH);
        let arrows =
            [("previous", Action::PreviousAnimal, -1.0), ("next", Action::NextAnimal, 1.0)];
        for (id, action, side) in arrows {
            let size = BUTTON.with_x(0.052);
            let at = row(0).with_x(side * ((width - size.x) / 2.0 - MARGIN));
            console.add(middle, id, Function::Act(action), at, size);
        }
        console.add_creature_buttons(left, creatures, current);
        let actions = [
            ("pause", Action::Pause),
            ("mutate", Action::Mutate),
            ("undo", Action::Undo),
            ("reset", Action::Reset),
            ("language", Action::NextLanguage),
        ];
        for (place, (id, action)) in actions.into_iter().enumerate() {
            console.add(right, id, Function::Act(action), row(place), BUTTON);
        }
        let handles =
            [("smaller", Action::Shrink), ("turn", Action::Turn), ("larger", Action::Enlarge)];
        for ((id, action), x) in handles.into_iter().zip([-0.042, 0.0, 0.042]) {
            console.add(right, id, Function::Act(action), row(5).with_x(x), BUTTON.with_x(0.038));
        }
        console
    }

    /// The last row is for the current creature's off-dial presets.
    fn add_creature_buttons(&mut self, panel: Panel, creatures: &[Creature], current: usize) {
        let row_count = creatures.len().clamp(BUTTON_ROWS - 1, BUTTON_ROWS) + 1;
        let pitch = (HEIGHT - 2.0 * MARGIN) / row_count as f32;
        let size = BUTTON.with_y(pitch - (BUTTON_PITCH - BUTTON.y));
        // With more creatures than rows, the list scrolls to keep the current one's neighbours.
        let first = current
            .saturating_sub(BUTTON_ROWS / 2)
            .min(creatures.len().saturating_sub(BUTTON_ROWS));
        for (row, index) in (first..creatures.len()).take(BUTTON_ROWS).enumerate() {
            let function = Function::Creature(index);
            self.add(panel, &creatures[index].id, function, row_center(row, pitch), size);
        }
        let creature = &creatures[current];
        if !(0..creature.presets.len()).all(|preset| creature.is_on_the_dials(preset)) {
            let center = row_center(row_count - 1, pitch);
            self.add(panel, "off_dial_preset", Function::OffDialPreset, center, size);
        }
    }

    fn add(&mut self, panel: Panel, id: &str, function: Function, at: Vec2, size: Vec2) {
        let console_from_control = panel.console_from_panel;
        let mut control = Control { id: id.to_owned(), function, console_from_control, size };
        control.console_from_control *= Affine3A::from_translation(at.extend(control.height()));
        self.controls.push(control);
    }

    pub fn control(&self, function: Function) -> Option<&Control> {
        self.controls.iter().find(|control| control.function == function)
    }

    pub fn world_from(&self, control: &Control) -> Affine3A {
        self.world_from_console * control.console_from_control
    }

    /// The middle of its face, and the direction out of it.
    pub fn centre_and_axis(&self, control: &Control) -> (Vec3, Vec3) {
        let transform = self.world_from(control);
        (transform.translation.into(), transform.z_axis.normalize().into())
    }

    pub fn locate(&self, control: &Control, point: Vec3) -> Vec3 {
        self.world_from(control).inverse().transform_point3(point)
    }

    /// The control that a hand closing at one of these points takes.
    pub fn grasped(&self, points: [Vec3; 2]) -> Option<&Control> {
        let gap = |control: &Control, point| {
            let local = self.locate(control, point);
            // The last term settles which is meant where the hand is inside two.
            outside(local.xy(), control.size).extend(0.7 * local.z).length() + 0.05 * local.length()
        };
        let gaps = self.controls.iter().flat_map(|it| points.map(|point| (gap(it, point), it)));
        gaps.filter(|&(gap, _)| gap < GRASP).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
    }

    /// How far along the ray meets the console, and the control there.
    pub fn aimed(&self, ray: Ray) -> Option<(f32, Option<&Control>)> {
        let meet = |transform, size| {
            let (distance, at) = ray.meet(self.world_from_console * transform)?;
            (outside(at, size) == Vec2::ZERO).then_some(distance)
        };
        let on_control = self.controls.iter().find_map(|control| {
            let slack = if control.function.is_dial() { 0.02 } else { 0.004 };
            Some((meet(control.console_from_control, control.size + slack)?, Some(control)))
        });
        let on_panel = || self.panels.iter().find_map(|it| meet(it.console_from_panel, it.size));
        on_control.or_else(|| Some((on_panel()?, None)))
    }

    /// From `point` to the nearest panel.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.offsets(point).map(Vec3::length).fold(f32::MAX, f32::min)
    }

    /// Whether `point` is over the face and within `depth` of it. Beside the console it is not.
    pub fn is_under(&self, point: Vec3, depth: f32) -> bool {
        self.offsets(point).any(|it| it.xy().length() < MARGIN && it.z.abs() < depth)
    }

    /// How far `point` lies beyond each panel's edges, and in front of its face.
    fn offsets(&self, point: Vec3) -> impl Iterator<Item = Vec3> {
        self.panels.iter().map(move |panel| {
            let world_from_panel = self.world_from_console * panel.console_from_panel;
            let local = world_from_panel.inverse().transform_point3(point);
            outside(local.xy(), panel.size).extend(local.z)
        })
    }

    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.panels.iter().flat_map(|panel| {
            [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)].map(|corner| {
                let local = (Vec2::from(corner) * panel.size).extend(0.0);
                (self.world_from_console * panel.console_from_panel).transform_point3(local)
            })
        })
    }
}

impl Panel {
    fn wing(self, side: f32) -> Self {
        let size = self.size.with_x(BUTTON.x + 2.0 * MARGIN);
        let console_from_panel =
            Affine3A::from_translation(Vec3::X * side * (self.size.x / 2.0 + 0.004))
                * Affine3A::from_rotation_y(-side * WING_FOLD)
                * Affine3A::from_translation(Vec3::X * side * size.x / 2.0);
        Self { console_from_panel, size }
    }
}

fn row_center(index: usize, pitch: f32) -> Vec2 {
    Vec2::Y * (HEIGHT / 2.0 - MARGIN - (index as f32 + 0.5) * pitch)
}

/// How far a point lies beyond a centred box, on each axis.
pub(super) fn outside(point: Vec2, size: Vec2) -> Vec2 {
    (point.abs() - size / 2.0).max(Vec2::ZERO)
}
