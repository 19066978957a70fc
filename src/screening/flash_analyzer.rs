//! The general flash and red flash thresholds of WCAG 2.2, success criterion 2.3.1.
//!
//! A pixel is flashing while it has made more than six opposing transitions in the last second.
//! A sequence fails when the flashing pixels cover more than a quarter of any 10° visual field.

use std::{fmt, sync::LazyLock};

use glam::{Mat3, Vec2, Vec3};

use super::VisualField;

/// Three flashes, each a pair of opposing transitions.
const MAX_TRANSITION_COUNT: usize = 6;
/// One second, less a margin for the rounding of frame times.
const WINDOW_SECONDS: f64 = 0.9999;
const MIN_LUMINANCE_STEP: f32 = 0.1;
const MAX_DARKER_LUMINANCE: f32 = 0.8;
/// The share of R in R + G + B from which a color is a saturated red.
const MIN_RED_RATIO: f32 = 0.8;
/// A distance in the CIE 1976 u′v′ diagram, as are the two chromaticities below.
const MIN_CHROMATICITY_STEP: f32 = 0.2;
const RED_PRIMARY: Vec2 = Vec2::new(0.4507, 0.5229);
/// Black has no chromaticity, and counts as neutral.
const WHITE_POINT: Vec2 = Vec2::new(0.1978, 0.4683);
const XYZ_FROM_RGB: Mat3 = Mat3::from_cols_array(&[
    0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505,
]);

static LINEAR_FROM_SRGB: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|code| match code as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    })
});

/// The largest flashing area in any visual field, as a fraction of the area that WCAG allows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FlashScore {
    pub general: f32,
    pub red: f32,
}

impl FlashScore {
    pub fn max(self) -> f32 {
        self.general.max(self.red)
    }

    pub fn is_safe(self) -> bool {
        self.max() <= 1.0
    }
}

impl fmt::Display for FlashScore {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.red > self.general { "red flashes" } else { "flashes" };
        write!(out, "{kind} cover {:.0}% of the area allowed", 100.0 * self.max())
    }
}

/// `pixel` is sRGB with alpha.
pub fn is_saturated_red(pixel: [u8; 4]) -> bool {
    let rgb = decode_pixel(pixel);
    rgb.x > 0.0 && rgb.x >= MIN_RED_RATIO * rgb.element_sum()
}

fn decode_pixel([r, g, b, _]: [u8; 4]) -> Vec3 {
    Vec3::from([r, g, b].map(|code| LINEAR_FROM_SRGB[usize::from(code)]))
}

/// Scores the frames of one view.
pub struct FlashAnalyzer<'a> {
    field: &'a dyn VisualField,
    pixels: Vec<PixelHistory>,
    worst_score: FlashScore,
}

impl<'a> FlashAnalyzer<'a> {
    pub fn new(field: &'a dyn VisualField) -> Self {
        Self { field, pixels: Vec::new(), worst_score: FlashScore::default() }
    }

    /// The highest score of all the frames so far.
    pub fn worst_score(&self) -> FlashScore {
        self.worst_score
    }

    /// Returns the score of the second that ends at `time`, in seconds, when the sRGB pixels
    /// of `frame` are shown.
    pub fn add_frame(&mut self, time: f64, frame: &[[u8; 4]]) -> FlashScore {
        self.pixels.resize_with(frame.len(), PixelHistory::default);
        for (history, &pixel) in self.pixels.iter_mut().zip(frame) {
            history.add_sample(time, pixel);
        }
        let measure_area = |select: fn(&PixelHistory) -> &TransitionLog| {
            let mask =
                Vec::from_iter(self.pixels.iter().map(|pixel| select(pixel).is_flashing(time)));
            if mask.contains(&true) { self.field.measure_worst_area(&mask) } else { 0.0 }
        };
        let score = FlashScore {
            general: measure_area(|pixel| &pixel.general),
            red: measure_area(|pixel| &pixel.red),
        };
        self.worst_score.general = self.worst_score.general.max(score.general);
        self.worst_score.red = self.worst_score.red.max(score.red);
        score
    }
}

#[derive(Clone, Copy, Default)]
struct PixelHistory {
    previous_pixel: Option<[u8; 4]>,
    general: TransitionLog,
    /// The lowest and the highest luminance since the last general transition.
    luminance_range: Option<[f32; 2]>,
    red: TransitionLog,
    /// The saturated chromaticity nearest to the red primary since the last red transition.
    most_red: Option<Vec2>,
    /// The chromaticity farthest from the red primary since the last red transition.
    least_red: Option<Vec2>,
}

impl PixelHistory {
    fn add_sample(&mut self, time: f64, pixel: [u8; 4]) {
        if self.previous_pixel.replace(pixel) == Some(pixel) {
            return;
        }
        let xyz = XYZ_FROM_RGB * decode_pixel(pixel);
        self.add_luminance(time, xyz.y);
        let denominator = xyz.dot(Vec3::new(1.0, 15.0, 3.0));
        let chromaticity = Vec2::new(4.0 * xyz.x, 9.0 * xyz.y) / denominator;
        let chromaticity = if denominator > 0.0 { chromaticity } else { WHITE_POINT };
        self.add_chromaticity(time, chromaticity, is_saturated_red(pixel));
    }

    fn add_luminance(&mut self, time: f64, luminance: f32) {
        let is_step = |darker: f32, lighter: f32| {
            lighter - darker >= MIN_LUMINANCE_STEP && darker < MAX_DARKER_LUMINANCE
        };
        let [low, high] = self.luminance_range.unwrap_or([luminance; 2]);
        let is_transition =
            self.general.record(time, is_step(low, luminance), is_step(luminance, high));
        self.luminance_range = Some(match is_transition {
            true => [luminance; 2],
            false => [low.min(luminance), high.max(luminance)],
        });
    }

    fn add_chromaticity(&mut self, time: f64, chromaticity: Vec2, is_saturated: bool) {
        let is_step = |other: Vec2| other.distance(chromaticity) > MIN_CHROMATICITY_STEP;
        let has_risen = is_saturated && self.least_red.is_some_and(is_step);
        if self.red.record(time, has_risen, self.most_red.is_some_and(is_step)) {
            (self.most_red, self.least_red) = (None, None);
        }
        let distance = chromaticity.distance(RED_PRIMARY);
        if is_saturated && self.most_red.is_none_or(|other| distance < other.distance(RED_PRIMARY))
        {
            self.most_red = Some(chromaticity);
        }
        if self.least_red.is_none_or(|other| distance > other.distance(RED_PRIMARY)) {
            self.least_red = Some(chromaticity);
        }
    }
}

#[derive(Clone, Copy, Default)]
struct TransitionLog {
    /// The times of the latest transitions, newest first.
    times: [f64; MAX_TRANSITION_COUNT + 1],
    count: u32,
    was_rise: Option<bool>,
}

impl TransitionLog {
    /// Records a step if it opposes the last transition, and returns whether it did.
    fn record(&mut self, time: f64, has_risen: bool, has_fallen: bool) -> bool {
        let is_rise = has_risen && self.was_rise != Some(true);
        let is_transition = is_rise || has_fallen && self.was_rise != Some(false);
        if is_transition {
            self.times.rotate_right(1);
            (self.times[0], self.was_rise) = (time, Some(is_rise));
            self.count = self.count.saturating_add(1);
        }
        is_transition
    }

    fn is_flashing(&self, time: f64) -> bool {
        self.count as usize > MAX_TRANSITION_COUNT
            && time - self.times[MAX_TRANSITION_COUNT] < WINDOW_SECONDS
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::{input::Pose, render::Eye, screening::EyeField};

    const BLACK: [u8; 3] = [0; 3];
    const WHITE: [u8; 3] = [255; 3];

    /// Scores two seconds of a square that is `degrees` wide and alternates between `colors`. The
    /// square's left half lags its right half by `lag_frames` at 120 frames a second.
    fn score_halves(hertz: u32, degrees: u32, colors: [[u8; 3]; 2], lag_frames: u32) -> FlashScore {
        let size = UVec2::splat(40);
        let eye = Eye::centred(Pose::default(), 20.0, size);
        let field = EyeField::new(eye, size);
        let mut analyzer = FlashAnalyzer::new(&field);
        for frame in 0..240 {
            let is_inside = |coordinate: u32| (20 - degrees..20 + degrees).contains(&coordinate);
            let shade_pixel = |index: u32| {
                let frame = if index % 40 < 20 { frame } else { frame + lag_frames };
                let [r, g, b] = colors[(frame * hertz / 60 % 2) as usize];
                if is_inside(index % 40) && is_inside(index / 40) { [r, g, b, 255] } else { [0; 4] }
            };
            analyzer
                .add_frame(f64::from(frame) / 120.0, &Vec::from_iter((0..1600).map(shade_pixel)));
        }
        analyzer.worst_score()
    }

    fn score_square(hertz: u32, degrees: u32, colors: [[u8; 3]; 2]) -> FlashScore {
        score_halves(hertz, degrees, colors, 0)
    }

    #[test]
    fn three_flashes_a_second_pass_and_four_fail() {
        assert_eq!(score_square(3, 12, [BLACK, WHITE]), FlashScore::default());
        assert!(!score_square(4, 12, [BLACK, WHITE]).is_safe());
    }

    #[test]
    fn a_quarter_of_a_ten_degree_field_may_flash() {
        assert!(score_square(10, 4, [BLACK, WHITE]).is_safe());
        assert!(!score_square(10, 5, [BLACK, WHITE]).is_safe());
        assert!((score_square(10, 20, [BLACK, WHITE]).general - 4.0).abs() < 0.2);
    }

    #[test]
    fn area_counts_whatever_its_phase() {
        let in_phase = score_square(10, 6, [BLACK, WHITE]);
        for lag_frames in [2, 6] {
            assert_eq!(score_halves(10, 6, [BLACK, WHITE], lag_frames), in_phase);
        }
    }

    #[test]
    fn faint_changes_and_changes_between_bright_levels_do_not_count() {
        assert!(score_square(10, 12, [BLACK, [87; 3]]).is_safe());
        assert!(!score_square(10, 12, [BLACK, [91; 3]]).is_safe());
        assert!(score_square(10, 12, [[233; 3], WHITE]).is_safe());
    }

    #[test]
    fn saturated_red_fails_with_no_step_in_luminance_however_dark() {
        for colors in [[[255, 0, 0], [127; 3]], [[60, 0, 0], BLACK]] {
            let score = score_square(5, 12, colors);
            assert!(score.red > 1.0 && score.general == 0.0, "{score:?}");
        }
        assert!(score_square(5, 12, [[200, 110, 110], [135; 3]]).is_safe());
        assert!(score_square(5, 12, [[160, 0, 0], [100, 0, 0]]).is_safe());
    }
}
