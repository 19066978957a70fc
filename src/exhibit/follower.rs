//! A critically damped filter between a value that a visitor sets and the value that is drawn.

/// A follower snaps to a target that is nearer than this fraction of the range.
const SNAP_FRACTION: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Follower {
    pub value: f32,
    /// The output of the first of two exponential stages. The second stage smooths the start.
    lead: f32,
}

impl Follower {
    pub fn at(value: f32) -> Self {
        Self { value, lead: value }
    }

    /// Covers 80% of a step toward `target` in `lag` seconds. It arrives exactly and never overshoots.
    pub fn follow(&mut self, target: f32, range: f32, lag: f32, dt: f32) {
        // The closed form makes the path independent of the frame rate.
        let elapsed = 3.0 * dt / lag;
        let (lead_error, value_error) = (self.lead - target, self.value - target);
        self.lead = target + lead_error * (-elapsed).exp();
        self.value = target + (value_error + lead_error * elapsed) * (-elapsed).exp();
        if (target - self.value).abs().max((target - self.lead).abs()) < SNAP_FRACTION * range {
            *self = Self::at(target);
        }
    }
}

/// The part of the remaining way that an exponential approach covers in `dt`.
pub fn approach(dt: f32, time_constant: f32) -> f32 {
    1.0 - (-dt / time_constant).exp()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_step_is_80_percent_complete_after_the_lag_at_any_frame_rate() {
        for frame_count in [1, 3, 40] {
            let mut follower = Follower::at(0.0);
            (0..frame_count).for_each(|_| follower.follow(1.0, 1.0, 0.1, 0.1 / frame_count as f32));
            assert!((follower.value - 0.8).abs() < 0.002, "{follower:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_value_stays_in_range_and_arrives_exactly(moves in prop::collection::vec((0f32..1.0, 0f32..0.25), 40)) {
            let mut follower = Follower::at(0.5);
            for &(target, dt) in &moves {
                follower.follow(target, 1.0, 0.08, dt);
                prop_assert!((0.0..=1.0).contains(&follower.value));
            }
            (0..50).for_each(|_| follower.follow(0.25, 1.0, 0.08, 0.01));
            prop_assert_eq!(follower.value, 0.25);
        }
    }
}
