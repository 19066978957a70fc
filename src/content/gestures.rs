//! What each gesture does: `config/gestures.ron`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gestures {
    pub swipe_left: Action,
    pub swipe_right: Action,
    pub palm_forward: Action,
    pub palm_up: Action,
    pub stick_left: Action,
    pub stick_right: Action,
    pub primary_button: Action,
    pub secondary_button: Action,
    pub grab_creature: Grab,
    pub grab_space: Grab,
    pub grab_with_both: Grab,
}

/// What a gesture, a button or a key can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Nothing,
    NextPreset,
    PreviousPreset,
    /// These two pass by the presets that the dials cannot reach.
    NextAnimal,
    PreviousAnimal,
    NextCreature,
    PreviousCreature,
    Pause,
    /// Stops time for as long as the pose or the button is held.
    HoldTime,
    Mutate,
    Reset,
    Undo,
    Turn,
    Enlarge,
    Shrink,
    NextLanguage,
    SummonConsole,
}

/// What moving a closed hand does.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Grab {
    Nothing,
    /// The held point follows the hand.
    Sculpt,
    /// The hand's movement drives the parameters under the manifest's `drag`.
    Drag,
    TurnAndScale,
}
