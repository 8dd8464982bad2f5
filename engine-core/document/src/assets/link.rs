//! The link between a file of another program and the assets that were imported from it.

use super::model::UpAxis;
use crate::base::{AssetPath, Id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What an import remembers, so that a later version of its source can be merged in. No export holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Link {
    /// The ids of the imported entities come from it.
    pub id: Id,
    /// The file that was imported, from the project's folder where it can be.
    pub source: String,
    #[serde(default)]
    pub options: LinkOptions,
    /// The hash of each file that was read, and null for one that was missing.
    pub files: BTreeMap<String, Option<Id>>,
    /// When the newest of those was saved, in milliseconds since 1970.
    pub saved: u64,
    /// The versions that were imported before this one, each as a hash of all its files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Id>,
    /// By what the source knows each by.
    pub assets: BTreeMap<String, LinkedAsset>,
    /// Those that the source no longer has, and that were still in use.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub dropped: BTreeSet<AssetPath>,
    /// The ids of entities that were imported before there was a link, by what the source knows each by.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ids: BTreeMap<String, Id>,
    /// The assets as they were imported, packed. It is the base of the next merge.
    #[schemars(with = "String")]
    pub base: Arc<str>,
}

/// The options of the import.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LinkOptions {
    /// Whether a lone picture or model gets a scene that shows it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub scene: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up: Option<UpAxis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curve_steps: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LinkedAsset {
    pub path: AssetPath,
    /// Its path in the base, if it has been renamed since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub former_path: Option<AssetPath>,
    /// The hash of the bytes of an image, a model, a sound or a font, which the base leaves out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash: Option<Id>,
    /// Whether the project had it already, so that it is not this import's to delete.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_shared: bool,
}

impl Link {
    pub fn source_name(&self) -> &str {
        self.source.rsplit('/').next().unwrap_or_default()
    }

    pub fn holds(&self, path: &AssetPath) -> bool {
        self.assets.values().any(|asset| asset.path == *path)
    }

    /// The link as it is once some assets have other paths. `None` if that is nothing to it.
    pub(crate) fn after_renames(&self, new_path: impl Fn(&AssetPath) -> Option<AssetPath>) -> Option<Self> {
        let mut link = self.clone();
        for asset in link.assets.values_mut() {
            let Some(new) = new_path(&asset.path) else { continue };
            // A model that was put into the project's folder is its own source.
            if self.source == asset.path.as_str() {
                link.source = new.to_string();
                let hash = link.files.remove(&self.source).flatten();
                link.files.insert(new.to_string(), hash);
            }
            let old = std::mem::replace(&mut asset.path, new);
            asset.former_path.get_or_insert(old);
        }
        link.dropped = self
            .dropped
            .iter()
            .map(|path| new_path(path).unwrap_or_else(|| path.clone()))
            .collect();
        (link != *self).then_some(link)
    }
}
