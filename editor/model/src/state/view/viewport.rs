//! The viewport's size, and what it shows in place of the usual view. None of this is saved.

use super::orbit::Orbit;
use glam::{Vec2, vec2};

pub struct Viewport {
    /// In points; framing and the tools go by it.
    pub size: Vec2,
    /// Which of the four views of a 3D scene the pointer works in.
    pub(crate) pane: usize,
    /// Whether it shows what the selected camera sees.
    pub(crate) looking_through: bool,
    /// Whether it shows the game's screen, to lay that out.
    pub(crate) laying_out: bool,
    /// The view that decides what is drawn while the culling is frozen, with its size.
    pub(crate) frozen: Option<(Orbit, Vec2)>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            size: vec2(800.0, 500.0),
            pane: 0,
            looking_through: false,
            laying_out: false,
            frozen: None,
        }
    }
}
