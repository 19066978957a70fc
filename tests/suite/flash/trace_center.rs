//! The analyzer against the labelled sequences of the Trace Center's pse-test-media.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use glam::{UVec2, Vec2};
use morphospace::screening::{FlashAnalyzer, VisualField};
use serde::Deserialize;

use crate::support::picture::{self, Measure};

/// WCAG's estimate of a 10° field on a screen, in pixels.
const FIELD_SIZE: UVec2 = UVec2::new(341, 256);
/// These are labelled as failing, but their masks cover only 97.5% and 98.1% of the limit.
const MISLABELLED: [&str; 4] = ["f011f005", "f011f014", "f012fr013", "f012fr014"];

#[derive(Deserialize)]
struct Sequence {
    framerate: f64,
    pattern: Vec<Layer>,
}

#[derive(Deserialize)]
struct Layer {
    spatial: PathBuf,
    temporal_color: PathBuf,
}

struct ScreenField {
    width: usize,
}

impl VisualField for ScreenField {
    fn measure_worst_area(&self, mask: &[bool]) -> f32 {
        let [field_width, field_height] = FIELD_SIZE.to_array().map(|side| side as usize);
        let rows = Vec::from_iter(mask.chunks(self.width));
        let (mut column_counts, mut worst_count) = (vec![0; self.width], 0);
        for (y, row) in rows.iter().enumerate() {
            let mut count = 0;
            for x in 0..self.width {
                column_counts[x] += u32::from(row[x]);
                column_counts[x] -= u32::from(y >= field_height && rows[y - field_height][x]);
                count += column_counts[x];
                count -= if x >= field_width { column_counts[x - field_width] } else { 0 };
                worst_count = worst_count.max(count);
            }
        }
        4.0 * worst_count as f32 / FIELD_SIZE.element_product() as f32
    }
}

fn read_csv<Row: for<'a> Deserialize<'a>>(path: &Path) -> Vec<Row> {
    let records = csv::Reader::from_path(path).unwrap().into_records();
    records.map(|record| record.unwrap().deserialize(None).unwrap()).collect()
}

fn is_sequence_safe(path: &Path) -> bool {
    let sequence: Sequence = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let directory = path.parent().unwrap();
    let masks = sequence.pattern.iter().map(|layer| picture::open(&directory.join(&layer.spatial)));
    let masks = Vec::from_iter(masks);
    let colors: Vec<Vec<(u32, [u8; 4])>> = sequence
        .pattern
        .iter()
        .map(|layer| read_csv(&directory.join(&layer.temporal_color)))
        .collect();

    // The background never changes, so only the bounding box of the masks is analyzed.
    let covered = masks.iter().flat_map(|mask| mask.lights().zip(&mask.pixels));
    let centers = covered.filter(|(_, pixel)| pixel[3] > 0).map(|((center, _), _)| center);
    let (low, high) = centers
        .fold((Vec2::MAX, Vec2::MIN), |(low, high), center| (low.min(center), high.max(center)));
    let size = (high - low).as_uvec2() + 1;
    let masks = Vec::from_iter(masks.iter().map(|mask| mask.crop(low.as_uvec2(), size)));

    let field = ScreenField { width: size.x as usize };
    let mut analyzer = FlashAnalyzer::new(&field);
    let mut frame = vec![[0; 4]; size.element_product() as usize];
    for frame_index in 0..colors.iter().map(Vec::len).max().unwrap() {
        for (mask, colors) in masks.iter().zip(&colors) {
            let Some(&(_, color @ [.., 1..=255])) = colors.get(frame_index) else { continue };
            let covered = frame.iter_mut().zip(&mask.pixels).filter(|(_, mask)| mask[3] > 0);
            covered.for_each(|(pixel, _)| *pixel = color);
        }
        analyzer.add_frame(frame_index as f64 / sequence.framerate, &frame);
    }
    analyzer.worst_score().is_safe()
}

#[test]
#[ignore = "needs pse-test-media in the directory that FLASH_TEST_MEDIA names"]
fn the_analyzer_agrees_with_the_labels() {
    let root = PathBuf::from(env::var_os("FLASH_TEST_MEDIA").unwrap()).join("video_creation");
    let (mut sequence_count, mut disagreements) = (0, Vec::new());
    for directory in fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()) {
        let table = directory.join(directory.file_name().unwrap()).with_extension("csv");
        // The JSON files have labels too, but those of the red sequences all say "pass".
        for (name, label, _) in read_csv::<(String, String, String)>(&table) {
            sequence_count += 1;
            if is_sequence_safe(&directory.join(&name).with_extension("json")) != (label == "TRUE")
            {
                disagreements.push(name);
            }
        }
    }
    println!("{sequence_count} sequences; the analyzer disagrees on {disagreements:?}");
    assert!(sequence_count >= 52);
    assert!(
        disagreements.iter().all(|name| MISLABELLED.contains(&name.as_str())),
        "{disagreements:?}"
    );
}
