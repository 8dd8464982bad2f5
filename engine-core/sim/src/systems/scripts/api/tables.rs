//! The functions that read tables.

use super::builder::{Builder, functions};
use crate::systems::scripts::error::{Result, ScriptError};
use crate::systems::scripts::host::{Host, in_game};
use crate::systems::scripts::memory::Scripts;
use backlot_document::{AssetKind, Table};
use rhai::{Array, Dynamic, ImmutableString as Text};

pub(super) fn register(api: &mut Builder) {
    functions! { api, "The game":
        "row(table, name)" "A row of a table, as a map by its columns" =>
            |table: Text, name: Dynamic| in_game(|host| Ok(rows(host, &table, Some(&name.to_string()))?.remove(0)));
        "rows(table)" "A list of all its rows" => |table: Text| in_game(|host| rows(host, &table, None));
    }
}

/// A cell is a number if it reads as one.
fn cell(table: &Table, text: &str) -> Dynamic {
    let number = |digits: String| {
        let whole = digits.parse().map(Dynamic::from_int);
        whole.or_else(|_| digits.parse().map(Dynamic::from_float)).ok()
    };
    table.number(text).and_then(number).unwrap_or_else(|| text.into())
}

/// All, or the one with a name.
fn rows(host: &Host, name: &str, wanted: Option<&str>) -> Result<Array> {
    let path = host.asset(AssetKind::Table, name)?;
    let missing = || ScriptError::NoAsset {
        kind: AssetKind::Table,
        name: name.into(),
    };
    let table = host.sim.world.assets().blob(&path).ok_or_else(missing)?.table();
    let table = table.map_err(|error| ScriptError::BadTable {
        table: path.clone(),
        error: error.clone(),
    })?;

    // A spreadsheet's header often has capitals where a script has none.
    let mut keys: Vec<(String, usize)> = table.columns.iter().cloned().zip(0..).collect();
    for (index, column) in table.columns.iter().enumerate() {
        let lower = column.to_lowercase();
        if lower != *column && host.sim.get::<Scripts>().index().mentions(&format!(".{lower}")) {
            keys.push((lower, index));
        }
    }
    let as_map = |row: &[String]| {
        let cells = keys
            .iter()
            .filter_map(|(key, index)| Some((key.into(), cell(table, row.get(*index)?))));
        Dynamic::from_map(cells.collect())
    };
    match wanted {
        Some(name) => {
            let row = table.row(name).ok_or_else(|| ScriptError::NoRow {
                table: path.clone(),
                name: name.into(),
            })?;
            Ok(vec![as_map(row)])
        }
        None => Ok(table.rows.iter().map(|row| as_map(row)).collect()),
    }
}
