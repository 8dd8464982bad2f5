//! Which icon stands for what.

use backlot_document::components::{
    AutoTiles, Camera, Collider, Goal, Pickup, Platformer, ScreenText, Shape, ShapeKind, Sprite, TileLayer,
};
use backlot_document::{AssetKind, Entity};
use backlot_model::Action;
pub use egui_material_icons::MaterialIcon as Icon;
pub use egui_material_icons::icons::*;

pub fn of_entity(entity: &Entity, has_children: bool) -> Icon {
    let kinds = [
        (entity.has::<AutoTiles>(), ICON_AUTO_AWESOME),
        (entity.has::<TileLayer>(), ICON_GRID_VIEW),
        (entity.has::<Camera>(), ICON_VIDEOCAM),
        (entity.has::<Platformer>(), ICON_DIRECTIONS_RUN),
        (entity.has::<Goal>(), ICON_FLAG),
        (entity.has::<Pickup>(), ICON_STAR),
        (entity.has::<Sprite>(), ICON_IMAGE),
        (entity.has::<ScreenText>(), ICON_TITLE),
        (entity.get::<Shape>().is_some_and(|shape| shape.kind == ShapeKind::Point), ICON_LOCATION_ON),
        (entity.has::<Shape>(), ICON_POLYLINE),
        (entity.has::<Collider>(), ICON_CROP_SQUARE),
        (has_children, ICON_FOLDER),
    ];
    kinds.into_iter().find(|(is, _)| *is).map_or(ICON_DEPLOYED_CODE, |(_, icon)| icon)
}

pub fn of_asset(kind: AssetKind) -> Icon {
    match kind {
        AssetKind::Scene => ICON_MOVIE,
        AssetKind::TileSet => ICON_GRID_VIEW,
        AssetKind::Image => ICON_IMAGE,
    }
}

/// For the actions that have a button.
pub fn of_action(action: Action) -> Icon {
    match action {
        Action::SelectTool => ICON_ARROW_SELECTOR_TOOL,
        Action::MoveTool => ICON_OPEN_WITH,
        Action::RotateTool => ICON_REFRESH,
        Action::ScaleTool => ICON_OPEN_IN_FULL,
        Action::BrushTool => ICON_BRUSH,
        Action::EraserTool => ICON_INK_ERASER,
        Action::FillTool => ICON_FORMAT_COLOR_FILL,
        Action::RectangleTool => ICON_RECTANGLE,
        Action::EllipseTool => ICON_CIRCLE,
        Action::LineTool => ICON_PEN_SIZE_2,
        Action::PickerTool => ICON_COLORIZE,
        Action::MarqueeTool => ICON_SELECT,
        Action::WandTool => ICON_AUTO_FIX_HIGH,
        Action::ReplaceTool => ICON_FIND_REPLACE,
        Action::SaveStamp => ICON_BOOKMARK_ADD,
        Action::WorldView => ICON_PUBLIC,
        Action::FlipX => ICON_SWAP_HORIZ,
        Action::FlipY => ICON_SWAP_VERT,
        Action::TurnRight => ICON_ROTATE_90_DEGREES_CW,
        Action::RandomBrush => ICON_CASINO,

        Action::Pause => ICON_PAUSE,
        Action::Step => ICON_SKIP_NEXT,

        _ => ICON_ADD,
    }
}
