//! Carries the exhibit's questions to the GPU, and the answers back.

use std::sync::Arc;

use anyhow::Result;

use crate::{
    content::Content,
    exhibit::{Exhibit, Question},
    gpu::Gpu,
    render::Probe,
};

pub struct Surveyor {
    pub probe: Probe,
    asked: Vec<Question>,
}

impl Surveyor {
    pub fn new(gpu: &Arc<Gpu>, content: &Content) -> Result<Self> {
        Ok(Self { probe: Probe::new(gpu, &content.files)?, asked: Vec::new() })
    }

    /// A creature that is not installed is compiled when it is first asked about.
    pub fn ask(&mut self, content: &Content, questions: Vec<Question>) -> Result<()> {
        for index in questions.iter().map(|question| question.survey.creature) {
            if !self.probe.is_prepared(index) {
                self.probe.prepare(index, &content.creatures[index])?;
            }
        }
        if !questions.is_empty() {
            self.probe.ask(&Vec::from_iter(questions.iter().map(|question| &question.survey)))?;
        }
        self.asked = questions;
        Ok(())
    }

    pub fn answer(&mut self, exhibit: &mut Exhibit) -> Result<()> {
        for (question, samples) in self.asked.drain(..).zip(self.probe.answers()?) {
            exhibit.answer(&question, samples);
        }
        Ok(())
    }

    /// Asks everything, and waits for the answers.
    pub fn settle(&mut self, exhibit: &mut Exhibit) -> Result<()> {
        self.ask(exhibit.content(), exhibit.questions())?;
        self.answer(exhibit)
    }
}
