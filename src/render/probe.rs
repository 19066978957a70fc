//! Answers a [`Survey`] with the same GLSL that draws the creature.

use std::{collections::HashMap, sync::Arc};

use anyhow::Result;
use glam::UVec3;

use crate::{
    content::{Creature, Files},
    gpu::{Bindings, Buffer, Commands, Gpu, Pipeline},
    shader::{Shaders, ensure_loops_ended},
    survey::{Form, Sample, Survey},
};

/// These two are in `shaders/survey.comp`.
const GROUP: u32 = 64;
const MAX_SETTINGS: usize = 256;

pub struct Probe {
    commands: Commands,
    gpu: Arc<Gpu>,
    files: Files,
    pipelines: HashMap<usize, Pipeline>,
    /// One for each survey that was asked at once.
    desks: Vec<Desk>,
}

struct Desk {
    settings: Buffer,
    sites: Buffer,
    samples: Buffer,
    count: usize,
}

impl Probe {
    pub fn new(gpu: &Arc<Gpu>, files: &Files) -> Result<Self> {
        Ok(Self {
            commands: Commands::new(gpu)?,
            gpu: gpu.clone(),
            files: files.clone(),
            pipelines: HashMap::new(),
            desks: Vec::new(),
        })
    }

    /// Compiles a creature, which must precede surveying it. On failure the old one stays.
    pub fn prepare(&mut self, index: usize, creature: &Creature) -> Result<()> {
        self.install(index, Self::compile(&self.gpu, &self.files, creature)?)
    }

    /// On any thread.
    pub fn compile(gpu: &Arc<Gpu>, files: &Files, creature: &Creature) -> Result<Pipeline> {
        let shaders = Shaders::new(files, &[("IS_SOFTWARE", gpu.adapter.is_software().into())])?;
        Pipeline::compute(gpu, &shaders.compile_for("survey.comp", creature, &creature.parts)?)
    }

    pub fn install(&mut self, index: usize, pipeline: Pipeline) -> Result<()> {
        self.commands.finish()?;
        self.pipelines.insert(index, pipeline);
        Ok(())
    }

    pub fn is_prepared(&self, index: usize) -> bool {
        self.pipelines.contains_key(&index)
    }

    /// Returns at once. Work submitted later finishes later, so after a frame the answers are there.
    pub fn ask(&mut self, surveys: &[&Survey]) -> Result<()> {
        while self.desks.len() < surveys.len() {
            let (settings, sites) =
                (Buffer::for_upload(&self.gpu)?, Buffer::for_upload(&self.gpu)?);
            let samples = Buffer::for_readback(&self.gpu, 1 << 16)?;
            self.desks.push(Desk { settings, sites, samples, count: 0 });
        }
        self.commands.submit(|recorder| {
            for (desk, survey) in self.desks.iter_mut().zip(surveys) {
                assert!(survey.settings.len() <= MAX_SETTINGS);
                desk.count = survey.sites.len();
                desk.settings.write(&survey.settings)?;
                desk.sites.write(&survey.sites)?;
                desk.samples.reserve(desk.count * size_of::<Sample>())?;
                let storage = &[&desk.sites, &desk.samples];
                let bindings = Bindings { uniform: Some(&desk.settings), storage, textures: &[] };
                recorder.bind(&self.pipelines[&survey.creature], bindings);
                recorder.constants(&[desk.count as u32, (survey.form == Form::Drawn).into()]);
                recorder.dispatch(UVec3::new((desk.count as u32).div_ceil(GROUP), 1, 1));
            }
            Ok(())
        })
    }

    /// For each survey that was last asked, a sample for each site.
    pub fn answers(&mut self) -> Result<impl Iterator<Item = &[Sample]>> {
        self.commands.finish()?;
        Ok(self.desks.iter().map(|desk| desk.samples.view(desk.count)))
    }

    pub fn run(&mut self, survey: &Survey) -> Result<&[Sample]> {
        self.ask(&[survey])?;
        Ok(self.answers()?.next().unwrap_or_default())
    }

    /// As [`Self::run`], but a loop of `creature` that exceeds its limit is an error.
    pub fn run_checked(&mut self, survey: &Survey, creature: &Creature) -> Result<&[Sample]> {
        let files = self.files.clone();
        let samples = self.run(survey)?;
        ensure_loops_ended(samples, &files, creature)?;
        Ok(samples)
    }
}
