//! `replay`: a trace through the exhibit, as fast as it goes.

use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::UVec2;

use super::{
    drawing::{self, DrawingArgs},
    render::{claim_png, still_points},
    start::StartArgs,
};
use crate::{
    content::Content,
    export::{Camera, frames::FrameExporter},
    gpu::Gpu,
    host::{Drawing, Show, Surveyor, desktop::Desktop, headless::FORMAT, trace},
    render::Eye,
};

const FIELD_OF_VIEW: f32 = 100.0;

#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines, one input frame a line
    trace: PathBuf,
    #[command(flatten)]
    start: StartArgs,
    /// Also draw what the visitor saw last (.png)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also draw every frame, flash limiter included, as DIR/000000.png and so on
    #[arg(long, value_name = "DIR")]
    frames: Option<PathBuf>,
    /// Write only the frames whose `t` is at least this
    #[arg(long, value_name = "SECONDS", requires = "frames", value_parser = drawing::parse_time, allow_hyphen_values = true)]
    from: Option<f64>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1600x1200", value_parser = drawing::size)]
    size: UVec2,
    #[command(flatten)]
    drawing: DrawingArgs,
}

pub fn run(args: &Args, content: Content) -> Result<()> {
    let mut show = Show::new(args.start.exhibit(content)?);
    show.print_events();
    let (frames, content) = (trace::read(&args.trace)?, show.exhibit.content().clone());
    let output = args.output.as_deref().map(claim_png).transpose()?;
    let gpu = Gpu::headless()?;
    let mut surveyor = Surveyor::new(&gpu, &content)?;
    let drawing = Drawing::from(args.drawing);
    let setup = drawing.setup(&gpu, FORMAT, 1);
    let points = drawing.points.unwrap_or(still_points(args.size));
    let start_time = args.from.unwrap_or(f64::NEG_INFINITY);
    let mut exporter = (args.frames.as_deref())
        .map(|directory| {
            FrameExporter::new(directory, start_time, &gpu, &content, setup, args.size)
        })
        .transpose()?;
    let mut last_eye = None;
    for input in frames {
        let input = input?;
        let (time, at_desk) = (input.t, input.at_desk);
        surveyor.answer(&mut show.exhibit)?;
        show.step(input)?;
        let eye = match at_desk {
            true => Desktop::eye(show.exhibit.head(), args.size),
            false => Eye::centred(show.exhibit.head(), FIELD_OF_VIEW, args.size),
        };
        let mut questions = show.exhibit.questions();
        questions.retain(|question| question.affects_events || exporter.is_some());
        surveyor.ask(&content, questions)?;
        if let Some(exporter) = exporter.as_mut().filter(|exporter| exporter.needs_frame(time)) {
            // A creature is not drawn until it has been measured.
            if last_eye.is_none() {
                surveyor.answer(&mut show.exhibit)?;
            }
            exporter.add_frame(&show.exhibit.scene(points), eye, points, time)?;
        }
        last_eye = Some(eye);
    }
    let eye = last_eye.with_context(|| format!("{} holds no frames", args.trace.display()))?;
    exporter.map(FrameExporter::finish).transpose()?;
    show.end()?;

    let Some(output) = output else { return Ok(()) };
    surveyor.settle(&mut show.exhibit)?;
    let scene = show.exhibit.scene(points);
    let mut camera = Camera::new(&gpu, &content, &scene, setup, &[eye], args.size)?;
    output.write(|out| camera.write_png(out, &scene, points, false))
}
