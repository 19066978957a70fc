//! What a live host draws with: a renderer that knows every creature, kept to the display's pace.

use std::sync::Arc;

use anyhow::Result;
use ash::vk::Format;
use glam::UVec2;

use super::{
    Surveyor, rehearsal,
    reloader::{Reloader, Revision},
};
use crate::{
    content::Content,
    exhibit::Exhibit,
    gpu::{Commands, Gpu, Image, ImageSpec},
    input::{Controller, HandInput, Input, Pose},
    render::{Eye, Governor, Path, Renderer, Setup},
    scene::Scene,
};

const RACE_POINTS: u32 = 4_000_000;
const WARM_UP_POINTS: u32 = 10_000;
const WARM_UP_SIZE: UVec2 = UVec2::splat(128);
/// Seconds. So long before any display time that the limiter keeps nothing of the warm-up.
const WARM_UP_TIME: f64 = -3600.0;

/// What the user asked for. The rest is chosen to suit the device.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drawing {
    pub points: Option<u32>,
    pub path: Option<Path>,
    /// Whether what is saved in the content folder shows at once.
    pub follows_saves: bool,
    /// The size at which the paths race, unless `path` is given. `None` skips the race.
    pub race_size: Option<UVec2>,
}

impl Drawing {
    pub fn setup(self, gpu: &Gpu, format: Format, eyes: u32) -> Setup {
        Setup { format, eyes, path: self.path.unwrap_or(Path::best_for(gpu)), is_bare: false }
    }
}

pub struct Projector {
    pub commands: Commands,
    pub renderer: Renderer,
    pub governor: Governor,
    surveyor: Surveyor,
    reloader: Option<Reloader>,
    /// What the renderer has taken, and the exhibit has yet to.
    revised: Option<Arc<Content>>,
    mistake: Option<String>,
}

impl Projector {
    pub fn new(
        gpu: &Arc<Gpu>,
        content: &Content,
        drawing: Drawing,
        format: Format,
        eyes: u32,
    ) -> Result<Self> {
        let mut setup = drawing.setup(gpu, format, eyes);
        // A software rasteriser would take seconds to lose the race.
        if drawing.path.is_none()
            && setup.path == Path::Compute
            && !gpu.adapter.is_software()
            && let Some(size) = drawing.race_size
        {
            setup.path = rehearsal::find_fastest_path(gpu, content, RACE_POINTS, size, eyes)?;
        }
        let mut renderer = Renderer::new(gpu, &content.files, setup)?;
        let mut surveyor = Surveyor::new(gpu, content)?;
        let compiled = rehearsal::compile(gpu, content, setup)?;
        for (index, (points, survey)) in compiled.into_iter().enumerate() {
            renderer.install(index, points);
            surveyor.probe.install(index, survey)?;
        }
        Ok(Self {
            commands: Commands::new(gpu)?,
            renderer,
            governor: Governor::new(drawing.points),
            surveyor,
            reloader: drawing.follows_saves.then(|| Reloader::start(gpu, setup, content)).flatten(),
            revised: None,
            mistake: None,
        })
    }

    /// Surveys and draws once into a small image of `format`, with a layer for each of two eyes.
    /// The limiter and some drivers compile at first use, which could stall the first frame for
    /// longer than a kiosk's heartbeat timeout.
    pub fn warm_up(
        &mut self,
        gpu: &Arc<Gpu>,
        content: &Arc<Content>,
        format: Format,
    ) -> Result<()> {
        let mut exhibit = Exhibit::new(content.clone(), 0, None);
        // A controller in view, so that the hands' pipelines are used too.
        let head = exhibit.head();
        let grip = Pose { position: head.position + 0.3 * head.forward(), ..head };
        let controller = Some(Controller { grip, aim: grip, ..Controller::default() });
        let right = Some(HandInput { controller, joints: None });
        exhibit.update(Input { head: Some(head), right, ..Input::default() });
        self.surveyor.settle(&mut exhibit)?;
        let target = Image::new(gpu, ImageSpec { format, size: WARM_UP_SIZE, layers: 2 })?;
        let eyes = Eye::centred(head, 120.0, WARM_UP_SIZE).pair();
        let (scene, time) = (exhibit.scene(WARM_UP_POINTS), Some(WARM_UP_TIME));
        self.commands.submit(|recorder| {
            self.renderer.record(recorder, &scene, &eyes, WARM_UP_POINTS, time, &target)
        })?;
        self.commands.finish().map(drop)
    }

    /// Lets the previous frame finish, and learns from what it cost.
    pub fn pace(&mut self, period_ms: f32) -> Result<()> {
        self.governor.observe(&self.commands.finish()?, self.renderer.share_seen, period_ms);
        self.take_saves()
    }

    /// While no frame uses the pipelines that they replace.
    fn take_saves(&mut self) -> Result<()> {
        while let Some(save) = self.reloader.as_ref().and_then(Reloader::next) {
            self.mistake = save.as_ref().err().map(|error| format!("{error:#}"));
            self.mistake.iter().for_each(|mistake| log::error!("{mistake}"));
            let Ok(Revision { content, creatures }) = save else { continue };
            for (index, points, survey) in creatures {
                self.renderer.install(index, points);
                self.surveyor.probe.install(index, survey)?;
            }
            self.revised = Some(content);
        }
        Ok(())
    }

    /// Before the exhibit is updated.
    pub fn answer(&mut self, exhibit: &mut Exhibit) -> Result<()> {
        self.surveyor.answer(exhibit)?;
        if let Some(content) = self.revised.take() {
            exhibit.reload(content);
            log::info!("showing what was saved");
        }
        Ok(())
    }

    /// After the exhibit is updated.
    pub fn ask(&mut self, exhibit: &Exhibit) -> Result<()> {
        self.surveyor.ask(exhibit.content(), exhibit.questions())
    }

    /// Asks too.
    pub fn scene(&mut self, exhibit: &Exhibit) -> Result<Scene> {
        self.ask(exhibit)?;
        let mut scene = exhibit.scene(self.governor.points());
        self.mistake.iter().for_each(|mistake| exhibit.show_mistake(&mut scene, mistake));
        Ok(scene)
    }
}
