//! Renumbers the frames that rules, expressions and scripts name.

use super::sheet::SheetChange;
use backlot_document::components::{Rules, Sprite};
use backlot_document::{AssetPath, Component, Document, Entity, Id, Prefabs, Scene, Token, tokenize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// The sheet that a frame's number is meant for.
#[derive(Clone, Copy)]
pub(super) enum Sheet<'a> {
    Unchanged,
    Changed(&'a SheetChange),
    /// It may be one that has changed.
    Unknown,
}

/// The sheets whose frames have moved.
#[derive(Clone, Copy)]
pub(super) struct Sheets<'a> {
    pub changes: &'a BTreeMap<AssetPath, SheetChange>,
    /// The project as it was, in which prefabs are looked up.
    pub before: &'a Document,
}

pub(super) fn image_of(entity: &Entity) -> Option<&AssetPath> {
    entity.get::<Sprite>()?.image.as_ref()
}

impl<'a> Sheets<'a> {
    pub(super) fn of_image(self, image: Option<&AssetPath>) -> Sheet<'a> {
        match image.and_then(|image| self.changes.get(image)) {
            Some(change) if !change.frames.is_empty() => Sheet::Changed(change),
            _ => Sheet::Unchanged,
        }
    }

    fn of_prefab(self, path: &str) -> Option<Sheet<'a>> {
        let path = AssetPath::try_from(path.to_owned()).ok()?;
        let prefab = Prefabs::default().source(self.before, &path).ok()?;
        Some(self.of_image(image_of(prefab.get(prefab.properties.root?)?)))
    }
}

/// Renumbers the rules or the code of one entity, or of several that have the same sheet.
pub(super) struct Renumbering<'a> {
    sheets: Sheets<'a>,
    this: Sheet<'a>,
    /// Where the entities are that it names.
    scene: Option<&'a Scene>,
    /// Whether it has met a frame that may have moved, and that it cannot follow.
    pub has_lost_some: bool,
}

impl<'a> Renumbering<'a> {
    pub(super) fn new(sheets: Sheets<'a>, this: Sheet<'a>, scene: Option<&'a Scene>) -> Self {
        Self {
            sheets,
            this,
            scene,
            has_lost_some: false,
        }
    }

    /// `old` is `None` for a frame that is worked out as the game runs.
    pub(super) fn frame(&mut self, sheet: Sheet, old: Option<u32>) -> Option<u32> {
        match (sheet, old) {
            (Sheet::Unchanged, _) => None,
            (Sheet::Changed(change), Some(old)) => Some(change.frame(old)),
            _ => {
                self.has_lost_some = true;
                None
            }
        }
    }

    /// Follows `this.Sprite.frame = 3` and `find("Door").Sprite.frame == 3`, in a script or an expression.
    pub(super) fn code(&mut self, code: &mut String) {
        let tokens = tokenize(code);
        let sources: Vec<&str> = tokens.iter().map(|token| token.source).collect();
        let mut replacements = Vec::new();
        for (index, words) in sources.windows(4).enumerate() {
            if words != [".", "Sprite", ".", "frame"] {
                continue;
            }
            let number = plain_number(&tokens[index + 4..]);
            let sheet = self.holder(&sources[..index]);
            let new = self.frame(sheet, number.and_then(|token| token.source.parse().ok()));
            replacements.extend(number.map(|token| token.at.clone()).zip(new));
        }
        for (at, new) in replacements.into_iter().rev() {
            code.replace_range(at, &new.to_string());
        }
    }

    /// That of the entity with which some code ends.
    fn holder(&self, code: &[&str]) -> Sheet<'a> {
        match code {
            [.., "this"] => self.this,
            [.., "find", "(", name, ")"] => {
                let name: String = serde_json::from_str(name).unwrap_or_default();
                self.sheet_of(self.scene.and_then(|scene| scene.find(&name)).map(|found| &**found))
            }
            _ => Sheet::Unknown,
        }
    }

    fn sheet_of(&self, entity: Option<&Entity>) -> Sheet<'a> {
        entity.map_or(Sheet::Unknown, |entity| self.sheets.of_image(image_of(entity)))
    }

    /// Returns `None` for rules that name no frame.
    pub(super) fn rules(&mut self, rules: &Rules) -> Option<Rules> {
        let mut value = Component::new(rules.clone()).to_value();
        if !value.to_string().contains("Sprite") {
            return None;
        }
        self.within(&mut value);
        serde_json::from_value(value).ok()
    }

    fn within(&mut self, value: &mut Value) {
        match value {
            Value::String(text) => self.code(text),
            Value::Array(items) => {
                for item in items {
                    self.within(item);
                }
            }
            Value::Object(record) => {
                self.action(record);
                for field in record.values_mut() {
                    self.within(field);
                }
            }
            _ => {}
        }
    }

    fn action(&mut self, record: &mut Map<String, Value>) {
        let text = |key: &str| record.get(key).and_then(Value::as_str).unwrap_or_default();
        let is_worked_out = |key: &str| is_an_expression(record, key);
        match text("do") {
            "set_field" | "tween" => {
                let sheet = match text("who") {
                    "this" => self.this,
                    "entity" if !is_worked_out("entity") => {
                        let id = Id::try_from(text("entity").to_owned()).ok();
                        let named = self.scene.zip(id).and_then(|(scene, id)| scene.get(id));
                        self.sheet_of(named.map(|named| &**named))
                    }
                    _ => Sheet::Unknown,
                };
                let is_a_step = text("do") == "tween" && text("how") == "by";
                self.assignment(record, sheet, is_a_step);
            }
            "spawn" => {
                let known = self.sheets.of_prefab(text("prefab"));
                let sheet = match known {
                    Some(sheet) if !is_worked_out("prefab") => sheet,
                    _ => Sheet::Unknown,
                };
                let fields = record.get_mut("fields").and_then(Value::as_array_mut);
                for set in fields.into_iter().flatten().filter_map(Value::as_object_mut) {
                    self.assignment(set, sheet, false);
                }
            }
            _ => {}
        }
    }

    /// The `field` of a record. A step is a number of frames, and names none.
    fn assignment(&mut self, record: &mut Map<String, Value>, sheet: Sheet, is_a_step: bool) {
        let is_plain = !is_a_step && !is_an_expression(record, "field");
        let Some(set) = record.get_mut("field") else { return };
        if set["component"] != "Sprite" || set["field"] != "frame" {
            return;
        }
        let old = set["value"].as_f64().map(|frame| frame as u32);
        if let Some(new) = self.frame(sheet, if is_plain { old } else { None }) {
            set["value"] = new.into();
        }
    }
}

fn is_an_expression(record: &Map<String, Value>, field: &str) -> bool {
    let expression = record.get("expressions").and_then(|all| all[field].as_str());
    expression.is_some_and(|text| !text.trim().is_empty())
}

/// The number in `= 3` or `== 3`, if it is the whole of that value.
fn plain_number<'a, 'b>(tokens: &'a [Token<'b>]) -> Option<&'a Token<'b>> {
    let [operator, number, rest @ ..] = tokens else {
        return None;
    };
    let next = rest.first().map_or(";", |token| token.source);
    let is_plain =
        matches!(operator.source, "=" | "==" | "!=") && matches!(next, ";" | "," | ")" | "{" | "}" | "&" | "|");
    is_plain.then_some(number)
}
