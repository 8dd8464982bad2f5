//! Scripts, shaders and tables: making one, changing its text, and the Console's prompt.

use crate::Editor;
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

impl Editor {
    /// A script or a shader is named after the selection, and put on that.
    pub fn new_code(&mut self, kind: AssetKind) -> AssetPath {
        let turn = if self.is_spatial() {
            "vec(0, this.speed * seconds, 0)"
        } else {
            "this.speed * seconds"
        };
        let text = match kind {
            AssetKind::Script => SCRIPT.replace("TURN", turn),
            AssetKind::Shader => SHADER.into(),
            _ => TABLE.into(),
        };
        let name = self
            .selected()
            .next()
            .filter(|_| kind.is_code())
            .map_or(kind.noun().into(), |entity| entity.name.clone());
        let (path, patch) = self.new_asset(&name, &Asset::Blob(Blob::new(kind, text.into_bytes())));
        self.preview(vec![patch]);
        let patches = self.changed(&self.selection, |entity| self.furnish(entity, path.as_str()));
        self.apply(format!("New {} {}", kind.noun(), path.stem()), patches);
        path
    }

    /// Shows a new text for one. A gesture is then open.
    pub fn preview_text(&mut self, path: &AssetPath, text: &str) {
        if let Some(kind) = self.document().blob(path).map(Blob::kind) {
            self.preview_asset(path, Asset::Blob(Blob::new(kind, text.as_bytes())));
        }
    }

    /// Runs a line of script, with the selected entity as `this`: in the game, or without one in a copy of the scene.
    pub fn prompt(&mut self, code: &str) -> Vec<Note> {
        let this = self.selection.first().copied();
        if let Some(play) = &mut self.play {
            play.runner.prompt(code, this);
            let notes = play.runner.take_notes();
            self.restage();
            return notes;
        }
        let seed = self.fresh_seed();
        let Some(world) = self.world() else { return Vec::new() };
        let mut runner = Runner::new(
            Game::new(world.clone()).in_project(self.document()),
            Replay::seeded(seed),
        );
        runner.prompt(code, this);
        runner.take_notes()
    }
}
