//! The Add menu's ready-made parts of the screen UI.

use super::placement::last_order;
use crate::Editor;
use crate::screen::MARGIN;
use backlot_document::components::{
    Anchor, Bar, Button, Camera, Camera3d, CameraView, Deed, DeedKind, Health, Pickup, Reaction, Repeat, Rules,
    ScreenImage, ScreenText, TouchButton, TouchStick, Trigger, Widget,
};
use backlot_document::{Color, Condition, Entity, Form, Order};
use glam::{Vec2, vec2};

const PANEL: Color = Color([0x22, 0x1c, 0x30, 0xe6]);
const FIELD: Color = Color([0x10, 0x0c, 0x18, 0xff]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScreenPart {
    Text,
    Counter,
    HealthBar,
    Panel,
    Button,
    TextField,
    /// A panel from which to play at one machine, to host or to join.
    Lobby,
    Dialogue,
    WinScreen,
    CameraView,
    TouchStick,
    TouchButton,
}

fn at(anchor: Anchor, offset: Vec2, size: Vec2) -> Widget {
    Widget {
        anchor,
        offset,
        size,
        ..Widget::default()
    }
}

impl Editor {
    /// The part first, and then what is in it.
    pub(super) fn screen_part(&mut self, part: ScreenPart, shown_when: &str) -> Vec<Entity> {
        let [id, second, third, more @ ..] = [(); 10].map(|()| self.ids.fresh());
        let entities = || self.scene().into_iter().flat_map(|scene| scene.descendants(None));
        let centred = |text: &str, size| ScreenText {
            text: text.into(),
            align: Anchor::Middle,
            size,
            ..ScreenText::default()
        };
        let plain = |color| ScreenImage {
            color,
            ..ScreenImage::default()
        };
        let only = |kind| Deed {
            kind,
            ..Deed::default()
        };
        let button = |entity: Entity, text: &str, offset, deed| {
            let rule = Reaction {
                when: Trigger::Clicked,
                then: vec![deed],
                ..Reaction::default()
            };
            let look = entity
                .with(at(Anchor::Middle, offset, vec2(90.0, 18.0)))
                .with(plain(Color([0x4a, 0x55, 0x8c, 0xff])));
            look.with(centred(text, 8.0))
                .with(Button::default())
                .with(Rules { rules: vec![rule] })
        };
        let field = |entity: Entity, label: &str, offset| {
            let variable = label.to_lowercase();
            let text = ScreenText {
                align: Anchor::Left,
                ..centred(&format!(" {label}: {{{variable}}}"), 8.0)
            };
            let look = entity
                .with(at(Anchor::Middle, offset, vec2(200.0, 16.0)))
                .with(plain(FIELD))
                .with(text);
            look.with(Button {
                types_into: variable,
                hover: Color([0x40, 0x38, 0x58, 0xff]),
                ..Button::default()
            })
        };
        let (new, line) = (Entity::new(id, Form::label(&format!("{part:?}"))), vec2(100.0, 10.0));
        let mut all = match part {
            ScreenPart::Text => {
                vec![
                    new.with(at(Anchor::Top, Vec2::Y * MARGIN, vec2(160.0, 20.0)))
                        .with(centred("Text", 8.0)),
                ]
            }
            ScreenPart::Counter => {
                let name = entities()
                    .find_map(|entity| entity.get::<Pickup>())
                    .map_or("coins", |pickup| &pickup.variable);
                let text = ScreenText {
                    text: format!("{}: {{{name}}}", Form::label(name)),
                    ..ScreenText::default()
                };
                vec![new.with(at(Anchor::TopLeft, Vec2::splat(MARGIN), line)).with(text)]
            }
            ScreenPart::HealthBar => {
                let health = entities()
                    .filter_map(|entity| entity.get::<Health>())
                    .find(|health| !health.variable.is_empty());
                let bar = health.map_or(Bar::default(), |health| Bar {
                    variable: health.variable.clone(),
                    full: health.full as f32,
                    ..Bar::default()
                });
                vec![
                    new.with(at(Anchor::TopRight, vec2(-MARGIN, MARGIN), vec2(60.0, 8.0)))
                        .with(bar),
                ]
            }
            ScreenPart::Panel => vec![
                new.with(at(Anchor::Middle, Vec2::ZERO, vec2(160.0, 100.0)))
                    .with(plain(PANEL)),
            ],
            ScreenPart::Button => vec![button(new, "Button", Vec2::ZERO, only(DeedKind::ChangeScene))],
            ScreenPart::TextField => vec![field(new, "Name", Vec2::ZERO)],
            ScreenPart::Lobby => {
                let (panel, corner) = (second, third);
                let rule = |when, variable: &str, deed| Reaction {
                    when,
                    variable: variable.into(),
                    then: vec![deed],
                    ..Reaction::default()
                };
                let hide = Deed {
                    kind: DeedKind::Hide,
                    ..Deed::default()
                };
                let begin = Deed {
                    kind: DeedKind::SetVariable,
                    variable: "playing".into(),
                    ..Deed::default()
                };
                let again = vec![Condition {
                    parameter: "playing".into(),
                    ..Condition::default()
                }];
                let rules = vec![
                    rule(Trigger::VariableChanged, "online", begin.clone()),
                    rule(Trigger::VariableChanged, "playing", hide.clone()),
                    Reaction {
                        only_if: again,
                        ..rule(Trigger::Start, "", hide)
                    },
                ];
                let ask = |kind| Deed {
                    kind,
                    code: "{code}".into(),
                    ..Deed::default()
                };
                let [play, address, code, host, join, status, leave] = more;
                let in_panel = [
                    button(Entity::new(play, "Play here"), "Play here", vec2(0.0, -46.0), begin),
                    field(Entity::new(address, "Address"), "Address", vec2(0.0, -18.0)),
                    field(Entity::new(code, "Join code"), "Code", vec2(0.0, 2.0)),
                    button(
                        Entity::new(host, "Host"),
                        "Host",
                        vec2(-55.0, 24.0),
                        ask(DeedKind::Host),
                    ),
                    button(Entity::new(join, "Join"), "Join", vec2(55.0, 24.0), ask(DeedKind::Join)),
                    Entity::new(status, "Status")
                        .with(at(Anchor::Middle, vec2(0.0, 48.0), vec2(230.0, 24.0)))
                        .with(centred("{network}", 8.0)),
                ];
                let line = Widget {
                    shown_when: "online".into(),
                    ..at(Anchor::BottomRight, vec2(-52.0, -2.0), vec2(220.0, 12.0))
                };
                let leave = button(Entity::new(leave, "Leave"), "Leave", Vec2::ZERO, only(DeedKind::Leave))
                    .with(at(Anchor::Right, vec2(50.0, 0.0), vec2(46.0, 12.0)))
                    .with(Button {
                        by_keys: false,
                        ..Button::default()
                    });
                let under = |parent, mut entity: Entity| {
                    entity.parent = Some(parent);
                    entity
                };
                let outer = [
                    new.with(Widget {
                        stretch: Repeat::Both,
                        ..at(Anchor::TopLeft, Vec2::ZERO, vec2(320.0, 180.0))
                    }),
                    Entity::new(panel, "Menu")
                        .with(Widget {
                            pauses: true,
                            ..at(Anchor::Middle, Vec2::ZERO, vec2(240.0, 130.0))
                        })
                        .with(plain(PANEL))
                        .with(Rules { rules }),
                    Entity::new(corner, "While online").with(line).with(ScreenText {
                        align: Anchor::Right,
                        ..centred("{network}", 8.0)
                    }),
                    under(corner, leave),
                ];
                outer
                    .into_iter()
                    .chain(in_panel.map(|part| under(panel, part)))
                    .collect()
            }
            ScreenPart::Dialogue => {
                let panel = Widget {
                    stretch: Repeat::Across,
                    shown_when: "said".into(),
                    pauses: true,
                    ..at(Anchor::Bottom, vec2(20.0, -MARGIN), vec2(280.0, 44.0))
                };
                let words = Entity::new(second, "Words").with(Widget {
                    stretch: Repeat::Both,
                    ..at(Anchor::TopLeft, Vec2::splat(MARGIN), line)
                });
                vec![
                    new.with(panel).with(plain(PANEL)),
                    words.with(ScreenText {
                        text: "{said}".into(),
                        typewriter: 40.0,
                        ..ScreenText::default()
                    }),
                ]
            }
            ScreenPart::WinScreen => {
                let panel = Widget {
                    shown_when: shown_when.into(),
                    pauses: true,
                    ..at(Anchor::Middle, Vec2::ZERO, vec2(170.0, 80.0))
                };
                let title = Entity::new(second, "Win message")
                    .with(at(Anchor::Middle, vec2(0.0, -16.0), vec2(160.0, 24.0)))
                    .with(centred("You win!", 16.0));
                vec![
                    new.with(panel).with(plain(PANEL)),
                    title,
                    button(
                        Entity::new(third, "Play again"),
                        "Play again",
                        vec2(0.0, 18.0),
                        only(DeedKind::NewGame),
                    ),
                ]
            }
            ScreenPart::TouchStick => {
                vec![
                    new.with(at(Anchor::BottomLeft, vec2(12.0, -12.0), Vec2::splat(60.0)))
                        .with(TouchStick::default()),
                ]
            }
            ScreenPart::TouchButton => {
                // The first action of the scene that has no button yet.
                let is_action = |kind: &backlot_document::FieldKind| *kind == backlot_document::FieldKind::Action;
                let heard =
                    Vec::from_iter(entities().flat_map(|entity| entity.words(self.document().registry(), is_action)));
                let is_free = |name: &String| {
                    entities()
                        .filter_map(|entity| entity.get::<TouchButton>())
                        .all(|button| button.action != *name)
                };
                let actions = self
                    .document()
                    .settings()
                    .actions
                    .iter()
                    .filter(|action| action.negative.is_none())
                    .map(|action| &action.name);
                let action = actions
                    .filter(|name| is_free(name))
                    .min_by_key(|name| !heard.contains(name))
                    .cloned()
                    .unwrap_or_default();
                let look = new.with(at(Anchor::BottomRight, Vec2::splat(-12.0), Vec2::splat(44.0)));
                vec![look.with(centred(&Form::label(&action), 6.0)).with(TouchButton {
                    action,
                    ..TouchButton::default()
                })]
            }
            ScreenPart::CameraView => {
                let camera = entities()
                    .filter(|entity| entity.has::<Camera>() || entity.has::<Camera3d>())
                    .last()
                    .map(|entity| entity.id);
                vec![
                    new.with(at(Anchor::BottomRight, Vec2::splat(-MARGIN), vec2(80.0, 45.0)))
                        .with(CameraView { camera }),
                ]
            }
        };
        let (scale, mut order) = (self.document().settings().ui_height / 180.0, None);
        for (index, entity) in all.iter_mut().enumerate() {
            entity.get::<Widget>().cloned().into_iter().for_each(|widget| {
                entity.set(Widget {
                    offset: widget.offset * scale,
                    size: widget.size * scale,
                    ..widget
                })
            });
            entity.get::<ScreenText>().cloned().into_iter().for_each(|text| {
                entity.set(ScreenText {
                    size: text.size * scale,
                    ..text
                })
            });
            (entity.parent, entity.order) = (
                entity.parent.or((index > 0).then_some(id)),
                Order::after(order.as_ref()),
            );
            order = Some(entity.order.clone());
        }
        all
    }

    /// It goes into the selected panel, or that of the selected part, and under the last of its kind there.
    pub(super) fn add_screen_part(&mut self, part: ScreenPart) {
        // The first goal has brought one along.
        let announces =
            |entity: &&std::sync::Arc<Entity>| entity.get::<Widget>().is_some_and(|widget| widget.shown_when == "won");
        if let Some(id) = self
            .scene()
            .filter(|_| part == ScreenPart::WinScreen)
            .and_then(|scene| Some(scene.entities().find(announces)?.id))
        {
            self.notice = Some("The scene has a win screen already".into());
            return self.select([id]);
        }
        let mut all = self.screen_part(part, "won");
        let (Some(scene), mut entity) = (self.scene(), all.remove(0)) else {
            return;
        };
        let is_panel = |entity: &&std::sync::Arc<Entity>| {
            entity.has::<Widget>()
                && !entity.has::<Button>()
                && !entity.has::<ScreenText>()
                && !entity.has::<Bar>()
                && !entity.has::<CameraView>()
                && !entity.has::<TouchStick>()
        };
        let nests = matches!(part, ScreenPart::Text | ScreenPart::Button | ScreenPart::TextField);
        let panel = self
            .sole_selected()
            .filter(|_| nests)
            .and_then(|selected| scene.lineage(selected.id).find(is_panel))
            .filter(|panel| panel.part.is_none())
            .map(|panel| panel.id);
        let (id, mut widget) = (entity.id, entity.get::<Widget>().cloned().unwrap_or_default());
        let others = Vec::from_iter(
            scene
                .children(panel.or(self.home()))
                .filter_map(|other| other.get::<Widget>()),
        );
        while all.is_empty()
            && widget.size.y > 0.0
            && others
                .iter()
                .any(|other| (other.anchor, other.offset, other.size) == (widget.anchor, widget.offset, widget.size))
        {
            widget.offset.y += (widget.size.y + 4.0) * if widget.anchor.share().y == 1.0 { -1.0 } else { 1.0 };
        }
        entity.set(widget);
        entity.name = self.free_entity_name(&entity.name);
        match panel {
            Some(_) => (entity.parent, entity.order) = (panel, last_order(scene, panel)),
            None => entity = self.at_home(entity),
        }
        if part == ScreenPart::HealthBar {
            all.extend(self.characters_given_health());
        }
        self.apply(
            format!("Add {}", entity.name),
            self.put([entity].into_iter().chain(all)),
        );
        self.select([id]);
    }
}
