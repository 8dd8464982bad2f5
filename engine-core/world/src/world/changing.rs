//! Every way in which a world changes. Each keeps what is derived from the entities up to date, at the cost of what changed.

use super::World;
use super::auto_tiles::GeneratedTiles;
use super::entity_index::EntityIndex;
use super::sprite_index::SpriteIndex;
use crate::space::Space;
use backlot_document::components::{AutoTiles, Traits};
use backlot_document::{
    AssetKind, CellRect, Change, ComponentType, Document, Entity, Id, Prefabs, Scene, SceneProperties, Tiles,
};
use glam::{Affine3A, Vec2};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What some changes of the document mean for a world.
#[derive(Default)]
struct Impact {
    edited: Vec<Id>,
    /// A prefab that it uses has changed, or the whole scene has.
    needs_expanding: bool,
    changes_assets: bool,
    /// An image, a model or the like has changed.
    changes_looks: bool,
}

fn shapes_looks(kind: Option<AssetKind>) -> bool {
    match kind {
        Some(AssetKind::Material | AssetKind::Clip | AssetKind::Machine | AssetKind::RuleGroup) => false,
        Some(AssetKind::Theme | AssetKind::Language) => false,
        Some(kind) => !kind.is_blob(),
        None => true,
    }
}

/// Tiles of a layer that have been replaced: its own, or those that its rules make.
pub struct Repainted {
    pub layer: Id,
    /// They are the same outside of this.
    pub cells: CellRect,
    pub old: Tiles,
    pub new: Tiles,
}

pub struct Destroyed {
    pub ids: Vec<Id>,
    /// The blocks that those had cut.
    pub cut_anew: BTreeSet<Id>,
}

impl World {
    // Following the document

    /// Returns the entities that have changed, come or gone, or `None` if any may have.
    pub fn follow(&mut self, document: &Document, changes: &[Change]) -> Option<Vec<Id>> {
        let Some(source) = document.scene(&self.path) else {
            return Some(Vec::new());
        };
        let mut touched = self.unpose();
        let impact = self.impact_of(changes);
        self.scene.properties = source.properties.clone();
        if impact.changes_assets {
            self.assets = Arc::new(document.without_scenes());
        }
        if impact.needs_expanding {
            self.expand(document, source);
            return None;
        }
        self.take_from_document(document, source, &impact.edited, &mut touched);
        if impact.changes_looks {
            self.remake_looks();
            self.generate();
            return None;
        }
        self.catch_up(&touched);
        Some(touched)
    }

    fn impact_of(&self, changes: &[Change]) -> Impact {
        let prefabs = self.prefabs.used();
        let mut impact = Impact::default();
        for change in changes {
            match change {
                Change::Entity(path, _) | Change::SceneProperties(path) if prefabs.contains(path) => {
                    impact.needs_expanding = true;
                }
                Change::Entity(path, id) if *path == self.path => impact.edited.push(*id),
                Change::Entity(..) | Change::SceneProperties(_) => {}
                Change::Settings => {
                    impact.changes_assets = true;
                    impact.needs_expanding |= !prefabs.is_empty();
                }
                Change::Asset(path) => match AssetKind::of(path.as_str()).map(|(kind, _)| kind) {
                    Some(AssetKind::Scene) => impact.needs_expanding |= *path == self.path || !prefabs.is_empty(),
                    kind => {
                        impact.changes_assets = true;
                        impact.changes_looks |= shapes_looks(kind);
                    }
                },
            }
        }
        impact
    }

    pub(super) fn expand(&mut self, document: &Document, source: &Scene) {
        self.prefabs = Prefabs::default();
        self.scene = self.prefabs.expand_scene(document, source);
        self.index = EntityIndex::new(&self.scene);
        self.remake_looks();
        let mut old = Arc::unwrap_or_clone(std::mem::take(&mut self.generated));
        let ruled = self
            .all::<AutoTiles>()
            .map(|(entity, _)| (entity.id, old.remove(&entity.id).flatten()));
        self.generated = Arc::new(ruled.collect());
        self.generate();
    }

    /// Takes over some entities of the document's scene, with the parts of those that are instances.
    fn take_from_document(&mut self, document: &Document, source: &Scene, edited: &[Id], touched: &mut Vec<Id>) {
        // All that goes does so first, since unpacking and its undoing pass ids between parts and stored entities.
        let mut remade = BTreeSet::new();
        for &id in edited {
            let old = self.scene.get(id).filter(|old| old.part.is_none());
            let was_stored = old.is_some();
            let new = source.get(id);
            if old.and_then(|old| old.prefab.as_ref()) != new.and_then(|new| new.prefab.as_ref()) {
                self.remove_parts(id, touched);
                remade.insert(id);
            }
            if was_stored && new.is_none() {
                self.put(id, None, touched);
            }
        }
        for stored in edited.iter().filter_map(|id| source.get(*id)) {
            let (mut entity, parts) = match self.prefabs.expand(document, stored, remade.contains(&stored.id)) {
                Some(expanded) => (Arc::new(expanded.root), expanded.parts),
                None => (stored.clone(), Vec::new()),
            };
            if let Some(part) = self.scene.part_awaited_by(stored) {
                Arc::make_mut(&mut entity).set_parent(Some(part));
            }
            self.put(stored.id, Some(entity), touched);
            for part in parts {
                self.put(part.id, Some(Arc::new(part)), touched);
            }
        }
        for instance in remade {
            for child in source.children(Some(instance)) {
                self.put_under_its_part(child, touched);
            }
        }
    }

    /// Moves a child of an instance to the part that it belongs under, or to the instance if that part is gone.
    fn put_under_its_part(&mut self, stored: &Entity, touched: &mut Vec<Id>) {
        let part = self.scene.part_awaited_by(stored);
        let parent = part.or(stored.parent);
        if let Some(shown) = self.scene.get(stored.id).filter(|shown| shown.parent != parent) {
            let mut moved = Entity::clone(shown);
            moved.parent = parent;
            moved.parent_part = if part.is_none() { stored.parent_part } else { None };
            self.put(stored.id, Some(Arc::new(moved)), touched);
        }
    }

    fn remove_parts(&mut self, instance: Id, touched: &mut Vec<Id>) {
        let mut parents = vec![instance];
        while let Some(parent) = parents.pop() {
            let children = self.scene.children(Some(parent));
            let parts = children.filter(|child| child.part.is_some_and(|part| part.instance == instance));
            for part in parts.map(|part| part.id).collect::<Vec<_>>() {
                self.put(part, None, touched);
                parents.push(part);
            }
        }
    }

    /// Takes over a project's settings and assets while it is played.
    pub fn take_project(&mut self, assets: &Arc<Document>, properties: &SceneProperties) {
        self.assets = assets.clone();
        self.prefabs = Prefabs::default();
        self.set_properties(properties);
        self.remake_looks();
    }

    pub fn set_properties(&mut self, properties: &SceneProperties) {
        self.scene.properties = properties.clone();
    }

    fn remake_looks(&mut self) {
        self.space = Arc::new(Space::new(&self.scene, &self.assets));
        self.sprites = SpriteIndex::default();
        self.lights = SpriteIndex::default();
        self.splines = Default::default();
    }

    // Changing entities. The 3D objects and the automatic tiles wait for `catch_up`.

    fn swap(&mut self, id: Id, new: Option<Arc<Entity>>) -> Option<Arc<Entity>> {
        let old = self.scene.swap(id, new.clone());
        self.index.update(&self.scene, old.as_deref(), new.as_deref());
        self.sprites.update(&self.scene, id);
        self.lights.update(&self.scene, id);
        old
    }

    /// For a change that leaves the entity's name, its place in the tree and its listed components as they are.
    pub(super) fn change_in_place(&mut self, id: Id, change: impl FnOnce(&mut Entity)) {
        self.scene.change_in_place(id, change);
        self.sprites.update(&self.scene, id);
        self.lights.update(&self.scene, id);
    }

    pub fn change(&mut self, id: Id, change: impl FnOnce(&mut Entity)) {
        if let Some(old) = self.scene.get(id) {
            let mut new = Entity::clone(old);
            change(&mut new);
            self.swap(id, Some(Arc::new(new)));
        }
    }

    /// Has the equal components of some entities share their memory, and changes nothing else.
    pub fn share_components(&mut self, ids: impl IntoIterator<Item = Id>) {
        let mut pool = backlot_document::ComponentPool::default();
        for id in ids {
            self.scene.change(id, |entity| pool.share(entity));
        }
    }

    /// Gives an entity a component, in place of any that it has of that type.
    pub fn set<T: ComponentType>(&mut self, id: Id, component: T) {
        if T::TRAITS.contains(Traits::COMMON) {
            self.change_in_place(id, |entity| entity.set(component));
        } else {
            self.change(id, |entity| entity.set(component));
        }
    }

    pub fn set_hidden(&mut self, id: Id, hidden: bool) {
        self.scene.change(id, |entity| entity.hidden = hidden);
    }

    /// Gives a layer tiles that differ from its own only within some cells. The automatic tiles follow at once, at the cost
    /// of those cells.
    pub fn repaint(&mut self, layer: Id, new: Tiles, cells: CellRect) -> Vec<Repainted> {
        let mut old = Tiles::default();
        self.scene
            .change(layer, |entity| old = std::mem::replace(&mut entity.tiles, new.clone()));
        let mut all = Vec::new();
        for id in self.fed_by(layer).map(|ruled| ruled.id).collect::<Vec<_>>() {
            if let Some(Some(generated)) = Arc::make_mut(&mut self.generated).get_mut(&id) {
                let old = generated.tiles.clone();
                let cells = generated.follow_cells(&new, cells);
                all.push(Repainted {
                    layer: id,
                    cells,
                    old,
                    new: generated.tiles.clone(),
                });
            }
        }
        all.push(Repainted { layer, cells, old, new });
        all
    }

    /// Puts each entity in the place of the one with its id.
    pub fn replace(&mut self, entities: impl IntoIterator<Item = Entity>) {
        for entity in entities {
            self.swap(entity.id, Some(Arc::new(entity)));
        }
    }

    /// Puts an entity in, or with `None` takes it out. `touched` gets what [`World::catch_up`] must hear of.
    pub fn put(&mut self, id: Id, entity: Option<Arc<Entity>>, touched: &mut Vec<Id>) {
        if entity.as_ref().is_some_and(|entity| entity.has::<AutoTiles>()) {
            Arc::make_mut(&mut self.generated).entry(id).or_default();
        }
        let new_parent = entity.as_ref().and_then(|new| new.parent);
        let old_parent = self.swap(id, entity).and_then(|old| old.parent);
        touched.push(id);
        // An entity with nothing to show has a marker only while it has no children.
        if new_parent != old_parent {
            let parents = new_parent.into_iter().chain(old_parent);
            touched.extend(parents.filter(|parent| self.scene.child_ids(Some(*parent)).nth(1).is_none()));
        }
    }

    /// Whether a parent is neither the entity itself nor under it.
    pub fn can_go_under(&self, id: Id, parent: Option<Id>) -> bool {
        parent.is_none_or(|parent| parent != id && self.scene.lineage(parent).all(|above| above.parent != Some(id)))
    }

    /// Removes an entity and all under it.
    pub fn destroy(&mut self, id: Id) -> Destroyed {
        let ids: Vec<Id> = self.scene.branch(id).map(|entity| entity.id).collect();
        for id in ids.iter().rev() {
            self.swap(*id, None);
        }
        let cut_anew = self.catch_up(&ids);
        Destroyed { ids, cut_anew }
    }

    /// Brings the 3D objects and the automatic tiles up to date with entities that have changed, come or gone. Returns the
    /// blocks that are cut anew by those.
    pub fn catch_up(&mut self, touched: &[Id]) -> BTreeSet<Id> {
        self.generate();
        self.update_space(touched)
    }

    fn update_space(&mut self, touched: &[Id]) -> BTreeSet<Id> {
        if !self.scene.is_spatial() || touched.is_empty() {
            return BTreeSet::new();
        }
        Arc::make_mut(&mut self.space).update(&self.scene, &self.assets, touched)
    }

    fn generate(&mut self) {
        Arc::make_mut(&mut self.generated).retain(|id, generated| {
            let Some(entity) = self.scene.get(*id).filter(|entity| entity.has::<AutoTiles>()) else {
                return false;
            };
            *generated = GeneratedTiles::of(entity, &self.scene, &self.assets, generated.take());
            true
        });
    }

    /// Makes up to `most` waiting chunks of automatic tiles for each layer, the nearest to a point of the scene first.
    pub fn run_rules(&mut self, most: usize, near: Vec2) {
        if self.waiting_chunks() == 0 {
            return;
        }
        for (id, generated) in Arc::make_mut(&mut self.generated) {
            if let Some(generated) = generated {
                generated.work(most, self.scene.matrix(Some(*id)).inverse().transform_point2(near));
            }
        }
    }

    // Poses

    /// Puts in an entity as a pose has it. The world remembers it as it was, until [`World::unpose`].
    pub(crate) fn put_posed(&mut self, posed: Entity) {
        if let Some(old) = self.swap(posed.id, Some(Arc::new(posed))) {
            self.unposed.entry(old.id).or_insert(old);
        }
    }

    /// Returns the entities that changed.
    pub fn unpose(&mut self) -> Vec<Id> {
        let changed: Vec<Id> = self.unposed.keys().copied().collect();
        for (id, old) in std::mem::take(&mut self.unposed) {
            self.swap(id, Some(old));
        }
        if !changed.is_empty() {
            self.catch_up(&changed);
        }
        changed
    }

    /// Makes the pose the way that the entities are placed, and returns those that it has changed.
    pub(crate) fn keep_pose(&mut self) -> Vec<Id> {
        std::mem::take(&mut self.unposed).into_keys().collect()
    }

    /// An entity as it is without the pose.
    pub fn at_rest(&self, id: Id) -> Option<&Arc<Entity>> {
        self.unposed.get(&id).or_else(|| self.scene.get(id))
    }

    // The picture of a game

    /// Becomes a picture of a game's world, as `pose` then changes it. That returns the joints of each skinned mesh, or `None`
    /// for one that follows its entities. Returns the entities that differ from the last picture.
    pub fn mirror(&mut self, game: &Self, pose: impl FnOnce(&mut Self) -> Vec<(Id, Option<Vec<Affine3A>>)>) -> Vec<Id> {
        let before = self.scene.snapshot();
        let is_another_scene = self.path != game.path || self.scene.kind != game.scene.kind;
        let all_ids: Vec<Id> = if is_another_scene {
            let old = std::mem::replace(
                self,
                Self {
                    all_bones: self.all_bones,
                    ..game.clone()
                },
            );
            old.scene
                .entities()
                .chain(game.scene.entities())
                .map(|entity| entity.id)
                .collect()
        } else {
            self.index.forget_order();
            for id in self.scene.take_entities_of(&game.scene) {
                let [old, new] = [before.get(id), game.scene.get(id)].map(|entity| entity.map(|entity| &**entity));
                self.index.update(&self.scene, old, new);
                self.sprites.update(&self.scene, id);
                self.lights.update(&self.scene, id);
            }
            Vec::new()
        };
        self.scene.properties.clone_from(&game.scene.properties);
        self.generated = game.generated.clone();

        let skins = pose(self);
        self.live = true;
        let changed = if is_another_scene {
            all_ids
        } else {
            self.scene.changed_since(&before)
        };
        let (posed, limp): (Vec<_>, Vec<_>) = skins.into_iter().partition(|(_, joints)| joints.is_some());
        for (id, _) in limp {
            Arc::make_mut(&mut self.space).set_joints(id, None);
        }
        if is_another_scene || !Arc::ptr_eq(&self.assets, &game.assets) {
            self.assets = game.assets.clone();
            self.remake_looks();
        } else {
            self.update_space(&changed);
        }
        for (id, joints) in posed {
            Arc::make_mut(&mut self.space).set_joints(id, joints);
        }
        changed
    }
}
