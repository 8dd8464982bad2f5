//! Which rows the Variables panel has.

use backlot_document::components::{Declaration, Sets, Variables};
use backlot_document::{Id, Variable, VariableNames};
use backlot_model::Editor;
use backlot_model::edits::project::variables::{Declarer, declarations};

pub(super) enum Row {
    /// With the entity that a click selects.
    Heading(String, Option<Id>),
    /// By its place in the list.
    Declared(Declarer, usize),
    /// One of the game's, or of an entity. `first` is what it is declared with, if it can be.
    Undeclared {
        entity: Option<Id>,
        name: String,
        first: Option<Variable>,
    },
}

impl Row {
    /// Tells its widgets from those of other rows.
    pub(super) fn key(&self) -> (Option<Declarer>, usize, &str) {
        match self {
            Self::Heading(title, entity) => (entity.map(Declarer::Entity), usize::MAX, title),
            Self::Declared(declarer, index) => (Some(*declarer), *index, ""),
            Self::Undeclared { entity, name, .. } => (entity.map(Declarer::Entity), 0, name),
        }
    }
}

/// The selected entities come before the others.
pub(super) fn rows(editor: &Editor, names: &VariableNames, wanted: &str) -> Vec<Row> {
    let wanted = wanted.to_lowercase();
    let is_wanted = |name: &str| wanted.is_empty() || name.to_lowercase().contains(&wanted);
    let mut rows = Vec::new();
    let mut section = |title: &str, entity: Option<Id>, declarer: Option<Declarer>, mut undeclared: Vec<Row>| {
        let is_all_wanted = entity.is_some() && is_wanted(title);
        let mut found = Vec::new();
        if let Some(declarer) = declarer {
            let list = declarations(editor, declarer).iter().enumerate();
            let list = list.filter(|(_, declared)| is_all_wanted || is_wanted(&declared.name));
            found.extend(list.map(|(index, _)| Row::Declared(declarer, index)));
        }
        undeclared.retain(|row| is_all_wanted || is_wanted(row.key().2));
        if !found.is_empty() || !undeclared.is_empty() {
            rows.push(Row::Heading(title.into(), entity));
            rows.extend(found.into_iter().chain(undeclared));
        }
    };
    section("The game", None, Some(Declarer::Game), Vec::new());
    section("This scene", None, Some(Declarer::Scene), Vec::new());
    for entity in editor.selected() {
        let more = set_on_entity(editor, entity.id);
        section(&entity.name, Some(entity.id), Some(Declarer::Entity(entity.id)), more);
    }
    section(
        "Set without being declared",
        None,
        None,
        set_for_the_game(editor, names),
    );
    let others = editor.world().into_iter().flat_map(|world| world.all::<Variables>());
    for (entity, _) in others.filter(|(entity, _)| !editor.selection().contains(&entity.id)) {
        section(
            &entity.name,
            Some(entity.id),
            Some(Declarer::Entity(entity.id)),
            Vec::new(),
        );
    }
    rows
}

/// What scripts and spawning have given an entity of the game that plays.
fn set_on_entity(editor: &Editor, id: Id) -> Vec<Row> {
    let Some(play) = editor.playing() else {
        return Vec::new();
    };
    let declared = declarations(editor, Declarer::Entity(id));
    let names = play.runner.game().entity_variables(id).into_keys();
    names
        .filter(|name| declared.iter().all(|declared| declared.name != *name))
        .map(|name| Row::Undeclared {
            entity: Some(id),
            name,
            first: None,
        })
        .collect()
}

fn set_for_the_game(editor: &Editor, names: &VariableNames) -> Vec<Row> {
    let declared = [Declarer::Game, Declarer::Scene]
        .map(|declarer| declarations(editor, declarer))
        .concat();
    let row = |name: &String, first| Row::Undeclared {
        entity: None,
        name: name.clone(),
        first,
    };
    if let Some(play) = editor.playing() {
        // A variable with a # has a row for each player here.
        let is_listed = |name: &&String| declared.iter().any(|declared: &Declaration| declared.name == **name);
        let present = play.runner.game().variables().keys();
        return present
            .filter(|name| !is_listed(name))
            .map(|name| row(name, None))
            .collect();
    }
    let is_declared =
        |name: &String| names.of_scenes.contains(name) || declared.iter().any(|known| known.declares(name));
    let undeclared = names.set.iter().filter(|(name, _)| !is_declared(name));
    undeclared
        .map(|(name, kinds)| {
            let first = if kinds.contains(&Sets::Health) {
                None
            } else if kinds.contains(&Sets::Text) {
                Some(Variable::Text(String::new()))
            } else if kinds.contains(&Sets::Flag) {
                Some(Variable::Flag(false))
            } else {
                Some(Variable::Number(0.0))
            };
            row(name, first)
        })
        .collect()
}
