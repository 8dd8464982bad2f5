//! The one list of what the editor can be told to do. It feeds the menus, the keys, the command palette and tests.

use crate::{Alignment, Editor, Preset, Tool};
use backlot_document::components::ShapeKind;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// When an action's keys are heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// With or without a project.
    Always,
    /// With a project, playing or not.
    Project,
    /// While editing.
    Editing,
    /// While a tile layer is selected; these win over the same key elsewhere.
    Tiles,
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
        NewScene Editing "New scene" ["Ctrl+N"],
    }
    "File" {
        Save Project "Save" ["Ctrl+S"],
        SaveAs Project "Save as…" ["Ctrl+Shift+S"],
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
    "Edit/Order" {
        BringToFront Editing "Bring to front" ["End"],
        BringForward Editing "Bring forward" ["PageDown"],
        SendBackward Editing "Send backward" ["PageUp"],
        SendToBack Editing "Send to back" ["Home"],
    }
    "Edit/Align" {
        AlignLeft Editing "Align left edges" [],
        AlignCentres Editing "Align centres" [],
        AlignRight Editing "Align right edges" [],
        AlignTop Editing "Align top edges" [],
        AlignMiddles Editing "Align middles" [],
        AlignBottom Editing "Align bottom edges" [],
        SpreadAcross Editing "Spread evenly across" [],
        SpreadDown Editing "Spread evenly down" [],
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
        Shortcuts Always "Keyboard shortcuts…" [],
    }
    "Add" {
        AddTileLayer Editing "Add tile layer" [],
        AddValueLayer Editing "Add value layer with rules" [],
        AddSprite Editing "Add sprite" [],
        AddEmpty Editing "Add empty entity" [],
    }
    "Add" {
        AddCharacter Editing "Add character" [],
        AddCamera Editing "Add camera" [],
        AddPickup Editing "Add pickup" [],
        AddGoal Editing "Add goal" [],
        AddWall Editing "Add invisible wall" [],
        AddScreenText Editing "Add screen text" [],
    }
    "Add" {
        AddPoint Editing "Add point" [],
        AddRectangle Editing "Add rectangle" [],
        AddEllipse Editing "Add ellipse" [],
        AddPolygon Editing "Add polygon" [],
        AddPolyline Editing "Add polyline" [],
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
    "View" {
        FrameSelection Editing "Frame selection" ["F"],
        FrameAll Editing "Frame whole scene" ["Shift+F"],
        ZoomIn Editing "Zoom in" ["Ctrl+Equals", "Ctrl+Plus"],
        ZoomOut Editing "Zoom out" ["Ctrl+Minus"],
        ActualSize Editing "Zoom to 100%" ["Ctrl+0"],
    }
    "View" {
        Snap Editing "Snap to grid" ["Shift+G"],
        ShowGrid Editing "Show grid" ["G"],
        ShowCameras Editing "Show cameras" [],
        ShowColliders Editing "Show collision" ["C"],
        ShowMinimap Editing "Show minimap" ["M"],
        DimLayers Editing "Dim the other layers" ["Shift+H"],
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
        PlayFromCursor Editing "Play from the cursor" ["Shift+F6"],
        Pause Project "Pause" ["F7"],
        Step Project "Step one tick" ["F10"],
        Stop Project "Stop" ["F8"],
    }
    "Project" {
        MakeStartScene Editing "Start the game in this scene" [],
        MakeRulesLive Editing "Make all rules live" [],
        DefineComponents Editing "Your own components…" [],
        ProjectSettings Editing "Project settings and keys…" [],
    }
    "Help" {
        Palette Always "Search commands…" ["Ctrl+Shift+P"],
        Guide Always "Getting started" ["F1"],
    }
}

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::SECTIONS.iter().flat_map(|(_, actions)| actions.iter().copied())
    }

    /// Further words that the command palette finds it by.
    pub fn keywords(self) -> &'static str {
        match self {
            Self::Import => "tiled tmx ldtk aseprite image map",
            Self::Export => "tiled tmx pack build",
            Self::AddValueLayer => "intgrid auto",
            Self::TerrainBrush => "wang autotile",
            Self::DefineComponents => "custom properties fields class",
            Self::ProjectSettings => "input controls gravity",
            _ => "",
        }
    }

    /// The tool that it chooses, if it does.
    pub fn tool(self) -> Option<Tool> {
        Some(match self {
            Self::SelectTool => Tool::Select,
            Self::MoveTool => Tool::Move,
            Self::RotateTool => Tool::Rotate,
            Self::ScaleTool => Tool::Scale,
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
            _ => return None,
        })
    }

    fn preset(self) -> Option<Preset> {
        Some(match self {
            Self::AddTileLayer => Preset::TileLayer,
            Self::AddSprite => Preset::Sprite,
            Self::AddEmpty => Preset::Empty,
            Self::AddCharacter => Preset::Character,
            Self::AddCamera => Preset::Camera,
            Self::AddPickup => Preset::Pickup,
            Self::AddGoal => Preset::Goal,
            Self::AddWall => Preset::Wall,
            Self::AddPoint => Preset::Shape(ShapeKind::Point),
            Self::AddRectangle => Preset::Shape(ShapeKind::Rectangle),
            Self::AddEllipse => Preset::Shape(ShapeKind::Ellipse),
            Self::AddPolygon => Preset::Shape(ShapeKind::Polygon),
            Self::AddPolyline => Preset::Shape(ShapeKind::Polyline),

            Self::AddScreenText => Preset::ScreenText,
            _ => return None,
        })
    }

    fn alignment(self) -> Option<Alignment> {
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

    fn nudge(self, grid: f32) -> Option<Vec2> {
        Some(match self {
            Self::NudgeLeft => Vec2::NEG_X,
            Self::NudgeRight => Vec2::X,
            Self::NudgeUp => Vec2::NEG_Y,
            Self::NudgeDown => Vec2::Y,
            Self::StepLeft => Vec2::NEG_X * grid,
            Self::StepRight => Vec2::X * grid,
            Self::StepUp => Vec2::NEG_Y * grid,
            Self::StepDown => Vec2::Y * grid,
            _ => return None,
        })
    }
}

impl Editor {
    /// Whether an action would do anything now.
    pub fn can(&self, action: Action) -> bool {
        use Action::*;
        let (has_scene, selected, (done, steps)) = (self.stage.is_some(), self.selection.len(), self.steps());
        let heard = match action.scope() {
            Scope::Always | Scope::Project => true,
            Scope::Editing => self.play.is_none(),
            Scope::Tiles => self.play.is_none() && self.tile_layer().is_some(),
        };
        heard
            && match action {
                Undo => done > 0,
                Redo => done < steps,
                Cut | Copy | Delete => selected > 0,
                Duplicate | Group | Hide | Lock | Deselect | Rename => selected > 0,
                BringToFront | BringForward | SendBackward | SendToBack => selected > 0,
                Ungroup => self.scene().is_some_and(|scene| self.selection.iter().any(|id| scene.has_children(*id))),
                Paste => self.can_paste(),
                TerrainBrush => self.next_terrain().is_some(),
                SaveStamp => self.brush.terrain.is_none() && !self.brush.stamp.is_empty(),
                MakeRulesLive => self.has_baked_layers(),
                AddValueLayer => has_scene,
                SpreadAcross | SpreadDown => selected > 2,
                Pause | Step | Stop => self.play.is_some(),
                PlayGame => self.document().scenes().next().is_some(),
                MakeStartScene => has_scene && self.document().settings().start_scene.as_ref() != self.scene_path(),
                CloseScene | SelectAll | PlayScene | PlayFromCursor => has_scene,
                FrameSelection | FrameAll | ZoomIn | ZoomOut | ActualSize => has_scene,
                _ if action.alignment().is_some() => selected > 1,
                _ if action.nudge(1.0).is_some() => selected > 0,
                _ => has_scene || action.preset().is_none(),
            }
    }

    /// For an action that is a switch, whether it is on.
    pub fn is_on(&self, action: Action) -> Option<bool> {
        Some(match action {
            Action::Snap => self.view.snap,
            Action::ShowGrid => self.view.show_grid,
            Action::ShowCameras => self.view.show_cameras,
            Action::ShowColliders => self.view.show_colliders,
            Action::RandomBrush => self.brush.random,
            Action::ShowMinimap => self.view.show_minimap,
            Action::DimLayers => self.view.dim_layers,
            Action::AlwaysAnimate => self.view.always_animate,
            Action::Pause => self.play.as_ref().is_some_and(|play| play.paused),
            _ => action.tool()? == self.tool(),
        })
    }

    /// Does an action. Those that need a window, such as `Save`, are left to the caller.
    pub fn perform(&mut self, action: Action) {
        use Action::*;
        if !self.can(action) {
            return;
        }
        self.cancel();
        let done = self.history.done();
        match action {
            NewScene => self.new_scene(),
            CloseScene => self.scene_path().cloned().iter().for_each(|path| self.close_tab(path)),
            Undo => self.go_to_step(done - 1),
            Redo => self.go_to_step(done + 1),
            Cut => self.cut(),
            Copy => self.copy(),
            Paste => self.paste(),
            Duplicate => self.duplicate(),
            Delete => self.delete("Delete"),
            SelectAll => self.select_all(),
            Deselect => self.deselect(),
            Group => self.group(),
            Ungroup => self.ungroup(),
            Hide => {
                let hide = self.selected().any(|entity| !entity.hidden);
                self.set_hidden(&Vec::from_iter(self.selection.clone()), hide);
            }
            Lock => {
                let lock = self.selected().any(|entity| !entity.locked);
                self.set_locked(&Vec::from_iter(self.selection.clone()), lock);
            }
            BringToFront => self.reorder(true, true),
            BringForward => self.reorder(true, false),
            SendBackward => self.reorder(false, false),
            SendToBack => self.reorder(false, true),
            FlipX | FlipY | TurnRight | TurnLeft => self.turn_tiles(action),
            RandomBrush => self.brush.random ^= true,
            TerrainBrush => self.next_terrain().into_iter().for_each(|pick| self.take_terrain(pick)),
            SaveStamp => self.save_stamp(),
            AddValueLayer => self.add_value_layer(),
            MakeRulesLive => self.make_rules_live(),
            ShowMinimap => self.view.show_minimap ^= true,
            DimLayers => self.view.dim_layers ^= true,
            AlwaysAnimate => self.view.always_animate ^= true,
            FrameSelection | FrameAll => self.frame(action == FrameSelection),
            ZoomIn | ZoomOut | ActualSize => self.zoom(action),
            Snap => self.view.snap ^= true,
            ShowGrid => self.view.show_grid ^= true,
            ShowCameras => self.view.show_cameras ^= true,
            ShowColliders => self.view.show_colliders ^= true,
            PlayGame => self.play_game(),
            PlayScene => self.play_scene(None),
            PlayFromCursor => self.play_scene(Some(self.pointer_or_centre())),
            Pause => self.play.iter_mut().for_each(|play| play.paused ^= true),
            Step => self.play.iter_mut().for_each(|play| {
                play.paused = true;
                play.runner.step();
            }),
            Stop => self.play = None,
            MakeStartScene => self.scene_path().cloned().iter().for_each(|path| self.make_start_scene(path)),
            _ => {
                action.tool().into_iter().for_each(|tool| self.set_tool(tool));
                action.preset().into_iter().for_each(|preset| self.add(preset));
                action.alignment().into_iter().for_each(|alignment| self.align(alignment));
                action.nudge(self.view.grid_size as f32).into_iter().for_each(|by| self.nudge(by));
            }
        }
    }

    fn zoom(&mut self, action: Action) {
        let mut eye = self.eye();
        match action {
            Action::ActualSize => eye.zoom = 1.0,
            _ => eye.step_zoom(action == Action::ZoomIn, eye.centre),
        }
        self.set_eye(eye);
    }
}
