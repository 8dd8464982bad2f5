//! The settings screen, on which players set the volume and rebind keys. It works by keys, gamepad, mouse and touch.

use crate::preferences::{Preferences, Side};
use backlot_document::{AssetKind, Bounds, Document, FieldKind, Form, InputAction, Settings};
use backlot_sim::{Frame, Piece, Text};
use glam::{UVec2, Vec2, Vec4, vec2};

/// In pixels of the built-in font, which the screen is scaled from by a whole number.
const ROW: Vec2 = vec2(272.0, 14.0);
const VALUE: f32 = 150.0;
const MOST_ROWS: usize = 13;
const LIT: Vec4 = Vec4::new(1.0, 0.78, 0.38, 1.0);

#[derive(Clone, Debug, PartialEq)]
enum Row {
    Resume,
    Volume,
    Music,
    Effects,
    FullScreen,
    Vsync,
    Controls,
    Quit,
    Bind(Side),
    Reset,
    /// Goes on to the rows that do not fit.
    More,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Then {
    Stay,
    Resume,
    Quit,
}

pub(crate) struct Menu {
    /// The first page, and then those of the controls.
    pages: Vec<Vec<Row>>,
    page: usize,
    chosen: usize,
    /// The next control is bound to the chosen row.
    is_listening: bool,
}

/// The sides of the actions that a game listens to. A script may listen to any.
fn sides(document: &Document) -> Vec<Side> {
    let entities = || document.scenes().flat_map(|(_, scene)| scene.entities());
    let named = entities().flat_map(|entity| entity.words(document.registry(), |kind| *kind == FieldKind::Action));
    let mut heard = std::collections::BTreeSet::from_iter(named);
    heard.extend(
        entities()
            .any(|entity| entity.component("Button").is_some())
            .then(|| document.settings().present_action("use").to_owned()),
    );
    let cameras = |scene: &backlot_document::Scene| {
        scene
            .entities()
            .filter(|entity| {
                ["Camera", "Camera3d"]
                    .iter()
                    .any(|name| entity.component(name).is_some())
            })
            .count()
    };
    heard.extend(
        document
            .scenes()
            .any(|(_, scene)| cameras(scene) > 1)
            .then(|| document.settings().next_camera.clone()),
    );
    let any = document.paths(AssetKind::Script).next().is_some();
    let actions = document
        .settings()
        .actions
        .iter()
        .filter(|action| any || heard.contains(&action.name));
    actions
        .flat_map(|action| {
            action
                .negative
                .iter()
                .map(|_| true)
                .chain([false])
                .map(|side| (action.name.clone(), side))
        })
        .collect()
}

fn title((name, is_negative): &Side, action: &InputAction) -> String {
    let ways = [("_x", ["right", "left"]), ("_y", ["up", "down"]), ("", ["+", "-"])];
    let way = ways
        .iter()
        .find_map(|(ending, ways)| Some((name.strip_suffix(ending)?, ways[usize::from(*is_negative)])));
    way.filter(|_| action.negative.is_some())
        .map_or(Form::label(name), |(stem, way)| format!("{} {way}", Form::label(stem)))
}

/// The picture's pixels for each of the menu's.
pub(crate) fn scale(size: UVec2) -> f32 {
    (size.as_vec2() / vec2(ROW.x + 16.0, ROW.y * (MOST_ROWS + 3) as f32))
        .min_element()
        .floor()
        .max(1.0)
}

impl Menu {
    pub(crate) fn new(document: &Document) -> Self {
        let (sides, on_desktop) = (sides(document), !cfg!(target_family = "wasm"));
        let first = [Row::Resume, Row::Volume, Row::Music, Row::Effects, Row::FullScreen].into_iter();
        let first = first
            .chain(on_desktop.then_some(Row::Vsync))
            .chain((!sides.is_empty()).then_some(Row::Controls));
        let mut pages = vec![Vec::from_iter(first.chain(on_desktop.then_some(Row::Quit)))];
        let more = (sides.len() > MOST_ROWS - 3).then_some(Row::More);
        let page = |sides: &[Side]| {
            sides
                .iter()
                .cloned()
                .map(Row::Bind)
                .chain(more.clone())
                .chain([Row::Reset, Row::Back])
                .collect()
        };
        pages.extend(sides.chunks(MOST_ROWS - 3).map(page));
        Self {
            pages,
            page: 0,
            chosen: 0,
            is_listening: false,
        }
    }

    fn rows(&self) -> &[Row] {
        &self.pages[self.page]
    }

    /// Of a row, or with -2 of the heading.
    fn area(&self, row: f32, size: UVec2) -> Bounds {
        let down = ROW.y * (row + 1.5 - self.rows().len() as f32 / 2.0);
        Bounds::centred(
            (size.as_vec2() / 2.0).round() + Vec2::Y * down * scale(size),
            ROW * scale(size),
        )
    }

    fn turn_to(&mut self, page: usize) {
        (self.page, self.chosen) = (page, 0);
    }

    /// The pointer is at a pixel. Returns how far along a row's value that is, if it is on a row.
    pub(crate) fn point(&mut self, at: Vec2, size: UVec2) -> Option<f32> {
        let row = (0..self.rows().len()).find(|row| !self.is_listening && self.area(*row as f32, size).contains(at))?;
        self.chosen = row;
        Some(((at.x - self.area(0.0, size).min.x) / scale(size) - VALUE) / (ROW.x - VALUE - 2.0))
    }

    pub(crate) fn click(&mut self, at: Vec2, size: UVec2, preferences: &mut Preferences, game: &Settings) -> Then {
        if self.is_listening {
            return self.press("MouseLeft", preferences, game);
        }
        let Some(share) = self.point(at, size) else {
            return Then::Stay;
        };
        match self.level(preferences) {
            Some(level) if share > -0.15 => *level = (share * 10.0).ceil().min(10.0) as u8,
            _ => return self.press("Enter", preferences, game),
        }
        Then::Stay
    }

    fn level<'a>(&self, preferences: &'a mut Preferences) -> Option<&'a mut u8> {
        match self.rows()[self.chosen] {
            Row::Volume => Some(&mut preferences.volume),
            Row::Music => Some(&mut preferences.music),
            Row::Effects => Some(&mut preferences.effects),
            _ => None,
        }
    }

    pub(crate) fn press(&mut self, control: &str, preferences: &mut Preferences, game: &Settings) -> Then {
        let (row, count) = (self.rows()[self.chosen].clone(), self.rows().len());
        if let (true, Row::Bind(side)) = (std::mem::take(&mut self.is_listening), &row) {
            (!matches!(control, "Escape" | "PadStart")).then(|| preferences.bind(&game.actions, side, control));
            return Then::Stay;
        }
        match control {
            "Escape" | "PadEast" if self.page > 0 => self.turn_to(0),
            "Escape" | "F10" | "PadEast" | "PadStart" => return Then::Resume,
            "ArrowUp" | "KeyW" | "PadDPadUp" | "PadLeftStickY+" => self.chosen = (self.chosen + count - 1) % count,
            "ArrowDown" | "KeyS" | "Tab" | "PadDPadDown" | "PadLeftStickY-" => self.chosen = (self.chosen + 1) % count,
            "ArrowLeft" | "KeyA" | "PadDPadLeft" | "PadLeftStickX-" => self
                .level(preferences)
                .into_iter()
                .for_each(|level| *level = level.saturating_sub(1)),
            "ArrowRight" | "KeyD" | "PadDPadRight" | "PadLeftStickX+" => self
                .level(preferences)
                .into_iter()
                .for_each(|level| *level = (*level).min(9) + 1),
            "Enter" | "Space" | "PadSouth" => match row {
                Row::Resume => return Then::Resume,
                Row::Quit => return Then::Quit,
                Row::FullScreen => preferences.full_screen = Some(!preferences.full_screen.unwrap_or(game.full_screen)),
                Row::Vsync => preferences.vsync = Some(!preferences.vsync.unwrap_or(game.vsync)),
                Row::Controls | Row::More => self.turn_to(self.page % (self.pages.len() - 1) + 1),
                Row::Back => self.turn_to(0),
                Row::Reset => preferences.keys.clear(),
                Row::Bind(_) => self.is_listening = true,
                Row::Volume | Row::Music | Row::Effects => {}
            },
            _ => {}
        }
        Then::Stay
    }

    /// `size` is that of the screen, which lies within what the frame has cut off.
    pub(crate) fn draw(&self, frame: &mut Frame, preferences: &Preferences, game: &Settings) {
        let (size, scale, bindings) = (
            frame.shown_size(),
            scale(frame.shown_size()),
            preferences.bindings(&game.actions),
        );
        let mut pen = Pen { scale, frame };
        pen.veil();
        pen.write(
            if self.page == 0 { "Settings" } else { "Controls" },
            self.area(-2.0, size),
            0.5,
            LIT,
        );
        for (index, row) in self.rows().iter().enumerate() {
            let (area, is_chosen) = (self.area(index as f32, size), index == self.chosen);
            let (ink, value) = (
                if is_chosen { LIT } else { Vec4::ONE },
                Bounds {
                    min: area.min + Vec2::X * VALUE * scale,
                    ..area
                },
            );
            pen.fill(area, Vec4::ONE.with_w(if is_chosen { 0.14 } else { 0.0 }));
            let flag = |on: bool| (if on { "On" } else { "Off" }).to_owned();
            let (label, text) = match row {
                Row::FullScreen => (
                    "Full screen".into(),
                    flag(preferences.full_screen.unwrap_or(game.full_screen)),
                ),
                Row::Vsync => ("Vsync".into(), flag(preferences.vsync.unwrap_or(game.vsync))),
                Row::Reset => ("Reset all".into(), String::new()),
                Row::Bind(side) => {
                    let Some(action) = bindings.iter().find(|binding| binding.name == side.0) else {
                        continue;
                    };
                    let first = action
                        .negative
                        .as_ref()
                        .filter(|_| side.1)
                        .unwrap_or(&action.keys)
                        .first();
                    let bound = first.map_or("None".into(), |control| InputAction::label(control));
                    (
                        title(side, action),
                        if is_chosen && self.is_listening {
                            "Press a key".into()
                        } else {
                            bound
                        },
                    )
                }
                _ => (format!("{row:?}"), String::new()),
            };
            let short = |text: &str, most| String::from_iter(text.chars().take(most));
            pen.write(
                &short(&label, 18),
                Bounds {
                    min: area.min + Vec2::X * 4.0 * scale,
                    ..area
                },
                0.0,
                ink,
            );
            pen.write(&short(&text, 15), value, 0.0, ink);
            let levels = [
                (Row::Volume, preferences.volume),
                (Row::Music, preferences.music),
                (Row::Effects, preferences.effects),
            ];
            for (tenth, level) in levels
                .iter()
                .filter(|(level_row, _)| level_row == row)
                .flat_map(|(_, level)| (0..10).map(move |at| (at, *level)))
            {
                let min = value.min + vec2(f32::from(tenth) * 12.0, 3.0) * scale;
                pen.fill(
                    Bounds {
                        min,
                        max: min + vec2(10.0, 8.0) * scale,
                    },
                    ink.with_w(if tenth < level { 1.0 } else { 0.2 }),
                );
            }
        }
    }
}

/// Draws over a frame, in the pixels of the screen.
pub(crate) struct Pen<'a, 'b> {
    pub frame: &'a mut Frame<'b>,
    pub scale: f32,
}

impl Pen<'_, '_> {
    fn placed(&self, Bounds { min, max }: Bounds) -> Bounds {
        Bounds {
            min: (min + self.frame.cut.as_vec2()).round(),
            max: (max + self.frame.cut.as_vec2()).round(),
        }
    }

    pub(crate) fn fill(&mut self, area: Bounds, tint: Vec4) {
        self.frame.screen.push(Piece::Image {
            picture: None,
            area: self.placed(area),
            tint,
        });
    }

    pub(crate) fn write(&mut self, text: &str, area: Bounds, across: f32, ink: Vec4) {
        let text = Text::plain(text.into(), self.placed(area), vec2(across, 0.5), 8.0 * self.scale, ink);
        self.frame.screen.push(Piece::Text(text));
    }

    /// Darkens the game. Its black bars come under what follows.
    pub(crate) fn veil(&mut self) {
        let (size, bars) = (
            self.frame.shown_size().as_vec2(),
            std::mem::take(&mut self.frame.bars).as_vec2(),
        );
        for bar in [size.with_x(bars.x), size.with_y(bars.y)] {
            [Vec2::ZERO, size - bar]
                .into_iter()
                .for_each(|min| self.fill(Bounds { min, max: min + bar }, Vec4::W));
        }
        self.fill(
            Bounds {
                min: Vec2::ZERO,
                max: size,
            },
            Vec4::new(0.07, 0.06, 0.1, 0.88),
        );
    }
}
