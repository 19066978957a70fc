//! Answers the compiler's `#include` requests from the content files, within limits.

use std::cell::{Cell, RefCell};

use anyhow::{Error, Result, ensure};
use shaderc::ResolvedInclude;

use super::authored;
use crate::content::Files;

const MAX_DEPTH: usize = 16;
/// For one shader. A file counts each time that it is included.
const MAX_INCLUDE_COUNT: usize = 1000;
const MAX_TOTAL_BYTES: usize = 4 << 20;

pub struct Includer<'a> {
    files: &'a Files,
    include_count: Cell<usize>,
    byte_count: Cell<usize>,
    /// The first error within an included file. The compiler would report it at the `#include`.
    source_error: RefCell<Option<Error>>,
}

impl<'a> Includer<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, include_count: 0.into(), byte_count: 0.into(), source_error: None.into() }
    }

    /// `depth` is 1 for an `#include` in the outermost file.
    pub fn include(
        &self,
        name: &str,
        includer_path: &str,
        depth: usize,
    ) -> Result<ResolvedInclude> {
        ensure!(
            depth <= MAX_DEPTH,
            "includes nest at most {MAX_DEPTH} deep; does \"{name}\" include itself?"
        );
        self.include_count.update(|count| count + 1);
        ensure!(
            self.include_count.get() <= MAX_INCLUDE_COUNT
                && self.byte_count.get() <= MAX_TOTAL_BYTES,
            "a shader includes at most {MAX_INCLUDE_COUNT} files and {} MB, counting repeats",
            MAX_TOTAL_BYTES >> 20
        );
        self.read_file(&self.files.resolve_include(name, includer_path)?)
    }

    pub fn read_file(&self, path: &str) -> Result<ResolvedInclude> {
        match self.files.source(path).and_then(|source| authored::normalize_source(&source)) {
            Ok(content) => {
                self.byte_count.update(|count| count + content.len());
                Ok(ResolvedInclude { resolved_name: path.into(), content })
            }
            Err(error) => {
                let message = Error::msg(format!("{error:#}"));
                self.source_error.borrow_mut().get_or_insert(error);
                Err(message)
            }
        }
    }

    pub fn ensure_sources_valid(&self) -> Result<()> {
        self.source_error.take().map_or(Ok(()), Err)
    }
}
