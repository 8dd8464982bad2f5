//! A handle that sets one value.

use crate::editor::Editor;
use crate::state::tools::overlay::Handle;
use crate::state::tools::toolbox::Pointer;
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

fn setter<T: ComponentType + Clone>(change: impl Fn(&mut T, Vec3) + Send + 'static) -> Setter {
    Box::new(move |editor: &Editor, mut entity: Entity, to| {
        if let Some(mut component) = entity.get::<T>().cloned() {
            change(&mut component, to);
            entity.set(component);
        }
        editor.put([entity])
    })
}

/// The modifier key of a click.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Held {
    Nothing,
    Shift,
    Ctrl,
}

impl Held {
    pub(super) fn of(pointer: Pointer) -> Self {
        match pointer {
            Pointer { shift: true, .. } => Self::Shift,
            Pointer { ctrl: true, .. } => Self::Ctrl,
            _ => Self::Nothing,
        }
    }
}

/// What a press on a knob does if it becomes no drag.
pub(crate) struct Click {
    pub held: Held,
    /// As in "Shift+click: …".
    pub hint: &'static str,
    /// Its undo step, before the entity's name.
    pub verb: &'static str,
    pub set: Setter,
}

impl Click {
    pub(super) fn of<T: ComponentType + Clone>(
        held: Held,
        hint: &'static str,
        verb: &'static str,
        change: impl Fn(&mut T) + Send + 'static,
    ) -> Self {
        let set = setter(move |component, _| change(component));
        Self { held, hint, verb, set }
    }
}

pub(crate) struct Knob {
    pub frame: Affine3A,
    pub at: Vec3,
    pub motion: Motion,
    pub handle: Handle,
    /// What it changes, as in "Drag: change the …".
    pub what: String,
    pub set: Setter,
    pub clicks: Vec<Click>,
}

impl Knob {
    pub(crate) fn new((frame, at, motion): (Affine3A, Vec3, Motion), what: &str, set: Setter) -> Self {
        Self {
            frame,
            at,
            motion,
            handle: if motion == Motion::Fine {
                Handle::Square
            } else {
                Handle::Knob
            },
            what: what.into(),
            set,
            clicks: Vec::new(),
        }
    }

    pub(crate) fn of<T: ComponentType + Clone>(
        place: (Affine3A, Vec3, Motion),
        what: &str,
        change: impl Fn(&mut T, Vec3) + Send + 'static,
    ) -> Self {
        Self::new(place, what, setter(change))
    }

    pub(super) fn place(&self) -> Vec3 {
        self.frame.transform_point3(self.at)
    }
}
