//! The lights of a scene, and the numbers that the shaders light it by.

use super::cascades::{self, CASCADES, Cascade};
use super::culling::Visible;
use backlot_document::components::{Background, Environment, Light, LightKind};
use backlot_document::{Aabb, CellRect, Color, Graphics3d, Overlap, Quality};
use backlot_world::{Frustum, Shading, Spatial, Viewpoint};
use glam::{Affine3A, IVec2, Mat4, Vec2, Vec3, Vec4};

/// Besides the sun, on a device with simple graphics.
const MOST_SIMPLE_LIGHTS: usize = 4;
/// As in the shaders.
const MOST_LIGHTS: usize = 200;
const TILES: IVec2 = IVec2::new(16, 9);
pub(super) const SCENE_SIZE: u64 =
    16 * (4 * (1 + CASCADES) + 15 + 2 * (TILES.x * TILES.y) as usize + 3 * MOST_LIGHTS) as u64;

const BEHIND_WIRES: Color = Color([0x20, 0x23, 0x2b, 0xff]);

struct PlacedLight<'a> {
    light: &'a Light,
    position: Vec3,
    direction: Vec3,
}

impl PlacedLight<'_> {
    fn is_sun(&self) -> bool {
        self.light.kind == LightKind::Directional
    }

    fn bounds(&self) -> Aabb {
        Aabb::spanning(self.position - self.light.range, self.position + self.light.range)
    }

    fn radiance(&self) -> Vec4 {
        self.light.color.to_linear() * self.light.intensity
    }

    /// As the shaders have a light.
    fn rows(&self) -> [Vec4; 3] {
        let light = self.light;
        let mut slope = 0.0;
        let mut start = 1.0;
        if light.kind == LightKind::Spot {
            let cosine = |share: f32| Vec2::from_angle(light.angle.to_radians() / 2.0 * share).x;
            slope = 1.0 / (cosine(1.0 - light.softness) - cosine(1.0)).max(1e-4);
            start = -cosine(1.0) * slope;
        }
        let falloff = if self.is_sun() {
            0.0
        } else {
            light.range.max(0.01).powi(-2)
        };
        [
            self.position.extend(falloff),
            self.radiance().with_w(slope),
            self.direction.extend(start),
        ]
    }
}

pub(super) struct Lighting<'a> {
    /// The one that casts shadows, or else the first.
    sun: Option<PlacedLight<'a>>,
    /// The other suns, then the nearest of the lamps that reach into view.
    lights: Vec<PlacedLight<'a>>,
    pub cascades: Vec<Cascade>,
}

pub(super) fn has_panorama(frame: &Spatial) -> bool {
    let around = &frame.environment;
    around.background == Background::Image && around.image.is_some() && frame.shading != Shading::Wireframe
}

/// The suns, and then the lamps that reach into view, the nearest first.
fn lights_in_view<'a>(frame: &'a Spatial) -> Vec<PlacedLight<'a>> {
    if frame.shading != Shading::Lit {
        return Vec::new();
    }
    let frustum = Frustum::of(&frame.viewpoint.matrix());
    let mut by_distance = Vec::new();
    for (light, matrix) in frame.lights.iter().filter(|(light, _)| light.intensity > 0.0) {
        let placed = PlacedLight {
            light,
            position: matrix.translation.into(),
            direction: direction(matrix),
        };
        if placed.is_sun() {
            by_distance.push((f32::MIN, placed));
        } else if frustum.overlap(&placed.bounds()) != Overlap::Outside {
            by_distance.push((placed.position.distance(frame.viewpoint.position) - light.range, placed));
        }
    }
    by_distance.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    by_distance
        .into_iter()
        .map(|(_, light)| light)
        .take(MOST_LIGHTS)
        .collect()
}

fn direction(matrix: &Affine3A) -> Vec3 {
    Vec3::from(-matrix.z_axis).normalize_or(Vec3::NEG_Y)
}

impl<'a> Lighting<'a> {
    pub(super) fn new(frame: &'a Spatial, visible: &Visible, shadow_side: u32, quality: &Quality) -> Self {
        let mut lights = lights_in_view(frame);
        let caster = lights.iter().position(|placed| placed.is_sun() && placed.light.shadows);
        let sun_index = caster.or_else(|| lights.iter().position(PlacedLight::is_sun));
        let sun = sun_index.map(|index| lights.remove(index));
        if quality.graphics_3d == Graphics3d::Simple {
            lights.truncate(MOST_SIMPLE_LIGHTS);
        }
        let cascades = match &sun {
            Some(sun) if sun.light.shadows && quality.shadows > 0 => cascades::fit(
                &frame.viewpoint,
                sun.direction,
                sun.light.shadow_reach,
                visible,
                shadow_side,
            ),
            _ => Vec::new(),
        };
        Self { sun, lights, cascades }
    }

    /// For each tile of the picture, the number of lights that reach into it, and the indices of the first 31.
    fn tiles(&self, view: &Viewpoint) -> Vec<[u8; 32]> {
        let mut tiles = vec![[0; 32]; TILES.element_product() as usize];
        let all = CellRect {
            min: IVec2::ZERO,
            max: TILES - 1,
        };
        for (index, placed) in self.lights.iter().enumerate() {
            let light = placed.light;
            let at = placed.position;
            let area = view.on_screen(placed.bounds());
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
        let view = &frame.viewpoint;
        let around = if frame.shading == Shading::Wireframe {
            &wires
        } else {
            &frame.environment
        };
        let is_plain = around.background == Background::Colour;
        let shade = |color: Color| Color::to_linear(if is_plain { around.sky } else { color });
        let mut rows = Vec::from(columns(view.matrix()));
        let mut cascade_ends = Vec3::ZERO;
        let mut cascade_texels = Vec3::ZERO;
        for index in 0..CASCADES {
            let Some(cascade) = self.cascades.get(index).or(self.cascades.last()) else {
                rows.extend(columns(Mat4::IDENTITY));
                continue;
            };
            rows.extend(columns(cascade.view.matrix()));
            cascade_ends[index] = cascade.end;
            cascade_texels[index] = cascade.view.camera.height / cascade.view.size.y;
        }
        let sun_radiance = self.sun.as_ref().map_or(Vec4::ZERO, PlacedLight::radiance);
        let sun_direction = self.sun.as_ref().map_or(Vec3::NEG_Y, |sun| sun.direction);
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
            cascade_ends.extend(around.fog_start),
            cascade_texels.extend((!self.cascades.is_empty()).into()),
            frame.grid.map_or(Vec4::ZERO, |grid| {
                Vec4::new(grid.axis as f32, grid.spacing, grid.reach, 0.0)
            }),
            frame.outlined.1.to_unit(),
            sun_radiance.with_w(TILES.x as f32 / view.size.x),
            sun_direction.extend(TILES.y as f32 / view.size.y),
        ]);
        let lights: Vec<Vec4> = self.lights.iter().flat_map(PlacedLight::rows).collect();
        [bytes(&rows), self.tiles(view).into_flattened(), bytes(&lights)].concat()
    }
}

fn columns(matrix: Mat4) -> [Vec4; 4] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis, matrix.w_axis]
}

fn bytes(rows: &[Vec4]) -> Vec<u8> {
    rows.iter()
        .flat_map(Vec4::to_array)
        .flat_map(f32::to_le_bytes)
        .collect()
}
