//! The choices of the actions that move things, and of those that reach the player's devices.

use crate::components::{Assignment, choice, component};
use crate::{Expressions, Id};

choice!(TweenMode { To, By, ByMinus, From });
choice!(Curve {
    Linear,
    Sine,
    Quad,
    Cubic,
    Expo,
    Circ,
    Back,
    Elastic,
    Bounce
});
choice!(Easing { In, Out, InOut });
choice!(TweenRepeat {
    Once,
    ThereAndBack,
    Loop,
    PingPong
});

choice!(Target {
    Player,
    This,
    Other,
    Item,
    Entity,
    Tagged,
    Pointer,
    Place
});
choice!(SpawnPlace {
    Entity,
    Origin,
    Pointer,
    Contact,
    Cell
});
choice!(SpawnDirection {
    None,
    Ahead,
    Player,
    Other,
    Pointer,
    Way
});

choice!(WhichPlayers { Concerned, All });
choice!(CursorShape {
    Arrow,
    Hand,
    Crosshair,
    Grab,
    Grabbing,
    Text,
    Forbidden,
    Image,
    Hidden
});

component! {
    /// A value for a field of what is spawned.
    #[schemars(title = "Field")]
    FieldValue {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// A field of one of the prefab's components, and its value.
        #[schemars(extend("x-kind" = "assignment"))]
        field: Assignment = Assignment::default(),
        /// Expressions that take the place of values, by the names of those fields.
        expressions: Expressions = Expressions::default(),
    }
}
