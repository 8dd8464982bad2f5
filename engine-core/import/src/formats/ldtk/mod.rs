//! LDtk projects: a scene for each level.

mod background;
mod context;
mod definitions;
mod entities;
mod level;
mod loose;
mod patterns;
mod types;

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::{sniff, source};
use backlot_document::{Error, Result, parse_json};
use context::level_key;
use definitions::Definitions;
use glam::Vec2;
use loose::Loose;
use patterns::Patterns;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// The room between two levels in a line, and between two worlds, in pixels of the world view.
const GAP: f32 = 32.0;
const WORLD_GAP: f32 = 512.0;

pub(super) struct Ldtk;

impl Importer for Ldtk {
    fn name(&self) -> &str {
        "LDtk"
    }

    fn endings(&self) -> &[&str] {
        &["ldtk", "ldtkl", "json"]
    }

    fn recognises(&self, file: &Path) -> bool {
        sniff::has_json_key(file, &["defs"])
    }

    fn role(&self, file: &Path) -> Role {
        if source::ends_with(file, &["ldtkl"]) {
            Role::Part
        } else {
            Role::Whole
        }
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        if source::ends_with(file, &["ldtkl"]) {
            return import_level(file, builder);
        }
        let project = read(file)?;
        let levels = placed_levels(file, &project)?;
        let definitions = Definitions::import(file, &project["defs"], builder);
        let mut patterns = Patterns::default();
        for (listed, position) in levels {
            let mut scene = if listed["layerInstances"].is_null() {
                level::import(&read_external(file, listed)?, &definitions, &mut patterns, builder)?
            } else {
                level::import(listed, &definitions, &mut patterns, builder)?
            };
            scene.properties.world_position = Some(position);
            builder.scene_as(&level_key(listed), scene);
        }
        Ok(())
    }
}

/// One level alone, with the tile sets and rules of its project.
fn import_level(file: &Path, builder: &mut Builder) -> Result<()> {
    let listed = read(file)?;
    if !listed["layerInstances"].is_array() {
        return Err(Error::new(file.display(), "this is not an LDtk level: it lacks layers"));
    }
    let project_file = project_of(file)?;
    let project = read(&project_file)?;
    let key = level_key(&listed);
    let levels = placed_levels(&project_file, &project)?;
    let position = levels.into_iter().find(|(other, _)| level_key(other) == key);
    let definitions = Definitions::import(&project_file, &project["defs"], builder);
    let mut scene = level::import(&listed, &definitions, &mut Patterns::default(), builder)?;
    scene.properties.world_position = position.map(|(_, position)| position);
    builder.scene_as(&key, scene);
    Ok(())
}

/// LDtk keeps the levels of `NAME.ldtk` in the folder `NAME` beside it.
fn project_of(level: &Path) -> Result<PathBuf> {
    let folder = source::folder(level);
    let folder = folder.canonicalize().map_err(|error| Error::io(folder, &error))?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let candidates = ["ldtk", "json"].map(|ending| source::resolve(&folder, &format!("{name}.{ending}")));
    candidates.into_iter().find(|file| file.is_file()).ok_or_else(|| {
        let cause =
            format!("a level needs the tile sets of its project, and there is no {name}.ldtk beside its folder");
        Error::new(level.display(), cause)
    })
}

/// The levels of all a project's worlds, each with its place in the world view.
fn placed_levels<'a>(file: &Path, project: &'a Value) -> Result<Vec<(&'a Value, Vec2)>> {
    let worlds = if project.list("levels").is_empty() {
        project.list("worlds")
    } else {
        std::slice::from_ref(project)
    };
    let mut levels = Vec::new();
    let mut bottom = None;
    for world in worlds {
        let shifts = stack_depths(world, &mut bottom);
        let mut next = Vec2::ZERO;
        for listed in world.list("levels") {
            let position = match world.text("worldLayout") {
                "LinearHorizontal" => next.with_y(0.0),
                "LinearVertical" => next.with_x(0.0),
                _ => listed.pair("worldX", "worldY"),
            };
            next += listed.pair("pxWid", "pxHei") + GAP;
            levels.push((listed, Vec2::Y * shifts[&listed.whole("worldDepth")] + position));
        }
    }
    if !project["defs"].is_object() || levels.is_empty() {
        let cause = "this is not an LDtk project: it lacks definitions or levels";
        return Err(Error::new(file.display(), cause));
    }
    Ok(levels)
}

fn read(file: &Path) -> Result<Value> {
    let mut json = parse_json(file.display(), &source::read(file)?)?;
    types::check(&mut json).map_err(|mismatch| Error::new(file.display(), mismatch.cause).at(mismatch.place))?;
    Ok(json)
}

/// Each depth of each world lies below those before it, rather than on them. Returns how far down each of a world's is
/// shifted, and moves `bottom` below them.
fn stack_depths(world: &Value, bottom: &mut Option<f32>) -> HashMap<i32, f32> {
    let depths: BTreeSet<i32> = world
        .list("levels")
        .iter()
        .map(|level| level.whole("worldDepth"))
        .collect();
    let is_linear = world.text("worldLayout").starts_with("Linear");
    let mut shifts = HashMap::new();
    for depth in depths {
        let mut top: f32 = 0.0;
        let mut height: f32 = 0.0;
        for level in world
            .list("levels")
            .iter()
            .filter(|level| level.whole("worldDepth") == depth)
        {
            top = top.min(level.number("worldY", 0.0));
            if is_linear {
                height += level.number("pxHei", 0.0) + GAP;
            } else {
                height = height.max(level.number("pxHei", 0.0) + level.number("worldY", 0.0));
            }
        }
        let shift = bottom.map_or(0.0, |bottom| bottom + WORLD_GAP - top);
        *bottom = Some(shift + height);
        shifts.insert(depth, shift);
    }
    shifts
}

/// A level that the project keeps in a file of its own.
fn read_external(project: &Path, listed: &Value) -> Result<Value> {
    read(&source::resolve(project, listed.text("externalRelPath"))).map_err(|error| {
        let name = listed.text("identifier");
        error.with_note(format!(" (the level \"{name}\" is kept there)"))
    })
}
