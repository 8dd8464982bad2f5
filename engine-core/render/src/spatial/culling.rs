//! Decides what a view draws: the objects in its frustum that are neither hidden nor too small to see, each in as little detail as
//! shows no difference, gathered by look.

use backlot_document::{Aabb, Overlap};
use backlot_sim::{Brief, Frustum, Sight, Space, Viewpoint};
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
        self.used.drain(..).for_each(|index| self.lists[index].clear());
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
pub(super) struct Seen {
    pub objects: u64,
    pub too_small: u64,
    pub hidden: u64,
    /// The depths between which they lie. The hidden ones count, so that shadows stay as they are when one comes into view.
    pub near: f32,
    pub far: f32,
}

pub(super) struct Sieve {
    frustum: Frustum,
    /// Gives a point's depth.
    depth: Vec4,
    /// The metres that a pixel spans: so many for each metre of depth, and so many more.
    unit: (f32, f32),
    /// For each look, how far its levels stray; `None` leaves the look out.
    errors: Vec<Option<[f32; LEVELS - 1]>>,
}

impl Sieve {
    pub(super) fn new(view: &Viewpoint, space: &Space, casters_only: bool) -> Self {
        let (forward, unit) = (view.forward(), 2.0 * view.half_extent(1.0).y / view.size.y);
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
            unit: if view.is_flat() { (0.0, unit) } else { (unit, 0.0) },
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
        let unit = self.unit.0 * near + self.unit.1;
        let errors = self.errors[brief.look as usize]
            .as_ref()
            .filter(|_| 2.0 * brief.radius >= unit * SMALLEST)?;
        // Counting them all is quicker than a branch for each that the processor cannot foresee.
        Some(errors.iter().filter(|error| *error * brief.stretch < unit).count())
    }

    /// Only the slots below `capacity` are taken.
    pub(super) fn gather(&self, space: &Space, sight: Option<&Sight>, capacity: u32, lists: &mut Lists) -> Seen {
        lists.clear(space);
        let mut seen = Seen {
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
            let Some(level) = self.level(near, brief).filter(|_| slot < capacity) else {
                return seen.too_small += 1;
            };
            (seen.near, seen.far) = (seen.near.min(near), seen.far.max(far));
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
        let taken = |slot| {
            let (bounds, brief) = (space.object(slot)?.bounds, space.brief(slot));
            (self.frustum.overlap(&bounds) != Overlap::Outside).then_some(())?;
            lists.add(slot, &brief, self.level(self.depths(&bounds, &brief).0, &brief)?);
            Some(bounds)
        };
        slots.filter_map(taken).reduce(Aabb::union)
    }
}
