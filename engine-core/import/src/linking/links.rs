//! Making links, and what can be told from one alone.

use crate::builder::Options;
use crate::models;
use backlot_document::{AssetKind, AssetPath, Document, Id, Link};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

/// A hash of all the files of a source.
pub(super) fn version(hashes: impl IntoIterator<Item = Option<Id>>) -> Id {
    let mut hashes: Vec<String> = hashes.into_iter().flatten().map(String::from).collect();
    hashes.sort();
    Id::of(&hashes.concat())
}

pub(super) fn empty_link(id: Id, source: String, options: Options) -> Link {
    Link {
        id,
        source,
        options: options.into(),
        files: BTreeMap::new(),
        saved: 0,
        earlier: Vec::new(),
        assets: BTreeMap::new(),
        dropped: BTreeSet::new(),
        ids: BTreeMap::new(),
        base: Arc::default(),
    }
}

/// Where a link is stored. Its id tells sources of one name apart.
pub(super) fn path_of(document: &Document, link: &Link) -> AssetPath {
    if let Some((path, _)) = document.links().find(|(_, known)| known.id == link.id) {
        return path.clone();
    }
    let stem: String = link.source_name().chars().take(24).collect();
    AssetPath::for_name(
        AssetKind::Link.folder(),
        &format!("{stem} {}", link.id),
        AssetKind::Link.endings()[0],
    )
}

/// Whether any of its assets is left.
pub(super) fn is_alive(document: &Document, link: &Link) -> bool {
    link.assets
        .values()
        .any(|linked| document.asset(&linked.path).is_some())
}

/// The same link to another file.
pub(super) fn with_source(old: &Link, source: String) -> Link {
    let mut link = Link { source, ..old.clone() };
    let names = [old, &link].map(|link| link.source_name().to_owned());
    link.assets = old
        .assets
        .iter()
        .map(|(key, linked)| (rekeyed(key.clone(), &names), linked.clone()))
        .collect();
    if let Some(hash) = link.files.remove(&old.source) {
        link.files.insert(link.source.clone(), hash);
    }
    link
}

/// Keys often hold the name of the source. `names` are the old and the new name of its file.
fn rekeyed(key: String, names: &[String; 2]) -> String {
    let stems = names.each_ref().map(|name| models::name_of(Path::new(name)));
    for [old, new] in [names, &stems] {
        if let Some((kind, rest)) = key.split_once(&format!(" {old}"))
            && (rest.is_empty() || rest.starts_with(' '))
        {
            return format!("{kind} {new}{rest}");
        }
    }
    key
}
