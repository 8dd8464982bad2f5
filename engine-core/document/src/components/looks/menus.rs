//! The parts of menus: boxes that lay out or repeat what is in them, and controls.

use crate::AssetPath;
use crate::components::{choice, component};

component! {
    /// Lays the boxes under it out as a row, a column or a grid. Their anchors and offsets then count for nothing.
    Container {
        /// A row runs from right to left in a language that is written so.
        #[schemars(title = "As a")]
        flow: Flow = Flow::Column,
        /// How many boxes stand side by side.
        #[schemars(range(min = 1, max = 64), extend("x-step" = 0.1, "x-when" = { "flow": ["grid"] }))]
        columns: u32 = 4,
        /// The room between two boxes.
        #[schemars(range(min = 0, max = 10_000), extend("x-unit" = " px", "x-step" = 0.1))]
        gap: f32 = 4.0,
        /// Where the boxes stand along the row or the column, if there is room to spare.
        along: Along = Along::Start,
        /// Where each stands across that, or in its cell, unless it stretches.
        across: Across = Across::Middle,
        /// What does not fit is reached by the wheel, by dragging and by the keys.
        scrolls: bool = false,
    }
}

choice!(Flow { Column, Row, Grid });
choice!(Along {
    Start,
    Middle,
    End,
    Spread
});
choice!(Across { Start, Middle, End });

impl Container {
    /// The axis along which it grows and scrolls.
    pub fn axis(&self) -> usize {
        usize::from(self.flow != Flow::Row)
    }

    /// How many boxes stand across that.
    pub fn lanes(&self) -> usize {
        if self.flow == Flow::Grid {
            self.columns.clamp(1, 64) as usize
        } else {
            1
        }
    }
}

component! {
    /// Repeats the box under it, such as a prefab, for each item of a list variable, or each row of a table. Texts there show {item} and {item.column}.
    List {
        /// The variable that holds the items. Leave it empty to list the whole table.
        #[schemars(extend("x-kind" = "variable"))]
        variable: String = String::new(),
        /// With a variable too, each of its items names a row of this.
        #[schemars(with = "Option<String>", extend("x-kind" = "table"))]
        table: Option<AssetPath> = None,
    }
}

impl List {
    /// What texts in a row call its item, and the variable that holds the one that was last pressed.
    pub const ITEM: &str = "item";
}

component! {
    /// Makes a button a slider. It is dragged, or moved with left and right.
    Slider {
        /// A variable, or one of the player's own volumes.
        sets: SliderOf = SliderOf::Variable,
        /// It holds the value.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "count", "x-when" = { "sets": ["variable"] }))]
        variable: String = "amount".into(),
        /// The value at the start of its track.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "sets": ["variable"] }))]
        least: f32 = 0.0,
        /// The value at the end.
        #[schemars(extend("x-step" = 0.1, "x-when" = { "sets": ["variable"] }))]
        most: f32 = 10.0,
        /// It goes by steps of this size.
        #[schemars(range(min = 0.001, max = 1_000_000), extend("x-step" = 0.01, "x-when" = { "sets": ["variable"] }))]
        step: f32 = 1.0,
    }
}

choice!(SliderOf {
    Variable,
    Volume,
    Music,
    Effects
});

component! {
    /// Makes a button a check box, which each press turns on or off.
    Toggle {
        /// A variable, or one of the player's own settings.
        sets: ToggleOf = ToggleOf::Variable,
        /// It is on while the box is ticked.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "flag", "x-when" = { "sets": ["variable"] }))]
        variable: String = "option".into(),
    }
}

choice!(ToggleOf {
    Variable,
    FullScreen,
    Vsync
});

component! {
    /// Makes a button open a list of options to choose from.
    #[schemars(title = "Drop-down")]
    Dropdown {
        /// A variable, or the game's language.
        sets: DropdownOf = DropdownOf::Variable,
        /// It holds the chosen option as it is written here, in any language. It begins as the first.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "text", "x-when" = { "sets": ["variable"] }))]
        variable: String = "difficulty".into(),
        /// What can be chosen.
        #[schemars(extend("x-kind" = "templates", "x-when" = { "sets": ["variable"] }))]
        options: Vec<String> = ["Easy", "Normal", "Hard"].map(String::from).into(),
    }
}

choice!(DropdownOf { Variable, Language });

component! {
    /// Makes a button one of several that share a variable, as tabs or radio buttons do. A page's Shown when compares that.
    Tab {
        /// It holds the value of the chosen one, and begins with that of the first in the Outliner.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "text"))]
        variable: String = "tab".into(),
        /// What a press gives that.
        value: String = "first".into(),
    }
}
