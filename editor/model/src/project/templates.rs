//! The projects that a new one starts from. They are compiled in, so an installed editor needs no other files.

use backlot_document::components::{Block, Camera, Camera3d, Environment, Light, TileLayer, Transform, Transform3d};
use backlot_document::{
    Asset, AssetKind, Document, Entity, Files, IdSource, Patch, Result, Scene, SceneKind, Settings, Store,
    write_atomically,
};
use glam::{vec2, vec3};
use include_dir::{Dir, include_dir};
use std::path::Path;
use std::sync::Arc;

static PLATFORMER: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../projects/platformer");

static VILLAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../projects/village");

static ADVENTURE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../projects/adventure");

static PUZZLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../projects/puzzle");

static FLYTRAP: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../projects/flytrap");

static COURTYARD: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../projects/courtyard");

static THEATRE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../projects/theatre");

static DUEL: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../projects/duel");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Template {
    Platformer,
    Village,
    Adventure,
    Puzzle,
    Flytrap,
    Duel,
    Courtyard,
    Theatre,
    Empty,
    Empty3d,
}

impl Template {
    /// The name of an empty project until it is saved.
    pub const UNTITLED: &str = "Untitled";

    /// The default comes first.
    pub const ALL: &[Self] = &[
        Self::Platformer,
        Self::Village,
        Self::Adventure,
        Self::Puzzle,
        Self::Flytrap,
        Self::Duel,
        Self::Courtyard,
        Self::Theatre,
        Self::Empty,
        Self::Empty3d,
    ];

    /// As the command line spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Platformer => "platformer",
            Self::Village => "village",
            Self::Adventure => "adventure",
            Self::Puzzle => "puzzle",
            Self::Flytrap => "flytrap",
            Self::Duel => "duel",
            Self::Courtyard => "courtyard",
            Self::Theatre => "theatre",
            Self::Empty => "empty",
            Self::Empty3d => "empty-3d",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Platformer => "Platformer",
            Self::Village => "Village",
            Self::Adventure => "Adventure",
            Self::Puzzle => "Puzzle",
            Self::Flytrap => "Flytrap",
            Self::Duel => "Duel",
            Self::Courtyard => "Courtyard",
            Self::Theatre => "Theatre",
            Self::Empty => "Empty project",
            Self::Empty3d => "Empty 3D project",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Platformer => "Two levels, made without code",
            Self::Village => "Top-down, with dialogue",
            Self::Adventure => "A sword and a cave, by rules",
            Self::Puzzle => "Pushing pots, with undo",
            Self::Flytrap => "Scripts, bones and a shader",
            Self::Duel => "Two players, with a lobby",
            Self::Empty => "A camera and a tile layer",
            Self::Courtyard => "3D: walk, look and hit targets",
            Self::Theatre => "3D: slip past the phantom",
            Self::Empty3d => "A floor, a sun and a camera",
        }
    }

    fn folder(self) -> Option<&'static Dir<'static>> {
        match self {
            Self::Platformer => Some(&PLATFORMER),
            Self::Village => Some(&VILLAGE),
            Self::Adventure => Some(&ADVENTURE),
            Self::Puzzle => Some(&PUZZLE),
            Self::Flytrap => Some(&FLYTRAP),
            Self::Duel => Some(&DUEL),
            Self::Courtyard => Some(&COURTYARD),
            Self::Theatre => Some(&THEATRE),
            Self::Empty | Self::Empty3d => None,
        }
    }

    fn files(self) -> Files {
        let mut files = Files::new();
        let mut folders: Vec<_> = self.folder().into_iter().collect();
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            let name = |path: &Path| path.to_string_lossy().replace('\\', "/");
            files.extend(folder.files().map(|file| (name(file.path()), file.contents().into())));
        }
        files.retain(|name, _| !name.starts_with('.'));
        files
    }

    /// A copy of the template, under its own name or the one given.
    pub fn document(self, name: Option<&str>, ids: &mut IdSource) -> Result<Document> {
        let mut document = match self {
            Self::Empty | Self::Empty3d => {
                let kind = if self == Self::Empty {
                    SceneKind::Flat
                } else {
                    SceneKind::Spatial
                };
                let mut document = Document::new(Self::UNTITLED);
                let path = document.free_path(AssetKind::Scene.folder(), "Level 1", AssetKind::Scene.endings()[0]);
                document.apply(&mut Patch::put_asset(
                    &path,
                    Asset::Scene(Arc::new(starter_scene("Level 1", kind, 1.0, ids))),
                ));
                let settings = Settings {
                    start_scene: Some(path),
                    ..document.settings().clone()
                };
                document.apply(&mut Patch::Settings(Arc::new(settings)));
                document
            }
            _ => Document::from_files(&self.files()).inspect(backlot_import::read_models)?,
        };
        document = document.with_id(ids.beside().fresh());
        if let Some(name) = name {
            document.apply(&mut Patch::Settings(Arc::new(Settings {
                name: name.into(),
                ..document.settings().clone()
            })));
        }
        Ok(document)
    }

    /// Makes a project in a new or empty folder, and names it after that.
    pub fn create(self, folder: &Path, ids: &mut IdSource) -> Result<(Store, Document)> {
        let name = std::path::absolute(folder)
            .ok()
            .and_then(|folder| Some(folder.file_name()?.to_string_lossy().into_owned()));
        let document = self.document(name.as_deref(), ids)?;
        let store = Store::create(folder, &document)?;
        for (name, bytes) in self.files().iter().filter(|(name, _)| name.starts_with("replays/")) {
            write_atomically(&folder.join(name), bytes)?;
        }
        Ok((store, document))
    }
}

/// What a new scene holds. A 2D one is for art of `scale` times the usual size.
pub(crate) fn starter_scene(name: &str, kind: SceneKind, scale: f32, ids: &mut IdSource) -> Scene {
    if kind == SceneKind::Spatial {
        let mut scene = Scene::spatial(name);
        let (sun, sun_place) = Light::sun();
        let lens = Transform3d {
            rotation: vec3(-22.0, 30.0, 0.0),
            ..Transform3d::at(vec3(10.0, 8.5, 17.0))
        };
        let floor = Block {
            size: vec3(20.0, 0.5, 20.0),
            ..Block::default()
        };
        scene.push(
            None,
            Entity::new(ids.fresh(), "Environment").with(Environment::default()),
        );
        scene.push(None, Entity::new(ids.fresh(), "Sun").with(sun_place).with(sun));
        scene.push(
            None,
            Entity::new(ids.fresh(), "Camera").with(lens).with(Camera3d::default()),
        );
        scene.push(
            None,
            Entity::new(ids.fresh(), "Floor")
                .with(Transform3d::at(vec3(0.0, -0.5, 0.0)))
                .with(floor),
        );
        return scene;
    }
    let mut scene = Scene::new(name);
    let centre = vec2(160.0, 90.0) * scale;
    let layer = TileLayer {
        cell_size: (TileLayer::default().cell_size.as_vec2() * scale).as_uvec2(),
        ..TileLayer::default()
    };
    let camera = Camera {
        height: (2.0 * centre.y).max(8.0),
        ..Camera::default()
    };
    scene.properties.parallax_origin = centre;
    scene.push(
        None,
        Entity::new(ids.fresh(), "Ground")
            .with(Transform::default())
            .with(layer),
    );
    scene.push(
        None,
        Entity::new(ids.fresh(), "Camera")
            .with(Transform::at(centre))
            .with(camera),
    );
    scene
}
