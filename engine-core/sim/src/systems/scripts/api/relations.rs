//! The functions for tags, and for what the conditions of rules ask.

use super::builder::{Builder, act_on, functions};
use crate::systems::scripts::error::{RhaiResult, ScriptError};
use crate::systems::scripts::host::in_game;
use crate::systems::scripts::values::{EntityRef, entity_list, entity_or_unit, number};
use crate::systems::{relations, tags};
use backlot_document::components::Action;
use rhai::{Dynamic, ImmutableString as Text};

pub(super) fn register(api: &mut Builder) {
    functions! { api, "Tags and tests":
        "tagged(tag)" "A list of the entities that have a tag" =>
            |tag: Text| in_game(|host| Ok(entity_list(tags::tagged(&host.sim, &tag))));
        "entity.nearest(tag)" "The nearest other entity that has a tag, or nothing if none has" =>
            |entity: EntityRef, tag: Text| in_game(|host| Ok(entity_or_unit(tags::nearest(&host.sim, entity.0, &tag))));
        "entity.has_tag(tag)" "Whether it has a tag" =>
            |entity: EntityRef, tag: Text| in_game(|host| Ok(tags::has_tag(&host.sim.world, entity.0, &tag)));
        "entity.add_tag(tag)" "Gives it a tag" =>
            |entity: EntityRef, tag: Text| act_on(entity, &Action::AddTag { tag: tag.into() });
        "entity.remove_tag(tag)" "Takes a tag away" =>
            |entity: EntityRef, tag: Text| act_on(entity, &Action::RemoveTag { tag: tag.into() });
        "chance(percent)" "True so many times in a hundred" =>
            |percent: Dynamic| in_game(|host| Ok(relations::chance(&mut host.sim, number(&percent)?)));
        "entity.distance_to(other)" "How far it is from another entity" => distance_to;
        "entity.overlaps(other)" "Whether it reaches into another, by their colliders or else their pictures" => overlaps;
        "entity.sees(other)" "Line of sight: whether no wall lies between it and another" => sees;
    }
}

fn distance_to(entity: EntityRef, other: EntityRef) -> RhaiResult<f64> {
    in_game(|host| {
        let position = |entity: EntityRef| host.sim.position(entity.0).ok_or(ScriptError::Gone);
        Ok(position(entity)?.distance(position(other)?).into())
    })
}

fn overlaps(entity: EntityRef, other: EntityRef) -> RhaiResult<bool> {
    in_game(|host| {
        let id = host.id(entity)?;
        let other = host.id(other)?;
        Ok(relations::overlaps(&mut host.sim, id, &[other]))
    })
}

fn sees(entity: EntityRef, other: EntityRef) -> RhaiResult<bool> {
    in_game(|host| {
        let id = host.id(entity)?;
        let other = host.id(other)?;
        Ok(relations::sees(&mut host.sim, id, other))
    })
}
