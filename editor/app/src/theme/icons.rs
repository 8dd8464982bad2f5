//! Which icon stands for what.

use backlot_document::components::{
    Animator, AutoTiles, Billboard, Block, BlockShape, Bone, Camera, Camera3d, Collider, Collider3d, Environment,
    Joint, Light, LightKind, Mesh, Mover, Path, Pickup, Platformer, Rules, ScreenText, Shape, ShapeKind, Sprite,
    TileLayer, TopDown, Walker,
};
use backlot_document::{AssetKind, Entity};
use backlot_model::Action;
pub use egui_material_icons::MaterialIcon as Icon;
pub use egui_material_icons::icons::*;

pub fn of_entity(entity: &Entity, has_children: bool) -> Icon {
    let block = entity.get::<Block>();
    let light = entity.get::<Light>().map(|light| light.kind);
    let has = |name: &str| entity.component(name).is_some();
    let kinds = [
        (entity.has::<Walker>() || entity.has::<TopDown>(), ICON_DIRECTIONS_WALK),
        (entity.has::<Bone>(), ICON_FEMUR),
        (entity.has::<Path>(), ICON_CONVERSION_PATH),
        (entity.has::<Joint>(), ICON_LINK),
        (
            entity
                .get::<backlot_document::components::Health>()
                .is_some_and(|health| !health.when_all.is_empty()),
            ICON_TARGET,
        ),
        (has("Button"), ICON_BUTTONS_ALT),
        (has("TouchStick") || has("TouchButton"), ICON_TOUCH_APP),
        (has("Bar"), ICON_SLIDERS),
        (has("CameraView"), ICON_PICTURE_IN_PICTURE),
        (has("Widget") && !has("ScreenText"), ICON_WEB_ASSET),
        (has("Agent"), ICON_PSYCHOLOGY),
        (has("Navigation"), ICON_ROUTE),
        (has("BoneSlider"), ICON_TUNE),
        (has("HitBox"), ICON_TARGET),
        (has("Patrol"), ICON_PEST_CONTROL),
        (has("Damage") && !has("TileLayer"), ICON_DANGEROUS),
        (has("Door"), ICON_DOOR_FRONT),
        (has("SceneExit"), ICON_EXIT_TO_APP),
        (has("Checkpoint"), ICON_TOUR),
        (has("Switch"), ICON_FLAG),
        (has("ScreenEffect"), ICON_BLUR_ON),
        (entity.has::<Mover>(), ICON_SYNC_ALT),
        (light == Some(LightKind::Directional), ICON_LIGHT_MODE),
        (light == Some(LightKind::Spot), ICON_HIGHLIGHT),
        (light.is_some(), ICON_LIGHTBULB),
        (entity.has::<Environment>(), ICON_CLOUD),
        (block.is_some_and(|block| block.subtract), ICON_CONTENT_CUT),
        (
            block.is_some(),
            of_block(block.map_or(BlockShape::Box, |block| block.shape)),
        ),
        (entity.has::<Mesh>(), ICON_VIEW_IN_AR),
        (entity.has::<Billboard>(), ICON_IMAGE),
        (entity.has::<AutoTiles>(), ICON_AUTO_AWESOME),
        (entity.has::<TileLayer>(), ICON_GRID_VIEW),
        (entity.has::<Camera>() || entity.has::<Camera3d>(), ICON_VIDEOCAM),
        (entity.has::<Platformer>(), ICON_DIRECTIONS_RUN),
        (entity.has::<Pickup>(), ICON_STAR),
        (entity.has::<Sprite>(), ICON_IMAGE),
        (entity.has::<ScreenText>(), ICON_TITLE),
        (
            entity
                .get::<Shape>()
                .is_some_and(|shape| shape.kind == ShapeKind::Point),
            ICON_LOCATION_ON,
        ),
        (entity.has::<Shape>(), ICON_POLYLINE),
        (entity.has::<Collider>() || entity.has::<Collider3d>(), ICON_CROP_SQUARE),
        (entity.has::<Animator>(), ICON_ACCESSIBILITY_NEW),
        (has("Particles"), ICON_AUTO_AWESOME),
        (has("Sound"), ICON_VOLUME_UP),
        (has("Spawner"), ICON_EGG),
        (entity.has::<Rules>(), ICON_BOLT),
        (entity.prefab.is_some(), ICON_WIDGETS),
        (has_children, ICON_FOLDER),
    ];
    kinds
        .into_iter()
        .find(|(is, _)| *is)
        .map_or(ICON_MY_LOCATION, |(_, icon)| icon)
}

pub fn of_block(shape: BlockShape) -> Icon {
    match shape {
        BlockShape::Box => ICON_DEPLOYED_CODE,
        BlockShape::Ramp => ICON_SIGNAL_CELLULAR_NULL,
        BlockShape::Stairs => ICON_STAIRS_2,
        BlockShape::Cylinder => ICON_DATABASE,
        BlockShape::Sphere => ICON_CIRCLE,
        BlockShape::Plane => ICON_CROP_LANDSCAPE,
    }
}

pub fn of_asset(kind: AssetKind) -> Icon {
    match kind {
        AssetKind::Scene => ICON_MOVIE,
        AssetKind::TileSet => ICON_GRID_VIEW,
        AssetKind::Model => ICON_VIEW_IN_AR,
        AssetKind::Material => ICON_TEXTURE,
        AssetKind::Image => ICON_IMAGE,
        AssetKind::Clip => ICON_ANIMATION,
        AssetKind::Machine => ICON_ACCOUNT_TREE,
        AssetKind::Sound => ICON_VOLUME_UP,
        AssetKind::Font => ICON_FONT_DOWNLOAD,
        AssetKind::Script => ICON_CODE,
        AssetKind::Shader => ICON_GRADIENT,
        AssetKind::Table => ICON_TABLE,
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
        Action::BlockTool => ICON_DEPLOYED_CODE,
        Action::KitTool => ICON_DASHBOARD_CUSTOMIZE,
        Action::WayTool => ICON_ROUTE,
        Action::ScatterTool => ICON_GRAIN,
        Action::LocalAxes => ICON_3D_ROTATION,
        Action::VertexSnap => ICON_POLYLINE,
        Action::DropToFloor => ICON_VERTICAL_ALIGN_BOTTOM,
        Action::FourViews => ICON_WINDOW,
        Action::LayOutScreen => ICON_WEB_ASSET,
        Action::SaveStamp => ICON_BOOKMARK_ADD,
        Action::WorldView => ICON_PUBLIC,
        Action::FlipX => ICON_SWAP_HORIZ,
        Action::FlipY => ICON_SWAP_VERT,
        Action::TurnRight | Action::TurnPiece => ICON_ROTATE_90_DEGREES_CW,
        Action::RandomBrush => ICON_CASINO,

        Action::ShapeTool => ICON_ACTIVITY_ZONE,
        Action::ShowColliders => ICON_CROP_FREE,
        Action::FreeCamera => ICON_VIDEOCAM,
        Action::SaveReplay => ICON_SAVE,
        Action::BoneTool => ICON_FEMUR,
        Action::WeightTool => ICON_BLUR_ON,
        Action::PreviousKey => ICON_SKIP_PREVIOUS,
        Action::NextKey => ICON_SKIP_NEXT,
        Action::PlayClip => ICON_PLAY_ARROW,
        Action::LoopClip => ICON_REPEAT,
        Action::SetKey => ICON_KEY,
        Action::AutoKey => ICON_RADIO_BUTTON_CHECKED,
        Action::OnionSkin => ICON_LAYERS,
        Action::Watch => ICON_RESUME,
        Action::Pause => ICON_PAUSE,
        Action::Step => ICON_SKIP_NEXT,

        _ => ICON_ADD,
    }
}
