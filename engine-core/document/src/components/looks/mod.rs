//! What is seen: in a 3D scene, on the screen, and drawn without art.

mod drawing;
mod effects;
mod lighting;
mod menus;
mod screen;
mod spatial;
mod splines;

pub use drawing::*;
pub use effects::*;
pub use lighting::*;
pub use menus::*;
pub use screen::*;
pub use spatial::*;
pub use splines::*;
