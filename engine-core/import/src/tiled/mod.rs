//! Tiled's maps and tile sets, in XML and JSON.

mod cells;
mod map;
mod node;
mod objects;
mod read_json;
mod read_xml;
mod tile_sets;

use crate::builder::Builder;
use backlot_document::{Error, Result};
use node::Node;
use std::path::Path;

pub(crate) fn import(file: &Path, builder: &mut Builder) -> Result<()> {
    let known = file
        .extension()
        .is_some_and(|ending| crate::EXTENSIONS.iter().chain(&["xml"]).any(|known| ending.eq_ignore_ascii_case(known)));
    let unknown = || {
        let cause =
            "this is not a file that Backlot imports: a Tiled map or tile set, or a PNG, JPEG, BMP, TGA or GIF image";
        Error::new(file.display(), cause)
    };
    let root = Node::read(file).map_err(|error| if known || !file.is_file() { error } else { unknown() })?;
    match root.tag.as_str() {
        "map" => map::import(&root, builder).map(drop),
        "tileset" => {
            builder.imported.asset = Some(tile_sets::import(&root, builder)?.path);
            Ok(())
        }
        _ => Err(unknown()),
    }
}
