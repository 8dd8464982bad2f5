//! The pictures that panels show: images as egui textures, and scenes drawn by the engine's renderer.

use super::images::{forget_images, upload};
use super::overviews::Overviews;
use super::render_target::RenderTarget;
use super::thumbnails::{COVER, Thumbnail, ThumbnailCosts, Thumbnails};
use backlot_document::{AssetPath, Bounds, write_atomically};
use backlot_model::{Editor, Template};
use backlot_render::{Renderer, Stats};
use backlot_world::{Frame, frame};
use egui::{ColorImage, Context, TextureHandle, TextureId};
use egui_wgpu::RenderState;
use image::RgbaImage;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};

const COVER_FILE: &str = ".backlot/cover.png";

pub struct Pictures {
    /// Whether 3D views are to be drawn at half their size while they move.
    pub drafts: bool,
    illustrations: HashMap<usize, Option<TextureHandle>>,
    ctx: Context,
    state: RenderState,
    renderer: Renderer,
    thumbnails: Thumbnails,
    overviews: Overviews,
    covers: HashMap<PathBuf, Option<TextureHandle>>,
    /// One for each view that a frame of the window shows, in the order that they are drawn.
    targets: Vec<Option<RenderTarget>>,
    drawn: usize,
}

impl Pictures {
    pub fn new(ctx: &Context, state: RenderState) -> Self {
        let renderer = Renderer::new(&state.device, &state.queue, Renderer::FORMAT);
        let thumbnails = Thumbnails::new(ctx, &state.adapter);
        let overviews = Overviews::new(ctx, &state);
        Self {
            drafts: false,
            illustrations: HashMap::new(),
            ctx: ctx.clone(),
            state,
            renderer,
            thumbnails,
            overviews,
            covers: HashMap::new(),
            targets: Vec::new(),
            drawn: 0,
        }
    }

    pub fn next_frame(&mut self) {
        self.drawn = 0;
        self.thumbnails.next_frame();
        self.overviews.next_frame();
    }

    pub fn is_behind(&self) -> bool {
        self.thumbnails.is_behind() || self.overviews.is_behind()
    }

    pub fn forget_project(&mut self) {
        self.thumbnails.clear();
        self.overviews.clear();
        forget_images(&self.ctx);
        for target in self.targets.iter_mut().flatten() {
            target.still = None;
        }
    }

    /// `None` while it is being made.
    pub fn thumbnail(&mut self, editor: &Editor, path: &AssetPath) -> Option<Thumbnail> {
        self.thumbnails.get(editor, path)
    }

    pub fn thumbnail_costs(&self) -> ThumbnailCosts {
        self.thumbnails.costs()
    }

    /// All of a scene, and what that covers.
    pub fn overview(&mut self, editor: &Editor, path: &AssetPath) -> Option<(TextureId, Bounds)> {
        self.overviews.get(editor, path)
    }

    fn cover(&mut self, key: &Path, make: impl FnOnce() -> Option<RgbaImage>) -> Option<TextureId> {
        if !self.covers.contains_key(key) {
            let texture = make().map(|picture| upload(&self.ctx, &picture));
            self.covers.insert(key.to_owned(), texture);
        }
        self.covers.get(key)?.as_ref().map(TextureHandle::id)
    }

    /// Drawn ahead of time, so that the start screen opens no project. A test keeps them current.
    pub fn template_cover(&mut self, template: Template) -> Option<TextureId> {
        let png: &[u8] = match template {
            Template::Platformer => include_bytes!("../../../../assets/covers/platformer.png"),
            Template::Village => include_bytes!("../../../../assets/covers/village.png"),
            Template::Adventure => include_bytes!("../../../../assets/covers/adventure.png"),
            Template::Puzzle => include_bytes!("../../../../assets/covers/puzzle.png"),
            Template::Flytrap => include_bytes!("../../../../assets/covers/flytrap.png"),
            Template::Duel => include_bytes!("../../../../assets/covers/duel.png"),
            Template::Theatre => include_bytes!("../../../../assets/covers/theatre.png"),
            Template::Courtyard => include_bytes!("../../../../assets/covers/courtyard.png"),
            _ => return None,
        };
        self.cover(template.name().as_ref(), || {
            Some(image::load_from_memory(png).ok()?.into_rgba8())
        })
    }

    /// A picture of the manual.
    pub fn illustration(&mut self, bytes: &'static [u8]) -> Option<egui::load::SizedTexture> {
        let load = || {
            let pixels = image::load_from_memory(bytes).ok()?.into_rgba8();
            let image =
                ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], &pixels);
            Some(
                self.ctx
                    .load_texture("illustration", image, egui::TextureOptions::LINEAR),
            )
        };
        self.illustrations
            .entry(bytes.as_ptr().addr())
            .or_insert_with(load)
            .as_ref()
            .map(Into::into)
    }

    pub fn project_cover(&mut self, root: &Path) -> Option<TextureId> {
        self.cover(root, || Some(image::open(root.join(COVER_FILE)).ok()?.into_rgba8()))
    }

    /// Of the scene in view.
    pub fn save_cover(&mut self, editor: &Editor, root: &Path) {
        let mut png = std::io::Cursor::new(Vec::new());
        let cover = editor
            .world()
            .and_then(|world| self.overviews.capture(&frame::cover(world, COVER)));
        if cover.is_some_and(|cover| cover.write_to(&mut png, image::ImageFormat::Png).is_ok()) {
            backlot_document::inside(root, COVER_FILE)
                .and_then(|path| write_atomically(&path, png.get_ref()))
                .ok();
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
    pub fn draw(&mut self, frame: &Frame) -> TextureId {
        self.draw_unless_held(frame, None).0
    }

    /// The same for a 3D scene that changes only when `content` does. Most frames of the window are for a menu or a
    /// panel, and need no new picture.
    pub fn draw_still(&mut self, frame: &Frame, content: impl Hash) -> (TextureId, Stats) {
        let key = frame.spatial.as_ref().map(|scene| {
            let ghost = scene.ghost.map(|(space, matrix)| (std::ptr::from_ref(space), matrix));
            let looks = format!(
                "{:?}",
                (
                    &scene.viewpoint,
                    &scene.environment,
                    scene.shading,
                    &scene.culling,
                    scene.grid,
                    ghost,
                    &frame.quality
                )
            );
            BuildHasherDefault::<DefaultHasher>::new().hash_one((
                content,
                looks,
                scene.outlined,
                frame.seconds.to_bits(),
            ))
        });
        self.draw_unless_held(frame, key)
    }

    fn draw_unless_held(&mut self, frame: &Frame, key: Option<u64>) -> (TextureId, Stats) {
        self.targets
            .resize_with(self.targets.len().max(self.drawn + 1), || None);
        let slot = &mut self.targets[self.drawn];
        let mut target = RenderTarget::fitting(
            slot.take(),
            frame.shown_size(),
            &self.renderer,
            &self.state,
            wgpu::FilterMode::Nearest,
        );
        let held = target.still.filter(|(held, _)| Some(*held) == key);
        let stats = held.map_or_else(|| self.renderer.draw(frame, &target.view), |(_, stats)| stats);
        target.still = key.map(|key| (key, stats));
        self.drawn += 1;
        (slot.insert(target).id, stats)
    }
}
