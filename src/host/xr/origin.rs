//! Which reference space is in use and how its origin has moved, as a pure state machine.

use crate::input::{Input, Pose};

/// Seconds for which the head must be located in the fallback space only, before that is used.
const FALLBACK_DELAY: f64 = 2.0;

#[derive(Default)]
pub struct Origin {
    /// Whether the fallback space is in use because STAGE cannot be located.
    pub is_stage_lost: bool,
    unlocated_since: Option<f64>,
    /// Whether the space in use has been replaced since the last frame.
    is_replaced: bool,
    pending: Vec<Change>,
}

/// From `XrEventDataReferenceSpaceChangePending`.
pub struct Change {
    /// The display time in nanoseconds from which it applies.
    pub time: i64,
    /// The new origin in the previous space, if the runtime knows it.
    pub pose: Option<Pose>,
    /// Whether it moves the fallback space. Otherwise it moves the space of the room set-up.
    pub is_fallback: bool,
}

impl Origin {
    /// Only STAGE `is_persistent`: any other space has a new origin in each session.
    pub fn new(is_persistent: bool) -> Self {
        Self { is_replaced: !is_persistent, ..Self::default() }
    }

    pub fn queue_change(&mut self, change: Change) {
        self.pending.push(change);
    }

    /// The flags say in which spaces the head is located at `seconds`.
    pub fn select_space(&mut self, seconds: f64, is_in_stage: bool, is_in_fallback: bool) {
        let since = self.unlocated_since.unwrap_or(seconds);
        self.unlocated_since = (is_in_fallback && !is_in_stage).then_some(since);
        let is_overdue = is_in_fallback && seconds - since >= FALLBACK_DELAY;
        let is_stage_lost = !is_in_stage && (self.is_stage_lost || is_overdue);
        self.is_replaced |= is_stage_lost != self.is_stage_lost;
        self.is_stage_lost = is_stage_lost;
    }

    /// Moves into `input` the changes that apply at the display time `time`, in nanoseconds.
    pub fn apply_changes(&mut self, time: i64, input: &mut Input) {
        input.stage_lost = self.is_stage_lost;
        input.recentred = std::mem::take(&mut self.is_replaced);
        for change in self.pending.extract_if(.., |change| change.time <= time) {
            input.recentred |= change.is_fallback == self.is_stage_lost;
            if !change.is_fallback {
                input.origin_changes.push(change.pose);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take_input(origin: &mut Origin, time: i64) -> Input {
        let mut input = Input::default();
        origin.apply_changes(time, &mut input);
        input
    }

    #[test]
    fn each_change_is_reported_once_from_its_change_time() {
        let (mut origin, pose) = (Origin::new(true), Some(Pose::default()));
        for (time, pose, is_fallback) in [(5, pose, true), (10, pose, false), (11, None, false)] {
            origin.queue_change(Change { time, pose, is_fallback });
        }
        assert_eq!(take_input(&mut origin, 9), Input::default());
        let input = take_input(&mut origin, 11);
        assert!(input.recentred);
        assert_eq!(input.origin_changes, [pose, None]);
        assert_eq!(take_input(&mut origin, 12), Input::default());
    }

    #[test]
    fn the_fallback_is_used_only_while_stage_alone_cannot_be_located() {
        let mut origin = Origin::new(true);
        let mut step = |seconds, is_in_stage, is_in_fallback| {
            origin.select_space(seconds, is_in_stage, is_in_fallback);
            let input = take_input(&mut origin, 0);
            assert!(input.origin_changes.is_empty(), "the room set-up must stay valid");
            (input.stage_lost, input.recentred)
        };
        // Tracking is lost altogether, and STAGE returns a second after the other space.
        for (seconds, is_in_fallback) in [(0.0, false), (60.0, false), (61.0, true), (62.0, true)] {
            assert_eq!(step(seconds, false, is_in_fallback), (false, false));
        }
        assert_eq!(step(63.0, true, true), (false, false));
        assert_eq!(step(64.0, false, true), (false, false));
        assert_eq!(step(66.0, false, true), (true, true));
        assert_eq!(step(67.0, false, false), (true, false));
        assert_eq!(step(68.0, true, true), (false, true));
    }
}
