//! Rules as sentences, made from their forms. A kind of event, condition or action reads well enough with no wording of
//! its own, and better with a line in `wording.rs`.

pub(crate) mod places;
mod values;
mod wording;

pub use places::{Item, form_at, item_at, rule_form};
pub use wording::{Offer, offers};

use backlot_document::{Document, Expressions, Field, FieldKind, Form, Scene};
use places::step_to;
use serde_json::Value;
use values::Values;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// What joins the parts, such as "then".
    Joint,
    /// What says which kind of event, condition or action it is.
    Verb,
    Value,
    /// A value that is yet to be given, or an expression that cannot be read.
    Blank,
    /// Where another condition or action can be added.
    Add,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    pub kind: WordKind,
    /// The item that it belongs to, or the list that it adds to. It is empty for a joint.
    pub place: Vec<String>,
    /// The field that it shows.
    pub field: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub depth: usize,
    pub words: Vec<Word>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub lines: Vec<Line>,
}

impl std::fmt::Display for Sentence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut text = String::new();
        for (index, line) in self.lines.iter().enumerate() {
            let mut words = line.words.iter().filter(|word| word.kind != WordKind::Add).peekable();
            if index > 0 && !text.ends_with(':') && words.peek().is_some() {
                text.push(';');
            }
            for word in words {
                if !text.is_empty() && !word.clings() && !text.ends_with('(') {
                    text.push(' ');
                }
                text += &word.text;
            }
        }
        f.write_str(&text)
    }
}

impl Word {
    /// Whether it follows the word before it with no space.
    pub fn clings(&self) -> bool {
        self.kind == WordKind::Joint && matches!(self.text.as_str(), "," | ":" | ")")
    }
}

impl Sentence {
    /// `rule` has all its fields. `scene` has the entities that it names.
    pub fn of(document: &Document, scene: Option<&Scene>, rule: &Value, index: usize) -> Self {
        let mut writer = Writer {
            values: Values { document, scene },
            lines: vec![Line::default()],
        };
        if let Some(form) = rule_form(document) {
            writer.rule(&Record {
                form,
                value: rule,
                place: vec![step_to(rule, index)],
            });
        }
        Self { lines: writer.lines }
    }
}

/// A rule, a condition or an action.
struct Record<'a> {
    form: &'a Form,
    value: &'a Value,
    place: Vec<String>,
}

impl<'a> Record<'a> {
    /// The first field says what it is.
    fn kind(&self) -> &'a str {
        let first = self.form.fields.first();
        first
            .and_then(|field| self.value[&field.name].as_str())
            .unwrap_or_default()
    }

    /// A field that matters for its kind.
    fn field(&self, name: &str) -> Option<&'a Field> {
        self.form.field(name).filter(|field| field.applies(self.value))
    }

    fn expression(&self, field: &Field) -> Option<&'a str> {
        let text = self.value[Expressions::KEY][&field.name].as_str();
        text.filter(|text| !text.trim().is_empty())
    }

    fn is_set(&self, field: &Field) -> bool {
        self.value[&field.name] != field.default || self.expression(field).is_some()
    }

    fn list(&self, name: &str) -> Vec<String> {
        [&self.place[..], &[name.to_owned()]].concat()
    }

    fn items(&self, name: &str) -> Vec<Self> {
        let Some(form) = self.field(name).and_then(|field| self.form.items_of(field)) else {
            return Vec::new();
        };
        let items = self.value[name].as_array().into_iter().flatten().enumerate();
        items
            .map(|(index, value)| Self {
                form,
                value,
                place: [self.list(name), vec![step_to(value, index)]].concat(),
            })
            .collect()
    }
}

/// Whether a field is a list of conditions or actions, which has words of its own.
pub fn holds_steps(form: &Form, field: &Field) -> bool {
    form.items_of(field).is_some() && ["if", "do", "then", "else", "of"].contains(&field.name.as_str())
}

struct Writer<'a> {
    values: Values<'a>,
    lines: Vec<Line>,
}

impl Writer<'_> {
    fn push(&mut self, text: &str, kind: WordKind, place: &[String], field: Option<&str>) {
        let Some(line) = self.lines.last_mut() else { return };
        if let Some(last) = line.words.last_mut()
            && kind == WordKind::Verb
            && (last.kind, &last.place[..]) == (kind, place)
        {
            last.text.push(' ');
            last.text += text;
            return;
        }
        line.words.push(Word {
            text: text.into(),
            kind,
            place: place.to_vec(),
            field: field.map(str::to_owned),
        });
    }

    fn joint(&mut self, text: &str) {
        self.push(text, WordKind::Joint, &[], None);
    }

    fn verb(&mut self, record: &Record, text: &str) {
        self.push(text, WordKind::Verb, &record.place, None);
    }

    fn new_line(&mut self, depth: usize) {
        self.lines.push(Line {
            depth,
            words: Vec::new(),
        });
    }

    /// A field's value, and then what that leads to: the entity for "entity", and the tag for "tagged".
    fn value(&mut self, record: &Record, field: &Field, said: &mut Vec<String>) {
        said.push(field.name.clone());
        let expression = record.expression(field);
        let value = &record.value[&field.name];
        let text = match (record.value["do"].as_str(), field.name.as_str()) {
            (Some("tween"), "field") => {
                said.push("how".into());
                let how = record.value["how"].as_str().unwrap_or("to");
                self.values.assignment(value, expression, how)
            }
            // A condition holds for any with the tag, and an action goes for one.
            (Some(_), "target") if value == "tagged" => Some("the nearest tagged".into()),
            _ => self.values.text(field, value, expression),
        };
        let is_about_kinds = record.form.fields.first().is_some_and(|first| first.name == field.name);
        let leads_to = |other: &&Field| !is_about_kinds && other.depends_on(&field.name) && other.applies(record.value);
        let names_one = |other: &&Field| matches!(other.kind, FieldKind::Entity | FieldKind::Tag);
        let next = record.form.fields.iter().filter(leads_to).find(names_one);
        if next.is_none_or(|next| next.kind != FieldKind::Entity) {
            match text {
                Some(text) => {
                    let typed = if field.kind == FieldKind::Expression {
                        expression.or(value.as_str())
                    } else {
                        expression
                    };
                    let is_broken = typed.is_some_and(|typed| backlot_sim::check_expression(typed).is_err());
                    let kind = if is_broken { WordKind::Blank } else { WordKind::Value };
                    self.push(&text, kind, &record.place, Some(&field.name));
                }
                None => {
                    let blank = format!("{}?", field.label.to_lowercase());
                    self.push(&blank, WordKind::Blank, &record.place, Some(&field.name));
                }
            }
        }
        if let Some(next) = next.filter(|next| !said.contains(&next.name)) {
            self.value(record, next, said);
        }
    }

    /// A part of a wording: words, and the names of fields in braces.
    fn part(&mut self, record: &Record, part: &str, said: &mut Vec<String>) {
        for token in part.split_whitespace() {
            match wording::field_in(token) {
                None => self.verb(record, token),
                Some(name) => {
                    if let Some(field) = record.field(name).filter(|field| !said.contains(&field.name)) {
                        self.value(record, field, said);
                    }
                }
            }
        }
    }

    /// What a record is, with its values but without its lists.
    fn phrase(&mut self, record: &Record) {
        let Some(first) = record.form.fields.first() else {
            return;
        };
        let mut said: Vec<String> = [&first.name, "name", "off", "not", Expressions::KEY]
            .map(String::from)
            .into();
        let wording = wording::wording_of(record.form, record.kind());
        match wording {
            // Every other part is in brackets, and is left out while its values are the usual ones.
            Some(wording) => {
                for (index, part) in wording.split(['[', ']']).enumerate() {
                    let names = part.split_whitespace().filter_map(wording::field_in);
                    let mut fields = names.filter_map(|name| record.field(name));
                    if index % 2 == 0 || fields.any(|field| record.is_set(field)) {
                        self.part(record, part, &mut said);
                    }
                }
            }
            None => self.verb(record, &Form::label(record.kind()).to_lowercase()),
        }
        for field in &record.form.fields {
            let is_told_anyway = wording.is_none() && field.depends_on(&first.name) && field.kind != FieldKind::Flag;
            if said.contains(&field.name)
                || !field.applies(record.value)
                || holds_steps(record.form, field)
                || !(is_told_anyway || record.is_set(field))
            {
                continue;
            }
            let label = field.label.to_lowercase();
            if field.kind == FieldKind::Flag && record.expression(field).is_none() {
                let not = if record.value[&field.name] == true { "" } else { "not " };
                self.joint(",");
                self.push(
                    &format!("{not}{label}"),
                    WordKind::Value,
                    &record.place,
                    Some(&field.name),
                );
                continue;
            }
            if wording.is_some() {
                self.joint(",");
            }
            self.verb(record, &label);
            self.value(record, field, &mut said);
        }
    }

    fn condition(&mut self, condition: &Record) {
        if condition.value["not"] == true {
            self.push("not", WordKind::Value, &condition.place, Some("not"));
        }
        self.phrase(condition);
        if condition.field("of").is_some() {
            self.joint("(");
            let joint = if condition.kind() == "all" { "and" } else { "or" };
            self.conditions(condition, "of", joint);
            self.joint(")");
        }
    }

    fn conditions(&mut self, holder: &Record, list: &str, joint: &str) {
        for (index, condition) in holder.items(list).iter().enumerate() {
            if index > 0 {
                self.joint(joint);
            }
            self.condition(condition);
        }
        self.push(&format!("+ {joint}"), WordKind::Add, &holder.list(list), None);
    }

    /// The conditions of a rule or of a step. `lead` goes before those that are optional.
    fn tests(&mut self, holder: &Record, lead: Option<&str>) {
        if holder.items("if").is_empty() {
            let text = if lead.is_some() { "+ if" } else { "+ condition" };
            return self.push(text, WordKind::Add, &holder.list("if"), None);
        }
        for word in lead.into_iter().flat_map(str::split_whitespace) {
            self.joint(word);
        }
        self.conditions(holder, "if", "and");
    }

    /// Plain actions follow on the same line. A loop or a branch has a line of its own, and so has what comes after it.
    fn actions(&mut self, holder: &Record, list: &str, depth: usize) {
        let actions = holder.items(list);
        let is_a_block = |action: &Record| action.field("then").is_some();
        let has_blocks = actions.iter().any(is_a_block);
        let mut starts_a_line = has_blocks;
        for (index, action) in actions.iter().enumerate() {
            if starts_a_line || is_a_block(action) {
                self.new_line(depth);
            } else if index > 0 {
                self.joint(",");
                self.joint("then");
            }
            self.phrase(action);
            if action.field("if").is_some() {
                self.tests(action, (action.kind() == "for_each").then_some("where"));
            }
            starts_a_line = is_a_block(action);
            if starts_a_line {
                self.joint(":");
                self.actions(action, "then", depth + 1);
                if action.field("else").is_some() {
                    self.otherwise(action, depth);
                }
            }
        }
        if starts_a_line {
            self.new_line(depth);
        }
        let text = if actions.is_empty() { "+ action" } else { "+ then" };
        self.push(text, WordKind::Add, &holder.list(list), None);
    }

    fn otherwise(&mut self, holder: &Record, depth: usize) {
        if holder.items("else").is_empty() {
            return self.push("+ else", WordKind::Add, &holder.list("else"), None);
        }
        self.new_line(depth);
        self.joint("else");
        self.joint(":");
        self.actions(holder, "else", depth + 1);
    }

    fn rule(&mut self, rule: &Record) {
        let wording = wording::wording_of(rule.form, rule.kind()).unwrap_or_default();
        if !wording.starts_with(char::is_uppercase) {
            self.verb(rule, "When");
        }
        self.phrase(rule);
        self.tests(rule, Some(", if"));
        self.joint(":");
        self.actions(rule, "do", 1);
        if !rule.items("if").is_empty() || !rule.items("else").is_empty() {
            self.otherwise(rule, 0);
        }
    }
}
