//! The files of an export, as they are gathered.

use backlot_document::{AssetPath, Document, Files};
use std::collections::BTreeSet;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Tmx {
    pub files: Files,
    /// The names of the maps among them, the start scene's first.
    pub maps: Vec<String>,
    /// What Tiled has no place for.
    pub warnings: BTreeSet<String>,
}

impl Tmx {
    /// Adds a file under a name that is safe and still free, unless the same is there already. Returns the name.
    pub(super) fn add(&mut self, folder: &str, name: &str, ending: &str, bytes: &[u8]) -> String {
        let stem: String = AssetPath::for_name("", name, "").as_str().chars().take(40).collect();
        let is_map = ending == ".tmx";
        let mut file = format!("{folder}{stem}{ending}");
        let mut number = 1;
        while self.files.get(&file).is_some_and(|known| is_map || **known != *bytes) {
            number += 1;
            file = format!("{folder}{stem}-{number}{ending}");
        }
        self.files.entry(file.clone()).or_insert_with(|| bytes.into());
        file
    }

    /// Copies an image, and returns its name. One that is missing keeps its path.
    pub(super) fn add_image(&mut self, path: &AssetPath, document: &Document) -> String {
        document.image(path).map_or(path.to_string(), |image| {
            self.add("images/", path.stem(), path.ending(), image.bytes())
        })
    }
}
