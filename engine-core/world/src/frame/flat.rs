//! Builds the frame of a 2D scene: walks the tree, and lists what is to be drawn.

use super::contents::{Frame, Item, TilesItem, View};
use super::drawings::{Drawings, Pose};
use super::ground::ground_items;
use super::sprites::{facets, sprite_item};
use crate::extent::{shader_of, sprite_rect};
use crate::lighting::lighting;
use crate::world::World;
use backlot_document::components::{
    Animator, Blend, BlendMode, DepthSort, DrawnShape, Ground, Line, Parallax, Particles, Sprite, TileLayer, Tint,
    Traits, Unlit, WorldText,
};
use backlot_document::{AssetKind, Bounds, Color, Component, ComponentType, Entity, Id, Order, Scene};
use glam::{Affine2, Vec2, Vec4};
use std::collections::{HashMap, HashSet};

/// How strongly values show over the tiles that are made from them.
const VALUES_OVER_TILES: f32 = 0.3;
const DIMMED: f32 = 0.3;

/// The tile layer that is being edited, and how the others show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Focus {
    pub layer: Option<Id>,
    pub dim_others: bool,
    /// Layers scroll as they do in the game.
    pub parallax: bool,
    /// The scene's lights are in use.
    pub lighting: bool,
}

/// Who a frame is for.
#[derive(Clone, Copy)]
pub(super) enum Audience {
    Editor(Focus),
    /// Only what the game would show, but where it was placed.
    Still,
    /// With parallax.
    Game {
        whole_pixels: bool,
    },
}

/// What an entity hands down to those under it.
#[derive(Clone, Copy)]
struct Inherited {
    matrix: Affine2,
    tint: Vec4,
    is_silhouette: bool,
    parallax: Vec2,
    sorted: bool,
    blend: BlendMode,
    unlit: bool,
    /// Where things are sorted, the lowest point of the nearest sprite.
    foot: Option<f32>,
}

enum Next<'a> {
    Entity(&'a Entity, Inherited),
    /// What an entity has left behind that is gone or hidden.
    Departed(Id, Inherited),
    EndOfSorting,
    EndOfGroup,
    /// With the first of its items.
    EndOfFigure(usize),
}

/// The part of the tree that leads to some entities: for each parent, those of its children, back to front.
fn prune(scene: &Scene, wanted: Vec<Id>) -> HashMap<Option<Id>, Vec<&Entity>> {
    let mut seen = HashSet::new();
    let mut children: HashMap<_, Vec<&Entity>> = HashMap::new();
    for id in wanted {
        for entity in scene.lineage(id).take_while(|entity| seen.insert(entity.id)) {
            children.entry(entity.parent).or_default().push(entity);
        }
    }
    for siblings in children.values_mut() {
        siblings.sort_by_key(|entity| (&entity.order, entity.id));
    }
    children
}

/// For each parent, the entities that are gone from under it but have left something behind, each with its former place.
type Vacancies<'a> = HashMap<Option<Id>, Vec<(&'a (Order, Id), Id)>>;

fn vacancies(world: &World) -> Vacancies<'_> {
    let mut all = Vacancies::new();
    for (id, place) in &world.drawing.departed {
        if let Some((parent, key)) = place.vacancy(world.scene()) {
            all.entry(parent).or_default().push((key, *id));
        }
    }
    all
}

/// Whether a scene has more than sprites and tiles that are blended as usual. One that has not is walked more quickly.
fn has_drawings(world: &World) -> bool {
    let components = [
        DrawnShape::KEY,
        Line::KEY,
        WorldText::KEY,
        Particles::KEY,
        Blend::KEY,
        Ground::KEY,
        Unlit::KEY,
    ];
    components.into_iter().any(|name| world.has_any(name))
        || world.has_code(AssetKind::Shader)
        || !world.drawing.trails.is_empty()
}

/// The shader of a tile layer or a group. Any other entity's is for what that shows itself, or for the screen.
pub(super) fn group_shader<'a>(scene: &Scene, entity: &'a Entity) -> Option<&'a Component> {
    let shader = shader_of(entity)?;
    let is_for_itself = entity.has::<Sprite>()
        || entity.has::<Particles>()
        || entity.has::<Ground>()
        || entity.has_trait(Traits::DRAWN | Traits::CAMERA | Traits::ON_SCREEN);
    (entity.has::<TileLayer>() || (!is_for_itself && scene.has_children(entity.id))).then_some(shader)
}

/// An item's place among those of a figure. `None` for one that nothing moves past.
fn depth_in_figure(item: &Item) -> Option<i32> {
    match item {
        Item::Sprite(sprite) => Some(sprite.depth),
        Item::Triangles(_) | Item::Text(_) | Item::Particles(_) => Some(0),
        _ => None,
    }
}

struct Walk<'a> {
    world: &'a World,
    view: View,
    audience: Audience,
    /// Without one, the whole tree is walked.
    pruned: Option<HashMap<Option<Id>, Vec<&'a Entity>>>,
    stack: Vec<Next<'a>>,
    items: Vec<Item<'a>>,
    visited: usize,
    has_drawings: bool,
    drawings: Drawings<'a>,
    vacancies: Vacancies<'a>,
}

impl<'a> Walk<'a> {
    fn push_children(&mut self, parent: Option<Id>, state: Inherited) {
        let first = self.stack.len();
        match &self.pruned {
            Some(children) => {
                let children = children.get(&parent).into_iter().flatten();
                self.stack
                    .extend(children.rev().map(|child| Next::Entity(child, state)));
            }
            None => {
                let children = self.world.scene().children(parent);
                self.stack
                    .extend(children.rev().map(|child| Next::Entity(child, state)));
            }
        }
        if !self.vacancies.is_empty() {
            self.push_departed(parent, first, state);
        }
    }

    /// Puts them among their former siblings, which lie on the stack from `first` on.
    fn push_departed(&mut self, parent: Option<Id>, first: usize, state: Inherited) {
        for ((order, former), id) in self.vacancies.remove(&parent).unwrap_or_default() {
            let is_behind =
                |next: &Next| matches!(next, Next::Entity(other, _) if (&other.order, other.id) < (order, *former));
            let behind = self.stack[first..].iter().position(is_behind);
            let at = behind.map_or(self.stack.len(), |index| first + index);
            self.stack.insert(at, Next::Departed(id, state));
        }
    }

    fn run(&mut self) {
        let top = Inherited {
            matrix: Affine2::IDENTITY,
            tint: Vec4::ONE,
            is_silhouette: false,
            parallax: Vec2::ONE,
            sorted: false,
            blend: BlendMode::Normal,
            unlit: false,
            foot: None,
        };
        self.push_children(None, top);
        while let Some(next) = self.stack.pop() {
            match next {
                Next::Entity(entity, _) if entity.hidden => {}
                Next::Entity(entity, state) => self.visit(entity, state),
                Next::EndOfSorting => self.items.push(Item::EndSorting),
                Next::EndOfGroup => self.items.push(Item::EndGroup),
                Next::Departed(id, state) => {
                    let pose = pose(&state, self.scrolled(&state), state.tint);
                    self.drawings.add_trail(id, &pose, &mut self.items);
                    self.drawings.add_particles(id, &pose, &mut self.items);
                }
                Next::EndOfFigure(first) => {
                    for run in self.items[first..].split_mut(|item| depth_in_figure(item).is_none()) {
                        run.sort_by_key(depth_in_figure);
                    }
                }
            }
        }
    }

    fn visit(&mut self, entity: &'a Entity, mut state: Inherited) {
        self.visited += 1;
        state.matrix *= entity.transform().matrix();
        if let Some(tint) = entity.get::<Tint>() {
            state.tint *= tint.color.to_unit() * Vec4::ONE.with_w(tint.opacity.clamp(0.0, 1.0));
            state.is_silhouette |= tint.silhouette;
        }
        if let Some(parallax) = entity.get::<Parallax>() {
            state.parallax *= parallax.factor;
        }
        if self.has_drawings {
            self.hand_down_looks(entity, &mut state);
        }
        if !state.sorted && entity.has::<DepthSort>() {
            state.sorted = true;
            self.items.push(Item::BeginSorting);
            self.stack.push(Next::EndOfSorting);
        }
        if entity.has::<Animator>() {
            self.stack.push(Next::EndOfFigure(self.items.len()));
        }
        self.push_children(Some(entity.id), state);

        let (matrix, tint) = self.as_shown(entity, state);
        if let Some(layer) = entity.get::<TileLayer>() {
            self.add_layer(entity, layer, matrix, tint, &state);
        }
        if self.has_drawings {
            let pose = pose(&state, matrix, tint);
            self.drawings.add_trail(entity.id, &pose, &mut self.items);
            if let Some(ground) = entity.get::<Ground>() {
                self.items
                    .extend(ground_items(self.world, entity, ground, &pose, self.view.bounds()));
            }
        }
        if let Some(sprite) = entity.get::<Sprite>() {
            let mut item = sprite_item(self.world, sprite, matrix, tint);
            if state.is_silhouette {
                item.is_silhouette = true;
                item.tint = tint.with_w(item.tint.w);
            }
            item.facets = facets(self.world, entity);
            for corner in item.facets.iter_mut().flat_map(|facet| &mut facet.corners) {
                *corner += matrix.translation - state.matrix.translation;
            }
            let is_unbounded = item.repeat.any() || !item.facets.is_empty();
            let mut reach = Bounds::UNIT.transformed(item.matrix);
            if self.has_drawings {
                item.blend = state.blend;
                item.unlit = state.unlit;
                item.shader = shader_of(entity);
                // A vertex shader may move it into view.
                if item.shader.is_some() {
                    reach = reach.grown(reach.size().max_element());
                }
            }
            if is_unbounded || reach.overlaps(self.view.bounds()) {
                self.items.push(Item::Sprite(item));
            }
        }
        if self.has_drawings {
            self.drawings
                .add_entity(entity, &pose(&state, matrix, tint), &mut self.items);
        }
    }

    /// Takes in an entity's blend mode, begins its group if it is one, and notes where its sprite stands.
    fn hand_down_looks(&mut self, entity: &'a Entity, state: &mut Inherited) {
        if let Some(blend) = entity.get::<Blend>() {
            state.blend = blend.mode;
        }
        state.unlit |= entity.has::<Unlit>();
        if let Some(shader) = group_shader(self.world.scene(), entity) {
            let blend = std::mem::take(&mut state.blend);
            self.items.push(Item::BeginGroup {
                shader,
                blend,
                unlit: state.unlit,
            });
            self.stack.push(Next::EndOfGroup);
        }
        if state.sorted
            && let Some(sprite) = entity.get::<Sprite>()
        {
            let (matrix, _) = self.as_shown(entity, *state);
            state.foot = Some(sprite_rect(sprite, self.world.assets()).transformed(matrix).max.y);
        }
    }

    /// A matrix with the parallax that the audience sees.
    fn scrolled(&self, state: &Inherited) -> Affine2 {
        let mut matrix = state.matrix;
        if matches!(
            self.audience,
            Audience::Game { .. } | Audience::Editor(Focus { parallax: true, .. })
        ) {
            let origin = self.world.scene().properties.parallax_origin;
            matrix.translation += (self.view.centre - origin) * (1.0 - state.parallax);
        }
        matrix
    }

    /// An entity's matrix and tint as the audience sees them.
    fn as_shown(&self, entity: &Entity, state: Inherited) -> (Affine2, Vec4) {
        let mut matrix = self.scrolled(&state);
        let mut tint = state.tint;
        match self.audience {
            Audience::Game { whole_pixels: true } => matrix.translation = matrix.translation.round(),
            Audience::Editor(Focus {
                layer: Some(layer),
                dim_others: true,
                ..
            }) if layer != entity.id && !self.world.feeds(layer, entity) => {
                tint.w *= DIMMED;
            }
            _ => {}
        }
        (matrix, tint)
    }

    fn add_layer(&mut self, entity: &'a Entity, layer: &'a TileLayer, matrix: Affine2, tint: Vec4, state: &Inherited) {
        let item = TilesItem {
            id: entity.id,
            tiles: self.world.tiles(entity),
            layer,
            matrix,
            tint,
            values: false,
            blend: state.blend,
            unlit: state.unlit,
        };
        self.items.push(Item::Tiles(item.clone()));
        let opacity_of_values = match self.audience {
            Audience::Editor(_) if !self.world.is_ruled(entity.id) => 1.0,
            Audience::Editor(focus) if focus.layer == Some(entity.id) => VALUES_OVER_TILES,
            _ => return,
        };
        if self.world.has_values(&entity.tiles) {
            let tint = tint.with_w(tint.w * opacity_of_values);
            self.items.push(Item::Tiles(TilesItem {
                tiles: &entity.tiles,
                tint,
                values: true,
                blend: BlendMode::Normal,
                ..item
            }));
        }
    }
}

/// `matrix` and `tint` are as the audience sees them.
fn pose(state: &Inherited, matrix: Affine2, tint: Vec4) -> Pose {
    Pose {
        matrix,
        shift: matrix.translation - state.matrix.translation,
        tint,
        blend: state.blend,
        unlit: state.unlit,
        foot: state.foot,
    }
}

pub(super) fn frame_for(world: &World, view: View, audience: Audience) -> Frame<'_> {
    let vacancies = vacancies(world);
    let pruned = world.drawn_within(view.bounds()).map(|mut ids| {
        ids.extend(vacancies.keys().flatten());
        prune(world.scene(), ids)
    });
    let mut walk = Walk {
        world,
        view,
        audience,
        pruned,
        stack: Vec::new(),
        items: Vec::new(),
        visited: 0,
        has_drawings: has_drawings(world),
        drawings: Drawings::new(world, view),
        vacancies,
    };
    walk.run();
    walk.drawings.finish(&mut walk.items);
    let scrolled = view.centre - world.scene().properties.parallax_origin;
    let lighting = match audience {
        Audience::Editor(Focus { lighting: false, .. }) => None,
        Audience::Editor(Focus { parallax: false, .. }) | Audience::Still => {
            lighting(world, view.bounds(), view.zoom, Vec2::ZERO)
        }
        _ => lighting(world, view.bounds(), view.zoom, scrolled),
    };
    Frame {
        lighting,
        items: walk.items,
        entities_visited: walk.visited,
        ..Frame::new(world.assets(), world.scene().properties.background, view)
    }
}

/// The scene as the editor shows it: without parallax, and with the colours of values.
pub fn editor_frame(world: &World, view: View, focus: Focus) -> Frame<'_> {
    frame_for(world, view, Audience::Editor(focus))
}

/// The visible tile layers alone, on a transparent background.
pub fn tiles_frame(world: &World, view: View) -> Frame<'_> {
    let mut frame = frame_for(world, view, Audience::Still);
    frame
        .items
        .retain(|item| matches!(item, Item::Tiles(_) | Item::BeginSorting | Item::EndSorting));
    frame.background = Color::TRANSPARENT;
    frame.lighting = None;
    frame
}
