//! The registry of panels, and the layouts that are stored of them.

use crate::support::driver::Driver;
use backlot::{Cx, Panel, PanelId, PanelInfo, PanelRegistry, Place, Startup, icons};
use egui::{Key, Role, Ui};
use egui_kittest::kittest::Queryable;
use std::path::Path;

/// Preferences in the form of the first release, with History dragged beside the Outliner.
const FIRST_RELEASE: &str = include_str!("first-release-preferences.json");

#[derive(Default)]
struct Tally {
    clicks: usize,
}

impl Panel for Tally {
    fn info() -> PanelInfo {
        PanelInfo {
            id: PanelId::new("Tally"),
            title: "Tally".into(),
            icon: icons::ICON_ADD,
            place: Place::UnderViewport,
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.label(format!("{} clicks and {} steps", self.clicks, cx.editor.steps().0));
        if ui.button("Count").clicked() {
            self.clicks += 1;
            cx.edit(|editor| editor.perform("NewScene"));
        }
    }
}

fn with_tally() -> PanelRegistry {
    let mut panels = PanelRegistry::default();
    panels.add::<Tally>();
    panels
}

fn start(config: &Path, panels: PanelRegistry) -> Driver {
    let mut app = Driver::of(Startup {
        config: Some(config.into()),
        panels,
        ..Default::default()
    });
    app.settle();
    app.click("Empty project");
    app
}

fn stored_config() -> tempfile::TempDir {
    let config = tempfile::tempdir().unwrap();
    std::fs::write(config.path().join("preferences.json"), FIRST_RELEASE).unwrap();
    config
}

fn tab_top(app: &Driver, title: &str) -> f32 {
    app.0.get_by_role_and_label(Role::Tab, title).rect().top()
}

#[test]
fn a_layout_of_the_first_release_still_opens() {
    let config = stored_config();
    let app = start(config.path(), PanelRegistry::default());
    assert_eq!(tab_top(&app, "History"), tab_top(&app, "Outliner"));
    assert!(!app.has("Skip the tour"));
}

#[test]
fn a_registered_panel_joins_a_stored_layout_opens_from_the_menu_and_may_go_again() {
    let config = stored_config();
    let mut app = start(config.path(), with_tally());
    assert_eq!(tab_top(&app, "Tally"), tab_top(&app, "Console"));
    assert!(!app.has("Count"));
    app.click("View");
    app.click("Panels");
    app.click_at(app.0.get_by_role_and_label(Role::ListItem, "Tally").rect().center());
    app.click("Count");
    assert!(app.says("1 clicks and 1 steps"));
    app.ctrl(Key::Z);
    assert!(app.says("1 clicks and 0 steps"));
    app.command("Light theme");
    drop(app);

    let app = start(config.path(), with_tally());
    assert!(app.has("Count"), "its tab is still in front");
    drop(app);

    let app = start(config.path(), PanelRegistry::default());
    assert!(!app.has("Tally"));
    assert_eq!(tab_top(&app, "History"), tab_top(&app, "Outliner"));
}
