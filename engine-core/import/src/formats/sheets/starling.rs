//! The XML of Starling and Sparrow: a `TextureAtlas` of `SubTexture`s.

use super::atlas::{Atlas, Frame, PIVOT_WARNING, Page, Region, SheetError, Turn};
use crate::source;
use backlot_document::{Error, Result};
use glam::{DVec2, dvec2};
use roxmltree::Node;
use std::path::Path;

pub(super) fn is_sheet(text: &str) -> bool {
    text.contains("<TextureAtlas")
}

pub(super) fn read(file: &Path, text: &str) -> Result<Atlas> {
    let at_line = |line: u32, cause: SheetError| Error::new(file.display(), cause).at(format!("line {line}"));
    let document = source::parse_xml(file, text)?;
    let root = document.root_element();
    if !root.has_tag_name("TextureAtlas") {
        let cause = SheetError::OtherXml(root.tag_name().name().into());
        return Err(Error::new(file.display(), cause));
    }
    let mut atlas = Atlas::default();
    atlas.pages.push(Page {
        image: root.attribute("imagePath").unwrap_or_default().into(),
        ..Page::default()
    });
    for node in root.children().filter(|node| node.has_tag_name("SubTexture")) {
        let region = region(node).map_err(|cause| at_line(document.text_pos_at(node.range().start).row, cause))?;
        if node.has_attribute("pivotX") || node.has_attribute("pivotY") {
            atlas.warnings.insert(PIVOT_WARNING);
        }
        atlas.frames.push(Frame {
            name: node.attribute("name").unwrap_or_default().into(),
            index: None,
            ms: None,
            region,
        });
    }
    Ok(atlas)
}

/// One that is left out is 0.
fn number(node: Node, key: &str) -> std::result::Result<f64, SheetError> {
    let value = node.attribute(key).unwrap_or("0");
    value.trim().parse().map_err(|_| SheetError::BadValue {
        key: key.into(),
        value: value.into(),
    })
}

fn pair(node: Node, x: &str, y: &str) -> std::result::Result<DVec2, SheetError> {
    Ok(dvec2(number(node, x)?, number(node, y)?).round())
}

fn region(node: Node) -> std::result::Result<Region, SheetError> {
    if let Some(key) = ["width", "height"].into_iter().find(|key| !node.has_attribute(*key)) {
        return Err(SheetError::Missing(key));
    }
    let turn = match node.attribute("rotated") {
        Some("true" | "True" | "TRUE" | "1") => Turn::Clockwise,
        _ => Turn::None,
    };
    // Unlike the other formats, this gives the size as it lies on the page.
    let size = pair(node, "width", "height")?.as_uvec2();
    let mut region = Region {
        page: 0,
        position: pair(node, "x", "y")?.as_uvec2(),
        size,
        turn,
        offset: Default::default(),
        untrimmed_size: turn.of_size(size),
    };
    let frame_size = pair(node, "frameWidth", "frameHeight")?.as_uvec2();
    if frame_size.min_element() > 0 {
        region.offset = (-pair(node, "frameX", "frameY")?).as_ivec2();
        region.untrimmed_size = frame_size;
    }
    Ok(region)
}
