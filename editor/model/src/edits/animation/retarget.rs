//! Putting the motion of one skeleton on another, which may be flat.

use super::bone_map::matched;
use super::clips;
use super::skeleton::{bone_between, turn_of};
use crate::editor::{Editor, posing};
use crate::edits::placement;
use crate::viewport::{figures, framing};
use backlot_document::components::{Animator, Bone, Reach, Transform, Transform3d};
use backlot_document::{Aabb, Animation, AssetPath, ComponentType, Entity, Id, Key, Scene, Track};
use backlot_world::{Rig, World};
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

fn tip(bone: &Entity) -> Vec3 {
    bone.get::<Bone>().map_or(Vec3::ZERO, |bone| bone.tip)
}

/// The skeleton that has the motion.
struct Source {
    pub(crate) world: World,
    pub(crate) rig: Rig,
    pub(crate) bones: Vec<Arc<Entity>>,
}

impl Source {
    fn of(editor: &Editor, motion: &Motion) -> Option<Self> {
        let world = World::new(editor.document(), &motion.prefab)?;
        let root = world.scene().properties.root?;
        Some(Self {
            rig: Rig::new(&world, root)?,
            bones: figures::bones_of(world.scene(), root).into_iter().cloned().collect(),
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

/// Those of the project's 3D prefabs that have bones.
pub fn available_motions(editor: &Editor) -> Vec<Motion> {
    let of = |(prefab, scene): (&AssetPath, &Arc<Scene>)| {
        let root = scene
            .get(scene.properties.root?)
            .filter(|root| scene.is_spatial() && scene.figure(root.id).any(|entity| entity.has::<Bone>()))?;
        let clips = editor.document().clips_of(root.get::<Animator>()?).into_iter();
        Some(
            clips
                .map(|clip| Motion {
                    prefab: prefab.clone(),
                    clip: clip.clone(),
                })
                .collect::<Vec<_>>(),
        )
    };
    editor.document().scenes().filter_map(of).flatten().collect()
}

/// With the bones matched by their names.
pub fn retargeting(editor: &Editor, motion: Motion) -> Retargeting {
    let bones: Vec<_> = Source::of(editor, &motion)
        .into_iter()
        .flat_map(|source| source.bones)
        .map(|bone| bone.name.clone())
        .collect();
    let skeleton = figures::figure_bones(editor);
    let found = matched(
        &skeleton.iter().map(|bone| &*bone.name).collect::<Vec<_>>(),
        &bones.iter().map(String::as_str).collect::<Vec<_>>(),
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
pub fn retarget(editor: &mut Editor, how: &Retargeting) {
    posing::unpose(editor);
    let Some(source) = Source::of(editor, &how.motion) else {
        return;
    };
    let mut how = how.clone();
    if how.map.is_empty() && !editor.is_spatial() {
        how.map = preview_flat_skeleton(editor, &source, &how);
    }
    let clip = retargeted_clip(editor, &source, &how);
    let label = format!("Add the motion {}", clip.as_ref().map_or("", |clip| &clip.name));
    if clip.is_some() {
        clips::preview_new_clip(editor, clip, false);
    }
    if clips::machine(editor).is_none() {
        editor.preview(clips::autoplay_clip(editor));
    }
    editor.commit(label);
}

/// One like the motion's first frame, in the middle of the view. Returns its map.
fn preview_flat_skeleton(editor: &mut Editor, source: &Source, how: &Retargeting) -> Vec<(Id, Option<usize>)> {
    let root = editor.fresh_id();
    let places = source.places(Some(&how.motion.clip), 0.0);
    let ends: Vec<_> = source
        .bones
        .iter()
        .zip(places)
        .map(|(bone, place)| [Vec3::ZERO, tip(bone)].map(|end| place.transform_point3(end)))
        .collect();
    let all = Aabb::around(ends.concat()).unwrap_or_default();
    let centre = framing::eye(editor).centre.round();
    let name = editor.free_entity_name("Skeleton");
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
        let ends = ends.map(|end| centre + how.flat(end - all.centre()) * HEIGHT / all.size().max_element().max(1e-6));
        let bone = bone_between(&scratch, Entity::new(root.named(&bone.name), &bone.name), parent, ends);
        scratch.push(Some(parent), bone);
    }
    editor.preview(editor.put(scratch.branch(root).map(|entity| {
        if entity.id == root {
            placement::under_default_parent(editor, Entity::clone(entity))
        } else {
            Entity::clone(entity)
        }
    })));
    editor.select([root]);
    source
        .bones
        .iter()
        .enumerate()
        .map(|(at, bone)| (root.named(&bone.name), Some(at)))
        .collect()
}

/// Each bone comes to point as its counterpart does, so the two rigs need not rest alike. The topmost moves too.
fn retargeted_clip(editor: &Editor, source: &Source, how: &Retargeting) -> Option<Animation> {
    let scene = editor.scene()?;
    let root = editor.animator()?.id;
    let old = editor.document().clip(&how.motion.clip)?;
    let flat = !scene.is_spatial();
    let back = scene.place(Some(root)).inverse();
    let rest = source.places(None, 0.0);
    let relative_place = |id: Id| back * scene.place(Some(id));
    let map: BTreeMap<Id, usize> = how
        .map
        .iter()
        .filter_map(|(id, at)| Some((*id, at.filter(|at| *at < rest.len())?)))
        .collect();
    let way = |places: &[Affine3A], at: usize| places[at].transform_vector3(tip(&source.bones[at]));
    let lengths = map.iter().filter_map(|(id, at)| {
        Some(vec2(
            relative_place(*id).transform_vector3(tip(scene.get(*id)?)).length(),
            way(&rest, *at).length(),
        ))
    });
    let lengths = lengths.sum::<Vec2>();
    let top = scene.figure(root).skip(1).find(|bone| map.contains_key(&bone.id))?;
    let component = if flat { Transform::NAME } else { Transform3d::NAME };
    let start = source.places(Some(&how.motion.clip), 0.0)[map[&top.id]].translation;
    let track = |name: &str, field, widths: [usize; 2]| Track {
        width: widths[usize::from(flat)],
        ..Track::new(name, component, field)
    };
    let figure: Vec<_> = scene
        .figure(root)
        .skip(1)
        .map(|entity| {
            (
                entity,
                turn_of(&relative_place(entity.id), flat),
                turn_of(&scene.own_place(entity), flat),
            )
        })
        .collect();
    let mut moves = track(top.track_name(), "position", [3, 2]);
    let mut turns = BTreeMap::new();
    let frames = (old.length * old.rate as f32).round().clamp(1.0, MOST_FRAMES);
    for time in (0..=frames as u32).map(|frame| old.length * frame as f32 / frames) {
        let places = source.places(Some(&how.motion.clip), time);
        let mut posed = BTreeMap::new();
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
            keys.push(Key::new(time, turn_numbers(turn, last, flat)));
        }
        let gone = Vec3::from(places[map[&top.id]].translation - start) * lengths.x / lengths.y.max(1e-9);
        let gone =
            if flat { how.flat(gone).extend(0.0) } else { gone } * if how.in_place { Vec3::Y } else { Vec3::ONE };
        let position = relative_place(top.parent?)
            .inverse()
            .transform_point3(Vec3::from(relative_place(top.id).translation) + gone);
        if position.is_finite() {
            moves
                .keys
                .push(Key::new(time, (position.extend(0.0) * 1e4).round() / 1e4));
        }
    }
    let tracks = [moves]
        .into_iter()
        .chain(figure.iter().filter_map(|(entity, ..)| turns.remove(&entity.id)));
    let pinned = figure
        .iter()
        .filter(|(entity, ..)| entity.has::<Reach>() && map.contains_key(&entity.id));
    let freed = pinned.map(|(entity, ..)| freeing_track(entity));
    Some(Animation {
        tracks: tracks.chain(freed).map(Arc::new).collect(),
        ..Animation::clone(old)
    })
}

/// The angle, in degrees, or the quaternion of a key that turns a bone, nearest to the `last` so that it takes the short way.
fn turn_numbers(turn: Quat, last: Vec4, flat: bool) -> Vec4 {
    if !flat {
        return (Vec4::from(turn) * 1e6).round() / 1e6 * last.dot(turn.into()).signum();
    }
    let further = Vec2::from_angle(last.x.to_radians()).angle_to((turn * Vec3::X).truncate());
    Vec4::X * ((last.x + further.to_degrees()) * 100.0).round() / 100.0
}

/// A constraint would pin a limb that the motion moves, so this track turns it off.
fn freeing_track(bone: &Entity) -> Track {
    Track {
        width: 1,
        keys: vec![Key::new(0.0, Vec4::ZERO)],
        ..Track::new(bone.track_name(), Reach::NAME, "weight")
    }
}
