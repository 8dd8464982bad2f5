//! The items that a List has a row for.

use super::state::UiState;
use crate::world::World;
use backlot_document::components::List;
use backlot_document::{Blob, Id, Variable, same_name};

/// How many rows a list shows where it is designed, if its variable has no items yet.
const STAND_INS: usize = 3;

#[derive(Clone, Debug)]
pub struct Item {
    value: Variable,
    /// The table, and its row that the value names.
    row: Option<(Blob, usize)>,
}

impl Item {
    /// The columns, each with its cell as it is written.
    fn cells(&self) -> impl Iterator<Item = (&String, &String)> {
        let row = self
            .row
            .iter()
            .filter_map(|(table, row)| Some((table.table().ok()?, *row)));
        row.flat_map(|(table, row)| table.columns.iter().zip(&table.rows[row]))
    }

    fn typed(&self, cell: &str) -> Variable {
        let number = self
            .row
            .as_ref()
            .and_then(|(table, _)| table.table().ok()?.number(cell)?.parse().ok());
        number.map_or_else(|| Variable::Text(cell.into()), Variable::of_number)
    }

    /// What `item` or `item.column` reads as.
    pub(super) fn get(&self, name: &str) -> Option<Variable> {
        let rest = name.strip_prefix(List::ITEM)?;
        if rest.is_empty() {
            return Some(self.value.clone());
        }
        let column = rest.strip_prefix('.')?;
        let (_, cell) = self.cells().find(|(known, _)| same_name(known, column))?;
        Some(Variable::Text(cell.clone()))
    }

    /// `None` unless the name is of the item.
    pub(super) fn is_on(&self, name: &str) -> Option<bool> {
        let of_map = || match (&self.value, name.split_once('.')?) {
            (Variable::Map(fields), (List::ITEM, field)) => Some(fields.get(field).cloned().unwrap_or_default()),
            _ => None,
        };
        Some(match self.get(name).or_else(of_map)? {
            Variable::Text(cell) => self.typed(&cell).is_on() && !cell.eq_ignore_ascii_case("false"),
            value => value.is_on(),
        })
    }

    /// What the variable `item` becomes as its row is pressed: the cells by their columns, or else the item itself.
    pub fn to_variable(&self) -> Variable {
        if self.row.is_none() {
            return self.value.clone();
        }
        Variable::Map(
            self.cells()
                .map(|(column, cell)| (column.clone(), self.typed(cell)))
                .collect(),
        )
    }
}

pub(super) struct Items {
    /// With none, they are the table's rows.
    values: Option<Vec<Variable>>,
    table: Option<Blob>,
}

impl Items {
    pub(super) fn of(world: &World, state: &dyn UiState, id: Id, list: &List) -> Self {
        let table = list.table.as_ref().and_then(|path| world.assets().blob(path));
        let table = table.filter(|table| table.table().is_ok()).cloned();
        let name = match (list.variable.strip_suffix('#'), state.player(id)) {
            (Some(stem), Some(player)) => format!("{stem}{player}"),
            _ => list.variable.clone(),
        };
        let is_designed = state.player(id).is_none();
        let values = match state.variable(world, id, &name) {
            Some(Variable::List(items)) => Some(items),
            _ if table.is_some() && (name.is_empty() || is_designed) => None,
            _ if is_designed => Some(
                (1..=STAND_INS)
                    .map(|number| Variable::Text(format!("Item {number}")))
                    .collect(),
            ),
            _ => Some(Vec::new()),
        };
        Self { values, table }
    }

    fn rows(&self) -> &[Vec<String>] {
        let table = self.table.as_ref().and_then(|table| table.table().ok());
        table.map_or(&[], |table| &table.rows)
    }

    pub(super) fn len(&self) -> usize {
        self.values.as_ref().map_or(self.rows().len(), Vec::len)
    }

    /// The index must be below their number.
    pub(super) fn get(&self, index: usize) -> Item {
        let (value, row) = match &self.values {
            Some(values) => {
                let name = values[index].to_string();
                let table = self.table.as_ref().and_then(|table| table.table().ok());
                (values[index].clone(), table.and_then(|table| table.row_index(&name)))
            }
            None => (Variable::Text(self.rows()[index][0].clone()), Some(index)),
        };
        Item {
            value,
            row: self.table.clone().zip(row),
        }
    }
}
