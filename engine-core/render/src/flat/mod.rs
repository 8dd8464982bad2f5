//! The passes that turn a frame's items into quads: tiles, sprites, particles, and the screen UI with its text.

pub(crate) mod particles;
pub(crate) mod scene;
pub(crate) mod screen_ui;
pub(crate) mod sprites;
pub(crate) mod text;
pub(crate) mod tiles;
pub(crate) mod triangles;
