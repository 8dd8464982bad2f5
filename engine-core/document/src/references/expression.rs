//! The references in an expression. It has those of a script, and besides its bare names, which are variables.

use super::script::Script;
use super::tokens::TokenKind;
use super::visitor::{Scope, Visitor};
use crate::base::{Expressions, is_bare_name, is_identifier};
use crate::scene::{FieldKind, Form};
use serde_json::Value;

/// How an expression reads a variable.
pub fn spelled(name: &str) -> String {
    let stem = name.strip_suffix('#').unwrap_or(name);
    if is_bare_name(stem) {
        stem.into()
    } else {
        format!("get({})", Value::from(stem))
    }
}

impl Script<'_> {
    /// The names between the bars of closures.
    fn parameters(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for bar in (0..self.tokens.len()).filter(|at| self.beside(*at, 0) == "|") {
            if matches!(self.beside(bar, -1), "(" | ",") {
                let listed = self.tokens[bar + 1..].iter().map(|token| token.source);
                names.extend(listed.take_while(|source| *source != "|"));
            }
        }
        names
    }

    fn bare_names(&self) -> Vec<usize> {
        let parameters = self.parameters();
        let is_bare = |index: &usize| {
            let word = self.beside(*index, 0);
            let is_a_member = self.beside(*index, -1) == "." && self.beside(*index, -2) != ".";
            self.tokens[*index].kind == TokenKind::Word
                && is_bare_name(word)
                && !is_a_member
                && !matches!(self.beside(*index, 1), "(" | ":")
                && !parameters.contains(&word)
        };
        (0..self.tokens.len()).filter(is_bare).collect()
    }

    /// The texts that the whole may come to, as in `if night { "owl" } else { "lark" }` or `pick(["a", "b"])`.
    fn results(&self) -> Vec<usize> {
        let mut found = Vec::new();
        // For each bracket that is open, whether it is that of a call which makes something else of its argument.
        let mut brackets = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            if token.source == "(" {
                let before = self.beside(index, -1);
                brackets.push(is_identifier(before) && before != "pick");
            } else if token.source == ")" {
                brackets.pop();
            }
            let is_an_index = self.beside(index, -1) == "[" && self.beside(index, 1) == "]";
            if matches!(token.kind, TokenKind::Text(_))
                && !brackets.contains(&true)
                && !is_an_index
                && matches!(self.beside(index, -1), "" | "{" | "=>" | "[" | "," | "?")
                && matches!(self.beside(index, 1), "" | "}" | "]" | ",")
            {
                found.push(index);
            }
        }
        found
    }
}

impl Visitor<'_> {
    /// `gives` is the kind of the field that it stands for, if that is known.
    pub fn expression(&mut self, text: &mut String, gives: Option<&FieldKind>, scope: Scope) {
        self.replacement(&FieldKind::Expression, text, scope);
        let mut script = self.scanned(text);
        let scope = Scope {
            line: Some(1),
            is_bare: true,
            sets: None,
            is_of_another: false,
            ..scope
        };
        for index in script.bare_names() {
            let token = &script.tokens[index];
            if let Some(Value::String(new)) = self.replacement(&FieldKind::Variable, token.source, scope) {
                script.edits.push((token.at.clone(), spelled(&new)));
            }
        }
        let named = match gives {
            Some(FieldKind::Asset(kind)) => Some(FieldKind::AssetName(*kind)),
            Some(kind @ (FieldKind::Message | FieldKind::Template | FieldKind::State | FieldKind::Bus)) => {
                Some(kind.clone())
            }
            _ => None,
        };
        if let Some(kind) = named {
            for index in script.results() {
                let scope = Scope {
                    is_bare: false,
                    ..scope
                };
                self.literal(&mut script, index, &kind, scope);
            }
        }
        if let Some(new) = script.rewritten(text) {
            *text = new;
        }
    }

    /// Those that stand for the fields of a record, but for fields that have no effect.
    pub(super) fn expressions(&mut self, form: &Form, record: &mut Value, scope: Scope) {
        let is_empty = |all: &Value| all.as_object().is_none_or(|all| all.is_empty());
        if record.get(Expressions::KEY).is_none_or(is_empty) {
            return;
        }
        let complete = form.completed(record);
        for field in form.fields.iter().filter(|field| field.applies(&complete)) {
            let assigned = self.registry.assigned(&complete[&field.name]);
            if let Some(Value::String(text)) = record[Expressions::KEY].get_mut(&field.name) {
                let scope = Scope {
                    field: &field.name,
                    ..scope
                };
                self.expression(text, Some(&assigned.unwrap_or(field).kind), scope);
            }
        }
    }
}
