//! Reads values out of LDtk's JSON.

use backlot_document::Color;
use glam::{Vec2, vec2};
use serde_json::Value;

/// LDtk leaves out what has its default, and has renamed little, so its JSON is read loosely once its types are checked.
pub(super) trait Loose {
    fn list(&self, key: &str) -> &[Value];
    fn text(&self, key: &str) -> &str;
    fn number(&self, key: &str, otherwise: f32) -> f32;
    fn whole(&self, key: &str) -> i32;
    fn flag(&self, key: &str, otherwise: bool) -> bool;
    fn color(&self, key: &str) -> Option<Color>;

    fn pair(&self, x: &str, y: &str) -> Vec2 {
        vec2(self.number(x, 0.0), self.number(y, 0.0))
    }

    /// A list of two numbers.
    fn point(&self, key: &str) -> Vec2 {
        let at = |index: usize| {
            self.list(key)
                .get(index)
                .and_then(Value::as_f64)
                .unwrap_or_default()
                .clamp(-1e7, 1e7) as f32
        };
        vec2(at(0), at(1))
    }
}

impl Loose for Value {
    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn number(&self, key: &str, otherwise: f32) -> f32 {
        self[key]
            .as_f64()
            .map_or(otherwise, |number| number.clamp(-1e7, 1e7) as f32)
    }

    fn whole(&self, key: &str) -> i32 {
        self.number(key, 0.0) as i32
    }

    fn flag(&self, key: &str, otherwise: bool) -> bool {
        self[key].as_bool().unwrap_or(otherwise)
    }

    fn color(&self, key: &str) -> Option<Color> {
        self.text(key).to_owned().try_into().ok()
    }
}
