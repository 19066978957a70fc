//! The Debian package, unpacked away from the repository.

use std::{fs, process::Command};

use crate::support::{
    folder,
    picture::{Measure, drawn_by},
    program::{PROGRAM, Run},
};

#[test]
fn the_package_holds_a_program_that_draws_with_its_manual_and_its_unit() {
    let folder = folder(&[]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/deb");
    let package = Command::new(script).arg(PROGRAM).arg(folder.path()).succeeds();
    let dpkg = |option| Command::new("dpkg-deb").args([option, package.trim_end()]).succeeds();
    assert!(dpkg("--field").contains("libvulkan1"));
    Command::new("dpkg-deb").args(["--extract", package.trim_end()]).arg(folder.path()).succeeds();
    let usr = folder.path().join("usr");
    for (path, phrase) in [
        ("lib/systemd/user/morphospace.service", "/usr/bin/morphospace kiosk"),
        ("lib/systemd/user/morphospace.service", "\nRestart=on-failure\n"),
        ("share/bash-completion/completions/morphospace", "--transparent"),
        ("share/zsh/vendor-completions/_morphospace", "--transparent"),
        ("share/doc/morphospace/OFL.txt", "SIL OPEN FONT LICENSE"),
    ] {
        assert!(fs::read_to_string(usr.join(path)).unwrap().contains(phrase), "{path}");
    }
    let page =
        Command::new("zcat").arg(usr.join("share/man/man1/morphospace-render.1.gz")).succeeds();
    assert!(page.contains("transparent"));
    let mut program = Command::new(usr.join("bin/morphospace"));
    program.current_dir(&folder).args("render wing --bare --size 64x64 --points 9999".split(' '));
    assert!(drawn_by(&mut program).total_light() > 1.0);
}
