//! The map: a grid of small bodies over two parameters, with the named animals in their places.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3};

use super::Extent;
use crate::{
    content::{Creature, EMPTY_QUADRANT, Values},
    survey::{Sample, Site, Survey},
};

pub const SIDE: i32 = 7;
/// The width of a cell on the wall, in metres.
pub const PITCH: f32 = 0.36;
const SITES_PER_CELL: usize = 128;
const TRAIL_LENGTH: usize = 96;
const TRAIL_STEP: f32 = 0.02;
/// With each dial's range as 1.
const PULL_RANGE: f32 = 0.25;
/// Farther than this from every animal, with each dial's range as 1, is no animal's country.
const ANIMAL_RANGE: f32 = 0.55;

#[derive(Clone, Debug)]
pub struct Map {
    /// The parameters across and up.
    pub axes: [usize; 2],
    /// The axis that was turned less recently.
    older_axis: usize,
    pub cells: Vec<Cell>,
    /// Where the visitor has been, oldest first.
    pub trail: VecDeque<Values>,
    laid_out_for: Option<([usize; 2], Values)>,
    /// The bodies whose extents the cells hold.
    measured: Vec<Values>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// From the bottom left.
    pub place: IVec2,
    pub values: Values,
    pub preset: Option<usize>,
    /// Whether it lies in the Empty Quadrant.
    pub is_empty: bool,
    pub extent: Option<Extent>,
}

impl Map {
    pub fn new(creature: &Creature) -> Self {
        let dials = Vec::from_iter(creature.dials().map(|(index, _)| index).take(2));
        let axes = [dials[0], dials[dials.len() - 1]];
        Self {
            axes,
            older_axis: 0,
            cells: Vec::new(),
            trail: VecDeque::new(),
            laid_out_for: None,
            measured: Vec::new(),
        }
    }

    /// The last two parameters to be turned are the axes.
    pub fn note_turned(&mut self, parameter: usize) {
        let axis = self.axes.iter().position(|&it| it == parameter).unwrap_or(self.older_axis);
        (self.axes[axis], self.older_axis) = (parameter, 1 - axis);
    }

    /// Where the axes put a body, in cells.
    fn plot(&self, creature: &Creature, values: &Values) -> Vec2 {
        Vec2::from(self.axes.map(|axis| creature.parameters[axis].fraction(values[axis])))
            * (SIDE - 1) as f32
    }

    /// Where a body is shown, in cells. A named one stands in the middle of a cell, and draws the
    /// bodies that are like it along.
    pub fn locate(&self, creature: &Creature, values: &Values) -> Vec2 {
        let named = self.cells.iter().filter(|cell| cell.preset.is_some());
        let pulls = named.map(|cell| {
            let likeness = PULL_RANGE / (distance(creature, values, &cell.values) + 1e-4) - 1.0;
            let shift = cell.place.as_vec2() - self.plot(creature, &cell.values);
            shift.extend(1.0) * likeness.max(0.0).powi(2)
        });
        let pull = pulls.sum::<Vec3>();
        self.plot(creature, values) + pull.truncate() / (1.0 + pull.z)
    }

    /// The parameters off the axes are the visitor's own, except where an animal stands.
    pub fn update(&mut self, creature: &Creature, shown: Values) {
        if self.trail.back().is_none_or(|last| distance(creature, last, &shown) > TRAIL_STEP) {
            self.trail.drain(..self.trail.len().saturating_sub(TRAIL_LENGTH));
            self.trail.push_back(shown);
        }
        if self.laid_out_for.replace((self.axes, shown)) == Some((self.axes, shown)) {
            return;
        }
        let last = (SIDE - 1) as f32;
        let cells = (0..SIDE * SIDE).map(|index| {
            let (place, mut values) = (IVec2::new(index % SIDE, index / SIDE), shown);
            for (axis, steps) in self.axes.into_iter().zip(place.to_array()) {
                let parameter = &creature.parameters[axis];
                values[axis] =
                    parameter.clamp(parameter.min + parameter.span() * steps as f32 / last);
            }
            let extent = self.cells.get(index as usize).and_then(|cell| cell.extent);
            Cell { place, values, preset: None, is_empty: false, extent }
        });
        let mut cells = Vec::from_iter(cells);
        for preset in (0..creature.presets.len()).filter(|&it| creature.is_on_the_dials(it)) {
            let values = creature.preset_values(preset);
            let spot = self.plot(creature, &values);
            let off = |cell: &Cell| cell.place.as_vec2().distance(spot);
            let free = cells.iter_mut().filter(|cell| cell.preset.is_none());
            if let Some(cell) = free.min_by(|a, b| off(a).total_cmp(&off(b))) {
                (cell.values, cell.preset) = (values, Some(preset));
            }
        }
        let is_empty_quadrant = |preset: usize| creature.presets[preset].name == EMPTY_QUADRANT;
        let empty =
            cells.iter().find(|cell| cell.preset.is_some_and(is_empty_quadrant)).map(|it| it.place);
        for cell in &mut cells {
            let is_near = empty.is_some_and(|place| (cell.place - place).abs().max_element() <= 1);
            cell.is_empty = is_near && cell.preset.is_none_or(is_empty_quadrant);
        }
        self.cells = cells;
    }

    /// The cell at a point of the wall, whose middle is the origin.
    pub fn cell_at(at: Vec2) -> Option<usize> {
        let place = (at / PITCH + SIDE as f32 / 2.0).floor().as_ivec2();
        (place.min_element() >= 0 && place.max_element() < SIDE)
            .then(|| (place.y * SIDE + place.x) as usize)
    }

    /// Measures every cell at once, if any has changed.
    pub fn survey(&self, index: usize, creature: &Creature) -> Option<Survey> {
        let settings = Vec::from_iter(self.cells.iter().map(|cell| cell.values));
        (settings != self.measured).then(|| {
            let one = Extent::survey(index, creature, creature.defaults(), SITES_PER_CELL);
            let each = |setting| one.sites.iter().map(move |&site| Site { setting, ..site });
            let sites = (0..settings.len() as u32).flat_map(each).collect();
            Survey { settings, sites, ..one }
        })
    }

    pub fn observe(&mut self, survey: &Survey, samples: &[Sample]) {
        for (cell, samples) in
            self.cells.iter_mut().zip(samples.chunks(samples.len() / survey.settings.len()))
        {
            cell.extent = Extent::measure(samples);
        }
        self.measured.clone_from(&survey.settings);
    }
}

/// Whether a parameter that has no dial is away from its default. No animal has such a body.
pub fn is_off_the_dials(creature: &Creature, values: &Values) -> bool {
    let mut pairs = creature.parameters.iter().zip(values);
    pairs.any(|(parameter, &value)| !parameter.dial && value != parameter.default)
}

/// `None` where no animal lives.
pub fn nearest_animal(creature: &Creature, values: &Values) -> Option<usize> {
    let presets = (0..creature.presets.len()).filter(|&preset| creature.is_on_the_dials(preset));
    let distances = presets.map(|it| (distance(creature, values, &creature.preset_values(it)), it));
    let (distance, preset) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_near = distance < ANIMAL_RANGE && !is_off_the_dials(creature, values);
    (is_near && creature.is_animal(preset)).then_some(preset)
}

/// With each dial's range as 1.
pub fn distance(creature: &Creature, a: &Values, b: &Values) -> f32 {
    creature
        .dials()
        .map(|(i, parameter)| ((a[i] - b[i]) / parameter.span()).powi(2))
        .sum::<f32>()
        .sqrt()
}
