//! Evaluates a creature all over its morphospace, and says what a visitor would find wrong.

use anyhow::{Result, anyhow};
use glam::Vec3;

use crate::{
    content::{Content, Creature, EMPTY_QUADRANT, Values},
    exhibit::Extent,
    render::Probe,
    survey::{Form, Sample, Site, Survey},
};

const FEWEST_DIALS: usize = 3;
/// For each setting of the dials.
const SITES: usize = 1024;
/// Settings chosen at random: as many inside the morphospace as at its corners.
const EXCURSIONS: usize = 48;
/// A point has moved if it went this part of the creature's size.
const MOVE: f32 = 0.004;
/// Rounding may send this share of the points to a neighbouring strand.
const STRAYS: f32 = 0.01;

/// Each fault is a line that starts with its place.
pub fn faults(content: &Content, index: usize, probe: &mut Probe) -> Result<Vec<String>> {
    let creature = &content.creatures[index];
    probe.prepare(index, creature)?;
    let mut bench = Bench { probe, index, creature };
    let places = places(creature);
    if let Some(fault) = bench.unseen(&places)? {
        return Ok(vec![format!("{}: {fault}", content.files.name(&creature.glsl_path()))]);
    }
    let mut faults = Vec::new();
    let dials = creature.dials().count();
    if dials < FEWEST_DIALS {
        faults.push(format!("`parameters` has {dials} dials; give it at least {FEWEST_DIALS}"));
    }
    if creature.presets.iter().all(|preset| preset.name != EMPTY_QUADRANT) {
        faults
            .push(format!("`presets` lacks \"{EMPTY_QUADRANT}\": a body that nature has not made"));
    }
    faults.extend(bench.idle_dials(&places)?);
    faults.extend(bench.jump(&places)?);
    let manifest = content.files.source(&creature.manifest_path())?;
    Ok(faults.into_iter().map(|fault| manifest.locate(anyhow!(fault)).to_string()).collect())
}

/// The defaults, the presets, the ends of each dial, and then some of everywhere else.
fn places(creature: &Creature) -> Vec<Values> {
    let (defaults, mut rng) = (creature.defaults(), fastrand::Rng::with_seed(1));
    let mut places = vec![defaults];
    places.extend((0..creature.presets.len()).map(|preset| creature.preset_values(preset)));
    for (index, dial) in creature.dials() {
        places.extend([dial.min, dial.max].map(|end| with(defaults, index, end)));
    }
    for excursion in 0..2 * EXCURSIONS {
        places.push(creature.dials().fold(defaults, |values, (index, dial)| {
            let fraction = if excursion % 2 == 0 { rng.f32() } else { rng.f32().round() };
            with(values, index, dial.clamp(dial.min + fraction * dial.span()))
        }));
    }
    places
}

fn with(mut values: Values, index: usize, value: f32) -> Values {
    values[index] = value;
    values
}

struct Bench<'a> {
    probe: &'a mut Probe,
    index: usize,
    creature: &'a Creature,
}

impl Bench<'_> {
    /// The same sites every time. `clock` is given a moment in the period, and may change it.
    fn sample(
        &mut self,
        values: Values,
        form: Form,
        clock: impl Fn(f32) -> f32,
    ) -> Result<Vec<(Site, Sample)>> {
        let mut survey =
            Survey { form, ..Extent::survey(self.index, self.creature, values, SITES) };
        survey.sites.iter_mut().for_each(|site| site.clock = clock(site.clock));
        let samples = self.probe.run_checked(&survey, self.creature)?;
        Ok(survey.sites.iter().copied().zip(samples.iter().copied()).collect())
    }

    fn drawn(&mut self, values: Values, clock: impl Fn(f32) -> f32) -> Result<Vec<Sample>> {
        Ok(self.sample(values, Form::Drawn, clock)?.into_iter().map(|(_, it)| it).collect())
    }

    fn unseen(&mut self, places: &[Values]) -> Result<Option<String>> {
        for (&values, form) in places.iter().flat_map(|it| [(it, Form::Drawn), (it, Form::Formula)])
        {
            let (samples, setting) =
                (self.sample(values, form, |t| t)?, self.creature.describe_values(&values));
            let is_broken = |it: &Sample| !(it.position.is_finite() && it.light.is_finite());
            if let Some((site, _)) = samples.iter().find(|(_, sample)| is_broken(sample)) {
                let (part, [a, b]) = (&self.creature.parts[site.part as usize].id, site.at.into());
                let (function, t) = (if form == Form::Drawn { "_point" } else { "" }, site.clock);
                return Ok(Some(format!(
                    "{part}{function}({a}, {b}) is not finite at t = {t} with {setting}; look for a \
                     division by 0, or a root or log below 0"
                )));
            }
            if form == Form::Drawn && !samples.iter().any(|(_, sample)| sample.is_lit()) {
                return Ok(Some(format!("no point has any light with {setting}")));
            }
        }
        Ok(None)
    }

    /// A dial may matter only in one region, so each is tried from several.
    fn idle_dials(&mut self, places: &[Values]) -> Result<Vec<String>> {
        let creature = self.creature;
        let mut idle = Vec::new();
        'dials: for (index, dial) in creature.dials() {
            let is_rate = creature.clock.rate.as_ref() == Some(&dial.id);
            for &values in places.iter().take(1 + creature.presets.len()).chain(places.last()) {
                let before = self.drawn(with(values, index, dial.min), |t| t)?;
                for fraction in [1.0, 0.382] {
                    let after = match is_rate {
                        true => self.drawn(with(values, index, dial.min), |t| 0.618 * t)?,
                        false => self
                            .drawn(with(values, index, dial.min + fraction * dial.span()), |t| t)?,
                    };
                    if changed(&before, &after, is_rate) > STRAYS {
                        continue 'dials;
                    }
                }
            }
            let cause = match is_rate {
                true => "is the clock's rate, but nothing changes with t".into(),
                false => format!(
                    "changes neither shape nor clock; use {} in a position",
                    dial.id.to_uppercase()
                ),
            };
            idle.push(format!("`parameters.{}` {cause}", dial.id));
        }
        Ok(idle)
    }

    /// The clock wraps, so the moments just after the period must look like those just after 0.
    fn jump(&mut self, places: &[Values]) -> Result<Option<String>> {
        let period = self.creature.clock.period as f32;
        for &values in places {
            let start = self.drawn(values, |t| 0.1 * t)?;
            let share = changed(&start, &self.drawn(values, |t| period + 0.1 * t)?, true);
            if share > 2.0 * STRAYS {
                return Ok(Some(format!(
                    "`clock.period` does not loop: after {period}, {:.0}% of the points differ with \
                     {}; every wave in t must fit it a whole number of times",
                    100.0 * share,
                    self.creature.describe_values(&values)
                )));
            }
        }
        Ok(None)
    }
}

/// The share of the points in sight that moved, came or went.
fn changed(before: &[Sample], after: &[Sample], light_counts: bool) -> f32 {
    let size = Extent::measure(before).map_or(0.0, |it| it.radius.max(it.half_height));
    let brightness =
        before.iter().map(|it| it.light.max_element()).sum::<f32>() / before.len() as f32;
    let pairs = Vec::from_iter(before.iter().zip(after).filter(|(a, b)| a.is_lit() || b.is_lit()));
    let differs = |(a, b): &&(&Sample, &Sample)| {
        let slack = 0.1 * (Vec3::max(a.light, b.light).max_element() + brightness);
        a.position.distance(b.position) > MOVE * size
            || a.is_lit() != b.is_lit() && !light_counts
            || light_counts && (a.light - b.light).abs().max_element() > slack
    };
    pairs.iter().filter(differs).count() as f32 / pairs.len().max(1) as f32
}
