//! How a pack stores vertices and indices: in columns of small differences, which deflate well.
//!
//! Normals and texture coordinates are rounded. Positions are not, since a game collides with them and must play as it did in the editor.

pub(super) mod vertices {
    use super::super::geometry::Vertex;
    use glam::{IVec2, IVec3, Vec3};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    const NORMAL_STEPS: f32 = 2047.0;
    const UV_STEPS: f32 = 32768.0;

    type Columns = (Vec<Vec3>, Vec<IVec3>, Vec<IVec2>, Vec<([u8; 4], [u16; 2])>);

    pub(crate) fn serialize<S: Serializer>(vertices: &[Vertex], serializer: S) -> Result<S::Ok, S::Error> {
        let mut last = (IVec3::ZERO, IVec2::ZERO);
        let row = |vertex: &Vertex| {
            let normal = (vertex.normal * NORMAL_STEPS).round().as_ivec3();
            let uv = (vertex.uv * UV_STEPS).round().as_ivec2();
            let old = std::mem::replace(&mut last, (normal, uv));
            (
                vertex.position,
                normal.wrapping_sub(old.0),
                uv.wrapping_sub(old.1),
                (vertex.color, vertex.light_uv),
            )
        };
        vertices.iter().map(row).collect::<Columns>().serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Vertex>, D::Error> {
        let (positions, normals, uvs, colors) = Columns::deserialize(deserializer)?;
        let mut last = (IVec3::ZERO, IVec2::ZERO);
        let vertex = |(((position, normal), uv), (color, light_uv))| {
            last = (last.0.wrapping_add(normal), last.1.wrapping_add(uv));
            Vertex {
                position,
                normal: last.0.as_vec3() / NORMAL_STEPS,
                uv: last.1.as_vec2() / UV_STEPS,
                color,
                light_uv,
            }
        };
        Ok(positions
            .into_iter()
            .zip(normals)
            .zip(uvs)
            .zip(colors)
            .map(vertex)
            .collect())
    }
}

pub(super) mod levels {
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(levels: &[Vec<u32>], serializer: S) -> Result<S::Ok, S::Error> {
        let step =
            |last: &mut u32, index: &u32| Some(index.wrapping_sub(std::mem::replace(last, *index)).cast_signed());
        serializer.collect_seq(levels.iter().map(|level| Vec::from_iter(level.iter().scan(0, step))))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Vec<u32>>, D::Error> {
        let index = |last: &mut u32, step: i32| {
            *last = last.wrapping_add_signed(step);
            Some(*last)
        };
        let levels = Vec::<Vec<i32>>::deserialize(deserializer)?;
        Ok(levels
            .into_iter()
            .map(|level| level.into_iter().scan(0, index).collect())
            .collect())
    }
}
