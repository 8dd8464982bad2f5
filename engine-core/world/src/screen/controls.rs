//! What sliders, toggles and drop-downs stand for, and where in its box each shows that.

use backlot_document::components::{Dropdown, DropdownOf, ScreenText, Slider, SliderOf, Toggle, ToggleOf, Widget};
use backlot_document::{Bounds, Document, Entity, Language, Variable};
use glam::vec2;

/// What each player sets on their own machine. No step of a game reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Volume,
    Music,
    Effects,
    FullScreen,
    Vsync,
}

impl Setting {
    pub fn of_slider(slider: &Slider) -> Option<Self> {
        match slider.sets {
            SliderOf::Variable => None,
            SliderOf::Volume => Some(Self::Volume),
            SliderOf::Music => Some(Self::Music),
            SliderOf::Effects => Some(Self::Effects),
        }
    }

    pub fn of_toggle(toggle: &Toggle) -> Option<Self> {
        match toggle.sets {
            ToggleOf::Variable => None,
            ToggleOf::FullScreen => Some(Self::FullScreen),
            ToggleOf::Vsync => Some(Self::Vsync),
        }
    }
}

/// The values that a slider gives its variable.
#[derive(Clone, Copy)]
pub struct Range {
    least: f64,
    most: f64,
    step: f64,
}

impl Range {
    pub fn of(slider: &Slider) -> Self {
        let [least, most, step] = [slider.least, slider.most, slider.step].map(backlot_document::widened);
        Self {
            least,
            most,
            step: step.max(0.001).copysign(most - least),
        }
    }

    /// How far along the track a value is.
    pub fn share_of(self, value: f64) -> f32 {
        let share = (value - self.least) / (self.most - self.least);
        if share.is_finite() {
            share.clamp(0.0, 1.0) as f32
        } else {
            0.0
        }
    }

    pub fn at(self, share: f32) -> Variable {
        self.stepped(self.least + (self.most - self.least) * f64::from(share), 0)
    }

    /// The nearest of its values, and so many steps on from that.
    pub fn stepped(self, value: f64, steps: i32) -> Variable {
        let count = ((value - self.least) / self.step).round() + f64::from(steps);
        let value = (self.least + count * self.step)
            .min(self.least.max(self.most))
            .max(self.least.min(self.most));
        Variable::of_number((value * 1e6).round() / 1e6)
    }
}

/// The options of a drop-down.
pub struct Choices<'a> {
    pub variable: &'a str,
    /// What the variable is given, with what is shown for that.
    pub options: Vec<(&'a str, &'a str)>,
}

pub fn choices_of<'a>(assets: &'a Document, dropdown: &'a Dropdown) -> Choices<'a> {
    match dropdown.sets {
        DropdownOf::Variable => Choices {
            variable: &dropdown.variable,
            options: dropdown
                .options
                .iter()
                .map(|option| (option.as_str(), option.as_str()))
                .collect(),
        },
        DropdownOf::Language => Choices {
            variable: Language::VARIABLE,
            options: assets.language_choices(),
        },
    }
}

/// The part of a control's box that its label has, and the part that shows its value. `None` for any other box.
pub fn value_area(entity: &Entity, bounds: Bounds, is_mirrored: bool) -> Option<[Bounds; 2]> {
    let inner = entity.get::<Widget>()?.inner(bounds);
    let has_label = entity.get::<ScreenText>().is_some_and(|label| !label.text.is_empty());
    let width = if entity.has::<Toggle>() {
        inner.size().min_element()
    } else if entity.has::<Slider>() || entity.has::<Dropdown>() {
        inner.size().x * if has_label { 0.5 } else { 1.0 }
    } else {
        return None;
    };
    let edge = if is_mirrored {
        inner.min.x + width
    } else {
        inner.max.x - width
    };
    let left = Bounds::spanning(inner.min, vec2(edge, inner.max.y));
    let right = Bounds::spanning(vec2(edge, inner.min.y), inner.max);
    Some(if is_mirrored { [right, left] } else { [left, right] })
}
