//! The pieces that the boxes of the screen UI are drawn as.

use super::camera::{first_frame, frame_filling};
use super::contents::{Font, Frame, Inset, Piece, Text};
use super::layout::{Layout, layout};
use super::template::fill_in;
use crate::world::World;
use backlot_document::components::{
    Bar, Button, CameraView, Monitor, ScreenImage, ScreenText, TouchButton, TouchStick, Traits,
};
use backlot_document::{AssetPath, Bounds, Color, Document, Entity, Id, Image, PixelRect};
use glam::{UVec2, Vec2, Vec4, uvec2, vec2};

const MOST_INSETS: usize = 8;
const LARGEST_INSET: u32 = 2048;
const MOST_ICONS: f32 = 200.0;

/// What the boxes show. `player` is who a `#` stands for in what belongs to nobody.
pub trait UiState {
    /// `None` unless the button is pointed at or chosen.
    fn button_is_down(&self, _button: Id) -> Option<bool> {
        None
    }

    /// Where a finger is on a touch control: from its middle, right and down, up to 1 at the rim.
    fn pull_on(&self, _control: Id) -> Option<Vec2> {
        None
    }

    fn bar_value(&self, _id: Id, bar: &Bar, _player: Option<u8>) -> f32 {
        bar.full * 2.0 / 3.0
    }

    /// With the first values of the variables that are declared.
    fn text(&self, world: &World, id: Id, text: &ScreenText, _player: Option<u8>) -> String {
        let first_value = |name: &str| {
            let of_entity = world.scene().declarer(id, name).map(|(_, declared)| declared);
            let declared = of_entity.or_else(|| world.shared_declaration(name))?;
            Some(declared.first_value().to_string()).filter(|value| !value.is_empty())
        };
        fill_in(&text.text, world.assets(), first_value)
    }

    /// How many letters of a text show.
    fn revealed(&self, _text: Id) -> usize {
        usize::MAX
    }
}

/// The screen UI without a game.
pub struct AsDesigned;

impl UiState for AsDesigned {}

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
struct BoxPainter<'a, 'b> {
    world: &'a World,
    frame: &'b mut Frame<'a>,
    state: &'b dyn UiState,
    layout: &'b Layout,
    entity: &'a Entity,
    area: Bounds,
    opacity: f32,
}

impl<'a> BoxPainter<'a, '_> {
    fn paint(&mut self) {
        let id = self.entity.id;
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
        if let Some(settings) = self.entity.get::<ScreenText>() {
            let text = self.state.text(self.world, id, settings, self.layout.player);
            let piece = text_piece(self.world, settings, text, self.area, self.layout.scale, self.opacity);
            self.frame.screen.push(Piece::Text(Text {
                shown: self.state.revealed(id),
                ..piece
            }));
        }
    }

    fn faded(&self, color: Color) -> Vec4 {
        color.to_unit() * Vec4::ONE.with_w(self.opacity)
    }

    fn picture(&self, path: Option<&AssetPath>, frame: u32) -> Option<Picture<'a>> {
        let image = self.world.assets().image(path?)?;
        Some((image, image.frame(frame)?))
    }

    fn add(&mut self, picture: Option<Picture<'a>>, area: Bounds, color: Color) {
        self.frame.screen.push(Piece::Image {
            picture,
            area,
            tint: self.faded(color),
        });
    }

    fn image(&mut self, settings: &ScreenImage) {
        let (color, frames_on) = match (self.entity.get::<Button>(), self.state.button_is_down(self.entity.id)) {
            (Some(button), Some(true)) => (button.pressed, button.frames.y),
            (Some(button), Some(false)) => (button.hover, button.frames.x),
            _ => (settings.color, 0),
        };
        let Some((image, rect)) = self.picture(settings.image.as_ref(), settings.frame.saturating_add(frames_on))
        else {
            self.add(None, self.area, color);
            return;
        };
        for (source, area) in nine_slices(rect, settings.border, self.layout.scale, self.area) {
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
        let value = self.state.bar_value(self.entity.id, bar, self.layout.player);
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
    for placed in &layout.boxes {
        if let Some(entity) = world.scene().get(placed.id) {
            let area = layout.in_pixels(placed.bounds);
            BoxPainter {
                world,
                frame,
                state,
                layout,
                entity,
                area,
                opacity: placed.opacity,
            }
            .paint();
        }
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

/// `letters` are those of the sheet's frames.
pub(super) fn font_of<'a>(
    assets: &'a Document,
    file: Option<&AssetPath>,
    sheet: Option<&AssetPath>,
    letters: &str,
) -> Font<'a> {
    if let Some(file) = file.and_then(|path| assets.blob(path)) {
        match file.bitmap_font() {
            Some(Ok(font)) => Font::Bitmap(font, font.pages.iter().map(|page| assets.image(page)).collect()),
            Some(Err(_)) => Font::Pixels,
            None => Font::Outlines(file),
        }
    } else if let Some(sheet) = sheet.and_then(|path| assets.image(path)) {
        Font::Sheet(sheet, letters.to_owned())
    } else {
        Font::Pixels
    }
}

pub fn text_piece<'a>(
    world: &'a World,
    settings: &ScreenText,
    text: String,
    area: Bounds,
    scale: f32,
    opacity: f32,
) -> Text<'a> {
    let font = font_of(
        world.assets(),
        settings.font.as_ref(),
        settings.sheet.as_ref(),
        &settings.letters,
    );
    let faded = |color: Color| color.to_unit() * Vec4::ONE.with_w(opacity);
    Text {
        text,
        shown: usize::MAX,
        area,
        align: settings.align.share(),
        height: settings.size * scale,
        color: faded(settings.color),
        outline: faded(settings.outline),
        font,
    }
}

/// A picture to know a scene by: what the game begins with, and the screen UI that is always shown.
pub fn cover(world: &World, size: UVec2) -> Frame<'_> {
    let mut frame = first_frame(world, size);
    let always_shown = layout(world, size, |entity, widget| {
        widget.is_always_shown() && !entity.has_trait(Traits::TOUCH_CONTROL)
    });
    add_screen_ui(world, &mut frame, &always_shown, &AsDesigned);
    frame
}
