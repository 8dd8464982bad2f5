//! A material: how a surface takes the light.

use crate::base::{AssetPath, Color};
use crate::components::{choice, component};
use glam::Vec2;

choice!(Alpha {
    Opaque,
    CutOut,
    Blend,
    Add
});
choice!(Wrap { Repeat, Clamp, Mirror });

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
        /// What shows beyond a picture's edges.
        wrap: Wrap = Wrap::Repeat,
        /// Keeps the pictures' pixels square when they are seen from near.
        pixel_art: bool = false,
    }
}

impl Material {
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
