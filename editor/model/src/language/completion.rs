//! What may be typed at the cursor, in an expression or a script.

use super::{REFERENCE, Surroundings};
use backlot_document::components::{Declaration, Variables};
use backlot_document::{AssetKind, ComponentType, Descriptor, Entity, FieldKind, is_bare_name, spelled};
use backlot_sim::components::{HEALTH_LEFT, Health};
use serde_json::Value;
use std::collections::{BTreeSet, HashSet};

/// A large scene has more names than anyone scrolls through.
const MOST_ENTITIES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Variable,
    Entity,
    Component,
    Field,
    Function,
    /// A name between quotes.
    Name,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub group: Group,
    pub label: String,
    pub help: String,
    /// What is put in before the cursor, and after it.
    pub before: String,
    pub after: &'static str,
}

impl Suggestion {
    pub(super) fn new(group: Group, label: &str, help: impl Into<String>) -> Self {
        Self {
            group,
            label: label.into(),
            help: help.into(),
            before: label.into(),
            after: "",
        }
    }

    pub(super) fn written(self, before: String) -> Self {
        Self { before, ..self }
    }
}

pub struct Completion {
    /// The byte at which the word begins that is being typed.
    pub start: usize,
    /// The best first.
    pub suggestions: Vec<Suggestion>,
}

impl Completion {
    /// Puts a suggestion into a text whose cursor is at a byte. Returns the byte that the cursor is at then.
    pub fn accept(&self, suggestion: &Suggestion, text: &mut String, cursor: usize) -> usize {
        // A member that is no word goes in brackets, without the dot.
        let has_dot = suggestion.before.starts_with('[') && text[..self.start].ends_with('.');
        let start = self.start - usize::from(has_dot);
        let mut written = suggestion.before.clone();
        let mut end = cursor;
        if suggestion.group == Group::Name {
            let rest = &text[cursor..];
            end += ["\")", "\"", ")"]
                .iter()
                .find(|closing| rest.starts_with(**closing))
                .map_or(0, |closing| closing.len());
            written += if &text[cursor..end] == "\"" { "\"" } else { "\")" };
        }
        let new_cursor = start + written.len();
        text.replace_range(start..end, &(written + suggestion.after));
        new_cursor
    }
}

pub(super) fn is_of_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(super) fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_of_a_word).len()..]
}

/// Where the text begins whose quotes are still open, if one does.
pub(super) fn open_quote(line: &str) -> Option<usize> {
    let mut open = None;
    let mut letters = line.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '"' => open = open.xor(Some(at + 1)),
            _ => {}
        }
    }
    open
}

/// `before` is all that comes before the cursor.
pub fn complete(before: &str, around: Surroundings) -> Completion {
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let quote = open_quote(&before[line_start..]).map(|at| line_start + at);
    let start = quote.unwrap_or(before.len() - last_word(before).len());
    let wanted = before[start..].to_lowercase();
    let lead = &before[..start];
    let mut suggestions = if quote.is_some() {
        let function = lead.strip_suffix("(\"").map_or("", last_word);
        arguments(function, &wanted, around)
    } else if wanted.starts_with(|first: char| first.is_ascii_digit()) {
        Vec::new()
    } else if let Some(holder) = lead.strip_suffix('.').filter(|holder| !holder.ends_with('.')) {
        members(holder, around)
    } else {
        bare_names(&wanted, around)
    };
    let mut seen = HashSet::new();
    let name_of = |suggestion: &Suggestion| suggestion.label.split('(').next().unwrap_or_default().to_lowercase();
    suggestions.retain(|suggestion| name_of(suggestion).contains(&wanted) && seen.insert(suggestion.before.clone()));
    suggestions.sort_by_cached_key(|suggestion| {
        (
            suggestion.label != before[start..],
            !suggestion.label.starts_with(&before[start..]),
            !name_of(suggestion).starts_with(&wanted),
        )
    });
    Completion { start, suggestions }
}

fn quoted(name: &str) -> String {
    Value::from(name).to_string()
}

fn as_member(name: &str) -> String {
    if is_bare_name(name) {
        name.into()
    } else {
        format!("[{}]", quoted(name))
    }
}

fn declared<'a>(list: &'a [Declaration], whose: &'a str) -> impl Iterator<Item = Suggestion> {
    list.iter().map(move |declared| {
        let help = format!("A variable of {whose}: {}", declared.kind.noun());
        Suggestion::new(Group::Variable, &declared.name, help)
    })
}

/// Its declared variables, and the fields of its scripts and rule groups.
fn variables_of(entity: &Entity, around: Surroundings) -> Vec<Suggestion> {
    let list = entity.get::<Variables>().map_or(&[][..], |list| &list.variables);
    let mut found: Vec<Suggestion> = declared(list, &entity.name).collect();
    let registry = around.document.registry();
    for component in entity
        .components()
        .iter()
        .filter(|part| part.code(AssetKind::Script).is_some())
    {
        let fields = registry
            .get(component.name())
            .into_iter()
            .flat_map(|script| &script.form.fields);
        found.extend(fields.map(|field| Suggestion::new(Group::Variable, &field.name, &field.doc)));
    }
    found
}

fn shared_variables(around: Surroundings) -> Vec<Suggestion> {
    let of_scene = around.reader.scene.map_or(&[][..], |scene| &scene.properties.variables);
    let mut found: Vec<Suggestion> = declared(of_scene, "the scene").collect();
    found.extend(declared(&around.document.settings().variables, "the game"));
    let names = around.names;
    let plain = |name: &String, help: &str| Suggestion::new(Group::Variable, name, help);
    found.extend(
        names
            .set
            .keys()
            .map(|name| plain(name, "A variable that is set without being declared")),
    );
    found
}

fn entity_names<'a>(wanted: &str, around: Surroundings<'a>) -> Vec<&'a str> {
    let entities = around
        .reader
        .scene
        .into_iter()
        .flat_map(|scene| scene.descendants(None));
    let mut seen = HashSet::new();
    entities
        .map(|entity| entity.name.as_str())
        .filter(|name| name.to_lowercase().contains(wanted) && seen.insert(*name))
        .take(MOST_ENTITIES)
        .collect()
}

fn components<'a>(around: Surroundings<'a>) -> impl Iterator<Item = &'a Descriptor> {
    let kind = around.reader.scene.map(|scene| scene.kind);
    let all = around.document.registry().descriptors().iter();
    all.filter(move |descriptor| kind.is_none_or(|kind| descriptor.suits(kind)))
}

/// Those of the reference whose usage begins with `entity.` or `vector.`, or with `""` those that stand alone.
pub(super) fn functions(holder: &str, around: Surroundings) -> Vec<Suggestion> {
    let mut found = Vec::new();
    for entry in REFERENCE.iter().filter(|entry| around.is_a_script || !entry.acts) {
        let usage = entry.usage.strip_prefix(holder).unwrap_or_default();
        if !usage.starts_with(entry.name())
            || usage.starts_with("fn ")
            || (usage == "print(value)" && !around.is_a_script)
        {
            continue;
        }
        let help = entry.doc.replace('`', "");
        found.push(if entry.is_a_property() {
            Suggestion::new(Group::Field, usage, help)
        } else if usage.ends_with("()") {
            Suggestion::new(Group::Function, usage, help)
        } else {
            Suggestion {
                before: format!("{}(", entry.name()),
                after: ")",
                ..Suggestion::new(Group::Function, usage, help)
            }
        });
    }
    found
}

fn bare_names(wanted: &str, around: Surroundings) -> Vec<Suggestion> {
    let mut found = Vec::new();
    if !around.is_a_script {
        let locals = around.locals.iter();
        found.extend(locals.map(|name| Suggestion::new(Group::Variable, name, "A value that this rule is given")));
        if let Some((scene, this)) = around.reader.scene.zip(around.reader.entity) {
            found.extend(scene.lineage(this.id).flat_map(|above| variables_of(above, around)));
        }
        found.extend(shared_variables(around));
        for variable in &mut found {
            variable.before = spelled(&variable.label);
        }
    }
    let holders = [
        ("this", "The entity that has the rule or the script"),
        ("other", "What has touched, shot or hurt it"),
        ("item", "The entity that a For each has come to"),
    ];
    for (name, help) in &holders[..if around.is_a_script { 1 } else { 3 }] {
        found.push(Suggestion::new(Group::Entity, name, *help).written(format!("{name}.")));
    }
    found.extend(functions("", around));
    if !around.is_a_script {
        let of_engine = around.names.of_game.iter();
        found.extend(
            of_engine.map(|name| Suggestion::new(Group::Variable, name, "The engine sets it").written(spelled(name))),
        );
    }
    for name in entity_names(wanted, around) {
        let entity = Suggestion::new(Group::Entity, name, "The first entity with that name");
        found.push(entity.written(format!("find({}).", quoted(name))));
    }
    found
}

/// What can follow a dot, given all that comes before that.
fn members(holder: &str, around: Surroundings) -> Vec<Suggestion> {
    let word = last_word(holder);
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        return Vec::new();
    }
    if let Some(component) = components(around).find(|known| known.name == word) {
        return fields(component);
    }
    let found_by_name = || {
        let (_, name) = holder.strip_suffix("\")")?.rsplit_once("find(\"")?;
        around.reader.scene?.find(name).map(|entity| &**entity)
    };
    let known = if word == "this" {
        around.reader.entity
    } else {
        found_by_name()
    };
    let is_an_entity = known.is_some() || matches!(word, "this" | "other" | "item" | "parent");
    let mut found = Vec::new();
    if !is_an_entity {
        found.extend(["x", "y", "z"].map(|axis| Suggestion::new(Group::Field, axis, "A part of a vector")));
        found.extend(functions("vector.", around));
    }
    if !matches!(word, "position" | "velocity") {
        found.extend(entity_members(known, around));
    }
    found
}

/// Of one entity, or with `None` of any.
fn entity_members(entity: Option<&Entity>, around: Surroundings) -> Vec<Suggestion> {
    let mut found = entity.map(|entity| variables_of(entity, around)).unwrap_or_default();
    if entity.is_none() {
        let names = around.names.of_entities.iter();
        found.extend(names.map(|name| Suggestion::new(Group::Variable, name, "A variable of some entities")));
    }
    for variable in &mut found {
        variable.before = as_member(&variable.label);
    }
    let (properties, methods): (Vec<_>, Vec<_>) = functions("entity.", around)
        .into_iter()
        .partition(|suggestion| suggestion.group == Group::Field);
    let has = |component: &&Descriptor| entity.is_none_or(|entity| entity.component(&component.name).is_some());
    let of_components = components(around)
        .filter(has)
        .filter(|component| AssetKind::of(&component.name).is_none());
    let of_components = of_components.map(|component| {
        let suggestion = Suggestion::new(Group::Component, &component.name, &component.form.doc);
        suggestion.written(format!("{}.", as_member(&component.name)))
    });
    found
        .into_iter()
        .chain(properties)
        .chain(of_components)
        .chain(methods)
        .collect()
}

fn fields(component: &Descriptor) -> Vec<Suggestion> {
    let mut found = Vec::new();
    if component.name == Health::NAME {
        found.push(Suggestion::new(Group::Field, HEALTH_LEFT, "What is left of it"));
    }
    let fields = component.form.fields.iter();
    for field in fields.filter(|field| !matches!(field.kind.item(), FieldKind::Record(_))) {
        found.push(Suggestion::new(Group::Field, &field.name, &field.doc).written(as_member(&field.name)));
    }
    found
}

/// The names that a function's first argument may be.
fn arguments(function: &str, wanted: &str, around: Surroundings) -> Vec<Suggestion> {
    let document = around.document;
    let names: Vec<String> = match backlot_document::argument_of(function) {
        Some(FieldKind::EntityName) => entity_names(wanted, around).into_iter().map(String::from).collect(),
        Some(FieldKind::Component) => components(around).map(|component| component.label.clone()).collect(),
        Some(FieldKind::Variable) => shared_variables(around)
            .into_iter()
            .map(|variable| variable.label)
            .collect(),
        Some(FieldKind::Action) => document
            .settings()
            .actions
            .iter()
            .map(|action| action.name.clone())
            .collect(),
        Some(FieldKind::AssetName(kind)) => {
            let named = |path| Some(document.asset(path)?.name(path).to_owned());
            document.paths(kind).filter_map(named).collect()
        }
        Some(FieldKind::TileName) => {
            let sets = document
                .paths(AssetKind::TileSet)
                .filter_map(|path| document.tile_set(path));
            let names: BTreeSet<&str> = sets.flat_map(|set| set.given_names()).collect();
            names.into_iter().map(String::from).collect()
        }
        _ => Vec::new(),
    };
    let suggestion = |name: &String| {
        let in_quotes = quoted(name);
        Suggestion::new(Group::Name, name, "").written(in_quotes[1..in_quotes.len() - 1].into())
    };
    names.iter().map(suggestion).collect()
}
