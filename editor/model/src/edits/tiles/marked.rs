//! What can be done to the selected cells of a layer: copy, erase, move, flip and turn.

use crate::editor::command::{Command, CommandId, Commands, Scope, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, menus};
use crate::state::tools::toolbox::ToolKind;
use crate::tiles::shifting;
use crate::tiles::stamp::{Stamp, Turn, turned_place};
use crate::viewport::framing;
use backlot_document::components::TileLayer;
use backlot_document::{Area, Entity};
use glam::IVec2;
use std::sync::Arc;

const NO_TURN: Turn = Turn {
    x: false,
    y: false,
    diagonal: false,
    hex_turn: false,
};

/// Whether Copy, Delete and the like mean the selected cells rather than the layer.
pub(crate) fn edits_marked_tiles(editor: &Editor) -> bool {
    editor.tool().paints() && !editor.brush().marked.is_empty()
}

pub(crate) fn marked_tiles(editor: &Editor) -> Option<Stamp> {
    if !edits_marked_tiles(editor) {
        return None;
    }
    Some(Stamp::capture(&editor.tile_layer()?.tiles, &editor.brush().marked))
}

pub(crate) fn mark_all_tiles(editor: &mut Editor) {
    // A few tiles very far apart would otherwise select more cells than memory holds.
    let near = |layer: &Entity| {
        let centre = layer
            .get::<TileLayer>()?
            .lattice()
            .cell_at(framing::eye(editor).centre - layer.transform().position);
        layer
            .tiles
            .bounds()?
            .intersection(backlot_document::CellRect::spanning(centre - 4096, centre + 4096))
    };
    editor.brush_mut().marked = editor
        .tile_layer()
        .and_then(|layer| near(layer))
        .map(Area::rectangle)
        .unwrap_or_default();
}

fn edit_layer(editor: &Editor, label: &str, edit: impl FnOnce(&mut Entity)) -> EditResult {
    let mut layer = Entity::clone(paintable_layer(editor).ok_or(Refusal::NothingToEdit)?);
    edit(&mut layer);
    Ok(Transaction::new(label, editor.put([layer])))
}

pub(crate) fn erase_marked_tiles(editor: &Editor, verb: &str) -> EditResult {
    edit_layer(editor, &format!("{verb} tiles"), |layer| {
        layer.tiles.erase(&editor.brush().marked)
    })
}

fn add_turn<'a>(commands: &'a mut Commands, id: CommandId, label: &'static str, turn: Turn) -> &'a mut Command {
    commands
        .add(id, label)
        .scope(Scope::Tiles)
        .run(move |editor| turn_tiles(editor, label, turn))
}

pub(crate) fn nudge_tiles(editor: &mut Editor, by: IVec2) {
    let Some((layer, from)) = paintable_layer(editor).zip(editor.brush().marked.cells().next()) else {
        return;
    };
    let (layer, area) = shifting::shifted(layer, &editor.brush().marked, from, from + by);
    editor.apply("Move tiles", editor.put([layer]));
    editor.brush_mut().marked = area;
}

/// Flips or turns the selected cells while a selecting tool is in hand, and otherwise the stamp.
fn turn_tiles(editor: &mut Editor, label: &str, turn: Turn) {
    let area = editor.brush().marked.clone();
    let (Some(stamp), Some(bounds), ToolKind::MarksTiles) = (marked_tiles(editor), area.bounds(), editor.tool().kind)
    else {
        editor.brush_mut().stamp = editor.brush().stamp.turned(turn);
        return;
    };
    let turned = stamp.turned(turn);
    let origin = bounds.min + (stamp.size() - turned.size()) / 2;
    let replaced = edit_layer(editor, label, |layer| {
        layer.tiles.erase(&area);
        shifting::lay(&mut layer.tiles, &turned, origin);
    });
    if replaced.is_ok() {
        editor.submit(replaced);
        let cells = area
            .cells()
            .map(|at| origin + turned_place(at - bounds.min, stamp.size(), turn));
        editor.brush_mut().marked = Area::from_cells(cells);
    }
}

/// Whether a layer shows only what rules make from another layer's values.
pub(crate) fn is_generated(layer: &Entity) -> bool {
    layer
        .get::<backlot_document::components::AutoTiles>()
        .is_some_and(|auto| auto.live && auto.source.is_some_and(|source| source != layer.id))
}

pub(crate) fn paintable_layer(editor: &Editor) -> Option<&Arc<Entity>> {
    let scene = editor.scene()?;
    editor
        .tile_layer()
        .filter(|layer| !is_generated(layer) && !scene.is_locked(layer.id) && !scene.is_hidden(layer.id))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    add_turn(
        commands,
        "FlipX",
        "Flip tiles left to right",
        Turn { x: true, ..NO_TURN },
    )
    .menu(menus::BRUSH_OPTIONS, 10)
    .keys(&["X"]);
    add_turn(
        commands,
        "FlipY",
        "Flip tiles top to bottom",
        Turn { y: true, ..NO_TURN },
    )
    .menu(menus::BRUSH_OPTIONS, 20)
    .keys(&["Y"]);
    add_turn(
        commands,
        "TurnRight",
        "Turn tiles right",
        Turn {
            x: true,
            diagonal: true,
            ..NO_TURN
        },
    )
    .menu(menus::BRUSH_OPTIONS, 30)
    .keys(&["Z"]);
    add_turn(
        commands,
        "TurnLeft",
        "Turn tiles left",
        Turn {
            y: true,
            diagonal: true,
            ..NO_TURN
        },
    )
    .menu(menus::BRUSH_OPTIONS, 40)
    .keys(&["Shift+Z"]);
}
