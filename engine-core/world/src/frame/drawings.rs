//! The items for the shapes, lines, texts, trails and particles of a 2D scene.

use super::contents::{Corner, Item, ParticlesItem, TextItem, TrianglesItem, View};
use crate::text::{Font, Text, Wording};

use crate::drawing::{Painter, Point, Sketch, line_extent, shape_extent, text_extent};
use crate::extent::shader_of;
use crate::world::World;
use backlot_document::components::{BlendMode, DrawnShape, Line, Particles, WorldText};
use backlot_document::{Bounds, Component, Entity, Id};
use glam::{Affine2, Affine3A, Vec2, Vec3A, Vec4, vec2};

/// In heights of its letters, the width at which a text is broken that has no width of its own.
const WIDEST_TEXT: f32 = 2000.0;

/// How an entity is shown.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub matrix: Affine2,
    /// How far parallax has moved it.
    pub shift: Vec2,
    pub tint: Vec4,
    pub blend: BlendMode,
    pub unlit: bool,
    /// Where things are sorted, the lowest point of the sprite that it is on or under.
    pub foot: Option<f32>,
}

impl Pose {
    /// For what a script draws, which is over the scene and its lights.
    fn at(place: &Affine3A) -> Self {
        let [x, y, origin] = [place.x_axis, place.y_axis, place.translation].map(|axis| axis.truncate());
        Self {
            matrix: Affine2::from_cols(x, y, origin),
            shift: Vec2::ZERO,
            tint: Vec4::ONE,
            blend: BlendMode::Normal,
            unlit: true,
            foot: None,
        }
    }

    fn place(&self) -> Affine3A {
        let [x, y, origin] = self.matrix.to_cols_array_2d().map(|[x, y]| Vec3A::new(x, y, 0.0));
        Affine3A::from_cols(x, y, Vec3A::Z, origin)
    }
}

/// What a text says: with a game's variables, or else as it was written.
pub(super) fn words_of(world: &World, id: Id, text: &WorldText) -> String {
    match world.drawing.words.get(&id) {
        Some(words) => words.clone(),
        None => Wording::of(world.assets()).fill_in(&text.text),
    }
}

/// A text in its own space.
pub(super) fn world_text<'a>(world: &'a World, settings: &WorldText, words: String, tint: Vec4) -> Text<'a> {
    let width = if settings.wrap_width > 0.0 {
        settings.wrap_width
    } else {
        settings.size * WIDEST_TEXT
    };
    let align = settings.align.share();
    let tint = tint * Vec4::ONE.with_w(settings.opacity.clamp(0.0, 1.0));
    let color = settings.color.to_unit() * tint;
    // An outline is the letters drawn several times over, and lies under them too, so it must fade sooner than they do.
    let outline_cover = 1.0 - (1.0 - color.w * color.w).max(0.0).sqrt().sqrt();
    let area = Bounds::spanning(vec2(-align.x * width, 0.0), vec2((1.0 - align.x) * width, 0.0));
    let mut text = Text::plain(words, area, align, settings.size, color);
    text.outline = settings.outline.to_unit() * tint.with_w(outline_cover);
    let font = Font::of(
        world.assets(),
        settings.font.as_ref(),
        settings.sheet.as_ref(),
        &settings.letters,
    );
    text.in_font(font, world.assets(), &world.drawing.language)
}

pub(super) struct Drawings<'a> {
    world: &'a World,
    view: View,
    /// The texts that go over all else.
    on_top: Vec<Item<'a>>,
}

impl<'a> Drawings<'a> {
    pub(super) fn new(world: &'a World, view: View) -> Self {
        Self {
            world,
            view,
            on_top: Vec::new(),
        }
    }

    fn pixel(&self) -> f32 {
        1.0 / self.view.zoom
    }

    /// Sharp corners and an estimate of a text's width reach beyond an extent, so it is given as much again on each side.
    fn shows(&self, extent: Option<Bounds>, pose: &Pose) -> bool {
        let seen = |extent: Bounds| {
            let reach = extent.grown(extent.size().max_element()).transformed(pose.matrix);
            reach.overlaps(self.view.bounds())
        };
        pose.tint.w > 0.0 && extent.is_some_and(seen)
    }

    /// A little in front of the sprite that it goes with, or behind it.
    fn foot(&self, pose: &Pose, side: f32) -> Option<f32> {
        pose.foot.map(|foot| foot + side * self.pixel() / 4.0)
    }

    fn triangles(&self, points: &[Point], pose: &Pose, shader: Option<&'a Component>) -> TrianglesItem<'a> {
        let to_local = pose.matrix.inverse();
        let local = |point: &Point| to_local.transform_point2(point.position.truncate());
        // Only a shader reads where a point is within the whole.
        let whole = shader.and_then(|_| Bounds::around(points.iter().map(local)));
        let corner = |point: &Point| Corner {
            position: point.position.truncate(),
            uv: whole.map_or(Vec2::ZERO, |whole| {
                (local(point) - whole.min) / whole.size().max(Vec2::splat(1e-6))
            }),
            color: point.color,
        };
        let corners: Vec<Corner> = points.iter().map(corner).collect();
        TrianglesItem {
            shader,
            blend: pose.blend,
            unlit: pose.unlit,
            foot: self.foot(pose, 1.0),
            ..TrianglesItem::new(corners, Affine2::IDENTITY, pose.tint)
        }
    }

    fn add_figures(
        &self,
        shape: Option<&DrawnShape>,
        line: Option<&Line>,
        pose: &Pose,
        shader: Option<&'a Component>,
        items: &mut Vec<Item<'a>>,
    ) {
        let mut painter = Painter::flat(self.pixel());
        if let Some(shape) = shape
            && self.shows(shape_extent(shape), pose)
        {
            painter.shape(shape, &pose.place());
        }
        if let Some(line) = line
            && self.shows(line_extent(line), pose)
        {
            let mut place = pose.place();
            place.z_axis = Vec3A::ZERO;
            painter.line(line, &place);
        }
        if !painter.points.is_empty() {
            items.push(Item::Triangles(self.triangles(&painter.points, pose, shader)));
        }
    }

    fn text(&self, text: &WorldText, words: String, pose: &Pose, shader: Option<&'a Component>) -> Option<Item<'a>> {
        if !self.shows(Some(text_extent(text, &words, self.world.assets())), pose) {
            return None;
        }
        Some(Item::Text(Box::new(TextItem {
            text: world_text(self.world, text, words, pose.tint),
            matrix: pose.matrix,
            shader,
            blend: pose.blend,
            unlit: pose.unlit,
            foot: self.foot(pose, 1.0),
        })))
    }

    pub(super) fn add_trail(&self, id: Id, pose: &Pose, items: &mut Vec<Item<'a>>) {
        let Some(ribbon) = self.world.drawing.trails.get(&id) else {
            return;
        };
        let mut painter = Painter::flat(self.pixel());
        for stretch in &ribbon.stretches {
            let widest = stretch.iter().map(|joint| joint.width).fold(0.0, f32::max);
            let covered = Bounds::around(stretch.iter().map(|joint| joint.position.truncate() + pose.shift));
            if covered.is_some_and(|covered| covered.grown(2.0 * widest).overlaps(self.view.bounds())) {
                painter.ribbon(stretch);
            }
        }
        if !painter.points.is_empty() {
            items.push(Item::Triangles(TrianglesItem {
                matrix: Affine2::from_translation(pose.shift),
                blend: ribbon.blend,
                unlit: ribbon.unlit,
                foot: self.foot(pose, -1.0),
                ..self.triangles(&painter.points, pose, None)
            }));
        }
    }

    /// Keeps the place in the drawing order for the particles of an emitter.
    pub(super) fn add_particles(&self, emitter: Id, pose: &Pose, items: &mut Vec<Item<'a>>) {
        let entity = self.world.scene().get(emitter);
        items.push(Item::Particles(ParticlesItem {
            emitter,
            shift: pose.shift,
            tint: pose.tint,
            shader: entity.and_then(|entity| shader_of(entity)),
            foot: entity.map(|_| self.foot(pose, 1.0).unwrap_or(pose.matrix.translation.y)),
        }));
    }

    /// What goes in front of an entity's own sprite.
    pub(super) fn add_entity(&mut self, entity: &'a Entity, pose: &Pose, items: &mut Vec<Item<'a>>) {
        let (shape, line) = (entity.get::<DrawnShape>(), entity.get::<Line>());
        if shape.is_some() || line.is_some() {
            self.add_figures(shape, line, pose, shader_of(entity), items);
        }
        if let Some(text) = entity.get::<WorldText>() {
            let item = self.text(text, words_of(self.world, entity.id, text), pose, shader_of(entity));
            if text.on_top {
                self.on_top.extend(item);
            } else {
                items.extend(item);
            }
        }
        if entity.get::<Particles>().is_some_and(|particles| !particles.on_top) {
            self.add_particles(entity.id, pose, items);
        }
    }

    /// Adds what goes over the scene: the texts that are on top, and then what scripts have drawn.
    pub(super) fn finish(mut self, items: &mut Vec<Item<'a>>) {
        items.append(&mut self.on_top);
        for sketch in self.world.drawing.sketches.iter() {
            match sketch {
                Sketch::Shape(shape, place) => self.add_figures(Some(shape), None, &Pose::at(place), None, items),
                Sketch::Line(line) => self.add_figures(None, Some(line), &Pose::at(&Affine3A::IDENTITY), None, items),
                Sketch::Text(text, place) => items.extend(self.text(text, text.text.clone(), &Pose::at(place), None)),
            }
        }
    }
}
