//! A frame: what the renderer is to draw, back to front.

use crate::{Space, Viewpoint};
use backlot_document::components::{Environment, Light, Place, TileLayer};
use backlot_document::{Bounds, Color, Document, Id, Image, PixelRect, Tiles};
use glam::{Affine2, Affine3A, BVec2, UVec2, Vec2, Vec4};

/// The part of a scene that a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub centre: Vec2,
    /// Pixels of the picture for each pixel of the scene.
    pub zoom: f32,
    /// The picture's size.
    pub size: UVec2,
}

impl View {
    /// The view that just shows all of `bounds`.
    pub fn framing(bounds: Bounds, size: UVec2) -> Self {
        Self { centre: bounds.centre(), zoom: (size.as_vec2() / bounds.size().max(Vec2::ONE)).min_element(), size }
    }

    /// From the scene to the picture. It moves in whole pixels, so that pixel art does not shimmer.
    pub fn matrix(&self) -> Affine2 {
        let translation = (self.size.as_vec2() / 2.0 - self.centre * self.zoom).round();
        Affine2::from_scale_angle_translation(Vec2::splat(self.zoom), 0.0, translation)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::centred(self.centre, self.size.as_vec2() / self.zoom)
    }
}

#[derive(Clone, Debug)]
pub struct SpriteItem<'a> {
    /// `None` draws a placeholder.
    pub picture: Option<(&'a Image, PixelRect)>,
    /// From the picture's unit square to the scene.
    pub matrix: Affine2,
    pub repeat: BVec2,
    pub tint: Vec4,
    /// If there are any, these are drawn in its place.
    pub facets: Vec<crate::Facet>,
    pub(crate) depth: i32,
}

#[derive(Clone, Debug)]
pub struct TilesItem<'a> {
    /// Tells the renderer which layer it has drawn before.
    pub id: Id,
    pub tiles: &'a Tiles,
    pub layer: &'a TileLayer,
    /// From the layer to the scene.
    pub matrix: Affine2,
    pub tint: Vec4,
    /// Draws the layer's values, as flat colours, instead of its pictures.
    pub values: bool,
}

#[derive(Clone, Debug)]
pub enum Item<'a> {
    Sprite(SpriteItem<'a>),
    Tiles(TilesItem<'a>),
    /// Until `EndSorting`, each sprite and tile is drawn in the order of its lowest point.
    BeginSorting,
    EndSorting,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub text: String,
    pub place: Place,
    pub color: Color,
    pub size: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Shading {
    #[default]
    Lit,
    Unlit,
    Wireframe,
}

/// Lines on a plane through the origin, which fade with distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundGrid {
    /// The axis that the plane faces.
    pub axis: usize,
    /// Metres between the finest lines.
    pub spacing: f32,
    /// The distance by which it has faded.
    pub reach: f32,
}

/// A 3D scene to draw. All but the first four fields are for the editor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spatial<'a> {
    pub space: &'a Space,
    pub viewpoint: Viewpoint,
    pub environment: Environment,
    /// Each with its place, the suns first.
    pub lights: Vec<(Light, Affine3A)>,
    pub shading: Shading,
    /// Decides what is drawn, and in how much detail, in place of the viewpoint.
    pub culling: Option<Viewpoint>,
    pub grid: Option<GroundGrid>,
    /// The slots of the objects to draw a line around, and its colour.
    pub outlined: (&'a [u32], Color),
    /// Further objects, to show where something would be placed.
    pub ghost: Option<(&'a Space, Affine3A)>,
}

impl<'a> Spatial<'a> {
    pub(crate) fn new(
        space: &'a Space,
        viewpoint: Viewpoint,
        environment: Environment,
        lights: Vec<(Light, Affine3A)>,
    ) -> Self {
        let (shading, culling, grid, ghost) = Default::default();
        Self { space, viewpoint, environment, lights, shading, culling, grid, outlined: (&[], Color::WHITE), ghost }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// Where the tile sets and their images are found.
    pub assets: &'a Document,
    pub background: Color,
    pub view: View,
    /// Takes the background's place, in a 3D scene.
    pub spatial: Option<Spatial<'a>>,
    pub items: Vec<Item<'a>>,
    /// Drawn over everything, in the picture's own space.
    pub texts: Vec<Text>,
    /// How far animated tiles have got.
    pub seconds: f32,
    /// The width of the black bars at the left and right, and the height of those at the top and bottom.
    pub bars: UVec2,
}
