//! The numbers, texts and packed pixels of an Aseprite file, one after another.

use super::error::{AsepriteError, Result};
use glam::{UVec2, uvec2};
use std::io::Read;

/// The bytes that are still to be read. Its methods have the specification's names for the types.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or(AsepriteError::ShortPart)
    }

    pub(super) fn skip(&mut self, count: usize) -> Result<()> {
        self.bytes(count)?;
        Ok(())
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.bytes(N)?.try_into().map_err(|_| AsepriteError::ShortPart)
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn short(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub(super) fn dword(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn long(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    /// A width and a height of a word each.
    pub(super) fn size(&mut self) -> Result<UVec2> {
        Ok(uvec2(self.word()?.into(), self.word()?.into()))
    }

    pub(super) fn string(&mut self) -> Result<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.bytes(length.into())?).into_owned())
    }

    /// A frame or a chunk, which begins with a length that counts itself.
    pub(super) fn part(&mut self) -> Result<Self> {
        let length = self.dword()?.checked_sub(4).ok_or(AsepriteError::ShortPart)?;
        self.bytes(length as usize).map(Self)
    }
}

/// Takes memory as the bytes come, so a false length costs nothing.
pub(super) fn inflate(packed: &[u8], length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut decoder = flate2::read::ZlibDecoder::new(packed).take(length as u64);
    match decoder.read_to_end(&mut bytes) {
        Ok(read) if read == length => Ok(bytes),
        _ => Err(AsepriteError::Compression),
    }
}
