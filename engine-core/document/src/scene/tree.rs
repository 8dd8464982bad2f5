//! A scene: a tree of entities.

use super::id_map::IdMap;
use crate::components::{Animator, Declaration, Variables, component};
use crate::{Color, Entity, Id, Order};
use glam::{Affine2, Affine3A, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum SceneKind {
    /// Pixels, y down.
    #[default]
    #[serde(rename = "2d")]
    Flat,
    /// Metres, y up.
    #[serde(rename = "3d")]
    Spatial,
}

impl std::fmt::Display for SceneKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Flat { "2D" } else { "3D" })
    }
}

component! {
    /// What belongs to a scene as a whole.
    SceneProperties {
        /// Saved games know the scene by it, whatever its file is called.
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        #[schemars(extend("x-row" = false))]
        name: String = String::new(),
        /// Makes the scene a prefab: an instance stands for this entity, and takes its components.
        #[schemars(extend("x-row" = false))]
        root: Option<Id> = None,
        /// The colour behind everything.
        background: Color = Color([0x2b, 0x30, 0x3b, 0xff]),
        /// With the camera centred here, parallax layers lie as they do in the editor.
        #[schemars(with = "[f32; 2]")]
        parallax_origin: Vec2 = Vec2::ZERO,
        /// Where the scene's origin lies in the world view, once it has been placed there.
        #[schemars(with = "Option<[f32; 2]>", extend("x-row" = false))]
        world_position: Option<Vec2> = None,
        /// The scene's variables, which begin afresh with it.
        #[schemars(extend("x-row" = false))]
        variables: Vec<Declaration> = Vec::new(),
    }
}

type Siblings = BTreeSet<(Order, Id)>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub kind: SceneKind,
    pub properties: SceneProperties,
    entities: IdMap<Arc<Entity>>,
    /// Shared with clones until the tree changes.
    children: Arc<BTreeMap<Option<Id>, Siblings>>,
}

impl Scene {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            properties: SceneProperties {
                name: name.into(),
                ..SceneProperties::default()
            },
            ..Self::default()
        }
    }

    /// The same for a 3D scene.
    pub fn spatial(name: impl Into<String>) -> Self {
        Self {
            kind: SceneKind::Spatial,
            ..Self::new(name)
        }
    }

    #[inline]
    pub fn is_spatial(&self) -> bool {
        self.kind == SceneKind::Spatial
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&Arc<Entity>> {
        self.entities.get(id)
    }

    /// Sorted by id.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = &Arc<Entity>> {
        self.entities.values()
    }

    /// Puts an entity in, or with `None` takes it out, and returns what was there.
    pub fn swap(&mut self, id: Id, new: Option<Arc<Entity>>) -> Option<Arc<Entity>> {
        let old = self.entities.swap(id, new.clone());
        let [from, to] =
            [&old, &new].map(|version| version.as_ref().map(|entity| (entity.parent, entity.order.clone())));
        self.refile(id, from, to);
        old
    }

    /// As [`Scene::change`], for a change that leaves its parent and its order as they are.
    #[inline]
    pub fn change_in_place(&mut self, id: Id, change: impl FnOnce(&mut Entity)) {
        if let Some(entity) = self.entities.get_mut(id) {
            change(Arc::make_mut(entity));
        }
    }

    /// Changes an entity where it lies, or a copy of it if a clone of the scene holds it too.
    pub fn change(&mut self, id: Id, change: impl FnOnce(&mut Entity)) {
        let Some(entity) = self.entities.get_mut(id).map(Arc::make_mut) else {
            return;
        };
        let from = (entity.parent, entity.order.clone());
        change(entity);
        let to = (entity.parent, entity.order.clone());
        self.refile(id, Some(from), Some(to));
    }

    /// Its entities as they are now, to compare with later. Unlike a clone of the scene, it leaves the tree unshared.
    pub fn snapshot(&self) -> EntitySnapshot {
        EntitySnapshot(self.entities.clone())
    }

    /// The entities that have changed, come or gone since a snapshot.
    pub fn changed_since(&self, snapshot: &EntitySnapshot) -> Vec<Id> {
        self.entities
            .differences(&snapshot.0, |a, b| Arc::ptr_eq(a, b) || a == b)
    }

    /// Comes to hold the same entities as another scene, at the cost of those that differ, which it returns.
    pub fn take_entities_of(&mut self, other: &Self) -> Vec<Id> {
        let differing = self.entities.differences(&other.entities, Arc::ptr_eq);
        for id in &differing {
            let [from, to] = [&*self, other].map(|scene| scene.get(*id).map(|entity| place_in_tree(entity)));
            self.refile(*id, from, to);
        }
        self.entities = other.entities.clone();
        differing
    }

    /// Moves an id from one parent and place to another.
    fn refile(&mut self, id: Id, from: Option<(Option<Id>, Order)>, to: Option<(Option<Id>, Order)>) {
        if from == to {
            return;
        }
        let children = Arc::make_mut(&mut self.children);
        if let Some((parent, order)) = from
            && let Some(siblings) = children.get_mut(&parent)
        {
            siblings.remove(&(order, id));
            if siblings.is_empty() {
                children.remove(&parent);
            }
        }
        if let Some((parent, order)) = to {
            children.entry(parent).or_default().insert((order, id));
        }
    }

    /// Adds an entity as the last child of `parent`.
    pub fn push(&mut self, parent: Option<Id>, mut entity: Entity) -> Id {
        let id = entity.id;
        entity.parent = parent;
        entity.order = Order::after(self.children(parent).next_back().map(|last| &last.order));
        self.swap(id, Some(Arc::new(entity)));
        id
    }

    /// Back to front. `None` gives the top of the tree.
    pub fn children(&self, parent: Option<Id>) -> impl DoubleEndedIterator<Item = &Arc<Entity>> {
        self.child_ids(parent).filter_map(|id| self.get(id))
    }

    pub fn child_ids(&self, parent: Option<Id>) -> impl DoubleEndedIterator<Item = Id> {
        self.children.get(&parent).into_iter().flatten().map(|(_, id)| *id)
    }

    #[inline]
    pub fn has_children(&self, id: Id) -> bool {
        self.children.contains_key(&Some(id))
    }

    /// Everything under `parent` in drawing order, which is also the Outliner's: each entity, then its children.
    pub fn descendants(&self, parent: Option<Id>) -> impl Iterator<Item = &Arc<Entity>> {
        let mut stack: Vec<_> = self.children(parent).rev().collect();
        std::iter::from_fn(move || {
            let entity = stack.pop()?;
            stack.extend(self.children(Some(entity.id)).rev());
            Some(entity)
        })
    }

    /// The entity and everything under it, in drawing order.
    pub fn branch(&self, id: Id) -> impl Iterator<Item = &Arc<Entity>> {
        self.get(id).into_iter().chain(self.descendants(Some(id)))
    }

    /// The entity, its parent, and so on up.
    #[inline]
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = &Arc<Entity>> {
        let mut next = Some(id);
        // The count ends the walk in a damaged scene, whose parents go round in a circle.
        (0..self.entities.len()).map_while(move |_| {
            let entity = self.get(next?)?;
            next = entity.parent;
            Some(entity)
        })
    }

    /// The entity that declares a variable: this one, or the nearest above it.
    #[inline]
    pub fn declarer(&self, id: Id, name: &str) -> Option<(Id, &Declaration)> {
        self.lineage(id).find_map(|entity| {
            let mut declared = entity.get::<Variables>()?.variables.iter();
            Some((entity.id, declared.find(|declared| declared.name == name)?))
        })
    }

    /// Whether an entity of the expanded scene is more than a part as its prefab has it.
    pub(crate) fn has_its_own_of(&self, entity: &Entity) -> bool {
        let Some(part) = entity.part else { return true };
        let instance = self.get(part.instance).and_then(|instance| instance.prefab.as_ref());
        let mut overrides = instance.iter().flat_map(|instance| &instance.overrides);
        overrides.any(|change| change.entity == Some(part.source))
    }

    /// From the entity's own space to the scene's. `None` is the scene itself.
    pub fn matrix(&self, id: Option<Id>) -> Affine2 {
        let lineage = id.into_iter().flat_map(|id| self.lineage(id));
        let mut matrices = lineage.map(|entity| entity.transform().matrix());
        let local = matrices.next().unwrap_or_default();
        matrices.fold(local, |below, above| above * below)
    }

    /// The same in a 3D scene.
    pub fn matrix3d(&self, id: Option<Id>) -> Affine3A {
        let lineage = id.into_iter().flat_map(|id| self.lineage(id));
        lineage
            .map(|entity| entity.transform3d().matrix())
            .reduce(|below, above| above * below)
            .unwrap_or_default()
    }

    /// The same in either kind of scene: a 2D place is a 3D one with nothing in z.
    pub fn place(&self, id: Option<Id>) -> Affine3A {
        if self.is_spatial() {
            self.matrix3d(id)
        } else {
            lifted(self.matrix(id))
        }
    }

    /// From an entity's own space to its parent's, in either kind of scene.
    pub fn own_place(&self, entity: &Entity) -> Affine3A {
        if self.is_spatial() {
            entity.transform3d().matrix()
        } else {
            lifted(entity.transform().matrix())
        }
    }

    /// The entities that are not the same in another scene. It costs little if that began as a clone of this.
    pub fn differences(&self, other: &Self) -> Vec<Id> {
        self.entities
            .differences(&other.entities, |a, b| Arc::ptr_eq(a, b) || a == b)
    }

    /// Sorts as the entities are drawn.
    pub fn drawing_key(&self, id: Id) -> Vec<(&Order, Id)> {
        let mut key: Vec<_> = self.lineage(id).map(|entity| (&entity.order, entity.id)).collect();
        key.reverse();
        key
    }

    pub fn is_hidden(&self, id: Id) -> bool {
        self.lineage(id).any(|entity| entity.hidden)
    }

    pub fn is_locked(&self, id: Id) -> bool {
        self.lineage(id).any(|entity| entity.locked)
    }

    /// The same for an entity that is at hand.
    pub fn locks(&self, entity: &Entity) -> bool {
        entity.locked || entity.parent.is_some_and(|parent| self.is_locked(parent))
    }

    /// The entity itself or the nearest above it that has an Animator.
    pub fn animator_of(&self, id: Id) -> Option<&Arc<Entity>> {
        self.lineage(id).find(|entity| entity.has::<Animator>())
    }

    /// What an Animator's clips can move, each after its parent: its branch, but for what is under other Animators.
    pub fn figure(&self, root: Id) -> impl Iterator<Item = &Arc<Entity>> {
        let mut stack = Vec::from_iter(self.get(root));
        std::iter::from_fn(move || {
            let entity = stack.pop()?;
            stack.extend(
                self.children(Some(entity.id))
                    .rev()
                    .take_while(|_| entity.id == root || !entity.has::<Animator>()),
            );
            Some(entity)
        })
    }

    /// The same by the names that tracks know them by. Of two with one name, the first counts.
    pub fn cast(&self, root: Id) -> BTreeMap<&str, &Arc<Entity>> {
        let mut named = BTreeMap::new();
        for entity in self.figure(root) {
            _ = named
                .entry(if entity.id == root { "" } else { entity.track_name() })
                .or_insert(entity)
        }
        named
    }

    /// The first in drawing order with this name.
    pub fn find(&self, name: &str) -> Option<&Arc<Entity>> {
        self.descendants(None).find(|entity| entity.name == name)
    }
}

/// The entities of a scene at one time.
pub struct EntitySnapshot(IdMap<Arc<Entity>>);

impl EntitySnapshot {
    pub fn get(&self, id: Id) -> Option<&Arc<Entity>> {
        self.0.get(id)
    }
}

fn place_in_tree(entity: &Entity) -> (Option<Id>, Order) {
    (entity.parent, entity.order.clone())
}

fn lifted(flat: Affine2) -> Affine3A {
    let [x, y, at] = [flat.x_axis, flat.y_axis, flat.translation].map(|column| column.extend(0.0).into());
    Affine3A::from_cols(x, y, glam::Vec3A::Z, at)
}
