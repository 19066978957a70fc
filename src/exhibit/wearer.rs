//! Looks for signs of life, for a runtime that stays focused while its headset lies on a table.

use glam::Vec3;

use super::Presence;
use crate::input::{HandInput, Input, Pose, Side};

/// Metres and radians: more than a tracker's noise, and less than breathing does to a head.
const STIR: (f32, f32) = (0.002, 0.0035);
/// Metres that a hand must move.
const REACH: f32 = 0.03;
/// Someone who is putting the headset on stirs it at least this often, in seconds.
const LULL: f64 = 2.0;
/// A pose that repeats to the last bit is a simulator's, or a tracker's that has stalled. Above a
/// table's height it gets the benefit of the doubt for this many seconds.
const FROZEN: (f32, f64) = (1.0, 60.0);

#[derive(Clone, Copy, Debug, Default)]
pub struct Wearer {
    /// Where the head last stirred, and when.
    rest: Option<(Pose, f64)>,
    previous: Option<Pose>,
    hands: [Option<Vec3>; 2],
    arrival: Presence,
    /// Whether somebody has settled into the headset since [`Self::forget`].
    pub has_arrived: bool,
}

impl Wearer {
    /// Whether this frame shows that somebody is in the headset.
    pub fn is_alive(&mut self, input: &Input) -> bool {
        let now = input.t;
        let has_reached = Side::BOTH.map(|side| self.has_reached(side, input.hand(side)));
        let is_alive = input.head.is_some_and(|head| {
            // A headset on a table sees the hands of whoever stands by.
            let is_high = head.position.y >= FROZEN.0;
            let has_stirred = self.rest.is_none_or(|(rest, _)| has_stirred(rest, head))
                || (is_high && has_reached.contains(&true));
            let (_, since) =
                *self.rest.insert(self.rest.filter(|_| !has_stirred).unwrap_or((head, now)));
            let is_frozen = self.previous.replace(head) == Some(head);
            has_stirred || (is_frozen && is_high && now - since < FROZEN.1)
        });
        let is_lively = is_alive || self.rest.is_some_and(|(_, since)| now - since < LULL);
        self.has_arrived = self.arrival.update(now, input.head.filter(|_| is_lively));
        is_alive && !input.absent
    }

    pub fn forget(&mut self) {
        (self.arrival, self.has_arrived) = (Presence::default(), false);
    }

    fn has_reached(&mut self, side: Side, hand: Option<&HandInput>) -> bool {
        let position = |hand: &HandInput| {
            hand.controller.map(|it| it.grip.position).or(hand.joints.map(|joints| joints[0]))
        };
        let known = &mut self.hands[side as usize];
        let moved = (hand.and_then(position))
            .filter(|&now| known.is_none_or(|before| before.distance(now) > REACH));
        *known = moved.or(*known);
        moved.is_some()
    }
}

fn has_stirred(from: Pose, to: Pose) -> bool {
    // The arc cosine of a dot product has no precision at such small angles.
    let turn = 2.0 * (from.rotation.inverse() * to.rotation).xyz().length();
    from.position.distance(to.position) > STIR.0 || turn > STIR.1
}
