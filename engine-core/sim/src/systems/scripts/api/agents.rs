//! The functions that give agents their orders.

use super::builder::{Builder, choice, functions, properties};
use crate::systems::agents::{self, Agents};
use crate::systems::scripts::error::RhaiResult;
use crate::systems::scripts::host::in_game;
use crate::systems::scripts::values::{EntityRef, entity_or_unit};
use glam::Vec3;
use rhai::{Dynamic, ImmutableString as Text};

const TASKS: &str = "stand, wander, patrol, chase, search, flee, go_home, jump_up and jump_forward";
const STRIDES: &str = "walk, run, crouch and crawl";

pub(super) fn register(api: &mut Builder) {
    properties! { api, "Agents":
        "entity.noticed" "The one that its Agent has noticed, or `()`" => noticed;
    }
    functions! { api, "Agents":
        "entity.go_to(position, stride)"
            "Sends its Agent somewhere, by `\"walk\"`, `\"run\"`, `\"crouch\"` or `\"crawl\"`. Its parameter `arrived` or \
             `failed` then comes on" =>
            |agent: EntityRef, to: Vec3, stride: Text| order(agent, "stand", &stride, Some(to));
        "entity.order(task, stride)"
            "Gives it a task, as a state of a Mind does: `\"chase\"`, `\"flee\"`, `\"jump_up\"` and so on" =>
            |agent: EntityRef, task: Text, stride: Text| order(agent, &task, &stride, None);
        "entity.enter_state(name)" "Puts its Mind into a state" => enter_state;
        "path(from, to)" "A list of the corners of a way over the navmesh of the scene's agents, or `()`" => path;
    }
}

fn noticed(agent: &mut EntityRef) -> RhaiResult<Dynamic> {
    in_game(|host| {
        let report = host.sim.get::<Agents>().report(&host.sim.world, agent.0);
        Ok(entity_or_unit(
            report.and_then(|report| report.noticed).map(|(id, _)| id),
        ))
    })
}

fn order(agent: EntityRef, task: &str, stride: &str, place: Option<Vec3>) -> RhaiResult<()> {
    in_game(|host| {
        let task = choice("task", task, TASKS)?;
        let stride = choice("stride", stride, STRIDES)?;
        let id = host.id(agent)?;
        let place = place.map(|point| host.vector(point)).transpose()?;
        Ok(agents::order(&mut host.sim, id, task, stride, place)?)
    })
}

fn enter_state(agent: EntityRef, name: Text) -> RhaiResult<()> {
    in_game(|host| Ok(agents::enter_state(&mut host.sim, agent.0, &name)?))
}

fn path(from: Vec3, to: Vec3) -> RhaiResult<Dynamic> {
    in_game(|host| {
        let from = host.vector(from)?;
        let to = host.vector(to)?;
        let corners = agents::way_between(&mut host.sim, from, to);
        Ok(corners.map_or(Dynamic::UNIT, |corners| {
            Dynamic::from_array(corners.into_iter().map(Dynamic::from).collect())
        }))
    })
}
