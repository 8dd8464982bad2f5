//! The fields of the chosen state, transition or layer.

use super::{Chosen, States};
use crate::context::Cx;
use crate::theme;
use crate::theme::icons::{ICON_ARROW_UPWARD, ICON_CLOSE, ICON_DELETE, ICON_PLAY_ARROW, Icon};
use crate::widgets::{self, FormCx, IconButton, choice, from_right, number};
use backlot_document::{Condition, FieldKind, Form, Layer, Machine, State, Test, Transition, unique_name};
use backlot_model::edits::components::minds;
use egui::{Ui, vec2};
use std::sync::LazyLock;

static FORMS: LazyLock<[Form; 3]> =
    LazyLock::new(|| [Form::of::<Layer>(), Form::of::<State>(), Form::of::<Transition>()]);

fn button(ui: &mut Ui, icon: Icon, name: &str, enabled: bool) -> bool {
    ui.add_enabled(enabled, IconButton::new(icon, name)).clicked()
}

fn fields<T: serde::Serialize + serde::de::DeserializeOwned>(ui: &mut Ui, cx: &Cx, form: &Form, value: &mut T) {
    let is_idle = |field: &str| match minds::selected_mind(cx.editor) {
        Some(_) => !["task", "stride", "at_end"].contains(&field),
        None => ["task", "stride"].contains(&field),
    };
    if let Some((_, new)) = widgets::edit_struct(
        ui,
        FormCx::of(cx.editor.document()),
        &widgets::without(form, is_idle),
        value,
    ) {
        *value = new;
    }
}

impl States {
    pub(super) fn details(&mut self, ui: &mut Ui, cx: &Cx, machine: &mut Machine) {
        let count = machine.layers.len();
        let layer = &mut machine.layers[self.layer];
        match self.chosen {
            Chosen::State(at) if at < layer.states.len() => self.state(ui, cx, layer, at),
            Chosen::Transition(at) if at < layer.transitions.len() => self.transition(ui, cx, layer, at),
            _ if minds::selected_mind(cx.editor).is_some() => {
                widgets::dim(
                    ui,
                    "Each state gives the body a task. Click one, or an arrow, to change it. A ready mind then becomes your own.",
                );
            }
            _ => {
                let removed = from_right(ui, theme::ROW, |ui| {
                    let removed = button(ui, ICON_DELETE, "Remove the layer", count > 1);
                    if let Some(new) = widgets::name(ui, &layer.name, "Name of the layer") {
                        layer.name = new;
                    }
                    removed
                });
                fields(ui, cx, &FORMS[0], layer);
                mask(ui, cx, &mut layer.mask);
                if removed {
                    machine.layers.remove(self.layer);
                }
            }
        }
    }

    fn state(&mut self, ui: &mut Ui, cx: &Cx, layer: &mut Layer, at: usize) {
        let old = layer.states[at].name.clone();
        let (removed, first, name) = from_right(ui, theme::ROW, |ui| {
            (
                button(ui, ICON_DELETE, "Remove the state", true),
                button(ui, ICON_PLAY_ARROW, "Begin in this state", at > 0),
                ui.push_id(at, |ui| widgets::name(ui, &old, "Name of the state")).inner,
            )
        });
        fields(ui, cx, &FORMS[1], &mut layer.states[at]);
        if let Some(name) = name.map(|name| unique_name(&name, |name| layer.state(name).is_some())) {
            let ends = layer
                .transitions
                .iter_mut()
                .flat_map(|way| way.from.iter_mut().chain([&mut way.to]));
            for end in ends.chain([&mut layer.states[at].name]).filter(|end| **end == old) {
                end.clone_from(&name);
            }
        }
        if removed {
            let gone = layer.states.remove(at).name;
            layer
                .transitions
                .retain(|way| way.to != gone && way.from.as_ref() != Some(&gone));
            self.chosen = Chosen::Layer;
        } else if first {
            layer.states.swap(0, at);
            self.chosen = Chosen::State(0);
        }
    }

    fn transition(&mut self, ui: &mut Ui, cx: &Cx, layer: &mut Layer, at: usize) {
        let way = &mut layer.transitions[at];
        let (removed, sooner) = from_right(ui, theme::ROW, |ui| {
            let clicked = (
                button(ui, ICON_DELETE, "Remove the transition", true),
                button(ui, ICON_ARROW_UPWARD, "Try it sooner than the one before", at > 0),
            );
            let title = format!(
                "{}. {} › {}",
                at + 1,
                way.from.as_deref().unwrap_or("Any state"),
                way.to
            );
            widgets::paint_text(
                ui,
                ui.available_rect_before_wrap(),
                egui::Align2::LEFT_CENTER,
                &title,
                theme::bold(theme::TEXT),
                theme::colors(ui).text,
            );
            clicked
        });
        let mut indices = 1..;
        way.when.retain_mut(|test| {
            indices
                .next()
                .is_some_and(|index| ui.push_id(index, |ui| condition(ui, cx, test, index)).inner)
        });
        if ui.button("Add a condition").clicked() {
            way.at_end &= !way.when.is_empty();
            let (parameter, test) = if minds::selected_mind(cx.editor).is_some() {
                ("notices", Test::On)
            } else {
                ("speed", Test::Above)
            };
            way.when.push(Condition::new(parameter, test, 0.5));
        }
        fields(ui, cx, &FORMS[2], way);
        if removed {
            layer.transitions.remove(at);
            self.chosen = Chosen::Layer;
        } else if sooner {
            layer.transitions.swap(at - 1, at);
            self.chosen = Chosen::Transition(at - 1);
        }
    }
}

/// Returns whether it is to stay.
fn condition(ui: &mut Ui, cx: &Cx, edited: &mut Condition, index: u32) -> bool {
    let label = |test: Test| format!("is {test:?}").to_lowercase();
    from_right(ui, theme::ROW, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let removed = button(ui, ICON_CLOSE, &format!("Remove condition {index}"), true);
        if matches!(edited.test, Test::Equal | Test::Above | Test::Below) {
            number(&mut edited.value, &format!("Value {index}"), -1e7..=1e7, 0.1).show(ui, 46.0);
        }
        let tests = || {
            [Test::On, Test::Off, Test::Equal, Test::Above, Test::Below]
                .map(|test| (test, label(test)))
                .into()
        };
        if let Some(new) = ui
            .allocate_ui(vec2(88.0, theme::ROW), |ui| {
                choice(ui, &format!("Test {index}"), &label(edited.test), tests)
            })
            .inner
        {
            edited.test = new;
        }
        if let Some(name) = choice(ui, &format!("Parameter {index}"), &edited.parameter, || {
            cx.editor
                .document()
                .names(&FieldKind::Parameter)
                .into_iter()
                .map(|name| (name.clone(), name))
                .collect()
        }) {
            edited.parameter = name;
        }
        !removed
    })
}

fn mask(ui: &mut Ui, cx: &Cx, mask: &mut Vec<String>) {
    let figure = || {
        cx.editor
            .scene()
            .zip(cx.editor.animator())
            .into_iter()
            .flat_map(|(scene, root)| scene.figure(root.id).skip(1))
    };
    widgets::row(
        ui,
        "Moves",
        "The bones that this layer moves, each with all under it.",
        |ui| {
            ui.vertical(|ui| {
                mask.retain(|name| {
                    !from_right(ui, theme::ROW, |ui| {
                        (
                            button(ui, ICON_CLOSE, &format!("Leave out {name}"), true),
                            ui.label(name),
                        )
                            .0
                    })
                });
                let options = || {
                    figure()
                        .map(|entity| (entity.track_name().to_owned(), entity.name.clone()))
                        .filter(|(name, _)| !mask.contains(name))
                        .collect()
                };
                let chosen = choice(
                    ui,
                    "Bone mask",
                    if mask.is_empty() { "Everything" } else { "Add…" },
                    options,
                );
                mask.extend(chosen);
            })
        },
    );
}
