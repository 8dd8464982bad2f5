//! An sRGB colour with straight alpha, written `#rrggbb` or `#rrggbbaa`.

use super::cause::ParseError;
use glam::Vec4;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const WHITE: Self = Self([255; 4]);
    pub const BLACK: Self = Self([0, 0, 0, 255]);
    pub const TRANSPARENT: Self = Self([0; 4]);

    /// As amounts of light, with the alpha unchanged.
    pub fn to_linear(self) -> Vec4 {
        let unit = self.to_unit();
        let curved = ((unit + 0.055) / 1.055).powf(2.4);
        Vec4::select(unit.cmple(Vec4::splat(0.04045)), unit / 12.92, curved).with_w(unit.w)
    }

    pub fn from_linear(light: Vec4) -> Self {
        let light = light.clamp(Vec4::ZERO, Vec4::ONE);
        let curved = light.powf(1.0 / 2.4) * 1.055 - 0.055;
        let unit = Vec4::select(light.cmple(Vec4::splat(0.003_130_8)), light * 12.92, curved);
        Self(
            (unit.with_w(light.w) * 255.0)
                .round()
                .to_array()
                .map(|channel| channel as u8),
        )
    }

    pub fn to_unit(self) -> Vec4 {
        Vec4::from_array(self.0.map(f32::from)) / 255.0
    }
}

impl From<Color> for String {
    fn from(Color([r, g, b, a]): Color) -> Self {
        if a == 255 {
            format!("#{r:02x}{g:02x}{b:02x}")
        } else {
            format!("#{r:02x}{g:02x}{b:02x}{a:02x}")
        }
    }
}

impl TryFrom<String> for Color {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        let digits = text.trim().trim_start_matches('#');
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (6, Ok(rgb)) => Ok(Self((rgb << 8 | 0xff).to_be_bytes())),
            (8, Ok(rgba)) => Ok(Self(rgba.to_be_bytes())),
            _ => Err(ParseError::Color(text)),
        }
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "pattern": "^#([0-9a-fA-F]{2}){3,4}$", "x-kind": "color" })
    }
}
