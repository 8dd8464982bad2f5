//! Steps the physics, keeps count of what touches what, and shows everything that moves between two steps.

use crate::physics::{Contact, Contacts, Pair, Surface};
use crate::session::declaring::sensor_variables;
use crate::state::{Changed, Parameter, Showing, Sim, Stage, Step, System};
use crate::variable::Variable;
use backlot_document::Id;
use backlot_document::components::Joint;
use backlot_world::stance::Stance;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A touch that a character or an agent has found for itself. They keep a gap from everything, so rapier knows of none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Felt {
    by: Id,
    other: Id,
    sensor: bool,
}

impl Felt {
    fn pair(self) -> Pair {
        Contacts::pair(self.by, self.other, self.sensor)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Bodies {
    /// Those of the last step.
    felt: BTreeSet<Felt>,
    /// Only in a saved game: all that touches, and where each body is and where its speed takes it in a tick.
    touching: Vec<Pair>,
    places: BTreeMap<Id, [Stance; 2]>,
    #[serde(skip)]
    contacts: Contacts,
    /// What has been felt so far in this step, and the variables of the sensor tiles among that.
    #[serde(skip)]
    feeling: BTreeSet<Felt>,
    #[serde(skip)]
    sensed: Vec<Arc<str>>,
    #[serde(skip)]
    sensor_variables: Arc<BTreeSet<String>>,
    /// Where the characters and cameras were before the last step, unless they leapt.
    #[serde(skip)]
    previous: BTreeMap<Id, Stance>,
}

impl System for Bodies {
    const NAME: &str = "bodies";
    const PARAMETER: Option<Parameter> = Some(parameter);
    const STEPS: &[Step] = &[
        (Stage::Begin, begin_step),
        (Stage::Physics, step_physics),
        (Stage::Sense, count_touches),
    ];

    fn enrol(sim: &mut Sim, changed: &Changed) {
        if changed.is_everything() {
            sim.get_mut::<Self>().sensor_variables = Arc::new(sensor_variables(sim.world.assets()));
        }
    }

    fn after_edit(sim: &mut Sim, changed: &Changed) {
        sim.get_mut::<Self>().previous.retain(|id, _| !changed.contains(*id));
    }

    /// A body on a joint keeps the place that it was given, and is put back where it had swung to.
    fn remember(sim: &Sim, id: Id, travels: bool) -> Option<Value> {
        let stance = sim.physics.stance(id)?;
        if travels || !jointed(sim).contains(&id) {
            return None;
        }
        serde_json::to_value(stance).ok()
    }

    fn recall(sim: &mut Sim, id: Id, state: &Value) {
        if let Ok(stance) = Stance::deserialize(state) {
            sim.physics.put(id, stance);
        }
    }

    fn before_save(sim: &mut Sim) {
        let now = sim.physics.stances(0.0);
        let next = sim.physics.stances(-sim.world.tick());
        let bodies = sim.get_mut::<Self>();
        bodies.places = now
            .into_iter()
            .zip(next)
            .map(|((id, now), (_, next))| (id, [now, next]))
            .collect();
        bodies.touching = bodies.contacts.touching().collect();
    }

    fn after_load(sim: &mut Sim) {
        let bodies = sim.systems.get_mut::<Self>();
        for felt in &bodies.felt {
            bodies.contacts.count(felt.pair(), 1);
        }
        bodies.contacts.presume(std::mem::take(&mut bodies.touching));
        for (id, [now, next]) in std::mem::take(&mut bodies.places) {
            sim.physics.put(id, now);
            sim.physics.aim(id, next);
        }
    }
    fn show(sim: &Sim, showing: &mut Showing) {
        let mut moved = sim.physics.stances((1.0 - showing.blend) * sim.world.tick());
        if showing.blend < 1.0 {
            // What rides on a body is placed by that.
            let steered = sim
                .get::<Self>()
                .previous
                .iter()
                .filter(|(id, _)| sim.body_of(**id).is_none());
            moved.extend(steered.map(|(id, before)| (*id, before.lerp(sim.world.stance(*id), showing.blend))));
        }
        moved.sort_by_cached_key(|(id, _)| sim.world.scene().lineage(*id).count());
        for (id, stance) in moved {
            showing.picture.set_stance(id, stance);
        }
    }
}

/// The bodies that joints hold.
pub(crate) fn jointed(sim: &Sim) -> BTreeSet<Id> {
    let ends = sim
        .world
        .all::<Joint>()
        .flat_map(|(entity, joint)| [joint.body.or(Some(entity.id)), joint.to]);
    ends.filter_map(|end| sim.body_of(end?)).collect()
}

fn parameter(sim: &Sim, id: Id, name: &str) -> Option<f32> {
    if name != "touched" {
        return None;
    }
    Some(
        sim.get::<Bodies>()
            .felt
            .iter()
            .any(|felt| sim.world.is_within(felt.other, id))
            .into(),
    )
}

impl Bodies {
    /// What began to touch in the last step, what still touches, and what no longer does.
    pub(crate) fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.contacts.events()
    }

    /// Whether two entities touch, of which one is a sensor.
    pub(crate) fn overlap(&self, a: Id, b: Id) -> bool {
        self.contacts.has(Contacts::pair(a, b, true))
    }

    /// A character touches something in this step.
    pub(crate) fn feel(&mut self, character: Id, surface: &Surface) {
        self.feeling.insert(Felt {
            by: character,
            other: surface.owner,
            sensor: surface.is_sensor(),
        });
        if surface.is_sensor() {
            self.sensed.extend(surface.variable.clone());
        }
    }

    /// An agent or a grid mover touches another, or a character.
    pub(crate) fn meet(&mut self, by: Id, other: Id) {
        self.feeling.insert(Felt {
            by,
            other,
            sensor: false,
        });
    }

    /// Where something was before the step, so that the picture can show it on its way.
    pub(crate) fn remember(&mut self, id: Id, stance: Stance) {
        self.previous.entry(id).or_insert(stance);
    }

    pub(crate) fn previous(&self, id: Id) -> Option<Stance> {
        self.previous.get(&id).copied()
    }

    /// It has leapt, and is not to be shown on its way. Returns where it was.
    pub(crate) fn forget_previous(&mut self, id: Id) -> Option<Stance> {
        self.previous.remove(&id)
    }
}

fn begin_step(sim: &mut Sim) {
    let bodies = sim.systems.get_mut::<Bodies>();
    // In slow motion, the picture takes several ticks over one step.
    if !sim.state.pace.is_skipping() {
        bodies.previous.clear();
    }
    bodies.contacts.next_step();
}

fn step_physics(sim: &mut Sim) {
    let contacts = &mut sim.systems.get_mut::<Bodies>().contacts;
    sim.physics.step(&sim.world, contacts);
    contacts.drop_presumed();
}

fn count_touches(sim: &mut Sim) {
    let bodies = sim.systems.get_mut::<Bodies>();
    let old = std::mem::replace(&mut bodies.felt, std::mem::take(&mut bodies.feeling));
    for begun in bodies.felt.difference(&old) {
        bodies.contacts.count(begun.pair(), 1);
    }
    for ended in old.difference(&bodies.felt) {
        bodies.contacts.count(ended.pair(), -1);
    }
    let sensed = std::mem::take(&mut bodies.sensed);
    for name in bodies.sensor_variables.iter() {
        sim.state
            .variables
            .set(name, Variable::Flag(sensed.iter().any(|found| **found == **name)));
    }
}
