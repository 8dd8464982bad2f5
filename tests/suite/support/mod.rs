//! What the tests share: the sample, an editor without a window, and the built programs.

pub mod bytes;
pub mod crowd;
pub mod driver;
pub mod library;
pub mod making;
pub mod pixel_art;
pub mod process;
pub mod repository;
pub mod rigs;
pub mod spatial;
pub mod tile_maps;

pub use process::output_of;

use backlot_document::{AssetPath, Document, Entity, Files, Id, IdSource, Store, TileId};
use backlot_model::edits::components::fields;
use backlot_model::{Editor, Pointer, Stamp, ViewState, builtin_commands};
use glam::{IVec2, Vec2, ivec2, uvec2, vec2};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// One level of the platformer, in format 1. It stays as it is while the samples change.
pub fn sample_folder() -> PathBuf {
    repository().join("tests/fixtures/meadow")
}

pub fn sample() -> Document {
    Store::open(&sample_folder()).unwrap().1
}

pub fn path(text: &str) -> AssetPath {
    text.to_owned().try_into().unwrap()
}

pub fn tile_set() -> AssetPath {
    path("tilesets/meadow.tileset.json")
}

pub fn tile(column: u32, row: u32) -> TileId {
    TileId::new(uvec2(column, row)).unwrap()
}

pub fn editor() -> Editor {
    editor_of(sample())
}

pub fn editor_of(document: Document) -> Editor {
    Editor::new(document, ViewState::default(), IdSource::seeded(7), builtin_commands())
}

/// The sample with a hero that is one sprite, and without the lift.
pub fn plain_editor() -> Editor {
    let mut editor = editor();
    editor.select([editor.id("Body"), editor.id("Lift")]);
    editor.perform("Delete");
    editor.select([editor.id("Hero")]);
    editor.submit(fields::remove_component(&editor, "Animator"));
    editor.submit(fields::add_component(&editor, "Poses"));
    fields::preview_field(&mut editor, "Sprite", "image", |_| "images/hero.png".into());
    editor.commit("Picture");
    Editor::new(
        editor.document().clone(),
        ViewState::default(),
        IdSource::seeded(8),
        builtin_commands(),
    )
}

/// A new scene of the sample, with its empty tile layer selected and a solid brick in hand.
pub fn blank_layer() -> Editor {
    let mut editor = plain_editor();
    editor.perform("NewScene");
    editor.choose(editor.id("Ground"));
    editor.take_stamp(Stamp::of(&tile_set(), [(IVec2::ZERO, tile(4, 2))]));
    editor
}

/// The middle of a 16 px cell.
pub fn cell(x: i32, y: i32) -> Vec2 {
    vec2(x as f32, y as f32) * 16.0 + 8.0
}

pub trait Gestures {
    fn entity(&self, name: &str) -> &Entity;
    fn id(&self, name: &str) -> Id {
        self.entity(name).id
    }
    fn position(&self, name: &str) -> Vec2;
    fn names(&self) -> Vec<String>;
    fn stroke(&mut self, from: Pointer, to: Vec2, secondary: bool);
    fn drag(&mut self, from: Vec2, to: Vec2) {
        self.stroke(Pointer::at(from), to, false);
    }
    fn click(&mut self, at: Vec2) {
        self.drag(at, at);
    }
    /// The top left corner of the selected layer, with `.` for an empty cell and else the tile's column.
    fn map(&self, width: i32, height: i32) -> Vec<String>;
}

impl Gestures for Editor {
    fn entity(&self, name: &str) -> &Entity {
        self.scene()
            .unwrap()
            .find(name)
            .unwrap_or_else(|| panic!("no entity named {name}"))
    }

    fn position(&self, name: &str) -> Vec2 {
        self.scene().unwrap().matrix(Some(self.id(name))).translation
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.selected().map(|entity| entity.name.clone()).collect();
        names.sort();
        names
    }

    fn stroke(&mut self, from: Pointer, to: Vec2, secondary: bool) {
        self.press(from, secondary);
        self.hover(Some(Pointer { at: to, ..from }));
        self.release();
    }

    fn map(&self, width: i32, height: i32) -> Vec<String> {
        let letter = |x, y| match self.tile_layer().unwrap().tiles.get(ivec2(x, y)) {
            cell if cell.is_empty() => '.',
            cell => char::from_digit(cell.tile().place().x, 36).unwrap(),
        };
        (0..height)
            .map(|y| (0..width).map(|x| letter(x, y)).collect())
            .collect()
    }
}

/// Every file under a folder, but for hidden ones.
pub fn files_in(root: &Path) -> Files {
    let mut files = Files::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
            match path.is_dir() {
                _ if name.starts_with('.') => {}
                true => folders.push(path),
                false => drop(files.insert(name, std::fs::read(path).unwrap().into())),
            }
        }
    }
    files
}

/// A program of this workspace, which `cargo test --workspace` has built.
pub fn program(name: &str) -> PathBuf {
    let folder = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let program = folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    assert!(program.exists(), "{name} is not built; run scripts/test");
    program
}

pub struct Ran {
    pub status: i32,
    pub json: Value,
    pub errors: String,
}

/// Runs a program with `--json` in a folder.
pub fn run(program: &Path, folder: &Path, words: &[&str]) -> Ran {
    let mut command = Command::new(program);
    command
        .args(words)
        .arg("--json")
        .current_dir(folder)
        .env("BACKLOT_PLAYER", self::program("backlot-player"));
    command.env("BACKLOT_PLAYERS", folder.join("players"));
    command.env("BACKLOT_CONFIG", Path::new(env!("CARGO_TARGET_TMPDIR")).join("user"));
    let output = output_of(&mut command);
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{words:?} printed no JSON: {errors}"));
    Ran {
        status: output.status.code().unwrap(),
        json,
        errors,
    }
}

pub fn backlot(folder: &Path, words: &[&str]) -> Ran {
    run(&program("backlot"), folder, words)
}

/// Whether references are to be written rather than compared.
pub fn blessing() -> bool {
    std::env::var_os("BLESS").is_some()
}

/// What a game's window shows just now.
pub fn with_frame<R>(game: &backlot_sim::Game, size: [u32; 2], look: impl FnOnce(&backlot_world::Frame) -> R) -> R {
    look(&game.frame(&game.picture(), size.into(), 1.0))
}

/// The replay that wins a sample, or with "meadow" the fixture.
pub fn win(sample: &str) -> backlot_sim::Replay {
    let folder = if sample == "meadow" {
        sample_folder()
    } else {
        repository().join("projects").join(sample)
    };
    let bytes = std::fs::read(folder.join("replays/win.json")).unwrap();
    let (_, project) = backlot_document::Store::open(&folder).unwrap();
    backlot_sim::Replay::parse("win", &bytes, &project).unwrap()
}

/// The four ways stand for the two axes of movement.
pub fn input(actions: &[&str]) -> backlot_sim::Input {
    let axis = |less, more| f32::from(actions.contains(&more)) - f32::from(actions.contains(&less));
    backlot_sim::Input::holding(actions)
        .with_axis("move_x", axis("left", "right"))
        .with_axis("move_y", axis("down", "up"))
}

/// A game of the scene in view, before its first step.
pub fn begin(editor: &Editor) -> backlot_sim::Game {
    backlot_sim::Game::new(editor.world().unwrap().clone()).in_project(editor.document())
}

/// The pack of the assets that a game uses.
pub fn packed(document: &Document) -> Vec<u8> {
    backlot_document::pack::write(&document.used(), &Default::default())
        .unwrap()
        .bytes
}

pub fn unpacked(pack: &[u8]) -> Document {
    backlot_document::pack::read("pack", std::io::Cursor::new(pack))
        .unwrap()
        .unwrap()
}

/// A pack's name, length, checksum and deflated bytes of one file.
pub type PackEntry = (String, u64, u32, Vec<u8>);

/// A pack of any files, written as docs/file-format.md says.
pub fn sealed(entries: &[PackEntry], version: u32) -> Vec<u8> {
    let body = postcard::to_stdvec(entries).unwrap();
    [
        &body[..],
        &(body.len() as u64).to_le_bytes(),
        &crc32fast::hash(&body).to_le_bytes(),
        &version.to_le_bytes(),
        b"BKLTPACK",
    ]
    .concat()
}

/// The variable and the amount of an action that sets one or adds to it.
pub fn variable_and_amount(action: &backlot_document::components::RuleAction) -> (String, i32) {
    use backlot_document::components::Action;
    match &action.action {
        Action::AddToVariable { variable, amount } | Action::SetVariable { variable, amount } => {
            (variable.clone(), amount.number() as i32)
        }
        other => panic!("{other:?} has no amount"),
    }
}
