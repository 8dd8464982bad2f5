//! Trees of boxes in the theme's look, which the ready menus are put together from. They are for a screen 180 pixels high.

use crate::editor::Editor;
use backlot_document::components::{
    Action, Anchor, Button, Container, Flow, ImageStyle, Repeat, Rule, RuleAction, Rules, ScreenImage, ScreenText,
    TextStyle, Trigger, Widget,
};
use backlot_document::{ComponentType, Entity, Id, Variable};
use glam::{Vec2, vec2};

pub(super) const ROW_HEIGHT: f32 = 14.0;

/// A box with those in it. Each gets its id as the tree is made into entities.
pub(super) struct Tree {
    pub entity: Entity,
    children: Vec<Self>,
}

impl Tree {
    pub(super) fn new(name: &str, size: Vec2) -> Self {
        Self {
            entity: Entity::new(Id::of(name), name).with(Widget {
                size,
                ..Widget::default()
            }),
            children: Vec::new(),
        }
    }

    pub(super) fn with(mut self, component: impl ComponentType) -> Self {
        self.entity.set(component);
        self
    }

    /// Changes a component that it has.
    pub(super) fn changing<T: ComponentType + Clone>(mut self, change: impl FnOnce(&mut T)) -> Self {
        if let Some(mut component) = self.entity.get::<T>().cloned() {
            change(&mut component);
            self.entity.set(component);
        }
        self
    }

    pub(super) fn stretched(self, stretch: Repeat) -> Self {
        self.changing(|widget: &mut Widget| widget.stretch = stretch)
    }

    pub(super) fn fitting(self, fits: Repeat) -> Self {
        self.changing(|widget: &mut Widget| widget.fits = fits)
    }

    pub(super) fn shown_when(self, variable: &str) -> Self {
        self.changing(|widget: &mut Widget| widget.shown_when = variable.into())
    }

    pub(super) fn aligned(self, align: Anchor) -> Self {
        self.changing(|text: &mut ScreenText| text.align = align)
    }

    pub(super) fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub(super) fn with_rule(self, rule: Rule) -> Self {
        let mut rules = self
            .entity
            .get::<Rules>()
            .cloned()
            .unwrap_or(Rules { rules: Vec::new() });
        rules.rules.push(rule);
        self.with(rules)
    }

    pub(super) fn on_click(self, actions: impl IntoIterator<Item = Action>) -> Self {
        self.with_rule(rule(Trigger::Clicked, actions))
    }

    /// Each comes before those in it.
    pub(super) fn into_entities(mut self, editor: &Editor, parent: Option<Id>) -> Vec<Entity> {
        let id = editor.fresh_id();
        self.entity.id = id;
        self.entity.parent = parent;
        let inner = self
            .children
            .into_iter()
            .flat_map(|child| child.into_entities(editor, Some(id)));
        std::iter::once(self.entity).chain(inner).collect()
    }
}

pub(super) fn rule(when: Trigger, actions: impl IntoIterator<Item = Action>) -> Rule {
    Rule {
        when,
        then: actions.into_iter().map(RuleAction::from).collect(),
        ..Rule::default()
    }
}

pub(super) fn set(variable: &str, is_on: bool) -> Action {
    Action::SetVariable {
        variable: variable.into(),
        amount: Variable::Count(is_on.into()),
    }
}

pub(super) fn styled(style: ImageStyle) -> ScreenImage {
    ScreenImage {
        style,
        ..ScreenImage::default()
    }
}

/// As wide as what it is in, and as high as its words.
pub(super) fn label(name: &str, text: &str) -> Tree {
    let text = ScreenText {
        text: text.into(),
        style: TextStyle::Body,
        align: Anchor::Left,
        ..ScreenText::default()
    };
    Tree::new(name, vec2(100.0, 10.0))
        .with(text)
        .stretched(Repeat::Across)
        .fitting(Repeat::Down)
}

pub(super) fn heading(text: &str) -> Tree {
    let heading = label("Heading", text).aligned(Anchor::Middle);
    heading.changing(|text: &mut ScreenText| text.style = TextStyle::Heading)
}

pub(super) fn button(text: &str) -> Tree {
    let look = label(text, text)
        .aligned(Anchor::Middle)
        .with(styled(ImageStyle::Button));
    look.with(Button::default()).changing(|widget: &mut Widget| {
        widget.size.y = ROW_HEIGHT;
        widget.padding = vec2(5.0, 2.0);
    })
}

/// A button with its label at one side, and a slider's track or the like at the other.
pub(super) fn control(text: &str, kind: impl ComponentType) -> Tree {
    button(text).aligned(Anchor::Left).fitting(Repeat::No).with(kind)
}

pub(super) fn container(name: &str, flow: Flow, size: Vec2) -> Tree {
    Tree::new(name, size).with(Container {
        flow,
        gap: 3.0,
        ..Container::default()
    })
}

/// As wide as what it is in, and as high as what is in it.
pub(super) fn group(name: &str, flow: Flow) -> Tree {
    container(name, flow, vec2(100.0, 0.0))
        .stretched(Repeat::Across)
        .fitting(Repeat::Down)
}

pub(super) fn scrolling(name: &str, flow: Flow, height: f32) -> Tree {
    let tree = container(name, flow, vec2(100.0, height)).stretched(Repeat::Across);
    tree.changing(|container: &mut Container| container.scrolls = true)
}

/// A panel in the middle of the screen, which pauses the game while a variable is on.
pub(super) fn window(name: &str, title: &str, variable: &str, width: f32) -> Tree {
    let panel = container(name, Flow::Column, vec2(width, 20.0)).with(styled(ImageStyle::Panel));
    let panel = panel.changing(|widget: &mut Widget| {
        widget.anchor = Anchor::Middle;
        widget.padding = Vec2::splat(7.0);
        widget.pauses = true;
        widget.modal = true;
    });
    panel
        .fitting(Repeat::Down)
        .shown_when(variable)
        .holding([heading(title)])
}
