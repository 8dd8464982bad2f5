//! What a sprite's file says of its animations and its named parts.

use glam::{IVec2, UVec2};
use std::ops::RangeInclusive;

/// For a frame whose file gives no time.
pub(crate) const USUAL_MS: u32 = 100;
/// The frames that the clips of one sheet show, each time counted.
pub(super) const MOST_STEPS: usize = 1_000_000;
/// The name of the clip of a sprite that has no tags.
const ALL_FRAMES: &str = "All frames";

/// A named run of frames.
#[derive(Default)]
pub(crate) struct Tag {
    pub name: String,
    pub first: u32,
    pub last: u32,
    /// It begins at the last frame.
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// How often it plays, or 0 for without end. Each way of a ping-pong counts as one.
    pub repeat: u32,
}

/// The order in which a tag shows its frames.
pub(super) struct Sequence {
    pub frames: Vec<u32>,
    pub repeat: u32,
}

impl Tag {
    pub(crate) fn all_frames(count: usize) -> Self {
        Self {
            name: ALL_FRAMES.into(),
            last: (count as u32).saturating_sub(1),
            ..Self::default()
        }
    }

    /// Those of its frames that are among `count`.
    fn run(&self, count: usize) -> RangeInclusive<u32> {
        self.first..=self.last.min((count as u32).saturating_sub(1))
    }

    /// It stops a little past [`MOST_STEPS`].
    pub(super) fn sequence(&self, count: usize) -> Sequence {
        let mut pass: Vec<u32> = self.run(count).collect();
        if self.is_reversed {
            pass.reverse();
        }
        if !self.is_ping_pong || pass.len() < 2 {
            return Sequence {
                frames: pass,
                repeat: self.repeat,
            };
        }
        // The frame at which it turns is shown once.
        let mut frames = pass.clone();
        let passes = if self.repeat == 0 { 2 } else { self.repeat };
        for _ in 1..passes {
            pass.reverse();
            frames.extend(&pass[1..]);
            if frames.len() > MOST_STEPS {
                break;
            }
        }
        if self.repeat == 0 {
            frames.pop();
        }
        Sequence {
            frames,
            repeat: self.repeat.min(1),
        }
    }
}

/// A named part of a sprite's canvas.
pub(crate) struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

/// Where a slice is from a frame on. With no size, it is hidden.
#[derive(Clone, Copy)]
pub(crate) struct SliceKey {
    pub frame: u32,
    pub position: IVec2,
    pub size: UVec2,
}
