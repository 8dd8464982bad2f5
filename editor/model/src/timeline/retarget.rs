//! Putting the motion of one skeleton on another, which may be flat.

use super::bone_map::matched;
use crate::Editor;
use crate::edits::skeleton::{bone_between, turn_of};
use backlot_document::components::{Animator, Bone, Reach, Transform, Transform3d};
use backlot_document::{Aabb, Animation, AssetPath, ComponentType, Entity, Id, Key, Scene, Track};
use backlot_sim::{Rig, World};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The pixels that a skeleton is high which is made for a motion.
const HEIGHT: f32 = 96.0;
const MOST_FRAMES: f32 = 100_000.0;

/// A clip, and the 3D prefab with the skeleton that it was made for.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    pub prefab: AssetPath,
    pub clip: AssetPath,
}

/// The plane of a motion that a 2D skeleton shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    Xy,
    Xz,
    Yz,
}

#[derive(Clone, Debug)]
pub struct Retargeting {
    pub motion: Motion,
    pub plane: Plane,
    /// Mirrors a 2D motion left to right.
    pub flip: bool,
    /// Leaves out where the motion travels, and keeps how it rises and sinks.
    pub in_place: bool,
    /// Each bone of the Timeline's skeleton, with the motion's that it follows. With none, a 2D skeleton is made.
    pub map: Vec<(Id, Option<usize>)>,
    /// The names of the motion's bones.
    pub bones: Vec<String>,
}

impl Retargeting {
    fn flat(&self, way: Vec3) -> Vec2 {
        let seen = match self.plane {
            Plane::Xy => vec2(way.x, -way.y),
            Plane::Xz => vec2(way.x, way.z),
            Plane::Yz => vec2(way.z, -way.y),
        };
        if self.flip { seen.with_x(-seen.x) } else { seen }
    }
}

fn bones_of(scene: &Scene, root: Id) -> Vec<&Arc<Entity>> {
    scene.figure(root).filter(|entity| entity.has::<Bone>()).collect()
}

fn tip(bone: &Entity) -> Vec3 {
    bone.get::<Bone>().map_or(Vec3::ZERO, |bone| bone.tip)
}

/// The skeleton that has the motion.
struct Source {
    world: World,
    rig: Rig,
    bones: Vec<Arc<Entity>>,
}

impl Source {
    fn of(editor: &Editor, motion: &Motion) -> Option<Self> {
        let world = World::new(editor.document(), &motion.prefab)?;
        let root = world.scene().properties.root?;
        Some(Self {
            rig: Rig::new(&world, root)?,
            bones: bones_of(world.scene(), root).into_iter().cloned().collect(),
            world,
        })
    }

    fn places(&self, clip: Option<&AssetPath>, time: f32) -> Vec<Affine3A> {
        let all = BTreeMap::from_iter(self.rig.places(&self.world, clip, time));
        self.bones
            .iter()
            .map(|bone| all.get(&bone.id).copied().unwrap_or_default())
            .collect()
    }
}

impl Editor {
    /// Those of the project's 3D prefabs that have bones.
    pub fn motions(&self) -> Vec<Motion> {
        let of = |(prefab, scene): (&AssetPath, &Arc<Scene>)| {
            let root = scene
                .get(scene.properties.root?)
                .filter(|root| scene.is_spatial() && scene.figure(root.id).any(|entity| entity.has::<Bone>()))?;
            let clips = self.document().clips_of(root.get::<Animator>()?).into_iter();
            Some(Vec::from_iter(clips.map(|clip| Motion {
                prefab: prefab.clone(),
                clip: clip.clone(),
            })))
        };
        self.document().scenes().filter_map(of).flatten().collect()
    }

    pub(crate) fn skeleton(&self) -> Vec<&Arc<Entity>> {
        self.scene()
            .zip(self.animator())
            .map(|(scene, root)| bones_of(scene, root.id))
            .unwrap_or_default()
    }

    /// With the bones matched by their names.
    pub fn retargeting(&self, motion: Motion) -> Retargeting {
        let bones = Vec::from_iter(
            Source::of(self, &motion)
                .into_iter()
                .flat_map(|source| source.bones)
                .map(|bone| bone.name.clone()),
        );
        let skeleton = self.skeleton();
        let found = matched(
            &Vec::from_iter(skeleton.iter().map(|bone| &*bone.name)),
            &Vec::from_iter(bones.iter().map(String::as_str)),
        );
        Retargeting {
            motion,
            plane: Plane::Yz,
            flip: false,
            in_place: true,
            map: skeleton.iter().map(|bone| bone.id).zip(found).collect(),
            bones,
        }
    }

    /// Gives the Timeline's skeleton a clip with the motion, as one undo step.
    pub fn retarget(&mut self, how: &Retargeting) {
        self.rest();
        let (Some(source), mut how) = (Source::of(self, &how.motion), how.clone()) else {
            return;
        };
        if how.map.is_empty() && !self.is_spatial() {
            how.map = self.preview_flat_skeleton(&source, &how);
        }
        let clip = self.retargeted(&source, &how);
        let label = format!("Add the motion {}", clip.as_ref().map_or("", |clip| &clip.name));
        clip.and_then(|clip| self.preview_new_clip(Some(clip), false));
        self.preview(
            self.autoplaying()
                .filter(|_| self.machine().is_none())
                .unwrap_or_default(),
        );
        self.commit(label);
    }

    /// One like the motion's first frame, in the middle of the view. Returns its map.
    fn preview_flat_skeleton(&mut self, source: &Source, how: &Retargeting) -> Vec<(Id, Option<usize>)> {
        let (root, places) = (self.ids.fresh(), source.places(Some(&how.motion.clip), 0.0));
        let ends = Vec::from_iter(
            source
                .bones
                .iter()
                .zip(places)
                .map(|(bone, place)| [Vec3::ZERO, tip(bone)].map(|end| place.transform_point3(end))),
        );
        let (all, centre) = (
            Aabb::around(ends.concat()).unwrap_or_default(),
            self.eye().centre.round(),
        );
        let name = self.free_entity_name("Skeleton");
        let mut scratch = Scene::new("");
        scratch.push(
            None,
            Entity::new(root, name)
                .with(Transform::at(centre))
                .with(Animator::default()),
        );
        for (bone, ends) in source.bones.iter().zip(ends) {
            let parent = source
                .bones
                .iter()
                .find(|above| Some(above.id) == bone.parent)
                .map_or(root, |above| root.named(&above.name));
            let ends =
                ends.map(|end| centre + how.flat(end - all.centre()) * HEIGHT / all.size().max_element().max(1e-6));
            let bone = bone_between(&scratch, Entity::new(root.named(&bone.name), &bone.name), parent, ends);
            scratch.push(Some(parent), bone);
        }
        self.preview(self.put(scratch.branch(root).map(|entity| {
            if entity.id == root {
                self.at_home(Entity::clone(entity))
            } else {
                Entity::clone(entity)
            }
        })));
        self.select([root]);
        source
            .bones
            .iter()
            .enumerate()
            .map(|(at, bone)| (root.named(&bone.name), Some(at)))
            .collect()
    }

    /// Each bone comes to point as its counterpart does, so the two rigs need not rest alike. The topmost moves too.
    fn retargeted(&self, source: &Source, how: &Retargeting) -> Option<Animation> {
        let (scene, root, old) = (
            self.scene()?,
            self.animator()?.id,
            self.document().clip(&how.motion.clip)?,
        );
        let (flat, back, rest) = (
            !scene.is_spatial(),
            scene.place(Some(root)).inverse(),
            source.places(None, 0.0),
        );
        let relative_place = |id: Id| back * scene.place(Some(id));
        let map = BTreeMap::from_iter(
            how.map
                .iter()
                .filter_map(|(id, at)| Some((*id, at.filter(|at| *at < rest.len())?))),
        );
        let way = |places: &[Affine3A], at: usize| places[at].transform_vector3(tip(&source.bones[at]));
        let lengths = map.iter().filter_map(|(id, at)| {
            Some(vec2(
                relative_place(*id).transform_vector3(tip(scene.get(*id)?)).length(),
                way(&rest, *at).length(),
            ))
        });
        let (lengths, top) = (
            lengths.sum::<Vec2>(),
            scene.figure(root).skip(1).find(|bone| map.contains_key(&bone.id))?,
        );
        let (component, start) = (
            if flat { Transform::NAME } else { Transform3d::NAME },
            source.places(Some(&how.motion.clip), 0.0)[map[&top.id]].translation,
        );
        let track = |name: &str, field, widths: [usize; 2]| Track {
            width: widths[usize::from(flat)],
            ..Track::new(name, component, field)
        };
        let figure = Vec::from_iter(scene.figure(root).skip(1).map(|entity| {
            (
                entity,
                turn_of(&relative_place(entity.id), flat),
                turn_of(&scene.own_place(entity), flat),
            )
        }));
        let (mut moves, mut turns) = (track(top.track_name(), "position", [3, 2]), BTreeMap::new());
        let frames = (old.length * old.rate as f32).round().clamp(1.0, MOST_FRAMES);
        for time in (0..=frames as u32).map(|frame| old.length * frame as f32 / frames) {
            let (places, mut posed) = (source.places(Some(&how.motion.clip), time), BTreeMap::new());
            for (entity, placed, local) in &figure {
                let above: Quat = entity
                    .parent
                    .and_then(|parent| posed.get(&parent).copied())
                    .unwrap_or_default();
                let pointing = (*placed * tip(entity)).try_normalize();
                let turned = map.get(&entity.id).and_then(|&at| match flat {
                    // A bone that points at the viewer has no angle to go by.
                    true => Some(how.flat(way(&places, at)))
                        .filter(|seen| seen.length() > 0.15 * way(&rest, at).length())
                        .and_then(|seen| Some(Quat::from_rotation_z(pointing?.truncate().angle_to(seen)) * *placed)),
                    false => {
                        let aligned = pointing
                            .zip(way(&rest, at).try_normalize())
                            .map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to));
                        Some(turn_of(&places[at], false) * turn_of(&rest[at], false).inverse() * aligned * *placed)
                    }
                });
                posed.insert(entity.id, turned.unwrap_or(above * *local));
                let Some(turn) = turned.map(|turned| (above.inverse() * turned).normalize()) else {
                    continue;
                };
                let keys = &mut turns
                    .entry(entity.id)
                    .or_insert_with(|| track(entity.track_name(), "rotation", [4, 1]))
                    .keys;
                let last = keys
                    .last()
                    .map_or(Vec4::X * entity.transform().rotation, |key| key.value.numbers);
                let numbers = match flat {
                    true => {
                        Vec4::X
                            * ((last.x
                                + Vec2::from_angle(last.x.to_radians())
                                    .angle_to((turn * Vec3::X).truncate())
                                    .to_degrees())
                                * 100.0)
                                .round()
                            / 100.0
                    }
                    false => (Vec4::from(turn) * 1e6).round() / 1e6 * last.dot(turn.into()).signum(),
                };
                keys.push(Key::new(time, numbers));
            }
            let gone = Vec3::from(places[map[&top.id]].translation - start) * lengths.x / lengths.y.max(1e-9);
            let gone =
                if flat { how.flat(gone).extend(0.0) } else { gone } * if how.in_place { Vec3::Y } else { Vec3::ONE };
            let position = relative_place(top.parent?)
                .inverse()
                .transform_point3(Vec3::from(relative_place(top.id).translation) + gone);
            moves.keys.extend(
                position
                    .is_finite()
                    .then(|| Key::new(time, (position.extend(0.0) * 1e4).round() / 1e4)),
            );
        }
        let tracks = [moves]
            .into_iter()
            .chain(figure.iter().filter_map(|(entity, ..)| turns.remove(&entity.id)));
        // A constraint would pin a limb that the motion moves.
        let pinned = figure
            .iter()
            .filter(|(entity, ..)| entity.has::<Reach>() && map.contains_key(&entity.id));
        let freed = pinned.map(|(entity, ..)| Track {
            width: 1,
            keys: vec![Key::new(0.0, Vec4::ZERO)],
            ..Track::new(entity.track_name(), Reach::NAME, "weight")
        });
        Some(Animation {
            tracks: tracks.chain(freed).map(Arc::new).collect(),
            ..Animation::clone(old)
        })
    }
}
