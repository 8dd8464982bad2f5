//! What each of the Add menu's actions adds.

use super::Action;
use crate::{Behaviour, Preset, ScreenPart};
use backlot_document::components::{BlockShape, CameraMode, JointKind, LightKind, ShapeKind};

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
            Self::AddDialogue => Preset::Screen(ScreenPart::Dialogue),
            Self::AddWinScreen => Preset::Screen(ScreenPart::WinScreen),
            Self::AddCameraView => Preset::Screen(ScreenPart::CameraView),
            Self::AddHazard => Preset::Behaviour(Behaviour::Hazard),
            Self::AddEnemy => Preset::Behaviour(Behaviour::Enemy),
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
}
