//! A designer's edits of a running game, as a replay holds them.
//!
//! Such edits may go into the project too, so a replay also holds all that they touched as the run first had it.

use crate::game::Opening;
use crate::state::Edit;
use backlot_document::{AssetPath, Document, Entity, Id, Order, Patch, Registry, SceneProperties, Tiles, pack};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

/// The edits of each tick, gesture by gesture.
pub(crate) type Timeline = BTreeMap<u64, Vec<Vec<Edit>>>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum EditsError {
    #[error("{entity} › {component}: {cause}")]
    Component {
        entity: String,
        component: String,
        cause: backlot_document::ValueError,
    },
    #[error("the assets that it holds are damaged")]
    Assets,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EntityRecord {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parent: Option<Id>,
    order: Order,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    components: BTreeMap<String, Value>,
    /// Left out where they play no part, since a layer may be very large.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tiles: Option<Tiles>,
}

impl EntityRecord {
    fn of(entity: &Entity, with_tiles: bool) -> Self {
        Self {
            name: entity.name.clone(),
            parent: entity.parent,
            order: entity.order.clone(),
            hidden: entity.hidden,
            components: entity
                .components()
                .iter()
                .map(|part| (part.name().into(), part.to_value()))
                .collect(),
            tiles: with_tiles.then(|| entity.tiles.clone()),
        }
    }

    fn entity(&self, id: Id, registry: &Registry) -> Result<Entity, EditsError> {
        let mut entity = Entity::new(id, &self.name);
        entity.parent = self.parent;
        entity.order = self.order.clone();
        entity.hidden = self.hidden;
        entity.tiles = self.tiles.clone().unwrap_or_default();
        for (name, value) in &self.components {
            let fault = |cause| EditsError::Component {
                entity: self.name.clone(),
                component: name.clone(),
                cause,
            };
            entity.insert(registry.decode(name, value.clone()).map_err(fault)?);
        }
        Ok(entity)
    }
}

/// The settings, some of the assets, and the properties of the scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectRecord {
    /// In Base64.
    pack: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    absent: Vec<AssetPath>,
    properties: SceneProperties,
}

/// The paths of the assets that differ.
fn differences(old: &Document, new: &Document) -> BTreeSet<AssetPath> {
    let path_of = |patch: Patch| match patch {
        Patch::Asset { path, .. } => Some(path),
        Patch::Entity { scene, .. } | Patch::SceneProperties { scene, .. } => Some(scene),
        Patch::Settings(_) => None,
    };
    old.patches_to(new).into_iter().filter_map(path_of).collect()
}

impl ProjectRecord {
    fn of(project: &Document, paths: &BTreeSet<AssetPath>, properties: &SceneProperties) -> Self {
        let mut part = Document::new("");
        part.apply(&mut Patch::Settings(Arc::new(project.settings().clone())));
        let mut absent = Vec::new();
        for path in paths {
            match project.asset(path) {
                Some(asset) => part.apply(&mut Patch::put_asset(path, asset.clone())),
                None => absent.push(path.clone()),
            }
        }
        // Assets that are too large for a pack leave none, and the replay is then refused as it is read.
        let bytes = pack::write(&part, &pack::Progress::default())
            .map(|pack| pack.bytes)
            .unwrap_or_default();
        Self {
            pack: STANDARD_NO_PAD.encode(bytes),
            absent,
            properties: properties.clone(),
        }
    }

    fn onto(&self, project: &Document) -> Result<Arc<Document>, EditsError> {
        let bytes = STANDARD_NO_PAD.decode(&self.pack).map_err(|_| EditsError::Assets)?;
        let part = pack::read("the replay", std::io::Cursor::new(bytes))
            .ok()
            .flatten()
            .ok_or(EditsError::Assets)?;
        let mut project = project.clone();
        project.apply(&mut Patch::Settings(Arc::new(part.settings().clone())));
        for (path, asset) in part.assets() {
            project.apply(&mut Patch::put_asset(path, asset.clone()));
        }
        for path in &self.absent {
            project.apply(&mut Patch::Asset {
                path: path.clone(),
                asset: None,
            });
        }
        Ok(Arc::new(project))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
enum EditRecord {
    Entity {
        id: Id,
        old: Option<Box<EntityRecord>>,
        new: Option<Box<EntityRecord>>,
    },
    Project(ProjectRecord),
    Run {
        code: String,
        this: Option<Id>,
    },
}

impl EditRecord {
    fn of_entity(id: Id, old: Option<&Entity>, new: Option<&Entity>) -> Self {
        let is_painted = old.map(|old| &old.tiles) != new.map(|new| &new.tiles);
        // The old tiles only show that the new ones differ, which leaving them out does too unless there are no new ones.
        let is_cleared = is_painted && new.is_some_and(|new| new.tiles == Tiles::default());
        Self::Entity {
            id,
            old: old.map(|old| Box::new(EntityRecord::of(old, is_cleared))),
            new: new.map(|new| Box::new(EntityRecord::of(new, is_painted))),
        }
    }
}

/// Edits that were made together, once so many ticks had passed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Gesture {
    tick: u64,
    edits: Vec<EditRecord>,
}

/// An entity as its scene had it, or `None` if that did not have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Placed {
    scene: AssetPath,
    id: Id,
    entity: Option<EntityRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RecordedEdits {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    first_entities: Vec<Placed>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_project: Option<ProjectRecord>,
    #[serde(default)]
    gestures: Vec<Gesture>,
}

impl RecordedEdits {
    /// Those up to a tick. What later ones touched counts too, since they may be in the project by now.
    pub(super) fn of(opening: &Opening, timeline: &Timeline, edited: &BTreeSet<(AssetPath, Id)>, until: u64) -> Self {
        let mut project = &opening.project;
        let mut changed_assets: Option<BTreeSet<AssetPath>> = None;
        let mut painted = BTreeSet::new();
        let mut gestures = Vec::new();
        for (&tick, edits) in timeline
            .iter()
            .flat_map(|(tick, all)| all.iter().map(move |edits| (tick, edits)))
        {
            let mut records = Vec::new();
            for edit in edits {
                records.push(match edit {
                    Edit::Entity { id, old, new } => {
                        if old.as_ref().map(|old| &old.tiles) != new.as_ref().map(|new| &new.tiles) {
                            painted.insert(*id);
                        }
                        EditRecord::of_entity(*id, old.as_deref(), new.as_deref())
                    }
                    Edit::Project(new, properties) => {
                        let paths = differences(project, new);
                        project = new;
                        changed_assets.get_or_insert_default().extend(paths.iter().cloned());
                        EditRecord::Project(ProjectRecord::of(new, &paths, properties))
                    }
                    Edit::Run(code, this) => EditRecord::Run {
                        code: code.clone(),
                        this: *this,
                    },
                });
            }
            if tick <= until && !records.is_empty() {
                gestures.push(Gesture { tick, edits: records });
            }
        }
        let mut worlds = BTreeMap::new();
        let mut first_entities = Vec::new();
        for (scene, id) in edited {
            let Some(world) = worlds.entry(scene).or_insert_with(|| opening.world(scene)) else {
                continue;
            };
            let entity = world
                .scene()
                .get(*id)
                .map(|entity| EntityRecord::of(entity, painted.contains(id)));
            first_entities.push(Placed {
                scene: scene.clone(),
                id: *id,
                entity,
            });
        }
        let first_project =
            changed_assets.map(|paths| ProjectRecord::of(&opening.project, &paths, &opening.properties));
        Self {
            first_entities,
            first_project,
            gestures,
        }
    }

    /// Puts what the edits touched back as the run first had it.
    pub(super) fn take_back(&self, opening: &mut Opening) -> Result<(), EditsError> {
        if let Some(first) = &self.first_project {
            opening.project = first.onto(&opening.project)?;
            opening.properties = first.properties.clone();
        }
        let mut worlds = BTreeMap::new();
        let mut placed = Vec::new();
        for Placed {
            scene,
            id,
            entity: record,
        } in &self.first_entities
        {
            let mut entity = record
                .as_ref()
                .map(|record| record.entity(*id, opening.project.registry()))
                .transpose()?;
            let world = worlds.entry(scene).or_insert_with(|| opening.world(scene));
            if let Some(entity) = &mut entity
                && record.as_ref().is_some_and(|record| record.tiles.is_none())
                && let Some(present) = world.as_ref().and_then(|world| world.scene().get(*id))
            {
                entity.tiles = present.tiles.clone();
            }
            placed.push((
                scene.clone(),
                Edit::Entity {
                    id: *id,
                    old: None,
                    new: entity.map(Arc::new),
                },
            ));
        }
        opening.placed = Arc::new(placed);
        Ok(())
    }

    /// Each gesture with its tick, for a game that begins with this project.
    pub(super) fn gestures(&self, first: &Arc<Document>) -> Result<VecDeque<(u64, Vec<Edit>)>, EditsError> {
        let mut project = first.clone();
        let mut gestures = VecDeque::new();
        for Gesture { tick, edits: records } in &self.gestures {
            let mut edits = Vec::new();
            for record in records {
                edits.push(match record {
                    EditRecord::Entity { id, old, new } => {
                        let read = |record: &Option<Box<EntityRecord>>| {
                            record
                                .as_ref()
                                .map(|record| record.entity(*id, project.registry()).map(Arc::new))
                                .transpose()
                        };
                        Edit::Entity {
                            id: *id,
                            old: read(old)?,
                            new: read(new)?,
                        }
                    }
                    EditRecord::Project(record) => {
                        project = record.onto(&project)?;
                        Edit::Project(project.clone(), record.properties.clone())
                    }
                    EditRecord::Run { code, this } => Edit::Run(code.clone(), *this),
                });
            }
            gestures.push_back((*tick, edits));
        }
        Ok(gestures)
    }

    /// Fails if any of it cannot be read.
    pub(super) fn check(&self) -> Result<(), EditsError> {
        let mut project = Arc::new(Document::new(""));
        if let Some(first) = &self.first_project {
            project = first.onto(&project)?;
        }
        for Placed { id, entity, .. } in &self.first_entities {
            entity
                .as_ref()
                .map(|record| record.entity(*id, project.registry()))
                .transpose()?;
        }
        self.gestures(&project).map(drop)
    }
}
