//! The Timeline: which clip of which Animator is in hand, its playhead and its selected keys.

use backlot_document::{Animation, AssetPath, Id, Track};
use backlot_world::Rig;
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
    pub(crate) animator: Option<Id>,
    pub(crate) clip: Option<AssetPath>,
    pub(crate) time: f32,
    /// There is one while the stage is posed.
    pub(crate) rig: Option<Rig>,
    /// While the clip plays, the seconds of it that have.
    pub(crate) played: Option<f64>,
    /// The clip and the selected keys as they were when a drag of those began.
    pub(crate) held: Option<(Arc<Animation>, BTreeSet<KeyId>)>,
    pub(crate) copied: Vec<Track>,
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

    /// Takes up another clip, at its start and with no key selected.
    pub(crate) fn take_clip(&mut self, clip: Option<AssetPath>) {
        self.clip = clip;
        self.time = 0.0;
        self.played = None;
        self.keys.clear();
    }
}

/// The index of a track in its clip, and of a key in that.
pub type KeyId = (usize, usize);
