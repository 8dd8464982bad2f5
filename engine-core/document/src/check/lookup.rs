//! Finds the names in texts, exits and scripts that lead to nothing. A script or a text names things by what they are
//! called, so a merge or another program can leave it behind.

use super::problem::{Problem, Remedy};
use crate::assets::Asset;
use crate::base::{AssetKind, AssetPath, names};
use crate::prefab::Prefabs;
use crate::project::Document;
use crate::references::{Reference, Visitor, each_reference, names_in_use};
use crate::rename::stale_names;
use crate::scene::{Entity, FieldKind, Scene};
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};

struct Lookup<'a> {
    document: &'a Document,
    prefabs: &'a Prefabs,
    variables: OnceCell<BTreeSet<String>>,
    /// The names of each scene's entities, once they have been asked for.
    entities: RefCell<BTreeMap<&'a AssetPath, HashSet<String>>>,
}

fn is_checked_in_scenes(kind: &FieldKind) -> bool {
    matches!(kind, FieldKind::Template | FieldKind::EntityName | FieldKind::Component)
}

fn is_checked_in_scripts(kind: &FieldKind) -> bool {
    is_checked_in_scenes(kind) || matches!(kind, FieldKind::AssetName(_) | FieldKind::Action)
}

impl<'a> Lookup<'a> {
    fn has_entity(&self, path: &'a AssetPath, name: &str) -> bool {
        let Some(scene) = self.document.scene(path) else {
            return false;
        };
        let names = || {
            let whole = self.prefabs.expand_scene(self.document, scene);
            // What a game spawns is named after its prefab.
            whole
                .entities()
                .map(|entity| entity.name.clone())
                .chain([scene.properties.name.clone()])
                .collect()
        };
        self.entities
            .borrow_mut()
            .entry(path)
            .or_insert_with(names)
            .contains(name)
    }

    fn scripts_give_names(&self) -> bool {
        let mut scripts = self
            .document
            .paths(AssetKind::Script)
            .filter_map(|path| self.document.blob(path));
        let is_an_assignment = |rest: &str| {
            rest.trim_start()
                .strip_prefix('=')
                .is_some_and(|rest| !rest.starts_with('='))
        };
        scripts.any(|script| script.text().split(".name").skip(1).any(is_an_assignment))
    }

    fn is_variable(&self, name: &str) -> bool {
        self.variables
            .get_or_init(|| names_in_use(self.document, &FieldKind::Variable))
            .contains(name)
    }

    /// What is wrong with `table.row.column`, if that is what stands between two braces.
    fn cell(&self, within: &str) -> Option<String> {
        let (rest, column) = within.rsplit_once('.')?;
        let (name, row) = rest
            .split_once('.')
            .filter(|(name, row)| !name.is_empty() && !row.is_empty())?;
        let Some(path) = self.document.named(AssetKind::Table, name) else {
            return Some(format!("there is no table \"{name}\""));
        };
        let table = self.document.blob(path)?.table().ok()?;
        if !table.columns.iter().any(|known| names::same(known, column)) {
            return Some(format!("{path} has no column \"{column}\" for {{{within}}}"));
        }
        // A variable may name the row, and a # stands for a player's number.
        if table.row(row).is_some() || row.contains('#') || self.is_variable(row) {
            return None;
        }
        Some(format!("{path} has no row \"{row}\" for {{{within}}}"))
    }

    fn fault(&self, reference: Reference) -> Option<String> {
        let Reference { kind, name, scope } = reference;
        let document = self.document;
        let is_in_a_script = scope.line.is_some();
        match (kind, scope.asset) {
            (FieldKind::Template, _) => crate::base::template_names(name)
                .into_iter()
                .find_map(|within| self.cell(&name[within])),
            (FieldKind::EntityName, Some(scene)) => {
                let path = document.named(AssetKind::Scene, scene)?;
                if self.has_entity(path, name) {
                    return None;
                }
                Some(format!("{path} has no \"{name}\" to arrive at"))
            }
            (FieldKind::EntityName, None) if is_in_a_script && !self.may_be_an_entity(name) => {
                Some(format!("no scene has an entity named \"{name}\""))
            }
            // What compiles a script tells of its imports.
            (FieldKind::AssetName(AssetKind::Script), _) => None,
            (FieldKind::AssetName(_) | FieldKind::Action, _) if !is_in_a_script => None,
            (FieldKind::AssetName(kind), _) if document.named(*kind, name).is_none() => {
                Some(format!("there is no {} \"{name}\"", kind.noun()))
            }
            (FieldKind::Action, _) if document.settings().actions.iter().all(|action| action.name != name) => {
                Some(format!("there is no input action \"{name}\""))
            }
            // An entity may keep a component that another program reads.
            (FieldKind::Component, _) if is_in_a_script && document.registry().named(name).is_none() => {
                Some(format!("there is no component \"{name}\""))
            }
            _ => None,
        }
    }

    fn may_be_an_entity(&self, name: &str) -> bool {
        self.document
            .paths(AssetKind::Scene)
            .any(|path| self.has_entity(path, name))
            || self.scripts_give_names()
    }

    fn of_entity(&self, path: &AssetPath, entity: &Entity, problems: &mut Vec<Problem>) {
        let mut report = |reference: Reference| {
            let message = self.fault(reference)?;
            let problem = Problem::at(path, None, message);
            problems.push(Problem {
                place: entity.name.clone(),
                entity: Some(entity.id),
                breaks: false,
                ..problem
            });
            None
        };
        // An expression names things as a script does.
        Visitor::new(self.document.registry(), &is_checked_in_scripts, &mut report).changed_entity(entity);
    }

    /// What is wrong with a prefab is told once, at its source.
    fn of_scene(&self, path: &AssetPath, scene: &Scene, problems: &mut Vec<Problem>) {
        for stored in scene.entities() {
            let overrides = stored.prefab.as_ref().map_or(&[][..], |instance| &instance.overrides);
            let expanded = if overrides.is_empty() {
                None
            } else {
                self.prefabs.expand(self.document, stored, true)
            };
            let Some(expanded) = expanded else {
                self.of_entity(path, stored, problems);
                continue;
            };
            for mut entity in [expanded.root].into_iter().chain(expanded.parts) {
                let source = entity.part.map(|part| part.source);
                if source.is_none() || overrides.iter().any(|change| change.entity == source) {
                    entity.prefab = None;
                    self.of_entity(path, &entity, problems);
                }
            }
        }
    }
}

/// The names from before a rename. They wait while there are conflicts, which know their places by those names.
pub(super) fn old_names(document: &Document) -> Vec<Problem> {
    let (remedy, advice) = if document.conflicts().next().is_none() {
        (
            Some(Remedy::UpdateNames),
            "choose Update the names in the editor's Problems",
        )
    } else {
        (None, "they are updated once the merge's conflicts are settled")
    };
    let mut problems = Vec::new();
    for (path, names) in stale_names(document) {
        let names: Vec<String> = names
            .iter()
            .map(|name| format!("\"{}\" is now \"{}\"", name.old, name.present))
            .collect();
        let message = format!("it has names from before a rename ({}); {advice}", names.join(", "));
        problems.push(Problem {
            remedy,
            ..Problem::at(path, None, message)
        });
    }
    problems
}

pub(super) fn unknown_names(document: &Document, prefabs: &Prefabs) -> Vec<Problem> {
    let lookup = Lookup {
        document,
        prefabs,
        variables: OnceCell::new(),
        entities: RefCell::default(),
    };
    let mut problems = Vec::new();
    for (path, asset) in document.assets() {
        match asset {
            Asset::Scene(scene) if prefabs.excess(document, scene).is_none() => {
                lookup.of_scene(path, scene, &mut problems);
            }
            Asset::RuleGroup(_) => each_reference(document, asset, is_checked_in_scenes, |reference| {
                problems.extend(lookup.fault(reference).map(|message| Problem {
                    breaks: false,
                    ..Problem::at(path, None, message)
                }));
            }),
            Asset::Blob(blob) if blob.kind().is_code() => {
                each_reference(document, asset, is_checked_in_scripts, |reference| {
                    if let Some(message) = lookup.fault(reference) {
                        problems.push(Problem {
                            breaks: false,
                            ..Problem::at(path, reference.scope.line, message)
                        });
                    }
                })
            }
            _ => {}
        }
    }
    problems.dedup();
    problems
}
