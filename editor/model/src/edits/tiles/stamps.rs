//! What the brush paints with: terrains and saved stamps.

use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::EditResult;
use crate::editor::{Editor, menus};
use crate::edits::settings;
use crate::tiles::stamp::Stamp;
use backlot_document::TerrainPick;

pub fn saved_stamps(editor: &Editor) -> impl Iterator<Item = Stamp> {
    editor
        .document()
        .settings()
        .stamps
        .iter()
        .cloned()
        .map(Stamp::from_tiles)
}

fn save_stamp(editor: &Editor) -> EditResult {
    let tiles = editor.brush().stamp().tiles().clone();
    settings::edit_settings(editor, "Save stamp", |settings| {
        if !tiles.is_empty() && !settings.stamps.contains(&tiles) {
            settings.stamps.push(tiles);
        }
    })
}

pub fn forget_stamp(editor: &Editor, index: usize) -> EditResult {
    if index >= editor.document().settings().stamps.len() {
        return Err(Refusal::NothingToEdit);
    }
    settings::edit_settings(editor, "Delete stamp", |settings| {
        settings.stamps.remove(index);
    })
}

/// The terrain after the one in hand, among those of the palette's tile set.
fn next_terrain(editor: &Editor) -> Option<TerrainPick> {
    let all = TerrainPick::all(
        editor.brush().set()?,
        editor.document().tile_set(editor.brush().set()?)?,
    );
    all.iter()
        .skip_while(|pick| Some(*pick) != editor.brush().terrain())
        .nth(1)
        .or(all.first())
        .cloned()
}

fn take_next_terrain(editor: &mut Editor) {
    if let Some(pick) = next_terrain(editor) {
        editor.take_terrain(pick);
    }
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("RandomBrush", "Random brush")
        .menu(menus::BRUSH_OPTIONS, 50)
        .keys(&["D"])
        .scope(Scope::Tiles)
        .checked(|editor| editor.brush().random)
        .run(|editor| editor.brush_mut().random ^= true);
    commands
        .add("TerrainBrush", "Paint the next terrain")
        .menu(menus::BRUSH_OPTIONS, 60)
        .keys(&["T"])
        .keywords("wang autotile")
        .scope(Scope::Tiles)
        .when(|editor| next_terrain(editor).is_some())
        .run(take_next_terrain);
    commands
        .add("SaveStamp", "Save the stamp")
        .menu(menus::BRUSH_OPTIONS, 70)
        .keys(&["Ctrl+B"])
        .scope(Scope::Tiles)
        .when(|editor| editor.brush().terrain.is_none() && !editor.brush().stamp.is_empty())
        .edit(save_stamp);
}
