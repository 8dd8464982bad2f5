//! The switches of the View menu: what the viewport shows, and what snaps.

use super::space;
use crate::editor::command::{Command, CommandId, Commands, Scope, register_commands};
use crate::editor::{Editor, menus};
use backlot_world::Shading;

fn add_shading<'a>(
    commands: &'a mut Commands,
    id: CommandId,
    label: &'static str,
    shading: Shading,
) -> &'a mut Command {
    commands
        .add(id, label)
        .scope(Scope::Spatial)
        .checked(move |editor| editor.view().shading == shading)
        .run(move |editor| editor.view_mut().shading = shading)
}

fn toggle_visibility(editor: &mut Editor) {
    let view = editor.view_mut();
    view.show_visibility ^= true;
    view.show_statistics |= view.show_visibility;
}

fn toggle_frozen_culling(editor: &mut Editor) {
    if editor.viewport_mut().frozen.take().is_none() {
        editor.viewport_mut().frozen = Some((space::orbit(editor), editor.viewport().size));
        editor.view_mut().show_statistics = true;
    }
}

fn register_rendering(commands: &mut Commands) {
    add_shading(commands, "Lit", "Lit", Shading::Lit).menu(menus::SHADING, 10);
    add_shading(commands, "Unlit", "Unlit", Shading::Unlit).menu(menus::SHADING, 20);
    add_shading(commands, "Wireframe", "Wireframe", Shading::Wireframe).menu(menus::SHADING, 30);
    commands
        .add("ShowFog", "Show fog")
        .menu(menus::RENDERING, 10)
        .scope(Scope::Spatial)
        .checked(|editor| editor.view().show_fog)
        .run(|editor| editor.view_mut().show_fog ^= true);
    commands
        .add("ShowStatistics", "Show statistics")
        .menu(menus::RENDERING, 20)
        .scope(Scope::Spatial)
        .checked(|editor| editor.view().show_statistics)
        .run(|editor| editor.view_mut().show_statistics ^= true);
    commands
        .add("ShowVisibility", "Show visibility")
        .menu(menus::RENDERING, 30)
        .keywords("occlusion culling partition pvs bsp cells")
        .scope(Scope::Spatial)
        .checked(|editor| editor.view().show_visibility)
        .run(toggle_visibility);
    commands
        .add("FreezeCulling", "Freeze the culling")
        .menu(menus::RENDERING, 40)
        .scope(Scope::Spatial)
        .checked(|editor| editor.viewport().frozen.is_some())
        .run(toggle_frozen_culling);
}

fn register_aids(commands: &mut Commands) {
    commands
        .add("Snap", "Snap to grid")
        .menu(menus::AIDS, 10)
        .keys(&["Shift+G"])
        .checked(|editor| editor.view().snap)
        .run(|editor| editor.view_mut().snap ^= true);
    commands
        .add("ShowGrid", "Show grid")
        .menu(menus::AIDS, 20)
        .keys(&["G"])
        .checked(|editor| editor.view().show_grid)
        .run(|editor| editor.view_mut().show_grid ^= true);
    commands
        .add("ShowCameras", "Show cameras and lights")
        .menu(menus::AIDS, 30)
        .checked(|editor| editor.view().show_cameras)
        .run(|editor| editor.view_mut().show_cameras ^= true);
    commands
        .add("ShowLighting", "Show lighting")
        .menu(menus::AIDS, 35)
        .keys(&["Shift+L"])
        .keywords("2d lights shadows dark ambient")
        .scope(Scope::Flat)
        .checked(|editor| editor.view().show_lighting)
        .run(|editor| editor.view_mut().show_lighting ^= true);
    commands
        .add("ShowColliders", "Show collision")
        .menu(menus::AIDS, 40)
        .keys(&["C"])
        .checked(|editor| editor.view().show_colliders)
        .run(|editor| editor.view_mut().show_colliders ^= true);
    commands
        .add("ShowNavmesh", "Show navmesh")
        .menu(menus::AIDS, 50)
        .keywords("navmesh navigation pathfinding agents")
        .checked(|editor| editor.view().show_navmesh)
        .run(|editor| editor.view_mut().show_navmesh ^= true);
    commands
        .add("ShowBones", "Show all bones")
        .menu(menus::AIDS, 60)
        .checked(|editor| editor.view().show_bones)
        .run(|editor| editor.view_mut().show_bones ^= true);
    commands
        .add("ShowMinimap", "Show minimap")
        .menu(menus::AIDS, 70)
        .keys(&["M"])
        .scope(Scope::Flat)
        .checked(|editor| editor.view().show_minimap)
        .run(|editor| editor.view_mut().show_minimap ^= true);
    commands
        .add("DimLayers", "Dim the other layers")
        .menu(menus::AIDS, 80)
        .keys(&["Shift+H"])
        .scope(Scope::Flat)
        .checked(|editor| editor.view().dim_layers)
        .run(|editor| editor.view_mut().dim_layers ^= true);
    commands
        .add("AlwaysAnimate", "Always animate")
        .menu(menus::AIDS, 90)
        .checked(|editor| editor.view().always_animate)
        .run(|editor| editor.view_mut().always_animate ^= true);
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    register_rendering(commands);
    register_aids(commands);
}
