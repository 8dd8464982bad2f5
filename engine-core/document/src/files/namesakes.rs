//! A component of a designer's own in format 1 may have a name that a built-in one has taken since. It is renamed as it is
//! read: Loot becomes OwnLoot. The new name follows from the old alone, since git's merge driver sees one file at a time.

use super::notes::Reading;
use crate::assets::Asset;
use crate::base::Id;
use crate::project::{Document, PastRename, Patch, Rename, Renamed, Settings};
use crate::references::{Reference, Visitor};
use crate::scene::{Entity, FieldKind, Registry};
use serde_json::Value;
use std::collections::BTreeSet;

const BUILT_INTO_FORMAT_1: &str = "Transform Transform3d PlayerSlot Agent Mind Platformer TopDown Sprite Flipbook TileLayer \
    AutoTiles DepthSort Shape Tint Parallax Camera Collider Poses Deform Walker Mesh Morph Block \
    Billboard Light Camera3d Environment Collider3d Rules Animator Bone Reach Ragdoll BoneSlider \
    HitBox Path FollowPath Body Mover Joint Fire Health Damage Pickup Checkpoint Switch Door \
    Patrol Navigation Spawner Projectile SceneExit Sound Particles ScreenEffect Monitor Widget \
    ScreenImage ScreenText Bar Button CameraView TouchStick TouchButton";

fn is_taken_since(name: &str) -> bool {
    Registry::built_in().get(name).is_some() && !BUILT_INTO_FORMAT_1.split(' ').any(|old| old == name)
}

fn own_name(name: &str) -> String {
    format!("Own{name}")
}

fn is_a_component(kind: &FieldKind) -> bool {
    *kind == FieldKind::Component
}

/// Which of the names that were taken since mean a designer's component, in a scene of format 1.
#[derive(Default)]
pub(super) enum Namesakes {
    #[default]
    All,
    /// In a later project, a scene without an id comes from an old branch, or someone has written it by hand.
    Only(BTreeSet<String>),
}

impl Namesakes {
    /// Those that the upgrade of a project has renamed.
    pub(super) fn renamed_in(settings: &Settings) -> Self {
        let renames = settings.renames.iter().map(|past| &past.rename);
        let upgrades = renames.filter(|rename| rename.of == Renamed::Component && rename.to == own_name(&rename.from));
        Self::Only(upgrades.map(|rename| rename.from.clone()).collect())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        match self {
            Self::All => is_taken_since(name),
            Self::Only(names) => names.contains(name),
        }
    }

    fn replacement(&self, name: &str) -> Option<Value> {
        self.has(name).then(|| own_name(name).into())
    }

    /// Renames an entity's components, and those that its overrides and rules name. Returns it if it has changed.
    pub(super) fn renamed(&self, entity: &Entity) -> Option<Entity> {
        let mut replace = |reference: Reference| self.replacement(reference.name);
        Visitor::new(Registry::built_in(), &is_a_component, &mut replace).changed_entity(entity)
    }
}

/// Renames their definitions, and notes that for saved games.
pub(super) fn rename_in_settings(settings: &mut Settings) {
    for component in &mut settings.components {
        if is_taken_since(&component.name) {
            let rename = Rename::new(Renamed::Component, &component.name, own_name(&component.name));
            component.name.clone_from(&rename.to);
            let id = Id::of(&rename.to);
            settings.renames.push(PastRename { id, rename });
        }
    }
}

/// Renames them in clips, tile sets and scripts. A script can mean only one that the settings define.
pub(super) fn rename_in_assets(document: &mut Document, reading: &Reading) {
    let defined = Namesakes::renamed_in(document.settings());
    let mut replace = |reference: Reference| match reference.scope.line {
        Some(_) => defined.replacement(reference.name),
        None => Namesakes::All.replacement(reference.name),
    };
    let mut visitor = Visitor::new(document.registry(), &is_a_component, &mut replace);
    let mut patches = Vec::new();
    for (path, asset) in document.assets() {
        if !matches!(asset, Asset::Scene(_))
            && let Some(renamed) = visitor.asset(asset)
        {
            reading.rewrite(path.as_str());
            patches.push(Patch::put_asset(path, renamed));
        }
    }
    for patch in &mut patches {
        document.apply(patch);
    }
}
