//! Small pictures that the engine draws: of assets, and of whole scenes for the minimap and the world view.
//!
//! They never hold up an edit. Each stays on the GPU, is drawn anew only once the editing has paused, and waits for the
//! next frame if this one has drawn enough.

use super::render_target::RenderTarget;
use crate::theme;
use backlot_document::components::Background;
use backlot_document::{Asset, AssetKind, AssetPath, Bounds, Color, Scene};
use backlot_model::{Editor, showcase};
use backlot_render::Renderer;
use backlot_world::{Focus, Frame, View, World, frame};
use egui::{Context, TextureId};
use egui_wgpu::RenderState;
use glam::{UVec2, Vec2, uvec2};
use image::RgbaImage;
use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

pub const COVER: UVec2 = uvec2(320, 180);
/// Of a model, a material or a prefab.
const THING_SIDE: u32 = 160;
const OVERVIEW_SIDE: f32 = 512.0;
/// Seconds without an edit before a picture is drawn anew.
const PAUSE: f64 = 0.4;
const SHARE_OF_FRAME: Duration = Duration::from_millis(2);

struct Thumbnail {
    target: RenderTarget,
    bounds: Bounds,
    /// Tells whether the scenes are still the ones that were drawn, without making edits copy them.
    scenes: Vec<(AssetPath, Weak<Scene>)>,
    /// The other assets that it may show, as they were.
    assets: Vec<(AssetPath, Option<Asset>)>,
    /// The editor's revision when all was last found the same.
    checked: u64,
}

impl Thumbnail {
    fn is_current(&mut self, editor: &Editor) -> bool {
        let document = editor.document();
        let same = |(path, drawn): &(AssetPath, Weak<Scene>)| {
            document.scene(path).map(Arc::as_ptr) == (drawn.strong_count() > 0).then_some(drawn.as_ptr())
        };
        if self.checked != editor.revision()
            && self.scenes.iter().all(same)
            && self
                .assets
                .iter()
                .all(|(path, drawn)| document.asset(path) == drawn.as_ref())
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

        Self {
            ctx: ctx.clone(),
            state: state.clone(),
            renderer,
            drawn: HashMap::new(),
            last_edit: (0, 0.0),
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
        for (_, thumbnail) in self.drawn.drain() {
            thumbnail.target.free(&self.state);
        }
    }

    /// Whether a picture that was asked for in this frame had to wait.
    pub fn is_behind(&self) -> bool {
        self.behind
    }

    pub fn capture(&mut self, frame: &Frame) -> Option<RgbaImage> {
        self.renderer.capture(frame).ok().map(|(picture, _)| picture)
    }

    /// The picture, and its bounds: with `whole` in the scene, and otherwise in its own pixels.
    pub fn get(&mut self, editor: &Editor, path: &AssetPath, whole: bool) -> Option<(TextureId, Bounds)> {
        let key = (path.clone(), whole);
        let now = self.ctx.input(|input| input.time);
        if self.last_edit.0 != editor.revision() || editor.is_busy() {
            self.last_edit = (editor.revision(), now);
        }
        let wait = self.last_edit.1 + PAUSE - now;
        match self
            .drawn
            .get_mut(&key)
            .map(|drawn| editor.is_busy() || drawn.is_current(editor))
        {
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

    fn draw(&mut self, editor: &Editor, key: (AssetPath, bool)) {
        let document = editor.document();
        let (path, whole) = &key;
        let mut made = None;
        let world = match editor.world().filter(|world| world.path() == path) {
            Some(open) if open.waiting_chunks() > 0 => return,
            Some(open) => open,
            None => match World::new(document, path).or_else(|| showcase(document, path, 0)) {
                Some(world) => made.insert(world),
                None => return,
            },
        };
        let is_thing = world.path() != path || world.scene().properties.root.is_some();
        let size = if is_thing { UVec2::splat(THING_SIDE) } else { COVER };
        let bounds = if *whole {
            world.level_bounds()
        } else {
            Bounds::spanning(Vec2::ZERO, size.as_vec2())
        };
        let mut frame = if *whole {
            let size = (bounds.size() * (OVERVIEW_SIDE / bounds.size().max_element()))
                .ceil()
                .as_uvec2();
            frame::editor_frame(world, View::framing(bounds, size.max(UVec2::ONE)), Focus::default())
        } else {
            frame::cover(world, size)
        };
        if let Some(spatial) = frame.spatial.as_mut()
            && is_thing
        {
            spatial.environment.background = Background::Colour;
            spatial.environment.sky = Color(theme::BACKDROP.to_array());
        }
        let old = self.drawn.remove(&key).map(|old| old.target);
        let target = RenderTarget::fitting(
            old,
            frame.view.size,
            &self.renderer,
            &self.state,
            wgpu::FilterMode::Linear,
        );
        self.renderer.draw(&frame, &target.view);
        let weak = |path: &AssetPath| {
            (
                path.clone(),
                document.scene(path).map(Arc::downgrade).unwrap_or_default(),
            )
        };
        let scenes = world.prefabs().used().iter().chain([path]).map(weak).collect();
        // Finding what a scene uses costs more than drawing it again.
        let all = document
            .assets()
            .filter(|(_, asset)| asset.kind() != AssetKind::Scene)
            .map(|(path, _)| path.clone());
        let mut wanted = if world.path() == path {
            all.collect()
        } else {
            vec![path.clone()]
        };
        let mut assets = Vec::new();
        while let Some(next) = wanted.pop() {
            let asset = document.asset(&next).cloned();
            if world.path() != path
                && let Some(asset) = &asset
            {
                let is_new = |used: &AssetPath| *used != next && assets.iter().all(|(known, _)| known != used);
                wanted.extend(document.references(asset).into_iter().filter(is_new));
            }
            assets.push((next, asset));
        }
        let checked = editor.revision();
        self.drawn.insert(
            key,
            Thumbnail {
                target,
                bounds,
                scenes,
                assets,
                checked,
            },
        );
    }
}
