//! Lists a content directory, and sorts its files into content and strays.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::built_in;

/// In `config/`, `fonts/` and `shaders/` together.
const MAX_FILE_COUNT: usize = 1000;
/// Another directory that has more entries than this is one stray, and is not listed further.
const MAX_FOREIGN_ENTRY_COUNT: usize = 20;

/// Operating systems and file servers create these. They are in lower case.
const SYSTEM_NAMES: [&str; 9] = [
    "thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "$recycle.bin",
    "system volume information",
    "lost+found",
    "__macosx",
    "icon\r",
    "@eadir",
];
const OUTSIDE_CONTENT: &str = "it is not in config/, fonts/ or shaders/";

/// What a directory holds at one moment. A save changes it.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// By path in lower case. It has all of `shaders/`, since any file there may be included.
    pub(super) files: Arc<BTreeMap<String, Entry>>,
    /// The files that are not read, other than hidden files, lock files and system files.
    pub strays: Vec<PathBuf>,
    /// One for each of `strays`.
    stray_reasons: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub file: PathBuf,
    pub byte_count: u64,
    pub modified: Option<SystemTime>,
}

/// Strays do not count, since they change no content.
impl PartialEq for Listing {
    fn eq(&self, other: &Self) -> bool {
        self.files == other.files
    }
}

impl Listing {
    pub fn of(root: &Path) -> Result<Self> {
        let name = root.display();
        ensure!(
            root.is_dir(),
            "the content folder {name} does not exist; `morphospace new` makes one"
        );
        let children = std::fs::read_dir(root)
            .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut children: Vec<_> =
            children.with_context(|| format!("cannot read the folder {name}"))?;
        children.sort();
        let (mut listing, mut file_count) = (Self::default(), 0);
        for child in children.iter().filter(|child| !is_litter(child)) {
            if built_in::DIRECTORIES.iter().any(|(name, _)| child.eq_ignore_ascii_case(name)) {
                listing.add_content_directory(root, &root.join(child), &mut file_count)?;
            } else {
                listing.add_foreign_path(root.join(child));
            }
        }
        Ok(listing)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Returns a sentence for each stray that says why it is not read.
    pub fn describe_strays(&self) -> impl Iterator<Item = String> {
        (self.strays.iter().zip(&self.stray_reasons))
            .map(|(file, reason)| format!("{} is not read: {reason}", file.display()))
    }

    pub(super) fn add_stray(&mut self, file: PathBuf, reason: &'static str) {
        self.strays.push(file);
        self.stray_reasons.push(reason);
    }

    fn add_content_directory(
        &mut self,
        root: &Path,
        directory: &Path,
        file_count: &mut usize,
    ) -> Result<()> {
        let mut directory_count = 0;
        for entry in walk_directory(directory) {
            match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
                Ok((metadata, _)) if metadata.is_dir() => directory_count += 1,
                Ok((metadata, file)) if !metadata.is_file() => {
                    self.add_stray(file, "it is not a regular file");
                }
                Ok((metadata, file)) => {
                    *file_count += 1;
                    let (byte_count, modified) = (metadata.len(), metadata.modified().ok());
                    self.add_file(root, Entry { file, byte_count, modified })?;
                }
                Err(error) => {
                    let path = error.path().unwrap_or(directory).to_owned();
                    if error.loop_ancestor().is_none() && path.exists() {
                        return Err(error).context(format!("cannot read {}", path.display()));
                    }
                    if !path.file_name().is_some_and(is_litter) {
                        self.add_stray(path, "it is a broken or circular link");
                    }
                }
            }
            ensure!(
                directory_count.max(*file_count) <= MAX_FILE_COUNT,
                "{} holds over {MAX_FILE_COUNT} files or directories",
                root.display()
            );
        }
        Ok(())
    }

    fn add_file(&mut self, root: &Path, entry: Entry) -> Result<()> {
        let components = entry.file.strip_prefix(root)?.iter().map(OsStr::to_string_lossy);
        let path = Vec::from_iter(components).join("/").to_lowercase();
        if let Some(reason) = find_stray_reason(&path) {
            self.add_stray(entry.file, reason);
        // Lower case sorts last, so that spelling wins.
        } else if let Some(replaced) = Arc::make_mut(&mut self.files).insert(path, entry) {
            self.add_stray(replaced.file, "another file's path differs only in letter case");
        }
        Ok(())
    }

    fn add_foreign_path(&mut self, path: PathBuf) {
        let entries = walk_directory(&path).take(MAX_FOREIGN_ENTRY_COUNT + 1);
        match entries.collect::<walkdir::Result<Vec<_>>>() {
            Ok(entries) if entries.len() <= MAX_FOREIGN_ENTRY_COUNT => {
                for file in entries.into_iter().filter(|entry| !entry.file_type().is_dir()) {
                    self.add_stray(file.into_path(), OUTSIDE_CONTENT);
                }
            }
            _ => self.add_stray(path, OUTSIDE_CONTENT),
        }
    }
}

fn walk_directory(path: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> + use<> {
    let walker = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    walker.filter_entry(|entry| !is_litter(entry.file_name()))
}

/// Hidden files, system files, and the lock files and backups that editors leave.
fn is_litter(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with(['.', '#'])
        || name.starts_with("~$")
        || name.ends_with('~')
        || SYSTEM_NAMES.contains(&name.as_str())
}

/// Returns why no file is read from `path`, which is in lower case, or `None` if one may be.
fn find_stray_reason(path: &str) -> Option<&'static str> {
    let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_language_code = |code: &str| {
        code.chars().all(|character| character.is_alphanumeric() || "-_".contains(character))
    };
    match (directory, extension) {
        _ if built_in::FILES.contains_key(path) || path.starts_with("shaders/") => None,
        ("config/creatures", "ron") | ("fonts", "ttf" | "otf" | "ttc") => None,
        ("config/words", "ron") if name.split('.').next().is_some_and(is_language_code) => None,
        ("config/words", _) => {
            Some("a translation is named CODE.ron or CODE.TOPIC.ron, as in de.ron")
        }
        ("config/creatures", _) => Some("a manifest is named NAME.ron"),
        ("config", _) => Some("no configuration file has this name"),
        _ if path.starts_with("fonts/") => {
            Some("a font is a .ttf, .otf or .ttc file directly in fonts/")
        }
        _ => Some("only config/creatures/ and config/words/ are searched"),
    }
}
