//! The Timeline: which clip of which Animator is in hand, and the pose that its playhead puts on the stage.
//!
//! The pose is only on the stage, so scrubbing never changes the document.

mod bone_map;
mod clips;
mod keying;
mod keys;
mod retarget;

pub(crate) use bone_map::opposite;
pub use keying::KeyMark;
pub use keys::KeyId;
pub use retarget::{Motion, Plane, Retargeting};

use crate::Editor;
use backlot_document::components::{Animator, Sprite};
use backlot_document::{Animation, AssetPath, Entity, Id, Playback, Track};
use backlot_sim::{Item, Rig, World};
use glam::{Vec4, vec4};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Default)]
pub struct Timeline {
    pub keys: BTreeSet<KeyId>,
    /// While it is, the Edit menu means keys and not entities.
    pub focused: bool,
    /// The named range that plays here, or nothing for the whole clip.
    pub range: String,
    pub(crate) auto_key: bool,
    animator: Option<Id>,
    clip: Option<AssetPath>,
    time: f32,
    /// There is one while the stage is posed.
    rig: Option<Rig>,
    /// While the clip plays, the seconds of it that have.
    played: Option<f64>,
    /// The clip and the selected keys as they were when a drag of those began.
    held: Option<(Arc<Animation>, BTreeSet<KeyId>)>,
    copied: Vec<Track>,
}

impl Timeline {
    pub fn time(&self) -> f32 {
        self.time
    }

    pub fn is_posing(&self) -> bool {
        self.rig.is_some()
    }

    pub fn is_running(&self) -> bool {
        self.played.is_some()
    }

    pub(crate) fn rig(&self) -> Option<&Rig> {
        self.rig.as_ref()
    }

    /// Ends a drag of keys; one that was not `kept` leaves them selected as they were.
    pub(crate) fn let_go(&mut self, kept: bool) {
        self.held
            .take()
            .filter(|_| !kept)
            .into_iter()
            .for_each(|(_, keys)| self.keys = keys);
    }
}

impl Editor {
    /// The entity whose clips the Timeline shows.
    pub fn animator(&self) -> Option<&Arc<Entity>> {
        self.world()?
            .at_rest(self.timeline.animator?)
            .filter(|entity| entity.has::<Animator>())
    }

    pub fn clips(&self) -> Vec<&AssetPath> {
        self.animator()
            .and_then(|entity| entity.get())
            .map(|animator| self.document().clips_of(animator))
            .unwrap_or_default()
    }

    pub fn clip(&self) -> Option<(&AssetPath, &Arc<Animation>)> {
        self.timeline
            .clip
            .as_ref()
            .and_then(|path| Some((path, self.document().clip(path)?)))
    }

    /// Takes up the Animator that the selection is under, or else one just under that. With nothing selected, the last stays.
    pub(crate) fn fit_timeline(&mut self) {
        let of = |entity: &Arc<Entity>| {
            let scene = self.scene()?;
            let below = || {
                scene
                    .children(Some(entity.id))
                    .take(16)
                    .find(|child| child.has::<Animator>())
            };
            scene.animator_of(entity.id).or_else(below).map(|found| found.id)
        };
        let animator = if self.selected().next().is_none() {
            self.animator().map(|last| last.id)
        } else {
            self.selected().take(8).find_map(of)
        };
        if std::mem::replace(&mut self.timeline.animator, animator) != animator {
            self.rest();
            (self.timeline.clip, self.timeline.time) = (None, 0.0);
        }
        let clips = self.clips();
        if self.timeline.clip.as_ref().is_none_or(|clip| !clips.contains(&clip)) {
            let default_clip = self
                .animator()
                .and_then(|entity| entity.get::<Animator>()?.clip.as_ref())
                .filter(|clip| clips.contains(clip));
            self.timeline.clip = default_clip.or(clips.first().copied()).cloned();
            (self.timeline.keys, self.timeline.time, self.timeline.played) = Default::default();
        }
    }

    /// Is called when the stage has followed the document, which takes the pose off it.
    pub(crate) fn follow_timeline(&mut self) {
        self.fit_timeline();
        if self.timeline.rig.take().is_some() {
            self.pose();
        }
    }

    pub fn choose_clip(&mut self, path: &AssetPath) {
        (self.timeline.clip, self.timeline.played, self.timeline.time) = (Some(path.clone()), None, 0.0);
        (self.timeline.keys, self.timeline.range) = Default::default();
        self.fit_timeline();
        self.pose();
    }

    /// Shows the playhead's time on the stage.
    pub(crate) fn pose(&mut self) {
        let (
            Timeline {
                animator: Some(root),
                clip: Some(clip),
                rig,
                time,
                ..
            },
            Some(stage),
            None,
        ) = (&mut self.timeline, &mut self.stage, &self.play)
        else {
            return self.rest();
        };
        *rig = rig.take().or_else(|| Rig::new(&stage.world, *root));
        let changed = rig.as_ref().map(|rig| stage.world.pose(rig, clip, *time));
        self.show_pose(changed.unwrap_or_default());
    }

    /// Shows the scene as it was placed.
    pub(crate) fn rest(&mut self) {
        (self.timeline.rig, self.timeline.played, self.timeline.auto_key) = (None, None, false);
        let changed = self.stage.as_mut().map(|stage| stage.world.unpose());
        self.show_pose(changed.unwrap_or_default());
    }

    fn show_pose(&mut self, changed: Vec<Id>) {
        let Some(stage) = self.stage.as_mut().filter(|_| !changed.is_empty()) else {
            return;
        };
        stage.note(Some(changed));
        if !self.history.is_open() {
            stage.reindex();
        }
        self.redrawn += 1;
    }

    /// The nearest frame of the clip, or with snapping off the nearest millisecond.
    pub fn snapped_time(&self, time: f32) -> f32 {
        let rate = self
            .clip()
            .filter(|_| self.view.snap_frames)
            .map_or(1000.0, |(_, clip)| f64::from(clip.rate.max(1)));
        ((f64::from(time) * rate).round() / rate) as f32
    }

    /// Puts the playhead at a time, and the stage in that pose.
    pub fn scrub(&mut self, time: f32) {
        (self.timeline.time, self.timeline.played) = (if time.is_finite() { time.clamp(0.0, 1e5) } else { 0.0 }, None);
        self.pose();
    }

    pub(crate) fn step_frame(&mut self, by: f32) {
        let rate = self.clip().map_or(1.0, |(_, clip)| clip.rate.max(1) as f32);
        self.scrub(((self.timeline.time * rate).round() + by) / rate);
    }

    /// Goes to the next key of any track, or the one before.
    pub(crate) fn step_key(&mut self, onwards: bool) {
        let (now, tracks) = (
            self.timeline.time,
            self.clip().into_iter().flat_map(|(_, clip)| &clip.tracks),
        );
        let beside = tracks.filter_map(|track| match onwards {
            true => track.keys.get(track.keys.partition_point(|key| key.time <= now + 1e-3)),
            false => track.keys[..track.keys.partition_point(|key| key.time < now - 1e-3)].last(),
        });
        let nearest = beside
            .map(|key| key.time)
            .min_by(|a, b| (a - now).abs().total_cmp(&(b - now).abs()));
        self.scrub(nearest.unwrap_or(now));
    }

    pub(crate) fn run_clip(&mut self) {
        let Some([from, to]) = self.clip().map(|(_, clip)| clip.span(&self.timeline.range)) else {
            return;
        };
        let (time, running) = (self.timeline.time, self.timeline.is_running());
        self.scrub(if running {
            self.snapped_time(time)
        } else if (from..to).contains(&time) {
            time
        } else {
            from
        });
        self.timeline.played = (!running).then(|| f64::from(self.timeline.time - from));
    }

    /// Lets real time pass for a clip that plays in the Timeline.
    pub fn advance_clip(&mut self, seconds: f32) {
        let Some(((_, clip), played)) = self.clip().zip(self.timeline.played).filter(|_| !self.is_busy()) else {
            return;
        };
        let posed = self
            .timeline
            .animator
            .and_then(|id| self.scene()?.get(id)?.get::<Animator>());
        let speed = clip.speed
            * posed
                .map(|animator| animator.speed)
                .filter(|speed| *speed > 0.0)
                .unwrap_or(1.0);
        let (span @ [from, to], played) = (
            clip.span(&self.timeline.range),
            played + f64::from(seconds.min(0.25) * speed),
        );
        let returns = clip.playback == Playback::BackAndForth;
        let round = f64::from(to - from).max(1e-4) * if returns { 2.0 } else { 1.0 };
        if played >= round && !self.view.loop_clip {
            return self.scrub(if returns { from } else { to });
        }
        (self.timeline.time, self.timeline.played) = (clip.time_at(span, played % round), Some(played % round));
        self.pose();
    }

    /// The times that the onion skin shows, each with its tint: red before the playhead, and green after it.
    pub(crate) fn onion_times(&self) -> Vec<(f32, Vec4)> {
        let Some((_, clip)) = self
            .clip()
            .filter(|_| self.view.onion_skin && self.timeline.is_posing())
        else {
            return Vec::new();
        };
        let step = (clip.length / 10.0).min(0.2).max(1.0 / clip.rate.max(1) as f32);
        let ghost = |by: f32| {
            (
                self.timeline.time + by * step,
                if by < 0.0 {
                    vec4(1.0, 0.35, 0.35, 0.5)
                } else {
                    vec4(0.35, 1.0, 0.5, 0.5)
                } / Vec4::ONE.with_w(by.abs()),
            )
        };
        [-2.0, 2.0, -1.0, 1.0]
            .map(ghost)
            .into_iter()
            .filter(|(time, _)| (0.0..=clip.length + 1e-3).contains(time))
            .collect()
    }

    /// The sprites of the onion skin, and over them those of the figure once more.
    pub fn onion_skin(&self) -> Vec<Item<'_>> {
        let (times, mut items) = (self.onion_times(), Vec::new());
        let (Some(world), Some(rig), Some((clip, _)), false) = (
            self.world(),
            self.timeline.rig(),
            self.clip(),
            times.is_empty() || self.is_spatial(),
        ) else {
            return items;
        };
        for (time, tint) in times.into_iter().chain([(self.timeline.time, Vec4::ONE)]) {
            let mut ghost = World::clone(world);
            ghost.pose(rig, clip, time);
            let shown = ghost
                .scene()
                .branch(rig.root())
                .filter(|entity| !ghost.scene().is_hidden(entity.id));
            let mut sprites = Vec::from_iter(shown.filter_map(|entity| Some((entity, entity.get::<Sprite>()?))));
            sprites.sort_by_key(|(_, sprite)| sprite.depth);
            items.extend(sprites.into_iter().map(|(entity, sprite)| {
                let mut item = world.sprite_item(sprite, ghost.scene().matrix(Some(entity.id)), tint);
                item.facets = ghost.facets(entity);
                Item::Sprite(item)
            }));
        }
        items
    }
}
