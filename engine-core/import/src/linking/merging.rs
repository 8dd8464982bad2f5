//! Imports a source again, and merges what has changed in it with what the designer has changed since.

use super::baseline::{Baseline, hash_of, pack};
use super::frames::follow_frames;
use crate::builder::placing::Identity;
use crate::builder::{Built, FILE_KEY, Imported};
use backlot_document::{
    Asset, AssetPath, Document, FieldKind, ImageSettings, Link, LinkedAsset, Patch, Reference, Rename, Renamed, Result,
    Visitor,
};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Runs the importer on a project that lacks the assets which it is to make anew.
pub(super) type Build<'a> = &'a dyn Fn(&Document, &Identity) -> Result<Built>;

pub(super) struct Merged {
    pub document: Document,
    /// With its new assets and base. Its files are still those of the last import.
    pub link: Link,
    /// Without patches.
    pub imported: Imported,
}

pub(super) fn put(document: &mut Document, path: &AssetPath, asset: Option<Asset>) {
    document.apply(&mut Patch::Asset {
        path: path.clone(),
        asset,
    });
}

pub(super) fn build_anew(project: &Document, identity: &Identity, build: Build) -> Result<Built> {
    let mut without = project.clone();
    for path in identity.replaced.keys() {
        put(&mut without, path, None);
    }
    build(&without, identity)
}

/// Has a link list what an import has made, and keep that as its base.
pub(super) fn take_as_base(link: &mut Link, built: &Built) {
    let shared_before: BTreeSet<_> = link
        .assets
        .values()
        .filter(|old| old.is_shared)
        .map(|old| &old.path)
        .collect();
    let linked = |path: &AssetPath| LinkedAsset {
        path: path.clone(),
        former_path: None,
        hash: built.document.asset(path).and_then(hash_of),
        is_shared: built.placed.shared.contains(path) || shared_before.contains(path),
    };
    link.assets = built
        .placed
        .paths
        .iter()
        .map(|(key, path)| (key.clone(), linked(path)))
        .collect();
    let mut as_imported = built.document.clone();
    for (path, asset) in &built.placed.unchanged {
        put(&mut as_imported, path, Some(asset.clone()));
    }
    link.base = pack(&as_imported, built.placed.paths.values().collect::<BTreeSet<_>>());
}

/// One update of one link.
struct Merging<'a> {
    link: Link,
    baseline: Baseline,
    /// The project, with the copies and the moves that the update needs before it can be merged.
    ours: Document,
    /// The assets that other links hold too, and that this one now has a copy of, each with its old path.
    forked: BTreeMap<AssetPath, AssetPath>,
    build: Build<'a>,
}

/// With `restores`, the assets that the designer has deleted come back.
pub(super) fn merge_in(project: &Document, link: &Link, build: Build, restores: bool) -> Result<Merged> {
    let mut merging = Merging {
        link: link.clone(),
        baseline: Baseline::of(link),
        ours: project.clone(),
        forked: BTreeMap::new(),
        build,
    };
    let mut built = merging.build()?;
    if merging.find_renamed_keys(&built) {
        built = merging.build()?;
    }
    if merging.fork_shared(&built) {
        built = merging.build()?;
    }
    merging.follow_new_endings(&built);
    Ok(merging.finish(built, restores))
}

impl Merging<'_> {
    fn build(&self) -> Result<Built> {
        let mut identity = Identity::new(self.link.id);
        identity.ids.clone_from(&self.link.ids);
        for (key, LinkedAsset { path, .. }) in &self.link.assets {
            identity.paths.insert(key.clone(), path.clone());
            identity
                .replaced
                .extend(self.ours.asset(path).map(|asset| (path.clone(), asset.clone())));
        }
        build_anew(&self.ours, &identity, self.build)
    }

    /// As it was imported, with the names that all that it refers to has now.
    fn base_of(&self, linked: &LinkedAsset, theirs: Option<&Asset>) -> Option<Asset> {
        let mut asset = self.baseline.asset(linked, [self.ours.asset(&linked.path), theirs])?;
        let moved: BTreeMap<&str, &AssetPath> = self
            .link
            .assets
            .values()
            .filter_map(|other| {
                let now = self.forked.get(&other.path).unwrap_or(&other.path);
                Some((other.former_path.as_ref()?.as_str(), now))
            })
            .collect();
        let registry = self.ours.registry();
        let mut present_path = |reference: Reference| Some(Value::from(moved.get(reference.name)?.as_str()));
        let is_path = |kind: &FieldKind| matches!(kind, FieldKind::Asset(_));
        asset = Visitor::new(registry, &is_path, &mut present_path)
            .asset(&asset)
            .unwrap_or(asset);

        let later = self
            .ours
            .settings()
            .renames
            .iter()
            .skip(self.baseline.renames)
            .map(|past| &past.rename);
        for rename in later.filter(|rename| matches!(rename.of, Renamed::Component | Renamed::Field { .. })) {
            let mut replace = |reference: Reference| rename.replacement(reference);
            asset = Visitor::new(registry, &|kind| rename.concerns(kind), &mut replace)
                .asset(&asset)
                .unwrap_or(asset);
        }
        Some(asset)
    }

    /// Takes an asset that the source has dropped for a new one that differs only in its name. Returns whether there is any.
    fn find_renamed_keys(&mut self, built: &Built) -> bool {
        let mut new: Vec<_> = built
            .placed
            .paths
            .iter()
            .filter(|(key, _)| !self.link.assets.contains_key(*key))
            .collect();
        let mut renamed = Vec::new();
        for (old_key, linked) in self
            .link
            .assets
            .iter()
            .filter(|(key, _)| !built.placed.paths.contains_key(*key))
        {
            let Some(old) = self.base_of(linked, None) else {
                continue;
            };
            let is_it = |path: &AssetPath| built.document.asset(path).is_some_and(|new| is_namesake(&old, new));
            if let Some(index) = new.iter().position(|(_, path)| is_it(path)) {
                renamed.push((old_key.clone(), new.remove(index).0.clone()));
            }
        }
        for (old_key, new_key) in &renamed {
            let linked = self.link.assets.remove(old_key);
            self.link.assets.extend(linked.map(|linked| (new_key.clone(), linked)));
        }
        !renamed.is_empty()
    }

    /// The models of a kit share a material that is equal in each. Once it changes in one, that model gets a copy. Returns
    /// whether it has got any.
    fn fork_shared(&mut self, built: &Built) -> bool {
        for (key, linked) in self.link.assets.clone() {
            // Several sources may name one file.
            let is_a_file = key.starts_with(FILE_KEY);
            let others = self.ours.links().filter(|(_, other)| other.id != self.link.id);
            let is_shared = others
                .flat_map(|(_, other)| &other.assets)
                .any(|(other_key, other)| other.path == linked.path && !(is_a_file && *other_key == key));
            let theirs = built.document.asset(&linked.path);
            if !is_shared || theirs.is_none() || self.base_of(&linked, theirs).as_ref() == theirs {
                continue;
            }
            let Some(mut ours) = self.ours.asset(&linked.path).cloned() else {
                continue;
            };
            let old = &linked.path;
            let stem = self.link.source_name().split('.').next().unwrap_or_default();
            let name = format!("{stem} {}", ours.name(old));
            let copy = self.ours.free_path(old.folder(), &name, old.ending());
            if let Asset::Material(material) = &mut ours {
                Arc::make_mut(material).name = name;
            }
            put(&mut self.ours, &copy, Some(ours));
            self.forked.insert(copy.clone(), old.clone());
            let former_path = linked.former_path.clone().or(Some(old.clone()));
            self.link.assets.insert(
                key,
                LinkedAsset {
                    path: copy,
                    former_path,
                    is_shared: false,
                    ..linked
                },
            );
        }
        !self.forked.is_empty()
    }

    /// An asset whose source is now of another format has another path, which all its uses follow.
    fn follow_new_endings(&mut self, built: &Built) {
        for (key, linked) in &mut self.link.assets {
            let Some(new) = built
                .placed
                .paths
                .get(key)
                .filter(|new| new.ending() != linked.path.ending())
            else {
                continue;
            };
            let before = self.ours.clone();
            put(&mut self.ours, &linked.path, None);
            put(&mut self.ours, new, before.asset(&linked.path).cloned());
            self.ours.follow(
                &Rename::new(Renamed::Asset, linked.path.as_str(), new.as_str()),
                &before,
            );
            let old = std::mem::replace(&mut linked.path, new.clone());
            linked.former_path.get_or_insert(old);
        }
    }

    fn finish(mut self, mut built: Built, restores: bool) -> Merged {
        let mut base = self.ours.clone();
        let mut theirs = self.ours.clone();
        theirs.apply(&mut Patch::Settings(Arc::new(built.document.settings().clone())));
        let made: BTreeSet<&AssetPath> = built.placed.paths.values().collect();
        for path in &made {
            put(&mut theirs, path, built.document.asset(path).cloned());
        }
        // Each with whether the designer has left it as it was.
        let mut dropped = BTreeMap::new();
        for linked in self.link.assets.values() {
            let path = &linked.path;
            let mut old = self.base_of(linked, built.document.asset(path));
            // Other maps add frames to it too, and the new import has those.
            if built.placed.inherited.contains(path)
                && let (Some(Asset::Image(old)), Some(ours)) = (&mut old, self.ours.image(path))
            {
                *old = old.with_settings(ImageSettings {
                    transparent: old.settings().transparent,
                    ..ours.settings().clone()
                });
            }
            if !made.contains(path) {
                dropped.insert(path.clone(), !linked.is_shared && old.as_ref() == self.ours.asset(path));
            } else if !restores || self.ours.asset(path).is_some() {
                put(&mut base, path, old);
            }
        }

        let (mut document, notes) = Document::merge(&base, &self.ours, &theirs);
        built.imported.warnings.extend(notes);
        let unfollowed = follow_frames(&mut document, &self.ours, &theirs, &made);
        built.imported.warnings.extend(unfollowed);
        self.link
            .dropped
            .retain(|path| document.asset(path).is_some() && !made.contains(path));
        let still_used = delete_unused(&mut document, &self.link, dropped);
        self.link.dropped.extend(still_used);
        take_as_base(&mut self.link, &built);
        built.imported.patches.clear();
        Merged {
            document,
            link: self.link,
            imported: built.imported,
        }
    }
}

/// Whether two assets differ at most in their names.
fn is_namesake(old: &Asset, new: &Asset) -> bool {
    match (old, new) {
        (Asset::Clip(old), Asset::Clip(new)) => old.tracks == new.tracks,
        (Asset::Material(old), Asset::Material(new)) => {
            **old
                == backlot_document::Material {
                    name: old.name.clone(),
                    ..(**new).clone()
                }
        }
        (Asset::TileSet(old), Asset::TileSet(new)) => old.image.is_some() && old.image == new.image,
        (Asset::Image(old), Asset::Image(new)) => old.key() == new.key(),
        _ => false,
    }
}

/// Deletes the `dropped` assets that are as they were imported, and that nothing needs. Returns those that are in use.
fn delete_unused(document: &mut Document, link: &Link, mut dropped: BTreeMap<AssetPath, bool>) -> BTreeSet<AssetPath> {
    let others: Vec<_> = document.links().filter(|(_, other)| other.id != link.id).collect();
    dropped.retain(|path, _| document.asset(path).is_some() && !others.iter().any(|(_, other)| other.holds(path)));
    if dropped.is_empty() {
        return BTreeSet::new();
    }
    let settings = document.settings();
    let named = [&settings.start_scene, &settings.network_scene, &settings.icon];
    let mut open: Vec<AssetPath> = named.into_iter().flatten().cloned().collect();
    for (_, asset) in document.assets().filter(|(path, _)| dropped.get(*path) != Some(&true)) {
        open.extend(document.references(asset));
    }
    let mut used = BTreeSet::new();
    while let Some(path) = open.pop() {
        if dropped.remove(&path).is_some() {
            open.extend(
                document
                    .asset(&path)
                    .map(|asset| document.references(asset))
                    .unwrap_or_default(),
            );
            used.insert(path);
        }
    }
    for (path, _) in dropped.iter().filter(|(_, is_unchanged)| **is_unchanged) {
        put(document, path, None);
    }
    used
}
