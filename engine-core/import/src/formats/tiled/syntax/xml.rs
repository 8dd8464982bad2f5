//! TMX, TSX and TX files, as a tree of nodes.

use super::node::Node;
use backlot_document::Result;
use std::path::Path;
use std::sync::Arc;

/// Deeper than any real map, and shallow enough for the stack.
const DEEPEST: usize = 100;

pub(super) fn read(file: &Arc<Path>, text: &str) -> Result<Node> {
    let start = text.len() - text.trim_start().len();
    let document = crate::source::parse_xml(file, text)?;
    let mut reader = Reader {
        file,
        text,
        start,
        counted: 0,
        line: 1,
    };
    reader.element(document.root_element(), 0)
}

struct Reader<'a> {
    file: &'a Arc<Path>,
    text: &'a str,
    start: usize,
    /// How far into the text `line` has been counted.
    counted: usize,
    line: u32,
}

impl Reader<'_> {
    fn element(&mut self, element: roxmltree::Node, depth: usize) -> Result<Node> {
        let mut node = Node::new(&element.tag_name().name().to_ascii_lowercase(), self.file);
        let position = (self.start + element.range().start).max(self.counted);
        self.line += self
            .text
            .get(self.counted..position)
            .map_or(0, |passed| passed.matches('\n').count()) as u32;
        self.counted = position;
        node.line = self.line;
        if depth > DEEPEST {
            return Err(node.error("the elements are nested too deeply"));
        }
        node.attributes = element
            .attributes()
            .map(|at| (at.name().to_ascii_lowercase(), at.value().to_owned()))
            .collect();
        for child in element.children() {
            if child.is_text() {
                node.text.push_str(child.text().unwrap_or_default());
            } else if child.is_element() {
                let child = self.element(child, depth + 1)?;
                adopt(&mut node, child)?;
            }
        }
        Ok(node)
    }
}

/// Moves what XML wraps in an element of its own up to where JSON has it.
fn adopt(parent: &mut Node, child: Node) -> Result<()> {
    match (parent.tag.as_str(), child.tag.as_str()) {
        ("data" | "chunk", "tile") => parent.numbers.push(child.gid()?),
        (_, "data") => {
            parent.attributes.extend(child.attributes);
            parent.children.extend(child.children);
            parent.text = child.text;
            parent.numbers = child.numbers;
        }
        (_, "image") => {
            let renamed = [
                ("source", "image"),
                ("trans", "transparentcolor"),
                ("width", "imagewidth"),
            ];
            parent.attributes.extend(
                renamed
                    .iter()
                    .filter_map(|(from, to)| Some(((*to).into(), child.get(from)?.into()))),
            );
            parent
                .attributes
                .extend(child.get("encoding").map(|_| ("imagedata".into(), child.text.clone())));
        }
        (_, "properties" | "animation" | "wangsets") => parent.children.extend(child.children),
        (_, "ellipse" | "point" | "capsule") => parent.attributes.push((child.tag, "true".into())),
        _ => parent.children.push(child),
    }
    Ok(())
}
