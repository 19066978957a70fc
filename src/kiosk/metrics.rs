//! What `/metrics` tells Prometheus.

use anyhow::Result;
use prometheus::{
    Histogram, HistogramOpts, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry,
    TextEncoder, core::Collector,
};
use serde::Serialize;

use super::{
    desk::Status,
    fault::Fault,
    link::Pulse,
    records::{Cause, Tally},
};

const VISIT_SECONDS: [f64; 7] = [15.0, 30.0, 60.0, 120.0, 180.0, 300.0, 600.0];

pub struct Metrics {
    registry: Registry,
    visits: Histogram,
    dial_visits: IntCounter,
    creatures: IntCounterVec,
    presets: IntCounterVec,
    languages: IntCounterVec,
    restarts: IntCounterVec,
    frames: IntCounter,
    missed_frames: IntCounter,
    points: IntGauge,
    phase: IntGaugeVec,
    faults: IntGaugeVec,
}

impl Metrics {
    pub fn new() -> Result<Self> {
        let registry = Registry::new_custom(Some("morphospace".into()), None)?;
        let counter = |name, help| add(&registry, IntCounter::new(name, help));
        let counters =
            |name, help, by| add(&registry, IntCounterVec::new(Opts::new(name, help), &[by]));
        let gauges =
            |name, help, by| add(&registry, IntGaugeVec::new(Opts::new(name, help), &[by]));
        let visits = HistogramOpts::new("visit_duration_seconds", "Finished visits.");
        let restarts =
            counters("restarts_total", "Restarts of the exhibit or its session.", "cause")?;
        // A counter that first appears at 1 shows no increase.
        for cause in [Cause::Crashed, Cause::Hung, Cause::Exited, Cause::RuntimeLost] {
            restarts.with_label_values(&[name(cause)]);
        }
        Ok(Self {
            visits: add(&registry, Histogram::with_opts(visits.buckets(VISIT_SECONDS.into())))?,
            dial_visits: counter("dial_visits_total", "Visits in which a dial was turned.")?,
            creatures: counters(
                "creature_visits_total",
                "Visits that met a creature.",
                "creature",
            )?,
            presets: counters("preset_visits_total", "Visits that chose a preset.", "preset")?,
            languages: counters(
                "language_visits_total",
                "Visits that ended in a language.",
                "language",
            )?,
            frames: counter("frames_total", "Frames drawn for the headset.")?,
            missed_frames: counter(
                "missed_frames_total",
                "Refreshes of the headset with no new frame.",
            )?,
            points: add(&registry, IntGauge::new("points", "Points in the last frame."))?,
            phase: gauges("phase", "1 for the phase of the visit.", "phase")?,
            faults: gauges("fault", "1 while something is wrong.", "kind")?,
            restarts,
            registry,
        })
    }

    pub fn count_visit(&self, visit: &Tally) {
        self.visits.observe(visit.seconds);
        self.dial_visits.inc_by(visit.dial_turned.into());
        visit.creatures.iter().for_each(|it| self.creatures.with_label_values(&[it]).inc());
        visit.presets.iter().for_each(|it| self.presets.with_label_values(&[it]).inc());
        self.languages.with_label_values(&[&visit.language]).inc();
    }

    pub fn count_restart(&self, cause: Cause) {
        if !matches!(cause, Cause::Started | Cause::Stopped) {
            self.restarts.with_label_values(&[name(cause)]).inc();
        }
    }

    pub fn count_frames(&self, pulse: &Pulse) {
        self.frames.inc_by(pulse.frames);
        self.missed_frames.inc_by(pulse.missed_frames);
        self.points.set(pulse.points.into());
    }

    pub fn text(&self, status: &Status) -> Result<String> {
        self.phase.reset();
        self.phase.with_label_values(&[name(status.progress.phase)]).set(1);
        for kind in Fault::ALL {
            let is_on = status.faults.iter().any(|fault| fault.kind == kind);
            self.faults.with_label_values(&[name(kind)]).set(is_on.into());
        }
        Ok(TextEncoder::new().encode_to_string(&self.registry.gather())?)
    }
}

fn add<T: Collector + Clone + 'static>(to: &Registry, made: prometheus::Result<T>) -> Result<T> {
    let metric = made?;
    to.register(Box::new(metric.clone()))?;
    Ok(metric)
}

/// A variant's name, as in the records and on the page.
fn name(variant: impl Serialize) -> String {
    let name = serde_json::to_value(variant).unwrap_or_default();
    name.as_str().unwrap_or_default().to_owned()
}
