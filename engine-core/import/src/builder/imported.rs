//! What an import is asked for, and what it gives.

use backlot_document::{Asset, AssetPath, Encoding, LinkOptions, Patch, UpAxis};

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Also make a scene that shows a lone picture or model.
    pub scene_for_asset: bool,
    /// Metres for each unit of a model, if not 1, or for GoldSrc an inch.
    pub scale: Option<f32>,
    /// The axis of a model that points up, if not y, or for GoldSrc z.
    pub up: Option<UpAxis>,
    /// How finely the curves of a Quake 3 map are made, if not as usual.
    pub curve_steps: Option<u32>,
    /// That of its text files, if not UTF-8. A byte-order mark goes before it.
    pub encoding: Option<&'static Encoding>,
}

impl Options {
    /// With another's value for each that it lacks.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            scene_for_asset: self.scene_for_asset || other.scene_for_asset,
            scale: self.scale.or(other.scale),
            up: self.up.or(other.up),
            curve_steps: self.curve_steps.or(other.curve_steps),
            encoding: self.encoding.or(other.encoding),
        }
    }
}

impl From<&LinkOptions> for Options {
    fn from(stored: &LinkOptions) -> Self {
        Self {
            scene_for_asset: stored.scene,
            scale: stored.scale,
            up: stored.up,
            curve_steps: stored.curve_steps.map(|steps| steps.clamp(1, 32)),
            encoding: stored
                .encoding
                .as_ref()
                .and_then(|name| Encoding::for_label(name.as_bytes())),
        }
    }
}

impl From<Options> for LinkOptions {
    fn from(options: Options) -> Self {
        Self {
            scene: options.scene_for_asset,
            scale: options.scale,
            up: options.up,
            curve_steps: options.curve_steps,
            encoding: options.encoding.map(|encoding| encoding.name().to_owned()),
        }
    }
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    /// In a project without a start scene, these also make the first scene that.
    pub patches: Vec<Patch>,
    /// The scenes that were made, in the file's order.
    pub scenes: Vec<AssetPath>,
    /// The asset that the file became, if it is no map.
    pub asset: Option<AssetPath>,
    /// Whether the file holds only a skeleton and its clips, which are meant for another skeleton.
    pub is_motion: bool,
    /// What could not be kept.
    pub warnings: Vec<String>,
    /// Whether the file had been imported before, so that the patches bring its assets up to date.
    pub is_an_update: bool,
}

impl Imported {
    /// Takes in an import that was made after it. Prefabs are left out of its scenes, since none of many is the one to show.
    pub fn append(&mut self, later: Self) {
        self.patches.extend(later.patches);
        self.scenes.extend(later.scenes);
        for patch in &self.patches {
            if let Patch::Asset {
                path,
                asset: Some(Asset::Scene(scene)),
            } = patch
                && scene.properties.root.is_some()
            {
                self.scenes.retain(|listed| listed != path);
            }
        }
        self.is_motion = false;
        self.warnings.extend(later.warnings);
        self.asset = self.asset.take().or(later.asset);
    }
}
