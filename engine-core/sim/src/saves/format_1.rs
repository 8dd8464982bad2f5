//! Upgrades the saved games and snapshots of format 1. Those hold the same values under other keys, and entities whole.

use super::entities::{Differences, WholeEntity};
use super::error::SaveError;
use super::saved::{FORMAT, from_json};
use crate::session::scenes::Destination;
use backlot_document::Id;
use backlot_document::components::{Action, RuleAction};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Where each value was, and where it is now.
const GAME: &[(&str, &str)] = &[
    ("/scene", "scene"),
    ("/clock", "state/clock"),
    ("/variables", "state/variables"),
    ("/spent", "state/spent"),
    ("/random", "state/random"),
    ("/rules/waiting", "state/events"),
    ("/rules/age", "state/age"),
    ("/rules/born", "state/born"),
    ("/rules/spawned", "state/spawned"),
    ("/rules/fired", "systems/rules/fired_by_index"),
    ("/rules/told", "systems/rules/told"),
    ("/rules/camera", "systems/rules/camera"),
    ("/characters", "systems/characters/all"),
    ("/agents", "systems/agents/all"),
    ("/touches", "systems/bodies/felt"),
    ("/contacts", "systems/bodies/touching"),
    ("/bodies", "systems/bodies/places"),
    ("/absent", "systems/seats/absent"),
    ("/cameras/owners", "systems/seats/cameras"),
    ("/cameras", "systems/cameras"),
    ("/animators", "systems/animators/playing"),
    ("/behaviours/lost", "systems/Health/lost"),
    ("/behaviours/graced", "systems/Health/graced"),
    ("/behaviours/dead", "systems/Health/dead"),
    ("/behaviours/checkpoint", "systems/Checkpoint/last"),
    ("/behaviours/doors", "systems/Door/openness"),
    ("/behaviours/patrols", "systems/Patrol/progress"),
    ("/behaviours/spawned", "systems/Spawner/last"),
    ("/behaviours/owners", "systems/Spawner/makers"),
    ("/behaviours/owners", "systems/Projectile/shooters"),
    ("/behaviours/flights", "systems/Projectile/velocities"),
    ("/scripts", "systems/scripts"),
    ("/scripts/values", "state/entity_variables/values"),
    ("/menus/cursors", "systems/menus/cursors"),
    ("/menus", "systems/speech"),
    ("/effects", "systems/effects"),
    ("/music", "systems/audio/music"),
    ("/volumes", "systems/audio/volumes"),
];

const SNAPSHOT: &[(&str, &str)] = &[
    ("/steps", "run/steps"),
    ("/input", "run/input"),
    ("/party", "systems/party"),
    ("/shots", "systems/guns/shots"),
    ("/passage", "systems/scenes/passage"),
    ("/stopped", "systems/stopped_scripts"),
    ("/slots", "systems/storage/slots"),
    ("/lasting", "systems/storage/lasting"),
];

fn rearranged(old: &Value, moves: &[(&str, &str)]) -> Value {
    let mut new = json!({ "systems": {} });
    for (from, to) in moves {
        if let Some(value) = old.pointer(from) {
            *to.split('/').fold(&mut new, |object, key| &mut object[key]) = value.clone();
        }
    }
    new
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entities {
    entities: Vec<WholeEntity>,
    gone: Vec<Id>,
    rules: Births,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Births {
    born: BTreeMap<Id, u64>,
}

pub(super) fn upgrade_game(name: &str, old: Value) -> Result<Value, SaveError> {
    let Entities { entities, gone, rules } = from_json(name, &old)?;
    let changed = entities
        .into_iter()
        .map(|entity| entity.upgraded(&rules.born))
        .collect();
    let mut new = rearranged(&old, GAME);
    new["format"] = FORMAT.into();
    new["differences"] = serde_json::to_value(Differences {
        changed,
        gone,
        ..Differences::default()
    })?;
    Ok(new)
}

pub(super) fn upgrade_snapshot(name: &str, mut old: Value) -> Result<Value, SaveError> {
    // A change of scene that was under way held the action that began it.
    if let Some(action) = old.pointer("/passage/deed").filter(|action| !action.is_null()) {
        let destination = match from_json::<RuleAction>(name, action)?.action {
            Action::ChangeScene { scene, arrive_at, .. } => Destination::Scene { scene, arrive_at },
            _ => Destination::NewGame,
        };
        old["passage"]["destination"] = serde_json::to_value(destination)?;
    }
    let mut new = rearranged(&old, SNAPSHOT);
    new["game"] = upgrade_game(name, old["game"].take())?;
    Ok(new)
}
