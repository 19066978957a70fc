//! One side of the visitor: turns what the hand does into what happens in the gallery.

use glam::Vec3;

use super::{Gallery, hint::SwipeHint, hold::Hold, target::Target};
use crate::{
    content::{Action, Gestures, thresholds::Band},
    event::Event,
    gesture::{Hand, Shape, Source, SwipeAttempt, Tracker},
    input::{Controller, HandInput, Input, Side},
    widget::{Function, Poke},
};

/// A fingertip this near to the console's face is working it, and neither swipes nor poses.
const AT_CONSOLE: f32 = 0.1;
/// A bare hand this near reaches for a control. Its ray would pick another one.
const WITHIN_REACH: f32 = 0.22;
/// Seconds of pointing at one thing that count as aiming at it.
const AIMING: f32 = 0.7;
/// People curl their finger after a swipe and bring the hand back. For this many seconds a fist in
/// empty space is only that.
const AFTER_SWIPE: f32 = 1.0;
/// For this many seconds after other work, a stroke is only the hand moving on, and gets no hint.
const AFTER_WORK: f32 = 1.5;
/// The cosine of how far a palm may face from the creature, or from straight up.
const PALM_COSINE: Band = Band { on: 0.78, off: 0.6 };
const STICK: Band = Band { on: 0.7, off: 0.4 };

pub struct Arm {
    pub side: Side,
    tracker: Tracker,
    pub hand: Option<Hand>,
    /// What is drawn.
    pub seen: Option<HandInput>,
    pub hold: Option<Hold>,
    /// Seconds since the hand closed.
    pub held_for: f32,
    /// The creature that was on the stage then.
    held_creature: usize,
    pub poke: Poke,
    /// The control that closing the hand would take.
    pub near: Option<Function>,
    /// What the ray points at, and how far away.
    pub aim: Option<(f32, Target)>,
    aimed_for: f32,
    since_swipe: f32,
    /// Seconds since the hand was closed, or was within reach of the console.
    since_work: f32,
    pub hint: SwipeHint,
    /// Which of the poses and buttons in [`Self::switches`] are on.
    switches: [bool; 6],
    pub is_holding_time: bool,
}

impl Arm {
    pub fn new(side: Side) -> Self {
        Self {
            side,
            tracker: Tracker::new(side),
            hand: None,
            seen: None,
            hold: None,
            held_for: 0.0,
            held_creature: 0,
            poke: Poke::default(),
            near: None,
            aim: None,
            aimed_for: 0.0,
            since_swipe: f32::INFINITY,
            since_work: f32::INFINITY,
            hint: SwipeHint::default(),
            switches: [false; 6],
            is_holding_time: false,
        }
    }

    /// Takes in the frame, and lets go if the hand has. True if it has just closed.
    pub fn sense(&mut self, gallery: &mut Gallery, input: &Input, dt: f32) -> bool {
        self.hand = self.tracker.update(input, &gallery.content.thresholds);
        self.seen =
            input.hand(self.side).cloned().or(self.seen.take()).filter(|_| self.hand.is_some());
        self.held_for += dt;
        self.since_swipe += dt;
        let is_closed = self.hand.as_ref().is_some_and(|hand| hand.closed);
        if let Some(hold) = self.hold.take_if(|_| !is_closed) {
            gallery.events.push(Event::Release { hand: self.side });
            if let (Hold::Poised { anchor, .. }, Some(_), false) =
                (hold, &self.hand, input.recentred)
            {
                anchor.aim.into_iter().for_each(|target| gallery.select(target, Some(self.side)));
            }
        }
        self.update_hint(gallery, dt);
        let has_closed = is_closed && self.hold.is_none();
        if self.hold.is_none() {
            self.look_for_targets(gallery, dt);
        }
        if has_closed {
            (self.held_for, self.held_creature) = (0.0, gallery.current);
            gallery.events.push(Event::Grab { hand: self.side });
        }
        has_closed
    }

    fn update_hint(&mut self, gallery: &mut Gallery, dt: f32) {
        let is_working = self.hand.as_ref().is_some_and(|hand| {
            hand.closed || gallery.console.distance(hand.fingertip) < AT_CONSOLE
        });
        self.since_work = if is_working { 0.0 } else { self.since_work + dt };
        if is_working {
            self.hint.cancel();
        }
        let reason = self.hint.advance(dt);
        gallery.events.extend(reason.map(|reason| Event::Hint { hand: self.side, reason }));
    }

    fn look_for_targets(&mut self, gallery: &Gallery, dt: f32) {
        let before = self.target();
        let hand = self.hand.as_ref();
        let near = hand.and_then(|hand| gallery.console.grasped([hand.point, hand.palm]));
        self.near = near.map(|control| control.function).filter(|_| !gallery.at_desk);
        let is_reaching = hand.is_some_and(|hand| {
            hand.source == Source::Joints && gallery.console.distance(hand.point) < WITHIN_REACH
        });
        let aim = hand.filter(|_| self.near.is_none()).and_then(|hand| gallery.target(hand.ray));
        self.aim =
            aim.filter(|it| !(is_reaching && matches!(it.1, Target::Control(_) | Target::Panel)));
        self.aimed_for =
            if before.is_some() && self.target() == before { self.aimed_for + dt } else { 0.0 };
    }

    pub fn target(&self) -> Option<Target> {
        self.aim.map(|(_, target)| target)
    }

    /// Decides what the hand that has just closed holds.
    pub fn take_hold(&mut self, gallery: &mut Gallery) {
        // A controller's nose has often pushed the button before the trigger is pulled.
        let is_spent = self.near.is_some_and(|button| self.poke.is_holding_down(button));
        let begin = |hand| Hold::begin(gallery, self.side, hand, self.target());
        self.hold = if is_spent { Some(Hold::Spent) } else { self.hand.as_ref().map(begin) };
    }

    pub fn act(&mut self, gallery: &mut Gallery) {
        self.drop_if_replaced(gallery);
        if let Some((hold, hand)) = self.hold.as_mut().zip(self.hand.as_ref()) {
            let is_returning = hand.shape == Shape::Fist && self.since_swipe < AFTER_SWIPE;
            if is_returning && matches!(hold, Hold::Poised { .. }) {
                *hold = Hold::Spent;
            }
            hold.follow(gallery, self.side, hand, self.held_for);
        }
        let finger = self.hand.as_ref().filter(|_| !gallery.at_desk);
        let poked = self.poke.update(&gallery.console, finger, gallery.head);
        if let Some(button) = poked.filter(|_| self.hold.is_none()) {
            gallery.press(button, Some(self.side));
        }
        let gesturing =
            self.hand.as_ref().filter(|hand| !gallery.console.is_under(hand.fingertip, AT_CONSOLE));
        // A hand that has let go of a dial may linger there, flat.
        let palm = gesturing.filter(|_| !self.near.is_some_and(Function::is_dial));
        let switches = self.switches(gallery, palm.and_then(|hand| hand.palm_held));
        if let Some(attempt) = self.hand.as_ref().and_then(|hand| hand.swipe) {
            self.handle_swipe(gallery, attempt);
        }
        self.is_holding_time = switches.contains(&(true, Action::HoldTime));
        for (was_on, (is_on, action)) in self.switches.iter_mut().zip(switches) {
            if is_on && !*was_on && !(action == Action::SummonConsole && gallery.dock.is_held) {
                gallery.act(action);
            }
            *was_on = is_on;
        }
    }

    fn handle_swipe(&mut self, gallery: &mut Gallery, attempt: SwipeAttempt) {
        let is_occupied =
            matches!(self.hold, Some(Hold::Dial { .. } | Hold::Sculpt { .. } | Hold::Together));
        let is_at_console = gallery.console.is_under(attempt.position, AT_CONSOLE);
        if is_occupied || is_at_console || self.aimed_for >= AIMING {
            return;
        }
        let Gestures { swipe_left, swipe_right, .. } = gallery.content.gestures;
        match attempt.outcome {
            Ok(direction) => {
                // A pinch that the tracker reported on the way must not drag on the way back.
                self.hold = self.hold.take().map(|_| Hold::Spent);
                self.since_swipe = 0.0;
                self.hint.cancel();
                gallery.events.push(Event::Swipe { hand: self.side, direction });
                gallery.act(if direction == Side::Left { swipe_left } else { swipe_right });
            }
            Err(reason) => {
                let is_bound = [swipe_left, swipe_right] != [Action::Nothing; 2];
                if is_bound && self.since_work > AFTER_WORK && self.since_swipe > AFTER_WORK {
                    self.hint.report_miss(reason, attempt.position);
                }
            }
        }
    }

    /// A key or the other hand may change the creature, and its dials with it.
    pub fn drop_if_replaced(&mut self, gallery: &Gallery) {
        if self.hold.is_some() && self.held_creature != gallery.current {
            self.hold = Some(Hold::Spent);
        }
    }

    /// Whatever is either on or off, with what it does.
    fn switches(&self, gallery: &Gallery, palm: Option<Vec3>) -> [(bool, Action); 6] {
        // From the eyes, because the hand may be inside the creature.
        let (head, layout) = (gallery.head, &gallery.layout);
        let to_creature = match layout.is_inside(head.position) {
            true => head.forward(),
            false => (layout.stage.centre - head.position).normalize_or_zero(),
        };
        let Controller { stick, primary, secondary, .. } =
            self.seen.as_ref().and_then(|seen| seen.controller).unwrap_or_default();
        let (palm, was_on) = (palm.unwrap_or_default(), self.switches);
        let gestures = &gallery.content.gestures;
        [
            (-stick.x > STICK.limit(was_on[0]), gestures.stick_left),
            (stick.x > STICK.limit(was_on[1]), gestures.stick_right),
            (primary, gestures.primary_button),
            (secondary, gestures.secondary_button),
            (palm.dot(to_creature) > PALM_COSINE.limit(was_on[4]), gestures.palm_forward),
            (palm.y > PALM_COSINE.limit(was_on[5]), gestures.palm_up),
        ]
    }

    /// The control that it holds, or is about to.
    pub fn touching(&self) -> Option<Function> {
        match (&self.hold, self.target()) {
            (Some(Hold::Dial { dial, .. }), _) => Some(*dial),
            (None | Some(Hold::Spent), Some(Target::Control(control))) => Some(control),
            (None | Some(Hold::Spent), _) => {
                self.poke.depth().map(|(button, _)| button).or(self.near)
            }
            _ => None,
        }
    }

    pub fn is_sculpting(&self) -> bool {
        matches!(self.hold, Some(Hold::Sculpt { .. }))
    }
}
