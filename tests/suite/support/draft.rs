//! The creature that `new` makes, in a folder whose name has a space and an accent.

use std::{fs, path::PathBuf, process::Command};

use anyhow::Result;
use morphospace::content::{Content, Files};
use tempfile::TempDir;

use super::program::{Run, morphospace};

pub const MANIFEST: &str = "config/creatures/star.ron";
pub const GLSL: &str = "shaders/creatures/star.glsl";

pub struct Draft {
    pub root: PathBuf,
    _parent: TempDir,
}

impl Draft {
    pub fn make() -> Self {
        let parent = super::folder(&[]);
        let draft = Self { root: parent.path().join("mes créatures"), _parent: parent };
        draft.command("new star").succeeds();
        draft
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = morphospace("--content");
        command.arg(&self.root).args(words.split_whitespace());
        command
    }

    pub fn load(&self) -> Result<Content> {
        Content::load(Files::new(Some(&self.root))?)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn save(&self, path: &str, contents: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap())
            .and_then(|()| fs::write(file, contents))
            .unwrap();
    }

    /// A `‸` in `new` marks a place, which is returned as `FILE:LINE:COLUMN:`.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) -> String {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old:?}");
        let text = text.replacen(old, new, 1);
        self.save(path, text.replace('‸', ""));
        let lines = Vec::from_iter(text.split('‸').next().unwrap().split('\n'));
        let column = lines.last().unwrap().chars().count() + 1;
        format!("{}:{}:{column}:", self.root.join(path).display(), lines.len())
    }
}
