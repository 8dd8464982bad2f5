//! Collects the texts that a game's players may read, for translators and for the check of its fonts.

use super::Match;
use crate::assets::{Asset, Blob, Ink};
use crate::base::{AssetKind, AssetPath, TemplatePart, Variable, markup_in, template_names, template_parts};
use crate::components::{Action, Dropdown, DropdownOf, List, Tab};
use crate::project::Document;
use crate::references::{Reference, TokenKind, Visitor, each_reference, tokenize};
use crate::scene::{Entity, FieldKind};
use std::collections::{BTreeSet, HashSet};

/// What the player itself shows, besides the names of the input actions.
#[doc(hidden)]
pub const BUILT_IN_TEXTS: [&str; 23] = [
    "Settings",
    "Resume",
    "Volume",
    "Music",
    "Effects",
    "Language",
    "Full screen",
    "Vsync",
    "On",
    "Off",
    "Controls",
    "Quit",
    "Press a key",
    "Reset all",
    "More",
    "Back",
    "Paused",
    "{key}: settings",
    "The game could not be saved",
    "The saved game could not be loaded",
    "Some of what was saved could not be read",
    "Your progress could not be saved",
    "The settings could not be saved",
];

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerText {
    pub text: String,
    /// Where it first stands.
    pub found: Match,
}

/// Whether anything is left of a text to translate, without its variables and its tags.
fn has_words(text: &str) -> bool {
    let tags = markup_in(text);
    let is_a_word = |at: usize, letter: char| letter.is_alphabetic() && !tags.iter().any(|(tag, _)| tag.contains(&at));
    template_parts(text).into_iter().any(|part| match part {
        TemplatePart::Text(plain) => {
            let mut letters = text[plain.clone()].char_indices();
            letters.any(|(offset, letter)| is_a_word(plain.start + offset, letter))
        }
        TemplatePart::Name(_) => false,
        TemplatePart::Plural { .. } => true,
    })
}

/// Other templates name a picture, a slot or an address.
fn is_read(reference: Reference) -> bool {
    reference.scope.line.is_some() || reference.scope.field == "text"
}

struct Collector<'a> {
    document: &'a Document,
    texts: Vec<PlayerText>,
    seen: HashSet<String>,
    /// The variables that texts and lists show.
    shown: BTreeSet<String>,
    /// The texts that variables are given, which are read only if those are shown.
    values: Vec<(String, String, Match)>,
    listed_tables: BTreeSet<AssetPath>,
}

impl Collector<'_> {
    fn add(&mut self, text: &str, found: &Match) {
        let names = template_names(text).into_iter();
        self.shown.extend(names.map(|name| text[name].to_owned()));
        if has_words(text) && self.seen.insert(text.into()) {
            self.texts.push(PlayerText {
                text: text.into(),
                found: found.clone(),
            });
        }
    }

    fn give(&mut self, variable: &str, value: &Variable, found: &Match) {
        match value {
            Variable::Text(text) => self.values.push((variable.into(), text.clone(), found.clone())),
            Variable::List(items) => {
                for item in items {
                    self.give(variable, item, found);
                }
            }
            _ => {}
        }
    }

    fn entity(&mut self, scene: &AssetPath, entity: &Entity) {
        let document = self.document;
        let found = || Match::in_entity(scene, entity.id, entity.name.clone());
        let mut look = |reference: Reference| {
            if is_read(reference) {
                self.add(reference.name, &found());
            }
            None
        };
        Visitor::new(document.registry(), &|kind| *kind == FieldKind::Template, &mut look).changed_entity(entity);
        let dropdown = entity.get::<Dropdown>();
        for dropdown in dropdown.filter(|dropdown| dropdown.sets == DropdownOf::Variable).iter() {
            for option in &dropdown.options {
                self.add(option, &found());
            }
        }
        if let Some(tab) = entity.get::<Tab>() {
            self.give(&tab.variable, &Variable::Text(tab.value.clone()), &found());
        }
        if let Some(list) = entity.get::<List>() {
            self.listed_tables.extend(list.table.clone());
            self.shown.insert(list.variable.clone());
        }
        for step in document.rules_of(entity).flat_map(|rule| rule.actions()) {
            let (Action::SetVariable { variable, .. } | Action::AddToVariable { variable, .. }) = &step.action else {
                continue;
            };
            for token in step
                .expressions
                .get("amount")
                .map(|amount| tokenize(amount.text()))
                .unwrap_or_default()
            {
                if let TokenKind::Text(text) = token.kind {
                    self.give(variable, &Variable::Text(text), &found());
                }
            }
        }
    }

    /// Its rows' names are read only in a List, and a column of assets' names never is.
    fn table(&mut self, path: &AssetPath, file: &Blob) {
        let Ok(table) = file.table() else { return };
        let document = self.document;
        let names_an_asset = |cell: &String| {
            let (name, _) = crate::components::ScreenImage::name_and_frame(cell);
            let kinds = [AssetKind::Image, AssetKind::Sound, AssetKind::Scene];
            cell.is_empty() || kinds.iter().any(|kind| document.named(*kind, name).is_some())
        };
        let is_read = |column: &usize| match column {
            0 => self.listed_tables.contains(path),
            _ => !table.rows.iter().all(|row| names_an_asset(&row[*column])),
        };
        let columns: Vec<usize> = (0..table.columns.len()).filter(is_read).collect();
        for row in &table.rows {
            for column in &columns {
                let cell = &row[*column];
                if table.number(cell).is_none() && !["true", "false"].contains(&cell.to_lowercase().as_str()) {
                    let place = format!("{}, {}", row[0], table.columns[*column]);
                    self.add(cell, &Match::new(Some(path), place));
                }
            }
        }
    }

    fn asset(&mut self, path: &AssetPath, asset: &Asset) {
        match asset {
            Asset::Scene(scene) => {
                for entity in scene.descendants(None) {
                    self.entity(path, entity);
                }
                for declared in &scene.properties.variables {
                    let found = Match::new(Some(path), declared.name.clone());
                    self.give(&declared.name, &declared.first_value(), &found);
                }
            }
            Asset::Blob(file) if file.kind() == AssetKind::Dialogue => {
                for (line, text) in &file.ink().texts {
                    for part in <[&str; 2]>::from(Ink::speaker_of(text)) {
                        self.add(part, &Match::in_line(path, *line));
                    }
                }
            }
            Asset::Language(_) => {}
            _ => each_reference(
                self.document,
                asset,
                |kind| *kind == FieldKind::Template,
                |reference| match reference.scope.line {
                    Some(line) => self.add(reference.name, &Match::in_line(path, line)),
                    None if is_read(reference) => self.add(reference.name, &Match::new(Some(path), String::new())),
                    None => {}
                },
            ),
        }
    }
}

/// Each once, file by file, and last those of the player's own settings screen.
pub(crate) fn player_texts(document: &Document) -> Vec<PlayerText> {
    let mut collector = Collector {
        document,
        texts: Vec::new(),
        seen: HashSet::new(),
        shown: BTreeSet::new(),
        values: Vec::new(),
        listed_tables: BTreeSet::new(),
    };
    for (path, asset) in document.assets() {
        collector.asset(path, asset);
    }
    for path in document.paths(AssetKind::Table) {
        if let Some(file) = document.blob(path) {
            collector.table(path, file);
        }
    }
    let settings = document.settings();
    for declared in &settings.variables {
        let found = Match::new(None, declared.name.clone());
        collector.give(&declared.name, &declared.first_value(), &found);
    }
    for (variable, text, found) in std::mem::take(&mut collector.values) {
        if collector.shown.contains(&variable) {
            collector.add(&text, &found);
        }
    }
    let found = Match::new(None, "the settings screen".into());
    for text in BUILT_IN_TEXTS {
        collector.add(text, &found);
    }
    for action in &settings.actions {
        for is_negative in [true, false] {
            collector.add(&action.title(is_negative), &found);
        }
    }
    collector.texts
}
