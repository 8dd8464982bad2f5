//! An asset of any kind: the scenes, images, sounds and all else that a project is made of.

use super::animation::{Animation, Machine};
use super::blob::Blob;
use super::language::Language;
use super::link::Link;
use super::material::Material;
use super::model::Model;
use super::picture::Image;
use super::rule_group::RuleGroup;
use super::theme::Theme;
use super::tile_sets::TileSet;
use crate::base::{AssetKind, AssetPath};
use crate::scene::Scene;
use std::sync::Arc;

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
    RuleGroup(Arc<RuleGroup>),
    Theme(Arc<Theme>),
    Language(Arc<Language>),
    Link(Arc<Link>),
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
            Self::RuleGroup(_) => AssetKind::RuleGroup,
            Self::Theme(_) => AssetKind::Theme,
            Self::Language(_) => AssetKind::Language,
            Self::Link(_) => AssetKind::Link,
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
