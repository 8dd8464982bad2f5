//! Changing a model's settings. The entities that were made of its nodes follow its scale and its up axis.

use crate::editor::Editor;
use backlot_document::components::{Animator, Mesh};
use backlot_document::{Animation, Asset, AssetPath, Document, Entity, Id, ModelSettings, Patch, Scene};
use backlot_import::{UNITS_ENTITY, figure_units};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

/// Shows a model with other settings. A gesture is then open.
pub fn preview_settings(editor: &mut Editor, path: &AssetPath, settings: ModelSettings) {
    let document = editor.document();
    let Some(model) = document.model(path) else { return };
    let mut patches = Vec::new();
    // A map's units are known, and its entities are not its nodes.
    if settings.transform() != model.settings().transform() && path.ending() != ".bsp" {
        let nodes = model.content().map_or(&[][..], |content| content.nodes());
        let resizing = Resizing {
            model: path,
            old: model.settings(),
            new: &settings,
            top_nodes: nodes
                .iter()
                .filter(|node| node.parent.is_none())
                .map(|node| node.name.as_str())
                .collect(),
        };
        patches = resizing.patches(document);
    }
    patches.push(Patch::put_asset(path, Asset::Model(model.with_settings(settings))));
    editor.preview(patches);
}

struct Resizing<'a> {
    model: &'a AssetPath,
    old: &'a ModelSettings,
    new: &'a ModelSettings,
    /// The names of the model's nodes that have no parent.
    top_nodes: HashSet<&'a str>,
}

impl Resizing<'_> {
    /// For prefabs, which their instances follow, and for copies that have been unpacked.
    fn patches(&self, document: &Document) -> Vec<Patch> {
        let mut patches = Vec::new();
        let mut clips = BTreeSet::new();
        for (path, scene) in document.scenes() {
            for holder in self.holders(scene).into_iter().filter_map(|id| scene.get(id)) {
                let changed = if holder.name == UNITS_ENTITY {
                    vec![self.resized_units(holder)]
                } else if holder.has::<Animator>() {
                    self.under_new_units(scene, holder)
                } else {
                    self.top_entities(scene, holder.id)
                        .map(|node| self.resized_node(node))
                        .collect()
                };
                patches.extend(changed.into_iter().map(|entity| Patch::put(path, entity)));
                if let Some(animator) = scene
                    .lineage(holder.id)
                    .take(2)
                    .find_map(|entity| entity.get::<Animator>())
                {
                    clips.extend(document.clips_of(animator));
                }
            }
        }
        // A larger figure takes longer strides.
        for path in clips {
            if let Some(clip) = document.clip(path).filter(|clip| clip.pace > 0.0) {
                let pace = (clip.pace * self.new.scale / self.old.scale).min(5000.0);
                patches.push(Patch::put_asset(
                    path,
                    Asset::Clip(Arc::new(Animation {
                        pace,
                        ..Animation::clone(clip)
                    })),
                ));
            }
        }
        patches
    }

    /// The entities of a scene that have the model's top nodes as their children.
    fn holders(&self, scene: &Scene) -> BTreeSet<Id> {
        let shows_part = |entity: &&Arc<Entity>| {
            entity
                .get::<Mesh>()
                .is_some_and(|mesh| !mesh.part.is_empty() && mesh.model.as_ref() == Some(self.model))
        };
        let holder = |mesh: &Arc<Entity>| {
            let mut above = scene.lineage(mesh.id);
            above.find(|above| self.top_nodes.contains(above.track_name()))?.parent
        };
        scene.entities().filter(shows_part).filter_map(holder).collect()
    }

    fn top_entities<'a>(&'a self, scene: &'a Scene, holder: Id) -> impl Iterator<Item = &'a Arc<Entity>> {
        scene
            .children(Some(holder))
            .filter(|child| self.top_nodes.contains(child.track_name()))
    }

    /// What has not been changed stays as the designer has it.
    fn resized_units(&self, units: &Entity) -> Entity {
        let wanted = figure_units(self.new, self.model.ending());
        let mut transform = units.transform3d();
        if self.new.scale != self.old.scale {
            transform.scale = wanted.scale;
        }
        if self.new.up != self.old.up {
            transform.rotation = wanted.rotation;
        }
        units.clone().with(transform)
    }

    /// A figure of format 1 has no entity for its units if it came in at a scale of 1. Its clips would undo a change to its nodes.
    fn under_new_units(&self, scene: &Scene, root: &Entity) -> Vec<Entity> {
        let mut units =
            Entity::new(root.id.named(UNITS_ENTITY), UNITS_ENTITY).with(figure_units(self.new, self.model.ending()));
        units.parent = Some(root.id);
        let mut nodes: Vec<_> = self
            .top_entities(scene, root.id)
            .map(|node| Entity::clone(node))
            .collect();
        if let Some(first) = nodes.first() {
            units.order = first.order.clone();
        }
        for node in &mut nodes {
            node.parent = Some(units.id);
        }
        nodes.insert(0, units);
        nodes
    }

    /// A top node of a still model has the model's scale and axes in its own transform.
    fn resized_node(&self, node: &Entity) -> Entity {
        let ratio = self.new.scale / self.old.scale;
        let mut transform = node.transform3d();
        transform.position *= ratio;
        transform.scale *= ratio;
        if self.new.up != self.old.up {
            let turn = self.new.transform().turn() * self.old.transform().turn().inverse();
            transform.position = turn * transform.position;
            transform = transform.turned(turn * transform.turn()).rounded();
        }
        node.clone().with(transform)
    }
}
