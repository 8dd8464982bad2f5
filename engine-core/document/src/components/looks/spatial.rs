//! The built-in components of 3D scenes: metres, y up, right-handed.

use crate::components::{choice, component};
use crate::{Aabb, AssetPath, Color};
use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};

component! {
    /// Where the entity is, relative to its parent.
    #[derive(Copy)]
    #[schemars(title = "Transform")]
    Transform3d {
        /// Metres from the parent; y is up.
        #[schemars(with = "[f32; 3]", extend("x-step" = 0.02))]
        position: Vec3 = Vec3::ZERO,
        /// Degrees about each axis: z first, then x, then y.
        #[schemars(with = "[f32; 3]")]
        rotation: Vec3 = Vec3::ZERO,
        /// 1 is the natural size; a negative scale mirrors.
        #[schemars(with = "[f32; 3]", extend("x-step" = 0.01))]
        scale: Vec3 = Vec3::ONE,
    }
}

impl Transform3d {
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }

    /// The nearest to a matrix; a shear is lost.
    pub fn of(matrix: Affine3A) -> Self {
        let (scale, turn, position) = matrix.to_scale_rotation_translation();
        Self {
            position,
            scale,
            ..Self::default()
        }
        .turned(turn)
    }

    pub fn turn(&self) -> Quat {
        let Vec3 { x, y, z } = self.rotation.map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, y, x, z)
    }

    /// The same with another rotation.
    #[must_use]
    pub fn turned(self, turn: Quat) -> Self {
        let turn = Some(turn.as_dquat().normalize())
            .filter(|turn| turn.is_finite())
            .unwrap_or_default();
        let (mut y, x, mut z) = turn.to_euler(EulerRot::YXZ);
        // Pointing straight up or down, y and z turn about the same axis, and rounding alone would share the turn out.
        if x.abs().to_degrees() > 89.99 {
            let across = turn * glam::DVec3::X;
            (y, z) = (glam::DVec2::new(across.x, -across.z).to_angle(), 0.0);
        }
        let degrees = |angle: f64| ((angle.to_degrees() * 1e3).round() / 1e3) as f32;
        Self {
            rotation: vec3(degrees(x), degrees(y), degrees(z)),
            ..self
        }
    }

    /// Without the stray digits that turning and dividing leave, which would show in the Inspector and in diffs.
    #[must_use]
    pub fn rounded(self) -> Self {
        let round = |value: f32| ((f64::from(value) * 1e4).round() / 1e4) as f32;
        let fine = |value: f32| if value.abs() < 0.1 { value } else { round(value) };
        Self {
            position: self.position.map(round),
            rotation: self.rotation,
            scale: self.scale.map(fine),
        }
    }

    pub fn matrix(&self) -> Affine3A {
        let turn = if self.rotation == Vec3::ZERO {
            Quat::IDENTITY
        } else {
            self.turn()
        };
        Affine3A::from_scale_rotation_translation(self.scale, turn, self.position)
    }
}

component! {
    /// Shows a model, or one part of it.
    Mesh {
        /// The model to show.
        #[schemars(with = "Option<String>", extend("x-kind" = "model"))]
        model: Option<AssetPath> = None,
        /// One of its parts, as the file has it. With none, the whole model shows.
        #[schemars(extend("x-kind" = "part"))]
        part: String = String::new(),
        /// Which of the model's sets of materials it wears, counted from 0.
        #[schemars(extend("x-step" = 0.03))]
        skin: u32 = 0,
        /// Takes the place of all the model's own materials.
        #[schemars(with = "Option<String>", extend("x-kind" = "material"))]
        material: Option<AssetPath> = None,
        /// Multiplies the colours.
        tint: Color = Color::WHITE,
        /// Casts a shadow in sunlight.
        shadow: bool = true,
        /// Collides by its triangles while it is visible, unless the entity has a Collider.
        solid: bool = true,
    }
}

impl Mesh {
    pub fn of(model: &AssetPath) -> Self {
        Self {
            model: Some(model.clone()),
            ..Self::default()
        }
    }
}

component! {
    /// A simple solid to build a level from. The middle of its base lies at the entity's position.
    Block {
        /// A ramp and stairs rise towards negative z.
        shape: BlockShape = BlockShape::Box,
        /// Width, height and depth in metres.
        #[schemars(with = "[f32; 3]", inner(range(min = 0.001, max = 100_000)), extend("x-step" = 0.02))]
        size: Vec3 = Vec3::ONE,
        /// How many steps there are. With 0, each is about a quarter of a metre high.
        #[schemars(range(max = 256), extend("x-step" = 0.1, "x-when" = { "shape": ["stairs"] }))]
        steps: u32 = 0,
        /// How many flat sides make it round. With 12 or fewer they show.
        #[schemars(range(min = 3, max = 64), extend("x-step" = 0.1, "x-when" = { "shape": ["cylinder", "sphere"] }))]
        sides: u32 = 24,
        /// How many strips it is cut into each way, so that a vertex shader can bend it.
        #[schemars(range(min = 1, max = 64), extend("x-step" = 0.1, "x-when" = { "shape": ["plane"] }))]
        divisions: u32 = 1,
        /// Shows nothing itself, and cuts its shape out of the blocks that it reaches into, as for a doorway.
        subtract: bool = false,
        /// With none, it shows a grid of metres.
        #[schemars(with = "Option<String>", extend("x-kind" = "material", "x-when" = { "subtract": [false] }))]
        material: Option<AssetPath> = None,
        /// The metres that one copy of the texture covers. It is fixed in the world, so it runs on from block to block.
        /// With 0 it is stretched over each face.
        #[schemars(range(min = 0, max = 10_000), extend("x-unit" = " m", "x-step" = 0.02, "x-when" = { "subtract": [false] }))]
        texture_size: f32 = 2.0,
        /// Multiplies the colours.
        #[schemars(extend("x-when" = { "subtract": [false] }))]
        tint: Color = Color::WHITE,
        /// Casts a shadow in sunlight.
        #[schemars(extend("x-when" = { "subtract": [false] }))]
        shadow: bool = true,
        /// Collides as it is shown while it is visible, unless the entity has a Collider.
        #[schemars(extend("x-when" = { "subtract": [false] }))]
        solid: bool = true,
    }
}

choice!(BlockShape {
    Box,
    Ramp,
    Stairs,
    Cylinder,
    Sphere,
    Plane
});

impl Block {
    /// What it fills in the entity's own space.
    pub fn extent(&self) -> Aabb {
        let Vec3 { x, y, z } = self.size;
        let top = if self.shape == BlockShape::Plane { 0.0 } else { y };
        Aabb::spanning(vec3(-x / 2.0, 0.0, -z / 2.0), vec3(x / 2.0, top, z / 2.0))
    }
}

component! {
    /// A picture that always faces the camera. The middle of its lower edge lies at the entity's position.
    Billboard {
        /// The picture to show.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        image: Option<AssetPath> = None,
        /// Which frame of a sliced image, counted from 0 row by row.
        #[schemars(extend("x-step" = 0.1))]
        frame: u32 = 0,
        /// The width follows from the picture.
        #[schemars(range(min = 0.001, max = 100_000), extend("x-unit" = " m", "x-step" = 0.02))]
        height: f32 = 1.0,
        /// Turns only about the vertical, as a tree should.
        upright: bool = true,
        /// Multiplies the picture's colours.
        tint: Color = Color::WHITE,
        /// Takes the scene's light.
        lit: bool = false,
        /// Fades by the picture's alpha, as smoke should. Otherwise its edges are cut.
        soft: bool = false,
        /// Keeps the picture's pixels square.
        pixel_art: bool = true,
    }
}

component! {
    /// Lights the scene. A sun and a spot shine along the entity's negative z.
    Light {
        /// A directional light is a sun: only its rotation matters.
        kind: LightKind = LightKind::Point,
        /// The colour of the light.
        #[schemars(title = "Colour")]
        color: Color = Color([0xff, 0xe9, 0xcc, 0xff]),
        /// At 1, a sun shows a surface that faces it in its own colour.
        #[schemars(range(min = 0, max = 1000), extend("x-step" = 0.02))]
        intensity: f32 = 3.0,
        /// How far the light reaches.
        #[schemars(range(min = 0.01, max = 100_000), extend("x-unit" = " m", "x-step" = 0.05, "x-when" = { "kind": ["point", "spot"] }))]
        range: f32 = 8.0,
        /// The width of its cone.
        #[schemars(range(min = 1, max = 179), extend("x-unit" = "°", "x-when" = { "kind": ["spot"] }))]
        angle: f32 = 60.0,
        /// How much of the cone is its fading edge.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01, "x-when" = { "kind": ["spot"] }))]
        softness: f32 = 0.3,
        /// Only the first sun in the Outliner that has this on casts them.
        #[schemars(extend("x-when" = { "kind": ["directional"] }))]
        shadows: bool = true,
        /// How far from the camera shadows are drawn. Nearer gives sharper ones.
        #[schemars(title = "Shadow reach", range(min = 1, max = 10_000), extend("x-unit" = " m", "x-when" = { "kind": ["directional"], "shadows": [true] }))]
        shadow_reach: f32 = 100.0,
    }
}

choice!(LightKind {
    Directional,
    Point,
    Spot
});

impl Light {
    /// An afternoon sun, and the way that it points.
    pub fn sun() -> (Self, Transform3d) {
        let light = Self {
            kind: LightKind::Directional,
            color: Color([0xff, 0xf4, 0xe2, 0xff]),
            intensity: 0.9,
            ..Self::default()
        };
        (
            light,
            Transform3d {
                rotation: vec3(-48.0, -32.0, 0.0),
                ..Transform3d::at(vec3(-3.0, 5.0, 4.0))
            },
        )
    }
}

component! {
    /// The sky, the light that comes from all sides, and fog. The first visible one in the Outliner is used.
    Environment {
        /// What shows behind everything.
        background: Background = Background::Gradient,
        /// The colour straight up, or of the whole background.
        #[schemars(extend("x-when" = { "background": ["colour", "gradient"] }))]
        sky: Color = Color([0x5b, 0x8f, 0xd6, 0xff]),
        /// The colour at the horizon.
        #[schemars(extend("x-when" = { "background": ["gradient"] }))]
        horizon: Color = Color([0xcf, 0xdf, 0xee, 0xff]),
        /// The colour below the horizon.
        #[schemars(extend("x-when" = { "background": ["gradient"] }))]
        ground: Color = Color([0x59, 0x62, 0x70, 0xff]),
        /// A panorama, twice as wide as it is high, that wraps all round.
        #[schemars(with = "Option<String>", extend("x-kind" = "image", "x-when" = { "background": ["image"] }))]
        image: Option<AssetPath> = None,
        /// The colour of the light that comes from all sides.
        ambient: Color = Color([0xcc, 0xdc, 0xff, 0xff]),
        /// How strong that light is. Near 0, only what a light reaches is seen.
        #[schemars(title = "Ambient level", range(min = 0, max = 10), extend("x-step" = 0.01))]
        ambient_level: f32 = 0.45,
        /// Fades what is far away into a colour.
        fog: bool = false,
        /// The colour that it fades into.
        #[schemars(title = "Fog colour", extend("x-when" = { "fog": [true] }))]
        fog_color: Color = Color([0xcf, 0xdf, 0xee, 0xff]),
        /// The distance at which fog begins.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " m", "x-step" = 0.2, "x-when" = { "fog": [true] }))]
        fog_start: f32 = 10.0,
        /// The distance at which it hides everything.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " m", "x-step" = 0.2, "x-when" = { "fog": [true] }))]
        fog_end: f32 = 100.0,
        /// Multiplies all light.
        #[schemars(range(min = 0, max = 100), extend("x-step" = 0.01))]
        exposure: f32 = 1.0,
    }
}

choice!(Background {
    Colour,
    Gradient,
    Image
});
