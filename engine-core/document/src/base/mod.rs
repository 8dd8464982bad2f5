//! What all the other folders build on: ids, names, paths, colours, errors, limits and JSON.

mod cause;
mod color;
mod error;
mod expression;
mod guard;
mod id;
pub(crate) mod items;
pub(crate) mod json;
pub mod limits;
pub(crate) mod names;
mod order;
mod path;
pub(crate) mod template;
mod text;
mod variable;

pub use cause::{Cause, ParseError, TilesError, ValueError};
pub use color::Color;
pub use error::{Error, Result};
pub(crate) use expression::is_identifier;
pub use expression::{AnyValue, Expression, Expressions, is_bare_name};
pub use guard::guarded;
pub use id::{Id, IdSource};
pub(crate) use items::{ORDER, id_of, reorder};
pub(crate) use json::{from_value, to_value};
pub use json::{parse_json, to_canonical_json};
pub(crate) use limits::MIN_SHARE;
pub(crate) use names::Unportable;
pub use names::{same, unique_name};
pub use order::Order;
pub use path::{AssetKind, AssetPath, PROJECT_FILE};
pub(crate) use path::{REGIONS_ENDING, is_region, owner, regions_folder, settings_file};
pub use template::{Markup, TemplatePart, markup_in, template_names, template_parts};
pub(crate) use text::decode;
pub use text::{EncodingError, decode_text, decode_text_as};
pub use variable::{Variable, widened};
