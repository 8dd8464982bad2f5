//! A handle that sets one value.

use crate::editor::Editor;
use backlot_document::{ComponentType, Entity, Patch};
use glam::{Affine3A, Vec3};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Motion {
    Along(Vec3),
    /// In the plane of its frame's x and y.
    Flat,
    /// A place of the level, which snaps as entities do.
    Anywhere,
    /// The same without snapping.
    Fine,
}

/// Takes the entity as it was, and where the knob has been dragged to in its frame.
pub(crate) type Setter = Box<dyn Fn(&Editor, Entity, Vec3) -> Vec<Patch> + Send>;

pub(crate) struct Knob {
    pub frame: Affine3A,
    pub at: Vec3,
    pub motion: Motion,
    /// What it changes, as in "Drag: change the …".
    pub what: String,
    pub set: Setter,
}

impl Knob {
    pub(crate) fn of<T: ComponentType + Clone>(
        (frame, at, motion): (Affine3A, Vec3, Motion),
        what: &str,
        change: impl Fn(&mut T, Vec3) + Send + 'static,
    ) -> Self {
        let set = move |editor: &Editor, mut entity: Entity, to| {
            if let Some(mut component) = entity.get::<T>().cloned() {
                change(&mut component, to);
                entity.set(component);
            }
            editor.put([entity])
        };
        Self {
            frame,
            at,
            motion,
            what: what.into(),
            set: Box::new(set),
        }
    }

    pub(super) fn place(&self) -> Vec3 {
        self.frame.transform_point3(self.at)
    }
}
