//! Makes a link for an asset that has none: one that was put into the project's folder, or imported by the first release.

use super::merging::{Build, build_anew, take_as_base};
use crate::builder::placing::{Identity, key_of};
use backlot_document::{AssetKind, AssetPath, Document, Link, Result};
use std::collections::{BTreeMap, BTreeSet};

/// The asset, the prefab that was made of it, and all that those use, unless another import has made them.
fn related(project: &Document, asset: &AssetPath, name: &str) -> BTreeSet<AssetPath> {
    let prefab = AssetPath::for_name(AssetKind::Scene.folder(), name, AssetKind::Scene.endings()[0]);
    let shows_it = project
        .asset(&prefab)
        .is_some_and(|scene| project.references(scene).contains(asset));
    let is_prefab = project
        .scene(&prefab)
        .is_some_and(|scene| scene.properties.root.is_some());
    let mut open = vec![asset.clone()];
    if shows_it && is_prefab {
        open.push(prefab);
    }
    let mut found = BTreeSet::new();
    while let Some(path) = open.pop() {
        if let Some(asset) = project.asset(&path)
            && project.link_of(&path).is_none()
            && found.insert(path)
        {
            open.extend(project.references(asset));
        }
    }
    found
}

/// Fills a new link, as if its source had made the assets that are there. `build` imports the asset as it was before it
/// changed, from a file with this `name`.
pub(super) fn adopt_model(
    project: &Document,
    link: &mut Link,
    model: &AssetPath,
    name: &str,
    build: Build,
) -> Result<()> {
    let mut identity = Identity::new(link.id);
    identity.paths.insert(key_of(AssetKind::Model, name), model.clone());
    for path in related(project, model, name) {
        identity
            .replaced
            .extend(project.asset(&path).map(|asset| (path, asset.clone())));
    }
    let first = build_anew(project, &identity, build)?;

    // The entities that are there keep their ids, since instances override them by those.
    let mut ids = BTreeMap::new();
    for path in first.placed.paths.values() {
        let (Some(new), Some(old)) = (first.document.scene(path), project.scene(path)) else {
            continue;
        };
        for (key, id) in &first.placed.ids {
            let known = match new.get(*id) {
                Some(_) if new.properties.root == Some(*id) => old.properties.root,
                Some(entity) => old.find(&entity.name).map(|entity| entity.id),
                None => None,
            };
            ids.extend(known.map(|known| (key.clone(), known)));
        }
    }
    identity.ids = ids;
    let built = build_anew(project, &identity, build)?;
    link.ids = identity.ids;
    take_as_base(link, &built);
    link.assets.retain(|_, linked| project.asset(&linked.path).is_some());
    Ok(())
}
