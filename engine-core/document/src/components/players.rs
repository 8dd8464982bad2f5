//! What belongs to one of several players.

use super::{choice, component};
use crate::Id;

component! {
    /// Gives the entity, all under it and the cameras that follow it to one player. They are in the game only while that player is.
    PlayerSlot {
        /// Whose input steers it, and on whose screen it shows. A # at the end of a variable's name stands for this.
        #[schemars(title = "Player", range(min = 1, max = 8), extend("x-step" = 0.05))]
        number: u32 = 1,
        /// The entity whose place it takes as the scene begins, and as its player joins. With none, it begins where it stands.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity"))]
        spawn_point: Option<Id> = None,
        /// For players at one machine. Automatic gives the first the keyboard and the rest gamepads; with too few of those, the
        /// second has the right of the keyboard.
        device: Device = Device::Automatic,
    }
}

choice!(Device {
    Automatic,
    Keyboard,
    LeftKeys,
    RightKeys,
    Gamepad
});

impl PlayerSlot {
    /// How many players a game can have.
    pub const MOST: u8 = 8;

    /// The number, within its range.
    pub fn player(&self) -> u8 {
        self.number.clamp(1, Self::MOST.into()) as u8
    }
}
