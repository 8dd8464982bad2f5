//! An export as it runs, and then what it made or what stopped it.

use crate::App;
use crate::dialogs::{Dialog, Then, buttons, close_button, secondary};
use crate::exporting::{Kind, Refusal, checked_export};
use crate::icons::ICON_ERROR;
use crate::panels::{Level, go_to};
use crate::theme::{self, colors};
use crate::widgets::{self, dim};
use backlot_document::pack::Progress;
use backlot_document::{Error, Problem};
use backlot_model::{Exported, Preview, System, Target};
use egui::{Align2, Role, ScrollArea, Sense, Ui, vec2};
use std::path::PathBuf;
use std::sync::Arc;

const RUNNING: &str = "Exporting";

pub(super) fn export(app: &mut App, kind: Kind, target: Target, folder: PathBuf) {
    let Some(project) = &mut app.project else { return };
    project.finish_editing();
    let (document, progress) = (project.editor.document().clone(), Arc::new(Progress::default()));
    project.last_export = Some((kind, folder.clone()));
    app.show(Running(progress.clone()));
    app.jobs.spawn(crate::jobs::Kind::Writing, RUNNING, move || {
        let outcome = checked_export(&document, &target, &folder, &progress);
        move |app: &mut App| {
            app.dialogs.retain(|dialog| dialog.title() != RUNNING);
            match outcome {
                Ok(exported) => {
                    exported
                        .warnings
                        .iter()
                        .for_each(|warning| app.console.say(Level::Warning, warning));
                    app.console
                        .say(Level::Note, format!("Exported {}", exported.path.display()));
                    app.show(Done { kind, exported });
                }
                Err(Refusal::Problems(problems)) => app.show(Stopped(problems)),
                Err(Refusal::Failed(error)) => {
                    // The folder may be the cause, so the next export asks for one.
                    if let Some(project) = &mut app.project {
                        project.last_export = None;
                    }
                    app.fail("The game was not exported", error);
                }
            }
        }
    });
}

struct Running(Arc<Progress>);

impl Dialog for Running {
    fn title(&self) -> String {
        RUNNING.into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        ui.add(
            egui::ProgressBar::new(self.0.share())
                .desired_height(theme::PAD)
                .fill(colors(ui).accent),
        );
        ui.ctx().request_repaint_after_secs(0.05);
        let hidden = buttons(ui, |ui| secondary(ui, "Go on editing"));
        if hidden || !app.jobs.has(crate::jobs::Kind::Writing) {
            Then::Close
        } else {
            Then::Stay
        }
    }
}

struct Stopped(Vec<Problem>);

impl Dialog for Stopped {
    fn title(&self) -> String {
        "The game was not exported".into()
    }

    fn width(&self) -> f32 {
        760.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        dim(ui, "These would break it. Click one to go to it.");
        let clicked = ScrollArea::vertical()
            .max_height(280.0)
            .show_rows(ui, theme::ROW, self.0.len(), |ui, rows| {
                let mut row = |text: String| {
                    widgets::list_row(ui, ICON_ERROR, colors(ui).error, &text, false)
                        .on_hover_text(text)
                        .clicked()
                };
                self.0[rows].iter().fold(None, |found, problem| {
                    row(problem.to_string()).then_some(problem).or(found)
                })
            });
        if let Some((problem, project)) = clicked.inner.zip(app.project.as_mut()) {
            go_to(
                problem,
                &mut project.editor,
                &mut app.requests,
                &mut project.panels.assets.selected,
            );
            return Then::Close;
        }
        close_button(ui, "Close")
    }
}

struct Done {
    kind: Kind,
    exported: Exported,
}

fn size_text(bytes: u64) -> String {
    if bytes < 999_950 {
        format!("{:.1} kB", bytes as f64 / 1e3)
    } else {
        format!("{:.1} MB", bytes as f64 / 1e6)
    }
}

impl Done {
    /// A bar for each asset, as long as its share of the largest.
    fn sizes(&self, ui: &mut Ui) {
        let Exported { sizes, player_size, .. } = &self.exported;
        let (data, largest) = (
            sizes.iter().map(|(_, size)| size).sum::<u64>(),
            sizes.first().map_or(1, |(_, size)| *size).max(1),
        );
        let parts = format!(
            ": {} for the player, and {} for the game",
            size_text(*player_size),
            size_text(data)
        );
        widgets::strong(
            ui,
            size_text(data + player_size) + if *player_size > 0 { &parts } else { "" },
        );
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical()
            .max_height(220.0)
            .show_rows(ui, theme::ROW, sizes.len(), |ui, rows| {
                for (path, size) in &sizes[rows] {
                    let (rect, response) =
                        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::hover());
                    let (bar, text) = (
                        rect.with_max_x(rect.left() + rect.width() * *size as f32 / largest as f32),
                        rect.shrink2(vec2(theme::PAD, 0.0)),
                    );
                    ui.painter().rect_filled(bar, theme::RADIUS, colors(ui).selected);
                    widgets::paint_text(
                        ui,
                        text.with_max_x(text.right() - 70.0),
                        Align2::LEFT_CENTER,
                        path,
                        theme::font(theme::TEXT),
                        colors(ui).text,
                    );
                    widgets::paint_text(
                        ui,
                        text,
                        Align2::RIGHT_CENTER,
                        &size_text(*size),
                        theme::font(theme::TEXT),
                        colors(ui).text,
                    );
                    widgets::named(response, Role::ListItem, &format!("{path} {}", size_text(*size)));
                }
            });
        ui.spacing_mut().item_spacing.y = theme::GAP;
    }

    fn run(&self, app: &mut App) -> Result<(), Error> {
        let path = &self.exported.path;
        if self.kind.system().is_some() {
            let mut command = std::process::Command::new(path);
            command
                .args(["--backend", &app.preferences.backend.name()])
                .stdout(std::process::Stdio::null());
            let mut game = command.spawn().map_err(|error| Error::io(path, &error))?;
            std::thread::spawn(move || game.wait());
        } else if let Some(project) = &mut app.project {
            // Saved games belong to an address, so the last one's port is taken again.
            let port = project.preview.take().map_or(0, |last| last.port());
            let address = project
                .preview
                .insert(Preview::start(path, port).or_else(|_| Preview::start(path, 0))?)
                .address();
            app.console.say(
                Level::Note,
                format!("The game is at {address} while this project is open"),
            );
            if app.startup.system_dialogs {
                std::thread::spawn(move || webbrowser::open(&address));
            }
        }
        Ok(())
    }
}

impl Dialog for Done {
    fn title(&self) -> String {
        "Exported".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        ui.add(
            egui::Label::new(self.exported.path.to_string_lossy())
                .wrap()
                .selectable(true),
        );
        match self.kind {
            Kind::Tmx => drop(dim(
                ui,
                "The other scenes, the tile sets and the images are in the same folder.",
            )),
            _ => self.sizes(ui),
        }
        if let count @ 1.. = self.exported.warnings.len() {
            ui.colored_label(
                colors(ui).accent_text,
                format!("The Console has {count} warning{}.", if count == 1 { "" } else { "s" }),
            );
        }
        let verb = match self.kind {
            Kind::Web | Kind::WebZip => Some("Preview in a browser"),
            desktop => (desktop.system() == Some(System::OWN)).then_some("Run the game"),
        };
        let (run, done) = buttons(ui, |ui| {
            (
                verb.is_some_and(|verb| widgets::primary(ui, verb, true).clicked()),
                secondary(ui, "Done"),
            )
        });
        if let Some(Err(error)) = run.then(|| self.run(app)) {
            app.fail("The game could not be started", error);
        }
        if run || done { Then::Close } else { Then::Stay }
    }
}
