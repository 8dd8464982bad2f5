//! The states of an agent's mind.

use super::furnishing;
use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{self, EditResult, Transaction};
use crate::edits::assets::library;
use backlot_document::components::{Agent, Mind};
use backlot_document::{Asset, AssetPath, ComponentType, Entity, Id, Machine, Patch};
use std::sync::Arc;

/// The agent that an entity is, or is under.
pub(crate) fn agent_of(scene: &backlot_document::Scene, id: Id) -> Option<Id> {
    scene
        .lineage(id)
        .find(|entity| entity.has::<Agent>())
        .map(|entity| entity.id)
}

/// Its states, which are a ready mind's if it has none.
pub fn mind_states(editor: &Editor) -> Option<Arc<Machine>> {
    let (_, mind) = selected_mind(editor)?;
    let machine = mind
        .states
        .as_ref()
        .and_then(|path| editor.document().machine(path))
        .cloned();
    Some(machine.unwrap_or_else(|| Arc::new(Machine::of_mind(mind.kind))))
}

/// Shows a change to those. A ready mind becomes an asset of the project with the first. A gesture is then open.
pub fn preview_mind_states(editor: &mut Editor, machine: Machine) -> Result<(), Refusal> {
    let (entity, mind) = selected_mind(editor).ok_or(Refusal::NothingToEdit)?;
    let asset = Asset::Machine(Arc::new(machine));
    if let Some((path, _)) = mind.states.as_ref().and_then(|states| editor.document().locate(states)) {
        editor.preview(vec![Patch::put_asset(path, asset)]);
        return Ok(());
    }
    editor.refuse_while_playing()?;
    let (path, patch) = library::new_asset(editor, &format!("{} mind", entity.name), &asset);
    let mut patches = editor.put([Entity::clone(entity).with(Mind {
        states: Some(path),
        ..mind.clone()
    })]);
    patches.push(patch);
    editor.preview(patches);
    Ok(())
}

/// Gives a mind's states to the agent that an entity is or is under, or else makes it one.
pub(crate) fn give_mind(editor: &Editor, id: Id, states: &AssetPath) -> EditResult {
    let id = editor.scene().and_then(|scene| agent_of(scene, id)).unwrap_or(id);
    let patches = editor.changed([&id], |entity| {
        furnishing::furnish(editor, entity, Mind::NAME);
        entity.set(Mind {
            states: Some(states.clone()),
            ..entity.get().cloned().unwrap_or_default()
        });
    });
    Ok(Transaction::new(transaction::label_for(editor, "Change the mind of", &[id]), patches).selecting([id]))
}

/// The selected agent whose mind the States panel shows.
pub fn selected_mind(editor: &Editor) -> Option<(&Arc<Entity>, &Mind)> {
    editor.sole_selected().and_then(|entity| Some((entity, entity.get()?)))
}
