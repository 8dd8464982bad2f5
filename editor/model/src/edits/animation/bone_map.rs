//! What the names of bones tell: their side, and which part of a body they are.

use std::cmp::Reverse;

/// The words for one side, each beside that for the other.
const SIDES: [[&str; 2]; 4] = [["left", "right"], ["l", "r"], ["front", "back"], ["near", "far"]];
/// The names that rigs have for each part, the likeliest first.
const PARTS: [&[&str]; 11] = [
    &["hips", "pelvis"],
    &["spine", "torso", "body", "chest", "abdomen"],
    &["neck"],
    &["head"],
    &["upperarm", "uparm", "arm", "shldr", "humerus", "shoulder"],
    &["forearm", "lowerarm", "lowarm", "elbow", "radius"],
    &["hand", "wrist", "paw"],
    &["thigh", "upleg", "upperleg", "femur", "hip"],
    &["shin", "lowerleg", "lowleg", "calf", "knee", "tibia"],
    &["foot", "ankle"],
    &["toe", "toebase", "toes"],
];

/// In lower case. `mixamorig:LeftUpLeg` has "left", "up" and "leg".
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.rsplit(':').next().unwrap_or(name).chars().collect();
    let mut words = vec![String::new()];
    for (at, letter) in letters.iter().enumerate() {
        let last = at.checked_sub(1).map(|last| letters[last]);
        let next = letters.get(at + 1);
        let hump = letter.is_uppercase()
            && (last.is_some_and(char::is_lowercase) || next.is_some_and(|next| next.is_lowercase()));
        words.extend(
            (hump || last.is_some_and(|last| !last.is_alphanumeric() || last.is_numeric() != letter.is_numeric()))
                .then(String::new),
        );
        if let Some(word) = words.last_mut() {
            word.extend(letter.to_lowercase().filter(|letter| letter.is_alphanumeric()));
        }
    }
    words.retain(|word| !word.is_empty() && !["bone", "joint", "b", "bip"].contains(&&**word));
    words
}

/// Its side, and the rest of its name: with its numbers, and without.
fn parsed(name: &str) -> (Option<usize>, String, String) {
    let mut words = words(name);
    let side = SIDES.iter().find_map(|pair| {
        words
            .iter()
            .enumerate()
            .find_map(|(at, word)| Some((at, pair.iter().position(|side| side == word)?)))
    });
    side.map(|(at, _)| words.remove(at));
    (
        side.map(|(_, side)| side),
        words.concat(),
        words.concat().replace(char::is_numeric, ""),
    )
}

/// The same bone on the other side.
pub(super) fn opposite(name: &str, all: &[&str]) -> Option<usize> {
    let (side, exact, plain) = parsed(name);
    let others: Vec<_> = all
        .iter()
        .map(|other| parsed(other))
        .enumerate()
        .filter(|(_, other)| side.is_some() && other.0.is_some() && other.0 != side)
        .collect();
    others
        .iter()
        .find(|(_, other)| other.1 == exact)
        .or(others.iter().find(|(_, other)| other.2 == plain))
        .map(|(at, _)| *at)
}

/// A bone's side, its part of the body, and how unlikely that is.
type Part = (Option<usize>, usize, usize);

/// A bare "leg" is the shin of a rig that has thighs.
fn parts(names: &[&str]) -> Vec<Option<Part>> {
    let part = |name: &str| {
        PARTS
            .iter()
            .enumerate()
            .find_map(|(part, words)| Some((part, words.iter().position(|word| *word == name)?)))
    };
    let has_thighs = names
        .iter()
        .map(|name| parsed(name))
        .any(|(side, _, name)| side.is_some() && PARTS[7].contains(&&*name));
    let of = |name: &&str| {
        let (side, _, name) = parsed(name);
        let leg = if has_thighs { "shin" } else { "thigh" };
        part(match &*name {
            "leg" => leg,
            "hip" if side.is_none() => "hips",
            name => name,
        })
        .map(|(part, rank)| (side, part, rank))
    };
    names.iter().map(of).collect()
}

/// For each of the `wanted` bones, the one of `offered` that it most likely is.
pub(super) fn matched(wanted: &[&str], offered: &[&str]) -> Vec<Option<usize>> {
    let ours = parts(wanted);
    let theirs = parts(offered);
    let find = |(name, part): (&&str, Option<Part>)| {
        let (side, exact, _) = parsed(name);
        let same_part =
            |at: &usize| theirs[*at].map(|(side, part, _)| (side, part)) == part.map(|(side, part, _)| (side, part));
        let alike = || (0..offered.len()).filter(same_part);
        let by_name =
            alike().find(|at| matches!(parsed(offered[*at]), (other, name, _) if other == side && name == exact));
        // Of two alike on a limb, the first is a short link from the trunk.
        by_name.or_else(|| {
            part.as_ref()?;
            alike().min_by_key(|at| (theirs[*at].map(|(.., rank)| rank), side.map(|_| Reverse(*at))))
        })
    };
    wanted.iter().zip(ours).map(find).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bones_are_matched_across_the_habits_of_rigs() {
        let motion = [
            "Hips",
            "Spine",
            "Spine1",
            "mixamorig:LeftUpLeg",
            "LeftLeg",
            "RShoulder",
            "RightArm",
            "RightForeArm",
            "Tail",
        ];
        assert_eq!(
            matched(&["Left thigh"], &["LHipJoint", "LeftHip", "LeftKnee"]),
            [Some(1)]
        );
        let rig = [
            "Body bone",
            "Leg L",
            "upper_arm.R",
            "Back forearm",
            "spine_1",
            "tail",
            "Ear",
        ];
        assert_eq!(
            matched(&rig, &motion),
            [Some(1), Some(3), Some(6), Some(7), Some(2), Some(8), None]
        );
        assert_eq!(
            ["b_LeftLeg01_015", "Spine"].map(|name| opposite(name, &["b_LeftLeg01_015", "b_RightLeg01_019", "Spine"])),
            [Some(1), None]
        );
    }
}
