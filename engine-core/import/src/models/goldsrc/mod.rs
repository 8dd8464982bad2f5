//! GoldSrc models, with their companions: `NAMET.mdl` may have the textures, and `NAME01.mdl` and on some sequences.

mod file;
mod meshes;
mod sequences;

use super::binary::Record;
use super::{Fault, Names, fault, in_file};
use crate::builder::Builder;
use crate::{Options, source};
use backlot_document::components::{BoneMotion, BoneSlider, HitBox, Transform3d};
use backlot_document::{Alpha, AssetPath, Content, Entity, Id, Material, Model, ModelSettings, Order, Result, UpAxis};
use file::File;
use image::{Rgba, RgbaImage};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// Its people are 72 units tall.
const INCH: f32 = 0.0254;
/// Of all textures together.
const MOST_PIXELS: usize = 1 << 26;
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

pub(super) fn read(bytes: &[u8]) -> std::result::Result<Content, Fault> {
    Ok(meshes::read(File::new(bytes)?)?.0)
}

/// Whether a file belongs to another model beside it.
pub(crate) fn is_companion(file: &Path) -> bool {
    let stem = source::stem(file);
    let numbered = stem
        .strip_suffix(|letter: char| letter.is_ascii_digit())
        .and_then(|rest| rest.strip_suffix(|letter: char| letter.is_ascii_digit()));
    let is_whole = || source::read(file).is_ok_and(|bytes| File::new(&bytes).is_ok());
    let owner = stem
        .strip_suffix(['t', 'T'])
        .or(numbered)
        .filter(|_| source::ends_with(file, &["mdl"]));
    owner.is_some_and(|owner| source::resolve(file, &format!("{owner}.mdl")).is_file() && !is_whole())
}

/// A texture's pixels are indices into the 256 colours that follow them.
fn material(file: File, texture: Record, left: &mut usize) -> std::result::Result<(Material, RgbaImage), Fault> {
    let ([width, height], flags) = ([68, 72].map(|at| texture.index(at)), texture.int(64));
    let (count, is_masked) = (width.saturating_mul(height), flags & 0x40 != 0);
    let too_much = || {
        fault(
            format!("the texture {}", texture.text(0, 64)),
            "it has no pixels, or the model more than 64 million",
        )
    };
    *left = left.checked_sub(count).filter(|_| count > 0).ok_or_else(too_much)?;
    let (indices, colors) = file
        .pictures
        .part("the pixels of textures", texture.index(76), count + 768)?
        .0
        .split_at(count);
    let pixels = RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        match indices[y as usize * width + x as usize] {
            255 if is_masked => Rgba([0; 4]),
            index => {
                let [r, g, b] = colors.as_chunks().0[usize::from(index)];
                Rgba([r, g, b, u8::MAX])
            }
        }
    });
    let alpha = if flags & 0x20 != 0 {
        Alpha::Add
    } else if is_masked {
        Alpha::CutOut
    } else {
        Alpha::Opaque
    };
    let roughness = if flags & meshes::CHROME != 0 { 0.25 } else { 0.9 };
    Ok((
        Material {
            alpha,
            roughness,
            unlit: flags & 0x24 != 0,
            two_sided: is_masked,
            ..Material::default()
        },
        pixels,
    ))
}

/// The hit boxes and the controllers, each as an entity with the number of its bone.
fn fittings(file: File, root: Id, content: &Content) -> std::result::Result<Vec<(usize, Entity)>, Fault> {
    let mut names = Names::default();
    content
        .nodes()
        .iter()
        .for_each(|node| _ = names.claim(Some(&node.name), "", 0));
    let mut entity = |name: String, at| {
        let name = names.claim(Some(&name), "", at);
        Entity::new(root.named(&name), name).with(Transform3d::default())
    };
    let (mut all, round) = (Vec::new(), |vector: glam::Vec3| (vector * 1e3).round() / 1e3);
    for (at, record) in file.table("the hit boxes", 156, 32)?.into_iter().enumerate() {
        let (part, [min, max]) = (
            BODY_PARTS.get(record.index(4)).unwrap_or(&BODY_PARTS[0]),
            [8, 20].map(|at| record.vector(at)),
        );
        let hit = HitBox {
            part: (*part).into(),
            size: round((max - min).abs()),
            offset: round(min.midpoint(max)),
            ..HitBox::default()
        };
        all.push((record.index(0), entity(format!("Hit box: {part}"), at).with(hit)));
    }
    for (at, record) in file.table("the bone controllers", 148, 24)?.into_iter().enumerate() {
        use BoneMotion::*;
        let Some(motion) = [MoveX, MoveY, MoveZ, TurnX, TurnY, TurnZ].get(record.int(4).trailing_zeros() as usize)
        else {
            continue;
        };
        let (from, to) = (
            record.float(8),
            if record.int(4) & 0x8000 != 0 {
                record.float(8) + 360.0
            } else {
                record.float(12)
            },
        );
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
        all.push((record.index(0), entity(name, at).with(slider)));
    }
    all.retain(|(bone, _)| content.nodes().get(*bone).is_some_and(|node| node.bone.is_some()));
    Ok(all)
}

pub(crate) fn import(path: &Path, builder: &mut Builder, options: Options) -> Result<AssetPath> {
    let (mut bytes, name, fail) = (source::read(path)?, source::stem(path), |fault| in_file(path, fault));
    let beside = |ending: String| source::resolve(path, &format!("{name}{ending}.mdl"));
    if File::new(&bytes).map_err(fail)?.pictures.int(180) == 0 {
        match source::read(&beside("T".into())) {
            Ok(pictures) => {
                bytes = file::joined(bytes, &pictures).map_err(|fault| in_file(&beside("T".into()), fault))?
            }
            Err(_) => builder.warn(
                path,
                format!("it is plain grey, since its textures are in {name}T.mdl, which is not beside it"),
            ),
        }
    }
    let file = File::new(&bytes).map_err(fail)?;
    let ((content, blanks), mut left) = (meshes::read(file).map_err(fail)?, MOST_PIXELS);
    let mut settings = ModelSettings {
        scale: options.scale.unwrap_or(INCH),
        up: options.up.unwrap_or(UpAxis::Z),
        ..Default::default()
    };
    for (slot, texture) in content.slots().iter().zip(file.textures().map_err(fail)?) {
        let ((surface, pixels), name) = (
            material(file, texture, &mut left).map_err(fail)?,
            format!("{name} {slot}"),
        );
        let texture = Some(builder.drawn(&name, &pixels)?);
        settings.materials.insert(
            slot.clone(),
            builder.material(Material {
                name,
                texture,
                ..surface
            }),
        );
    }
    let mut groups = BTreeMap::new();
    let group = |number: usize| {
        let read = || {
            let bytes = source::read(&beside(format!("{number:02}")))
                .ok()
                .filter(|bytes| bytes.starts_with(b"IDSQ"));
            bytes.is_none().then(|| {
                builder.warn(
                    path,
                    format!("the sequences in {name}{number:02}.mdl are left out, since that cannot be read"),
                )
            });
            bytes.map(Arc::from)
        };
        groups.entry(number).or_insert_with(read).clone()
    };
    let bones = file.bones(&mut Names::default()).map_err(fail)?;
    let clips = sequences::clips((file, &bones, content.nodes()), settings.scale, group).map_err(fail)?;
    let fittings = fittings(file, builder.fresh_id(), &content).map_err(fail)?;
    // It faces along x, and a character along negative z.
    let mut units = settings.transform();
    units.rotation.y = if settings.up == UpAxis::Z { 90.0 } else { 0.0 };
    let model = Model::new(&bytes[..], settings).holding(content, super::reader(".mdl"));
    let asset = builder.model(&name, ".mdl", model.clone());
    builder.figure(&name, units, clips, |root| {
        let mut all = super::limbs(&model, &asset, root);
        all.iter_mut()
            .for_each(|entity| entity.hidden = blanks.contains(&entity.name));
        let orders = Order::between(all.last().map(|entity| &entity.order), None, fittings.len());
        for ((bone, mut fitting), order) in fittings.into_iter().zip(orders) {
            (fitting.parent, fitting.order) = (Some(all[bone].id), order);
            all.push(fitting);
        }
        all
    });
    Ok(asset)
}
