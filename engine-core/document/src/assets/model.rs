//! A model: its file as the author saved it, and the triangles that are read from that.
//!
//! This crate knows no foreign format. The importer reads a project's models when it opens, and a pack holds them
//! already read, so that the player needs no importer.

use crate::base::{AssetPath, Id, Order};
use crate::components::{Bone, Camera3d, Light, Mesh, Morph, Transform3d, choice, component};
use crate::scene::Entity;
use crate::spatial::Geometry;
use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// What the bytes of a model that is already read begin with.
const BAKED: &[u8] = b"BKLTMODL";
/// With every use of a part counted.
const MOST_VERTICES: usize = 50_000_000;

choice!(UpAxis { Y, Z });

component! {
    /// How a model's file is taken. It is saved beside the file.
    ModelSettings {
        /// Metres for each unit of the file: 0.01 for a model in centimetres.
        #[schemars(range(min = 0.00001, max = 100_000), extend("x-step" = 0.01))]
        scale: f32 = 1.0,
        /// The axis of the file that points up.
        #[schemars(title = "Up axis")]
        up: UpAxis = UpAxis::Y,
        /// How many flat pieces, each way, stand for each curved piece of a Quake 3 map.
        #[schemars(range(min = 1, max = 32), extend("x-step" = 0.05))]
        curve_steps: u32 = 4,
        /// Tells nodes of one name apart by their parents, and not by their order in the file. An import sets it.
        #[schemars(extend("x-row" = false))]
        names_by_path: bool = false,
        /// The project's material for each of the file's, by its name there.
        #[schemars(extend("x-row" = false))]
        materials: BTreeMap<String, AssetPath> = BTreeMap::new(),
    }
}

impl ModelSettings {
    /// From the file's units and axes to the scene's.
    pub fn transform(&self) -> Transform3d {
        let rotation = if self.up == UpAxis::Z {
            Vec3::X * -90.0
        } else {
            Vec3::ZERO
        };
        Transform3d {
            position: Vec3::ZERO,
            rotation,
            scale: Vec3::splat(self.scale),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    /// No other node of the model has it.
    pub name: String,
    /// An earlier node.
    pub parent: Option<usize>,
    pub transform: Transform3d,
    pub part: Option<String>,
    pub light: Option<Light>,
    pub camera: Option<Camera3d>,
    /// The tip, if it is a joint of a skin.
    pub bone: Option<Vec3>,
    /// Those of its part's morph targets.
    pub weights: Vec<f32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Content {
    nodes: Vec<Node>,
    parts: BTreeMap<String, Arc<Geometry>>,
    slots: Vec<String>,
    /// For each skin, the slot that stands in for each surface's own.
    skins: Vec<Vec<u32>>,
    #[serde(skip)]
    whole: OnceLock<Arc<Geometry>>,
}

/// Why a model has no content.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("the model has not been read")]
    NotRead,
    #[error("the model is damaged")]
    Damaged,
    #[error("the model has {0} vertices; split it into smaller files")]
    TooManyVertices(usize),
    /// In the words of the importer.
    #[error("{0}")]
    Unreadable(String),
}

impl Content {
    /// `slots` names the file's materials, in the order that surfaces count them.
    pub fn new(
        nodes: Vec<Node>,
        parts: BTreeMap<String, Arc<Geometry>>,
        slots: Vec<String>,
    ) -> Result<Self, ModelError> {
        let placed = nodes.iter().filter_map(|node| parts.get(node.part.as_ref()?));
        let count = placed.map(|part| part.vertices().len()).sum();
        if count >= MOST_VERTICES {
            return Err(ModelError::TooManyVertices(count));
        }
        Ok(Self {
            nodes,
            parts,
            slots,
            skins: Vec::new(),
            whole: OnceLock::new(),
        })
    }

    #[must_use]
    pub fn with_skins(self, skins: Vec<Vec<u32>>) -> Self {
        Self { skins, ..self }
    }

    pub fn skin_count(&self) -> usize {
        self.skins.len().max(1)
    }

    /// The name of a surface's material. The last skin stands in for any beyond.
    pub fn slot(&self, skin: u32, slot: u32) -> Option<&String> {
        let slot = match self.skins.get(skin as usize).or(self.skins.last()) {
            Some(skin) => *skin.get(slot as usize)?,
            None => slot,
        };
        self.slots.get(slot as usize)
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn part_names(&self) -> impl Iterator<Item = &String> {
        self.parts.keys()
    }

    pub fn slots(&self) -> &[String] {
        &self.slots
    }

    /// One part in its own space, or with an empty name all of them where the nodes put them.
    pub fn geometry(&self, part: &str) -> Option<&Arc<Geometry>> {
        if part.is_empty() {
            Some(self.whole.get_or_init(|| self.all_parts()))
        } else {
            self.parts.get(part)
        }
    }

    fn all_parts(&self) -> Arc<Geometry> {
        let mut matrices: Vec<Affine3A> = Vec::new();
        let mut placed = Vec::new();
        for node in &self.nodes {
            let above = node.parent.and_then(|parent| matrices.get(parent));
            let matrix = above.copied().unwrap_or_default() * node.transform.matrix();
            matrices.push(matrix);
            if let Some(part) = node.part.as_ref().and_then(|name| self.parts.get(name)) {
                placed.push((part, matrix));
            }
        }
        if let [(only, matrix)] = placed[..]
            && matrix == Affine3A::IDENTITY
        {
            return only.clone();
        }
        let placed: Vec<_> = placed.into_iter().map(|(part, matrix)| (&**part, matrix)).collect();
        Arc::new(Geometry::merged(&placed))
    }
}

/// Reads a model's bytes.
pub type Reader = fn(&[u8], &ModelSettings) -> Result<Content, ModelError>;

/// Cheap to clone.
#[derive(Clone)]
pub struct Model {
    file: Arc<File>,
    settings: Arc<ModelSettings>,
}

struct File {
    bytes: Arc<[u8]>,
    key: u64,
    content: OnceLock<Result<Content, ModelError>>,
    reader: OnceLock<Reader>,
}

impl Model {
    pub fn new(bytes: impl Into<Arc<[u8]>>, settings: ModelSettings) -> Self {
        let bytes = bytes.into();
        let file = File {
            key: xxhash_rust::xxh3::xxh3_64(&bytes),
            bytes,
            content: OnceLock::new(),
            reader: OnceLock::new(),
        };
        if let Some(baked) = file.bytes.strip_prefix(BAKED) {
            file.content
                .get_or_init(|| postcard::from_bytes(baked).map_err(|_| ModelError::Damaged));
        }
        Self {
            file: Arc::new(file),
            settings: Arc::new(settings),
        }
    }

    /// It is read again if that gives other triangles.
    #[must_use]
    pub fn with_settings(&self, settings: ModelSettings) -> Self {
        if settings.curve_steps == self.settings.curve_steps && settings.names_by_path == self.settings.names_by_path {
            return Self {
                file: self.file.clone(),
                settings: Arc::new(settings),
            };
        }
        let fresh = Self::new(self.file.bytes.clone(), settings);
        if let Some(reader) = self.file.reader.get() {
            fresh.read_with(*reader);
        }
        fresh
    }

    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.file.bytes
    }

    pub fn settings(&self) -> &ModelSettings {
        &self.settings
    }

    /// Reads its bytes with `reader`, unless that has been done.
    pub fn read_with(&self, reader: Reader) {
        self.file.reader.get_or_init(|| reader);
        self.file
            .content
            .get_or_init(|| reader(&self.file.bytes, &self.settings));
    }

    /// With what `reader` has already made of its bytes.
    #[must_use]
    pub fn holding(self, content: Content, reader: Reader) -> Self {
        self.file.content.get_or_init(|| Ok(content));
        self.read_with(reader);
        self
    }

    /// What it holds.
    pub fn content(&self) -> Result<&Content, &ModelError> {
        static NOT_READ: ModelError = ModelError::NotRead;
        self.file.content.get().ok_or(&NOT_READ)?.as_ref()
    }

    /// The same model, with bytes that need no importer.
    pub(crate) fn baked(&self) -> Self {
        let content = self
            .content()
            .ok()
            .and_then(|content| postcard::to_stdvec(content).ok())
            .unwrap_or_default();
        let file = File {
            bytes: [BAKED, &content].concat().into(),
            key: 0,
            content: OnceLock::new(),
            reader: OnceLock::new(),
        };
        Self {
            file: Arc::new(file),
            settings: self.settings.clone(),
        }
    }

    /// An entity for each node, to stand under `parent`. Their ids come from that and their names, so references to
    /// them survive a new export of the file.
    pub fn entities(&self, path: &AssetPath, parent: Id) -> Vec<Entity> {
        let nodes = self.content().map_or(&[][..], Content::nodes);
        let to_scene = self.settings.transform();
        let mut entities = Vec::new();
        for (node, order) in nodes.iter().zip(Order::between(None, None, nodes.len())) {
            let above = node.parent.and_then(|above| nodes.get(above));
            let mut transform = node.transform;
            if above.is_none() && to_scene != Transform3d::default() {
                transform = Transform3d::of(to_scene.matrix() * transform.matrix());
            }
            let mut entity = Entity::new(parent.named(&node.name), &node.name).with(transform);
            entity.parent = Some(above.map_or(parent, |above| parent.named(&above.name)));
            entity.order = order;
            if let Some(part) = &node.part {
                entity.set(Mesh {
                    part: part.clone(),
                    ..Mesh::of(path)
                });
            }
            if let Some(tip) = node.bone {
                entity.set(Bone { tip, ..Bone::default() });
            }
            if !node.weights.is_empty() {
                entity.set(Morph {
                    weights: node.weights.clone(),
                });
            }
            if let Some(light) = &node.light {
                entity.set(light.clone());
            }
            if let Some(camera) = &node.camera {
                entity.set(camera.clone());
            }
            entities.push(entity);
        }
        entities
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.file.key == other.file.key && self.settings == other.settings
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Model({} bytes, {:?})", self.file.bytes.len(), self.settings)
    }
}
