//! Checks each kind of asset but scenes.

use super::problem::Finding;
use super::values::{check_asset_exists, check_fields};
use crate::assets::{Animation, Asset, Blob, Machine, Material, Model, TileSet};
use crate::base::AssetKind;
use crate::project::Document;

pub(super) fn check_asset(document: &Document, asset: &Asset) -> Vec<Finding> {
    match asset {
        Asset::Scene(_) | Asset::Link(_) => Vec::new(),
        Asset::Material(material) => check_fields::<Material>(document, material),
        Asset::Theme(theme) => check_fields::<crate::assets::Theme>(document, theme),
        Asset::Language(language) if crate::assets::Language::is_a_code(&language.code) => Vec::new(),
        Asset::Language(language) => vec![Finding::new(format!(
            "\"{}\" is no code of a language; give it one such as de or pt-BR",
            language.code
        ))],
        Asset::Model(model) => check_model(document, model),
        Asset::Clip(clip) => check_fields::<Animation>(document, clip),
        Asset::Machine(machine) => check_machine(document, machine),
        Asset::RuleGroup(group) => super::rules::check_rule_group(document, group),
        Asset::TileSet(set) => check_tile_set(document, set),
        Asset::Blob(blob) if blob.kind() == AssetKind::Font => check_bitmap_font(document, blob),
        Asset::Blob(blob) => check_blob(blob).into_iter().collect(),
        Asset::Image(image) => image.fault().map(Finding::new).into_iter().collect(),
    }
}

fn check_model(document: &Document, model: &Model) -> Vec<Finding> {
    let mut findings = check_fields(document, model.settings());
    if let Err(error) = model.content() {
        findings.push(Finding::new(error));
    }
    for (slot, path) in &model.settings().materials {
        if let Some(finding) = check_asset_exists(document, AssetKind::Material, path) {
            findings.push(finding.at(slot));
        }
    }
    findings
}

/// Fonts of outlines are checked by what draws them.
fn check_bitmap_font(document: &Document, file: &Blob) -> Vec<Finding> {
    match file.bitmap_font() {
        None => Vec::new(),
        Some(Err(error)) => vec![Finding::new(error.cause()).at(error.place.clone().unwrap_or_default())],
        Some(Ok(font)) => font
            .pages
            .iter()
            .filter_map(|page| check_asset_exists(document, AssetKind::Image, page))
            .map(|finding| finding.at("Pages"))
            .collect(),
    }
}

/// Scripts and shaders are checked by what compiles them.
fn check_blob(blob: &Blob) -> Option<Finding> {
    match blob.kind() {
        AssetKind::Sound => blob.seconds().err().map(Finding::new),
        AssetKind::Table => blob.table().err().map(|error| Finding::in_line(error.line, error)),
        AssetKind::Script | AssetKind::Shader | AssetKind::Dialogue => {
            blob.encoding_error().map(|error| Finding::in_line(error.line, error))
        }
        _ => None,
    }
}

fn check_tile_set(document: &Document, set: &TileSet) -> Vec<Finding> {
    let mut findings = Vec::new();
    for path in set.images() {
        if let Some(finding) = check_asset_exists(document, AssetKind::Image, path) {
            findings.push(finding.at("Image"));
        }
    }
    if let Some(path) = &set.rule_tiles
        && let Some(finding) = check_asset_exists(document, AssetKind::TileSet, path)
    {
        findings.push(finding.at("Rules"));
    }
    for (number, rule) in (1..).zip(&set.rules) {
        if !rule.is_well_formed() {
            findings
                .push(Finding::new("its pattern is not a square of 1, 3, 5 or 7 cells").at(format!("Rule {number}")));
        }
    }
    if let Some(size) = set.image.as_ref().and_then(|path| document.image(path)?.size())
        && set.grid.count(size).min_element() == 0
    {
        let message = format!("no tile of this size fits on an image of {}×{}", size.x, size.y);
        findings.push(Finding::new(message).at("Tile size"));
    }
    findings
}

fn check_machine(document: &Document, machine: &Machine) -> Vec<Finding> {
    let mut findings = Vec::new();
    for layer in &machine.layers {
        for state in &layer.states {
            if let Some(clip) = &state.clip
                && let Some(finding) = check_asset_exists(document, AssetKind::Clip, clip)
            {
                findings.push(finding.at(&state.name));
            }
        }
        for (index, state) in layer.states.iter().enumerate() {
            if layer.state(&state.name) != Some(index) {
                let message = format!("two states are named \"{}\"; rename one", state.name);
                findings.push(Finding::new(message).at(&layer.name));
            }
        }
        for transition in &layer.transitions {
            for name in transition.from.iter().chain([&transition.to]) {
                if layer.state(name).is_none() {
                    let message = format!("a transition names the state \"{name}\", which is not there");
                    findings.push(Finding::new(message).at(&layer.name));
                }
            }
        }
    }
    findings
}
