//! The device profiles, and what the game does where a device has too little.

use super::settings::{column, fields};
use crate::context::{Cx, Page};
use crate::theme;
use crate::widgets::{self, FormCx, dim};
use backlot_document::{ColorDepth, Document, Form, Profile, Settings, Shortfalls};
use backlot_model::edits::settings;
use egui::Ui;
use std::sync::LazyLock;

pub struct DevicesPage;

impl Page for DevicesPage {
    fn title(&self, _: &Document) -> Option<String> {
        Some("Devices".into())
    }

    fn help(&self) -> &'static str {
        "devices.md"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        static SHORTFALLS: LazyLock<Form> = LazyLock::new(Form::of::<Shortfalls>);
        let settings = cx.editor.document().settings().clone();
        column(ui, |ui| {
            ui.heading("Devices");
            dim(
                ui,
                "Preview one, and the game and its screen show as they would there. Problems lists what they lose.",
            );
            for (index, profile) in settings.all_profiles().into_iter().enumerate() {
                ui.add_space(theme::GAP);
                ui.push_id(index, |ui| {
                    widgets::from_right(ui, theme::ROW, |ui| {
                        let [copy, preview] = ["Copy", "Preview"].map(|verb| {
                            let button = ui.button(verb);
                            widgets::relabel(&button, &format!("{verb} {}", profile.name));
                            button.clicked()
                        });
                        let name = ui.available_rect_before_wrap();
                        widgets::paint_text(
                            ui,
                            name,
                            egui::Align2::LEFT_CENTER,
                            &profile.name,
                            theme::bold(theme::TEXT),
                            theme::colors(ui).text,
                        );
                        if preview {
                            let name = profile.name.clone();
                            cx.edit(move |editor| editor.view_mut().profile = Some(name));
                            cx.close_page();
                            if cx.editor.is_on("LayOutScreen") == Some(false) {
                                cx.request("LayOutScreen");
                            }
                        }
                        if copy {
                            let name = backlot_document::unique_name(&profile.name, |name| {
                                settings.profile(Some(name)).is_ok()
                            });
                            let profiles = settings
                                .profiles
                                .iter()
                                .cloned()
                                .chain([Profile {
                                    name,
                                    ..profile.clone()
                                }])
                                .collect();
                            let settings = Settings {
                                profiles,
                                ..settings.clone()
                            };
                            cx.edit(move |editor| settings::preview_settings(editor, settings));
                            cx.editing(ui, "Add a device profile");
                        }
                    });
                });
                dim(ui, summary(&profile));
            }
            ui.add_space(2.0 * theme::PAD);
            ui.heading("Where a device has too little");
            dim(ui, "The exported game does the same on a real device.");
            if let Some((field, shortfalls)) =
                widgets::edit_struct(ui, FormCx::of(cx.editor.document()), &SHORTFALLS, &settings.shortfalls)
            {
                let settings = Settings {
                    shortfalls,
                    ..settings.clone()
                };
                cx.edit(move |editor| settings::preview_settings(editor, settings));
                cx.editing(ui, format!("Change what is done about {field}"));
            }
            ui.add_space(2.0 * theme::PAD);
            ui.heading("Your own devices");
            fields(ui, cx, |name| name == "profiles");
        });
    }
}

fn summary(profile: &Profile) -> String {
    let parts = [
        format!(
            "{}×{}{}",
            profile.screen.x,
            profile.screen.y,
            if profile.touch { ", touch" } else { "" }
        ),
        format!(
            "{} bits",
            if profile.color_depth == ColorDepth::Full {
                24
            } else {
                16
            }
        ),
        format!("textures to {} px", profile.largest_texture),
        if profile.shadows == 0 {
            "no shadows".into()
        } else {
            format!("shadows to {} px", profile.shadows)
        },
        format!("{:?} sound", profile.sound)
            .to_lowercase()
            .replace("none", "no"),
        format!("{:?}", profile.graphics_3d)
            .to_lowercase()
            .replace("none", "no")
            + " 3D",
        format!("{} MB", profile.memory),
    ];
    parts.join(" · ")
}
