//! LDtk projects: a scene for each level.

mod definitions;
mod entities;
mod level;
mod types;

use crate::builder::Builder;
use crate::source;
use backlot_document::{Color, Error, Result, parse_json};
use definitions::Definitions;
use glam::{Vec2, vec2};
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

/// The room between two levels in a line, and between two worlds, in pixels of the world view.
const GAP: f32 = 32.0;
const WORLD_GAP: f32 = 512.0;

/// LDtk leaves out what has its default, and has renamed little, so its JSON is read loosely once its types are checked.
trait Loose {
    fn list(&self, key: &str) -> &[Value];
    fn text(&self, key: &str) -> &str;
    fn number(&self, key: &str, otherwise: f32) -> f32;
    fn whole(&self, key: &str) -> i32;
    fn flag(&self, key: &str, otherwise: bool) -> bool;
    fn color(&self, key: &str) -> Option<Color>;

    fn pair(&self, x: &str, y: &str) -> Vec2 {
        vec2(self.number(x, 0.0), self.number(y, 0.0))
    }

    /// A list of two numbers.
    fn point(&self, key: &str) -> Vec2 {
        let at = |index: usize| {
            self.list(key)
                .get(index)
                .and_then(Value::as_f64)
                .unwrap_or_default()
                .clamp(-1e7, 1e7) as f32
        };
        vec2(at(0), at(1))
    }
}

impl Loose for Value {
    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn number(&self, key: &str, otherwise: f32) -> f32 {
        self[key]
            .as_f64()
            .map_or(otherwise, |number| number.clamp(-1e7, 1e7) as f32)
    }

    fn whole(&self, key: &str) -> i32 {
        self.number(key, 0.0) as i32
    }

    fn flag(&self, key: &str, otherwise: bool) -> bool {
        self[key].as_bool().unwrap_or(otherwise)
    }

    fn color(&self, key: &str) -> Option<Color> {
        self.text(key).to_owned().try_into().ok()
    }
}

fn read(file: &Path) -> Result<Value> {
    let mut json = parse_json(file.display(), &source::read(file)?)?;
    types::check(&mut json).map_err(|mismatch| Error::new(file.display(), mismatch.cause).at(mismatch.place))?;
    Ok(json)
}

pub(crate) fn import(file: &Path, builder: &mut Builder) -> Result<()> {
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
    let (mut bottom, mut floors) = (None, HashMap::new());
    for (index, world) in worlds.iter().enumerate() {
        // Each depth of each world lies below those before it, rather than on them.
        let depths: BTreeSet<i32> = world
            .list("levels")
            .iter()
            .map(|level| level.whole("worldDepth"))
            .collect();
        let in_line = world.text("worldLayout").starts_with("Linear");
        for depth in depths {
            let levels = || {
                world
                    .list("levels")
                    .iter()
                    .filter(|level| level.whole("worldDepth") == depth)
            };
            let top = levels().map(|level| level.number("worldY", 0.0)).fold(0.0, f32::min);
            let heights = levels()
                .map(|level| level.number("pxHei", 0.0) + if in_line { GAP } else { level.number("worldY", 0.0) });
            let shift = bottom.map_or(0.0, |bottom: f32| bottom + WORLD_GAP - top);
            bottom = Some(
                shift
                    + if in_line {
                        heights.sum()
                    } else {
                        heights.fold(0.0, f32::max)
                    },
            );
            floors.insert((index, depth), Vec2::Y * shift);
        }
        let mut next = Vec2::ZERO;
        for listed in world.list("levels") {
            let external = listed["layerInstances"]
                .is_null()
                .then(|| source::resolve(file, listed.text("externalRelPath")));
            let needed = |mut error: Error| {
                error.cause = format!(
                    "{} (the level \"{}\" is kept there)",
                    error.cause,
                    listed.text("identifier")
                );
                error
            };
            let level_file = external.as_deref().map(read).transpose().map_err(needed)?;
            let mut scene = level::import(level_file.as_ref().unwrap_or(listed), &definitions, builder)?;
            let size = listed.pair("pxWid", "pxHei");
            let position = floors[&(index, listed.whole("worldDepth"))]
                + match world.text("worldLayout") {
                    "LinearHorizontal" => next.with_y(0.0),
                    "LinearVertical" => next.with_x(0.0),
                    _ => listed.pair("worldX", "worldY"),
                };
            next += size + GAP;
            scene.properties.world_position = Some(position);
            builder.scene(scene);
        }
    }
    Ok(())
}
