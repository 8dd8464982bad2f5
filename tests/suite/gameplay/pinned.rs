//! The samples play as `tests/pins` has it: along their replays, and in each scene with seeded random input.
//!
//! A pin shows that a change to the engine has changed a game, which may be meant. `BLESS=1` rewrites them.

use crate::support::{blessing, repository, win, with_frame};
use backlot_document::{Document, Id};
use backlot_sim::{Game, Input, Turn};
use backlot_world::World;
use std::fmt::Write;

const TICKS_BETWEEN_PINS: u64 = 120;
const RANDOM_TICKS: usize = 600;

/// Its variables and texts in full, and a digest of where each entity is and of what it shows.
fn describe(game: &Game) -> String {
    let picture = game.picture();
    let mut entities = String::new();
    for entity in picture.scene().entities() {
        let position = (game.position(entity.id).unwrap() * 100.0).round().as_ivec3();
        let frame = entity.field("Sprite", "frame");
        writeln!(entities, "{} {position} {} {frame:?}", entity.id, entity.hidden).unwrap();
    }
    let variables: Vec<String> = game
        .variables()
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    let (texts, particles) = with_frame(game, [640, 360], |frame| {
        let texts: Vec<String> = frame.texts().map(|text| text.text.clone()).collect();
        (texts, frame.particles.len())
    });
    format!(
        "{} {}: {} entities {}, {} sounds, {particles} particles, {variables:?} {texts:?}\n",
        game.ticks(),
        picture.path(),
        picture.scene().entities().len(),
        Id::of(&entities),
        game.sounds().len()
    )
}

fn play(project: &Document, scene: Option<&str>, seed: u64, turns: impl Iterator<Item = Turn>) -> String {
    let mut game = Game::new(World::named(project, scene).unwrap())
        .in_project(project)
        .seeded(seed);
    let mut pins = String::new();
    for turn in turns {
        game.take_turn(&turn);
        if game.ticks().is_multiple_of(TICKS_BETWEEN_PINS) {
            pins += &describe(&game);
        }
    }
    pins
}

/// Other actions are held every third of a second.
fn random_turns(project: &Document) -> Vec<Turn> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut turns = Vec::new();
    while turns.len() < RANDOM_TICKS {
        let mut input = Input::default();
        for action in &project.settings().actions {
            if action.negative.is_some() {
                input = input.with_axis(&action.name, f32::from(rng.i8(-1..=2).min(1)));
            } else if action.name != "pause" && rng.u8(..4) == 0 {
                input = input.with(&action.name);
            }
        }
        turns.extend(std::iter::repeat_n(Turn::from(input), 20));
    }
    turns
}

fn plays_as_pinned(sample: &str) {
    let project = backlot_import::open_project(&repository().join("projects").join(sample))
        .unwrap()
        .1;
    let replay = win(sample);
    let mut pins = play(&project, None, replay.seed(), replay.into_turns());
    for (path, scene) in project.scenes() {
        if scene.properties.root.is_none() {
            pins += &format!("\nAt random in {path}\n");
            pins += &play(&project, Some(path.as_str()), 0, random_turns(&project).into_iter());
        }
    }
    let file = repository().join(format!("tests/pins/{sample}.txt"));
    if blessing() {
        std::fs::write(&file, &pins).unwrap();
    }
    let pinned = std::fs::read_to_string(&file).unwrap();
    for (found, wanted) in pins.lines().zip(pinned.lines()) {
        assert_eq!(found, wanted, "{sample}");
    }
    assert_eq!(pins.lines().count(), pinned.lines().count());
}

#[test]
fn the_adventure() {
    plays_as_pinned("adventure");
}

#[test]
fn the_puzzle() {
    plays_as_pinned("puzzle");
}

#[test]
fn the_courtyard() {
    plays_as_pinned("courtyard");
}

#[test]
fn the_duel() {
    plays_as_pinned("duel");
}

#[test]
fn the_flytrap() {
    plays_as_pinned("flytrap");
}

#[test]
fn the_platformer() {
    plays_as_pinned("platformer");
}

#[test]
fn the_theatre() {
    plays_as_pinned("theatre");
}

#[test]
fn the_village() {
    plays_as_pinned("village");
}
