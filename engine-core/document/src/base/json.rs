//! The one canonical JSON writer, and a reader that takes what editors and git leave behind.

use super::cause::{Cause, ValueError};
use super::error::{Error, Result};
use super::text::decode_text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::fmt::{Display, Write};

pub fn parse_json<T: DeserializeOwned>(file: impl Display, bytes: &[u8]) -> Result<T> {
    parse_text(&file, &decode_text(&file, bytes)?)
}

pub(crate) fn parse_text<'a, T: Deserialize<'a>>(file: impl Display, text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let cause = if error.is_eof() {
            Cause::CutOff
        } else {
            // Serde ends its message with the place, which an `Error` keeps apart.
            let message = error.to_string();
            let message = message
                .rsplit_once(" at line ")
                .map_or(message.as_str(), |(message, _)| message);
            ValueError::Mismatch(message.to_owned()).into()
        };
        Error::of(file, cause).at(format!("line {}, column {}", error.line(), error.column()))
    })
}

pub fn to_canonical_json(value: &impl Serialize) -> String {
    write(&to_value(value))
}

/// For structs whose floats are all `f32`: widening one to JSON's `f64` adds noise digits, which this takes off.
pub(crate) fn to_value(value: &impl Serialize) -> Value {
    let mut value = serde_json::to_value(value).unwrap_or_default();
    shorten_floats(&mut value);
    value
}

fn shorten_floats(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            let float = number.as_f64().unwrap_or_default();
            *value = if float.fract() == 0.0 && float.abs() < 1e9 {
                (float as i64).into()
            } else {
                (float as f32).to_string().parse::<f64>().unwrap_or(float).into()
            };
        }
        Value::Array(items) => {
            for item in items {
                shorten_floats(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                shorten_floats(field);
            }
        }
        _ => {}
    }
}

/// The error names the field at fault.
pub(crate) fn from_value<T: DeserializeOwned>(value: Value) -> std::result::Result<T, ValueError> {
    let overflows = |value: &Value| value.as_f64().is_some_and(|number| !(number as f32).is_finite());
    for (name, field) in value.as_object().into_iter().flatten() {
        if overflows(field) || field.as_array().is_some_and(|items| items.iter().any(overflows)) {
            return Err(ValueError::TooLarge { field: name.clone() });
        }
    }
    if let Ok(read) = T::deserialize(&value) {
        return Ok(read);
    }
    // Keeping track of the place costs, so that is done only to explain a failure.
    serde_path_to_error::deserialize(value).map_err(|error| ValueError::Mismatch(error.to_string()))
}

/// The fields that differ from the type's defaults.
pub(crate) fn changed_fields<T: Serialize + Default>(value: &T) -> Value {
    without(to_value(value), &to_value(&T::default()))
}

/// Also drops a number that is not finite, which JSON has turned to null: the file must always load again.
pub(crate) fn without(mut value: Value, defaults: &Value) -> Value {
    let holds_numbers = |field: &Value| field.as_array().is_some_and(|items| items.iter().any(Value::is_number));
    // In a list of references, null is one that has not been chosen.
    let lost = |name: &str, field: &Value| {
        field.is_null()
            || (field.as_array().is_some_and(|items| items.contains(&Value::Null))
                && [field, &defaults[name]].into_iter().any(holds_numbers))
    };
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|name, field| *field != defaults[name] && !lost(name, field));
    }
    value
}

/// The fields of two objects, in that order.
pub(crate) fn joined(first: Value, second: Value) -> Value {
    let fields = |value| {
        if let Value::Object(fields) = value {
            fields
        } else {
            Map::new()
        }
    };
    fields(first).into_iter().chain(fields(second)).collect()
}

/// One field or item a line, so that diffs and merges are small; a list of numbers stays on its line.
pub(crate) fn write(value: &Value) -> String {
    let mut text = String::new();
    write_value(&mut text, value, 0);
    text + "\n"
}

fn write_value(text: &mut String, value: &Value, depth: usize) {
    match value {
        Value::Array(items) if items.iter().all(Value::is_number) => {
            let numbers: Vec<_> = items.iter().map(Value::to_string).collect();
            write!(text, "[{}]", numbers.join(", ")).ok();
        }
        Value::Array(items) => write_lines(text, ['[', ']'], items.iter().map(|item| (None, item)), depth),
        Value::Object(fields) if !fields.is_empty() => {
            write_lines(
                text,
                ['{', '}'],
                fields.iter().map(|(name, field)| (Some(name), field)),
                depth,
            );
        }
        other => text.push_str(&serde_json::to_string(other).unwrap_or_default()),
    }
}

fn write_lines<'a>(
    text: &mut String,
    [open, close]: [char; 2],
    lines: impl Iterator<Item = (Option<&'a String>, &'a Value)>,
    depth: usize,
) {
    text.push(open);
    for (index, (name, value)) in lines.enumerate() {
        text.push_str(if index == 0 { "\n" } else { ",\n" });
        text.extend(std::iter::repeat_n("  ", depth + 1));
        if let Some(name) = name {
            text.push_str(&serde_json::to_string(name).unwrap_or_default());
            text.push_str(": ");
        }
        write_value(text, value, depth + 1);
    }
    text.push('\n');
    text.extend(std::iter::repeat_n("  ", depth));
    text.push(close);
}
