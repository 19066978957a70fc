//! Seeded places in a creature's morphospace, and their points.

use std::{cell::RefCell, fmt, rc::Rc};

use glam::{Vec2, Vec3};
use morphospace::{
    content::{Content, Creature, Values},
    gpu::Gpu,
    render::Probe,
    survey::{Form, Sample, Site, Survey},
};

use crate::support::content;

const BODIES: usize = 64;

/// `a`, `b` and `t`.
pub type At = (f32, f32, f32);

pub struct Lab {
    creature: Creature,
    probe: RefCell<Probe>,
    random: RefCell<fastrand::Rng>,
}

#[derive(Clone)]
pub struct Body {
    lab: Rc<Lab>,
    values: Values,
}

impl Lab {
    pub fn new(id: &str) -> Rc<Self> {
        Self::of(&content(), id)
    }

    pub fn of(content: &Content, id: &str) -> Rc<Self> {
        let creature = content.creatures[content.creature(id).unwrap()].clone();
        let mut probe = Probe::new(&Gpu::headless().unwrap(), &content.files).unwrap();
        probe.prepare(0, &creature).unwrap();
        Rc::new(Self { creature, probe: probe.into(), random: fastrand::Rng::with_seed(1).into() })
    }

    pub fn preset(self: &Rc<Self>, name: &str) -> Body {
        let values = self.creature.preset_values(self.creature.preset(name).unwrap());
        Body { lab: self.clone(), values }
    }

    /// Default forms. Formulas fail at the ends of their ranges, so a third of the dials stand there.
    pub fn bodies(self: Rc<Self>) -> impl Iterator<Item = Body> {
        (0..BODIES).map(move |_| {
            let mut body = Body { lab: self.clone(), values: self.creature.defaults() };
            for (index, dial) in self.creature.dials() {
                body.values[index] = dial.clamp(dial.min + dial.span() * (1.5 * body.lot() - 0.25));
            }
            body
        })
    }
}

impl Body {
    pub fn get(&self, id: &str) -> f32 {
        self.values[self.lab.creature.parameter(id).unwrap()]
    }

    pub fn with(&self, id: &str, value: f32) -> Self {
        let mut body = self.clone();
        body.values[self.lab.creature.parameter(id).unwrap()] = value;
        body
    }

    /// The next seeded number in [0, 1).
    pub fn lot(&self) -> f32 {
        self.lab.random.borrow_mut().f32()
    }

    /// The next seeded time.
    pub fn moment(&self) -> f32 {
        self.lot() * self.lab.creature.clock.period as f32
    }

    /// Seeded places and times.
    pub fn anywhere(&self, count: usize) -> Vec<At> {
        (0..count).map(|_| (self.lot(), self.lot(), self.moment())).collect()
    }

    /// What `sample` prints.
    pub fn at<const N: usize>(&self, part: &str, places: [At; N]) -> [Vec3; N] {
        self.formula(part, places).try_into().unwrap()
    }

    pub fn formula(&self, part: &str, places: impl IntoIterator<Item = At>) -> Vec<Vec3> {
        self.survey(Form::Formula, self.sites(part, places)).iter().map(|it| it.position).collect()
    }

    pub fn drawn(&self, part: &str, places: impl IntoIterator<Item = At>) -> Vec<Sample> {
        self.survey(Form::Drawn, self.sites(part, places))
    }

    /// The mean light.
    pub fn light(&self, part: &str, places: impl IntoIterator<Item = At>) -> Vec3 {
        let samples = self.drawn(part, places);
        samples.iter().map(|it| it.light).sum::<Vec3>() / samples.len() as f32
    }

    pub fn survey(&self, form: Form, sites: Vec<Site>) -> Vec<Sample> {
        let survey = Survey { creature: 0, form, settings: vec![self.values], sites };
        self.lab.probe.borrow_mut().run(&survey).unwrap().to_vec()
    }

    #[track_caller]
    pub fn assert_near(&self, found: f32, wanted: f32, tolerance: f32) {
        assert!((found - wanted).abs() <= tolerance, "{self}: {found} is not {wanted}");
    }

    fn sites(&self, part: &str, places: impl IntoIterator<Item = At>) -> Vec<Site> {
        let part = self.lab.creature.part(part).unwrap() as u32;
        let site = |(a, b, clock)| Site { at: Vec2::new(a, b), part, setting: 0, clock };
        places.into_iter().map(site).collect()
    }
}

/// As the arguments that `render` takes, so that a failure can be looked at.
impl fmt::Display for Body {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Creature { id, parameters, .. } = &self.lab.creature;
        write!(out, "{id}")?;
        let mut settings = parameters.iter().zip(self.values);
        settings.try_for_each(|(parameter, value)| write!(out, " --set {}={value}", parameter.id))
    }
}

/// The middles of `count` equal steps from 0 to 1.
pub fn steps(count: usize) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |step| (step as f32 + 0.5) / count as f32)
}

/// The size of the box round these points.
pub fn breadth(points: impl IntoIterator<Item = Vec3>) -> Vec3 {
    let grow = |(low, high): (Vec3, Vec3), point| (low.min(point), high.max(point));
    let (low, high) = points.into_iter().fold((Vec3::MAX, Vec3::MIN), grow);
    high - low
}
