//! The session's life cycle, as a pure state machine.

use openxr::SessionState;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Begin,
    End,
    /// The runtime wants the program to stop.
    Exit,
    /// The session is going: make another.
    Rebuild,
}

#[derive(Clone, Copy, Debug)]
pub struct Lifecycle {
    state: SessionState,
    is_running: bool,
    /// What the headset's presence sensor last reported. Without one, it is taken to be worn.
    pub is_sensed: Option<bool>,
}

impl Lifecycle {
    pub fn new() -> Self {
        Self { state: SessionState::UNKNOWN, is_running: false, is_sensed: None }
    }

    pub fn enter(&mut self, state: SessionState) -> Option<Step> {
        self.state = state;
        let step = match state {
            SessionState::READY if !self.is_running => Step::Begin,
            SessionState::STOPPING if self.is_running => Step::End,
            SessionState::EXITING => Step::Exit,
            SessionState::LOSS_PENDING => Step::Rebuild,
            _ => return None,
        };
        self.is_running = step == Step::Begin;
        Some(step)
    }

    /// Frame calls are made exactly while this holds. Some runtimes leave READY only after a frame.
    pub fn is_running(self) -> bool {
        self.is_running
    }

    /// As far as the runtime knows.
    pub fn is_worn(self) -> bool {
        self.is_sensed != Some(false) && (self.state == SessionState::VISIBLE || self.is_focused())
    }

    pub fn is_focused(self) -> bool {
        self.state == SessionState::FOCUSED
    }
}

#[cfg(test)]
mod tests {
    use SessionState as S;

    use super::*;

    fn steps(lifecycle: &mut Lifecycle, states: &[S]) -> Vec<Step> {
        states.iter().filter_map(|&state| lifecycle.enter(state)).collect()
    }

    #[test]
    fn a_thousand_doffings_each_end_once_and_begin_once() {
        let mut lifecycle = Lifecycle::new();
        for _ in 0..1000 {
            assert_eq!(steps(&mut lifecycle, &[S::IDLE, S::READY]), [Step::Begin]);
            assert!(lifecycle.is_running(), "frames must start at READY");
            assert_eq!(
                steps(&mut lifecycle, &[S::READY, S::SYNCHRONIZED, S::VISIBLE, S::FOCUSED]),
                []
            );
            assert!(lifecycle.is_focused());
            assert_eq!(
                steps(&mut lifecycle, &[S::VISIBLE, S::SYNCHRONIZED, S::STOPPING, S::STOPPING]),
                [Step::End]
            );
            assert!(!lifecycle.is_running() && !lifecycle.is_worn());
        }
    }

    #[test]
    fn a_focused_headset_is_worn_unless_its_sensor_says_not() {
        let mut lifecycle = Lifecycle::new();
        steps(&mut lifecycle, &[S::READY, S::SYNCHRONIZED]);
        assert!(!lifecycle.is_worn());
        steps(&mut lifecycle, &[S::VISIBLE, S::FOCUSED]);
        assert!(lifecycle.is_worn());
        lifecycle.is_sensed = Some(false);
        assert!(!lifecycle.is_worn() && lifecycle.is_running());
    }

    #[test]
    fn exit_and_loss_stop_the_frames_from_any_state() {
        for (state, step) in [(S::EXITING, Step::Exit), (S::LOSS_PENDING, Step::Rebuild)] {
            for before in [&[S::IDLE][..], &[S::READY], &[S::READY, S::FOCUSED]] {
                let mut lifecycle = Lifecycle::new();
                steps(&mut lifecycle, before);
                assert_eq!(lifecycle.enter(state), Some(step));
                assert!(!lifecycle.is_running());
            }
        }
    }
}
