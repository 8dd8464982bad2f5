//! The passes of a 3D picture. The shadows come first. The forward pass draws the sky and the grid between what is solid
//! and what blends, and the selection's outline goes over it all.

pub(super) mod context;
pub(super) mod forward;
mod grid;
pub(super) mod outline;
pub(super) mod shadows;
mod sky;
