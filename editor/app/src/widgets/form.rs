//! Rows generated from a form: a widget for each kind of field.

use super::{IconButton, checkbox, choice, from_right, named, number, records, row_of, text};
use crate::icons::{ICON_ADD, ICON_CLOSE, ICON_COLORIZE, ICON_UNDO};
use crate::theme::{self, colors};
use backlot_document::{Animation, AssetPath, Color, Document, Field, FieldKind, Form, Id, Image, Model, Range, Scene};
use backlot_model::KeyMark;
use egui::{Color32, Response, Role, Sense, Ui, vec2};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::cell::RefCell;

/// Makes a field's new value from its old one, so that each of several entities keeps what the edit does not touch.
pub type Rewrite = Box<dyn Fn(&Value) -> Value>;

/// The name of a field, and the JSON pointer to a value within it.
type Slot = (String, String);

type Marks<'a> = dyn Fn(&str) -> Option<KeyMark> + 'a;

/// What differs from a prefab in the component that a form shows.
#[derive(Clone, Copy)]
pub struct Overridden<'a> {
    /// Each place is a field's name, and then the steps within that.
    pub places: &'a [Vec<String>],
    /// The steps that lead to the form, if it is that of a card.
    pub at: &'a [String],
    /// Where a request goes to revert a place, or with `true` to apply it.
    pub settled: &'a RefCell<Option<(Vec<String>, bool)>>,
}

impl Overridden<'_> {
    /// The place that these steps lead to from the form, if that differs from the prefab.
    pub(super) fn place(&self, steps: &[&str]) -> Option<Vec<String>> {
        let place: Vec<String> = self
            .at
            .iter()
            .cloned()
            .chain(steps.iter().map(|step| (*step).to_owned()))
            .collect();
        self.places.contains(&place).then_some(place)
    }

    /// Shows the mark of a place, with its menu, on the row at `corner`.
    pub(super) fn mark(&self, ui: &Ui, (corner, column): (egui::Pos2, f32), label: &str, place: Vec<String>) {
        if let Some(apply) = override_mark(ui, corner, column, label) {
            self.settled.replace(Some((place, apply)));
        }
    }
}

/// Where the lists that references are picked from come from.
#[derive(Clone, Copy)]
pub struct FormCx<'a> {
    pub document: &'a Document,
    pub scene: Option<&'a Scene>,
    /// The image whose clips are offered.
    pub image: Option<&'a Image>,
    /// The clip whose ranges are offered.
    pub clip: Option<&'a Animation>,
    /// What each field's diamond shows, and where the name of one that is clicked goes.
    pub keys: Option<(&'a Marks<'a>, &'a RefCell<Option<String>>)>,
    /// How brightly each card of a list is lit, from 0 to 1.
    pub glow: Option<&'a dyn Fn(usize) -> f32>,
    /// How many cards the form is in.
    pub depth: usize,
    /// The model whose parts are offered.
    pub model: Option<&'a Model>,
    pub overridden: Option<Overridden<'a>>,
    /// Where a request goes to pick an entity in the viewport, for a field or an item of it.
    pub wanted: Option<&'a RefCell<Option<Slot>>>,
}

impl<'a> FormCx<'a> {
    /// For a form that belongs to no entity.
    pub fn of(document: &'a Document) -> Self {
        Self {
            document,
            scene: None,
            image: None,
            clip: None,
            keys: None,
            glow: None,
            depth: 0,
            model: None,
            overridden: None,
            wanted: None,
        }
    }
}

/// Shows the fields of one or more values of the same form. Returns the field that was edited.
pub fn form<'a>(ui: &mut Ui, cx: FormCx, form: &'a Form, values: &[Value]) -> Option<(&'a Field, Rewrite)> {
    let clip = values
        .first()
        .and_then(|value| cx.document.clip(&value["clip"].as_str()?.to_owned().try_into().ok()?));
    let (cx, mut edit) = (
        FormCx {
            clip: clip.map(|clip| &**clip),
            ..cx
        },
        None,
    );
    for field in form
        .fields
        .iter()
        .filter(|field| values.iter().any(|value| field.applies(value)))
    {
        let held: Vec<&Value> = values.iter().map(|value| &value[&field.name]).collect();
        if let FieldKind::Record(record) = field.kind.item() {
            edit = records::cards(ui, cx, field, record, held[0])
                .map(|rewrite| (field, rewrite))
                .or(edit);
            continue;
        }
        let (corner, column) = (ui.cursor().min, if cx.depth > 0 { 76.0 } else { theme::LABEL_COLUMN });
        edit = row_of(ui, column, &field.label, &field.doc, |ui| {
            widget(ui, cx, field, None, &held)
        })
        .map(|rewrite| (field, rewrite))
        .or(edit);
        if let Some((mark, clicked)) = cx
            .keys
            .and_then(|(marks, clicked)| Some((marks(&field.name)?, clicked)))
            && diamond(ui, corner, &field.label, mark)
        {
            clicked.replace(Some(field.name.clone()));
        }
        if let Some(overridden) = cx.overridden
            && let Some(place) = overridden.place(&[&field.name])
        {
            // The label of a card's row has no diamond after it.
            overridden.mark(
                ui,
                (corner, if cx.depth > 0 { column + 13.0 } else { column }),
                &field.label,
                place,
            );
        }
    }
    edit
}

/// A form without the fields that would do nothing where it is shown.
pub fn without(form: &Form, is_idle: impl Fn(&str) -> bool) -> std::borrow::Cow<'_, Form> {
    let mut form = std::borrow::Cow::Borrowed(form);
    if form.fields.iter().any(|field| is_idle(&field.name)) {
        form.to_mut().fields.retain(|field| !is_idle(&field.name));
    }
    form
}

/// At the end of the label of the row at `corner`. Returns whether it was clicked.
fn diamond(ui: &Ui, corner: egui::Pos2, label: &str, mark: KeyMark) -> bool {
    let (at, name) = (
        egui::Rect::from_min_size(corner + vec2(theme::LABEL_COLUMN - 11.0, 0.0), vec2(16.0, theme::ROW)),
        format!("Key {label}"),
    );
    let (button, colors) = (
        named(
            ui.interact(at, ui.scope_id().with(&name), Sense::click()),
            Role::Button,
            &name,
        ),
        colors(ui),
    );
    let (fill, edge, tip) = match mark {
        KeyMark::Plain => (
            colors.panel,
            if button.hovered() {
                colors.text
            } else {
                colors.dim.gamma_multiply(0.55)
            },
            "Animate this: set a key at the Timeline's playhead",
        ),
        KeyMark::Tracked => (
            colors.panel,
            colors.accent_text,
            "This is animated. Set a key at the playhead",
        ),
        KeyMark::Keyed => (colors.accent, colors.accent_text, "Remove the key at the playhead"),
    };
    ui.painter().rect_filled(at, 0, colors.panel);
    let corners = [(0.0, -4.5), (4.5, 0.0), (0.0, 4.5), (-4.5, 0.0)].map(|by| at.center() + egui::Vec2::from(by));
    ui.painter()
        .add(egui::Shape::convex_polygon(corners.into(), fill, (1.2, edge)));
    button.on_hover_text(tip).clicked()
}

/// A bar beside the row at `corner`, and a button at the end of its label. Returns what [`override_menu`] does.
fn override_mark(ui: &Ui, corner: egui::Pos2, column: f32, label: &str) -> Option<bool> {
    let (color, name) = (colors(ui).prefab, format!("{label} is overridden"));
    ui.painter().rect_filled(
        egui::Rect::from_min_size(corner + vec2(-7.0, 3.0), vec2(3.0, theme::ROW - 6.0)),
        1,
        color,
    );
    let at = egui::Rect::from_min_size(corner + vec2(column - 31.0, 0.0), vec2(20.0, theme::ROW));
    let button = named(
        ui.interact(at, ui.scope_id().with(&name), Sense::click()),
        Role::Button,
        &name,
    );
    ui.painter().rect_filled(
        at,
        theme::RADIUS,
        if button.hovered() {
            colors(ui).hover
        } else {
            colors(ui).panel
        },
    );
    super::paint_icon(ui.painter(), at.center(), ICON_UNDO, theme::ICON, color);
    egui::Popup::menu(&button.on_hover_text("This differs from the prefab"))
        .show(override_menu)?
        .inner
}

/// Returns `true` to apply the value to the prefab, and `false` to revert it.
pub fn override_menu(ui: &mut Ui) -> Option<bool> {
    let [revert, apply] =
        ["Revert this", "Apply this to the prefab"].map(|label| super::menu_item(ui, label, "", None, true).clicked());
    (revert || apply).then_some(apply)
}

/// Shows the fields of one struct. Returns the edited field's label and the new struct.
pub fn edit_struct<T: Serialize + DeserializeOwned>(
    ui: &mut Ui,
    cx: FormCx,
    fields: &Form,
    value: &T,
) -> Option<(String, T)> {
    let (field, rewrite) = form(ui, cx, fields, &[serde_json::to_value(value).ok()?])?;
    Some((field.label.to_lowercase(), rewritten(value, field, &rewrite)?))
}

/// A struct with one field edited.
pub fn rewritten<T: Serialize + DeserializeOwned>(value: &T, field: &Field, rewrite: &Rewrite) -> Option<T> {
    let mut value = serde_json::to_value(value).ok()?;
    value[&field.name] = rewrite(&value[&field.name]);
    serde_json::from_value(value).ok()
}

/// A row for each item of the first value, and a button that adds one. An edit gives every entity the same list.
fn list(ui: &mut Ui, cx: FormCx, field: &Field, first: &Value) -> Option<Rewrite> {
    const FEW: usize = 8;
    const MOST_SHOWN: usize = 200;
    let old = field.kind.items(first);
    let (mut items, mut removed) = (old.to_vec(), None);
    ui.vertical(|ui| {
        // A long list starts folded, so that it does not push the rest of the Inspector away.
        let (id, long) = (ui.scope_id().with("unfolded"), old.len() > FEW);
        let mut open = !long || ui.data(|data| data.get_temp(id)).unwrap_or(false);
        open ^= long
            && ui
                .add(egui::Button::new(format!("{} items", old.len())).selected(open))
                .clicked();
        ui.data_mut(|data| data.insert_temp(id, open && long));
        if !open {
            return;
        }
        for (index, item) in items.iter_mut().enumerate().take(MOST_SHOWN) {
            let row = |ui: &mut Ui| {
                let (width, name) = (
                    ui.available_width() - theme::ROW - ui.spacing().item_spacing.x,
                    format!("Remove {} {}", field.label, index + 1),
                );
                let edit = ui
                    .allocate_ui(vec2(width, theme::ROW), |ui| {
                        widget(ui, cx, field, Some(index), &[item])
                    })
                    .inner;
                edit.into_iter().for_each(|rewrite| *item = rewrite(item));
                removed = ui
                    .add(IconButton::new(ICON_CLOSE, &name))
                    .clicked()
                    .then_some(index)
                    .or(removed);
            };
            ui.push_id(index, |ui| ui.horizontal(row));
        }
        if ui
            .add(IconButton::new(ICON_ADD, &format!("Add to {}", field.label)))
            .clicked()
        {
            ui.data_mut(|data| data.insert_temp(id, true));
            // A new point lies beside the last, where its handle can be found.
            let step = f64::from(cx.document.settings().metre(cx.scene.is_some_and(Scene::is_spatial)));
            let beside = items.last().and_then(|last| {
                Some(
                    [(last[0].as_f64()? + step).into()]
                        .into_iter()
                        .chain(last.as_array()?[1..].to_vec())
                        .collect(),
                )
            });
            items.push(beside.unwrap_or(field.kind.item().blank()));
        }
    });
    removed.map(|index| items.remove(index));
    (items != old).then(|| set(items))
}

pub(super) fn set(value: impl Into<Value>) -> Rewrite {
    let value = value.into();
    Box::new(move |_| value.clone())
}

/// The widget for a field, or for the item of its list at `index`.
pub(super) fn widget(ui: &mut Ui, cx: FormCx, field: &Field, index: Option<usize>, held: &[&Value]) -> Option<Rewrite> {
    let first = *held.first()?;
    let name = index.map_or(field.label.clone(), |index| format!("{} {}", field.label, index + 1));
    let (mixed, name) = (held.iter().any(|value| *value != first), name.as_str());
    let sides = if *field.kind.item() == FieldKind::Place && cx.scene.is_some_and(Scene::is_spatial) {
        3
    } else {
        2
    };
    let kind = match if index.is_some() {
        field.kind.item()
    } else {
        &field.kind
    } {
        FieldKind::Point | FieldKind::Place => &FieldKind::Vector {
            size: sides,
            whole: false,
            range: Range { min: -1e7, max: 1e7 },
        },
        kind => kind,
    };
    let word = first.as_str().unwrap_or_default();
    let pick = |ui: &mut Ui, current: Option<String>, options: &dyn Fn() -> Vec<(Value, String)>| {
        let current = if mixed {
            "—".to_owned()
        } else {
            current.unwrap_or("None".to_owned())
        };
        choice(ui, name, &current, options).map(set)
    };
    // For a field that holds one of some names, or is empty and then says `blank`.
    let pick_word = |ui: &mut Ui, blank: &str, words: &dyn Fn() -> Vec<String>| {
        pick(ui, Some(if word.is_empty() { blank } else { word }.to_owned()), &|| {
            let named = words().into_iter().map(|word| (Value::from(word.as_str()), word));
            std::iter::once((Value::from(""), blank.to_owned()))
                .chain(named)
                .collect()
        })
    };
    let none = || std::iter::once((Value::Null, "None".to_owned()));
    match kind {
        FieldKind::List(_) | FieldKind::Point | FieldKind::Place => list(ui, cx, field, first),
        FieldKind::Record(_) => None,
        FieldKind::Variable
        | FieldKind::Parameter
        | FieldKind::Message
        | FieldKind::Bus
        | FieldKind::Slot
        | FieldKind::State => records::known_name(ui, cx, kind, name, if mixed { "" } else { word }),
        FieldKind::Assignment => records::assignment(ui, cx, name, first),
        FieldKind::Layer => {
            let title = |layer: &str| if layer.is_empty() { "Default" } else { layer }.to_owned();
            pick(ui, Some(title(word)), &|| {
                cx.document
                    .settings()
                    .layer_names()
                    .map(|layer| (layer.into(), title(layer)))
                    .collect()
            })
        }
        FieldKind::Clip => pick_word(ui, "None", &|| {
            cx.image
                .iter()
                .flat_map(|image| &image.settings().clips)
                .map(|clip| clip.name.clone())
                .collect()
        }),
        FieldKind::Stretch => pick_word(ui, "Whole clip", &|| {
            cx.clip
                .iter()
                .flat_map(|clip| &clip.ranges)
                .map(|range| range.name.clone())
                .collect()
        }),
        FieldKind::Part => pick_word(ui, "Whole model", &|| {
            let content = cx.model.and_then(|model| model.content().ok());
            content
                .into_iter()
                .flat_map(|content| content.part_names())
                .cloned()
                .collect()
        }),
        FieldKind::Flag => {
            let on = first.as_bool().filter(|_| !mixed);
            checkbox(ui, on, name).clicked().then(|| set(on != Some(true)))
        }
        FieldKind::Number { whole, range } => {
            let mut value = first.as_f64().unwrap_or_default();
            let input = number(&mut value, name, range.min..=range.max, field.step)
                .unit(&field.unit)
                .mixed(mixed);
            let response = input.show(ui, ui.available_width());
            new_number(&response, first, value, *whole, *range)
        }
        FieldKind::Vector { size, whole, range } => {
            let (size, mut values) = (
                *size,
                Vec::from_iter((0..*size).map(|axis| first[axis].as_f64().unwrap_or_default())),
            );
            let inputs = values.iter_mut().enumerate().map(|(axis, value)| {
                number(
                    value,
                    name,
                    range.min..=range.max,
                    if sides == 3 { 0.02 } else { field.step },
                )
                .mixed(held.iter().any(|other| other[axis] != first[axis]))
            });
            let responses = super::fields::parts(ui, inputs.collect(), &field.parts);
            let edited = |axis: usize| {
                Some((
                    axis,
                    new_number(&responses[axis], &first[axis], values[axis], *whole, *range)?,
                ))
            };
            let (axis, rewrite) = (0..size).find_map(edited)?;
            Some(Box::new(move |old| {
                let size = old.as_array().map_or(size, |all| all.len().max(size));
                (0..size)
                    .map(|at| if at == axis { rewrite(&old[at]) } else { old[at].clone() })
                    .collect()
            }))
        }
        FieldKind::Text
        | FieldKind::Template
        | FieldKind::EntityName
        | FieldKind::AssetName(_)
        | FieldKind::Component
        | FieldKind::Field => {
            let mut value = if mixed { String::new() } else { word.to_owned() };
            text(ui, &mut value, name, if mixed { "—" } else { "" })
                .changed()
                .then(|| set(value))
        }
        FieldKind::Color => color(ui, name, word, mixed).map(|color| set(String::from(color))),
        FieldKind::Choice(words) => {
            // A designer's own words are shown as they were typed.
            let label = |word: &str| {
                if field.doc.is_empty() {
                    word.to_owned()
                } else {
                    Form::label(word)
                }
            };
            pick(ui, Some(label(word)), &|| {
                words.iter().map(|word| (word.as_str().into(), label(word))).collect()
            })
        }
        FieldKind::Asset(kind) => {
            let label = |path: &AssetPath| match cx.document.asset(path) {
                Some(asset) => asset.name(path).to_owned(),
                None => format!("{} (missing)", path.file_name()),
            };
            let current = word.to_owned().try_into().ok().map(|path| label(&path));
            pick(ui, current, &|| {
                none()
                    .chain(cx.document.paths(*kind).map(|path| (path.as_str().into(), label(path))))
                    .collect()
            })
        }
        FieldKind::Entity => {
            let scene = cx.scene?;
            let current = Id::try_from(word.to_owned())
                .ok()
                .map(|id| scene.get(id).map_or("(gone)".into(), |entity| entity.name.clone()));
            from_right(ui, theme::ROW, |ui| {
                if let Some(wanted) = cx.wanted
                    && ui
                        .add(IconButton::new(ICON_COLORIZE, &format!("Pick {name} in the viewport")))
                        .clicked()
                {
                    wanted.replace(Some((
                        field.name.clone(),
                        index.map(|index| format!("/{index}")).unwrap_or_default(),
                    )));
                }
                pick(ui, current, &|| {
                    none()
                        .chain(
                            scene
                                .descendants(None)
                                .map(|entity| (entity.id.to_string().into(), entity.name.clone())),
                        )
                        .collect()
                })
            })
        }
        FieldKind::Action => pick_word(ui, "None", &|| {
            cx.document
                .settings()
                .actions
                .iter()
                .map(|action| action.name.clone())
                .collect()
        }),
    }
}

/// Typing sets every entity to the number; dragging moves each from where it is.
fn new_number(response: &Response, shown: &Value, value: f64, whole: bool, range: Range) -> Option<Rewrite> {
    let shift = response.dragged().then(|| value - shown.as_f64().unwrap_or_default());
    let rewrite = move |old: &Value| {
        let new = shift
            .map_or(value, |shift| old.as_f64().unwrap_or_default() + shift)
            .clamp(range.min, range.max);
        // Adding zero keeps -0 out of the file.
        if whole {
            Value::from(new.round() as i64)
        } else {
            Value::from((new * 1e5).round() / 1e5 + 0.0)
        }
    };
    response.changed().then(|| Box::new(rewrite) as Rewrite)
}

/// A patch of colour that opens a picker.
pub fn swatch(ui: &mut Ui, name: &str, Color([r, g, b, a]): Color) -> Option<Color> {
    let mut picked = egui::ecolor::Hsva::from_srgba_unmultiplied([r, g, b, a]);
    let (rect, swatch) = ui.allocate_exact_size(vec2(34.0, theme::ROW), Sense::click());
    ui.painter().rect(
        rect.shrink2(vec2(0.0, 2.0)),
        theme::RADIUS,
        Color32::from(picked),
        (1.0, colors(ui).line),
        egui::StrokeKind::Inside,
    );
    let swatch = named(swatch, Role::ColorWell, &format!("{name} picker"));
    let picker = egui::Popup::menu(&swatch)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            // Grey has no hue, so the picker keeps its own while it still means the same colour.
            let kept = ui.data(|data| data.get_temp::<egui::ecolor::Hsva>(swatch.id));
            picked = kept
                .filter(|kept| kept.to_srgba_unmultiplied() == [r, g, b, a])
                .unwrap_or(picked);
            ui.spacing_mut().slider_width = 240.0;
            // The picker's first row has buttons for programmers, so it is laid out above the popup and clipped away.
            let (room, row) = (
                ui.available_rect_before_wrap(),
                theme::ROW + ui.spacing().item_spacing.y,
            );
            let mut picker = ui.new_child(egui::UiBuilder::new().max_rect(room.with_min_y(room.top() - row)));
            picker.shrink_clip_rect(egui::Rect::everything_below(room.top()));
            let changed = egui::color_picker::color_picker_hsva_2d(
                &mut picker,
                &mut picked,
                egui::color_picker::Alpha::OnlyBlend,
            );
            ui.allocate_space(vec2(240.0, picker.min_rect().bottom() - room.top()));
            ui.data_mut(|data| data.insert_temp(swatch.id, picked));
            changed
        });

    picker
        .filter(|picker| picker.inner)
        .map(|_| Color(picked.to_srgba_unmultiplied()))
}

/// A swatch, and the colour's digits.
fn color(ui: &mut Ui, name: &str, digits: &str, mixed: bool) -> Option<Color> {
    let picked = swatch(ui, name, Color::try_from(digits.to_owned()).unwrap_or(Color::WHITE));
    // Half-typed digits are no colour yet, so they are kept aside while the field has the keyboard.
    let id = ui.scope_id().with("digits");
    let mut typed = ui
        .data(|data| data.get_temp(id))
        .unwrap_or(if mixed { String::new() } else { digits.to_owned() });
    let response = text(ui, &mut typed, name, "—");
    let typing = response.has_focus();
    ui.data_mut(|data| {
        if typing {
            data.insert_temp(id, typed.clone());
        } else {
            data.remove::<String>(id)
        }
    });
    let typed = Color::try_from(typed).ok().filter(|_| response.changed());
    typed.or(picked)
}
