//! What one player does in one tick.

use serde::{Deserialize, Serialize};

/// The mouse over the game's picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pointer {
    /// In pixels from the top left of a picture of this size.
    pub at: glam::IVec2,
    pub screen: glam::UVec2,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub down: bool,
    /// 1 in a tick in which the wheel turns up, and -1 down.
    #[serde(default, skip_serializing_if = "is_still")]
    pub wheel: i8,
}

fn is_still(wheel: &i8) -> bool {
    *wheel == 0
}

/// The actions that are held during one tick, and the axes that are not at rest. Both are sorted by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub(crate) held: Vec<String>,
    pub(crate) axes: Vec<(String, f32)>,
    pub(crate) pointer: Option<Pointer>,
    pub(crate) typed: String,
}

impl Input {
    pub(crate) const IDLE: Self = Self {
        held: Vec::new(),
        axes: Vec::new(),
        pointer: None,
        typed: String::new(),
    };
    /// How many letters can be typed in one tick.
    pub const MOST_TYPED: usize = 4;

    pub fn holding(actions: &[&str]) -> Self {
        actions.iter().fold(Self::default(), |input, action| input.with(action))
    }

    #[must_use]
    pub fn with(mut self, action: &str) -> Self {
        if let Err(at) = self.held.binary_search_by(|held| held.as_str().cmp(action)) {
            self.held.insert(at, action.to_owned());
        }
        self
    }

    /// A stick or a key gives an axis up to 1 either way, and a fast mouse more. It is kept to three decimals.
    #[must_use]
    pub fn with_axis(mut self, axis: &str, value: f32) -> Self {
        let value = (value.clamp(-1000.0, 1000.0) * 1e3).round() / 1e3;
        self.axes.retain(|(name, _)| name != axis);
        self.axes.extend((value.abs() > 0.0).then(|| (axis.to_owned(), value)));
        self.axes.sort_by(|a, b| a.0.cmp(&b.0));
        self
    }

    #[must_use]
    pub fn with_pointer(self, pointer: Option<Pointer>) -> Self {
        let usable = |pointer: Pointer| Pointer {
            screen: pointer.screen.clamp(glam::UVec2::ONE, glam::UVec2::splat(1 << 15)),
            wheel: pointer.wheel.signum(),
            ..pointer
        };
        Self {
            pointer: pointer.map(usable),
            ..self
        }
    }

    /// Letters for a text field. A backspace is `\u{8}`, and Enter is `\n`.
    #[must_use]
    pub fn with_typed(self, text: &str) -> Self {
        Self {
            typed: text.chars().take(Self::MOST_TYPED).collect(),
            ..self
        }
    }

    pub fn pointer(&self) -> Option<Pointer> {
        self.pointer
    }

    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// As if one player did it all. Of two pulls on an axis, the stronger holds.
    pub(crate) fn merged<'a>(mut inputs: impl Iterator<Item = &'a Self>) -> Self {
        let first = inputs.next().cloned().unwrap_or_default();
        inputs.fold(first, |all, more| {
            let all = more.held.iter().fold(all, |all, action| all.with(action));
            let all = more.axes.iter().fold(all, |all, (axis, value)| {
                if value.abs() > all.axis(axis).abs() {
                    all.with_axis(axis, *value)
                } else {
                    all
                }
            });
            Self {
                pointer: all.pointer.or(more.pointer),
                typed: all.typed.clone() + more.typed.as_str(),
                ..all
            }
        })
    }

    pub(crate) fn release(&mut self, action: &str) {
        self.held.retain(|held| held != action);
    }

    /// The actions that are held, and the axes that count as that.
    pub(crate) fn held(&self) -> impl Iterator<Item = &String> {
        self.held.iter().chain(
            self.axes
                .iter()
                .filter(|(_, value)| *value >= 0.5)
                .map(|(name, _)| name),
        )
    }

    /// An axis counts as held from half way up.
    pub fn holds(&self, action: &str) -> bool {
        self.axis(action) >= 0.5
    }

    /// An action counts as 1 while it is held.
    pub fn axis(&self, axis: &str) -> f32 {
        let value = self.axes.iter().find(|(name, _)| name == axis).map(|(_, value)| *value);
        value.unwrap_or_else(|| self.held.iter().any(|held| held == axis).into())
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + 64 * (self.held.len() + self.axes.len())
    }
}
