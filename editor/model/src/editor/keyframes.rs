//! Turns changes to a posed entity into keys.

use super::Editor;
use backlot_document::components::{Animator, Bone, Reach, TrackName, Traits};
use backlot_document::{Animation, Asset, ComponentType, Entity, FieldKind, Patch, Track};
use serde_json::Value;
use std::sync::Arc;

fn is_transform(component: &str) -> bool {
    Traits::of(component).contains(Traits::TRANSFORM)
}

pub(crate) fn is_for(track: &Track, target: &str, component: &str, field: &str) -> bool {
    track.target == target && track.component == component && track.field == field
}

/// The name that tracks know an entity by, if the Timeline's Animator can move it.
pub(crate) fn target_of<'a>(editor: &Editor, entity: &'a Entity) -> Option<&'a str> {
    let scene = editor.scene()?;
    let root = editor.animator()?.id;
    let above = || scene.animator_of(entity.parent?).map(|above| above.id);
    if entity.id == root {
        Some("")
    } else {
        (above() == Some(root)).then_some(entity.track_name())
    }
}

/// Keys the value that `shown` has, and returns whether it could. `stored` is the entity at rest, which gets a name of its own if it
/// needs one.
pub(crate) fn key_value(
    editor: &Editor,
    clip: &mut Animation,
    stored: &mut Entity,
    shown: &Entity,
    component: &str,
    field: &str,
) -> bool {
    let registry = editor.document().registry();
    let (Some(descriptor), Some(known_field)) = (registry.get(component), registry.field(component, field)) else {
        return false;
    };
    let value = |entity: &Entity| Some(descriptor.complete(entity.component(component)?.to_value())[field].take());
    let (Some(new), Some(rest)) = (value(shown), value(stored)) else {
        return false;
    };
    name_for_tracks(editor, stored);
    let Some(target) = target_of(editor, stored) else {
        return false;
    };

    let kind = &known_field.kind;
    let time = editor.timeline.time;
    let has_a_track_per_item = matches!(kind, FieldKind::List(item) if matches!(**item, FieldKind::Number { .. }));
    let items = if has_a_track_per_item {
        (0..kind.items(&new).len()).map(Some).collect()
    } else {
        vec![None]
    };
    for item in items {
        let known = clip
            .tracks
            .iter()
            .position(|track| is_for(track, target, component, field) && track.item == item);
        let index = known.unwrap_or(clip.tracks.len());
        if known.is_none() {
            clip.tracks.push(Arc::new(Track {
                item,
                ..Track::new(target, component, field)
            }));
        }
        let track = Arc::make_mut(&mut clip.tracks[index]);
        let [first, now] = [&rest, &new].map(|value| as_keyed(track, value, &rest));
        // Otherwise the first change would hold all through the clip.
        if known.is_none() && now != first {
            track.set(0.0, kind, &first);
        }
        track.set(time, kind, &now);
    }
    clip.length = clip.length.max(time);
    true
}

/// Renames an entity if tracks would find another by its name.
fn name_for_tracks(editor: &Editor, entity: &mut Entity) {
    let (Some(scene), Some(root)) = (editor.scene(), editor.animator()) else {
        return;
    };
    let id = entity.id;
    let is_taken = |name: &str| name.is_empty() || scene.cast(root.id).get(name).is_some_and(|first| first.id != id);
    if id != root.id && is_taken(entity.track_name()) {
        entity.remove(TrackName::NAME);
        entity.name = match scene.get(id) {
            Some(shown) if !is_taken(&shown.name) => shown.name.clone(),
            _ => editor.free_entity_name(&entity.name),
        };
    }
}

/// A relative track holds how far a value is from that at rest.
fn as_keyed(track: &Track, value: &Value, rest: &Value) -> Value {
    let shift = |(part, rest): (&Value, &Value)| {
        ((part.as_f64().unwrap_or_default() - rest.as_f64().unwrap_or_default()) * 1e4).round() / 1e4
    };
    match (value.as_array(), rest.as_array()) {
        (Some(parts), Some(rest)) if track.is_relative() => parts.iter().zip(rest).map(shift).collect(),
        _ => value.clone(),
    }
}

/// Whether the Timeline's clip moves, turns or scales it.
pub(crate) fn is_moved_by_keys(editor: &Editor, entity: &Entity) -> bool {
    editor
        .clip()
        .zip(target_of(editor, entity))
        .is_some_and(|((_, clip), target)| {
            clip.tracks
                .iter()
                .any(|track| track.target == target && is_transform(&track.component))
        })
}

/// Whether it is a bone, or what one reaches for.
pub(crate) fn is_poseable(editor: &Editor, entity: &Entity) -> bool {
    let aims = |bone: &Arc<Entity>| {
        bone.get::<Reach>()
            .is_some_and(|reach| [reach.target, reach.pole].contains(&Some(entity.id)))
    };
    entity.has::<Bone>()
        || editor
            .scene()
            .zip(editor.animator())
            .is_some_and(|(scene, root)| scene.figure(root.id).any(aims))
}

/// What changes to a posed stage come to. A value that has a track is keyed, as a bone's transform is and under auto-key
/// any; the others go onto the entity at rest.
pub(super) fn put_posed(editor: &Editor, entities: impl IntoIterator<Item = Entity>) -> Vec<Patch> {
    let (Some(world), Some((path, old))) = (editor.world(), editor.clip()) else {
        return Vec::new();
    };
    let mut clip = Animation::clone(old);
    let mut has_keyed = false;
    let mut changed = Vec::new();
    for new in entities {
        let (Some(shown), Some(rest)) = (world.scene().get(new.id), world.at_rest(new.id)) else {
            changed.push(new);
            continue;
        };
        if target_of(editor, shown).is_none() && Arc::ptr_eq(shown, rest) {
            changed.push(new);
            continue;
        }
        let mut stored = new.clone();
        let mut to_key = Vec::new();
        for component in new.components() {
            let name = component.name();
            let Some(seen) = shown.component(name) else { continue };
            if let Some(placed) = rest.component(name) {
                stored.insert(placed.clone());
            }
            if component == seen {
                continue;
            }
            let Value::Object(values) = component.to_value() else {
                continue;
            };
            let seen = seen.to_value();
            for (field, value) in values.into_iter().filter(|(field, value)| seen[field] != *value) {
                if new.parent == shown.parent && takes_a_key(editor, &clip, shown, name, &field) {
                    to_key.push((name, field));
                } else {
                    stored.set_field(name, &field, value).ok();
                }
            }
        }
        for (component, field) in &to_key {
            has_keyed |= key_value(editor, &mut clip, &mut stored, &new, component, field);
        }
        if stored != **rest {
            changed.push(stored);
        }
    }
    let mut patches = editor.put_stored(changed);
    if has_keyed {
        patches.push(Patch::put_asset(path, Asset::Clip(Arc::new(clip))));
    }
    patches
}

/// Whether a change to a field of a posed entity becomes a key.
fn takes_a_key(editor: &Editor, clip: &Animation, entity: &Entity, component: &str, field: &str) -> bool {
    let Some(target) = target_of(editor, entity) else {
        return false;
    };
    if editor.document().registry().field(component, field).is_none() {
        return false;
    }
    if clip.tracks.iter().any(|track| is_for(track, target, component, field)) {
        return true;
    }
    // The editor itself sets an Animator's clips and states.
    if component == Animator::NAME && field != "speed" {
        return false;
    }
    editor.timeline.auto_key || (is_transform(component) && is_poseable(editor, entity))
}
