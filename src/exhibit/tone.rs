//! How the creature sounds just now, as its manifest's `voice` says.

use std::f32::consts::TAU;

use super::Exhibit;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tone {
    /// In hertz.
    pub pitch: f32,
    /// These four run from 0 to 1.
    pub loudness: f32,
    pub brightness: f32,
    pub breath: f32,
    /// Of everything, ticks too.
    pub volume: f32,
    /// From −1 when the creature is at the left ear to 1 at the right.
    pub side: f32,
}

impl Exhibit {
    pub fn tone(&self) -> Tone {
        let gallery = &self.gallery;
        let (creature, specimen) = (gallery.creature(), gallery.specimen());
        let (voice, values) = (&creature.voice, specimen.shown());
        let fraction = |id: &Option<String>| {
            let index = id.as_ref().and_then(|id| creature.parameter(id).ok());
            index.map_or(0.5, |index| creature.parameters[index].fraction(values[index]))
        };
        let phase =
            (specimen.clock / creature.clock.period * f64::from(voice.swells)).fract() as f32;
        let swell = (0.5 + 0.5 * (TAU * phase).sin()).powi(2);
        let from_head =
            gallery.head.rotation.inverse() * (gallery.layout.stage.centre - gallery.head.position);
        let distance = from_head.length().max(1.0);
        Tone {
            pitch: voice.pitch * (0.5 - fraction(&voice.deepened_by)).exp2(),
            loudness: (0.2 + 0.8 * swell) * specimen.presence.value / distance,
            brightness: fraction(&voice.brightened_by) * (0.5 + 0.5 * swell),
            breath: voice.breath,
            volume: gallery.settings.volume
                * (1.0 - 0.5 * gallery.calm.value)
                * f32::from(self.has_visitor),
            side: from_head.x / distance,
        }
    }
}
