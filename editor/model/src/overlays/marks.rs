//! Marks on the scene: the conflicts of a merge, and what differs from another version.

use crate::editor::Editor;
use crate::state::comparison::Difference;
use crate::state::tools::overlay::{self, Handle, Ink, Overlay, Shape};
use crate::tools::sketch::Sketch;
use crate::tools::tiles::canvas::Canvas;
use crate::viewport::{framing, space};
use backlot_document::{Area, Bounds, Id};
use glam::{Affine2, Affine3A, Vec3};
use std::collections::BTreeMap;

const MOST_MARKS: usize = 300;

fn entity(editor: &Editor, overlay: &mut Overlay, id: Id, text: String, ink: Ink) {
    let Some(scene) = editor.scene().filter(|scene| scene.get(id).is_some()) else {
        return;
    };
    let mut at = Vec3::from(scene.place(Some(id)).translation);
    if scene.is_spatial() {
        if let Some(all) = space::branch_box(editor, id) {
            Sketch::new(editor, overlay).cuboid(all, &Affine3A::IDENTITY, ink);
        }
    } else if let Some(all) = framing::branch_bounds(editor, id) {
        let all = all.union(Bounds::centred(
            all.centre(),
            glam::Vec2::splat(20.0 / framing::eye(editor).zoom),
        ));
        overlay.outline(all, Affine2::IDENTITY, ink);
        at = all.min.extend(0.0);
    }
    Sketch::new(editor, overlay).label(at, text, ink);
}

fn cells(editor: &Editor, overlay: &mut Overlay, layer: Id, area: &Area, ink: Ink) {
    if let Some(canvas) = editor.scene().and_then(|scene| Canvas::of(editor, scene.get(layer)?)) {
        canvas.tint(overlay, area, ink);
        // A tint alone is lost on busy tiles.
        let seen = area.within(canvas.seen);
        let outline = |cell| Shape::Outline(overlay::transformed(canvas.lattice.outline(cell), canvas.matrix), ink);
        overlay
            .shapes
            .extend(seen.cells().take_while(|_| seen.count() <= 2000).map(outline));
    }
}

pub(super) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let Some(path) = editor.scene_path() else {
        return;
    };
    if editor.is_playing() {
        return;
    }
    let mut conflicts = BTreeMap::<Id, (bool, Vec<_>)>::new();
    for (id, cell) in editor
        .document()
        .conflicts()
        .filter(|conflict| conflict.file == path.as_str())
        .filter_map(|conflict| Some((conflict.entity()?, conflict.cell())))
    {
        let (has_others, cells) = conflicts.entry(id).or_default();
        *has_others |= cell.is_none();
        cells.extend(cell);
    }
    for (id, (has_others, painted)) in conflicts.into_iter().take(MOST_MARKS) {
        cells(editor, overlay, id, &Area::from_cells(painted), Ink::Conflict);
        if has_others {
            entity(editor, overlay, id, "Conflict".into(), Ink::Conflict);
        }
    }
    let Some(comparison) = editor.comparison() else { return };
    for (id, difference) in comparison.differences.iter().take(MOST_MARKS) {
        match difference {
            Difference::Added => entity(editor, overlay, *id, "Added".into(), Ink::Added),
            Difference::Changed(what) => entity(editor, overlay, *id, what.clone(), Ink::Posed),
            Difference::Cells(areas) => {
                for (area, ink) in areas.iter().zip([Ink::Added, Ink::Erase, Ink::Posed]) {
                    cells(editor, overlay, *id, area, ink);
                }
            }
            Difference::Removed => {
                let at = comparison.old.place(Some(*id)).translation.into();
                Sketch::new(editor, overlay).handle(at, Handle::Square, Ink::Erase);
                Sketch::new(editor, overlay).label(
                    at,
                    format!("Removed {}", comparison.name(editor.scene(), *id)),
                    Ink::Erase,
                );
            }
        }
    }
}
