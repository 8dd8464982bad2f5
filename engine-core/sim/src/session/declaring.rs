//! Gives the variables that a game and a scene declare, or use, their first values. One whose name ends in `#` is there once for each player.

use super::players::{self, Seats};
use crate::input::Players;
use crate::state::{Changed, Sim, System};
use crate::variable::{Variable, numbered};
use backlot_document::components::{Action, Declaration, Rule, Subject};
use backlot_document::{AssetKind, Document, Id};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Declaring {
    /// Those whose variables have been declared.
    #[serde(skip)]
    players: Players,
}

impl System for Declaring {
    const NAME: &str = "declaring";

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let players = sim.get::<Seats>().all().and(players::present(sim)).with(1);
        let known = std::mem::replace(&mut sim.get_mut::<Self>().players, players);
        let is_everything = changed.is_everything() || !players.without(known).is_empty();
        if is_everything {
            declare_listed(sim, players);
        }
        let ids = if is_everything {
            sim.world.with_uncommon_components().collect()
        } else {
            changed.in_order(&sim.world)
        };
        let of_rules = set_by_rules(sim, &ids);
        let Sim {
            world, state, systems, ..
        } = sim;
        let entities = || ids.iter().filter_map(|id| world.scene().get(*id));

        let mut declare = |name: &str, first: Variable| {
            if !name.is_empty() {
                for player in players.iter() {
                    let name = numbered(name, || Some(player));
                    if state.variables.get(&name).is_none() {
                        let mut listed = world.assets().settings().variables.iter();
                        let declared = listed.find(|declared| declared.declares(&name));
                        state
                            .variables
                            .set(name, declared.map_or(first.clone(), Declaration::first_value));
                    }
                }
            }
        };
        // The first to name a variable gives it its kind, and a rule says the least about that.
        for entity in entities() {
            for system in systems.registrations() {
                (system.declare)(entity, &mut declare);
            }
        }
        if is_everything {
            for name in sensor_variables(world.assets()) {
                declare(&name, Variable::Flag(false));
            }
        }
        for name in of_rules {
            declare(&name, Variable::Count(0));
        }
    }
}

/// The variables that some entities' rules set, but for those that the entity has itself.
fn set_by_rules(sim: &Sim, ids: &[Id]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for entity in ids.iter().filter_map(|id| sim.world.scene().get(*id)) {
        for listed in sim.world.assets().rules_of(entity).flat_map(Rule::actions) {
            if let Action::SetVariable { variable, .. }
            | Action::AddToVariable { variable, .. }
            | Action::Toggle { variable }
            | Action::KeepHighest { variable, .. } = &listed.action
                && listed.who == Subject::This
                && listed.expressions.get("variable").is_none()
                && !names.contains(variable)
                && sim.undeclared(entity.id, variable).is_none()
            {
                names.insert(variable.clone());
            }
        }
    }
    names
}

/// Those of the settings, and then those of the scene, which hide them. One that has a value already keeps it.
fn declare_listed(sim: &mut Sim, players: Players) {
    let Sim { world, state, .. } = sim;
    let of_scene = &world.scene().properties.variables;
    state.drop_scene_variables(|name| of_scene.iter().any(|declared| declared.declares(name)));
    for player in players.iter() {
        let of_game = world.assets().settings().variables.iter();
        // The others read the same without being kept, so declaring one adds nothing to saved games and reports.
        for declared in of_game.filter(|declared| declared.first_value().is_on()) {
            let name = numbered(&declared.name, || Some(player));
            state.variables.declare(&name, declared.first_value());
        }
        for declared in of_scene {
            let name = numbered(&declared.name, || Some(player)).into_owned();
            if !state.scene_variables.contains_key(&name) {
                let hidden = state.variables.remove(&name);
                state.variables.set(&name, declared.first_value());
                state.scene_variables.insert(name, hidden);
            }
        }
    }
}

/// The variables that sensor tiles hold true.
pub(crate) fn sensor_variables(assets: &Document) -> BTreeSet<String> {
    let sets = assets
        .paths(AssetKind::TileSet)
        .filter_map(|path| assets.tile_set(path));
    let sensors = sets.flat_map(|set| set.tiles.values()).filter(|tile| tile.senses());
    sensors
        .map(|tile| tile.variable.clone())
        .filter(|name| !name.is_empty())
        .collect()
}
