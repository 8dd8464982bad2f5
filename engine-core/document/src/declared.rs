//! The fields that a script or a shader declares, which make it a component that is named by its path.
//!
//! They are read from its lines without compiling it, so that a slip further down leaves the Inspector as it is.

use crate::{AssetKind, AssetPath, Blob, Color, Component, Descriptor, Field, FieldKind, Form, Range};
use serde_json::{Value, json};

/// A shader's parameters share one small uniform.
pub const MOST_PARAMETERS: usize = 8;

const NUMBER: FieldKind = FieldKind::Number {
    whole: false,
    range: Range::WIDEST,
};

/// The name and the arguments of a call.
fn call(text: &str) -> Option<(&str, &str)> {
    text.strip_suffix(')')?
        .split_once('(')
        .map(|(name, within)| (name.trim(), within.trim()))
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    let number = |part: &str| {
        part.trim()
            .trim_end_matches('f')
            .replace('_', "")
            .parse()
            .ok()
            .filter(|value: &f64| value.is_finite())
    };
    text.split(',').map(number).collect()
}

/// `let name = value;`
fn script_field(line: &str) -> Option<(&str, FieldKind, Value)> {
    let (name, rest) = line.strip_prefix("let ")?.split_once('=')?;
    // The last semicolon may be in a comment, and the first in a text.
    let mut values = rest.match_indices(';').map(|(end, _)| rest[..end].trim());
    let (kind, default) = values.find_map(|text| {
        match (
            serde_json::from_str(text).or_else(|_| serde_json::from_str(&text.replace('_', ""))),
            call(text),
        ) {
            (Ok(Value::String(word)), _) if word.starts_with('#') && Color::try_from(word.clone()).is_ok() => {
                Some((FieldKind::Color, word.into()))
            }
            (Ok(value @ Value::String(_)), _) => Some((FieldKind::Text, value)),
            (Ok(value @ Value::Bool(_)), _) => Some((FieldKind::Flag, value)),
            (Ok(Value::Number(number)), _) => Some((
                FieldKind::Number {
                    whole: !number.is_f64(),
                    range: Range::WIDEST,
                },
                number.into(),
            )),
            (_, Some(("vec", within))) => Some((
                FieldKind::Place,
                numbers(within)?.into_iter().chain([0.0; 2]).take(3).collect(),
            )),
            (_, Some(("entity", ""))) => Some((FieldKind::Entity, Value::Null)),
            (_, Some((noun, ""))) => Some((
                FieldKind::Asset(AssetKind::DECLARED.iter().find(|(declared, _)| *declared == noun)?.1),
                Value::Null,
            )),
            _ => None,
        }
    })?;
    Some((name.trim(), kind, default))
}

/// `var<private> name: type = value;`
fn shader_field(line: &str) -> Option<(&str, FieldKind, Value)> {
    let (head, rest) = line.strip_prefix("var<private>")?.split_once('=')?;
    let ((name, ty), text) = (
        head.split_once(':').unwrap_or((head, "f32")),
        rest.split_once(';')?.0.trim(),
    );
    let (kind, default) = match call(text).map(|(ty, within)| (ty.replace("<f32>", "f"), numbers(within))) {
        None => (
            NUMBER,
            numbers(text).filter(|_| ty.trim() == "f32" && (head.contains(':') || text.contains('.')))?[0].into(),
        ),
        Some((ty, parts)) => {
            let size = ["vec2f", "vec3f", "vec4f"].iter().position(|vector| *vector == ty)? + 2;
            let parts = Vec::from_iter(parts?.into_iter().cycle().take(size));
            match parts[..] {
                [r, g, b, a] => (
                    FieldKind::Color,
                    String::from(Color([r, g, b, a].map(|channel| (channel * 255.0).round() as u8))).into(),
                ),
                _ => (
                    FieldKind::Vector {
                        size,
                        whole: false,
                        range: Range::WIDEST,
                    },
                    parts.into(),
                ),
            }
        }
    };
    Some((name.trim(), kind, default))
}

impl Blob {
    /// Each has the `///` lines above it as its tooltip. A name that begins with `_` is left out.
    pub fn fields(&self) -> Vec<Field> {
        let is_shader = self.kind() == AssetKind::Shader;
        let (mut fields, mut doc) = (Vec::<Field>::new(), Vec::new());
        for line in self.text().lines() {
            if let Some(words) = line.strip_prefix("///") {
                doc.push(words.trim());
                continue;
            }
            let (found, doc) = (
                if is_shader {
                    shader_field(line)
                } else {
                    script_field(line)
                },
                std::mem::take(&mut doc).join(" "),
            );
            let is_name = |name: &str| {
                name.starts_with(char::is_alphabetic)
                    && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
            };
            let Some((name, kind, default)) = found.filter(|(name, ..)| is_name(name)) else {
                continue;
            };
            let step = if matches!(kind, FieldKind::Number { whole: true, .. } | FieldKind::Place) {
                0.2
            } else {
                0.02
            };
            let mut field = Field::plain(name, kind, step);
            (field.label, field.doc, field.default) = (Form::label(name), doc, default);
            fields.retain(|old| old.name != name);
            fields.push(field);
        }
        fields.truncate(if is_shader { MOST_PARAMETERS } else { usize::MAX });
        fields
    }

    pub(crate) fn descriptor(&self, path: &AssetPath) -> Descriptor {
        let title = format!("{} {}", Form::label(path.stem()), self.kind().noun());
        Descriptor {
            name: path.to_string(),
            label: title.clone(),
            kind: None,
            form: Form {
                title,
                doc: format!("Runs {path} on the entity."),
                fields: self.fields(),
            },
            default: Component::untyped(path.as_str(), json!({})),
            needs: Vec::new(),
            custom: true,
        }
    }
}
