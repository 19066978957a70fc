//! The plaque tells of the creature, and shows the formula that runs.

use std::sync::Arc;

use morphospace::{
    content::Action,
    exhibit::view::Fixture,
    scene::{Equation, Math},
    screening::Visitor,
};

use super::{only, says, state, visit};
use crate::support::content;

/// With a lit term between « and ».
fn spelt(math: &Math) -> String {
    match math {
        Math::Text(text) => text.clone(),
        Math::Space(_) => String::new(),
        Math::Row(items) => items.iter().map(spelt).collect(),
        Math::Fraction(parts) => format!("{}/{}", spelt(&parts[0]), spelt(&parts[1])),
        Math::Superscript(inner) => format!("^{}", spelt(inner)),
        Math::Root(inner) => format!("√{}", spelt(inner)),
        Math::Fenced(open, inner, close) => format!("{open}{}{close}", spelt(inner)),
        Math::Subscript(inner) | Math::Coloured(_, inner) => spelt(inner),
        Math::Lit(inner) => format!("«{}»", spelt(inner)),
    }
}

fn formula(fixture: Fixture, visitor: &Visitor) -> String {
    let lines = only(fixture, visitor).room.equations.into_iter().flat_map(|it| it.lines);
    lines.map(|Equation { left, right, .. }| spelt(&left) + &spelt(&right) + "\n").collect()
}

#[test]
fn it_gives_the_name_the_story_the_count_and_the_credit() {
    let content = Arc::new(content());
    for (index, creature) in content.creatures.iter().enumerate() {
        for (number, preset) in creature.presets.iter().enumerate() {
            let room = only(Fixture::Plaque, &Visitor::new(&content, index, Some(number))).room;
            for text in [&creature.name, &creature.about, &creature.credit, &preset.story] {
                assert!(says(&room, text), "{text}");
            }
            assert!(says(&room, "400,000 points"));
        }
    }
}

#[test]
fn a_touched_dial_lights_its_term_with_the_live_number_in_it() {
    let content = Arc::new(content());
    for (index, creature) in content.creatures.iter().enumerate() {
        let mut visitor = Visitor::new(&content, index, None);
        for (_, dial) in creature.dials() {
            visitor.turn(&dial.id, 0.37);
            let number = dial.format(state(&visitor).values[&dial.id]);
            for fixture in [Fixture::Plaque, Fixture::Console] {
                let formula = formula(fixture, &visitor);
                let mut lit = formula.split('«').skip(1).filter_map(|it| it.split('»').next());
                assert!(lit.any(|term| term.contains(&number)), "{}: {formula}", dial.id);
            }
        }
        visitor.input.right = None;
        visitor.wait(1.0);
        assert!(!formula(Fixture::Plaque, &visitor).contains('«'));
    }
}

#[test]
fn it_shows_the_form_that_is_drawn() {
    let mut visitor = visit("jellyfish");
    assert!(formula(Fixture::Plaque, &visitor).starts_with("𝑤=1−𝑢\n"));
    visitor.input.actions.push(Action::PreviousPreset);
    visitor.wait(0.1);
    assert_eq!(state(&visitor).preset.as_deref(), Some("As published"));
    assert!(formula(Fixture::Plaque, &visitor).starts_with("𝑤=𝑢\n"));
    assert!(!formula(Fixture::Plaque, &visit("wing")).contains("mix"));
}
