//! Small pictures that the engine draws: of assets, and of whole scenes for the minimap and the world view.
//!
//! They never hold up an edit. Each stays on the GPU, is drawn anew only once the editing has paused, and waits for the
//! next frame if this one has drawn enough.

use super::Target;
use backlot_document::{AssetKind, AssetPath, Bounds, Document, Scene};
use backlot_model::Editor;
use backlot_render::Renderer;
use backlot_sim::{Focus, Frame, View, World};
use egui::{Context, TextureId};
use egui_wgpu::RenderState;
use glam::{UVec2, uvec2};
use image::RgbaImage;
use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

pub const COVER: UVec2 = uvec2(320, 180);
const OVERVIEW_SIDE: f32 = 512.0;
/// Seconds without an edit before a picture is drawn anew.
const PAUSE: f64 = 0.4;
const SHARE_OF_FRAME: Duration = Duration::from_millis(2);

struct Thumbnail {
    target: Target,
    bounds: Bounds,
    /// Tells whether the scenes are still the ones that were drawn, without making edits copy them.
    scenes: Vec<(AssetPath, Weak<Scene>)>,
    /// The other assets as they were, and the editor's revision when all was last found the same.
    assets: Document,
    checked: u64,
}

impl Thumbnail {
    fn is_current(&mut self, editor: &Editor) -> bool {
        let document = editor.document();
        let same = |(path, drawn): &(AssetPath, Weak<Scene>)| {
            document.scene(path).map(Arc::as_ptr) == (drawn.strong_count() > 0).then(|| drawn.as_ptr())
        };
        if self.checked != editor.revision()
            && self.scenes.iter().all(same)
            && self.assets.assets().eq(document.assets().filter(|(_, asset)| asset.kind() != AssetKind::Scene))
        {
            self.checked = editor.revision();
        }
        self.checked == editor.revision()
    }
}

pub struct Thumbnails {
    ctx: Context,
    state: RenderState,
    /// Apart from the viewport's, so that neither pushes what the other needs off the GPU.
    renderer: Renderer,
    /// Keyed by the asset, and whether it is a scene shown whole.
    drawn: HashMap<(AssetPath, bool), Thumbnail>,
    /// The editor's revision, and when that was first seen.
    last_edit: (u64, f64),
    spent: Duration,
    behind: bool,
}

impl Thumbnails {
    pub fn new(ctx: &Context, state: &RenderState) -> Self {
        let renderer = Renderer::new(&state.device, &state.queue, Renderer::FORMAT);
        let (drawn, last_edit, spent, behind) = Default::default();
        Self { ctx: ctx.clone(), state: state.clone(), renderer, drawn, last_edit, spent, behind }
    }

    pub fn next_frame(&mut self) {
        (self.spent, self.behind) = Default::default();
    }

    /// For when another project opens.
    pub fn clear(&mut self) {
        self.drawn.drain().for_each(|(_, thumbnail)| thumbnail.target.free(&self.state));
    }

    /// Whether a picture that was asked for in this frame had to wait.
    pub fn is_behind(&self) -> bool {
        self.behind
    }

    pub fn capture(&mut self, frame: &Frame) -> Option<RgbaImage> {
        self.renderer.capture(frame).ok().map(|(picture, _)| picture)
    }

    /// The picture, and with `whole` the part of the scene that it shows.
    pub fn get(&mut self, editor: &Editor, path: &AssetPath, whole: bool) -> Option<(TextureId, Bounds)> {
        let (key, now) = ((path.clone(), whole), self.ctx.input(|input| input.time));
        if self.last_edit.0 != editor.revision() || editor.is_busy() {
            self.last_edit = (editor.revision(), now);
        }
        let wait = self.last_edit.1 + PAUSE - now;
        match self.drawn.get_mut(&key).map(|drawn| editor.is_busy() || drawn.is_current(editor)) {
            Some(true) => {}
            Some(false) if wait > 0.0 => self.ctx.request_repaint_after_secs(wait as f32),
            _ if self.spent > SHARE_OF_FRAME => {
                self.behind = true;
                self.ctx.request_repaint();
            }
            _ => {
                let start = Instant::now();
                self.draw(editor, key.clone());
                self.spent += start.elapsed();
            }
        }
        self.drawn.get(&key).map(|drawn| (drawn.target.id, drawn.bounds))
    }

    fn draw(&mut self, editor: &Editor, key: (AssetPath, bool)) -> Option<()> {
        let (document, (path, whole), mut made) = (editor.document(), &key, None);
        let world = match editor.world().filter(|world| world.path() == path) {
            Some(open) if open.waiting_chunks() > 0 => return None,
            Some(open) => open,
            None => made.insert(World::new(document, path)?),
        };
        let bounds = if *whole { world.level_bounds() } else { Bounds::UNIT };
        let frame = match whole {
            true => {
                let size = (bounds.size() * (OVERVIEW_SIDE / bounds.size().max_element())).ceil().as_uvec2();
                world.frame(View::framing(bounds, size.max(UVec2::ONE)), Focus::default())
            }
            false => world.first_frame(COVER),
        };
        let old = self.drawn.remove(&key).map(|old| old.target);
        let target = Target::fitting(old, frame.view.size, (&self.renderer, &self.state), wgpu::FilterMode::Linear);
        self.renderer.draw(&frame, &target.view);
        let weak = |path: &AssetPath| (path.clone(), document.scene(path).map(Arc::downgrade).unwrap_or_default());
        let scenes = vec![weak(path)];
        let (assets, checked) = (document.without_scenes(), editor.revision());
        self.drawn.insert(key, Thumbnail { target, bounds, scenes, assets, checked });
        Some(())
    }
}
