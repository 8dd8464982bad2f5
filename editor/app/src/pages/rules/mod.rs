//! The rule editor for a set of values: the list of rules, the chosen rule's pattern and tiles, and the scene as they
//! make it.

mod pattern;
mod values;

pub use values::baked_notice;

use super::tile_set::edit;
use crate::canvas;
use crate::context::{Cx, Page};
use crate::media::paint_image_within;
use crate::theme::icons::{ICON_ADD, ICON_ARROW_DOWNWARD, ICON_ARROW_UPWARD, ICON_CONTENT_COPY, ICON_DELETE};
use crate::theme::{self, colors};
use crate::widgets::{self, FormCx, IconButton, Sheet, dim, heading};
use backlot_document::{AssetPath, Document, Form, TileRule, TileSet};
use backlot_model::Ink;
use egui::{Align2, Rect, Role, Sense, Ui, Vec2, vec2};
use std::sync::{Arc, LazyLock};

const ROW: f32 = 40.0;

static FORM: LazyLock<Form> = LazyLock::new(Form::of::<TileRule>);

pub struct RulesPage {
    pub path: AssetPath,
    rule: usize,
    /// What a click in the pattern asks for.
    demand: i32,
}

impl Page for RulesPage {
    fn title(&self, document: &Document) -> Option<String> {
        Some(document.tile_set(&self.path)?.name.clone())
    }

    fn has_details(&self) -> bool {
        true
    }

    fn help(&self) -> &'static str {
        "tiles.md#value-layers-and-rules"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(set) = cx.editor.document().tile_set(&self.path).cloned() else {
            return;
        };
        let tiles = set
            .rule_tiles
            .as_ref()
            .and_then(|path| cx.editor.document().tile_set(path))
            .cloned();
        let frame = egui::Frame::NONE.inner_margin(theme::PAD);
        egui::Panel::left("rules")
            .exact_size(190.0)
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| self.list(ui, cx, &set, tiles.as_ref()));
        let Some(old) = set.rules.get(self.rule) else {
            widgets::empty(
                ui,
                "A rule places tiles wherever the values around a cell fit its pattern. Add the first with +.",
                &[],
            );
            return;
        };
        let mut rule = old.clone();
        egui::Panel::left("pattern")
            .exact_size(230.0)
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| pattern::editor(ui, &mut rule, &set, &mut self.demand));
            });
        let height = ui.available_height() * 0.4;
        egui::Panel::bottom("preview")
            .exact_size(height)
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| canvas::preview(ui, cx));
        frame.show(ui, |ui| match &tiles {
            Some(tiles) => output(ui, cx, &mut rule, tiles),
            None => {
                dim(ui, "Choose the tile set for these rules in the Inspector.");
            }
        });
        if rule != *old {
            let index = self.rule;
            edit(ui, cx, &self.path, "Change a rule", move |set| {
                if let Some(old) = set.rules.get_mut(index) {
                    *old = rule;
                }
            });
        }
        cx.hint([
            "Pattern: click to ask for the value, right-click to forbid it",
            "Tiles: Shift adds one to pick by chance",
        ]);
    }

    fn details(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(set) = cx.editor.document().tile_set(&self.path).cloned() else {
            return;
        };
        values::show(ui, cx, &self.path, &set);
        let Some(rule) = set.rules.get(self.rule) else { return };
        heading(ui, &format!("Rule {}", self.rule + 1));
        if let Some((field, rule)) = ui
            .push_id(self.rule, |ui| {
                widgets::edit_struct(ui, FormCx::of(cx.editor.document()), &FORM, rule)
            })
            .inner
        {
            let index = self.rule;
            edit(ui, cx, &self.path, &format!("Change a rule's {field}"), move |set| {
                set.rules[index] = rule
            });
        }
    }
}

impl RulesPage {
    pub fn new(path: &AssetPath) -> Self {
        Self {
            path: path.clone(),
            rule: 0,
            demand: 1,
        }
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut Cx, set: &TileSet, tiles: Option<&Arc<TileSet>>) {
        self.rule = self.rule.min(set.rules.len().saturating_sub(1));
        let mut rules = None;
        let at = self.rule;
        let any = !set.rules.is_empty();
        let seed = set
            .rules
            .iter()
            .map(|rule| rule.seed)
            .max()
            .map_or(0, |seed| seed.wrapping_add(1));
        let first = set.values().next().map_or(1, |(id, _)| id.number() as i32);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let mut button = |icon, name, enabled, to: usize, change: &dyn Fn(&mut Vec<TileRule>)| {
                if ui.add_enabled(enabled, IconButton::new(icon, name)).clicked() {
                    change(&mut rules.insert((name, set.rules.clone())).1);
                    self.rule = to;
                }
            };
            // A new rule is usually more particular than the last, so it goes before it.
            button(ICON_ADD, "Add a rule", true, at, &|rules| {
                rules.insert(
                    at,
                    TileRule {
                        seed,
                        pattern: vec![0, 0, 0, 0, first, 0, 0, 0, 0],
                        ..TileRule::default()
                    },
                )
            });
            button(ICON_CONTENT_COPY, "Duplicate the rule", any, at, &|rules| {
                rules.insert(
                    at,
                    TileRule {
                        seed,
                        ..rules[at].clone()
                    },
                )
            });
            button(
                ICON_ARROW_UPWARD,
                "Try the rule earlier",
                at > 0,
                at.saturating_sub(1),
                &|rules| rules.swap(at, at - 1),
            );
            button(
                ICON_ARROW_DOWNWARD,
                "Try the rule later",
                at + 1 < set.rules.len(),
                at + 1,
                &|rules| rules.swap(at, at + 1),
            );
            button(ICON_DELETE, "Delete the rule", any, at, &|rules| drop(rules.remove(at)));
        });
        if let Some((label, rules)) = rules {
            edit(ui, cx, &self.path, label, move |set| set.rules = rules);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show_rows(ui, ROW, set.rules.len(), |ui, shown| {
                for (index, rule) in set.rules.iter().enumerate().take(shown.end).skip(shown.start) {
                    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
                    widgets::row_background(ui, rect, index == at, response.hovered());
                    let square = |left: f32| Rect::from_min_size(rect.min + vec2(left, 4.0), Vec2::splat(ROW - 8.0));
                    pattern::paint(ui, square(4.0), rule, set);
                    let tile = tiles.zip(rule.stamps.first().and_then(|stamp| stamp.first()));
                    if let Some((image, part)) =
                        tile.and_then(|(tiles, tile)| tiles.picture(*tile, cx.editor.document()))
                    {
                        paint_image_within(ui.painter(), image, part, square(ROW));
                    }
                    let name = format!("Rule {}", index + 1);
                    let color = if rule.active { colors(ui).text } else { colors(ui).dim };
                    let label = if rule.group.is_empty() { &name } else { &rule.group };
                    widgets::paint_text(
                        ui,
                        rect.with_min_x(rect.left() + 2.0 * ROW),
                        Align2::LEFT_CENTER,
                        label,
                        theme::font(theme::SMALL),
                        color,
                    );
                    if widgets::named(response, Role::ListItem, &name).clicked() {
                        self.rule = index;
                    }
                }
            });
    }
}

/// The sheet that a rule's tiles are picked from. A drag picks a stamp; with Shift it is added or taken away.
fn output(ui: &mut Ui, cx: &mut Cx, rule: &mut TileRule, tiles: &TileSet) {
    widgets::strong(ui, "Tiles to place");
    let zoom = Sheet::fitting_zoom(tiles, cx.editor.document(), ui.available_size());
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let Some(sheet) = Sheet::show(ui, cx.editor.document(), tiles, zoom, "Tiles to place") else {
            return;
        };
        if let Some(rect) = sheet.dragged() {
            for (at, _) in sheet.tiles(rect) {
                sheet.highlight(at, Ink::Hover);
            }
            let stamp: Vec<_> = sheet.tiles(rect).map(|(_, tile)| tile).collect();
            let (released, shift) = ui.input(|input| (input.pointer.primary_released(), input.modifiers.shift));
            if released {
                let had = shift && rule.stamps.contains(&stamp);
                rule.stamps.retain(|other| shift && *other != stamp);
                if !had {
                    rule.stamps.push(stamp);
                }
            }
        }
        for (at, _) in sheet
            .visible()
            .filter(|(_, tile)| rule.stamps.iter().any(|stamp| stamp.contains(tile)))
        {
            sheet.highlight(at, Ink::Selection);
        }
    });
}
