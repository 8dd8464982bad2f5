//! Why a CSV file is no table.

use crate::base::EncodingError;

/// Its message leaves the line out, since an editor shows that in its own way.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
pub struct TableError {
    pub line: usize,
    pub fault: TableFault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableFault {
    #[error(transparent)]
    Encoding(EncodingError),
    /// In the words of the CSV reader.
    #[error("{0}")]
    Csv(String),
    #[error("a cell begins with a quote, and does not end with one; close the quote, and double any quotes inside it")]
    OpenQuote,
    #[error(
        "either this row or line {other_line} may be the header that names the columns; delete it if it is a title; \
         if it is the header, name every column in it and put the rows right below it"
    )]
    UnclearHeader { other_line: usize },
    #[error(
        "this row is read as the header, but line {other_line} has words above numbers, as a header has; if this row \
         is a title, delete it"
    )]
    MayBeTitle { other_line: usize },
    #[error(
        "it has {cells} cells, and the header has {columns}; the header must name every column, and a cell with a \
         separator in it needs quotes"
    )]
    TooManyCells { cells: usize, columns: usize },
    #[error("the header has two columns named \"{0}\"; rename one")]
    DuplicateColumn(String),
    #[error("{cell} can be read in two ways; write {} for a whole number, or {cell}0", cell.replace(['.', ','], ""))]
    UnclearNumber { cell: String },
    #[error(
        "{cell} means one thing in this column and another elsewhere; write decimals with a point, and lists with a \
         space after each comma"
    )]
    InconsistentNumber { cell: String },
}

impl TableFault {
    pub(crate) fn at(self, line: usize) -> TableError {
        TableError { line, fault: self }
    }
}
