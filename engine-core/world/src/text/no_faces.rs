//! Stands in for `faces.rs` in a player that reads no TrueType or OpenType fonts.

use backlot_document::Blob;
use glam::Vec2;

#[derive(Clone, Debug)]
pub enum Face {}

pub enum Segment {
    Line([Vec2; 2]),
    Quadratic([Vec2; 3]),
    Cubic([Vec2; 4]),
}

impl Face {
    pub fn of(_: &Blob) -> Option<Self> {
        None
    }

    pub fn built_in() -> Option<Self> {
        None
    }

    pub fn key(&self) -> u64 {
        match *self {}
    }

    pub fn has(&self, _: char) -> bool {
        match *self {}
    }

    pub fn outline(&self, _glyph: u32, _height: f32) -> Vec<Segment> {
        match *self {}
    }
}
