//! How values become keys: by the diamond beside a field, and by any edit of a posed entity.

use crate::Editor;
use backlot_document::components::{Animator, Bone, Reach, TrackName, Transform, Transform3d};
use backlot_document::{Animation, Asset, ComponentType, Entity, FieldKind, Patch, Track};
use serde_json::Value;
use std::sync::Arc;

/// What the diamond beside a field shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyMark {
    Plain,
    /// It has keys, at other times.
    Tracked,
    Keyed,
}

fn is_transform(component: &str) -> bool {
    component == Transform::NAME || component == Transform3d::NAME
}

fn is_for(track: &Track, target: &str, (component, field): (&str, &str)) -> bool {
    (&*track.target, &*track.component, &*track.field) == (target, component, field)
}

impl Editor {
    /// The name that tracks know an entity by, if the Timeline's Animator can move it.
    pub(crate) fn target_of<'a>(&self, entity: &'a Entity) -> Option<&'a str> {
        let (scene, root) = (self.scene()?, self.animator()?.id);
        let above = || scene.animator_of(entity.parent?).map(|above| above.id);
        if entity.id == root {
            Some("")
        } else {
            (above() == Some(root)).then_some(entity.track_name())
        }
    }

    /// Of the first selected entity. `None` if the field cannot be keyed just now.
    pub fn key_mark(&self, component: &str, field: &str) -> Option<KeyMark> {
        let entity = self.selected().next().filter(|_| self.play.is_none())?;
        let track = self.clip().zip(self.target_of(entity)).and_then(|((_, clip), target)| {
            clip.tracks
                .iter()
                .find(|track| is_for(track, target, (component, field)))
        });
        Some(track.map_or(KeyMark::Plain, |track| {
            if track.key_at(self.timeline.time).is_some() {
                KeyMark::Keyed
            } else {
                KeyMark::Tracked
            }
        }))
    }

    /// Keys a field of the selection at the playhead, or takes that key away.
    pub fn toggle_key(&mut self, component: &str, field: &str) {
        if self.key_mark(component, field) != Some(KeyMark::Keyed) {
            self.key_fields(|_, _| vec![(component.into(), field.into())]);
            return self.commit(self.label("Key"));
        }
        let (time, targets) = (
            self.timeline.time,
            Vec::from_iter(
                self.selected()
                    .filter_map(|entity| self.target_of(entity))
                    .map(str::to_owned),
            ),
        );
        self.timeline.keys.clear();
        self.preview_clip(|clip| {
            for track in clip
                .tracks
                .iter_mut()
                .filter(|track| targets.iter().any(|target| is_for(track, target, (component, field))))
            {
                track.key_at(time).map(|at| Arc::make_mut(track).keys.remove(at));
            }
            clip.tracks.retain(|track| !track.keys.is_empty());
        });
        self.commit(self.label("Remove a key of"));
    }

    /// Keys the fields of the selection that have tracks; without any, a bone's rotation or else the position.
    pub(crate) fn set_key(&mut self) {
        let transform = if self.is_spatial() {
            Transform3d::NAME
        } else {
            Transform::NAME
        };
        self.key_fields(|entity, tracks| match tracks {
            [] => vec![(
                transform.into(),
                if entity.has::<Bone>() { "rotation" } else { "position" }.into(),
            )],
            _ => tracks
                .iter()
                .map(|track| (track.component.clone(), track.field.clone()))
                .collect(),
        });
        self.commit(self.label("Key"));
    }

    /// `fields` chooses them for each selected entity, given its tracks. The first key brings an Animator and a clip. A gesture is
    /// then open.
    pub(super) fn key_fields(&mut self, fields: impl Fn(&Entity, &[&Arc<Track>]) -> Vec<(String, String)>) {
        if self.selected().all(|entity| self.target_of(entity).is_none()) || self.clip().is_none() {
            self.preview_new_clip(None, true);
        }
        self.pose();
        let Some((path, mut clip)) = self.clip().map(|(path, clip)| (path, Animation::clone(clip))) else {
            return self.cancel();
        };
        let mut entities = Vec::new();
        for (shown, mut stored) in self
            .selected()
            .filter_map(|shown| Some((shown, Entity::clone(self.world()?.at_rest(shown.id)?))))
        {
            let Some(target) = self.target_of(shown) else { continue };
            for (component, field) in fields(
                shown,
                &Vec::from_iter(clip.tracks.iter().filter(|track| track.target == target)),
            ) {
                self.key(&mut clip, &mut stored, shown, (&component, &field));
            }
            entities.extend(
                self.world()
                    .filter(|world| world.at_rest(shown.id).is_some_and(|old| **old != stored))
                    .map(|_| stored),
            );
        }
        let patches = self
            .put_stored(entities)
            .into_iter()
            .chain([Patch::put_asset(path, Asset::Clip(Arc::new(clip)))])
            .collect();
        self.timeline.keys.clear();
        self.preview(patches);
    }

    /// Keys the value that `shown` has. `stored` is the entity at rest, which gets a name of its own if it needs one.
    fn key(
        &self,
        clip: &mut Animation,
        stored: &mut Entity,
        shown: &Entity,
        address @ (component, field): (&str, &str),
    ) -> Option<()> {
        let (scene, registry, time) = (self.scene()?, self.document().registry(), self.timeline.time);
        let (descriptor, kind, root) = (
            registry.get(component)?,
            &registry.field(component, field)?.kind,
            self.animator()?.id,
        );
        let value = |entity: &Entity| Some(descriptor.complete(entity.component(component)?.to_value())[field].take());
        let (new, rest) = (value(shown)?, value(stored)?);
        let id = stored.id;
        let is_taken = |name: &str| name.is_empty() || scene.cast(root).get(name).is_some_and(|first| first.id != id);
        if stored.id != root && is_taken(stored.track_name()) {
            stored.remove(TrackName::NAME);
            stored.name = Some(scene.get(stored.id)?.name.clone())
                .filter(|name| !is_taken(name))
                .unwrap_or_else(|| self.free_entity_name(&stored.name));
        }
        let listed = matches!(kind, FieldKind::List(item) if matches!(**item, FieldKind::Number { .. }));
        let (target, items) = (
            self.target_of(stored)?,
            if listed {
                (0..kind.items(&new).len()).map(Some).collect()
            } else {
                vec![None]
            },
        );
        for item in items {
            let known = clip
                .tracks
                .iter()
                .position(|track| is_for(track, target, address) && track.item == item);
            clip.tracks.extend(known.is_none().then(|| {
                Arc::new(Track {
                    item,
                    ..Track::new(target, component, field)
                })
            }));
            let track = Arc::make_mut(match known {
                Some(at) => &mut clip.tracks[at],
                None => clip.tracks.last_mut()?,
            });
            let shift = |(value, rest): (&Value, &Value)| {
                ((value.as_f64().unwrap_or_default() - rest.as_f64().unwrap_or_default()) * 1e4).round() / 1e4
            };
            let [rest, new] = [&rest, &new].map(|value| {
                match value.as_array().zip(rest.as_array()).filter(|_| track.is_relative()) {
                    Some((parts, rest)) => parts.iter().zip(rest).map(shift).collect(),
                    None => value.clone(),
                }
            });
            // Otherwise the first change would hold all through the clip.
            if known.is_none() && new != rest {
                track.set(0.0, kind, &rest);
            }
            track.set(time, kind, &new);
        }
        clip.length = clip.length.max(time);
        Some(())
    }

    /// Whether the Timeline's clip moves, turns or scales it.
    pub(crate) fn is_moved_by_keys(&self, entity: &Entity) -> bool {
        self.clip()
            .zip(self.target_of(entity))
            .is_some_and(|((_, clip), target)| {
                clip.tracks
                    .iter()
                    .any(|track| track.target == target && is_transform(&track.component))
            })
    }

    /// Whether it is a bone, or what one reaches for.
    pub(crate) fn is_poseable(&self, entity: &Entity) -> bool {
        let aims = |bone: &Arc<Entity>| {
            bone.get::<Reach>()
                .is_some_and(|reach| [reach.target, reach.pole].contains(&Some(entity.id)))
        };
        entity.has::<Bone>()
            || self
                .scene()
                .zip(self.animator())
                .is_some_and(|(scene, root)| scene.figure(root.id).any(aims))
    }

    /// What changes to a posed stage come to. A value that has a track is keyed, as a bone's transform is and under auto-key
    /// any; the others go onto the entity at rest.
    pub(crate) fn put_posed(&self, entities: impl IntoIterator<Item = Entity>) -> Vec<Patch> {
        let Some((world, (path, old))) = self.world().zip(self.clip()) else {
            return Vec::new();
        };
        let (mut clip, mut keyed, mut all) = (Animation::clone(old), false, Vec::new());
        for new in entities {
            let both = world.scene().get(new.id).zip(world.at_rest(new.id));
            let target = both.and_then(|(shown, _)| self.target_of(shown));
            let Some((shown, rest)) = both.filter(|(shown, rest)| target.is_some() || !Arc::ptr_eq(shown, rest)) else {
                all.push(new);
                continue;
            };
            let (mut stored, mut fields) = (new.clone(), Vec::new());
            for (component, seen) in new
                .components()
                .iter()
                .filter_map(|component| Some((component, shown.component(component.name())?)))
            {
                let name = component.name();
                rest.component(name)
                    .into_iter()
                    .for_each(|placed| stored.insert(placed.clone()));
                let (Value::Object(values), seen) = (
                    if component == seen {
                        continue;
                    } else {
                        component.to_value()
                    },
                    seen.to_value(),
                ) else {
                    continue;
                };
                for (field, value) in values.into_iter().filter(|(field, value)| seen[field] != *value) {
                    let tracked = target
                        .is_some_and(|target| clip.tracks.iter().any(|track| is_for(track, target, (name, &field))));
                    let can = new.parent == shown.parent
                        && target.is_some()
 // The editor itself sets an Animator's clips and states.
 && (tracked || name != Animator::NAME || field == "speed")
                        && self.document().registry().field(name, &field).is_some();
                    match can && (tracked || self.timeline.auto_key || (is_transform(name) && self.is_poseable(shown)))
                    {
                        true => fields.push((name, field)),
                        false => drop(stored.set_field(name, &field, value)),
                    }
                }
            }
            fields.iter().for_each(|(component, field)| {
                keyed |= self.key(&mut clip, &mut stored, &new, (component, field)).is_some()
            });
            all.extend((stored != **rest).then_some(stored));
        }
        self.put_stored(all)
            .into_iter()
            .chain(keyed.then(|| Patch::put_asset(path, Asset::Clip(Arc::new(clip)))))
            .collect()
    }
}
