//! The renderer: textured quads, over a 3D scene if the frame has one.

use crate::batch::{UNIT_CORNERS, tint_bytes, to_clip};
use crate::far::Far;
use crate::finish::Finisher;
use crate::near::Near;
use crate::plumbing::{begin_over, create_texture};
use crate::quads::{Layer, Quads, Stage};
use crate::shaders::Shaders;
use crate::spatial::{Extras, SpatialRenderer};
use crate::text::Lettering;
use crate::textures::{Inset, Textures};
use crate::{overlays, tiles};
use backlot_document::{Bounds, CellRect, ColorDepth, Graphics3d};
use backlot_sim::{Frame, Item, SpriteItem, TilesItem};
use glam::{Affine2, IVec2, UVec2, Vec2};

/// With more cells than this in view, and each smaller than `NEAR_PIXELS`, a layer is drawn from its far pages.
const NEAR_CELLS: u64 = 20_000;
const NEAR_PIXELS: f32 = 6.0;
/// The most copies of a repeating sprite on each side of the view's centre, along each axis.
const MOST_REPEATS: i32 = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    pub triangles: u64,
    /// Those for shadows included.
    pub draw_calls: u64,
    pub shadow_triangles: u64,
    /// The objects of a 3D scene that were drawn, and those that were not.
    pub objects: u64,
    pub out_of_view: u64,
    pub too_small: u64,
    /// Behind walls, or in cells of a map that cannot be seen.
    pub hidden: u64,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, more: Self) {
        self.triangles += more.triangles;
        self.draw_calls += more.draw_calls;
        self.shadow_triangles += more.shadow_triangles;
        self.objects += more.objects;
        self.out_of_view += more.out_of_view;
        self.too_small += more.too_small;
        self.hidden += more.hidden;
    }
}

pub struct Renderer {
    /// Draws 3D scenes at half their size, under screen UI of the whole. It is for a [slow](crate::Backend::is_slow) adapter.
    pub drafts: bool,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    quads: Quads,
    textures: Textures,
    lettering: Lettering,
    shaders: Shaders,
    far: Far,
    near: Near,
    /// What is in the scene: in 3D, only particles. And what is over that.
    scene: Layer,
    screen: Layer,
    /// Made for the first frame that is blurred, grey or a draft.
    finisher: Option<Finisher>,
    /// Made for the first frame whose device cuts its edges off or has fewer colours.
    display: Option<Finisher>,
    /// What each inset is drawn into, so that it can show its own last picture.
    sheets: Vec<wgpu::Texture>,
    /// Made for the first 3D scene.
    spatial: Option<SpatialRenderer>,
}

impl Renderer {
    /// The format of textures that are shown in the editor or captured.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// `format` is that of the targets, and not an sRGB one: the colours are already encoded.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let textures = Textures::new(device, queue);
        let (quads, (lettering, shaders, far, near, scene, screen, finisher, display, sheets, spatial)) =
            (Quads::new(device, format, &textures), Default::default());
        Self {
            drafts: false,
            device: device.clone(),
            queue: queue.clone(),
            format,
            quads,
            textures,
            lettering,
            shaders,
            far,
            near,
            scene,
            screen,
            finisher,
            display,
            sheets,
            spatial,
        }
    }

    /// The longest side that a target can have.
    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// A texture that this renderer can draw into, and that can be shown or copied from.
    pub fn create_target(&self, size: UVec2) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        let size = size.clamp(UVec2::ONE, UVec2::splat(self.largest_side()));
        create_texture(
            &self.device,
            size,
            self.format,
            Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
        )
    }

    /// Draws the frame over the whole of `target`.
    pub fn draw(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Stats {
        self.textures.next_frame();
        self.far.forget_unused(&mut self.textures);
        self.near.forget_unused(self.textures.frame);
        let quality = frame.quality.clone().unwrap_or_default();
        if std::mem::replace(&mut self.textures.quality, quality.clone()) != quality {
            // Its quads name the textures of the last one.
            self.near = Near::default();
        }
        let mut stats = self.draw_insets(frame);
        if frame.cut == UVec2::ZERO && quality.color_depth == ColorDepth::Full {
            stats += self.draw_one(frame, target);
            return stats;
        }
        let mut display = self
            .display
            .take()
            .unwrap_or_else(|| Finisher::new(&self.device, self.format));
        let size = frame.view.size.min(UVec2::splat(self.largest_side()));
        stats += self.draw_one(frame, &display.stand_in(&self.device, size, self.format));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        display.show((&self.device, &self.queue), (frame.cut, &quality), target, &mut encoder);
        self.queue.submit([encoder.finish()]);
        self.display = Some(display);
        stats
    }

    fn draw_insets(&mut self, frame: &Frame) -> Stats {
        let (mut stats, mut old) = (Stats::default(), std::mem::take(&mut self.sheets));
        let key = |inset: &backlot_sim::Inset| match inset {
            backlot_sim::Inset::Box(id) => Inset::Box(*id),
            backlot_sim::Inset::Image(image) => Inset::Image(image.key()),
        };
        let images = frame.insets.iter().filter_map(|(inset, _)| {
            if let Inset::Image(key) = key(inset) {
                Some(key)
            } else {
                None
            }
        });
        self.textures.replaced = images.collect();
        self.spatial
            .iter_mut()
            .for_each(|spatial| spatial.keep_live(&self.textures.replaced));
        for (inset, inner) in &frame.insets {
            let fits = old
                .iter()
                .position(|sheet| (sheet.width(), sheet.height()) == inner.view.size.into());
            let sheet = fits.map_or_else(|| self.create_target(inner.view.size), |at| old.swap_remove(at));
            let mut copies =
                vec![
                    self.textures
                        .inset(key(inset), glam::uvec2(sheet.width(), sheet.height()), self.format),
                ];
            stats += self.draw_one(inner, &sheet.create_view(&Default::default()));
            if let Some((spatial, Inset::Image(image))) = self.spatial.as_mut().map(|renderer| (renderer, key(inset))) {
                copies.push(spatial.live(image, &sheet));
            }
            let mut encoder = self.device.create_command_encoder(&Default::default());
            copies.iter().for_each(|copy| {
                encoder.copy_texture_to_texture(sheet.as_image_copy(), copy.as_image_copy(), sheet.size())
            });
            self.queue.submit([encoder.finish()]);
            self.sheets.push(sheet);
        }
        stats
    }

    fn draw_one(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Stats {
        self.prepare(frame);
        self.submit(frame, target)
    }

    fn prepare(&mut self, frame: &Frame) {
        [&mut self.scene, &mut self.screen]
            .into_iter()
            .for_each(|layer| layer.batch.clear());
        self.quads.styles.clear();
        let clip = to_clip(frame.view.size) * frame.view.matrix();
        for item in &frame.items {
            match item {
                Item::Sprite(sprite) => {
                    if let Some((shader, values)) = sprite
                        .shader
                        .and_then(|component| Some((self.shaders.of(component, frame.assets)?, component)))
                    {
                        let parameters = shader.parameters(values, frame.seconds);
                        let is_new = self.quads.styles.last().is_none_or(|(last, last_parameters)| {
                            last.source != shader.source || *last_parameters != parameters
                        });
                        self.quads.styles.extend(is_new.then_some((shader, parameters)));
                        self.scene.batch.style = self.quads.styles.len() as u32;
                    }
                    self.add_sprite(sprite, frame.view.bounds(), clip);
                    self.scene.batch.style = 0;
                }
                Item::Tiles(layer) => self.add_tiles(layer, frame, clip),
                Item::BeginSorting => self.scene.batch.begin_sorting(),
                Item::EndSorting => self.scene.batch.end_sorting(),
            }
        }
        overlays::particles(frame, &mut self.textures, &mut self.scene.batch);
        overlays::screen(frame, &mut self.lettering, &mut self.textures, &mut self.screen.batch);
        [&mut self.scene, &mut self.screen]
            .into_iter()
            .for_each(|layer| layer.upload(&self.device, &self.queue));
        self.quads
            .upload(&self.queue, &self.scene.batch, &frame.view, &self.shaders);
    }

    fn add_sprite(&mut self, sprite: &SpriteItem, seen: Bounds, clip: Affine2) {
        let (source, matrix, tint) = (
            self.textures.picture(sprite.picture),
            clip * sprite.matrix,
            tint_bytes(sprite.tint),
        );
        if let Some((image, _)) = sprite.picture.filter(|_| !sprite.facets.is_empty()) {
            for facet in &sprite.facets {
                let sources = facet.pixels.map(|at| self.textures.corner(image, at));
                self.scene
                    .batch
                    .push_triangle(sources, facet.corners.map(|at| clip.transform_point2(at)), tint);
            }
            return;
        }
        if !sprite.repeat.any() {
            return self.scene.batch.push(source, UNIT_CORNERS, &matrix, tint);
        }
        let seen = seen.grown(1.0).transformed(sprite.matrix.inverse());
        let copy = |at: Vec2| IVec2::select(sprite.repeat, at.floor().as_ivec2(), IVec2::ZERO);
        let (middle, most) = (copy(seen.centre()), IVec2::splat(MOST_REPEATS));
        let (min, max) = (
            copy(seen.min).max(middle.saturating_sub(most)),
            copy(seen.max).min(middle.saturating_add(most)),
        );
        for at in (CellRect { min, max }).cells() {
            self.scene
                .batch
                .push(source, UNIT_CORNERS.map(|unit| unit + at.as_vec2()), &matrix, tint);
        }
    }

    fn add_tiles(&mut self, item: &TilesItem, frame: &Frame, clip: Affine2) {
        let Some((cells, corners)) = tiles::visible(item, frame.view.bounds(), frame.assets) else {
            return;
        };
        let scale = frame.view.zoom * item.matrix.matrix2.determinant().abs().sqrt();
        let cell_pixels = scale * item.layer.lattice().matrix().matrix2.determinant().abs().sqrt();
        let far = cells.area() > NEAR_CELLS && cell_pixels < NEAR_PIXELS && scale < 1.0;
        let kept = !far && !self.scene.batch.is_sorting() && Near::suits(item, cells, frame);
        if far {
            self.far.draw(
                item,
                (cells, cell_pixels),
                clip,
                frame.assets,
                &mut self.textures,
                &mut self.scene.batch,
            );
        } else if kept {
            self.near.draw(
                (item, cells),
                (frame, clip),
                &self.device,
                &mut self.textures,
                &mut self.scene.batch,
            );
        }
        if (far || kept) && item.tiles.stacked(cells).next().is_none() {
            return;
        }
        let mut pen = tiles::Pen::new(item, frame, clip, &mut self.textures, &mut self.scene.batch);
        if !far && !kept {
            pen.grid(cells, corners);
        }
        pen.stacked(cells, far);
    }

    fn submit(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Stats {
        let (mut encoder, mut stats) = (
            self.device.create_command_encoder(&Default::default()),
            Stats::default(),
        );
        let detail = if self.drafts && frame.spatial.is_some() {
            0.5
        } else {
            1.0
        };
        let mut finisher = (frame.grey > 0.0 || frame.blur > 0.0 || detail < 1.0).then(|| {
            self.finisher
                .get_or_insert_with(|| Finisher::new(&self.device, self.format))
        });
        let size = (glam::uvec2(target.texture().width(), target.texture().height()).as_vec2() * detail)
            .ceil()
            .as_uvec2();
        let canvas = finisher.as_mut().map_or(target.clone(), |finisher| {
            finisher.stand_in(&self.device, size, self.format)
        });
        let draw =
            |pass: &mut wgpu::RenderPass, layer: &Layer, stage| self.quads.draw(pass, layer, &self.textures, stage);
        let mut is_left = !self.screen.batch.runs.is_empty();
        if frame.spatial.is_some() && self.textures.quality.graphics_3d == Graphics3d::None {
            drop(begin_over(
                &mut encoder,
                &canvas,
                wgpu::LoadOp::Clear(wgpu::Color::BLACK),
            ));
        } else if let Some(scene) = &frame.spatial {
            let spatial = self
                .spatial
                .get_or_insert_with(|| SpatialRenderer::new(&self.device, &self.queue, self.format));
            let extras = Extras {
                shaders: &mut self.shaders,
                seconds: frame.seconds,
                quality: &self.textures.quality,
                last: &|pass| draw(pass, &self.scene, Stage::Deep),
            };
            let mut scene = scene.clone();
            scene.viewpoint.size *= detail;
            stats += spatial.draw((&scene, extras), frame.assets, &canvas, &mut encoder);
        } else {
            let [r, g, b, a] = frame.background.to_unit().as_dvec4().to_array();
            let mut pass = begin_over(
                &mut encoder,
                &canvas,
                wgpu::LoadOp::Clear(wgpu::Color {
                    r: r * a,
                    g: g * a,
                    b: b * a,
                    a,
                }),
            );
            stats += draw(
                &mut pass,
                &self.scene,
                if frame.assets.settings().pixel_art {
                    Stage::Flat
                } else {
                    Stage::Smooth
                },
            );
            if finisher.is_none() && std::mem::take(&mut is_left) {
                stats += draw(&mut pass, &self.screen, Stage::Flat);
            }
        }
        finisher
            .into_iter()
            .for_each(|finisher| finisher.finish((&self.device, &self.queue), (frame, detail), target, &mut encoder));
        if is_left {
            stats += draw(
                &mut begin_over(&mut encoder, target, wgpu::LoadOp::Load),
                &self.screen,
                Stage::Flat,
            );
        }
        self.queue.submit([encoder.finish()]);
        stats
    }
}
