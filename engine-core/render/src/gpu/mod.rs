//! The graphics device, and what every pass needs of wgpu.

pub(crate) mod adapter;
pub(crate) mod buffers;
pub(crate) mod helpers;
