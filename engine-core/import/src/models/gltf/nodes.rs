//! The tree of a glTF file's default scene, with its cameras and lights.

use super::{Fault, File, Names, fault};
use backlot_document::components::{Camera3d, Light, LightKind, Projection, Transform3d};
use backlot_document::{Color, Content, Node};
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::khr_lights_punctual::Kind;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::f32::consts::PI;
use std::sync::Arc;

/// Each node after its parent, with that one's place in the list.
fn tree<'a>(roots: Vec<gltf::Node<'a>>, count: usize) -> Result<Vec<(gltf::Node<'a>, Option<usize>)>, Fault> {
    let (mut listed, mut seen) = (Vec::new(), vec![false; count]);
    let mut stack: Vec<_> = roots.into_iter().rev().map(|node| (node, None)).collect();
    while let Some((node, parent)) = stack.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(fault(
                format!("nodes[{}]", node.index()),
                "it has two parents, or is its own",
            ));
        }
        stack.extend(
            Vec::from_iter(node.children())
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
    let ends = Vec::from_iter(
        node.children()
            .filter(|child| is_joint.contains(&child.index()))
            .map(|child| position_of(&child).position),
    );
    let onwards = position_of(node).turn().inverse() * position_of(node).position / 2.0;
    if ends.is_empty() {
        onwards
    } else {
        ends.iter().sum::<Vec3>() / ends.len() as f32
    }
}

pub(super) fn content(file: &File, warnings: &mut Vec<String>) -> Result<Content, Fault> {
    let (document, count) = (&file.document, file.document.nodes().len());
    let mut is_child = vec![false; count];
    document
        .nodes()
        .flat_map(|node| node.children())
        .for_each(|child| is_child[child.index()] = true);
    let tops: Vec<_> = document.nodes().filter(|node| !is_child[node.index()]).collect();
    // A skin's joints may lie outside the scene.
    let (all, mut places) = (tree(tops.clone(), count)?, vec![Mat4::IDENTITY; count]);
    for (node, parent) in &all {
        let above = parent.map_or(Mat4::IDENTITY, |parent| places[all[parent].0.index()]);
        places[node.index()] = above * Mat4::from_cols_array_2d(&node.transform().matrix());
    }
    let mut roots: Vec<_> = document
        .default_scene()
        .or(document.scenes().next())
        .map_or(tops.clone(), |scene| scene.nodes().collect());
    let listed: HashSet<usize> = tree(roots.clone(), count)?
        .iter()
        .map(|(node, _)| node.index())
        .collect();
    let used = document
        .nodes()
        .filter(|node| listed.contains(&node.index()))
        .filter_map(|node| node.skin());
    let strays: HashSet<usize> = used
        .flat_map(|skin| Vec::from_iter(skin.joints()))
        .map(|joint| joint.index())
        .filter(|joint| !listed.contains(joint))
        .collect();
    let holds_strays = |top: &gltf::Node| {
        tree(vec![top.clone()], count).is_ok_and(|all| all.iter().any(|(node, _)| strays.contains(&node.index())))
    };
    roots.extend(
        tops.into_iter()
            .filter(|top| !strays.is_empty() && !listed.contains(&top.index()) && holds_strays(top)),
    );
    warnings.extend((document.scenes().len() > 1).then(|| "only its default scene is read".into()));
    let (mut nodes, mut parts, mut made) = (
        Vec::new(),
        BTreeMap::<String, Arc<backlot_document::Geometry>>::new(),
        HashMap::<_, Option<String>>::new(),
    );
    let (names, mut part_names) = (names(document), Names::default());
    let is_joint: HashSet<usize> = document
        .skins()
        .flat_map(|skin| Vec::from_iter(skin.joints()))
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
                None => file
                    .geometry(&node, &mesh, (&places, &names), warnings)?
                    .map(|geometry| {
                        let name = part_names.claim(mesh.name().or(node.name()), "Mesh", mesh.index());
                        parts.insert(name.clone(), Arc::new(geometry));
                        name
                    }),
            };
            made.insert(key, part.clone());
        }
        let (light, camera) = (node.light().map(light), node.camera().map(camera));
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
        let (name, bone) = (
            names[node.index()].clone(),
            is_joint.contains(&node.index()).then(|| tip(&node, &is_joint)),
        );
        let transform =
            transform(&node).ok_or_else(|| fault(format!("nodes[{}]", node.index()), "its place is not a number"))?;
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
    Content::new(nodes, parts, file.slots()).map_err(|cause| (None, cause))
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
