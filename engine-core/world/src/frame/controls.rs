//! The pieces of sliders, toggles, drop-downs, tabs and scroll bars.

use super::contents::Piece;
use super::screen_ui::BoxPainter;
use crate::screen::{Range, Scroller, Setting, choices_of};
use backlot_document::components::{Anchor, Dropdown, DropdownOf, ScreenText, Slider, Tab, TextStyle, Toggle};
use backlot_document::{Bounds, Variable};
use glam::{Vec2, vec2};

fn rounded(bounds: Bounds) -> Bounds {
    Bounds::spanning(bounds.min.round(), bounds.max.round())
}

impl BoxPainter<'_, '_> {
    /// `area` is the part of the box that shows its value.
    pub(super) fn control(&mut self, area: Bounds) {
        if let Some(toggle) = self.entity.get() {
            self.toggle(toggle, area);
        } else if let Some(slider) = self.entity.get() {
            self.slider(slider, area);
        } else if let Some(dropdown) = self.entity.get() {
            self.dropdown(dropdown, area);
        }
    }

    fn slider(&mut self, slider: &Slider, area: Bounds) {
        let share = match Setting::of_slider(slider) {
            Some(setting) => self.state.setting(setting),
            None => Range::of(slider).share_of(
                self.words()
                    .variable(&slider.variable)
                    .map_or(0.0, |value| value.amount()),
            ),
        };
        let theme = self.world.assets().theme();
        let track = Bounds::centred(area.centre(), area.size() * vec2(1.0, 0.3));
        let (start, along) = if self.layout.is_mirrored {
            (track.max.x, 1.0 - share)
        } else {
            (track.min.x, share)
        };
        let x = track.min.x + track.size().x * along;
        self.add(None, rounded(track), theme.field);
        self.add(
            None,
            rounded(Bounds::spanning(track.min.with_x(start), track.max.with_x(x))),
            theme.accent,
        );
        let knob = area.size().y * vec2(0.4, 1.0);
        self.add(
            None,
            rounded(Bounds::centred(area.centre().with_x(x), knob)),
            theme.text,
        );
    }

    fn toggle(&mut self, toggle: &Toggle, area: Bounds) {
        let is_on = match Setting::of_toggle(toggle) {
            Some(setting) => self.state.setting(setting) > 0.0,
            None => self
                .words()
                .variable(&toggle.variable)
                .is_some_and(|value| value.is_on()),
        };
        let theme = self.world.assets().theme();
        let side = area.size().min_element();
        let square = rounded(Bounds::centred(area.centre(), Vec2::splat(side)));
        self.add(None, square, theme.field);
        if is_on {
            self.add(None, square.grown(-(side * 0.2).round()), theme.accent);
        }
    }

    /// Which of its options a drop-down's variable holds.
    fn chosen_option(&self, dropdown: &Dropdown) -> u32 {
        let choices = choices_of(self.world.assets(), dropdown);
        let value = match dropdown.sets {
            DropdownOf::Language => self.state.language(self.world).to_owned(),
            DropdownOf::Variable => self.words().variable(choices.variable).unwrap_or_default().to_string(),
        };
        choices.options.iter().position(|(held, _)| *held == value).unwrap_or(0) as u32
    }

    fn option_text(&mut self, dropdown: &Dropdown, option: u32, area: Bounds, style: Option<TextStyle>) {
        let Some(&(_, label)) = choices_of(self.world.assets(), dropdown).options.get(option as usize) else {
            return;
        };
        let mut settings = self.entity.get::<ScreenText>().cloned().unwrap_or_else(|| ScreenText {
            style: TextStyle::Body,
            ..ScreenText::default()
        });
        settings.align = Anchor::Middle;
        settings.style = style.unwrap_or(settings.style);
        let words = match dropdown.sets {
            DropdownOf::Language => label.to_owned(),
            DropdownOf::Variable => self.words().words(label, settings.rich),
        };
        let text = self.text(&settings, words, area);
        self.frame.screen.push(Piece::Text(text));
    }

    fn dropdown(&mut self, dropdown: &Dropdown, area: Bounds) {
        let theme = self.world.assets().theme();
        self.add(None, area, theme.field);
        let pixel = (area.size().y / 12.0).round().max(1.0);
        let inset = if self.layout.is_mirrored {
            area.min.x + 5.0 * pixel
        } else {
            area.max.x - 5.0 * pixel
        };
        for step in 0..3 {
            let centre = vec2(inset, area.centre().y + (step - 1) as f32 * pixel);
            self.add(
                None,
                rounded(Bounds::centred(centre, vec2((5 - 2 * step) as f32, 1.0) * pixel)),
                theme.text,
            );
        }
        self.option_text(dropdown, self.chosen_option(dropdown), area, None);
    }

    /// One of an open drop-down's.
    pub(super) fn option(&mut self, option: u32) {
        let Some(dropdown) = self.entity.get::<Dropdown>() else {
            return;
        };
        let theme = self.world.assets().theme();
        let color = match self.state.button_is_down(self.placed.spot) {
            Some(true) => theme.pressed,
            Some(false) => theme.hover,
            None => theme.field,
        };
        self.add(None, self.area, color);
        let style = (option == self.chosen_option(dropdown)).then_some(TextStyle::Heading);
        self.option_text(dropdown, option, self.area, style);
    }

    /// The chosen one has a line under it.
    pub(super) fn tab(&mut self, tab: &Tab) {
        if self.words().variable(&tab.variable) == Some(Variable::Text(tab.value.clone())) {
            let top = self.area.max.y - (1.5 * self.layout.scale).round().max(1.0);
            let line = Bounds::spanning(self.area.min.with_y(top), self.area.max);
            self.add(None, line, self.world.assets().theme().accent);
        }
    }

    pub(super) fn scroll_bar(&mut self, scroller: &Scroller) {
        let axis = scroller.axis;
        let room = self.area.size()[axis];
        let length = (room * room / (room + scroller.most * self.layout.scale)).max(room.min(8.0 * self.layout.scale));
        let share = scroller.offset / scroller.most;
        let width = (2.0 * self.layout.scale).round().max(1.0);
        let mut min = self.area.max - width;
        if self.layout.is_mirrored {
            min.x = self.area.min.x;
        }
        min[axis] = self.area.min[axis] + (room - length) * if scroller.way < 0.0 { 1.0 - share } else { share };
        let mut size = Vec2::splat(width);
        size[axis] = length;
        self.add(
            None,
            rounded(Bounds::spanning(min, min + size)),
            self.world.assets().theme().accent,
        );
    }
}
