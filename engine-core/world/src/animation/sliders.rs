//! Bone sliders, which move or turn a bone on top of its clips.

use super::{Pose, Rig};
use backlot_document::components::BoneSlider;
use backlot_document::{ComponentType, Id, Scene};
use glam::{EulerRot, Quat};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub(super) struct Slider {
    bone: usize,
    own: BoneSlider,
    /// Its value's place among the rig's fields, if a clip has keys for that.
    field: Option<usize>,
}

impl Rig {
    pub(super) fn bind_sliders(&mut self, scene: &Scene, index: &BTreeMap<Id, usize>) {
        for (entity, slider) in scene
            .figure(self.root())
            .filter_map(|entity| Some((entity, entity.get::<BoneSlider>()?)))
        {
            let Some(bone) = entity.parent.and_then(|parent| index.get(&parent).copied()) else {
                continue;
            };
            let field = index
                .get(&entity.id)
                .and_then(|node| self.field_index(*node, BoneSlider::NAME, "value"));
            self.nodes[bone].moves = true;
            self.sliders.push(Slider {
                bone,
                own: slider.clone(),
                field,
            });
        }
    }

    /// A turn is added to one of three angles: about x first, then y, then z.
    pub(super) fn slide(&self, pose: &mut Pose) {
        for Slider {
            bone,
            own: slider,
            field,
        } in &self.sliders
        {
            let value = field
                .map_or(slider.value, |at| pose.values[at].numbers.x)
                .max(slider.from.min(slider.to))
                .min(slider.from.max(slider.to));
            let local = &mut pose.locals[*bone];
            match slider.motion as usize {
                _ if value == 0.0 => {}
                axis @ 0..3 => local.position[axis] += value,
                _ if self.flat => local.turn.x += value,
                axis => {
                    let mut angles: [f32; 3] = Quat::from_vec4(local.turn).to_euler(EulerRot::ZYX).into();
                    angles[5 - axis] += value.to_radians();
                    local.turn = Quat::from_euler(EulerRot::ZYX, angles[0], angles[1], angles[2]).into();
                }
            }
        }
    }
}
