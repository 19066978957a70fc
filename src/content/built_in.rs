//! The content that is compiled into the binary.

use std::{collections::BTreeMap, sync::LazyLock};

use include_dir::{Dir, include_dir};

pub static DIRECTORIES: [(&str, Dir); 3] = [
    ("config", include_dir!("$CARGO_MANIFEST_DIR/config")),
    ("fonts", include_dir!("$CARGO_MANIFEST_DIR/fonts")),
    ("shaders", include_dir!("$CARGO_MANIFEST_DIR/shaders")),
];

/// The contents of each file, by its path in lower case.
pub static FILES: LazyLock<BTreeMap<String, &[u8]>> = LazyLock::new(|| {
    let files = DIRECTORIES.iter().flat_map(|(name, directory)| {
        let files = directory.files().chain(directory.dirs().flat_map(Dir::files));
        files.map(move |file| (format!("{name}/{}", file.path().display()), file.contents()))
    });
    files.map(|(path, contents)| (path.to_lowercase(), contents)).collect()
});
