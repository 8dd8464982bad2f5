//! Which icon stands for what.

use backlot_document::components::{
    Animator, AutoTiles, Billboard, Block, BlockShape, Bone, Environment, Joint, Light, LightKind, Mesh, Mover, Path,
    Platformer, ScreenText, Shape, ShapeKind, Sprite, TileLayer, TopDown, Traits, Walker,
};
use backlot_document::{AssetKind, Entity};
use backlot_model::CommandId;
use backlot_sim::components::Pickup;
pub use egui_material_icons::MaterialIcon as Icon;
pub use egui_material_icons::icons::*;

pub fn of_entity(entity: &Entity, has_children: bool) -> Icon {
    let block = entity.get::<Block>();
    let light = entity.get::<Light>().map(|light| light.kind);
    let has = |name: &str| entity.component(name).is_some();
    let kinds = [
        (entity.has::<Walker>() || entity.has::<TopDown>(), ICON_DIRECTIONS_WALK),
        (entity.has::<Bone>(), ICON_FEMUR),
        (has("Ground"), ICON_LANDSCAPE),
        (entity.has::<Path>(), ICON_CONVERSION_PATH),
        (entity.has::<Joint>(), ICON_LINK),
        (
            entity
                .get::<backlot_sim::components::Health>()
                .is_some_and(|health| !health.when_all.is_empty()),
            ICON_TARGET,
        ),
        (has("Slider"), ICON_TUNE),
        (has("Toggle"), ICON_CHECK_BOX),
        (has("Button"), ICON_BUTTONS_ALT),
        (has("List"), ICON_LIST),
        (has("Container"), ICON_VIEW_AGENDA),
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
        (entity.has_trait(Traits::CAMERA), ICON_VIDEOCAM),
        (entity.has::<Platformer>(), ICON_DIRECTIONS_RUN),
        (entity.has::<Pickup>(), ICON_STAR),
        (entity.has::<Sprite>(), ICON_IMAGE),
        (has("Light2d"), ICON_LIGHTBULB),
        (has("AmbientLight"), ICON_DARK_MODE),
        (entity.has::<ScreenText>() || has("WorldText"), ICON_TITLE),
        (has("DrawnShape"), ICON_CATEGORY),
        (has("Line"), ICON_SHOW_CHART),
        (
            entity
                .get::<Shape>()
                .is_some_and(|shape| shape.kind == ShapeKind::Point),
            ICON_LOCATION_ON,
        ),
        (entity.has::<Shape>(), ICON_POLYLINE),
        (entity.has_trait(Traits::COLLIDER), ICON_CROP_SQUARE),
        (entity.has::<Animator>(), ICON_ACCESSIBILITY_NEW),
        (has("Particles"), ICON_AUTO_AWESOME),
        (has("Trail"), ICON_GESTURE),
        (has("Sound"), ICON_VOLUME_UP),
        (has("Spawner"), ICON_EGG),
        (entity.has_rules(), ICON_BOLT),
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
        AssetKind::RuleGroup => ICON_BOLT,
        AssetKind::Link => ICON_LINK,
        AssetKind::Sound => ICON_VOLUME_UP,
        AssetKind::Font => ICON_FONT_DOWNLOAD,
        AssetKind::Script => ICON_CODE,
        AssetKind::Shader => ICON_GRADIENT,
        AssetKind::Table => ICON_TABLE,
        AssetKind::Dialogue => ICON_FORUM,
        AssetKind::Theme => ICON_PALETTE,
        AssetKind::Language => ICON_TRANSLATE,
    }
}

/// For the commands that have a button.
pub fn of_command(id: CommandId) -> Icon {
    match id {
        "SelectTool" => ICON_ARROW_SELECTOR_TOOL,
        "MoveTool" => ICON_OPEN_WITH,
        "RotateTool" => ICON_REFRESH,
        "ScaleTool" => ICON_OPEN_IN_FULL,
        "BrushTool" => ICON_BRUSH,
        "EraserTool" => ICON_INK_ERASER,
        "FillTool" => ICON_FORMAT_COLOR_FILL,
        "RectangleTool" => ICON_RECTANGLE,
        "EllipseTool" => ICON_CIRCLE,
        "LineTool" => ICON_PEN_SIZE_2,
        "PickerTool" => ICON_COLORIZE,
        "MarqueeTool" => ICON_SELECT,
        "WandTool" => ICON_AUTO_FIX_HIGH,
        "ReplaceTool" => ICON_FIND_REPLACE,
        "BlockTool" => ICON_DEPLOYED_CODE,
        "KitTool" => ICON_DASHBOARD_CUSTOMIZE,
        "WayTool" => ICON_ROUTE,
        "GroundTool" => ICON_LANDSCAPE,
        "PathTool" => ICON_CONVERSION_PATH,
        "MeasureTool" => ICON_STRAIGHTEN,
        "ScatterTool" => ICON_GRAIN,
        "LocalAxes" => ICON_3D_ROTATION,
        "VertexSnap" => ICON_POLYLINE,
        "DropToFloor" => ICON_VERTICAL_ALIGN_BOTTOM,
        "FourViews" => ICON_WINDOW,
        "LayOutScreen" => ICON_WEB_ASSET,
        "SaveStamp" => ICON_BOOKMARK_ADD,
        "WorldView" => ICON_PUBLIC,
        "FlipX" => ICON_SWAP_HORIZ,
        "FlipY" => ICON_SWAP_VERT,
        "TurnRight" | "TurnPiece" => ICON_ROTATE_90_DEGREES_CW,
        "RandomBrush" => ICON_CASINO,

        "ShapeTool" => ICON_ACTIVITY_ZONE,
        "ShowColliders" => ICON_CROP_FREE,
        "FreeCamera" => ICON_VIDEOCAM,
        "SaveReplay" => ICON_SAVE,
        "BoneTool" => ICON_FEMUR,
        "WeightTool" => ICON_BLUR_ON,
        "PreviousKey" => ICON_SKIP_PREVIOUS,
        "NextKey" => ICON_SKIP_NEXT,
        "PlayClip" => ICON_PLAY_ARROW,
        "LoopClip" => ICON_REPEAT,
        "SetKey" => ICON_KEY,
        "AutoKey" => ICON_RADIO_BUTTON_CHECKED,
        "OnionSkin" => ICON_LAYERS,
        "Watch" => ICON_RESUME,
        "Pause" => ICON_PAUSE,
        "Step" => ICON_SKIP_NEXT,

        _ => ICON_ADD,
    }
}
