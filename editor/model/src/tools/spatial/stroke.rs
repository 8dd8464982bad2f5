//! What the two brushes share: the piece in hand, the group that its copies go in, and finding those already placed.

use crate::editor::Editor;
use crate::editor::tool::Effect;
use crate::edits::assets::previews;
use crate::edits::placement::{self, empty_at, rehomed};
use crate::state::tools::overlay::{Cursor, Overlay};
use backlot_document::components::{Billboard, Mesh, Transform3d};
use backlot_document::{Aabb, AssetPath, Entity, Id, IdSource, Order, Overlap};
use glam::Vec3;
use std::sync::Arc;

/// The piece, if it can be placed here; the hint otherwise says why not.
pub(super) fn piece_in_hand<'a>(editor: &'a Editor, overlay: &mut Overlay) -> Option<&'a AssetPath> {
    overlay.cursor = Cursor::Blocked;
    let Some(piece) = editor
        .placing()
        .piece()
        .filter(|piece| editor.document().asset(piece).is_some())
    else {
        overlay.say(&["Click a model or a prefab in Assets to paint with"]);
        return None;
    };
    if let Err(refusal) = previews::check_nesting(editor, piece) {
        overlay.hint.push(refusal.to_string());
        return None;
    }
    overlay.cursor = Cursor::Crosshair;
    Some(piece)
}

/// The asset that an entity is a placed copy of.
pub(super) fn asset_of(entity: &Entity) -> Option<&AssetPath> {
    let model = entity
        .get::<Mesh>()
        .filter(|mesh| mesh.part.is_empty())
        .and_then(|mesh| mesh.model.as_ref());
    entity
        .prefab
        .as_ref()
        .map(|instance| &instance.source)
        .or(model)
        .or_else(|| entity.get::<Billboard>()?.image.as_ref())
}

/// The placed copies of any asset that reach near a point and are not locked, with their positions.
pub(super) fn pieces_near(editor: &Editor, point: Vec3, reach: f32) -> Vec<(&Arc<Entity>, Vec3)> {
    let Some(world) = editor.world() else {
        return Vec::new();
    };
    let area = Aabb::spanning(point - reach, point + reach);
    let mut ids = Vec::new();
    let scene = world.scene();
    let space = world.space();
    let test = |bounds: &Aabb| {
        if bounds.overlaps(area) {
            Overlap::Partly
        } else {
            Overlap::Outside
        }
    };
    space.visit(test, |_, slot, _| {
        ids.extend(space.object(slot).map(|object| editor.whole(object.id)))
    });
    ids.sort();
    ids.dedup();
    let pieces = ids
        .into_iter()
        .filter_map(|id| scene.get(id))
        .filter(|entity| asset_of(entity).is_some() && !scene.is_locked(entity.id));
    pieces
        .map(|entity| (entity, scene.matrix3d(Some(entity.id)).translation.into()))
        .collect()
}

pub(crate) struct Stroke {
    pub piece: AssetPath,
    /// Shift was held at the press.
    pub erases: bool,
    pub ids: IdSource,
    name: String,
    /// Once it is known.
    group: Option<Id>,
}

impl Stroke {
    pub(super) fn new(editor: &Editor, erases: bool, mut ids: IdSource) -> Option<Self> {
        let piece = piece_in_hand(editor, &mut Overlay::default())?.clone();
        let name = previews::new_piece(editor, (&piece, 0), ids.fresh(), Transform3d::default())?.name;
        Some(Self {
            piece,
            erases,
            ids,
            name,
            group: None,
        })
    }

    pub(super) fn label(&self) -> String {
        format!("{} {}", if self.erases { "Erase" } else { "Paint" }, self.name)
    }

    /// Adds copies, in a group for each asset so that the Outliner stays short, and takes others away.
    pub(super) fn effects(&mut self, editor: &Editor, places: Vec<Transform3d>, gone: &[Arc<Entity>]) -> Vec<Effect> {
        let Some(scene) = editor.scene() else { return Vec::new() };
        let name = format!("{} group", self.name);
        let mut new = Vec::new();
        let known = || {
            scene.children(placement::default_parent(editor)).find(|group| {
                group.name == name && group.prefab.is_none() && group.part.is_none() && !group.hidden && !group.locked
            })
        };
        self.group = self.group.or_else(|| known().map(|group| group.id));
        if self.group.is_none() && !places.is_empty() {
            let group =
                placement::under_default_parent(editor, empty_at(scene, self.ids.fresh(), name.clone(), Vec3::ZERO));
            self.group = Some(new.push_mut(group).id);
        }
        let above = if new.is_empty() {
            scene.matrix3d(self.group)
        } else {
            Default::default()
        };
        let last = scene.children(self.group).next_back().map(|last| &last.order);
        for (place, order) in places.iter().zip(Order::between(last, None, places.len())) {
            let Some(piece) = previews::new_piece(editor, (&self.piece, 0), self.ids.fresh(), *place) else {
                continue;
            };
            new.push_mut(rehomed(scene, &piece, place.matrix(), self.group, above))
                .order = order;
        }
        vec![Effect::Patches(editor.removing(gone)), Effect::Patches(editor.put(new))]
    }
}

pub(super) fn metres(value: f32) -> String {
    format!("{}", (f64::from(value) * 1e3).round() / 1e3 + 0.0)
}
