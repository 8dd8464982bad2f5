//! Dropping an asset into a scene: what that would do, and doing it.

use super::animation::clips;
use super::assets::{materials, previews, starters};
use super::components::{bodies, fields, fitting};
use super::create::{adding, grid};
use super::placement;
use crate::editor::refusal::Refusal;
use crate::editor::{Editor, transaction};
use crate::state::picking;
use crate::state::tools::toolbox::Pointer;
use crate::viewport::{framing, hits, surfaces};
use backlot_document::components::{Block, Collider3d, GridMover, Mesh, Sprite, Traits, Transform3d};
use backlot_document::{Asset, AssetKind, AssetPath, ComponentType, Entity, FieldKind, Id};
use backlot_world::World;
use glam::Affine3A;
use std::sync::Arc;

/// What dropping an asset would do.
#[derive(Clone, Debug)]
pub enum Landing {
    /// Adds it, as this world shows it, in this place.
    Place(Arc<World>, Affine3A),
    /// Gives an entity the material or one made from the image, or the model, sound, clip, state machine, script or shader.
    Paint(Id),
    Refused(Refusal),
}

fn is_a_grid_mover(editor: &Editor, prefab: &AssetPath) -> bool {
    let root = editor
        .document()
        .scene(prefab)
        .and_then(|scene| scene.get(scene.properties.root?));
    root.is_some_and(|root| root.has::<GridMover>())
}

fn place_for(editor: &Editor, path: &AssetPath, frame: u32, pointer: Pointer) -> Transform3d {
    if editor.is_spatial() {
        placement::resting(
            editor,
            previews::extent_of(editor, path, frame),
            surfaces::spot_at(editor, pointer.at, |_| true),
            pointer.ctrl,
        )
    } else if is_a_grid_mover(editor, path) {
        Transform3d::at(grid::free_cell(editor, pointer.at).extend(0.0))
    } else {
        Transform3d::at(framing::snap_point(editor, pointer.at, pointer.ctrl).extend(0.0))
    }
}

/// An opaque image textures the block that it is dropped on, and any other becomes a billboard; Shift swaps the two.
pub fn landing(editor: &Editor, path: &AssetPath, frame: u32, pointer: Pointer) -> Landing {
    match taker(editor, path, pointer) {
        Ok(Some(id)) => Landing::Paint(id),
        Ok(None) => match previews::preview_world(editor, path, frame) {
            Some(world) => Landing::Place(world, place_for(editor, path, frame, pointer).matrix()),
            None => Landing::Refused(Refusal::NothingToEdit),
        },
        Err(refusal) => Landing::Refused(refusal),
    }
}

/// The entity that would be given an asset, or `None` if that would become an entity of its own.
fn taker(editor: &Editor, path: &AssetPath, pointer: Pointer) -> Result<Option<Id>, Refusal> {
    let (Some(asset), Some(scene)) = (editor.document().asset(path), editor.scene()) else {
        return Err(Refusal::NothingToEdit);
    };
    let figure = previews::figure_of(editor, path);
    if let Some(id) = takes_model(editor, figure.as_ref().unwrap_or(path), pointer) {
        return Ok(Some(id));
    }
    if let Some((id, ..)) = takes_sound(editor, path, pointer) {
        return Ok(Some(id));
    }
    let surface = || {
        let entity = scene.get(surfaces::spot_at(editor, pointer.at, |_| true).entity?);
        entity.filter(|entity| !scene.is_locked(entity.id))
    };
    match asset {
        Asset::Scene(_) => previews::check_nesting(editor, path).map(|()| None),
        Asset::TileSet(_) => Err(Refusal::NeedsTileLayer),
        Asset::Blob(blob) if blob.kind() == AssetKind::Sound => Ok(None),
        Asset::Theme(_) | Asset::Language(_) => Err(Refusal::BelongsInSettings(asset.kind())),
        Asset::Blob(blob) if !blob.kind().is_code() && blob.kind() != AssetKind::Dialogue => {
            Err(Refusal::NeedsScreenText(blob.kind()))
        }
        Asset::Clip(_) | Asset::Machine(_) | Asset::RuleGroup(_) | Asset::Link(_) | Asset::Blob(_) => {
            match hits::pick(editor, pointer.at).and_then(|id| scene.get(id)) {
                Some(entity) if !picking::is_backdrop(entity) => Ok(Some(entity.id)),
                _ => Err(Refusal::NeedsEntity),
            }
        }
        _ if !scene.is_spatial() => Err(Refusal::NeedsSpatialScene(asset.kind())),
        Asset::Material(_) => match surface() {
            Some(entity) if entity.has_trait(Traits::GEOMETRY) => Ok(Some(entity.id)),
            _ => Err(Refusal::NeedsSurface),
        },
        Asset::Image(image) => {
            let is_opaque = image.pixels().is_ok_and(|pixels| {
                pixels
                    .pixels()
                    .step_by(1 + pixels.len() / 40_000)
                    .all(|pixel| pixel[3] > 0)
            });
            let block = surface().filter(|entity| entity.has::<Block>() && is_opaque != pointer.shift);
            Ok(block.map(|block| block.id))
        }
        Asset::Model(model) => match model.content() {
            Ok(_) => Ok(None),
            Err(cause) => Err(Refusal::BrokenModel {
                path: path.clone(),
                cause: cause.clone(),
            }),
        },
    }
}

/// The entity under the pointer that has a field for a sound, with the first such component and field.
fn takes_sound(editor: &Editor, path: &AssetPath, pointer: Pointer) -> Option<(Id, String, String)> {
    editor
        .document()
        .blob(path)
        .filter(|blob| blob.kind() == AssetKind::Sound && !pointer.shift)?;
    let entity = editor.scene()?.get(hits::pick(editor, pointer.at)?)?;
    let mut forms = editor
        .document()
        .registry()
        .descriptors()
        .iter()
        .filter(|descriptor| entity.component(&descriptor.name).is_some());
    forms.find_map(|descriptor| {
        let field = descriptor
            .form
            .fields
            .iter()
            .find(|field| field.kind == FieldKind::Asset(AssetKind::Sound))?;
        Some((entity.id, descriptor.name.clone(), field.name.clone()))
    })
}

/// The entity under the pointer then begins it.
fn drop_dialogue(editor: &mut Editor, path: &AssetPath, pointer: Pointer) -> Result<(), Refusal> {
    let under = hits::pick(editor, pointer.at).and_then(|id| editor.scene()?.get(id));
    let entity = Entity::clone(
        under
            .filter(|entity| !picking::is_backdrop(entity))
            .ok_or(Refusal::NeedsEntity)?,
    );
    let (id, label) = (entity.id, format!("Have {} talk", entity.name));
    super::create::conversations::preview_speaker(editor, entity, path);
    editor.commit(label);
    editor.select([id]);
    Ok(())
}

/// Does what `landing` says; in a 2D scene, an image becomes a sprite, or takes a starter picture's place.
pub fn drop_asset(editor: &mut Editor, path: &AssetPath, frame: u32, pointer: Pointer) -> Result<(), Refusal> {
    if !editor.is_spatial() && editor.document().image(path).is_some() {
        match takes_picture(editor, path, pointer) {
            Some(id) => give_picture(editor, id, path, frame),
            None => editor.submit(adding::place_sprite(editor, path, frame, pointer)),
        }
        return Ok(());
    }
    if editor
        .document()
        .blob(path)
        .is_some_and(|file| file.kind() == AssetKind::Dialogue)
    {
        return drop_dialogue(editor, path, pointer);
    }
    let id = editor.fresh_id();
    let figure = previews::figure_of(editor, path);
    let path = figure.as_ref().unwrap_or(path);
    match landing(editor, path, frame, pointer) {
        Landing::Refused(refusal) => return Err(refusal),
        Landing::Paint(target) => give(editor, target, path, pointer),
        Landing::Place(..) => {
            let piece = previews::new_piece(editor, (path, frame), id, place_for(editor, path, frame, pointer));
            editor.submit(adding::add_entity(
                editor,
                piece.ok_or(Refusal::NothingToEdit)?,
                Vec::new(),
            ));
        }
    }
    Ok(())
}

fn give(editor: &mut Editor, target: Id, path: &AssetPath, pointer: Pointer) {
    if editor.document().clip(path).is_some() || editor.document().machine(path).is_some() {
        clips::give_motion(editor, target, path);
    } else if let Some((_, component, field)) = takes_sound(editor, path, pointer) {
        editor.select([target]);
        fields::preview_field(editor, &component, &field, |_| path.as_str().into());
        editor.commit(editor.label("Change the sound of"));
    } else if editor.document().blob(path).is_some() || editor.document().rule_group(path).is_some() {
        editor.select([target]);
        editor.submit(fields::add_component(editor, path.as_str()));
    } else if takes_model(editor, path, pointer).is_some() {
        give_model(editor, target, path);
    } else {
        give_material(editor, target, path);
    }
}

/// Gives a material to an entity, or to all that are selected if it is one of them.
fn give_material(editor: &mut Editor, target: Id, path: &AssetPath) {
    let material = match editor.document().image(path) {
        Some(_) => materials::preview_material_of(editor, path),
        None => path.clone(),
    };
    let ids = if editor.selection().contains(&target) {
        editor.selection().iter().copied().collect()
    } else {
        vec![target]
    };
    let patches = editor.changed(&ids, |entity| {
        if let Some(block) = entity.get::<Block>().cloned() {
            entity.set(Block {
                material: Some(material.clone()),
                ..block
            });
        }
        if let Some(mesh) = entity.get::<Mesh>().cloned() {
            entity.set(Mesh {
                material: Some(material.clone()),
                ..mesh
            });
        }
    });
    editor.apply(transaction::label_for(editor, "Change the material of", &ids), patches);
}

/// The entity that would take the picture of an image which is dropped here: one that still shows a starter picture.
pub fn takes_picture(editor: &Editor, image: &AssetPath, pointer: Pointer) -> Option<Id> {
    if pointer.shift || starters::is_starter(editor, image) {
        return None;
    }
    let entity = editor.scene()?.get(hits::pick(editor, pointer.at)?)?;
    (starters::shows_starter(editor, entity) && !picking::is_backdrop(entity)).then_some(entity.id)
}

/// The entity that would take the look of a model or a figure which is dropped here: a walker or an agent whose body is
/// still a block, or a sensor that is one.
fn takes_model(editor: &Editor, path: &AssetPath, pointer: Pointer) -> Option<Id> {
    let scene = editor.scene()?;
    if !editor.is_spatial() || pointer.shift {
        return None;
    }
    let block = scene
        .get(surfaces::spot_at(editor, pointer.at, |_| true).entity?)
        .filter(|entity| entity.has::<Block>() && entity.part.is_none())?;
    let holder = scene.lineage(block.id).find(|entity| entity.has_trait(Traits::FIGURE));
    let is_sensor =
        editor.document().model(path).is_some() && block.get::<Collider3d>().is_some_and(|collider| collider.sensor);
    match holder {
        Some(holder) if bodies::available_bodies(editor).contains(&path) => Some(holder.id),
        _ if is_sensor => Some(block.id),
        _ => None,
    }
}

fn give_model(editor: &mut Editor, id: Id, path: &AssetPath) {
    editor.select([id]);
    if editor.selected().any(|entity| entity.has_trait(Traits::FIGURE)) {
        editor.submit(bodies::set_body(editor, path));
        return;
    }
    editor.preview(editor.changed([&id], |entity| {
        entity.remove(Block::NAME);
        entity.set(Mesh::of(path));
    }));
    // The collider is fitted to what the world shows.
    editor.apply(
        editor.label("Change the model of"),
        editor.changed([&id], |entity| {
            fitting::fit_collider(editor, entity, false);
        }),
    );
}

fn give_picture(editor: &mut Editor, id: Id, image: &AssetPath, frame: u32) {
    editor.select([id]);
    fields::preview_field(editor, Sprite::NAME, "frame", |_| frame.into());
    fields::preview_field(editor, Sprite::NAME, "image", |_| image.as_str().into());
    editor.commit(editor.label("Change the picture of"));
}
