//! A frame: what the renderer is to draw, back to front.

use crate::drawing::Point;
use crate::lighting::Lighting;
use crate::space::{Space, Viewpoint};
use crate::text::Text;
use backlot_document::components::{BlendMode, Environment, Light, TileLayer};
use backlot_document::{Bounds, Color, Component, Document, Id, Image, PixelRect, Quality, Tiles};
use glam::{Affine2, Affine3A, BVec2, UVec2, Vec2, Vec3, Vec4};
use std::sync::Arc;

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
        Self {
            centre: bounds.centre(),
            zoom: (size.as_vec2() / bounds.size().max(Vec2::ONE)).min_element(),
            size,
        }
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

/// One triangle of a sprite's mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Facet {
    /// In the scene.
    pub corners: [Vec2; 3],
    /// Their numbers among the corners of the mesh.
    pub indices: [usize; 3],
    /// Where they are on the image.
    pub pixels: [UVec2; 3],
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Particle<'a> {
    /// `None` is a soft dot.
    pub picture: Option<(&'a Image, PixelRect)>,
    pub position: Vec3,
    /// Half its height, in the scene's units, along the way that its own right is turned on the screen.
    pub right: Vec2,
    pub tint: Vec4,
    pub glow: bool,
    pub blend: BlendMode,
    pub unlit: bool,
    /// Whose [`ParticlesItem`] draws it. Without one it is drawn over the scene.
    pub emitter: Option<Id>,
}

#[derive(Clone, Debug)]
pub struct SpriteItem<'a> {
    /// `None` draws a placeholder.
    pub picture: Option<(&'a Image, PixelRect)>,
    /// From the picture's unit square to the scene.
    pub matrix: Affine2,
    pub repeat: BVec2,
    pub tint: Vec4,
    /// The tint takes the place of the picture's colours.
    pub is_silhouette: bool,
    /// If there are any, these are drawn in its place.
    pub facets: Vec<Facet>,
    pub shader: Option<&'a Component>,
    pub blend: BlendMode,
    pub unlit: bool,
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
    pub blend: BlendMode,
    pub unlit: bool,
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub position: Vec2,
    /// From 0 to 1 across and down the picture.
    pub uv: Vec2,
    pub color: Vec4,
}

/// Coloured triangles, with a picture on them or none. Where things are sorted, they stay together.
#[derive(Clone, Debug)]
pub struct TrianglesItem<'a> {
    /// Without one they are a plain colour.
    pub picture: Option<(&'a Image, PixelRect)>,
    /// Along which of its axes the picture repeats beyond 0 and 1. Along the others its edge goes on.
    pub repeat: BVec2,
    /// Three for each triangle.
    pub corners: Arc<[Corner]>,
    /// From the corners' positions to the scene.
    pub matrix: Affine2,
    pub tint: Vec4,
    pub shader: Option<&'a Component>,
    pub blend: BlendMode,
    pub unlit: bool,
    /// Where things are sorted, the y that counts in place of its lowest point.
    pub foot: Option<f32>,
}

impl TrianglesItem<'_> {
    /// Without a picture.
    pub fn new(corners: impl Into<Arc<[Corner]>>, matrix: Affine2, tint: Vec4) -> Self {
        Self {
            picture: None,
            repeat: BVec2::FALSE,
            corners: corners.into(),
            matrix,
            tint,
            shader: None,
            blend: BlendMode::Normal,
            unlit: false,
            foot: None,
        }
    }
}

/// A text in a 2D scene. Its lengths are those of its own space.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextItem<'a> {
    pub text: Text<'a>,
    /// From there to the scene.
    pub matrix: Affine2,
    pub shader: Option<&'a Component>,
    pub blend: BlendMode,
    pub unlit: bool,
    /// Where things are sorted, the y that counts in place of its lowest point.
    pub foot: Option<f32>,
}

/// The place of one emitter's particles in the drawing order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParticlesItem<'a> {
    pub emitter: Id,
    /// How far parallax moves them.
    pub shift: Vec2,
    pub tint: Vec4,
    pub shader: Option<&'a Component>,
    /// Where things are sorted, the y that counts in place of their lowest point.
    pub foot: Option<f32>,
}

/// What a shape, a line, a trail or a text of a 3D scene is drawn as.
#[derive(Clone, Debug)]
pub enum Figure<'a> {
    /// Three points for each.
    Triangles(Vec<Point>),
    Text {
        text: Box<Text<'a>>,
        /// From the text's own space to the scene.
        place: Affine3A,
        on_top: bool,
    },
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing<'a> {
    pub figure: Figure<'a>,
    pub blend: BlendMode,
    /// That of its middle.
    pub depth: f32,
}

#[derive(Clone, Debug)]
pub enum Item<'a> {
    Sprite(SpriteItem<'a>),
    Triangles(TrianglesItem<'a>),
    Tiles(TilesItem<'a>),
    Text(Box<TextItem<'a>>),
    Particles(ParticlesItem<'a>),
    /// All until its `EndGroup` is one picture, which a shader draws.
    BeginGroup {
        shader: &'a Component,
        blend: BlendMode,
        unlit: bool,
    },
    EndGroup,
    /// Until `EndSorting`, each sprite and tile is drawn in the order of its lowest point.
    BeginSorting,
    EndSorting,
}

impl Item<'_> {
    /// Has the scene's lights leave it as it is. Each particle says that for itself.
    pub fn make_unlit(&mut self) {
        match self {
            Self::Sprite(SpriteItem { unlit, .. })
            | Self::Tiles(TilesItem { unlit, .. })
            | Self::Triangles(TrianglesItem { unlit, .. })
            | Self::BeginGroup { unlit, .. } => *unlit = true,
            Self::Text(item) => item.unlit = true,
            Self::Particles(_) | Self::EndGroup | Self::BeginSorting | Self::EndSorting => {}
        }
    }
    /// Moves and tints it, as for a preview of what is about to be placed.
    pub fn make_ghost(&mut self, shift: Vec2, ghost: Vec4) {
        match self {
            Self::Sprite(SpriteItem { matrix, tint, .. })
            | Self::Tiles(TilesItem { matrix, tint, .. })
            | Self::Triangles(TrianglesItem { matrix, tint, .. }) => {
                matrix.translation += shift;
                *tint *= ghost;
            }
            Self::Text(item) => {
                item.matrix.translation += shift;
                item.text.color *= ghost;
                item.text.outline *= ghost;
            }
            _ => {}
        }
    }
}

/// A part of the screen UI. Lengths are the picture's pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Piece<'a> {
    /// Without a picture it is a plain colour.
    Image {
        picture: Option<(&'a Image, PixelRect)>,
        area: Bounds,
        tint: Vec4,
    },
    /// The ellipse that fills an area.
    Disc {
        area: Bounds,
        tint: Vec4,
    },
    /// The inset of this box.
    View {
        id: Id,
        area: Bounds,
        tint: Vec4,
    },
    Text(Text<'a>),
    /// The pieces after it show only within this, or with `None` anywhere.
    Clip(Option<Bounds>),
}

/// What another camera's picture is for.
#[derive(Clone, Copy, Debug)]
pub enum Inset<'a> {
    Box(Id),
    /// It takes the place of this image.
    Image(&'a Image),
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

/// A 3D scene to draw. All but the first five fields are for the editor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spatial<'a> {
    pub space: &'a Space,
    pub viewpoint: Viewpoint,
    pub environment: Environment,
    /// Each with its place, the suns first.
    pub lights: Vec<(Light, Affine3A)>,
    pub drawings: Vec<Drawing<'a>>,
    pub shading: Shading,
    /// Decides what is drawn, and in how much detail, in place of the viewpoint.
    pub culling: Option<Viewpoint>,
    /// Whether what is behind walls is left out.
    pub occludes: bool,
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
        Self {
            space,
            viewpoint,
            environment,
            lights,
            drawings: Vec::new(),
            shading: Shading::default(),
            culling: None,
            occludes: true,
            grid: None,
            outlined: (&[], Color::WHITE),
            ghost: None,
        }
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
    pub particles: Vec<Particle<'a>>,
    /// The lights of a 2D scene, if they change anything.
    pub lighting: Option<Lighting<'a>>,
    /// The screen shaders that the picture of those goes through, in their order.
    pub shaders: Vec<&'a Component>,
    /// How much colour is taken out of all those, and the share of the picture's height that they are blurred over.
    pub grey: f32,
    pub blur: f32,
    /// Drawn over them, in the picture's own space.
    pub screen: Vec<Piece<'a>>,
    /// Drawn first, each into a texture.
    pub insets: Vec<(Inset<'a>, Frame<'a>)>,
    /// How far animated tiles and shaders have got.
    pub seconds: f32,
    /// The width of the black bars at the left and right, and the height of those at the top and bottom.
    pub bars: UVec2,
    /// What the device allows; with none, everything.
    pub quality: Option<Arc<Quality>>,
    /// So many pixels at each side, and at the top and bottom, lie beyond the screen.
    pub cut: UVec2,
    /// How many entities were looked at to list the items.
    pub entities_visited: usize,
}

impl<'a> Frame<'a> {
    pub fn new(assets: &'a Document, background: Color, view: View) -> Self {
        Self {
            assets,
            background,
            view,
            spatial: None,
            items: Vec::new(),
            particles: Vec::new(),
            lighting: None,
            shaders: Vec::new(),
            grey: 0.0,
            blur: 0.0,
            screen: Vec::new(),
            insets: Vec::new(),
            seconds: 0.0,
            bars: UVec2::ZERO,
            quality: None,
            cut: UVec2::ZERO,
            entities_visited: 0,
        }
    }

    /// The frame as a device's screen of this size shows it. It must have been made at [`Quality::picture`] of that.
    #[must_use]
    pub fn on_device(self, quality: &Arc<Quality>, screen: UVec2) -> Self {
        Self {
            quality: Some(quality.clone()),
            cut: self.view.size.saturating_sub(screen) / 2,
            ..self
        }
    }

    /// The size of the target that it is drawn into.
    pub fn shown_size(&self) -> UVec2 {
        self.view.size - 2 * self.cut
    }

    /// The texts of its screen UI.
    pub fn texts(&self) -> impl Iterator<Item = &Text<'a>> {
        self.screen.iter().filter_map(|piece| {
            if let Piece::Text(text) = piece {
                Some(text)
            } else {
                None
            }
        })
    }

    /// Its fade covers what is on the screen so far.
    pub fn take_effect(&mut self, effect: &backlot_document::components::ScreenEffect) {
        let unit = |level: f32| if level > 0.0 { level.min(1.0) } else { 0.0 };
        (self.grey, self.blur) = (
            self.grey.max(unit(effect.grey)),
            self.blur.max(unit(effect.blur) / 20.0),
        );
        let jolt = Vec2::new(
            Vec2::from_angle(self.seconds * 71.0).x,
            Vec2::from_angle(self.seconds * 93.0).y,
        ) * unit(effect.shake)
            / 20.0;
        self.view.centre += jolt * self.view.size.y as f32 / self.view.zoom;
        if jolt != Vec2::ZERO
            && let Some(Spatial { viewpoint, .. }) = self.spatial.as_mut()
        {
            viewpoint.position += viewpoint.turn
                * jolt.extend(0.0)
                * if viewpoint.is_flat() {
                    viewpoint.camera.height
                } else {
                    0.0
                };
            viewpoint.turn *= crate::stance::looking(
                jolt * if viewpoint.is_flat() {
                    0.0
                } else {
                    viewpoint.camera.field_of_view
                },
            );
        }
        let area = Bounds {
            min: Vec2::ZERO,
            max: self.view.size.as_vec2(),
        };
        let tint = effect.color.to_unit() * Vec4::ONE.with_w(unit(effect.fade));
        self.screen.extend((tint.w > 0.0).then_some(Piece::Image {
            picture: None,
            area,
            tint,
        }));
    }
}
