//! A few bytes of a file can stand for a great many vertices or keys, by compression or by naming the same data again and again.

use super::fault::{Fault, ModelError};
use std::cell::Cell;

const MOST_VALUES: usize = 100_000_000;

/// Counts the values that reading one file makes, before their memory is taken.
#[derive(Default)]
pub(crate) struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub(crate) fn spend(&self, values: usize) -> Result<(), Fault> {
        self.spent.set(self.spent.get().saturating_add(values));
        if self.spent.get() > MOST_VALUES {
            return Err(Fault::new(ModelError::TooLarge(MOST_VALUES)));
        }
        Ok(())
    }

    pub(crate) fn left(&self) -> usize {
        MOST_VALUES.saturating_sub(self.spent.get())
    }
}
