//! Writes the little-endian records of old binary formats.

#[derive(Clone, Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn raw(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    pub fn ints(self, all: &[i32]) -> Self {
        all.iter().fold(self, |bytes, number| bytes.raw(&number.to_le_bytes()))
    }

    pub fn shorts(self, all: &[i16]) -> Self {
        all.iter().fold(self, |bytes, number| bytes.raw(&number.to_le_bytes()))
    }

    pub fn floats(self, all: &[f32]) -> Self {
        all.iter().fold(self, |bytes, number| bytes.raw(&number.to_le_bytes()))
    }

    pub fn text(self, text: &str, room: usize) -> Self {
        self.raw(text.as_bytes()).zeros(room - text.len())
    }

    pub fn zeros(self, count: usize) -> Self {
        self.raw(&vec![0; count])
    }

    /// Returns where that begins.
    pub fn add(&mut self, more: Self) -> i32 {
        self.0.extend(&more.0);
        (self.0.len() - more.0.len()) as i32
    }

    pub fn set(&mut self, at: usize, all: &[i32]) {
        self.0[at..at + 4 * all.len()].copy_from_slice(&bytes().ints(all).0);
    }
}

pub fn bytes() -> Bytes {
    Bytes::default()
}
