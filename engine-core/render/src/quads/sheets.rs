//! Pictures as large as the view that are drawn only to be read by a designer's shader: a group's, or the whole scene's.

use super::batch::Batch;
use super::drawer::{Layer, QuadDrawer};
use super::pipeline::Stage;
use super::textures::{Source, TextureKey, Textures};
use crate::gpu::helpers::begin_pass;
use crate::stats::Stats;
use glam::UVec2;
use wgpu::{CommandEncoder, LoadOp, TextureView};

/// Screen shaders take turns to read from so many sheets. Those of groups come after.
const SCREEN_SHEETS: usize = 2;

/// A batch, and a sheet: the one that a group is drawn into, or that a screen shader reads.
#[derive(Default)]
struct Passes {
    layers: Vec<Layer>,
    /// One for each layer that this frame uses.
    sheets: Vec<TextureView>,
}

impl Passes {
    fn add(&mut self, sheet: TextureView) -> &mut Batch {
        self.sheets.push(sheet);
        if self.layers.len() < self.sheets.len() {
            self.layers.push(Layer::default());
        }
        let batch = &mut self.layers[self.sheets.len() - 1].batch;
        batch.clear();
        batch
    }

    fn used(&mut self) -> &mut [Layer] {
        &mut self.layers[..self.sheets.len()]
    }
}

pub(crate) struct Sheets {
    format: wgpu::TextureFormat,
    /// Each comes before the one that it lies in.
    groups: Passes,
    screen: Passes,
}

impl Sheets {
    pub(crate) fn new(format: wgpu::TextureFormat) -> Self {
        Self {
            format,
            groups: Passes::default(),
            screen: Passes::default(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.groups.sheets.clear();
        self.screen.sheets.clear();
    }

    pub(crate) fn groups(&self) -> usize {
        self.groups.sheets.len()
    }

    fn sheet(&self, index: usize, size: UVec2, textures: &mut Textures) -> (Source, TextureView) {
        textures.sheet(TextureKey::Sheet(index as u32, size), size, self.format)
    }

    /// Returns the picture that the batch will be drawn into.
    pub(crate) fn add_group(&mut self, batch: Batch, size: UVec2, textures: &mut Textures) -> Source {
        let (source, sheet) = self.sheet(SCREEN_SHEETS + self.groups(), size, textures);
        *self.groups.add(sheet) = batch;
        source
    }

    /// Returns the picture so far, and a batch to draw that with.
    pub(crate) fn add_screen_pass(&mut self, size: UVec2, textures: &mut Textures) -> (Source, &mut Batch) {
        let (source, sheet) = self.sheet(self.screen.sheets.len() % SCREEN_SHEETS, size, textures);
        (source, self.screen.add(sheet))
    }

    pub(crate) fn layers(&mut self) -> impl Iterator<Item = &mut Layer> {
        self.groups.used().iter_mut().chain(self.screen.used())
    }

    /// What the scene is to be drawn into, if a screen shader reads it.
    pub(crate) fn screen_source(&self) -> Option<TextureView> {
        self.screen.sheets.first().cloned()
    }

    pub(crate) fn draw_groups(
        &self,
        quads: &QuadDrawer,
        textures: &Textures,
        stage: Stage,
        encoder: &mut CommandEncoder,
    ) -> Stats {
        let mut stats = Stats::default();
        for (layer, sheet) in self.groups.layers.iter().zip(&self.groups.sheets) {
            let mut pass = begin_pass(encoder, sheet, LoadOp::Clear(wgpu::Color::TRANSPARENT));
            stats += quads.draw(&mut pass, layer, textures, stage);
        }
        stats
    }

    /// Takes the scene through each screen shader, and from the last to `target`.
    pub(crate) fn draw_screen_passes(
        &self,
        quads: &QuadDrawer,
        textures: &Textures,
        target: &TextureView,
        encoder: &mut CommandEncoder,
    ) -> Stats {
        let mut stats = Stats::default();
        let sheets = &self.screen.sheets;
        for (index, layer) in self.screen.layers.iter().enumerate().take(sheets.len()) {
            let to = sheets.get(index + 1).unwrap_or(target);
            let mut pass = begin_pass(encoder, to, LoadOp::Clear(wgpu::Color::BLACK));
            stats += quads.draw(&mut pass, layer, textures, Stage::Flat);
        }
        stats
    }
}
