//! Melee attacks: a swing at what is in front, which strikes each thing once.

use super::casting::{Ray, cast_past};
use super::health::{Health, can_be_hurt, hurt, is_dead};
use super::{Behaviour, register_behaviour};
use crate::entities::{self, ActionError};
use crate::physics::{Form, Layers, Solid};
use crate::session::players::owner;
use crate::state::{Contact, Event, Parameter, Sim, Stage, Steering, Step, System};
use crate::systems::{audio, extents, motion};
use crate::variable::Variable;
use backlot_document::components::{Body, Line, Platformer, TileLayer, Traits, Trigger};
use backlot_document::{Aabb, AssetPath, Bounds, Collision, Color, ComponentType, Entity, Id, component, traits};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::{IVec2, Vec2, Vec3, ivec2, vec3};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

component! {
    /// Swings at what is in front of the entity, as with a sword or a fist. It spares the character or the body that it is on.
    #[schemars(title = "Melee attack")]
    Melee {
        /// The input action that swings. With none, only the action Attack of a rule does.
        #[schemars(extend("x-kind" = "action"))]
        action: String = "fire".into(),
        /// What a hit takes from Health.
        #[schemars(range(min = 0, max = 1_000_000), extend("x-step" = 0.1))]
        damage: u32 = 1,
        /// How far it strikes, from the middle of its owner.
        #[schemars(range(min = 0.05, max = 20), extend("x-unit" = " m", "x-step" = 0.02))]
        reach: f32 = 1.5,
        /// How broad the blow is. In 3D it is as high too.
        #[schemars(range(min = 0.05, max = 20), extend("x-unit" = " m", "x-step" = 0.02))]
        width: f32 = 0.9,
        /// How long it takes to raise the weapon, before anything is struck.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " s", "x-step" = 0.01))]
        wind_up: f32 = 0.0,
        /// How long it strikes for.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " s", "x-step" = 0.01))]
        swing: f32 = 0.2,
        /// How long it then takes until it can swing again.
        #[schemars(range(min = 0, max = 60), extend("x-unit" = " s", "x-step" = 0.01))]
        rest: f32 = 0.1,
        /// How fast what it hurts is thrown back.
        #[schemars(range(min = 0, max = 100), extend("x-unit" = " m/s", "x-step" = 0.1))]
        knockback: f32 = 8.0,
        /// In 2D it strikes at the very angle that its owner faces, and not only left, right, up or down.
        any_angle: bool = false,
        /// A character or an agent does not walk while it swings.
        stands_still: bool = false,
        /// It strikes only characters, so that enemies leave each other alone.
        #[schemars(title = "Players only")]
        only_characters: bool = false,
        /// The colour of an arc that shows the swing. A clear one draws none, for art that has its own.
        slash: Color = Color([0xff, 0xff, 0xff, 0xd0]),
        /// It plays for each swing.
        #[schemars(with = "Option<String>", extend("x-kind" = "sound"))]
        sound: Option<AssetPath> = None,
    }
}

impl ComponentType for Melee {
    const NAME: &str = "Melee";
    const TRAITS: Traits = traits![READ_AFRESH, ACTS, NEEDS_PLACE];
}

impl Melee {
    /// The box that it strikes from a point along a way: its middle and its turn, and half its size.
    fn area(&self, world: &World, from: Vec3, way: Vec3) -> (Stance, Vec3) {
        let reach = self.reach.clamp(0.05, 20.0) * world.metre() / 2.0;
        let width = self.width.clamp(0.05, 20.0) * world.metre() / 2.0;
        let stance = Stance {
            position: from + way * reach,
            turn: world.facing(way),
        };
        if world.scene().is_spatial() {
            (stance, vec3(width, width, reach))
        } else {
            (stance, vec3(reach, width, width))
        }
    }
}

/// The boxes that an entity's Melee attack strikes as it stands in a world: one for each way that a swing may take there.
pub fn melee_reach(world: &World, id: Id) -> Vec<(Stance, Vec3)> {
    let Some(melee) = world.component::<Melee>(id) else {
        return Vec::new();
    };
    let is_figure = |entity: &&Arc<Entity>| {
        entity.has_trait(Traits::CHARACTER | Traits::LEADS_BODY) || entity.has::<Body>() || entity.has::<Health>()
    };
    let wielder = world.scene().lineage(id).find(is_figure).map_or(id, |figure| figure.id);
    let from = world.flatten(extents::placed_middle(world, wielder));
    let turn = world.stance(wielder).turn;
    let ways = if world.scene().is_spatial() {
        vec![turn * Vec3::NEG_Z]
    } else if !world.has_any(Platformer::KEY) {
        vec![Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
    } else {
        vec![Vec3::X, Vec3::NEG_X]
    };
    ways.into_iter().map(|way| melee.area(world, from, way)).collect()
}

/// A cell is in reach if its middle is within this share of a cell of the blow.
const GRAZE: f32 = 0.3;

#[derive(Clone, Serialize, Deserialize)]
struct Swing {
    way: Vec3,
    /// The scene's age as it began.
    began: u64,
    struck: BTreeSet<Id>,
    /// Each with its layer.
    cells: BTreeSet<(Id, [i32; 2])>,
}

/// The ticks from a swing's beginning until it strikes, until it is over, and until the next may begin.
fn phases(sim: &Sim, melee: &Melee) -> [u64; 3] {
    let strikes = sim.ticks_in(melee.wind_up);
    let ends = strikes + sim.ticks_in(melee.swing).max(1);
    [strikes, ends, ends + sim.ticks_in(melee.rest)]
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Swings {
    swings: BTreeMap<Id, Swing>,
}

register_behaviour!(Swings);

impl Behaviour for Swings {
    type Component = Melee;
    const ORDER: u32 = 25;
}

impl System for Swings {
    const NAME: &str = Melee::NAME;
    const PARAMETER: Option<Parameter> = Some(parameter);
    const STEPS: &[Step] = &[(Stage::Move, hold_still), (Stage::Behave, swing_all)];

    fn forget(&mut self, id: Id) {
        self.swings.remove(&id);
    }
}

fn parameter(sim: &Sim, id: Id, name: &str) -> Option<f32> {
    // A game may have a variable of that name.
    if name != "attacking" || sim.variable(Some(id), name).is_some() {
        return None;
    }
    Some(swing_of(sim, id).is_some().into())
}

/// The figure that carries a weapon.
fn wielder(sim: &Sim, weapon: Id) -> Id {
    let mover = sim.mover_of(weapon);
    let living = sim.world.nearest::<Health>(mover);
    living.map_or(mover, |(id, _)| id)
}

/// The way that a figure, or the one that an entity is a part of, is swinging, and how far through that it is from 0 to 1.
pub(crate) fn swing_of(sim: &Sim, id: Id) -> Option<(Vec3, f32)> {
    sim.get::<Swings>().swings.iter().find_map(|(weapon, swing)| {
        let [_, ends, _] = phases(sim, sim.world.component(*weapon)?);
        let passed = sim.state.age.saturating_sub(swing.began);
        if passed >= ends || !sim.world.is_within(id, wielder(sim, *weapon)) {
            return None;
        }
        Some((swing.way, passed as f32 / ends as f32))
    })
}

/// The arcs of the swings that are striking, where a picture has their wielders.
pub(crate) fn slashes(sim: &Sim, picture: &World) -> Vec<Line> {
    const CORNERS: u32 = 8;
    /// The share of the half circle that shows at once.
    const LENGTH: f32 = 0.6;
    let slash = |(weapon, swing): (&Id, &Swing)| {
        let melee = sim.world.component::<Melee>(*weapon)?;
        let [strikes, ends, _] = phases(sim, melee);
        let passed = sim.state.age.saturating_sub(swing.began);
        if melee.slash.0[3] == 0 || !(strikes..ends).contains(&passed) {
            return None;
        }
        let from = picture.flatten(extents::placed_middle(picture, wielder(sim, *weapon)));
        let axis = if picture.scene().is_spatial() {
            Vec3::Y
        } else {
            Vec3::Z * swing.way.x.signum()
        };
        let ahead = swing.way * melee.reach * picture.metre();
        let aside = swing.way.cross(axis).normalize_or_zero() * melee.width / 2.0 * picture.metre();
        let head = (passed - strikes + 1) as f32 / (ends - strikes) as f32;
        let tail = head * (1.0 - LENGTH);
        let corner = |index: u32| {
            let share = tail + (head - tail) * index as f32 / CORNERS as f32;
            let Vec2 { x, y } = Vec2::from_angle(share * std::f32::consts::PI);
            from + ahead * (0.5 + y / 2.0) + aside * x
        };
        Some(Line {
            points: (0..=CORNERS).map(corner).collect(),
            width: picture.metre() / 8.0,
            color: melee.slash,
            closed: false,
            round: true,
        })
    };
    sim.get::<Swings>().swings.iter().filter_map(slash).collect()
}

/// Begins a swing of the entity's Melee attack, or of the first under it, unless one is under way.
pub(crate) fn attack(sim: &mut Sim, id: Id) -> Result<(), ActionError> {
    let mut parts = sim.world.scene().branch(id);
    let Some((weapon, melee)) = parts.find_map(|part| Some((part.id, part.get::<Melee>()?.clone()))) else {
        return Err(ActionError::Lacks(sim.name_of(id), "Melee attack"));
    };
    drop(parts);
    let wielder = wielder(sim, weapon);
    if sim.get::<Swings>().swings.contains_key(&weapon) || is_dead(sim, wielder) {
        return Ok(());
    }
    let mut way = motion::facing(sim, weapon);
    if !sim.world.scene().is_spatial() && !melee.any_angle {
        // A diagonal counts as sideways, as it does for Poses.
        way = if way.x.abs() + 0.01 >= way.y.abs() {
            Vec3::X * way.x.signum()
        } else {
            Vec3::Y * way.y.signum()
        };
    }
    let swing = Swing {
        way,
        began: sim.state.age,
        struck: BTreeSet::new(),
        cells: BTreeSet::new(),
    };
    sim.get_mut::<Swings>().swings.insert(weapon, swing);
    audio::play_from(sim, weapon, melee.sound.as_ref());
    let (area, _) = melee.area(&sim.world, extents::middle(sim, wielder), way);
    sim.tell(weapon, &event_at(Trigger::Swung, area.position, way));
    Ok(())
}

fn event_at(trigger: Trigger, point: Vec3, normal: Vec3) -> Event {
    let cell = None;
    Event::new(trigger).at(Some(Contact { point, normal, cell }))
}

fn hold_still(sim: &mut Sim) {
    let weapons: Vec<Id> = sim.get::<Swings>().swings.keys().copied().collect();
    for weapon in weapons {
        let stands = sim
            .world
            .component::<Melee>(weapon)
            .is_some_and(|melee| melee.stands_still);
        if stands && swing_of(sim, weapon).is_some() {
            let mover = sim.mover_of(weapon);
            let standing = Steering {
                to: sim.stance(mover).position,
                velocity: Vec3::ZERO,
            };
            motion::steer(sim, mover, Some(standing));
        }
    }
}

fn swing_all(sim: &mut Sim) {
    for id in sim.each::<Melee>() {
        let melee = sim.world.component::<Melee>(id);
        if melee.is_some_and(|melee| sim.input(owner(sim, id)).holds(&melee.action))
            && let Err(error) = attack(sim, id)
        {
            entities::report(sim, id, &error);
        }
    }
    for (weapon, mut swing) in std::mem::take(&mut sim.get_mut::<Swings>().swings) {
        let Some(melee) = sim.world.component::<Melee>(weapon).cloned() else {
            continue;
        };
        let wielder = wielder(sim, weapon);
        let [strikes, ends, is_ready] = phases(sim, &melee);
        let passed = sim.state.age.saturating_sub(swing.began);
        // A rule's swing comes after this stage, and must not miss its only tick.
        if (strikes..ends.max(2)).contains(&passed) && !is_dead(sim, wielder) {
            let mut blow = Blow {
                weapon,
                wielder,
                melee: &melee,
                from: extents::middle(sim, wielder),
                swing: &mut swing,
            };
            blow.strike_colliders(sim);
            blow.strike_cells(sim);
        }
        if passed + 1 < is_ready {
            sim.get_mut::<Swings>().swings.insert(weapon, swing);
        }
    }
}

/// One tick of a swing.
struct Blow<'a> {
    weapon: Id,
    wielder: Id,
    melee: &'a Melee,
    from: Vec3,
    swing: &'a mut Swing,
}

impl Blow<'_> {
    fn solid(&self, world: &World) -> Solid {
        let (stance, half) = self.melee.area(world, self.from, self.swing.way);
        Solid {
            form: Form::Box(half),
            stance,
        }
    }

    fn struck_at(&self, point: Vec3) -> Event {
        Event {
            value: Variable::Count(self.melee.damage.into()),
            ..event_at(Trigger::Struck, point, self.swing.way).by(Some(self.wielder))
        }
    }

    fn strike_colliders(&mut self, sim: &mut Sim) {
        let solid = self.solid(&sim.world);
        let layers = extents::collider_box(sim, self.wielder).map(|(_, layers)| layers);
        let layers = layers.unwrap_or_else(|| Layers::named(sim.world.assets().settings(), ""));
        sim.physics.prepare(&sim.world, solid.bounds());
        let mut found = BTreeMap::new();
        for (hit, surface) in sim.physics.near(&solid, 0.0) {
            let is_spared = sim.world.is_within(surface.owner, self.wielder)
                || sim.world.is_within(self.wielder, surface.owner)
                || (self.melee.only_characters && !sim.is_character(sim.mover_of(surface.owner)));
            if !surface.tile && !is_spared && layers.meet(surface.layers) {
                found.insert(surface.owner, (hit.point, surface.collision == Collision::Solid));
            }
        }
        for (part, (point, is_solid)) in found {
            let living = sim.world.nearest::<Health>(part).map(|(id, _)| id);
            let victim = living.unwrap_or_else(|| sim.mover_of(part));
            if self.swing.struck.contains(&victim) || (living.is_some() && self.is_shielded(sim, part, victim)) {
                continue;
            }
            self.swing.struck.insert(victim);
            sim.tell(part, &self.struck_at(point));
            let is_hurt = living.is_some_and(|id| can_be_hurt(sim, id) && !sim.world.is_within(self.wielder, id));
            if is_hurt {
                hurt(sim, victim, self.melee.damage.into(), Some(self.wielder));
                let hit = event_at(Trigger::Hit, point, -self.swing.way).by(Some(victim));
                let value = Variable::Count(self.melee.damage.into());
                sim.tell(self.weapon, &Event { value, ..hit });
            }
            let is_loose = sim.physics.give(victim, None, self.swing.way).is_some();
            if (is_hurt || is_loose)
                && motion::can_be_knocked(sim, victim, is_solid)
                && let Err(error) = motion::knock_back(sim, victim, self.swing.way, self.melee.knockback)
            {
                entities::report(sim, self.weapon, &error);
            }
        }
    }

    /// Whether a wall stands between the wielder and a part of its victim.
    fn is_shielded(&self, sim: &mut Sim, part: Id, victim: Id) -> bool {
        let ray = Ray::on_layer(&sim.world, self.from, extents::middle(sim, part), "");
        cast_past(sim, ray, &[self.wielder]).is_some_and(|(hit, body)| {
            let is_wall = body.is_none() && sim.holder(hit.entity).is_none();
            is_wall && !sim.world.is_within(hit.entity, victim) && sim.world.nearest::<Health>(hit.entity).is_none()
        })
    }

    /// Tells each tile layer that listens of each of its tiles in reach, whether that collides or not.
    fn strike_cells(&mut self, sim: &mut Sim) {
        if self.melee.only_characters {
            return;
        }
        for id in sim.world.with::<TileLayer>() {
            if !sim.is_heard(id) {
                continue;
            }
            for (cell, point) in self.cells_in_reach(sim, id) {
                if self.swing.cells.insert((id, cell.to_array())) {
                    let contact = Contact {
                        point,
                        normal: self.swing.way,
                        cell: Some((id, cell)),
                    };
                    sim.tell(id, &self.struck_at(point).at(Some(contact)));
                }
            }
        }
    }

    /// Each with its middle in the scene.
    fn cells_in_reach(&self, sim: &Sim, id: Id) -> Vec<(IVec2, Vec3)> {
        const MOST_ACROSS: usize = 64;
        let world = &sim.world;
        let Some((entity, layer)) = world.scene().get(id).zip(world.component::<TileLayer>(id)) else {
            return Vec::new();
        };
        let lattice = layer.lattice();
        let place = entities::place_now(sim, Some(id));
        let (area, half) = self.melee.area(world, self.from, self.swing.way);
        let Aabb { min, max } = self.solid(world).bounds().transformed(&place.inverse());
        if !min.is_finite() || !max.is_finite() {
            return Vec::new();
        }
        let cells = lattice.cells_over(Bounds::spanning(min.truncate(), max.truncate()));
        let cell_size = place.transform_vector3(lattice.cell_size().extend(0.0)).truncate();
        let reach = half.truncate() + Vec2::splat(GRAZE * cell_size.abs().min_element());
        let mut found = Vec::new();
        for y in (cells.min.y..=cells.max.y).take(MOST_ACROSS) {
            for x in (cells.min.x..=cells.max.x).take(MOST_ACROSS) {
                let cell = ivec2(x, y);
                let point = place.transform_point3(lattice.centre(cell).extend(0.0));
                let has_tile = world.colliding_tiles(entity).any(|tiles| !tiles.get(cell).is_empty());
                if has_tile && area.inverse().carry(point).truncate().abs().cmple(reach).all() {
                    found.push((cell, point));
                }
            }
        }
        found
    }
}
