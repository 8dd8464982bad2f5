//! The state machine of an agent's or a walker's figure that has none: a clip for each posture, found by its name.

use super::rig::Bound;
use backlot_document::{Condition, Layer, Machine, State, Test, Transition};

/// What a body is doing. Its number is the parameter `posture`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Posture {
    #[default]
    Standing,
    Walking,
    Running,
    Crouching,
    Crawling,
    Jumping,
    Dead,
}

/// For each posture, the words that its clip's name may hold, the best first.
const WORDS: [&[&str]; 7] = [
    &["idle", "stand"],
    &["walk", "run"],
    &["run", "walk"],
    &["crouch", "sneak", "duck", "walk", "run"],
    &["crawl", "crouch", "sneak", "duck", "walk", "run"],
    &["jump", "leap", "fall"],
    &["die", "death", "dead"],
];

/// Of several, the one with the shortest name: "walk" before "walk backwards".
fn find(clips: &[Bound], posture: usize) -> Option<(&'static str, &Bound)> {
    let begins = |bound: &Bound, word: &str| {
        bound
            .clip
            .name
            .to_lowercase()
            .split(|letter: char| !letter.is_alphabetic())
            .any(|part| part.starts_with(word))
    };
    WORDS[posture].iter().find_map(|word| {
        Some((
            *word,
            clips
                .iter()
                .filter(|bound| begins(bound, word))
                .min_by_key(|bound| bound.clip.name.len())?,
        ))
    })
}

pub(super) fn can_die(clips: &[Bound]) -> bool {
    find(clips, Posture::Dead as usize).is_some()
}

/// `scale` is the figure's, and `metre` the scene's. A clip without a pace of its own is taken to suit the speed of its walk or run.
/// `None` if no clip has such a name.
pub(super) fn machine(clips: &[Bound], (walk, run): (f32, f32), (scale, metre): (f32, f32)) -> Option<Machine> {
    let state = |posture: usize| {
        let found = find(clips, posture);
        let pace = match found {
            Some((_, bound)) if bound.clip.pace > 0.0 && (1..=4).contains(&posture) => {
                bound.clip.pace * bound.clip.speed * scale
            }
            Some(("walk", _)) => walk * metre,
            Some(("run", _)) => run * metre,
            Some(("crawl", _)) => walk * metre / 2.0,
            _ => 0.0,
        };
        State {
            name: posture.to_string(),
            clip: found.map(|(_, bound)| bound.path.clone()),
            pace,
            ..State::default()
        }
    };
    let way = |posture: usize| Transition {
        to: posture.to_string(),
        when: vec![Condition::new("posture", Test::Equal, posture as f32)],
        ..Transition::default()
    };
    let (states, transitions) = (0..WORDS.len()).map(|posture| (state(posture), way(posture))).unzip();
    let machine = Machine {
        layers: vec![Layer {
            states,
            transitions,
            ..Layer::default()
        }],
        ..Machine::default()
    };
    (0..WORDS.len())
        .any(|posture| find(clips, posture).is_some())
        .then_some(machine)
}
