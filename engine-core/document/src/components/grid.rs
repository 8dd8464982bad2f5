//! Figures that move from cell to cell, and how a rule says which cell it means.

use super::{choice, component};
use crate::Id;

component! {
    /// Steps from cell to cell, as a kinematic body. Solid tiles, solid colliders and other grid movers are in its way.
    GridMover {
        /// The tile layer whose cells it steps on. With none, it is the scene's first.
        #[schemars(title = "Grid", with = "Option<String>", extend("x-kind" = "entity"))]
        grid: Option<Id> = None,
        /// How fast it goes.
        #[schemars(range(min = 0.1, max = 600), extend("x-unit" = " cells/s", "x-step" = 0.1))]
        speed: f32 = 6.0,
        /// It also steps across the corners of cells, where both cells beside the corner are free.
        diagonals: bool = false,
        /// No other solid grid mover can be in its cell.
        solid: bool = true,
        /// How many pushable grid movers in a row it can push.
        #[schemars(range(max = 1000), extend("x-step" = 0.1, "x-when" = { "solid": [true] }))]
        pushes: u32 = 0,
        /// Another grid mover can push it, as a crate.
        #[schemars(extend("x-when" = { "solid": [true] }))]
        pushable: bool = false,
    }
}

component! {
    /// Lets a player steer a grid mover. It then counts as a character, for pickups, exits and rules.
    GridControls {
        /// The input axis that steps right.
        #[schemars(extend("x-kind" = "action"))]
        across: String = "move_x".into(),
        /// The input axis that steps up the screen.
        #[schemars(extend("x-kind" = "action"))]
        up: String = "move_y".into(),
        /// It goes on while a key is held. Otherwise each press is one step.
        repeats: bool = true,
    }
}

choice!(CellOrigin { Contact, Entity, Layer });
