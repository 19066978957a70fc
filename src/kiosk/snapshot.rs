//! The curator's files as they were when they were validated, held in memory.
//!
//! A child process receives them through its pipe, so a restart reads no directory. The last
//! good copy is written from them, so it holds exactly what was validated.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::store::FORMAT;
use crate::content::{Files, Kiosk};

const KIOSK_CONFIG: &str = "config/kiosk.ron";

/// The files that differ from the built-in content, by their paths in the content directory.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "EncodedFiles", try_from = "EncodedFiles")]
pub struct Snapshot(Arc<BTreeMap<String, Vec<u8>>>);

/// The same, with the contents in Base64.
type EncodedFiles = BTreeMap<String, String>;

impl Snapshot {
    pub fn capture(files: &Files) -> Self {
        let capture_file = |path: &str| {
            // The stem is a creature's id or a language's code, so it keeps its author's spelling.
            let (directory, name) = path.rsplit_once('/')?;
            let suffix = name.strip_prefix(Path::new(name).file_stem()?.to_str()?)?;
            let author_path = PathBuf::from(files.name(path));
            let stem = author_path.file_stem()?.display();
            Some((format!("{directory}/{stem}{suffix}"), files.font(path).ok()?))
        };
        let built_in = Files::default();
        Self(Arc::new(files.changes(&built_in).filter_map(capture_file).collect()))
    }

    /// Reads one line of JSON from `input`.
    pub fn receive(mut input: impl BufRead) -> Result<Self> {
        let mut line = String::new();
        input.read_line(&mut line)?;
        serde_json::from_str(&line).context("the supervisor did not send the content")
    }

    pub fn to_files(&self) -> Files {
        let mut files = Files::default();
        self.0.iter().for_each(|(path, bytes)| files.add_file(path, bytes.clone()));
        files
    }

    pub fn get_paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn remove_files(&mut self, paths: &[String]) {
        Arc::make_mut(&mut self.0).retain(|path, _| !paths.contains(path));
    }

    /// Replaces the last good copy in `data_directory`. A kill at any point leaves a whole copy.
    pub fn save_as_last_good(&self, data_directory: &Path) -> Result<()> {
        let [current, draft, former] = get_copy_paths(data_directory);
        let replace_copy = || {
            drop(fs::remove_dir_all(&draft));
            self.write_directory(&draft)?;
            if current.exists() {
                drop(fs::remove_dir_all(&former));
                fs::rename(&current, &former)?;
            }
            fs::rename(&draft, &current)?;
            drop(fs::remove_dir_all(&former));
            anyhow::Ok(())
        };
        // An identical copy needs no space, which a full disk would lack.
        let stored = Files::new(Some(&current));
        if stored.is_ok_and(|files| Self::capture(&files).0 == self.0) && is_private(&current) {
            return Ok(());
        }
        (replace_copy().inspect_err(|_| drop(fs::remove_dir_all(&draft))))
            .with_context(|| format!("cannot copy the content to {}", current.display()))
    }

    fn write_directory(&self, directory: &Path) -> Result<()> {
        fs::create_dir(directory)?;
        drop(restrict_to_owner(directory));
        for (path, bytes) in self.0.iter() {
            let has_secret = path.eq_ignore_ascii_case(KIOSK_CONFIG);
            let bytes = match has_secret && !is_private(directory) {
                true => &format_without_secret(&self.to_files().ron(KIOSK_CONFIG)?).into_bytes(),
                false => bytes,
            };
            let file_path = directory.join(path);
            fs::create_dir_all(file_path.parent().unwrap_or(directory))?;
            let mut file = File::create(&file_path)?;
            if has_secret {
                drop(restrict_to_owner(&file_path));
            }
            file.write_all(bytes).and_then(|()| file.sync_all())?;
        }
        Ok(())
    }
}

impl From<Snapshot> for EncodedFiles {
    fn from(snapshot: Snapshot) -> Self {
        let files = snapshot.0.iter();
        files.map(|(path, bytes)| (path.clone(), BASE64_STANDARD.encode(bytes))).collect()
    }
}

impl TryFrom<EncodedFiles> for Snapshot {
    type Error = base64::DecodeError;

    fn try_from(encoded_files: EncodedFiles) -> Result<Self, Self::Error> {
        let files = encoded_files.into_iter();
        let files = files.map(|(path, text)| Ok((path, BASE64_STANDARD.decode(text)?)));
        Ok(Self(Arc::new(files.collect::<Result<_, Self::Error>>()?)))
    }
}

/// Returns the directory of the last good copy, if there is one. A copy that other users can read
/// is made private.
pub fn find_last_good(data_directory: &Path) -> Option<PathBuf> {
    let [current, _, former] = get_copy_paths(data_directory);
    let directory = [current, former].into_iter().find(|directory| directory.is_dir())?;
    drop(restrict_to_owner(&directory));
    Some(directory)
}

/// Returns the paths of the copy, of its replacement while that is written, and of the copy while
/// it is being replaced.
fn get_copy_paths(data_directory: &Path) -> [PathBuf; 3] {
    ["", ".new", ".old"].map(|suffix| data_directory.join(format!("last-good-v{FORMAT}{suffix}")))
}

fn format_without_secret(Kiosk { turn_minutes, extension_minutes, monitor, .. }: &Kiosk) -> String {
    format!(
        "(turn_minutes: {turn_minutes}, extension_minutes: {extension_minutes}, monitor: {monitor:?})"
    )
}

#[cfg(unix)]
fn restrict_to_owner(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(path)?.permissions().mode();
    fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700))
}

/// File systems such as FAT ignore a change of mode, so the result is checked.
#[cfg(unix)]
fn is_private(directory: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(directory).is_ok_and(|metadata| metadata.permissions().mode() & 0o077 == 0)
}

#[cfg(not(unix))]
fn restrict_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}

/// On Windows a directory inherits its access list, which is private inside the user's profile.
#[cfg(not(unix))]
fn is_private(directory: &Path) -> bool {
    dirs::data_local_dir().is_some_and(|profile| directory.starts_with(profile))
}
