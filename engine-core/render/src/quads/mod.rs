//! Textured quads, which all that is 2D is drawn as: how they are gathered, and how they reach the GPU.

pub(crate) mod batch;
pub(crate) mod drawer;
pub(crate) mod pipeline;
pub(crate) mod sheets;
pub(crate) mod textures;
