//! The commands of the code panel.

use super::registry::{Handler, WindowCommands};
use crate::viewport::CodeCommand;
use backlot_model::Scope;
use backlot_model::editor::menus;

pub fn register(commands: &mut WindowCommands) {
    let all: [(_, _, &[&str], _); 3] = [
        ("FindInCode", "Find in the code", &["Ctrl+F"], CodeCommand::Find),
        (
            "ReplaceInCode",
            "Replace in the code",
            &["Ctrl+H"],
            CodeCommand::Replace,
        ),
        (
            "ToggleBreakpoint",
            "Set or remove a breakpoint",
            &["Shift+F9"],
            CodeCommand::Breakpoint,
        ),
    ];
    for (position, (id, label, keys, command)) in (10..).zip(all) {
        let handler = Handler::new(move |window| window.shell.dock.viewport.code.command = Some(command));
        commands
            .add(id, label, handler.also_when(|project| project.shared.shows_code))
            .menu(menus::CODE, position)
            .keys(keys)
            .keywords("script shader table text search debug")
            .scope(Scope::Project)
            .when(|_| false);
    }
}
