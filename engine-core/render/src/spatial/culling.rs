//! Decides what a view draws: the objects in its frustum that are neither hidden nor too small to see, each in as little detail as
//! shows no difference, gathered by look.

use crate::stats::Stats;
use backlot_document::{Aabb, Overlap};
use backlot_world::{Brief, Frustum, OcclusionCuller, Space, Viewpoint};
use glam::Vec4;

/// Levels of detail beyond this many are not used.
const LEVELS: usize = 8;
/// An object that spans fewer pixels than this is left out.
const SMALLEST: f32 = 1.0;
/// How many pixels a level of detail may stray.
const STRAY: f32 = 0.75;

/// The slots of the objects that are drawn by one call, for each look, level and handedness.
#[derive(Default)]
pub(super) struct Lists {
    lists: Vec<Vec<u32>>,
    /// The indices of the lists that are not empty.
    used: Vec<usize>,
}

pub(super) struct Group<'a> {
    pub look: usize,
    pub level: usize,
    pub mirrored: bool,
    pub slots: &'a [u32],
}

impl Lists {
    pub(super) fn clear(&mut self, space: &Space) {
        for index in self.used.drain(..) {
            self.lists[index].clear();
        }
        self.lists
            .resize(self.lists.len().max(space.looks().len() * LEVELS * 2), Vec::new());
    }

    #[inline]
    pub(super) fn add(&mut self, slot: u32, brief: &Brief, level: usize) {
        let index = (brief.look as usize * LEVELS + level) * 2 + usize::from(brief.mirrored);
        if self.lists[index].is_empty() {
            self.used.push(index);
        }
        self.lists[index].push(slot);
    }

    /// Takes the objects in the first so many slots, in full detail.
    pub(super) fn take_all(&mut self, space: &Space, slots: u32) {
        self.clear(space);
        for slot in 0..slots {
            if space.object(slot).is_some() {
                self.add(slot, &space.brief(slot), 0);
            }
        }
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        self.used.iter().map(|index| Group {
            look: index / 2 / LEVELS,
            level: index / 2 % LEVELS,
            mirrored: index % 2 == 1,
            slots: &self.lists[*index],
        })
    }
}

/// What a view found.
pub(super) struct Visible {
    pub objects: u64,
    pub too_small: u64,
    pub hidden: u64,
    /// The depths between which they lie. The hidden ones count, so that shadows stay as they are when one comes into view.
    pub near: f32,
    pub far: f32,
}

impl Visible {
    pub(super) fn stats(&self, space: &Space) -> Stats {
        Stats {
            objects: self.objects,
            too_small: self.too_small,
            hidden: self.hidden,
            out_of_view: space.count() as u64 - self.objects - self.too_small - self.hidden,
            ..Stats::default()
        }
    }
}

pub(super) struct Culler {
    frustum: Frustum,
    /// Gives a point's depth.
    depth: Vec4,
    /// The metres that a pixel spans: so many for each metre of depth, and so many more.
    unit_per_depth: f32,
    unit_at_camera: f32,
    /// For each look, how far its levels stray; `None` leaves the look out.
    errors: Vec<Option<[f32; LEVELS - 1]>>,
}

impl Culler {
    pub(super) fn new(view: &Viewpoint, space: &Space, casters_only: bool) -> Self {
        let forward = view.forward();
        let unit = 2.0 * view.half_extent(1.0).y / view.size.y;
        let errors = space.looks().iter().map(|look| {
            let error = |level: usize| {
                look.geometry
                    .errors()
                    .get(level)
                    .map_or(f32::INFINITY, |error| error / STRAY)
            };
            (look.shadow || !casters_only).then(|| std::array::from_fn(error))
        });
        Self {
            frustum: Frustum::of(&view.matrix()),
            depth: forward.extend(-forward.dot(view.position)),
            unit_per_depth: if view.is_flat() { 0.0 } else { unit },
            unit_at_camera: if view.is_flat() { unit } else { 0.0 },
            errors: errors.collect(),
        }
    }

    #[inline]
    fn depths(&self, bounds: &Aabb, brief: &Brief) -> (f32, f32) {
        let middle = self.depth.truncate().dot(bounds.centre()) + self.depth.w;
        (middle - brief.radius, middle + brief.radius)
    }

    /// `None` if the object is left out.
    #[inline]
    fn level(&self, near: f32, brief: &Brief) -> Option<usize> {
        let unit = self.unit_per_depth * near + self.unit_at_camera;
        let errors = self.errors[brief.look as usize].as_ref()?;
        let is_large_enough = 2.0 * brief.radius >= unit * SMALLEST;
        if !is_large_enough {
            return None;
        }
        // Counting them all is quicker than a branch for each that the processor cannot foresee.
        Some(errors.iter().filter(|error| *error * brief.stretch < unit).count())
    }

    /// Only the slots below `capacity` are taken.
    pub(super) fn gather(
        &self,
        space: &Space,
        sight: Option<&OcclusionCuller>,
        capacity: u32,
        lists: &mut Lists,
    ) -> Visible {
        lists.clear(space);
        let mut seen = Visible {
            objects: 0,
            too_small: 0,
            hidden: 0,
            near: f32::MAX,
            far: f32::MIN,
        };
        // What the sight said of the last box, which holds all objects that are found before the next.
        let sighted = std::cell::Cell::new(Overlap::Inside);
        let test = |bounds: &Aabb| match (self.frustum.overlap(bounds), sight) {
            (overlap @ Overlap::Outside, _) | (overlap, None) => overlap,
            (overlap, Some(sight)) => {
                sighted.set(sight.overlap(bounds));
                if sighted.get() == Overlap::Partly {
                    Overlap::Partly
                } else {
                    overlap
                }
            }
        };
        space.visit(test, |bounds, slot, brief| {
            let (near, far) = self.depths(bounds, brief);
            let level = match self.level(near, brief) {
                Some(level) if slot < capacity => level,
                _ => {
                    seen.too_small += 1;
                    return;
                }
            };
            seen.near = seen.near.min(near);
            seen.far = seen.far.max(far);
            if sighted.get() == Overlap::Outside {
                seen.hidden += 1;
            } else {
                lists.add(slot, brief, level);
                seen.objects += 1;
            }
        });
        seen
    }

    /// The same for some slots alone. Returns the bounds of those that it takes.
    pub(super) fn gather_from(
        &self,
        space: &Space,
        slots: impl Iterator<Item = u32>,
        lists: &mut Lists,
    ) -> Option<Aabb> {
        lists.clear(space);
        let mut taken: Option<Aabb> = None;
        for slot in slots {
            let Some(object) = space.object(slot) else { continue };
            let brief = space.brief(slot);
            let (near, _) = self.depths(&object.bounds, &brief);
            if self.frustum.overlap(&object.bounds) != Overlap::Outside
                && let Some(level) = self.level(near, &brief)
            {
                lists.add(slot, &brief, level);
                taken = Some(taken.map_or(object.bounds, |taken| taken.union(object.bounds)));
            }
        }
        taken
    }
}
