//! Mends the tree of a merged scene, where each side's changes were sound by themselves.

use super::values::{Merger, Three, set};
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

/// An entity whose parents lead back to it, and which is not where we have it.
fn in_a_circle(merged: &BTreeMap<String, Value>, ours: &Entities) -> Option<String> {
    let is_moved = |id: &&String| {
        ours.get(id.as_str())
            .is_some_and(|entity| entity["parent"] != merged[*id]["parent"])
    };
    let circles = |id: &&String| {
        let (mut seen, parent) = (HashSet::new(), |id: &&str| merged.get(*id)?["parent"].as_str());
        std::iter::successors(parent(&id.as_str()), parent)
            .take_while(|above| seen.insert(*above))
            .any(|above| above == *id)
    };
    merged.keys().filter(is_moved).find(circles).cloned()
}

impl Merger {
    pub(super) fn mend_tree(&mut self, scene: &mut Value, three: Three) {
        let [_, ours, theirs] = three.map(by_id);
        let all = if let Value::Array(all) = scene["entities"].take() {
            all
        } else {
            Vec::new()
        };
        let mut merged = BTreeMap::from_iter(
            all.into_iter()
                .filter_map(|entity| Some((entity["id"].as_str()?.to_owned(), entity))),
        );
        loop {
            // One side deleted it, and the other put something under it, or changed that.
            let parents = merged.values().filter_map(|entity| entity["parent"].as_str());
            let lost = Entities::from_iter(parents.filter(|id| !merged.contains_key(*id)).filter_map(|id| {
                ours.get_key_value(id)
                    .or(theirs.get_key_value(id))
                    .map(|(id, entity)| (*id, *entity))
            }));
            for (id, entity) in &lost {
                let [mine, theirs] = [&ours, &theirs].map(|side| side.contains_key(id).then_some(Value::Bool(true)));
                self.conflict(&["entities", id], mine, theirs);
                merged.insert((*id).to_owned(), (*entity).clone());
            }
            if !lost.is_empty() {
                continue;
            }
            let Some((id, entity)) =
                in_a_circle(&merged, &ours).and_then(|id| Some((id.clone(), merged.get_mut(&id)?)))
            else {
                break;
            };
            // Their place for it is counted from their parent.
            for at in [
                &["parent"][..],
                &["components", "Transform"],
                &["components", "Transform3d"],
            ] {
                let [mine, now] =
                    [ours[id.as_str()], entity].map(|version| version.pointer(&format!("/{}", at.join("/"))).cloned());
                if mine != now {
                    self.conflict(&[&["entities", &id], at].concat(), mine.clone(), now);
                    set(
                        entity,
                        "",
                        &Vec::from_iter(at.iter().map(|step| (*step).to_owned())),
                        mine,
                    );
                }
            }
        }
        scene["entities"] = merged.into_values().collect();
    }
}
