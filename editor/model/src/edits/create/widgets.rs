//! The boxes that the ready-made parts of the screen UI consist of, for a screen 180 pixels high.

use super::boxes::styled;
use backlot_document::components::{
    Action, ActionKind, Anchor, Button, ImageStyle, Repeat, Rule, RuleCondition, Rules, ScreenImage, ScreenText,
    TextStyle, Trigger, Widget,
};
use backlot_document::{Color, Entity, Id};
use glam::{Vec2, vec2};

pub(super) const PANEL: Color = Color([0x22, 0x1c, 0x30, 0xe6]);

/// The size of a line of text.
pub(super) const LINE: Vec2 = vec2(100.0, 10.0);

pub(super) fn at(anchor: Anchor, offset: Vec2, size: Vec2) -> Widget {
    Widget {
        anchor,
        offset,
        size,
        ..Widget::default()
    }
}

pub(super) fn centred(text: &str, size: f32) -> ScreenText {
    ScreenText {
        text: text.into(),
        align: Anchor::Middle,
        size,
        style: TextStyle::Body,
        ..ScreenText::default()
    }
}

pub(super) fn plain(color: Color) -> ScreenImage {
    ScreenImage {
        color,
        ..ScreenImage::default()
    }
}

pub(super) fn button(entity: Entity, text: &str, offset: Vec2, on_click: Action) -> Entity {
    let rule = Rule {
        when: Trigger::Clicked,
        then: vec![on_click.into()],
        ..Rule::default()
    };
    entity
        .with(at(Anchor::Middle, offset, vec2(90.0, 18.0)))
        .with(styled(ImageStyle::Button))
        .with(centred(text, 8.0))
        .with(Button::default())
        .with(Rules { rules: vec![rule] })
}

pub(super) fn text_field(entity: Entity, label: &str, offset: Vec2) -> Entity {
    let variable = label.to_lowercase();
    let text = ScreenText {
        align: Anchor::Left,
        ..centred(&format!(" {label}: {{{variable}}}"), 8.0)
    };
    let button = Button {
        types_into: variable,

        ..Button::default()
    };
    entity
        .with(at(Anchor::Middle, offset, vec2(200.0, 16.0)))
        .with(styled(ImageStyle::Field))
        .with(text)
        .with(button)
}

fn under(parent: Id, mut entity: Entity) -> Entity {
    entity.parent = Some(parent);
    entity
}

fn start_playing() -> Action {
    Action::SetVariable {
        variable: "playing".into(),
        amount: backlot_document::Variable::Count(1),
    }
}

/// The lobby's menu goes away once the game is under way, here or online.
fn lobby_rules() -> Rules {
    let rule = |when, variable: &str, action: Action| Rule {
        when,
        variable: variable.into(),
        then: vec![action.into()],
        ..Rule::default()
    };
    let is_playing = RuleCondition::on("playing");
    let rules = vec![
        rule(Trigger::VariableChanged, "online", start_playing()),
        rule(Trigger::VariableChanged, "playing", Action::of_kind(ActionKind::Hide)),
        Rule {
            only_if: vec![is_playing],
            ..rule(Trigger::Start, "", Action::of_kind(ActionKind::Hide))
        },
    ];
    Rules { rules }
}

pub(super) fn lobby(root: Entity, ids: [Id; 9]) -> Vec<Entity> {
    let [panel, corner, play, address, code, host, join, status, leave] = ids;
    let with_code = |kind| {
        let mut action = Action::of_kind(kind);
        if let Action::Host { code, .. } | Action::Join { code, .. } = &mut action {
            *code = "{code}".into();
        }
        action
    };
    let in_panel = [
        button(
            Entity::new(play, "Play here"),
            "Play here",
            vec2(0.0, -46.0),
            start_playing(),
        ),
        text_field(Entity::new(address, "Address"), "Address", vec2(0.0, -18.0)),
        text_field(Entity::new(code, "Join code"), "Code", vec2(0.0, 2.0)),
        button(
            Entity::new(host, "Host"),
            "Host",
            vec2(-55.0, 24.0),
            with_code(ActionKind::Host),
        ),
        button(
            Entity::new(join, "Join"),
            "Join",
            vec2(55.0, 24.0),
            with_code(ActionKind::Join),
        ),
        Entity::new(status, "Status")
            .with(at(Anchor::Middle, vec2(0.0, 48.0), vec2(230.0, 24.0)))
            .with(centred("{network}", 8.0)),
    ];
    let line = Widget {
        shown_when: "online".into(),
        ..at(Anchor::BottomRight, vec2(-52.0, -2.0), vec2(220.0, 12.0))
    };
    let leave = button(
        Entity::new(leave, "Leave"),
        "Leave",
        Vec2::ZERO,
        Action::of_kind(ActionKind::Leave),
    )
    .with(at(Anchor::Right, vec2(50.0, 0.0), vec2(46.0, 12.0)))
    .with(Button {
        by_keys: false,
        ..Button::default()
    });
    let mut all = vec![
        root.with(Widget {
            stretch: Repeat::Both,
            ..at(Anchor::TopLeft, Vec2::ZERO, vec2(320.0, 180.0))
        }),
        Entity::new(panel, "Menu")
            .with(Widget {
                pauses: true,
                ..at(Anchor::Middle, Vec2::ZERO, vec2(240.0, 130.0))
            })
            .with(styled(ImageStyle::Panel))
            .with(lobby_rules()),
        Entity::new(corner, "While online").with(line).with(ScreenText {
            align: Anchor::Right,
            ..centred("{network}", 8.0)
        }),
        under(corner, leave),
    ];
    all.extend(in_panel.map(|part| under(panel, part)));
    all
}

/// A win screen or a lose screen. `title` is the name of its message's entity.
pub(super) fn end_screen(root: Entity, ids: [Id; 2], shown_when: &str, title: &str, message: &str) -> Vec<Entity> {
    let panel = Widget {
        shown_when: shown_when.into(),
        pauses: true,
        ..at(Anchor::Middle, Vec2::ZERO, vec2(170.0, 80.0))
    };
    let title = Entity::new(ids[0], title)
        .with(at(Anchor::Middle, vec2(0.0, -16.0), vec2(160.0, 24.0)))
        .with(centred(message, 16.0));
    let again = button(
        Entity::new(ids[1], "Play again"),
        "Play again",
        vec2(0.0, 18.0),
        Action::of_kind(ActionKind::NewGame),
    );
    vec![root.with(panel).with(styled(ImageStyle::Panel)), title, again]
}
