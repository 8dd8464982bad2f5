//! The pieces that the boxes of the screen UI are drawn as.

use super::camera::{first_frame, frame_filling};
use super::contents::{Frame, Inset, Piece};
use crate::screen::{AsDesigned, BoxWords, Layout, Placed, UiState, layout, text_of, value_area};
use crate::text::Text;
use crate::world::World;
use backlot_document::components::{
    Bar, Button, CameraView, ImageStyle, Monitor, ScreenImage, ScreenText, TouchButton, TouchStick, Widget,
};
use backlot_document::{AssetKind, AssetPath, Bounds, Color, Entity, Id, Image, PixelRect};
use glam::{UVec2, Vec2, Vec4, uvec2, vec2};

const MOST_INSETS: usize = 8;
const LARGEST_INSET: u32 = 2048;
const MOST_ICONS: f32 = 200.0;
const BEHIND_MODAL: Color = Color([0, 0, 0, 0x70]);

type Picture<'a> = (&'a Image, PixelRect);

/// A picture as up to nine parts, of which the corners are only scaled.
fn nine_slices(rect: PixelRect, border: u32, scale: f32, area: Bounds) -> Vec<(PixelRect, Bounds)> {
    let border = UVec2::splat(border).min(rect.size.saturating_sub(UVec2::ONE) / 2);
    let edge = (border.as_vec2() * scale).min(area.size() / 2.0).round();
    let from = [UVec2::ZERO, border, rect.size - border, rect.size];
    let to = [area.min, area.min + edge, area.max - edge, area.max];
    let mut slices = Vec::new();
    for y in 0..3 {
        for x in 0..3 {
            let min = uvec2(from[x].x, from[y].y);
            let max = uvec2(from[x + 1].x, from[y + 1].y);
            if min.cmplt(max).all() {
                let source = PixelRect {
                    position: rect.position + min,
                    size: max - min,
                };
                slices.push((
                    source,
                    Bounds {
                        min: vec2(to[x].x, to[y].y),
                        max: vec2(to[x + 1].x, to[y + 1].y),
                    },
                ));
            }
        }
    }
    slices
}

/// Adds the pieces of one box to a frame.
pub(super) struct BoxPainter<'a, 'b> {
    pub world: &'a World,
    pub frame: &'b mut Frame<'a>,
    pub state: &'b dyn UiState,
    pub layout: &'b Layout,
    pub entity: &'a Entity,
    pub placed: &'b Placed,
    /// In the picture's pixels.
    pub area: Bounds,
}

impl<'a> BoxPainter<'a, '_> {
    fn paint(&mut self) {
        if let Some(option) = self.placed.spot.option {
            return self.option(option);
        }
        let id = self.entity.id;
        if self.entity.get::<Widget>().is_some_and(|widget| widget.modal) && !self.placed.is_laid_out {
            self.add(None, self.layout.in_pixels(self.layout.screen), BEHIND_MODAL);
        }
        if let Some(image) = self.entity.get() {
            self.image(image);
        }
        self.touch_control();
        if let Some(camera) = self.entity.get::<CameraView>().and_then(|view| view.camera) {
            add_inset(
                self.world,
                self.frame,
                Inset::Box(id),
                camera,
                self.area.size().as_uvec2(),
            );
            self.frame.screen.push(Piece::View {
                id,
                area: self.area,
                tint: self.faded(Color::WHITE),
            });
        }
        if let Some(bar) = self.entity.get() {
            self.bar(bar);
        }
        if let Some(tab) = self.entity.get() {
            self.tab(tab);
        }
        let bounds = self.placed.bounds;
        let mut for_text = self
            .entity
            .get::<Widget>()
            .map_or(bounds, |widget| widget.inner(bounds));
        if let Some([label, value]) = value_area(self.entity, bounds, self.layout.is_mirrored) {
            for_text = label;
            self.control(self.layout.in_pixels(value));
        }
        if let Some(settings) = self.entity.get::<ScreenText>() {
            let words = self.words().words(&settings.text, settings.rich);
            let mut text = self.text(settings, words, self.layout.in_pixels(for_text));
            text.shown = self.state.revealed(id);
            self.frame.screen.push(Piece::Text(text));
        }
        if let Some(scroller) = self.layout.scrollers.iter().find(|scroller| scroller.id == id) {
            self.scroll_bar(scroller);
        }
    }

    pub(super) fn words(&self) -> BoxWords<'_> {
        BoxWords {
            world: self.world,
            state: self.state,
            id: self.entity.id,
            item: self.layout.item(self.placed.spot),
        }
    }

    pub(super) fn text(&self, settings: &ScreenText, words: String, area: Bounds) -> Text<'a> {
        let language = self.state.language(self.world);
        let control_of = |action: &str| self.state.control(self.world, action);
        let mut text = text_of(
            self.world.assets(),
            settings,
            words,
            language,
            self.layout.scale,
            &control_of,
        );
        text.area = area;
        text.color.w *= self.placed.opacity;
        text.outline.w *= self.placed.opacity;
        text
    }

    fn faded(&self, color: Color) -> Vec4 {
        color.to_unit() * Vec4::ONE.with_w(self.placed.opacity)
    }

    fn picture(&self, path: Option<&AssetPath>, frame: u32) -> Option<Picture<'a>> {
        let image = self.world.assets().image(path?)?;
        Some((image, image.frame(frame)?))
    }

    pub(super) fn add(&mut self, picture: Option<Picture<'a>>, area: Bounds, color: Color) {
        self.frame.screen.push(Piece::Image {
            picture,
            area,
            tint: self.faded(color),
        });
    }

    fn image(&mut self, settings: &ScreenImage) {
        let theme = self.world.assets().theme();
        let button = self.entity.get::<Button>();
        let (mut path, mut color, border) = match settings.style {
            ImageStyle::Own => (settings.image.as_ref(), settings.color, settings.border),
            ImageStyle::Panel => (theme.panel_image.as_ref(), theme.panel, theme.panel_border),
            ImageStyle::Button => (theme.button_image.as_ref(), theme.button, theme.button_border),
            ImageStyle::Field => (None, theme.field, 0),
        };
        let is_own = settings.style == ImageStyle::Own;
        let mut frame = if is_own { settings.frame } else { 0 };
        if is_own && !settings.named_by.is_empty() {
            let named = self.words().name(&settings.named_by);
            let (name, named_frame) = ScreenImage::name_and_frame(&named);
            let Some(found) = self.world.assets().named(AssetKind::Image, name).or(path) else {
                return;
            };
            (path, frame) = (Some(found), frame.saturating_add(named_frame));
        }
        match button.zip(self.state.button_is_down(self.placed.spot)) {
            Some((button, true)) if is_own => (color, frame) = (button.pressed, frame.saturating_add(button.frames.y)),
            Some((button, false)) if is_own => (color, frame) = (button.hover, frame.saturating_add(button.frames.x)),
            Some((_, is_down)) => color = if is_down { theme.pressed } else { theme.hover },
            None => {}
        }
        let Some((image, rect)) = self.picture(path, frame) else {
            self.add(None, self.area, color);
            return;
        };
        for (source, area) in nine_slices(rect, border, self.layout.scale, self.area) {
            self.add(Some((image, source)), area, color);
        }
    }

    fn touch_control(&mut self) {
        let stick = self.entity.get::<TouchStick>().map(|stick| stick.color);
        let Some(color) = stick.or(self.entity.get::<TouchButton>().map(|button| button.color)) else {
            return;
        };
        let area = self.area;
        let pull = self.state.pull_on(self.entity.id);
        let dim = self.faded(color) * Vec4::ONE.with_w(0.5);
        let lit = self.faded(color) * Vec4::ONE.with_w(if pull.is_some() { 1.6 } else { 1.0 });
        if !self.entity.has::<ScreenImage>() {
            self.frame.screen.push(Piece::Disc {
                area,
                tint: if stick.is_some() { dim } else { lit },
            });
        }
        if stick.is_some() {
            let knob = area.centre() + pull.unwrap_or_default() * area.size() / 4.0;
            self.frame.screen.push(Piece::Disc {
                area: Bounds::centred(knob, area.size() / 2.0),
                tint: lit,
            });
        }
    }

    fn bar(&mut self, bar: &Bar) {
        let area = self.area;
        let value = self.state.bar_value(self.entity.id, bar);
        if let Some((image, rect)) = self.picture(bar.image.as_ref(), 0) {
            let size = rect.size.as_vec2() * area.size().y / rect.size.y as f32;
            for index in 0..bar.full.min(MOST_ICONS) as u32 {
                let min = (area.min + Vec2::X * size * index as f32).round();
                let color = if index as f32 + 0.5 < value {
                    bar.color
                } else {
                    bar.rest
                };
                self.add(
                    Some((image, rect)),
                    Bounds {
                        min,
                        max: min + size.round(),
                    },
                    color,
                );
            }
            return;
        }
        let part = (area.size() * (value / bar.full).clamp(0.0, 1.0)).round();
        let filled = if area.size().y > area.size().x {
            Bounds {
                min: area.min.with_y(area.max.y - part.y),
                ..area
            }
        } else {
            Bounds {
                max: area.max.with_x(area.min.x + part.x),
                ..area
            }
        };
        self.add(None, area, bar.rest);
        self.add(None, filled, bar.color);
    }
}

pub fn add_boxes<'a>(world: &'a World, frame: &mut Frame<'a>, layout: &Layout, state: &dyn UiState) {
    let mut clip = None;
    for placed in &layout.boxes {
        let is_in_view =
            |clip: Bounds| placed.bounds.min.cmplt(clip.max).all() && placed.bounds.max.cmpgt(clip.min).all();
        let Some(entity) = world
            .scene()
            .get(placed.id)
            .filter(|_| placed.clip.is_none_or(is_in_view))
        else {
            continue;
        };
        if std::mem::replace(&mut clip, placed.clip) != placed.clip {
            frame.screen.push(Piece::Clip(clip.map(|clip| layout.in_pixels(clip))));
        }
        let area = layout.in_pixels(placed.bounds);
        BoxPainter {
            world,
            frame,
            state,
            layout,
            entity,
            placed,
            area,
        }
        .paint();
    }
    if clip.is_some() {
        frame.screen.push(Piece::Clip(None));
    }
}

/// Adds the boxes, and what the monitors show.
pub fn add_screen_ui<'a>(world: &'a World, frame: &mut Frame<'a>, layout: &Layout, state: &dyn UiState) {
    add_boxes(world, frame, layout, state);
    for (_, monitor) in world.all::<Monitor>() {
        if let Some(camera) = monitor.camera
            && let Some(image) = monitor.image.as_ref().and_then(|path| world.assets().image(path))
        {
            add_inset(
                world,
                frame,
                Inset::Image(image),
                camera,
                image.size().unwrap_or(UVec2::ONE),
            );
        }
    }
}

fn add_inset<'a>(world: &'a World, frame: &mut Frame<'a>, inset: Inset<'a>, camera: Id, size: UVec2) {
    if frame.insets.len() < MOST_INSETS && size.min_element() > 0 {
        let mut inner = frame_filling(world, camera, size.min(UVec2::splat(LARGEST_INSET)));
        inner.seconds = frame.seconds;
        inner.particles = frame.particles.clone();
        frame.insets.push((inset, inner));
    }
}

/// A picture to know a scene by: what the game begins with, and the screen UI that is always shown.
pub fn cover(world: &World, size: UVec2) -> Frame<'_> {
    let mut frame = first_frame(world, size);
    let designed = AsDesigned::default();
    add_screen_ui(world, &mut frame, &layout(world, size, &designed), &designed);
    frame
}
