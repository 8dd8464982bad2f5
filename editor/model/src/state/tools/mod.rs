//! What the tools keep, and what they draw.

pub(crate) mod options;
pub(crate) mod overlay;
pub(crate) mod toolbox;
