//! Files that appear whole or not at all.

use std::{
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// Claimed before the work starts, so that a bad path fails at once. On Linux the draft has no
/// name until it is whole, so not even a killed program leaves it behind.
pub struct Output {
    draft: AtomicWriteFile,
    path: PathBuf,
}

impl Output {
    pub fn claim(path: &Path) -> Result<Self> {
        let name = path.display();
        ensure!(path.is_file() || !path.exists(), "{name} is a folder or a device; name a file");
        // A link stays a link.
        let target = path.canonicalize().unwrap_or(path.to_owned());
        let draft = AtomicWriteFile::open(target).with_context(|| unwritable(path))?;
        Ok(Self { draft, path: path.to_owned() })
    }

    pub fn write(self, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Self { draft, path } = self;
        let mut buffered = BufWriter::with_capacity(1 << 16, draft);
        contents(&mut buffered).with_context(|| format!("{} was not written", path.display()))?;
        (buffered.into_inner().map_err(|error| error.into_error()))
            .and_then(AtomicWriteFile::commit)
            .with_context(|| unwritable(&path))
    }
}

pub fn unwritable(path: &Path) -> String {
    format!(
        "cannot write {}; check that its folder exists, is writable and has room",
        path.display()
    )
}
