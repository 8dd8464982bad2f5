//! Checks one entity: its components, what its tracks move, its tiles, and its prefab.

use super::problem::Finding;
use super::values::{check_asset_exists, check_field, check_is_given};
use crate::assets::Track;
use crate::base::AssetKind;
use crate::components::{
    Animator, Body, BodyKind, Collider, ColliderShape, DrawnShape, Environment, Flipbook, Line, MOST_DRAWN_POINTS,
    Mesh, Path, Poses, Rules, Sprite, Traits,
};
use crate::prefab::Prefabs;
use crate::project::Document;
use crate::scene::{Entity, Scene};
use crate::tiles::{Cell, CellRect, Tiles};
use glam::UVec2;
use std::collections::{BTreeSet, HashSet};

/// `scene` has its prefabs expanded.
pub(super) fn check_entity(document: &Document, scene: &Scene, entity: &Entity) -> Vec<Finding> {
    let mut findings = check_components(document, scene, entity);
    for kind in [AssetKind::Script, AssetKind::Shader, AssetKind::RuleGroup] {
        for path in entity.components().iter().filter_map(|component| component.code(kind)) {
            if let Some(finding) = check_asset_exists(document, kind, &path) {
                findings.push(finding.at(&entity.name));
            }
        }
    }
    let mut add = |part: &str, finding: Finding| findings.push(finding.at(place_in(entity, part)));
    if is_a_spare_environment(scene, entity) {
        add(
            "Environment",
            Finding::new("only the first one in the Outliner counts; change that one, or hide it"),
        );
    }
    if entity
        .get::<Collider>()
        .is_some_and(|collider| collider.shape == ColliderShape::Path)
        && !entity.has::<Path>()
    {
        add(
            "Collider",
            Finding::new("its shape is the entity's Path, and there is none; add one, or choose another shape"),
        );
    }
    for message in check_tracks(document, scene, entity) {
        add("Animator", Finding::new(message));
    }
    for rule in entity.get::<Rules>().iter().flat_map(|rules| &rules.rules) {
        if let Some(finding) = super::rules::check_items(rule) {
            add("Rules", finding);
        }
    }
    if let Some(declared) = entity.get::<crate::components::Variables>() {
        for fault in super::variables::declaration_faults(&declared.variables) {
            add("Variables", Finding::new(fault));
        }
    }
    if let Some(finding) = check_mesh(document, scene, entity) {
        add("Mesh", finding);
    }
    if let Some(finding) = check_frames(document, entity) {
        add("Sprite", finding);
    }
    let polygon = entity
        .get::<DrawnShape>()
        .map(|shape| ("Drawn shape", shape.points.len()));
    let line = entity.get::<Line>().map(|line| ("Line", line.points.len()));
    for (part, count) in polygon.into_iter().chain(line) {
        if count > MOST_DRAWN_POINTS {
            let message = format!("it has {count} points, and only {MOST_DRAWN_POINTS} are drawn; split it");
            add(part, Finding::new(message));
        }
    }
    for finding in check_tiles(document, &entity.tiles) {
        add("Tiles", finding);
    }
    findings
}

pub(super) fn place_in(entity: &Entity, part: &str) -> String {
    format!("{} › {part}", entity.name)
}

/// Their values, and whether each can do anything where it is.
fn check_components(document: &Document, scene: &Scene, entity: &Entity) -> Vec<Finding> {
    let registry = document.registry();
    let mut findings = Vec::new();
    for component in entity.components() {
        let Some(descriptor) = registry.get(component.name()) else {
            continue;
        };
        let values = descriptor.complete(component.to_rough_value());
        for field in &descriptor.form.fields {
            for finding in
                check_field(document, Some(scene), field, &values[&field.name]).chain(check_is_given(field, &values))
            {
                findings.push(finding.at(place_in(entity, &format!("{} › {}", descriptor.label, field.label))));
            }
        }
    }
    for component in entity.components() {
        let Some(descriptor) = registry.get(component.name()) else {
            continue;
        };
        let mut add = |message: String| findings.push(Finding::new(message).at(place_in(entity, &descriptor.label)));
        if !descriptor.suits(scene.kind) {
            add(format!("it does nothing in a {} scene; remove it", scene.kind));
        }
        for needed in descriptor.needs(scene.kind) {
            if entity.component(needed).is_none() {
                let label = registry.get(needed).map_or(needed, |needed| &needed.label);
                add(format!("it does nothing without a {label}; add one"));
            }
        }
    }
    findings
}

fn is_a_spare_environment(scene: &Scene, entity: &Entity) -> bool {
    if !entity.has::<Environment>() || entity.hidden {
        return false;
    }
    let first = scene
        .descendants(None)
        .find(|other| other.has::<Environment>() && !scene.is_hidden(other.id));
    first.is_some_and(|first| first.id != entity.id)
}

/// A track whose target has gone is kept, since undoing or a new name may bring that back.
fn check_tracks(document: &Document, scene: &Scene, entity: &Entity) -> BTreeSet<String> {
    let mut messages = BTreeSet::new();
    let Some(animator) = entity.get::<Animator>() else {
        return messages;
    };
    let targets = scene.cast(entity.id);
    for path in document.clips_of(animator) {
        let Some(clip) = document.clip(path) else { continue };
        for track in &clip.tracks {
            let Track {
                target,
                component,
                field,
                ..
            } = &**track;
            let lost = match targets.get(target.as_str()) {
                None => format!("\"{target}\", which is not under it"),
                Some(found) if found.component(component).is_none() => {
                    format!("the {component} of {}, which has none", found.name)
                }
                Some(found) if Traits::of(component).contains(Traits::TRANSFORM) && is_dynamic(found) => {
                    let name = &found.name;
                    messages.insert(format!(
                        "{path} cannot move {name}, which is a dynamic body; make that kinematic"
                    ));
                    continue;
                }
                Some(_) if document.registry().field(component, field).is_none() => {
                    format!("{component} {field}, which is no field")
                }
                Some(_) => continue,
            };
            messages.insert(format!(
                "{path} has keys for {lost}; put that back, or delete the track in the Timeline"
            ));
        }
    }
    messages
}

fn is_dynamic(entity: &Entity) -> bool {
    entity.get::<Body>().is_some_and(|body| body.kind == BodyKind::Dynamic)
}

fn check_mesh(document: &Document, scene: &Scene, entity: &Entity) -> Option<Finding> {
    let mesh = entity.get::<Mesh>().filter(|mesh| !mesh.part.is_empty())?;
    let path = mesh.model.as_ref()?;
    let Some(geometry) = document.model(path)?.content().ok()?.geometry(&mesh.part) else {
        return Some(Finding::new(format!(
            "{path} has no part \"{}\"; choose another",
            mesh.part
        )));
    };
    let joints = &geometry.deformation()?.joints;
    let root = scene.animator_of(entity.id)?;
    let bones = scene.cast(root.id);
    let (name, _) = joints
        .iter()
        .find(|(name, _)| !bones.contains_key(name.as_str()) && name != root.track_name())?;
    Some(Finding::new(format!(
        "its skin needs a bone named \"{name}\", and does not move without it"
    )))
}

fn check_frames(document: &Document, entity: &Entity) -> Option<Finding> {
    let sprite = entity.get::<Sprite>()?;
    let path = sprite.image.as_ref()?;
    let image = document.image(path).filter(|image| image.size().is_some())?;
    let mut last = sprite.frame;
    if let Some(book) = entity.get::<Flipbook>() {
        if !book.clip.is_empty() && image.clip(&book.clip).is_none() {
            return Some(Finding::new(format!("{path} has no clip \"{}\"", book.clip)));
        }
        last = last.max(book.frames.max_element());
    }
    if let Some(poses) = entity.get::<Poses>() {
        last = last
            .max(poses.idle.max(poses.run).max_element())
            .max(poses.jump)
            .max(poses.fall);
        for (is_used, frames) in [(poses.has_attack, poses.attack), (poses.has_hurt, poses.hurt)] {
            if is_used {
                last = last.max(frames.max_element());
            }
        }
    }
    let count = image.frame_count();
    if last < count {
        return None;
    }
    Some(Finding::new(format!(
        "{path} has no frame {last}; its last is {}",
        count - 1
    )))
}

fn check_tiles(document: &Document, tiles: &Tiles) -> Vec<Finding> {
    let mut findings = Vec::new();
    if tiles.is_empty() {
        return findings;
    }
    let used = distinct_cells(tiles);
    for (slot, path) in tiles.sets().iter().enumerate() {
        let mut of_set = used.iter().filter(|cell| cell.slot() == slot).map(|cell| cell.tile());
        let Some(set) = document.tile_set(path) else {
            if of_set.next().is_some() {
                findings.extend(check_asset_exists(document, AssetKind::TileSet, path));
            }
            continue;
        };
        // A missing image is reported once, at its tile set.
        if !set
            .images()
            .all(|image| document.image(image).is_some_and(|image| image.size().is_some()))
        {
            continue;
        }
        let lost = of_set.filter(|tile| set.tile(*tile).value.is_none() && set.picture(*tile, document).is_none());
        if let Some(tile) = lost.min() {
            let UVec2 { x, y } = tile.place();
            findings.push(Finding::new(format!(
                "it uses the tile at column {x}, row {y}, which {path} does not have"
            )));
        }
    }
    findings
}

fn distinct_cells(tiles: &Tiles) -> HashSet<Cell> {
    let mut used = HashSet::new();
    // Most cells repeat a few tiles, and a small table of those seen lately spares hashing millions of them.
    let mut lately = vec![Cell::EMPTY; 1 << 12];
    for (_, chunk) in tiles.chunks() {
        for &cell in chunk.rows().flatten() {
            let seen = &mut lately[(cell.key().wrapping_mul(0x9e37_79b1) >> 20) as usize];
            if *seen != cell {
                *seen = cell;
                used.insert(cell);
            }
        }
    }
    used.extend(tiles.stacked(CellRect::ALL).map(|tile| tile.cell));
    used
}

/// `scene` has its prefabs expanded. A prefab that cannot be had is reported by itself.
pub(super) fn check_parent_part(
    document: &Document,
    prefabs: &Prefabs,
    scene: &Scene,
    entity: &Entity,
) -> Option<Finding> {
    if entity.parent_part.is_none() || entity.part.is_some() {
        return None;
    }
    let parent = scene.get(entity.parent?)?;
    if let Some(instance) = &parent.prefab {
        prefabs.source(document, &instance.source).ok()?;
    }
    let message = format!(
        "the part of {} that it was under is gone; drag it under another in the Outliner, or leave it where it is now",
        parent.name
    );
    Some(Finding::new(message).at(&entity.name))
}

/// `scene` and `entity` are as the document holds them.
pub(super) fn check_instance(document: &Document, prefabs: &Prefabs, scene: &Scene, entity: &Entity) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Some(instance) = &entity.prefab else {
        return findings;
    };
    let Ok(source) = prefabs.source(document, &instance.source) else {
        return findings;
    };
    let mut add = |message: String| findings.push(Finding::new(message).at(place_in(entity, "Prefab")));
    if source.kind != scene.kind {
        add(format!(
            "the prefab {} is {}, and shows nothing in a {} scene",
            instance.source, source.kind, scene.kind
        ));
    } else if !instance.overrides.is_empty()
        && let Some(expanded) = prefabs.expand(document, entity, true)
    {
        for lost in expanded.lost {
            if lost.moves_entity()
                && let Some(part) = lost.entity.and_then(|id| source.get(id))
            {
                add(format!(
                    "the part that {} was moved under is gone, or now lies under it; move it again, or revert it in the Inspector",
                    part.name
                ));
                continue;
            }
            let what = format!("{} {}", lost.component, lost.field);
            let what = what.trim();
            add(format!(
                "what the override of {what} was for is gone from the prefab; revert it in the Inspector"
            ));
        }
    }
    findings
}
