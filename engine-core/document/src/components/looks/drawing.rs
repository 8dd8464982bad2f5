//! Shapes, lines, trails and text in the world, and how things are blended. Lengths are pixels in 2D and metres in 3D.

use crate::components::{Anchor, choice, component};
use crate::{AssetPath, Color};
use glam::{Vec2, Vec3, vec2, vec3};

/// The most points that a polygon or a line is drawn through.
pub const MOST_DRAWN_POINTS: usize = 2000;

const INK: Color = Color([0x22, 0x1c, 0x30, 0xff]);

component! {
    /// Draws a rectangle, an ellipse or a polygon, with a fill and an outline. Lengths are pixels in 2D and metres in 3D.
    DrawnShape {
        /// What it draws.
        kind: DrawnKind = DrawnKind::Rectangle,
        /// Its width and height, with the outline.
        #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 1_000_000)), extend("x-step" = 0.1, "x-when" = { "kind": ["rectangle", "ellipse"] }))]
        size: Vec2 = vec2(32.0, 32.0),
        /// The point of it that lies at the entity's position: 0, 0 is its top left and 1, 1 its bottom right.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.01, "x-when" = { "kind": ["rectangle", "ellipse"] }))]
        anchor: Vec2 = Vec2::splat(0.5),
        /// Rounds the corners.
        #[schemars(range(min = 0, max = 1_000_000), extend("x-step" = 0.05, "x-when" = { "kind": ["rectangle"] }))]
        corner_radius: f32 = 0.0,
        /// The corners, right of and below the entity's position.
        #[schemars(with = "Vec<[f32; 2]>", extend("x-kind" = "points", "x-when" = { "kind": ["polygon"] }))]
        points: Vec<Vec2> = vec![vec2(0.0, -16.0), vec2(16.0, 16.0), vec2(-16.0, 16.0)],
        /// The colour of its inside; a clear one leaves only the outline.
        fill: Color = Color([0x4f, 0xa4, 0xe8, 0xff]),
        /// The colour of its outline.
        outline: Color = INK,
        /// With 0 it has no outline.
        #[schemars(range(min = 0, max = 10_000), extend("x-step" = 0.05))]
        outline_width: f32 = 0.0,
        /// In 3D it turns to the camera. Otherwise it faces along the entity's z.
        #[schemars(extend("x-scene" = "3d"))]
        face_camera: bool = false,
    }
}

choice!(DrawnKind {
    Rectangle,
    Ellipse,
    Polygon
});

component! {
    /// Draws a line through some points. In 3D its width always faces the camera.
    Line {
        /// From the entity's position.
        #[schemars(with = "Vec<[f32; 3]>", extend("x-kind" = "places"))]
        points: Vec<Vec3> = vec![Vec3::ZERO, vec3(64.0, 0.0, 0.0)],
        /// Joins the last point to the first.
        closed: bool = false,
        /// Pixels in 2D, and metres in 3D.
        #[schemars(range(min = 0, max = 10_000), extend("x-step" = 0.05))]
        width: f32 = 2.0,
        /// The colour of the line.
        #[schemars(title = "Colour")]
        color: Color = Color::WHITE,
        /// Rounds its ends and corners.
        round: bool = false,
    }
}

component! {
    /// Leaves a fading ribbon behind the entity as it moves, while the game plays.
    Trail {
        /// Turned off, it leaves no more, and what it has left fades.
        emitting: bool = true,
        /// How long each part of it lasts.
        #[schemars(range(min = 0.01, max = 30), extend("x-unit" = " s", "x-step" = 0.01))]
        life: f32 = 0.4,
        /// Its width at the entity and at its tail: pixels in 2D, and metres in 3D.
        #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 10_000)), extend("x-step" = 0.05, "x-parts" = ["From", "To"]))]
        width: Vec2 = vec2(8.0, 0.0),
        /// Its colour at the entity.
        #[schemars(title = "Colour")]
        color: Color = Color::WHITE,
        /// Its colour at its tail.
        #[schemars(title = "Last colour")]
        last_color: Color = Color([0xff, 0xff, 0xff, 0x00]),
        /// It has a gap where the entity moves further than this in one tick, as by a teleport. In 2D, 16 pixels are a metre.
        #[schemars(range(min = 0.01, max = 100_000), extend("x-unit" = " m", "x-step" = 0.05))]
        longest_step: f32 = 4.0,
        /// In 3D it turns to the camera. Otherwise its width lies along the entity's y, as for a sword's blade.
        #[schemars(extend("x-scene" = "3d"))]
        face_camera: bool = true,
    }
}

component! {
    /// Text that stands in the scene, as for a sign, a name or a damage number.
    WorldText {
        /// {amount} shows a variable: the entity's own, that of an entity above it, or the game's. {table.row.column} shows a
        /// cell. \n begins a line.
        #[schemars(extend("x-kind" = "template"))]
        text: String = "Text".into(),
        /// The height of its letters: pixels in 2D, and metres in 3D.
        #[schemars(range(min = 0.001, max = 10_000), extend("x-step" = 0.05))]
        size: f32 = 8.0,
        /// The point of the text that lies at the entity's position. Its lines keep to the same side.
        align: Anchor = Anchor::Middle,
        /// Longer lines are broken. With 0 none is.
        #[schemars(range(min = 0, max = 100_000), extend("x-step" = 0.2))]
        wrap_width: f32 = 0.0,
        /// The colour of the letters.
        #[schemars(title = "Colour")]
        color: Color = Color::WHITE,
        /// The colour of a line round the letters; a clear one draws none.
        outline: Color = INK,
        /// Fades the letters and their outline together.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        opacity: f32 = 1.0,
        /// A TrueType, OpenType or bitmap font. With none, and no sheet, it is the built-in pixel font.
        #[schemars(with = "Option<String>", extend("x-kind" = "font"))]
        font: Option<AssetPath> = None,
        /// A sliced image with a letter in each frame.
        #[schemars(with = "Option<String>", extend("x-kind" = "image", "x-when" = { "font": [null] }))]
        sheet: Option<AssetPath> = None,
        /// The letters of the sheet's frames, in order. Leave it empty for ASCII from the space on.
        #[schemars(extend("x-when" = { "font": [null] }))]
        letters: String = String::new(),
        /// In 3D it turns to the camera. Otherwise it faces along the entity's z.
        #[schemars(extend("x-scene" = "3d"))]
        face_camera: bool = true,
        /// Nothing of the scene hides it.
        on_top: bool = false,
    }
}

component! {
    /// How the entity, and all under it, is mixed with what is behind. In 3D it is for shapes, lines, trails, text and particles.
    #[schemars(title = "Blend mode")]
    Blend {
        /// Add and screen lighten, as a glow does. Multiply and subtract darken, as a shadow does.
        mode: BlendMode = BlendMode::Add,
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum BlendMode {
    #[default]
    Normal,
    Add,
    Multiply,
    Screen,
    Subtract,
}
