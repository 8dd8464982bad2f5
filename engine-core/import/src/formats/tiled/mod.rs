//! Tiled's maps, tile sets and worlds, in XML and JSON.

mod cells;
mod context;
mod encoding;
pub(crate) mod grid;
mod map;
mod objects;
mod properties;
mod shapes;
mod syntax;
mod tile_objects;
mod tile_sets;
mod world;

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::{sniff, source};
use backlot_document::Result;
use properties::Classes;
use std::path::Path;

pub(super) struct Tiled;

impl Importer for Tiled {
    fn name(&self) -> &str {
        "Tiled"
    }

    fn endings(&self) -> &[&str] {
        &["tmx", "tmj", "json", "xml", "tsx", "tsj", "world"]
    }

    fn recognises(&self, file: &Path) -> bool {
        sniff::has_json_key(file, &["tilewidth", "maps", "patterns"]) || sniff::has_xml_root(file, &["map", "tileset"])
    }

    fn role(&self, file: &Path) -> Role {
        if source::ends_with(file, &["tsx", "tsj"]) {
            Role::Part
        } else if source::ends_with(file, &["json", "xml"]) {
            // Too many other things are JSON or XML.
            Role::Skipped
        } else {
            Role::Whole
        }
    }

    fn tries_other_endings(&self) -> bool {
        true
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let is_named_so = source::ends_with(file, self.endings());
        let root = match syntax::read(file, builder.options().encoding) {
            Ok(root) => root,
            Err(error) if is_named_so || !file.is_file() => return Err(error),
            Err(_) => return Err(builder.unknown_format(file)),
        };
        match root.tag.as_str() {
            "map" => {
                let classes = Classes::for_file(file, builder);
                map::import(&root, "map", None, &classes, builder)
            }
            "world" => world::import(&root, builder),
            "tileset" => {
                let classes = Classes::for_file(file, builder);
                let set = tile_sets::import(&root, &classes, builder)?;
                builder.present(set.path);
                Ok(())
            }
            _ => Err(builder.unknown_format(file)),
        }
    }
}
