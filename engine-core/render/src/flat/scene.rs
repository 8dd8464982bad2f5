//! Goes through the items of a frame, and gathers the quads and triangles of its scene and of each shaded group.

use super::text::TextRenderer;
use super::tiles::TilePass;
use super::{particles, sprites, triangles};
use crate::quads::batch::{Batch, StyleId, UNIT_CORNERS, to_clip};
use crate::quads::drawer::{Finish, QuadDrawer};
use crate::quads::sheets::Sheets;
use crate::quads::textures::Textures;
use crate::shaders::ShaderCache;
use backlot_document::components::BlendMode;
use backlot_document::{Component, Id};
use backlot_world::{Figure, Font, Frame, Item, Particle, ParticlesItem, Spatial, TextItem};
use glam::{Affine2, Vec2, Vec4, vec2};
use std::collections::BTreeMap;

/// Each takes a texture as large as the picture. In any more, each sprite and tile is shaded on its own.
const MOST_SHEETS: usize = 16;

/// What a group hands down to the items in it, if it is not drawn as one picture.
#[derive(Clone, Copy, Default)]
struct Inherited<'a> {
    shader: Option<&'a Component>,
    blend: BlendMode,
}

struct Group<'a> {
    outer: Inherited<'a>,
    /// If it is drawn as one picture: the batch that it lies in, and its style there.
    sheet: Option<(Batch, StyleId)>,
}

/// The parts of the renderer that make quads.
pub(crate) struct Parts<'r> {
    pub quads: &'r mut QuadDrawer,
    pub textures: &'r mut Textures,
    pub text: &'r mut TextRenderer,
    pub shaders: &'r mut ShaderCache,
    pub tiles: &'r mut TilePass,
    pub sheets: &'r mut Sheets,
}

struct Gathering<'r, 'a> {
    parts: Parts<'r>,
    frame: &'a Frame<'a>,
    /// From a 2D scene.
    clip: Affine2,
    batch: &'r mut Batch,
    inherited: Inherited<'a>,
    groups: Vec<Group<'a>>,
    /// Those that wait for their place in the drawing order, by their emitters.
    particles: BTreeMap<Id, Vec<&'a Particle<'a>>>,
}

pub(crate) fn gather<'r>(parts: Parts<'r>, frame: &Frame, batch: &'r mut Batch) {
    let mut gathering = Gathering {
        parts,
        frame,
        clip: to_clip(frame.view.size) * frame.view.matrix(),
        batch,
        inherited: Inherited::default(),
        groups: Vec::new(),
        particles: BTreeMap::new(),
    };
    match &frame.spatial {
        Some(scene) => gathering.add_in_depth(scene),
        None => gathering.add_flat(),
    }
    gathering.batch.style = StyleId::PLAIN;
    gathering.add_screen_shaders();
}

/// A quad over all of the target, in clip space.
fn whole_picture() -> [Vec2; 4] {
    UNIT_CORNERS.map(|unit| (2.0 * unit - 1.0) * vec2(1.0, -1.0))
}

impl<'a> Gathering<'_, 'a> {
    fn style(&mut self, shader: Option<&Component>, finish: Finish) -> StyleId {
        let shader = shader.and_then(|values| {
            let shader = self.parts.shaders.of(values, self.frame.assets)?;
            let parameters = shader.parameters(values, self.frame.seconds);
            Some((shader, parameters))
        });
        self.parts.quads.style(shader, finish)
    }

    /// Sets the style of what is pushed next.
    #[inline]
    fn dress(&mut self, shader: Option<&'a Component>, blend: BlendMode, unlit: bool, smooth: bool) {
        let unlit = unlit && self.frame.lighting.is_some();
        let shader = shader.or(self.inherited.shader);
        let is_normal = blend == BlendMode::Normal;
        let blend = if is_normal { self.inherited.blend } else { blend };
        self.batch.style = if shader.is_none() && blend == BlendMode::Normal && !unlit && !smooth {
            StyleId::PLAIN
        } else {
            self.style(shader, Finish { blend, unlit, smooth })
        };
    }

    fn add_flat(&mut self) {
        let frame = self.frame;
        for particle in &frame.particles {
            if let Some(emitter) = particle.emitter {
                self.particles.entry(emitter).or_default().push(particle);
            }
        }
        for item in &frame.items {
            self.add_item(item);
        }
        let unplaced = std::mem::take(&mut self.particles);
        for particle in &frame.particles {
            if particle.emitter.is_none_or(|emitter| unplaced.contains_key(&emitter)) {
                self.dress(None, particle.blend, particle.unlit, false);
                particles::draw(particle, &self.clip, Vec4::ONE, self.parts.textures, self.batch);
            }
        }
    }

    #[inline]
    fn add_item(&mut self, item: &'a Item<'a>) {
        let (frame, clip) = (self.frame, self.clip);
        match item {
            Item::Sprite(sprite) => {
                self.dress(sprite.shader, sprite.blend, sprite.unlit, false);
                sprites::draw(sprite, &frame.view, clip, self.parts.textures, self.batch);
            }
            Item::Triangles(item) => {
                self.dress(item.shader, item.blend, item.unlit, false);
                triangles::draw(item, clip, self.parts.textures, self.batch);
            }
            Item::Tiles(layer) => {
                self.dress(None, layer.blend, layer.unlit, false);
                self.parts
                    .tiles
                    .draw(layer, frame, clip, self.parts.textures, self.batch);
            }
            Item::Text(item) => self.add_text(item),
            Item::Particles(item) => self.add_particles(item),
            Item::BeginGroup { shader, blend, unlit } => self.begin_group(shader, *blend, *unlit),
            Item::EndGroup => self.end_group(),
            Item::BeginSorting => self.batch.begin_sorting(),
            Item::EndSorting => self.batch.end_sorting(),
        }
    }

    /// Where a y of the scene lies in clip space.
    fn level(&self, y: Option<f32>) -> Option<f32> {
        y.map(|y| self.clip.transform_point2(Vec2::Y * y).y)
    }

    fn add_text(&mut self, item: &'a TextItem<'a>) {
        self.dress(
            item.shader,
            item.blend,
            item.unlit,
            matches!(item.text.font, Font::Outlines(_)),
        );
        let foot = self.level(item.foot);
        let zoom = self.frame.view.zoom * item.matrix.y_axis.length();
        let matrix = self.clip * item.matrix;
        let Parts { text, textures, .. } = &mut self.parts;
        self.batch.together(foot, |batch| {
            text.draw_in_scene(&item.text, zoom, textures, |source, corners, tint| {
                batch.push(source, corners, &matrix, tint);
            });
        });
    }

    fn add_particles(&mut self, item: &'a ParticlesItem<'a>) {
        let particles = self.particles.remove(&item.emitter).unwrap_or_default();
        let matrix = self.clip * Affine2::from_translation(item.shift);
        let foot = self.level(item.foot);
        for alike in particles.chunk_by(|a, b| a.blend == b.blend && a.unlit == b.unlit) {
            self.dress(item.shader, alike[0].blend, alike[0].unlit, false);
            self.batch.together(foot, |batch| {
                for particle in alike {
                    particles::draw(particle, &matrix, item.tint, self.parts.textures, batch);
                }
            });
        }
    }

    fn begin_group(&mut self, values: &'a Component, blend: BlendMode, unlit: bool) {
        let outer = self.inherited;
        let blend = if blend == BlendMode::Normal { outer.blend } else { blend };
        let shader = self.parts.shaders.of(values, self.frame.assets);
        let begun = self.groups.iter().filter(|group| group.sheet.is_some()).count();
        let is_picture = shader.is_some_and(|shader| !shader.moves) && self.parts.sheets.groups() + begun < MOST_SHEETS;
        if !is_picture {
            self.inherited = Inherited {
                shader: Some(values),
                blend,
            };
            return self.groups.push(Group { outer, sheet: None });
        }
        self.inherited.blend = BlendMode::Normal;
        let style = self.style(
            Some(values),
            Finish {
                blend,
                unlit,
                smooth: false,
            },
        );
        let around = std::mem::take(self.batch);
        if around.is_sorting() {
            self.batch.begin_sorting();
        }
        self.groups.push(Group {
            outer,
            sheet: Some((around, style)),
        });
    }

    fn end_group(&mut self) {
        let Some(group) = self.groups.pop() else { return };
        self.inherited = group.outer;
        let Some((around, style)) = group.sheet else { return };
        let mut inner = std::mem::replace(self.batch, around);
        inner.end_sorting();
        if inner.is_empty() {
            return;
        }
        let foot = self.batch.is_sorting().then(|| inner.bottom());
        let source = self
            .parts
            .sheets
            .add_group(inner, self.frame.view.size, self.parts.textures);
        self.batch.style = style;
        self.batch.together(foot, |batch| {
            batch.push(source, whole_picture(), &Affine2::IDENTITY, [u8::MAX; 4]);
        });
    }

    /// The particles and the drawings of a 3D scene, from the back to the front.
    fn add_in_depth(&mut self, scene: &'a Spatial<'a>) {
        enum Part<'a> {
            Particle(&'a Particle<'a>),
            Figure(&'a Figure<'a>),
        }
        let view = &scene.viewpoint;
        let mut parts = Vec::new();
        for particle in &self.frame.particles {
            let depth = view.depth(particle.position);
            if (view.camera.near..view.camera.far).contains(&depth) {
                parts.push((depth, particle.blend, Part::Particle(particle)));
            }
        }
        for drawing in &scene.drawings {
            parts.push((drawing.depth, drawing.blend, Part::Figure(&drawing.figure)));
        }
        let is_on_top = |part: &Part| matches!(part, Part::Figure(Figure::Text { on_top: true, .. }));
        parts.sort_by(|(a, _, first), (b, _, second)| is_on_top(first).cmp(&is_on_top(second)).then(b.total_cmp(a)));
        let matrix = view.matrix();
        for (depth, blend, part) in parts {
            self.dress(None, blend, false, false);
            let Parts { text, textures, .. } = &mut self.parts;
            match part {
                Part::Particle(particle) => {
                    particles::draw_in_depth(particle, depth, view, &matrix, textures, self.batch)
                }
                Part::Figure(figure) => triangles::draw_figure(figure, view, &matrix, text, textures, self.batch),
            }
        }
    }

    fn add_screen_shaders(&mut self) {
        for values in &self.frame.shaders {
            let style = self.style(Some(values), Finish::default());
            if style != StyleId::PLAIN {
                let Parts { sheets, textures, .. } = &mut self.parts;
                let (source, batch) = sheets.add_screen_pass(self.frame.view.size, textures);
                batch.style = style;
                batch.push(source, whole_picture(), &Affine2::IDENTITY, [u8::MAX; 4]);
            }
        }
    }
}
