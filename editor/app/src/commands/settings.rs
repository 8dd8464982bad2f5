//! The pages of the project's settings, and the editor's own preferences.

use super::registry::{Handler, WindowCommands};
use crate::context::Page;
use crate::dialogs::{Preferences, Shortcuts};
use crate::pages::{ComponentsPage, DevicesPage, InputPage, SettingsPage, WorldPage};
use crate::preferences::layout::DockLayout;
use crate::theme;
use crate::workspace::Workspace;
use crate::workspace::project::Project;
use backlot_model::Scope;
use backlot_model::editor::menus;

fn page<P: Page>(new: fn() -> P) -> Handler {
    Handler::in_project(move |project| project.shared.page = Some(Box::new(new())))
}

fn toggle_world_view(project: &mut Project) {
    if project.page::<WorldPage>().is_some() {
        project.shared.page = None;
    } else {
        project.shared.page = Some(Box::new(WorldPage::default()));
    }
}

fn toggle_theme(workspace: &mut Workspace) {
    workspace.preferences.light = !workspace.preferences.light;
    workspace.preferences.save();
    theme::set_light(&workspace.ctx, workspace.preferences.light);
}

fn reset_layout(workspace: &mut Workspace) {
    workspace.preferences.layout = DockLayout::new(&workspace.startup.panels.places());
}

pub fn register(commands: &mut WindowCommands) {
    commands
        .add("WorldView", "World view", Handler::in_project(toggle_world_view))
        .menu(menus::WINDOW, 10)
        .keys(&["Ctrl+M"])
        .project_wide()
        .unless_playing();
    commands
        .add(
            "DefineComponents",
            "Your own components…",
            page(ComponentsPage::default),
        )
        .menu(menus::SETTINGS, 30)
        .keywords("custom properties fields class")
        .project_wide()
        .unless_playing();
    commands
        .add("InputSettings", "Input and keys…", page(InputPage::default))
        .menu(menus::SETTINGS, 40)
        .keywords("controls bindings rebind gamepad mouse actions axes")
        .scope(Scope::Project);
    commands
        .add("Devices", "Devices…", page(|| DevicesPage))
        .menu(menus::SETTINGS, 50)
        .keywords("profile phone mobile preview limits low-end")
        .scope(Scope::Project);
    commands
        .add("ProjectSettings", "Project settings…", page(|| SettingsPage))
        .menu(menus::SETTINGS, 60)
        .keywords("gravity tick rate window scaling collision layers matrix buses lasting high score")
        .scope(Scope::Project);

    let preferences = Handler::in_workspace(|workspace| workspace.show(Preferences));
    commands
        .add("Preferences", "Preferences…", preferences)
        .menu(menus::PREFERENCES, 10)
        .keys(&["Ctrl+Comma"])
        .keywords("graphics backend vulkan opengl")
        .scope(Scope::Always);
    let shortcuts = Handler::in_workspace(|workspace| workspace.show(Shortcuts::default()));
    commands
        .add("Shortcuts", "Keyboard shortcuts…", shortcuts)
        .menu(menus::PREFERENCES, 20)
        .scope(Scope::Always);
    let theme = Handler::in_workspace(toggle_theme).checked(|workspace| workspace.preferences.light);
    commands
        .add("LightTheme", "Light theme", theme)
        .menu(menus::WINDOW, 20)
        .scope(Scope::Always);
    commands
        .add("ResetLayout", "Reset layout", Handler::in_workspace(reset_layout))
        .menu(menus::WINDOW, 30)
        .scope(Scope::Project);
}
