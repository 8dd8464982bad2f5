//! What each action does, and when it can.

use super::{Action, Scope};
use crate::{Editor, Overrides, Play, Preset};
use backlot_document::SceneKind;

impl Editor {
    /// Whether an action would do anything now.
    pub fn can(&self, action: Action) -> bool {
        use Action::*;
        let (has_scene, selected, (done, steps)) = (self.stage.is_some(), self.selection.len(), self.steps());
        let heard = match action.scope() {
            Scope::Always | Scope::Project | Scope::Editing => true,
            Scope::Flat => !self.is_spatial(),
            Scope::Spatial => self.is_spatial(),
            Scope::Tiles => self.tile_layer().is_some(),
        };
        if let Some(can) = self.can_animate(action) {
            return heard && can;
        }
        heard
            && match action {
                NewScene | NewScene3d | CloseScene | Import | Unpack | Settle | AddValueLayer | MakeRulesLive
                | DefineComponents | WorldView | KeepChanges | ForgetSaves | NewScript | NewShader | BakeNavigation
                | AddPlayer
                    if self.play.is_some() =>
                {
                    false
                }
                KeepChanges => self.tweaks.is_some(),
                ForgetSaves => self.saves != Default::default(),
                LayOutScreen | BakeNavigation | AddPlayer => has_scene,
                WayTool => has_scene && self.tile_layer().is_none(),
                LookThrough => self.selected_camera().is_some(),
                FitCollider | TraceCollider => self.selected().take(64).any(|entity| self.can_fit(entity)),
                _ if matches!(action.preset(), Some(Preset::Joint(_))) => (1..=2).contains(&selected),
                Undo => done > self.first_step(),
                Redo => done < steps,
                Cut | Copy | Delete | AddRules => selected > 0,
                Duplicate | Hide | Lock | Rename | DropToFloor | MoveToView | Settle => selected > 0,
                Deselect => selected > 0 || self.laying_out || self.tool().is_passing(),
                Group | MakePrefab | BringToFront | BringForward | SendBackward | SendToBack => {
                    selected > 0 && !self.is_pinned()
                }
                Ungroup => {
                    !self.is_pinned()
                        && self.scene().is_some_and(|scene| {
                            self.selected()
                                .any(|group| group.prefab.is_none() && scene.has_children(group.id))
                        })
                }
                OpenPrefab => self.selected().any(|entity| self.prefab_of(entity).is_some()),
                ApplyOverrides | RevertOverrides => self
                    .selected()
                    .any(|entity| !self.overrides(entity, Overrides::All).is_empty()),
                Unpack => self.selected().any(|entity| self.can_unpack(entity)),
                TurnPiece => self.tool() == crate::Tool::Kit,
                Paste => self.can_paste(),
                TerrainBrush => self.next_terrain().is_some(),
                SaveStamp => self.brush.terrain.is_none() && !self.brush.stamp.is_empty(),
                MakeRulesLive => self.has_baked_layers(),
                AddValueLayer => has_scene,
                SpreadAcross | SpreadDown => selected > 2,
                Pause | Step | Stop | FreeCamera | SaveReplay => self.play.is_some(),
                Watch => self
                    .play
                    .as_ref()
                    .is_some_and(|play| play.runner.game().ticks() < *play.runner.reach().end()),
                PlayGame | PlayReplay | PlayTogether => self.document().scenes().next().is_some(),
                MakeStartScene => has_scene && self.document().settings().start_scene.as_ref() != self.scene_path(),
                CloseScene | SelectAll | PlayScene | PlayFromCursor => has_scene,
                FrameSelection | FrameAll | ZoomIn | ZoomOut | ActualSize => has_scene,
                _ if action.alignment().is_some() => selected > 1,
                _ if action.nudge().is_some() => selected > 0,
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
            Action::Pause => self.play.as_ref().is_some_and(Play::is_paused),
            Action::FreeCamera => self.play.as_ref().is_some_and(Play::has_free_camera),
            Action::LookThrough => self.looking_through,
            Action::LayOutScreen => self.laying_out,
            Action::CutBlocks => self.placing.block.subtract,
            Action::LocalAxes => self.view.local_axes,
            Action::VertexSnap => self.view.vertex_snap,
            Action::Orthographic => self.is_spatial() && self.orbit().flat,
            Action::FourViews => self.view.four_views,
            Action::ShowFog => self.view.show_fog,
            Action::ShowStatistics => self.view.show_statistics,
            Action::ShowVisibility => self.view.show_visibility,
            Action::ShowNavmesh => self.view.show_navmesh,
            Action::FreezeCulling => self.frozen.is_some(),
            _ if action.shading().is_some() => action.shading() == Some(self.view.shading),
            _ => self
                .is_animating(action)
                .or_else(|| Some(action.tool()? == self.tool()))?,
        })
    }

    /// Does an action. Those that need a window, such as `Save`, are left to the caller.
    pub fn perform(&mut self, action: Action) {
        use Action::*;
        if !self.can(action) {
            return;
        }
        self.cancel();
        if self.animate(action) {
            return;
        }
        let done = self.steps().0;
        match action {
            NewScene => self.new_scene(SceneKind::Flat),
            NewScene3d => self.new_scene(SceneKind::Spatial),
            MakePrefab => self.make_prefab(),
            OpenPrefab => {
                let source = self.selected().find_map(|entity| self.prefab_of(entity)).cloned();
                source.iter().for_each(|source| self.open_scene(source));
            }
            ApplyOverrides => self.apply_overrides(Overrides::All),
            RevertOverrides => self.revert_overrides(Overrides::All),
            Unpack => self.unpack(),
            AddRules => self.add_component("Rules"),
            AddPlayer => self.add_player(),
            DropToFloor => self.drop_to_floor(),
            MoveToView => self.move_to_view(),
            Settle => self.take_settled(&self.settling()()),
            FitCollider | TraceCollider => self.fit_colliders(action == TraceCollider),
            LookThrough => self.looking_through ^= true,
            LayOutScreen => self.laying_out ^= true,
            ForgetSaves => self.saves = Default::default(),
            Deselect if self.laying_out && self.selection.is_empty() => self.laying_out = false,
            Deselect if self.looking_through => self.looking_through = false,
            CutBlocks => {
                self.placing.block.subtract ^= true;
                self.set_tool(crate::Tool::Block);
            }
            TurnPiece => self.placing.kit.turns = (self.placing.kit.turns + 1) % 4,
            LocalAxes => self.view.local_axes ^= true,
            VertexSnap => {
                self.view.vertex_snap ^= true;
                self.set_tool(crate::Tool::Move);
            }
            Orthographic => self.change_orbit(crate::Orbit::switch_projection),
            FourViews => self.switch_views(),
            ShowNavmesh => self.view.show_navmesh ^= true,
            BakeNavigation => self.baking().into_iter().for_each(|work| self.take_baked(work())),
            ShowFog => self.view.show_fog ^= true,
            ShowStatistics => self.view.show_statistics ^= true,
            ShowVisibility => {
                self.view.show_visibility ^= true;
                self.view.show_statistics |= self.view.show_visibility;
            }
            FreezeCulling => {
                self.frozen = self.frozen.is_none().then(|| (self.orbit(), self.viewport));
                self.view.show_statistics |= self.frozen.is_some();
            }
            Deselect if self.tool().is_passing() => self.set_tool(crate::Tool::Move),
            ZoomIn | ZoomOut if self.is_spatial() => {
                self.change_orbit(|orbit| orbit.zoom(if action == ZoomIn { 0.8 } else { 1.25 }, orbit.target))
            }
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
            PlayGame => self.play_game(Default::default()),
            PlayScene | PlayFromCursor => self.play_scene(action == PlayFromCursor),
            Pause => self.set_paused(self.is_running()),
            FreeCamera => self.switch_camera(),
            Watch => self.watch(),
            Step => self.step_game(),
            Stop => self.stop(),
            MakeStartScene => self
                .scene_path()
                .cloned()
                .iter()
                .for_each(|path| self.make_start_scene(path)),
            _ => {
                action.tool().into_iter().for_each(|tool| self.set_tool(tool));
                action.preset().into_iter().for_each(|preset| self.add(preset));
                action
                    .alignment()
                    .into_iter()
                    .for_each(|alignment| self.align(alignment));
                action
                    .side()
                    .into_iter()
                    .for_each(|side| self.change_orbit(|orbit| orbit.look_from(side)));
                self.view.shading = action.shading().unwrap_or(self.view.shading);
                match action.nudge() {
                    Some((way, far)) if self.laying_out => self.nudge_boxes(way * if far { 8.0 } else { 1.0 }),
                    Some((way, far)) if self.is_spatial() => self.nudge_in_space(way, far),
                    Some((way, far)) => self.nudge(way * if far { self.view.grid_size as f32 } else { 1.0 }),
                    None => {}
                }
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
