//! The tree of a glTF file's default scene, with its cameras and lights.

use super::error::GltfError;
use super::file::File;
use crate::models::fault::Fault;
use crate::names::Names;
use backlot_document::components::{Camera3d, Light, LightKind, Projection, Transform3d};
use backlot_document::{Color, Content, Node};
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::khr_lights_punctual::Kind;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::f32::consts::PI;
use std::sync::Arc;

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

/// A name for each node, which no other has.
pub(super) fn names(document: &gltf::Document) -> Vec<String> {
    let mut names = Names::default();
    let name = |node: gltf::Node| {
        let mesh = node
            .mesh()
            .map(|mesh| mesh.name().filter(|name| !name.trim().is_empty()).unwrap_or("Mesh"));
        let kind = mesh
            .or(node.light().and(Some("Light")))
            .or(node.camera().and(Some("Camera")));
        names.claim(node.name(), kind.unwrap_or("Node"), node.index())
    };
    document.nodes().map(name).collect()
}

/// A bone ends amid its children, or without any goes on as it came.
fn tip(node: &gltf::Node, is_joint: &HashSet<usize>) -> Vec3 {
    let position_of = |node: &gltf::Node| transform(node).unwrap_or_default();
    let ends: Vec<_> = node
        .children()
        .filter(|child| is_joint.contains(&child.index()))
        .map(|child| position_of(&child).position)
        .collect();
    let onwards = position_of(node).turn().inverse() * position_of(node).position / 2.0;
    if ends.is_empty() {
        onwards
    } else {
        ends.iter().sum::<Vec3>() / ends.len() as f32
    }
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

/// Those of the default scene, and those that hold joints of its skins, which may lie outside it.
fn roots(document: &gltf::Document) -> Result<Vec<gltf::Node<'_>>, Fault> {
    let count = document.nodes().len();
    let Some(scene) = document.default_scene().or(document.scenes().next()) else {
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

pub(super) fn content(file: &File, warnings: &mut Vec<String>) -> Result<Content, Fault> {
    let document = &file.document;
    let count = document.nodes().len();
    let places = world_matrices(document)?;
    let roots = roots(document)?;
    if document.scenes().len() > 1 {
        warnings.push("only its default scene is read".into());
    }
    let mut nodes = Vec::new();
    let mut parts = BTreeMap::<String, Arc<backlot_document::Geometry>>::new();
    let mut made = HashMap::<_, Option<String>>::new();
    let names = names(document);
    let mut part_names = Names::default();
    let is_joint: HashSet<usize> = document
        .skins()
        .flat_map(|skin| skin.joints().collect::<Vec<_>>())
        .map(|joint| joint.index())
        .collect();
    for (node, parent) in tree(roots, count)? {
        let mut part = None;
        if let Some(mesh) = node.mesh() {
            let key = (
                mesh.index(),
                (node.skin().is_some() || node.weights().is_some()).then_some(node.index()),
            );
            part = match made.get(&key) {
                Some(known) => known.clone(),
                None => file.geometry(&node, &mesh, &places, &names, warnings)?.map(|geometry| {
                    let name = part_names.claim(mesh.name().or(node.name()), "Mesh", mesh.index());
                    parts.insert(name.clone(), Arc::new(geometry));
                    name
                }),
            };
            made.insert(key, part.clone());
        }
        let light = node.light().map(light);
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
        weights.resize(targets, 0.0);
        let name = names[node.index()].clone();
        let bone = is_joint.contains(&node.index()).then(|| tip(&node, &is_joint));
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

/// The format's lux and candelas span far more than a picture without automatic exposure can show. Large values are
/// taken as Blender writes them, 683 to the watt, and a lamp is made as bright a quarter of the way to its range.
fn light(source: gltf::khr_lights_punctual::Light) -> Light {
    let power = source.intensity().max(0.0) / PI / if source.intensity() > 100.0 { 683.0 } else { 1.0 };
    let range = source.range().unwrap_or((power / 0.02).sqrt()).clamp(0.1, 1e4);
    let hundredths = |value: f32| (value.min(1000.0) * 100.0).round() / 100.0;
    let lamp = Light {
        color: Color::from_linear(Vec3::from(source.color()).extend(1.0)),
        intensity: hundredths(power / (range / 4.0).powi(2) / 0.586),
        range: hundredths(range),
        ..Light::default()
    };
    match source.kind() {
        Kind::Directional => Light {
            kind: LightKind::Directional,
            intensity: hundredths(power.min(2.0)),
            range: 8.0,
            ..lamp
        },
        Kind::Point => lamp,
        Kind::Spot {
            inner_cone_angle,
            outer_cone_angle,
        } => Light {
            kind: LightKind::Spot,
            angle: hundredths((2.0 * outer_cone_angle.to_degrees()).clamp(1.0, 179.0)),
            softness: hundredths((1.0 - inner_cone_angle / outer_cone_angle.max(1e-3)).clamp(0.0, 1.0)),
            ..lamp
        },
    }
}
