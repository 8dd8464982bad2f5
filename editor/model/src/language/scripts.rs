//! What a script may have at the cursor besides what an expression may, and help for what is there.

use super::completion::{Completion, Group, Suggestion, complete, functions, is_of_a_word, last_word, open_quote};
use super::outline::{Declaration, Declared, entity_functions, exports, locals, outline};
use super::{REFERENCE, Surroundings};
use backlot_document::components::TileLayer;
use backlot_document::{AssetKind, Document, FieldKind, Token, TokenKind, tokenize};
use std::collections::HashSet;

const KEYWORDS: [&str; 17] = [
    "let", "if", "else", "for", "in", "while", "loop", "return", "break", "continue", "switch", "true", "false", "fn",
    "const", "import", "private",
];

fn suggestion_for(declared: &Declaration) -> Suggestion {
    let name = declared.name;
    let (group, written) = match &declared.kind {
        Declared::Function { parameters, .. } if parameters.is_empty() => (Group::Function, format!("{name}()")),
        Declared::Function { .. } => (Group::Function, format!("{name}(")),
        Declared::Constant | Declared::Variable => (Group::Variable, name.into()),
        Declared::Module(_) => (Group::Component, format!("{name}::")),
    };
    Suggestion::new(group, &declared.usage(), &declared.doc).written(written)
}

fn events() -> Vec<Suggestion> {
    let event = |entry: &backlot_sim::ScriptEntry| {
        let usage = entry.usage.strip_prefix("fn ")?;
        Some(Suggestion::new(Group::Function, usage, entry.doc.replace('`', "")).written(format!("{usage} {{")))
    };
    REFERENCE.iter().filter_map(event).collect()
}

/// What may be typed between quotes. `lead` ends with the first of those.
fn names(before: &str, lead: &str, is_closed: bool, around: Surroundings) -> Vec<Suggestion> {
    let document = around.document;
    let plain = |name: &str| Suggestion::new(Group::Name, name, "");
    let mut found: Vec<Suggestion> = if lead.ends_with("import \"") {
        document
            .paths(AssetKind::Script)
            .map(|path| plain(path.stem()))
            .collect()
    } else if lead.ends_with("send(\"") {
        document
            .names(&FieldKind::Message)
            .iter()
            .map(|name| plain(name))
            .collect()
    } else {
        complete(before, around).suggestions
    };
    for name in &mut found {
        // More arguments may follow, so the call is left open.
        name.group = Group::Variable;
        name.before += if is_closed { "" } else { "\"" };
    }
    found
}

fn members(before: &str, holder: &str, outlined: &[Declaration], around: Surroundings) -> Vec<Suggestion> {
    let general = complete(before, around).suggestions;
    if last_word(holder) == "this" {
        let is_a_member = |declared: &&Declaration| match declared.kind {
            Declared::Function { .. } => !declared.name.starts_with("on_"),
            _ => declared.kind == Declared::Variable,
        };
        return outlined
            .iter()
            .filter(is_a_member)
            .map(suggestion_for)
            .chain(general)
            .collect();
    }
    let word = last_word(holder);
    let is_no_entity = around.document.registry().get(word).is_some()
        || matches!(word, "position" | "velocity")
        || word.starts_with(|first: char| first.is_ascii_digit());
    let named = holder.strip_suffix("\")").and_then(|call| call.rsplit_once("find(\""));
    let entity = named.and_then(|(_, name)| around.reader.scene?.find(name));
    let mut found = general;
    if !is_no_entity && entity.is_none_or(|entity| entity.has::<TileLayer>()) {
        found.extend(functions("layer.", around));
    }
    for (script, declared) in entity_functions(around.document) {
        if !is_no_entity && entity.is_none_or(|entity| entity.component(script.as_str()).is_some()) {
            found.push(suggestion_for(&declared));
        }
    }
    found
}

fn bare_names(before: &str, lead: &str, outlined: &[Declaration], around: Surroundings) -> Vec<Suggestion> {
    let variable = |name| Suggestion::new(Group::Variable, name, "A variable of this function");
    let mut found: Vec<Suggestion> = locals(lead).into_iter().map(variable).collect();
    found.extend(KEYWORDS.map(|word| Suggestion::new(Group::Field, word, "A word of the language")));
    let is_bare = |declared: &&Declaration| declared.kind != Declared::Variable && !declared.name.starts_with("on_");
    found.extend(outlined.iter().filter(is_bare).map(suggestion_for));
    let general = complete(before, around).suggestions.into_iter();
    found.extend(general.filter(|general| general.group != Group::Entity || general.label == "this"));
    found
}

/// `cursor` is a byte of the text.
pub fn complete_in_script(text: &str, cursor: usize, around: Surroundings) -> Completion {
    let before = &text[..cursor];
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let line = &before[line_start..];
    let quote = open_quote(line).map(|at| line_start + at);
    let start = quote.unwrap_or(cursor - last_word(before).len());
    let (lead, typed) = before.split_at(start);
    let is_a_comment = line
        .match_indices("//")
        .any(|(at, _)| open_quote(&line[..at]).is_none());
    let last = lead.strip_suffix(' ').map_or("", last_word);
    let outlined = outline(text, around.document);
    let mut suggestions = if is_a_comment {
        Vec::new()
    } else if quote.is_some() {
        names(before, lead, text[cursor..].starts_with('"'), around)
    } else if matches!(last, "let" | "const" | "for" | "as") || typed.starts_with(|first: char| first.is_ascii_digit())
    {
        Vec::new()
    } else if last == "fn" {
        events()
    } else if let Some(alias) = lead.strip_suffix("::").map(last_word) {
        exports(around.document, &outlined, alias)
            .iter()
            .map(suggestion_for)
            .collect()
    } else if let Some(holder) = lead.strip_suffix('.').filter(|holder| !holder.ends_with('.')) {
        members(before, holder, &outlined, around)
    } else {
        bare_names(before, lead, &outlined, around)
    };
    let wanted = typed.to_lowercase();
    let mut seen = HashSet::new();
    suggestions.retain(|one| one.label.to_lowercase().starts_with(&wanted) && seen.insert(one.before.clone()));
    suggestions.sort_by_key(|one| (one.label != typed, !one.label.starts_with(typed)));
    for suggestion in &mut suggestions {
        // The panel closes no bracket by itself.
        suggestion.after = "";
    }
    Completion { start, suggestions }
}

/// How something is written, and what it is for.
#[derive(Clone, Debug, PartialEq)]
pub struct Help {
    pub usage: String,
    pub doc: String,
}

/// For the name at a byte of a script, or else for the innermost call that it lies in.
pub fn help_at(text: &str, cursor: usize, document: &Document) -> Option<Help> {
    let end = text[cursor..]
        .find(|letter| !is_of_a_word(letter))
        .map_or(text.len(), |at| cursor + at);
    let tokens = tokenize(&text[..end]);
    let outlined = outline(text, document);
    let is_called = text[end..].starts_with('(');
    if tokens.last().is_some_and(|last| last.at.end == end)
        && let Some(help) = help_for(&tokens, is_called, &outlined, document)
    {
        return Some(help);
    }
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.source {
            "(" => open.push(index),
            ")" => _ = open.pop(),
            ";" => open.clear(),
            _ => {}
        }
    }
    open.iter()
        .rev()
        .find_map(|at| help_for(&tokens[..*at], true, &outlined, document))
}

/// For the last of some tokens.
fn help_for(tokens: &[Token], is_called: bool, outlined: &[Declaration], document: &Document) -> Option<Help> {
    let name = tokens.last().filter(|last| last.kind == TokenKind::Word)?.source;
    let before = |by: usize| tokens.len().checked_sub(by + 1).map_or("", |at| tokens[at].source);
    let of_declared = |declared: &Declaration| {
        let is_a_function = matches!(declared.kind, Declared::Function { .. });
        (declared.name == name && is_a_function == is_called).then(|| Help {
            usage: declared.usage(),
            doc: declared.doc.clone(),
        })
    };
    if [before(2), before(1)] == [":", ":"] {
        return exports(document, outlined, before(3)).iter().find_map(of_declared);
    }
    let is_a_member = before(1) == ".";
    let of_engine = || {
        let entry = REFERENCE.iter().find(|entry| {
            let head = entry.usage.split('(').next().unwrap_or_default();
            entry.name().trim_start_matches("fn ") == name
                && head.contains('.') == is_a_member
                && entry.is_a_property() != is_called
        })?;
        Some(Help {
            usage: entry.usage.clone(),
            doc: entry.doc.replace('`', ""),
        })
    };
    let of_script = || outlined.iter().find_map(of_declared);
    if !is_a_member {
        return if before(1) == "fn" {
            of_engine().or_else(of_script)
        } else {
            of_script().or_else(of_engine)
        };
    }
    let registry = document.registry();
    if let Some(field) = registry.field(before(2), name) {
        return Some(Help {
            usage: format!("{}.{name}", before(2)),
            doc: field.doc.clone(),
        });
    }
    let of_component = || {
        registry.get(name).map(|component| Help {
            usage: format!("entity.{name}"),
            doc: component.form.doc.clone(),
        })
    };
    let of_another = || entity_functions(document).find_map(|(_, declared)| of_declared(&declared));
    let of_this = if before(2) == "this" { of_script() } else { None };
    of_this.or_else(of_engine).or_else(of_component).or_else(of_another)
}
