//! How a pack stores vertices and indices: in columns of small differences, which deflate well.
//!
//! Normals and texture coordinates are rounded. Positions are not, since a game collides with them and must play as it did in the editor.

pub(super) mod vertices {
    use crate::spatial::vertex::Vertex;
    use glam::{IVec2, IVec3, Vec3};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    const NORMAL_STEPS: f32 = 2047.0;
    const UV_STEPS: f32 = 32768.0;

    #[derive(Default, Serialize, Deserialize)]
    struct Columns {
        positions: Vec<Vec3>,
        /// Each as its difference from the one before.
        normals: Vec<IVec3>,
        uvs: Vec<IVec2>,
        shading: Vec<Shading>,
    }

    #[derive(Serialize, Deserialize)]
    struct Shading {
        color: [u8; 4],
        light_uv: [u16; 2],
    }

    pub(crate) fn serialize<S: Serializer>(vertices: &[Vertex], serializer: S) -> Result<S::Ok, S::Error> {
        let mut columns = Columns::default();
        let mut last_normal = IVec3::ZERO;
        let mut last_uv = IVec2::ZERO;
        for vertex in vertices {
            let normal = (vertex.normal * NORMAL_STEPS).round().as_ivec3();
            let uv = (vertex.uv * UV_STEPS).round().as_ivec2();
            columns.positions.push(vertex.position);
            columns.normals.push(normal.wrapping_sub(last_normal));
            columns.uvs.push(uv.wrapping_sub(last_uv));
            columns.shading.push(Shading {
                color: vertex.color,
                light_uv: vertex.light_uv,
            });
            last_normal = normal;
            last_uv = uv;
        }
        columns.serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Vertex>, D::Error> {
        let Columns {
            positions,
            normals,
            uvs,
            shading,
        } = Columns::deserialize(deserializer)?;
        // A damaged pack may have columns of different lengths.
        let count = positions.len().min(normals.len()).min(uvs.len()).min(shading.len());
        let mut vertices = Vec::with_capacity(count);
        let mut normal = IVec3::ZERO;
        let mut uv = IVec2::ZERO;
        for index in 0..count {
            normal = normal.wrapping_add(normals[index]);
            uv = uv.wrapping_add(uvs[index]);
            vertices.push(Vertex {
                position: positions[index],
                normal: normal.as_vec3() / NORMAL_STEPS,
                uv: uv.as_vec2() / UV_STEPS,
                color: shading[index].color,
                light_uv: shading[index].light_uv,
            });
        }
        Ok(vertices)
    }
}

pub(super) mod levels {
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(levels: &[Vec<u32>], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(levels.iter().map(|level| differences(level)))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Vec<u32>>, D::Error> {
        let levels = Vec::<Vec<i32>>::deserialize(deserializer)?;
        Ok(levels.iter().map(|level| sums(level)).collect())
    }

    fn differences(indices: &[u32]) -> Vec<i32> {
        let mut differences = Vec::with_capacity(indices.len());
        let mut last = 0;
        for &index in indices {
            differences.push(index.wrapping_sub(last).cast_signed());
            last = index;
        }
        differences
    }

    fn sums(differences: &[i32]) -> Vec<u32> {
        let mut indices = Vec::with_capacity(differences.len());
        let mut last = 0_u32;
        for &difference in differences {
            last = last.wrapping_add_signed(difference);
            indices.push(last);
        }
        indices
    }
}
