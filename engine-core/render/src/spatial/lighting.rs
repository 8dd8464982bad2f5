//! The numbers that the shaders light a scene by, and the views that its sun's shadows are drawn from.

use super::culling::Seen;
use backlot_document::components::{Background, Camera3d, Environment, Light, LightKind, Projection};
use backlot_document::{Aabb, CellRect, Color, Overlap};
use backlot_sim::{Frustum, Shading, Spatial, Viewpoint};
use glam::{Affine3A, IVec2, Mat4, Quat, Vec2, Vec3, Vec4};

/// As in the shaders.
const MOST_LIGHTS: usize = 200;
const TILES: IVec2 = IVec2::new(16, 9);
pub(super) const CASCADES: usize = 3;
pub(super) const SCENE_SIZE: u64 =
    16 * (4 * (1 + CASCADES) + 15 + 2 * (TILES.x * TILES.y) as usize + 3 * MOST_LIGHTS) as u64;
/// How far towards the sun, in metres, an object may be and still cast a shadow.
const CASTER_REACH: f32 = 500.0;
const BEHIND_WIRES: Color = Color([0x20, 0x23, 0x2b, 0xff]);

pub(super) struct Lighting<'a> {
    /// The one that casts shadows, or else the first.
    sun: Option<&'a (Light, Affine3A)>,
    /// The other suns, then the nearest of the lamps that reach into view.
    lights: Vec<&'a (Light, Affine3A)>,
    /// Each with the depth at which it ends.
    pub cascades: Vec<(Viewpoint, f32)>,
}

pub(super) fn has_panorama(frame: &Spatial) -> bool {
    let around = &frame.environment;
    around.background == Background::Image && around.image.is_some() && frame.shading != Shading::Wireframe
}

fn direction(matrix: &Affine3A) -> Vec3 {
    Vec3::from(-matrix.z_axis).normalize_or(Vec3::NEG_Y)
}

impl<'a> Lighting<'a> {
    /// `side` is that of the shadow maps.
    pub(super) fn new(frame: &'a Spatial, seen: &Seen, side: u32, quality: &backlot_document::Quality) -> Self {
        let (view, frustum) = (&frame.viewpoint, Frustum::of(&frame.viewpoint.matrix()));
        let distance = |(light, matrix): &(Light, Affine3A)| {
            let at = Vec3::from(matrix.translation);
            let reaches = frustum.overlap(&Aabb::spanning(at - light.range, at + light.range)) != Overlap::Outside;
            if light.kind == LightKind::Directional {
                Some(f32::MIN)
            } else {
                reaches.then(|| at.distance(view.position) - light.range)
            }
        };
        let lit = frame
            .lights
            .iter()
            .filter(|(light, _)| frame.shading == Shading::Lit && light.intensity > 0.0);
        let mut lights: Vec<_> = lit.filter_map(|light| Some((distance(light)?, light))).collect();
        lights.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut lights: Vec<_> = lights.into_iter().map(|(_, light)| light).take(MOST_LIGHTS).collect();
        let suns = lights
            .iter()
            .enumerate()
            .filter(|(_, (light, _))| light.kind == LightKind::Directional);
        let sun = suns
            .min_by_key(|(_, (light, _))| !light.shadows)
            .map(|(index, _)| index)
            .map(|index| lights.remove(index));
        lights.truncate(if quality.graphics_3d == backlot_document::Graphics3d::Simple {
            4
        } else {
            MOST_LIGHTS
        });
        let cascades = sun
            .filter(|(light, _)| light.shadows && quality.shadows > 0)
            .map(|sun| cascades(view, sun, seen, side))
            .unwrap_or_default();
        Self { sun, lights, cascades }
    }

    /// For each tile of the picture, the number of lights that reach into it, and the indices of the first 31.
    fn tiles(&self, view: &Viewpoint) -> Vec<[u8; 32]> {
        let mut tiles = vec![[0; 32]; TILES.element_product() as usize];
        for (index, (light, matrix)) in self.lights.iter().enumerate() {
            let (at, all) = (
                Vec3::from(matrix.translation),
                CellRect {
                    min: IVec2::ZERO,
                    max: TILES - 1,
                },
            );
            let area = view.on_screen(Aabb::spanning(at - light.range, at + light.range));
            let [min, max] =
                [area.min, area.max].map(|corner| (corner / view.size * TILES.as_vec2()).floor().as_ivec2());
            let reached = if light.kind == LightKind::Directional {
                Some(all)
            } else {
                all.intersection(CellRect { min, max })
            };
            for cell in reached.into_iter().flat_map(CellRect::cells) {
                // The corners of a box about the light reach much further than it does.
                let ray = view.ray((cell.as_vec2() + 0.5) / TILES.as_vec2() * view.size);
                let slack =
                    view.unit_at(at + view.forward() * light.range) * (view.size / TILES.as_vec2()).length() / 2.0;
                let misses = (at - ray.origin).cross(ray.direction).length() > light.range + slack;
                let tile = &mut tiles[(cell.y * TILES.x + cell.x) as usize];
                if tile[0] < 31 && (!misses || light.kind == LightKind::Directional) {
                    tile[0] += 1;
                    tile[usize::from(tile[0])] = index as u8;
                }
            }
        }
        tiles
    }

    /// The shaders' `Scene`.
    pub(super) fn uniform(&self, frame: &Spatial) -> Vec<u8> {
        let wires = Environment {
            background: Background::Colour,
            sky: BEHIND_WIRES,
            ..Environment::default()
        };
        let (view, around) = (
            &frame.viewpoint,
            if frame.shading == Shading::Wireframe {
                &wires
            } else {
                &frame.environment
            },
        );
        let shade = |color: Color| {
            if around.background == Background::Colour {
                around.sky
            } else {
                color
            }
            .to_linear()
        };
        let cascade = |index: usize| self.cascades.get(index).or(self.cascades.last());
        let each = |value: fn(&(Viewpoint, f32)) -> f32| {
            Vec3::from_array(std::array::from_fn(|index| cascade(index).map_or(0.0, value)))
        };
        let shadows = (0..CASCADES).map(|index| cascade(index).map_or(Mat4::IDENTITY, |(view, _)| view.matrix()));
        let mut rows: Vec<Vec4> = [view.matrix()]
            .into_iter()
            .chain(shadows)
            .flat_map(|matrix| [0, 1, 2, 3].map(|column| matrix.col(column)))
            .collect();
        let foggy = around.fog && frame.shading == Shading::Lit;
        rows.extend([
            view.position.extend(view.is_flat().into()),
            (view.turn * Vec3::X).extend(view.half_extent(1.0).x),
            (view.turn * Vec3::Y).extend(view.half_extent(1.0).y),
            view.forward().extend(around.exposure),
            shade(around.sky).with_w(has_panorama(frame).into()),
            shade(around.horizon),
            shade(around.ground),
            around.ambient.to_linear() * around.ambient_level,
            around.fog_color.to_linear().with_w(if foggy {
                1.0 / (around.fog_end - around.fog_start).max(0.01)
            } else {
                0.0
            }),
            each(|(_, end)| *end).extend(around.fog_start),
            each(|(view, _)| view.camera.height / view.size.y).extend((!self.cascades.is_empty()).into()),
            frame.grid.map_or(Vec4::ZERO, |grid| {
                Vec4::new(grid.axis as f32, grid.spacing, grid.reach, 0.0)
            }),
            frame.outlined.1.to_unit(),
            self.sun
                .map_or(Vec4::ZERO, |(sun, _)| sun.color.to_linear() * sun.intensity)
                .with_w(TILES.x as f32 / view.size.x),
            self.sun
                .map_or(Vec3::NEG_Y, |(_, matrix)| direction(matrix))
                .extend(TILES.y as f32 / view.size.y),
        ]);
        let lights = Vec::from_iter(self.lights.iter().flat_map(|(light, matrix)| {
            let cosine = |share: f32| Vec2::from_angle(light.angle.to_radians() / 2.0 * share).x;
            let slope = 1.0 / (cosine(1.0 - light.softness) - cosine(1.0)).max(1e-4);
            let (slope, start) = if light.kind == LightKind::Spot {
                (slope, -cosine(1.0) * slope)
            } else {
                (0.0, 1.0)
            };
            let reach = if light.kind == LightKind::Directional {
                0.0
            } else {
                light.range.max(0.01).powi(-2)
            };
            let color = light.color.to_linear() * light.intensity;
            [
                Vec3::from(matrix.translation).extend(reach),
                color.with_w(slope),
                direction(matrix).extend(start),
            ]
        }));
        let bytes = |rows: &[Vec4]| Vec::from_iter(rows.iter().flat_map(Vec4::to_array).flat_map(f32::to_le_bytes));
        [bytes(&rows), self.tiles(view).into_flattened(), bytes(&lights)].concat()
    }
}

/// Slices the depths at which something is seen, and fits a view from the sun around each slice.
fn cascades(view: &Viewpoint, (sun, matrix): &(Light, Affine3A), seen: &Seen, side: u32) -> Vec<(Viewpoint, f32)> {
    // Coarse steps in depth and size, and whole texels sideways, keep shadows from crawling as the camera moves.
    let stepped = |value: f32, round: fn(f32) -> f32| (round(value.log2() * 3.0) / 3.0).exp2();
    let nearest = seen.near.max(view.camera.near);
    let (near, far) = match view.is_flat() {
        true if view.half_extent(0.0).max_element() > sun.shadow_reach * 1.5 => return Vec::new(),
        true => (
            nearest,
            seen.far.min(nearest + sun.shadow_reach * 4.0) + 0.1 * seen.far.abs(),
        ),
        false => (
            stepped(nearest, f32::floor),
            stepped(seen.far * 1.12, f32::ceil).min(sun.shadow_reach),
        ),
    };
    if seen.objects == 0 || far.partial_cmp(&near) != Some(std::cmp::Ordering::Greater) {
        return Vec::new();
    }
    let count = if view.is_flat() || far < near * 3.0 {
        1
    } else {
        CASCADES
    };
    let end = |index: usize| {
        if index == count {
            far
        } else {
            near + (far - near) * 0.27f32.powi((count - index) as i32)
        }
    };
    let turn = Quat::from_rotation_arc(Vec3::NEG_Z, direction(matrix));
    let cascade = |index: usize| {
        let (from, to) = (if index == 0 { near } else { end(index) }, end(index + 1));
        let rims = [from, to].map(|depth| view.half_extent(depth).length_squared());
        let middle = ((from + to + (rims[1] - rims[0]) / (to - from).max(1e-6)) / 2.0).min(to);
        let radius = stepped((rims[1] + (to - middle).powi(2)).sqrt() * 1.01, f32::ceil);
        let texel = 2.0 * radius / side as f32;
        let centre = turn * ((turn.inverse() * (view.position + view.forward() * middle) / texel).round() * texel);
        let reach = CASTER_REACH.min(radius * 50.0) + radius;
        let camera = Camera3d {
            projection: Projection::Orthographic,
            height: 2.0 * radius,
            near: -reach,
            far: radius,
            ..Default::default()
        };
        (
            Viewpoint {
                position: centre,
                turn,
                camera,
                size: Vec2::splat(side as f32),
            },
            to,
        )
    };
    (0..count).map(cascade).collect()
}
