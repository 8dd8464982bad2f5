//! The Edit menu's standard commands. They mean the Timeline's keys, the chosen rules, the selected cells or the selected entities.

use super::animation::keys;
use super::entities::clipboard;
use super::rules::chosen;
use super::tiles::marked;
use crate::editor::command::{Commands, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::{Editor, menus, posing, transaction};
use crate::state::tools::toolbox::Tool;
use backlot_document::{Area, Entity, Id};
use std::sync::Arc;

fn select_all(editor: &mut Editor) {
    if means_keys(editor) {
        let tracks = editor.clip().map_or(0, |(_, clip)| clip.tracks.len());
        keys::select_keys(editor, 0..tracks, [f32::MIN, f32::MAX]);
    } else if means_rules(editor) {
        chosen::choose_all(editor);
    } else if editor.tool().paints() {
        marked::mark_all_tiles(editor);
    } else if let Some(scene) = editor.scene() {
        let is_free =
            |entity: &&Arc<Entity>| entity.part.is_none() && !scene.is_locked(entity.id) && !scene.is_hidden(entity.id);
        let ids: Vec<Id> = scene.entities().filter(is_free).map(|entity| entity.id).collect();
        editor.select(ids);
    }
}

fn can_deselect(editor: &Editor) -> bool {
    has_subject(editor) || editor.has_selection() || editor.viewport().laying_out || editor.tool().is_passing()
}

/// Lets go of one thing at a time, the most passing first.
fn deselect(editor: &mut Editor) {
    if means_keys(editor) && !editor.timeline().keys.is_empty() {
        editor.timeline_mut().keys.clear();
    } else if means_rules(editor) {
        // Escape also closes what is open in the Rules panel, and the entity must stay in view then.
        editor.rule_desk_mut().chosen.clear();
    } else if editor.viewport().laying_out && !editor.has_selection() {
        editor.viewport_mut().laying_out = false;
    } else if editor.viewport().looking_through {
        editor.viewport_mut().looking_through = false;
    } else if editor.tool().is_passing() {
        editor.set_tool(Tool::MOVE);
    } else if marked::edits_marked_tiles(editor) {
        editor.brush_mut().marked = Area::default();
    } else {
        editor.select([]);
    }
}

fn delete(editor: &mut Editor, verb: &str) {
    if means_keys(editor) {
        keys::delete_keys(editor, &format!("{verb} keys"));
    } else if means_rules(editor) {
        editor.submit(chosen::delete(editor, verb));
        editor.rule_desk_mut().chosen.clear();
    } else if marked::edits_marked_tiles(editor) {
        editor.submit(marked::erase_marked_tiles(editor, verb));
    } else {
        let roots = editor.selected_tops();
        editor.apply(transaction::label(verb, &roots), editor.removing(&roots));
    }
}

/// Whether the Timeline has the focus, so that these mean its keys.
fn means_keys(editor: &Editor) -> bool {
    editor.timeline().focused && editor.clip().is_some() && !editor.is_playing()
}

/// The same for the Rules panel.
fn means_rules(editor: &Editor) -> bool {
    editor.rule_desk().focused
}

fn has_subject(editor: &Editor) -> bool {
    if means_keys(editor) {
        !editor.timeline().keys.is_empty()
    } else if means_rules(editor) {
        !chosen::chosen_rules(editor).is_empty()
    } else {
        editor.has_selection()
    }
}

fn copy(editor: &mut Editor) {
    if means_keys(editor) {
        keys::copy_keys(editor);
    } else if means_rules(editor) {
        chosen::copy(editor);
    } else {
        // Entities are taken whole, and must not take a pose with them.
        posing::unpose(editor);
        clipboard::copy(editor);
    }
}

fn can_paste(editor: &Editor) -> bool {
    if means_keys(editor) {
        keys::has_copied_keys(editor)
    } else if means_rules(editor) {
        chosen::can_paste(editor)
    } else {
        clipboard::can_paste(editor)
    }
}

fn paste(editor: &mut Editor) -> Result<(), Refusal> {
    if means_rules(editor) {
        editor.submit(chosen::paste(editor));
        return Ok(());
    }
    if !means_keys(editor) {
        return clipboard::paste(editor);
    }
    keys::paste_keys(editor);
    Ok(())
}

fn duplicate(editor: &mut Editor) {
    if means_keys(editor) {
        keys::copy_keys(editor);
        keys::paste_keys(editor);
    } else if means_rules(editor) {
        editor.submit(chosen::duplicate(editor));
    } else {
        posing::unpose(editor);
        editor.submit(clipboard::duplicate(editor));
    }
}

fn register_history(commands: &mut Commands) {
    commands
        .add("Undo", "Undo")
        .menu(menus::HISTORY, 10)
        .keys(&["Ctrl+Z"])
        .project_wide()
        .when(|editor| editor.steps().0 > editor.first_step())
        .run(|editor| editor.go_to_step(editor.steps().0 - 1));
    commands
        .add("Redo", "Redo")
        .menu(menus::HISTORY, 20)
        .keys(&["Ctrl+Shift+Z", "Ctrl+Y"])
        .project_wide()
        .when(|editor| editor.steps().0 < editor.steps().1)
        .run(|editor| editor.go_to_step(editor.steps().0 + 1));
}

fn register_editing(commands: &mut Commands) {
    commands
        .add("Cut", "Cut")
        .menu(menus::CLIPBOARD, 10)
        .keys(&["Ctrl+X"])
        .when(has_subject)
        .run(copy)
        .run(|editor| delete(editor, "Cut"));
    commands
        .add("Copy", "Copy")
        .menu(menus::CLIPBOARD, 20)
        .keys(&["Ctrl+C"])
        .when(has_subject)
        .run(copy);
    commands
        .add("Paste", "Paste")
        .menu(menus::CLIPBOARD, 30)
        .keys(&["Ctrl+V"])
        .when(can_paste)
        .attempt(paste);
    commands
        .add("Duplicate", "Duplicate")
        .menu(menus::CLIPBOARD, 40)
        .keys(&["Ctrl+D"])
        .when(has_subject)
        .run(duplicate);
    commands
        .add("Delete", "Delete")
        .menu(menus::CLIPBOARD, 50)
        .keys(&["Delete", "Backspace"])
        .when(has_subject)
        .run(|editor| delete(editor, "Delete"));
    commands
        .add("SelectAll", "Select all")
        .menu(menus::SELECTION, 10)
        .keys(&["Ctrl+A"])
        .when(Editor::has_scene)
        .run(select_all);
    commands
        .add("Deselect", "Select nothing")
        .menu(menus::SELECTION, 20)
        .keys(&["Escape"])
        .when(can_deselect)
        .run(deselect);
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    register_history(commands);
    register_editing(commands);
}
