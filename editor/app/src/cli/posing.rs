//! `--clip` and `--time`, which `info` and `render` share.

use backlot_document::components::Animator;
use backlot_document::{Animation, AssetPath, Error, Id, Result};
use backlot_world::{Rig, World, animation};

#[derive(clap::Args)]
pub(super) struct Posing {
    /// Pose whatever has a clip of this name
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// The time in that clip
    #[arg(long, value_name = "SECONDS", default_value = "0", requires = "clip", value_parser = seconds)]
    time: f32,
}

fn seconds(text: &str) -> std::result::Result<f32, &'static str> {
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|time: &f32| time.is_finite())
        .ok_or("give a number of seconds, such as 0.5")
}

/// The clips of each Animator, in the order of the Outliner.
pub(super) fn clips(world: &World) -> impl Iterator<Item = (Id, &AssetPath, &Animation)> {
    let animators = world
        .scene()
        .descendants(None)
        .filter_map(|entity| Some((entity.id, entity.get::<Animator>()?)));
    let paths = animators.flat_map(|(id, animator)| {
        world
            .assets()
            .clips_of(animator)
            .into_iter()
            .map(move |path| (id, path))
    });
    paths.filter_map(|(id, path)| Some((id, path, &**world.assets().clip(path)?)))
}

impl Posing {
    /// Returns whether a pose was asked for.
    pub(super) fn apply(&self, world: &mut World) -> Result<bool> {
        let Some(name) = &self.clip else { return Ok(false) };
        let named = |same: fn(&str, &str) -> bool| {
            let found = clips(world).filter(|(_, path, clip)| same(&clip.name, name) || same(path.as_str(), name));
            Some(
                found
                    .filter_map(|(id, path, _)| Some((Rig::new(world, id)?, path.clone())))
                    .collect::<Vec<_>>(),
            )
            .filter(|found| !found.is_empty())
        };
        let found = named(str::eq)
            .or_else(|| named(str::eq_ignore_ascii_case))
            .ok_or_else(|| {
                let known = Vec::from_iter(
                    clips(world)
                        .map(|(.., clip)| format!("\"{}\"", clip.name))
                        .collect::<std::collections::BTreeSet<_>>(),
                );
                Error::new(
                    world.path(),
                    format!(
                        "no clip \"{name}\"; there are {}",
                        if known.is_empty() {
                            "none".into()
                        } else {
                            known.join(", ")
                        }
                    ),
                )
            })?;
        for (rig, clip) in found.iter() {
            animation::scrub(world, rig, clip, self.time);
        }
        Ok(true)
    }
}
