//! An Animator's state machine.

use super::clips;
use crate::editor::command::{Commands, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, menus};
use crate::edits::assets::library;
use backlot_document::{Asset, Condition, Layer, Machine, State, Test, Transition, unique_name};
use glam::vec2;
use std::sync::Arc;

/// The ways between states whose names tell what a character does in them.
fn usual_transitions(states: &[State]) -> Vec<Transition> {
    let named = |words: &[&str]| {
        words
            .iter()
            .find_map(|word| states.iter().find(|state| state.name.to_lowercase().contains(word)))
    };
    let test = Condition::new;
    let ways = [
        (named(&["jump", "fall"]), test("grounded", Test::Off, 0.0)),
        (named(&["run", "walk"]), test("speed", Test::Above, 0.5)),
        (named(&["idle", "stand"]), test("speed", Test::Below, 0.5)),
    ];
    let way = |(state, when): (Option<&State>, _)| {
        Some(Transition {
            to: state?.name.clone(),
            when: vec![when],
            ..Transition::default()
        })
    };
    ways.into_iter().filter_map(way).collect()
}

/// Shows a change to that. A gesture is then open.
pub fn preview_machine(editor: &mut Editor, edit: impl FnOnce(&mut Machine)) {
    if let Some((path, mut machine)) = clips::machine(editor).map(|(path, machine)| (path.clone(), machine.clone())) {
        edit(Arc::make_mut(&mut machine));
        library::preview_asset(editor, &path, Asset::Machine(machine));
    }
}

/// It has a state for each clip.
fn new_machine(editor: &Editor) -> EditResult {
    let root = editor.animator().ok_or(Refusal::NothingToEdit)?;
    let mut states = Vec::<State>::new();
    for (path, clip) in editor
        .clips()
        .into_iter()
        .filter_map(|path| Some((path, editor.document().clip(path)?)))
    {
        let name = unique_name(&clip.name, |name| states.iter().any(|state| state.name == name));
        let place = vec2(
            (states.len() / 3) as f32 * 170.0 + 200.0,
            (states.len() % 3) as f32 * 46.0,
        );
        states.push(State {
            name,
            clip: Some(path.clone()),
            place,
            ..State::default()
        });
    }
    let layer = Layer {
        name: "Base".into(),
        transitions: usual_transitions(&states),
        states,
        ..Layer::default()
    };
    let (path, patch) = library::new_asset(
        editor,
        &root.name,
        &Asset::Machine(Arc::new(Machine {
            layers: vec![layer],
            ..Machine::default()
        })),
    );
    let mut patches = clips::with_animator(editor, root.id, |animator| animator.states = Some(path));
    patches.push(patch);
    Ok(Transaction::new("New state machine", patches))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("NewMachine", "New state machine")
        .menu(menus::CLIPS, 50)
        .keywords("animator blend graph")
        .unless_playing()
        .when(|editor| editor.animator().is_some() && clips::machine(editor).is_none())
        .edit(new_machine);
}
