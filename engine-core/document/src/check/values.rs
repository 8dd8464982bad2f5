//! Checks the value of a field against its kind.

use super::problem::{Finding, ProblemKind};
use crate::assets::TilePick;
use crate::base::{AssetKind, AssetPath, Expressions, Id, to_value};
use crate::components::ActionKind;
use crate::project::Document;
use crate::scene::{Field, FieldKind, Form, Range, Scene};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use std::fmt;

/// What is wrong with the fields of a struct that lies in no scene, each at its label.
pub(super) fn check_fields<T: JsonSchema + Serialize + Default>(document: &Document, held: &T) -> Vec<Finding> {
    let values = to_value(held);
    let mut findings = Vec::new();
    for field in &Form::of::<T>().fields {
        if let Some(finding) = check_field(document, None, field, &values[&field.name]).next() {
            findings.push(finding.at(&field.label));
        }
    }
    findings
}

/// What is wrong with a field's value, or with each item of that.
pub(super) fn check_field<'a>(
    document: &'a Document,
    scene: Option<&'a Scene>,
    field: &'a Field,
    value: &'a Value,
) -> impl Iterator<Item = Finding> {
    let items = field.kind.items(value).iter();
    items.filter_map(move |item| check_value(document, scene, field.kind.item(), item))
}

/// `values` are those of all the fields beside it.
pub(super) fn check_is_given(field: &Field, values: &Value) -> Option<Finding> {
    unless(
        !field.is_lacking(values),
        format_args!("nothing happens without one; choose it"),
    )
}

pub(super) fn check_asset_exists(document: &Document, kind: AssetKind, path: &AssetPath) -> Option<Finding> {
    // A damaged file is reported once, by itself.
    if document.asset(path).is_some_and(|asset| asset.kind() == kind) || document.damage_of(path).is_some() {
        return None;
    }
    let message = format!(
        "the {} {path} is missing; put the file back or choose another",
        kind.noun()
    );
    Some(Finding {
        kind: ProblemKind::MissingFile(path.clone()),
        ..Finding::new(message)
    })
}

fn check_value(document: &Document, scene: Option<&Scene>, kind: &FieldKind, value: &Value) -> Option<Finding> {
    let settings = document.settings();
    let name = value.as_str().filter(|name| !name.is_empty());
    match kind {
        FieldKind::Number { range, .. } | FieldKind::Vector { range, .. } => check_range(range, value),
        FieldKind::Asset(kind) => check_asset_exists(document, *kind, &AssetPath::try_from(name?.to_owned()).ok()?),
        FieldKind::Tile => check_tile(document, name?),
        FieldKind::Entity => {
            let is_there = scene?.get(Id::try_from(name?.to_owned()).ok()?).is_some();
            unless(
                is_there,
                format_args!("the entity that it refers to is gone; choose another"),
            )
        }
        FieldKind::Action => {
            let name = name?;
            let is_known = settings.actions.iter().any(|action| action.name == name);
            unless(
                is_known,
                format_args!("there is no input action \"{name}\"; add it in the project settings"),
            )
        }
        FieldKind::Layer => {
            let name = name?;
            let is_known = settings.layers.iter().any(|layer| layer == name);
            unless(
                is_known,
                format_args!("there is no collision layer \"{name}\"; add it in the project settings"),
            )
        }
        FieldKind::Choice(options) => {
            let name = name?;
            let is_known = options.iter().any(|option| option == name);
            unless(
                is_known,
                format_args!("\"{name}\" is not one of its options; choose another"),
            )
        }
        FieldKind::Record(form) => check_record(document, scene, form, value),
        FieldKind::Assignment => match document.registry().assigned(value) {
            Some(field) => check_field(document, scene, field, &value["value"]).next(),
            None => Some(Finding::new("choose the field to set")),
        },
        FieldKind::Variable
        | FieldKind::Declared
        | FieldKind::EntityVariable
        | FieldKind::Expression
        | FieldKind::Expressions(_)
        | FieldKind::AssetName(_)
        | FieldKind::EntityName
        | FieldKind::Component
        | FieldKind::Field
        | FieldKind::State
        | FieldKind::Template
        | FieldKind::Parameter
        | FieldKind::Message
        | FieldKind::Bus
        | FieldKind::Tag
        | FieldKind::TileName
        | FieldKind::Nested
        | FieldKind::Slot
        | FieldKind::Flag
        | FieldKind::Text
        | FieldKind::Color
        | FieldKind::Clip
        | FieldKind::Stretch
        | FieldKind::Knot
        | FieldKind::Part
        | FieldKind::Point
        | FieldKind::Place
        | FieldKind::List(_) => None,
    }
}

fn check_tile(document: &Document, text: &str) -> Option<Finding> {
    let Some(pick) = TilePick::parse(text) else {
        let names = |path| TilePick::named(path, document.tile_set(path)?, text);
        let is_known = document.paths(AssetKind::TileSet).find_map(names).is_some();
        return unless(is_known, format_args!("no tile is called \"{text}\"; choose another"));
    };
    let Some(set) = document.tile_set(&pick.tile_set) else {
        return check_asset_exists(document, AssetKind::TileSet, &pick.tile_set);
    };
    let is_there = match pick.is_terrain {
        true => pick.terrain(set).is_some(),
        false => set.image.is_some() || set.tiles.contains_key(&pick.tile),
    };
    unless(is_there, format_args!("{} no longer has it; choose another", set.name))
}

fn unless(is_sound: bool, message: fmt::Arguments) -> Option<Finding> {
    if is_sound { None } else { Some(Finding::new(message)) }
}

fn check_range(range: &Range, value: &Value) -> Option<Finding> {
    let numbers = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    // The numbers are `f32`s, so the limits are rounded as they were.
    let is_within =
        |number: f64| range.contains(number) || (range.min as f32..=range.max as f32).contains(&(number as f32));
    let outside = numbers.iter().find(|number| !number.as_f64().is_some_and(is_within))?;
    Some(Finding::new(format!(
        "{} is not between {} and {}",
        to_value(outside),
        range.min,
        range.max
    )))
}

fn check_knot(document: &Document, action: &Value) -> Option<Finding> {
    let name = action["knot"].as_str().filter(|name| !name.is_empty())?;
    let path = AssetPath::try_from(action["dialogue"].as_str()?.to_owned()).ok()?;
    let ink = document.blob(&path)?.ink();
    let is_known = action["do"] != to_value(&ActionKind::Talk)
        || !ink.includes.is_empty()
        || ink.knots.iter().any(|knot| knot.name == name);
    unless(is_known, format_args!("{path} has no knot \"{name}\"; choose another"))
}

/// The first thing that is wrong, after the label of the innermost field.
pub(super) fn check_record(document: &Document, scene: Option<&Scene>, form: &Form, record: &Value) -> Option<Finding> {
    if record["do"] == to_value(&ActionKind::Tween)
        && let Some(field) = document.registry().assigned(&record["field"])
        && !field.kind.can_be_blended()
    {
        let label = &field.label;
        return Some(Finding::new(format!(
            "{label} is no number, vector or colour to tween; Set field changes any field at once"
        )));
    }
    if let Some(finding) = check_knot(document, record) {
        return Some(finding);
    }
    let is_worked_out = |field: &Field| {
        let expression = record[Expressions::KEY][&field.name].as_str();
        field.kind != FieldKind::Assignment && expression.is_some_and(|text| !text.trim().is_empty())
    };
    for field in form
        .fields
        .iter()
        .filter(|field| field.applies(record) && !is_worked_out(field))
    {
        if *field.kind.item() == FieldKind::Nested {
            let mut items = field.kind.items(&record[&field.name]).iter();
            if let Some(finding) = items.find_map(|item| check_record(document, scene, form, item)) {
                return Some(finding);
            }
        }
        let finding = check_field(document, scene, field, &record[&field.name]).next();
        if let Some(mut finding) = finding.or_else(|| check_is_given(field, record)) {
            if !matches!(field.kind.item(), FieldKind::Record(_)) {
                finding.message = format!("{}: {}", field.label, finding.message);
            }
            return Some(finding);
        }
    }
    None
}
