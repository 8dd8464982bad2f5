//! Letting the selection fall into place.

use super::arrange;
use crate::editor::command::{Commands, register_commands};
use crate::editor::{Editor, menus};
use backlot_document::Entity;

/// The work of it, which may be done on another thread. `take_settled` takes what it returns.
pub fn settle_job(editor: &Editor) -> impl FnOnce() -> Vec<Entity> + Send + use<> {
    let world = editor.world().cloned();
    let ids: Vec<_> = arrange::movable_entities(editor)
        .iter()
        .map(|entity| entity.id)
        .collect();
    move || world.map_or(Vec::new(), |world| backlot_sim::settled(&world, &ids))
}

pub fn take_settled(editor: &mut Editor, settled: &[Entity]) {
    let Some(scene) = editor.scene() else { return };
    let lost = arrange::movable_entities(editor).len().saturating_sub(settled.len());
    let moved = |rested: &Entity| {
        let entity = Entity::clone(scene.get(rested.id)?);
        Some(if scene.is_spatial() {
            entity.with(rested.transform3d())
        } else {
            entity.with(rested.transform())
        })
    };
    editor.apply(editor.label("Settle"), editor.put(settled.iter().filter_map(moved)));
    if lost > 0 {
        editor.tell(format!(
            "{lost} of the selected found nothing to land on, and stayed in place"
        ));
    }
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("Settle", "Settle with physics")
        .menu(menus::PLACING, 20)
        .keys(&["Shift+PageDown"])
        .keywords("fall drop simulate")
        .unless_playing()
        .when(Editor::has_selection)
        .run(|editor| take_settled(editor, &settle_job(editor)()));
}
