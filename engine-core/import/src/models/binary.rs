//! Little-endian records at offsets that a file gives, and that may lead anywhere.

use super::fault::{Fault, ModelError};
use glam::Vec3;

/// Reading past its end gives zeros, so take it with [`Record::table`], which tests that it is whole.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a>(pub &'a [u8]);

impl<'a> Record<'a> {
    pub(crate) fn array<const N: usize>(self, at: usize) -> [u8; N] {
        self.0
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .copied()
            .unwrap_or([0; N])
    }

    pub(crate) fn int(self, at: usize) -> i32 {
        i32::from_le_bytes(self.array(at))
    }

    /// A negative one is too large for any list.
    pub(crate) fn index(self, at: usize) -> usize {
        self.int(at).cast_unsigned() as usize
    }

    /// What is no number, or is absurdly large, reads as 0.
    pub(crate) fn float(self, at: usize) -> f32 {
        let value = f32::from_le_bytes(self.array(at));
        if value.abs() < 1e9 { value } else { 0.0 }
    }

    pub(crate) fn vector(self, at: usize) -> Vec3 {
        Vec3::from_array([0, 4, 8].map(|more| self.float(at + more)))
    }

    /// Up to its first zero, in at most `room` bytes.
    pub(crate) fn text(self, at: usize, room: usize) -> String {
        let bytes: Vec<_> = self
            .0
            .iter()
            .skip(at)
            .take(room)
            .copied()
            .take_while(|byte| *byte != 0)
            .collect();
        crate::source::name_in_bytes(&bytes)
    }

    /// `count` records of `size` bytes, from `offset` on.
    pub(crate) fn table(self, what: &str, offset: usize, count: usize, size: usize) -> Result<Vec<Record<'a>>, Fault> {
        Ok(self
            .part(what, offset, count.saturating_mul(size))?
            .0
            .chunks_exact(size)
            .map(Record)
            .collect())
    }

    pub(crate) fn part(self, what: &str, offset: usize, length: usize) -> Result<Self, Fault> {
        let part = if length == 0 {
            Some(&[][..])
        } else {
            self.0.get(offset..).and_then(|rest| rest.get(..length))
        };
        part.map(Record).ok_or_else(|| Fault::at(what, ModelError::CutShort))
    }
}
