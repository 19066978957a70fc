//! The flash limiter's clock and the orientation of its grid, from one frame to the next.

use std::mem;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec3};

use super::Eye;
use crate::{input::Pose, scene::Scene};

/// A frame has no visible effect on the frames that are this much later.
pub const LIMITER_HISTORY_SECONDS: f64 = 2.0;
/// The limiter discards the state of a direction that has been dark or out of view for this long.
pub const STATE_TIMEOUT_MS: u32 = 1000;

/// A transition history has ten buckets. Nine whole ones span WCAG's window of one second.
const BUCKET_COUNT: u64 = 10;
const BUCKETS_PER_SECOND: f64 = 9.0;
const MIN_TURNING_RADIANS_PER_SECOND: f32 = 1f32.to_radians();
/// The view counts as turning if it has turned in two frames of this window. One jump is no turn.
const TURNING_WINDOW_SECONDS: f64 = 0.2;
/// Nearer than this the subject surrounds the head, and has no one direction to follow.
const MIN_SUBJECT_METERS: f32 = 0.6;

/// What the limiter needs to know about a frame, besides its pixels.
#[derive(Clone, Copy)]
pub struct LimiterFrame {
    display_time: f64,
    eye: Pose,
    /// The center of the cloud that has the most points.
    subject: Option<Vec3>,
}

impl LimiterFrame {
    pub fn new(scene: &Scene, eyes: &[Eye], display_time: f64) -> Self {
        let largest =
            scene.clouds.iter().max_by(|first, second| first.share.total_cmp(&second.share));
        Self {
            display_time,
            eye: eyes[0].pose,
            subject: largest.map(|cloud| cloud.bounds.truncate()),
        }
    }
}

/// Mirrors the push constants in `shaders/lib/limiter.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LimiterConstants {
    pub world_from_grid: [f32; 16],
    pub time_ms: u32,
    pub delta_seconds: f32,
    pub elapsed_bucket_count: u32,
    pub is_view_turning: u32,
    pub eye_to_draw: u32,
}

#[derive(Default)]
pub struct LimiterTracker {
    previous_frame: Option<LimiterFrame>,
    /// This is monotonic, whatever the origin and the order of the display times.
    elapsed_seconds: f64,
    /// When each of the last two turns leaves the window, newest first.
    turn_expiry_seconds: [f64; 2],
    world_from_grid: Quat,
}

impl LimiterTracker {
    pub fn advance(&mut self, frame: LimiterFrame) -> LimiterConstants {
        let previous = self.previous_frame.replace(frame).unwrap_or(frame);
        let delta_seconds =
            (frame.display_time - previous.display_time).clamp(0.0, LIMITER_HISTORY_SECONDS);
        let now = self.elapsed_seconds + delta_seconds;
        let before = mem::replace(&mut self.elapsed_seconds, now);
        let [first_bucket, last_bucket] =
            [before, now].map(|time| (time * BUCKETS_PER_SECOND) as u64);

        let parallax = compute_parallax(previous.eye.position, frame);
        self.world_from_grid = (parallax * self.world_from_grid).normalize();
        let turn = frame.eye.rotation * (parallax * previous.eye.rotation).inverse();
        // The vector part of a small rotation is half its angle.
        if 2.0 * turn.xyz().length()
            > MIN_TURNING_RADIANS_PER_SECOND * delta_seconds as f32 + f32::EPSILON
        {
            self.turn_expiry_seconds = [now + TURNING_WINDOW_SECONDS, self.turn_expiry_seconds[0]];
        }
        LimiterConstants {
            world_from_grid: Mat4::from_quat(self.world_from_grid).to_cols_array(),
            // The offset makes zeroed state count as timed out.
            time_ms: ((now * 1000.0) as u64 + u64::from(STATE_TIMEOUT_MS)) as u32,
            delta_seconds: delta_seconds as f32,
            elapsed_bucket_count: (last_bucket - first_bucket).min(BUCKET_COUNT) as u32,
            is_view_turning: (now < self.turn_expiry_seconds[1]).into(),
            eye_to_draw: 0,
        }
    }
}

/// Returns the apparent motion of the subject since the eye was at `previous_position`. The grid
/// follows it, because so does the gaze of a visitor who walks round the creature.
fn compute_parallax(previous_position: Vec3, frame: LimiterFrame) -> Quat {
    let Some(subject) = frame.subject else { return Quat::IDENTITY };
    let [from, to] = [previous_position, frame.eye.position].map(|position| subject - position);
    if from.length().min(to.length()) < MIN_SUBJECT_METERS {
        return Quat::IDENTITY;
    }
    // `Quat::from_rotation_arc` rounds the tiny arc of one frame to none.
    let (from, to) = (from.normalize(), to.normalize());
    Quat::from_scaled_axis(from.cross(to))
}
