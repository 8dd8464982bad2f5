//! The value of a field in words.

use backlot_document::{AssetPath, Document, Expressions, Field, FieldKind, Form, Id, Scene, TilePick};
use serde_json::Value;

#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    pub document: &'a Document,
    pub scene: Option<&'a Scene>,
}

fn choice(field: &str, word: &str) -> String {
    let words = match (field, word) {
        ("is", "equal") => "=",
        ("is", "not_equal") => "≠",
        ("is", "below") => "<",
        ("is", "at_most") => "≤",
        ("is", "above") => ">",
        ("is", "at_least") => "≥",
        ("test", "equal") => "is",
        ("test", other) => return format!("is {other}"),
        (_, "other") => "the other",
        (_, "item") => "the item",
        ("target" | "direction", "player" | "pointer" | "place" | "way") => return format!("the {word}"),
        (_, "character") => "a character",
        (_, "tagged") => "anything tagged",
        _ => return Form::label(word).to_lowercase(),
    };
    words.into()
}

impl Values<'_> {
    /// `None` for a value that is yet to be given.
    pub(super) fn text(self, field: &Field, value: &Value, expression: Option<&str>) -> Option<String> {
        match expression {
            _ if field.kind == FieldKind::Assignment => self.assignment(value, expression, "to"),
            Some(expression) => Some(format!("{expression}{}", field.unit)),
            None if field.name == "within" => {
                let unit = if self.scene.is_some_and(Scene::is_spatial) {
                    "m"
                } else {
                    "px"
                };
                Some(format!("{} {unit}", self.plain(field, &field.kind, value)?))
            }
            None => self.plain(field, &field.kind, value),
        }
    }

    /// `link` is the word between the field and its value.
    pub(super) fn assignment(self, assignment: &Value, expression: Option<&str>, link: &str) -> Option<String> {
        let descriptor = self.document.registry().get(assignment["component"].as_str()?)?;
        let field = self.document.registry().assigned(assignment)?;
        let value = self.text(field, &assignment["value"], expression);
        Some(format!(
            "{} › {} {link} {}",
            descriptor.label,
            field.label,
            value.as_deref().unwrap_or("none")
        ))
    }

    fn plain(self, field: &Field, kind: &FieldKind, value: &Value) -> Option<String> {
        let word = value.as_str().filter(|word| !word.trim().is_empty());
        Some(match kind {
            FieldKind::Flag => if *value == true { "on" } else { "off" }.into(),
            FieldKind::Number { .. } => format!("{value}{}", field.unit),
            FieldKind::Vector { .. } | FieldKind::Point | FieldKind::Place => {
                let is_flat = *kind == FieldKind::Place && !self.scene.is_some_and(Scene::is_spatial) && value[2] == 0;
                let parts = value.as_array()?.iter().take(if is_flat { 2 } else { 3 });
                format!("({})", parts.map(Value::to_string).collect::<Vec<_>>().join(", "))
            }
            FieldKind::Choice(_) => choice(&field.name, word?),
            FieldKind::Text | FieldKind::Template | FieldKind::Message => format!("“{}”", word?),
            FieldKind::Asset(_) => {
                let path = AssetPath::try_from(word?.to_owned()).ok()?;
                let asset = self.document.asset(&path);
                asset.map_or(path.file_name(), |asset| asset.name(&path)).into()
            }
            FieldKind::Entity => self.scene?.get(Id::try_from(word?.to_owned()).ok()?)?.name.clone(),
            FieldKind::Tile => match (word, word.and_then(TilePick::parse)) {
                (_, Some(pick)) => pick.label(self.document.tile_set(&pick.tile_set)?),
                (None, _) if field.name == "with_tile" => "a tile".into(),
                (word, None) => word.unwrap_or("nothing").into(),
            },
            FieldKind::Component => {
                let descriptor = self.document.registry().get(word?);
                descriptor.map_or(word?, |known| &known.label).into()
            }
            FieldKind::Record(form) => {
                let fields = form.fields.iter().filter(|field| field.applies(value));
                let expression = |field: &Field| value[Expressions::KEY][&field.name].as_str();
                let parts = fields.filter_map(|field| self.text(field, &value[&field.name], expression(field)));
                parts.collect::<Vec<_>>().join(" = ")
            }
            FieldKind::List(item) => {
                let items = value.as_array()?.iter();
                let texts: Vec<String> = items.filter_map(|value| self.plain(field, item, value)).collect();
                if texts.is_empty() {
                    "none".into()
                } else {
                    texts.join(", ")
                }
            }
            _ => word?.into(),
        })
    }
}
