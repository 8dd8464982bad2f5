//! Making and changing an Animator's clips, its strip of sprite frames, and its state machine.

use crate::Editor;
use backlot_document::components::{Animator, Mind, Sprite};
use backlot_document::{
    Animation, Asset, AssetPath, ComponentType, Condition, Ease, Entity, Id, Key, Layer, Machine, Patch, State, Test,
    Track, Transition, unique_name,
};
use glam::{Vec4, vec2};
use std::sync::Arc;

/// The ways between states whose names tell what a character does in them.
fn usual_transitions(states: &[State]) -> Vec<Transition> {
    let named = |words: &[&str]| {
        words
            .iter()
            .find_map(|word| states.iter().find(|state| state.name.to_lowercase().contains(word)))
    };
    let test = Condition::new;
    let ways = [
        (named(&["jump", "fall"]), test("grounded", Test::Off, 0.0)),
        (named(&["run", "walk"]), test("speed", Test::Above, 0.5)),
        (named(&["idle", "stand"]), test("speed", Test::Below, 0.5)),
    ];
    let way = |(state, when): (Option<&State>, _)| {
        Some(Transition {
            to: state?.name.clone(),
            when: vec![when],
            ..Transition::default()
        })
    };
    ways.into_iter().filter_map(way).collect()
}

impl Editor {
    /// Shows a change to the Timeline's clip. A gesture is then open.
    pub fn preview_clip(&mut self, edit: impl FnOnce(&mut Animation)) {
        if let Some((path, mut clip)) = self.clip().map(|(path, clip)| (path.clone(), clip.clone())) {
            edit(Arc::make_mut(&mut clip));
            self.preview_asset(&path, Asset::Clip(clip));
        }
    }

    /// Patches that change an entity's Animator, which it gets if it has none.
    pub(crate) fn with_animator(&self, id: Id, change: impl FnOnce(&mut Animator)) -> Vec<Patch> {
        let Some(entity) = self.world().and_then(|world| world.at_rest(id)) else {
            return Vec::new();
        };
        let mut animator = entity.get().cloned().unwrap_or_default();
        change(&mut animator);
        self.put_stored([Entity::clone(entity).with(animator)])
    }

    /// Gives the Timeline's Animator a clip, and takes that up. If there is none, or `for_selection` none that can move the
    /// selection, that gets one; several share one on their parent. A gesture is then open.
    pub(crate) fn preview_new_clip(&mut self, clip: Option<Animation>, for_selection: bool) -> Option<()> {
        let first = self.selected().next();
        let parent = first.and_then(|first| first.parent).filter(|parent| {
            self.selection.len() > 1 && self.selected().all(|selected| selected.parent == Some(*parent))
        });
        let known = self
            .animator()
            .filter(|_| !for_selection || self.selected().any(|entity| self.target_of(entity).is_some()));
        let root = known
            .or(parent.and_then(|parent| self.scene()?.get(parent)))
            .or(first)?;
        let mut clip = clip.unwrap_or_else(|| Animation {
            name: if self.clips().is_empty() { &root.name } else { "Clip" }.into(),
            ..Animation::default()
        });
        clip.name = unique_name(&clip.name, |name| {
            self.clips()
                .iter()
                .any(|path| self.document().clip(path).is_some_and(|clip| clip.name == name))
        });
        let file = if clip.name.starts_with(&root.name) {
            clip.name.clone()
        } else {
            format!("{} {}", root.name, clip.name)
        };
        let path = self.document().free_path("clips/", &file, ".clip.json");
        let mut patches = self.with_animator(root.id, |animator| animator.take_clip(&path));
        patches.push(Patch::put_asset(&path, Asset::Clip(Arc::new(clip))));
        self.preview(patches);
        self.choose_clip(&path);
        Some(())
    }

    pub(crate) fn new_clip(&mut self, copy: bool) {
        let clip = self.clip().filter(|_| copy).map(|(_, clip)| Animation::clone(clip));
        self.preview_new_clip(clip, false);
        self.commit(if copy { "Copy the clip" } else { "New clip" });
    }

    /// Pose mode needs a clip to key, so one is made if need be.
    pub(crate) fn begin_posing(&mut self) {
        if self.clip().is_none() {
            self.new_clip(false);
        }
        self.pose();
    }

    /// Patches that make the Timeline's clip the one that its Animator plays in the game.
    pub(crate) fn autoplaying(&self) -> Option<Vec<Patch>> {
        let (root, (path, _)) = self.animator().zip(self.clip())?;
        Some(self.with_animator(root.id, |animator| {
            animator
                .clip
                .replace(path.clone())
                .iter()
                .for_each(|old| animator.take_clip(old));
            animator.range.clone_from(&self.timeline.range);
        }))
    }

    /// Gives an entity, or the Animator that it is under, a clip or a state machine.
    pub(crate) fn give_motion(&mut self, id: Id, path: &AssetPath) {
        if self.document().machine(path).is_some_and(|machine| machine.mind) {
            return self.give_mind(id, path);
        }
        let root = self
            .scene()
            .and_then(|scene| scene.animator_of(id))
            .map_or(id, |root| root.id);
        let is_clip = self.document().clip(path).is_some();
        let patches = self.with_animator(root, |animator| {
            if is_clip {
                animator.take_clip(path)
            } else {
                animator.states = Some(path.clone())
            }
        });
        self.apply(self.label_for("Animate", &[root]), patches);
        self.select([root]);
        if is_clip {
            self.choose_clip(path);
        }
    }

    /// Selects an entity that plays a clip or a state machine, in the scene in view if there is one.
    pub fn open_motion(&mut self, path: &AssetPath) {
        let plays = |entity: &&Arc<Entity>| {
            let has = |animator: &Animator| {
                animator.states.as_ref() == Some(path) || self.document().clips_of(animator).contains(&path)
            };
            entity.get().is_some_and(has)
                || entity
                    .get::<Mind>()
                    .is_some_and(|mind| mind.states.as_ref() == Some(path))
        };
        let here = self.scene_path().zip(
            self.animator()
                .filter(plays)
                .or_else(|| self.scene()?.entities().find(plays)),
        );
        let found = here.or_else(|| {
            self.document()
                .scenes()
                .find_map(|(scene, content)| Some((scene, content.entities().find(plays)?)))
        });
        let Some((scene, id)) = found.map(|(scene, entity)| (scene.clone(), entity.id)) else {
            return self.notice = Some("Nothing plays it yet; drag it onto an entity".into());
        };
        self.open_scene(&scene);
        self.select([id]);
        if self.document().clip(path).is_some() {
            self.choose_clip(path);
        }
    }

    // The strip

    fn frame_track(&self, clip: &Animation) -> Option<usize> {
        let target = self.target_of(self.sole_selected()?)?;
        clip.tracks
            .iter()
            .position(|track| track.address() == (target, Sprite::NAME, "frame", None))
    }

    /// The frames that the selected sprite shows in the clip, each with how many seconds it stays.
    pub fn strip(&self) -> Vec<(u32, f32)> {
        let Some((clip, track)) = self
            .clip()
            .and_then(|(_, clip)| Some((clip, &clip.tracks[self.frame_track(clip)?])))
        else {
            return Vec::new();
        };
        let ends = track.keys.iter().skip(1).map(|key| key.time).chain([clip.length]);
        track
            .keys
            .iter()
            .zip(ends)
            .map(|(key, end)| (key.value.numbers.x as u32, end - key.time))
            .collect()
    }

    /// Shows another strip. The clip ends with it, unless other keys come later. A gesture is then open.
    pub fn preview_strip(&mut self, strip: &[(u32, f32)]) {
        if self.clip().and_then(|(_, clip)| self.frame_track(clip)).is_none() {
            self.key_fields(|_, _| vec![(Sprite::NAME.into(), "frame".into())]);
        }
        let (Some(index), mut end) = (self.clip().and_then(|(_, clip)| self.frame_track(clip)), 0.0) else {
            return;
        };
        let key = |(frame, seconds): &(u32, f32)| {
            let time = end;
            end = ((time + seconds.max(0.002)) * 1e4f32).round() / 1e4;
            Key {
                ease: Ease::Step,
                ..Key::new(time, Vec4::X * *frame as f32)
            }
        };
        let keys = strip.iter().map(key).collect();
        self.timeline.keys.clear();
        self.preview_clip(|clip| {
            clip.tracks[index] = Arc::new(Track {
                keys,
                ..Track::clone(&clip.tracks[index])
            });
            clip.tracks.retain(|track| !track.keys.is_empty());
            let last = clip
                .tracks
                .iter()
                .filter_map(|track| track.keys.last())
                .map(|key| key.time)
                .fold(end, f32::max);
            clip.length = if last > 0.0 { last } else { clip.length };
        });
    }

    // The state machine

    pub fn machine(&self) -> Option<(&AssetPath, &Arc<Machine>)> {
        let path = self
            .document()
            .locate(self.animator()?.get::<Animator>()?.states.as_ref()?)?
            .0;
        Some((path, self.document().machine(path)?))
    }

    /// Shows a change to that. A gesture is then open.
    pub fn preview_machine(&mut self, edit: impl FnOnce(&mut Machine)) {
        if let Some((path, mut machine)) = self.machine().map(|(path, machine)| (path.clone(), machine.clone())) {
            edit(Arc::make_mut(&mut machine));
            self.preview_asset(&path, Asset::Machine(machine));
        }
    }

    /// It has a state for each clip.
    pub(crate) fn new_machine(&mut self) {
        let (Some(root), mut states) = (self.animator(), Vec::<State>::new()) else {
            return;
        };
        for (path, clip) in self
            .clips()
            .into_iter()
            .filter_map(|path| Some((path, self.document().clip(path)?)))
        {
            let name = unique_name(&clip.name, |name| states.iter().any(|state| state.name == name));
            let place = vec2(
                (states.len() / 3) as f32 * 170.0 + 200.0,
                (states.len() % 3) as f32 * 46.0,
            );
            states.push(State {
                name,
                clip: Some(path.clone()),
                place,
                ..State::default()
            });
        }
        let layer = Layer {
            name: "Base".into(),
            transitions: usual_transitions(&states),
            states,
            ..Layer::default()
        };
        let (path, patch) = self.new_asset(
            &root.name,
            &Asset::Machine(Arc::new(Machine {
                layers: vec![layer],
                ..Machine::default()
            })),
        );
        let mut patches = self.with_animator(root.id, |animator| animator.states = Some(path));
        patches.push(patch);
        self.apply("New state machine", patches);
    }
}
