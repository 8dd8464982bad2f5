//! The scene graph of a MagicaVoxel file. Each transform in it, with the group or the shape that it holds, is a node.

use super::faces::{AXES, Grid, VOXEL};
use super::file::{File, VoxError};
use super::palette::Palette;
use crate::models::budget::Budget;
use crate::models::fault::{Fault, ModelError};
use crate::models::not_empty;
use crate::names::{NamedNode, name_or, names_by_path};
use backlot_document::components::Transform3d;
use backlot_document::{Content, Node, limits};
use dot_vox::{Dict, Frame, SceneNode};
use glam::{Affine3A, IVec3, Mat3, UVec3, Vec3};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// A node that several groups hold counts each time.
const MOST_NODES: usize = 200_000;
const MOST_LETTERS: usize = 200;
const ONLY_FIRST_FRAME: &str = "only the first frame of its animation is kept";

struct Branch<'a> {
    name: &'a str,
    parent: Option<usize>,
    transform: Transform3d,
    /// Its number in the file.
    model: Option<usize>,
}

/// A node of the file that is yet to be read.
struct Pending {
    id: u32,
    parent: Option<usize>,
    depth: usize,
}

fn is_hidden(attributes: &Dict) -> bool {
    attributes.get("_hidden").is_some_and(|hidden| hidden == "1")
}

/// `None` if its rotation is invalid.
fn transform(frame: &Frame) -> Option<Transform3d> {
    let mut turn = Mat3::IDENTITY;
    if let Some(bits) = frame.attributes.get("_r") {
        // The library panics unless the first two rows have their ones in different columns.
        let bits: u8 = bits.trim().parse().ok()?;
        let columns = [bits & 3, bits >> 2 & 3];
        if columns[0] == columns[1] || columns.contains(&3) {
            return None;
        }
        turn = Mat3::from_cols_array_2d(&dot_vox::Rotation::from_byte(bits).to_cols_array_2d());
    }
    let position = frame.position().map_or(IVec3::ZERO, |at| IVec3::new(at.x, at.y, at.z));
    let matrix = Affine3A::from_mat3_translation(AXES * turn * AXES.transpose(), AXES * position.as_vec3() * VOXEL);
    Some(Transform3d::of(matrix).rounded())
}

fn tree<'a>(file: &'a File, warnings: &mut Vec<String>) -> Result<Vec<Branch<'a>>, Fault> {
    let mut tree = Vec::<Branch>::new();
    let mut stack = vec![Pending {
        id: 0,
        parent: None,
        depth: 0,
    }];
    let mut seen = 0;
    while let Some(Pending { id, mut parent, depth }) = stack.pop() {
        let fail = |cause| Fault::at(format!("node {id}"), cause);
        // A transform and its group are one parent.
        if depth > 2 * limits::DEPTH {
            return Err(fail(VoxError::TooDeep));
        }
        let children = match file.node(id)? {
            SceneNode::Transform {
                attributes,
                frames,
                child,
                layer_id,
            } => {
                let layer = file.data.layers.get(*layer_id as usize);
                if is_hidden(attributes) || layer.is_some_and(dot_vox::Layer::hidden) {
                    warnings.push("what is hidden in it is left out".into());
                    continue;
                }
                if frames.len() > 1 {
                    warnings.push(ONLY_FIRST_FRAME.into());
                }
                let first = frames.iter().min_by_key(|frame| frame.frame_index());
                let transform = first
                    .map_or(Some(Transform3d::default()), transform)
                    .ok_or_else(|| fail(VoxError::BadRotation))?;
                let is_group = !matches!(file.node(*child)?, SceneNode::Shape { .. });
                // Every file has a group around all else.
                if depth > 0 || !is_group || transform != Transform3d::default() {
                    let written = attributes.get("_name").filter(|name| name.len() <= MOST_LETTERS);
                    let name = name_or(written.map(String::as_str), if is_group { "Group" } else { "Model" });
                    tree.push(Branch {
                        name,
                        parent,
                        transform,
                        model: None,
                    });
                    parent = Some(tree.len() - 1);
                }
                std::slice::from_ref(child)
            }
            SceneNode::Group { children, .. } => children,
            SceneNode::Shape { models, .. } => {
                if models.len() > 1 {
                    warnings.push(ONLY_FIRST_FRAME.into());
                }
                if let Some(holder) = parent {
                    let first = models.iter().min_by_key(|model| model.frame_index());
                    tree[holder].model = first.map(|model| model.model_id as usize);
                }
                &[]
            }
        };
        seen += children.len();
        if seen > MOST_NODES {
            return Err(Fault::at(
                "the nodes",
                ModelError::TooMany {
                    count: seen,
                    limit: MOST_NODES,
                },
            ));
        }
        stack.extend(children.iter().rev().map(|child| Pending {
            id: *child,
            parent,
            depth: depth + 1,
        }));
    }
    Ok(tree)
}

/// The voxel that a model turns about, and that its node's position is the corner of.
fn pivot(model: &dot_vox::Model) -> Vec3 {
    (UVec3::new(model.size.x, model.size.y, model.size.z).min(UVec3::splat(256)) / 2).as_vec3()
}

/// In a file without a scene graph, the models are the frames of an animation. The first stands on the ground.
fn lone_model(file: &File, warnings: &mut Vec<String>) -> Option<Branch<'static>> {
    if file.data.models.len() > 1 {
        warnings.push(ONLY_FIRST_FRAME.into());
    }
    Some(Branch {
        name: "Model",
        parent: None,
        transform: Transform3d::at(Vec3::Y * pivot(file.data.models.first()?).z * VOXEL).rounded(),
        model: Some(0),
    })
}

pub(super) fn content(file: &File, palette: &Palette, warnings: &mut Vec<String>) -> Result<Content, Fault> {
    let tree = if file.data.scenes.is_empty() {
        Vec::from_iter(lone_model(file, warnings))
    } else {
        tree(file, warnings)?
    };
    let named = tree.iter().map(|branch| NamedNode {
        name: branch.name,
        parent: branch.parent,
        is_bone: false,
    });
    let names = names_by_path(&Vec::from_iter(named));
    // Models have no names, so a part takes that of its node; of several, the first in the alphabet.
    let mut part_names = BTreeMap::<usize, &String>::new();
    for (branch, name) in tree.iter().zip(&names) {
        if let Some(model) = branch.model {
            let first = part_names.entry(model).or_insert(name);
            *first = name.min(first);
        }
    }
    let budget = Budget::default();
    let mut grid = Grid::new();
    let mut parts = BTreeMap::new();
    let mut made = HashMap::new();
    for (number, name) in part_names {
        let place = || format!("model {number}");
        let model = file
            .data
            .models
            .get(number)
            .ok_or_else(|| Fault::at(place(), VoxError::Missing("model")))?;
        let geometry = grid.geometry(model, pivot(model), palette, &budget);
        if let Some(geometry) = geometry.map_err(|fault| fault.or_at(place()))? {
            parts.insert(name.clone(), Arc::new(geometry));
            made.insert(number, name);
        }
    }
    let node = |(branch, name): (&Branch, &String)| Node {
        name: name.clone(),
        parent: branch.parent,
        transform: branch.transform,
        part: branch.model.and_then(|model| made.get(&model).copied()).cloned(),
        ..Node::default()
    };
    Content::new(
        tree.iter().zip(&names).map(node).collect(),
        parts,
        palette.slots.clone(),
    )
    .map_err(Fault::of_content)
    .and_then(not_empty)
}
