//! `new`: the two files of a creature, to start from.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use crate::{
    content::{Files, glsl_path, manifest_path},
    output::{Output, unwritable},
};

const MANIFEST: &str = include_str!("../../templates/creature.ron");
const FORMULA: &str = include_str!("../../templates/creature.glsl");
const MAX_NAME_LENGTH: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// The creature's id, which names its files: letters, digits, - and _
    name: String,
}

pub fn run(Args { name: id }: &Args, folder: Option<&Path>) -> Result<()> {
    ensure!(
        id.starts_with(char::is_alphanumeric)
            && id.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
            && id.chars().count() <= MAX_NAME_LENGTH,
        "{id:?} cannot name files; use at most {MAX_NAME_LENGTH} letters, digits, - and _, as in sea_star"
    );
    let folder =
        folder.with_context(|| format!("say where it goes: morphospace new {id} --content DIR"))?;
    fs::create_dir_all(folder).with_context(|| unwritable(folder))?;
    let files = Files::new(Some(folder))?;
    for path in [manifest_path(id), glsl_path(id)] {
        ensure!(!files.exists(&path), "{} exists already; choose another name", files.name(&path));
    }

    let mut letters = id.chars().map(|it| if it == '_' { ' ' } else { it });
    let name: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    let manifest = MANIFEST.replace("NAME", &name);
    // The manifest comes last, since a running exhibit takes it for the whole creature.
    let paths = [glsl_path(id), manifest_path(id)].map(|path| folder.join(path));
    let [formula_file, manifest_file] = paths.each_ref().map(|path| {
        path.parent().map_or(Ok(()), fs::create_dir_all).with_context(|| unwritable(path))?;
        Output::claim(path)
    });
    for (file, text) in [(formula_file?, FORMULA), (manifest_file?, &manifest)] {
        file.write(|out| Ok(out.write_all(text.as_bytes())?))?;
    }
    paths.iter().try_for_each(|path| writeln!(io::stdout(), "{}", path.display()))?;
    let folder = quoted(&folder.to_string_lossy());
    eprintln!(
        "Edit these two while this runs:\n  morphospace run --creature {id} --content {folder}"
    );
    Ok(())
}

/// As a shell takes it.
fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || "/._-".contains(it));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
