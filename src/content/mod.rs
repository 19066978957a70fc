//! Everything that a curator or an author can edit, read and validated.

mod built_in;
mod creature;
mod defaults;
mod files;
pub mod formula;
mod gestures;
mod includes;
mod kiosk;
mod listing;
mod ron;
mod settings;
mod source;
pub mod thresholds;
mod validate;
mod words;

use anyhow::{Context, Result, anyhow, ensure};
pub use creature::{
    Clock, Creature, Drag, EMPTY_QUADRANT, MAX_PARAMETERS, Parameter, Part, Preset, Values, Voice,
    glsl_path, manifest_path,
};
pub use files::Files;
pub use gestures::{Action, Gestures, Grab};
pub use kiosk::{Kiosk, StaffPage};
pub use listing::Listing;
pub use settings::Settings;
pub use source::{Source, Token};
use thresholds::Thresholds;
pub use words::{Language, Words};

const MAX_CREATURES: usize = 32;

#[derive(Clone, Debug)]
pub struct Content {
    pub files: Files,
    pub creatures: Vec<Creature>,
    pub gestures: Gestures,
    pub thresholds: Thresholds,
    pub words: Words,
    pub settings: Settings,
    pub kiosk: Kiosk,
}

impl Content {
    pub fn load(files: Files) -> Result<Self> {
        let names = files.list("config/creatures", &["ron"])?;
        let count = names.len();
        ensure!(
            count <= MAX_CREATURES,
            "there are {count} creatures; the limit is {MAX_CREATURES}"
        );
        let creatures = names.iter().map(|name| load_creature(&files, &name[..name.len() - 4]));
        let mut creatures: Vec<_> = creatures.collect::<Result<_>>()?;
        creatures.sort_by_key(|creature| creature.order);

        let thresholds = files.valid_ron("config/thresholds.ron", Thresholds::validate)?;
        let words = Words::load(&files)?;
        let settings =
            files.valid_ron("config/settings.ron", |it: &Settings| it.validate(&words))?;
        let kiosk = files.valid_ron("config/kiosk.ron", Kiosk::validate)?;
        let gestures = files.ron("config/gestures.ron")?;
        Ok(Self { files, creatures, gestures, thresholds, words, settings, kiosk })
    }

    pub fn creature(&self, id: &str) -> Result<usize> {
        find("creature", id, self.creatures.iter().map(|creature| creature.id.as_str()))
    }

    /// Whether any file that goes into drawing this creature was different in `former`.
    pub fn has_changed(&self, creature: usize, former: &Files) -> bool {
        let own = &self.creatures[creature];
        let is_same = |path: &str, other_path: String| path == other_path.to_lowercase();
        let is_another =
            |path: &str| self.creatures.iter().any(|other| is_same(path, other.glsl_path()));
        self.files.changes(former).any(|path| {
            let is_shared =
                path.starts_with("shaders/") && (!is_another(path) || self.files.is_included(path));
            is_shared || is_same(path, own.glsl_path()) || is_same(path, own.manifest_path())
        })
    }
}

fn load_creature(files: &Files, id: &str) -> Result<Creature> {
    let creature = files.valid_ron(&manifest_path(id), Creature::validate)?;
    let unpaired = || format!("{} needs its formula", files.name(&manifest_path(id)));
    files.bytes(&glsl_path(id)).with_context(unpaired)?;
    let formula = formula::shown(&files.source(&glsl_path(id))?)?;
    Ok(Creature { id: id.to_owned(), formula, ..creature })
}

/// The position of `wanted` among `names`, whatever its letter case.
pub fn find<'a>(
    kind: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize> {
    let folded = wanted.to_lowercase();
    names.clone().position(|name| name.to_lowercase() == folded).ok_or_else(|| {
        anyhow!(
            "there is no {kind} \"{wanted}\"; choose from: {}",
            Vec::from_iter(names).join(", ")
        )
    })
}
