//! The pipeline cache's file, and the start of a kiosk with many creatures.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    thread,
    time::{Duration, Instant},
};

use glam::UVec2;

use crate::support::{
    folder,
    picture::{Measure, drawn_by},
    program::{Run, morphospace},
    screen::Screen,
    source,
};

#[test]
fn the_file_is_reused_a_damaged_one_is_replaced_and_an_unwritable_one_is_no_error() {
    let cache = folder(&[]);
    let render_picture = || {
        let mut command = morphospace("render fireeel --bare --size 64x64 --points 9999");
        assert!(drawn_by(command.env("XDG_CACHE_HOME", cache.path())).total_light() > 1.0);
    };
    render_picture();
    let directory = cache.path().join("morphospace");
    let path = fs::read_dir(&directory).unwrap().next().unwrap().unwrap().path();
    let get_inode = || fs::metadata(&path).unwrap().ino();
    let (original, original_inode) = (fs::read(&path).unwrap(), get_inode());
    render_picture();
    assert_eq!(get_inode(), original_inode, "a valid file with every pipeline is not rewritten");

    // It keeps its length, so only the checksum can reveal the damage.
    let mut damaged = original.clone();
    *damaged.last_mut().unwrap() ^= 1;
    fs::write(&path, &damaged).unwrap();
    render_picture();
    let replacement = fs::read(&path).unwrap();
    assert!(replacement != damaged && replacement.len() == original.len());

    fs::remove_dir_all(&directory).unwrap();
    fs::write(&directory, "a file in place of the directory").unwrap();
    render_picture();
}

#[test]
#[ignore = "takes minutes"]
fn the_wall_screen_compiles_32_creatures_without_a_restart() {
    let (screen, cache, content) = (Screen::new(UVec2::new(320, 240)), folder(&[]), folder(&[]));
    let originals = ["fireeel", "jellyfish", "quadruped", "shell", "wing"];
    for (index, original) in originals.iter().cycle().take(27).enumerate() {
        let manifest = source(&format!("config/creatures/{original}.ron"));
        // A longer period is a different constant, so no two creatures share a cache entry.
        let (start, rest) = manifest.split_once("period: ").unwrap();
        let (period, end) = rest.split_once(',').unwrap();
        let period = period.parse::<f64>().unwrap() + 0.01 * (index + 1) as f64;
        let formula = source(&format!("shaders/creatures/{original}.glsl"));
        for (path, text) in [
            (format!("config/creatures/copy{index}.ron"), format!("{start}period: {period},{end}")),
            (format!("shaders/creatures/copy{index}.glsl"), formula),
        ] {
            let path = content.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }
    for name in ["cold", "warm"] {
        let (data, start_time) = (folder(&[]), Instant::now());
        let mut command = morphospace("kiosk --events --points 20000");
        command.env("DISPLAY", &screen.name).env("XDG_CACHE_HOME", cache.path());
        let mut running =
            command.arg("--content").arg(content.path()).arg("--data").arg(data.path()).start();
        for phrase in ["exhibit is process", "wall screen is process"] {
            // A cold start may take longer than the timeout of `eventually`.
            while !running.log().contains(phrase) {
                assert!(start_time.elapsed() < Duration::from_secs(900), "{}", running.log());
                thread::sleep(Duration::from_millis(100));
            }
            println!("{name}: {phrase} after {:.1?}", start_time.elapsed());
        }
        assert!(!running.log().contains("cannot open"), "{}", running.log());
        running.stop();
    }
}
