//! Compiles GLSL, and joins a creature's formula to the shaders that evaluate it.
//!
//! A shader that says `#include "creature"` gets the creature's [`Formula`], with functions that
//! choose a part by number.

mod authored;
mod diagnosis;
mod formula;
mod globals;
mod includes;
mod loops;
mod names;
mod tree;

use anyhow::{Result, anyhow};
use shaderc::{
    CompilationArtifact, CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind,
    TargetEnv,
};

pub use self::formula::ensure_loops_ended;
use self::{formula::Formula, includes::Includer};
use crate::content::{Creature, Files, Part};

/// The compiler's name for code that is in no file.
const GENERATED: &str = "(generated)";

pub struct Shaders {
    compiler: Compiler,
    files: Files,
    defines: Vec<(&'static str, u32)>,
}

impl Shaders {
    pub fn new(files: &Files, defines: &[(&'static str, u32)]) -> Result<Self> {
        Ok(Self { compiler: Compiler::new()?, files: files.clone(), defines: defines.to_vec() })
    }

    /// `name` is a file in `shaders/`, whose extension gives its stage.
    pub fn compile(&self, name: &str) -> Result<Vec<u32>> {
        self.compile_including(name, "")?.map_err(|log| anyhow!("{}", log.trim_end()))
    }

    /// The shader numbers `parts` from 0. An error names a place in the author's own files.
    pub fn compile_for(&self, name: &str, creature: &Creature, parts: &[Part]) -> Result<Vec<u32>> {
        let formula = Formula::new(&self.compiler, &self.files, creature)?;
        (self.compile_including(name, &formula.to_glsl(parts, &self.defines))?)
            .map_err(|log| diagnosis::explain(&log, &self.files, creature))
    }

    /// The inner error is the compiler's log, which calls each file by its path in [`Files`].
    fn compile_including(&self, name: &str, formula: &str) -> Result<Result<Vec<u32>, String>> {
        let includer = Includer::new(&self.files);
        let mut options = create_options(|name, includer_path, depth| match name {
            "creature" => {
                Ok(ResolvedInclude { resolved_name: GENERATED.into(), content: formula.into() })
            }
            _ => includer.include(name, includer_path, depth),
        })?;
        for (name, value) in &self.defines {
            options.add_macro_definition(name, Some(&value.to_string()));
        }
        let kind = match name.rsplit('.').next() {
            Some("vert") => ShaderKind::Vertex,
            Some("frag") => ShaderKind::Fragment,
            _ => ShaderKind::Compute,
        };
        let ResolvedInclude { resolved_name: path, content } =
            includer.read_file(&format!("shaders/{name}"))?;
        let result =
            self.compiler.compile_into_spirv(&content, kind, &path, "main", Some(&options));
        includer.ensure_sources_valid()?;
        Ok(extract_log(result)?.map(|artifact| artifact.as_binary().to_vec()))
    }
}

/// `include` receives the requested name, the includer's path and the depth, which starts at 1.
fn create_options<'a>(
    include: impl Fn(&str, &str, usize) -> Result<ResolvedInclude> + 'a,
) -> Result<CompileOptions<'a>> {
    let mut options = CompileOptions::new()?;
    // Later SPIR-V turns `discard` into an instruction that needs a device feature.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    options.set_include_callback(move |name, _, includer_path, depth| {
        include(name, includer_path, depth).map_err(|error| format!("{error:#}"))
    });
    Ok(options)
}

/// Separates an error in the GLSL, which is the inner one, from a failure of the compiler.
fn extract_log(
    result: shaderc::Result<CompilationArtifact>,
) -> Result<Result<CompilationArtifact, String>> {
    match result {
        Err(shaderc::Error::CompilationError(_, log)) => Ok(Err(log)),
        result => Ok(Ok(result?)),
    }
}
