//! Frames: what the renderer is to draw of a world.

mod camera;
mod contents;
mod controls;
mod drawings;
mod flat;
mod ground;
mod particles;
mod screen_ui;
mod spatial;
mod spatial_drawings;
mod sprites;

pub use camera::{
    apply_effects, drawn_bounds, first_frame, flat_view, flat_view_at, frame_of, frame_through, kept_within, overview,
    viewpoint_of,
};
pub use contents::{
    Corner, Drawing, Facet, Figure, Frame, GroundGrid, Inset, Item, Particle, ParticlesItem, Piece, Shading, Spatial,
    SpriteItem, TextItem, TilesItem, TrianglesItem, View,
};
pub use flat::{Focus, editor_frame, tiles_frame};

pub use particles::{Puff, has_live_looks, particles_of, preview_particles};
pub use screen_ui::{add_boxes, add_screen_ui, cover};
pub use spatial::frame_from;
pub use spatial_drawings::{blend_of, drawn_box, drawn_boxes, drawn_on_ray, sheet_place};
pub use sprites::{facets, sprite_item};
