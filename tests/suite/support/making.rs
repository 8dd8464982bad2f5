//! Small games to test with: entities and files given as text, in 2D or 3D.

use crate::support::*;
use backlot_document::{Asset, AssetKind, Blob, Document, Entity, Id, IdSource, Patch, Scene, SceneKind};
use backlot_sim::{Game, Input, Pointer};
use backlot_world::World;
use glam::{Vec3, uvec2};
use serde_json::{Value, json};
use std::sync::Arc;

pub const KINDS: [SceneKind; 2] = [SceneKind::Flat, SceneKind::Spatial];

/// Each entity's id comes from its name, so that a component can name another by `id`.
pub fn id(name: &str) -> Id {
    IdSource::seeded(1).fresh().named(name)
}

#[derive(Clone)]
pub struct Making {
    pub document: Document,
    pub kind: SceneKind,
    scene: String,
}

impl Making {
    /// With the fixture's images, and an empty scene "a".
    pub fn new(kind: SceneKind) -> Self {
        let mut making = Self {
            document: sample().without_scenes(),
            kind,
            scene: String::new(),
        };
        let settings = backlot_document::Settings {
            start_scene: Some(path("scenes/a.scene.json")),
            ..making.document.settings().clone()
        };
        making.document.apply(&mut Patch::Settings(Arc::new(settings)));
        making.scene("a");
        making
    }

    /// A floor, and on it a Hero who walks along x at 5 metres a second.
    pub fn with_hero(kind: SceneKind, more: Value) -> Self {
        let mut making = Self::new(kind);
        making.floor(more);
        making
    }

    pub fn floor(&mut self, mut hero: Value) -> &mut Self {
        self.solid("Floor", [0.0, -1.0], [60.0, 1.0], false, json!({}));
        if self.kind == SceneKind::Flat {
            (hero["Platformer"], hero["Collider"]) =
                (json!({ "speed": 80 }), json!({ "size": [10, 16], "offset": [0, -8] }));
        } else {
            hero["Walker"] = json!({});
        }
        self.at("Hero", [0.0, 0.02], hero)
    }

    /// What follows goes into a new scene.
    pub fn scene(&mut self, name: &str) -> &mut Self {
        self.scene = format!("scenes/{name}.scene.json");
        let mut scene = Scene::new(name);
        scene.kind = self.kind;
        self.document
            .apply(&mut Patch::put_asset(&path(&self.scene), Asset::Scene(Arc::new(scene))));
        self
    }

    /// A prefab of one entity.
    pub fn prefab(&mut self, name: &str, components: Value) -> &mut Self {
        let last = self.scene.clone();
        self.scene(name).at(name, [0.0; 2], components);
        let properties = backlot_document::SceneProperties {
            name: name.into(),
            root: Some(id(name)),
            ..Default::default()
        };
        self.document.apply(&mut Patch::SceneProperties {
            scene: path(&std::mem::replace(&mut self.scene, last)),
            properties,
        });
        self
    }

    pub fn file(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> &mut Self {
        let blob = Blob::new(AssetKind::of(name).unwrap().0, bytes.as_ref());
        self.document
            .apply(&mut Patch::put_asset(&path(name), Asset::Blob(blob)));
        self
    }

    pub fn settings(&mut self, change: impl FnOnce(&mut backlot_document::Settings)) -> &mut Self {
        let mut settings = self.document.settings().clone();
        change(&mut settings);
        self.document.apply(&mut Patch::Settings(Arc::new(settings)));
        self
    }

    /// Metres right and up, in the scene's units.
    pub fn place(&self, [right, up]: [f32; 2]) -> Vec3 {
        Vec3::new(right, up, 0.0)
            * if self.kind == SceneKind::Flat {
                Vec3::new(16.0, -16.0, 0.0)
            } else {
                Vec3::ONE
            }
    }

    /// "Parent/Child" goes under another.
    pub fn add(&mut self, name: &str, components: Value) -> &mut Self {
        let (parent, name) = name
            .rsplit_once('/')
            .map_or((None, name), |(parent, name)| (Some(id(parent)), name));
        let mut entity = Entity::new(id(name), name);
        let mut scene = Scene::clone(self.document.scene(&path(&self.scene)).unwrap());
        for (name, value) in components.as_object().unwrap() {
            entity.insert(self.document.registry().decode(name, value.clone()).unwrap());
        }
        scene.push(parent, entity);
        self.document
            .apply(&mut Patch::put_asset(&path(&self.scene), Asset::Scene(Arc::new(scene))));
        self
    }

    pub fn at(&mut self, name: &str, place: [f32; 2], mut components: Value) -> &mut Self {
        match (self.kind, self.place(place)) {
            (SceneKind::Flat, at) => components["Transform"] = json!({ "position": at.truncate() }),
            (_, at) => components["Transform3d"] = json!({ "position": at }),
        }
        self.add(name, components)
    }

    /// A box that stands on a place.
    pub fn solid(
        &mut self,
        name: &str,
        place: [f32; 2],
        size: [f32; 2],
        sensor: bool,
        mut components: Value,
    ) -> &mut Self {
        let (size, offset) = (self.place(size).abs(), self.place([0.0, size[1] / 2.0]));
        match self.kind {
            SceneKind::Flat => {
                components["Collider"] =
                    json!({ "size": size.truncate(), "offset": offset.truncate(), "sensor": sensor })
            }
            _ => components["Collider3d"] = json!({ "size": size.with_z(4.0), "offset": offset, "sensor": sensor }),
        }
        self.at(name, place, components)
    }

    pub fn sensor(&mut self, name: &str, right: f32, components: Value) -> &mut Self {
        self.solid(name, [right, 0.0], [0.5, 1.0], true, components)
    }

    pub fn rule(&mut self, name: &str, rule: Value) -> &mut Self {
        self.add(name, json!({ "Rules": { "rules": [rule] } }))
    }

    pub fn game(&self) -> Game {
        Game::new(World::named(&self.document, None).unwrap()).in_project(&self.document)
    }
}

pub trait Playing {
    fn run(&mut self, actions: &[&str], ticks: usize) -> &mut Self;
    fn tap(&mut self, action: &str) -> &mut Self {
        self.run(&[action], 1).run(&[], 1)
    }
    /// On a screen of 640 × 360.
    fn point(&mut self, at: [i32; 2], down: bool) -> &mut Self;
    fn click(&mut self, at: [i32; 2]) -> &mut Self {
        self.point(at, false).point(at, true).point(at, false)
    }
    fn value(&self, variable: &str) -> Value;
    /// In metres right and up.
    fn metres(&self, name: &str) -> [f32; 2];
    fn count(&self, name: &str) -> usize;
    /// As far as the typewriter has got.
    fn words(&self) -> Vec<String>;
}

impl Playing for Game {
    fn run(&mut self, actions: &[&str], ticks: usize) -> &mut Self {
        for _ in 0..ticks {
            self.step(&input(actions));
            assert!(self.notes().iter().all(|note| !note.is_error), "{:?}", self.notes());
        }
        self
    }

    fn point(&mut self, at: [i32; 2], down: bool) -> &mut Self {
        self.step(&Input::default().with_pointer(Some(Pointer {
            at: at.into(),
            screen: uvec2(640, 360),
            down,
            wheel: 0,
        })));
        self
    }

    fn value(&self, variable: &str) -> Value {
        json!(self.variables().get(variable))
    }

    fn metres(&self, name: &str) -> [f32; 2] {
        let at = self.position(self.world().scene().find(name).unwrap().id).unwrap();
        if self.world().scene().is_spatial() {
            [at.x, at.y]
        } else {
            [at.x / 16.0, -at.y / 16.0]
        }
    }

    fn count(&self, name: &str) -> usize {
        self.world()
            .scene()
            .entities()
            .filter(|entity| entity.name == name)
            .count()
    }

    fn words(&self) -> Vec<String> {
        with_frame(self, [640, 360], |frame| {
            frame
                .texts()
                .map(|text| text.text.chars().take(text.shown).collect())
                .collect()
        })
    }
}
