//! Tells rules and scripts of the touches that begin and end, with where they are, and of each cell of a tile layer that is
//! newly touched.

use super::bodies::Bodies;
use super::characters::solid_of;
use crate::physics::{self, CellTouch, Phase, Solid, nearest_point, solids_of, touched_cells};
use crate::state::{Changed, Contact, Event, Sim, Stage, Step, System};
use backlot_document::components::{TileLayer, Trigger};
use backlot_document::{Area, AssetKind, ComponentType, Id};
use backlot_world::stance::Stance;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// In metres. Two that have touched in a step may be so far apart by its end.
const REBOUND: f32 = 0.5;

/// The cells of one layer that one entity touches.
#[derive(Clone, Serialize, Deserialize)]
struct TouchedCells {
    by: Id,
    layer: Id,
    cells: BTreeSet<[i32; 2]>,
    /// Where the two were when those were found.
    #[serde(skip)]
    stances: Option<[Stance; 2]>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Touching {
    /// Only where one of the two can hear of it.
    tiles: Vec<TouchedCells>,
}

impl System for Touching {
    const NAME: &str = "touching";
    const STEPS: &[Step] = &[(Stage::Sense, tell_of_touches)];

    fn after_rebuild(sim: &mut Sim, changed: &Changed) {
        look_again(sim, |touched| {
            changed.contains(touched.by) || changed.contains(touched.layer)
        });
    }

    fn after_cells(sim: &mut Sim, layer: Id, _: &Area) {
        look_again(sim, |touched| touched.layer == layer);
    }
}

fn look_again(sim: &mut Sim, is_outdated: impl Fn(&TouchedCells) -> bool) {
    for touched in &mut sim.get_mut::<Touching>().tiles {
        if is_outdated(touched) {
            touched.stances = None;
        }
    }
}

fn is_layer(sim: &Sim, id: Id) -> bool {
    sim.world.component::<TileLayer>(id).is_some()
}

/// Whether an entity, or one above it, may wait for a touched tile.
fn minds_cells(sim: &Sim, id: Id) -> bool {
    sim.world.scene().lineage(id).any(|above| {
        let mut rules = sim.world.assets().rules_of(above);
        rules.any(|rule| rule.when == Trigger::TouchedTile) || above.has_code(AssetKind::Script)
    })
}

/// An entity's shapes where they are now, and whether they are a sensor's.
pub(crate) fn solids_now(sim: &Sim, id: Id) -> (Vec<Solid>, bool) {
    if let Some(solid) = solid_of(sim, id) {
        return (vec![solid], false);
    }
    let Some((mut solids, surface)) = sim
        .world
        .scene()
        .get(id)
        .and_then(|entity| solids_of(&sim.world, entity))
    else {
        return (Vec::new(), false);
    };
    let carried = sim.stance(id) * sim.world.stance(id).inverse();
    for solid in &mut solids {
        solid.stance = carried * solid.stance;
    }
    (solids, surface.is_sensor())
}

/// Where two entities touch, or are nearest, as the first hears of it.
pub(crate) fn contact_between(sim: &Sim, [first, second]: [Id; 2], sensor: bool) -> Contact {
    // The shapes of what moves are the simpler ones.
    let rank = |id: Id| (!is_layer(sim, id), sim.holder(id).is_some(), sim.body_of(id).is_some());
    if rank(first) < rank(second) {
        return contact_between(sim, [second, first], sensor).reversed();
    }
    let (solids, is_sensor) = solids_now(sim, first);
    let wanted = (second, if is_sensor { None } else { Some(sensor) });
    match nearest_point(&sim.world, &*sim.physics, &solids, wanted, REBOUND * sim.world.metre()) {
        Some((hit, cell)) => Contact {
            point: hit.point,
            normal: hit.normal,
            cell: cell.map(|cell| (second, cell)),
        },
        None => {
            let point = sim.stance(first).position;
            Contact {
                point,
                normal: (point - sim.stance(second).position).normalize_or_zero(),
                cell: None,
            }
        }
    }
}

fn tell_of_touches(sim: &mut Sim) {
    if !sim.world.has_rules() && !sim.world.has_code(AssetKind::Script) {
        return;
    }
    let has_layers = sim.world.has_any(TileLayer::KEY);
    let mut on_tiles = BTreeSet::new();
    let contacts = sim.get::<Bodies>().contacts();
    let contacts: Vec<physics::Contact> = contacts
        .filter(|contact| has_layers || contact.phase != Phase::Stay)
        .collect();
    for physics::Contact {
        entities: [a, b],
        sensor,
        phase,
    } in contacts
    {
        if phase != Phase::End && (minds_cells(sim, a) || minds_cells(sim, b)) {
            match (is_layer(sim, a), is_layer(sim, b)) {
                (false, true) => _ = on_tiles.insert((a, b)),
                (true, false) => _ = on_tiles.insert((b, a)),
                _ => {}
            }
        }
        let trigger = match phase {
            Phase::Begin => Trigger::Touched,
            Phase::End => Trigger::Untouched,
            Phase::Stay => continue,
        };
        if sim.is_heard(a) || sim.is_heard(b) {
            let contact = contact_between(sim, [a, b], sensor);
            tell_both(sim, trigger, [a, b], sensor, contact);
        }
    }
    follow_cells(sim, on_tiles);
}

/// `contact` is as the first hears of it.
pub(crate) fn tell_both(sim: &mut Sim, trigger: Trigger, [a, b]: [Id; 2], sensor: bool, contact: Contact) {
    for (touched, other, contact) in [(a, b, contact), (b, a, contact.reversed())] {
        let event = Event::new(trigger).by(Some(other)).at(Some(contact));
        sim.tell(touched, &Event { sensor, ..event });
    }
}

/// `pairs` are the entities that touch a layer, each with that.
fn follow_cells(sim: &mut Sim, pairs: BTreeSet<(Id, Id)>) {
    let old = std::mem::take(&mut sim.get_mut::<Touching>().tiles).into_iter();
    if pairs.is_empty() {
        return;
    }
    let mut old: BTreeMap<_, _> = old.map(|touched| ((touched.by, touched.layer), touched)).collect();
    let mut all = Vec::new();
    for (by, layer) in pairs {
        let stances = Some([by, layer].map(|id| sim.stance(id)));
        let before = match old.remove(&(by, layer)) {
            Some(known) if known.stances == stances => {
                all.push(known);
                continue;
            }
            known => known.map(|known| known.cells).unwrap_or_default(),
        };
        let (solids, is_sensor) = solids_now(sim, by);
        let mut cells = BTreeSet::new();
        for solid in solids {
            for CellTouch { cell, hit, sensor } in touched_cells(&sim.world, &*sim.physics, &solid, is_sensor, layer) {
                if cells.insert(cell.to_array()) && !before.contains(&cell.to_array()) {
                    let contact = Contact {
                        point: hit.point,
                        normal: hit.normal,
                        cell: Some((layer, cell)),
                    };
                    tell_both(sim, Trigger::TouchedTile, [by, layer], sensor, contact);
                }
            }
        }
        all.push(TouchedCells {
            by,
            layer,
            cells,
            stances,
        });
    }
    sim.get_mut::<Touching>().tiles = all;
}
