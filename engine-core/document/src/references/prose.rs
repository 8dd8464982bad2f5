//! The references in what players read: in texts with braces and tags, in translations, and in dialogues.

use super::visitor::{Scope, Visitor};
use crate::assets::{Ink, Language};
use crate::base::{AssetKind, Markup, markup_in, template_names};
use crate::components::Sets;
use crate::scene::FieldKind;
use serde_json::Value;
use std::ops::Range;

type Edits = Vec<(Range<usize>, String)>;

/// `None` if there is nothing to change.
fn edited(text: &str, mut edits: Edits) -> Option<String> {
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    edits.dedup_by(|earlier, later| earlier.0.end > later.0.start);
    let mut new = text.to_owned();
    for (range, replacement) in edits {
        new.replace_range(range, &replacement);
    }
    (new != text).then_some(new)
}

impl Visitor<'_> {
    fn visit_range(&mut self, text: &str, range: Range<usize>, kind: &FieldKind, scope: Scope, edits: &mut Edits) {
        if let Some(Value::String(new)) = self.replacement(kind, &text[range.clone()], scope) {
            edits.push((range, new));
        }
    }

    fn visit_markup(&mut self, text: &str, scope: Scope, edits: &mut Edits) {
        for (_, tag) in markup_in(text) {
            let (kind, name) = match tag {
                Markup::Icon(name, _) => (FieldKind::AssetName(AssetKind::Image), name),
                Markup::Control(name) => (FieldKind::Action, name),
                _ => continue,
            };
            if !text[name.clone()].contains('{') {
                self.visit_range(text, name, &kind, scope, edits);
            }
        }
    }

    /// A text with `{variable}`, `{table.row.column}`, `[img=image]` and `[key=action]` in it.
    pub(super) fn template(&mut self, text: &mut String, scope: Scope) {
        self.replacement(&FieldKind::Template, text, scope);
        let mut edits = Edits::new();
        for name in template_names(text) {
            let (kind, length) = match text[name.clone()].split_once('.') {
                Some((table, cell)) if cell.contains('.') => (FieldKind::AssetName(AssetKind::Table), table.len()),
                Some((item @ crate::components::List::ITEM, _)) => (FieldKind::Variable, item.len()),
                _ => (FieldKind::Variable, name.len()),
            };
            self.visit_range(text, name.start..name.start + length, &kind, scope, &mut edits);
        }
        self.visit_markup(text, scope, &mut edits);
        if let Some(new) = edited(text, edits) {
            *text = new;
        }
    }

    /// A text and its translation change alike, so that the one still leads to the other.
    pub(super) fn language(&mut self, language: &mut Language) {
        if !FieldKind::Template.holds(self.wanted) {
            return;
        }
        for (mut text, mut translation) in std::mem::take(&mut language.lines) {
            self.template(&mut text, Scope::default());
            self.template(&mut translation, Scope::default());
            language.lines.insert(text, translation);
        }
    }

    /// Returns its source as it has become, if it has changed.
    pub(super) fn dialogue(&mut self, source: &str, ink: &Ink) -> Option<String> {
        let on_line_of = |range: &Range<usize>| Scope {
            line: Some(1 + source[..range.start].matches('\n').count()),
            ..Scope::default()
        };
        let mut edits = Edits::new();
        for declared in &ink.variables {
            let scope = Scope {
                sets: Some(Sets::Any),
                ..on_line_of(declared)
            };
            let name = ink.text(declared);
            if let Some(Value::String(new)) = self.replacement(&FieldKind::Variable, name, scope) {
                let uses = ink.words.iter().chain([declared]).filter(|word| ink.text(word) == name);
                edits.extend(uses.map(|word| (word.clone(), new.clone())));
            }
        }
        let kind = FieldKind::AssetName(AssetKind::Dialogue);
        for file in ink.includes.iter().filter(|_| (self.wanted)(&kind)) {
            self.visit_range(source, file.clone(), &kind, on_line_of(file), &mut edits);
        }
        for [key, value] in &ink.tags {
            let (kind, length) = match ink.text(key) {
                "portrait" => (
                    FieldKind::AssetName(AssetKind::Image),
                    crate::components::ScreenImage::name_and_frame(ink.text(value)).0.len(),
                ),
                "sound" => (FieldKind::AssetName(AssetKind::Sound), value.len()),
                "send" => (FieldKind::Message, value.len()),
                _ => continue,
            };
            if (self.wanted)(&kind) && !ink.text(value).contains('{') {
                self.visit_range(
                    source,
                    value.start..value.start + length,
                    &kind,
                    on_line_of(value),
                    &mut edits,
                );
            }
        }
        self.visit_markup(source, Scope::default(), &mut edits);
        edited(source, edits)
    }
}
