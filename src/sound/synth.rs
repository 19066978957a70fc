//! The synthesiser: a drone with breath in it, and a wooden tick.
//!
//! Every setting glides, so nothing clicks, and every part is bounded, so the sum cannot clip.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};

use crate::{event::Event, exhibit::Tone};

/// Multiples of the pitch, with their strengths when dull and when bright. They make an open chord,
/// whose slightly wide notes shimmer. A headset's small speakers carry only the upper ones.
const PARTIALS: [(f32, [f32; 2]); 7] = [
    (1.0, [0.42, 0.3]),
    (1.003, [0.1, 0.08]),
    (1.5, [0.06, 0.14]),
    (2.002, [0.2, 0.2]),
    (3.0, [0.04, 0.13]),
    (4.005, [0.0, 0.09]),
    (5.0, [0.0, 0.05]),
];
/// The overtone of a marimba's bar, and its strength.
const KNOCK: (f32, f32) = (3.9, 0.25);
const VOICE_LEVEL: f32 = 0.4;
const TICK_LEVEL: f32 = 0.3;
/// In seconds.
const GLIDE: f32 = 0.04;
const PITCH_GLIDE: f32 = 0.2;
const TICK_ATTACK: f32 = 0.0005;
const TICK_DECAY: f32 = 0.018;
const EAR_DELAY: f32 = 0.0006;
/// With no cue for this long the show has stopped, and the voice must not drone on.
const ABANDONED: f32 = 1.0;

pub struct Synth {
    step: f32,
    target: Tone,
    since_cue: f32,
    tone: Tone,
    phases: [f32; PARTIALS.len()],
    wind: [f32; 2],
    rng: fastrand::Rng,
    /// The last few samples of the voice, newest first, for the farther ear.
    history: [f32; 256],
    tick: Tick,
}

#[derive(Default)]
struct Tick {
    level: f32,
    /// Follows `level` within a millisecond, so that a tick on top of another does not crack.
    envelope: f32,
    pitch: f32,
    phase: f32,
    side: f32,
}

impl Synth {
    pub fn new(sample_rate: u32) -> Self {
        Self {
            step: 1.0 / sample_rate as f32,
            target: Tone::default(),
            since_cue: 0.0,
            tone: Tone::default(),
            phases: [0.0; PARTIALS.len()],
            wind: [0.0; 2],
            rng: fastrand::Rng::with_seed(1),
            history: [0.0; 256],
            tick: Tick::default(),
        }
    }

    pub fn follow(&mut self, tone: Tone, events: &[Event]) {
        (self.target, self.since_cue) = (tone, 0.0);
        if self.tone.volume < 0.001 {
            self.tone.pitch = tone.pitch;
        }
        for event in events {
            if let &Event::Tick { hand, strength } = event {
                let side = hand.map_or(0.0, |hand| 0.4 * hand.sign());
                let pitch = 1760f32.lerp(660.0, strength);
                self.tick = Tick { level: strength, pitch, side, ..self.tick };
            }
        }
    }

    /// Left and right.
    pub fn sample(&mut self) -> Vec2 {
        self.since_cue += self.step;
        if self.since_cue > ABANDONED {
            self.target.volume = 0.0;
        }
        let (tone, target) = (&mut self.tone, self.target);
        for (setting, target, seconds) in [
            (&mut tone.pitch, target.pitch, PITCH_GLIDE),
            (&mut tone.loudness, target.loudness, GLIDE),
            (&mut tone.brightness, target.brightness, GLIDE),
            (&mut tone.breath, target.breath, GLIDE),
            (&mut tone.volume, target.volume, GLIDE),
            (&mut tone.side, target.side, GLIDE),
        ] {
            glide(setting, target, self.step / seconds);
        }
        let voice = self.voice() * VOICE_LEVEL;
        let tick = pan(self.tick.side) * self.tick() * TICK_LEVEL;
        (self.place(voice) + tick) * self.tone.volume
    }

    fn voice(&mut self) -> f32 {
        let Tone { pitch, loudness, brightness, breath, .. } = self.tone;
        let mut drone = 0.0;
        for (phase, (multiple, [dull, bright])) in self.phases.iter_mut().zip(PARTIALS) {
            *phase = (*phase + pitch * multiple * self.step).fract();
            drone += (TAU * *phase).sin() * dull.lerp(bright, brightness);
        }
        let cutoff = (TAU * pitch * (2.0 + 4.0 * brightness) * self.step).min(1.0);
        self.wind[0] = self.wind[0].lerp(2.0 * self.rng.f32() - 1.0, cutoff);
        self.wind[1] = self.wind[1].lerp(self.wind[0], cutoff);
        drone.lerp((3.0 * self.wind[1]).tanh(), breath) * loudness
    }

    fn tick(&mut self) -> f32 {
        let tick = &mut self.tick;
        // Ten turns are a whole number of the overtone's too.
        tick.phase = (tick.phase + tick.pitch * self.step) % 10.0;
        glide(&mut tick.level, 0.0, self.step / TICK_DECAY);
        glide(&mut tick.envelope, tick.level, self.step / TICK_ATTACK);
        let knock = (TAU * KNOCK.0 * tick.phase).sin() * KNOCK.1 * tick.envelope;
        ((TAU * tick.phase).sin() + knock) * tick.envelope
    }

    /// The farther ear hears it later and more softly.
    fn place(&mut self, voice: f32) -> Vec2 {
        self.history.rotate_right(1);
        self.history[0] = voice;
        let heard = |away: f32| {
            let delay = (away.max(0.0) * EAR_DELAY / self.step).min(254.0);
            self.history[delay as usize].lerp(self.history[delay as usize + 1], delay.fract())
        };
        Vec2::new(heard(self.tone.side), heard(-self.tone.side)) * pan(0.7 * self.tone.side)
    }
}

/// It arrives exactly: left to near zero for ever, a number turns denormal and slow.
fn glide(value: &mut f32, target: f32, amount: f32) {
    *value = if (target - *value).abs() < 1e-6 { target } else { value.lerp(target, amount) };
}

/// With equal power.
fn pan(side: f32) -> Vec2 {
    Vec2::from_angle((side + 1.0) * TAU / 8.0)
}
