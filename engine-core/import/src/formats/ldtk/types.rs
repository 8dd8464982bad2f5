//! Makes sure that the values which the importer reads have their types, since it takes any other for one that is left out.

use serde_json::Value;

#[derive(Clone, Copy)]
enum Type {
    Number,
    Flag,
    Text,
    /// A list of numbers, or of lists of them.
    Numbers,
    Objects,
}

/// Throughout LDtk's schema, each of these keys has one type.
fn type_of(key: &str) -> Option<Type> {
    Some(match key {
        "uid"
        | "defUid"
        | "layerDefUid"
        | "tilesetUid"
        | "tilesetDefUid"
        | "__tilesetDefUid"
        | "autoTilesetDefUid"
        | "autoSourceLayerDefUid"
        | "biomeFieldUid"
        | "groupUid"
        | "gridSize"
        | "__gridSize"
        | "tileGridSize"
        | "padding"
        | "spacing"
        | "pxWid"
        | "pxHei"
        | "__cWid"
        | "__cHei"
        | "worldX"
        | "worldY"
        | "worldDepth"
        | "__pxTotalOffsetX"
        | "__pxTotalOffsetY"
        | "__opacity"
        | "parallaxFactorX"
        | "parallaxFactorY"
        | "seed"
        | "width"
        | "height"
        | "x"
        | "y"
        | "w"
        | "h"
        | "cx"
        | "cy"
        | "f"
        | "a"
        | "value"
        | "tileId"
        | "chance"
        | "alpha"
        | "pivotX"
        | "pivotY"
        | "tileXOffset"
        | "tileYOffset"
        | "tileRandomXMin"
        | "tileRandomXMax"
        | "tileRandomYMin"
        | "tileRandomYMax"
        | "xModulo"
        | "yModulo"
        | "xOffset"
        | "yOffset"
        | "perlinScale"
        | "outOfBoundsValue"
        | "tilePivotX"
        | "tilePivotY"
        | "tileOpacity"
        | "bgPivotX"
        | "bgPivotY"
        | "biomeRequirementMode" => Type::Number,
        "visible" | "active" | "flipX" | "flipY" | "breakOnMatch" | "perlinActive" | "isOptional"
        | "parallaxScaling" => Type::Flag,
        "identifier" | "__identifier" | "__type" | "iid" | "entityIid" | "relPath" | "bgRelPath"
        | "externalRelPath" | "enumValueId" | "name" => Type::Text,
        "px" | "src" | "__pivot" | "scale" | "topLeftPx" | "cropRect" | "intGridCsv" | "pattern" | "tileIds"
        | "tileRectsIds" | "optionalRules" | "nineSliceBorders" => Type::Numbers,
        "worlds" | "levels" | "layerInstances" | "entityInstances" | "fieldInstances" | "gridTiles"
        | "autoLayerTiles" | "tilesets" | "layers" | "entities" | "enums" | "intGridValues" | "autoRuleGroups"
        | "rules" | "customData" | "enumTags" => Type::Objects,
        _ => return None,
    })
}

/// What each item of a list must have, as a pair of numbers.
fn points_of(list: &str) -> &'static [&'static str] {
    match list {
        "gridTiles" | "autoLayerTiles" => &["px", "src"],
        "entityInstances" => &["px"],
        _ => &[],
    }
}

/// A value that has no reading as its type.
pub(super) struct Mismatch {
    /// The keys and indices that lead to it.
    pub place: String,
    pub cause: String,
}

impl Mismatch {
    fn new(value: &Value, wanted: &str) -> Self {
        let found: String = value.to_string().chars().take(40).collect();
        Self {
            place: String::new(),
            cause: format!("{found} is not {wanted}"),
        }
    }

    fn within(mut self, step: impl std::fmt::Display) -> Self {
        self.place = if self.place.is_empty() {
            step.to_string()
        } else {
            format!("{step} › {}", self.place)
        };
        self
    }
}

/// Takes a number or a flag out of its quotes, and puts a number that is a name into some.
fn convert(value: &mut Value, wanted: Type) -> Result<(), Mismatch> {
    match (wanted, &mut *value) {
        (_, Value::Null) | (Type::Number, Value::Number(_)) | (Type::Flag, Value::Bool(_)) => {}
        (Type::Text, Value::String(_)) => {}
        (Type::Text, Value::Number(number)) => *value = number.to_string().into(),
        (Type::Text, _) => return Err(Mismatch::new(value, "a text")),
        (Type::Number, found) => {
            let number = found
                .as_str()
                .and_then(|text| text.trim().parse::<serde_json::Number>().ok());
            *found = number.ok_or_else(|| Mismatch::new(found, "a number"))?.into();
        }
        (Type::Flag, found) => match found.to_string().trim_matches('"').to_ascii_lowercase().as_str() {
            "true" | "1" => *found = true.into(),
            "false" | "0" => *found = false.into(),
            _ => return Err(Mismatch::new(found, "true or false")),
        },
        (Type::Numbers, Value::Array(items)) => {
            for (index, item) in items.iter_mut().enumerate() {
                let wanted = if item.is_array() { Type::Numbers } else { Type::Number };
                convert(item, wanted).map_err(|mismatch| mismatch.within(index))?;
            }
        }
        (Type::Objects, Value::Array(items)) if items.iter().all(Value::is_object) => {}
        (Type::Numbers, _) => return Err(Mismatch::new(value, "a list of numbers")),
        (Type::Objects, _) => return Err(Mismatch::new(value, "a list of objects")),
    }
    // Ids and cells are read as whole numbers, which 2.0 is not.
    if let Some(whole) = value
        .as_f64()
        .filter(|number| value.is_f64() && number.fract() == 0.0 && number.abs() < 1e15)
    {
        *value = (whole as i64).into();
    }
    Ok(())
}

/// The value of an entity's or a level's field has the type that the field names.
fn convert_field(field: &mut Value) -> Result<(), Mismatch> {
    let named = field["__type"].as_str().unwrap_or_default();
    let is_list = named.starts_with("Array<");
    let wanted = match named.trim_start_matches("Array<").trim_end_matches('>') {
        "Int" | "Float" => Some(Type::Number),
        "Bool" => Some(Type::Flag),
        "String" | "Multilines" | "FilePath" | "Color" => Some(Type::Text),
        _ => None,
    };
    let values = match field.get_mut("__value") {
        None | Some(Value::Null) => return Ok(()),
        Some(Value::Array(items)) if is_list => items.as_mut_slice(),
        Some(value) if is_list => return Err(Mismatch::new(value, "a list")),
        Some(value) => std::slice::from_mut(value),
    };
    let Some(wanted) = wanted else { return Ok(()) };
    for value in values {
        convert(value, wanted)?;
    }
    Ok(())
}

fn check_item(list: &str, item: &mut Value) -> Result<(), Mismatch> {
    check(item)?;
    for key in points_of(list) {
        if !matches!(
            item[key].as_array().map(Vec::as_slice),
            Some([Value::Number(_), Value::Number(_)])
        ) {
            return Err(Mismatch::new(&item[key], "a pair of numbers").within(key));
        }
    }
    if list == "fieldInstances" {
        convert_field(item).map_err(|mismatch| mismatch.within("__value"))
    } else {
        Ok(())
    }
}

/// Gives every known key under `value` its type.
pub(super) fn check(value: &mut Value) -> Result<(), Mismatch> {
    for (key, value) in value.as_object_mut().into_iter().flatten() {
        // These are not read, and their keys are the designer's or have other types.
        if matches!(key.as_str(), "toc" | "realEditorValues" | "defaultOverride") {
            continue;
        }
        if let Some(wanted) = type_of(key) {
            convert(value, wanted).map_err(|mismatch| mismatch.within(key))?;
        }
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate().filter(|(_, item)| item.is_object()) {
                    check_item(key, item).map_err(|mismatch| mismatch.within(index).within(key))?;
                }
            }
            _ => check(value).map_err(|mismatch| mismatch.within(key))?,
        }
    }
    Ok(())
}
