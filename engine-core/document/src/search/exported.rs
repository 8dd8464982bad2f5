//! Which assets an export holds.

use super::uses::{Resolver, called_by, may_name_an_asset, texts_in};
use crate::base::{AssetKind, AssetPath};
use crate::project::Document;
use crate::references::each_reference;
use std::collections::{BTreeSet, HashSet};

/// What the scenes, the tables and the assets that are marked lead to. A script or a table leads to each asset whose name is
/// one of its texts, since a script or an expression may pass those on in any way.
pub(crate) fn needed_assets(document: &Document) -> BTreeSet<AssetPath> {
    let settings = document.settings();
    let is_root = |path: &AssetPath, kind: AssetKind| match kind {
        // Any text may show a table's cell.
        AssetKind::Scene | AssetKind::Table => true,
        AssetKind::Link => false,
        _ => settings.export_mark_of(path).is_some(),
    };
    let roots = document.assets().filter(|(path, asset)| is_root(path, asset.kind()));
    let listed = settings.fonts.iter().chain(&settings.languages);
    let of_settings = listed.chain([&settings.icon, &settings.theme]).flatten();
    let mut open: Vec<AssetPath> = roots.map(|(path, _)| path).chain(of_settings).cloned().collect();
    let mut resolver = Resolver::new(document);
    let mut needed = BTreeSet::new();

    while !open.is_empty() {
        let mut texts = HashSet::new();
        while let Some(path) = open.pop() {
            let Some((path, asset)) = document.locate(&path) else {
                continue;
            };
            if !needed.insert(path.clone()) {
                continue;
            }
            each_reference(document, asset, may_name_an_asset, |reference| {
                open.extend(resolver.resolve(reference));
            });
            if matches!(asset.kind(), AssetKind::Script | AssetKind::Table | AssetKind::Dialogue) {
                texts.extend(texts_in(asset));
            }
        }
        open = called_by(document, &texts);
    }
    needed
}

/// A project without the assets that its game does not need.
pub(crate) fn used_part(document: &Document) -> Document {
    let mut game = document.clone();
    if document.settings().export_all {
        game.assets.retain(|_, asset| asset.kind() != AssetKind::Link);
    } else {
        let needed = needed_assets(document);
        game.assets.retain(|path, _| needed.contains(path));
    }
    game
}
