//! The kinds of ready-made entity.

use backlot_document::components::{BlockShape, CameraMode, JointKind, LightKind, ShapeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    Empty,
    Sprite,
    TileLayer,
    Camera,
    Character,
    TopDown,
    /// A 3D character, with a camera of this kind.
    Walker(CameraMode),
    Crate,
    Target,
    Platform,
    Ladder,
    Joint(JointKind),
    Path,
    Pickup,
    Goal,
    Wall,
    Screen(ScreenPart),
    Behaviour(Behaviour),
    Agent(backlot_document::components::MindKind),
    Shape(ShapeKind),
    Block(BlockShape),
    Light(LightKind),
    Billboard,
    Environment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    Hazard,
    Enemy,
    Checkpoint,
    Switch,
    Door,
    Exit,
    Spawner,
    WaveSpawner,
    Melee,
    Loot,
    Draggable,
    ScreenWrap,
    Sound,
    Particles,
    Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScreenPart {
    Text,
    Counter,
    HealthBar,
    Panel,
    Button,
    TextField,
    /// A panel from which to play at one machine, to host or to join.
    Lobby,
    Dialogue,
    WinScreen,
    LoseScreen,
    CameraView,
    TouchStick,
    TouchButton,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MenuPart {
    Column,
    Row,
    Grid,
    List,
    Slider,
    Toggle,
    Dropdown,
    Tabs,
    Pause,
    Options,
    SaveSlots,
    Inventory,
    Shop,
}

impl MenuPart {
    /// Whether it is a whole menu, which shows while a variable is on.
    pub(super) fn is_a_window(self) -> bool {
        matches!(
            self,
            Self::Pause | Self::Options | Self::SaveSlots | Self::Inventory | Self::Shop
        )
    }
}
