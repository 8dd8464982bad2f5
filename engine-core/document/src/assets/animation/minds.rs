//! The ready minds. Each is a state machine like any that a designer makes.

use super::machine::{Layer, Machine, State, Transition};
use crate::components::{Condition, MindKind, Stride, Task, Test};
use glam::vec2;

impl Machine {
    /// What an agent's body and senses tell its mind, its rules and its Animator, besides [`Machine::PARAMETERS`].
    pub(crate) const SENSES: [&str; 12] = [
        "notices", "sees", "near", "distance", "arrived", "failed", "blocked", "tired", "stamina", "seconds",
        "crawling", "posture",
    ];

    pub fn of_mind(kind: MindKind) -> Self {
        let state = |name: &str, task, stride, [column, row]: [f32; 2]| State {
            name: name.into(),
            task,
            stride,
            place: vec2(110.0 + column * 160.0, row * 46.0),
            ..State::default()
        };
        let test = Condition::new;
        let on = |name| test(name, Test::On, 0.0);
        let off = |name| test(name, Test::Off, 0.0);
        let after = |seconds| test("seconds", Test::Above, seconds);
        // One without conditions waits for its task to end.
        let way = |from: &str, to: &str, when: &[Condition]| Transition {
            from: Some(from.into()),
            to: to.into(),
            when: when.into(),
            at_end: when.is_empty(),
            ..Transition::default()
        };
        let (first, task) = match kind {
            MindKind::Patrol => ("Patrol", Task::Patrol),
            MindKind::Predator => ("Prowl", Task::Patrol),
            _ => ("Wander", Task::Wander),
        };
        let mut states = vec![
            state(first, task, Stride::Walk, [0.0, 0.0]),
            state("Pause", Task::Stand, Stride::Walk, [0.0, 2.0]),
        ];
        let mut transitions = match kind {
            MindKind::Predator => {
                states.extend([
                    state("Chase", Task::Chase, Stride::Run, [1.0, 1.0]),
                    state("Search", Task::Search, Stride::Walk, [2.0, 1.5]),
                    state("Rest", Task::Stand, Stride::Walk, [2.0, 0.0]),
                    state("Give up", Task::Wander, Stride::Walk, [1.0, 2.7]),
                ]);
                vec![
                    way(first, "Chase", &[on("notices")]),
                    way("Pause", "Chase", &[on("notices")]),
                    way("Search", "Chase", &[on("notices")]),
                    way("Chase", "Search", &[off("notices")]),
                    way("Chase", "Rest", &[on("arrived")]),
                    way("Chase", "Rest", &[on("tired")]),
                    way("Chase", "Give up", &[on("failed")]),
                    way("Search", "Pause", &[]),
                    way("Give up", "Pause", &[after(3.0)]),
                    way("Rest", first, &[off("tired"), after(2.0)]),
                ]
            }
            MindKind::Prey => {
                states.extend([
                    state("Flee", Task::Flee, Stride::Run, [1.0, 1.0]),
                    state("Hide", Task::Stand, Stride::Crouch, [2.0, 0.0]),
                ]);
                vec![
                    way(first, "Flee", &[on("notices")]),
                    way("Pause", "Flee", &[on("notices")]),
                    way("Flee", "Hide", &[]),
                    way("Hide", "Flee", &[on("notices"), after(0.5)]),
                    way("Hide", first, &[after(4.0)]),
                ]
            }
            _ => Vec::new(),
        };
        transitions.extend([way(first, "Pause", &[]), way("Pause", first, &[after(1.2)])]);
        if kind == MindKind::Own {
            states.clear();
            transitions.clear();
        }
        let layer = Layer {
            name: "Mind".into(),
            states,
            transitions,
            ..Layer::default()
        };
        Self {
            name: format!("{kind:?}"),
            mind: true,
            layers: vec![layer],
        }
    }
}
