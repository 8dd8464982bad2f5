//! A glTF mesh as triangles in its stored pose, and what moves them from there.

use super::error::GltfError;
use super::file::File;
use crate::models::fault::Fault;
use crate::models::maps::second_uv;
use crate::models::skeleton::{Pulls, pulled, strongest};
use crate::models::triangles::Triangles;
use backlot_document::{Color, Deformation, Geometry, Vertex};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, sparse::IndexType};
use gltf::mesh::Mode;
use gltf::{Accessor, Semantic};

/// For an accessor that has no data to bear its count out.
const MOST_ELEMENTS: usize = 1 << 24;

fn component(bytes: &[u8], kind: DataType, normalized: bool) -> Option<f64> {
    let (value, largest) = match kind {
        DataType::I8 => (f64::from(*bytes.first()? as i8), 127.0),
        DataType::U8 => (f64::from(*bytes.first()?), 255.0),
        DataType::I16 => (i16::from_le_bytes(*bytes.first_chunk()?).into(), 32_767.0),
        DataType::U16 => (u16::from_le_bytes(*bytes.first_chunk()?).into(), 65_535.0),
        DataType::U32 => return Some(u32::from_le_bytes(*bytes.first_chunk()?).into()),
        DataType::F32 => return Some(f32::from_le_bytes(*bytes.first_chunk()?).into()),
    };
    Some(if normalized { (value / largest).max(-1.0) } else { value })
}

impl File {
    pub(super) fn view(&self, view: &gltf::buffer::View) -> Option<&[u8]> {
        self.buffers
            .get(view.buffer().index())?
            .get(view.offset()..)?
            .get(..view.length())
    }

    /// An accessor's elements, of whatever type they are stored as, with 1 for the components that they lack.
    fn elements<const N: usize, T>(&self, accessor: &Accessor, make: impl Fn([f64; N]) -> T) -> Result<Vec<T>, Fault> {
        let kind = accessor.data_type();
        let width = accessor.dimensions().multiplicity();
        let element = |bytes: &[u8], at: usize| {
            let mut numbers = [1.0; N];
            for (index, number) in numbers.iter_mut().enumerate().take(width) {
                *number = component(
                    bytes.get(at..)?.get(index * kind.size()..)?,
                    kind,
                    accessor.normalized(),
                )?;
            }
            Some(make(numbers))
        };
        let read = || {
            let mut all: Vec<T> = match accessor.view() {
                Some(view) => {
                    let bytes = self.view(&view)?.get(accessor.offset()..)?;
                    let stride = view.stride().unwrap_or(0).max(accessor.size());
                    (0..accessor.count())
                        .map(|index| element(bytes, index * stride))
                        .collect::<Option<_>>()?
                }
                None if accessor.count() > MOST_ELEMENTS => return None,
                None => (0..accessor.count()).map(|_| make([0.0; N])).collect(),
            };
            if let Some(sparse) = accessor.sparse() {
                let indices = sparse.indices();
                let values = sparse.values();
                let kind = match indices.index_type() {
                    IndexType::U8 => DataType::U8,
                    IndexType::U16 => DataType::U16,
                    IndexType::U32 => DataType::U32,
                };
                let indices = self.view(&indices.view())?.get(indices.offset()..)?;
                let values = self.view(&values.view())?.get(values.offset()..)?;
                for at in 0..sparse.count() {
                    *all.get_mut(component(indices.get(at * kind.size()..)?, kind, false)? as usize)? =
                        element(values, at * accessor.size())?;
                }
            }
            Some(all)
        };
        let place = || format!("accessors[{}]", accessor.index());
        // A count that its data does not bear out is a fault of another kind.
        let room = accessor.view().map_or(MOST_ELEMENTS, |view| view.length());
        self.budget
            .spend(accessor.count().min(room))
            .map_err(|fault| fault.or_at(place()))?;
        read().ok_or_else(|| Fault::at(place(), GltfError::AccessorCutOff))
    }

    /// Empty without an accessor.
    pub(super) fn vectors<const N: usize, T: From<[f32; N]>>(
        &self,
        accessor: Option<Accessor>,
    ) -> Result<Vec<T>, Fault> {
        accessor.map_or(Ok(Vec::new()), |accessor| {
            self.elements(&accessor, |numbers: [f64; N]| {
                numbers.map(|number| number as f32).into()
            })
        })
    }

    /// The joints of a node's skin, each with its name and the matrix that binds it.
    fn joints(&self, node: &gltf::Node, names: &[String]) -> Result<Vec<(String, Affine3A)>, Fault> {
        let Some(skin) = node.skin() else { return Ok(Vec::new()) };
        let binds: Vec<[f32; 16]> = self.vectors::<16, _>(skin.inverse_bind_matrices())?;
        let bind = |index: usize| Affine3A::from_mat4(binds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array));
        Ok(skin
            .joints()
            .enumerate()
            .map(|(index, joint)| (names[joint.index()].clone(), bind(index)))
            .collect())
    }

    /// The four joints that pull most on each vertex.
    fn pulls(&self, primitive: &gltf::Primitive, count: usize, joints: usize) -> Result<Vec<Pulls>, Fault> {
        let mut all = vec![Vec::new(); count];
        for set in (0..).take_while(|set| primitive.get(&Semantic::Joints(*set)).is_some()) {
            let [bones, shares] = [Semantic::Joints(set), Semantic::Weights(set)]
                .map(|name| self.vectors::<4, [f32; 4]>(primitive.get(&name)));
            for (influences, (bones, shares)) in all.iter_mut().zip(bones?.into_iter().zip(shares?)) {
                influences.extend(
                    bones
                        .into_iter()
                        .zip(shares)
                        .filter(|(_, share)| share.is_normal() && *share > 0.0),
                );
            }
        }
        let of_vertex = |(vertex, influences): (usize, Vec<(f32, f32)>)| {
            if let Some((bone, _)) = influences
                .iter()
                .find(|(bone, _)| *bone as usize >= joints.min(1 << 16))
            {
                return Err(Fault::new(GltfError::UnknownJoint {
                    vertex,
                    joint: *bone,
                    joints,
                }));
            }
            let influences = influences.into_iter().map(|(bone, share)| (bone as u16, share));
            Ok(strongest(influences.collect(), 0))
        };
        all.into_iter().enumerate().map(of_vertex).collect()
    }

    /// Its vertices in the stored pose. Their plain state is added to `moving`, whose joints `posed` places.
    fn vertices(
        &self,
        primitive: &gltf::Primitive,
        weights: &[f32],
        posed: &[Affine3A],
        moving: &mut Deformation,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Vertex>, Fault> {
        let mut positions: Vec<Vec3> = self.vectors::<3, _>(primitive.get(&Semantic::Positions))?;
        let first = moving.plain.len();
        let count = positions.len();
        self.budget.spend(count.saturating_mul(2 + moving.targets.len()))?;
        let padded = |accessor| {
            self.vectors::<3, Vec3>(accessor).map(|all| {
                all.into_iter()
                    .chain(std::iter::repeat(Vec3::ZERO))
                    .take(count)
                    .collect::<Vec<_>>()
            })
        };
        let mut normals = padded(primitive.get(&Semantic::Normals))?;
        moving.plain.extend(
            positions
                .iter()
                .zip(&normals)
                .map(|(position, normal)| [*position, *normal]),
        );
        for (index, target) in primitive.morph_targets().enumerate().take(moving.targets.len()) {
            let shifts = padded(target.positions())?
                .into_iter()
                .zip(padded(target.normals())?)
                .map(<[Vec3; 2]>::from);
            moving.targets[index].extend(shifts);
            for (at, [position, normal]) in moving.targets[index][first..].iter().enumerate() {
                let weight = weights.get(index).copied().unwrap_or_default();
                positions[at] += position * weight;
                normals[at] += normal * weight;
            }
        }
        for target in &mut moving.targets {
            target.resize(first + count, [Vec3::ZERO; 2]);
        }
        if !posed.is_empty() {
            moving.pulls.extend(self.pulls(primitive, count, posed.len())?);
        }
        let material = primitive.material().index();
        let mappings = material
            .and_then(|index| self.mappings.get(index))
            .copied()
            .unwrap_or_default();
        let uvs_of = |set| primitive.get(&Semantic::TexCoords(set));
        let uvs: Vec<Vec2> = self.vectors::<2, _>(uvs_of(mappings.first_set()))?;
        let second_uvs: Vec<Vec2> = self.vectors::<2, _>(mappings.second_set().and_then(uvs_of))?;
        let colors: Vec<Vec4> = self.vectors::<4, _>(primitive.get(&Semantic::Colors(0)))?;
        let vertex = |(index, position): (usize, Vec3)| {
            let mut vertex = Vertex::new(
                position,
                normals.get(index).copied().unwrap_or_default(),
                uvs.get(index).copied().unwrap_or_default(),
            );
            vertex.color = colors
                .get(index)
                .map_or(vertex.color, |color| Color::from_linear(*color).0);
            if let Some(uv) = second_uvs.get(index) {
                vertex.light_uv = second_uv(*uv, warnings);
            }
            let pulls = moving.pulls.get(first + index);
            pulls.map_or(vertex, |pulls| pulled(&vertex, pulls, posed))
        };
        Ok(positions.into_iter().enumerate().map(vertex).collect())
    }

    /// `None` if it has no triangles.
    pub(super) fn geometry(
        &self,
        node: &gltf::Node,
        mesh: &gltf::Mesh,
        places: &[Mat4],
        names: &[String],
        warnings: &mut Vec<String>,
    ) -> Result<Option<Geometry>, Fault> {
        let targets = mesh
            .primitives()
            .map(|primitive| primitive.morph_targets().len())
            .max()
            .unwrap_or(0);
        let mut moving = Deformation {
            joints: self.joints(node, names)?,
            targets: vec![Vec::new(); targets],
            ..Default::default()
        };
        let mut triangles = Triangles::default();
        let moves = targets > 0 || !moving.joints.is_empty();
        let back = Some(places[node.index()].inverse())
            .filter(Mat4::is_finite)
            .unwrap_or_default();
        let joints = node
            .skin()
            .into_iter()
            .flat_map(|skin| skin.joints().collect::<Vec<_>>())
            .zip(&moving.joints);
        let posed: Vec<_> = joints
            .map(|(joint, (_, bind))| Affine3A::from_mat4(back * places[joint.index()]) * *bind)
            .collect();
        for primitive in mesh.primitives() {
            let fail = |cause: GltfError| {
                Fault::at(
                    format!("meshes[{}].primitives[{}]", mesh.index(), primitive.index()),
                    cause,
                )
            };
            let first = moving.plain.len();
            let weights = node.weights().or(mesh.weights()).unwrap_or_default();
            let vertices = self.vertices(&primitive, weights, &posed, &mut moving, warnings);
            let vertices = vertices.map_err(|fault| fault.or_at(format!("nodes[{}]", node.index())))?;
            let indices = match primitive.indices() {
                Some(indices) => self.elements(&indices, |[index]: [f64; 1]| index as usize)?,
                None => (0..vertices.len()).collect(),
            };
            if let Some(index) = indices
                .iter()
                .find(|index| !vertices.get(**index).is_some_and(|vertex| vertex.position.is_finite()))
            {
                return Err(fail(GltfError::BadVertex(*index)));
            }
            let rest = 0..indices.len().saturating_sub(2);
            let corners: Vec<[usize; 3]> = match primitive.mode() {
                Mode::Triangles => rest.step_by(3).map(|at| [at, at + 1, at + 2]).collect(),
                Mode::TriangleStrip => rest.map(|at| [at, at + 1 + at % 2, at + 2 - at % 2]).collect(),
                Mode::TriangleFan => rest.map(|at| [at + 1, at + 2, 0]).collect(),
                _ => {
                    warnings.push("its lines and points are left out".into());
                    continue;
                }
            };
            let slot = primitive.material().index().map_or(u32::MAX, |index| index as u32);
            for corners in corners.into_iter().map(|corners| corners.map(|at| indices[at])) {
                triangles.add_numbered(
                    slot,
                    corners.map(|at| vertices[at]),
                    corners.map(|at| if moves { (first + at) as u32 } else { 0 }),
                );
            }
        }
        let sources = std::mem::take(&mut triangles.sources);
        Ok(triangles.finish(!moves).map(|geometry| {
            let moving = moves.then(|| gathered(moving, &sources, geometry.vertices(), &posed));
            geometry.deformed_by(moving)
        }))
    }
}

/// The same for the vertices as a geometry has shared them. Those without a normal take its flat one, moved back.
fn gathered(all: Deformation, sources: &[u32], vertices: &[Vertex], posed: &[Affine3A]) -> Deformation {
    fn picked<T: Copy>(list: &[T], sources: &[u32]) -> Vec<T> {
        sources
            .iter()
            .filter_map(|source| list.get(*source as usize).copied())
            .collect()
    }
    let mut plain = picked(&all.plain, sources);
    let pulls = picked(&all.pulls, sources);
    for (index, [_, normal]) in plain
        .iter_mut()
        .enumerate()
        .filter(|(_, [_, normal])| *normal == Vec3::ZERO)
    {
        let joint = pulls
            .get(index)
            .map_or(Affine3A::IDENTITY, |(joints, _)| posed[usize::from(joints[0])]);
        *normal = (joint.matrix3.transpose() * vertices[index].normal).normalize_or(Vec3::Y);
    }
    Deformation {
        plain,
        pulls,
        targets: all.targets.iter().map(|target| picked(target, sources)).collect(),
        joints: all.joints,
    }
}
