//! Mends the tree of a merged scene, where each side's changes were sound by themselves.

use super::merger::{Merger, Three};
use super::values::set_at;
use crate::scene::Parent;
use serde_json::Value;
use std::collections::{BTreeMap, HashSet};

type Entities<'a> = BTreeMap<&'a str, &'a Value>;

fn by_id(scene: Option<&Value>) -> Entities<'_> {
    let all = scene
        .and_then(|scene| scene["entities"].as_array())
        .into_iter()
        .flatten();
    all.filter_map(|entity| Some((entity["id"].as_str()?, entity)))
        .collect()
}

pub(super) fn mend_tree(merger: &mut Merger, scene: &mut Value, three: Three) {
    let [_, ours, theirs] = three.map(by_id);
    let mut merged = BTreeMap::new();
    if let Value::Array(entities) = scene["entities"].take() {
        for entity in entities {
            if let Some(id) = entity["id"].as_str() {
                merged.insert(id.to_owned(), entity);
            }
        }
    }
    follow_unpacked_parts(&mut merged);
    loop {
        if restore_parents(merger, &mut merged, &ours, &theirs) {
            continue;
        }
        let Some(id) = moved_into_a_circle(&merged, &ours) else {
            break;
        };
        let Some(entity) = merged.get_mut(&id) else { break };
        move_back(merger, &id, entity, ours[id.as_str()]);
    }
    scene["entities"] = merged.into_values().collect();
}

/// The entity that is its parent, or the instance that has the part which is.
fn parent_of(entity: &Value) -> Option<&str> {
    entity["parent"].as_str()?.split('/').next()
}

/// What one side has put under a part stays under it when the other has unpacked the instance.
fn follow_unpacked_parts(merged: &mut BTreeMap<String, Value>) {
    let mut followers = Vec::new();
    for (id, entity) in &*merged {
        if let Some(parent) = Parent::in_file(entity)
            && let Some(part) = parent.part
        {
            let unpacked = parent.entity.part(part).to_string();
            if merged.contains_key(&unpacked) {
                followers.push((id.clone(), unpacked));
            }
        }
    }
    for (id, unpacked) in followers {
        if let Some(entity) = merged.get_mut(&id) {
            entity["parent"] = unpacked.into();
        }
    }
}

/// Brings back what one side deleted while the other put something under it, or changed that. Returns whether there
/// was any.
fn restore_parents(
    merger: &mut Merger,
    merged: &mut BTreeMap<String, Value>,
    ours: &Entities,
    theirs: &Entities,
) -> bool {
    let mut lost = Entities::new();
    for parent in merged.values().filter_map(parent_of) {
        if !merged.contains_key(parent)
            && let Some((id, entity)) = ours.get_key_value(parent).or(theirs.get_key_value(parent))
        {
            lost.insert(id, entity);
        }
    }
    for (&id, &entity) in &lost {
        let kept_by = |side: &Entities| side.contains_key(id).then_some(Value::Bool(true));
        merger.conflict(&["entities", id], kept_by(ours), kept_by(theirs));
        merged.insert(id.to_owned(), entity.clone());
    }
    !lost.is_empty()
}

/// An entity whose parents lead back to it, and which is not where we have it.
fn moved_into_a_circle(merged: &BTreeMap<String, Value>, ours: &Entities) -> Option<String> {
    for (id, entity) in merged {
        let is_moved = ours
            .get(id.as_str())
            .is_some_and(|ours| ours["parent"] != entity["parent"]);
        if is_moved && is_above_itself(merged, id) {
            return Some(id.clone());
        }
    }
    None
}

fn is_above_itself(merged: &BTreeMap<String, Value>, id: &str) -> bool {
    let mut seen = HashSet::new();
    let mut below = id;
    while let Some(parent) = merged.get(below).and_then(parent_of) {
        if parent == id {
            return true;
        }
        if !seen.insert(parent) {
            break;
        }
        below = parent;
    }
    false
}

/// Puts an entity where we have it. Their position for it is counted from their parent, so that goes too.
fn move_back(merger: &mut Merger, id: &str, entity: &mut Value, ours: &Value) {
    for steps in [
        &["parent"][..],
        &["components", "Transform"],
        &["components", "Transform3d"],
    ] {
        let pointer = format!("/{}", steps.join("/"));
        let mine = ours.pointer(&pointer).cloned();
        let now = entity.pointer(&pointer).cloned();
        if mine != now {
            merger.conflict(&[&["entities", id], steps].concat(), mine.clone(), now);
            let at: Vec<String> = steps.iter().map(|step| (*step).to_owned()).collect();
            set_at(entity, "", &at, mine).ok();
        }
    }
}
