//! The ready containers, controls and menus of the screen UI.

use super::boxes::{ROW_HEIGHT, Tree, button, container, control, group, label, rule, scrolling, set, styled, window};
use super::preset::MenuPart;
use crate::viewport::screen::MARGIN;
use backlot_document::components::{
    Action, Anchor, Button, ConditionKind, Container, Dropdown, DropdownOf, Flow, ImageStyle, List, Repeat, Rule,
    RuleAction, RuleCondition, ScreenImage, ScreenText, Slider, SliderOf, Tab, TextStyle, Toggle, ToggleOf, Trigger,
    Widget,
};
use backlot_document::{AssetPath, Expression, Expressions, Variable};
use glam::{Vec2, vec2};

/// The variables that show the menus, and that the shop goes by.
pub(super) const PAUSED: &str = "paused";
pub(super) const IN_OPTIONS: &str = "in_options";
pub(super) const IN_SLOTS: &str = "in_save_slots";
pub(super) const IN_INVENTORY: &str = "in_inventory";
pub(super) const SHOPPING: &str = "shopping";
pub(super) const INVENTORY: &str = "inventory";
pub(super) const COINS: &str = "coins";

/// What the menus refer to in a project.
pub(super) struct Wiring {
    /// The input actions that open the pause menu and the inventory.
    pub menu_action: String,
    pub inventory_action: String,
    /// The table of the things to have and to buy.
    pub items: Option<AssetPath>,
    pub has_languages: bool,
}

fn on_press(action: &str, then: Action) -> Rule {
    Rule {
        action: action.into(),
        ..rule(Trigger::Pressed, [then])
    }
}

/// A window that its last button closes, and the menu's key too.
fn closable(window: Tree, variable: &str, wiring: &Wiring) -> Tree {
    let window = window.holding([button("Back").on_click([set(variable, false)])]);
    window.with_rule(on_press(&wiring.menu_action, set(variable, false)))
}

fn toggle(variable: &str) -> Action {
    Action::Toggle {
        variable: variable.into(),
    }
}

fn pause(wiring: &Wiring) -> Tree {
    let mut opening = on_press(&wiring.menu_action, toggle(PAUSED));
    // While another menu shows, the key closes that.
    let others = [IN_OPTIONS, IN_SLOTS, IN_INVENTORY, SHOPPING];
    let is_off = |variable| RuleCondition {
        test: backlot_document::Test::Off,
        ..RuleCondition::on(variable)
    };
    opening.only_if = others.map(is_off).into();
    window("Pause menu", "Paused", PAUSED, 120.0)
        .with_rule(opening)
        .holding([
            button("Resume").on_click([set(PAUSED, false)]),
            button("Settings").on_click([Action::OpenSettings {}]),
            button("Quit").on_click([Action::Quit {}]),
        ])
}

/// For the pause menu, which gives way to the menu that it opens.
pub(super) fn opener(text: &str, variable: &str) -> Tree {
    let mut opener = button(text).on_click([set(PAUSED, false), set(variable, true)]);
    opener.entity.name = format!("Open {}", text.to_lowercase());
    opener
}

fn options(wiring: &Wiring) -> Tree {
    let volume = |text, sets| {
        control(
            text,
            Slider {
                sets,
                ..Slider::default()
            },
        )
    };
    let language = control(
        "Language",
        Dropdown {
            sets: DropdownOf::Language,
            ..Dropdown::default()
        },
    );
    let full_screen = control(
        "Full screen",
        Toggle {
            sets: ToggleOf::FullScreen,
            ..Toggle::default()
        },
    );
    let window = window("Options", "Options", IN_OPTIONS, 200.0)
        .holding([
            volume("Volume", SliderOf::Volume),
            volume("Music", SliderOf::Music),
            volume("Effects", SliderOf::Effects),
        ])
        .holding(wiring.has_languages.then_some(language))
        .holding([full_screen, button("More settings").on_click([Action::OpenSettings {}])]);
    closable(window, IN_OPTIONS, wiring)
}

fn save_slots(wiring: &Wiring) -> Tree {
    let row = |number: u8| {
        let slot = number.to_string();
        let name = format!("Slot {number}");
        // It closes first, so that the saved game does not begin with it open.
        let save = button("Save").on_click([set(IN_SLOTS, false), Action::Save { slot: slot.clone() }]);
        let load = button("Load")
            .shown_when(&format!("saved_{slot}"))
            .on_click([Action::Load { slot }]);
        // Save keeps its place as Load appears.
        let buttons = [load, save].map(|button| {
            let button = button.stretched(Repeat::No).fitting(Repeat::Both);
            button.changing(|widget: &mut Widget| widget.size.x = 50.0)
        });
        group(&name, Flow::Row).holding([label("Name", &name)]).holding(buttons)
    };
    closable(
        window("Save slots", "Saved games", IN_SLOTS, 200.0).holding([1, 2, 3].map(row)),
        IN_SLOTS,
        wiring,
    )
}

/// A button with an item's picture and its name.
fn item_row() -> Tree {
    let picture = ScreenImage {
        named_by: "{item.icon}".into(),
        ..ScreenImage::default()
    };
    let row = container("Item", Flow::Row, vec2(100.0, ROW_HEIGHT + 2.0)).stretched(Repeat::Across);
    row.with(styled(ImageStyle::Button))
        .with(Button::default())
        .changing(|widget: &mut Widget| widget.padding = vec2(5.0, 1.0))
        .holding([
            Tree::new("Icon", Vec2::splat(12.0)).with(picture),
            label("Name", "{item}"),
        ])
}

fn inventory(wiring: &Wiring) -> Tree {
    let list = List {
        variable: INVENTORY.into(),
        table: wiring.items.clone(),
    };
    let items = scrolling("Items", Flow::Grid, 73.0).changing(|grid: &mut Container| grid.columns = 2);
    let window =
        window("Inventory", "Inventory", IN_INVENTORY, 240.0).holding([items.with(list).holding([item_row()])]);
    closable(
        window.with_rule(on_press(&wiring.inventory_action, toggle(IN_INVENTORY))),
        IN_INVENTORY,
        wiring,
    )
}

fn shop(wiring: &Wiring) -> Tree {
    let add = |variable: &str, amount: &str| {
        let mut step = RuleAction::from(Action::AddToVariable {
            variable: variable.into(),
            amount: Variable::Count(1),
        });
        step.expressions = Expressions::default().with("amount", amount);
        step
    };
    let can_pay = RuleCondition {
        kind: ConditionKind::Expression,
        expression: Expression::new(&format!("{COINS} >= item.price")),
        ..RuleCondition::default()
    };
    let buying = Rule {
        only_if: vec![can_pay],
        then: vec![add(COINS, "-item.price"), add(INVENTORY, "item.name")],
        ..rule(Trigger::Clicked, [])
    };
    let price = label("Price", "{item.price}")
        .stretched(Repeat::No)
        .aligned(Anchor::Right);
    let price = price.changing(|widget: &mut Widget| widget.size.x = 30.0);
    let list = List {
        variable: String::new(),
        table: wiring.items.clone(),
    };
    let wares = scrolling("Wares", Flow::Column, 73.0)
        .with(list)
        .holding([item_row().with_rule(buying).holding([price])]);
    let purse = label("Purse", "You have {coins, plural, one {# coin} other {# coins}}");
    closable(
        window("Shop", "Shop", SHOPPING, 200.0).holding([purse, wares]),
        SHOPPING,
        wiring,
    )
}

/// It shows what rules say, and the speakers, portraits and choices of conversations.
pub(super) fn dialogue_box() -> Tree {
    let picture = ScreenImage {
        named_by: "{portrait}".into(),
        ..ScreenImage::default()
    };
    let portrait = Tree::new("Portrait", Vec2::splat(32.0))
        .with(picture)
        .shown_when("portrait");
    let speaker = label("Speaker", "{speaker}").shown_when("speaker");
    let speaker = speaker.changing(|text: &mut ScreenText| text.style = TextStyle::Heading);
    let words = label("Words", "{said}")
        .aligned(Anchor::TopLeft)
        .changing(|text: &mut ScreenText| {
            text.typewriter = 40.0;
            text.rich = true;
        });
    let mut choice = button("{item}")
        .aligned(Anchor::Left)
        .changing(|text: &mut ScreenText| text.rich = true);
    choice.entity.name = "Choice".into();
    let choices = group("Choices", Flow::Column)
        .with(List {
            variable: "choices".into(),
            table: None,
        })
        .shown_when("choices")
        .holding([choice.on_click([Action::Choose { choice: 0 }])]);
    let panel = container("Dialogue", Flow::Row, vec2(280.0, 44.0)).with(styled(ImageStyle::Panel));
    let panel = panel
        .stretched(Repeat::Across)
        .fitting(Repeat::Down)
        .changing(|widget: &mut Widget| {
            widget.anchor = Anchor::Bottom;
            widget.offset = vec2(20.0, -MARGIN);
            widget.padding = Vec2::splat(MARGIN);
            widget.pauses = true;
            widget.shown_when = "said".into();
        });
    let panel = panel.changing(|row: &mut Container| {
        row.gap = MARGIN;
        row.across = backlot_document::components::Across::Start;
    });
    panel.holding([
        portrait,
        group("Speech", Flow::Column).holding([speaker, words, choices]),
    ])
}

fn tabs() -> Tree {
    let names = ["First", "Second"];
    let tab = |name: &str| {
        button(name).with(Tab {
            value: name.to_lowercase(),
            ..Tab::default()
        })
    };
    let page = |name: &str| {
        let shown = Expressions::default().with("shown_when", &format!("tab == \"{}\"", name.to_lowercase()));
        let page =
            group(&format!("{name} page"), Flow::Column).changing(|widget: &mut Widget| widget.expressions = shown);
        page.holding([label("Text", &format!("{name} page"))])
    };
    group("Tabs", Flow::Column)
        .holding([group("Tab bar", Flow::Row).holding(names.map(tab))])
        .holding(names.map(page))
}

/// One that is no window is as wide as a container that it is put in.
pub(super) fn tree_of(part: MenuPart, wiring: &Wiring) -> Tree {
    let empty = |name, flow| {
        container(name, flow, vec2(100.0, ROW_HEIGHT))
            .stretched(Repeat::Across)
            .fitting(Repeat::Down)
    };
    match part {
        MenuPart::Column => empty("Column", Flow::Column),
        MenuPart::Row => empty("Row", Flow::Row),
        MenuPart::Grid => empty("Grid", Flow::Grid),
        MenuPart::List => {
            let mut row = button("{item}");
            row.entity.name = "Item".into();
            let list = List {
                variable: "items".into(),
                table: None,
            };
            scrolling("List", Flow::Column, 65.0).with(list).holding([row])
        }
        MenuPart::Slider => control("Slider", Slider::default()),
        MenuPart::Toggle => control("Toggle", Toggle::default()),
        MenuPart::Dropdown => control("Difficulty", Dropdown::default()),
        MenuPart::Tabs => tabs(),
        MenuPart::Pause => pause(wiring),
        MenuPart::Options => options(wiring),
        MenuPart::SaveSlots => save_slots(wiring),
        MenuPart::Inventory => inventory(wiring),
        MenuPart::Shop => shop(wiring),
    }
}
