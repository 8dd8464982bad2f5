//! Making a sprite a mesh: triangles within its outline, bound to the bones that lie on it.

use super::outline;
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, menus, posing};
use crate::state::picking;
use backlot_document::components::{Deform, Sprite};
use backlot_document::{Bounds, Entity};
use backlot_world::frame;
use glam::{Affine2, Vec2, Vec4};

const MOST_BONES: usize = 32;

/// A mesh for a sprite as it stands, with each corner pulled most by the nearest bones.
pub(super) fn mesh_for(editor: &Editor, entity: &Entity) -> Option<Deform> {
    let (world, scene) = editor.world().zip(editor.scene())?;
    let matrix = scene.matrix(Some(entity.id));
    let item = frame::sprite_item(world, entity.get::<Sprite>()?, Affine2::IDENTITY, Vec4::ONE);
    let (image, rect) = item.picture?;
    let covered = Bounds::UNIT.transformed(matrix * item.matrix);
    let figure = scene.animator_of(entity.id).map(|root| root.id);
    let lies_on = |(id, [a, b]): &(_, [Vec2; 2])| {
        covered.contains(a.midpoint(*b)) && (figure.is_none() || scene.animator_of(*id).map(|root| root.id) == figure)
    };
    let bones: Vec<_> = world
        .bones()
        .map(|(id, ends)| (id, ends.map(|end| end.truncate())))
        .filter(lies_on)
        .take(MOST_BONES)
        .collect();
    let pixels = image.pixels().ok()?;
    if bones.is_empty() {
        return None;
    }
    let (points, triangles) = outline::fill(rect.size, |at| {
        pixels
            .get_pixel_checked(rect.position.x + at.x, rect.position.y + at.y)
            .is_some_and(|pixel| pixel[3] > 0)
    });
    let weights = points.iter().flat_map(|at| {
        let point = (matrix * item.matrix).transform_point2(Vec2::from(at.map(f32::from)) / rect.size.as_vec2());
        let pulls: Vec<_> = bones
            .iter()
            .map(|(_, ends)| (picking::distance_to_line(point, *ends) / covered.size().length() + 0.02).powi(-6))
            .collect();
        let total: f32 = pulls.iter().sum();
        pulls.into_iter().map(move |pull| (255.0 * pull / total).round() as u8)
    });
    let binds = bones
        .iter()
        .flat_map(|(id, _)| (scene.matrix(Some(*id)).inverse() * matrix).to_cols_array())
        .map(|part| (part * 1e5).round() / 1e5);
    let mesh = Deform {
        bones: bones.iter().map(|(id, _)| Some(*id)).collect(),
        binds: binds.collect(),
        weights: weights.collect(),
        points,
        triangles,
    };
    mesh.binds.iter().all(|part| part.is_finite()).then_some(mesh)
}

/// Binds the selected sprites to the bones at rest, with new weights.
fn make_meshes(editor: &Editor) -> EditResult {
    let made: Vec<_> = editor
        .selected()
        .filter_map(|entity| Some(Entity::clone(entity).with(mesh_for(editor, entity)?)))
        .collect();
    if made.is_empty() {
        return Err(Refusal::NeedsBones);
    }
    Ok(Transaction::new(editor.label("Make a mesh of"), editor.put(made)))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("MakeMesh", "Bend the sprite with bones")
        .menu(menus::RIGGING, 20)
        .keywords("deform mesh skin automatic weights")
        .scope(Scope::Flat)
        .unless_playing()
        .when(|editor| editor.selected().take(64).any(|entity| entity.has::<Sprite>()))
        .run(posing::unpose)
        .edit(make_meshes);
}
