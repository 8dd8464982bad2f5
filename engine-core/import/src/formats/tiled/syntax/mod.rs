//! Reads either of Tiled's syntaxes into a tree of nodes.

mod json;
mod node;
mod xml;

pub(super) use node::{Node, tile_number};

use crate::source;
use backlot_document::{Encoding, Error, Result};
use std::path::Path;

/// The content tells the syntax, whatever the file is called.
pub(super) fn read(file: &Path, encoding: Option<&'static Encoding>) -> Result<Node> {
    let text = source::read_text(file, encoding)?;
    match text.trim_start().as_bytes().first() {
        Some(b'<') => xml::read(&file.into(), &text),
        Some(b'{') => json::read(&file.into(), &text),
        Some(_) => Err(Error::new(
            file.display(),
            "this is neither XML nor JSON, so it is no Tiled file",
        )),
        None => Err(Error::new(file.display(), "the file is empty")),
    }
}

/// Reads the file that a node names, which must hold a `tag`.
pub(super) fn follow(from: &Node, reference: &str, tag: &str, encoding: Option<&'static Encoding>) -> Result<Node> {
    let node = read(&source::resolve(&from.file, reference), encoding).map_err(|error| {
        let owner = from.file.file_name().unwrap_or_default().display();
        error.with_note(format!(" ({owner} needs it)"))
    })?;
    if node.tag != tag {
        return Err(Error::new(node.file.display(), format!("this is no Tiled {tag}")));
    }
    Ok(node)
}
