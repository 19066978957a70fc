//! The files built into the binary, with an optional folder laid over them.
//!
//! The folder is read once and whole. So what has been validated is what is compiled later, even
//! if its author has saved a mistake since.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

use super::{
    Listing, Source, built_in,
    includes::{find_included_names, get_candidate_paths},
    listing::Entry,
    manifest_path,
};

const MAX_OF_A_KIND: usize = 200;
const MAX_TEXT_BYTES: u64 = 1 << 20;
const MAX_FONT_BYTES: u64 = 64 << 20;

/// Paths are relative to the repository's root, with forward slashes. Letter case does not matter.
#[derive(Clone, Debug)]
pub struct Files {
    /// By path in lower case.
    contents: Arc<BTreeMap<String, Cow<'static, [u8]>>>,
    overlay: Option<PathBuf>,
    listing: Listing,
}

impl Default for Files {
    fn default() -> Self {
        let files = built_in::FILES.iter().map(|(path, &bytes)| (path.clone(), bytes.into()));
        Self { contents: Arc::new(files.collect()), overlay: None, listing: Listing::default() }
    }
}

impl Files {
    pub fn new(overlay: Option<&Path>) -> Result<Self> {
        let Some(directory) = overlay else { return Ok(Self::default()) };
        let (overlay, listing) = (Some(directory.to_owned()), Listing::of(directory)?);
        let entries = listing.files.clone();
        let mut files = Self { overlay, listing, ..Self::default() };
        // A library is read once a file that is read includes it.
        let (libraries, mut queue): (Vec<_>, Vec<_>) =
            entries.keys().cloned().partition(|path| files.is_library(path));
        let mut unread_libraries = BTreeSet::from_iter(libraries);
        while let Some(path) = queue.pop() {
            let bytes = read_entry(&path, &entries[&path])?;
            Arc::make_mut(&mut files.contents).insert(path.clone(), bytes.into());
            let included_paths = files.find_included_paths(&path);
            queue.extend(included_paths.iter().filter_map(|path| unread_libraries.take(path)));
        }
        for path in unread_libraries {
            let reason = "no manifest has its name, and no shader includes it";
            files.listing.add_stray(entries[&path].file.clone(), reason);
        }
        Ok(files)
    }

    /// Whether `path` is built in or in the content directory, even if it was not read.
    pub fn exists(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        built_in::FILES.contains_key(&path) || self.listing.files.contains_key(&path)
    }

    /// Whether `path` is a file in `shaders/` that only an `#include` can bring in.
    fn is_library(&self, path: &str) -> bool {
        let id =
            path.strip_prefix("shaders/creatures/").and_then(|name| name.strip_suffix(".glsl"));
        let is_formula = id.is_some_and(|id| self.exists(&manifest_path(id)));
        path.starts_with("shaders/") && !is_formula && !built_in::FILES.contains_key(path)
    }

    /// Errors are left to the compiler, which reports them with their locations.
    fn find_included_paths(&self, path: &str) -> Vec<String> {
        let Some(Ok(source)) = path.starts_with("shaders/").then(|| self.source(path)) else {
            return Vec::new();
        };
        let names = find_included_names(&source).into_iter();
        names.filter_map(|name| self.resolve_include(name, path).ok()).collect()
    }

    /// Whether a file of the content directory includes `path`, which is in lower case.
    pub(super) fn is_included(&self, path: &str) -> bool {
        let includers = self.listing.files.keys();
        includers
            .flat_map(|includer| self.find_included_paths(includer))
            .any(|included| included == path)
    }

    /// Returns the path that `#include "name"` means in the file at `includer_path`.
    pub fn resolve_include(&self, name: &str, includer_path: &str) -> Result<String> {
        let candidates = get_candidate_paths(name, includer_path);
        ensure!(
            !candidates.is_empty(),
            "\"{name}\" is outside shaders/; use a relative path that stays in that directory"
        );
        let path = candidates.into_iter().find(|path| self.exists(path));
        path.with_context(|| {
            format!("\"{name}\" is missing, both beside this file and in shaders/")
        })
    }

    /// The folder, and what it held when it was read.
    pub fn overlay(&self) -> Option<(&Path, &Listing)> {
        Some((self.overlay.as_deref()?, &self.listing))
    }

    /// The paths, in lower case, at which the two are not the same.
    pub fn changes<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let paths = self.contents.keys().chain(other.contents.keys()).map(String::as_str);
        paths.filter(|&path| self.contents.get(path) != other.contents.get(path))
    }

    /// The path as the file's author knows it.
    pub fn name(&self, path: &str) -> String {
        let entry = self.listing.files.get(&path.to_lowercase());
        entry.map_or(path.into(), |entry| entry.file.display().to_string())
    }

    /// The names of the files in `folder` that have one of `extensions`, sorted. A name that is not
    /// built in has its author's letter case, but for the extension.
    pub fn list(&self, folder: &str, extensions: &[&str]) -> Result<Vec<String>> {
        let names = self.contents.keys().filter_map(|path| {
            let (parent, name) = path.rsplit_once('/')?;
            let (stem, extension) = name.rsplit_once('.')?;
            let entry =
                self.listing.files.get(path).filter(|_| !built_in::FILES.contains_key(path));
            let stem = entry.and_then(|entry| entry.file.file_stem()?.to_str()).unwrap_or(stem);
            (parent == folder && extensions.contains(&extension))
                .then(|| format!("{stem}.{extension}"))
        });
        let names = Vec::from_iter(names);
        ensure!(names.len() <= MAX_OF_A_KIND, "{folder} holds over {MAX_OF_A_KIND} files");
        Ok(names)
    }

    /// Adds a file as if a content directory had it at `path`.
    pub fn add_file(&mut self, path: &str, bytes: Vec<u8>) {
        let entry = Entry { file: path.into(), byte_count: bytes.len() as u64, modified: None };
        Arc::make_mut(&mut self.listing.files).insert(path.to_lowercase(), entry);
        Arc::make_mut(&mut self.contents).insert(path.to_lowercase(), bytes.into());
    }

    pub fn font(&self, path: &str) -> Result<Vec<u8>> {
        self.bytes(path).map(Vec::from)
    }

    pub(super) fn bytes(&self, path: &str) -> Result<&[u8]> {
        let missing = || {
            let file = self.overlay.clone().unwrap_or_default().join(path);
            format!("{} is missing", file.display())
        };
        Ok(self.contents.get(&path.to_lowercase()).with_context(missing)?)
    }

    pub fn source(&self, path: &str) -> Result<Source> {
        decode_source(self.name(path), self.bytes(path)?)
    }

    /// Returns the built-in file at `path`, if the content directory replaces it.
    pub(super) fn get_replaced_source(&self, path: &str) -> Option<Source> {
        let path = path.to_lowercase();
        let bytes =
            built_in::FILES.get(&path).filter(|_| self.listing.files.contains_key(&path))?;
        decode_source(path, bytes).ok()
    }

    /// In a file directly in `config/`, a missing field takes the built-in file's value.
    pub fn ron<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let is_configuration = path.rsplit_once('/').is_some_and(|(parent, _)| parent == "config");
        match self.get_replaced_source(path).filter(|_| is_configuration) {
            Some(defaults) => self.source(path)?.parse_ron_with_defaults(&defaults),
            None => self.source(path)?.ron(),
        }
    }

    /// The value, if `validate` takes it.
    pub fn valid_ron<T: DeserializeOwned>(
        &self,
        path: &str,
        validate: impl FnOnce(&T) -> Result<()>,
    ) -> Result<T> {
        let value = self.ron(path)?;
        match validate(&value) {
            Ok(()) => Ok(value),
            Err(error) => Err(self.source(path)?.locate(error)),
        }
    }
}

fn read_entry(path: &str, entry: &Entry) -> Result<Vec<u8>> {
    let limit = if path.starts_with("fonts/") { MAX_FONT_BYTES } else { MAX_TEXT_BYTES };
    let name = entry.file.display();
    ensure!(entry.byte_count <= limit, "{name} is over the limit of {} MB", limit >> 20);
    fs::read(&entry.file).with_context(|| format!("cannot read {name}"))
}

fn decode_source(name: String, bytes: &[u8]) -> Result<Source> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let source = Source { name, text: text.replace("\r\n", "\n").replace('\r', "\n") };
    let is_foreign = |character: char| {
        (character.is_ascii_control() && !character.is_whitespace())
            || (is_malformed && character == char::REPLACEMENT_CHARACTER)
    };
    match source.text.find(is_foreign) {
        Some(at) => Err(source.fault(at, "this is not plain Unicode text; save it as UTF-8")),
        None => Ok(source),
    }
}
