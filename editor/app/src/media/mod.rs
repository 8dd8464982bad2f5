//! The pictures that the editor shows and the sounds that it plays.

mod overviews;
mod pictures;
mod render_target;
mod shown;
mod sounds;
mod thumbnails;

pub use pictures::{Pictures, fitted};
pub use sounds::Sounds;
pub use thumbnails::{Thumbnail, ThumbnailCosts};
