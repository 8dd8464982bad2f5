//! How the scene in view is seen: cameras, what is under the pointer, and snapping.

pub(crate) mod display;
pub mod figures;
pub mod framing;
pub mod hits;
pub mod onion_skin;
pub mod screen;
pub mod space;
pub mod surfaces;
