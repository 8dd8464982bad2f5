//! Changes to a scene's tree: delete, reparent, reorder, group, rename, hide and lock.

use super::label;
use super::placement::{empty_at, rehomed, reparented};
use crate::Editor;
use backlot_document::components::{TileLayer, Transform, Transform3d};
use backlot_document::{Aabb, Entity, Id, Order, Patch, Scene};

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
    (
        parent,
        Order::between(
            before.map(|entity| &entity.order),
            after.map(|entity| &entity.order),
            count,
        ),
    )
}

impl Editor {
    pub(crate) fn select_all(&mut self) {
        if self.tool().paints() {
            return self.mark_all_tiles();
        }
        let Some(scene) = self.scene() else { return };
        let free = |id: &Id| !scene.is_locked(*id) && !scene.is_hidden(*id);
        self.select(
            scene
                .entities()
                .filter(|entity| entity.part.is_none())
                .map(|entity| entity.id)
                .filter(free)
                .collect::<Vec<_>>(),
        );
    }

    pub(crate) fn deselect(&mut self) {
        if self.edits_marked_tiles() {
            self.brush.marked = Default::default()
        } else {
            self.select([])
        }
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
        let roots = self.selected_tops();
        self.apply(label(verb, &roots), self.removing(&roots));
    }

    /// Whether the selection must keep its place in the tree, as a part of a prefab does without its instance, and
    /// everything in a game.
    pub(crate) fn is_pinned(&self) -> bool {
        self.play.is_some()
            || self
                .selected()
                .any(|entity| entity.part.is_some_and(|part| !self.is_carried(part.instance)))
    }

    /// Whether the selection can go there: nothing can go under itself, or under a part of a prefab.
    pub fn can_drop(&self, drop: Drop) -> bool {
        let (Drop::Before(id) | Drop::After(id) | Drop::Into(Some(id))) = drop else {
            return !self.is_pinned();
        };
        let Some(target) = self.scene().and_then(|scene| scene.get(id)) else {
            return false;
        };
        let parent = if drop == Drop::Into(Some(id)) {
            Some(id)
        } else {
            target.parent
        };
        !self.is_carried(id) && !self.is_pinned() && parent.is_none_or(|parent| self.whole(parent) == parent)
    }

    /// Moves the selection in the tree, keeping it where it is in the scene.
    pub fn reparent(&mut self, drop: Drop) {
        let Some(scene) = self.scene().filter(|_| self.can_drop(drop)) else {
            return;
        };
        let roots = self.selected_roots();
        let (parent, orders) = place(scene, drop, roots.len(), &self.selection);
        let verb = if roots.iter().all(|root| root.parent == parent) {
            "Reorder"
        } else {
            "Reparent"
        };
        let entities = roots.iter().zip(orders).map(|(root, order)| {
            let mut entity = reparented(scene, root, parent);
            entity.order = order;
            entity
        });
        self.apply(label(verb, &roots), self.put(entities));
    }

    /// Moves the selection among its siblings, by one or `all_the_way`.
    pub(crate) fn reorder(&mut self, forward: bool, all_the_way: bool) {
        let Some(scene) = self.scene() else { return };
        let mut families = BTreeMap::<_, Vec<_>>::new();
        self.selected_roots()
            .into_iter()
            .for_each(|root| families.entry(root.parent).or_default().push(root));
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
            let Some(passed) = (if all_the_way { ahead.last() } else { ahead.next() }) else {
                continue;
            };
            let drop = if forward {
                Drop::After(passed)
            } else {
                Drop::Before(passed)
            };
            for (root, order) in roots.iter().zip(place(scene, drop, roots.len(), &self.selection).1) {
                entities.push(Entity::clone(root));
                entities
                    .last_mut()
                    .into_iter()
                    .for_each(|entity| entity.order = order.clone());
            }
        }
        self.apply(self.label("Reorder"), self.put(entities));
    }

    pub(crate) fn group(&mut self) {
        let (id, roots) = (self.ids.fresh(), self.selected_roots());
        let Some((scene, front)) = self.scene().zip(roots.last()) else {
            return;
        };
        let places =
            Aabb::around(roots.iter().map(|root| scene.place(Some(root.id)).translation.into())).unwrap_or_default();
        let above = scene.place(front.parent);
        let centre = Some(
            above
                .inverse()
                .transform_point3(places.centre().with_y(if scene.is_spatial() {
                    places.min.y
                } else {
                    places.centre().y
                })),
        );
        let centre = centre.filter(|at| at.is_finite()).unwrap_or_default();
        let mut group = empty_at(
            scene,
            id,
            self.free_entity_name("Group"),
            if scene.is_spatial() { centre } else { centre.round() },
        );
        let above = above * scene.own_place(&group);
        (group.parent, group.order) = (front.parent, front.order.clone());
        let members = roots
            .iter()
            .zip(Order::between(None, None, roots.len()))
            .map(|(root, order)| {
                let mut entity = rehomed(scene, root, scene.place(Some(root.id)), (Some(id), above));
                entity.order = order;
                entity
            });
        self.apply(label("Group", &roots), self.put([group].into_iter().chain(members)));
        self.select([id]);
    }

    /// Lifts the children of each selected entity up beside it. A bare group is then removed.
    pub(crate) fn ungroup(&mut self) {
        let Some((path, scene)) = self.scene_path().zip(self.scene()) else {
            return;
        };
        let (mut patches, mut freed) = (Vec::new(), Vec::new());
        for group in self
            .selected_roots()
            .iter()
            .filter(|root| scene.has_children(root.id) && root.prefab.is_none())
        {
            let children: Vec<_> = scene.children(Some(group.id)).collect();
            let (parent, orders) = place(scene, Drop::After(group.id), children.len(), &BTreeSet::new());
            for (child, order) in children.into_iter().zip(orders) {
                let mut entity = reparented(scene, child, parent);
                entity.order = order;
                freed.push(entity.id);
                patches.extend(self.put([entity]));
            }
            if group
                .components()
                .iter()
                .all(|component| component.get::<Transform>().is_some() || component.get::<Transform3d>().is_some())
            {
                patches.push(Patch::Entity {
                    scene: path.clone(),
                    id: group.id,
                    entity: None,
                });
            }
        }
        self.apply(self.label("Ungroup"), patches);
        self.select(freed);
    }

    pub fn rename(&mut self, ids: &[Id], name: &str) {
        self.apply(
            format!("Rename to {name}"),
            self.changed(ids, |entity| name.clone_into(&mut entity.name)),
        );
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

    pub(crate) fn label_for(&self, verb: &str, ids: &[Id]) -> String {
        label(
            verb,
            &ids.iter()
                .filter_map(|id| self.scene()?.get(*id).cloned())
                .collect::<Vec<_>>(),
        )
    }
}
