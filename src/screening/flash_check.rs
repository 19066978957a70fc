//! Finds where the flash limiter would have to act on a creature, by analyzing unlimited frames.

use std::{f32::consts::FRAC_PI_2, iter, sync::Arc};

use anyhow::{Result, ensure};
use glam::{Affine3A, UVec2, Vec3};

use super::{EyeField, FlashAnalyzer, FlashScore, Scenario, Viewpoint, Visitor};
use crate::{
    content::{Content, Creature, Values},
    exhibit::{
        Extent, Stage,
        view::{self, Body},
    },
    gpu::Gpu,
    host::{
        Drawing, Surveyor,
        headless::{FORMAT, Studio},
    },
    input::Pose,
    render::{Eye, Setup},
    scene::{Cloud, Scene},
};

/// The visitor's view. A pixel is at most 0.8° wide, and the least area that can fail is 4.4° wide.
const VIEW_SIZE: UVec2 = UVec2::splat(80);
const VIEW_DEGREES: f32 = 58.0;
const VIEW_POINT_COUNT: u32 = 200_000;
const MEAN_FRAME_SECONDS: f64 = 1.0 / 24.0;
const TRIAL_SECONDS: f64 = 1.4;
const TURN_RADIANS_PER_SECOND: f32 = FRAC_PI_2;

/// The search draws every body in a tile of one frame. Its few points add grain, so the view from
/// the console must confirm what it finds.
const TILE_SIZE: UVec2 = UVec2::splat(64);
const TILE_METERS: f32 = 2.0;
const TILE_POINT_COUNT: u32 = 8192;
/// The tiles are seen from this far, so that perspective is the same for all of them.
const TILE_DISTANCE_METERS: f32 = 100.0;
const MIN_SUSPECT_SCORE: f32 = 0.8;
const MAX_SEARCH_SECONDS: f64 = 120.0;

/// The generator of the 12-run Plackett-Burman design. Its rotations and the zero row contain every
/// combination of the ends of any three dials.
const CORNER_GENERATOR: [u8; 11] = [1, 1, 0, 1, 1, 1, 0, 0, 0, 1, 0];

/// Each finding is a sentence for the author.
#[derive(Debug, Default)]
pub struct FlashFindings {
    /// The creature needs the limiter while nobody touches it.
    pub faults: Vec<String>,
    /// The creature needs the limiter while a visitor uses it.
    pub notes: Vec<String>,
}

pub struct FlashChecker {
    gpu: Arc<Gpu>,
    content: Arc<Content>,
    surveyor: Surveyor,
    view: Studio,
    view_field: EyeField,
}

/// A setting of the dials, with the creature's bounds at that setting.
#[derive(Clone, Copy)]
struct MeasuredBody {
    body: Body,
    extent: Extent,
}

impl FlashChecker {
    pub fn new(gpu: &Arc<Gpu>, content: &Content) -> Result<Self> {
        let mut content = content.clone();
        // Staff can switch these at any time.
        (content.settings.calm, content.settings.seated) = (false, false);
        let setup = Drawing::default().setup(gpu, FORMAT, 1);
        Ok(Self {
            gpu: gpu.clone(),
            surveyor: Surveyor::new(gpu, &content)?,
            view: Studio::new(gpu, &content.files, setup, VIEW_SIZE)?,
            view_field: EyeField::new(build_eye(Pose::default(), VIEW_SIZE), VIEW_SIZE),
            content: Arc::new(content),
        })
    }

    pub fn check_creature(&mut self, creature_index: usize) -> Result<FlashFindings> {
        let content = self.content.clone();
        let creature = &content.creatures[creature_index];
        self.view.renderer.prepare(creature_index, creature)?;
        self.surveyor.probe.prepare(creature_index, creature)?;
        let mut findings = FlashFindings::default();

        let bodies = self.measure_bodies(creature_index)?;
        let speeds =
            bodies.iter().map(|measured| compute_clock_speed(creature, measured.body).abs());
        let slowest_speed = speeds.filter(|&speed| speed > 0.0).fold(f64::INFINITY, f64::min);
        let period_seconds = creature.clock.period / slowest_speed;
        if period_seconds > MAX_SEARCH_SECONDS {
            findings.notes.push(format!(
                "a period takes {period_seconds:.0} s, and only the first {MAX_SEARCH_SECONDS} s were screened for flashes"
            ));
        }
        let search_seconds = period_seconds.min(MAX_SEARCH_SECONDS) + TRIAL_SECONDS;
        for (suspect, end_seconds) in self.find_suspects(&bodies, search_seconds)? {
            let start_seconds = (end_seconds - TRIAL_SECONDS).max(0.0);
            let score = self.score_untouched(suspect, start_seconds)?;
            if !score.is_safe() {
                let clock = advance_body(creature, suspect.body, start_seconds).clock;
                let setting = creature.describe_values(&suspect.body.values);
                findings
                    .faults
                    .push(format!("untouched, from t = {clock:.1} with {setting}, {score}"));
            }
        }

        for scenario in list_ordinary_uses(creature) {
            let score = self.score_scenario(creature_index, &scenario)?;
            if !score.is_safe() {
                findings.notes.push(format!("the flash limiter acts {}: {score}", scenario.name));
            }
        }
        Ok(findings)
    }

    /// Measures the defaults, the presets and the corners, leaving out any that cannot be seen.
    fn measure_bodies(&mut self, creature_index: usize) -> Result<Vec<MeasuredBody>> {
        let creature = &self.content.creatures[creature_index];
        let mut bodies = Vec::new();
        for values in list_settings(creature) {
            let survey = Extent::survey(creature_index, creature, values, Extent::SITES);
            let extent = Extent::measure(self.surveyor.probe.run(&survey)?);
            let body = Body { creature: creature_index, values, clock: 0.0 };
            bodies.extend(extent.map(|extent| MeasuredBody { body, extent }));
        }
        ensure!(!bodies.is_empty(), "no point of `{}` has any light", creature.id);
        Ok(bodies)
    }

    /// Runs all `bodies` for `seconds`. Returns those that seem to flash, each with its worst time.
    fn find_suspects(
        &self,
        bodies: &[MeasuredBody],
        seconds: f64,
    ) -> Result<Vec<(MeasuredBody, f64)>> {
        let creature_index = bodies[0].body.creature;
        let creature = &self.content.creatures[creature_index];
        let size = TILE_SIZE.with_y(TILE_SIZE.y * bodies.len() as u32);
        let setup = Setup { is_bare: true, ..Drawing::default().setup(&self.gpu, FORMAT, 1) };
        let mut studio = Studio::new(&self.gpu, &self.content.files, setup, size)?;
        studio.renderer.prepare(creature_index, creature)?;
        let pose = Pose {
            position: Stage::default().centre + Vec3::Z * TILE_DISTANCE_METERS,
            ..Pose::default()
        };
        let eye = Eye::centred(pose, (TILE_METERS / TILE_DISTANCE_METERS).to_degrees(), size);

        let tile_field = EyeField::new(build_eye(pose, TILE_SIZE), TILE_SIZE);
        let mut analyzers = Vec::from_iter(bodies.iter().map(|_| FlashAnalyzer::new(&tile_field)));
        let mut worst_times = vec![0.0; bodies.len()];
        for time in generate_frame_times(seconds) {
            let clouds = bodies.iter().enumerate().map(|(row, &MeasuredBody { body, extent })| {
                let cloud =
                    advance_body(creature, body, time).cloud(creature, extent, Stage::default());
                let offset = Vec3::Y * TILE_METERS * ((bodies.len() - 1) as f32 / 2.0 - row as f32);
                let world_from_formula =
                    Affine3A::from_translation(offset) * cloud.world_from_formula;
                Cloud { world_from_formula, ..cloud }
            });
            let scene = Scene { clouds: clouds.collect(), ..Scene::default() };
            let frame = studio.photograph(&scene, &[eye], TILE_POINT_COUNT)?;
            let tiles = frame.pixels.chunks(TILE_SIZE.element_product() as usize);
            for ((tile, analyzer), worst_time) in tiles.zip(&mut analyzers).zip(&mut worst_times) {
                if analyzer.worst_score().max() < analyzer.add_frame(time, tile).max() {
                    *worst_time = time;
                }
            }
        }
        let results = bodies.iter().copied().zip(worst_times).zip(analyzers);
        let suspects =
            results.filter(|(_, analyzer)| analyzer.worst_score().max() > MIN_SUSPECT_SCORE);
        Ok(suspects.map(|(suspect, _)| suspect).collect())
    }

    /// Scores a trial that starts `start_seconds` into the period, seen from the console.
    fn score_untouched(&mut self, suspect: MeasuredBody, start_seconds: f64) -> Result<FlashScore> {
        let creature = &self.content.creatures[suspect.body.creature];
        let eye = build_eye(Pose::looking_at(Visitor::EYES, Stage::default().centre), VIEW_SIZE);
        let mut analyzer = FlashAnalyzer::new(&self.view_field);
        for time in generate_frame_times(TRIAL_SECONDS) {
            let body = advance_body(creature, suspect.body, start_seconds + time);
            let scene = view::alone(creature, body, suspect.extent, false);
            analyzer
                .add_frame(time, &self.view.photograph(&scene, &[eye], VIEW_POINT_COUNT)?.pixels);
        }
        Ok(analyzer.worst_score())
    }

    fn score_scenario(&mut self, creature_index: usize, scenario: &Scenario) -> Result<FlashScore> {
        let mut analyzer = FlashAnalyzer::new(&self.view_field);
        let visitor = Visitor::new(&self.content, creature_index, None);
        let frame_times = generate_frame_times(TRIAL_SECONDS);
        scenario.play(visitor, &mut self.surveyor, frame_times, |time, exhibit| {
            let scene = exhibit.scene_with(&[], VIEW_POINT_COUNT);
            let eye = build_eye(exhibit.head(), VIEW_SIZE);
            analyzer
                .add_frame(time, &self.view.photograph(&scene, &[eye], VIEW_POINT_COUNT)?.pixels);
            Ok(())
        })?;
        Ok(analyzer.worst_score())
    }
}

fn build_eye(pose: Pose, size: UVec2) -> Eye {
    Eye::centred(pose, VIEW_DEGREES, size)
}

/// The intervals are uneven, so that no strobe can hide between the frames.
fn generate_frame_times(seconds: f64) -> impl Iterator<Item = f64> {
    let mut rng = fastrand::Rng::with_seed(1);
    let add_interval = move |time: &f64| Some(time + MEAN_FRAME_SECONDS * (0.7 + 0.6 * rng.f64()));
    iter::successors(Some(0.0), add_interval).take_while(move |&time| time < seconds)
}

/// Returns how much `t` passes in a second.
fn compute_clock_speed(creature: &Creature, body: Body) -> f64 {
    creature.clock.speed * creature.rate(&body.values)
}

fn advance_body(creature: &Creature, body: Body, seconds: f64) -> Body {
    let clock = (seconds * compute_clock_speed(creature, body)).rem_euclid(creature.clock.period);
    Body { clock, ..body }
}

/// Lists the defaults, the presets and twelve corners, each with the clock at its fastest.
fn list_settings(creature: &Creature) -> Vec<Values> {
    let presets = (0..creature.presets.len()).map(|preset| creature.preset_values(preset));
    let corners = (0..=CORNER_GENERATOR.len()).map(|row| {
        let mut values = creature.defaults();
        for (column, (index, dial)) in creature.dials().enumerate() {
            let bit = CORNER_GENERATOR[(row + column) % CORNER_GENERATOR.len()];
            values[index] = if bit == 1 && row > 0 { dial.max } else { dial.min };
        }
        values
    });
    let rate_dial =
        creature.dials().find(|(_, dial)| Some(&dial.id) == creature.clock.rate.as_ref());
    let mut settings = Vec::new();
    for mut values in iter::once(creature.defaults()).chain(presets).chain(corners) {
        if let Some((index, dial)) = rate_dial {
            values[index] = if dial.max >= -dial.min { dial.max } else { dial.min };
        }
        if !settings.contains(&values) {
            settings.push(values);
        }
    }
    settings
}

/// Lists a natural turn of each dial toward its farther end, and two views from within reach.
fn list_ordinary_uses(creature: &Creature) -> Vec<Scenario> {
    let turns = creature.dials().map(|(_, dial)| {
        let speed = TURN_RADIANS_PER_SECOND.copysign(0.5 - dial.fraction(dial.default));
        let name = format!("while the dial `{}` turns", dial.id);
        Scenario::turn_dial(name, &dial.id, move |seconds| speed * seconds)
    });
    let views = [
        Scenario::watch("close up", Some(Viewpoint::CLOSE)),
        Scenario::watch("from inside", Some(Viewpoint::INSIDE)),
    ];
    turns.chain(views).collect()
}
