//! Chooses the point count and the resolution at which a frame fits the display's period.
//!
//! A frame costs a fixed part, which follows the pixels, and a part that follows the points. Too
//! slow is corrected at once, and spare time is taken up slowly, so the grain does not pump. Points
//! go first: the count changes grain and never brightness. Resolution goes only when they run out.

mod budget;

use self::budget::Budget;
use crate::gpu::Lap;

const FEWEST_POINTS: f32 = 100_000.0;
const MOST_POINTS: f32 = 100_000_000.0;
/// Parts of the budget: what is aimed for, and the band round it in which nothing changes.
const AIM: f32 = 0.75;
const BAND: std::ops::Range<f32> = 0.66..0.85;
/// The most that the count grows in a frame: up to the count at which it last settled, and beyond.
const GROWTH: [f32; 2] = [1.3, 1.002];
/// Consecutive frames in the band after which the count has settled.
const SETTLING_FRAMES: u32 = 8;
/// A slow frame is an outlier if this many frames before it were not slow.
const OUTLIER_SPACING: u32 = 30;
/// The least that it keeps, so that a short stall does not empty the picture.
const DEEPEST_CUT: f32 = 0.4;
/// A frame that draws less than this part of its points says nothing of what more would cost.
const TELLING_SHARE: f32 = 0.8;
const RESOLUTIONS: [f32; 4] = [1.0, 0.85, 0.7, 0.5];
/// Frames in a row that must call for a lower resolution, and for a higher one.
const PATIENCE: (i32, i32) = (3, 180);

#[derive(Clone, Debug)]
pub struct Governor {
    points: f32,
    is_fixed: bool,
    budget: Budget,
    /// The count at which it last settled, or `MOST_POINTS` before it has.
    settled_points: f32,
    frames_in_band: u32,
    frames_since_slow: u32,
    resolution: usize,
    /// Frames in a row with room for more pixels; negative for frames with too many.
    streak: i32,
}

impl Governor {
    /// A given count is kept, whatever it costs.
    pub fn new(points: Option<u32>) -> Self {
        let (is_fixed, points) =
            (points.is_some(), points.map_or(4.0 * FEWEST_POINTS, |it| it as f32));
        Self {
            points,
            is_fixed,
            budget: Budget::default(),
            settled_points: MOST_POINTS,
            frames_in_band: 0,
            frames_since_slow: OUTLIER_SPACING,
            resolution: 0,
            streak: 0,
        }
    }

    pub fn points(&self) -> u32 {
        self.points as u32
    }

    /// The part of the full width and height to draw.
    pub fn resolution(&self) -> f32 {
        RESOLUTIONS[self.resolution]
    }

    /// `is_late` if the frame missed a refresh, which the GPU's timestamps cannot show.
    pub fn record_frame(&mut self, is_late: bool) {
        if let Some(factor) = self.budget.record_frame(is_late).filter(|_| !self.is_fixed) {
            self.points = (self.points * factor).max(FEWEST_POINTS);
            self.settled_points = self.points;
        }
    }

    /// `laps` are those of a frame drawn as it last said.
    pub fn observe(&mut self, laps: &[Lap], share_seen: f32, period_ms: f32) {
        let total: f32 = laps.iter().map(|lap| lap.ms).sum();
        let variable: f32 =
            laps.iter().filter(|lap| lap.name == super::POINTS_LAP).map(|lap| lap.ms).sum();
        if self.is_fixed || variable <= 0.0 {
            return;
        }
        let budget_ms = period_ms * self.budget.get_share();
        let (fixed, load) = (total - variable, total / budget_ms);
        let (is_slow, is_stable) = (load >= BAND.end, self.frames_since_slow >= OUTLIER_SPACING);
        self.frames_since_slow = if is_slow { 0 } else { self.frames_since_slow.saturating_add(1) };
        if is_slow && is_stable {
            return;
        }
        self.frames_in_band =
            if BAND.contains(&load) { self.frames_in_band.saturating_add(1) } else { 0 };
        if self.frames_in_band >= SETTLING_FRAMES {
            self.settled_points = self.points;
        }
        let affordable = self.points * (AIM * budget_ms - fixed) / variable;
        let is_telling = share_seen >= TELLING_SHARE;
        if is_slow || (load < BAND.start && is_telling) {
            let [fast, slow] = GROWTH.map(|growth| self.points * growth);
            let most = if is_stable { fast.min(self.settled_points).max(slow) } else { slow };
            self.points =
                affordable.clamp(self.points * DEEPEST_CUT, most).clamp(FEWEST_POINTS, MOST_POINTS);
        }

        let finer = RESOLUTIONS[self.resolution.saturating_sub(1)] / self.resolution();
        let least_load =
            (fixed * finer * finer + variable * 2.0 * FEWEST_POINTS / self.points) / budget_ms;
        self.streak = match () {
            () if affordable < FEWEST_POINTS && load > BAND.end => self.streak.min(0) - 1,
            () if least_load < BAND.start && is_telling => self.streak.max(0) + 1,
            () => 0,
        };
        if self.streak <= -PATIENCE.0 || self.streak >= PATIENCE.1 {
            let step = -self.streak.signum() as isize;
            self.resolution =
                self.resolution.saturating_add_signed(step).min(RESOLUTIONS.len() - 1);
            self.streak = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::POINTS_LAP, *};

    const PERIOD_MS: f32 = 11.1;

    #[derive(Clone, Copy)]
    struct Device {
        fixed_ms: f32,
        points_per_ms: f32,
        share_seen: f32,
    }

    /// The time and the count of each frame, with 3% of noise in the times.
    fn run(governor: &mut Governor, device: Device, frames: usize) -> Vec<(f32, u32)> {
        let mut rng = fastrand::Rng::with_seed(1);
        let frame = |_| {
            let (noise, points) = (0.97 + 0.06 * rng.f32(), governor.points());
            let fixed = noise * device.fixed_ms * governor.resolution().powi(2);
            let variable = noise * points as f32 * device.share_seen / device.points_per_ms;
            let laps = [Lap { name: "glow", ms: fixed }, Lap { name: POINTS_LAP, ms: variable }];
            governor.observe(&laps, device.share_seen, PERIOD_MS);
            (fixed + variable, points)
        };
        (0..frames).map(frame).collect()
    }

    fn devices() -> impl Iterator<Item = Device> {
        [(0.3, 8e6), (1.0, 2.5e6), (3.0, 3e5), (3.0, 6e4)]
            .map(|(fixed_ms, points_per_ms)| Device { fixed_ms, points_per_ms, share_seen: 1.0 })
            .into_iter()
    }

    #[test]
    fn it_settles_without_a_late_frame_and_then_holds_still() {
        for device in devices() {
            let frames = run(&mut Governor::new(None), device, 1000);
            assert!(frames.iter().all(|&(ms, _)| ms < PERIOD_MS));
            let (ms, count) = frames[999];
            assert!(ms > 0.6 * PERIOD_MS, "{ms}");
            assert!(frames[200..].iter().all(|&(_, it)| it.abs_diff(count) < count / 100));
        }
    }

    #[test]
    fn after_a_doubling_of_cost_it_is_back_in_budget_within_five_frames_by_shedding_points() {
        for device in devices() {
            let mut governor = Governor::new(None);
            run(&mut governor, device, 300);
            let (fixed_ms, points_per_ms) = (2.0 * device.fixed_ms, device.points_per_ms / 2.0);
            let frames = run(&mut governor, Device { fixed_ms, points_per_ms, ..device }, 300);
            assert!(frames[0].0 > PERIOD_MS && frames[4..].iter().all(|&(ms, _)| ms < PERIOD_MS));
            assert!(governor.resolution() == 1.0 || device.points_per_ms < 1e5);
        }
    }

    #[test]
    fn resolution_goes_when_the_points_have_run_out_and_comes_back() {
        let mut governor = Governor::new(None);
        let slow = Device { fixed_ms: 14.0, points_per_ms: 1e5, share_seen: 1.0 };
        assert!(run(&mut governor, slow, 30)[29].0 < PERIOD_MS && governor.resolution() < 1.0);
        run(&mut governor, Device { fixed_ms: 2.0, ..slow }, 1000);
        assert_eq!(governor.resolution(), 1.0);
    }

    #[test]
    fn one_slow_frame_neither_ends_the_search_nor_changes_the_count() {
        for device in devices() {
            let stalled = Device { fixed_ms: 40.0, ..device };
            let mut governor = Governor::new(None);
            run(&mut governor, stalled, 1);
            assert!(run(&mut governor, device, 60)[59].0 > 0.6 * PERIOD_MS);
            let expected = governor.points();
            run(&mut governor, stalled, 1);
            assert_eq!(governor.points(), expected);
        }
    }

    #[test]
    fn the_count_is_back_within_half_a_second_of_a_stall() {
        for device in devices() {
            let mut governor = Governor::new(None);
            run(&mut governor, device, 300);
            let before = governor.points();
            run(&mut governor, Device { points_per_ms: device.points_per_ms / 9.0, ..device }, 3);
            assert!(governor.points() < before / 2);
            run(&mut governor, device, 45);
            assert!(governor.points() > before / 10 * 9);
        }
    }

    /// The timestamps omit `overhead_ms`. Returns the time of each frame, with that included.
    fn run_with_overhead(governor: &mut Governor, overhead_ms: f32, frames: usize) -> Vec<f32> {
        let device = Device { fixed_ms: 1.0, points_per_ms: 2.5e6, share_seen: 1.0 };
        let run_frame = |_| {
            let ms = run(governor, device, 1)[0].0 + overhead_ms;
            governor.record_frame(ms > PERIOD_MS);
            ms
        };
        (0..frames).map(run_frame).collect()
    }

    #[test]
    fn missed_frames_lower_the_count_until_they_stop_and_it_recovers_afterwards() {
        const MINUTE: usize = 60 * 90;
        let mut governor = Governor::new(None);
        let frames = run_with_overhead(&mut governor, 5.0, 60 * MINUTE);
        let count_late = |frames: &[f32]| frames.iter().filter(|&&ms| ms > PERIOD_MS).count();
        assert!(count_late(&frames[..90]) > 0 && count_late(&frames[270..MINUTE / 3]) == 0);
        assert!(count_late(&frames) < frames.len() / 1000, "{}", count_late(&frames));
        assert!(frames[frames.len() - 1] > 0.85 * PERIOD_MS);
        let frames = run_with_overhead(&mut governor, 0.0, 15 * MINUTE);
        assert!(frames[frames.len() - 1] > 0.6 * PERIOD_MS);
    }

    #[test]
    fn occasional_missed_frames_change_nothing_and_a_given_count_is_kept() {
        for (points, spacing) in [(None, 60), (Some(5_000_000), 1)] {
            let mut governor = Governor::new(points);
            let expected = governor.points();
            (0..9000).for_each(|frame| governor.record_frame(frame % spacing == 0));
            assert_eq!(governor.points(), expected);
        }
    }

    #[test]
    fn looking_away_and_back_costs_no_frame() {
        for device in devices() {
            let mut governor = Governor::new(None);
            run(&mut governor, device, 300);
            run(&mut governor, Device { share_seen: 0.08, ..device }, 3000);
            assert!(run(&mut governor, device, 1)[0].0 < PERIOD_MS);
        }
    }
}
