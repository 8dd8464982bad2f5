//! The colours of a MagicaVoxel file. Plain ones are vertex colours under one material; metal, glass and what glows get their own.

use backlot_document::{Alpha, Color, Material};
use dot_vox::DotVoxData;
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub color: [u8; 4],
    pub slot: u32,
    /// Whether what lies behind it shows.
    pub is_clear: bool,
}

pub(super) struct Palette {
    /// By a voxel's colour, counted from 0.
    pub entries: [Entry; 256],
    pub slots: Vec<String>,
    /// One for each slot.
    pub materials: Vec<Material>,
}

impl Palette {
    pub(super) fn of(data: &DotVoxData) -> Self {
        let entry = |index: usize| Entry {
            color: data
                .palette
                .get(index)
                .map_or([u8::MAX; 4], |color| [color.r, color.g, color.b, u8::MAX]),
            slot: 0,
            is_clear: false,
        };
        let mut palette = Self {
            entries: std::array::from_fn(entry),
            slots: vec!["Material".into()],
            materials: vec![Material::default()],
        };
        let mut is_used = [false; 256];
        for voxel in data.models.iter().flat_map(|model| &model.voxels) {
            is_used[usize::from(voxel.i)] = true;
        }
        let mut described = BTreeSet::new();
        // The file counts colours from 1.
        for source in data.materials.iter().filter(|source| (1..=255).contains(&source.id)) {
            let index = source.id as usize - 1;
            let entry = &mut palette.entries[index];
            if is_used[index]
                && described.insert(index)
                && let Some(material) = material(source, Color(entry.color))
            {
                entry.slot = palette.slots.len() as u32;
                entry.is_clear = material.alpha == Alpha::Blend;
                palette.slots.push(format!("Material {}", source.id));
                palette.materials.push(material);
            }
        }
        palette
    }
}

/// `None` for a plain one.
fn material(source: &dot_vox::Material, color: Color) -> Option<Material> {
    let share = |value: Option<f32>| {
        value
            .filter(|value| value.is_finite())
            .map(|value| value.clamp(0.0, 1.0))
    };
    // Older files have one weight for whatever their type is.
    let amount = |value| share(value).or(share(source.weight())).unwrap_or(0.0);
    let (metallic, clear, glow) = match source.material_type()? {
        "_metal" => (amount(source.metalness()), 0.0, 0.0),
        "_glass" => (0.0, amount(source.transparency().or(source.opacity())), 0.0),
        "_emit" => (0.0, 0.0, amount(source.emission())),
        "_blend" => (
            amount(source.metalness()),
            amount(source.transparency().or(source.opacity())),
            0.0,
        ),
        _ => return None,
    };
    let mut material = Material {
        metallic,
        roughness: share(source.roughness()).unwrap_or(0.1),
        ..Material::default()
    };
    if clear > 0.0 {
        material.alpha = Alpha::Blend;
        // The clearest glass still shows, by the light that it bends.
        material.color.0[3] = ((1.0 - clear).max(0.15) * 255.0).round() as u8;
    }
    if glow > 0.0 {
        let power = source.radiant_flux().filter(|power| (0.0..=10.0).contains(power));
        material.emissive = color;
        material.emissive_strength = glow * (1.0 + power.unwrap_or(0.0));
    }
    Some(material)
}
