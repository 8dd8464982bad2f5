//! Screen UI: where its boxes are in a picture of some size, and the pieces that they are drawn as.

use crate::game::numbered;
use crate::touch::Fingers;
use crate::variable::filled;
use crate::{Font, Frame, Game, Inset, Piece, Text, World};
use backlot_document::components::{
    Bar, Button, CameraView, Monitor, ScreenImage, ScreenText, TouchButton, TouchStick, Widget,
};
use backlot_document::{Bounds, Entity, Id, Image, PixelRect};
use glam::{UVec2, Vec2, Vec4, uvec2, vec2};

/// A screen box. Its lengths are those of the UI.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placed {
    pub id: Id,
    pub bounds: Bounds,
    /// The box that it lies in, or the screen.
    pub parent: Bounds,
    opacity: f32,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// Back to front.
    pub boxes: Vec<Placed>,
    /// The picture's pixels for each one of the UI, and the pixel at which that begins.
    pub scale: f32,
    pub origin: Vec2,
    pub screen: Bounds,
    /// The player that a `#` stands for in what belongs to nobody.
    pub(crate) player: Option<u8>,
}

impl Layout {
    pub(crate) fn in_pixels(&self, bounds: Bounds) -> Bounds {
        let [min, max] = [bounds.min, bounds.max].map(|corner| (self.origin + corner * self.scale).round());
        Bounds { min, max }
    }
}

/// A picture as up to nine pieces, of which the corners are only scaled.
fn nine_slices(
    (image, rect): (&Image, PixelRect),
    border: u32,
    scale: f32,
    area: Bounds,
) -> impl Iterator<Item = (Option<(&Image, PixelRect)>, Bounds)> {
    let border = UVec2::splat(border).min(rect.size.saturating_sub(UVec2::ONE) / 2);
    let edge = (border.as_vec2() * scale).min(area.size() / 2.0).round();
    let (from, to) = (
        [UVec2::ZERO, border, rect.size - border, rect.size],
        [area.min, area.min + edge, area.max - edge, area.max],
    );
    (0..9).filter_map(move |at| {
        let (x, y) = (at % 3, at / 3);
        let (min, max) = (uvec2(from[x].x, from[y].y), uvec2(from[x + 1].x, from[y + 1].y));
        let area = Bounds {
            min: vec2(to[x].x, to[y].y),
            max: vec2(to[x + 1].x, to[y + 1].y),
        };
        min.cmplt(max).all().then_some((
            Some((
                image,
                PixelRect {
                    position: rect.position + min,
                    size: max - min,
                },
            )),
            area,
        ))
    })
}

impl World {
    /// The boxes that are not hidden, and that `shows`, with all that they lie in.
    pub fn layout(&self, size: UVec2, shows: impl Fn(&Entity, &Widget) -> bool) -> Layout {
        let (scene, origin) = (self.scene(), self.bars(size).as_vec2());
        let scale = self.fitted(size).y / self.assets().settings().ui_height.clamp(32.0, 8192.0);
        let screen = Bounds {
            min: Vec2::ZERO,
            max: (size.as_vec2() - 2.0 * origin) / scale,
        };
        let is_root = |entity: &Entity| {
            entity
                .parent
                .and_then(|id| scene.get(id))
                .is_none_or(|parent| !parent.has::<Widget>() && !scene.is_hidden(parent.id))
        };
        let mut stack = Vec::from_iter(
            self.all::<Widget>()
                .filter(|(entity, _)| is_root(entity))
                .map(|(entity, _)| (entity, screen, 1.0)),
        );
        stack.sort_by_cached_key(|(entity, ..)| std::cmp::Reverse(scene.drawing_key(entity.id)));
        let mut boxes = Vec::new();
        while let Some((entity, parent, above)) = stack.pop() {
            let Some(widget) = entity
                .get::<Widget>()
                .filter(|widget| !entity.hidden && shows(entity, widget))
            else {
                continue;
            };
            let (bounds, opacity) = (widget.within(parent), above * widget.opacity.clamp(0.0, 1.0));
            boxes.push(Placed {
                id: entity.id,
                bounds,
                parent,
                opacity,
            });
            stack.extend(
                scene
                    .children(Some(entity.id))
                    .rev()
                    .map(|child| (&**child, bounds, opacity)),
            );
        }
        Layout {
            boxes,
            scale,
            origin,
            screen,
            player: None,
        }
    }

    /// Adds the screen UI and the monitors to a frame: as a game has them, or without one as they were made.
    pub fn dress<'a>(&'a self, frame: &mut Frame<'a>, layout: &Layout, game: Option<&Game>) {
        self.dress_boxes(frame, layout, game, &Fingers::default());
        for (camera, image) in self
            .all::<Monitor>()
            .filter_map(|(_, monitor)| Some((monitor.camera?, self.assets().image(monitor.image.as_ref()?)?)))
        {
            self.add_inset(frame, Inset::Image(image), camera, image.size().unwrap_or(UVec2::ONE));
        }
    }

    pub(crate) fn dress_boxes<'a>(
        &'a self,
        frame: &mut Frame<'a>,
        layout: &Layout,
        game: Option<&Game>,
        fingers: &Fingers,
    ) {
        let picture = |path: &Option<_>, index: u32| {
            self.assets()
                .image(path.as_ref()?)
                .and_then(|image| Some((image, image.frame(index)?)))
        };
        for Placed {
            id, bounds, opacity, ..
        } in &layout.boxes
        {
            let (Some(entity), area, fade) = (
                self.scene().get(*id),
                layout.in_pixels(*bounds),
                Vec4::ONE.with_w(*opacity),
            ) else {
                continue;
            };
            if let Some(screen_image) = entity.get::<ScreenImage>() {
                let look = entity
                    .get::<Button>()
                    .zip(game.and_then(|game| game.button_is_down(*id)));
                let (color, more) = look.map_or((screen_image.color, 0), |(button, down)| {
                    if down {
                        (button.pressed, button.frames.y)
                    } else {
                        (button.hover, button.frames.x)
                    }
                });
                let parts = match picture(&screen_image.image, screen_image.frame.saturating_add(more)) {
                    Some(picture) => nine_slices(picture, screen_image.border, layout.scale, area).collect(),
                    None => vec![(None, area)],
                };
                frame
                    .screen
                    .extend(parts.into_iter().map(|(picture, area)| Piece::Image {
                        picture,
                        area,
                        tint: color.to_unit() * fade,
                    }));
            }
            let (stick, pull) = (
                entity.get::<TouchStick>().map(|stick| stick.color),
                fingers.pull_on(*id),
            );
            if let Some(color) = stick.or(entity.get::<TouchButton>().map(|button| button.color)) {
                let tint = |strength: f32| color.to_unit() * fade * Vec4::ONE.with_w(strength);
                let (knob, lit) = (
                    area.centre() + pull.unwrap_or_default() * area.size() / 4.0,
                    tint(if pull.is_some() { 1.6 } else { 1.0 }),
                );
                let behind = Piece::Disc {
                    area,
                    tint: if stick.is_some() { tint(0.5) } else { lit },
                };
                frame.screen.extend((!entity.has::<ScreenImage>()).then_some(behind));
                frame.screen.extend(stick.map(|_| Piece::Disc {
                    area: Bounds::centred(knob, area.size() / 2.0),
                    tint: lit,
                }));
            }
            if let Some(camera) = entity.get::<CameraView>().and_then(|view| view.camera) {
                self.add_inset(frame, Inset::Box(*id), camera, area.size().as_uvec2());
                frame.screen.push(Piece::View {
                    id: *id,
                    area,
                    tint: fade,
                });
            }
            if let Some(bar) = entity.get::<Bar>() {
                let value = game.map_or(bar.full * 2.0 / 3.0, |game| {
                    game.variables()
                        .get(&*numbered(&bar.variable, || game.owner(*id).or(layout.player)))
                        .map_or(0.0, |value| value.amount() as f32)
                });
                let mut add = |picture, area, color: backlot_document::Color| {
                    frame.screen.push(Piece::Image {
                        picture,
                        area,
                        tint: color.to_unit() * fade,
                    })
                };
                if let Some(icon @ (_, rect)) = picture(&bar.image, 0) {
                    let size = rect.size.as_vec2() * area.size().y / rect.size.y as f32;
                    for at in (0..bar.full.min(200.0) as u32).map(|at| at as f32) {
                        let min = (area.min + Vec2::X * size * at).round();
                        add(
                            Some(icon),
                            Bounds {
                                min,
                                max: min + size.round(),
                            },
                            if at + 0.5 < value { bar.color } else { bar.rest },
                        );
                    }
                } else {
                    let part = (area.size() * (value / bar.full).clamp(0.0, 1.0)).round();
                    let upright = area.size().y > area.size().x;
                    add(None, area, bar.rest);
                    add(
                        None,
                        if upright {
                            Bounds {
                                min: area.min.with_y(area.max.y - part.y),
                                ..area
                            }
                        } else {
                            Bounds {
                                max: area.max.with_x(area.min.x + part.x),
                                ..area
                            }
                        },
                        bar.color,
                    );
                }
            }
            if let Some(screen_text) = entity.get::<ScreenText>() {
                let text = match game {
                    Some(game) => game.text_of(entity, screen_text, layout.player),
                    None => filled(&screen_text.text, self.assets(), &Default::default()),
                };
                let shown = game.map_or(usize::MAX, |game| game.revealed(*id));
                frame.screen.push(Piece::Text(Text {
                    shown,
                    ..self.text(screen_text, text, area, layout.scale, *opacity)
                }));
            }
        }
    }

    pub(crate) fn text(&self, settings: &ScreenText, text: String, area: Bounds, scale: f32, opacity: f32) -> Text<'_> {
        let sheet = || {
            Some(Font::Sheet(
                self.assets().image(settings.sheet.as_ref()?)?,
                settings.letters.clone(),
            ))
        };
        let font = settings
            .font
            .as_ref()
            .and_then(|path| self.assets().blob(path))
            .map(Font::Outlines)
            .or_else(sheet)
            .unwrap_or(Font::Pixels);
        let [color, outline] =
            [settings.color, settings.outline].map(|color| color.to_unit() * Vec4::ONE.with_w(opacity));
        Text {
            text,
            shown: usize::MAX,
            area,
            align: settings.align.share(),
            height: settings.size * scale,
            color,
            outline,
            font,
        }
    }

    fn add_inset<'a>(&'a self, frame: &mut Frame<'a>, inset: Inset<'a>, camera: Id, size: UVec2) {
        const MOST: usize = 8;
        if frame.insets.len() < MOST && size.min_element() > 0 {
            let mut inner = self.frame_filling(camera, size.min(UVec2::splat(2048)));
            (inner.seconds, inner.particles) = (frame.seconds, frame.particles.clone());
            frame.insets.push((inset, inner));
        }
    }
}
