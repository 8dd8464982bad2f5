//! The Animate menu, and the Edit menu while it means the Timeline's keys.

use super::Action::{self, *};
use crate::Editor;
use backlot_document::components::{Animator, Bone, Deform, Ragdoll, Reach, Sprite};
use backlot_document::{ComponentType, Ease};

impl Action {
    pub fn ease(self) -> Option<Ease> {
        Some(match self {
            StepKeys => Ease::Step,
            LinearKeys => Ease::Linear,
            EaseIn => Ease::In,
            EaseOut => Ease::Out,
            EaseInOut => Ease::InOut,
            BezierKeys => Ease::Bezier,
            _ => return None,
        })
    }
}

impl Editor {
    fn means_keys(&self) -> bool {
        self.timeline.focused && self.clip().is_some() && self.play.is_none()
    }

    /// `None` for an action that is not one of these.
    pub(super) fn can_animate(&self, action: Action) -> Option<bool> {
        let (has_clip, has_keys, selected) = (self.clip().is_some(), !self.timeline.keys.is_empty(), || {
            self.selected().take(64)
        });
        let can = match action {
            Cut | Copy | Delete | Duplicate if self.means_keys() => has_keys,
            Deselect if self.means_keys() && has_keys => true,
            SelectAll if self.means_keys() => true,
            Paste if self.means_keys() => self.has_copied_keys(),
            SetKey => !self.selection.is_empty(),
            PoseMode | AutoKey | NewClip => !self.selection.is_empty() || self.animator().is_some(),
            PlayClip | PreviousFrame | NextFrame | PreviousKey | NextKey | CopyClip => has_clip,
            AutoplayClip => has_clip && self.machine().is_none(),
            LoopClip | SnapFrames | OnionSkin => true,
            NewMachine => self.animator().is_some() && self.machine().is_none(),
            Retarget => self.scene().is_some_and(|scene| !scene.is_spatial()) || !self.skeleton().is_empty(),
            MirrorPose | SwapSides => has_clip && !self.skeleton().is_empty(),
            Attach => self.can_attach(),
            MakeMesh => selected().any(|entity| entity.has::<Sprite>()),
            AddReach => selected().any(|entity| entity.has::<Bone>() && !entity.has::<Reach>()),
            AddRagdoll | AddHitBoxes => !self.skeleton().is_empty(),
            WeightTool => self.sole_selected().is_some_and(|entity| entity.has::<Deform>()),
            BoneTool => self.scene().is_some() && self.tile_layer().is_none(),
            _ => action.ease().map(|_| has_keys)?,
        };
        Some(can && self.play.is_none())
    }

    pub(super) fn is_animating(&self, action: Action) -> Option<bool> {
        Some(match action {
            PoseMode => self.timeline.is_posing(),
            AutoKey => self.timeline.auto_key,
            PlayClip => self.timeline.is_running(),
            LoopClip => self.view.loop_clip,
            SnapFrames => self.view.snap_frames,
            OnionSkin => self.view.onion_skin,
            ShowBones => self.view.show_bones,
            AutoplayClip => self.clip().is_some_and(|(path, _)| {
                self.animator().and_then(|root| root.get::<Animator>()?.clip.as_ref()) == Some(path)
            }),
            _ => action
                .ease()
                .map(|ease| self.selected_keys().next().is_some_and(|key| key.ease == ease))?,
        })
    }

    /// Returns whether the action was one of these.
    pub(super) fn animate(&mut self, action: Action) -> bool {
        let keys = self.means_keys();
        match action {
            Copy | Cut | Duplicate | Delete if keys => {
                if action != Delete {
                    self.copy_keys();
                }
                match action {
                    Cut => self.delete_keys("Cut keys"),
                    Delete => self.delete_keys("Delete keys"),
                    Duplicate => self.paste_keys(),
                    _ => {}
                }
            }
            Paste if keys => self.paste_keys(),
            SelectAll if keys => self.select_keys(
                0..self.clip().map_or(0, |(_, clip)| clip.tracks.len()),
                [f32::MIN, f32::MAX],
            ),
            Deselect if keys && !self.timeline.keys.is_empty() => self.timeline.keys.clear(),
            PoseMode if self.timeline.is_posing() => self.rest(),
            PoseMode => self.begin_posing(),
            AutoKey => {
                self.begin_posing();
                self.timeline.auto_key ^= true;
            }
            SetKey => self.set_key(),
            PlayClip => self.run_clip(),
            PreviousFrame | NextFrame => self.step_frame(if action == NextFrame { 1.0 } else { -1.0 }),
            PreviousKey | NextKey => self.step_key(action == NextKey),
            LoopClip => self.view.loop_clip ^= true,
            SnapFrames => self.view.snap_frames ^= true,
            OnionSkin => self.view.onion_skin ^= true,
            ShowBones => self.view.show_bones ^= true,
            NewClip | CopyClip => self.new_clip(action == CopyClip),
            AutoplayClip => self.apply("Choose the clip that plays", self.autoplaying().unwrap_or_default()),
            AddRagdoll => {
                self.rest();
                self.select(self.animator().map(|root| root.id));
                self.add_component(Ragdoll::NAME);
            }
            AddHitBoxes => {
                self.rest();
                self.add_hit_boxes();
                self.view.show_colliders = true;
            }
            NewMachine => self.new_machine(),
            Attach => self.attach_to_bones(),
            MakeMesh => self.make_meshes(),
            AddReach => self.add_reach(),
            MirrorPose | SwapSides => self.mirror_pose(action == MirrorPose),
            // These take entities whole, and must not take a pose with them.
            Cut | Copy | Duplicate | Group | Ungroup | MakePrefab | Unpack | BoneTool => {
                self.rest();
                return false;
            }
            _ => return action.ease().map(|ease| self.set_ease(ease)).is_some(),
        }
        true
    }
}
