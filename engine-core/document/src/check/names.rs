//! Finds the names in texts, exits and scripts that lead to nothing. A script or a text names things by what they are
//! called, so a merge or another program can leave it behind.

use super::{Problem, Remedy};
use crate::{Asset, AssetKind, AssetPath, Document, Entity, FieldKind, Prefabs, Reference, Scene, Visitor};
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
            .get_or_init(|| self.document.names(&FieldKind::Variable))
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
        if !table.columns.iter().any(|known| crate::names::same(known, column)) {
            return Some(format!("{path} has no column \"{column}\" for {{{within}}}"));
        }
        // A variable may name the row, and a # stands for a player's number.
        let is_known = table.row(row).is_some() || row.contains('#') || self.is_variable(row);
        (!is_known).then(|| format!("{path} has no row \"{row}\" for {{{within}}}"))
    }

    fn fault(&self, Reference { kind, name, scope }: Reference) -> Option<String> {
        let document = self.document;
        match kind {
            FieldKind::Template => name
                .split('{')
                .skip(1)
                .find_map(|part| self.cell(part.split_once('}')?.0)),
            FieldKind::EntityName => match scope.asset {
                Some(scene) => {
                    let path = document.named(AssetKind::Scene, scene)?;
                    (!self.has_entity(path, name)).then(|| format!("{path} has no \"{name}\" to arrive at"))
                }
                None => {
                    let is_anywhere = || document.paths(AssetKind::Scene).any(|path| self.has_entity(path, name));
                    (scope.line.is_some() && !is_anywhere() && !self.scripts_give_names())
                        .then(|| format!("no scene has an entity named \"{name}\""))
                }
            },
            FieldKind::AssetName(kind) => document
                .named(*kind, name)
                .is_none()
                .then(|| format!("there is no {} \"{name}\"", kind.noun())),
            FieldKind::Action => {
                let is_known = document.settings().actions.iter().any(|action| action.name == name);
                (!is_known).then(|| format!("there is no input action \"{name}\""))
            }
            // An entity may keep a component that another program reads.
            _ => (scope.line.is_some() && document.registry().named(name).is_none())
                .then(|| format!("there is no component \"{name}\"")),
        }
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
        Visitor::new(self.document.registry(), &is_checked_in_scenes, &mut report).changed_entity(entity);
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
pub(super) fn stale(document: &Document) -> Vec<Problem> {
    let remedy = document.conflicts().next().is_none().then_some(Remedy::UpdateNames);
    let advice = match remedy {
        Some(_) => "choose Update the names in the editor's Problems",
        None => "they are updated once the merge's conflicts are settled",
    };
    let problem = |(path, names): (&AssetPath, BTreeSet<(String, String)>)| {
        let names: Vec<String> = names
            .iter()
            .map(|(old, present)| format!("\"{old}\" is now \"{present}\""))
            .collect();
        let message = format!("it has names from before a rename ({}); {advice}", names.join(", "));
        Problem {
            remedy,
            ..Problem::at(path, None, message)
        }
    };
    document.stale_names().into_iter().map(problem).collect()
}

pub(super) fn problems(document: &Document, prefabs: &Prefabs) -> Vec<Problem> {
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
                lookup.of_scene(path, scene, &mut problems)
            }
            Asset::Blob(_) => document.each_reference(asset, is_checked_in_scripts, |reference| {
                let problem = lookup
                    .fault(reference)
                    .map(|message| Problem::at(path, reference.scope.line, message));
                problems.extend(problem.map(|problem| Problem {
                    breaks: false,
                    ..problem
                }));
            }),
            _ => {}
        }
    }
    problems.dedup();
    problems
}
