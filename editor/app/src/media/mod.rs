//! The pictures that the editor shows and the sounds that it plays.

mod pictures;
mod render_target;
mod sounds;
mod thumbnails;

pub use pictures::Pictures;
pub use sounds::Sounds;
