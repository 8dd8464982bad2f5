//! The settings screen, on which players set the volume and rebind keys. It works by keys, gamepad, mouse and touch.

use super::preferences::{Binding, Preferences};
use crate::painter::{Align, Painter};
use backlot_document::{AssetKind, Bounds, Document, Entity, FieldKind, InputAction, Language, Settings};
use glam::{UVec2, Vec2, vec2};
use std::collections::BTreeSet;

/// In pixels of the built-in font, which the screen is scaled from by a whole number.
const ROW_SIZE: Vec2 = vec2(272.0, 14.0);
const VALUE_COLUMN: f32 = 150.0;
const MOST_ROWS: usize = 13;
/// Leaves room for More, Reset and Back.
const BINDINGS_PER_PAGE: usize = MOST_ROWS - 3;

#[derive(Clone, Debug, PartialEq)]
enum Row {
    Resume,
    Volume,
    Music,
    Effects,
    Language,
    FullScreen,
    Vsync,
    Controls,
    Quit,
    Bind(Binding),
    Reset,
    /// Goes on to the rows that do not fit.
    More,
    Back,
}

/// What follows a press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Response {
    Stay,
    /// The screen stays too.
    NextLanguage,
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
    /// Whether the language is written from right to left.
    is_mirrored: bool,
}

fn is_camera(entity: &Entity) -> bool {
    entity.has_trait(backlot_document::components::Traits::CAMERA)
}

/// The names of the actions that a game's components listen to.
fn actions_in_use(document: &Document) -> BTreeSet<String> {
    let settings = document.settings();
    let mut used = BTreeSet::new();
    for (_, scene) in document.scenes() {
        for entity in scene.entities() {
            used.extend(entity.words(document.registry(), |kind| *kind == FieldKind::Action));
            if entity.component("Button").is_some() {
                used.insert(settings.present_action("use").to_owned());
            }
        }
        if scene.entities().filter(|entity| is_camera(entity)).count() > 1 {
            used.insert(settings.next_camera.clone());
        }
    }
    used
}

/// What players can rebind. A script may listen to any action.
fn bindings(document: &Document) -> Vec<Binding> {
    let used = actions_in_use(document);
    let has_scripts = document.paths(AssetKind::Script).next().is_some();
    let mut bindings = Vec::new();
    for action in &document.settings().actions {
        if has_scripts || used.contains(&action.name) {
            if action.negative.is_some() {
                bindings.push(Binding::negative(&action.name));
            }
            bindings.push(Binding::positive(&action.name));
        }
    }
    bindings
}

fn first_control(binding: &Binding, action: &InputAction) -> String {
    let controls = match &action.negative {
        Some(negative) if binding.is_negative => negative,
        _ => &action.keys,
    };
    controls
        .first()
        .map_or("None".into(), |control| InputAction::label(control))
}

/// The screen's pixels for each of the menu's.
pub(crate) fn scale(screen: UVec2) -> f32 {
    let needed = vec2(ROW_SIZE.x + 16.0, ROW_SIZE.y * (MOST_ROWS + 3) as f32);
    (screen.as_vec2() / needed).min_element().floor().max(1.0)
}

impl Menu {
    pub(crate) fn new(document: &Document, offers_languages: bool) -> Self {
        let bindings = bindings(document);
        let on_desktop = !cfg!(target_family = "wasm");
        let mut first = vec![Row::Resume, Row::Volume, Row::Music, Row::Effects];
        if offers_languages {
            first.push(Row::Language);
        }
        first.push(Row::FullScreen);
        if on_desktop {
            first.push(Row::Vsync);
        }
        if !bindings.is_empty() {
            first.push(Row::Controls);
        }
        if on_desktop {
            first.push(Row::Quit);
        }
        let mut pages = vec![first];
        for listed in bindings.chunks(BINDINGS_PER_PAGE) {
            let mut page: Vec<Row> = listed.iter().cloned().map(Row::Bind).collect();
            if bindings.len() > BINDINGS_PER_PAGE {
                page.push(Row::More);
            }
            page.extend([Row::Reset, Row::Back]);
            pages.push(page);
        }
        Self {
            pages,
            page: 0,
            chosen: 0,
            is_listening: false,
            is_mirrored: false,
        }
    }

    pub(crate) fn follow_language(&mut self, code: &str) {
        self.is_mirrored = Language::is_right_to_left(code);
    }

    fn rows(&self) -> &[Row] {
        &self.pages[self.page]
    }

    /// Of a row, or with -2 of the heading.
    fn area(&self, row: f32, screen: UVec2) -> Bounds {
        let down = ROW_SIZE.y * (row + 1.5 - self.rows().len() as f32 / 2.0);
        let centre = (screen.as_vec2() / 2.0).round() + Vec2::Y * down * scale(screen);
        Bounds::centred(centre, ROW_SIZE * scale(screen))
    }

    fn turn_to(&mut self, page: usize) {
        self.page = page;
        self.chosen = 0;
    }

    /// The pointer is at a pixel. Returns how far along a row's value that is, if it is on a row.
    pub(crate) fn point(&mut self, at: Vec2, screen: UVec2) -> Option<f32> {
        if self.is_listening {
            return None;
        }
        self.chosen = (0..self.rows().len()).find(|row| self.area(*row as f32, screen).contains(at))?;
        let across = (at.x - self.area(0.0, screen).min.x) / scale(screen);
        let across = if self.is_mirrored { ROW_SIZE.x - across } else { across };
        Some((across - VALUE_COLUMN) / (ROW_SIZE.x - VALUE_COLUMN - 2.0))
    }

    pub(crate) fn click(
        &mut self,
        at: Vec2,
        screen: UVec2,
        preferences: &mut Preferences,
        game: &Settings,
    ) -> Response {
        if self.is_listening {
            return self.press("MouseLeft", preferences, game);
        }
        let Some(share) = self.point(at, screen) else {
            return Response::Stay;
        };
        match self.chosen_level(preferences) {
            Some(level) if share > -0.15 => {
                *level = (share * 10.0).ceil().min(10.0) as u8;
                Response::Stay
            }
            _ => self.activate(preferences, game),
        }
    }

    fn chosen_level<'a>(&self, preferences: &'a mut Preferences) -> Option<&'a mut u8> {
        match self.rows()[self.chosen] {
            Row::Volume => Some(&mut preferences.volume),
            Row::Music => Some(&mut preferences.music),
            Row::Effects => Some(&mut preferences.effects),
            _ => None,
        }
    }

    fn step_level(&self, is_up: bool, preferences: &mut Preferences) {
        if let Some(level) = self.chosen_level(preferences) {
            *level = if is_up {
                (*level).min(9) + 1
            } else {
                level.saturating_sub(1)
            };
        }
    }

    pub(crate) fn press(&mut self, control: &str, preferences: &mut Preferences, game: &Settings) -> Response {
        if std::mem::take(&mut self.is_listening)
            && let Row::Bind(binding) = &self.rows()[self.chosen]
        {
            if !matches!(control, "Escape" | "PadStart") {
                preferences.bind(&game.actions, binding, control);
            }
            return Response::Stay;
        }
        let count = self.rows().len();
        match control {
            "Escape" | "PadEast" if self.page > 0 => self.turn_to(0),
            "Escape" | "F10" | "PadEast" | "PadStart" => return Response::Resume,
            "ArrowUp" | "KeyW" | "PadDPadUp" | "PadLeftStickY+" => self.chosen = (self.chosen + count - 1) % count,
            "ArrowDown" | "KeyS" | "Tab" | "PadDPadDown" | "PadLeftStickY-" => self.chosen = (self.chosen + 1) % count,
            "ArrowLeft" | "KeyA" | "PadDPadLeft" | "PadLeftStickX-" => self.step_level(self.is_mirrored, preferences),
            "ArrowRight" | "KeyD" | "PadDPadRight" | "PadLeftStickX+" => {
                self.step_level(!self.is_mirrored, preferences)
            }
            "Enter" | "Space" | "PadSouth" => return self.activate(preferences, game),
            _ => {}
        }
        Response::Stay
    }

    /// Does what the chosen row is for.
    fn activate(&mut self, preferences: &mut Preferences, game: &Settings) -> Response {
        match self.rows()[self.chosen] {
            Row::Resume => return Response::Resume,
            Row::Quit => return Response::Quit,
            Row::Language => return Response::NextLanguage,
            Row::FullScreen => preferences.full_screen = Some(!preferences.is_full_screen(game)),
            Row::Vsync => preferences.vsync = Some(!preferences.has_vsync(game)),
            Row::Controls | Row::More => self.turn_to(self.page % (self.pages.len() - 1) + 1),
            Row::Back => self.turn_to(0),
            Row::Reset => preferences.keys.clear(),
            Row::Bind(_) => self.is_listening = true,
            Row::Volume | Row::Music | Row::Effects => {}
        }
        Response::Stay
    }

    pub(crate) fn draw(&self, painter: &mut Painter, preferences: &Preferences, game: &Settings) {
        let screen = painter.screen().max.as_uvec2();
        let actions = preferences.bindings(&game.actions);
        painter.dim();
        let heading = if self.page == 0 { "Settings" } else { "Controls" };
        painter.write(heading, self.area(-2.0, screen), Align::Centre, painter.accent());
        for (index, row) in self.rows().iter().enumerate() {
            let is_chosen = index == self.chosen;
            let (label, value) = match row {
                Row::Volume => ("Volume".into(), Value::Level(preferences.volume)),
                Row::Music => ("Music".into(), Value::Level(preferences.music)),
                Row::Effects => ("Effects".into(), Value::Level(preferences.effects)),
                Row::Language => ("Language".into(), Value::Text(painter.language_name().into())),
                Row::FullScreen => ("Full screen".into(), Value::switch(preferences.is_full_screen(game))),
                Row::Vsync => ("Vsync".into(), Value::switch(preferences.has_vsync(game))),
                Row::Reset => ("Reset all".into(), Value::None),
                Row::Bind(binding) => {
                    let Some(action) = actions.iter().find(|action| action.name == binding.action) else {
                        continue;
                    };
                    let control = if is_chosen && self.is_listening {
                        "Press a key".into()
                    } else {
                        first_control(binding, action)
                    };
                    (action.title(binding.is_negative), Value::Text(control))
                }
                Row::Resume | Row::Controls | Row::Quit | Row::More | Row::Back => (format!("{row:?}"), Value::None),
            };
            let area = self.area(index as f32, screen);
            draw_row(painter, area, self.is_mirrored, is_chosen, &label, &value);
        }
    }
}

/// What a row shows beside its label.
enum Value {
    None,
    Text(String),
    /// In tenths.
    Level(u8),
}

impl Value {
    fn switch(is_on: bool) -> Self {
        Self::Text(if is_on { "On" } else { "Off" }.into())
    }
}

fn draw_row(painter: &mut Painter, area: Bounds, is_mirrored: bool, is_chosen: bool, label: &str, value: &Value) {
    let scale = painter.scale();
    let color = if is_chosen { painter.accent() } else { painter.ink() };
    // The part between two distances from where the row begins.
    let part = |from: f32, to: f32| {
        let x_at = |by: f32| {
            if is_mirrored {
                area.max.x - by * scale
            } else {
                area.min.x + by * scale
            }
        };
        Bounds::spanning(area.min.with_x(x_at(from)), area.max.with_x(x_at(to)))
    };
    let align = if is_mirrored { Align::Right } else { Align::Left };
    painter.fill(area, painter.ink().with_w(if is_chosen { 0.14 } else { 0.0 }));
    painter.write_line(label, part(4.0, VALUE_COLUMN - 2.0), align, color);
    match value {
        Value::None => {}
        Value::Text(text) => painter.write_line(text, part(VALUE_COLUMN, ROW_SIZE.x), align, color),
        Value::Level(level) => {
            for tenth in 0..10 {
                let start = VALUE_COLUMN + f32::from(tenth) * 12.0;
                let block = Bounds::centred(part(start, start + 10.0).centre(), vec2(10.0, 8.0) * scale);
                painter.fill(block, color.with_w(if tenth < *level { 1.0 } else { 0.2 }));
            }
        }
    }
}
