//! What the wall screen shows while nobody is in the headset: every creature and animal in turn.

use std::{mem, sync::Arc};

use crate::{
    content::{Action, Content, Settings},
    exhibit::Exhibit,
    input::Input,
};

const SECONDS_AT_A_STOP: f64 = 8.0;
/// On its next round a creature goes on from the animal where it left off.
const STOPS_AT_A_CREATURE: u64 = 3;

pub struct Tour {
    pub exhibit: Exhibit,
    stop: u64,
}

impl Tour {
    pub fn new(content: Arc<Content>) -> Self {
        Self { exhibit: Exhibit::new(content, 0, None), stop: 0 }
    }

    pub fn update(&mut self, t: f64, settings: Settings) {
        let stop = (t / SECONDS_AT_A_STOP) as u64;
        let step = match stop % STOPS_AT_A_CREATURE {
            0 => Action::NextCreature,
            _ => Action::NextAnimal,
        };
        let has_moved_on = mem::replace(&mut self.stop, stop) != stop;
        let actions = Vec::from_iter(has_moved_on.then_some(step));
        let settings = Some(Settings { seated: false, ..settings });
        self.exhibit.update(Input { t, actions, settings, ..Input::default() });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{content::Files, event::Event};

    #[test]
    fn it_visits_every_preset_that_the_dials_can_reach_and_no_other() {
        let content = Arc::new(Content::load(Files::default()).unwrap());
        let mut tour = Tour::new(content.clone());
        let seen = BTreeSet::from_iter((0..1200).map(|second| {
            tour.update(second.into(), Settings::default());
            let Event::State(state) = tour.exhibit.state() else { unreachable!() };
            (state.creature, state.preset.unwrap())
        }));
        let wanted = content.creatures.iter().flat_map(|creature| {
            let presets = (0..creature.presets.len()).filter(|&it| creature.is_on_the_dials(it));
            presets.map(|it| (creature.id.clone(), creature.presets[it].name.clone()))
        });
        assert_eq!(seen, wanted.collect());
        assert!(seen.iter().all(|(_, preset)| preset != "As published"));
    }
}
