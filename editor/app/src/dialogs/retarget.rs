//! Puts a motion on a skeleton, by a map of their bones.

use super::confirm_or_cancel;
use crate::context::{Dialog, DialogCx, Then};
use crate::theme;
use crate::widgets::{self, choice, dim, row};
use backlot_document::AssetPath;
use backlot_model::edits::animation::retarget;
use backlot_model::{Editor, Motion, Plane, Retargeting};
use egui::Ui;

pub struct Retarget(Option<Retargeting>);

impl Retarget {
    /// It starts on the motion that a clip or a prefab is, or else on one that the skeleton lacks.
    pub fn new(editor: &Editor, asset: Option<&AssetPath>) -> Self {
        let rank = |motion: &Motion| {
            (
                !asset.is_some_and(|asset| [&motion.clip, &motion.prefab].contains(&asset)),
                editor.clips().contains(&&motion.clip),
            )
        };
        Self(
            retarget::available_motions(editor)
                .into_iter()
                .min_by_key(rank)
                .map(|motion| retarget::retargeting(editor, motion)),
        )
    }
}

impl Dialog for Retarget {
    fn title(&self) -> String {
        "Put a motion on the skeleton".into()
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        let Some(editor) = cx.editor else {
            return Then::Close;
        };
        let Some(how) = &mut self.0 else {
            ui.label("This project has no motions yet. They come from BVH, glTF and FBX files.");
            return confirm_or_cancel(ui, "Import…", true, || cx.request("Import"));
        };
        let name = |path: &AssetPath| {
            editor
                .document()
                .asset(path)
                .map_or("", |asset| asset.name(path))
                .to_owned()
        };
        let title = |motion: &Motion| {
            if name(&motion.prefab) == name(&motion.clip) {
                name(&motion.clip)
            } else {
                format!("{} › {}", name(&motion.prefab), name(&motion.clip))
            }
        };
        let motions = || {
            retarget::available_motions(editor)
                .into_iter()
                .map(|motion| (motion.clone(), title(&motion)))
                .collect()
        };
        if let Some(motion) = row(ui, "Motion", "", |ui| {
            choice(ui, "Motion", &title(&how.motion), motions)
        }) {
            *how = retarget::retargeting(editor, motion);
        }
        if !editor.is_spatial() {
            let planes = [
                (Plane::Yz, "YZ, from the side"),
                (Plane::Xy, "XY, from the front"),
                (Plane::Xz, "XZ, from above"),
            ];
            let current = planes
                .iter()
                .find(|(plane, _)| *plane == how.plane)
                .map_or("", |(_, label)| label);
            if let Some(new) = row(ui, "Plane", "The plane that the motion is flattened onto.", |ui| {
                choice(ui, "Plane", current, || {
                    planes.map(|(plane, label)| (plane, label.to_owned())).into()
                })
            }) {
                how.plane = new;
            }
            how.flip ^= row(ui, "Flip", "Mirrors it left to right.", |ui| {
                widgets::checkbox(ui, Some(how.flip), "Flip")
            })
            .clicked();
        }
        how.in_place ^= row(
            ui,
            "In place",
            "Leaves out where it travels, since a character moves itself.",
            |ui| widgets::checkbox(ui, Some(how.in_place), "In place"),
        )
        .clicked();
        let matched = how.map.iter().filter(|(_, found)| found.is_some()).count();
        if how.map.is_empty() {
            dim(ui, "No skeleton is selected, so a new one is made for it.");
        } else {
            widgets::heading(
                ui,
                &format!("Bone map: {matched} of {} follow the motion", how.map.len()),
            );
            bone_map(ui, editor, how);
        }
        confirm_or_cancel(ui, "Make the clip", matched > 0 || how.map.is_empty(), || {
            let how = how.clone();
            cx.edit(move |editor| retarget::retarget(editor, &how));
            cx.request("PlayClip");
        })
    }
}

/// A row for each bone of the skeleton, to choose the bone of the motion that it follows.
fn bone_map(ui: &mut Ui, editor: &Editor, how: &mut Retargeting) {
    let height = (how.map.len() as f32).min(9.5) * (theme::ROW + theme::GAP);
    egui::ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .show(ui, |ui| {
            for (id, found) in &mut how.map {
                let bone_name = editor
                    .scene()
                    .and_then(|scene| scene.get(*id))
                    .map_or("", |bone| &bone.name);
                let options = || {
                    [(None, "None".to_owned())]
                        .into_iter()
                        .chain(how.bones.iter().enumerate().map(|(at, name)| (Some(at), name.clone())))
                        .collect()
                };
                let current = found.and_then(|at| how.bones.get(at)).map_or("None", String::as_str);
                if let Some(new) = ui
                    .push_id(*id, |ui| {
                        row(ui, bone_name, "", |ui| {
                            choice(ui, &format!("{bone_name} follows"), current, options)
                        })
                    })
                    .inner
                {
                    *found = new;
                }
            }
        });
}
