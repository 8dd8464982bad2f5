//! LDtk projects: a scene for each level.

mod context;
mod definitions;
mod entities;
mod level;
mod loose;
mod types;

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::source;
use backlot_document::{Error, Result, parse_json};
use definitions::Definitions;
use glam::Vec2;
use loose::Loose;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

/// The room between two levels in a line, and between two worlds, in pixels of the world view.
const GAP: f32 = 32.0;
const WORLD_GAP: f32 = 512.0;

pub(super) struct Ldtk;

impl Importer for Ldtk {
    fn name(&self) -> &str {
        "LDtk"
    }

    fn endings(&self) -> &[&str] {
        &["ldtk"]
    }

    fn role(&self, _: &Path) -> Role {
        Role::Whole
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let project = read(file)?;
        let worlds = if project.list("levels").is_empty() {
            project.list("worlds")
        } else {
            std::slice::from_ref(&project)
        };
        if !project["defs"].is_object() || worlds.iter().all(|world| world.list("levels").is_empty()) {
            return Err(Error::new(
                file.display(),
                "this is not an LDtk project: it lacks definitions or levels",
            ));
        }
        let definitions = Definitions::import(file, &project["defs"], builder);
        let mut bottom = None;
        for world in worlds {
            let shifts = stack_depths(world, &mut bottom);
            add_levels(world, &shifts, &definitions, builder)?;
        }
        Ok(())
    }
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

fn add_levels(
    world: &Value,
    shifts: &HashMap<i32, f32>,
    definitions: &Definitions,
    builder: &mut Builder,
) -> Result<()> {
    let mut next = Vec2::ZERO;
    for listed in world.list("levels") {
        let mut scene = if listed["layerInstances"].is_null() {
            level::import(&read_external(definitions.file, listed)?, definitions, builder)?
        } else {
            level::import(listed, definitions, builder)?
        };
        let position = match world.text("worldLayout") {
            "LinearHorizontal" => next.with_y(0.0),
            "LinearVertical" => next.with_x(0.0),
            _ => listed.pair("worldX", "worldY"),
        };
        next += listed.pair("pxWid", "pxHei") + GAP;
        scene.properties.world_position = Some(Vec2::Y * shifts[&listed.whole("worldDepth")] + position);
        builder.scene(scene);
    }
    Ok(())
}
