//! A private PulseAudio server whose only sink discards its input.

use std::{
    fs,
    os::unix::net::UnixStream,
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

use super::{eventually, folder};

pub struct SoundServer {
    process: Option<Child>,
    directory: TempDir,
}

impl SoundServer {
    /// It does not run until [`start`](Self::start).
    pub fn new() -> Self {
        Self { process: None, directory: folder(&[("alsa.conf", &"pcm.default { type pulse }")]) }
    }

    /// Makes this server the default sound device of `command`.
    pub fn route_output<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("ALSA_CONFIG_PATH", self.directory.path().join("alsa.conf"));
        command.env("PULSE_SERVER", self.get_socket_path())
    }

    pub fn start(&mut self) {
        let socket = self.get_socket_path();
        let protocol = format!("module-native-protocol-unix auth-anonymous=1 socket={socket:?}");
        let process = Command::new("pulseaudio")
            .args(["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1"])
            .args(["--load", "module-null-sink norewinds=1", "--load", &protocol])
            .env_clear()
            .envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, self.directory.path())))
            .stderr(Stdio::null())
            .spawn();
        self.process = Some(process.expect("pulseaudio is installed"));
        eventually("PulseAudio", || UnixStream::connect(&socket).ok());
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            drop(process.kill().and_then(|()| process.wait()));
        }
    }

    /// Records the sink until it has a sample that is not silence.
    #[track_caller]
    pub fn wait_for_sound(&self) {
        let recording = tempfile::NamedTempFile::new().unwrap();
        let mut recorder = (self.route_output(&mut Command::new("parec")))
            .args(["--device=@DEFAULT_MONITOR@", "--format=s16le", "--latency-msec=100"])
            .stdout(recording.reopen().unwrap())
            .spawn()
            .expect("parec is installed");
        eventually("sound", || fs::read(&recording).unwrap().into_iter().find(|&byte| byte != 0));
        recorder.kill().and_then(|()| recorder.wait()).unwrap();
    }

    fn get_socket_path(&self) -> PathBuf {
        self.directory.path().join("socket")
    }
}

impl Default for SoundServer {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for SoundServer {
    fn drop(&mut self) {
        self.kill();
    }
}
