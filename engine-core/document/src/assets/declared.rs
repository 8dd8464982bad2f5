//! The fields that a script or a shader declares, which make it a component that is named by its path.
//!
//! They are read from its lines without compiling it, so that a slip further down leaves the Inspector as it is.

use super::blob::Blob;
use crate::base::{AssetKind, AssetPath, Color};
use crate::scene::{Component, Descriptor, Field, FieldKind, Form, Range};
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
fn script_field(line: &str) -> Option<Declaration<'_>> {
    let (name, rest) = line.strip_prefix("let ")?.split_once('=')?;
    // The last semicolon may be in a comment, and the first in a text.
    let mut values = rest.match_indices(';').map(|(end, _)| rest[..end].trim());
    let (kind, default) = values.find_map(script_value)?;
    Some(Declaration {
        name: name.trim(),
        kind,
        default,
    })
}

fn script_value(text: &str) -> Option<(FieldKind, Value)> {
    if let Ok(literal) = serde_json::from_str::<Value>(text).or_else(|_| serde_json::from_str(&text.replace('_', ""))) {
        let kind = match &literal {
            Value::String(word) if word.starts_with('#') && Color::try_from(word.clone()).is_ok() => FieldKind::Color,
            Value::String(_) => FieldKind::Text,
            Value::Bool(_) => FieldKind::Flag,
            Value::Number(number) => FieldKind::Number {
                whole: !number.is_f64(),
                range: Range::WIDEST,
            },
            _ => return None,
        };
        return Some((kind, literal));
    }
    match call(text)? {
        ("vec", within) => Some((
            FieldKind::Place,
            numbers(within)?.into_iter().chain([0.0; 2]).take(3).collect(),
        )),
        ("entity", "") => Some((FieldKind::Entity, Value::Null)),
        (noun, "") => {
            let (_, kind) = AssetKind::DECLARED
                .into_iter()
                .find(|(declared, _)| *declared == noun)?;
            Some((FieldKind::Asset(kind), Value::Null))
        }
        _ => None,
    }
}

/// `var<private> name: type = value;`
fn shader_field(line: &str) -> Option<Declaration<'_>> {
    let (head, rest) = line.strip_prefix("var<private>")?.split_once('=')?;
    let (name, stated_type) = head.split_once(':').unwrap_or((head, "f32"));
    let name = name.trim();
    let text = rest.split_once(';')?.0.trim();
    let Some((vector_type, within)) = call(text) else {
        // Without a type, only a point makes a number a float.
        if stated_type.trim() != "f32" || !(head.contains(':') || text.contains('.')) {
            return None;
        }
        return Some(Declaration {
            name,
            kind: NUMBER,
            default: numbers(text)?[0].into(),
        });
    };
    let size = match vector_type.replace("<f32>", "f").as_str() {
        "vec2f" => 2,
        "vec3f" => 3,
        "vec4f" => 4,
        _ => return None,
    };
    let parts: Vec<f64> = numbers(within)?.into_iter().cycle().take(size).collect();
    if let [r, g, b, a] = parts[..] {
        let color = Color([r, g, b, a].map(|channel| (channel * 255.0).round() as u8));
        return Some(Declaration {
            name,
            kind: FieldKind::Color,
            default: String::from(color).into(),
        });
    }
    Some(Declaration {
        name,
        kind: FieldKind::Vector {
            size,
            whole: false,
            range: Range::WIDEST,
        },
        default: parts.into(),
    })
}

/// A name, what it holds, and its default.
struct Declaration<'a> {
    name: &'a str,
    kind: FieldKind,
    default: Value,
}

fn is_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

impl Blob {
    /// Each has the `///` lines above it as its tooltip. A name that begins with `_` is left out.
    pub fn fields(&self) -> Vec<Field> {
        let is_shader = self.kind() == AssetKind::Shader;
        let mut fields = Vec::<Field>::new();
        let mut doc_lines = Vec::new();
        for line in self.text().lines() {
            if let Some(words) = line.strip_prefix("///") {
                doc_lines.push(words.trim());
                continue;
            }
            let doc = std::mem::take(&mut doc_lines).join(" ");
            let declared = if is_shader {
                shader_field(line)
            } else {
                script_field(line)
            };
            let Some(Declaration { name, kind, default }) = declared.filter(|declared| is_name(declared.name)) else {
                continue;
            };
            let is_coarse = matches!(kind, FieldKind::Number { whole: true, .. } | FieldKind::Place);
            let mut field = Field::plain(name, kind, if is_coarse { 0.2 } else { 0.02 });
            field.label = Form::label(name);
            field.doc = doc;
            field.default = default;
            fields.retain(|old| old.name != name);
            fields.push(field);
        }
        if is_shader {
            fields.truncate(MOST_PARAMETERS);
        }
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
