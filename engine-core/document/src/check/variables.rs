//! Finds the variables that rules read and nothing declares or sets, and what else is wrong with expressions.

use super::problem::{Problem, ProblemKind, Remedy};
use crate::assets::{Asset, Machine};
use crate::base::{AssetKind, AssetPath, PROJECT_FILE};
use crate::components::{Declaration, Rules, Sets, Traits};
use crate::prefab::Prefabs;
use crate::project::Document;
use crate::references::{Reference, Scope, Visitor, each_reference, engine_variables};
use crate::scene::{ComponentType, Entity, FieldKind, Scene};
use std::collections::{BTreeMap, BTreeSet};

/// Where a name is read. A rule that is on no entity may run on any, and a prefab in any scene.
#[derive(Clone, Copy, Default)]
pub struct Reader<'a> {
    pub scene: Option<&'a Scene>,
    pub entity: Option<&'a Entity>,
}

impl Reader<'_> {
    fn has_its_own(self, name: &str) -> bool {
        let both = self.scene.zip(self.entity);
        both.is_some_and(|(scene, entity)| scene.declarer(entity.id, name).is_some())
    }
}

/// The names of the variables that a project has.
#[derive(Clone, Debug, Default)]
pub struct VariableNames {
    /// Those that rules, behaviours, clips or scripts set for the whole game, each with what they make of it.
    pub set: BTreeMap<String, BTreeSet<Sets>>,
    /// Those that the game declares, or that the engine sets.
    pub of_game: BTreeSet<String>,
    pub of_scenes: BTreeSet<String>,
    /// Those that any entity declares.
    pub of_entities: BTreeSet<String>,
    /// Those that entities have without declaring them: from a script, from a rule group, or as they are spawned.
    pub given: BTreeSet<String>,
    /// How the names may begin that scripts put together as they run.
    beginnings: BTreeSet<String>,
}

/// Calls a function with the references of the wanted kinds in a project. What a prefab holds is met once, at its source.
fn each_use(
    document: &Document,
    wanted: &dyn Fn(&FieldKind) -> bool,
    mut found: impl FnMut(&AssetPath, Reader, Reference),
) {
    let prefabs = Prefabs::default();
    for (path, asset) in document.assets() {
        let Asset::Scene(stored) = asset else {
            each_reference(document, asset, wanted, |reference| {
                found(path, Reader::default(), reference);
            });
            continue;
        };
        if prefabs.excess(document, stored).is_some() {
            continue;
        }
        let scene = prefabs.expand_scene(document, stored);
        for entity in scene.entities().filter(|entity| stored.has_its_own_of(entity)) {
            let reader = Reader {
                scene: Some(&scene),
                entity: Some(entity),
            };
            let mut look = |reference: Reference| {
                found(path, reader, reference);
                None
            };
            Visitor::new(document.registry(), wanted, &mut look).look_into(entity);
        }
    }
}

/// Whether a list has a name, or has the `score#` that `score` or `score2` stands for, or the other way round.
fn lists(is_listed: impl Fn(&str) -> bool, name: &str) -> bool {
    let stem = name.strip_suffix(|last: char| last == '#' || last.is_ascii_digit());
    is_listed(name)
        || is_listed(&format!("{}#", stem.unwrap_or(name)))
        || name
            .strip_suffix('#')
            .is_some_and(|stem| is_listed(&format!("{stem}1")))
}

impl VariableNames {
    pub fn of(document: &Document) -> Self {
        let names = |list: &[Declaration]| Vec::from_iter(list.iter().map(|declared| declared.name.clone()));
        let mut all = Self {
            of_game: engine_variables(document),
            ..Self::default()
        };
        all.of_game.extend(names(&document.settings().variables));
        for (_, scene) in document.scenes() {
            all.of_scenes.extend(names(&scene.properties.variables));
        }
        let is_a_variable = |kind: &FieldKind| {
            matches!(
                kind,
                FieldKind::Variable | FieldKind::Declared | FieldKind::EntityVariable
            )
        };
        each_use(document, &is_a_variable, |path, reader, reference| {
            let name = reference.name.to_owned();
            match (reference.kind, reference.scope.sets) {
                (FieldKind::Declared, _) if reader.entity.is_some() => {
                    all.of_entities.insert(name);
                }
                (FieldKind::EntityVariable, _) if is_a_script(path) => {
                    all.given.insert(name);
                }
                (FieldKind::Variable, Some(Sets::Given)) => {
                    all.given.insert(name);
                }
                (FieldKind::Variable, Some(sets)) if !reader.has_its_own(&name) => {
                    all.set.entry(name).or_default().insert(sets);
                }
                _ => {}
            }
        });
        for descriptor in document.registry().descriptors() {
            if AssetKind::of(&descriptor.name).is_some_and(|(kind, _)| kind != AssetKind::Shader) {
                let fields = descriptor.form.fields.iter();
                all.given.extend(fields.map(|field| field.name.clone()));
            }
        }
        for script in document.paths(AssetKind::Script).filter_map(|path| document.blob(path)) {
            if script.sets_computed_names() {
                let texts = script.texts().into_iter();
                all.beginnings.extend(texts.filter(|text| !text.is_empty()));
            }
        }
        all
    }

    /// Whether a bare name means anything where it is read.
    pub fn knows(&self, reader: Reader, name: &str) -> bool {
        let is_listed = |name: &str| {
            let in_scene = match reader.scene.filter(|scene| scene.properties.root.is_none()) {
                Some(level) => level.properties.variables.iter().any(|declared| declared.name == name),
                None => self.of_scenes.contains(name),
            };
            in_scene || self.of_game.contains(name) || self.set.contains_key(name)
        };
        // A prefab may be placed under any entity.
        let is_anywhere = reader.entity.is_none() || reader.scene.is_some_and(|scene| scene.properties.root.is_some());
        reader.has_its_own(name)
            || (is_anywhere && self.of_entities.contains(name))
            || self.given.contains(name)
            || lists(is_listed, name)
            || self.beginnings.iter().any(|start| name.starts_with(start))
    }

    /// Whether any entity may have a variable.
    pub fn knows_of_an_entity(&self, name: &str) -> bool {
        self.of_entities.contains(name) || self.given.contains(name)
    }

    /// Whether a reference reads a variable that nothing declares or sets.
    pub fn is_unknown(&self, document: &Document, reader: Reader, reference: Reference) -> bool {
        let Reference { kind, name, scope } = reference;
        let is_an_input = || {
            document.settings().actions.iter().any(|action| action.name == name)
                || Machine::PARAMETERS.contains(&name)
                || Machine::SENSES.contains(&name)
        };
        match kind {
            FieldKind::Variable if scope.is_of_another => !self.knows_of_an_entity(name),
            FieldKind::Variable if scope.is_bare && matches!(name, "item" | "index") => false,
            FieldKind::Variable => scope.sets.is_none() && !self.knows(reader, name),
            FieldKind::Parameter => !is_an_input() && !self.knows(reader, name),
            _ => false,
        }
    }
}

fn is_a_script(path: &AssetPath) -> bool {
    AssetKind::of(path.as_str()).is_some_and(|(kind, _)| kind == AssetKind::Script)
}

fn problem_at(document: &Document, path: &AssetPath, reader: Reader, scope: Scope, message: String) -> Problem {
    let part = document
        .registry()
        .get(scope.component)
        .map_or("Rules", |known| &known.label);
    Problem {
        place: reader
            .entity
            .map_or(String::new(), |entity| format!("{} › {part}", entity.name)),
        entity: reader.entity.map(|entity| entity.id),
        breaks: false,
        ..Problem::at(path, None, message)
    }
}

pub(super) fn unknown_variables(document: &Document) -> Vec<Problem> {
    let names = std::cell::LazyCell::new(|| VariableNames::of(document));
    let mut problems = Vec::new();
    let is_read = |kind: &FieldKind| matches!(kind, FieldKind::Variable | FieldKind::Parameter);
    each_use(document, &is_read, |path, reader, reference| {
        let Reference { name, scope, .. } = reference;
        // Within an expression, get gives 0 for what is not there.
        let is_of_a_rule = scope.is_bare || (scope.component == Rules::NAME && scope.line.is_none());
        // A behaviour that waits for it would never begin.
        let field = document.registry().field(scope.component, scope.field);
        let is_awaited =
            field.is_some_and(|field| field.is_condition) && !Traits::of(scope.component).contains(Traits::ON_SCREEN);
        if !(is_of_a_rule || is_awaited) || !names.is_unknown(document, reader, reference) {
            return;
        }
        let problem = if scope.is_of_another {
            let message = format!("no entity has a variable \"{name}\"; declare it on those that are to have it");
            problem_at(document, path, reader, scope, message)
        } else {
            let message = format!("nothing declares or sets the variable \"{name}\"; declare it, or correct the name");
            Problem {
                kind: ProblemKind::UnknownVariable(name.into()),
                remedy: Some(Remedy::DeclareVariable),
                ..problem_at(document, path, reader, scope, message)
            }
        };
        if !problems.iter().rev().take(16).any(|known| *known == problem) {
            problems.push(problem);
        }
    });
    problems
}

/// What is wrong with a list of declarations.
pub(super) fn declaration_faults(list: &[Declaration]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let twice = list.iter().filter(|declared| !seen.insert(&declared.name));
    twice
        .map(|declared| format!("\"{}\" is declared twice; rename or remove one", declared.name))
        .collect()
}

/// Those of the game's and the scenes' lists.
pub(super) fn bad_declarations(document: &Document) -> Vec<Problem> {
    let settings = document.settings();
    let of_game = declaration_faults(&settings.variables).into_iter();
    let mut problems: Vec<Problem> = of_game.map(|fault| Problem::of_file(PROJECT_FILE, fault)).collect();
    for (path, scene) in document.scenes() {
        let list = &scene.properties.variables;
        let mut faults = declaration_faults(list);
        for declared in list.iter().filter(|declared| settings.lasting.contains(&declared.name)) {
            let name = &declared.name;
            faults.push(format!(
                "\"{name}\" is a lasting value, and cannot be a scene's; rename one"
            ));
        }
        problems.extend(faults.into_iter().map(|fault| Problem::of_file(path.as_str(), fault)));
    }
    for problem in &mut problems {
        problem.place = "Variables".into();
    }
    problems
}

/// The problems that a function finds in a project's expressions. Compiling them is not the document's work.
pub fn check_expressions(document: &Document, mut fault_in: impl FnMut(&str) -> Option<String>) -> Vec<Problem> {
    let mut problems = Vec::new();
    let is_an_expression = |kind: &FieldKind| *kind == FieldKind::Expression;
    each_use(document, &is_an_expression, |path, reader, reference| {
        if let Some(fault) = fault_in(reference.name) {
            problems.push(problem_at(
                document,
                path,
                reader,
                reference.scope,
                format!("in {}: {fault}", reference.name),
            ));
        }
    });
    problems
}
