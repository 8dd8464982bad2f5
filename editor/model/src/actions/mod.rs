//! The one list of what the editor can be told to do. It feeds the menus, the keys, the command palette and tests.

mod animate;
mod meanings;
mod perform;

use backlot_document::SceneKind;
use serde::{Deserialize, Serialize};

/// When an action's keys are heard.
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

macro_rules! actions {
    ($($menu:literal { $($name:ident $scope:ident $label:literal [$($key:literal),*],)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Action {
            $($($name,)*)*
        }

        impl Action {
            /// The menus' sections, in order. `Edit/Align` is a submenu.
            pub const SECTIONS: &[(&str, &[Self])] = &[$(($menu, &[$(Self::$name),*])),*];

            pub fn label(self) -> &'static str {
                match self { $($(Self::$name => $label,)*)* }
            }

            pub fn scope(self) -> Scope {
                match self { $($(Self::$name => Scope::$scope,)*)* }
            }

            /// Ctrl stands for Cmd on macOS.
            pub fn default_keys(self) -> &'static [&'static str] {
                match self { $($(Self::$name => &[$($key),*],)*)* }
            }
        }
    };
}

actions! {
    "File" {
        NewProject Always "New project…" ["Ctrl+Shift+N"],
        OpenProject Always "Open project…" ["Ctrl+O"],
        NewScene Editing "New 2D scene" ["Ctrl+N"],
        NewScene3d Editing "New 3D scene" [],
        NewMaterial Editing "New material" [],
        NewTable Editing "New table" [],
    }
    "File" {
        Save Project "Save" ["Ctrl+S"],
        SaveAs Project "Save as…" ["Ctrl+Shift+S"],
    }
    "File" {
        Backups Project "Backups…" [],
        CompareWithCommit Editing "Compare with the last commit" [],
        UseMergeDriver Project "Let git merge with Backlot" [],
        DeleteUnusedTiles Project "Delete the files of deleted layers" [],
    }
    "File" {
        Import Always "Import…" ["Ctrl+I"],
        Export Project "Export…" ["Ctrl+E"],
    }
    "File" {
        CloseScene Editing "Close scene" ["Ctrl+W"],
        CloseProject Project "Close project" [],
        Quit Always "Quit" ["Ctrl+Q"],
    }
    "Edit" {
        Undo Editing "Undo" ["Ctrl+Z"],
        Redo Editing "Redo" ["Ctrl+Shift+Z", "Ctrl+Y"],
    }
    "Edit" {
        Cut Editing "Cut" ["Ctrl+X"],
        Copy Editing "Copy" ["Ctrl+C"],
        Paste Editing "Paste" ["Ctrl+V"],
        Duplicate Editing "Duplicate" ["Ctrl+D"],
        Delete Editing "Delete" ["Delete", "Backspace"],
        Rename Editing "Rename" ["F2"],
    }
    "Edit" {
        SelectAll Editing "Select all" ["Ctrl+A"],
        Deselect Editing "Select nothing" ["Escape"],
    }
    "Edit" {
        Group Editing "Group" ["Ctrl+G"],
        Ungroup Editing "Ungroup" ["Ctrl+Shift+G"],
        Hide Editing "Hide or show" ["H"],
        Lock Editing "Lock or unlock" ["Ctrl+L"],
    }
    "Edit" {
        DropToFloor Spatial "Drop to the floor" ["PageDown"],
        Settle Editing "Settle with physics" ["Shift+PageDown"],
        MoveToView Editing "Align to the view" [],
    }
    "Edit/Collider" {
        FitCollider Editing "Fit the collider's size" [],
        TraceCollider Editing "Fit the collider to the outline" [],
    }
    "Edit/Prefab" {
        MakePrefab Editing "Make a prefab" ["Ctrl+P"],
        OpenPrefab Editing "Open the prefab" [],
        ApplyOverrides Editing "Apply changes to the prefab" [],
        RevertOverrides Editing "Revert to the prefab" [],
        Unpack Editing "Unpack" [],
    }
    "Edit/Order" {
        BringToFront Editing "Bring to front" ["End"],
        BringForward Editing "Bring forward" ["PageDown"],
        SendBackward Editing "Send backward" ["PageUp"],
        SendToBack Editing "Send to back" ["Home"],
    }
    "Edit/Align" {
        AlignLeft Flat "Align left edges" [],
        AlignCentres Flat "Align centres" [],
        AlignRight Flat "Align right edges" [],
        AlignTop Flat "Align top edges" [],
        AlignMiddles Flat "Align middles" [],
        AlignBottom Flat "Align bottom edges" [],
        SpreadAcross Flat "Spread evenly across" [],
        SpreadDown Flat "Spread evenly down" [],
    }
    "Edit/Nudge" {
        NudgeLeft Editing "Nudge left" ["Left"],
        NudgeRight Editing "Nudge right" ["Right"],
        NudgeUp Editing "Nudge up" ["Up"],
        NudgeDown Editing "Nudge down" ["Down"],
        StepLeft Editing "Nudge left by the grid" ["Shift+Left"],
        StepRight Editing "Nudge right by the grid" ["Shift+Right"],
        StepUp Editing "Nudge up by the grid" ["Shift+Up"],
        StepDown Editing "Nudge down by the grid" ["Shift+Down"],
    }
    "Edit" {
        Preferences Always "Preferences…" ["Ctrl+Comma"],
        Shortcuts Always "Keyboard shortcuts…" [],
    }
    "Add" {
        AddBox Spatial "Add box" [],
        AddRamp Spatial "Add ramp" [],
        AddStairs Spatial "Add stairs" [],
        AddCylinder Spatial "Add cylinder" [],
        AddSphere Spatial "Add sphere" [],
        AddPlane Spatial "Add plane" [],
    }
    "Add" {
        AddPointLight Spatial "Add point light" [],
        AddSpotLight Spatial "Add spot light" [],
        AddSun Spatial "Add sun" [],
        AddEnvironment Spatial "Add sky and fog" [],
    }
    "Add" {
        AddBillboard Spatial "Add billboard" [],
        AddTileLayer Flat "Add tile layer" [],
        AddValueLayer Flat "Add value layer with rules" [],
        AddSprite Flat "Add sprite" [],
        AddEmpty Editing "Add empty entity" [],
    }
    "Add" {
        AddCharacter Flat "Add character" [],
        AddTopDown Flat "Add top-down character" [],
        AddFirstPerson Spatial "Add first-person character" [],
        AddThirdPerson Spatial "Add third-person character" [],
        AddPlayer Editing "Add player" [],
        AddCamera Editing "Add camera" [],
        AddPickup Editing "Add pickup" [],
        AddGoal Editing "Add goal" [],
        AddRules Editing "Add rules to the selection" [],
        NewScript Editing "New script" [],
    }
    "Add/Behaviour" {
        AddHazard Editing "Add hazard" [],
        AddEnemy Editing "Add patrolling enemy" [],
        AddCheckpoint Editing "Add checkpoint" [],
        AddSwitch Editing "Add switch" [],
        AddDoor Editing "Add door" [],
        AddSpawner Editing "Add spawner" [],
        AddExit Editing "Add scene exit" [],
    }
    "Add/Agent" {
        AddWanderer Editing "Add wanderer" [],
        AddGuard Editing "Add guard on patrol" [],
        AddPredator Editing "Add predator" [],
        AddPrey Editing "Add prey" [],
    }
    "Add/Screen UI" {
        AddScreenText Editing "Add screen text" [],
        AddCounter Editing "Add counter" [],
        AddHealthBar Editing "Add health bar" [],
        AddPanel Editing "Add panel or image" [],
        AddButton Editing "Add button" [],
        AddTextField Editing "Add text field" [],
        AddLobby Editing "Add lobby" [],
        AddDialogue Editing "Add dialogue box" [],
        AddWinScreen Editing "Add win screen" [],
        AddCameraView Editing "Add camera view" [],
        AddTouchStick Editing "Add touch stick" [],
        AddTouchButton Editing "Add touch button" [],
    }
    "Add/Sound and effects" {
        AddSound Editing "Add sound or music" [],
        AddParticles Editing "Add particles" [],
        AddEffect Editing "Add screen effect" [],
        NewShader Editing "New shader" [],
    }
    "Add/Physics" {
        AddCrate Editing "Add loose crate" [],
        AddPlatform Editing "Add moving platform" [],
        AddTarget Editing "Add target for Fire" [],
        AddLadder Flat "Add ladder" [],
        AddWall Editing "Add invisible wall" [],
    }
    "Add/Joint on the selection" {
        AddHinge Editing "Add hinge" [],
        AddSlider Editing "Add slider" [],
        AddDistance Editing "Add distance joint" [],
        AddRope Editing "Add rope" [],
        AddSpring Editing "Add spring" [],
        AddWheel Editing "Add wheel joint" [],
        AddPulley Editing "Add pulley" [],
        AddWeld Editing "Add weld" [],
        AddBall Spatial "Add ball joint" [],
    }
    "Add" {
        AddPoint Flat "Add point" [],
        AddRectangle Flat "Add rectangle" [],
        AddEllipse Flat "Add ellipse" [],
        AddPolygon Flat "Add polygon" [],
        AddPolyline Flat "Add polyline" [],
    }
    "Add" {
        NewTileSet Editing "New tile set…" [],
        NewCollection Editing "New image collection" [],
    }
    "Tools" {
        SelectTool Editing "Select" ["Q"],
        MoveTool Editing "Move" ["W"],
        RotateTool Editing "Rotate" ["E"],
        ScaleTool Editing "Scale" ["R"],
        ShapeTool Editing "Reshape colliders" ["Shift+C"],
        BoneTool Flat "Draw bones" ["N"],
        WeightTool Flat "Weight brush" ["Shift+N"],
    }
    "Tools" {
        BakeNavigation Editing "Bake navigation" [],
        WayTool Editing "Find a path" [],
    }
    "Tools" {
        BlockTool Spatial "Draw blocks" ["B"],
        KitTool Spatial "Grid brush" ["P"],
        ScatterTool Spatial "Scatter brush" ["Shift+P"],
    }
    "Tools" {
        CutBlocks Spatial "Cut holes with blocks" ["X"],
        TurnPiece Spatial "Turn the grid brush's piece" ["Z"],
        LocalAxes Spatial "Use local axes" ["T"],
        VertexSnap Spatial "Snap to vertices" ["V"],
    }
    "Tools" {
        BrushTool Tiles "Brush" ["B"],
        EraserTool Tiles "Eraser" ["E"],
        FillTool Tiles "Fill" ["F"],
        RectangleTool Tiles "Rectangle" ["P"],
        EllipseTool Tiles "Ellipse" ["Shift+P"],
        LineTool Tiles "Line" ["L"],
        PickerTool Tiles "Pick tiles" ["I"],
        MarqueeTool Tiles "Select tiles" ["R"],
        WandTool Tiles "Magic wand" ["S"],
        ReplaceTool Tiles "Replace a tile everywhere" ["Shift+R"],
    }
    "Tools" {
        FlipX Tiles "Flip tiles left to right" ["X"],
        FlipY Tiles "Flip tiles top to bottom" ["Y"],
        TurnRight Tiles "Turn tiles right" ["Z"],
        TurnLeft Tiles "Turn tiles left" ["Shift+Z"],
        RandomBrush Tiles "Random brush" ["D"],
        TerrainBrush Tiles "Paint the next terrain" ["T"],
        SaveStamp Tiles "Save the stamp" ["Ctrl+B"],
    }
    "Animate" {
        PoseMode Editing "Pose mode" ["Shift+K"],
        SetKey Editing "Set a key" ["K"],
        AutoKey Editing "Auto-key" ["Ctrl+K"],
    }
    "Animate" {
        PlayClip Editing "Play the clip" ["Space"],
        PreviousFrame Editing "Previous frame" ["Comma"],
        NextFrame Editing "Next frame" ["Period"],
        PreviousKey Editing "Previous key" ["Ctrl+Left"],
        NextKey Editing "Next key" ["Ctrl+Right"],
        LoopClip Editing "Loop in the Timeline" [],
        SnapFrames Editing "Snap to frames" [],
        OnionSkin Editing "Onion skin" ["O"],
    }
    "Animate/Curve of the keys" {
        StepKeys Editing "Step" [],
        LinearKeys Editing "Linear" [],
        EaseIn Editing "Ease in" [],
        EaseOut Editing "Ease out" [],
        EaseInOut Editing "Ease in and out" [],
        BezierKeys Editing "Bézier" [],
    }
    "Animate" {
        NewClip Editing "New clip" [],
        CopyClip Editing "Copy the clip" [],
        AutoplayClip Editing "Play this clip in the game" [],
        AddPath Editing "Add path to follow" [],
        NewMachine Editing "New state machine" [],
        Retarget Editing "Put a motion on the skeleton…" [],
    }
    "Animate" {
        Attach Editing "Attach to the nearest bone" [],
        MakeMesh Flat "Bend the sprite with bones" [],
        AddReach Editing "Add an IK target" [],
        AddRagdoll Editing "Add a ragdoll" [],
        AddHitBoxes Editing "Add hit boxes" [],
        MirrorPose Editing "Mirror the pose" [],
        SwapSides Editing "Swap the pose's sides" [],
    }
    "View" {
        FrameSelection Editing "Frame selection" ["F"],
        FrameAll Editing "Frame whole scene" ["Shift+F"],
        ZoomIn Editing "Zoom in" ["Ctrl+Equals", "Ctrl+Plus"],
        ZoomOut Editing "Zoom out" ["Ctrl+Minus"],
        ActualSize Flat "Zoom to 100%" ["Ctrl+0"],
        LookThrough Editing "Look through the selected camera" ["0"],
        LayOutScreen Editing "Lay out the screen UI" ["U"],
    }
    "View/Look from" {
        FrontView Spatial "Front view" ["1"],
        BackView Spatial "Back view" ["Ctrl+1"],
        RightView Spatial "Right view" ["3"],
        LeftView Spatial "Left view" ["Ctrl+3"],
        TopView Spatial "Top view" ["7"],
        BottomView Spatial "Bottom view" ["Ctrl+7"],
    }
    "View" {
        Orthographic Spatial "Orthographic" ["5"],
        FourViews Spatial "Four views" ["Ctrl+4"],
    }
    "View" {
        Lit Spatial "Lit" [],
        Unlit Spatial "Unlit" [],
        Wireframe Spatial "Wireframe" [],
    }
    "View" {
        ShowFog Spatial "Show fog" [],
        ShowStatistics Spatial "Show statistics" [],
        ShowVisibility Spatial "Show visibility" [],
        FreezeCulling Spatial "Freeze the culling" [],
    }
    "View" {
        Snap Editing "Snap to grid" ["Shift+G"],
        ShowGrid Editing "Show grid" ["G"],
        ShowCameras Editing "Show cameras and lights" [],
        ShowColliders Editing "Show collision" ["C"],
        ShowNavmesh Editing "Show navmesh" [],
        ShowBones Editing "Show all bones" [],
        ShowMinimap Flat "Show minimap" ["M"],
        DimLayers Flat "Dim the other layers" ["Shift+H"],
        AlwaysAnimate Editing "Always animate" [],
    }
    "View" {
        WorldView Editing "World view" ["Ctrl+M"],
        LightTheme Always "Light theme" [],
        ResetLayout Project "Reset layout" [],
    }
    "Project" {
        PlayGame Project "Play game" ["F5"],
        PlayScene Project "Play this scene" ["F6"],
        PlayFromCursor Project "Play from the cursor" ["Shift+F6"],
        PlayTogether Project "Play together" ["Shift+F5"],
        Pause Project "Pause" ["F7"],
        Watch Project "Play on with the recorded input" ["Shift+F7"],
        Step Project "Step one tick" ["F10"],
        Stop Project "Stop" ["F8"],
    }
    "Project" {
        FreeCamera Project "Editor camera while playing" ["F9"],
        SaveReplay Project "Save the run as a replay…" [],
        PlayReplay Project "Play a replay…" [],
        KeepChanges Project "Keep changes from the last run…" [],
        ForgetSaves Project "Forget the saved games" [],
    }
    "Project" {
        MakeStartScene Editing "Start the game in this scene" [],
        MakeRulesLive Editing "Make all rules live" [],
        DefineComponents Editing "Your own components…" [],
        InputSettings Project "Input and keys…" [],
        Devices Project "Devices…" [],
        ProjectSettings Project "Project settings…" [],
    }
    "Help" {
        Palette Always "Search commands…" ["Ctrl+Shift+P"],
        Manual Always "Manual" ["F1"],
        Tutorial Always "Your first game in ten minutes" [],
        Tour Project "Take the tour" [],
        ScriptReference Always "Script reference" [],
        About Always "About Backlot" [],
    }
}

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::SECTIONS.iter().flat_map(|(_, actions)| actions.iter().copied())
    }

    /// Further words that the command palette finds it by.
    pub fn keywords(self) -> &'static str {
        match self {
            Self::AddRules => "logic event trigger when if do behaviour",
            Self::NewScript | Self::ScriptReference => "rhai code program",
            Self::NewShader => "wgsl custom material",
            Self::Backups => "restore compare history versions recover",
            Self::UseMergeDriver | Self::CompareWithCommit => "git team driver diff",
            Self::NewTable => "csv data dialogue stats",
            Self::AddHazard => "damage spikes lava health",
            Self::AddWanderer | Self::AddGuard | Self::AddPredator | Self::AddPrey => "agent ai npc enemy mind",
            Self::BakeNavigation | Self::WayTool | Self::ShowNavmesh => "navmesh navigation pathfinding agents",
            Self::ShowVisibility => "occlusion culling partition pvs bsp cells",
            Self::AddPickup => "coin key collect",
            Self::AddCounter | Self::LayOutScreen => "hud score coins menu gui",
            Self::AddEffect => "fade grey blur shake",
            Self::AddSpawner => "gun projectile",
            Self::AddTouchStick | Self::AddTouchButton => "phone mobile joystick on-screen controls",
            Self::Devices => "profile phone mobile preview limits low-end",
            Self::AddCameraView => "minimap mirror picture in picture",
            Self::BoneTool => "skeleton rig armature cut-out",
            Self::Retarget => "bvh mocap retarget bone map",
            Self::MakeMesh => "deform mesh skin automatic weights",
            Self::AddReach => "inverse kinematics constraint look at",
            Self::SetKey | Self::NewClip => "keyframe animation timeline",
            Self::NewMachine => "animator blend graph",
            Self::AddPath => "bezier curve spline",
            Self::Import => {
                "bvh tiled tmx ldtk aseprite image map model gltf glb obj quake bsp pk3 goldsrc mdl sound wav ogg font csv"
            }
            Self::BlockTool | Self::CutBlocks => "blockout greybox csg doorway subtract",
            Self::KitTool => "modular kit gridmap",
            Self::AddEnvironment => "environment ambient background",
            Self::AddSun => "directional light shadows",
            Self::Preferences => "graphics backend vulkan opengl",
            Self::Export => "tiled tmx pack build",
            Self::AddValueLayer => "intgrid auto",
            Self::TerrainBrush => "wang autotile",
            Self::DefineComponents => "custom properties fields class",
            Self::ProjectSettings => {
                "gravity tick rate window scaling collision layers matrix buses lasting high score"
            }
            Self::InputSettings => "controls bindings rebind gamepad mouse actions axes",
            Self::Pause => "rewind time",
            Self::TraceCollider => "trace polygon",
            Self::AddHinge => "swing",
            Self::Settle => "fall drop simulate",
            Self::ShapeTool => "collision hitbox polygon",
            Self::AddCharacter => "platformer player",
            Self::AddPlayer | Self::PlayTogether | Self::AddLobby => {
                "multiplayer network online co-op split screen host join"
            }
            Self::Manual | Self::Tutorial | Self::Tour => "help docs tutorial guide getting started",
            Self::AddCrate => "rigid dynamic body",
            _ => "",
        }
    }

    /// Whether it has a place in the menus while a scene of this kind is in view.
    pub fn suits(self, kind: SceneKind) -> bool {
        match self.scope() {
            Scope::Flat | Scope::Tiles => kind == SceneKind::Flat,
            Scope::Spatial => kind == SceneKind::Spatial,
            _ => kind == SceneKind::Flat || !matches!(self, Self::NewTileSet | Self::NewCollection),
        }
    }
}
