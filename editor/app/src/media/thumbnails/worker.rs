//! The thread that makes thumbnails.

use crate::media::shown::Shown;
use crate::media::sounds::peaks_of;
use crate::theme;
use backlot_document::components::Background;
use backlot_document::{Asset, AssetKind, AssetPath, Color, Document, Image, PixelRect, guarded};
use backlot_model::showcase;
use backlot_render::{Gpu, Renderer};
use backlot_world::{World, frame};
use egui::{ColorImage, Context};
use glam::{UVec2, Vec2, uvec2};
use image::{RgbaImage, imageops};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

pub const COVER: UVec2 = uvec2(320, 180);
/// Of an image, a model, a material or a prefab.
const THING_SIDE: u32 = 160;
/// A huge level's automatic tiles are made only around its origin.
const MOST_RULED_CHUNKS: usize = 256;

/// Drawing a larger level once more would nearly double the editor's memory.
const MOST_ENTITIES: usize = 20_000;

pub struct Order {
    pub project: u64,
    pub document: Arc<Document>,
    pub revision: u64,
    pub path: AssetPath,
}

pub enum Product {
    Image(ColorImage),
    Drawn(ColorImage),
    Wave(Vec<f32>),
    Unreadable,
    None,
}

pub struct Made {
    pub project: u64,
    pub path: AssetPath,
    pub product: Product,
    pub shown: Shown,
}

pub struct Worker {
    /// `None` wakes the thread to end it.
    orders: Sender<Option<Order>>,
    made: Receiver<Made>,
    is_closing: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(ctx: &Context, adapter: &wgpu::Adapter) -> Self {
        let (orders, waiting) = channel::<Option<Order>>();
        let (finished, made) = channel();
        let is_closing = Arc::new(AtomicBool::new(false));
        let must_end = is_closing.clone();
        let ctx = ctx.clone();
        let mut studio = Studio {
            adapter: adapter.clone(),
            renderer: None,
        };
        let thread = std::thread::spawn(move || {
            while let Ok(Some(order)) = waiting.recv()
                && !must_end.load(Ordering::Relaxed)
            {
                finished.send(studio.make(order)).ok();
                ctx.request_repaint();
            }
        });
        Self {
            orders,
            made,
            is_closing,
            thread: Some(thread),
        }
    }

    pub fn order(&self, order: Order) {
        self.orders.send(Some(order)).ok();
    }

    pub fn take(&self) -> Option<Made> {
        self.made.try_recv().ok()
    }
}

impl Drop for Worker {
    /// A graphics driver may crash if the process ends while a thread is inside it.
    fn drop(&mut self) {
        self.is_closing.store(true, Ordering::Relaxed);
        self.orders.send(None).ok();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

struct Studio {
    adapter: wgpu::Adapter,
    /// On a device of its own, since the window's cannot be resized while another thread draws on it.
    renderer: Option<Renderer>,
}

impl Studio {
    fn make(&mut self, order: Order) -> Made {
        let document = &*order.document;
        let product = guarded(|| self.product(document, &order.path)).unwrap_or(Product::Unreadable);
        Made {
            shown: Shown::new(document, order.revision, with_all_it_uses(document, &order.path)),
            project: order.project,
            path: order.path,
            product,
        }
    }

    fn product(&mut self, document: &Document, path: &AssetPath) -> Product {
        match document.asset(path) {
            Some(Asset::Image(image)) if image.frame_count() <= theme::MOST_BUTTONS => part_of(image, image.frame(0)),
            Some(Asset::Image(image)) => part_of(image, image.size().map(PixelRect::whole)),
            Some(Asset::TileSet(set)) => match set.images().next().map(|path| document.image(path)) {
                Some(Some(image)) => part_of(image, image.size().map(PixelRect::whole)),
                Some(None) => Product::Unreadable,
                None => Product::None,
            },
            Some(Asset::Blob(sound)) if sound.kind() == AssetKind::Sound => {
                peaks_of(sound).map_or(Product::Unreadable, Product::Wave)
            }
            Some(Asset::Scene(scene)) if scene.entities().len() > MOST_ENTITIES => Product::None,
            Some(Asset::Scene(_) | Asset::Model(_) | Asset::Material(_)) => {
                let drawn = self.draw(document, path);
                drawn.map_or(Product::None, |pixels| Product::Drawn(for_egui(&pixels)))
            }
            Some(
                Asset::Clip(_)
                | Asset::Machine(_)
                | Asset::RuleGroup(_)
                | Asset::Theme(_)
                | Asset::Language(_)
                | Asset::Link(_)
                | Asset::Blob(_),
            )
            | None => Product::None,
        }
    }

    fn draw(&mut self, document: &Document, path: &AssetPath) -> Option<RgbaImage> {
        let mut world = World::begin(document, path).or_else(|| showcase(document, path, 0))?;
        world.run_rules(MOST_RULED_CHUNKS, Vec2::ZERO);
        let is_thing = world.path() != path || world.scene().properties.root.is_some();
        let mut frame = frame::cover(&world, if is_thing { UVec2::splat(THING_SIDE) } else { COVER });
        if let Some(spatial) = frame.spatial.as_mut()
            && is_thing
        {
            spatial.environment.background = Background::Colour;
            spatial.environment.sky = Color(theme::BACKDROP.to_array());
        }
        // One that fails or panics is not put back.
        let mut renderer = self.renderer.take().or_else(|| {
            let gpu = Gpu::beside(&self.adapter);
            let gpu = gpu.inspect_err(|error| tracing::warn!("no thumbnail: {error}")).ok()?;
            Some(Renderer::new(&gpu.device, &gpu.queue, Renderer::FORMAT))
        })?;
        let (pixels, _) = renderer.capture(&frame).ok()?;
        self.renderer = Some(renderer);
        Some(pixels)
    }
}

fn with_all_it_uses(document: &Document, path: &AssetPath) -> BTreeSet<AssetPath> {
    let is_level = |asset: &Asset| matches!(asset, Asset::Scene(scene) if scene.properties.root.is_none());
    let mut found = BTreeSet::from([path.clone()]);
    let mut next = vec![path.clone()];
    while let Some(user) = next.pop() {
        // The levels that its exits lead to do not show in it.
        let asset = document.asset(&user).filter(|asset| user == *path || !is_level(asset));
        for used in asset.map(|asset| document.references(asset)).unwrap_or_default() {
            if found.insert(used.clone()) {
                next.push(used);
            }
        }
    }
    found
}

/// The image does not keep its pixels for this.
fn part_of(image: &Image, part: Option<PixelRect>) -> Product {
    let (Ok(pixels), Some(PixelRect { position, size })) = (image.decode(), part) else {
        return Product::Unreadable;
    };
    let cut = imageops::crop_imm(&*pixels, position.x, position.y, size.x, size.y);
    if size.max_element() <= THING_SIDE {
        return Product::Image(for_egui(&cut.to_image()));
    }
    let small = (size * THING_SIDE / size.max_element()).max(UVec2::ONE);
    Product::Image(for_egui(&imageops::thumbnail(&*cut, small.x, small.y)))
}

fn for_egui(pixels: &RgbaImage) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], pixels)
}
