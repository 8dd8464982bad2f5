//! The pictures that panels show: images as egui textures, and scenes drawn by the engine's renderer.

use crate::theme;
use backlot_document::{AssetPath, Bounds, Document, IdSource, Image, PixelRect, Scene, write_atomically};
use backlot_model::{Editor, Template};
use backlot_render::Renderer;
use backlot_sim::{Focus, Frame, Game, View, World};
use egui::{ColorImage, Context, Painter, Rect, TextureHandle, TextureId, TextureOptions, pos2, vec2};
use egui_wgpu::RenderState;
use glam::{UVec2, uvec2};
use image::RgbaImage;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

const COVER: UVec2 = uvec2(320, 180);
const OVERVIEW_SIDE: f32 = 512.0;
const COVER_FILE: &str = ".backlot/cover.png";
/// Stays sharp when enlarged, and does not sparkle when shrunk.
const PIXEL_ART: TextureOptions =
    TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };

struct ScenePicture {
    /// Tells whether the scene is still the one that was drawn, without making edits copy it.
    scene: Weak<Scene>,
    /// The tile sets and images that it was drawn with, at the editor's revision when that was last checked.
    assets: (u64, Document),
    texture: TextureHandle,
    bounds: Bounds,
}

pub struct Pictures {
    ctx: Context,
    state: RenderState,
    renderer: Renderer,
    images: HashMap<u64, TextureHandle>,
    /// Keyed by the scene, and whether it is shown whole.
    scenes: HashMap<(AssetPath, bool), ScenePicture>,
    covers: HashMap<PathBuf, Option<TextureHandle>>,
    target: Option<(wgpu::Texture, TextureId)>,
}

impl Pictures {
    pub fn new(ctx: &Context, state: RenderState) -> Self {
        let renderer = Renderer::new(&state.device, &state.queue, Renderer::FORMAT);
        let (images, scenes, covers) = Default::default();
        Self { ctx: ctx.clone(), state, renderer, images, scenes, covers, target: None }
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

    /// What the game first shows of a scene.
    fn photograph(&mut self, world: World) -> Option<RgbaImage> {
        let game = Game::new(world);
        let mut frame = game.frame(COVER, 1.0);
        frame.texts.clear();
        self.renderer.capture(&frame).ok().map(|(picture, _)| picture)
    }

    /// A picture is drawn anew once an edit that changed it has ended.
    fn scene_picture(&mut self, editor: &Editor, path: &AssetPath, whole: bool) -> Option<&ScenePicture> {
        let (document, key) = (editor.document(), (path.clone(), whole));
        let scene = document.scene(path)?;
        let current = self.scenes.get_mut(&key).is_some_and(|drawn| {
            let checked = std::mem::replace(&mut drawn.assets.0, editor.revision()) == editor.revision();
            if !checked && !drawn.assets.1.assets().eq(document.without_scenes().assets()) {
                drawn.scene = Weak::new();
            }
            editor.is_busy() || drawn.scene.as_ptr() == Arc::as_ptr(scene)
        });
        if !current {
            let world =
                editor.world().filter(|world| world.path() == path).cloned().or_else(|| World::new(document, path))?;
            let (assets, bounds) = ((editor.revision(), world.assets().clone()), world.level_bounds());
            let size =
                (bounds.size() * (OVERVIEW_SIDE / bounds.size().max_element())).ceil().as_uvec2().max(UVec2::ONE);
            let picture = match whole {
                true => self.renderer.capture(&world.frame(View::framing(bounds, size), Focus::default())).ok()?.0,
                false => self.photograph(world)?,
            };
            self.scenes.insert(
                key.clone(),
                ScenePicture { scene: Arc::downgrade(scene), assets, texture: self.upload(&picture), bounds },
            );
        }
        self.scenes.get(&key)
    }

    pub fn scene(&mut self, editor: &Editor, path: &AssetPath) -> Option<TextureId> {
        self.scene_picture(editor, path, false).map(|drawn| drawn.texture.id())
    }

    /// All of a scene, and what that covers.
    pub fn overview(&mut self, editor: &Editor, path: &AssetPath) -> Option<(TextureId, Bounds)> {
        self.scene_picture(editor, path, true).map(|drawn| (drawn.texture.id(), drawn.bounds))
    }

    fn cover_of(&mut self, document: &Document) -> Option<RgbaImage> {
        self.photograph(World::named(document, None).ok()?)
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

    pub fn largest_side(&self) -> u32 {
        self.renderer.largest_side()
    }

    /// Draws the viewport's frame, and returns the texture that holds it.
    pub fn draw(&mut self, frame: &Frame) -> TextureId {
        let fits =
            |(texture, _): &(wgpu::Texture, TextureId)| uvec2(texture.width(), texture.height()) == frame.view.size;
        let (texture, id) = self.target.take_if(|target| fits(target)).unwrap_or_else(|| {
            let (texture, mut egui) = (self.renderer.create_target(frame.view.size), self.state.renderer.write());
            self.target.iter().for_each(|(_, old)| egui.free_texture(old));
            let id = egui.register_native_texture(
                &self.state.device,
                &texture.create_view(&Default::default()),
                wgpu::FilterMode::Nearest,
            );
            (texture, id)
        });
        self.renderer.draw(frame, &texture.create_view(&Default::default()));
        self.target = Some((texture, id));
        id
    }
}
