//! The figures that are the bodies of agents and walkers.

use super::furnishing;
use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::edits::assets::previews;
use backlot_document::components::{Mesh, Traits, Transform3d, Walker};
use backlot_document::{Aabb, AssetKind, AssetPath, ComponentType, Entity, Patch, UpAxis};
use glam::{Vec3, vec3};
use std::sync::Arc;

/// The prefabs that can be the body of an agent or a walker in a 3D scene, and the models that are not in one of those.
pub fn available_bodies(editor: &Editor) -> Vec<&AssetPath> {
    let document = editor.document();
    let is_figure = |scene: &backlot_document::Scene| {
        scene.is_spatial()
            && scene.properties.root.is_some()
            && !scene.entities().any(|entity| entity.has_trait(Traits::FIGURE))
    };
    let prefabs = document
        .scenes()
        .filter(|(path, scene)| is_figure(scene) && previews::check_nesting(editor, path).is_ok())
        .map(|(path, _)| path);
    prefabs
        .chain(
            document
                .paths(AssetKind::Model)
                .filter(|path| path.ending() != ".bsp" && previews::figure_of(editor, path).is_none()),
        )
        .collect()
}

/// What turns the figure that some entities show so that it stands upright and faces negative z.
pub(super) fn rotation_to_face_forward<'a>(
    editor: &Editor,
    mut entities: impl Iterator<Item = &'a Arc<Entity>>,
) -> Vec3 {
    let model = entities.find_map(|entity| entity.get::<Mesh>()?.model.as_ref());
    // A figure in glTF faces the other way, and one from GoldSrc may have been left on its back.
    match model.and_then(|path| Some((path.ending(), editor.document().model(path)?.settings().up))) {
        Some((".mdl", UpAxis::Y)) => vec3(-90.0, 90.0, 0.0),
        Some((".mdl", _)) | None => Vec3::ZERO,
        Some(_) => Vec3::Y * 180.0,
    }
}

/// Puts a prefab or a model under each selected agent or walker, in place of what showed it, upright and of its height.
pub fn set_body(editor: &Editor, path: &AssetPath) -> EditResult {
    editor.refuse_while_playing()?;
    let patches = body_patches(editor, path).ok_or(Refusal::NothingToEdit)?;
    Ok(Transaction::new(editor.label("Change the body of"), patches))
}

/// `None` if the asset shows nothing that has a height.
fn body_patches(editor: &Editor, path: &AssetPath) -> Option<Vec<Patch>> {
    let shown = previews::preview_world(editor, path, 0)?;
    let mut ids = editor.fork_ids();
    let rotation = rotation_to_face_forward(editor, shown.scene().entities());
    let slots = shown
        .scene()
        .entities()
        .flat_map(|entity| shown.space().slots_of(entity.id));
    let bounds = slots
        .filter_map(|slot| shown.space().tight_bounds(slot))
        .reduce(Aabb::union)?;
    let upright = bounds.transformed(
        &Transform3d {
            rotation,
            ..Transform3d::default()
        }
        .matrix(),
    );
    let scene = editor.scene()?;
    let mut patches = Vec::new();
    for agent in editor.selected() {
        let has_body = agent.has_trait(Traits::FIGURE);
        if !has_body || agent.part.is_some() || agent.prefab.is_some() {
            continue;
        }
        let height = agent
            .get::<Walker>()
            .map_or(furnishing::navigation_settings(editor).height, |walker| walker.height);
        let scale = height / upright.size().y;
        if !scale.is_normal() {
            return None;
        }
        let scale = scale.clamp(1e-4, 1e4);
        let place = Transform3d {
            position: Vec3::NEG_Y * upright.min.y * scale,
            rotation,
            scale: Vec3::splat(scale),
        }
        .rounded();
        let old_bodies = scene.children(Some(agent.id)).filter(|child| child.name == "Body");
        for old in old_bodies.flat_map(|child| scene.branch(child.id)) {
            if old.part.is_none() {
                patches.push(Patch::Entity {
                    scene: editor.scene_path()?.clone(),
                    id: old.id,
                    entity: None,
                });
            }
        }
        let mut body = previews::new_piece(editor, (path, 0), ids.fresh(), place)?.with(place);
        body.name = "Body".into();
        body.parent = Some(agent.id);
        body.set_field(Mesh::NAME, "solid", false.into()).ok();
        patches.extend(editor.put([body]));
    }
    Some(patches)
}
