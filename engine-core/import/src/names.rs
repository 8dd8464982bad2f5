//! Unique names for the parts of a file, which may leave them out or repeat them.

use std::collections::{HashMap, HashSet};

/// Gives out names that are neither empty nor taken.
#[derive(Default)]
pub(crate) struct Names(HashSet<String>);

impl Names {
    /// `index` tells it from others of that name.
    pub(crate) fn claim(&mut self, wanted: Option<&str>, otherwise: &str, index: usize) -> String {
        let wanted = name_or(wanted, otherwise);
        let mut name = wanted.to_owned();
        let mut number = index;
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{wanted} {number}");
        }
        name
    }
}

/// A node of a model, as its file names it.
pub(crate) struct NamedNode<'a> {
    pub name: &'a str,
    /// Its place in the same list.
    pub parent: Option<usize>,
    pub is_bone: bool,
}

/// Of the name that tells a node from its namesakes.
const MOST_LETTERS: usize = 40;

pub(crate) fn has_namesakes<'a>(names: impl IntoIterator<Item = &'a str>) -> bool {
    let mut seen = HashSet::new();
    !names.into_iter().all(|name| seen.insert(name))
}

/// A name for each node that no other has, and that does not depend on their order, since ids, tracks and parts go by it.
///
/// Of several with one name, a bone keeps it, or else the one nearest to the top. The others are told apart by what they
/// lie under, as "Wheel (Cart)" is. Only those that this leaves alike are numbered.
pub(crate) fn names_by_path(nodes: &[NamedNode]) -> Vec<String> {
    let order = alphabetical_tree(nodes);
    let mut keepers = HashMap::<&str, Visit>::new();
    let rank = |visit: &Visit| (!nodes[visit.node].is_bone, visit.depth);
    for visit in &order {
        let keeper = keepers.entry(nodes[visit.node].name).or_insert(*visit);
        if rank(visit) < rank(keeper) {
            *keeper = *visit;
        }
    }
    let mut taken = Names(keepers.keys().map(|name| (*name).to_owned()).collect());
    let mut counts = HashMap::<String, usize>::new();
    let mut names = vec![String::new(); nodes.len()];
    // For each node, the nearest one at or above it that keeps its name.
    let mut landmarks = vec![None; nodes.len()];
    for visit in order {
        let node = &nodes[visit.node];
        if keepers[node.name].node == visit.node {
            node.name.clone_into(&mut names[visit.node]);
            landmarks[visit.node] = Some(node.name);
            continue;
        }
        landmarks[visit.node] = node.parent.and_then(|parent| *landmarks.get(parent)?);
        let wanted = match landmarks[visit.node] {
            Some(above) => format!(
                "{} ({})",
                node.name,
                String::from_iter(above.chars().take(MOST_LETTERS))
            ),
            None => node.name.to_owned(),
        };
        let earlier = counts.entry(wanted.clone()).or_default();
        names[visit.node] = taken.claim(Some(&wanted), "", (*earlier).max(1));
        *earlier += 1;
    }
    names
}

#[derive(Clone, Copy)]
struct Visit {
    node: usize,
    depth: usize,
}

/// Each node before its children, and siblings by their names. Those that are their own ancestors come last.
fn alphabetical_tree(nodes: &[NamedNode]) -> Vec<Visit> {
    let mut sorted = Vec::from_iter(0..nodes.len());
    sorted.sort_by_key(|node| nodes[*node].name);
    let mut children = HashMap::<Option<usize>, Vec<usize>>::new();
    for node in sorted.into_iter().rev() {
        children.entry(nodes[node].parent).or_default().push(node);
    }
    let mut under = |parent, depth| {
        let listed = children.remove(&parent).unwrap_or_default();
        listed.into_iter().map(move |node| Visit { node, depth })
    };
    let mut order = Vec::new();
    let mut stack: Vec<_> = under(None, 0).collect();
    while let Some(visit) = stack.pop() {
        order.push(visit);
        stack.extend(under(Some(visit.node), visit.depth + 1));
    }
    let mut strays: Vec<_> = children.into_values().flatten().collect();
    strays.sort_unstable();
    order.extend(strays.into_iter().map(|node| Visit {
        node,
        depth: usize::MAX,
    }));
    order
}

/// `name` without the spaces around it, unless that leaves nothing.
pub(crate) fn name_or<'a>(name: Option<&'a str>, otherwise: &'a str) -> &'a str {
    name.map(str::trim).filter(|name| !name.is_empty()).unwrap_or(otherwise)
}
