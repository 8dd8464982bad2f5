//! What collides, what moves by itself, and what holds things together.

use super::{choice, component};
use crate::Id;
use glam::{Vec2, Vec3, vec2};

component! {
    /// The entity's shape in the game: something to stand on, or an area to touch.
    Collider {
        /// A circle and a capsule fit inside the size. A polygon may be concave, a hull wraps its points, and a chain is
        /// an open line. Path is the entity's own Path, filled if that is closed.
        shape: ColliderShape = ColliderShape::Box,
        /// Width and height in pixels.
        #[schemars(with = "[f32; 2]", inner(range(min = 0.5, max = 100_000)), extend("x-when" = { "shape": ["box", "circle", "capsule"] }))]
        size: Vec2 = vec2(16.0, 16.0),
        /// Shifts the shape from the entity's position, in pixels.
        #[schemars(with = "[f32; 2]", extend("x-when" = { "shape": ["box", "circle", "capsule"] }))]
        offset: Vec2 = Vec2::ZERO,
        /// The corners, in pixels from the entity's position.
        #[schemars(with = "Vec<[f32; 2]>", extend("x-kind" = "points", "x-when" = { "shape": ["polygon", "hull", "chain"] }))]
        points: Vec<Vec2> = vec![vec2(-8.0, 8.0), vec2(0.0, -8.0), vec2(8.0, 8.0)],
        /// Notices a touch without blocking it.
        sensor: bool = false,
        /// Holds only what comes down on its top.
        #[schemars(title = "One-way", extend("x-when" = { "sensor": [false], "ladder": [false] }))]
        one_way: bool = false,
        /// A platformer character climbs it, and can stand on its top.
        #[schemars(extend("x-when" = { "sensor": [false] }))]
        ladder: bool = false,
        /// 1 is firm ground, and 0.1 ice.
        #[schemars(range(min = 0, max = 4), extend("x-step" = 0.01, "x-when" = { "sensor": [false] }))]
        friction: f32 = 1.0,
        /// The share of its speed that something keeps as it rebounds.
        #[schemars(range(min = 0, max = 2), extend("x-step" = 0.01, "x-when" = { "sensor": [false] }))]
        bounce: f32 = 0.0,
        /// The project's settings say which layers meet.
        #[schemars(extend("x-kind" = "layer"))]
        layer: String = String::new(),
        /// It blocks 2D lights.
        #[schemars(title = "Casts shadows", extend("x-when" = { "sensor": [false], "one_way": [false], "ladder": [false] }))]
        shadows: bool = true,
    }
}

choice!(ColliderShape {
    Box,
    Circle,
    Capsule,
    Polygon,
    Hull,
    Chain,
    Path
});

impl Collider {
    /// Whether its shape is given by its points, and not by a size.
    pub fn has_points(&self) -> bool {
        matches!(
            self.shape,
            ColliderShape::Polygon | ColliderShape::Hull | ColliderShape::Chain
        )
    }

    /// What it covers in the entity's own space, unless that is the entity's Path.
    pub fn extent(&self) -> crate::Bounds {
        if self.has_points()
            && let Some(around) = crate::Bounds::around(self.points.iter().copied())
        {
            return around;
        }
        crate::Bounds::centred(self.offset, self.size)
    }
}

component! {
    /// The entity's shape in the game, in place of that of its own model or block.
    #[schemars(title = "Collider")]
    Collider3d {
        /// A sphere and a capsule fit inside the size. A hull wraps the entity's model or block, and a mesh is its very
        /// triangles; on a dynamic body, that is a hull too.
        shape: SolidShape = SolidShape::Box,
        /// Width, height and depth in metres.
        #[schemars(with = "[f32; 3]", inner(range(min = 0.001, max = 100_000)), extend("x-step" = 0.02, "x-when" = { "shape": ["box", "sphere", "capsule"] }))]
        size: Vec3 = Vec3::ONE,
        /// Shifts the shape's middle from the entity's position, in metres.
        #[schemars(with = "[f32; 3]", extend("x-step" = 0.02, "x-when" = { "shape": ["box", "sphere", "capsule"] }))]
        offset: Vec3 = Vec3::ZERO,
        /// Notices a touch without blocking it.
        sensor: bool = false,
        /// 1 is firm ground, and 0.1 ice.
        #[schemars(range(min = 0, max = 4), extend("x-step" = 0.01, "x-when" = { "sensor": [false] }))]
        friction: f32 = 1.0,
        /// The share of its speed that something keeps as it rebounds.
        #[schemars(range(min = 0, max = 2), extend("x-step" = 0.01, "x-when" = { "sensor": [false] }))]
        bounce: f32 = 0.0,
        /// The project's settings say which layers meet.
        #[schemars(extend("x-kind" = "layer"))]
        layer: String = String::new(),
    }
}

choice!(SolidShape {
    Box,
    Sphere,
    Capsule,
    Hull,
    Mesh
});

component! {
    /// Makes one rigid thing of all that collides on the entity and under it, tile layers included.
    Body {
        /// A dynamic body falls and is pushed. A kinematic one goes only where a Mover, a path or a clip takes it, and a
        /// static one stays.
        kind: BodyKind = BodyKind::Dynamic,
        /// A character weighs 60 kg unless that is changed.
        #[schemars(range(min = 0.001, max = 1_000_000), extend("x-unit" = " kg", "x-step" = 0.2, "x-when" = { "kind": ["dynamic"] }))]
        mass: f32 = 10.0,
        /// Multiplies the project's gravity. Use 0 in a game that is seen from above.
        #[schemars(range(min = -100, max = 100), extend("x-step" = 0.01, "x-when" = { "kind": ["dynamic"] }))]
        gravity: f32 = 1.0,
        /// Slows its movement and its spin, as air or water would.
        #[schemars(range(min = 0, max = 1000), extend("x-step" = 0.02, "x-when" = { "kind": ["dynamic"] }))]
        drag: f32 = 0.0,
        /// Keeps it from turning.
        #[schemars(extend("x-when" = { "kind": ["dynamic"] }))]
        upright: bool = false,
    }
}

choice!(BodyKind {
    Dynamic,
    Kinematic,
    Static
});

component! {
    /// Goes to a place and back without end, and carries what stands on it.
    Mover {
        /// Where it turns round, in the entity's own space.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        to: Vec3 = Vec3::ZERO,
        /// How long each way takes.
        #[schemars(range(min = 0.05, max = 10_000), extend("x-unit" = " s", "x-step" = 0.02))]
        travel: f32 = 2.0,
        /// How long it rests at each end.
        #[schemars(range(min = 0, max = 10_000), extend("x-unit" = " s", "x-step" = 0.02))]
        rest: f32 = 0.5,
    }
}

component! {
    /// Holds two bodies together at the entity's position. A hinge and a wheel turn about its z; a slider runs along its x,
    /// and a wheel's spring along its y. Lengths are pixels in 2D and metres in 3D.
    Joint {
        /// A distance joint is a stiff rod, and a rope may go slack. A ball turns every way.
        kind: JointKind = JointKind::Hinge,
        /// The body that it holds. With none, that is the one that the joint is under.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity"))]
        body: Option<Id> = None,
        /// What it holds that to. With none, it is fixed in the world.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity"))]
        to: Option<Id> = None,
        /// Where its other end is tied, in the entity's own space.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place", "x-when" = { "kind": ["distance", "rope", "spring", "pulley"] }))]
        end: Vec3 = Vec3::ZERO,
        /// The fixed point that the rope runs over from the body.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place", "x-when" = { "kind": ["pulley"] }))]
        first_wheel: Vec3 = Vec3::ZERO,
        /// The fixed point that it then runs over to the other end.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place", "x-when" = { "kind": ["pulley"] }))]
        second_wheel: Vec3 = Vec3::ZERO,
        /// How many times as far the body moves as the other end.
        #[schemars(range(min = 0.01, max = 100), extend("x-step" = 0.01, "x-when" = { "kind": ["pulley"] }))]
        ratio: f32 = 1.0,
        /// With 0, it is as long as it was placed.
        #[schemars(range(min = 0, max = 100_000), extend("x-step" = 0.1, "x-when" = { "kind": ["distance", "rope", "spring"] }))]
        length: f32 = 0.0,
        /// How many times a second it would swing to and fro.
        #[schemars(range(min = 0.01, max = 100), extend("x-unit" = " Hz", "x-step" = 0.02, "x-when" = { "kind": ["spring", "wheel"] }))]
        stiffness: f32 = 3.0,
        /// At 0 it swings on and on, and at 1 it just does not overshoot.
        #[schemars(range(min = 0, max = 10), extend("x-step" = 0.01, "x-when" = { "kind": ["spring", "wheel"] }))]
        damping: f32 = 0.3,
        /// Stops it at two limits.
        #[schemars(extend("x-when" = { "kind": ["hinge", "slider", "wheel"] }))]
        limited: bool = false,
        /// How far it goes from where it was placed: degrees for a hinge, and otherwise a length.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.2, "x-parts" = ["From", "To"], "x-when" = { "kind": ["hinge", "slider", "wheel"], "limited": [true] }))]
        limits: Vec2 = vec2(-30.0, 30.0),
        /// Drives it.
        #[schemars(extend("x-when" = { "kind": ["hinge", "slider", "wheel"] }))]
        motor: bool = false,
        /// Degrees a second, or for a slider a length a second.
        #[schemars(extend("x-when" = { "kind": ["hinge", "slider", "wheel"], "motor": [true] }))]
        speed: f32 = 90.0,
        /// The most that the motor gives, in newtons or newton metres.
        #[schemars(range(min = 0), extend("x-step" = 10, "x-when" = { "kind": ["hinge", "slider", "wheel"], "motor": [true] }))]
        force: f32 = 5000.0,
        /// The two bodies still collide with each other.
        collide: bool = false,
    }
}

choice!(JointKind {
    Hinge,
    Slider,
    Distance,
    Rope,
    Spring,
    Wheel,
    Pulley,
    Weld,
    Ball
});
