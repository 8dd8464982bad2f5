//! Gives the parts of an instance the parents that its overrides ask for, as far as they then still make a tree.

use crate::base::Id;
use crate::scene::Entity;
use std::collections::HashMap;
use std::iter::successors;

/// An override of a parent, with the ids that the instance has.
pub(super) struct Move {
    pub part: Id,
    pub parent: Id,
    pub override_index: usize,
}

/// `parts` are a tree under `instance`, each after its parent, and they stay so. Returns the moves that cannot be made: the
/// parent is gone, or a changed prefab or a merge has brought it under the part.
pub(super) fn arrange(instance: Id, parts: &mut [Entity], moves: Vec<Move>) -> Vec<Move> {
    if moves.is_empty() {
        return Vec::new();
    }
    let unmoved: HashMap<Id, Id> = parts
        .iter()
        .map(|part| (part.id, part.parent.unwrap_or(instance)))
        .collect();
    let (mut made, mut refused): (Vec<Move>, Vec<Move>) = moves
        .into_iter()
        .partition(|wanted| wanted.parent == instance || unmoved.contains_key(&wanted.parent));

    // Which move of a circle gives way must not depend on how the prefab is arranged.
    made.sort_by_key(|wanted| wanted.override_index);

    // All are made first, since two that swap a parent with its child are sound only together.
    let mut parents = unmoved.clone();
    parents.extend(made.iter().map(|wanted| (wanted.part, wanted.parent)));
    while let Some(index) = made.iter().position(|wanted| is_above_itself(&parents, wanted.part)) {
        let undone = made.remove(index);
        parents.insert(undone.part, unmoved[&undone.part]);
        refused.push(undone);
    }

    for part in parts.iter_mut() {
        part.set_parent(parents.get(&part.id).copied());
    }
    parts.sort_by_cached_key(|part| ancestors(&parents, part.id).count());
    refused
}

/// It ends even in a circle.
fn ancestors(parents: &HashMap<Id, Id>, part: Id) -> impl Iterator<Item = Id> {
    successors(parents.get(&part), |above| parents.get(*above))
        .copied()
        .take(parents.len())
}

fn is_above_itself(parents: &HashMap<Id, Id>, part: Id) -> bool {
    ancestors(parents, part).any(|above| above == part)
}
