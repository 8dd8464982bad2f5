//! The States panel: the state machine of the selected Mind, or else of the Timeline's Animator, as a graph that lights
//! up in a game.

mod details;
mod graph;

use super::register_panel;
use crate::context::{Cx, Page, Panel, PanelInfo};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::icons::{self, ICON_ADD};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, strip};
use backlot_document::components::Task;
use backlot_document::{Form, Layer, Machine, State, unique_name};
use backlot_model::Editor;
use backlot_model::edits::animation::{clips, machines};
use backlot_model::edits::components::minds;
use egui::{Ui, UiBuilder};

const DETAILS: f32 = 290.0;
const TASKS: [Task; 9] = [
    Task::Stand,
    Task::Wander,
    Task::Patrol,
    Task::Chase,
    Task::Search,
    Task::Flee,
    Task::GoHome,
    Task::JumpUp,
    Task::JumpForward,
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Chosen {
    #[default]
    Layer,
    State(usize),
    Transition(usize),
}

pub const ID: PanelId = PanelId::new("States");

#[derive(Default)]
pub struct States {
    layer: usize,
    chosen: Chosen,
    /// How far the graph has been dragged.
    pan: egui::Vec2,
}

register_panel!(States, 50);

impl Panel for States {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "States".into(),
            icon: icons::ICON_SCHEMA,
            place: Place::UnderViewport,
        }
    }

    fn help(&self, _: &Editor, _: Option<&dyn Page>) -> &'static str {
        "animation.md#states"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(old) = minds::mind_states(cx.editor).or(clips::machine(cx.editor).map(|(_, machine)| machine.clone()))
        else {
            let can = cx.editor.can("NewMachine");
            let advice = if can {
                "A state machine chooses among the clips, by what the character does."
            } else {
                "Select something that has clips, or a Mind, to see its states."
            };
            cx.invite(ui, advice, &["NewMachine"][..usize::from(can)]);
            return;
        };
        let mut machine = Machine::clone(&old);
        let all = ui.max_rect();
        let (left, right) = all.split_left_right_at_x(all.right() - DETAILS.min(all.width() / 2.0));
        let [mut left, mut right] = [left, right].map(|rect| ui.new_child(UiBuilder::new().max_rect(rect)));
        strip(&mut left, |ui| self.bar(ui, cx, &mut machine));
        if self.layer < machine.layers.len() {
            self.graph(&mut left, cx, &mut machine.layers[self.layer]);
            ui.painter()
                .vline(right.max_rect().left(), all.y_range(), (1.0, colors(ui).line));
            egui::ScrollArea::vertical()
                .id_salt("state")
                .auto_shrink(false)
                .min_scrolled_height(0.0)
                .show(&mut right, |ui| {
                    widgets::padded(ui, |ui| self.details(ui, cx, &mut machine))
                });
        }
        if machine != *old {
            cx.edit(move |editor| {
                if minds::selected_mind(editor).is_some() {
                    editor.attempt(|editor| minds::preview_mind_states(editor, machine));
                } else {
                    machines::preview_machine(editor, |edited| *edited = machine);
                }
            });
            cx.editing(ui, format!("Change the states of {}", old.name));
        }
        cx.hint([
            "Click a state or an arrow: edit it",
            "Drag from a state's dot to another: a transition",
            "Drag elsewhere: pan",
        ]);
    }
}

impl States {
    fn bar(&mut self, ui: &mut Ui, cx: &Cx, machine: &mut Machine) {
        let thinker = minds::selected_mind(cx.editor).map(|(thinker, _)| thinker);
        ui.spacing_mut().item_spacing.x = 2.0;
        self.layer = self.layer.min(machine.layers.len().saturating_sub(1));
        // A mind has one layer, with nothing to choose.
        let offered = if thinker.is_none() { &machine.layers[..] } else { &[] };
        for (index, layer) in offered.iter().enumerate() {
            if ui
                .add(egui::Button::selectable(index == self.layer, &layer.name))
                .on_hover_text("A layer plays over those to its left")
                .clicked()
            {
                self.layer = index;
                self.chosen = Chosen::Layer;
            }
        }
        if thinker.is_none() && ui.add(IconButton::new(ICON_ADD, "Add a layer")).clicked() {
            self.layer = machine.layers.len();
            self.chosen = Chosen::Layer;
            machine.layers.push(Layer {
                name: unique_name("Layer", |name| machine.layers.iter().any(|layer| layer.name == name)),
                ..Layer::default()
            });
        }
        let Some(layer) = machine.layers.get_mut(self.layer) else {
            return;
        };
        ui.add_space(theme::PAD);
        ui.menu_button("Add a state", |ui| {
            let clips = cx
                .editor
                .clips()
                .into_iter()
                .filter_map(|path| Some((Some(path), &*cx.editor.document().clip(path)?.name)));
            let of_clips = clips.chain([(None, "Nothing")]).map(|(clip, name)| State {
                name: name.into(),
                clip: clip.cloned(),
                ..State::default()
            });
            let of_tasks = TASKS.map(|task| State {
                name: Form::label(&format!("{task:?}")),
                task,
                ..State::default()
            });
            let offered = if thinker.is_some() {
                of_tasks.into()
            } else {
                of_clips.collect::<Vec<_>>()
            };
            for new in offered
                .into_iter()
                .filter(|state| widgets::menu_item(ui, &state.name, "", None, true).clicked())
            {
                let is_free = |place: &glam::Vec2| {
                    layer
                        .states
                        .iter()
                        .all(|state| (state.place - place).abs().cmpge(glam::vec2(130.0, 34.0)).any())
                };
                let place = (0..)
                    .map(|at| glam::vec2((at / 3) as f32 * 170.0 + 200.0, (at % 3) as f32 * 46.0))
                    .find(is_free)
                    .unwrap_or_default();
                self.chosen = Chosen::State(layer.states.len());
                layer.states.push(State {
                    name: unique_name(&new.name, |name| layer.state(name).is_some()),
                    place,
                    ..new
                });
            }
        });
        ui.spacing_mut().item_spacing.x = 12.0;
        let names: std::collections::BTreeSet<_> = layer
            .transitions
            .iter()
            .flat_map(|way| &way.when)
            .map(|test| &test.parameter)
            .collect();
        for ((play, root), name) in names
            .into_iter()
            .filter_map(|name| Some((cx.editor.playing().zip(thinker.or(cx.editor.animator()))?, name)))
        {
            ui.weak(format!(
                "{name} = {}",
                (play.runner.game().parameter(root.id, name) * 10.0).round() / 10.0 + 0.0
            ));
        }
    }
}
