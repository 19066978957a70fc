//! Checks content as visitors will meet it: that it does not flash, and that its words can be read.

mod flash_analyzer;
mod flash_check;
mod reading;
mod scenario;
mod visitor;
mod visual_field;

pub use flash_analyzer::{FlashAnalyzer, FlashScore, is_saturated_red};
pub use flash_check::{FlashChecker, FlashFindings};
pub use reading::{missing_glyphs, missing_translations, overflowing_text};
pub use scenario::{Scenario, Viewpoint};
pub use visitor::Visitor;
pub use visual_field::{EyeField, VisualField};
