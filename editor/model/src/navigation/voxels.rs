//! Finds the cells of a tile where an agent has room to stand, with Recast.

use super::grid::{BORDER, Grid, MARGIN, SIDE};
use super::source::Source;
use backlot_document::components::Stride;
use backlot_document::{Aabb, polygon};
use glam::{IVec2, Vec3, vec3};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, HeightfieldBuilder};

const STRIDES: [Stride; 3] = [Stride::Walk, Stride::Crouch, Stride::Crawl];

pub(crate) enum Fault {
    TooManyFloors,
    Rasterizing,
}

/// The stride that a walkable span's area stands for.
pub(super) fn stride_of(area: AreaType) -> Stride {
    STRIDES[usize::from(area.0 - 1)]
}

/// The spans of a tile and its border. `triangles` are those of the source that reach it.
pub(super) fn walkable(
    source: &Source,
    grid: &Grid,
    tile: IVec2,
    triangles: &[u32],
) -> Result<CompactHeightfield, Fault> {
    let settings = &source.settings;
    // All is measured from the tile's corner, so that one far out is as exact as any.
    let corner = grid.place(tile, vec3(-BORDER as f32, 0.0, -BORDER as f32));
    let width = (SIDE + 2 * BORDER) as f32 * grid.cell;
    let aabb = Aabb3d {
        min: Vec3::ZERO,
        max: vec3(width, grid.height() + grid.cell + settings.height, width),
    };
    let builder = HeightfieldBuilder {
        aabb,
        cell_size: grid.cell,
        cell_height: grid.layer,
    };
    let mut field = builder.build().map_err(|_| Fault::Rasterizing)?;

    let lowest = grid.layers(settings.lowest).max(3);
    let climb = grid.layers(settings.step);
    let mut rasterize = |triangle: [Vec3; 3], is_walkable: bool| {
        let area = if is_walkable {
            AreaType::DEFAULT_WALKABLE
        } else {
            AreaType::NOT_WALKABLE
        };
        let triangle = triangle.map(|point| (point - corner).into());
        field
            .rasterize_triangle(triangle, area, climb)
            .map_err(|_| Fault::Rasterizing)
    };
    if let Some(floor) = source.floor {
        for triangle in polygon::triangles(&Aabb::FACES[3].map(|index| floor.corners()[index])) {
            rasterize(triangle, true)?;
        }
    }
    let level = settings.steepest.clamp(0.5, 85.0).to_radians().cos();
    for index in triangles {
        let triangle = source.triangles[*index as usize];
        let is_ground = source.floor.is_none() && polygon::area(triangle.into_iter()).normalize_or_zero().y >= level;
        rasterize(triangle, is_ground)?;
    }
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(lowest, climb);
    field.filter_walkable_low_height_spans(lowest);

    let mut field = field.into_compact(lowest, climb).map_err(|_| Fault::TooManyFloors)?;
    let strides = headroom(
        &field,
        [grid.layers(settings.height), grid.layers(settings.height * 2.0 / 3.0)],
    );
    field.erode_walkable_area(MARGIN);
    for (area, stride) in field.areas.iter_mut().zip(strides) {
        if area.0 != 0 {
            area.0 = 1 + stride;
        }
    }
    Ok(field)
}

/// For each span, its index among the strides. An agent stoops a margin before what is low.
fn headroom(field: &CompactHeightfield, [standing, crouching]: [u16; 2]) -> Vec<u8> {
    let heights = field.spans.iter().map(|span| u16::from(span.height()));
    let mut strides: Vec<_> = heights
        .map(|height| u8::from(height < standing) + u8::from(height < crouching))
        .collect();
    if strides.iter().all(|stride| *stride == 0) {
        return strides;
    }
    for _ in 0..MARGIN {
        let before = strides.clone();
        for (column, cell) in field.cells.iter().enumerate() {
            let x = (column % usize::from(field.width)) as i32;
            let z = (column / usize::from(field.width)) as i32;
            for span in cell.index_range().filter(|span| before[*span] > 0) {
                for (way, next) in (0..4).filter_map(|way| Some((way, field.spans[span].con(way)?))) {
                    let other = field.con_indices(x, z, way, next).2;
                    strides[other] = strides[other].max(before[span]);
                }
            }
        }
    }
    strides
}
