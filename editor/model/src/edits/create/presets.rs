//! The commands that add ready-made entities.

use super::preset::{Behaviour, Preset, ScreenPart};
use super::{actors, agents, behaviours, flat, in_space, screen_parts};
use crate::editor::command::{Command, CommandId, Commands, Scope, register_commands};
use crate::editor::{Editor, menus};
use backlot_document::components::{BlockShape, CameraMode, JointKind, LightKind, MindKind, ShapeKind};

/// Adds an entity in the middle of the view, and selects it.
pub fn add(editor: &mut Editor, preset: Preset) {
    match preset {
        Preset::Crate | Preset::Target | Preset::Platform | Preset::Ladder => actors::add_prop(editor, preset),
        Preset::Joint(kind) => editor.submit(actors::add_joint(editor, kind)),
        Preset::Path => editor.submit(super::paths::add_path(editor)),
        Preset::Screen(part) => screen_parts::add_screen_part(editor, part),
        Preset::Behaviour(behaviour) => behaviours::add_behaviour(editor, behaviour),
        Preset::Agent(kind) => agents::add_agent(editor, kind),
        Preset::Walker(mode) if editor.is_spatial() => editor.submit(actors::add_walker(editor, mode)),
        _ if editor.is_spatial() => editor.submit(in_space::add_in_space(editor, preset)),
        _ => flat::add_flat(editor, preset),
    }
}

/// Declares the command that adds a ready-made entity.
fn add_preset<'a>(commands: &'a mut Commands, id: CommandId, label: &'static str, preset: Preset) -> &'a mut Command {
    let applies = move |editor: &Editor| match preset {
        Preset::Joint(_) => (1..=2).contains(&editor.selection().len()),
        _ => editor.has_scene(),
    };
    commands
        .add(id, label)
        .when(applies)
        .run(move |editor| add(editor, preset))
}

fn register_scenery(commands: &mut Commands) {
    add_preset(commands, "AddBox", "Add box", Preset::Block(BlockShape::Box))
        .menu(menus::BLOCKS, 10)
        .scope(Scope::Spatial);
    add_preset(commands, "AddRamp", "Add ramp", Preset::Block(BlockShape::Ramp))
        .menu(menus::BLOCKS, 20)
        .scope(Scope::Spatial);
    add_preset(commands, "AddStairs", "Add stairs", Preset::Block(BlockShape::Stairs))
        .menu(menus::BLOCKS, 30)
        .scope(Scope::Spatial);
    add_preset(
        commands,
        "AddCylinder",
        "Add cylinder",
        Preset::Block(BlockShape::Cylinder),
    )
    .menu(menus::BLOCKS, 40)
    .scope(Scope::Spatial);
    add_preset(commands, "AddSphere", "Add sphere", Preset::Block(BlockShape::Sphere))
        .menu(menus::BLOCKS, 50)
        .scope(Scope::Spatial);
    add_preset(commands, "AddPlane", "Add plane", Preset::Block(BlockShape::Plane))
        .menu(menus::BLOCKS, 60)
        .scope(Scope::Spatial);
    add_preset(
        commands,
        "AddPointLight",
        "Add point light",
        Preset::Light(LightKind::Point),
    )
    .menu(menus::LIGHTING, 10)
    .scope(Scope::Spatial);
    add_preset(
        commands,
        "AddSpotLight",
        "Add spot light",
        Preset::Light(LightKind::Spot),
    )
    .menu(menus::LIGHTING, 20)
    .scope(Scope::Spatial);
    add_preset(commands, "AddSun", "Add sun", Preset::Light(LightKind::Directional))
        .menu(menus::LIGHTING, 30)
        .keywords("directional light shadows")
        .scope(Scope::Spatial);
    add_preset(commands, "AddEnvironment", "Add sky and fog", Preset::Environment)
        .menu(menus::LIGHTING, 40)
        .keywords("environment ambient background")
        .scope(Scope::Spatial);
    add_preset(commands, "AddBillboard", "Add billboard", Preset::Billboard)
        .menu(menus::BASICS, 10)
        .scope(Scope::Spatial);
    add_preset(commands, "AddTileLayer", "Add tile layer", Preset::TileLayer)
        .menu(menus::BASICS, 20)
        .scope(Scope::Flat);
    add_preset(commands, "AddSprite", "Add sprite", Preset::Sprite)
        .menu(menus::BASICS, 40)
        .scope(Scope::Flat);
    add_preset(commands, "AddEmpty", "Add empty entity", Preset::Empty).menu(menus::BASICS, 50);
    add_preset(commands, "AddPoint", "Add point", Preset::Shape(ShapeKind::Point))
        .menu(menus::SHAPES, 10)
        .scope(Scope::Flat);
    add_preset(
        commands,
        "AddRectangle",
        "Add rectangle",
        Preset::Shape(ShapeKind::Rectangle),
    )
    .menu(menus::SHAPES, 20)
    .scope(Scope::Flat);
    add_preset(commands, "AddEllipse", "Add ellipse", Preset::Shape(ShapeKind::Ellipse))
        .menu(menus::SHAPES, 30)
        .scope(Scope::Flat);
    add_preset(commands, "AddPolygon", "Add polygon", Preset::Shape(ShapeKind::Polygon))
        .menu(menus::SHAPES, 40)
        .scope(Scope::Flat);
    add_preset(
        commands,
        "AddPolyline",
        "Add polyline",
        Preset::Shape(ShapeKind::Polyline),
    )
    .menu(menus::SHAPES, 50)
    .scope(Scope::Flat);
}

fn register_gameplay(commands: &mut Commands) {
    add_preset(commands, "AddCharacter", "Add character", Preset::Character)
        .menu(menus::GAMEPLAY, 10)
        .keywords("platformer player")
        .scope(Scope::Flat);
    add_preset(commands, "AddTopDown", "Add top-down character", Preset::TopDown)
        .menu(menus::GAMEPLAY, 20)
        .scope(Scope::Flat);
    add_preset(
        commands,
        "AddFirstPerson",
        "Add first-person character",
        Preset::Walker(CameraMode::FirstPerson),
    )
    .menu(menus::GAMEPLAY, 30)
    .scope(Scope::Spatial);
    add_preset(
        commands,
        "AddThirdPerson",
        "Add third-person character",
        Preset::Walker(CameraMode::Orbit),
    )
    .menu(menus::GAMEPLAY, 40)
    .scope(Scope::Spatial);
    add_preset(commands, "AddCamera", "Add camera", Preset::Camera).menu(menus::GAMEPLAY, 60);
    add_preset(commands, "AddPickup", "Add pickup", Preset::Pickup)
        .menu(menus::GAMEPLAY, 70)
        .keywords("coin key collect");
    add_preset(commands, "AddGoal", "Add goal", Preset::Goal).menu(menus::GAMEPLAY, 80);
    add_preset(
        commands,
        "AddHazard",
        "Add hazard",
        Preset::Behaviour(Behaviour::Hazard),
    )
    .menu(menus::BEHAVIOURS, 10)
    .keywords("damage spikes lava health");
    add_preset(
        commands,
        "AddEnemy",
        "Add patrolling enemy",
        Preset::Behaviour(Behaviour::Enemy),
    )
    .menu(menus::BEHAVIOURS, 20);
    add_preset(
        commands,
        "AddCheckpoint",
        "Add checkpoint",
        Preset::Behaviour(Behaviour::Checkpoint),
    )
    .menu(menus::BEHAVIOURS, 30);
    add_preset(
        commands,
        "AddSwitch",
        "Add switch",
        Preset::Behaviour(Behaviour::Switch),
    )
    .menu(menus::BEHAVIOURS, 40);
    add_preset(commands, "AddDoor", "Add door", Preset::Behaviour(Behaviour::Door)).menu(menus::BEHAVIOURS, 50);
    add_preset(
        commands,
        "AddSpawner",
        "Add spawner",
        Preset::Behaviour(Behaviour::Spawner),
    )
    .menu(menus::BEHAVIOURS, 60)
    .keywords("gun projectile");
    add_preset(
        commands,
        "AddExit",
        "Add scene exit",
        Preset::Behaviour(Behaviour::Exit),
    )
    .menu(menus::BEHAVIOURS, 70);
    add_preset(commands, "AddWanderer", "Add wanderer", Preset::Agent(MindKind::Wander))
        .menu(menus::AGENTS, 10)
        .keywords("agent ai npc enemy mind");
    add_preset(
        commands,
        "AddGuard",
        "Add guard on patrol",
        Preset::Agent(MindKind::Patrol),
    )
    .menu(menus::AGENTS, 20)
    .keywords("agent ai npc enemy mind");
    add_preset(
        commands,
        "AddPredator",
        "Add predator",
        Preset::Agent(MindKind::Predator),
    )
    .menu(menus::AGENTS, 30)
    .keywords("agent ai npc enemy mind");
    add_preset(commands, "AddPrey", "Add prey", Preset::Agent(MindKind::Prey))
        .menu(menus::AGENTS, 40)
        .keywords("agent ai npc enemy mind");
}

fn register_screen(commands: &mut Commands) {
    add_preset(
        commands,
        "AddScreenText",
        "Add screen text",
        Preset::Screen(ScreenPart::Text),
    )
    .menu(menus::SCREEN_UI, 10);
    add_preset(
        commands,
        "AddCounter",
        "Add counter",
        Preset::Screen(ScreenPart::Counter),
    )
    .menu(menus::SCREEN_UI, 20)
    .keywords("hud score coins gui");
    add_preset(
        commands,
        "AddHealthBar",
        "Add health bar",
        Preset::Screen(ScreenPart::HealthBar),
    )
    .menu(menus::SCREEN_UI, 30);
    add_preset(
        commands,
        "AddPanel",
        "Add panel or image",
        Preset::Screen(ScreenPart::Panel),
    )
    .menu(menus::SCREEN_UI, 40);
    add_preset(commands, "AddButton", "Add button", Preset::Screen(ScreenPart::Button)).menu(menus::SCREEN_UI, 50);
    add_preset(
        commands,
        "AddTextField",
        "Add text field",
        Preset::Screen(ScreenPart::TextField),
    )
    .menu(menus::SCREEN_UI, 60);
    add_preset(commands, "AddLobby", "Add lobby", Preset::Screen(ScreenPart::Lobby))
        .menu(menus::SCREEN_UI, 70)
        .keywords("multiplayer network online co-op split screen host join");
    add_preset(
        commands,
        "AddDialogue",
        "Add dialogue box",
        Preset::Screen(ScreenPart::Dialogue),
    )
    .menu(menus::SCREEN_UI, 80);
    add_preset(
        commands,
        "AddWinScreen",
        "Add win screen",
        Preset::Screen(ScreenPart::WinScreen),
    )
    .menu(menus::SCREEN_UI, 90);
    add_preset(
        commands,
        "AddLoseScreen",
        "Add lose screen",
        Preset::Screen(ScreenPart::LoseScreen),
    )
    .menu(menus::SCREEN_UI, 91)
    .keywords("game over defeat");
    add_preset(
        commands,
        "AddCameraView",
        "Add camera view",
        Preset::Screen(ScreenPart::CameraView),
    )
    .menu(menus::SCREEN_UI, 100)
    .keywords("minimap mirror picture in picture");
    add_preset(
        commands,
        "AddTouchStick",
        "Add touch stick",
        Preset::Screen(ScreenPart::TouchStick),
    )
    .menu(menus::SCREEN_UI, 110)
    .keywords("phone mobile joystick on-screen controls");
    add_preset(
        commands,
        "AddTouchButton",
        "Add touch button",
        Preset::Screen(ScreenPart::TouchButton),
    )
    .menu(menus::SCREEN_UI, 120)
    .keywords("phone mobile joystick on-screen controls");
}

fn register_physics(commands: &mut Commands) {
    add_preset(commands, "AddCrate", "Add loose crate", Preset::Crate)
        .menu(menus::PHYSICS, 10)
        .keywords("rigid dynamic body");
    add_preset(commands, "AddPlatform", "Add moving platform", Preset::Platform).menu(menus::PHYSICS, 20);
    add_preset(commands, "AddTarget", "Add target for Fire", Preset::Target).menu(menus::PHYSICS, 30);
    add_preset(commands, "AddLadder", "Add ladder", Preset::Ladder)
        .menu(menus::PHYSICS, 40)
        .scope(Scope::Flat);
    add_preset(commands, "AddWall", "Add invisible wall", Preset::Wall).menu(menus::PHYSICS, 50);
    add_preset(commands, "AddHinge", "Add hinge", Preset::Joint(JointKind::Hinge))
        .menu(menus::JOINTS, 10)
        .keywords("swing");
    add_preset(commands, "AddSlider", "Add slider", Preset::Joint(JointKind::Slider)).menu(menus::JOINTS, 20);
    add_preset(
        commands,
        "AddDistance",
        "Add distance joint",
        Preset::Joint(JointKind::Distance),
    )
    .menu(menus::JOINTS, 30);
    add_preset(commands, "AddRope", "Add rope", Preset::Joint(JointKind::Rope)).menu(menus::JOINTS, 40);
    add_preset(commands, "AddSpring", "Add spring", Preset::Joint(JointKind::Spring)).menu(menus::JOINTS, 50);
    add_preset(commands, "AddWheel", "Add wheel joint", Preset::Joint(JointKind::Wheel)).menu(menus::JOINTS, 60);
    add_preset(commands, "AddPulley", "Add pulley", Preset::Joint(JointKind::Pulley)).menu(menus::JOINTS, 70);
    add_preset(commands, "AddWeld", "Add weld", Preset::Joint(JointKind::Weld)).menu(menus::JOINTS, 80);
    add_preset(commands, "AddBall", "Add ball joint", Preset::Joint(JointKind::Ball))
        .menu(menus::JOINTS, 90)
        .scope(Scope::Spatial);
    add_preset(commands, "AddPath", "Add path to follow", Preset::Path)
        .menu(menus::CLIPS, 40)
        .keywords("bezier curve spline");
}

fn register_effects(commands: &mut Commands) {
    add_preset(
        commands,
        "AddSound",
        "Add sound or music",
        Preset::Behaviour(Behaviour::Sound),
    )
    .menu(menus::EFFECTS, 10);
    add_preset(
        commands,
        "AddParticles",
        "Add particles",
        Preset::Behaviour(Behaviour::Particles),
    )
    .menu(menus::EFFECTS, 20);
    add_preset(
        commands,
        "AddEffect",
        "Add screen effect",
        Preset::Behaviour(Behaviour::Effect),
    )
    .menu(menus::EFFECTS, 30)
    .keywords("fade grey blur shake");
}

fn register_behaviours(commands: &mut Commands) {
    let behaviours = [
        (
            "AddWaveSpawner",
            "Add wave spawner",
            Behaviour::WaveSpawner,
            "enemies area random",
        ),
        (
            "AddMelee",
            "Add melee attack",
            Behaviour::Melee,
            "sword punch swing slash weapon",
        ),
        (
            "AddLoot",
            "Add loot drop",
            Behaviour::Loot,
            "random drops chance crate chest",
        ),
        (
            "AddDraggable",
            "Add draggable",
            Behaviour::Draggable,
            "drag and drop card mouse snap",
        ),
        (
            "AddScreenWrap",
            "Add screen wrap",
            Behaviour::ScreenWrap,
            "edge asteroids",
        ),
    ];
    for ((id, label, behaviour, keywords), order) in behaviours.into_iter().zip(61..) {
        add_preset(commands, id, label, Preset::Behaviour(behaviour))
            .menu(menus::BEHAVIOURS, order)
            .keywords(keywords);
    }
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    register_scenery(commands);
    register_gameplay(commands);
    register_behaviours(commands);
    register_screen(commands);
    register_effects(commands);
    register_physics(commands);
}
