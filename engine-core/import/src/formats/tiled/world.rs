//! Tiled's `.world` files: maps, each with its place.

use super::map;
use super::properties::Classes;
use super::syntax::{Node, follow};
use crate::builder::Builder;
use backlot_document::{Error, Result};
use glam::{Vec2, vec2};

pub(super) fn import(world: &Node, builder: &mut Builder) -> Result<()> {
    let mut maps = Vec::new();
    for listed in world.all("map") {
        maps.push((
            listed
                .get("filename")
                .ok_or_else(|| listed.error("it names no file"))?
                .to_owned(),
            listed.pair("x", "y", 0.0)?,
        ));
    }
    for pattern in world.all("pattern") {
        maps.extend(matching(pattern)?);
    }
    if maps.is_empty() {
        return Err(Error::new(world.file.display(), "the world has no maps"));
    }
    let classes = Classes::for_file(&world.file, builder);
    for (file, position) in maps {
        let node = follow(world, &file, "map", builder.options().encoding)?;
        map::import(&node, &format!("map {file}"), Some(position), &classes, builder)?;
    }
    Ok(())
}

/// The maps beside the world whose names give their column and row.
fn matching(pattern: &Node) -> Result<Vec<(String, Vec2)>> {
    let expression =
        regex_lite::Regex::new(pattern.get("regexp").unwrap_or_default()).map_err(|error| pattern.error(error))?;
    let step = pattern.pair("multiplierx", "multipliery", 1.0)?;
    let offset = pattern.pair("offsetx", "offsety", 0.0)?;
    let folder = crate::source::folder(&pattern.file);
    let names = folder
        .read_dir()
        .map_err(|error| Error::io(folder, &error))?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let place = |name: String| {
        let found = expression.captures(&name)?;
        let number = |group| Some(found.get(group)?.as_str().parse::<i32>().ok()? as f32);
        Some((name.clone(), vec2(number(1)?, number(2)?) * step + offset))
    };
    let mut maps: Vec<_> = names.filter_map(place).collect();
    maps.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(maps)
}
