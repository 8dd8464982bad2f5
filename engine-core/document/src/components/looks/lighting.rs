//! The lights of a 2D scene.

use crate::Color;
use crate::components::{choice, component};

component! {
    /// Lights a 2D scene around the entity. A cone shines along the entity's x, which is to the right until it is turned.
    #[schemars(title = "Light")]
    Light2d {
        /// A point light shines all round.
        kind: LightShape = LightShape::Point,
        /// The colour of the light.
        #[schemars(title = "Colour")]
        color: Color = Color::WHITE,
        /// At 1, what is right by the light shows in its own colours. 0 turns the light off.
        #[schemars(range(min = 0, max = 10), extend("x-step" = 0.01))]
        intensity: f32 = 1.0,
        /// How far the light reaches, whatever the entity's scale.
        #[schemars(range(min = 1, max = 5000), extend("x-unit" = " px"))]
        range: f32 = 96.0,
        /// How soon it fades: 0 is an even disc, and 3 a small bright middle.
        #[schemars(range(min = 0, max = 8), extend("x-step" = 0.01))]
        falloff: f32 = 1.0,
        /// The width of its cone.
        #[schemars(range(min = 1, max = 359), extend("x-unit" = "°", "x-when" = { "kind": ["cone"] }))]
        angle: f32 = 60.0,
        /// How blurred the edges of its cone and of its shadows are.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        softness: f32 = 0.3,
        /// The share of its brightness that comes and goes, as a flame's does.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        flicker: f32 = 0.0,
        /// About how many times a second it flickers.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " Hz", "x-step" = 0.1))]
        flicker_rate: f32 = 8.0,
        /// Solid tiles and colliders block it. What carries the light does not.
        shadows: bool = true,
        /// How far it shines into what blocks it, so that the face of a wall is seen.
        #[schemars(range(min = 0, max = 5000), extend("x-unit" = " px", "x-when" = { "shadows": [true] }))]
        wall_depth: f32 = 24.0,
    }
}

choice!(LightShape { Point, Cone });

component! {
    /// The light that is everywhere in a 2D scene. The first visible one in the Outliner is used, and without one the
    /// scene is fully lit.
    AmbientLight {
        /// The colour of that light.
        #[schemars(title = "Colour")]
        color: Color = Color([0xb4, 0xbe, 0xff, 0xff]),
        /// At 0 only what a light reaches is seen, and 1 is broad daylight.
        #[schemars(range(min = 0, max = 2), extend("x-step" = 0.01))]
        level: f32 = 0.3,
    }
}

component! {
    /// The entity and everything under it keep their own colours, however dark or bright the lights make the scene.
    Unlit {}
}
