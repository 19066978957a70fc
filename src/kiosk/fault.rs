//! What can be wrong, in words for a volunteer.

use serde::{Deserialize, Serialize};

// Texts for the cases in which the usual text of a kind would be untrue.
pub const CONTENT_MISSING: &str =
    "The content is missing or cannot be read, so the last good content is showing.";
pub const CONTENT_PARTIAL: &str =
    "Part of the content is missing or has a mistake, and is left out.";
pub const CONTENT_BUILT_IN: &str =
    "The content is missing or cannot be read, so the built-in content is showing.";
pub const DIRECTORY_LOST: &str =
    "The data directory vanished with its records. New visits are being recorded.";
pub const SWITCHES_UNREADABLE: &str =
    "The saved switches were unreadable. Check them, and do the room set-up again.";

#[derive(Clone, PartialEq, Serialize)]
pub struct FaultStatus {
    pub kind: Fault,
    /// For the wall screen, which is public.
    pub text: &'static str,
    /// For the staff page and the log.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Exhibit,
    Runtime,
    Headset,
    Content,
    Storage,
    StaffPage,
    Display,
    Sound,
    Floor,
    RoomSetUp,
    IgnoredFiles,
    UnreadableRows,
}

impl Fault {
    pub const ALL: [Self; 12] = [
        Self::Exhibit,
        Self::Runtime,
        Self::Headset,
        Self::Content,
        Self::Storage,
        Self::StaffPage,
        Self::Display,
        Self::Sound,
        Self::Floor,
        Self::RoomSetUp,
        Self::IgnoredFiles,
        Self::UnreadableRows,
    ];

    /// Returns this kind of fault with its usual text.
    pub fn with_detail(self, detail: String) -> FaultStatus {
        FaultStatus { kind: self, text: self.in_plain_words(), detail }
    }

    pub fn keeps_visitors_out(self) -> bool {
        matches!(self, Self::Exhibit | Self::Runtime | Self::Headset)
    }

    pub fn in_plain_words(self) -> &'static str {
        match self {
            Self::Exhibit => "The exhibit stopped, and is starting again by itself.",
            Self::Runtime => {
                "Waiting for the headset's software. If this stays, restart the computer."
            }
            Self::Headset => "No headset is found. Check its cables, and wake it.",
            Self::Content => {
                "A change to the content has a mistake, so the last good content is showing."
            }
            Self::Storage => {
                "Records are waiting to be saved: the disk is full, or a file is open or read-only."
            }
            Self::StaffPage => "The staff page cannot start. The keys at this screen still work.",
            Self::Display => "The wall screen cannot open. Visits go on, and it is tried again.",
            Self::Sound => "There is no sound device. Check the headset's audio.",
            Self::Floor => "The headset cannot find the floor. Draw its boundary again.",
            Self::RoomSetUp => "The room set-up no longer holds. Please do it again.",
            Self::IgnoredFiles => "Some content files are not used, because of their paths.",
            Self::UnreadableRows => "Some rows in today's file of visits cannot be read.",
        }
    }
}
