//! `bench`: how long a whole stereo frame takes.

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter},
    io::{self, Write},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use glam::UVec2;
use serde::Serialize;

use super::{
    bench_scenes::{self, Subject},
    drawing::{self, DrawingArgs},
};
use crate::{
    content::{Content, find},
    gpu::{Gpu, Lap},
    host::{
        Drawing,
        headless::{FORMAT, Studio},
    },
    render::{Eye, POINTS_LAP, Path, Setup},
};

const FRAME: &str = "frame";
const CPU: &str = "cpu";
const POINTS: u32 = 4_000_000;
const FIELD_OF_VIEW: f32 = 96.0;
/// Frames are timed until both of the first two are reached, or the third.
const LEAST_FRAMES: usize = 5;
const LEAST_TIME: Duration = Duration::from_millis(1500);
const MOST_FRAMES: usize = 300;

#[derive(clap::Args)]
pub struct Args {
    /// peer, gallery, room, room+map and the like, or a creature's id alone (from 2 m) or with -far (5 m) or -inside; may be repeated [default: all]
    #[arg(long, value_name = "NAME")]
    scene: Vec<String>,
    #[command(flatten)]
    drawing: DrawingArgs,
    /// Pixels for each eye
    #[arg(long, value_name = "WxH", default_value = "2048x2048", value_parser = drawing::size)]
    size: UVec2,
    /// Print a line of JSON for each measurement
    #[arg(long)]
    json: bool,
}

/// Times are medians.
#[derive(Serialize)]
struct Measurement<'a> {
    scene: &'a str,
    path: Path,
    points: u32,
    /// By the wall clock.
    frame_ms: f32,
    /// The exhibit's own work, and recording the frame.
    cpu_ms: f32,
    /// Evaluating the points and drawing none, where the device can say.
    formula_ms: Option<f32>,
    /// From the GPU's timestamps.
    passes_ms: BTreeMap<&'static str, f32>,
    memory_mb: u64,
    device: &'a str,
}

pub fn run(args: &Args, content: Content) -> Result<()> {
    let all = bench_scenes::catalogue(&content);
    let named = |name: &String| Ok(&all[find("scene", name, all.iter().map(|it| it.0.as_str()))?]);
    let chosen: Vec<_> = match args.scene.is_empty() {
        true => all.iter().collect(),
        false => args.scene.iter().map(named).collect::<Result<_>>()?,
    };
    let (gpu, content) = (Gpu::headless()?, Arc::new(content));
    for (name, kind) in chosen {
        let measurement = measure(args, &gpu, name, Subject::new(kind.clone(), &gpu, &content)?)?;
        match args.json {
            true => writeln!(io::stdout(), "{}", serde_json::to_string(&measurement)?)?,
            false => writeln!(io::stdout(), "{measurement}")?,
        }
    }
    Ok(())
}

fn measure<'a>(
    args: &Args,
    gpu: &'a Arc<Gpu>,
    name: &'a str,
    mut subject: Subject,
) -> Result<Measurement<'a>> {
    let drawing = Drawing::from(args.drawing);
    let setup = Setup { is_bare: subject.is_bare(), ..drawing.setup(gpu, FORMAT, 2) };
    let points = drawing.points.unwrap_or(POINTS);
    let mut time = |setup| time_frames(gpu, &mut subject, setup, args.size, points);
    let (mut passes_ms, memory_mb) = time(setup)?;
    let alone = Setup { path: Path::FormulaAlone, ..setup };
    let formula = gpu.adapter.has_wide_atomics.then(|| time(alone)).transpose()?;
    Ok(Measurement {
        scene: name,
        path: setup.path,
        points,
        frame_ms: passes_ms.remove(FRAME).unwrap_or_default(),
        cpu_ms: passes_ms.remove(CPU).unwrap_or_default(),
        formula_ms: formula.map(|(passes_ms, _)| passes_ms[POINTS_LAP]),
        passes_ms,
        memory_mb,
        device: &gpu.adapter.name,
    })
}

/// The median of each pass, of [`FRAME`] and of [`CPU`]; and the megabytes in use.
fn time_frames(
    gpu: &Arc<Gpu>,
    subject: &mut Subject,
    setup: Setup,
    size: UVec2,
    points: u32,
) -> Result<(BTreeMap<&'static str, f32>, u64)> {
    let mut studio = Studio::new(gpu, &subject.content.files, setup, size)?;
    subject.prepare(&mut studio.renderer)?;
    let eyes = Eye::centred(subject.head, FIELD_OF_VIEW, size).pair();
    let mut submit_frame = |studio: &mut Studio| {
        let scene = subject.advance(points);
        studio.submit(&scene, &eyes, points, Some(subject.time))
    };
    // Drivers compile on first use.
    submit_frame(&mut studio)?;
    studio.finish()?;

    let (mut times, began) = (BTreeMap::<_, Vec<_>>::new(), Instant::now());
    for _ in (0..MOST_FRAMES).take_while(|&it| it < LEAST_FRAMES || began.elapsed() < LEAST_TIME) {
        let start = Instant::now();
        let since = |name| Lap { name, ms: start.elapsed().as_secs_f32() * 1000.0 };
        submit_frame(&mut studio)?;
        let cpu = since(CPU);
        let passes = studio.finish()?;
        for lap in passes.into_iter().chain([cpu, since(FRAME)]) {
            times.entry(lap.name).or_default().push(lap.ms);
        }
    }
    let medians = times.into_iter().map(|(name, times)| (name, median(times)));
    Ok((medians.collect(), gpu.allocated() >> 20))
}

fn median(mut values: Vec<f32>) -> f32 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}

impl Display for Measurement<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { scene, path, points, frame_ms, cpu_ms, memory_mb, device, .. } = self;
        write!(out, "{scene:<24} {frame_ms:7.1} ms (")?;
        let formula = self.formula_ms.iter().map(|ms| (&"formula alone", ms));
        for (pass, ms) in self.passes_ms.iter().chain(formula) {
            write!(out, "{pass} {ms:.1}, ")?;
        }
        write!(out, "CPU {cpu_ms:.2})  {points} points, {path:?}, {memory_mb} MB, {device}")
    }
}
