//! The Add menu's figures that step from cell to cell.

use super::{adding, flat};
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::{Editor, menus};
use crate::edits::assets::starters;
use crate::edits::components::furnishing;
use crate::viewport::framing;
use backlot_document::components::{Camera, GridControls, GridMover, Poses, TileLayer, Transform};
use backlot_document::{CellRect, ComponentType, Entity};
use glam::{Affine2, Vec2, uvec2};

#[derive(Clone, Copy, PartialEq)]
enum Figure {
    Character,
    Crate,
}

/// The middle of the cell nearest to a point in which no mover stands yet.
pub(crate) fn free_cell(editor: &Editor, middle: Vec2) -> Vec2 {
    const REACH: i32 = 8;
    let Some(world) = editor.world() else { return middle };
    let layer = world.with::<TileLayer>().next();
    let settings = layer.and_then(|id| world.component::<TileLayer>(id));
    let lattice = settings.cloned().unwrap_or_default().lattice();
    let matrix: Affine2 = world.scene().matrix(layer);
    let cell_at = |point: Vec2| lattice.cell_at(matrix.inverse().transform_point2(point));
    let taken: Vec<_> = world
        .with::<GridMover>()
        .map(|id| cell_at(world.position(id).truncate()))
        .collect();
    let first = cell_at(middle);
    let near = CellRect::spanning(first, first).grown(REACH).cells();
    let free = near.filter(|cell| !taken.contains(cell));
    let cell = free.min_by_key(|cell| (cell.distance_squared(first), cell.y != first.y, -cell.x));
    matrix.transform_point2(lattice.centre(cell.unwrap_or(first)))
}

/// A board that fits on the screen, as most puzzles do, is best seen from a camera that stands still.
fn shows_whole_level(editor: &Editor) -> bool {
    let Some(world) = editor.world() else { return true };
    let Some(camera) = world.camera().and_then(|id| world.component::<Camera>(id)) else {
        return true;
    };
    let window = editor.document().settings().window().as_vec2();
    let seen = window * camera.height / window.y;
    world.tile_bounds().is_none_or(|level| level.size().cmple(seen).all())
}

fn add_figure(editor: &mut Editor, figure: Figure) {
    let id = editor.fresh_id();
    let (name, starter) = match figure {
        Figure::Character => ("Character", "hero"),
        Figure::Crate => ("Crate", "crate"),
    };
    let sprite = starters::starter_sprite(editor, starter);
    let mut entity = Entity::new(id, name)
        .with(Transform::at(free_cell(editor, framing::eye(editor).centre)))
        .with(sprite);
    starters::fit_starter(editor, &mut entity);
    furnishing::furnish(editor, &mut entity, GridMover::NAME);
    entity.set(GridMover {
        pushes: (figure == Figure::Character).into(),
        pushable: figure == Figure::Crate,
        ..GridMover::default()
    });
    let mut also = Vec::new();
    if figure == Figure::Character {
        entity.set(GridControls::default());
        entity.set(Poses {
            idle: uvec2(0, 1),
            run: uvec2(2, 5),
            ..Poses::default()
        });
        if !shows_whole_level(editor) {
            also.extend(flat::camera_following(editor, id));
        }
    }
    editor.submit(adding::add_entity(editor, entity, also));
    editor.choose(id);
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("AddGridCharacter", "Add grid character")
        .menu(menus::GRID, 10)
        .keywords("tile movement player mover sokoban puzzle roguelike step")
        .scope(Scope::Flat)
        .when(Editor::has_scene)
        .run(|editor| add_figure(editor, Figure::Character));
    commands
        .add("AddGridCrate", "Add crate to push")
        .menu(menus::GRID, 20)
        .keywords("tile grid mover box block sokoban puzzle pushable")
        .scope(Scope::Flat)
        .when(Editor::has_scene)
        .run(|editor| add_figure(editor, Figure::Crate));
}
