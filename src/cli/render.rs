//! `render`: a creature as a still, a loop or a cloud of points.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use glam::{UVec2, Vec3};

use super::{
    body::BodyArgs,
    drawing::{self, DrawingArgs},
};
use crate::{
    content::Content,
    exhibit::{Stage, view},
    export::{
        Camera,
        animation::{self, LONGEST, SHORTEST},
        ply,
    },
    gpu::Gpu,
    host::{
        Drawing,
        headless::{FORMAT, Studio, measure},
    },
    input::Pose,
    output::Output,
    render::{Eye, Probe, Setup},
};

const FIELD_OF_VIEW: f32 = 50.0;
const PLY_POINTS: u32 = 1_000_000;
const MAX_LOOP_SIDE: u32 = 2048;

#[derive(clap::Args, Default)]
pub struct Args {
    #[command(flatten)]
    body: BodyArgs,
    /// The file to write: a still (.png), a loop of one period (.gif) or the points (.ply)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    drawing: DrawingArgs,
    /// Pixels for each eye [default: 1024x1024, or 512x512 for a loop]
    #[arg(long, value_name = "WxH", value_parser = drawing::size)]
    size: Option<UVec2>,
    /// Both eyes, side by side
    #[arg(long)]
    stereo: bool,
    /// Where to look from, in metres. The creature is at 0,1.4,0 [default: 0,1.6,2.3]
    #[arg(long, value_name = "X,Y,Z", value_parser = drawing::position, allow_hyphen_values = true)]
    eye: Option<Vec3>,
    /// The creature alone on black
    #[arg(long)]
    bare: bool,
    /// The creature alone on nothing, in a .png
    #[arg(long)]
    transparent: bool,
    /// How long a .gif takes to play [default: as long as in the exhibit]
    #[arg(long, value_name = "S", value_parser = drawing::seconds)]
    seconds: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Still,
    Loop,
    Points,
}

impl Args {
    pub fn stereo(creature: &str, output: &Path, drawing: DrawingArgs) -> Self {
        let body = BodyArgs { creature: creature.to_owned(), time: 1.0, ..BodyArgs::default() };
        Self { body, output: output.to_owned(), drawing, stereo: true, ..Self::default() }
    }

    /// What the file's name asks for, if the options suit it.
    fn kind(&self) -> Result<Kind> {
        let kind = match extension(&self.output).as_str() {
            "png" => Kind::Still,
            "gif" => Kind::Loop,
            "ply" => Kind::Points,
            _ => bail!(
                "cannot tell what kind of file {} should be; end it in .png, .gif or .ply",
                self.output.display()
            ),
        };
        ensure!(!self.transparent || kind == Kind::Still, "only a .png can be --transparent");
        if let Some(seconds) = self.seconds {
            ensure!(kind == Kind::Loop, "--seconds is the length of a loop; write to a .gif");
            let is_playable = (SHORTEST..=LONGEST).contains(&seconds);
            ensure!(is_playable, "--seconds must be from {SHORTEST} to {LONGEST}");
        }
        ensure!(
            kind != Kind::Loop || self.size.is_none_or(|it| it.max_element() <= MAX_LOOP_SIDE),
            "a loop is at most {MAX_LOOP_SIDE} pixels on a side; use a smaller --size"
        );
        Ok(kind)
    }
}

pub fn run(args: &Args, content: &Content) -> Result<()> {
    let (body, kind) = (args.body.choose(content)?, args.kind()?);
    let (creature, drawing) = (&content.creatures[body.creature], Drawing::from(args.drawing));
    let output = Output::claim(&args.output)?;
    let gpu = Gpu::headless()?;
    let extent = measure(&gpu, content, body)?;
    if kind == Kind::Points {
        let (mut probe, count) = (Probe::new(&gpu, &content.files)?, drawing.points);
        probe.prepare(body.creature, creature)?;
        return output
            .write(|out| ply::write(out, &mut probe, creature, body, count.unwrap_or(PLY_POINTS)));
    }

    let is_bare = args.bare || args.transparent;
    let size = args.size.unwrap_or(UVec2::splat(if kind == Kind::Loop { 512 } else { 1024 }));
    let from = args.eye.unwrap_or(Vec3::new(0.0, 1.6, 2.3));
    let eye = Eye::centred(Pose::looking_at(from, Stage::default().centre), FIELD_OF_VIEW, size);
    let eyes = if args.stereo { &eye.pair()[..] } else { &[eye] };
    let setup = Setup { is_bare, ..drawing.setup(&gpu, FORMAT, eyes.len() as u32) };
    if kind == Kind::Still {
        let scene = view::alone(creature, body, extent, is_bare);
        let mut camera = Camera::new(&gpu, content, &scene, setup, eyes, size)?;
        let points = drawing.points.unwrap_or(still_points(size));
        return output.write(|out| camera.write_png(out, &scene, points, args.transparent));
    }

    let (period, pace) =
        (creature.clock.period, creature.clock.speed * creature.rate(&body.values));
    let seconds = args.seconds.unwrap_or((period / pace.abs()).clamp(SHORTEST, LONGEST));
    let points = drawing.points.unwrap_or(still_points(size) / 4);
    let mut studio = Studio::new(&gpu, &content.files, setup, size)?;
    studio.renderer.prepare(body.creature, creature)?;
    let draw = |phase: f64, display_time| {
        let mut body = body;
        body.clock = (body.clock + phase * period.copysign(pace)).rem_euclid(period);
        studio.submit(&view::alone(creature, body, extent, is_bare), eyes, points, display_time)?;
        studio.read_picture()
    };
    output.write(|out| animation::write_gif(out, seconds, draw))
}

/// A creature is mostly strands, so the points that it needs grow with the picture's side.
pub fn still_points(size: UVec2) -> u32 {
    (8000 * size.min_element()).clamp(2_000_000, drawing::MAX_POINTS)
}

pub fn claim_png(path: &Path) -> Result<Output> {
    let name = path.display();
    ensure!(
        extension(path) == "png",
        "cannot tell what kind of file {name} should be; end it in .png"
    );
    Output::claim(path)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
