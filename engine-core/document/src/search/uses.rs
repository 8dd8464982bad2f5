//! Where assets are used, and which are used nowhere.

use super::{Match, field_place};
use crate::assets::Asset;
use crate::base::{AssetKind, AssetPath, names};
use crate::project::Document;
use crate::references::{Reference, Visitor, each_reference};
use crate::scene::FieldKind;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// A script is a component too, and so may be named as one.
pub(super) fn may_name_an_asset(kind: &FieldKind) -> bool {
    matches!(
        kind,
        FieldKind::Asset(_) | FieldKind::AssetName(_) | FieldKind::Component
    )
}

/// Tells which assets a reference means. It remembers names, since looking one up goes through the whole project.
pub(super) struct Resolver<'a> {
    document: &'a Document,
    by_name: BTreeMap<(AssetKind, String), Vec<AssetPath>>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Self {
            document,
            by_name: BTreeMap::new(),
        }
    }

    /// A path need not exist.
    pub(super) fn resolve(&mut self, reference: Reference) -> Vec<AssetPath> {
        let document = self.document;
        let name = reference.name;
        match reference.kind {
            // A clip blends only with those that its Animator lists, and that list is the use.
            FieldKind::AssetName(AssetKind::Clip) if reference.scope.line.is_none() => Vec::new(),
            FieldKind::AssetName(kind) => {
                let known = self.by_name.entry((*kind, name.to_owned()));
                known.or_insert_with(|| called(document, *kind, name)).clone()
            }
            FieldKind::Component => {
                let code = document.registry().named(name);
                let code = code.filter(|known| AssetKind::of(&known.name).is_some());
                Vec::from_iter(code.and_then(|known| AssetPath::try_from(known.name.clone()).ok()))
            }
            _ => match AssetPath::try_from(name.to_owned()) {
                Ok(path) => vec![document.locate(&path).map_or(&path, |(found, _)| found).clone()],
                Err(_) => Vec::new(),
            },
        }
    }
}

/// Which of several clips of one name a script plays depends on the entity that it runs on, so it may be any.
fn called(document: &Document, kind: AssetKind, name: &str) -> Vec<AssetPath> {
    let mut found = BTreeSet::from_iter(document.named(kind, name));
    if kind == AssetKind::Clip {
        let is_namesake = |path: &&AssetPath| document.clip(path).is_some_and(|clip| names::same(&clip.name, name));
        found.extend(document.paths(kind).filter(is_namesake));
    }
    found.into_iter().cloned().collect()
}

/// What a reference is for, where no field's name says that.
fn role(kind: &FieldKind) -> &'static str {
    match kind {
        FieldKind::Asset(AssetKind::Scene) => "prefab",
        FieldKind::Asset(kind) | FieldKind::AssetName(kind) => kind.noun(),
        _ => "component",
    }
}

fn place_of(owner: &str, reference: Reference) -> String {
    let scope = reference.scope;
    if scope.component.is_empty() {
        field_place(owner, role(reference.kind), "")
    } else {
        field_place(owner, scope.component, scope.field)
    }
}

/// Every place outside some assets that refers to one of them.
pub(crate) fn uses_of(document: &Document, used: &BTreeSet<AssetPath>) -> Vec<Match> {
    let mut resolver = Resolver::new(document);
    let mut found = Vec::new();
    let mut note = |reference: Reference, make: &dyn Fn() -> Match| {
        if resolver.resolve(reference).iter().any(|path| used.contains(path)) {
            found.push(make());
        }
    };

    let mut in_settings = |reference: Reference| {
        let place = || match reference.scope.field {
            "" => "stamps".to_owned(),
            field => field.to_owned(),
        };
        note(reference, &|| Match::new(None, place()));
        None
    };
    Visitor::new(document.registry(), &may_name_an_asset, &mut in_settings).settings(&mut document.settings().clone());

    for (path, asset) in document.assets().filter(|(path, _)| !used.contains(path)) {
        let Asset::Scene(scene) = asset else {
            each_reference(document, asset, may_name_an_asset, |reference| {
                note(reference, &|| match reference.scope.line {
                    Some(line) => Match::in_line(path, line),
                    None => Match::new(Some(path), place_of("", reference)),
                });
            });
            continue;
        };
        for entity in scene.entities() {
            let mut in_entity = |reference: Reference| {
                note(reference, &|| {
                    Match::in_entity(path, entity.id, place_of(&entity.name, reference))
                });
                None
            };
            Visitor::new(document.registry(), &may_name_an_asset, &mut in_entity).changed_entity(entity);
        }
    }
    found.sort_by(|a, b| (&a.asset, a.line, &a.place).cmp(&(&b.asset, b.line, &b.place)));
    found.dedup();
    found
}

/// The texts in a script or the cells of a table, folded. By any of them, a script may name an asset as it runs.
pub(super) fn texts_in(asset: &Asset) -> Vec<String> {
    let texts = match asset {
        Asset::Blob(blob) if blob.kind() == AssetKind::Script => blob.texts(),
        Asset::Blob(blob) if blob.kind() == AssetKind::Table => {
            blob.table().map(|table| table.rows.concat()).unwrap_or_default()
        }
        // A speaker's portrait is the image of that name.
        Asset::Blob(blob) if blob.kind() == AssetKind::Dialogue => {
            let lines = blob.ink().texts.iter();
            lines
                .map(|(_, line)| crate::assets::Ink::speaker_of(line).0.to_owned())
                .collect()
        }
        _ => Vec::new(),
    };
    // A picture may be named with one of its frames.
    let without_frames = texts
        .iter()
        .map(|text| crate::components::ScreenImage::name_and_frame(text).0);
    texts
        .iter()
        .map(String::as_str)
        .chain(without_frames)
        .map(|text| names::folded(text).collect())
        .collect()
}

/// The assets that have one of those for a name.
pub(super) fn called_by(document: &Document, texts: &HashSet<String>) -> Vec<AssetPath> {
    if texts.is_empty() {
        return Vec::new();
    }
    let is_a_text = |name: &str| texts.contains(&names::folded(name).collect::<String>());
    let is_called = |(path, asset): &(&AssetPath, &Asset)| {
        let forms = [path.as_str(), path.file_name(), path.stem(), asset.name(path)];
        let as_component = || document.registry().get(path.as_str());
        forms.into_iter().any(is_a_text)
            || (asset.kind().is_code() && as_component().is_some_and(|known| is_a_text(&known.label)))
    };
    let assets = document.assets().filter(|(_, asset)| asset.kind() != AssetKind::Link);
    assets.filter(is_called).map(|(path, _)| path.clone()).collect()
}

/// The assets that neither the settings nor any level leads to. One whose name is a text in a script or a cell of a table
/// counts as used.
pub(crate) fn unused_assets(document: &Document) -> BTreeSet<AssetPath> {
    let mut resolver = Resolver::new(document);
    let mut reached = Vec::new();
    let mut in_settings = |reference: Reference| {
        reached.extend(resolver.resolve(reference));
        None
    };
    Visitor::new(document.registry(), &may_name_an_asset, &mut in_settings).settings(&mut document.settings().clone());

    let texts = document.assets().flat_map(|(_, asset)| texts_in(asset));
    reached.extend(called_by(document, &texts.collect()));
    for (path, asset) in document.assets() {
        let is_level = matches!(asset, Asset::Scene(scene) if scene.properties.root.is_none());
        if is_level || document.settings().export_mark_of(path).is_some() {
            reached.push(path.clone());
        }
    }

    let mut unused: BTreeSet<AssetPath> = document.assets.keys().cloned().collect();
    for (link, _) in document.links() {
        unused.remove(link);
    }
    while let Some(path) = reached.pop() {
        if unused.remove(&path) {
            each_reference(document, &document.assets[&path], may_name_an_asset, |reference| {
                reached.extend(resolver.resolve(reference));
            });
        }
    }
    unused
}
