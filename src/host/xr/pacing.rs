//! Estimates the display's period, and counts the refreshes that frames miss.
//!
//! A runtime predicts a multiple of the period for a slow program. Taking that for the period would
//! raise the budget and keep the program slow, so only `XR_FB_display_refresh_rate` can announce it.

/// The relative difference within which two periods are equal.
const TOLERANCE: f64 = 0.03;
/// Consecutive frames that must contradict the period before it is replaced.
const CONFIRMATION_FRAMES: u32 = 10;
/// Seconds. Used until the runtime predicts a period.
const DEFAULT_PERIOD: f64 = 1.0 / 90.0;

/// All durations are in seconds.
#[derive(Default)]
pub struct Pacing {
    /// In hertz, from `XR_FB_display_refresh_rate`. Ignored while it contradicts the predictions.
    pub refresh_rate: Option<f32>,
    period: Option<f64>,
    contradiction_count: u32,
}

impl Pacing {
    pub fn get_period(&self) -> f64 {
        self.period.unwrap_or(DEFAULT_PERIOD)
    }

    /// `predicted` is a frame's `predictedDisplayPeriod`.
    pub fn observe_period(&mut self, predicted: f64) {
        if predicted <= 0.0 {
            return;
        }
        let divides_predicted = |period: &f64| {
            let ratio = predicted / period;
            (ratio / ratio.round() - 1.0).abs() < TOLERANCE
        };
        let reported = self.refresh_rate.map(|rate| 1.0 / f64::from(rate));
        let consistent = [reported, self.period].into_iter().flatten().find(divides_predicted);
        let is_contradicted = consistent.is_none() && self.period.is_some();
        self.contradiction_count += 1;
        if !is_contradicted || self.contradiction_count >= CONFIRMATION_FRAMES {
            self.contradiction_count = 0;
            self.period = consistent.or(Some(predicted));
        }
    }

    /// The number of refreshes between two frames that are displayed `interval` apart.
    pub fn count_missed(&self, interval: f64) -> u64 {
        (interval / self.get_period() - 0.5) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the estimated rate in hertz.
    fn observe_frames(pacing: &mut Pacing, predicted_rate: f64, frame_count: u32) -> f64 {
        (0..frame_count).for_each(|_| pacing.observe_period(1.0 / predicted_rate));
        (1.0 / pacing.get_period()).round()
    }

    #[test]
    fn a_frame_is_missed_for_each_whole_period_late() {
        let mut pacing = Pacing::default();
        pacing.observe_period(100.0);
        let intervals = [-5.0, 90.0, 100.0, 130.0, 190.0, 410.0];
        assert_eq!(intervals.map(|interval| pacing.count_missed(interval)), [0, 0, 0, 0, 1, 3]);
    }

    #[test]
    fn the_period_follows_a_change_of_refresh_rate_but_not_throttling() {
        // The runtime reports no rate, zero, or one that is out of date.
        for refresh_rate in [None, Some(0.0), Some(100.0)] {
            let mut pacing = Pacing { refresh_rate, ..Pacing::default() };
            assert_eq!(observe_frames(&mut pacing, 120.0, 1), 120.0);
            assert_eq!(observe_frames(&mut pacing, 240.0, 3), 120.0);
            assert_eq!(observe_frames(&mut pacing, 60.0, 1000), 120.0);
            assert_eq!(observe_frames(&mut pacing, 72.0, 72), 72.0);
            assert_eq!(pacing.count_missed(1.0 / 72.0), 0);
            assert_eq!(observe_frames(&mut pacing, 36.0, 1000), 72.0);
            assert_eq!(observe_frames(&mut pacing, 90.0, 20), 90.0);
        }
    }

    #[test]
    fn a_reported_rate_distinguishes_a_halved_rate_from_throttling() {
        let mut pacing = Pacing { refresh_rate: Some(144.0), ..Pacing::default() };
        assert_eq!(observe_frames(&mut pacing, 72.0, 100), 144.0);
        pacing.refresh_rate = Some(72.0);
        assert_eq!(observe_frames(&mut pacing, 72.0, 1), 72.0);
    }
}
