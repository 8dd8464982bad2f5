//! The actions that go by a target or a direction: spawning, moving towards, aiming and knocking back.

use crate::entities::{self, ActionError};
use crate::state::Sim;
use crate::systems::behaviours::{self, Projectile};
use crate::systems::extents::{self, Screen, axis_facing};
use crate::systems::grid::Grid;
use crate::systems::motion::{self, Goal, Journey};
use crate::systems::{tags, ui};
use backlot_document::Id;
use backlot_document::components::{Action, SpawnDirection, SpawnPlace, Target, Traits};
use glam::Vec3;

/// The nearest character to an entity, but for the one that it is a part of, unless there is no other.
fn nearest_character(sim: &Sim, id: Id) -> Option<Id> {
    let from = sim.stance(id).position;
    let holder = Some(sim.mover_of(id)).filter(|mover| sim.is_character(*mover));
    let others = sim.world.with_trait(Traits::CHARACTER);
    let distance = |other: &Id| sim.stance(*other).position.distance(from);
    let nearest = others
        .filter(|other| Some(*other) != holder)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.or(holder)
}

/// Where the pointer is over the scene. In 3D, past all colliders, that is on the plane of an entity.
fn pointed_at(sim: &mut Sim, id: Id) -> Option<Vec3> {
    let player = sim.pending.player;
    let pointer = sim.input(player).pointer?;
    if let Some((point, _)) = ui::pointed_at(sim, pointer, player) {
        return Some(point);
    }
    let Screen::Spatial(view) = Screen::of(sim, player)? else {
        return None;
    };
    ui::pointed_on_plane(sim, pointer, player, sim.stance(id).position, axis_facing(&view))
}

/// `None` if there is none just now, as when the pointer is elsewhere.
fn goal_of(sim: &mut Sim, id: Id, target: Target, entity: Option<Id>, tag: &str, place: Vec3) -> Option<Goal> {
    let entity = match target {
        Target::Player => nearest_character(sim, id),
        Target::This => sim.pending.this,
        Target::Other => sim.pending.other,
        Target::Item => sim.pending.item,
        Target::Entity => entity,
        Target::Tagged => tags::nearest(sim, id, tag),
        Target::Pointer => return pointed_at(sim, id).map(Goal::Place),
        Target::Place => return place.is_finite().then(|| Goal::Place(sim.world.flatten(place))),
    };
    entity
        .filter(|id| sim.world.scene().get(*id).is_some())
        .map(Goal::Entity)
}

/// From a point to a goal. In 3D a figure stands on its position, so what is aimed at it goes to its middle.
fn way_to(sim: &Sim, from: Vec3, goal: Goal) -> Vec3 {
    match goal {
        Goal::Entity(id) if sim.world.scene().is_spatial() => extents::middle(sim, id) - from,
        Goal::Entity(id) => sim.stance(id).position - from,
        Goal::Place(place) => place - from,
        Goal::Way(way) => way,
    }
}

/// Does one of those actions on an entity. Any other action is passed over.
pub(super) fn perform_on(sim: &mut Sim, action: &Action, id: Id) -> Result<(), ActionError> {
    match *action {
        Action::MoveTowards {
            target,
            target_entity,
            ref target_tag,
            place,
            speed,
            stop_at,
            give_up,
            through_walls,
            stays_level,
        } => {
            let Some(goal) = goal_of(sim, id, target, target_entity, target_tag, place) else {
                return Ok(());
            };
            let metre = sim.world.metre();
            let journey = Journey {
                goal,
                speed: speed.clamp(0.0, 1000.0) * metre,
                stop_at: stop_at.max(0.0) * metre,
                until: (give_up > 0.0).then(|| sim.state.age + sim.ticks_in(give_up).max(1)),
                through_walls,
                stays_level,
            };
            motion::set_out(sim, id, journey)?;
        }
        Action::StopMoving {} => motion::stop(sim, id),
        Action::AimAt {
            target,
            target_entity,
            ref target_tag,
            place,
            most_turn,
            stays_level,
        } => {
            if let Some(goal) = goal_of(sim, id, target, target_entity, target_tag, place) {
                aim_at(sim, id, goal, most_turn, stays_level);
            }
        }
        Action::KnockBack {
            target,
            target_entity,
            ref target_tag,
            place,
            knockback,
        } => {
            if let Some(goal) = goal_of(sim, id, target, target_entity, target_tag, place) {
                let away = -way_to(sim, eye_of(sim, id), goal);
                motion::knock_back(sim, id, away, knockback.clamp(0.0, 100.0))?;
            }
        }
        Action::Spawn { .. } => {
            spawn(sim, action, Some(id))?;
        }
        _ => {}
    }
    Ok(())
}

/// The point that an entity aims from.
fn eye_of(sim: &Sim, id: Id) -> Vec3 {
    if sim.world.scene().is_spatial() {
        extents::middle(sim, id)
    } else {
        sim.stance(id).position
    }
}

fn aim_at(sim: &mut Sim, id: Id, goal: Goal, most: f32, stays_level: bool) {
    let mut way = way_to(sim, eye_of(sim, id), goal);
    if stays_level {
        way = way.reject_from_normalized(sim.world.up());
    }
    let way = if stays_level && way.x != 0.0 && !sim.world.scene().is_spatial() {
        motion::face_sideways(sim, id, way.x < 0.0)
    } else {
        motion::aim(sim, id, way, most)
    };
    if sim.world.component::<Projectile>(id).is_some() {
        let speed = entities::velocity(sim, id).length();
        if speed == 0.0 || entities::set_velocity(sim, id, way * speed).is_err() {
            behaviours::launch(sim, id, way, None);
        }
    }
}

/// Does the action Spawn for an entity, if there is one. Returns what it has made.
pub(crate) fn spawn(sim: &mut Sim, action: &Action, subject: Option<Id>) -> Result<Option<Id>, ActionError> {
    let Action::Spawn {
        prefab: Some(prefab),
        at,
        by,
        direction,
        way,
        launch_speed,
        values,
        fields,
    } = action
    else {
        return Ok(None);
    };
    let of_subject = subject.and_then(|id| sim.position(id));
    let origin = match at {
        SpawnPlace::Entity => of_subject,
        SpawnPlace::Origin => Some(Vec3::ZERO),
        SpawnPlace::Pointer => subject.and_then(|id| pointed_at(sim, id)),
        SpawnPlace::Contact => {
            let contact = sim.pending.event.as_ref().and_then(|event| event.contact);
            contact.map(|contact| contact.point).or(of_subject)
        }
        SpawnPlace::Cell => middle_of_the_contacts_cell(sim).or(of_subject),
    };
    let Some(place) = origin.map(|origin| origin + sim.world.flatten(*by)) else {
        return Ok(None);
    };
    if !place.is_finite() {
        return Ok(None);
    }
    let way = match (direction, subject) {
        (SpawnDirection::Way, _) => Some(sim.world.flatten(*way)),
        (SpawnDirection::None, _) | (_, None) => None,
        (_, Some(id)) => {
            let target = match direction {
                SpawnDirection::Player => Some(Target::Player),
                SpawnDirection::Other => Some(Target::Other),
                SpawnDirection::Pointer => Some(Target::Pointer),
                _ => None,
            };
            let goal = target.and_then(|target| goal_of(sim, id, target, None, "", place));
            Some(goal.map_or_else(|| motion::facing(sim, id), |goal| way_to(sim, place, goal)))
        }
    };

    let new = entities::spawn(sim, prefab, place)?;
    for set in fields {
        entities::assign(sim, new, &set.field)?;
    }
    for named in values.iter().filter(|named| !named.name.is_empty()) {
        sim.set_entity_variable(new, &named.name, named.value.value.clone())?;
    }
    if let Some(way) = way.and_then(Vec3::try_normalize) {
        send_off(sim, new, way, launch_speed.clamp(0.0, 1000.0), subject)?;
    }
    Ok(Some(new))
}

fn middle_of_the_contacts_cell(sim: &Sim) -> Option<Vec3> {
    let (layer, cell) = sim.pending.event.as_ref()?.contact?.cell?;
    Some(Grid::of(sim, layer).ok()?.centre(cell))
}

/// The speed is in metres a second. With none, a projectile has its own, and anything else only faces the way.
fn send_off(sim: &mut Sim, id: Id, way: Vec3, speed: f32, shooter: Option<Id>) -> Result<(), ActionError> {
    if sim.world.component::<Projectile>(id).is_some() {
        behaviours::launch(sim, id, way, shooter);
    } else {
        motion::aim(sim, id, way, 0.0);
    }
    let speed = speed * sim.world.metre();
    if speed > 0.0 && entities::set_velocity(sim, id, way * speed).is_err() {
        motion::set_out(sim, id, Journey::straight(Goal::Way(way), speed))?;
    }
    Ok(())
}
