//! Tells a worn headset from one on a table or on its way to a head.

use crate::input::Pose;

const WEARER_HEIGHTS: std::ops::Range<f32> = 0.85..2.4;
/// The head must keep its height this well for this many seconds.
const STEADY: (f32, f64) = (0.1, 1.0);
/// Adjusting the strap takes less than this many seconds.
const GONE_AFTER: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Presence {
    /// The height that the head has kept, and since when.
    level: Option<(f32, f64)>,
    last_worn: Option<f64>,
}

impl Presence {
    /// `head` is `None` when it is not tracked, or the runtime says that nobody is looking.
    pub fn update(&mut self, now: f64, head: Option<Pose>) -> bool {
        let height = head.map(|head| head.position.y);
        let upright = height.filter(|height| WEARER_HEIGHTS.contains(height));
        self.level = upright.map(|height| {
            self.level
                .filter(|(level, _)| (height - level).abs() < STEADY.0)
                .unwrap_or((height, now))
        });
        let is_steady = self.level.is_some_and(|(_, since)| now - since >= STEADY.1);
        // Someone who is here may crouch, or lie down to look up into the bell.
        if is_steady || (self.last_worn.is_some() && height.is_some()) {
            self.last_worn = Some(now);
        }
        self.last_worn.take_if(|then| now - *then > GONE_AFTER);
        self.last_worn.is_some()
    }
}
