//! What a closed hand holds, and what moving it does.
//!
//! The target is fixed as the hand closes: a control, else the creature (touched or from inside), else what the ray points
//! at, else empty space. Only the GPU knows whether the creature is within reach, so a hand that
//! closes near it waits a frame to be told.

use std::f32::consts::PI;

use glam::{Quat, Vec3, Vec3Swizzles};

use super::{
    Gallery,
    sculpt::{Sculpt, movable},
    target::Target,
};
use crate::{
    content::{Drag, Grab},
    event::Event,
    gesture::{Hand, Shape},
    input::Side,
    survey::{self, Form, Sample, Survey},
    widget::{Function, Turn, twist},
};

/// In metres, but for the angles.
const CREATURE_GRASP: f32 = 0.05;
/// From inside a body, a surface farther than this loses to whatever the ray points at.
const INTERIOR_GRASP: f32 = 0.3;
/// The greatest distance to the surfaces that enclose a hand, at the creature's initial size.
const ENCLOSURE_RADIUS: f32 = 0.6;
const MOUSE_GRASP_ANGLE: f32 = 0.03;
const DRAG_START: f32 = 0.03;
const TWIST_START: f32 = 0.4;
/// The movement and the twist that cover a parameter's whole range.
const DRAG_TRAVEL: f32 = 0.6;
const TWIST_TRAVEL: f32 = PI;
/// Fingers curl on a hand that sweeps past. So a fist that sets off within the first of these
/// seconds moves nothing until it has lasted for the second.
const PASSING: (f32, f32) = (0.2, 0.8);
const PICKING_SITES: usize = 24_000;

#[derive(Clone, Debug)]
pub enum Hold {
    /// Closed, on nothing that moves.
    Spent,
    Dial {
        dial: Function,
        turn: Turn,
    },
    /// Near the creature, waiting for the survey.
    Reaching(Anchor),
    /// `reach` is how far along the ray the mouse holds it.
    Sculpt {
        sculpt: Box<Sculpt>,
        from: Vec3,
        reach: Option<f32>,
    },
    /// Still where it closed. Opening it now selects what it pointed at.
    Poised {
        anchor: Anchor,
        grab: Grab,
    },
    Moving {
        anchor: Anchor,
        grab: Grab,
    },
    /// The other hand holds too.
    Together,
}

/// A hand as it was when it closed, or last moved something.
#[derive(Clone, Debug)]
pub struct Anchor {
    pub hand: Hand,
    pub aim: Option<Target>,
    /// The way the visitor faced.
    facing: Quat,
    is_passing: bool,
}

impl Hold {
    pub fn begin(gallery: &mut Gallery, side: Side, hand: &Hand, aim: Option<Target>) -> Self {
        let grasped = gallery.console.grasped([hand.point, hand.palm]).filter(|_| !gallery.at_desk);
        if let Some(control) = grasped.map(|control| control.function) {
            return Self::on_control(gallery, side, hand, control, false);
        }
        let facing = Quat::from_rotation_y(gallery.head.yaw());
        let anchor = Anchor { hand: hand.clone(), aim, facing, is_passing: false };
        let stage = gallery.stage();
        let is_near =
            hand.point.distance(stage.centre) < 1.8 * stage.radius * stage.zoom + CREATURE_GRASP;
        match if gallery.at_desk { aim.is_none() } else { is_near } {
            true => Self::Reaching(anchor),
            false => Self::off_the_creature(gallery, side, anchor),
        }
    }

    fn on_control(
        gallery: &mut Gallery,
        side: Side,
        hand: &Hand,
        control: Function,
        by_ray: bool,
    ) -> Self {
        let Some(dial) = gallery.console.control(control).filter(|_| control.is_dial()) else {
            gallery.press(control, Some(side));
            return Self::Spent;
        };
        let (centre, axis) = gallery.console.centre_and_axis(dial);
        gallery.events.push(Event::Tick { hand: Some(side), strength: 0.5 });
        Self::Dial { dial: control, turn: Turn::begin(hand, centre, axis, by_ray) }
    }

    pub fn off_the_creature(gallery: &mut Gallery, side: Side, anchor: Anchor) -> Self {
        let is_at_console = gallery.console.distance(anchor.hand.point) < 0.06;
        match anchor.aim {
            Some(Target::Control(control)) => {
                Self::on_control(gallery, side, &anchor.hand, control, true)
            }
            // A near miss of a control must not be taken for a drag.
            Some(Target::Panel) => Self::Spent,
            _ if is_at_console => Self::Spent,
            _ => Self::Poised { anchor, grab: gallery.content.gestures.grab_space },
        }
    }

    pub fn follow(&mut self, gallery: &mut Gallery, side: Side, hand: &Hand, held_for: f32) {
        match self {
            Self::Dial { dial, turn } => {
                let radians = turn.update(hand, &gallery.content.thresholds);
                gallery.turn_dial(*dial, radians, Some(side));
            }
            _ if !hand.steady => {}
            Self::Sculpt { sculpt, from, reach } => {
                let moved = reach.map_or(hand.point, |reach| hand.ray.at(reach)) - *from;
                if let Some(world_from_formula) = gallery.world_from_formula() {
                    sculpt.pull_by(world_from_formula.inverse().transform_vector3(moved), held_for);
                }
            }
            Self::Poised { anchor, grab } => {
                let (moved, twisted) = anchor.change(hand);
                if moved.length() < DRAG_START && twisted.abs() < TWIST_START {
                    return;
                }
                anchor.aim = None;
                anchor.is_passing |= hand.shape == Shape::Fist && held_for < PASSING.0;
                if !anchor.is_passing || held_for > PASSING.1 {
                    *self = Self::Moving {
                        anchor: Anchor { hand: hand.clone(), ..*anchor },
                        grab: *grab,
                    };
                }
            }
            Self::Moving { anchor, grab } => {
                let (moved, twisted) = anchor.change(hand);
                gallery.move_by(*grab, moved, twisted);
                anchor.hand = hand.clone();
            }
            Self::Spent | Self::Reaching(_) | Self::Together => {}
        }
    }

    /// What it needs to know of the formula just now.
    pub fn survey(&self, gallery: &Gallery) -> Option<Survey> {
        let (creature, specimen) = (gallery.creature(), gallery.specimen());
        let clock = specimen.clock as f32;
        match self {
            Self::Sculpt { sculpt, .. } => Some(sculpt.survey(gallery.current, creature, clock)),
            Self::Reaching(_) => Some(Survey {
                creature: gallery.current,
                form: Form::Drawn,
                settings: vec![specimen.shown()],
                sites: survey::spread(creature, PICKING_SITES, clock).collect(),
            }),
            _ => None,
        }
    }

    pub fn observe(
        &mut self,
        gallery: &mut Gallery,
        side: Side,
        survey: &Survey,
        samples: &[Sample],
    ) {
        match self {
            Self::Sculpt { sculpt, .. } => {
                let values = sculpt.observe(gallery.creature(), samples);
                for index in Vec::from_iter(movable(gallery.creature())) {
                    gallery.set_value(index, values[index]);
                }
            }
            Self::Reaching(anchor) => {
                let taken = Self::on_creature(gallery, side, anchor, survey, samples);
                *self =
                    taken.unwrap_or_else(|| Self::off_the_creature(gallery, side, anchor.clone()));
            }
            _ => {}
        }
    }

    fn on_creature(
        gallery: &mut Gallery,
        side: Side,
        anchor: &Anchor,
        survey: &Survey,
        samples: &[Sample],
    ) -> Option<Self> {
        let (world_from_formula, hand) = (gallery.world_from_formula()?, &anchor.hand);
        let lit = survey.sites.iter().zip(samples).filter(|(_, sample)| sample.is_lit());
        let offsets = lit
            .clone()
            .map(|(_, sample)| world_from_formula.transform_point3(sample.position) - hand.point);
        let is_inside =
            !gallery.at_desk && is_enclosed(offsets, ENCLOSURE_RADIUS * gallery.stage().zoom);
        let grasp = match (is_inside, anchor.aim) {
            (false, _) => CREATURE_GRASP,
            (true, Some(_)) => INTERIOR_GRASP,
            (true, None) => ENCLOSURE_RADIUS * gallery.stage().zoom,
        };
        let gaps = lit.map(|(&site, sample)| {
            let position = world_from_formula.transform_point3(sample.position);
            let (along, miss) = hand.ray.pass(position);
            let gap = match gallery.at_desk {
                true => miss / (along * MOUSE_GRASP_ANGLE),
                false => hand.point.distance(position) / grasp,
            };
            (gap, site, sample.position, along)
        });
        let (_, site, taken_at, along) =
            gaps.filter(|it| it.0 < 1.0).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let grab = gallery.content.gestures.grab_creature;
        if grab != Grab::Sculpt {
            return Some(Self::Poised { anchor: Anchor { aim: None, ..anchor.clone() }, grab });
        }
        let position = world_from_formula.transform_point3(taken_at);
        gallery.events.push(Event::Sculpt { hand: side, position });
        gallery.events.push(Event::Tick { hand: Some(side), strength: 0.8 });
        let sculpt = Sculpt::begin(
            site,
            taken_at,
            gallery.specimen().values,
            world_from_formula.x_axis.length(),
        );
        let reach = gallery.at_desk.then_some(along);
        let from = reach.map_or(hand.point, |reach| hand.ray.at(reach));
        Some(Self::Sculpt { sculpt: Box::new(sculpt), from, reach })
    }
}

/// Whether the points at `offsets` that lie within `radius` cover three quarters of all directions.
/// From outside a body they cover at most about half.
fn is_enclosed(offsets: impl Iterator<Item = Vec3>, radius: f32) -> bool {
    // A cube map of 3 × 3 cells a face.
    let mut is_covered = [false; 54];
    for offset in offsets.filter(|offset| offset.length() < radius) {
        let axis = offset.abs().max_position();
        let face = 2 * axis + usize::from(offset[axis] > 0.0);
        let [row, column] = [1, 2].map(|shift| {
            let coordinate = offset[(axis + shift) % 3] / offset[axis].abs();
            ((1.5 * (coordinate + 1.0)) as usize).min(2)
        });
        is_covered[9 * face + 3 * row + column] = true;
    }
    4 * is_covered.iter().filter(|&&is_covered| is_covered).count() >= 3 * is_covered.len()
}

impl Anchor {
    /// How far the hand has moved (right, up, toward the visitor) and twisted clockwise since.
    fn change(&self, hand: &Hand) -> (Vec3, f32) {
        let moved = self.facing.inverse() * (hand.point - self.hand.point);
        (moved, twist(hand.rotation * self.hand.rotation.inverse(), self.facing * Vec3::NEG_Z))
    }
}

impl Gallery {
    /// The parameters that a drag drives: right, up, toward and twist.
    pub fn dragged(&self) -> [Option<usize>; 4] {
        let Drag { right, up, toward, twist } = &self.creature().drag;
        [right, up, toward, twist].map(|id| self.creature().parameter(id.as_ref()?).ok())
    }

    fn move_by(&mut self, grab: Grab, moved: Vec3, twisted: f32) {
        match grab {
            Grab::Drag => {
                let amounts = (moved / DRAG_TRAVEL).extend(twisted / TWIST_TRAVEL).to_array();
                for (index, amount) in self.dragged().into_iter().zip(amounts) {
                    let Some(index) = index else { continue };
                    let change = amount * self.creature().parameters[index].span();
                    self.set_value(index, self.specimen().values[index] + change);
                }
            }
            Grab::TurnAndScale => {
                self.handle(PI * moved.x / DRAG_TRAVEL, 3.0 * moved.y / DRAG_TRAVEL)
            }
            Grab::Sculpt | Grab::Nothing => {}
        }
    }

    /// Two hands, left then right, as they were and as they are.
    pub fn move_together(&mut self, before: [Vec3; 2], after: [Vec3; 2]) {
        let [from, to] = [before, after].map(|[left, right]| right - left);
        match self.content.gestures.grab_with_both {
            Grab::TurnAndScale => {
                // Hands that touch, or stand one above the other, point nowhere.
                let is_level = from.xz().length().min(to.xz().length()) > 0.05;
                let radians = if is_level { to.xz().angle_to(from.xz()) } else { 0.0 };
                self.handle(radians, (to.length().max(0.05) / from.length().max(0.05)).log2());
            }
            grab => {
                let moved = (after[0] + after[1] - before[0] - before[1]) / 2.0;
                self.move_by(grab, Quat::from_rotation_y(-self.head.yaw()) * moved, 0.0);
            }
        }
    }
}
