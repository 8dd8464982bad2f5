//! The screen UI without its pictures: where its boxes are, and what they say.

mod controls;
#[cfg(feature = "layout")]
mod flow;
mod layout;
mod lists;
mod scaling;
mod state;
mod words;

pub use controls::{Choices, Range, Setting, choices_of, value_area};
pub use layout::{Layout, Placed, Scroller, Spot, layout, ui_origin_and_scale};
pub use lists::Item;
pub(crate) use scaling::{bars, fitted, has_bars};
pub use state::{AsDesigned, UiState, control_label};
pub use words::{BoxWords, text_of};
