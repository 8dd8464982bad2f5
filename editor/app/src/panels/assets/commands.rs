//! What can be done with an asset, from its menu or from the Inspector.

use crate::context::{Cx, Request};
use crate::dialogs::Slice;
use crate::pages;
use backlot_document::{AssetKind, AssetPath};
use backlot_model::CommandId;
use backlot_model::edits::animation::clips;
use backlot_model::edits::assets::{materials, scenes, sheets};

/// What the menu of one selected asset ends with.
const FOR_ONE: &[CommandId] = &["FindUses", "ReplaceAsset", "MoveAssets", "Rename", "Delete"];
/// The menu of several.
const FOR_SEVERAL: &[CommandId] = &["FindUses", "MoveAssets", "Delete"];

pub fn open(cx: &mut Cx, ctx: &egui::Context, kind: AssetKind, path: &AssetPath) {
    match kind {
        AssetKind::Scene => {
            let path = path.clone();
            cx.edit(move |editor| editor.open_scene(&path));
            cx.close_page();
        }
        AssetKind::TileSet => cx.open_page(pages::tile_set(cx.editor.document(), path)),
        AssetKind::Image => cx.show(Slice::frames(cx.editor.document(), path.clone())),
        AssetKind::Clip | AssetKind::Machine => {
            let path = path.clone();
            cx.edit(move |editor| editor.attempt(|editor| clips::open_motion(editor, &path)));
            cx.requests.push(Request::Reveal(if kind == AssetKind::Clip {
                crate::panels::timeline::ID
            } else {
                crate::panels::states::ID
            }));
        }
        AssetKind::RuleGroup => crate::panels::rules::open(cx, Some(path.clone())),
        AssetKind::Script | AssetKind::Shader | AssetKind::Dialogue => {
            cx.requests.push(Request::Code(path.clone(), None))
        }
        AssetKind::Table => cx.open_page(Box::new(pages::TablePage::new(path))),
        AssetKind::Language => cx.open_page(Box::new(pages::TranslationsPage::of(path))),
        AssetKind::Sound => {
            if let Some(sound) = cx.editor.document().blob(path) {
                cx.sounds.toggle(ctx, sound);
            }
        }
        AssetKind::Model => {
            if let Some(prefab) = cx.editor.catalog().prefab_of(path) {
                open(cx, ctx, AssetKind::Scene, prefab);
            }
        }
        AssetKind::Material | AssetKind::Font | AssetKind::Link | AssetKind::Theme => {}
    }
}

/// What can be done with the selected assets, of which `path` is one. `button` shows one command, and returns whether it was clicked.
pub fn commands(
    cx: &mut Cx,
    ctx: &egui::Context,
    kind: AssetKind,
    path: &AssetPath,
    mut button: impl FnMut(&str) -> bool,
) {
    let are_several = cx.shared.library.selection.len() > 1 && cx.shared.library.selection.contains(path);
    if !are_several {
        for_its_kind(cx, ctx, kind, path, &mut button);
    }
    // Every export has all scenes and tables.
    if are_several || !matches!(kind, AssetKind::Scene | AssetKind::Table) {
        let marks = &cx.editor.document().settings().always_export;
        let is_marked = cx.shared.selected_assets().iter().all(|path| marks.contains(path));
        if button(if is_marked {
            "Do not always export"
        } else {
            "Always export"
        }) {
            cx.request("AlwaysExport");
        }
    }
    for id in if are_several { FOR_SEVERAL } else { FOR_ONE } {
        if button(cx.label(id)) {
            cx.request(id);
        }
    }
}

/// It is remembered, since counting goes through all images and the Inspector asks in every frame.
fn count_frames_like(cx: &Cx, ctx: &egui::Context, path: &AssetPath) -> usize {
    let id = egui::Id::unique("frames like");
    let key = (path.clone(), cx.editor.revision());
    match ctx.data(|data| data.get_temp::<((AssetPath, u64), usize)>(id)) {
        Some((known, count)) if known == key => count,
        _ => {
            let count = backlot_model::frames_like(cx.editor.document(), path).len();
            ctx.data_mut(|data| data.insert_temp(id, (key, count)));
            count
        }
    }
}

/// The commands for the file that an asset came from, or else for its own.
pub fn source_commands(cx: &Cx, kind: AssetKind, path: &AssetPath) -> &'static [CommandId] {
    if cx.editor.document().link_of(path).is_some() {
        &["OpenSource", "ShowInFolder", "Reimport", "Relink", "Unlink"]
    } else if kind.is_foreign() {
        &["OpenSource", "ShowInFolder", "Relink"]
    } else {
        &["ShowInFolder"]
    }
}

fn for_its_kind(
    cx: &mut Cx,
    ctx: &egui::Context,
    kind: AssetKind,
    path: &AssetPath,
    mut button: impl FnMut(&str) -> bool,
) {
    let opens = match kind {
        AssetKind::Scene => Some("Open scene"),
        AssetKind::TileSet => Some("Edit tile set"),
        AssetKind::Image => Some("Slice into frames…"),
        AssetKind::Clip => Some("Open in the Timeline"),
        AssetKind::Machine => Some("Open in States"),
        AssetKind::RuleGroup => Some("Open in Rules"),
        AssetKind::Script | AssetKind::Shader | AssetKind::Dialogue => Some("Edit the text"),
        AssetKind::Table => Some("Edit the table"),
        AssetKind::Language => Some("Open in Translations"),
        AssetKind::Sound
            if cx
                .editor
                .document()
                .blob(path)
                .is_some_and(|sound| cx.sounds.is_playing(sound)) =>
        {
            Some("Stop listening")
        }
        AssetKind::Sound => Some("Listen"),
        AssetKind::Model if cx.editor.catalog().prefab_of(path).is_some() => Some("Open its prefab"),
        AssetKind::Model | AssetKind::Material | AssetKind::Font | AssetKind::Link | AssetKind::Theme => None,
    };
    if opens.is_some_and(&mut button) {
        open(cx, ctx, kind, path);
    }
    let frames = if kind == AssetKind::Image {
        count_frames_like(cx, ctx, path)
    } else {
        0
    };
    if frames > 0 && button(&format!("Join {frames} frames into a sheet")) {
        let path = path.clone();
        cx.edit_and_request(move |editor, requests| {
            requests.extend(sheets::preview_sheet_of(editor, &path).map(Request::Inspect));
            editor.commit("Join frames");
        });
    }
    if kind == AssetKind::Image && button("Make a material") {
        let path = path.clone();
        cx.edit_and_request(move |editor, requests| {
            requests.push(Request::Inspect(materials::preview_material_of(editor, &path)));
            editor.commit("New material");
        });
    }
    if kind == AssetKind::Image && button("Make a tile set…") {
        cx.request("NewTileSet");
    }
    if kind == AssetKind::Scene && button("Start the game here") {
        let path = path.clone();
        cx.edit(move |editor| editor.submit(scenes::make_start_scene(editor, &path)));
    }
    if kind == AssetKind::Scene && button("Duplicate scene") {
        let path = path.clone();
        cx.edit(move |editor| scenes::duplicate_scene(editor, &path));
    }
}
