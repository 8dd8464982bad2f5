//! Runs every check on a project, and puts the problems in their order.

use super::assets::check_asset;
use super::entities::{check_entity, check_instance, check_parent_part, place_in};
use super::lookup::{old_names, unknown_names};
use super::problem::{Finding, Problem, ProblemKind, Remedy};
use super::values::check_fields;
use super::variables::{bad_declarations, unknown_variables};
use crate::assets::Asset;
use crate::base::{AssetPath, Id, MIN_SHARE, PROJECT_FILE, Unportable, names};
use crate::prefab::{PrefabError, Prefabs};
use crate::project::Document;
use crate::references::referenced_assets;
use crate::scene::Scene;
use rayon::prelude::*;
use std::collections::HashMap;

pub fn check(document: &Document) -> Vec<Problem> {
    let mut problems: Vec<Problem> = document.damaged().iter().map(Problem::of_damage).collect();
    problems.extend(unportable_names(document));
    for finding in check_settings(document) {
        problems.push(located(document, None, None, finding));
    }
    let prefabs = Prefabs::default();
    let mut unplaceable = Vec::new();
    for (path, asset) in document.assets() {
        let Asset::Scene(scene) = asset else {
            for finding in check_asset(document, asset) {
                problems.push(located(document, Some(path), None, finding));
            }
            continue;
        };
        if let Some(excess) = prefabs.excess(document, scene) {
            unplaceable.push(Problem::at(
                path,
                None,
                format!("it {excess}; place fewer, or make them smaller"),
            ));
        } else {
            problems.extend(check_scene(document, &prefabs, path, scene));
            unplaceable.extend(unplaceable_prefabs(document, &prefabs, path, scene));
        }
    }
    problems.extend(unplaceable);
    problems.extend(unknown_names(document, &prefabs));
    problems.extend(bad_declarations(document));
    problems.extend(unknown_variables(document));
    problems.extend(dropped_assets(document));

    // What else seems wrong with such a file mostly comes of those names, and would get the wrong advice.
    let mut stale = old_names(document);
    problems.retain(|problem| stale.iter().all(|other| other.file != problem.file));
    stale.extend(problems);
    stale
}

/// Makes a problem of what was found in an asset, or with `None` in the settings.
fn located(document: &Document, path: Option<&AssetPath>, entity: Option<Id>, finding: Finding) -> Problem {
    let asset = path.and_then(|path| document.asset(path));
    let is_unreadable = match asset {
        Some(Asset::Model(model)) => model.content().is_err(),
        Some(Asset::Image(_) | Asset::Blob(_)) => true,
        _ => false,
    };
    let needs_encoding =
        matches!(asset, Some(Asset::Blob(blob)) if blob.kind().is_text() && blob.encoding_error().is_some());
    Problem {
        file: path.map_or(PROJECT_FILE, AssetPath::as_str).to_owned(),
        place: finding.place,
        message: finding.message,
        breaks: is_unreadable || matches!(finding.kind, ProblemKind::MissingFile(_)),
        kind: finding.kind,
        asset: path.cloned(),
        entity,
        remedy: needs_encoding.then_some(Remedy::ChooseEncoding),
    }
}

fn check_settings(document: &Document) -> Vec<Finding> {
    let mut findings = check_fields(document, document.settings());
    if let Err(error) = document.settings().profile(None) {
        findings.push(Finding::new(error.cause()).at("Made for"));
    }
    findings
}

fn check_scene(document: &Document, prefabs: &Prefabs, path: &AssetPath, scene: &Scene) -> Vec<Problem> {
    let whole = prefabs.expand_scene(document, scene);
    // What is wrong with a prefab is told once, at its source.
    let entities: Vec<_> = whole
        .descendants(None)
        .filter(|entity| scene.has_its_own_of(entity))
        .collect();
    let problems = entities.par_iter().with_min_len(MIN_SHARE).flat_map_iter(|entity| {
        let mut findings = check_entity(document, &whole, entity);
        if entity.prefab.is_some()
            && let Some(stored) = scene.get(entity.id)
        {
            findings.extend(check_instance(document, prefabs, scene, stored));
        }
        findings
            .into_iter()
            .map(|finding| located(document, Some(path), Some(entity.id), finding))
    });
    let mut problems: Vec<Problem> = problems.collect();
    for entity in entities {
        if let Some(finding) = check_parent_part(document, prefabs, &whole, entity) {
            problems.push(Problem {
                remedy: Some(Remedy::ForgetPart(entity.id)),
                ..located(document, Some(path), Some(entity.id), finding)
            });
        }
    }
    problems
}

fn unplaceable_prefabs(document: &Document, prefabs: &Prefabs, path: &AssetPath, scene: &Scene) -> Vec<Problem> {
    let mut problems = Vec::new();
    for entity in scene.entities() {
        if let Some(instance) = &entity.prefab
            && let Err(error) = prefabs.source(document, &instance.source)
        {
            let mut problem = Problem::at(path, None, error.to_string());
            problem.place = place_in(entity, "Prefab");
            problem.entity = Some(entity.id);
            if let PrefabError::Missing(source) = error {
                problem.kind = ProblemKind::MissingFile(source);
            }
            problems.push(problem);
        }
    }
    problems
}

/// Those that are still in use, though the file that they were imported from no longer has them.
fn dropped_assets(document: &Document) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (_, link) in document.links() {
        for path in link.dropped.iter().filter(|path| document.asset(path).is_some()) {
            let uses_it = |(user, asset): &(&AssetPath, &Asset)| {
                !link.dropped.contains(*user) && referenced_assets(document, asset).contains(path)
            };
            if let Some((user, _)) = document.assets().find(uses_it) {
                let message = format!("{} no longer has it, but {user} still uses it", link.source_name());
                problems.push(Problem {
                    remedy: Some(Remedy::KeepDropped),
                    ..Problem::of_file(path.as_str(), message)
                });
            }
        }
    }
    problems
}

/// The names that would break the project on another system.
fn unportable_names(document: &Document) -> Vec<Problem> {
    let mut seen = HashMap::new();
    let mut problems = Vec::new();
    for (path, _) in document.assets() {
        let twin = find_twin(path.as_str(), &mut seen);
        if let Some(fault) = names::forbidden(path.as_str()).or(twin) {
            problems.push(Problem {
                breaks: false,
                ..Problem::at(path, None, format!("{fault}; rename it"))
            });
        }
    }
    problems
}

/// Whether a file, or a folder above it, is one that was `seen` with another spelling.
fn find_twin<'a>(path: &'a str, seen: &mut HashMap<String, &'a str>) -> Option<Unportable> {
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    for prefix in folders.chain([path]) {
        let first = *seen.entry(names::folded(prefix).collect()).or_insert(prefix);
        if first != prefix {
            return Some(Unportable::Twin {
                path: prefix.to_owned(),
                twin: first.to_owned(),
            });
        }
    }
    None
}
