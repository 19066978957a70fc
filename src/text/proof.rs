//! Proofreading: what the fonts lack, and what does not fit.

use std::collections::BTreeSet;

use super::{Mark, Typesetter};
use crate::{
    content::Content,
    scene::{Align, Math, Room},
};

/// A formula may shrink this far before it counts as overflowing.
const LEAST_FORMULA_FIT: f32 = 0.8;

#[derive(Debug, Default)]
pub struct Proof {
    pub missing: BTreeSet<char>,
    pub overflowing: Vec<String>,
}

/// The key of everything that a visitor can read.
pub fn keys(content: &Content) -> BTreeSet<&str> {
    let creatures = content.creatures.iter().flat_map(|creature| {
        let dials = creature.dials().map(|(_, dial)| &dial.name);
        let presets = creature.presets.iter().flat_map(|preset| [&preset.name, &preset.story]);
        [&creature.name, &creature.about, &creature.credit].into_iter().chain(dials).chain(presets)
    });
    content.words.language(0).own_keys().chain(creatures.map(String::as_str)).collect()
}

impl Typesetter {
    pub fn missing_from(&mut self, text: &str) -> Vec<char> {
        self.block(text, super::UNBOUNDED, Align::Start).missing.clone()
    }

    pub fn proof(&mut self, room: &Room) -> Proof {
        let mut proof = Proof::default();
        for label in &room.labels {
            let block = self.set(label);
            proof.missing.extend(&block.missing);
            proof.overflowing.extend((block.fit < 1.0).then(|| label.text.clone()));
        }
        for equations in &room.equations {
            let setting = self.set_equations(equations);
            for mark in &setting.marks {
                if let Mark::Text { block, .. } = mark {
                    proof.missing.extend(&block.missing);
                }
            }
            if setting.fit < LEAST_FORMULA_FIT {
                let names = Vec::from_iter(equations.lines.iter().map(|it| first_text(&it.left)));
                proof.overflowing.push(format!("the formula for {}", names.join(", ")));
            }
        }
        proof
    }
}

fn first_text(math: &Math) -> &str {
    match math {
        Math::Text(text) => text,
        Math::Row(items) => items.first().map_or("", first_text),
        _ => "",
    }
}
