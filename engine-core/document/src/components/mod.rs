//! The built-in components. Their doc comments are the Inspector's tooltips and the reference page.
//!
//! Schema extensions: `x-kind` marks a reference, `x-unit` follows a number, `x-step` is its drag speed, `x-parts`
//! names the numbers of a pair that are no x and y, `x-row` is false for a field that tools edit instead of the Inspector, and
//! `x-when` shows a field only while another has one of the listed values. `x-sets` marks the name of a variable that is
//! given a value, and says which [`Sets`] that is. `x-scene` shows a field only in a "2d" or a "3d" scene. `x-having` names the
//! component that an entity should have, `x-prefab` marks a scene that is placed, `x-condition` a variable that is waited for,
//! and `x-required` a field without which nothing happens, unless one of the listed fields has a value.

mod agents;
mod animation;
mod binding;
mod cameras;
mod characters;
mod grid;
mod logic;
mod looks;
mod loot;
mod memory;
mod physics;
mod players;
mod traits;

pub use agents::*;
pub use animation::*;
pub use binding::*;
pub use cameras::*;
pub use characters::*;
pub use grid::*;
pub use logic::*;
pub use looks::*;
pub use loot::*;
pub use memory::*;
pub use physics::*;
pub use players::*;
pub use traits::Traits;

use crate::{AssetPath, Color, Id};
use glam::{Affine2, UVec2, Vec2, vec2};

/// Declares a component struct, with each field's default beside it.
#[macro_export]
macro_rules! component {
    ($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty = $default:expr,)* }) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $crate::NamedFields for $name {
            fn named_field(&self, name: &str) -> Option<&dyn std::any::Any> {
                match name {
                    $(stringify!($field) => Some(&self.$field),)*
                    _ => None,
                }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

/// Declares the options of a field.
#[macro_export]
macro_rules! choice {
    ($name:ident { $($option:ident),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($option,)*
        }
    };
}

pub(crate) use {choice, component};

component! {
    /// Where the entity is, relative to its parent.
    #[derive(Copy)]
    Transform {
        /// Pixels right of and below the parent.
        #[schemars(with = "[f32; 2]")]
        position: Vec2 = Vec2::ZERO,
        /// Degrees clockwise.
        #[schemars(extend("x-unit" = "°"))]
        rotation: f32 = 0.0,
        /// 1 is the natural size; a negative scale mirrors.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.01))]
        scale: Vec2 = Vec2::ONE,
    }
}

impl Transform {
    pub fn at(position: Vec2) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }

    /// Without the stray digits that turning and dividing leave, which would show in the Inspector and in diffs.
    #[must_use]
    pub fn rounded(self) -> Self {
        let round = |value: f32| ((f64::from(value) * 1e3).round() / 1e3) as f32;
        let fine = |value: f32| ((f64::from(value) * 1e5).round() / 1e5) as f32;
        Self {
            position: self.position.map(round),
            rotation: round(self.rotation),
            scale: self.scale.map(fine),
        }
    }

    pub fn matrix(&self) -> Affine2 {
        if self.rotation == 0.0 {
            return Affine2::from_mat2_translation(glam::Mat2::from_diagonal(self.scale), self.position);
        }
        Affine2::from_scale_angle_translation(self.scale, self.rotation.to_radians(), self.position)
    }
}

component! {
    /// Shows an image, or one frame of a sliced sheet.
    Sprite {
        /// The picture to show.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        image: Option<AssetPath> = None,
        /// Which frame of a sliced image, counted from 0 row by row.
        #[schemars(extend("x-step" = 0.1))]
        frame: u32 = 0,
        /// Multiplies the picture's colours.
        tint: Color = Color::WHITE,
        /// The point of the picture that lies at the entity's position: 0, 0 is its top left and 1, 1 its bottom right.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.01))]
        anchor: Vec2 = Vec2::splat(0.5),
        /// Mirrors the picture left to right.
        #[schemars(title = "Flip X")]
        flip_x: bool = false,
        /// Mirrors the picture top to bottom.
        #[schemars(title = "Flip Y")]
        flip_y: bool = false,
        /// Repeats the picture without end, as for a backdrop.
        repeat: Repeat = Repeat::No,
        /// Among the sprites under one Animator, a higher depth is drawn in front, whatever bone it is on.
        #[schemars(extend("x-step" = 0.1))]
        depth: i32 = 0,
    }
}

choice!(Repeat { No, Across, Down, Both });

impl Repeat {
    pub fn axes(self) -> glam::BVec2 {
        glam::BVec2::new(
            matches!(self, Self::Across | Self::Both),
            matches!(self, Self::Down | Self::Both),
        )
    }
}

component! {
    /// Cycles the sprite through a run of its frames while the game plays.
    Flipbook {
        /// One of the image's named clips, which has its own frames and timing.
        #[schemars(extend("x-kind" = "clip"))]
        clip: String = String::new(),
        /// The first and the last frame of the run.
        #[schemars(with = "[u32; 2]", extend("x-step" = 0.1, "x-parts" = ["From", "To"], "x-when" = { "clip": [""] }))]
        frames: UVec2 = UVec2::ZERO,
        /// Frames a second.
        #[schemars(range(min = 0, max = 120), extend("x-unit" = " fps", "x-step" = 0.1, "x-when" = { "clip": [""] }))]
        rate: f32 = 10.0,
    }
}

component! {
    /// A grid without edges to paint tiles on.
    TileLayer {
        /// The width and height of a cell in pixels. A larger tile stands on its cell's bottom left corner.
        #[schemars(with = "[u32; 2]", inner(range(min = 1, max = 8192)))]
        cell_size: UVec2 = UVec2::splat(16),
        /// The shape of the cells.
        orientation: Orientation = Orientation::Orthogonal,
        /// Which rows or columns are shifted by half a cell.
        #[schemars(extend("x-when" = { "orientation": ["staggered", "hexagonal"] }))]
        stagger: Stagger = Stagger::OddRows,
        /// The length of a hexagon's two straight sides.
        #[schemars(range(max = 8192), extend("x-unit" = " px", "x-when" = { "orientation": ["hexagonal"] }))]
        hex_side: u32 = 8,
        /// The direction in which cells are drawn; it matters where large tiles overlap.
        #[schemars(extend("x-when" = { "orientation": ["orthogonal"] }))]
        draw_order: DrawOrder = DrawOrder::RightDown,
        /// Its tiles collide as their tile set says. Turn this off for a layer of scenery.
        collides: bool = true,
        /// The project's settings say which collision layers meet.
        #[schemars(extend("x-kind" = "layer", "x-when" = { "collides": [true] }))]
        layer: String = String::new(),
        /// Its solid tiles block 2D lights.
        #[schemars(title = "Casts shadows", extend("x-when" = { "collides": [true] }))]
        shadows: bool = true,
    }
}

choice!(DrawOrder {
    RightDown,
    RightUp,
    LeftDown,
    LeftUp
});

choice!(Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal
});
choice!(Stagger {
    OddRows,
    EvenRows,
    OddColumns,
    EvenColumns
});

component! {
    /// Shows the tiles that rules make from a layer of values.
    AutoTiles {
        /// The set of values whose rules apply.
        #[schemars(with = "Option<String>", extend("x-kind" = "tile-set"))]
        rules: Option<AssetPath> = None,
        /// The layer that holds the values, if it is not this one.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity"))]
        source: Option<Id> = None,
        /// The rules follow the values as they are painted. While this is off, the layer shows its own tiles.
        live: bool = true,
        /// Another number gives other chances.
        seed: u32 = 0,
        /// The columns and rows that the rules cover. With 0 the layer has no edges, and a rule applies only where its
        /// pattern sees a value.
        #[schemars(with = "[u32; 2]", inner(range(max = 8192)))]
        size: UVec2 = UVec2::ZERO,
        /// The groups of rules that this layer leaves out.
        #[schemars(extend("x-kind" = "texts"))]
        without: Vec<String> = Vec::new(),
    }
}

component! {
    /// Draws the sprites and tiles under this entity by where they stand: what is lower on the screen is in front.
    DepthSort {}
}

component! {
    /// Marks a place, an area or a path. Only the editor shows it.
    Shape {
        /// A rectangle or an ellipse has its top left at the entity's position.
        kind: ShapeKind = ShapeKind::Point,
        /// Width and height in pixels.
        #[schemars(with = "[f32; 2]", extend("x-when" = { "kind": ["rectangle", "ellipse"] }))]
        size: Vec2 = vec2(32.0, 32.0),
        /// The corners, in pixels from the entity's position.
        #[schemars(with = "Vec<[f32; 2]>", extend("x-kind" = "points", "x-when" = { "kind": ["polygon", "polyline"] }))]
        points: Vec<Vec2> = vec![Vec2::ZERO, vec2(32.0, -32.0), vec2(64.0, 0.0)],
        /// The colour of its outline.
        #[schemars(title = "Colour")]
        color: Color = Color([0xff, 0x7a, 0xc8, 0xff]),
    }
}

choice!(ShapeKind {
    Point,
    Rectangle,
    Ellipse,
    Polygon,
    Polyline
});

impl Shape {
    /// Its outline in the entity's own space; empty for a point.
    pub fn outline(&self) -> Vec<Vec2> {
        const SIDES: u32 = 32;
        let around =
            |side| (Vec2::from_angle(std::f32::consts::TAU * side as f32 / SIDES as f32) + 1.0) * self.size / 2.0;
        match self.kind {
            ShapeKind::Point => Vec::new(),
            ShapeKind::Rectangle => crate::Bounds::spanning(Vec2::ZERO, self.size).corners().into(),
            ShapeKind::Ellipse => (0..SIDES).map(around).collect(),
            ShapeKind::Polygon | ShapeKind::Polyline => self.points.clone(),
        }
    }
}

component! {
    /// Colours and fades the entity and everything under it.
    Tint {
        /// Multiplies the colours.
        #[schemars(title = "Colour")]
        color: Color = Color::WHITE,
        /// 0 is invisible and 1 is unchanged.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        opacity: f32 = 1.0,
        /// Sprites show only their outline, filled with the colour: white for a hit, or black for a shadow.
        silhouette: bool = false,
    }
}

component! {
    /// Makes the entity, and everything under it, scroll slower or faster than the level as the game's camera moves.
    Parallax {
        /// 0 stays fixed on the screen and 1 moves with the level.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.01))]
        factor: Vec2 = Vec2::splat(0.5),
    }
}
