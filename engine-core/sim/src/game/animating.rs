//! Animators in a game: their states and events, the bodies that they move, and ragdolls.

use super::Game;
use super::rules::Event;
use crate::animation::Rig;
use crate::physics::{is_character, moves};
use crate::turn::Inputs;
use crate::{Variable, World};
use backlot_document::components::{
    Animator, Block, Body, BodyKind, Bone, Collider, Collider3d, Joint, JointKind, Mesh, Platformer, Ragdoll, Reach,
    Sprite, TileLayer, TopDown, Transform, Trigger, Walker,
};
use backlot_document::{ComponentType, Entity, Id};
use glam::Vec3;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A rig, with what each step would otherwise look up.
pub(super) struct Actor {
    pub rig: Rig,
    /// The character that it is on, or under.
    holder: Option<Id>,
    acts: bool,
    /// The kinematic bodies that its clips move.
    bodies: Vec<Id>,
    /// The parameter that makes it limp.
    limp_when: Option<String>,
}

pub(super) fn collides(entity: &Entity) -> bool {
    let solid = entity
        .get::<Block>()
        .is_some_and(|block| block.solid && !block.subtract)
        || entity.get::<Mesh>().is_some_and(|mesh| mesh.solid);
    solid
        || entity.has::<Collider>()
        || entity.has::<Collider3d>()
        || entity.get::<TileLayer>().is_some_and(|layer| layer.collides)
}

/// Makes a kinematic body of all that collides and that a clip moves, which would otherwise leave its colliders behind.
pub(super) fn embody(world: &mut World) {
    let (scene, assets, mut bare) = (world.scene(), world.assets(), Vec::new());
    let is_free = |entity: &Entity| {
        scene
            .lineage(entity.id)
            .all(|above| moves(world, above).is_none() && !is_character(world, above))
    };
    for (root, animator) in scene
        .entities()
        .filter_map(|entity| Some((entity, entity.get::<Animator>()?)))
    {
        let tracks = || {
            assets
                .clips_of(animator)
                .into_iter()
                .filter_map(|path| assets.clip(path))
                .flat_map(|clip| &clip.tracks)
        };
        let is_moved = |entity: &Arc<Entity>| {
            let name = if entity.id == root.id { "" } else { entity.track_name() };
            entity.has::<Reach>()
                || tracks().any(|track| track.target == name && track.component.starts_with(Transform::NAME))
        };
        let is_carried = |entity: &Entity| {
            scene
                .lineage(entity.id)
                .take_while(|above| Some(above.id) != root.parent)
                .any(is_moved)
        };
        bare.extend(
            scene
                .branch(root.id)
                .filter(|entity| collides(entity) && is_free(entity) && is_carried(entity))
                .map(|entity| entity.id),
        );
    }
    bare.into_iter().for_each(|id| {
        world.change(id, |entity| {
            entity.set(Body {
                kind: BodyKind::Kinematic,
                ..Body::default()
            })
        })
    });
}

impl Actor {
    /// One for each Animator, and for each skeleton that has constraints and no Animator.
    pub(super) fn all(world: &World) -> Vec<Self> {
        let (scene, mut seen) = (world.scene(), BTreeSet::new());
        let root = |entity: &Arc<Entity>| match entity.has::<Animator>() {
            true => Some(entity.id),
            false if !entity.has::<Reach>() || scene.animator_of(entity.id).is_some() => None,
            false => scene
                .lineage(entity.id)
                .take_while(|above| above.has::<Bone>())
                .last()
                .map(|top| top.id),
        };
        let kind = |id: Id| scene.get(id).and_then(|entity| moves(world, entity));
        let actor = |root: Id| {
            let mut rig = Rig::new(world, root)?;
            let holder = scene
                .lineage(root)
                .find(|above| is_character(world, above))
                .map(|above| above.id);
            rig.release(|id| {
                kind(id) == Some(BodyKind::Dynamic)
                    || scene
                        .get(id)
                        .is_some_and(|entity| is_character(world, entity) || crate::physics::is_led(entity))
            });
            let moving = BTreeSet::from_iter(rig.moving());
            let is_moved = |id: &Id| {
                kind(*id) == Some(BodyKind::Kinematic) && scene.lineage(*id).any(|above| moving.contains(&above.id))
            };
            let bodies = scene.branch(root).map(|entity| entity.id).filter(is_moved).collect();
            let limp_when = scene.get(root)?.get::<Ragdoll>().map(|ragdoll| ragdoll.when.clone());
            Some(Self {
                acts: rig.acts(),
                rig,
                holder,
                bodies,
                limp_when,
            })
        };
        scene
            .descendants(None)
            .filter_map(root)
            .filter(|root| seen.insert(*root))
            .filter_map(actor)
            .collect()
    }
}

impl Game {
    /// For each layer of an Animator's machine, the states that show, the present one first, with the share of each.
    pub fn states_of(&self, animator: Id) -> Vec<Vec<(usize, f32)>> {
        self.playing
            .get(&animator)
            .map(|playing| playing.states())
            .unwrap_or_default()
    }

    /// What the transitions of an Animator or a Mind go by: a value of its character or agent, a variable, or an input action.
    pub fn parameter(&self, id: Id, name: &str) -> f32 {
        self.parameter_of(id, self.holder(id), name, &self.last_input)
    }

    /// For an entity, and the character that holds it.
    pub(super) fn parameter_of(&self, id: Id, holder: Option<Id>, name: &str, input: &Inputs) -> f32 {
        let up = holder
            .filter(|id| self.component::<TopDown>(*id).is_none())
            .map_or(Vec3::ZERO, |_| self.world.up());
        let velocity = holder.and_then(|id| self.characters.get(&id)?.parameter(name, up));
        let hit = || {
            self.world
                .scene()
                .lineage(id)
                .any(|above| self.conduct.dead.contains(&above.id))
        };
        let touched = || {
            self.felt
                .iter()
                .any(|(_, other, _)| self.world.scene().lineage(*other).any(|above| above.id == id))
        };
        let variable = || {
            self.variables
                .get(&*super::numbered(name, || self.owner(id)))
                .map(|value| value.amount() as f32)
        };
        velocity
            .or_else(|| self.being_of(id)?.1.parameter(name, self.world.metre()))
            .or_else(|| (name == "hit").then(|| hit().into()))
            .or_else(|| (name == "touched").then(|| touched().into()))
            .or_else(variable)
            .unwrap_or_else(|| input.of(self.owner(id)).axis(name))
    }

    /// While the world stands `still`, only those of the screen play.
    pub(super) fn play_clips(&mut self, input: &Inputs, still: bool) {
        let (roster, mut all, mut events) = (self.roster.clone(), std::mem::take(&mut self.playing), Vec::new());
        let mut ended = Vec::new();
        let is_on_screen = |id: Id| {
            self.world.scene().get(id).is_some_and(|entity| {
                entity
                    .component("Widget")
                    .or(entity.component("ScreenEffect"))
                    .is_some()
            })
        };
        for actor in roster
            .actors
            .iter()
            .filter(|actor| !still || is_on_screen(actor.rig.root()))
        {
            let Some(playing) = all.get_mut(&actor.rig.root()).filter(|playing| !playing.limp) else {
                continue;
            };
            let parameter = |name: &str| self.parameter_of(actor.rig.root(), actor.holder, name, input);
            let root = actor.rig.root();
            playing.step(&actor.rig, self.world.tick(), parameter, |name| match name {
                Some(name) => events.push((root, name.to_owned())),
                None => ended.push(root),
            });
        }
        let told = events
            .iter()
            .map(|(id, name)| (Trigger::ClipEvent, *id, name.as_str()))
            .chain(ended.into_iter().map(|id| (Trigger::ClipEnded, id, "")));
        told.for_each(|(trigger, id, name)| self.tell_lineage(id, Event::new(trigger, None, name)));
        self.playing = all;
        // Each event adds one to the variable of its name.
        for (_, name) in &events {
            let count = self.variables.get(name).map_or(0, |old| old.number());
            self.variables
                .insert(name.clone(), Variable::Count(count.saturating_add(1)));
        }

        let recast = self.act(false);
        if !recast.is_empty() {
            self.stand_down();
            for (
                id,
                Animator {
                    clip, range, states, ..
                },
            ) in recast
            {
                self.playing.remove(&id);
                let rest = self.component::<Animator>(id).cloned().unwrap_or_default();
                self.world.change(id, |entity| {
                    entity.set(Animator {
                        clip,
                        range,
                        states,
                        ..rest
                    })
                });
            }
            self.enrol();
        }
        for actor in &roster.actors {
            if actor
                .limp_when
                .as_ref()
                .is_some_and(|when| self.parameter_of(actor.rig.root(), actor.holder, when, input) != 0.0)
            {
                self.go_limp(actor);
            }
        }
    }

    /// Poses the rigs that the game depends on. Their bodies get there in the next step, or `at_once`.
    /// Returns the changes that keys have made to what Animators play, which need new rigs.
    pub(super) fn act(&mut self, at_once: bool) -> Vec<(Id, Animator)> {
        let mut recast = Vec::new();
        for actor in self.roster.clone().actors.iter().filter(|actor| actor.acts) {
            let Some(playing) = self.playing.get(&actor.rig.root()).filter(|playing| !playing.limp) else {
                continue;
            };
            let posed = actor
                .rig
                .entities(&playing.pose(&actor.rig, &self.world, 0.0), self.world.scene(), false);
            let reshapes = |new: &Entity| {
                let differs = |name: &&str| {
                    self.world
                        .scene()
                        .get(new.id)
                        .is_some_and(|old| old.component(name) != new.component(name))
                };
                [Collider::NAME, Collider3d::NAME, Body::NAME, Joint::NAME]
                    .iter()
                    .any(differs)
            };
            let reshaped = posed.iter().any(reshapes);
            for new in &posed {
                let Some((playing, animator)) = self.playing.get_mut(&new.id).zip(new.get::<Animator>()) else {
                    continue;
                };
                playing.speed = animator.speed;
                recast.extend(
                    self.roster
                        .actors
                        .iter()
                        .find(|other| other.rig.root() == new.id)
                        .filter(|other| !other.rig.plays(animator))
                        .map(|_| (new.id, animator.clone())),
                );
            }
            self.world.replace(posed);
            if reshaped {
                self.rebuild();
            }
            for (id, stance) in Vec::from_iter(actor.bodies.iter().map(|id| (*id, self.world.stance(*id)))) {
                self.send(id, stance, at_once || self.is_leap(id, stance));
            }
        }
        recast
    }

    /// Takes those poses off again, so that an edit and new rigs begin from the rest pose.
    pub(super) fn stand_down(&mut self) {
        for actor in self.roster.clone().actors.iter().filter(|actor| actor.acts) {
            if self.playing.get(&actor.rig.root()).is_some_and(|playing| !playing.limp) {
                let rested = actor
                    .rig
                    .entities(&actor.rig.rest(&self.world), self.world.scene(), false);
                self.world.replace(rested);
            }
        }
    }

    /// Poses every rig in a picture, a share of a step ago. Returns the joints of the skinned meshes, which need no entities.
    pub(super) fn pose_picture(&self, picture: &mut World, ago: f32) -> Vec<(Id, Option<Vec<glam::Affine3A>>)> {
        let mut skins = Vec::new();
        for Actor { rig, holder, .. } in &self.roster.actors {
            let Some(playing) = self.playing.get(&rig.root()).filter(|playing| !playing.limp) else {
                skins.extend(rig.skinned().map(|id| (id, None)));
                continue;
            };
            let pose = playing.pose(rig, picture, ago);
            picture.replace(rig.entities(
                &pose,
                picture.scene(),
                picture.all_bones || !picture.scene().is_spatial(),
            ));

            skins.extend(rig.joints(&pose).into_iter().map(|(id, joints)| (id, Some(joints))));
            self.face(picture, rig.root(), *holder);
        }
        skins
    }

    /// A 2D figure is drawn facing right, and is mirrored while its character faces left. A sprite has its own flip for that.
    fn face(&self, picture: &mut World, root: Id, holder: Option<Id>) -> Option<()> {
        let agent = self.being_of(root).filter(|_| holder.is_none());
        let (holder, left) = match agent {
            Some((id, being)) => (Some(id), being.look().1.x < -0.2),
            None => (holder, self.characters.get(&holder?)?.faces_left),
        };
        let left = left && !picture.scene().is_spatial();
        let outermost = self
            .world
            .scene()
            .lineage(root)
            .skip(1)
            .take_while(|_| Some(root) != holder);
        let is_inner = outermost
            .take_while(|above| Some(above.id) != holder)
            .any(|above| above.has::<Animator>());
        let root_entity = picture
            .scene()
            .get(root)
            .filter(|entity| left && !is_inner && !(Some(root) == holder && entity.has::<Sprite>()))?
            .transform();
        picture.change(root, |entity| {
            entity.set(Transform {
                scale: root_entity.scale * glam::vec2(-1.0, 1.0),
                ..root_entity
            })
        });
        Some(())
    }

    /// Makes a body of each bone that has a length, jointed to the one above, where the pose has it.
    fn go_limp(&mut self, actor: &Actor) {
        let root = actor.rig.root();
        let Some(playing) = self.playing.get_mut(&root).filter(|playing| !playing.limp) else {
            return;
        };
        let posed = actor
            .rig
            .entities(&playing.pose(&actor.rig, &self.world, 0.0), self.world.scene(), true);
        playing.limp = true;
        self.world.replace(posed);
        let mut world = self.world.clone();
        self.face(&mut world, root, actor.holder);
        // What the figure stood as is gone: its character, or the body and collider of its target.
        let stood = actor.holder.or(self
            .world
            .scene()
            .lineage(root)
            .map(|above| above.id)
            .find(|id| self.physics.stance(*id).is_some()));
        let velocity = actor
            .holder
            .and_then(|id| self.characters.get(&id))
            .map_or(Vec3::ZERO, |character| character.velocity);
        for id in stood
            .into_iter()
            .chain([root])
            .filter(|id| self.component::<Bone>(*id).is_none())
        {
            self.physics
                .stance(id)
                .into_iter()
                .for_each(|now| world.set_stance(id, now));
            let parts = [
                Platformer::NAME,
                TopDown::NAME,
                Walker::NAME,
                Body::NAME,
                Collider::NAME,
                Collider3d::NAME,
                "Agent",
            ];
            world.change(id, |entity| parts.iter().for_each(|name| entity.remove(name)));
        }
        let ragdoll = self.component::<Ragdoll>(root).cloned().unwrap_or_default();
        let lengths = Vec::from_iter(
            world
                .scene()
                .figure(root)
                .filter_map(|entity| Some((entity.id, world.bone(entity.id).map(|[a, b]| a.distance(b))?))),
        );
        let mean = lengths.iter().map(|(_, length)| length).sum::<f32>() / lengths.len() as f32;
        let limbs = Vec::from_iter(
            lengths
                .iter()
                .filter(|(_, length)| *length > mean / 4.0)
                .map(|(id, _)| *id),
        );
        let mass = ragdoll.mass / limbs.len() as f32;
        for id in &limbs {
            let scene = world.scene();
            let to = scene
                .lineage(*id)
                .skip(1)
                .map(|above| above.id)
                .find(|above| limbs.contains(above))
                .or(Some(limbs[0]).filter(|first| first != id));
            let (spatial, thickness) = (
                scene.is_spatial(),
                mean * ragdoll.thickness / scene.place(Some(*id)).x_axis.length(),
            );
            let rest = actor.rig.rest_angle(*id);
            world.change(*id, |entity| {
                let bone = entity.get::<Bone>().cloned().unwrap_or_default();
                let (size, offset) = (bone.tip.abs().max(Vec3::splat(thickness)), bone.tip / 2.0);
                if spatial {
                    entity.set(Collider3d {
                        size,
                        offset,
                        ..Default::default()
                    })
                } else {
                    entity.set(Collider {
                        size: size.truncate(),
                        offset: offset.truncate(),
                        ..Default::default()
                    })
                }
                entity.set(Body {
                    mass,
                    drag: 0.5,
                    ..Body::default()
                });
                let (kind, limits) = (
                    if spatial { JointKind::Ball } else { JointKind::Hinge },
                    bone.limits + rest - entity.transform().rotation,
                );
                to.into_iter().for_each(|to| {
                    entity.set(Joint {
                        kind,
                        to: Some(to),
                        limited: bone.limited && !spatial,
                        limits,
                        ..Joint::default()
                    })
                });
            });
        }
        self.world = world;
        self.characters.retain(|id, _| Some(*id) != actor.holder);
        self.beings.retain(|id, _| Some(*id) != stood);
        self.physics.build(&self.world);
        let mut shot = self
            .shots
            .values()
            .filter(|shot| shot.tick + 1 >= self.ticks)
            .filter_map(|shot| (shot.to - shot.from).try_normalize());
        let (up, metre) = (self.world.up(), self.world.metre());
        let aside = if self.world.scene().is_spatial() {
            self.world.stance(root).turn * Vec3::NEG_Z
        } else {
            Vec3::X
        };
        let way = shot
            .next_back()
            .or(velocity.reject_from_normalized(up).try_normalize())
            .unwrap_or(aside);
        // The higher a limb, the harder it is knocked, so that the figure topples and does not fold where it stands.
        let heights = Vec::from_iter(limbs.iter().map(|id| self.world.position(*id).dot(up)));
        let [low, high] = heights.iter().fold([f32::MAX, f32::MIN], |[low, high], height| {
            [low.min(*height), high.max(*height)]
        });
        for (id, height) in limbs.iter().zip(heights) {
            let knock =
                way * (2.0 * self.world.gravity() * (high - low)).sqrt().min(8.0 * metre) * 0.6 * (height - low)
                    / (high - low).max(1e-3);
            self.physics.push(*id, None, (velocity + knock) * mass);
        }
    }
}
