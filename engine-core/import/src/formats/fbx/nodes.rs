//! The tree of an FBX file, with its cameras and lights.

use super::file::{FbxError, File, index, parent, quaternion, vector};
use super::{materials, meshes};
use crate::models::fault::Fault;
use crate::models::{lights, not_empty, skeleton};
use backlot_document::components::{Camera3d, Light, Projection, Transform3d};
use backlot_document::{Content, Geometry, Node};
use glam::Vec3;
use std::collections::{BTreeMap, HashMap};
use std::f32::consts::PI;
use std::sync::Arc;

/// The geometries, and for each node of the scene the name of its own.
struct Parts {
    all: BTreeMap<String, Arc<Geometry>>,
    of_nodes: Vec<Option<String>>,
}

/// Meshes seldom have names, so a part takes that of its node; of several, the first in the alphabet.
fn parts(file: &File, warnings: &mut Vec<String>) -> Result<Parts, Fault> {
    let mut nodes: Vec<&ufbx::Node> = file.scene.nodes.into_iter().collect();
    nodes.sort_by_key(|node| file.name(node));
    let mut parts = Parts {
        all: BTreeMap::new(),
        of_nodes: vec![None; nodes.len()],
    };
    let mut made = HashMap::new();
    for node in nodes {
        let Some(mesh) = node.mesh.as_deref() else { continue };
        let is_alone = node.has_geometry_transform || !mesh.skin_deformers.is_empty();
        let materials: Vec<_> = node
            .materials
            .iter()
            .map(|material| material.element.typed_id)
            .collect();
        let key = (mesh.element.typed_id, materials, is_alone.then_some(index(node)));
        if !made.contains_key(&key) {
            let name = file.name(node);
            let geometry =
                meshes::geometry(file, node, mesh, warnings).map_err(|fault| fault.or_at(format!("mesh {name}")))?;
            made.insert(key.clone(), geometry.as_ref().map(|_| name.to_owned()));
            parts
                .all
                .extend(geometry.map(|geometry| (name.to_owned(), Arc::new(geometry))));
        }
        parts.of_nodes[index(node)].clone_from(&made[&key]);
    }
    Ok(parts)
}

/// Of a group of levels of detail only the finest shows, since Backlot makes its own.
fn is_coarser_level(node: &ufbx::Node) -> bool {
    parent(node).is_some_and(|group| {
        group.attrib_type == ufbx::ElementType::LodGroup
            && group.children.first().map(|first| index(first)) != Some(index(node))
    })
}

pub(super) fn content(file: &File, warnings: &mut Vec<String>) -> Result<Content, Fault> {
    let scene = &file.scene;
    if !scene.nurbs_surfaces.is_empty() || !scene.nurbs_curves.is_empty() || !scene.line_curves.is_empty() {
        warnings.push("its curves and NURBS are left out".into());
    }
    let mut parts = parts(file, warnings)?;
    let mut nodes = Vec::new();
    // For each node of the scene, its place in that list.
    let mut places = vec![None; scene.nodes.len()];
    let mut is_coarser = vec![false; scene.nodes.len()];
    for node in scene.nodes.iter().filter(|node| !node.is_root) {
        let name = file.name(node).to_owned();
        let above = parent(node).map(index);
        places[index(node)] = Some(nodes.len());
        is_coarser[index(node)] = is_coarser_level(node) || above.is_some_and(|above| is_coarser[above]);
        let mut part = parts.of_nodes[index(node)].take();
        if is_coarser[index(node)] {
            part = None;
        }
        if !node.visible && part.take().is_some() {
            warnings.push("its hidden meshes are not shown; choose one as the Part of a Mesh".into());
        }
        let mesh = if part.is_some() { node.mesh.as_deref() } else { None };
        let weights: Vec<_> = mesh.into_iter().flat_map(meshes::morphs).map(meshes::weight).collect();
        file.budget.spend(weights.len())?;
        nodes.push(Node {
            parent: above.and_then(|above| places[above]),
            transform: transform(node).ok_or_else(|| Fault::at(format!("node {name}"), FbxError::BadTransform))?,
            light: node
                .light
                .as_deref()
                .map(|source| light(source, scene.metadata.exporter)),
            camera: node
                .camera
                .as_deref()
                .map(|source| camera(source, scene.metadata.root_scale)),
            bone: file.is_bone(node).then_some(Vec3::ZERO),
            name,
            part,
            weights,
        });
    }
    if !scene.anim_curves.is_empty() {
        skeleton::find_bones_of_motion(&mut nodes);
    }
    skeleton::set_tips(&mut nodes);
    Content::new(nodes, parts.all, materials::slots(file))
        .map_err(Fault::of_content)
        .and_then(not_empty)
}

fn transform(node: &ufbx::Node) -> Option<Transform3d> {
    let local = &node.local_transform;
    let transform = Transform3d {
        scale: vector(local.scale),
        ..Transform3d::at(vector(local.translation))
    }
    .turned(quaternion(local.rotation));
    transform.matrix().is_finite().then_some(transform)
}

/// `value` within a range, or the start of that if it is no number.
fn within(value: f64, least: f32, most: f32) -> f32 {
    if value.is_nan() {
        least
    } else {
        (value as f32).clamp(least, most)
    }
}

/// The library leaves `node_scale` of the file's units to the nodes, and a camera's distances do not go by those.
fn camera(source: &ufbx::Camera, node_scale: f64) -> Camera3d {
    let mut usual = Camera3d::default();
    if source.far_plane > source.near_plane {
        usual.near = within(source.near_plane * node_scale, 2e-4, 1e5);
        usual.far = within(source.far_plane * node_scale, 0.01, 1e6);
    }
    match source.projection_mode {
        ufbx::ProjectionMode::Perspective => Camera3d {
            field_of_view: within(source.field_of_view_deg.y, 1.0, 170.0),
            ..usual
        },
        ufbx::ProjectionMode::Orthographic => Camera3d {
            projection: Projection::Orthographic,
            height: within(source.orthographic_size.y, 0.01, 1e5),
            ..usual
        },
    }
}

/// The format has no unit of light. Blender writes watts, and other programs 1 for a lamp that lights a room.
fn light(source: &ufbx::Light, exporter: ufbx::Exporter) -> Light {
    let color = vector(source.color);
    let strength = if source.cast_light {
        within(source.intensity, 0.0, 1e9)
    } else {
        0.0
    };
    let (sun_power, lamp_power) = match exporter {
        ufbx::Exporter::BlenderBinary => (strength / PI, strength / (4.0 * PI * PI)),
        _ => (strength, 2.0 * strength),
    };
    let lamp = lights::lamp(color, lamp_power, None);
    match source.type_ {
        ufbx::LightType::Directional => lights::sun(color, sun_power),
        ufbx::LightType::Spot => lights::spot(
            lamp,
            within(source.inner_angle, 0.0, 180.0),
            within(source.outer_angle, 0.0, 180.0),
        ),
        ufbx::LightType::Point | ufbx::LightType::Area | ufbx::LightType::Volume => lamp,
    }
}
