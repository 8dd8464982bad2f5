//! Small pictures of whole scenes, for the minimap and the world view.
//!
//! They never hold up an edit. Each stays on the GPU, is drawn anew only once the editing has paused, and waits for the
//! next frame if this one has drawn enough.

use super::render_target::RenderTarget;
use super::shown::{EditClock, Shown};
use backlot_document::{AssetKind, AssetPath, Bounds};
use backlot_model::Editor;
use backlot_render::Renderer;
use backlot_world::{Focus, Frame, View, World, frame};
use egui::{Context, TextureId};
use egui_wgpu::RenderState;
use glam::UVec2;
use image::RgbaImage;
use std::collections::HashMap;
use std::time::{Duration, Instant};

const SIDE: f32 = 512.0;
const SHARE_OF_FRAME: Duration = Duration::from_millis(2);

struct Overview {
    target: RenderTarget,
    bounds: Bounds,
    shown: Shown,
}

pub struct Overviews {
    ctx: Context,
    state: RenderState,
    /// Apart from the viewport's, so that neither pushes what the other needs off the GPU.
    renderer: Renderer,
    drawn: HashMap<AssetPath, Overview>,
    clock: EditClock,
    spent: Duration,
    behind: bool,
}

impl Overviews {
    pub fn new(ctx: &Context, state: &RenderState) -> Self {
        Self {
            ctx: ctx.clone(),
            state: state.clone(),
            renderer: Renderer::new(&state.device, &state.queue, Renderer::FORMAT),
            drawn: HashMap::new(),
            clock: EditClock::default(),
            spent: Duration::ZERO,
            behind: false,
        }
    }

    pub fn next_frame(&mut self) {
        self.spent = Duration::ZERO;
        self.behind = false;
    }

    /// For when another project opens.
    pub fn clear(&mut self) {
        for (_, overview) in self.drawn.drain() {
            overview.target.free(&self.state);
        }
    }

    /// Whether a picture that was asked for in this frame had to wait.
    pub fn is_behind(&self) -> bool {
        self.behind
    }

    pub fn capture(&mut self, frame: &Frame) -> Option<RgbaImage> {
        self.renderer.capture(frame).ok().map(|(picture, _)| picture)
    }

    /// The picture, and what it covers of the scene.
    pub fn get(&mut self, editor: &Editor, path: &AssetPath) -> Option<(TextureId, Bounds)> {
        self.clock.follow(&self.ctx, editor);
        let drawn = self.drawn.get_mut(path);
        match drawn.map(|drawn| editor.is_busy() || drawn.shown.is_current(editor)) {
            Some(true) => {}
            Some(false) if !self.clock.has_paused(&self.ctx) => {}
            _ if self.spent > SHARE_OF_FRAME => {
                self.behind = true;
                self.ctx.request_repaint();
            }
            _ => {
                let start = Instant::now();
                self.draw(editor, path);
                self.spent += start.elapsed();
            }
        }
        self.drawn.get(path).map(|drawn| (drawn.target.id, drawn.bounds))
    }

    fn draw(&mut self, editor: &Editor, path: &AssetPath) {
        let document = editor.document();
        let mut made = None;
        let world = match editor.world().filter(|world| world.path() == path) {
            Some(open) if open.waiting_chunks() > 0 => return,
            Some(open) => open,
            None => match World::new(document, path) {
                Some(world) => made.insert(world),
                None => return,
            },
        };
        let bounds = world.level_bounds();
        let size = (bounds.size() * (SIDE / bounds.size().max_element())).ceil().as_uvec2();
        let frame = frame::editor_frame(world, View::framing(bounds, size.max(UVec2::ONE)), Focus::default());
        let old = self.drawn.remove(path).map(|old| old.target);
        let target = RenderTarget::fitting(
            old,
            frame.view.size,
            &self.renderer,
            &self.state,
            wgpu::FilterMode::Linear,
        );
        self.renderer.draw(&frame, &target.view);
        // Finding what a scene uses costs more than drawing it again.
        let others = document.assets().filter(|(_, asset)| asset.kind() != AssetKind::Scene);
        let scenes = world.prefabs().used();
        let paths = others.map(|(path, _)| path).chain(scenes.iter()).chain([path]);
        let shown = Shown::new(document, editor.revision(), paths.cloned());
        self.drawn.insert(path.clone(), Overview { target, bounds, shown });
    }
}
