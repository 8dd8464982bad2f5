//! Data tables, from CSV as spreadsheets save it.

mod cells;
mod error;
mod header;
mod numbers;
mod records;
mod sheet;

pub use cells::Cells;
pub use error::{TableError, TableFault};
pub use sheet::Table;
