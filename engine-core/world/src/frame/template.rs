//! Texts that show variables and the cells of tables.

use backlot_document::{AssetKind, Document};

/// A text with each `{variable}` and `{table.row.column}` filled in. A row that the table lacks may be a variable that names
/// one. A cell's own braces are filled too, but a variable's are not, and what is not known stays as it is.
pub fn fill_in(text: &str, assets: &Document, variable: impl Fn(&str) -> Option<String>) -> String {
    let cell = |name: &str| {
        let (rest, column) = name.rsplit_once('.')?;
        let (table, row) = rest.split_once('.')?;
        let table = assets.blob(assets.named(AssetKind::Table, table)?)?.table().ok()?;
        let text = table
            .cell(row, column)
            .or_else(|| table.cell(&variable(row)?, column))?;
        Some(replace_names(text, &variable))
    };
    replace_names(text, |name| variable(name).or_else(|| cell(name)))
}

fn replace_names(text: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let text = text.replace("\\n", "\n");
    let mut parts = text.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some((name, rest)) = part.split_once('}')
            && let Some(value) = value_of(name)
        {
            filled += &value;
            filled += rest;
        } else {
            filled.push('{');
            filled += part;
        }
    }
    filled
}
