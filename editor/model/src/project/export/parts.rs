//! What the exports for all targets are put together from.

use backlot_document::{AssetPath, Document};
use std::sync::Arc;

/// Text for HTML or XML.
pub(super) fn escaped(text: &str) -> String {
    let letter = |letter: char| {
        if "<>&\"'{".contains(letter) {
            format!("&#{};", u32::from(letter))
        } else {
            letter.to_string()
        }
    };
    text.chars()
        .filter(|character| !character.is_control())
        .map(letter)
        .collect()
}

/// One that is safe on every system, whatever the game is called.
pub(super) fn file_name(game: &Document, ending: &str) -> String {
    AssetPath::for_name("", &game.settings().name, ending).to_string()
}

/// The game's icon as a PNG, or else Backlot's.
pub(super) fn icon(game: &Document) -> Vec<u8> {
    let picture = game.settings().icon.as_ref().and_then(|path| game.image(path)?.icon());
    let mut png = std::io::Cursor::new(Vec::new());
    let written = picture.and_then(|picture| picture.write_to(&mut png, image::ImageFormat::Png).ok());
    written.map_or(include_bytes!("../../../../../assets/icon.png").into(), |()| {
        png.into_inner()
    })
}

/// What a target makes.
pub(crate) struct Output {
    /// By their names in the folder, in the order in which they are written.
    pub files: Vec<(String, Arc<[u8]>)>,
    /// The name of the one to open or run.
    pub main: String,
    pub player_size: u64,
}

impl Output {
    pub(crate) fn single(name: String, bytes: Vec<u8>, player_size: u64) -> Self {
        Self {
            files: vec![(name.clone(), bytes.into())],
            main: name,
            player_size,
        }
    }
}
