//! Assets: the scenes, images, sounds and all else that a project is made of, each named by its path.

use crate::{Animation, Blob, Image, Machine, Material, Model, Scene, TileSet, names};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

/// A path inside the project, with `/`. It cannot lead out of the project's folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct AssetPath(Arc<str>);

impl AssetPath {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// The file name without the ending that tells its kind.
    pub fn stem(&self) -> &str {
        let name = self.file_name();
        &name[..name.len() - self.ending().len()]
    }

    /// The ending that tells the kind, such as `.png` or `.scene.json`.
    pub fn ending(&self) -> &'static str {
        AssetKind::of(self.as_str()).map_or("", |(_, ending)| ending)
    }

    /// Everything before the file name, with its closing `/`.
    pub fn folder(&self) -> &str {
        &self.0[..self.0.len() - self.file_name().len()]
    }

    /// A path for an asset that the designer calls `name`. `folder` and `ending` come from code or another path.
    pub fn for_name(folder: &str, name: &str, ending: &str) -> Self {
        Self(format!("{folder}{}{ending}", names::file_stem(name)).into())
    }
}

impl fmt::Display for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<AssetPath> for String {
    fn from(path: AssetPath) -> Self {
        path.to_string()
    }
}

impl TryFrom<String> for AssetPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let path = text.replace('\\', "/");
        let path = path.trim_start_matches("./");
        let on_a_drive = path.as_bytes().get(1) == Some(&b':');
        if on_a_drive || path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(format!("\"{text}\" is not a path inside the project"));
        }
        Ok(Self(path.into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AssetKind {
    Scene,
    Model,
    Material,
    TileSet,
    Image,
    Clip,
    Machine,
    Sound,
    Font,
    Script,
    Shader,
    Table,
}

impl AssetKind {
    pub(crate) const ALL: [Self; 12] = [
        Self::Scene,
        Self::Model,
        Self::Material,
        Self::TileSet,
        Self::Image,
        Self::Clip,
        Self::Machine,
        Self::Sound,
        Self::Font,
        Self::Script,
        Self::Shader,
        Self::Table,
    ];
    /// The functions with which a script declares a field for an asset.
    pub const DECLARED: [(&str, Self); 5] = [
        ("scene", Self::Scene),
        ("prefab", Self::Scene),
        ("sound", Self::Sound),
        ("clip", Self::Clip),
        ("image", Self::Image),
    ];

    /// Whether such an asset is a [`Blob`].
    pub fn is_blob(self) -> bool {
        self >= Self::Sound
    }

    /// Whether such an asset is a component too.
    pub fn is_code(self) -> bool {
        matches!(self, Self::Script | Self::Shader)
    }

    /// Whether the designer can edit such an asset as text.
    pub fn is_text(self) -> bool {
        self.is_code() || self == Self::Table
    }

    /// The file endings of this kind. New files get the first.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Scene => &[".scene.json"],
            Self::Model => &[".glb", ".gltf", ".obj", ".bsp", ".mdl"],
            Self::Material => &[".material.json"],
            Self::TileSet => &[".tileset.json"],
            Self::Clip => &[".clip.json"],
            Self::Machine => &[".states.json"],
            Self::Sound => &[".wav", ".ogg"],
            Self::Font => &[".ttf", ".otf"],
            Self::Script => &[".rhai"],
            Self::Shader => &[".wgsl"],
            Self::Table => &[".csv"],
            Self::Image => &[".png", ".jpg", ".jpeg", ".bmp", ".tga", ".gif"],
        }
    }

    /// The kind that a file name tells, in any letter case, and the ending that told it.
    pub fn of(file: &str) -> Option<(Self, &'static str)> {
        let ends_with = |ending: &&&str| {
            let start = file.len().checked_sub(ending.len());
            start
                .and_then(|start| file.get(start..))
                .is_some_and(|end| end.eq_ignore_ascii_case(ending))
        };
        Self::ALL
            .into_iter()
            .find_map(|kind| Some((kind, *kind.endings().iter().find(ends_with)?)))
    }

    /// Where new assets of this kind go.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Scene => "scenes/",
            Self::Model => "models/",
            Self::Material => "materials/",
            Self::TileSet => "tilesets/",
            Self::Image => "images/",
            Self::Clip | Self::Machine => "clips/",
            Self::Sound => "sounds/",
            Self::Font => "fonts/",
            Self::Script => "scripts/",
            Self::Shader => "shaders/",
            Self::Table => "tables/",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Model => "model",
            Self::Material => "material",
            Self::TileSet => "tile set",
            Self::Image => "image",
            Self::Clip => "clip",
            Self::Machine => "state machine",
            Self::Sound => "sound",
            Self::Font => "font",
            Self::Script => "script",
            Self::Shader => "shader",
            Self::Table => "table",
        }
    }
}

/// Cheap to clone: the content is shared until it is changed.
#[derive(Clone, Debug, PartialEq)]
pub enum Asset {
    Scene(Arc<Scene>),
    TileSet(Arc<TileSet>),
    Image(Image),
    Model(Model),
    Material(Arc<Material>),
    Clip(Arc<Animation>),
    Machine(Arc<Machine>),
    Blob(Blob),
}

impl Asset {
    pub fn kind(&self) -> AssetKind {
        match self {
            Self::Scene(_) => AssetKind::Scene,
            Self::TileSet(_) => AssetKind::TileSet,
            Self::Image(_) => AssetKind::Image,
            Self::Model(_) => AssetKind::Model,
            Self::Material(_) => AssetKind::Material,
            Self::Clip(_) => AssetKind::Clip,
            Self::Machine(_) => AssetKind::Machine,
            Self::Blob(blob) => blob.kind(),
        }
    }

    /// What the designer calls it.
    pub fn name<'a>(&'a self, path: &'a AssetPath) -> &'a str {
        match self {
            Self::Scene(scene) => &scene.properties.name,
            Self::TileSet(set) => &set.name,
            Self::Material(material) if !material.name.is_empty() => &material.name,
            Self::Clip(clip) if !clip.name.is_empty() => &clip.name,
            Self::Machine(machine) if !machine.name.is_empty() => &machine.name,
            _ => path.stem(),
        }
    }
}
