//! The registry of all that the editor can be told to do. It feeds the menus, the keys, the command palette and the tool bar.
//!
//! A command is declared in one place, beside its code:
//!
//! ```text
//! register_commands!(declare);
//!
//! fn declare(commands: &mut Commands) {
//!     commands
//!         .add("Group", "Group")
//!         .menu(menus::GROUPING, 10)
//!         .keys(&["Ctrl+G"])
//!         .when(Editor::has_selection)
//!         .edit(group);
//! }
//! ```

use super::Editor;
use super::menus::{self, Section};
use super::refusal::Refusal;
use super::tool::ToolBehaviour;
use super::transaction::EditResult;
use crate::state::tools::toolbox::Tool;
use backlot_document::SceneKind;
use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

/// What a command is known by. Preferences store keys under it, so it never changes.
pub type CommandId = &'static str;

/// When a command's keys are heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// With or without a project.
    Always,
    /// With a project, playing or not.
    Project,
    /// While editing, which goes on in a game; its keys are heard there during a pause.
    Editing,
    /// While a tile layer is selected; these win over the same key elsewhere.
    Tiles,
    /// While editing a 2D scene.
    Flat,
    /// While editing a 3D scene; these win over the same key elsewhere.
    Spatial,
}

type Question = Arc<dyn Fn(&Editor) -> bool + Send + Sync>;

type Work = Arc<dyn Fn(&mut Editor) -> Result<(), Refusal> + Send + Sync>;

#[derive(Clone)]
pub struct Command {
    pub id: CommandId,
    pub label: &'static str,
    pub section: Section,
    position: u16,
    /// Ctrl stands for Cmd on macOS.
    pub default_keys: &'static [&'static str],
    /// Further words that the command palette finds it by.
    pub keywords: &'static str,
    pub scope: Scope,
    is_hidden_in_3d: bool,
    is_project_wide: bool,
    conditions: Vec<Question>,
    switch: Option<Question>,
    work: Vec<Work>,
    tool: Option<(Tool, ToolBehaviour)>,
}

impl Command {
    /// Its place in the menus. Within a section, lower positions come first.
    pub fn menu(&mut self, section: Section, position: u16) -> &mut Self {
        self.section = section;
        self.position = position;
        self
    }

    pub fn keys(&mut self, keys: &'static [&'static str]) -> &mut Self {
        self.default_keys = keys;
        self
    }

    pub fn keywords(&mut self, words: &'static str) -> &mut Self {
        self.keywords = words;
        self
    }

    pub fn scope(&mut self, scope: Scope) -> &mut Self {
        self.scope = scope;
        self
    }

    /// Leaves it out of the menus of a 3D scene, though it works there.
    pub fn hidden_in_3d(&mut self) -> &mut Self {
        self.is_hidden_in_3d = true;
        self
    }

    /// It is not about the scene in view, so it works while a page hides that.
    pub fn project_wide(&mut self) -> &mut Self {
        self.is_project_wide = true;
        self
    }

    /// Adds a condition; it applies while all hold.
    pub fn when(&mut self, condition: impl Fn(&Editor) -> bool + Send + Sync + 'static) -> &mut Self {
        self.conditions.push(Arc::new(condition));
        self
    }

    pub fn unless_playing(&mut self) -> &mut Self {
        self.when(|editor| !editor.is_playing())
    }

    /// Makes it a switch.
    pub fn checked(&mut self, is_on: impl Fn(&Editor) -> bool + Send + Sync + 'static) -> &mut Self {
        self.switch = Some(Arc::new(is_on));
        self
    }

    /// Has it make one undo step.
    pub fn edit(&mut self, edit: impl Fn(&Editor) -> EditResult + Send + Sync + 'static) -> &mut Self {
        self.run(move |editor| editor.submit(edit(editor)))
    }

    /// Has it do anything else, after what it does already.
    pub fn run(&mut self, work: impl Fn(&mut Editor) + Send + Sync + 'static) -> &mut Self {
        self.attempt(move |editor| {
            work(editor);
            Ok(())
        })
    }

    /// The same for work that may be refused.
    pub fn attempt(&mut self, work: impl Fn(&mut Editor) -> Result<(), Refusal> + Send + Sync + 'static) -> &mut Self {
        self.work.push(Arc::new(work));
        self
    }

    /// The tool that it takes in hand, if it does.
    pub fn tool(&self) -> Option<Tool> {
        self.tool.as_ref().map(|(tool, _)| *tool)
    }

    /// Whether it has a place in the menus while a scene of this kind is in view.
    pub fn suits(&self, kind: SceneKind) -> bool {
        match self.scope {
            Scope::Flat | Scope::Tiles => kind == SceneKind::Flat,
            Scope::Spatial => kind == SceneKind::Spatial,
            _ => kind == SceneKind::Flat || !self.is_hidden_in_3d,
        }
    }

    /// Whether it changes the scene in view, or how that is seen.
    pub fn is_about_the_scene(&self) -> bool {
        !matches!(self.scope, Scope::Always | Scope::Project) && !self.is_project_wide
    }

    pub(super) fn applies(&self, editor: &Editor) -> bool {
        let is_in_scope = match self.scope {
            Scope::Always | Scope::Project | Scope::Editing => true,
            Scope::Flat => !editor.is_spatial(),
            Scope::Spatial => editor.is_spatial(),
            Scope::Tiles => editor.tile_layer().is_some(),
        };
        is_in_scope && self.conditions.iter().all(|holds| holds(editor))
    }

    pub(super) fn is_on(&self, editor: &Editor) -> Option<bool> {
        self.switch.as_ref().map(|is_on| is_on(editor))
    }

    pub(super) fn perform(&self, editor: &mut Editor) -> Result<(), Refusal> {
        for work in &self.work {
            work(editor)?;
        }
        if let Some(tool) = self.tool() {
            editor.set_tool(tool);
        }
        Ok(())
    }
}

/// A function that declares commands, as [`register_commands`] hands it in.
pub(crate) struct Declaration(pub fn(&mut Commands));

inventory::collect!(Declaration);

/// Makes the commands and tools that a function declares a part of every editor.
macro_rules! register_commands {
    ($declare:path) => {
        inventory::submit!($crate::editor::command::Declaration($declare));
    };
}
pub(crate) use register_commands;

/// The commands and tools that every editor has.
pub fn builtin_commands() -> Commands {
    let mut commands = Commands::default();
    for Declaration(declare) in inventory::iter::<Declaration> {
        declare(&mut commands);
    }
    commands
}

#[derive(Clone, Default)]
pub struct Commands {
    by_id: BTreeMap<CommandId, Command>,
}

impl Commands {
    /// Declares a command, which the methods of [`Command`] then describe. It applies always, and does nothing yet.
    ///
    /// # Panics
    /// If the id is taken.
    pub fn add(&mut self, id: CommandId, label: &'static str) -> &mut Command {
        assert!(self.get(id).is_none(), "two commands have the id {id}");
        self.by_id.entry(id).or_insert(Command {
            id,
            label,
            section: menus::MORE_TOOLS,
            position: 0,
            default_keys: &[],
            keywords: "",
            scope: Scope::Editing,
            is_hidden_in_3d: false,
            is_project_wide: false,
            conditions: Vec::new(),
            switch: None,
            work: Vec::new(),
            tool: None,
        })
    }

    /// Declares a tool, and the command that takes it in hand.
    pub fn add_tool(&mut self, tool: Tool, label: &'static str, behaviour: ToolBehaviour) -> &mut Command {
        let command = self.add(tool.id, label);
        command.tool = Some((tool, behaviour));
        command.checked(move |editor| editor.tool() == tool)
    }

    pub fn get(&self, id: &str) -> Option<&Command> {
        self.by_id.get(id)
    }

    pub(super) fn behaviour(&self, tool: Tool) -> Option<&ToolBehaviour> {
        self.get(tool.id)?.tool.as_ref().map(|(_, behaviour)| behaviour)
    }

    /// In the order of the menus.
    pub fn all(&self) -> Vec<&Command> {
        let mut all: Vec<&Command> = self.by_id.values().collect();
        all.sort_by_key(|command| (command.section, command.position));
        all
    }

    /// The menus' sections in order, each with its commands.
    pub fn sections(&self) -> Vec<(Section, Vec<CommandId>)> {
        let all = self.all();
        all.chunk_by(|a, b| a.section == b.section)
            .map(|commands| (commands[0].section, commands.iter().map(|command| command.id).collect()))
            .collect()
    }

    pub fn in_section(&self, section: Section) -> Vec<CommandId> {
        let commands = self.all().into_iter().filter(|command| command.section == section);
        commands.map(|command| command.id).collect()
    }
}

/// For ids that the code itself names. One from a file goes through [`Commands::get`].
impl Index<CommandId> for Commands {
    type Output = Command;

    fn index(&self, id: CommandId) -> &Command {
        self.get(id).unwrap_or_else(|| panic!("no command has the id {id}"))
    }
}
