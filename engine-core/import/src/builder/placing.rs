//! Gives each imported asset its path: the one that it had in the last import, that of an equal asset, or a free one.

use super::Builder;
use backlot_document::{Asset, AssetKind, AssetPath, Id, Image, NewIds};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// What an earlier import of the same source has settled. Keys are what the source knows things by.
#[derive(Clone)]
pub(crate) struct Identity {
    /// The ids of entities come from it.
    pub link: Id,
    pub paths: BTreeMap<String, AssetPath>,
    /// Those that go before the ids from `link`.
    pub ids: BTreeMap<String, Id>,
    /// The assets that are taken out of the project for the import to make anew, as they are now. One that has no key is
    /// taken for the asset that would get its path.
    pub replaced: BTreeMap<AssetPath, Asset>,
    /// The assets that other imports have made of whole files.
    pub files: BTreeMap<PathBuf, AssetPath>,
}

impl Identity {
    pub(crate) fn new(link: Id) -> Self {
        Self {
            link,
            paths: BTreeMap::new(),
            ids: BTreeMap::new(),
            replaced: BTreeMap::new(),
            files: BTreeMap::new(),
        }
    }
}

/// What an import has come to.
#[derive(Default)]
pub(crate) struct Placed {
    pub paths: BTreeMap<String, AssetPath>,
    /// The assets that the project had already.
    pub shared: BTreeSet<AssetPath>,
    /// Those of them that the designer may have changed, as the source has them.
    pub unchanged: BTreeMap<AssetPath, Asset>,
    /// The images whose frames and clips began as the project had them.
    pub inherited: BTreeSet<AssetPath>,
    pub ids: BTreeMap<String, Id>,
}

/// An asset that has no path yet.
pub(super) struct Wanted<'a> {
    pub key: String,
    /// For its file.
    pub name: &'a str,
    pub ending: &'a str,
    pub asset: Asset,
    /// An asset of the project that would do as well.
    pub equal: Option<AssetPath>,
}

pub(crate) fn key_of(kind: AssetKind, name: &str) -> String {
    format!("{} {name}", kind.noun())
}

impl Builder<'_> {
    /// Those of one key are told apart by their order.
    fn free_key(&self, key: &str) -> String {
        let numbered = (2..).map(|number| format!("{key} #{number}"));
        let mut keys = std::iter::once(key.to_owned()).chain(numbered);
        keys.find(|key| !self.placed.paths.contains_key(key))
            .unwrap_or_default()
    }

    /// Where the next asset with this key was last time, or would have been, with what is there now.
    pub(super) fn predecessor(&self, key: &str, usual: &AssetPath) -> Option<(&AssetPath, Option<&Asset>)> {
        let Identity { paths, replaced, .. } = self.identity;
        let path = match paths.get(&self.free_key(key)) {
            Some(path) => path,
            None if paths.values().all(|path| path != usual) => replaced.get_key_value(usual)?.0,
            None => return None,
        };
        // Two that were equal, and so one asset, may differ by now.
        let is_free = self.document.asset(path).is_none();
        is_free.then(|| (path, replaced.get(path)))
    }

    /// A name that no other asset of its kind has. One that got a number last time keeps that.
    pub(super) fn free_name(&self, key: &str, kind: AssetKind, wanted: &str) -> String {
        let usual = AssetPath::for_name(kind.folder(), wanted, kind.endings()[0]);
        if let Some((path, Some(asset))) = self.predecessor(key, &usual)
            && let Some(rest) = asset.name(path).strip_prefix(wanted)
            && (rest.is_empty()
                || rest
                    .strip_prefix(' ')
                    .is_some_and(|number| number.parse::<u32>().is_ok()))
        {
            return asset.name(path).to_owned();
        }
        self.document.free_name(kind, wanted)
    }

    /// A path that no other asset has, be that there, missing or yet to be made anew.
    pub(super) fn free_path(&self, kind: AssetKind, name: &str, ending: &str) -> AssetPath {
        let first = AssetPath::for_name(kind.folder(), name, ending);
        // Leaves room for the number.
        let stem: String = first.stem().chars().take(36).collect();
        let numbered = (2..).map(|number| AssetPath::for_name(kind.folder(), &format!("{stem} {number}"), ending));
        let is_free = |path: &AssetPath| {
            let mut held = self.identity.paths.values().chain(self.identity.replaced.keys());
            self.document.asset(path).is_none()
                && self.document.damage_of(path).is_none()
                && !held.any(|other| backlot_document::same_name(other.as_str(), path.as_str()))
                && !(kind == AssetKind::Image && self.missing.holds(path, self.project))
        };
        std::iter::once(first.clone())
            .chain(numbered)
            .find(is_free)
            .unwrap_or(first)
    }

    pub(super) fn place(&mut self, wanted: Wanted) -> AssetPath {
        let Wanted {
            key,
            name,
            ending,
            mut asset,
            equal,
        } = wanted;
        if let Some(equal) = &equal
            && self.placed.paths.get(&key) == Some(equal)
        {
            return equal.clone();
        }
        let kind = asset.kind();
        let usual = AssetPath::for_name(kind.folder(), name, ending);
        let predecessor = self
            .predecessor(&key, &usual)
            .filter(|(path, _)| path.ending() == ending);
        let path = match (predecessor, equal) {
            (Some((path, old)), _) => {
                let path = path.clone();
                if inherit(&key, &mut asset, old) {
                    self.placed.inherited.insert(path.clone());
                }
                self.put(&path, asset);
                path
            }
            (None, Some(equal)) => {
                if self.project.asset(&equal).is_some() {
                    self.placed.shared.insert(equal.clone());
                }
                equal
            }
            (None, None) => {
                let path = self.free_path(kind, name, ending);
                self.put(&path, asset);
                path
            }
        };
        self.placed.paths.insert(self.free_key(&key), path.clone());
        path
    }

    /// Uses an asset of the project as it is, in place of what the source has.
    pub(super) fn share(&mut self, key: String, path: AssetPath, mut source: Asset) -> AssetPath {
        source.identify(&mut NewIds::Derived);
        self.placed.shared.insert(path.clone());
        self.placed.unchanged.insert(path.clone(), source);
        self.placed.paths.insert(key, path.clone());
        path
    }

    /// Keeps the asset that the last import made for a key, in place of one that cannot be read now.
    pub(super) fn keep(&mut self, key: &str) -> Option<AssetPath> {
        let path = self.identity.paths.get(key)?.clone();
        if self.document.asset(&path).is_none() {
            self.put(&path, self.identity.replaced.get(&path)?.clone());
        }
        self.placed.paths.insert(key.to_owned(), path.clone());
        Some(path)
    }
}

/// Takes over what the source has no say in. Returns whether that is an image's frames.
fn inherit(key: &str, new: &mut Asset, old: Option<&Asset>) -> bool {
    match (new, old) {
        (Asset::Scene(new), Some(Asset::Scene(old))) => std::sync::Arc::make_mut(new).properties.id = Some(old.id()),
        // Sprites know frames by their numbers, so those that were cut from a plain picture stay as they are.
        (Asset::Image(new), Some(Asset::Image(old)))
            if !is_sliced(new) && (key.starts_with(super::FILE_KEY) || old.settings().clips.is_empty()) =>
        {
            let mut settings = old.settings().clone();
            settings.transparent = new.settings().transparent;
            *new = new.with_settings(settings);
            return true;
        }
        _ => {}
    }
    false
}

fn is_sliced(image: &Image) -> bool {
    image.settings().grid.is_some() || !image.settings().frames.is_empty()
}
