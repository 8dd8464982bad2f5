//! Tiled's maps and tile sets, in XML and JSON.

mod cells;
mod map;
mod node;
mod objects;
mod properties;
mod read_json;
mod read_xml;
mod tile_sets;
mod wang;
mod world;

pub(crate) use map::{cell_origin, object_space};

use crate::builder::Builder;
use backlot_document::{Error, Result};
use node::Node;
use std::path::Path;

pub(crate) fn import(file: &Path, builder: &mut Builder) -> Result<()> {
    let known = crate::source::ends_with(file, crate::EXTENSIONS) || crate::source::ends_with(file, &["xml"]);
    let unknown = || {
        let cause = format!(
            "this is not a file that Backlot imports, whose names end in {}",
            crate::EXTENSIONS.join(", ")
        );
        Error::new(file.display(), cause)
    };
    let root =
        Node::read(file, builder.encoding).map_err(|error| if known || !file.is_file() { error } else { unknown() })?;
    match root.tag.as_str() {
        "map" => map::import(&root, None, builder),
        "world" => world::import(&root, builder),
        "tileset" => {
            builder.imported.asset = Some(tile_sets::import(&root, builder)?.path);
            Ok(())
        }
        _ => Err(unknown()),
    }
}
