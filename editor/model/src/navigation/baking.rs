//! Bakes a navmesh with Recast, and then finds its jumps.

use super::ground::Ground;
use backlot_document::components::{Navigation, Stride};
use backlot_document::{Aabb, guarded, polygon};
use backlot_sim::{Navmesh, Polygon, World};
use glam::{Vec3, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, HeightfieldBuilder, PolygonNavmesh};
use std::panic::AssertUnwindSafe;

/// A level of more cells than this gets larger ones.
const MOST_CELLS: f32 = 2048.0 * 2048.0;
/// Polygons end wherever the ground has risen by so many metres, and so keep near to stairs.
const BAND: f32 = 0.75;
const STRIDES: [Stride; 3] = [Stride::Walk, Stride::Crouch, Stride::Crawl];
const TOO_LARGE: &str = "the level is too large to bake; give the Navigation a larger radius, or split the scene";

/// What a navmesh is made from.
pub(super) struct Source {
    settings: Navigation,
    triangles: Vec<[Vec3; 3]>,
    /// In 2D, where there is ground.
    floor: Option<Aabb>,
}

impl Source {
    pub(super) fn of(world: &World, own: &Navigation) -> Result<Self, String> {
        let height = own.height.clamp(0.2, 20.0);
        let mut settings = Navigation {
            radius: own.radius.clamp(0.1, 10.0),
            lowest: own.lowest.clamp(0.2, height),
            step: own.step.clamp(0.0, 10.0),
            jump_across: own.jump_across.clamp(0.0, 20.0),
            baked: String::new(),
            height,
            ..*own
        };
        let floor = (!world.scene().is_spatial()).then(|| {
            settings = Navigation { radius: settings.radius, step: 0.0, lowest: 1.7, ..Navigation::default() };
            let all = world.tile_bounds().or_else(|| world.bounds()).unwrap_or(backlot_document::Bounds::UNIT);
            Aabb::spanning(world.to_navmesh(all.min.extend(0.0)), world.to_navmesh(all.max.extend(0.0)))
        });
        Ok(Self { triangles: world.obstacles().ok_or(TOO_LARGE)?, settings, floor })
    }

    pub(super) fn hash(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        hasher.update(&serde_json::to_vec(&self.settings).unwrap_or_default());
        let points =
            self.triangles.iter().flatten().copied().chain(self.floor.into_iter().flat_map(|own| [own.min, own.max]));
        points.for_each(|own| {
            hasher.update((own * 256.0).round().as_ivec3().to_array().map(i32::to_le_bytes).as_flattened())
        });
        hasher.digest()
    }

    pub(super) fn bake(&self, world: &World) -> Result<Navmesh, String> {
        let mut polygons = guarded(AssertUnwindSafe(|| self.polygons())).unwrap_or_else(|| Err(TOO_LARGE.into()))?;
        let ground = self.floor.is_none().then(|| Ground::new(&self.triangles, &self.settings));
        if let Some(ground) = &ground {
            let is_open = |own: &Polygon| {
                let over = ground.under(own.centre()) + Vec3::Y * 0.1;
                !world.space().is_outside_a_map(over) && !ground.holds(over)
            };
            polygons = kept(polygons, is_open);
        }
        let mut mesh = Navmesh::new(polygons)
            .filter(|own| !own.polygons().is_empty())
            .ok_or("there is nothing solid that an agent could stand on")?;
        ground.iter().for_each(|own| own.add_jumps(&mut mesh));
        Ok(mesh)
    }

    fn polygons(&self) -> Result<Vec<Polygon>, String> {
        let own = &self.settings;
        let Some(all) = self.floor.or_else(|| Aabb::around(self.triangles.iter().flatten().copied())) else {
            return Ok(Vec::new());
        };
        let cell = (own.radius / 2.8)
            .max((all.size().xz().element_product() / MOST_CELLS).sqrt())
            .max(all.size().max_element() / 30_000.0);
        (cell <= own.radius * 3.0).then_some(()).ok_or(TOO_LARGE)?;
        let layer = (own.height / 34.0).max(all.size().y / 30_000.0);
        let (min, max) = (((all.min / cell).floor() - 1.0) * cell, all.max + cell);
        let aabb = Aabb3d { min: min.with_y(all.min.y - 0.9 * layer), max: max + Vec3::Y * own.height };
        let mut field =
            HeightfieldBuilder { aabb, cell_size: cell, cell_height: layer }.build().map_err(|_| TOO_LARGE)?;

        let layers = |length: f32| (length / layer + 0.01) as u16;
        let (lowest, climb, level) =
            (layers(own.lowest).max(3), layers(own.step), own.steepest.clamp(0.5, 85.0).to_radians().cos());
        let floor = self
            .floor
            .into_iter()
            .flat_map(|own| Vec::from_iter(polygon::triangles(&Aabb::FACES[3].map(|at| own.corners()[at]))));
        let is_level =
            |own: &[Vec3; 3]| self.floor.is_none() && polygon::area(own.iter().copied()).normalize_or_zero().y >= level;
        for (corners, walkable) in
            floor.map(|own| (own, true)).chain(self.triangles.iter().map(|own| (*own, is_level(own))))
        {
            let area = if walkable { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            field.rasterize_triangle(corners.map(Into::into), area, climb).map_err(|why| why.to_string())?;
        }
        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_ledge_spans(lowest, climb);
        field.filter_walkable_low_height_spans(lowest);
        let (mut field, margin) =
            (field.into_compact(lowest, climb).map_err(|_| TOO_LARGE)?, (own.radius / cell).round().max(1.0) as u16);
        let strides = headroom(&field, [layers(own.height), layers(own.height * 2.0 / 3.0)], margin);
        field.erode_walkable_area(margin);
        for ((area, span), stride) in
            field.areas.iter_mut().zip(&field.spans).zip(strides).filter(|((own, _), _)| own.0 != 0)
        {
            area.0 = 1 + stride + 3 * (span.y / layers(BAND).max(1) % 2) as u8;
        }
        field.build_distance_field();
        field.build_regions(0, 16, 400).map_err(|_| TOO_LARGE)?;
        let contours = field.build_contours(1.1, (8.0 / cell) as u16, BuildContoursFlags::default());
        Ok(polygons_of(&contours.into_polygon_mesh(6).map_err(|_| TOO_LARGE)?))
    }
}

/// For each span, its index among the strides. It stoops a margin before what is low.
fn headroom(field: &CompactHeightfield, needed: [u16; 2], margin: u16) -> Vec<u8> {
    let mut all = Vec::from_iter(
        field.spans.iter().map(|span| needed.iter().filter(|own| u16::from(span.height()) < **own).count() as u8),
    );
    for _ in 0..margin {
        let before = all.clone();
        for (at, cell) in field.cells.iter().enumerate() {
            let (x, z) = ((at % usize::from(field.width)) as i32, (at / usize::from(field.width)) as i32);
            for span in cell.index_range().filter(|own| before[*own] > 0) {
                for (way, next) in (0..4).filter_map(|way| Some((way, field.spans[span].con(way)?))) {
                    let other = field.con_indices(x, z, way, next).2;
                    all[other] = all[other].max(before[span]);
                }
            }
        }
    }
    all
}

fn polygons_of(mesh: &PolygonNavmesh) -> Vec<Polygon> {
    let (scale, most) =
        (Vec3::new(mesh.cell_size, mesh.cell_height, mesh.cell_size), usize::from(mesh.max_vertices_per_polygon));
    let point = |at: u16| mesh.aabb.min + mesh.vertices[usize::from(at)].as_vec3() * scale;
    let polygon = |((corners, beyond), area): ((_, &[u16]), &AreaType)| {
        let corners = Vec::<u16>::from_iter(corners);
        // Recast's run the other way round.
        let corner = |at: usize| {
            let beyond = beyond[(at + corners.len() - 1) % corners.len()];
            (point(corners[at]), (usize::from(beyond) < mesh.polygon_count()).then_some(beyond.into()))
        };
        let stride = STRIDES[usize::from(area.0.saturating_sub(1) % 3)];
        Polygon { corners: (0..corners.len()).rev().map(corner).collect(), stride, jumps: Vec::new() }
    };
    mesh.polygons().zip(mesh.polygon_neighbors.chunks(most)).zip(&mesh.areas).map(polygon).collect()
}

/// Those that are wanted, numbered anew.
fn kept(mut polygons: Vec<Polygon>, wanted: impl Fn(&Polygon) -> bool) -> Vec<Polygon> {
    let mut next = 0..;
    let numbers = Vec::from_iter(polygons.iter().map(|own| wanted(own).then(|| next.next())?));
    polygons
        .iter_mut()
        .flat_map(|own| &mut own.corners)
        .for_each(|(_, beyond)| *beyond = beyond.and_then(|own| numbers[own as usize]));
    polygons.into_iter().zip(&numbers).filter(|(_, number)| number.is_some()).map(|(own, _)| own).collect()
}
