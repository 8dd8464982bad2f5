//! A 3D scene made ready to draw and to pick from: its objects, placed and sorted into a tree. It follows the edits at
//! the cost of what they touch.

mod cutting;
mod looks;
mod occlusion;
mod queries;
mod skins;
mod solid;
mod viewpoint;
mod walls;

pub use looks::{Facing, Finish, Look};
pub use occlusion::{OcclusionCuller, Standing};
pub use queries::Touch;
pub use viewpoint::{Frustum, Viewpoint};

use backlot_document::components::{Billboard, Block, Bone, Mesh, Traits, Transform3d};
use backlot_document::{Aabb, BoxTree, Color, Document, Entity, Id, Scene};
use glam::{Affine3A, Vec3};
use looks::Looks;
use solid::Solid;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

/// Objects in a page. The renderer tells by pointer which pages have changed.
pub const PAGE: usize = 256;
/// Nothing further out than this, in metres, is shown; floats are too coarse there.
const FURTHEST: f32 = 1e9;

/// One mesh, block or billboard.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    pub id: Id,
    /// From its look's geometry to the scene.
    pub matrix: Affine3A,
    pub bounds: Aabb,
    pub tint: Color,
    /// Above 0, textures are fixed in the world, and repeat after so many metres.
    pub texture_size: f32,
    /// Where its rows begin in [`Space::palette`], if it follows a skeleton or morph targets.
    pub deformed: Option<u32>,
}

/// What culling needs of an object, kept small since every frame reads it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Brief {
    pub look: u32,
    /// The most that its matrix stretches.
    pub stretch: f32,
    /// Half the diagonal of its bounds.
    pub radius: f32,
    pub mirrored: bool,
    /// Whether the tree has it where it is.
    in_tree: bool,
    /// Whether `Space::loose` lists it.
    loose: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Space {
    /// Objects by their slot.
    pages: Vec<Arc<Vec<Option<Object>>>>,
    briefs: Vec<Brief>,
    free: Vec<u32>,
    /// The slots of each entity's mesh, block and billboard.
    slots: HashMap<Id, [Option<u32>; 3]>,
    count: usize,
    looks: Looks,
    tree: Arc<BoxTree>,
    /// The slots that have changed since the tree was built. They are tested one by one until there are too many.
    loose: Vec<u32>,
    /// The visible entities that matter but show nothing: lights, cameras and the like.
    marks: BTreeMap<Id, Affine3A>,
    /// The blocks that subtract, with what they cover.
    cutters: BTreeMap<Id, Aabb>,
    /// The slots whose geometry has a partition.
    maps: BTreeSet<u32>,
    skins: BTreeMap<Id, skins::Skin>,
    palette: Vec<glam::Vec4>,
    /// The component that names each shaded entity's shader.
    shaded: BTreeMap<Id, backlot_document::Component>,
}

/// An entity with its place, or without one if it is hidden.
type Placed<'a> = (&'a Entity, Option<Affine3A>);

/// The entities and all under them.
fn branches<'a>(scene: &'a Scene, roots: impl IntoIterator<Item = &'a Arc<Entity>>) -> Vec<Placed<'a>> {
    let mut placed = Vec::new();
    let mut stack = Vec::new();
    let mut above = (None, Some(Affine3A::IDENTITY));
    for root in roots {
        if above.0 != root.parent {
            above = (
                root.parent,
                root.parent
                    .is_none_or(|id| !scene.is_hidden(id))
                    .then(|| scene.matrix3d(root.parent)),
            );
        }
        stack.push((root, above.1));
        while let Some((entity, above)) = stack.pop() {
            let matrix = if entity.hidden {
                None
            } else {
                above.map(|above| above * entity.transform3d().matrix())
            };
            placed.push((&**entity, matrix));
            stack.extend(scene.children(Some(entity.id)).map(|child| (child, matrix)));
        }
    }
    placed
}

impl Space {
    pub(crate) fn new(scene: &Scene, assets: &Document) -> Self {
        let mut space = Self {
            slots: HashMap::with_capacity(scene.entities().len()),
            ..Self::default()
        };
        if scene.is_spatial() {
            space.place(scene, assets, &branches(scene, scene.children(None)), Vec::new());
            space.build_tree();
        }
        space
    }

    /// Catches up with entities that have changed, come or gone. Returns the blocks that are cut anew by those.
    pub(crate) fn update(&mut self, scene: &Scene, assets: &Document, changed: &[Id]) -> BTreeSet<Id> {
        let (all, mut roots, mut recut): (HashSet<_>, _, _) =
            (changed.iter().copied().collect(), Vec::new(), Vec::new());
        for id in changed {
            match scene.get(*id) {
                Some(entity)
                    if entity
                        .parent
                        .is_some_and(|parent| scene.lineage(parent).any(|above| all.contains(&above.id))) => {}
                Some(entity) => roots.push(entity),
                None => {
                    self.skins.remove(id);
                    self.shaded.remove(id);
                    recut.extend(self.cutters.remove(id));
                    self.marks.remove(id);
                    self.fill(*id, [None, None, None]);
                }
            }
        }
        let cut_anew = self.place(scene, assets, &branches(scene, roots), recut);
        if self.loose.len() > 64 + self.count / 4 {
            self.build_tree();
        }
        cut_anew
    }

    /// `recut` is where cutters were that have gone.
    fn place(&mut self, scene: &Scene, assets: &Document, placed: &[Placed], mut recut: Vec<Aabb>) -> BTreeSet<Id> {
        for (entity, matrix) in placed {
            recut.extend(self.cutters.remove(&entity.id));
            if let Some((block, matrix)) = entity.get::<Block>().filter(|block| block.subtract).zip(*matrix) {
                recut.push(
                    *self
                        .cutters
                        .entry(entity.id)
                        .or_insert(block.extent().transformed(&matrix)),
                );
            }
        }
        let others = BTreeSet::from_iter(recut.into_iter().flat_map(|hole| self.entities_in(hole)));
        for block in others
            .iter()
            .filter_map(|id| scene.get(*id))
            .filter(|entity| entity.has::<Block>())
        {
            self.place_one(scene, assets, (block, Some(scene.matrix3d(Some(block.id)))));
        }
        for entity in placed {
            self.place_one(scene, assets, *entity);
        }
        self.follow_skins(scene, placed);
        others
    }

    fn reshape(&mut self, slot: u32, bounds: Aabb, deformed: Option<u32>) {
        let at = slot as usize;
        let brief = &mut self.briefs[slot as usize];
        if let Some(object) = &mut Arc::make_mut(&mut self.pages[at / PAGE])[at % PAGE] {
            (object.bounds, object.deformed) = (bounds, deformed);
            (brief.radius, brief.in_tree) = (bounds.size().length() / 2.0, false);
            self.loose
                .extend((!std::mem::replace(&mut brief.loose, true)).then_some(slot));
        }
    }

    fn place_one(&mut self, scene: &Scene, assets: &Document, (entity, matrix): Placed) {
        match crate::extent::shader_of(entity) {
            Some(shader) => self.shaded.insert(entity.id, shader.clone()),
            None => self.shaded.remove(&entity.id),
        };
        let Some(matrix) = matrix.filter(Affine3A::is_finite) else {
            self.marks.remove(&entity.id);
            return self.fill(entity.id, [None, None, None]);
        };
        let mesh = entity
            .get::<Mesh>()
            .map(|mesh| (self.looks.mesh(mesh, assets), mesh.tint, 0.0));
        let solid = entity.get::<Block>().filter(|block| !block.subtract);
        let block = solid.map(|block| {
            (
                self.block_look(scene, entity.id, block, matrix),
                block.tint,
                block.texture_size,
            )
        });
        let billboard = entity
            .get::<Billboard>()
            .map(|card| (self.looks.billboard(card, assets), card.tint, 0.0));
        let objects = [mesh, block, billboard].map(|shown| {
            let ((look, local), tint, texture_size) = shown?;
            let matrix = matrix * local;
            let Look { geometry, facing, .. } = &*self.looks.all[look as usize];
            let at = Vec3::from(matrix.translation);
            let half = matrix.x_axis.length() / 2.0;
            let height = matrix.y_axis.length();
            let bounds = match facing {
                Facing::Fixed => geometry.bounds().transformed(&matrix),
                Facing::Upright => Aabb {
                    min: at - Vec3::new(half, 0.0, half),
                    max: at + Vec3::new(half, height, half),
                },
                Facing::Camera => Aabb {
                    min: at - half.hypot(height),
                    max: at + half.hypot(height),
                },
            };
            let usable = bounds
                .min
                .abs()
                .max(bounds.max.abs())
                .cmplt(Vec3::splat(FURTHEST))
                .all();
            usable.then_some((
                Object {
                    id: entity.id,
                    matrix,
                    bounds,
                    tint,
                    texture_size,
                    deformed: None,
                },
                look,
            ))
        });
        let acts = entity.has_trait(Traits::MARKER);
        let is_empty = objects.iter().all(Option::is_none) && entity.has::<Transform3d>() && !entity.has::<Bone>();
        if acts || (is_empty && (entity.components().len() > 1 || !scene.has_children(entity.id))) {
            self.marks.insert(entity.id, matrix);
        } else {
            self.marks.remove(&entity.id);
        }
        self.fill(entity.id, objects);
    }

    fn block_look(&mut self, scene: &Scene, id: Id, block: &Block, matrix: Affine3A) -> (u32, Affine3A) {
        // Cutting is done in metres about the block, where floats are fine.
        let solid = |block: &Block, place: Affine3A| {
            let about = Affine3A::from_translation((-matrix.translation).into());
            Solid::new(solid::pattern(block)).placed(about * place * Affine3A::from_scale(block.size))
        };
        let bounds = block.extent().transformed(&matrix);
        let near = self.cutters.iter().filter(|(_, hole)| hole.overlaps(bounds));
        let cutters: Vec<_> = near
            .filter_map(|(id, _)| Some(solid(scene.get(*id)?.get()?, scene.matrix3d(Some(*id)))))
            .collect();
        let back = Affine3A::from_mat3(matrix.matrix3.inverse().into());
        if cutters.is_empty() || !back.is_finite() {
            return self.looks.block(block);
        }
        (
            self.looks
                .cut(id, block, cutting::subtract(solid(block, matrix), &cutters)),
            back,
        )
    }

    fn fill(&mut self, id: Id, objects: [Option<(Object, u32)>; 3]) {
        let slots = self.slots.entry(id).or_default();
        for (slot, object) in slots
            .iter_mut()
            .zip(objects)
            .filter(|(slot, object)| slot.is_some() || object.is_some())
        {
            let index = slot
                .take()
                .inspect(|_| self.count -= 1)
                .or_else(|| self.free.pop())
                .unwrap_or(self.briefs.len() as u32);
            let at = index as usize;
            self.briefs.resize(self.briefs.len().max(at + 1), Brief::default());
            self.pages
                .resize_with(self.briefs.len().div_ceil(PAGE), || Arc::new(vec![None; PAGE]));
            let held = &mut Arc::make_mut(&mut self.pages[at / PAGE])[at % PAGE];
            let brief = &mut self.briefs[at];
            brief.in_tree &= held.as_ref().map(|old| old.bounds) == object.as_ref().map(|(new, _)| new.bounds);
            *held = object.map(|(object, look)| {
                let axes = [object.matrix.x_axis, object.matrix.y_axis, object.matrix.z_axis];
                brief.stretch = axes
                    .into_iter()
                    .map(|axis| axis.length_squared())
                    .fold(0.0, f32::max)
                    .sqrt();
                brief.radius = object.bounds.size().length() / 2.0;
                (brief.look, brief.mirrored) = (look, object.matrix.matrix3.determinant() < 0.0);
                object
            });
            if held.is_some() && self.looks.all[brief.look as usize].geometry.partition().is_some() {
                self.maps.insert(index)
            } else {
                self.maps.remove(&index)
            };
            if held.is_none() {
                self.free.push(index);
                continue;
            }
            (*slot, self.count) = (Some(index), self.count + 1);
            if !brief.in_tree && !std::mem::replace(&mut brief.loose, true) {
                self.loose.push(index);
            }
        }
        if *slots == [None; 3] {
            self.slots.remove(&id);
        }
    }

    fn build_tree(&mut self) {
        let objects = (0..)
            .zip(self.pages.iter().flat_map(|page| page.iter()))
            .zip(&mut self.briefs);
        let item = |((slot, object), brief): ((u32, &Option<Object>), &mut Brief)| {
            (brief.in_tree, brief.loose) = (object.is_some(), false);
            Some((object.as_ref()?.bounds, slot))
        };
        self.tree = Arc::new(BoxTree::new(objects.filter_map(item).collect()));
        self.loose.clear();
    }
}
