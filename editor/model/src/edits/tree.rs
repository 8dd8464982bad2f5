//! Changes to a scene's tree: delete, reparent, reorder, group, rename, hide and lock.

use super::label;
use crate::Editor;
use backlot_document::components::{TileLayer, Transform};
use backlot_document::{Bounds, Entity, Id, Order, Patch, Scene};
use glam::{Affine2, Vec2};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Where dragged Outliner rows go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drop {
    Before(Id),
    After(Id),
    /// As the last children of an entity, or of the scene.
    Into(Option<Id>),
}

/// The parent that a drop means, and keys for `count` entities there. Those in `leaving` do not count as neighbours.
pub(super) fn place(scene: &Scene, drop: Drop, count: usize, leaving: &BTreeSet<Id>) -> (Option<Id>, Vec<Order>) {
    let (parent, beside) = match drop {
        Drop::Before(id) | Drop::After(id) => (scene.get(id).and_then(|entity| entity.parent), scene.get(id)),
        Drop::Into(parent) => (parent, None),
    };
    let comes_first = |sibling: &&Arc<Entity>| {
        beside.is_none_or(|beside| {
            (&sibling.order, sibling.id) < (&beside.order, beside.id) || drop == Drop::After(sibling.id)
        })
    };
    let staying = || scene.children(parent).filter(|sibling| !leaving.contains(&sibling.id));
    let before = staying().rfind(comes_first);
    let after = beside.and_then(|_| staying().find(|sibling| !comes_first(sibling)));
    (parent, Order::between(before.map(|entity| &entity.order), after.map(|entity| &entity.order), count))
}

/// The entity under a new parent, which `parent_matrix` places, still where it was in the scene.
pub(super) fn rehomed(entity: &Entity, matrix: Affine2, parent: Option<Id>, parent_matrix: Affine2) -> Entity {
    let mut entity = entity.clone();
    entity.parent = parent;
    let local = parent_matrix.inverse() * matrix;
    let old = entity.transform();
    if local.is_finite() && !local.abs_diff_eq(old.matrix(), 1e-4) {
        let (scale, angle, position) = match local.matrix2.abs_diff_eq(old.matrix().matrix2, 1e-5) {
            true => (old.scale, old.rotation.to_radians(), local.translation),
            false => local.to_scale_angle_translation(),
        };
        entity.set(Transform { position, rotation: angle.to_degrees(), scale }.rounded());
    }
    entity
}

impl Editor {
    pub(crate) fn select_all(&mut self) {
        if self.tool().paints() {
            return self.mark_all_tiles();
        }
        let Some(scene) = self.scene() else { return };
        let free = |id: &Id| !scene.is_locked(*id) && !scene.is_hidden(*id);
        self.select(scene.entities().map(|entity| entity.id).filter(free).collect::<Vec<_>>());
    }

    pub(crate) fn deselect(&mut self) {
        if self.edits_marked_tiles() { self.brush.marked = Default::default() } else { self.select([]) }
    }

    /// Selects as a click in the Outliner does: choosing a tile layer there brings its brushes.
    pub fn choose(&mut self, id: Id) {
        self.select([id]);
        if self.sole_selected().is_some_and(|entity| entity.has::<TileLayer>()) {
            self.resume_painting();
        }
    }

    pub(crate) fn delete(&mut self, verb: &str) {
        if self.edits_marked_tiles() {
            return self.erase_marked_tiles(verb);
        }
        let Some((path, scene)) = self.scene_path().zip(self.scene()) else { return };
        let roots = self.selected_roots();
        let gone = roots.iter().flat_map(|root| scene.branch(root.id));
        let patches = gone.map(|entity| Patch::Entity { scene: path.clone(), id: entity.id, entity: None }).collect();
        self.apply(label(verb, &roots), patches);
    }

    /// Whether the selection can go there: nothing can go under itself.
    pub fn can_drop(&self, drop: Drop) -> bool {
        let (Drop::Before(id) | Drop::After(id) | Drop::Into(Some(id))) = drop else { return true };
        self.scene().is_some_and(|scene| !scene.lineage(id).any(|above| self.selection.contains(&above.id)))
    }

    /// Moves the selection in the tree, keeping it where it is in the scene.
    pub fn reparent(&mut self, drop: Drop) {
        let Some(scene) = self.scene().filter(|_| self.can_drop(drop)) else { return };
        let roots = self.selected_roots();
        let (parent, orders) = place(scene, drop, roots.len(), &self.selection);
        let verb = if roots.iter().all(|root| root.parent == parent) { "Reorder" } else { "Reparent" };
        let entities = roots.iter().zip(orders).map(|(root, order)| {
            let mut entity = rehomed(root, scene.matrix(Some(root.id)), parent, scene.matrix(parent));
            entity.order = order;
            entity
        });
        self.apply(label(verb, &roots), self.put(entities));
    }

    /// Moves the selection among its siblings, by one or `all_the_way`.
    pub(crate) fn reorder(&mut self, forward: bool, all_the_way: bool) {
        let Some(scene) = self.scene() else { return };
        let mut families = BTreeMap::<_, Vec<_>>::new();
        self.selected_roots().into_iter().for_each(|root| families.entry(root.parent).or_default().push(root));
        let mut entities = Vec::new();
        for (parent, roots) in families {
            let mut siblings: Vec<Id> = scene.children(parent).map(|sibling| sibling.id).collect();
            if !forward {
                siblings.reverse();
            }
            let mut ahead = siblings
                .into_iter()
                .skip_while(|id| !self.selection.contains(id))
                .filter(|id| !self.selection.contains(id));
            let Some(passed) = (if all_the_way { ahead.last() } else { ahead.next() }) else { continue };
            let drop = if forward { Drop::After(passed) } else { Drop::Before(passed) };
            for (root, order) in roots.iter().zip(place(scene, drop, roots.len(), &self.selection).1) {
                entities.push(Entity::clone(root));
                entities.last_mut().into_iter().for_each(|entity| entity.order = order.clone());
            }
        }
        self.apply(self.label("Reorder"), self.put(entities));
    }

    pub(crate) fn group(&mut self) {
        let (id, roots) = (self.ids.fresh(), self.selected_roots());
        let Some((scene, front)) = self.scene().zip(roots.last()) else { return };
        let centre = Bounds::around(roots.iter().map(|root| scene.matrix(Some(root.id)).translation))
            .map_or(Vec2::ZERO, Bounds::centre);
        let above = scene.matrix(front.parent);
        let transform = Transform::at(
            Some(above.inverse().transform_point2(centre).round()).filter(|at| at.is_finite()).unwrap_or_default(),
        );
        let mut group = Entity::new(id, self.free_entity_name("Group")).with(transform);
        (group.parent, group.order) = (front.parent, front.order.clone());
        let members = roots.iter().zip(Order::between(None, None, roots.len())).map(|(root, order)| {
            let mut entity = rehomed(root, scene.matrix(Some(root.id)), Some(id), above * transform.matrix());
            entity.order = order;
            entity
        });
        self.apply(label("Group", &roots), self.put([group].into_iter().chain(members)));
        self.select([id]);
    }

    /// Lifts the children of each selected entity up beside it. A bare group is then removed.
    pub(crate) fn ungroup(&mut self) {
        let Some((path, scene)) = self.scene_path().zip(self.scene()) else { return };
        let (mut patches, mut freed) = (Vec::new(), Vec::new());
        for group in self.selected_roots().iter().filter(|root| scene.has_children(root.id)) {
            let children: Vec<_> = scene.children(Some(group.id)).collect();
            let (parent, orders) = place(scene, Drop::After(group.id), children.len(), &BTreeSet::new());
            for (child, order) in children.into_iter().zip(orders) {
                let mut entity = rehomed(child, scene.matrix(Some(child.id)), parent, scene.matrix(parent));
                entity.order = order;
                freed.push(entity.id);
                patches.push(Patch::put(path, entity));
            }
            if group.components().iter().all(|component| component.get::<Transform>().is_some()) {
                patches.push(Patch::Entity { scene: path.clone(), id: group.id, entity: None });
            }
        }
        self.apply(self.label("Ungroup"), patches);
        self.select(freed);
    }

    pub fn rename(&mut self, ids: &[Id], name: &str) {
        self.apply(format!("Rename to {name}"), self.changed(ids, |entity| name.clone_into(&mut entity.name)));
    }

    /// Shows a new name for the selection. A gesture is then open.
    pub fn preview_name(&mut self, name: &str) {
        self.preview(self.changed(&self.selection, |entity| name.clone_into(&mut entity.name)));
    }

    pub fn set_hidden(&mut self, ids: &[Id], hidden: bool) {
        self.apply(
            self.label_for(if hidden { "Hide" } else { "Show" }, ids),
            self.changed(ids, |entity| entity.hidden = hidden),
        );
    }

    pub fn set_locked(&mut self, ids: &[Id], locked: bool) {
        self.apply(
            self.label_for(if locked { "Lock" } else { "Unlock" }, ids),
            self.changed(ids, |entity| entity.locked = locked),
        );
    }

    fn label_for(&self, verb: &str, ids: &[Id]) -> String {
        label(verb, &ids.iter().filter_map(|id| self.scene()?.get(*id).cloned()).collect::<Vec<_>>())
    }
}
