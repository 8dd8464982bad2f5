//! The pictures that the editor shows and the sounds that it plays.

mod images;
mod overviews;
mod pictures;
mod render_target;
mod shown;
mod sounds;
mod thumbnails;

pub use images::{fitted, paint_image, paint_image_within};
pub use pictures::Pictures;
pub use sounds::Sounds;
pub use thumbnails::{Thumbnail, ThumbnailCosts};
