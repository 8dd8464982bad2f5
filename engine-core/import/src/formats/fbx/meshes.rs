//! An FBX mesh as triangles in its stored pose, and what moves them from there.

use super::file::{FbxError, File, affine, vector};
use super::materials::MaterialMaps;
use crate::models::fault::Fault;
use crate::models::maps::second_uv;
use crate::models::skeleton::{Pulls, pulled, strongest};
use crate::models::triangles::Triangles;
use backlot_document::{Deformation, Geometry, Vertex};
use glam::{Affine3A, DVec4, Vec2, Vec3, vec2};
use std::collections::HashMap;

/// The mesh's morph targets, in the order of a Morph's weights.
pub(super) fn morphs(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.into_iter().flat_map(|deformer| &deformer.channels)
}

pub(super) fn weight(morph: &ufbx::BlendChannel) -> f32 {
    if morph.weight.abs() < 1e6 {
        morph.weight as f32
    } else {
        0.0
    }
}

/// The value of an attribute at one corner of a face.
fn at_corner<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

/// What the faces with one of a node's materials share.
#[derive(Clone, Copy)]
struct Paint<'a> {
    slot: u32,
    uvs: &'a ufbx::VertexVec2,
    second_uvs: Option<&'a ufbx::VertexVec2>,
}

impl<'a> Paint<'a> {
    fn of(mesh: &'a ufbx::Mesh, material: &ufbx::Material) -> Self {
        let maps = MaterialMaps::of(material);
        let mappings = maps.mappings();
        let uvs = |set: u32| {
            let named = mesh.uv_sets.iter().find(|known| known.name == maps.set_name(set));
            named.map_or(&mesh.vertex_uv, |named| &named.vertex_uv)
        };
        Self {
            slot: material.element.typed_id,
            uvs: uvs(mappings.first_set()),
            second_uvs: mappings.second_set().map(uvs),
        }
    }

    fn vertex(&self, mesh: &ufbx::Mesh, corner: usize, warnings: &mut Vec<String>) -> Option<Vertex> {
        // The format counts v from a picture's bottom.
        let uv = |set: &ufbx::VertexVec2| {
            at_corner(&set.values, &set.indices, corner).map_or(Vec2::ZERO, |uv| vec2(uv.x as f32, (1.0 - uv.y) as f32))
        };
        let position = vector(at_corner(&mesh.vertices, &mesh.vertex_indices, corner)?);
        let normal = at_corner(&mesh.vertex_normal.values, &mesh.vertex_normal.indices, corner);
        let mut vertex = Vertex::new(position, normal.map_or(Vec3::ZERO, vector), uv(self.uvs));
        if let Some(color) = at_corner(&mesh.vertex_color.values, &mesh.vertex_color.indices, corner) {
            // These are sRGB, unlike the colours of materials.
            let channels = DVec4::new(color.x, color.y, color.z, color.w) * 255.0;
            vertex.color = channels.round().to_array().map(|channel| channel as u8);
        }
        if let Some(set) = self.second_uvs {
            vertex.light_uv = second_uv(uv(set), warnings);
        }
        Some(vertex)
    }
}

/// In the space of its node. `None` if it has no triangles.
pub(super) fn geometry(
    file: &File,
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    warnings: &mut Vec<String>,
) -> Result<Option<Geometry>, Fault> {
    if mesh.num_line_faces + mesh.num_point_faces > 0 {
        warnings.push("its lines and points are left out".into());
    }
    file.budget
        .spend(mesh.num_triangles.saturating_mul(9).saturating_add(mesh.num_faces))?;
    let skin = mesh.skin_deformers.first().filter(|skin| !skin.clusters.is_empty());
    let moves = skin.is_some() || morphs(mesh).next().is_some();
    let to_node = affine(&node.geometry_to_node);
    let moved = Vertex::mover(to_node);
    let paints: Vec<_> = node
        .materials
        .iter()
        .map(|material| Paint::of(mesh, material))
        .collect();
    let plain = Paint {
        slot: u32::MAX,
        uvs: &mesh.vertex_uv,
        second_uvs: None,
    };
    let mut triangles = Triangles::default();
    let mut order = Vec::new();
    for (number, face) in mesh.faces.iter().enumerate() {
        let material = mesh.face_material.get(number).copied().unwrap_or(0);
        let paint = paints.get(material as usize).unwrap_or(&plain);
        let count = ufbx::triangulate_face_vec(&mut order, mesh, *face);
        for corners in order.as_chunks::<3>().0.iter().take(count as usize) {
            let mut corners = corners.map(|corner| corner as usize);
            if to_node.matrix3.determinant() < 0.0 {
                corners.swap(1, 2);
            }
            let vertices = corners.map(|corner| {
                let vertex = moved(&paint.vertex(mesh, corner, warnings)?);
                vertex.position.is_finite().then_some(vertex)
            });
            let [Some(a), Some(b), Some(c)] = vertices else {
                return Err(Fault::new(FbxError::BadVertex));
            };
            let points = corners.map(|corner| if moves { mesh.vertex_indices[corner] } else { 0 });
            triangles.add_numbered(paint.slot, [a, b, c], points);
        }
    }
    // For each vertex, the point of the mesh that skins and morphs know it by.
    let points = std::mem::take(&mut triangles.sources);
    let geometry = match triangles.finish(!moves) {
        Some(geometry) if moves => geometry,
        still => return Ok(still),
    };

    let mut vertices = geometry.vertices().to_vec();
    let mut moving = Deformation {
        plain: vertices.iter().map(|vertex| [vertex.position, vertex.normal]).collect(),
        ..Deformation::default()
    };
    file.budget.spend(morphs(mesh).count().saturating_mul(points.len()))?;
    for morph in morphs(mesh) {
        if morph.keyframes.len() > 1 {
            warnings.push("the in-between shapes of its morph targets are left out".into());
        }
        let shifts = shifts(file, morph, &points, to_node)?;
        for (vertex, [position, normal]) in vertices.iter_mut().zip(&shifts) {
            vertex.position += position * weight(morph);
            vertex.normal = (vertex.normal + normal * weight(morph)).normalize_or(vertex.normal);
        }
        moving.targets.push(shifts);
    }
    if let Some(skin) = skin {
        let posed = bind(file, node, skin, &points, &mut moving)?;
        for (vertex, pulls) in vertices.iter_mut().zip(&moving.pulls) {
            *vertex = pulled(vertex, pulls, &posed);
        }
    }
    if !vertices.iter().all(|vertex| vertex.position.is_finite()) {
        return Err(Fault::new(FbxError::BadVertex));
    }
    Ok(Some(
        Geometry::new(vertices, geometry.surfaces().to_vec(), Vec::new()).deformed_by(Some(moving)),
    ))
}

/// How a morph target shifts the position and the normal at each of `points`.
fn shifts(file: &File, morph: &ufbx::BlendChannel, points: &[u32], to_node: Affine3A) -> Result<Vec<[Vec3; 2]>, Fault> {
    let mut shifted = HashMap::new();
    if let Some(shape) = &morph.target_shape {
        file.budget.spend(shape.num_offsets)?;
        for (at, (point, position)) in shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate() {
            let position = to_node.transform_vector3(vector(*position));
            let normal = shape
                .normal_offsets
                .get(at)
                .map_or(Vec3::ZERO, |normal| vector(*normal));
            let normal = to_node.transform_vector3(normal).normalize_or_zero() * normal.length();
            if position.is_finite() && normal.is_finite() {
                shifted.insert(*point, [position, normal]);
            }
        }
    }
    Ok(points
        .iter()
        .map(|point| shifted.get(point).copied().unwrap_or_default())
        .collect())
}

/// Gives `moving` the joints of a skin, and their pulls on each of `points`. Returns how each joint moves the mesh in the stored pose.
fn bind(
    file: &File,
    node: &ufbx::Node,
    skin: &ufbx::SkinDeformer,
    points: &[u32],
    moving: &mut Deformation,
) -> Result<Vec<Affine3A>, Fault> {
    file.budget
        .spend(skin.clusters.len().saturating_mul(4).saturating_add(skin.weights.len()))?;
    let undone = |matrix| {
        Some(affine(matrix).inverse())
            .filter(Affine3A::is_finite)
            .unwrap_or_default()
    };
    let from_node = undone(&node.geometry_to_node);
    let from_world = undone(&node.node_to_world);
    let mut posed = Vec::new();
    for cluster in &skin.clusters {
        let bone = cluster.bone_node.as_deref().unwrap_or(node);
        let bound = affine(&cluster.geometry_to_bone) * from_node;
        moving.joints.push((file.name(bone).to_owned(), bound));
        posed.push(from_world * affine(&bone.node_to_world) * bound);
    }
    // A point that no bone pulls stays with the mesh's own node, which is then one more joint.
    let unbound = u16::try_from(posed.len()).map_err(|_| Fault::new(FbxError::TooManyBones))?;
    let pulls = |point: &ufbx::SkinVertex| {
        let weights = skin
            .weights
            .iter()
            .skip(point.weight_begin as usize)
            .take(point.num_weights as usize);
        let influences = weights.map(|weight| (weight.cluster_index as u16, weight.weight as f32));
        strongest(
            influences
                .filter(|(_, share)| share.is_normal() && *share > 0.0)
                .collect(),
            unbound,
        )
    };
    let all: Vec<Pulls> = skin.vertices.iter().map(pulls).collect();
    let of_point = |point: &u32| {
        all.get(*point as usize)
            .copied()
            .unwrap_or_else(|| strongest(Vec::new(), unbound))
    };
    moving.pulls = points.iter().map(of_point).collect();
    if moving.pulls.iter().any(|(joints, _)| joints[0] == unbound) {
        moving.joints.push((file.name(node).to_owned(), Affine3A::IDENTITY));
        posed.push(Affine3A::IDENTITY);
    }
    Ok(posed)
}
