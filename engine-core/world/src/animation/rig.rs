//! An Animator's clips bound to its entities: what is looked up by name is looked up once, here.

use super::reach::Constraint;
use super::{Local, Pose};
use crate::world::World;
use backlot_document::components::{Agent, Animator, Bone, Mesh, Reach, Traits, Transform, Transform3d, Walker};
use backlot_document::{
    Animation, AssetPath, Component, ComponentType, Document, Entity, FieldKind, Geometry, Id, Layer, Machine, Scene,
    State, Track,
};
use glam::{Affine3A, Vec2};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub id: Id,
    /// An earlier node.
    pub parent: Option<usize>,
    /// Whether a track or a constraint moves it.
    pub moves: bool,
    /// Whether it, or anything under it, is more than a bone.
    carries: bool,
    /// The same for what the game must know the place of.
    acts: bool,
    pub limits: Option<Vec2>,
}

impl Node {
    pub(super) fn of(entity: &Entity, parent: Option<usize>) -> Self {
        let limits = entity.get::<Bone>().filter(|bone| bone.limited).map(|bone| bone.limits);
        Self {
            id: entity.id,
            parent,
            moves: false,
            carries: false,
            acts: false,
            limits,
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Channel {
    Position(usize),
    Turn(usize),
    Scale(usize),
    /// By its index among the rig's fields.
    Field(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Bound {
    pub path: AssetPath,
    pub clip: Arc<Animation>,
    /// The clips that it is mixed with.
    blends: Vec<usize>,
    channels: Vec<(Arc<Track>, Channel)>,
}

/// A field that is no transform's, with one of its tracks to tell which.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub node: usize,
    track: Arc<Track>,
    kind: FieldKind,
    /// Those of its component.
    traits: Traits,
}

impl Field {
    /// Whether it has no values in between, as a sprite's frame has none.
    pub(super) fn steps(&self) -> bool {
        matches!(self.kind, FieldKind::Number { whole: true, .. })
    }
}

/// A skinned mesh's node and geometry, and the node of each joint.
type Skin = (usize, Arc<Geometry>, Vec<usize>);

#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub(super) flat: bool,
    /// The root first. Entities that play no part are left out.
    pub(super) nodes: Vec<Node>,
    pub(super) rest: Pose,
    pub(super) clips: Vec<Bound>,
    pub(super) fields: Vec<Field>,
    pub(super) constraints: Vec<Constraint>,
    pub(super) sliders: Vec<super::sliders::Slider>,
    skins: Vec<Skin>,
    /// A lone clip is a machine of one state.
    pub(super) machine: Arc<Machine>,
    /// For each layer: the clip of each state, and whether the layer moves each node.
    pub(super) layers: Vec<(Vec<Option<usize>>, Vec<bool>)>,
    /// What it was made for.
    pub(super) animator: Animator,
}

fn skin_of<'a>(assets: &'a Document, entity: &Entity) -> Option<&'a Arc<Geometry>> {
    let mesh = entity.get::<Mesh>().filter(|mesh| !mesh.part.is_empty())?;
    let geometry = assets
        .model(mesh.model.as_ref()?)?
        .content()
        .ok()?
        .geometry(&mesh.part)?;
    geometry
        .deformation()
        .filter(|deformation| !deformation.joints.is_empty())
        .map(|_| geometry)
}

impl Rig {
    /// Of an entity with an Animator, or of the top of a skeleton that has only constraints.
    pub fn new(world: &World, root: Id) -> Option<Self> {
        let scene = world.scene();
        let assets = world.assets();
        let animator = scene.get(root)?.get::<Animator>().cloned().unwrap_or_default();
        let cast = scene.cast(root);
        let clips = Vec::from_iter(
            assets
                .clips_of(&animator)
                .into_iter()
                .filter_map(|path| Some((path, assets.clip(path)?))),
        );
        let targets = clips
            .iter()
            .flat_map(|(_, clip)| &clip.tracks)
            .filter_map(|track| cast.get(track.target.as_str()).copied());
        let skinned = Vec::from_iter(
            scene
                .figure(root)
                .filter_map(|entity| Some((entity, skin_of(assets, entity)?))),
        );
        let joints = |geometry: &Geometry| -> Option<Vec<Id>> {
            geometry
                .deformation()?
                .joints
                .iter()
                .map(|(name, _)| Some(cast.get(name.as_str())?.id))
                .collect()
        };
        let aims = scene
            .figure(root)
            .filter_map(|entity| entity.get::<Reach>())
            .flat_map(|reach| [reach.target, reach.pole])
            .flatten();
        let mut wanted = BTreeSet::from([root]);
        let parts = targets
            .chain(scene.figure(root).filter(|entity| entity.has::<Bone>()))
            .chain(skinned.iter().map(|(entity, _)| *entity));
        for id in parts
            .map(|entity| entity.id)
            .chain(aims)
            .chain(skinned.iter().filter_map(|(_, geometry)| joints(geometry)).flatten())
        {
            _ = scene.lineage(id).all(|above| wanted.insert(above.id));
        }

        let mut rig = Self {
            flat: !scene.is_spatial(),
            animator: animator.clone(),
            ..Self::default()
        };
        let mut index = BTreeMap::new();
        for entity in scene.figure(root).filter(|entity| wanted.contains(&entity.id)) {
            let parent = entity.parent.and_then(|parent| index.get(&parent).copied());
            index.insert(entity.id, rig.nodes.len());
            rig.nodes.push(Node::of(entity, parent));
            rig.rest.locals.push(Local::of(entity, rig.flat));
        }
        let scripted = assets.paths(backlot_document::AssetKind::Script).next().is_some();
        let is_bare_bone = |entity: &Entity| {
            let mut traits = entity.components().iter().map(Component::traits);
            entity.has::<Bone>() && traits.all(|traits| traits.intersects(Traits::TRANSFORM | Traits::RIGGING))
        };
        for entity in scene.branch(root).filter(|entity| !is_bare_bone(entity)) {
            // A script may ask where anything is.
            let acts = scripted || entity.has_trait(Traits::NEEDS_PLACE) || entity.has_rules();
            for node in scene.lineage(entity.id).filter_map(|above| index.get(&above.id)) {
                (rig.nodes[*node].carries, rig.nodes[*node].acts) = (true, rig.nodes[*node].acts || acts);
            }
        }
        for (path, clip) in clips {
            let bind = |track: &Arc<Track>| {
                if track.keys.is_empty() {
                    return None;
                }
                let entity = cast.get(track.target.as_str())?;
                Some((track.clone(), rig.channel(assets, track, (index[&entity.id], entity))?))
            };
            let channels = clip.tracks.iter().filter_map(bind).collect();
            rig.clips.push(Bound {
                path: path.clone(),
                clip: clip.clone(),
                blends: Vec::new(),
                channels,
            });
        }
        for at in 0..rig.clips.len() {
            let named = |name: &String| rig.clips.iter().position(|bound| bound.clip.name == *name);
            rig.clips[at].blends = rig.clips[at].clip.blends.iter().filter_map(named).collect();
        }
        for (entity, geometry) in skinned {
            rig.skins.extend(joints(geometry).map(|joints| {
                (
                    index[&entity.id],
                    geometry.clone(),
                    joints.iter().map(|id| index[id]).collect(),
                )
            }));
        }
        rig.bind_constraints(scene, &index);
        rig.bind_sliders(scene, &index);
        rig.bind_machine(world, &animator);
        Some(rig)
    }

    fn channel(&mut self, assets: &Document, track: &Arc<Track>, (node, entity): (usize, &Entity)) -> Option<Channel> {
        let component = entity.component(&track.component)?;
        if track.component == if self.flat { Transform::NAME } else { Transform3d::NAME } {
            let (channel, width) = match track.field.as_str() {
                "position" => (Channel::Position(node), [3, 2]),
                "rotation" => (Channel::Turn(node), [4, 1]),
                "scale" => (Channel::Scale(node), [3, 2]),
                _ => return None,
            };
            self.nodes[node].moves = true;
            return (track.width == width[usize::from(self.flat)]).then_some(channel);
        }
        if let Some(known) = self
            .fields
            .iter()
            .position(|field| field.track.address() == track.address())
        {
            return Some(Channel::Field(known));
        }
        let descriptor = assets.registry().get(&track.component)?;
        let kind = descriptor.form.field(&track.field)?.kind.clone();
        let (rest, width) = track.sample_of(&kind, &descriptor.complete(component.to_value())[&track.field]);
        if width != track.width {
            return None;
        }
        self.rest.values.push(rest);
        self.fields.push(Field {
            node,
            track: track.clone(),
            kind,
            traits: component.traits(),
        });
        Some(Channel::Field(self.fields.len() - 1))
    }

    fn bind_machine(&mut self, world: &World, animator: &Animator) {
        let lone = || {
            let state = State {
                clip: animator.clip.clone(),
                range: animator.range.clone(),
                ..State::default()
            };
            Arc::new(Machine {
                layers: vec![Layer {
                    states: vec![state],
                    ..Layer::default()
                }],
                ..Machine::default()
            })
        };
        let of_postures = || {
            let speeds = world.scene().lineage(self.root()).find_map(|above| {
                let walker = || above.get::<Walker>().map(|walker| (walker.speed / 2.0, walker.speed));
                above
                    .get::<Agent>()
                    .map(|agent| (agent.walk, agent.run))
                    .or_else(walker)
            })?;
            super::postures::machine(
                &self.clips,
                speeds,
                (world.scene().place(Some(self.root())).y_axis.length(), world.metre()),
            )
        };
        let states = animator
            .states
            .as_ref()
            .and_then(|path| world.assets().machine(path))
            .cloned();
        self.machine = states.or_else(|| of_postures().map(Arc::new)).unwrap_or_else(lone);
        let bind = |layer: &Layer| {
            let clips = layer
                .states
                .iter()
                .map(|state| self.clip_index(world.assets(), state.clip.as_ref()?));
            let masked = |node: &Node| {
                layer.mask.is_empty()
                    || world
                        .scene()
                        .lineage(node.id)
                        .any(|above| layer.mask.iter().any(|name| name == above.track_name()))
            };
            (clips.collect(), self.nodes.iter().map(masked).collect())
        };
        self.layers = self.machine.layers.iter().map(bind).collect();
    }

    pub fn root(&self) -> Id {
        self.nodes[0].id
    }

    /// Whether it has a clip for an agent to die with.
    pub fn can_die(&self) -> bool {
        super::postures::can_die(&self.clips)
    }

    pub(super) fn field_index(&self, node: usize, component: &str, field: &str) -> Option<usize> {
        self.fields
            .iter()
            .position(|bound| bound.node == node && bound.track.component == component && bound.track.field == field)
    }

    /// Whether an Animator still plays what it did when the rig was made.
    pub fn plays(
        &self,
        Animator {
            clip, range, states, ..
        }: &Animator,
    ) -> bool {
        (clip, range, states) == (&self.animator.clip, &self.animator.range, &self.animator.states)
    }

    pub(super) fn clip_index(&self, assets: &Document, path: &AssetPath) -> Option<usize> {
        let (path, _) = assets.locate(path)?;
        self.clips.iter().position(|bound| bound.path == *path)
    }

    /// In a game, characters and dynamic bodies are moved by that alone.
    pub fn release(&mut self, is_loose: impl Fn(Id) -> bool) {
        for node in self.nodes.iter_mut() {
            node.moves &= !is_loose(node.id);
        }
        let kept = |(_, channel): &(_, Channel)| match *channel {
            Channel::Position(node) | Channel::Turn(node) | Channel::Scale(node) => self.nodes[node].moves,
            Channel::Field(_) => true,
        };
        for bound in self.clips.iter_mut() {
            bound.channels.retain(kept);
        }
    }

    /// Whether the game itself needs its pose, and not only the picture.
    pub fn acts(&self) -> bool {
        let is_seen_only = |field: &Field| field.traits.contains(Traits::SEEN_ONLY);
        self.nodes.iter().any(|node| node.moves && node.acts) || !self.fields.iter().all(is_seen_only)
    }

    pub fn moving(&self) -> impl Iterator<Item = Id> {
        self.nodes.iter().filter(|node| node.moves).map(|node| node.id)
    }

    /// In 2D, the rotation of an entity before any clip.
    pub fn rest_angle(&self, id: Id) -> f32 {
        self.nodes
            .iter()
            .zip(&self.rest.locals)
            .find(|(node, _)| node.id == id)
            .map_or(0.0, |(_, rest)| rest.turn.x)
    }

    /// The pose before any clip. A root that no clip moves is where the world has it.
    pub fn rest(&self, world: &World) -> Pose {
        let mut pose = self.rest.clone();
        if !self.nodes[0].moves
            && !self.constraints.is_empty()
            && let Some(root) = world.scene().get(self.root())
        {
            pose.locals[0] = Local::of(root, self.flat);
        }
        pose
    }

    /// Writes what a clip has at a time over a pose, mixed with its blends.
    pub(super) fn sample(&self, clip: Option<usize>, time: f32, pose: &mut Pose) {
        let Some(clip) = clip else { return };
        let others = &self.clips[clip].blends;
        let under = self.clips[clip].blends.first().map(|_| pose.clone());
        self.sample_alone(clip, time, pose);
        let Some(under) = under else { return };
        let keyed = self
            .field_index(0, Animator::NAME, "blend")
            .map(|at| pose.values[at].numbers.truncate().truncate());
        let share = keyed.unwrap_or(self.animator.blend).max(Vec2::ZERO).min(Vec2::ONE);
        let pair = |first: usize, share: f32| {
            let [mut blended, next] = [first, first + 1].map(|at| {
                let mut sampled = under.clone();
                self.sample_alone(at.checked_sub(1).map_or(clip, |at| others[at]), time, &mut sampled);
                sampled
            });
            self.blend(&mut blended, &next, share, |_| true);
            blended
        };
        let along = share.x * others.len() as f32;
        let is_square = others.len() == 3;
        let first = (along as usize).min(others.len() - 1);
        let mut mixed = if is_square {
            pair(0, share.x)
        } else {
            pair(first, along - first as f32)
        };
        is_square.then(|| self.blend(&mut mixed, &pair(2, share.x), share.y, |_| true));
        pose.locals = mixed.locals;
    }

    fn sample_alone(&self, clip: usize, time: f32, pose: &mut Pose) {
        for (track, channel) in &self.clips[clip].channels {
            match *channel {
                Channel::Position(0) => {
                    pose.locals[0].position = self.rest.locals[0].position + track.numbers_at(time, false).truncate()
                }
                Channel::Position(node) => pose.locals[node].position = track.numbers_at(time, false).truncate(),
                Channel::Turn(node) => pose.locals[node].turn = track.numbers_at(time, !self.flat),
                Channel::Scale(node) if self.flat => {
                    pose.locals[node].scale = track.numbers_at(time, false).truncate().with_z(1.0)
                }
                Channel::Scale(node) => pose.locals[node].scale = track.numbers_at(time, false).truncate(),
                Channel::Field(field) => pose.values[field] = track.sample(time),
            }
        }
    }

    /// The entities that a pose changes. Bones that carry nothing count only with `all`.
    pub fn entities(&self, pose: &Pose, scene: &Scene, all: bool) -> Vec<Entity> {
        let mut changed = BTreeMap::<usize, Entity>::new();
        let entity_of = |node: usize| scene.get(self.nodes[node].id);
        for (index, _) in self
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.moves && (all || node.carries))
        {
            let Some(mut entity) = entity_of(index).map(|entity| Entity::clone(entity)) else {
                continue;
            };
            pose.locals[index].write(&mut entity, self.flat);
            changed.insert(index, entity);
        }
        for (Field { node, track, kind, .. }, sample) in self.fields.iter().zip(&pose.values) {
            let Some(entity) =
                entity_of(*node).map(|entity| changed.entry(*node).or_insert_with(|| Entity::clone(entity)))
            else {
                continue;
            };
            let mut value = track
                .item
                .and_then(|_| entity.field(&track.component, &track.field))
                .unwrap_or_default();
            track.write(kind, sample, &mut value);
            // A key that does not suit the field leaves it as it is.
            entity.set_field(&track.component, &track.field, value).ok();
        }
        changed
            .into_iter()
            .filter(|(node, new)| entity_of(*node).is_some_and(|old| **old != *new))
            .map(|(_, new)| new)
            .collect()
    }

    pub fn skinned(&self) -> impl Iterator<Item = Id> {
        self.skins.iter().map(|(node, ..)| self.nodes[*node].id)
    }

    /// Each skinned mesh, with the matrices of its joints in its own space.
    pub fn joints(&self, pose: &Pose) -> Vec<(Id, Vec<Affine3A>)> {
        let mut places = Vec::<Affine3A>::with_capacity(self.nodes.len());
        for (node, local) in self
            .nodes
            .iter()
            .zip(&pose.locals)
            .take_while(|_| !self.skins.is_empty())
        {
            // All that matters is under the root, and so a root that is scaled to nothing does no harm.
            places.push(
                node.parent
                    .map_or(Affine3A::IDENTITY, |parent| places[parent] * local.matrix(false)),
            );
        }
        let matrices = |(mesh, geometry, joints): &Skin| {
            let back = Some(places[*mesh])
                .filter(|place| *place != Affine3A::IDENTITY)
                .map(|place| place.inverse());
            let binds = geometry
                .deformation()
                .into_iter()
                .flat_map(|deformation| &deformation.joints);
            let joints = joints
                .iter()
                .zip(binds)
                .map(|(joint, (_, bind))| places[*joint] * *bind);
            (
                self.nodes[*mesh].id,
                joints.map(|joint| back.map_or(joint, |back| back * joint)).collect(),
            )
        };
        self.skins.iter().map(matrices).collect()
    }

    /// Where its entities are in the scene at a time of a clip, or without one at rest. Each comes after its parent.
    pub fn places(&self, world: &World, clip: Option<&AssetPath>, time: f32) -> Vec<(Id, Affine3A)> {
        let mut pose = self.rest(world);
        let above = self.above(world);
        let mut places = Vec::<(Id, Affine3A)>::new();
        self.sample(
            clip.and_then(|clip| self.clip_index(world.assets(), clip)),
            time,
            &mut pose,
        );
        self.constrain(&mut pose, world);
        for (node, local) in self.nodes.iter().zip(&pose.locals) {
            places.push((
                node.id,
                node.parent.map_or(above, |parent| places[parent].1) * local.matrix(self.flat),
            ));
        }
        places
    }

    /// From the space of the root's parent to the scene.
    pub(super) fn above(&self, world: &World) -> Affine3A {
        world
            .scene()
            .place(world.scene().get(self.root()).and_then(|root| root.parent))
    }

    /// From a node's own space to that of the root's parent.
    pub(super) fn place(&self, pose: &Pose, node: Option<usize>) -> Affine3A {
        let lineage = std::iter::successors(node, |node| self.nodes[*node].parent);
        lineage.fold(Affine3A::IDENTITY, |below, node| {
            pose.locals[node].matrix(self.flat) * below
        })
    }
}
