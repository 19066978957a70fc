//! Hands recorded on real trackers, through `replay`. They are other people's work, so they are
//! not in the repository: `SHARED_RECORDINGS` names a directory that holds `hands/` and `swipes/`.

use std::{
    collections::BTreeMap,
    env, fs, mem,
    path::{Path, PathBuf},
};

use glam::{Quat, Vec3};
use morphospace::{
    event::{Event, Timed},
    exhibit::Exhibit,
    input::{Input, Side},
};
use serde::{Deserialize, de::DeserializeOwned};

use super::visitor::{CONTENT, is_change, step, trace};
use crate::support::{
    folder,
    program::{Run, morphospace},
};

/// Seconds by which an observer's label may lag the movement.
const LAG: f64 = 1.0;
const IDLE: [&str; 8] = ["wave", "idle", "misc", "splay", "paddle", "gun", "blossom", "quest3"];

#[derive(Deserialize)]
struct Index {
    files: Vec<Recording>,
}

#[derive(Deserialize)]
struct SwipeIndex {
    labels: BTreeMap<PathBuf, Vec<Segment>>,
}

#[derive(Default, Deserialize)]
struct Recording {
    file: PathBuf,
    kind: String,
    model_labelled: String,
    makers_label: serde_json::Value,
    #[serde(default)]
    makers_segments: Vec<Segment>,
    #[serde(default)]
    model_labelled_pinch_times: Vec<(f64, f64)>,
}

#[derive(Deserialize)]
struct Segment {
    label: String,
    start: f64,
    end: f64,
}

fn read_index<T: DeserializeOwned>(set_name: &str) -> (PathBuf, T) {
    let root = env::var_os("SHARED_RECORDINGS").expect("SHARED_RECORDINGS is not set");
    let directory = Path::new(&root).join(set_name);
    let index = serde_json::from_slice(&fs::read(directory.join("index.json")).unwrap()).unwrap();
    (directory, index)
}

fn load_hands(kind: &str) -> Vec<Recording> {
    let (directory, Index { files }) = read_index("hands");
    let selected = files.into_iter().filter(|recording| recording.kind == kind);
    selected
        .map(|recording| Recording { file: directory.join(recording.file), ..recording })
        .collect()
}

fn load_swipes() -> Vec<Recording> {
    let (directory, SwipeIndex { labels }) = read_index("swipes");
    Vec::from_iter(labels.into_iter().map(|(file, makers_segments)| Recording {
        file: directory.join(file),
        makers_segments,
        ..Recording::default()
    }))
}

fn replay(trace: &Path) -> Vec<Timed> {
    let events = morphospace("replay").arg(trace).succeeds();
    events.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Recording {
    fn frames(&self) -> Vec<Input> {
        let text = fs::read_to_string(&self.file).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn is_idle(&self) -> bool {
        IDLE.iter().any(|word| self.file.file_name().unwrap().to_string_lossy().contains(word))
    }

    /// Each grab (`None`) and swipe, with when it was made.
    fn labels(&self) -> Vec<(Option<Side>, f64, f64)> {
        let segments = self.makers_segments.iter().filter_map(|it| match &*it.label {
            "Grab" => Some((None, it.start, it.end)),
            "Swipe Left" | "swipe_left" => Some((Some(Side::Left), it.start, it.end)),
            "Swipe Right" | "swipe_right" => Some((Some(Side::Right), it.start, it.end)),
            _ => None,
        });
        let pinches = self.model_labelled_pinch_times.iter().map(|&(from, to)| (None, from, to));
        segments.chain(pinches).collect()
    }
}

/// Found and labelled, for grabs and for swipes.
#[derive(Debug, Default)]
struct Score {
    grabs: (u32, u32),
    swipes: (u32, u32),
    false_swipes: usize,
    idle_changes: usize,
    hint_count: usize,
    seconds: f64,
}

impl Score {
    fn add(&mut self, recording: &Recording, events: &[Timed]) {
        let before = self.false_swipes;
        let is_swipe = |it: &&Timed| matches!(it.event, Event::Swipe { .. });
        self.false_swipes += events.iter().filter(is_swipe).count();
        let is_hint = |timed: &&Timed| matches!(timed.event, Event::Hint { .. });
        self.hint_count += events.iter().filter(is_hint).count();
        for (swipe, start, end) in recording.labels() {
            let mut during = events.iter().filter(|it| (start - LAG..end + LAG).contains(&it.t));
            let is_found = during.any(|it| match it.event {
                Event::Grab { .. } => swipe.is_none(),
                Event::Swipe { direction, .. } => swipe == Some(direction),
                _ => false,
            });
            let tally = if swipe.is_some() { &mut self.swipes } else { &mut self.grabs };
            *tally = (tally.0 + u32::from(is_found), tally.1 + 1);
            self.false_swipes -= usize::from(is_found && swipe.is_some());
            if !is_found {
                println!("{}: missed {swipe:?} at {start}", recording.file.display());
            }
        }
        if self.false_swipes > before {
            let swipes = Vec::from_iter(events.iter().filter(is_swipe));
            println!("{}: a false swipe among {swipes:?}", recording.file.display());
        }
        let changes = Vec::from_iter(events.iter().filter(|it| is_change(&it.event)));
        if let Some(first) = changes.first().filter(|_| recording.is_idle()) {
            println!("{}: {first:?}", recording.file.display());
            self.idle_changes += changes.len();
        }
        self.seconds += events.last().unwrap().t;
    }

    #[track_caller]
    fn check(&self) {
        assert!(self.swipes.1 > 0);
        for (found, labelled) in [self.grabs, self.swipes] {
            assert!(found as f32 >= 0.85 * labelled as f32);
        }
        assert!(self.false_swipes as f64 <= self.seconds / 120.0);
        assert_eq!(self.idle_changes, 0);
    }
}

#[test]
#[ignore = "needs the directory that SHARED_RECORDINGS names"]
fn every_pinch_and_fist_is_a_grab_and_no_open_pointing_or_relaxed_hand_is() {
    let mut judged = 0;
    for pose in load_hands("static") {
        let label = pose.makers_label.to_string();
        let is_relaxed = ["relax", "rest", "Open"].iter().any(|word| label.contains(word));
        if pose.model_labelled == "other" && !is_relaxed {
            continue;
        }
        let held = pose.frames().remove(0);
        let frames = (0..15).map(|frame| Input { t: f64::from(frame) / 30.0, ..held.clone() });
        let events = replay(&folder(&[("trace", &trace(frames))]).path().join("trace"));
        for hand in Side::BOTH.into_iter().filter(|&side| held.hand(side).is_some()) {
            let is_grab = events.iter().any(|it| it.event == Event::Grab { hand });
            assert_eq!(
                is_grab,
                matches!(&*pose.model_labelled, "pinch" | "fist"),
                "{:?}",
                pose.file
            );
            judged += 1;
        }
    }
    println!("{judged} poses");
    assert!(judged > 0);
}

/// Scores `play` on each of the two sets of clips, which must each meet the targets.
fn check_both_sets(mut play: impl FnMut(&Recording, &mut Score)) {
    let scores = [load_hands("series"), load_swipes()].map(|clips| {
        let mut score = Score::default();
        clips.iter().for_each(|clip| play(clip, &mut score));
        score
    });
    println!("{scores:?}");
    assert!(scores[0].grabs.1 > 0);
    scores.iter().for_each(Score::check);
}

#[test]
#[ignore = "needs the directory that SHARED_RECORDINGS names"]
fn labelled_grabs_and_swipes_are_found_and_idle_hands_change_nothing() {
    check_both_sets(|clip, score| score.add(clip, &replay(&clip.file)));
}

/// Reflects the head and the hands in the plane x = 0.
fn mirror_frame(frame: &mut Input) {
    let reflection = Vec3::new(-1.0, 1.0, 1.0);
    if let Some(head) = &mut frame.head {
        let [x, y, z, w] = head.rotation.to_array();
        (head.position, head.rotation) =
            (head.position * reflection, Quat::from_xyzw(x, -y, -z, w));
    }
    mem::swap(&mut frame.left, &mut frame.right);
    for hand in [&mut frame.left, &mut frame.right].into_iter().flatten() {
        hand.joints.iter_mut().flatten().for_each(|joint| *joint *= reflection);
    }
}

/// How a replay differs from its recording.
struct Variation {
    shift: Vec3,
    hand_size: f32,
    /// The least seconds between frames.
    interval: f64,
    speed: f64,
    drop_probability: f32,
    is_mirrored: bool,
}

impl Variation {
    /// The events have the times and directions of the recording.
    fn play(&self, frames: &[Input], rng: &mut fastrand::Rng) -> Vec<Timed> {
        let mut exhibit = Exhibit::new(CONTENT.clone(), 0, None);
        let (mut events, mut next) = (Vec::new(), 0.0);
        for mut frame in frames.iter().cloned() {
            let t = frame.t;
            if t < next || (self.drop_probability > 0.0 && rng.f32() < self.drop_probability) {
                continue;
            }
            (next, frame.t) = (t + self.interval, t / self.speed);
            let hands = [&mut frame.left, &mut frame.right].into_iter().flatten();
            for joints in hands.filter_map(|hand| hand.joints.as_mut()) {
                *joints = joints.map(|joint| joints[0].lerp(joint, self.hand_size) + self.shift);
            }
            if self.is_mirrored {
                mirror_frame(&mut frame);
            }
            for mut event in step(&mut exhibit, frame) {
                if let (Event::Swipe { direction, .. }, true) = (&mut event, self.is_mirrored) {
                    *direction = Side::BOTH[1 - *direction as usize];
                }
                events.push(Timed { t, event });
            }
        }
        events.push(Timed { t: next, event: exhibit.state() });
        events
    }
}

fn check_variations(draw_variation: fn(&mut fastrand::Rng) -> Variation) {
    let mut rng = fastrand::Rng::with_seed(3);
    check_both_sets(|clip, score| {
        let frames = clip.frames();
        for _ in 0..12 {
            score.add(clip, &draw_variation(&mut rng).play(&frames, &mut rng));
        }
    });
}

/// Other people stand, reach and are tracked a little differently.
#[test]
#[ignore = "needs the directory that SHARED_RECORDINGS names"]
fn so_too_for_smaller_hands_in_other_places_at_lower_rates() {
    check_variations(|rng| Variation {
        shift: Vec3::new(rng.f32() - 0.5, rng.f32() - 0.3, rng.f32() - 0.5) * 0.1,
        hand_size: 0.75 + 0.35 * rng.f32(),
        interval: rng.f64() / 30.0,
        speed: 1.0,
        drop_probability: 0.0,
        is_mirrored: false,
    });
}

#[test]
#[ignore = "needs the directory that SHARED_RECORDINGS names"]
fn so_too_when_mirrored_slowed_sped_up_and_with_frames_dropped() {
    check_variations(|rng| Variation {
        shift: Vec3::ZERO,
        hand_size: 0.75 + 0.35 * rng.f32(),
        interval: 0.0,
        speed: 0.8 + 0.45 * rng.f64(),
        drop_probability: 0.25 * rng.f32(),
        is_mirrored: rng.bool(),
    });
}
