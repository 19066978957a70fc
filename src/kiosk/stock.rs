//! Finds content that works: the curator's, else the last that was good, else as much of the
//! curator's as is valid.

use std::{path::Path, sync::Arc};

use anyhow::{Result, ensure};

use super::{
    fault::{self, Fault, FaultStatus},
    snapshot::{self, Snapshot},
};
use crate::{
    content::{Content, Files, Listing},
    gpu::Gpu,
    host::{Drawing, Projector, headless},
};

/// More ignored files than this are only counted.
const MAX_LISTED_FILES: usize = 20;

pub struct Stock {
    pub content: Content,
    /// What the last good copy must hold, if `content` is known to be whole and good.
    pub good_content: Option<Snapshot>,
    pub faults: Vec<FaultStatus>,
}

/// The content is read once, so an edit in opening hours cannot break a restart.
pub fn choose(given: Option<&Path>, data_directory: &Path) -> Result<Stock> {
    let Some(given) = given else {
        return Ok(Stock { content: vet(None, None)?, good_content: None, faults: Vec::new() });
    };
    let gpu = Gpu::headless().ok();
    let last_good = snapshot::find_last_good(data_directory);
    let files = Files::new(Some(given));
    let ignored_files = files.as_ref().ok().and_then(describe_ignored_files);
    let mut faults =
        Vec::from_iter(ignored_files.map(|detail| Fault::IgnoredFiles.with_detail(detail)));

    let readable_files = files.as_ref().ok().cloned();
    let whole_files = files.and_then(|files| check_whole(files, last_good.as_deref()));
    let is_whole = whole_files.is_ok();
    let error = match whole_files.and_then(|files| validate_files(files, gpu.as_ref())) {
        Ok(content) => {
            // With no device the shaders have not been compiled. An empty directory must not
            // replace a copy that is out of reach now and returns later.
            let is_empty = content.files.overlay().is_none_or(|(_, listing)| listing.is_empty());
            let good_content =
                (gpu.is_some() && !is_empty).then(|| Snapshot::capture(&content.files));
            return Ok(Stock { content, good_content, faults });
        }
        Err(error) => error,
    };

    let mut fault = Fault::Content.with_detail(format!("{error:#}"));
    let fallback = last_good.and_then(|directory| vet(Some(&directory), gpu.as_ref()).ok());
    let good_content = fallback.as_ref().map(|content| Snapshot::capture(&content.files));
    let content = match (fallback, readable_files) {
        (Some(content), _) => {
            fault.text = if is_whole { fault.text } else { fault::CONTENT_MISSING };
            content
        }
        (None, Some(files)) => {
            let snapshot = Snapshot::capture(&files);
            let (content, mut errors) = omit_invalid_files(snapshot.clone(), gpu.as_ref())?;
            // The text names a file, and is made once in the life of the process.
            let text = errors.first().and_then(|error| describe_omission(&snapshot, error));
            fault.text = text.map_or(fault::CONTENT_PARTIAL, |text| text.leak());
            // If the directory is whole, the first error is the one that is already in the detail.
            errors.splice(..errors.len().min(is_whole.into()), [fault.detail]);
            fault.detail = errors.join("\n");
            content
        }
        (None, None) => {
            fault.text = fault::CONTENT_BUILT_IN;
            vet(None, None)?
        }
    };
    faults.push(fault);
    Ok(Stock { content, good_content, faults })
}

/// With a device, its formulas and shaders are compiled too.
pub fn vet(folder: Option<&Path>, gpu: Option<&Arc<Gpu>>) -> Result<Content> {
    validate_files(Files::new(folder)?, gpu)
}

/// Names the files in the content directory that the loader does not read, if there are any.
pub fn describe_ignored_files(files: &Files) -> Option<String> {
    let strays = &files.overlay()?.1.strays;
    let names = strays.iter().take(MAX_LISTED_FILES).map(|path| path.display().to_string());
    let unlisted_count = strays.len().saturating_sub(MAX_LISTED_FILES);
    let remainder = (unlisted_count > 0).then(|| format!("and {unlisted_count} more"));
    (!strays.is_empty()).then(|| Vec::from_iter(names.chain(remainder)).join(", "))
}

fn validate_files(files: Files, gpu: Option<&Arc<Gpu>>) -> Result<Content> {
    let content = Content::load(files)?;
    if let Some(gpu) = gpu {
        Projector::new(gpu, &content, Drawing::default(), headless::FORMAT, 2)?;
    }
    Ok(content)
}

/// Rejects a directory that would load although part of it is absent, as an unmounted share does.
fn check_whole(files: Files, last_good: Option<&Path>) -> Result<Files> {
    let Some((directory, listing)) = files.overlay() else { return Ok(files) };
    let name = directory.display();
    let has_files = |copy: &&Path| Listing::of(copy).is_ok_and(|listing| !listing.is_empty());
    if let Some(copy) = last_good.filter(has_files) {
        let copy = copy.display();
        ensure!(!listing.is_empty(), "{name} has no content. If that is intended, delete {copy}");
    }
    let parts = ["config", "fonts", "shaders"].map(|part| directory.join(part));
    for path in parts.iter().chain(&listing.strays) {
        ensure!(path.exists() || !path.is_symlink(), "{} is a broken link", path.display());
    }
    ensure!(Listing::of(directory)? == *listing, "{name} changed while it was being read");
    Ok(files)
}

/// Removes the files that errors name until the rest is valid. Returns the content and the errors.
fn omit_invalid_files(
    mut snapshot: Snapshot,
    gpu: Option<&Arc<Gpu>>,
) -> Result<(Content, Vec<String>)> {
    let mut errors = Vec::new();
    loop {
        let error = match validate_files(snapshot.to_files(), gpu) {
            Ok(content) => return Ok((content, errors)),
            Err(error) => format!("{error:#}"),
        };
        let invalid_paths = find_invalid_paths(&snapshot, &error);
        errors.push(error);
        if invalid_paths.is_empty() {
            // The device fails on the built-in content too. The supervisor deals with that.
            return Ok((vet(None, None)?, errors));
        }
        snapshot.remove_files(&invalid_paths);
    }
}

/// Returns the file that `error` names, with the other half of a creature. If it names none,
/// returns all files that are compiled, or else all that remain.
fn find_invalid_paths(snapshot: &Snapshot, error: &str) -> Vec<String> {
    let get_creature_id = |path: &str| {
        let (_, name) = path.split_once("/creatures/")?;
        Some(name.rsplit_once('.')?.0.to_lowercase())
    };
    let select_paths = |predicate: &dyn Fn(&str) -> bool| {
        Vec::from_iter(snapshot.get_paths().filter(|path| predicate(path)).map(str::to_owned))
    };
    if let Some(named) = find_named_path(snapshot, error) {
        let id = get_creature_id(named);
        return select_paths(&|path| {
            path == named || (id.is_some() && get_creature_id(path) == id)
        });
    }
    let compiled_paths =
        select_paths(&|path| path.starts_with("shaders/") || get_creature_id(path).is_some());
    if compiled_paths.is_empty() { select_paths(&|_| true) } else { compiled_paths }
}

/// Returns the file of `snapshot` that `error` names first.
fn find_named_path<'a>(snapshot: &'a Snapshot, error: &str) -> Option<&'a str> {
    let mentions = snapshot.get_paths().filter_map(|path| Some((error.find(path)?, path)));
    mentions.min().map(|(_, path)| path)
}

/// Returns the text for the wall screen. That is public and `error` may quote the secret, so the
/// text has only the file and the line.
fn describe_omission(snapshot: &Snapshot, error: &str) -> Option<String> {
    let path = find_named_path(snapshot, error)?;
    let position = error.split_once(&format!("{path}:"));
    let line = position.and_then(|(_, rest)| rest.split(':').next()?.parse::<u32>().ok());
    let location = line.map(|line| format!(" on line {line}")).unwrap_or_default();
    Some(format!("{path} has a mistake{location}, so it is left out. Valid files are used."))
}
