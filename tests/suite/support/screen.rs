//! An X server in memory.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use glam::UVec2;
use morphospace::picture::Picture;
use tempfile::TempDir;

use super::{
    folder,
    program::{Run, signal},
};

pub struct Screen {
    server: Child,
    folder: TempDir,
    /// For `DISPLAY`.
    pub name: String,
}

impl Screen {
    pub fn new(size: UVec2) -> Self {
        Self::start(size, None)
    }

    /// `name` must be free, as it is in the rig's namespaces. Without one the server finds one.
    pub fn start(size: UVec2, name: Option<&str>) -> Self {
        let (folder, shape) = (folder(&[]), format!("{}x{}x24", size.x, size.y));
        let mut server = Command::new("Xvfb")
            .args(name)
            .args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", &shape])
            .arg("-fbdir")
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, folder, name: format!(":{number}") }
    }

    pub fn id(&self) -> u32 {
        self.server.id()
    }

    /// Real mouse and key events.
    pub fn xdotool(&self, words: &str) -> String {
        Command::new("xdotool").args(words.split_whitespace()).env("DISPLAY", &self.name).succeeds()
    }

    pub fn set_keyboard_layout(&self, layout: &str) {
        Command::new("setxkbmap").arg(layout).env("DISPLAY", &self.name).succeeds();
    }

    pub fn picture(&self) -> Picture {
        frame_buffer(self.folder.path())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A frozen server would never handle the second signal.
        signal(self.server.id(), "CONT");
        signal(self.server.id(), "TERM");
        drop(self.server.wait());
    }
}

/// Of an Xvfb that was started with `-fbdir folder`.
pub fn frame_buffer(folder: &Path) -> Picture {
    let dump = fs::read(folder.join("Xvfb_screen0")).unwrap();
    let header = |field: usize| u32::from_be_bytes(dump.as_chunks().0[field]);
    let (size, start) = (UVec2::new(header(4), header(5)), header(0) + 12 * header(19));
    let pixels = dump[start as usize..].as_chunks().0.iter().map(|&[b, g, r, _]| [r, g, b, 255]);
    Picture { size, pixels: pixels.take(size.element_product() as usize).collect() }
}
