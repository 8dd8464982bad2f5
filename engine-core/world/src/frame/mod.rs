//! Frames: what the renderer is to draw of a world.

mod camera;
mod contents;
mod flat;
mod layout;
mod particles;
mod screen_ui;
mod spatial;
mod sprites;
mod template;

pub use camera::{apply_effects, first_frame, flat_view, frame_of, frame_through, kept_within, overview, viewpoint_of};
pub use contents::{
    Corner, Facet, Font, Frame, GroundGrid, Inset, Item, Particle, Piece, Shading, Spatial, SpriteItem, Text,
    TilesItem, TrianglesItem, View,
};
pub use flat::{Focus, editor_frame, tiles_frame};
pub use layout::{Layout, Placed, layout, ui_origin_and_scale};
pub use particles::{Puff, has_live_looks, particles_of, preview_particles};
pub use screen_ui::{AsDesigned, UiState, add_boxes, add_screen_ui, cover, text_piece};
pub use spatial::frame_from;
pub use sprites::{facets, sprite_item};
pub use template::fill_in;
