//! The exhibit's logic: from [`Input`] to [`Event`]s and a [`Scene`](crate::scene::Scene).
//!
//! It is pure. Time comes with the input, and what it must know of a formula it asks for with a
//! [`Question`], which the host answers a frame later. So it outlives any session or device, and a
//! recorded visit replays exactly.

mod arm;
mod attend;
mod coach;
mod dock;
mod extent;
mod follower;
mod gallery;
mod gaze;
mod handover;
mod hint;
mod hold;
mod layout;
mod map;
mod presence;
mod sculpt;
mod specimen;
mod target;
mod tone;
pub mod view;
mod visit;
mod wearer;

use std::{mem, sync::Arc};

pub use extent::{Extent, Stage};
use glam::{Affine3A, Vec3};
pub use presence::Presence;
pub use tone::Tone;

use self::{arm::Arm, coach::Coach, gallery::Gallery, gaze::Gaze, hold::Hold, layout::Layout};
use crate::{
    content::{Content, Settings},
    event::{ControlKind, ControlState, Event, State},
    gesture::Ray,
    input::{Input, Pose, Side},
    survey::{Sample, Survey},
    widget::Function,
};

/// After a stall the exhibit goes on from where it was.
const LONGEST_FRAME: f64 = 0.25;
/// A second hand that closes within this many seconds makes a two-handed grab.
const TOGETHER: f32 = 0.2;

pub struct Exhibit {
    gallery: Gallery,
    arms: [Arm; 2],
    gaze: Gaze,
    coach: Coach,
    handover: handover::HandoverDetector,
    /// Only in a kiosk.
    visit: Option<visit::Visit>,
    has_started: bool,
    /// Whether the room has been laid out for whoever wears the headset now.
    has_visitor: bool,
    /// Where both hands were, while they hold together.
    together: Option<[Vec3; 2]>,
    /// Whether the hands' changes since they were last idle can be undone.
    has_remembered: bool,
    was_stopped: bool,
    /// The console that the last `state` event described.
    announced: Option<(usize, Affine3A)>,
}

/// A survey, and who wants it.
pub struct Question {
    pub survey: Survey,
    /// The others only serve the picture.
    pub affects_events: bool,
    asker: Asker,
}

enum Asker {
    Hand(usize),
    Framing,
    Map,
}

impl Exhibit {
    pub fn new(content: Arc<Content>, creature: usize, preset: Option<usize>) -> Self {
        Self {
            gallery: Gallery::new(content, creature, preset),
            arms: Side::BOTH.map(Arm::new),
            gaze: Gaze::default(),
            coach: Coach::new(),
            handover: Default::default(),
            visit: None,
            has_started: false,
            has_visitor: false,
            together: None,
            has_remembered: false,
            was_stopped: false,
            announced: None,
        }
    }

    /// Takes new content, and keeps whatever of the visit still makes sense in it.
    pub fn reload(&mut self, content: Arc<Content>) {
        self.gallery.reload(content);
        self.arms
            .iter_mut()
            .filter_map(|arm| arm.hold.as_mut())
            .for_each(|hold| *hold = Hold::Spent);
        self.announced = None;
    }

    pub fn content(&self) -> &Arc<Content> {
        &self.gallery.content
    }

    /// The last pose known.
    pub fn head(&self) -> Pose {
        self.gallery.head
    }

    pub fn settings(&self) -> &Settings {
        &self.gallery.settings
    }

    pub fn update(&mut self, input: Input) -> Vec<Event> {
        let is_attended = self.visit.is_some() || !input.staff.is_empty();
        let input = input.validated();
        self.follow_handover(&input);
        let events = if is_attended { self.attend(input) } else { self.play(input) };
        self.handover.observe_events(&events);
        events
    }

    fn play(&mut self, mut input: Input) -> Vec<Event> {
        let elapsed = input.t - mem::replace(&mut self.gallery.now, input.t);
        let is_running = mem::replace(&mut self.has_started, true) && elapsed > 0.0;
        let dt = if is_running { elapsed.min(LONGEST_FRAME) as f32 } else { 0.0 };

        if let Some(settings) = input.settings.take() {
            self.apply(settings);
        }
        self.place(&input, dt);
        if !self.has_visitor {
            (input.left, input.right) = (None, None);
        }
        input.actions.iter().for_each(|&action| self.gallery.act(action));
        self.use_hands(&input, dt);
        if self.gallery.settings.gaze
            && self.has_visitor
            && self.arms.iter().all(|arm| arm.hold.is_none())
        {
            self.undoably(|this| this.gaze.update(&mut this.gallery, dt));
        } else {
            self.gaze = Gaze::default();
        }

        self.arms.iter_mut().for_each(|arm| arm.drop_if_replaced(&self.gallery));

        let (is_stopped, is_sculpted) =
            (self.is_stopped(), self.arms.iter().any(Arm::is_sculpting));
        if mem::replace(&mut self.was_stopped, is_stopped) != is_stopped {
            self.gallery.events.push(Event::Pause { paused: is_stopped });
        }
        self.gallery.advance(dt, is_stopped, is_sculpted);
        self.announce_console();
        if self.has_visitor {
            let is_on_a_dial = self.dial_in_use().is_some();
            let is_busy = self.holds().next().is_some() || self.gallery.at_desk;
            self.coach.update(&self.gallery.events, is_on_a_dial, is_busy, dt);
        }
        mem::take(&mut self.gallery.events)
    }

    fn apply(&mut self, settings: Settings) {
        let gallery = &mut self.gallery;
        let Ok(language) = settings
            .validate(&gallery.content.words)
            .and(gallery.content.words.find(&settings.language))
        else {
            return;
        };
        if settings.language != gallery.settings.language {
            gallery.choose_language(language);
        }
        self.has_visitor &= settings.seated == gallery.settings.seated;
        gallery.settings = settings;
    }

    /// Lays the room out for a new visitor, and keeps the console with one who is here.
    fn place(&mut self, input: &Input, dt: f32) {
        let gallery = &mut self.gallery;
        gallery.at_desk = input.at_desk;
        self.has_visitor &= !input.absent && !input.recentred;
        let Some(head) = input.head else { return };
        gallery.head = head;
        let is_new = !self.has_visitor;
        if is_new {
            gallery.layout = match gallery.placement.filter(|_| !gallery.settings.seated) {
                Some(placement) => Layout::placed(head, placement),
                None => Layout::for_visitor(head, input.bounds, gallery.settings.seated),
            };
            self.has_visitor = !input.absent;
            self.handover.record_layout(head, input.t);
            self.announced = None;
        }
        let is_in_use = self.arms.iter().any(|arm| arm.hold.is_some() || arm.touching().is_some());
        let is_in_the_way = || gallery.layout.hides(&gallery.console, head.position);
        let is_left_behind =
            gallery.dock.is_left_behind(head.position, is_in_use, is_in_the_way, dt);
        gallery.layout.is_on_screen = input.at_desk;
        if input.at_desk {
            gallery.console.world_from_console = layout::console_on_screen(head);
        } else if is_new || (is_left_behind && !gallery.layout.is_inside(head.position)) {
            gallery.bring_console(gallery.layout.yaw_toward_creature(head));
        }
        if is_new || input.at_desk {
            gallery.dock.drawn = gallery.console.world_from_console;
        }
    }

    fn use_hands(&mut self, input: &Input, dt: f32) {
        for index in [0, 1] {
            if self.arms[index].sense(&mut self.gallery, input, dt) {
                self.close_hand(index);
            }
        }
        self.gallery.dock.is_held = self.held_dial().is_some();
        self.undoably(|this| {
            this.arms.iter_mut().for_each(|arm| arm.act(&mut this.gallery));
            this.move_together();
        });
    }

    fn close_hand(&mut self, index: usize) {
        let [arm, other] = self.arms.get_disjoint_mut([index, 1 - index]).expect("two arms");
        let is_on_control = arm.touching().is_some();
        let other_is_free = match other.hold {
            Some(Hold::Poised { .. } | Hold::Together) => true,
            Some(Hold::Reaching(_) | Hold::Sculpt { .. } | Hold::Moving { .. }) => {
                other.held_for <= TOGETHER
            }
            _ => false,
        };
        if other_is_free && !is_on_control {
            (arm.hold, other.hold) = (Some(Hold::Together), Some(Hold::Together));
        } else {
            arm.take_hold(&mut self.gallery);
        }
    }

    fn move_together(&mut self) {
        let hands = self.arms.each_ref().map(|arm| {
            arm.hand.as_ref().filter(|hand| hand.steady && matches!(arm.hold, Some(Hold::Together)))
        });
        let points = hands[0].zip(hands[1]).map(|(left, right)| [left.point, right.point]);
        if let Some((before, after)) = mem::replace(&mut self.together, points).zip(points) {
            self.gallery.move_together(before, after);
        }
    }

    /// All that one grab changes is one step for Undo.
    fn undoably(&mut self, work: impl FnOnce(&mut Self)) {
        let is_engaged =
            self.holds().any(|hold| !matches!(hold, Hold::Spent)) || self.gaze.dial().is_some();
        let (creature, before) = (self.gallery.current, self.gallery.specimen().values);
        work(self);
        self.has_remembered &= is_engaged;
        let specimen = &mut self.gallery.specimens[creature];
        if is_engaged && !self.has_remembered && specimen.values != before {
            specimen.remember(before);
            self.has_remembered = true;
        }
    }

    fn announce_console(&mut self) {
        let gallery = &self.gallery;
        // On a screen the console moves with every step of the camera.
        let place =
            if gallery.at_desk { Affine3A::IDENTITY } else { gallery.console.world_from_console };
        let console = Some((gallery.current, place));
        if self.has_visitor && mem::replace(&mut self.announced, console) != console {
            self.gallery.events.push(self.state());
        }
    }

    fn holds(&self) -> impl Iterator<Item = &Hold> {
        self.arms.iter().filter_map(|arm| arm.hold.as_ref())
    }

    fn is_stopped(&self) -> bool {
        self.gallery.is_paused
            || self.arms.iter().any(|arm| arm.is_holding_time || arm.is_sculpting())
    }

    /// Whether a click along this ray would do anything but sculpt.
    pub fn has_target(&self, ray: Ray) -> bool {
        self.gallery.target(ray).is_some()
    }

    fn held_dial(&self) -> Option<Function> {
        self.holds()
            .find_map(|it| if let Hold::Dial { dial, .. } = it { Some(*dial) } else { None })
    }

    /// By a hand or by the gaze.
    fn dial_in_use(&self) -> Option<Function> {
        self.held_dial().or(self.gaze.dial())
    }

    /// What it wants to know. Answer before the next [`update`](Self::update), or not at all.
    pub fn questions(&self) -> Vec<Question> {
        let gallery = &self.gallery;
        let ask = |asker, survey: Option<Survey>| {
            let survey = survey?;
            let affects_events = survey.creature == gallery.current && !matches!(asker, Asker::Map);
            Some(Question { survey, affects_events, asker })
        };
        let framing = gallery.specimens.iter().enumerate().filter_map(|(index, specimen)| {
            let (creature, values) = (&gallery.content.creatures[index], specimen.shown());
            let is_stale = specimen.measured.is_none_or(|(measured, _)| measured != values);
            ask(
                Asker::Framing,
                is_stale.then(|| Extent::survey(index, creature, values, Extent::SITES)),
            )
        });
        let hands =
            self.arms.iter().enumerate().filter_map(|(index, arm)| {
                ask(Asker::Hand(index), arm.hold.as_ref()?.survey(gallery))
            });
        let map = ask(Asker::Map, gallery.map.survey(gallery.current, gallery.creature()));
        framing.chain(hands).chain(map).collect()
    }

    /// The events that follow come with the next update.
    pub fn answer(&mut self, Question { survey, asker, .. }: &Question, samples: &[Sample]) {
        match *asker {
            Asker::Framing => {
                let specimen = &mut self.gallery.specimens[survey.creature];
                specimen.measured = Some((survey.settings[0], Extent::measure(samples)));
                specimen.reframe(0.0);
            }
            Asker::Map => self.gallery.map.observe(survey, samples),
            Asker::Hand(index) => self.undoably(|Self { arms, gallery, .. }| {
                let Arm { hold, side, .. } = &mut arms[index];
                hold.iter_mut().for_each(|hold| hold.observe(gallery, *side, survey, samples));
            }),
        }
    }

    pub fn state(&self) -> Event {
        let gallery = &self.gallery;
        let (creature, specimen) = (gallery.creature(), gallery.specimen());
        let controls =
            gallery.console.controls.iter().filter(|_| self.has_visitor).map(|control| {
                let (position, axis) = gallery.console.centre_and_axis(control);
                let kind = if control.function.is_dial() {
                    ControlKind::Dial
                } else {
                    ControlKind::Button
                };
                ControlState { id: control.id.clone(), kind, position, axis }
            });
        Event::State(Box::new(State {
            creature: creature.id.clone(),
            preset: specimen.preset.map(|preset| creature.presets[preset].name.clone()),
            paused: self.is_stopped(),
            values: creature
                .parameters
                .iter()
                .map(|it| it.id.clone())
                .zip(specimen.values)
                .collect(),
            controls: controls.collect(),
            time: Some(specimen.clock / creature.rate(&specimen.values))
                .filter(|it| it.is_finite())
                .unwrap_or(0.0),
            stage: gallery.layout.stage.centre,
            size: gallery.size.exp2(),
            world_from_formula: gallery.world_from_formula(),
        }))
    }
}
