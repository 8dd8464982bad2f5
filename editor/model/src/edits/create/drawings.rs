//! The Add menu's text, shapes, lines and trails.

use super::adding;
use crate::editor::Editor;
use crate::editor::command::{Command, CommandId, Commands, register_commands};
use crate::editor::menus;
use crate::editor::transaction::EditResult;
use crate::edits::assets::art_scale;
use crate::edits::components::{fields, furnishing};
use crate::viewport::{framing, surfaces};
use backlot_document::components::{DrawnKind, DrawnShape, Line, Trail, Transform, Transform3d, WorldText};
use backlot_document::{ComponentType, Entity};
use glam::{Vec3, vec2};

/// A new entity in the middle of the view, with a component that suits the size of the scene's things.
fn with_component(editor: &Editor, name: &str, component: &str) -> Entity {
    let mut entity = Entity::new(editor.fresh_id(), name);
    if editor.is_spatial() {
        let spot = surfaces::spot_at(editor, editor.viewport().size / 2.0, |_| true);
        let point = surfaces::snapped_spot(editor, spot, false);
        entity.set(Transform3d::at(point + Vec3::Y).rounded());
    } else {
        let centre = framing::snap_point(editor, framing::eye(editor).centre, false);
        entity.set(Transform::at(centre));
    }
    furnishing::furnish(editor, &mut entity, component);
    entity
}

fn add(editor: &Editor, name: &str, component: &str) -> EditResult {
    adding::add_from_menu(editor, with_component(editor, name, component), Vec::new())
}

fn add_shape(editor: &Editor, name: &str, kind: DrawnKind, is_rounded: bool) -> EditResult {
    let mut entity = with_component(editor, name, DrawnShape::NAME);
    let mut shape = entity.get::<DrawnShape>().cloned().unwrap_or_default();
    shape.kind = kind;
    if is_rounded {
        shape.size *= vec2(1.5, 1.0);
        shape.corner_radius = art_scale::metre(editor) / 2.0;
    }
    entity.set(shape);
    adding::add_from_menu(editor, entity, Vec::new())
}

/// A trail goes on the selection, if there is one.
fn add_trail(editor: &Editor) -> EditResult {
    if editor.selection().is_empty() {
        add(editor, "Trail", Trail::NAME)
    } else {
        fields::add_component(editor, Trail::NAME)
    }
}

fn declare_one<'a>(commands: &'a mut Commands, id: CommandId, label: &'static str, rank: u16) -> &'a mut Command {
    commands
        .add(id, label)
        .menu(menus::DRAWING, rank)
        .when(Editor::has_scene)
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    declare_one(commands, "AddWorldText", "Add text in the world", 10)
        .keywords("label sign name damage number floating font")
        .edit(|editor| add(editor, "Text", WorldText::NAME));
    declare_one(commands, "AddDrawnRectangle", "Add filled rectangle", 20)
        .keywords("draw shape box square colour bar")
        .edit(|editor| add_shape(editor, "Rectangle", DrawnKind::Rectangle, false));
    declare_one(commands, "AddRoundedRectangle", "Add rounded rectangle", 30)
        .keywords("draw shape card panel")
        .edit(|editor| add_shape(editor, "Rounded rectangle", DrawnKind::Rectangle, true));
    declare_one(commands, "AddDrawnEllipse", "Add filled ellipse", 40)
        .keywords("draw shape circle disc ring")
        .edit(|editor| add_shape(editor, "Ellipse", DrawnKind::Ellipse, false));
    declare_one(commands, "AddDrawnPolygon", "Add filled polygon", 50)
        .keywords("draw shape triangle")
        .edit(|editor| add_shape(editor, "Polygon", DrawnKind::Polygon, false));
    declare_one(commands, "AddLine", "Add line", 60)
        .keywords("draw laser beam rope")
        .edit(|editor| add(editor, "Line", Line::NAME));
    declare_one(commands, "AddTrail", "Add trail", 70)
        .keywords("draw ribbon streak tail")
        .edit(add_trail);
}
