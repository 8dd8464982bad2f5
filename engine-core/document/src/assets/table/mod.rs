//! Data tables, from CSV as spreadsheets save it.

mod error;
mod header;
mod numbers;
mod records;
mod sheet;

pub use error::{TableError, TableFault};
pub use sheet::Table;
