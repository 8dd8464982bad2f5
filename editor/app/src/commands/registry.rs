//! The model's registry of commands, with what the window does for some of them.

use crate::shell::{CommandStatus, Shell};
use crate::workspace::project::Project;
use crate::workspace::{Workspace, playing};
use backlot_model::play::playtest;
use backlot_model::{Command, CommandId, Commands, Scope};
use std::collections::HashMap;
use std::sync::Arc;

/// What a command of the window works with.
pub struct Window<'a> {
    pub workspace: &'a mut Workspace,
    pub shell: &'a mut Shell,
}

/// What the window does for a command.
pub struct Handler {
    run: Box<dyn Fn(&mut Window)>,
    also_applies: fn(&Project) -> bool,
    is_on: Option<fn(&Workspace) -> bool>,
    needs_folder: bool,
    ending: Option<Ending>,
}

/// What a command ends. It waits until the designer has said which changes of the last game to keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Changes that were already asked about do not hold it up.
    Game,
    Editor,
}

impl Handler {
    pub fn new(run: impl Fn(&mut Window) + 'static) -> Self {
        Self {
            run: Box::new(run),
            also_applies: |_| false,
            is_on: None,
            needs_folder: false,
            ending: None,
        }
    }

    pub fn in_workspace(run: impl Fn(&mut Workspace) + 'static) -> Self {
        Self::new(move |window| run(window.workspace))
    }

    pub fn in_project(run: impl Fn(&mut Project) + 'static) -> Self {
        Self::new(move |window| {
            if let Some(project) = &mut window.workspace.project {
                run(project);
            }
        })
    }

    /// Has the model do one of its commands, and then follows that up.
    pub fn after(id: CommandId, follow_up: fn(&mut Workspace)) -> Self {
        Self::in_workspace(move |workspace| {
            if let Some(project) = &mut workspace.project {
                project.editor.perform(id);
                follow_up(workspace);
            }
        })
    }

    /// While this holds, the command applies whatever its own conditions say.
    pub fn also_when(self, also_applies: fn(&Project) -> bool) -> Self {
        Self { also_applies, ..self }
    }

    /// Makes it a switch of the window's.
    pub fn checked(self, is_on: fn(&Workspace) -> bool) -> Self {
        Self {
            is_on: Some(is_on),
            ..self
        }
    }

    /// It applies only to a project that has been saved.
    pub fn needs_folder(self) -> Self {
        Self {
            needs_folder: true,
            ..self
        }
    }

    pub fn ends(self, ending: Ending) -> Self {
        Self {
            ending: Some(ending),
            ..self
        }
    }
}

pub struct WindowCommands {
    commands: Arc<Commands>,
    handlers: HashMap<CommandId, Handler>,
}

impl WindowCommands {
    pub fn new(commands: Commands) -> Self {
        Self {
            commands: Arc::new(commands),
            handlers: HashMap::new(),
        }
    }

    /// All of them, as the model knows them.
    pub fn shared(&self) -> Arc<Commands> {
        self.commands.clone()
    }

    /// Declares a command of the window, which the methods of [`Command`] then describe.
    pub fn add(&mut self, id: CommandId, label: &'static str, handler: Handler) -> &mut Command {
        self.handlers.insert(id, handler);
        Arc::make_mut(&mut self.commands).add(id, label)
    }

    /// Has the window do one of the model's commands in its own way.
    pub fn take_over(&mut self, id: CommandId, handler: Handler) {
        self.handlers.insert(self.commands[id].id, handler);
    }

    /// Has the window do something once the model has done any of these.
    pub fn follow_up(&mut self, ids: &[CommandId], follow_up: fn(&mut Workspace)) {
        for id in ids {
            self.take_over(id, Handler::after(id, follow_up));
        }
    }

    pub fn perform(&self, window: &mut Window, id: CommandId) {
        let workspace = &mut *window.workspace;
        if !self.can(workspace.project.as_ref(), id) {
            return;
        }
        let handler = self.handlers.get(id);
        if let Some(project) = &mut workspace.project {
            project.finish_editing();
            project.editor.cancel();
            project.editor.playtests_mut().rewind_budget = workspace.preferences.rewind_budget();
            if let Some(ending) = handler.and_then(|handler| handler.ending) {
                playtest::stop(&mut project.editor);
                let tweaks = project.editor.playtests().tweaks.as_ref();
                if tweaks.is_some_and(|tweaks| tweaks.fresh || ending == Ending::Editor) {
                    return playing::ask_to_keep(workspace, Some(id));
                }
            }
        }
        if let Some(handler) = handler {
            (handler.run)(window);
        } else if let Some(project) = &mut window.workspace.project {
            project.editor.perform(id);
        }
    }
}

impl CommandStatus for WindowCommands {
    fn can(&self, project: Option<&Project>, id: CommandId) -> bool {
        let command = &self.commands[id];
        let Some(project) = project else {
            return command.scope == Scope::Always;
        };
        if let Some(handler) = self.handlers.get(id) {
            if handler.needs_folder && project.root().is_none() {
                return false;
            }
            if (handler.also_applies)(project) {
                return true;
            }
        }
        // A page hides the scene, so keys must not change it unseen.
        project.editor.can(id) && !(command.is_about_the_scene() && project.shared.page.is_some())
    }

    fn is_on(&self, workspace: &Workspace, id: CommandId) -> Option<bool> {
        match self.handlers.get(id).and_then(|handler| handler.is_on) {
            Some(is_on) => Some(is_on(workspace)),
            None => workspace.editor()?.is_on(id),
        }
    }
}
