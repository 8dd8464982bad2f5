//! The names of a glTF file's nodes and meshes, which the format lets it repeat or leave out.

use crate::names::{NamedNode, Names, has_namesakes, name_or, names_by_path};
use std::collections::{HashMap, HashSet};

/// Nodes with the same key share a geometry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PartKey {
    mesh: usize,
    /// The node, if that poses the mesh in a way of its own.
    posed_by: Option<usize>,
}

impl PartKey {
    pub(super) fn of(node: &gltf::Node, mesh: &gltf::Mesh) -> Self {
        Self {
            mesh: mesh.index(),
            posed_by: (node.skin().is_some() || node.weights().is_some()).then_some(node.index()),
        }
    }
}

pub(super) fn joints(document: &gltf::Document) -> HashSet<usize> {
    let joints = document.skins().flat_map(|skin| skin.joints());
    joints.map(|joint| joint.index()).collect()
}

fn written_name<'a>(node: &gltf::Node<'a>) -> &'a str {
    let mesh = node.mesh().map(|mesh| name_or(mesh.name(), "Mesh"));
    let kind = mesh
        .or(node.light().and(Some("Light")))
        .or(node.camera().and(Some("Camera")));
    name_or(node.name(), kind.unwrap_or("Node"))
}

/// A name for each node, which no other has. Unless `by_path`, namesakes are numbered by their places in the file.
pub(super) fn node_names(document: &gltf::Document, by_path: bool) -> Vec<String> {
    if !by_path {
        let mut names = Names::default();
        let name = |node: gltf::Node| names.claim(Some(written_name(&node)), "", node.index());
        return document.nodes().map(name).collect();
    }
    let joints = joints(document);
    let named = |node| NamedNode {
        name: written_name(&node),
        parent: None,
        is_bone: joints.contains(&node.index()),
    };
    let mut nodes: Vec<_> = document.nodes().map(named).collect();
    for node in document.nodes() {
        for child in node.children() {
            nodes[child.index()].parent = Some(node.index());
        }
    }
    names_by_path(&nodes)
}

/// What each part is called in the file, by its mesh or else by the first node that has it.
fn written_part_names(document: &gltf::Document) -> HashMap<PartKey, &str> {
    let mut names = HashMap::new();
    for node in document.nodes() {
        if let Some(mesh) = node.mesh() {
            let name = name_or(mesh.name().or(node.name()), "Mesh");
            names.entry(PartKey::of(&node, &mesh)).or_insert(name);
        }
    }
    names
}

/// Whether any name would have to be numbered.
pub(super) fn repeats_names(document: &gltf::Document) -> bool {
    has_namesakes(document.nodes().map(|node| written_name(&node)))
        || has_namesakes(written_part_names(document).into_values())
}

/// The names of the parts. One whose mesh has no name of its own takes that of a node which has it.
pub(super) fn part_names_by_path(document: &gltf::Document, node_names: &[String]) -> HashMap<PartKey, String> {
    let written = written_part_names(document);
    let mut counts = HashMap::<&str, usize>::new();
    for name in written.values() {
        *counts.entry(name).or_default() += 1;
    }
    let mut nodes: Vec<_> = document.nodes().collect();
    nodes.sort_by_key(|node| &node_names[node.index()]);
    let mut taken = Names::default();
    let mut names = HashMap::new();
    for node in nodes {
        let Some(mesh) = node.mesh() else { continue };
        let unique = mesh.name().filter(|name| counts.get(name.trim()) == Some(&1));
        names
            .entry(PartKey::of(&node, &mesh))
            .or_insert_with(|| taken.claim(unique, &node_names[node.index()], 1));
    }
    names
}
