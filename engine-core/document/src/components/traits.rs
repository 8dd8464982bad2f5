//! What is true of a component. Code asks for a trait, and keeps no list of components of its own.

bitflags::bitflags! {
    /// A component's traits are given where it is registered.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        /// It says where the entity is.
        const TRANSFORM = 1;
        const CAMERA = 1 << 1;
        const COLLIDER = 1 << 2;
        /// A player steers the entity.
        const CHARACTER = 1 << 3;
        /// It gives the entity a mesh to show and to collide with.
        const GEOMETRY = 1 << 4;
        const TOUCH_CONTROL = 1 << 5;
        /// A scene may have a million of these, so the world keeps no list of them.
        const COMMON = 1 << 6;
        /// The entity shows nothing in a 3D scene, and has a marker there.
        const MARKER = 1 << 7;
        /// It belongs to the screen, whose clips go on while the world stands still.
        const ON_SCREEN = 1 << 8;

        /// It takes the entity along as a kinematic body.
        const LEADS_BODY = 1 << 9;
        /// A change to it makes the entity's body and colliders anew.
        const PHYSICAL = 1 << 10;
        /// So does a clip that changes it.
        const SHAPES_BODY = 1 << 11;
        /// It is what a figure stands as, and goes when the figure becomes a ragdoll.
        const HOLDS_UP = 1 << 12;
        /// A game takes the entity away from where it was placed, so a live edit shifts it rather than places it.
        const WANDERS = 1 << 13;
        /// It moves or removes entities by itself, so it is left out while others are dropped into place.
        const ACTS = 1 << 14;
        /// The game reads it whenever it uses it, so a change to it needs nothing more.
        const READ_AFRESH = 1 << 15;
        /// It changes only the picture, so a clip that animates it need not be played in each step.
        const SEEN_ONLY = 1 << 16;
        /// The game goes by where the entity is, so a clip that moves it is played in each step.
        const NEEDS_PLACE = 1 << 17;
        /// It is a part of a skeleton, and shows nothing.
        const RIGGING = 1 << 18;
        /// It draws a shape, a line or a text.
        const DRAWN = 1 << 29;

        /// It acts on a touch, so a collider that the editor adds for it is a sensor.
        const WANTS_SENSOR = 1 << 19;
        /// The editor gives a sprite a collider along with it.
        const WANTS_COLLIDER = 1 << 20;
        /// The entity is a figure on its feet, whose child named Body shows it.
        const FIGURE = 1 << 21;
        /// It says where and how a part of a 2D map is drawn, which other map editors have attributes of their own for.
        const MAP_LOOK = 1 << 22;
    }
}

/// Several traits in a constant: `traits![PHYSICAL, ACTS]`.
#[macro_export]
macro_rules! traits {
    ($($name:ident),* $(,)?) => {
        $crate::components::Traits::empty()$(.union($crate::components::Traits::$name))*
    };
}
