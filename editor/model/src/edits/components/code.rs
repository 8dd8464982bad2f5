//! Scripts, shaders and tables: making one, changing its text, and the Console's prompt.

use super::furnishing;
use crate::editor::{Editor, live};
use crate::edits::assets::library;
use crate::play::playtest;
use backlot_document::{Asset, AssetKind, AssetPath, Blob};
use backlot_sim::{Game, Note, Replay, Runner};

const SCRIPT: &str = r#"// Variables up here show in the Inspector.
/// Degrees a second.
let speed = 90.0;

fn on_start() {
    print(`Hello from ${this.name}`);
}

fn on_tick(seconds) {
    this.rotation += TURN;
}
"#;
const SHADER: &str = "// Variables up here show in the Inspector.
var<private> glow = vec4f(1.0, 0.8, 0.2, 1.0);
var<private> speed: f32 = 3.0;

fn shade(pixel: Pixel) -> vec4f {
    let wave = pixel.time * speed + pixel.uv.y;
    let pulse = 0.3 + 0.3 * sin(wave);
    let lit = mix(pixel.color, glow, pulse);
    return vec4f(lit.rgb, pixel.color.a);
}
";
const TABLE: &str = "name,text\nhello,\"Hello! A text shows this cell as {table.hello.text}.\"\n";

/// A script or a shader is named after the selection, and put on that.
pub fn new_code(editor: &mut Editor, kind: AssetKind) -> AssetPath {
    let turn = if editor.is_spatial() {
        "vec(0, this.speed * seconds, 0)"
    } else {
        "this.speed * seconds"
    };
    let text = match kind {
        AssetKind::Script => SCRIPT.replace("TURN", turn),
        AssetKind::Shader => SHADER.into(),
        _ => TABLE.into(),
    };
    new_text(editor, kind, text)
}

/// The same with a text of the caller's.
pub(super) fn new_text(editor: &mut Editor, kind: AssetKind, text: String) -> AssetPath {
    let name = match editor.selected().next() {
        Some(entity) if kind.is_code() => entity.name.clone(),
        _ => kind.noun().into(),
    };
    let (path, patch) = library::new_asset(editor, &name, &Asset::Blob(Blob::new(kind, text.into_bytes())));
    editor.preview(vec![patch]);
    let patches = editor.changed(editor.selection(), |entity| {
        furnishing::furnish(editor, entity, path.as_str())
    });
    editor.apply(format!("New {} {}", kind.noun(), path.stem()), patches);
    path
}

/// Shows a new text for one. A gesture is then open.
pub fn preview_text(editor: &mut Editor, path: &AssetPath, text: &str) {
    if let Some(kind) = editor.document().blob(path).map(Blob::kind) {
        library::preview_asset(editor, path, Asset::Blob(Blob::new(kind, text.as_bytes())));
    }
}

/// Runs a line of script, with the selected entity as `this`: in the game, or without one in a copy of the scene.
pub fn prompt(editor: &mut Editor, code: &str) -> Vec<Note> {
    let this = editor.selection().first().copied();
    if let Some(play) = editor.playing_mut() {
        play.runner.prompt(code, this);
        let notes = play.runner.take_notes();
        live::restage(editor);
        return notes;
    }
    let seed = playtest::fresh_seed(editor);
    let Some(world) = editor.world() else { return Vec::new() };
    let mut runner = Runner::new(
        Game::new(world.clone()).in_project(editor.document()),
        Replay::seeded(seed),
    );
    runner.prompt(code, this);
    runner.take_notes()
}
