//! A material: how a surface takes the light.

use crate::base::{AssetPath, Color};
use crate::components::{choice, component};
use glam::{Affine2, Vec2};

choice!(Alpha {
    Opaque,
    CutOut,
    Blend,
    Add
});
choice!(Wrap { Repeat, Clamp, Mirror });
choice!(WrapDown {
    Same,
    Repeat,
    Clamp,
    Mirror
});
choice!(MapKind {
    Metal,
    Normal,
    Emissive
});

component! {
    /// Where one map lies on the surface, if not where the texture does.
    #[derive(Copy)]
    #[schemars(title = "Map placement")]
    MapPlacement {
        /// The map that it places.
        map: MapKind = MapKind::Normal,
        /// How often the map repeats across and down.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.01))]
        tiling: Vec2 = Vec2::ONE,
        /// Shifts the map; 1 is its whole width or height.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.01))]
        offset: Vec2 = Vec2::ZERO,
        /// Turns the map clockwise.
        #[schemars(range(min = -360, max = 360), extend("x-unit" = "°"))]
        rotation: f32 = 0.0,
        /// Goes by the model's second set of UVs.
        #[schemars(title = "Second UVs")]
        second_uvs: bool = false,
    }
}

impl MapPlacement {
    /// From a vertex's UVs to a place on the picture.
    pub fn matrix(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.tiling, -self.rotation.to_radians(), self.offset)
    }
}

component! {
    /// How a surface takes the light.
    Material {
        #[schemars(extend("x-row" = false))]
        name: String = String::new(),
        /// The surface's own colour. It multiplies the texture.
        #[schemars(title = "Colour")]
        color: Color = Color::WHITE,
        /// A picture of the surface's colours.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        texture: Option<AssetPath> = None,
        /// Shows its colours as they are, whatever the light.
        unlit: bool = false,
        /// The light that was worked out for a Quake 3 map. Its middle grey leaves the colours as they are.
        #[schemars(with = "Option<String>", extend("x-kind" = "image", "x-when" = { "unlit": [true] }))]
        light_map: Option<AssetPath> = None,
        /// Shows the scene's background, and so hides what is behind it.
        #[schemars(extend("x-when" = { "unlit": [true] }))]
        sky: bool = false,
        /// 1 is bare metal, which mirrors its surroundings in its own colour.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01, "x-when" = { "unlit": [false] }))]
        metallic: f32 = 0.0,
        /// 0 is polished and 1 is matt.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01, "x-when" = { "unlit": [false] }))]
        roughness: f32 = 0.8,
        /// Its green multiplies the roughness, and its blue how metallic it is.
        #[schemars(title = "Metal map", with = "Option<String>", extend("x-kind" = "image", "x-when" = { "unlit": [false] }))]
        metal_map: Option<AssetPath> = None,
        /// A picture of fine bumps, with green pointing up.
        #[schemars(with = "Option<String>", extend("x-kind" = "image", "x-when" = { "unlit": [false] }))]
        normal_map: Option<AssetPath> = None,
        /// How deep the normal map's bumps look.
        #[schemars(range(min = -10, max = 10), extend("x-step" = 0.01, "x-when" = { "unlit": [false] }))]
        bumpiness: f32 = 1.0,
        /// The colour that it glows with. The glow lights nothing else.
        #[schemars(extend("x-when" = { "unlit": [false] }))]
        emissive: Color = Color::BLACK,
        /// Multiplies the glow.
        #[schemars(title = "Glow", range(min = 0, max = 1000), extend("x-step" = 0.02, "x-when" = { "unlit": [false] }))]
        emissive_strength: f32 = 1.0,
        /// A picture of where it glows. It multiplies the emissive colour.
        #[schemars(with = "Option<String>", extend("x-kind" = "image", "x-when" = { "unlit": [false] }))]
        emissive_map: Option<AssetPath> = None,
        /// What the colour's alpha does: nothing, cut holes as in leaves, let what is behind show through, or add to that as a flame does.
        #[schemars(title = "Transparency")]
        alpha: Alpha = Alpha::Opaque,
        /// Less alpha than this is a hole.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01, "x-when" = { "alpha": ["cut_out"] }))]
        cutoff: f32 = 0.5,
        /// Draws the backs of its triangles too.
        two_sided: bool = false,
        /// How often the pictures repeat across and down.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.01))]
        tiling: Vec2 = Vec2::ONE,
        /// Shifts the pictures; 1 is their whole width or height.
        #[schemars(with = "[f32; 2]", extend("x-step" = 0.01))]
        offset: Vec2 = Vec2::ZERO,
        /// Turns the pictures clockwise.
        #[schemars(range(min = -360, max = 360), extend("x-unit" = "°"))]
        rotation: f32 = 0.0,
        /// What shows beyond a picture's edges.
        wrap: Wrap = Wrap::Repeat,
        /// What shows beyond its top and bottom, if that differs from Wrap.
        wrap_down: WrapDown = WrapDown::Same,
        /// Keeps the pictures' pixels square when they are seen from near.
        pixel_art: bool = false,
        /// Gives a map a tiling, an offset or UVs other than the texture's.
        #[schemars(extend("x-when" = { "unlit": [false] }))]
        placements: Vec<MapPlacement> = Vec::new(),
    }
}

impl Material {
    /// Across, and down.
    pub fn wraps(&self) -> [Wrap; 2] {
        let down = match self.wrap_down {
            WrapDown::Same => self.wrap,
            WrapDown::Repeat => Wrap::Repeat,
            WrapDown::Clamp => Wrap::Clamp,
            WrapDown::Mirror => Wrap::Mirror,
        };
        [self.wrap, down]
    }

    /// That of the texture, which the maps share unless they have their own.
    pub fn texture_placement(&self) -> MapPlacement {
        MapPlacement {
            tiling: self.tiling,
            offset: self.offset,
            rotation: self.rotation,
            ..MapPlacement::default()
        }
    }

    pub fn placement(&self, map: MapKind) -> MapPlacement {
        let listed = self.placements.iter().find(|placement| placement.map == map);
        listed.copied().unwrap_or(MapPlacement {
            map,
            ..self.texture_placement()
        })
    }
    /// The texture, and the metal, normal, emissive and light maps.
    pub fn maps(&self) -> [&Option<AssetPath>; 5] {
        [
            &self.texture,
            &self.metal_map,
            &self.normal_map,
            &self.emissive_map,
            &self.light_map,
        ]
    }

    pub(crate) fn maps_mut(&mut self) -> [&mut Option<AssetPath>; 5] {
        [
            &mut self.texture,
            &mut self.metal_map,
            &mut self.normal_map,
            &mut self.emissive_map,
            &mut self.light_map,
        ]
    }
}
