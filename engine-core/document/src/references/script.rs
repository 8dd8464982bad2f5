//! The references in a script's text: the names that it passes to the engine's functions, and the components and fields
//! that it reaches through an entity. A name that it puts together as it runs cannot be seen.

use super::tokens::{Token, TokenKind, tokenize};
use super::visitor::{Scope, Visitor};
use crate::assets::Blob;
use crate::base::{AssetKind, is_identifier};
use crate::components::Sets;
use crate::scene::FieldKind;
use serde_json::Value;
use std::ops::Range;

/// What the first argument of one of the engine's functions names.
pub fn argument_of(function: &str) -> Option<FieldKind> {
    Some(match function {
        "spawn_at" | "spawn_with" | "change_scene" => FieldKind::AssetName(AssetKind::Scene),
        "set_cursor_image" => FieldKind::AssetName(AssetKind::Image),
        "play_sound" | "play_music" => FieldKind::AssetName(AssetKind::Sound),
        "play_clip" => FieldKind::AssetName(AssetKind::Clip),
        "row" | "rows" => FieldKind::AssetName(AssetKind::Table),
        "held" | "axis" | "take_control" => FieldKind::Action,
        "parameter" => FieldKind::Parameter,
        "all_with" | "has" | "add" | "remove" => FieldKind::Component,
        "find" => FieldKind::EntityName,
        "enter_state" => FieldKind::State,
        "get" | "set" | "add_to" | "toggle" | "keep_highest" => FieldKind::Variable,
        "send" => FieldKind::Message,
        "set_volume" => FieldKind::Bus,
        "tagged" | "nearest" | "has_tag" | "add_tag" | "remove_tag" => FieldKind::Tag,
        "is_on_tile" | "cells_with" => FieldKind::TileName,
        "save" | "load" => FieldKind::Slot,
        "say" | "tr" => FieldKind::Template,
        "talk" => FieldKind::AssetName(AssetKind::Dialogue),
        _ => return None,
    })
}

/// What the argument of one of a script's own event functions names.
fn event_of(function: &str) -> Option<FieldKind> {
    Some(match function {
        "on_pressed" | "on_released" => FieldKind::Action,
        "on_state_entered" => FieldKind::State,
        "on_clip_event" | "on_variable_changed" => FieldKind::Variable,
        "on_message" => FieldKind::Message,
        _ => return None,
    })
}

pub(super) struct Script<'a> {
    pub tokens: Vec<Token<'a>>,
    pub edits: Vec<(Range<usize>, String)>,
}

impl<'a> Script<'a> {
    /// The source of the token so many after the one at `index`, or before it.
    pub(super) fn beside(&self, index: usize, by: isize) -> &'a str {
        index
            .checked_add_signed(by)
            .and_then(|at| self.tokens.get(at))
            .map_or("", |token| token.source)
    }

    /// The name in `.name` or `["name"]` at an index, and the index after that.
    fn member(&self, index: usize) -> Option<(&str, usize)> {
        let token = self.tokens.get(index + 1)?;
        match (self.beside(index, 0), &token.kind, self.beside(index, 2)) {
            (".", TokenKind::Word, next) if next != "(" => Some((token.source, index + 2)),
            ("[", TokenKind::Text(name), "]") => Some((name, index + 3)),
            _ => None,
        }
    }

    fn rename_member(&mut self, tokens: Range<usize>, name: &str) {
        let written = if is_identifier(name) {
            format!(".{name}")
        } else {
            format!("[{}]", Value::from(name))
        };
        self.edits.push((
            self.tokens[tokens.start].at.start..self.tokens[tokens.end - 1].at.end,
            written,
        ));
    }

    /// The code with all edits, if there are any.
    pub(super) fn rewritten(mut self, code: &str) -> Option<String> {
        if self.edits.is_empty() {
            return None;
        }
        self.edits.sort_by_key(|(at, _)| at.start);
        let mut written = String::new();
        let mut done = 0;
        for (at, new) in self.edits {
            if at.start >= done {
                written += &code[done..at.start];
                written += &new;
                done = at.end;
            }
        }
        Some(written + &code[done..])
    }

    /// The function whose call ends at an index, if one does.
    fn call_ending_at(&self, end: usize) -> Option<&'a str> {
        let mut depth = 0;
        for at in (0..=end).rev() {
            depth += i32::from(self.beside(at, 0) == ")") - i32::from(self.beside(at, 0) == "(");
            if depth <= 0 {
                return (at < end).then(|| self.beside(at, -1));
            }
        }
        None
    }

    /// The index of the `switch` that the text at an index is a case of.
    fn switch_of(&self, index: usize) -> Option<usize> {
        if !matches!(self.beside(index, 1), "=>" | "|" | "if")
            || !matches!(self.beside(index, -1), "{" | "}" | "," | "|")
        {
            return None;
        }
        (0..index).rev().find(|at| self.beside(*at, 0) == "switch")
    }

    /// Whether the text at an index is compared with a variable, or is a case of a `switch` on that.
    fn is_compared_with(&self, index: usize, variable: &str) -> bool {
        (is_comparison(self.beside(index, -1)) && self.beside(index, -2) == variable && self.beside(index, -3) != ".")
            || (is_comparison(self.beside(index, 1)) && self.beside(index, 2) == variable)
            || self.switch_of(index).is_some_and(|at| self.beside(at, 1) == variable)
    }

    /// Whether the text at an index is the tile that cells are set to, or is compared with the tile in a cell.
    fn names_a_tile(&self, index: usize) -> bool {
        let gives_a_tile = |function: &str| matches!(function, "tile" | "tile_at" | "contact_tile");
        let ends_with_a_tile =
            |end: Option<usize>| end.and_then(|end| self.call_ending_at(end)).is_some_and(gives_a_tile);
        if let Some(switch) = self.switch_of(index) {
            let cases = (switch..index).find(|at| self.beside(*at, 0) == "{");
            return ends_with_a_tile(cases.map(|brace| brace - 1));
        }
        match (self.beside(index, -1), self.beside(index, 1)) {
            (",", ")") => matches!(self.call_ending_at(index + 1), Some("set_tile" | "fill_tiles")),
            (before, _) if is_comparison(before) => ends_with_a_tile(index.checked_sub(2)),
            (_, after) if is_comparison(after) => {
                let is_a_method = self.beside(index, 3) == ".";
                let function = index + if is_a_method { 4 } else { 2 };
                gives_a_tile(self.beside(function, 0)) && self.beside(function, 1) == "("
            }
            _ => false,
        }
    }
}

fn is_comparison(mark: &str) -> bool {
    mark == "==" || mark == "!="
}

impl Visitor<'_> {
    /// The text at `index`, if it is the whole of a value.
    pub(super) fn literal(&mut self, script: &mut Script, index: usize, kind: &FieldKind, scope: Scope) {
        let Some(Token {
            kind: TokenKind::Text(text),
            at,
            line,
            ..
        }) = script.tokens.get(index)
        else {
            return;
        };
        if matches!(script.beside(index, 1), "+" | ".") {
            return;
        }
        let mut value = Value::from(text.as_str());
        self.value(
            kind,
            &mut value,
            Scope {
                line: Some(*line),
                ..scope
            },
        );
        if value != *text {
            script.edits.push((at.clone(), value.to_string()));
        }
    }

    fn call(&mut self, script: &mut Script, index: usize) {
        let function = script.beside(index, 0);
        let is_a_method = script.beside(index, -1) == ".";
        let Some(kind) = argument_of(function) else { return };
        let Some(TokenKind::Text(first)) = script.tokens.get(index + 2).map(|token| token.kind.clone()) else {
            return;
        };
        // Rhai's own lists and maps have methods of these names.
        let is_foreign = match function {
            "get" | "set" | "add_to" | "toggle" | "keep_highest" => is_a_method,
            "remove" | "add" => self.registry.named(&first).is_none(),
            _ => false,
        };
        if is_foreign {
            return;
        }
        let scope = Scope {
            sets: (kind == FieldKind::Variable && function != "get").then_some(Sets::Any),
            ..Scope::default()
        };
        self.literal(script, index + 2, &kind, scope);
        if function == "change_scene" && script.beside(index, 3) == "," {
            self.literal(script, index + 4, &FieldKind::EntityName, Scope::in_asset(&first));
        }
    }

    /// A text such as `"Tint.opacity"`, as a tween names a field, and as a key of what is spawned does.
    fn field_in_text(&mut self, script: &mut Script, index: usize) {
        let Token {
            kind: TokenKind::Text(text),
            at,
            line,
            ..
        } = &script.tokens[index]
        else {
            return;
        };
        let is_tweened = script.beside(index, -1) == "(" && script.beside(index, -2).starts_with("tween");
        let Some((component, field)) = text.rsplit_once('.') else {
            return;
        };
        let Some(descriptor) = self.registry.named(component) else {
            return;
        };
        if !is_tweened && script.beside(index, 1) != ":" {
            return;
        }
        let of_component = Scope {
            line: Some(*line),
            ..Scope::default()
        };
        let of_field = Scope {
            component: &descriptor.name,
            field,
            ..of_component
        };
        let mut renamed = |kind: FieldKind, name: &str, scope: Scope| match self.replacement(&kind, name, scope) {
            Some(Value::String(new)) => new,
            _ => name.to_owned(),
        };
        let component = renamed(FieldKind::Component, component, of_component);
        let new = format!("{component}.{}", renamed(FieldKind::Field, field, of_field));
        if new != *text {
            script.edits.push((at.clone(), Value::from(new).to_string()));
        }
    }

    /// `.Component.field`, and a text that is put in that or compared with it.
    fn members(&mut self, script: &mut Script, index: usize) {
        let Some((name, after)) = script.member(index) else {
            return;
        };
        let descriptor = self.registry.named(name);
        let holder = script.beside(index, -1);
        if holder == "item" && self.is_in_for_each == Some(false) {
            return;
        }
        let is_of_an_entity = matches!(holder, "this" | "other" | "item") || script.beside(index, -4) == "find";
        if descriptor.is_none() && (is_of_an_entity || holder == "parent") {
            let scope = Scope {
                component: holder,
                line: Some(script.tokens[index].line),
                ..Scope::default()
            };
            if let Some(Value::String(new)) = self.replacement(&FieldKind::EntityVariable, name, scope) {
                return script.rename_member(index..after, &new);
            }
        }
        if descriptor.is_none() && !(self.takes_unknown_members && is_of_an_entity) {
            return;
        }
        let line = Some(script.tokens[index].line);
        if let Some(Value::String(new)) = self.replacement(
            &FieldKind::Component,
            name,
            Scope {
                line,
                ..Scope::default()
            },
        ) {
            script.rename_member(index..after, &new);
        }
        let (Some(descriptor), Some((name, end))) = (descriptor, script.member(after)) else {
            return;
        };
        let name = name.to_owned();
        let scope = Scope {
            component: &descriptor.name,
            field: &name,
            line,
            ..Scope::default()
        };
        if let Some(Value::String(new)) = self.replacement(&FieldKind::Field, &name, scope) {
            script.rename_member(after..end, &new);
        }
        if let (Some(field), "=" | "==" | "!=") = (descriptor.form.field(&name), script.beside(end, 0)) {
            let kind = if let FieldKind::Asset(kind) = field.kind {
                &FieldKind::AssetName(kind)
            } else {
                &field.kind
            };
            self.literal(script, end + 1, kind, scope);
        }
    }

    /// Returns the script as it has become, if it has changed.
    pub(super) fn script(&mut self, code: &str) -> Option<String> {
        self.scanned(code).rewritten(code)
    }

    pub(super) fn scanned<'a>(&mut self, code: &'a str) -> Script<'a> {
        let mut script = Script {
            tokens: tokenize(code),
            edits: Vec::new(),
        };
        // The argument of the event function that the scan is in, and what that names.
        let mut event = None;
        for index in 0..script.tokens.len() {
            match &script.tokens[index].kind {
                TokenKind::Word if script.beside(index, 0) == "fn" => {
                    event = event_of(script.beside(index, 1)).map(|kind| (script.beside(index, 3), kind));
                }
                TokenKind::Word if script.beside(index, 0) == "import" => {
                    let module = FieldKind::AssetName(AssetKind::Script);
                    self.literal(&mut script, index + 1, &module, Scope::default());
                }
                TokenKind::Word if script.beside(index, 1) == "(" => self.call(&mut script, index),
                TokenKind::Word => {}
                TokenKind::Mark => self.members(&mut script, index),
                TokenKind::Text(_) => {
                    self.field_in_text(&mut script, index);
                    if (self.wanted)(&FieldKind::TileName) && script.names_a_tile(index) {
                        self.literal(&mut script, index, &FieldKind::TileName, Scope::default());
                    }
                    if let Some((_, kind)) = event.as_ref().filter(|(name, _)| script.is_compared_with(index, name)) {
                        self.literal(&mut script, index, kind, Scope::default());
                    }
                }
            }
        }
        script
    }
}

impl Blob {
    /// What a script's literals in double quotes say.
    pub fn texts(&self) -> Vec<String> {
        let text = |token: Token| match token.kind {
            TokenKind::Text(text) => Some(text),
            _ => None,
        };
        tokenize(self.text()).into_iter().filter_map(text).collect()
    }
    /// Whether a script sets a variable whose name it puts together as it runs.
    pub(crate) fn sets_computed_names(&self) -> bool {
        tokenize(self.text()).windows(4).any(|tokens| {
            let is_plain = matches!(tokens[2].kind, TokenKind::Text(_)) && tokens[3].source == ",";
            tokens[0].source == "set" && tokens[1].source == "(" && !is_plain
        })
    }

    /// The lines of a script in which a name stands as a text, or after a dot.
    pub fn lines_naming(&self, name: &str) -> Vec<usize> {
        let script = Script {
            tokens: tokenize(self.text()),
            edits: Vec::new(),
        };
        let names = |index: &usize| match &script.tokens[*index].kind {
            TokenKind::Text(text) => text == name,
            _ => script.member(*index).is_some_and(|(member, _)| member == name),
        };
        let mut lines: Vec<usize> = (0..script.tokens.len())
            .filter(names)
            .map(|index| script.tokens[index].line)
            .collect();
        lines.dedup();
        lines
    }
}
