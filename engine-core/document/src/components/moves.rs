//! The choices of the actions that move things, and of those that reach the player's devices.

use super::choice;

choice!(TweenMode { To, By, From });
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
    Entity,
    Pointer,
    Place
});
choice!(SpawnPlace {
    Entity,
    Origin,
    Pointer,
    Contact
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
