//! Makes all that uses one asset use another.

use super::follow::name_for;
use crate::base::{AssetKind, AssetPath};
use crate::project::{Document, Patch};
use crate::references::{Reference, Visitor, rewrite};
use crate::scene::FieldKind;
use serde_json::Value;
use std::collections::BTreeMap;

/// The project with each key's uses leading to its value. Those assets themselves stay as they are, so that a new prefab
/// may be built on the old one.
pub(crate) fn replaced(before: &Document, replacements: &BTreeMap<AssetPath, AssetPath>) -> Document {
    let mut replace = |reference: Reference| match reference.kind {
        // A clip blends with those of its own Animator, whatever else has that name.
        FieldKind::AssetName(AssetKind::Clip) if reference.scope.line.is_none() => None,
        FieldKind::AssetName(kind) => {
            let old = before.named(*kind, reference.name)?;
            name_for(before, replacements.get(old)?, old, reference.name)
        }
        _ => {
            let (old, _) = before.locate(&AssetPath::try_from(reference.name.to_owned()).ok()?)?;
            Some(Value::from(replacements.get(old)?.as_str()))
        }
    };
    let is_asset = |kind: &FieldKind| matches!(kind, FieldKind::Asset(_) | FieldKind::AssetName(_));
    let mut after = before.clone();
    rewrite(
        &mut after,
        &mut Visitor::new(before.registry(), &is_asset, &mut replace),
    );
    for path in replacements.keys().chain(replacements.values()) {
        if let Some(asset) = before.assets.get(path) {
            after.apply(&mut Patch::put_asset(path, asset.clone()));
        }
    }
    after
}
