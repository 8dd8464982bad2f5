//! The entities of a saved game: only the values that the game has changed, so that all else comes from the scene and the
//! prefabs as they are when it is loaded.

use backlot_document::components::{Traits, Transform, Transform3d};
use backlot_document::{
    Area, AssetPath, CellChanges, Document, Entity, FieldKind, Id, Instance, Order, Override, Reference, Registry,
    Scene, Tiles, Visitor,
};
use backlot_world::World;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The entities that have travelled, each with the scene in which it was placed. What was placed under one is not listed.
pub(super) type Homes = BTreeMap<Id, AssetPath>;

/// An instance of a prefab that the game has placed.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Spawned {
    id: Id,
    prefab: AssetPath,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Changed {
    id: Id,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    changes: Vec<Override>,
    /// The parent in whose space its position is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parent: Option<Id>,
    /// Its parent and its order, if the game has given it those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    place: Option<(Option<Id>, Order)>,
    /// Whether neither the scene nor a prefab has it. Any other that is not found has been deleted by an update.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    added: bool,
    /// All of them, if it is added.
    #[serde(default, skip_serializing_if = "Tiles::is_empty")]
    tiles: Tiles,
    #[serde(default, skip_serializing_if = "CellChanges::is_empty")]
    cells: CellChanges,
}

/// As format 1 held an entity: each component whole if any of its values had changed, or null if it had been removed.
#[derive(Deserialize)]
pub(super) struct WholeEntity {
    id: Id,
    name: String,
    parent: Option<Id>,
    order: Order,
    hidden: bool,
    components: BTreeMap<String, Value>,
    #[serde(default)]
    tiles: Tiles,
}

impl WholeEntity {
    pub(super) fn upgraded(self, spawned: &BTreeMap<Id, u64>) -> Changed {
        let added = spawned.contains_key(&self.id);
        let mut changes = vec![Override::new(None, "", "hidden", self.hidden)];
        if added {
            changes.push(Override::new(None, "", "name", self.name));
        }
        changes.extend(
            self.components
                .into_iter()
                .map(|(name, fields)| Override::new(None, &name, "", fields)),
        );
        let place = added.then_some((self.parent, self.order));
        Changed {
            id: self.id,
            changes,
            parent: self.parent,
            place,
            added,
            tiles: self.tiles,
            cells: CellChanges::default(),
        }
    }
}

/// Whether a value names an asset that the game no longer has.
fn names_a_lost_asset(project: &Document, change: &Override) -> bool {
    let mut is_lost = false;
    let mut look = |reference: Reference| {
        is_lost |= AssetPath::try_from(reference.name.to_owned()).is_ok_and(|path| project.asset(&path).is_none());
        None
    };
    let is_asset = |kind: &FieldKind| matches!(kind, FieldKind::Asset(_));
    Visitor::new(project.registry(), &is_asset, &mut look).override_value(&mut change.clone());
    is_lost
}

/// A value that has no place any more, since an update has changed or removed its field, is left out.
fn apply(project: &Document, change: &Override, entity: &mut Entity) {
    match change.value.as_object() {
        Some(fields) if change.field.is_empty() => {
            let Some(descriptor) = project.registry().get(&change.component) else {
                return;
            };
            if entity.component(&change.component).is_none() {
                entity.insert(descriptor.default.clone());
            }
            if descriptor.default.untyped_fields().is_none()
                && !names_a_lost_asset(project, change)
                && change.apply(entity)
            {
                return;
            }
            for (field, value) in fields {
                apply(
                    project,
                    &Override::new(None, &change.component, field, value.clone()),
                    entity,
                );
            }
        }
        _ if names_a_lost_asset(project, change) => {}
        _ => _ = change.apply(entity),
    }
}

/// An update has given the entity another parent, and its position was saved in the space of the old one.
fn keep_position(scene: &Scene, entity: &mut Entity, old_parent: Option<Id>) {
    let old_space = scene.place(old_parent.filter(|parent| scene.get(*parent).is_some()));
    let position = (scene.place(entity.parent).inverse() * old_space * scene.own_place(entity)).translation;
    if !position.is_finite() {
        return;
    }
    if scene.is_spatial() {
        entity.set(Transform3d {
            position: position.into(),
            ..entity.transform3d()
        });
    } else {
        entity.set(Transform {
            position: position.truncate(),
            ..entity.transform()
        });
    }
}

impl Changed {
    fn between(registry: &Registry, old: Option<&Entity>, new: &Entity) -> Self {
        let blank = Entity::new(new.id, "");
        let has_moved = old.is_none_or(|old| (old.parent, &old.order) != (new.parent, &new.order));
        Self {
            id: new.id,
            changes: Override::between(registry, old.unwrap_or(&blank), new),
            parent: new.parent,
            place: has_moved.then(|| (new.parent, new.order.clone())),
            added: old.is_none(),
            tiles: if old.is_none() {
                new.tiles.clone()
            } else {
                Tiles::default()
            },
            cells: old
                .map(|old| CellChanges::between(&old.tiles, &new.tiles))
                .unwrap_or_default(),
        }
    }

    pub(super) fn visit(&mut self, visitor: &mut Visitor) {
        visitor.tiles(&mut self.tiles);
        visitor.tiles(&mut self.cells.tiles);
        for change in &mut self.changes {
            visitor.override_value(change);
        }
    }

    fn onto(self, project: &Document, world: &World) -> Option<Entity> {
        let mut entity = match world.scene().get(self.id) {
            Some(placed) => Entity::clone(placed),
            None if self.added => {
                let mut entity = Entity::new(self.id, "");
                entity.tiles = self.tiles;
                entity
            }
            None => return None,
        };
        if let Some((parent, order)) = self.place {
            let fits = |parent: &Id| world.scene().get(*parent).is_some() && world.can_go_under(self.id, Some(*parent));
            entity.parent = parent.filter(fits);
            entity.order = order;
        }
        for change in &self.changes {
            apply(project, change, &mut entity);
        }
        self.cells
            .apply(&mut entity.tiles, |set| project.tile_set(set).is_some());
        let is_of_the_position = |change: &Override| {
            Traits::of(&change.component).contains(Traits::TRANSFORM) && matches!(&change.field[..], "" | "position")
        };
        if entity.parent != self.parent && self.changes.iter().any(is_of_the_position) {
            keep_position(world.scene(), &mut entity, self.parent);
        }
        Some(entity)
    }
}

/// Puts the spawned instances into a world as their prefabs have them. One whose prefab is gone is left out.
fn spawn(project: &Document, world: &mut World, spawned: &[Spawned], touched: &mut Vec<Id>) {
    for Spawned { id, prefab } in spawned {
        let Some(source) = project.scene(prefab).filter(|source| source.kind == world.scene().kind) else {
            continue;
        };
        let mut root = Entity::new(*id, &source.properties.name);
        root.prefab = Some(Arc::new(Instance {
            source: prefab.clone(),
            overrides: Vec::new(),
        }));
        let Some(expanded) = world.prefabs().expand(project, &root, true) else {
            continue;
        };
        for entity in [expanded.root].into_iter().chain(expanded.parts) {
            world.put(entity.id, Some(Arc::new(entity)), touched);
        }
    }
}

/// Puts entities of other scenes into a world as they were placed there. One that an update has deleted is left out.
fn bring(project: &Document, world: &mut World, brought: &Homes, touched: &mut Vec<Id>) {
    let mut homes = BTreeMap::new();
    for (id, path) in brought {
        let Some(home) = project.scene(path).filter(|home| home.kind == world.scene().kind) else {
            continue;
        };
        let home = homes
            .entry(path)
            .or_insert_with(|| world.prefabs().expand_scene(project, home));
        for entity in home.branch(*id) {
            if world.scene().get(entity.id).is_none() {
                let mut entity = entity.clone();
                if entity.id == *id {
                    Arc::make_mut(&mut entity).set_parent(None);
                }
                world.put(entity.id, Some(entity), touched);
            }
        }
    }
}

/// How the entities of a game differ from those of its scene.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Differences {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub brought: Homes,
    pub spawned: Vec<Spawned>,
    /// Each after its parent.
    pub changed: Vec<Changed>,
    pub gone: Vec<Id>,
}

impl Differences {
    pub(super) fn between(project: &Document, mut placed: World, now: &World, homes: &Homes) -> Self {
        let mut differences = Self::additions(project, &mut placed, now, homes);
        differences.compare(&placed, now, |_| true);
        differences
    }

    /// Only what has been brought and spawned. `placed` gets those, as their scenes and prefabs have them.
    pub(super) fn additions(project: &Document, placed: &mut World, now: &World, homes: &Homes) -> Self {
        let scene = now.scene();
        let mut brought = homes.clone();
        brought.retain(|id, _| scene.get(*id).is_some() && placed.scene().get(*id).is_none());
        bring(project, placed, &brought, &mut Vec::new());
        let is_spawned = |entity: &&Arc<Entity>| entity.part.is_none() && placed.scene().get(entity.id).is_none();
        let instance = |entity: &Arc<Entity>| {
            let instance = entity
                .prefab
                .as_ref()
                .filter(|instance| instance.overrides.is_empty())?;
            Some(Spawned {
                id: entity.id,
                prefab: instance.source.clone(),
            })
        };
        let spawned: Vec<Spawned> = scene.entities().filter(is_spawned).filter_map(instance).collect();
        spawn(project, placed, &spawned, &mut Vec::new());
        Self {
            brought,
            spawned,
            ..Self::default()
        }
    }

    /// Adds the rest to the [additions](Self::additions), and keeps only what is about the wanted entities.
    pub(super) fn compare(&mut self, placed: &World, now: &World, is_wanted: impl Fn(Id) -> bool) {
        let scene = now.scene();
        self.brought.retain(|id, _| is_wanted(*id));
        self.spawned.retain(|spawned| is_wanted(spawned.id));
        let mut ids: BTreeSet<Id> = scene.differences(placed.scene()).into_iter().collect();
        ids.retain(|id| is_wanted(*id));
        let difference = |entity: &Arc<Entity>| {
            Changed::between(
                now.assets().registry(),
                placed.scene().get(entity.id).map(|old| &**old),
                entity,
            )
        };
        self.changed = scene
            .descendants(None)
            .filter(|entity| ids.contains(&entity.id))
            .map(difference)
            .collect();
        self.gone = ids.iter().copied().filter(|id| scene.get(*id).is_none()).collect();
    }

    /// By their layer.
    pub(super) fn changed_cells(&self) -> impl Iterator<Item = (Id, Area)> {
        let layers = self.changed.iter().filter(|changed| !changed.cells.is_empty());
        layers.map(|changed| (changed.id, changed.cells.area()))
    }

    /// The scenes and prefabs that it names.
    pub(super) fn scenes_mut(&mut self) -> impl Iterator<Item = &mut AssetPath> {
        let prefabs = self.spawned.iter_mut().map(|spawned| &mut spawned.prefab);
        prefabs.chain(self.brought.values_mut())
    }

    pub(super) fn apply(self, project: &Document, world: &mut World) {
        let mut touched = Vec::new();
        bring(project, world, &self.brought, &mut touched);
        spawn(project, world, &self.spawned, &mut touched);
        for changed in self.changed {
            if let Some(entity) = changed.onto(project, world) {
                world.put(entity.id, Some(Arc::new(entity)), &mut touched);
            }
        }
        world.catch_up(&touched);
        for id in self.gone {
            world.destroy(id);
        }
    }
}
