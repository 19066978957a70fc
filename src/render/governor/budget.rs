//! The share of the display's period that the GPU's work may use, learnt from missed frames.
//!
//! Timestamps omit the CPU, the compositor and other programs. If those need more than the governor
//! leaves them, frames are late although the measured load is in its band.

/// Late frames are counted in windows of this many frames.
const WINDOW_FRAMES: u32 = 45;
/// This many late frames in a window lower the share. Fewer are taken for outliers.
const MIN_LATE_FRAMES: u32 = 3;
const DECREASE: f32 = 0.85;
const INCREASE: f32 = 1.02;
const MIN_SHARE: f32 = 0.4;
/// Windows from a decrease to the first increase. It doubles whenever increases end in late frames.
const MIN_HOLD_WINDOWS: u32 = 40;
const MAX_HOLD_WINDOWS: u32 = 1280;
/// Windows between further increases.
const INCREASE_WINDOWS: u32 = 4;

#[derive(Clone, Debug)]
pub struct Budget {
    share: f32,
    frame_count: u32,
    late_count: u32,
    hold_windows: u32,
    windows_since_decrease: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            share: 1.0,
            frame_count: 0,
            late_count: 0,
            hold_windows: MIN_HOLD_WINDOWS,
            windows_since_decrease: 0,
        }
    }
}

impl Budget {
    pub fn get_share(&self) -> f32 {
        self.share
    }

    /// Returns the factor by which the share has decreased, if it has.
    pub fn record_frame(&mut self, is_late: bool) -> Option<f32> {
        self.frame_count += 1;
        self.late_count += u32::from(is_late);
        let (is_overloaded, previous) = (self.late_count >= MIN_LATE_FRAMES, self.share);
        let is_increasing = self.windows_since_decrease >= self.hold_windows;
        // An increase that causes late frames is reverted without waiting for the window's end.
        if self.frame_count < WINDOW_FRAMES && !(is_overloaded && is_increasing) {
            return None;
        }
        (self.frame_count, self.late_count) = (0, 0);
        if is_overloaded {
            if is_increasing {
                self.hold_windows = (2 * self.hold_windows).min(MAX_HOLD_WINDOWS);
            }
            (self.share, self.windows_since_decrease) = ((previous * DECREASE).max(MIN_SHARE), 0);
        } else if self.share < 1.0 {
            if is_increasing && self.windows_since_decrease.is_multiple_of(INCREASE_WINDOWS) {
                self.share *= INCREASE;
            }
            self.windows_since_decrease += 1;
            if self.share >= 1.0 {
                *self = Self::default();
            }
        }
        (self.share < previous).then(|| self.share / previous)
    }
}
