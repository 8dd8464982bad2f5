//! What a project uses, as the visitor finds it: which assets, and which names.

use super::visitor::{Reference, Visitor};
use crate::assets::{Asset, Machine};
use crate::base::AssetPath;
use crate::components::Agent;
use crate::project::{Document, Patch};
use crate::scene::FieldKind;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Calls `found` with each reference of the wanted kinds in an asset.
pub(crate) fn each_reference(
    document: &Document,
    asset: &Asset,
    wanted: impl Fn(&FieldKind) -> bool,
    mut found: impl FnMut(Reference),
) {
    let mut look = |reference: Reference| {
        found(reference);
        None
    };
    Visitor::new(document.registry(), &wanted, &mut look).asset(asset);
}

/// Passes the settings and every asset through a visitor.
pub(crate) fn rewrite(document: &mut Document, visitor: &mut Visitor) {
    let mut settings = document.settings().clone();
    visitor.settings(&mut settings);
    let mut patches = Vec::new();
    for (path, asset) in document.assets() {
        if let Some(changed) = visitor.asset(asset) {
            patches.push(Patch::put_asset(path, changed));
        }
    }
    if settings != *document.settings() {
        patches.push(Patch::Settings(Arc::new(settings)));
    }
    for patch in &mut patches {
        document.apply(patch);
    }
}

/// The assets that an asset refers to directly. Those that it names by their paths need not exist.
pub(crate) fn referenced_assets(document: &Document, asset: &Asset) -> BTreeSet<AssetPath> {
    let mut paths = BTreeSet::new();
    let is_asset = |kind: &FieldKind| matches!(kind, FieldKind::Asset(_) | FieldKind::AssetName(_));
    each_reference(document, asset, is_asset, |reference| match reference.kind {
        FieldKind::AssetName(kind) => paths.extend(document.named(*kind, reference.name).cloned()),
        _ => paths.extend(AssetPath::try_from(reference.name.to_owned())),
    });
    paths
}

/// What is referred to, and is not there.
pub(crate) fn missing_assets(document: &Document) -> BTreeSet<AssetPath> {
    let settings = document.settings();
    let in_settings = [
        &settings.start_scene,
        &settings.network_scene,
        &settings.icon,
        &settings.theme,
    ];
    let listed = settings.fonts.iter().chain(&settings.languages);
    let mut wanted: BTreeSet<AssetPath> = listed.chain(in_settings).flatten().cloned().collect();
    for (_, asset) in document.assets() {
        wanted.extend(referenced_assets(document, asset));
    }
    wanted.retain(|path| document.locate(path).is_none() && document.damage_of(path).is_none());
    wanted
}

/// The names in use for a kind of field that has no list of its own: variables, parameters, messages, buses or slots.
pub(crate) fn names_in_use(document: &Document, kind: &FieldKind) -> BTreeSet<String> {
    let mut names = match kind {
        FieldKind::Variable => variables(document),
        FieldKind::Parameter => parameters(document),
        _ => named_in_assets(document, kind),
    };
    if *kind == FieldKind::Message && !named_in_assets(document, &FieldKind::Slot).is_empty() {
        names.extend(["save_failed", "load_failed"].map(String::from));
    }
    if *kind == FieldKind::Bus {
        names.extend(document.settings.buses.iter().map(|bus| bus.name.clone()));
    }
    names.remove("");
    names
}

fn named_in_assets(document: &Document, kind: &FieldKind) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (_, asset) in document.assets() {
        each_reference(
            document,
            asset,
            |other| other == kind,
            |reference| {
                names.insert(reference.name.to_owned());
            },
        );
    }
    names
}

/// With those that the engine sets.
fn variables(document: &Document) -> BTreeSet<String> {
    let mut names = named_in_assets(document, &FieldKind::Variable);
    names.extend(document.settings.lasting.iter().cloned());
    names.extend(named_in_assets(document, &FieldKind::Declared));
    let of_scenes = document.scenes().flat_map(|(_, scene)| &scene.properties.variables);
    let declared = of_scenes.chain(&document.settings.variables);
    names.extend(declared.map(|declared| declared.name.clone()));
    let of_engine = engine_variables(document).into_iter();
    names.extend(of_engine.filter(|name| !name.ends_with('#')));
    let players = document.player_count();
    if players > 1 {
        // A # stands for a player's number.
        let mut stems: Vec<String> = names
            .iter()
            .filter_map(|name| name.strip_suffix('#'))
            .map(String::from)
            .collect();
        stems.push("player_".into());
        for player in 1..=players {
            names.extend(stems.iter().map(|stem| format!("{stem}{player}")));
        }
    }
    names
}

/// Those that the engine sets.
pub(crate) fn engine_variables(document: &Document) -> BTreeSet<String> {
    let slots = named_in_assets(document, &FieldKind::Slot);
    let always = "said speaker portrait choices talking item language hit_part players player_# online network";
    let always = always.split(' ').map(String::from);
    slots.iter().map(|slot| format!("saved_{slot}")).chain(always).collect()
}

/// What a condition can read: variables, input actions, and what characters and agents tell.
fn parameters(document: &Document) -> BTreeSet<String> {
    let mut names = variables(document);
    names.extend(document.settings.actions.iter().map(|action| action.name.clone()));
    names.extend(Machine::PARAMETERS.map(String::from));
    let has_agents = document
        .scenes()
        .any(|(_, scene)| scene.entities().any(|entity| entity.has::<Agent>()));
    if has_agents {
        names.extend(Machine::SENSES.map(String::from));
    }
    names
}

/// Whether a condition on this name reads something other than an input action.
pub(crate) fn hides_action(document: &Document, name: &str) -> bool {
    Machine::PARAMETERS.contains(&name) || names_in_use(document, &FieldKind::Variable).contains(name)
}
