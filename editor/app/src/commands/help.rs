//! The Help menu.

use super::registry::{Handler, Window, WindowCommands};
use crate::dialogs::{Message, Palette, ScriptReference};
use crate::shell::help::TUTORIAL;
use crate::workspace::Workspace;
use backlot_model::Scope;
use backlot_model::editor::menus;
use backlot_render::Backend;

fn palette(workspace: &mut Workspace) {
    workspace.show(Palette::default());
}

fn manual(window: &mut Window) {
    window
        .shell
        .help
        .read_about_pointer(window.workspace, &window.shell.dock);
}

fn tutorial(window: &mut Window) {
    window.shell.help.read(TUTORIAL);
}

fn tour(window: &mut Window) {
    window.shell.help.begin_tour();
}

fn script_reference(workspace: &mut Workspace) {
    workspace.show(ScriptReference::default());
}

fn about(workspace: &mut Workspace) {
    workspace.show(Message {
        title: format!("Backlot {}", env!("CARGO_PKG_VERSION")),
        text: format!("It draws with {}.", Backend::describe(workspace.pictures.adapter())),
    });
}

pub fn register(commands: &mut WindowCommands) {
    commands
        .add("Palette", "Search commands…", Handler::in_workspace(palette))
        .menu(menus::HELP, 10)
        .keys(&["Ctrl+Shift+P"])
        .scope(Scope::Always);
    commands
        .add("Manual", "Manual", Handler::new(manual))
        .menu(menus::HELP, 20)
        .keys(&["F1"])
        .keywords("help docs tutorial guide getting started")
        .scope(Scope::Always);
    commands
        .add("Tutorial", "Your first game in ten minutes", Handler::new(tutorial))
        .menu(menus::HELP, 30)
        .keywords("help docs tutorial guide getting started")
        .scope(Scope::Always);
    commands
        .add("Tour", "Take the tour", Handler::new(tour))
        .menu(menus::HELP, 40)
        .keywords("help docs tutorial guide getting started")
        .scope(Scope::Project);
    commands
        .add(
            "ScriptReference",
            "Script reference",
            Handler::in_workspace(script_reference),
        )
        .menu(menus::HELP, 50)
        .keywords("rhai code program")
        .scope(Scope::Always);
    commands
        .add("About", "About Backlot", Handler::in_workspace(about))
        .menu(menus::HELP, 60)
        .scope(Scope::Always);
}
