//! Commands and tools that are added to the registry from outside, as a plug-in's are.

use crate::support::*;
use backlot_document::IdSource;
use backlot_model::editor::menus;
use backlot_model::edits::entities::tree;
use backlot_model::edits::project::bindings;
use backlot_model::{
    Begun, Editor, Effect, Gesture, Overlay, Pointer, Refusal, Tool, ToolBehaviour, ToolKind, builtin_commands,
    overlays,
};

#[test]
fn an_added_command_has_its_place_in_the_menus_and_is_one_undo_step() {
    let mut commands = builtin_commands();
    let suffix = String::from(" (old)");
    commands
        .add("MarkOld", "Mark as old")
        .menu(menus::GROUPING, 15)
        .when(|editor| editor.sole_selected().is_some())
        .edit(move |editor| {
            let entity = editor.sole_selected().ok_or(Refusal::NothingToEdit)?;
            tree::rename(editor, &[entity.id], &format!("{}{suffix}", entity.name))
        });
    assert_eq!(
        commands.in_section(menus::GROUPING),
        ["Group", "MarkOld", "Ungroup", "Hide", "Lock"]
    );

    let mut editor = editor();
    editor.set_commands(commands);
    assert!(!editor.can("MarkOld"));
    editor.select([editor.id("Hero")]);
    editor.perform("MarkOld");
    assert_eq!(editor.names(), ["Hero (old)"]);
    editor.perform("Undo");
    assert_eq!(editor.names(), ["Hero"]);
}

#[test]
fn a_refusal_says_why_and_is_told_to_the_designer() {
    let mut editor = editor();
    let refused = bindings::rename_action(&mut editor, "jump", "fire");
    assert_eq!(refused, Err(Refusal::ActionNameTaken("fire".into())));
    editor.attempt(|_| refused);
    assert_eq!(
        editor.take_notice().unwrap(),
        "There is already an action named \"fire\""
    );
    assert_eq!(editor.steps(), (0, 0));
}

/// Hides the selection wherever the pointer is.
struct Vanish;

impl Gesture for Vanish {
    fn update(&mut self, editor: &Editor, _: Pointer) -> Vec<Effect> {
        vec![Effect::Patches(
            editor.changed(editor.selection(), |entity| entity.hidden = true),
        )]
    }

    fn label(&self, editor: &Editor) -> String {
        editor.label("Vanish")
    }

    fn overlay(&self, _: &Editor, _: &mut Overlay) {}
}

#[test]
fn an_added_tool_gets_the_pointer_and_is_put_away_when_it_has_nothing_to_work_on() {
    const VANISH: Tool = Tool::new("VanishTool", ToolKind::Inspects);
    fn begin(_: &Editor, _: Pointer, _: IdSource) -> Begun {
        Some(Box::new(Vanish))
    }
    let behaviour = ToolBehaviour::new(begin, |_, overlay| overlay.hint.push("Click: hide".into()));
    let mut commands = builtin_commands();
    commands.add_tool(VANISH, "Vanish", behaviour.usable_while(Editor::has_selection));

    let mut editor = editor();
    editor.set_commands(commands);
    editor.select([editor.id("Hero")]);
    editor.perform("VanishTool");
    assert_eq!(editor.is_on("VanishTool"), Some(true));
    assert_eq!(overlays::overlay(&editor).hint, ["Click: hide"]);
    editor.click(cell(0, 0));
    assert!(editor.entity("Hero").hidden);
    assert_eq!(editor.step_label(0), Some("Vanish Hero"));
    editor.select([]);
    assert_eq!(editor.tool(), Tool::MOVE);
}
