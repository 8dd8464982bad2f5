//! The pictures that panels show: images as egui textures, and scenes drawn by the engine's renderer.

mod thumbnails;

use crate::theme;
use backlot_document::{AssetPath, Bounds, Document, IdSource, Image, PixelRect, write_atomically};
use backlot_model::{Editor, Template};
use backlot_render::{Renderer, Stats};
use backlot_sim::{Frame, World};
use egui::{ColorImage, Context, Painter, Rect, TextureHandle, TextureId, TextureOptions, pos2, vec2};
use egui_wgpu::RenderState;
use glam::UVec2;
use image::RgbaImage;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use thumbnails::{COVER, Thumbnails};

const COVER_FILE: &str = ".backlot/cover.png";
/// Stays sharp when enlarged, and does not sparkle when shrunk.
const PIXEL_ART: TextureOptions =
    TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };

/// A texture that the engine draws into and egui shows.
struct Target {
    view: wgpu::TextureView,
    size: UVec2,
    id: TextureId,
}

impl Target {
    /// `old` itself, if it has that size.
    fn fitting(
        old: Option<Self>,
        size: UVec2,
        (renderer, state): (&Renderer, &RenderState),
        filter: wgpu::FilterMode,
    ) -> Self {
        match old {
            Some(old) if old.size == size => return old,
            Some(old) => old.free(state),
            None => {}
        }
        let view = renderer.create_target(size).create_view(&Default::default());
        let id = state.renderer.write().register_native_texture(&state.device, &view, filter);
        Self { view, size, id }
    }

    fn free(self, state: &RenderState) {
        state.renderer.write().free_texture(&self.id);
    }
}

pub struct Pictures {
    ctx: Context,
    state: RenderState,
    renderer: Renderer,
    images: HashMap<u64, TextureHandle>,
    thumbnails: Thumbnails,
    covers: HashMap<PathBuf, Option<TextureHandle>>,
    /// One for each view that a frame of the window shows, in the order that they are drawn.
    targets: Vec<Option<Target>>,
    drawn: usize,
}

impl Pictures {
    pub fn new(ctx: &Context, state: RenderState) -> Self {
        let renderer = Renderer::new(&state.device, &state.queue, Renderer::FORMAT);
        let ((images, covers, targets), thumbnails) = (Default::default(), Thumbnails::new(ctx, &state));
        Self { ctx: ctx.clone(), state, renderer, images, thumbnails, covers, targets, drawn: 0 }
    }

    pub fn next_frame(&mut self) {
        self.drawn = 0;
        self.thumbnails.next_frame();
    }

    pub fn is_behind(&self) -> bool {
        self.thumbnails.is_behind()
    }

    pub fn forget_project(&mut self) {
        self.thumbnails.clear();
        self.images.clear();
    }

    fn upload(&self, pixels: &RgbaImage) -> TextureHandle {
        let shrink =
            pixels.width().max(pixels.height()).div_ceil(self.ctx.input(|input| input.max_texture_side) as u32);
        let small = (shrink > 1).then(|| {
            image::imageops::thumbnail(pixels, (pixels.width() / shrink).max(1), (pixels.height() / shrink).max(1))
        });
        let pixels = small.as_ref().unwrap_or(pixels);
        let image = ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], pixels);
        self.ctx.load_texture("picture", image, PIXEL_ART)
    }

    fn image(&mut self, image: &Image) -> Option<TextureId> {
        if !self.images.contains_key(&image.key()) {
            self.images.insert(image.key(), self.upload(image.pixels().ok()?));
        }
        self.images.get(&image.key()).map(TextureHandle::id)
    }

    /// Paints a part of an image over the whole of `to`. Returns whether it could be read.
    pub fn paint(&mut self, painter: &Painter, image: &Image, part: PixelRect, to: Rect) -> bool {
        let Some((texture, size)) = self.image(image).zip(image.size()) else { return false };
        let (min, span) = (part.position.as_vec2() / size.as_vec2(), part.size.as_vec2() / size.as_vec2());
        painter.image(texture, to, Rect::from_min_size(pos2(min.x, min.y), vec2(span.x, span.y)), theme::UNTINTED);
        true
    }

    /// The same, as large as fits in `room`: by a whole factor if it grows, so that its pixels stay even.
    pub fn paint_within(&mut self, painter: &Painter, image: &Image, part: PixelRect, room: Rect) -> bool {
        let size = vec2(part.size.x as f32, part.size.y as f32);
        let fit = (room.size() / size).min_elem();
        let size = size * if fit > 1.0 { fit.floor() } else { fit };
        self.paint(painter, image, part, Rect::from_min_size((room.center() - size / 2.0).round(), size))
    }

    /// A picture of a scene, a prefab, a model or a material, and its width over its height.
    pub fn thumbnail(&mut self, editor: &Editor, path: &AssetPath) -> Option<(TextureId, f32)> {
        self.thumbnails.get(editor, path, false).map(|(texture, size)| (texture, size.max.x / size.max.y))
    }

    /// All of a scene, and what that covers.
    pub fn overview(&mut self, editor: &Editor, path: &AssetPath) -> Option<(TextureId, Bounds)> {
        self.thumbnails.get(editor, path, true)
    }

    fn cover_of(&mut self, document: &Document) -> Option<RgbaImage> {
        self.thumbnails.capture(&World::named(document, None).ok()?.first_frame(COVER))
    }

    fn cover(&mut self, key: &Path, make: impl FnOnce(&mut Self) -> Option<RgbaImage>) -> Option<TextureId> {
        if !self.covers.contains_key(key) {
            let texture = make(self).map(|picture| self.upload(&picture));
            self.covers.insert(key.to_owned(), texture);
        }
        self.covers.get(key)?.as_ref().map(TextureHandle::id)
    }

    pub fn template_cover(&mut self, template: Template) -> Option<TextureId> {
        self.cover(template.name().as_ref(), |pictures| {
            pictures.cover_of(&template.document(None, &mut IdSource::seeded(0)).ok()?)
        })
    }

    pub fn project_cover(&mut self, root: &Path) -> Option<TextureId> {
        self.cover(root, |_| Some(image::open(root.join(COVER_FILE)).ok()?.into_rgba8()))
    }

    pub fn save_cover(&mut self, document: &Document, root: &Path) {
        let mut png = std::io::Cursor::new(Vec::new());
        if self.cover_of(document).is_some_and(|cover| cover.write_to(&mut png, image::ImageFormat::Png).is_ok()) {
            write_atomically(&root.join(COVER_FILE), png.get_ref()).ok();
            self.covers.retain(|key, _| !key.is_absolute());
        }
    }

    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.state.adapter
    }

    pub fn largest_side(&self) -> u32 {
        self.renderer.largest_side()
    }

    /// Draws a view's frame, and returns the texture that holds it until the window's next frame.
    pub fn draw(&mut self, frame: &Frame) -> (TextureId, Stats) {
        self.targets.resize_with(self.targets.len().max(self.drawn + 1), || None);
        let (slot, device) = (&mut self.targets[self.drawn], (&self.renderer, &self.state));
        let target = Target::fitting(slot.take(), frame.view.size, device, wgpu::FilterMode::Nearest);
        let stats = self.renderer.draw(frame, &target.view);
        self.drawn += 1;
        (slot.insert(target).id, stats)
    }
}
