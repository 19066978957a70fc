//! The room set-up, when the runtime moves its origin or cannot locate it.

use std::{
    f32::consts::FRAC_PI_2,
    sync::mpsc::{self, Sender},
};

use morphospace::{
    host::{HostFault, Listener, Show},
    visit::Placement,
};

use super::*;

const ROOM: Placement = Placement {
    centre: Vec2::new(2.0, -1.0),
    clearance: 1.2,
    entrance: Vec2::new(3.0, -1.0),
    stale: false,
};

impl Hall {
    fn with_placement(placement: Placement) -> Self {
        let mut hall = Self::new();
        hall.input.staff = vec![Order::Rules(Rules { placement: Some(placement), ..RULES })];
        hall.pass(4.0, Worn(ADULT));
        hall
    }

    fn change_origin(&mut self, origin: Option<Pose>) {
        (self.input.origin_changes, self.input.recentred) = (vec![origin], true);
        self.pass(1.0, Worn(ADULT));
    }

    /// As the kiosk stores it, and reads it at its next start.
    fn get_saved_placement(&self) -> Option<Placement> {
        self.events.iter().rev().find_map(|event| {
            let Event::Placed(placement) = event else { return None };
            serde_json::from_str(&serde_json::to_string(placement).unwrap()).ok()
        })
    }

    fn mark_at(&mut self, position: Vec2) {
        self.pass(0.2, Worn(position.extend(1.7).xzy()));
        self.order(Order::Mark);
    }
}

/// At the entrance, facing the creature: the centre is then 1 m along −Z.
fn create_recentred_origin() -> Pose {
    Pose { position: Vec3::new(3.0, 0.0, -1.0), rotation: Quat::from_rotation_y(FRAC_PI_2) }
}

#[test]
fn a_recentre_leaves_the_marked_room_where_it_is_also_after_a_restart() {
    let mut hall = Hall::with_placement(ROOM);
    hall.change_origin(Some(create_recentred_origin()));
    let saved = hall.get_saved_placement().unwrap();
    assert!(saved.entrance.length() < 1e-5 && saved.clearance == ROOM.clearance);
    for hall in [hall, Hall::with_placement(saved)] {
        assert!(hall.state().stage.xz().distance(Vec2::NEG_Y) < 1e-5, "{}", hall.state().stage);
    }
}

#[test]
fn a_recentre_during_the_set_up_moves_the_marks_already_taken() {
    let mut hall = Hall::with_visitor();
    hall.order(Order::SetUp(true));
    hall.mark_at(ROOM.centre);
    hall.change_origin(Some(create_recentred_origin()));
    hall.mark_at(Vec2::new(1.2, -1.0));
    hall.mark_at(Vec2::ZERO);
    let saved = hall.get_saved_placement().unwrap();
    assert!(saved.centre.distance(Vec2::NEG_Y) < 0.01 && (saved.clearance - 1.2).abs() < 0.01);
}

struct FaultListener(Sender<(HostFault, bool)>);

impl Listener for FaultListener {
    fn update_fault(&mut self, fault: HostFault, detail: Option<&str>) {
        self.0.send((fault, detail.is_some())).unwrap();
    }
}

#[test]
fn an_unknown_move_raises_a_fault_that_outlasts_a_restart_until_a_new_set_up() {
    let mut unmarked = Hall::with_visitor();
    unmarked.change_origin(None);
    assert!(!unmarked.exhibit.is_placement_stale());

    let mut hall = Hall::with_placement(ROOM);
    hall.change_origin(None);
    let restarted = Hall::with_placement(hall.get_saved_placement().unwrap());
    for hall in [hall, restarted] {
        assert_eq!(hall.state().stage.xz(), Vec2::ZERO, "the marks must not be used");
        let (mut show, (sender, faults)) = (Show::new(hall.exhibit), mpsc::channel());
        show.listeners.push(Box::new(FaultListener(sender)));
        let mut step = |order, x| {
            let head = Some(Pose { position: ADULT.with_x(x), rotation: Quat::IDENTITY });
            show.step(Input { head, staff: vec![order], ..Input::default() }).unwrap();
            Vec::from_iter(faults.try_iter())
        };
        assert_eq!(step(Order::SetUp(true), 0.0), [(HostFault::RoomMoved, true)]);
        assert_eq!([step(Order::Mark, 1.5), step(Order::Mark, 2.0)], [[], []]);
        assert_eq!(step(Order::Mark, 2.0), [(HostFault::RoomMoved, false)]);
    }
}

#[test]
fn the_marks_are_set_aside_only_while_the_stage_cannot_be_located() {
    let mut hall = Hall::with_placement(ROOM);
    for (stage_lost, expected) in [(true, Vec2::ZERO), (false, ROOM.centre)] {
        (hall.input.stage_lost, hall.input.recentred) = (stage_lost, true);
        hall.pass(FRAME, Worn(ADULT));
        assert_eq!(hall.state().stage.xz(), expected);
    }
    assert_eq!(hall.get_saved_placement(), None);
}
