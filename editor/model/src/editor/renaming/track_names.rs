//! Keeps a renamed entity bound to the tracks, masks and skins that know it by its old name.

use backlot_document::components::{Animator, Mesh, TrackName};
use backlot_document::{
    Asset, AssetKind, AssetPath, ComponentType, Document, Entity, FieldKind, Id, Patch, Prefabs, Scene,
};
use std::sync::Arc;

/// An Animator's clips and its state machine.
fn motions<'a>(document: &'a Document, animator: &'a Animator) -> Vec<(&'a AssetPath, &'a Asset)> {
    document
        .clips_of(animator)
        .into_iter()
        .chain(&animator.states)
        .filter_map(|path| document.locate(path))
        .collect()
}

fn moves(motion: &Asset, name: &str) -> bool {
    match motion {
        Asset::Clip(clip) => clip.tracks.iter().any(|track| track.target == name),
        Asset::Machine(machine) => machine
            .layers
            .iter()
            .any(|layer| layer.mask.iter().any(|masked| masked == name)),
        _ => false,
    }
}

fn retargeted(motion: &Asset, old: &str, new: &str) -> Asset {
    let mut motion = motion.clone();
    match &mut motion {
        Asset::Clip(clip) => {
            for track in Arc::make_mut(clip)
                .tracks
                .iter_mut()
                .filter(|track| track.target == old)
            {
                new.clone_into(&mut Arc::make_mut(track).target);
            }
        }
        Asset::Machine(machine) => {
            let masks = Arc::make_mut(machine)
                .layers
                .iter_mut()
                .flat_map(|layer| &mut layer.mask);
            for name in masks.filter(|name| *name == old) {
                new.clone_into(name);
            }
        }
        _ => {}
    }
    motion
}

/// Whether a skinned mesh under `top` has a joint of this name in its model's file.
fn is_a_joint(document: &Document, scene: &Scene, top: Id, name: &str) -> bool {
    let has_the_joint = |mesh: &Mesh| {
        let geometry = document
            .model(mesh.model.as_ref()?)?
            .content()
            .ok()?
            .geometry(&mesh.part)?;
        Some(geometry.deformation()?.joints.iter().any(|(joint, _)| joint == name))
    };
    let meshes = scene.branch(top).filter_map(|entity| entity.get::<Mesh>());
    meshes
        .filter(|mesh| !mesh.part.is_empty())
        .any(|mesh| has_the_joint(mesh) == Some(true))
}

/// Whether anything but one figure plays some motions, or an instance of that figure relies on the names in them.
fn is_shared(document: &Document, home: &AssetPath, figure: Id, motions: &[(&AssetPath, &Asset)]) -> bool {
    let is_a_motion = |kind: &FieldKind| matches!(kind, FieldKind::Asset(AssetKind::Clip | AssetKind::Machine));
    let is_ours = |name: &str| {
        motions
            .iter()
            .any(|(path, _)| backlot_document::same_name(path.as_str(), name))
    };
    let in_other_machines = document
        .paths(AssetKind::Machine)
        .filter(|path| !is_ours(path.as_str()));
    let mut listed = in_other_machines
        .filter_map(|path| document.asset(path))
        .flat_map(|machine| document.references(machine));
    listed.any(|clip| is_ours(clip.as_str()))
        || document.scenes().any(|(path, scene)| {
            scene.entities().any(|entity| {
                let mut overrides = entity.prefab.iter().flat_map(|instance| &instance.overrides);
                let is_outside = || path != home || scene.lineage(entity.id).all(|above| above.id != figure);
                overrides.any(|change| change.component == TrackName::NAME)
                    || (entity
                        .words(document.registry(), is_a_motion)
                        .iter()
                        .any(|name| is_ours(name))
                        && is_outside())
            })
        })
}

/// The tracks take the new name if they are this figure's alone, so that another rig can share them by it. Otherwise the
/// entity keeps its old name for them.
pub(super) fn keep_bound(document: &mut Document, path: &AssetPath, id: Id, old_name: &str) {
    for mut patch in patches(document, path, id, old_name).unwrap_or_default() {
        document.apply(&mut patch);
    }
}

fn patches(document: &Document, path: &AssetPath, id: Id, old_name: &str) -> Option<Vec<Patch>> {
    let prefabs = Prefabs::default();
    let scene = prefabs.expand_scene(document, document.scene(path)?);
    let mut entity = Entity::clone(scene.get(id)?);
    if let Some(kept) = entity.get::<TrackName>() {
        if kept.name != entity.name {
            return None;
        }
        entity.remove(TrackName::NAME);
        return Some(prefabs.fold(document, path, &scene, [entity], []));
    }

    let root = entity.parent.and_then(|parent| scene.animator_of(parent));
    let top = root.or_else(|| scene.lineage(id).last())?.id;
    let motions = root
        .and_then(|root| root.get())
        .map(|animator| motions(document, animator))
        .unwrap_or_default();
    let is_in_use = |name: &str| motions.iter().any(|(_, motion)| moves(motion, name));
    let members = || scene.figure(top).filter(|member| member.id != top || root.is_none());
    let was_found = members()
        .take_while(|member| member.id != id)
        .all(|member| member.track_name() != old_name);
    let is_skinned = was_found && is_a_joint(document, &scene, top, old_name);
    let is_keyed = was_found && is_in_use(old_name);
    let is_taken = members().any(|member| member.id != id && member.track_name() == entity.name);
    let would_steal = is_taken && (is_in_use(&entity.name) || is_a_joint(document, &scene, top, &entity.name));
    if old_name.is_empty() || !(is_skinned || is_keyed || would_steal) {
        return None;
    }

    let is_free = !entity.name.is_empty() && !is_taken && !is_in_use(&entity.name);
    if is_free && !is_skinned && entity.part.is_none() && !is_shared(document, path, top, &motions) {
        let changed = motions.iter().filter(|(_, motion)| moves(motion, old_name));
        return Some(
            changed
                .map(|(path, motion)| Patch::put_asset(path, retargeted(motion, old_name, &entity.name)))
                .collect(),
        );
    }
    entity.set(TrackName {
        name: old_name.to_owned(),
    });
    Some(prefabs.fold(document, path, &scene, [entity], []))
}
