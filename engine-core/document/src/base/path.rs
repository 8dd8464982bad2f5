//! The paths of a project's assets and files, and the kind of asset that each one's ending tells.

use super::cause::ParseError;
use super::names;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

pub const PROJECT_FILE: &str = "backlot.json";
/// What the name of a folder of regions' files ends with.
pub(crate) const REGIONS_ENDING: &str = ".tiles";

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

    /// The folder that it is in, unless that is the project's own.
    pub fn parent(&self) -> Option<Self> {
        Some(Self(self.folder().strip_suffix('/')?.into()))
    }

    /// The same file name in another folder, or with `None` in the project's own.
    #[must_use]
    pub fn in_folder(&self, folder: Option<&Self>) -> Self {
        match folder {
            Some(folder) => Self(format!("{folder}/{}", self.file_name()).into()),
            None => Self(self.file_name().into()),
        }
    }

    /// Whether it is a folder itself, or lies anywhere under that.
    pub fn is_within(&self, folder: &Self) -> bool {
        let rest = self.0.strip_prefix(folder.as_str());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// What it becomes when `from` is moved to `to`, if it is within that.
    pub fn moved(&self, from: &Self, to: &Self) -> Option<Self> {
        self.is_within(from)
            .then(|| Self(format!("{to}{}", &self.0[from.0.len()..]).into()))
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
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        let path = text.replace('\\', "/");
        let path = path.trim_start_matches("./");
        let on_a_drive = path.as_bytes().get(1) == Some(&b':');
        if on_a_drive || path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(ParseError::Path(text));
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
    RuleGroup,
    Theme,
    Language,
    /// It tells where other assets came from, and the designer does not see it among them.
    Link,
    Sound,
    Font,
    Script,
    Shader,
    Table,
    Dialogue,
}

impl AssetKind {
    pub(crate) const ALL: [Self; 17] = [
        Self::Link,
        Self::Scene,
        Self::Model,
        Self::Material,
        Self::TileSet,
        Self::Image,
        Self::Clip,
        Self::Machine,
        Self::RuleGroup,
        Self::Sound,
        Self::Font,
        Self::Script,
        Self::Shader,
        Self::Table,
        Self::Dialogue,
        Self::Theme,
        Self::Language,
    ];
    /// The functions with which a script declares a field for an asset.
    pub const DECLARED: [(&str, Self); 5] = [
        ("scene", Self::Scene),
        ("prefab", Self::Scene),
        ("sound", Self::Sound),
        ("clip", Self::Clip),
        ("image", Self::Image),
    ];

    /// Whether such an asset is a [`Blob`](Blob).
    pub fn is_blob(self) -> bool {
        self >= Self::Sound
    }

    /// Whether such an asset is kept as another program saved it.
    pub fn is_foreign(self) -> bool {
        self.is_blob() || matches!(self, Self::Image | Self::Model)
    }

    /// Whether such an asset is a component too.
    pub fn is_component(self) -> bool {
        self.is_code() || self == Self::RuleGroup
    }

    /// Whether such an asset is a text that is compiled.
    pub fn is_code(self) -> bool {
        matches!(self, Self::Script | Self::Shader)
    }

    /// Whether the designer can edit such an asset as text.
    pub fn is_text(self) -> bool {
        self.is_code() || matches!(self, Self::Table | Self::Dialogue)
    }

    /// The file endings of this kind. New files get the first.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Scene => &[".scene.json"],
            Self::Model => &[".glb", ".gltf", ".fbx", ".obj", ".vox", ".bsp", ".mdl"],
            Self::Material => &[".material.json"],
            Self::TileSet => &[".tileset.json"],
            Self::Clip => &[".clip.json"],
            Self::Machine => &[".states.json"],
            Self::RuleGroup => &[".rules.json"],
            Self::Link => &[".link.json"],
            Self::Sound => &[".wav", ".ogg", ".mp3", ".flac"],
            Self::Font => &[".ttf", ".otf", ".font.json"],
            Self::Script => &[".rhai"],
            Self::Shader => &[".wgsl"],
            Self::Table => &[".csv"],
            Self::Dialogue => &[".ink"],
            Self::Theme => &[".theme.json"],
            Self::Language => &[".language.json"],
            Self::Image => &[".png", ".jpg", ".jpeg", ".bmp", ".tga", ".gif"],
        }
    }

    /// The kind that a file name tells, in any letter case, and the ending that told it.
    pub fn of(file: &str) -> Option<(Self, &'static str)> {
        // A game asks this of the names of its components in every tick.
        if !file.contains('.') {
            return None;
        }
        let ends_with = |ending: &str| {
            let end = file.len().checked_sub(ending.len()).and_then(|start| file.get(start..));
            end.is_some_and(|end| end.eq_ignore_ascii_case(ending))
        };
        for kind in Self::ALL {
            if let Some(ending) = kind.endings().iter().find(|ending| ends_with(ending)) {
                return Some((kind, ending));
            }
        }
        None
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
            Self::RuleGroup => "rules/",
            Self::Link => "links/",
            Self::Sound => "sounds/",
            Self::Font => "fonts/",
            Self::Script => "scripts/",
            Self::Shader => "shaders/",
            Self::Table => "tables/",
            Self::Dialogue => "dialogues/",
            Self::Theme => "themes/",
            Self::Language => "languages/",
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
            Self::RuleGroup => "rule group",
            Self::Link => "link",
            Self::Sound => "sound",
            Self::Font => "font",
            Self::Script => "script",
            Self::Shader => "shader",
            Self::Table => "table",
            Self::Dialogue => "dialogue",
            Self::Theme => "theme",
            Self::Language => "language",
        }
    }
}

/// The file that lies beside an image or a model, and holds its settings.
pub(crate) fn settings_file(asset: &AssetPath) -> String {
    format!("{asset}.json")
}

/// The folder, such as `layers.tiles`, that holds a region's file with those of other layers.
pub(crate) fn regions_folder(file: &str) -> Option<&str> {
    let folder = file.rsplitn(3, '/').nth(2)?;
    let is_a_region = folder.ends_with(REGIONS_ENDING) && file.ends_with(".json") && AssetKind::of(file).is_none();
    is_a_region.then_some(folder)
}

pub(crate) fn is_region(file: &str) -> bool {
    regions_folder(file).is_some()
}

/// The asset that a file is, or belongs to. For a region's file it is the folder of such files.
pub(crate) fn owner(file: &str) -> String {
    if let Some(folder) = regions_folder(file) {
        return folder.to_owned();
    }
    if let Some(asset) = file.strip_suffix(".json")
        && let Some((AssetKind::Image | AssetKind::Model, _)) = AssetKind::of(asset)
    {
        return asset.to_owned();
    }
    file.to_owned()
}
