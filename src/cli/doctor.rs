//! `doctor`: the morning check.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use glam::UVec2;

use crate::{
    content::Content,
    exhibit::Exhibit,
    gpu::Gpu,
    host::{
        Drawing, Surveyor,
        headless::{FORMAT, Studio},
        xr::{self, Finding},
    },
    input::Input,
    kiosk::{Store, stock},
    output::{Output, unwritable},
    render::Eye,
    sound::Speaker,
};

const RUNTIME_PATIENCE: Duration = Duration::from_secs(20);
const LEAST_FREE_MB: u64 = 100;
/// The frame that is timed, and what it may take at 90 Hz.
const POINTS: u32 = 1_000_000;
const BUDGET_MS: f32 = 1000.0 / 90.0;
const TIMED_FRAMES: usize = 5;
/// For each eye, where no headset says.
const USUAL_SIZE: UVec2 = UVec2::splat(2048);

#[derive(clap::Args)]
pub struct Args {
    /// The kiosk's data folder, whose disk is checked
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Checks that do not apply to this installation
    #[arg(long, value_name = "CHECK,...", value_delimiter = ',', ignore_case = true)]
    skip: Vec<Check>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Check {
    Content,
    Vulkan,
    Loader,
    Runtime,
    Headset,
    Floor,
    Hands,
    Sound,
    Disk,
    FrameTime,
}

impl Check {
    fn name(self) -> String {
        self.to_possible_value().expect("none is hidden").get_name().replace('-', " ")
    }
}

pub fn run(args: &Args, folder: Option<&Path>) -> Result<()> {
    let mut failed = Vec::new();
    let mut report = |check: Check, examine: &mut dyn FnMut() -> Result<String>| {
        let (verdict, text) = match (!args.skip.contains(&check)).then(examine) {
            None => ("skip", String::new()),
            Some(Ok(text)) => ("pass", text),
            Some(Err(error)) => {
                failed.push(check.name());
                ("FAIL", format!("{error:#}"))
            }
        };
        writeln!(io::stdout(), "{}", format!("{verdict}  {:<11} {text}", check.name()).trim_end())
    };
    let gpu = Gpu::headless();
    let content = stock::vet(folder, gpu.as_ref().ok());
    report(Check::Content, &mut || {
        let Content { creatures, words, files, .. } = copied(&content)?;
        let ignored =
            stock::describe_ignored_files(files).map(|names| format!("; not read: {names}"));
        let (language_count, ignored) = (words.languages().len(), ignored.unwrap_or_default());
        Ok(format!("creatures: {}, languages: {language_count}{ignored}", creatures.len()))
    })?;
    report(Check::Vulkan, &mut || Ok(copied(&gpu)?.adapter.name.clone()))?;

    let (findings, mut size, mut obstacle) = (ask_the_runtime(), USUAL_SIZE, None);
    for check in [Check::Loader, Check::Runtime, Check::Headset, Check::Floor, Check::Hands] {
        let finding = match obstacle {
            Some(first) => Err(anyhow!("cannot be tried; mend the {} first", Check::name(first))),
            None => (findings.recv_timeout(RUNTIME_PATIENCE))
                .unwrap_or(Err(anyhow!("the OpenXR runtime has hung; restart it"))),
        };
        obstacle = obstacle.or(finding.is_err().then_some(check));
        let outcome = finding.and_then(|finding| match finding {
            Finding::Loader => Ok("installed".into()),
            Finding::Runtime(name) => Ok(name),
            Finding::Headset(name, pixels) => {
                size = pixels;
                Ok(format!("{name}, {} × {} for each eye", size.x, size.y))
            }
            Finding::Floor(outcome) | Finding::Hands(outcome) => outcome,
        });
        report(check, &mut || copied(&outcome).cloned())?;
    }
    // The session must be gone before the frame is timed, or the program ends.
    drop(findings.recv_timeout(RUNTIME_PATIENCE / 4));

    report(Check::Sound, &mut || {
        Speaker::open()
            .context("choose the headset as the system's sound output, or use `--skip sound`")?;
        Ok("the default output opens".into())
    })?;
    report(Check::Disk, &mut || disk(&Store::folder(args.data.as_deref())?))?;
    report(Check::FrameTime, &mut || {
        let both = gpu.as_ref().ok().zip(content.as_ref().ok());
        let (gpu, content) = both.context("cannot be tried; mend the content and Vulkan first")?;
        frame_time(gpu, content, size)
    })?;
    ensure!(failed.is_empty(), "these checks failed: {}", failed.join(", "));
    Ok(())
}

fn copied<T>(outcome: &Result<T>) -> Result<&T> {
    outcome.as_ref().map_err(|error| anyhow!("{error:#}"))
}

fn ask_the_runtime() -> mpsc::Receiver<Result<Finding>> {
    let (sender, findings) = mpsc::channel();
    thread::spawn(move || {
        if let Err(error) = xr::check_up(|finding| drop(sender.send(Ok(finding)))) {
            drop(sender.send(Err(error)));
        }
    });
    findings
}

fn disk(folder: &Path) -> Result<String> {
    fs::create_dir_all(folder).with_context(|| unwritable(folder))?;
    drop(Output::claim(&folder.join("kiosk.lock"))?);
    let free = fs4::available_space(folder)? >> 20;
    let text = format!("{free} MB free in {}", folder.display());
    ensure!(free >= LEAST_FREE_MB, "only {text}; make room, or visits will go unrecorded");
    Ok(text)
}

/// The median of whole stereo frames of the exhibit, as a visitor first sees it.
fn frame_time(gpu: &Arc<Gpu>, content: &Content, size: UVec2) -> Result<String> {
    let mut exhibit = Exhibit::new(Arc::new(content.clone()), 0, None);
    exhibit.update(Input { head: Some(exhibit.head()), ..Input::default() });
    Surveyor::new(gpu, content)?.settle(&mut exhibit)?;
    let mut studio =
        Studio::new(gpu, &content.files, Drawing::default().setup(gpu, FORMAT, 2), size)?;
    studio.renderer.prepare_all(&content.creatures)?;
    let (scene, eyes) = (exhibit.scene(POINTS), Eye::centred(exhibit.head(), 100.0, size).pair());
    let mut times = [0.0; TIMED_FRAMES];
    for time in &mut times {
        let began = Instant::now();
        studio.draw(&scene, &eyes, POINTS)?;
        *time = began.elapsed().as_secs_f32() * 1000.0;
    }
    times.sort_by(f32::total_cmp);
    let median = times[TIMED_FRAMES / 2];
    let text = format!("{median:.1} ms for {POINTS} points, of {BUDGET_MS:.1} ms at 90 Hz");
    ensure!(
        median <= BUDGET_MS,
        "{text}; close other programs, lower the resolution in the runtime, or fit a faster GPU"
    );
    Ok(text)
}
