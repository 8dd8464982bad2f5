//! Shapes, lines, trails and text in the world: their triangles and their extents, in the same terms for 2D and 3D.

mod extent;
mod live;
mod shapes;
mod strokes;
mod triangulation;

pub use extent::{drawn_extent, line_extent, shape_extent, text_extent};
pub use live::{LiveDrawing, Ribbon, Sketch, TreePlace};
pub use shapes::{polygon_through, shape_path};
pub(crate) use strokes::Side;
pub use strokes::{Joint, Painter, Point};
pub use triangulation::triangulate;
