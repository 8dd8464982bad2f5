//! A glTF mesh as triangles, in its stored pose.

use super::super::triangles::Triangles;
use super::{Fault, File, fault};
use backlot_document::{Color, Geometry, Vertex};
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
        self.buffers.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())
    }

    /// An accessor's elements, of whatever type they are stored as, with 1 for the components that they lack.
    fn elements<const N: usize, T>(&self, accessor: &Accessor, make: impl Fn([f64; N]) -> T) -> Result<Vec<T>, Fault> {
        let (kind, width) = (accessor.data_type(), accessor.dimensions().multiplicity());
        let element = |bytes: &[u8], at: usize| {
            let mut numbers = [1.0; N];
            for (index, number) in numbers.iter_mut().enumerate().take(width) {
                *number = component(bytes.get(at..)?.get(index * kind.size()..)?, kind, accessor.normalized())?;
            }
            Some(make(numbers))
        };
        let read = || {
            let mut all: Vec<T> = match accessor.view() {
                Some(view) => {
                    let (bytes, stride) =
                        (self.view(&view)?.get(accessor.offset()..)?, view.stride().unwrap_or(0).max(accessor.size()));
                    (0..accessor.count()).map(|index| element(bytes, index * stride)).collect::<Option<_>>()?
                }
                None => (0..Some(accessor.count()).filter(|count| *count <= MOST_ELEMENTS)?)
                    .map(|_| make([0.0; N]))
                    .collect(),
            };
            if let Some(sparse) = accessor.sparse() {
                let (indices, values) = (sparse.indices(), sparse.values());
                let kind = match indices.index_type() {
                    IndexType::U8 => DataType::U8,
                    IndexType::U16 => DataType::U16,
                    IndexType::U32 => DataType::U32,
                };
                let (indices, values) = (
                    self.view(&indices.view())?.get(indices.offset()..)?,
                    self.view(&values.view())?.get(values.offset()..)?,
                );
                for at in 0..sparse.count() {
                    *all.get_mut(component(indices.get(at * kind.size()..)?, kind, false)? as usize)? =
                        element(values, at * accessor.size())?;
                }
            }
            Some(all)
        };
        read().ok_or_else(|| fault(format!("accessors[{}]", accessor.index()), "it reaches past the end of its data"))
    }

    /// Empty without an accessor.
    fn vectors<const N: usize, T: From<[f32; N]>>(&self, accessor: Option<Accessor>) -> Result<Vec<T>, Fault> {
        accessor.map_or(Ok(Vec::new()), |accessor| {
            self.elements(&accessor, |numbers: [f64; N]| numbers.map(|number| number as f32).into())
        })
    }

    /// For each joint of a node's skin, from the mesh as it is stored to the node's space. `places` has all nodes'.
    fn joints(&self, node: &gltf::Node, places: &[Mat4]) -> Result<Vec<Mat4>, Fault> {
        let Some(skin) = node.skin() else { return Ok(Vec::new()) };
        let binds: Vec<[f32; 16]> = self.vectors::<16, _>(skin.inverse_bind_matrices())?;
        let back = Some(places[node.index()].inverse()).filter(Mat4::is_finite).unwrap_or_default();
        let joint = |(index, joint): (usize, gltf::Node)| {
            back * places[joint.index()] * binds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array)
        };
        Ok(skin.joints().enumerate().map(joint).collect())
    }

    fn vertices(&self, primitive: &gltf::Primitive, weights: &[f32], joints: &[Mat4]) -> Result<Vec<Vertex>, Fault> {
        let mut positions: Vec<Vec3> = self.vectors::<3, _>(primitive.get(&Semantic::Positions))?;
        let mut normals: Vec<Vec3> = self.vectors::<3, _>(primitive.get(&Semantic::Normals))?;
        for (target, weight) in primitive.morph_targets().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for (all, shifts) in [(&mut positions, target.positions()), (&mut normals, target.normals())] {
                all.iter_mut()
                    .zip(self.vectors::<3, Vec3>(shifts)?)
                    .for_each(|(value, shift)| *value += shift * *weight);
            }
        }
        let set =
            primitive.material().pbr_metallic_roughness().base_color_texture().map_or(0, |texture| texture.tex_coord());
        let uvs: Vec<Vec2> = self.vectors::<2, _>(primitive.get(&Semantic::TexCoords(set)))?;
        let colors: Vec<Vec4> = self.vectors::<4, _>(primitive.get(&Semantic::Colors(0)))?;
        let mut skins = vec![(Mat4::ZERO, 0.0); if joints.is_empty() { 0 } else { positions.len() }];
        for set in (0..).take_while(|set| !joints.is_empty() && primitive.get(&Semantic::Joints(*set)).is_some()) {
            let [bones, shares] = [Semantic::Joints(set), Semantic::Weights(set)]
                .map(|name| self.vectors::<4, [f32; 4]>(primitive.get(&name)));
            for ((skin, total), (bones, shares)) in skins.iter_mut().zip(bones?.into_iter().zip(shares?)) {
                for (joint, share) in
                    bones.into_iter().zip(shares).filter_map(|(bone, share)| Some((joints.get(bone as usize)?, share)))
                {
                    (*skin, *total) = (*skin + *joint * share, *total + share);
                }
            }
        }
        let vertex = |(index, position): (usize, Vec3)| {
            let mut vertex = Vertex::new(
                position,
                normals.get(index).copied().unwrap_or_default(),
                uvs.get(index).copied().unwrap_or_default(),
            );
            vertex.color = colors.get(index).map_or(vertex.color, |color| Color::from_linear(*color).0);
            let skin = skins.get(index).filter(|(_, total)| *total > 0.0);
            skin.map_or(vertex, |(skin, total)| Vertex::mover(Affine3A::from_mat4(*skin / *total))(&vertex))
        };
        Ok(positions.into_iter().enumerate().map(vertex).collect())
    }

    /// `None` if it has no triangles.
    pub(super) fn geometry(
        &self,
        node: &gltf::Node,
        mesh: &gltf::Mesh,
        places: &[Mat4],
        warnings: &mut Vec<String>,
    ) -> Result<Option<Geometry>, Fault> {
        let (mut triangles, joints) = (Triangles::default(), self.joints(node, places)?);
        for primitive in mesh.primitives() {
            let fail =
                |cause: String| fault(format!("meshes[{}].primitives[{}]", mesh.index(), primitive.index()), cause);
            let vertices = self.vertices(&primitive, node.weights().or(mesh.weights()).unwrap_or_default(), &joints)?;
            let indices = match primitive.indices() {
                Some(indices) => self.elements(&indices, |[index]: [f64; 1]| index as usize)?,
                None => (0..vertices.len()).collect(),
            };
            if let Some(index) =
                indices.iter().find(|index| !vertices.get(**index).is_some_and(|vertex| vertex.position.is_finite()))
            {
                return Err(fail(format!("vertex {index} is missing, or is not a number")));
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
            corners.into_iter().for_each(|corners| triangles.add(slot, corners.map(|at| vertices[indices[at]])));
        }
        Ok(triangles.finish())
    }
}
