//! Monado, a real OpenXR runtime, with a scripted head and hands. See `scripts/xr-rig`.

use std::{
    env, fs,
    io::{Read, Write},
    net::TcpStream,
    path::PathBuf,
    process::Command,
    sync::{Mutex, PoisonError},
    thread,
};

use glam::{Quat, Vec2, Vec3};
use morphospace::{input::Pose, picture::Picture};

use super::{
    picture::Measure,
    program::{PROGRAM, Run, signal},
    screen::frame_buffer,
};

const PACKET_BYTES: usize = 376;

/// Runs the calling test again, in namespaces of its own beside a private Monado.
pub fn with_rig(test: impl FnOnce(Rig)) {
    if env::var_os("XRRIG_INSIDE").is_some() {
        return test(Rig::connect());
    }
    // Two compositors would starve each other.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let name = thread::current().name().unwrap().to_owned();
    let report = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/xr-rig/xrrig"))
        .arg(env::current_exe().unwrap())
        .args([&name, "--exact", "--include-ignored", "--nocapture"])
        .succeeds();
    assert!(report.contains("1 passed"), "{report}");
    print!("{report}");
}

/// Change the fields, then [`send`](Self::send).
pub struct Rig {
    socket: TcpStream,
    pub head: Pose,
    pub left: RigHand,
    pub right: RigHand,
}

#[derive(Clone, Copy, Default)]
pub struct RigHand {
    pub pose: Pose,
    pub has_joints: bool,
    pub has_controller: bool,
    /// Little, ring, middle, index and thumb, from 0 to 1.
    pub curls: [f32; 5],
    pub trigger: f32,
    /// The rig has Index controllers: this is their capacitive grip, and the next their pressure.
    pub squeeze: f32,
    pub squeeze_force: f32,
    pub stick: Vec2,
    pub primary: bool,
    pub secondary: bool,
}

impl RigHand {
    pub const OPEN: [f32; 5] = [0.0; 5];
    pub const PINCH: [f32; 5] = [0.0, 0.0, 0.0, 0.9, 0.8];
    /// Where a right hand's pinch closes, from its pose.
    pub const PINCH_POINT: Vec3 = Vec3::new(-0.02, -0.04, -0.07);

    fn packed(self) -> Vec<u8> {
        let Self { trigger, squeeze, squeeze_force, stick, .. } = self;
        let analog = [trigger, squeeze, squeeze_force, stick.x, stick.y, 0.0, 0.0, 0.0];
        let numbers = [&packed(self.pose)[..], &[0.0; 6], &self.curls, &analog].concat();
        let mut switches = [false; 16];
        (switches[0], switches[1]) = (self.has_joints, self.has_controller);
        (switches[4], switches[6]) = (self.primary, self.secondary);
        [bytemuck::cast_slice(&numbers), &switches.map(u8::from)].concat()
    }
}

fn packed(Pose { position: p, rotation: q }: Pose) -> [f32; 7] {
    [q.x, q.y, q.z, q.w, p.x, p.y, p.z]
}

impl Rig {
    /// A visitor stands 1.8 m before the stage, with no hands.
    fn connect() -> Self {
        let head = Pose { position: Vec3::new(0.0, 1.6, 1.8), rotation: Quat::IDENTITY };
        let (left, right) = Default::default();
        let mut rig = Self { socket: open_socket(), head, left, right };
        rig.send();
        rig
    }

    /// The packet of Monado 25's remote driver.
    pub fn send(&mut self) {
        let head = bytemuck::cast_slice(&packed(self.head)).to_vec();
        let (left, right) = (self.left.packed(), self.right.packed());
        let packet = [&b"mndrmt3\0"[..], &[0; 96], &head, &[0; 4], &left, &right].concat();
        assert_eq!(packet.len(), PACKET_BYTES);
        self.socket.write_all(&packet).unwrap();
    }

    /// The program, on the rig's libraries. `words` is split at spaces.
    pub fn morphospace(&self, words: &str) -> Command {
        let mut command = Command::new("in-rig");
        command.arg(PROGRAM).args(words.split_whitespace());
        command
    }

    /// The same, watched by the OpenXR and Vulkan validation layers.
    pub fn validated(&self, words: &str) -> Command {
        let mut command = self.morphospace(words);
        command.env("XR_ENABLE_API_LAYERS", "XR_APILAYER_LUNARG_core_validation");
        command
            .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
            .env("VK_LOADER_DEBUG", "layer");
        command
    }

    /// What the compositor shows each eye.
    pub fn eyes(&self) -> [Picture; 2] {
        frame_buffer(&runtime_folder()).halves()
    }

    pub fn kill_runtime(&self) {
        self.signal_runtime("KILL");
    }

    pub fn signal_runtime(&self, name: &str) {
        let id = fs::read_to_string(runtime_folder().join("service.pid")).unwrap();
        signal(id.trim().parse().unwrap(), name);
    }

    pub fn start_runtime(&mut self) {
        assert!(Command::new("start-monado").status().unwrap().success());
        self.socket = open_socket();
        self.send();
    }
}

fn runtime_folder() -> PathBuf {
    env::var_os("XDG_RUNTIME_DIR").unwrap().into()
}

/// The rig's network has nothing in it but Monado.
fn open_socket() -> TcpStream {
    let mut socket = super::eventually("Monado", || TcpStream::connect("127.0.0.1:4242").ok());
    socket.set_nodelay(true).and_then(|()| socket.read_exact(&mut [0; 2 * PACKET_BYTES])).unwrap();
    socket
}
