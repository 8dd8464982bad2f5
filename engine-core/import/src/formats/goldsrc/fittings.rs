//! What hangs on a model's bones besides its meshes.

use super::file::File;
use crate::builder::Builder;
use crate::models::fault::Fault;
use crate::names::Names;
use backlot_document::components::{BoneMotion, BoneSlider, HitBox, Transform3d};
use backlot_document::{Content, Entity};

const BODY_PARTS: [&str; 8] = [
    "body",
    "head",
    "chest",
    "stomach",
    "left arm",
    "right arm",
    "left leg",
    "right leg",
];

/// The hit boxes and the controllers, each as an entity with the number of its bone.
pub(super) fn fittings(file: File, content: &Content, builder: &mut Builder) -> Result<Vec<(usize, Entity)>, Fault> {
    let mut names = Names::default();
    for node in content.nodes() {
        names.claim(Some(&node.name), "", 0);
    }
    let mut on_bone = |bone: usize, name: String, at| {
        let bone_name = content.nodes().get(bone).map_or("", |node| &node.name);
        let id = builder.id_for(&format!("{name} on {bone_name}"));
        Entity::new(id, names.claim(Some(&name), "", at)).with(Transform3d::default())
    };
    let mut all = Vec::new();
    let round = |vector: glam::Vec3| (vector * 1e3).round() / 1e3;
    for (at, record) in file.table("the hit boxes", 156, 32)?.into_iter().enumerate() {
        let part = BODY_PARTS.get(record.index(4)).unwrap_or(&BODY_PARTS[0]);
        let [min, max] = [8, 20].map(|at| record.vector(at));
        let hit = HitBox {
            part: (*part).into(),
            size: round((max - min).abs()),
            offset: round(min.midpoint(max)),
            ..HitBox::default()
        };
        let bone = record.index(0);
        all.push((bone, on_bone(bone, format!("Hit box: {part}"), at).with(hit)));
    }
    for (at, record) in file.table("the bone controllers", 148, 24)?.into_iter().enumerate() {
        use BoneMotion::*;
        let Some(motion) = [MoveX, MoveY, MoveZ, TurnX, TurnY, TurnZ].get(record.int(4).trailing_zeros() as usize)
        else {
            continue;
        };
        let from = record.float(8);
        let to = if record.int(4) & 0x8000 != 0 {
            record.float(8) + 360.0
        } else {
            record.float(12)
        };
        let name = if record.int(20) == 4 {
            "Mouth".into()
        } else {
            format!("Controller {}", record.int(20))
        };
        let slider = BoneSlider {
            motion: *motion,
            value: 0f32.clamp(from.min(to), from.max(to)),
            from,
            to,
        };
        let bone = record.index(0);
        all.push((bone, on_bone(bone, name, at).with(slider)));
    }
    all.retain(|(bone, _)| content.nodes().get(*bone).is_some_and(|node| node.bone.is_some()));
    Ok(all)
}
