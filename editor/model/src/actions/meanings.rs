//! The value that an action stands for: a thing to add, a tool, a side to look from, and so on.

use super::Action;
use crate::edits::Alignment;
use crate::{Behaviour, Preset, ScreenPart, Tool};
use backlot_document::components::{BlockShape, CameraMode, JointKind, LightKind, MindKind, ShapeKind};
use backlot_sim::Shading;
use glam::{Vec2, Vec3};

impl Action {
    pub(super) fn preset(self) -> Option<Preset> {
        Some(match self {
            Self::AddTileLayer => Preset::TileLayer,
            Self::AddSprite => Preset::Sprite,
            Self::AddEmpty => Preset::Empty,
            Self::AddCharacter => Preset::Character,
            Self::AddTopDown => Preset::TopDown,
            Self::AddFirstPerson => Preset::Walker(CameraMode::FirstPerson),
            Self::AddThirdPerson => Preset::Walker(CameraMode::Orbit),
            Self::AddCrate => Preset::Crate,
            Self::AddPlatform => Preset::Platform,
            Self::AddTarget => Preset::Target,
            Self::AddLadder => Preset::Ladder,
            Self::AddHinge => Preset::Joint(JointKind::Hinge),
            Self::AddSlider => Preset::Joint(JointKind::Slider),
            Self::AddDistance => Preset::Joint(JointKind::Distance),
            Self::AddRope => Preset::Joint(JointKind::Rope),
            Self::AddSpring => Preset::Joint(JointKind::Spring),
            Self::AddWheel => Preset::Joint(JointKind::Wheel),
            Self::AddPulley => Preset::Joint(JointKind::Pulley),
            Self::AddBall => Preset::Joint(JointKind::Ball),
            Self::AddPath => Preset::Path,
            Self::AddWeld => Preset::Joint(JointKind::Weld),
            Self::AddCamera => Preset::Camera,
            Self::AddPickup => Preset::Pickup,
            Self::AddGoal => Preset::Goal,
            Self::AddWall => Preset::Wall,
            Self::AddPoint => Preset::Shape(ShapeKind::Point),
            Self::AddRectangle => Preset::Shape(ShapeKind::Rectangle),
            Self::AddEllipse => Preset::Shape(ShapeKind::Ellipse),
            Self::AddPolygon => Preset::Shape(ShapeKind::Polygon),
            Self::AddPolyline => Preset::Shape(ShapeKind::Polyline),

            Self::AddBox => Preset::Block(BlockShape::Box),
            Self::AddRamp => Preset::Block(BlockShape::Ramp),
            Self::AddStairs => Preset::Block(BlockShape::Stairs),
            Self::AddCylinder => Preset::Block(BlockShape::Cylinder),
            Self::AddSphere => Preset::Block(BlockShape::Sphere),
            Self::AddPlane => Preset::Block(BlockShape::Plane),
            Self::AddPointLight => Preset::Light(LightKind::Point),
            Self::AddSpotLight => Preset::Light(LightKind::Spot),
            Self::AddSun => Preset::Light(LightKind::Directional),
            Self::AddEnvironment => Preset::Environment,
            Self::AddBillboard => Preset::Billboard,
            Self::AddScreenText => Preset::Screen(ScreenPart::Text),
            Self::AddCounter => Preset::Screen(ScreenPart::Counter),
            Self::AddHealthBar => Preset::Screen(ScreenPart::HealthBar),
            Self::AddPanel => Preset::Screen(ScreenPart::Panel),
            Self::AddButton => Preset::Screen(ScreenPart::Button),
            Self::AddTextField => Preset::Screen(ScreenPart::TextField),
            Self::AddLobby => Preset::Screen(ScreenPart::Lobby),
            Self::AddDialogue => Preset::Screen(ScreenPart::Dialogue),
            Self::AddWinScreen => Preset::Screen(ScreenPart::WinScreen),
            Self::AddCameraView => Preset::Screen(ScreenPart::CameraView),
            Self::AddTouchStick => Preset::Screen(ScreenPart::TouchStick),
            Self::AddTouchButton => Preset::Screen(ScreenPart::TouchButton),
            Self::AddHazard => Preset::Behaviour(Behaviour::Hazard),
            Self::AddEnemy => Preset::Behaviour(Behaviour::Enemy),
            Self::AddWanderer => Preset::Agent(MindKind::Wander),
            Self::AddGuard => Preset::Agent(MindKind::Patrol),
            Self::AddPredator => Preset::Agent(MindKind::Predator),
            Self::AddPrey => Preset::Agent(MindKind::Prey),
            Self::AddCheckpoint => Preset::Behaviour(Behaviour::Checkpoint),
            Self::AddSwitch => Preset::Behaviour(Behaviour::Switch),
            Self::AddDoor => Preset::Behaviour(Behaviour::Door),
            Self::AddSpawner => Preset::Behaviour(Behaviour::Spawner),
            Self::AddExit => Preset::Behaviour(Behaviour::Exit),
            Self::AddSound => Preset::Behaviour(Behaviour::Sound),
            Self::AddParticles => Preset::Behaviour(Behaviour::Particles),
            Self::AddEffect => Preset::Behaviour(Behaviour::Effect),

            _ => return None,
        })
    }

    /// The side that it looks from, if it is one of the views along an axis.
    pub(super) fn side(self) -> Option<Vec3> {
        Some(match self {
            Self::FrontView => Vec3::Z,
            Self::BackView => Vec3::NEG_Z,
            Self::RightView => Vec3::X,
            Self::LeftView => Vec3::NEG_X,
            Self::TopView => Vec3::Y,
            Self::BottomView => Vec3::NEG_Y,
            _ => return None,
        })
    }

    pub(super) fn shading(self) -> Option<Shading> {
        Some(match self {
            Self::Lit => Shading::Lit,
            Self::Unlit => Shading::Unlit,
            Self::Wireframe => Shading::Wireframe,
            _ => return None,
        })
    }

    /// The tool that it chooses, if it does.
    pub fn tool(self) -> Option<Tool> {
        Some(match self {
            Self::SelectTool => Tool::Select,
            Self::MoveTool => Tool::Move,
            Self::RotateTool => Tool::Rotate,
            Self::ScaleTool => Tool::Scale,
            Self::ShapeTool => Tool::Shape,
            Self::WayTool => Tool::Way,
            Self::BoneTool => Tool::Bone,
            Self::WeightTool => Tool::Weights,
            Self::BrushTool => Tool::Brush,
            Self::EraserTool => Tool::Eraser,
            Self::FillTool => Tool::Fill,
            Self::RectangleTool => Tool::Rectangle,
            Self::EllipseTool => Tool::Ellipse,
            Self::LineTool => Tool::Line,
            Self::PickerTool => Tool::Picker,
            Self::MarqueeTool => Tool::Marquee,
            Self::WandTool => Tool::Wand,
            Self::ReplaceTool => Tool::Replace,
            Self::BlockTool => Tool::Block,
            Self::KitTool => Tool::Kit,
            Self::ScatterTool => Tool::Scatter,
            _ => return None,
        })
    }

    pub(super) fn alignment(self) -> Option<Alignment> {
        Some(match self {
            Self::AlignLeft => Alignment::Line { axis: 0, share: 0.0 },
            Self::AlignCentres => Alignment::Line { axis: 0, share: 0.5 },
            Self::AlignRight => Alignment::Line { axis: 0, share: 1.0 },
            Self::AlignTop => Alignment::Line { axis: 1, share: 0.0 },
            Self::AlignMiddles => Alignment::Line { axis: 1, share: 0.5 },
            Self::AlignBottom => Alignment::Line { axis: 1, share: 1.0 },
            Self::SpreadAcross => Alignment::Spread { axis: 0 },
            Self::SpreadDown => Alignment::Spread { axis: 1 },
            _ => return None,
        })
    }

    /// The way that it nudges, and whether by a step of the grid.
    pub(super) fn nudge(self) -> Option<(Vec2, bool)> {
        Some(match self {
            Self::NudgeLeft => (Vec2::NEG_X, false),
            Self::NudgeRight => (Vec2::X, false),
            Self::NudgeUp => (Vec2::NEG_Y, false),
            Self::NudgeDown => (Vec2::Y, false),
            Self::StepLeft => (Vec2::NEG_X, true),
            Self::StepRight => (Vec2::X, true),
            Self::StepUp => (Vec2::NEG_Y, true),
            Self::StepDown => (Vec2::Y, true),
            _ => return None,
        })
    }
}
