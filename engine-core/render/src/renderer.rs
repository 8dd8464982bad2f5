//! Runs the passes of a frame in their order: other cameras' insets, shaded groups, the scene, screen shaders,
//! post-processing, and the screen UI.

use crate::flat::text::TextRenderer;
use crate::flat::tiles::TilePass;
use crate::flat::{scene, screen_ui};
use crate::gpu::helpers::{begin_pass, create_target, size_of_texture};
use crate::lights::{Draw, LightPass};
use crate::post::PostProcessor;
use crate::quads::drawer::{Layer, QuadDrawer, Share};
use crate::quads::pipeline::Stage;
use crate::quads::sheets::Sheets;
use crate::quads::textures::{Inset, Textures};
use crate::shaders::ShaderCache;
use crate::spatial::SpatialRenderer;
use crate::spatial::plan::SceneInput;
use crate::stats::Stats;
use backlot_document::{ColorDepth, Graphics3d};
use backlot_world::{Frame, Spatial};
use glam::UVec2;
use wgpu::{CommandEncoder, LoadOp, TextureView};

/// A draft's pixels for each of the target's, along either side.
const DRAFT_DETAIL: f32 = 0.5;

pub struct Renderer {
    /// Draws 3D scenes at half their size, under screen UI of the whole. It is for a [slow](crate::Backend::is_slow) adapter.
    pub drafts: bool,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    quads: QuadDrawer,
    textures: Textures,
    text: TextRenderer,
    shaders: ShaderCache,
    tiles: TilePass,
    /// What is in the scene: in 3D, only particles and drawings. And what is over that.
    scene: Layer,
    screen: Layer,
    sheets: Sheets,
    /// Made for the first frame that is blurred, grey or a draft.
    effects: Option<PostProcessor>,
    /// Made for the first frame whose device cuts its edges off or has fewer colours.
    display: Option<PostProcessor>,
    /// What each inset is drawn into, so that it can show its own last picture.
    inset_targets: Vec<wgpu::Texture>,
    /// Made for the first 2D scene with lights.
    lights: Option<LightPass>,
    /// Made for the first 3D scene.
    spatial: Option<SpatialRenderer>,
}

fn inset_key(inset: &backlot_world::Inset) -> Inset {
    match inset {
        backlot_world::Inset::Box(id) => Inset::Box(*id),
        backlot_world::Inset::Image(image) => Inset::Image(image.key()),
    }
}

fn flat_stage(frame: &Frame) -> Stage {
    if frame.assets.settings().pixel_art {
        Stage::Flat
    } else {
        Stage::Smooth
    }
}

impl Renderer {
    /// The format of textures that are shown in the editor or captured.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// `format` is that of the targets, and not an sRGB one: the colours are already encoded.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let textures = Textures::new(device, queue);
        Self {
            drafts: false,
            device: device.clone(),
            queue: queue.clone(),
            format,
            quads: QuadDrawer::new(device, format, &textures),
            textures,
            text: TextRenderer::default(),
            shaders: ShaderCache::default(),
            tiles: TilePass::new(device),
            scene: Layer::default(),
            screen: Layer::default(),
            sheets: Sheets::new(format),
            effects: None,
            display: None,
            inset_targets: Vec::new(),
            lights: None,
            spatial: None,
        }
    }

    /// The longest side that a target can have.
    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// A texture that this renderer can draw into, and that can be shown or copied from.
    pub fn create_target(&self, size: UVec2) -> wgpu::Texture {
        create_target(&self.device, size, self.format)
    }

    /// Draws the frame over the whole of `target`.
    pub fn draw(&mut self, frame: &Frame, target: &TextureView) -> Stats {
        self.textures.next_frame();
        self.tiles.forget_unused(&mut self.textures);
        let quality = frame.quality.clone().unwrap_or_default();
        if *self.textures.quality() != quality {
            self.textures.set_quality(quality.clone());
            self.tiles.forget_chunks();
        }
        let mut stats = self.draw_insets(frame);
        if frame.cut == UVec2::ZERO && quality.color_depth == ColorDepth::Full {
            stats += self.draw_view(frame, target);
            return stats;
        }
        let mut display = self.display.take().unwrap_or_else(|| self.new_post_processor());
        let size = frame.view.size.min(UVec2::splat(self.largest_side()));
        stats += self.draw_view(frame, &display.source(size));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        display.apply_display(frame.cut, &quality, target, &mut encoder);
        self.queue.submit([encoder.finish()]);
        self.display = Some(display);
        stats
    }

    fn new_post_processor(&self) -> PostProcessor {
        PostProcessor::new(&self.device, &self.queue, self.format)
    }

    /// Draws other cameras' pictures, and copies each to the textures that show it.
    fn draw_insets(&mut self, frame: &Frame) -> Stats {
        let mut replaced = Vec::new();
        for (inset, _) in &frame.insets {
            if let Inset::Image(image) = inset_key(inset) {
                replaced.push(image);
            }
        }
        if let Some(spatial) = &mut self.spatial {
            spatial.keep_live(&replaced);
        }
        self.textures.set_replaced(replaced);

        let mut stats = Stats::default();
        let mut spare = std::mem::take(&mut self.inset_targets);
        for (inset, inner) in &frame.insets {
            let target = match spare
                .iter()
                .position(|target| size_of_texture(target) == inner.view.size)
            {
                Some(index) => spare.swap_remove(index),
                None => self.create_target(inner.view.size),
            };
            let key = inset_key(inset);
            let mut copies = vec![self.textures.inset(key, size_of_texture(&target), self.format)];
            stats += self.draw_view(inner, &target.create_view(&Default::default()));
            if let (Some(spatial), Inset::Image(image)) = (&mut self.spatial, key) {
                copies.push(spatial.live(image, size_of_texture(&target)));
            }
            let mut encoder = self.device.create_command_encoder(&Default::default());
            for copy in &copies {
                encoder.copy_texture_to_texture(target.as_image_copy(), copy.as_image_copy(), target.size());
            }
            self.queue.submit([encoder.finish()]);
            self.inset_targets.push(target);
        }
        stats
    }

    /// What one camera sees, with its effects and its screen UI.
    fn draw_view(&mut self, frame: &Frame, target: &TextureView) -> Stats {
        self.gather_quads(frame);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let detail = if self.drafts && frame.spatial.is_some() && frame.shaders.is_empty() {
            DRAFT_DETAIL
        } else {
            1.0
        };
        let has_effects = frame.grey > 0.0 || frame.blur > 0.0 || detail < 1.0;
        let mut stats = self
            .sheets
            .draw_groups(&self.quads, &self.textures, flat_stage(frame), &mut encoder);
        if has_effects {
            let mut effects = self.effects.take().unwrap_or_else(|| self.new_post_processor());
            let size = (size_of_texture(target.texture()).as_vec2() * detail).ceil().as_uvec2();
            let source = effects.source(size);
            stats += self.draw_scene(frame, detail, &source, &mut encoder);
            effects.apply_effects(frame, detail, target, &mut encoder);
            self.effects = Some(effects);
            stats += self.draw_screen_ui(target, &mut encoder);
        } else if frame.spatial.is_some() || self.sheets.screen_source().is_some() {
            stats += self.draw_scene(frame, detail, target, &mut encoder);
            stats += self.draw_screen_ui(target, &mut encoder);
        } else {
            stats += self.draw_flat(frame, true, target, &mut encoder);
        }
        self.queue.submit([encoder.finish()]);
        stats
    }

    /// The scene, as its screen shaders leave it.
    fn draw_scene(&mut self, frame: &Frame, detail: f32, target: &TextureView, encoder: &mut CommandEncoder) -> Stats {
        let source = self.sheets.screen_source();
        let first_target = source.as_ref().unwrap_or(target);
        let mut stats = match &frame.spatial {
            Some(scene) => self.draw_spatial(frame, scene, detail, first_target, encoder),
            None => self.draw_flat(frame, false, first_target, encoder),
        };
        stats += self
            .sheets
            .draw_screen_passes(&self.quads, &self.textures, target, encoder);
        stats
    }

    /// Runs the passes that make quads, and sends those to the GPU.
    fn gather_quads(&mut self, frame: &Frame) {
        self.scene.batch.clear();
        self.screen.batch.clear();
        self.sheets.clear();
        self.quads.clear_styles();
        let parts = scene::Parts {
            quads: &mut self.quads,
            textures: &mut self.textures,
            text: &mut self.text,
            shaders: &mut self.shaders,
            tiles: &mut self.tiles,
            sheets: &mut self.sheets,
        };
        scene::gather(parts, frame, &mut self.scene.batch);
        screen_ui::draw(frame, &mut self.text, &mut self.textures, &mut self.screen.batch);
        let layers = [&mut self.scene, &mut self.screen]
            .into_iter()
            .chain(self.sheets.layers());
        self.quads.upload(&self.queue, layers, &frame.view, &self.shaders);
    }

    /// Where no effect comes between them, a 2D scene and its screen UI share one render pass.
    fn draw_flat(
        &mut self,
        frame: &Frame,
        with_screen_ui: bool,
        target: &TextureView,
        encoder: &mut CommandEncoder,
    ) -> Stats {
        let [r, g, b, a] = frame.background.to_unit().as_dvec4().to_array();
        let background = wgpu::Color {
            r: r * a,
            g: g * a,
            b: b * a,
            a,
        };
        let stage = flat_stage(frame);
        let mut pass = begin_pass(encoder, target, LoadOp::Clear(background));
        let share = if frame.lighting.is_some() {
            Share::Lit
        } else {
            Share::All
        };
        let mut stats = self
            .quads
            .draw_share(&mut pass, &self.scene, &self.textures, stage, share);
        if let Some(lighting) = &frame.lighting {
            drop(pass);
            let lights = self
                .lights
                .get_or_insert_with(|| LightPass::new(&self.device, &self.queue, self.format));
            let unlit: Draw = &|pass| {
                self.quads
                    .draw_share(pass, &self.scene, &self.textures, stage, Share::Unlit)
            };
            stats += lights.apply(
                frame,
                lighting,
                self.quads.has_unlit().then_some(unlit),
                target,
                encoder,
            );
            if with_screen_ui {
                stats += self.draw_screen_ui(target, encoder);
            }
        } else if with_screen_ui {
            stats += self.quads.draw(&mut pass, &self.screen, &self.textures, Stage::Flat);
        }
        stats
    }

    fn draw_spatial(
        &mut self,
        frame: &Frame,
        scene: &Spatial,
        detail: f32,
        target: &TextureView,
        encoder: &mut CommandEncoder,
    ) -> Stats {
        if self.textures.quality().graphics_3d == Graphics3d::None {
            drop(begin_pass(encoder, target, LoadOp::Clear(wgpu::Color::BLACK)));
            return Stats::default();
        }
        let mut scene = scene.clone();
        scene.viewpoint.size *= detail;
        let input = SceneInput {
            scene: &scene,
            assets: frame.assets,
            seconds: frame.seconds,
            quality: self.textures.quality(),
        };
        let particles = |pass: &mut wgpu::RenderPass| self.quads.draw(pass, &self.scene, &self.textures, Stage::Deep);
        let spatial = self
            .spatial
            .get_or_insert_with(|| SpatialRenderer::new(&self.device, &self.queue, self.format));
        spatial.draw(&input, &mut self.shaders, &particles, target, encoder)
    }

    fn draw_screen_ui(&self, target: &TextureView, encoder: &mut CommandEncoder) -> Stats {
        if self.screen.batch.runs.is_empty() {
            return Stats::default();
        }
        let mut pass = begin_pass(encoder, target, LoadOp::Load);
        self.quads.draw(&mut pass, &self.screen, &self.textures, Stage::Flat)
    }
}
