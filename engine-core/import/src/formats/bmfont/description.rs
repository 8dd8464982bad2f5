//! What a `.fnt` file says, whichever of its three forms it has.

use backlot_document::PixelRect;
use glam::IVec2;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Description {
    /// Negative if it is the height of the letters rather than of a line.
    pub size: i32,
    /// Windows' number for the code page of the letters, if they are not Unicode.
    pub charset: Option<u8>,
    pub outline: bool,
    pub line_height: u32,
    /// Whether each colour channel holds other letters.
    pub packed: bool,
    /// Whether the alpha channel holds both a letter and its outline, as does each channel of a packed font then.
    pub alpha_holds_both: bool,
    /// The names of their images, by their numbers.
    pub pages: BTreeMap<u32, String>,
    pub letters: Vec<Letter>,
    pub kernings: Vec<Kerning>,
}

pub(super) struct Letter {
    /// -1 stands in for those that are missing.
    pub code: i32,
    pub rect: PixelRect,
    pub offset: IVec2,
    pub advance: i32,
    pub page: u32,
    /// A bit for each of blue, green, red and alpha.
    pub channels: u8,
}

pub(super) struct Kerning {
    pub first: i32,
    pub second: i32,
    pub amount: i32,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum FontError {
    #[error("this is not a BMFont: it lists no line height or no letters")]
    NoFont,
    #[error("the file is cut off")]
    CutOff,
    #[error("it is of version {0} of the binary form, and only version 3 is read")]
    Version(u8),
    #[error("this is not valid XML: {0}")]
    Xml(roxmltree::Error),
    #[error("{key} is \"{value}\", which is not a usable number")]
    Number { key: &'static str, value: String },
    #[error("{0} is missing")]
    Missing(&'static str),
    #[error("the letter {code} lies on page {page}, which the font does not list")]
    NoPage { code: i32, page: u32 },
    #[error("the letter {0} lies outside its page")]
    OffPage(i32),
    #[error("it has more than the limit of {0} pages")]
    TooManyPages(usize),
}
