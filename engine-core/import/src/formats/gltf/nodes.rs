//! The tree of a glTF file's default scene, with its cameras and lights.

use super::error::GltfError;
use super::file::File;
use super::names::{PartKey, joints, node_names, part_names_by_path};
use crate::models::fault::Fault;
use crate::models::{lights, skeleton};
use crate::names::Names;
use backlot_document::components::{Camera3d, Light, Projection, Transform3d};
use backlot_document::{Content, Node};
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::khr_lights_punctual::Kind;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::f32::consts::PI;
use std::sync::Arc;

const LUMENS_PER_WATT: f32 = 683.0;

/// Each node after its parent, with that one's place in the list.
fn tree<'a>(roots: Vec<gltf::Node<'a>>, count: usize) -> Result<Vec<(gltf::Node<'a>, Option<usize>)>, Fault> {
    let mut listed = Vec::new();
    let mut seen = vec![false; count];
    let mut stack: Vec<_> = roots.into_iter().rev().map(|node| (node, None)).collect();
    while let Some((node, parent)) = stack.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(Fault::at(format!("nodes[{}]", node.index()), GltfError::NotATree));
        }
        stack.extend(
            node.children()
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .map(|child| (child, Some(listed.len()))),
        );
        listed.push((node, parent));
    }
    Ok(listed)
}

/// The nodes that have no parent, in any scene or in none.
fn top_nodes(document: &gltf::Document) -> Vec<gltf::Node<'_>> {
    let children: HashSet<usize> = document
        .nodes()
        .flat_map(|node| node.children())
        .map(|child| child.index())
        .collect();
    document
        .nodes()
        .filter(|node| !children.contains(&node.index()))
        .collect()
}

/// Where each node is in the whole file.
fn world_matrices(document: &gltf::Document) -> Result<Vec<Mat4>, Fault> {
    let count = document.nodes().len();
    let all = tree(top_nodes(document), count)?;
    let mut matrices = vec![Mat4::IDENTITY; count];
    for (node, parent) in &all {
        let above = parent.map_or(Mat4::IDENTITY, |parent| matrices[all[parent].0.index()]);
        matrices[node.index()] = above * Mat4::from_cols_array_2d(&node.transform().matrix());
    }
    Ok(matrices)
}

fn filled_scenes(document: &gltf::Document) -> impl Iterator<Item = gltf::Scene<'_>> {
    document.scenes().filter(|scene| scene.nodes().len() > 0)
}

/// Those of the default scene, or if that is empty of the first that is not, and those that hold joints of its skins, which may lie outside it.
fn roots(document: &gltf::Document) -> Result<Vec<gltf::Node<'_>>, Fault> {
    let count = document.nodes().len();
    let default = document.default_scene().filter(|scene| scene.nodes().len() > 0);
    let Some(scene) = default.or(filled_scenes(document).next()) else {
        return Ok(top_nodes(document));
    };
    let mut roots: Vec<_> = scene.nodes().collect();
    let in_scene = tree(roots.clone(), count)?;
    let listed: HashSet<usize> = in_scene.iter().map(|(node, _)| node.index()).collect();
    let mut strays = HashSet::new();
    for skin in in_scene.iter().filter_map(|(node, _)| node.skin()) {
        strays.extend(
            skin.joints()
                .map(|joint| joint.index())
                .filter(|joint| !listed.contains(joint)),
        );
    }
    if strays.is_empty() {
        return Ok(roots);
    }
    for top in top_nodes(document) {
        if !listed.contains(&top.index())
            && tree(vec![top.clone()], count)?
                .iter()
                .any(|(node, _)| strays.contains(&node.index()))
        {
            roots.push(top);
        }
    }
    Ok(roots)
}

pub(super) fn content(file: &File, by_path: bool, warnings: &mut Vec<String>) -> Result<Content, Fault> {
    let document = &file.document;
    let count = document.nodes().len();
    let places = world_matrices(document)?;
    let roots = roots(document)?;
    if filled_scenes(document).count() > 1 {
        warnings.push("only its default scene is read".into());
    }
    let mut nodes = Vec::new();
    let mut parts = BTreeMap::<String, Arc<backlot_document::Geometry>>::new();
    let mut made = HashMap::<_, Option<String>>::new();
    let names = node_names(document, by_path);
    let mut part_names = if by_path {
        part_names_by_path(document, &names)
    } else {
        HashMap::new()
    };
    let mut numbered = Names::default();
    let joints = joints(document);
    let unit = light_unit(document);
    for (node, parent) in tree(roots, count)? {
        let mut part = None;
        if let Some(mesh) = node.mesh() {
            let key = PartKey::of(&node, &mesh);
            part = match made.get(&key) {
                Some(known) => known.clone(),
                None => file.geometry(&node, &mesh, &places, &names, warnings)?.map(|geometry| {
                    let name = part_names
                        .remove(&key)
                        .unwrap_or_else(|| numbered.claim(mesh.name().or(node.name()), "Mesh", mesh.index()));
                    parts.insert(name.clone(), Arc::new(geometry));
                    name
                }),
            };
            made.insert(key, part.clone());
        }
        let light = node.light().map(|source| light(&source, unit));
        let camera = node.camera().map(camera);
        let targets = part
            .as_ref()
            .and_then(|part| Some(parts.get(part)?.deformation()?.targets.len()))
            .unwrap_or(0);
        let mut weights = node
            .weights()
            .or(node.mesh().and_then(|mesh| mesh.weights()))
            .unwrap_or_default()
            .to_vec();
        file.budget.spend(targets)?;
        weights.resize(targets, 0.0);
        let name = names[node.index()].clone();
        let bone = joints.contains(&node.index()).then_some(Vec3::ZERO);
        let transform =
            transform(&node).ok_or_else(|| Fault::at(format!("nodes[{}]", node.index()), GltfError::BadTransform))?;
        nodes.push(Node {
            name,
            parent,
            transform,
            part,
            light,
            camera,
            bone,
            weights,
        });
    }
    if document.animations().len() > 0 {
        skeleton::find_bones_of_motion(&mut nodes);
    }
    skeleton::set_tips(&mut nodes);
    Content::new(nodes, parts, file.slots()).map_err(Fault::of_content)
}

fn transform(node: &gltf::Node) -> Option<Transform3d> {
    let transform = match node.transform() {
        gltf::scene::Transform::Matrix { matrix } => {
            Transform3d::of(Affine3A::from_mat4(Mat4::from_cols_array_2d(&matrix)))
        }
        gltf::scene::Transform::Decomposed {
            translation,
            rotation,
            scale,
        } => Transform3d {
            scale: scale.into(),
            ..Transform3d::at(translation.into())
        }
        .turned(Quat::from_array(rotation)),
    };
    transform.matrix().is_finite().then_some(transform)
}

fn camera(camera: gltf::Camera) -> Camera3d {
    let usual = Camera3d::default();
    let camera = match camera.projection() {
        gltf::camera::Projection::Perspective(lens) => Camera3d {
            field_of_view: lens.yfov().to_degrees().clamp(1.0, 170.0),
            near: lens.znear(),
            far: lens.zfar().unwrap_or(1e5),
            ..usual
        },
        gltf::camera::Projection::Orthographic(lens) => {
            let height = (2.0 * lens.ymag().abs()).clamp(0.01, 1e5);
            Camera3d {
                projection: Projection::Orthographic,
                height,
                near: lens.znear(),
                far: lens.zfar(),
                ..usual
            }
        }
    };
    Camera3d {
        near: camera.near.clamp(2e-4, 1e5),
        far: camera.far.clamp(0.01, 1e6),
        ..camera
    }
}

/// How much of a light's intensity counts as 1. The format asks for lux and candelas, which Blender writes at 683 to the watt,
/// but many files have small numbers without a unit. All the lights of a file are taken alike, so the stronger stays so.
fn light_unit(document: &gltf::Document) -> f32 {
    let is_physical = |light: gltf::khr_lights_punctual::Light| match light.kind() {
        Kind::Directional => light.intensity() > 20.0,
        Kind::Point | Kind::Spot { .. } => light.intensity() > 50.0,
    };
    if document.lights().into_iter().flatten().any(is_physical) {
        LUMENS_PER_WATT
    } else {
        1.0
    }
}

fn light(source: &gltf::khr_lights_punctual::Light, unit: f32) -> Light {
    let color = Vec3::from(source.color());
    let power = source.intensity() / PI / unit;
    let lamp = lights::lamp(color, power, source.range());
    match source.kind() {
        Kind::Directional => lights::sun(color, power),
        Kind::Point => lamp,
        Kind::Spot {
            inner_cone_angle,
            outer_cone_angle,
        } => lights::spot(
            lamp,
            2.0 * inner_cone_angle.to_degrees(),
            2.0 * outer_cone_angle.to_degrees(),
        ),
    }
}
