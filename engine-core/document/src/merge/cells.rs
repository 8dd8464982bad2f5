//! Three-way merges of tiles, by cell.

use super::Conflict;
use super::values::{Merger, Three};
use crate::files::tile_text::{Spot, parse_place, place_text};
use crate::{AssetPath, Entity, Scene, Tiles};
use serde_json::{Value, json};
use std::sync::Arc;

/// Renaming a tile set changes no cell.
fn follow_renames(layers: &mut [Tiles; 3]) {
    for (side, slot) in [1, 2]
        .into_iter()
        .flat_map(|side| (0..layers[0].sets().len()).map(move |slot| (side, slot)))
        .collect::<Vec<_>>()
    {
        let (old, new) = (layers[0].sets()[slot].clone(), layers[side].sets().get(slot).cloned());
        if let Some(new) = new.filter(|new| !layers[0].sets().contains(new) && !layers[side].sets().contains(&old)) {
            layers.iter_mut().flat_map(Tiles::sets_mut).filter(|set| **set == old).for_each(|set| *set = new.clone());
        }
    }
}

impl Merger {
    /// A layer's `tiles`, or the file of one of its regions.
    pub(super) fn tiles(&mut self, three: Three) -> Option<Value> {
        let read =
            |own: Option<&Value>| own.map_or(Some(Tiles::default()), |own| serde_json::from_value(own.clone()).ok());
        let mut layers = [read(three[0])?, read(three[1])?, read(three[2])?];
        let regions = three.map(|own| own?.get("regions"));
        follow_renames(&mut layers);
        let ([base, ours, theirs], mut merged) = (&layers, layers[1].clone());
        theirs.sets().iter().for_each(|set| _ = merged.slot_for(set));
        // One side has moved the grid to files of its own, which cannot be seen from here. The other's cells wait in the conflicts
        // until the scene is read.
        if let [None, Some(_), None] | [None, None, Some(_)] = regions {
            let painter = if regions[1].is_some() { theirs } else { ours };
            for at in base.differing_cells(painter) {
                let spot = Some(json!(painter.spot(at)));
                let (mine, theirs) = if regions[1].is_some() { (None, spot) } else { (spot, None) };
                self.conflict(&[&place_text(at)], mine, theirs);
                self.conflicts.last_mut()?.was = Some(json!(base.spot(at)));
            }
            return three[if regions[1].is_some() { 1 } else { 2 }].cloned();
        }
        for at in base.differing_cells(theirs) {
            match [base, ours, theirs].map(|layer| layer.spot(at)) {
                [was, mine, theirs] if mine == was => merged.set_spot(at, &theirs),
                [_, mine, theirs] if mine != theirs => {
                    self.conflict(&[&place_text(at)], Some(json!(mine)), Some(json!(theirs)))
                }
                _ => {}
            }
        }
        let mut value = serde_json::to_value(merged).ok()?;
        if let [_, Some(_), Some(_)] = regions {
            let is_in = |side: usize, place: &Value| {
                regions[side].and_then(Value::as_array).is_some_and(|all| all.contains(place))
            };
            let listed = regions[1..].iter().flatten().filter_map(|own| own.as_array()).flatten();
            let kept = listed.filter(|place| !is_in(0, place) || (is_in(1, place) && is_in(2, place)));
            let mut places = Vec::from_iter(kept.filter_map(|place| parse_place(place.as_str()?, 1).ok()));
            places.sort_by_key(|at| (at.y, at.x));
            places.dedup();
            let fields = value.as_object_mut()?;
            let stacked = fields.shift_remove("stacked");
            fields.insert("regions".into(), places.into_iter().map(place_text).collect());
            fields.extend(stacked.map(|own| ("stacked".into(), own)));
        }
        Some(value)
    }
}

pub(super) fn paint(scene: &mut Scene, conflict: &Conflict, spot: Option<&Value>) -> Option<()> {
    let mut layer = Entity::clone(scene.get(conflict.entity()?)?);
    layer.tiles.set_spot(conflict.cell()?, &serde_json::from_value::<Spot>(spot?.clone()).ok()?);
    scene.swap(layer.id, Some(Arc::new(layer)));
    Some(())
}

/// Makes the conflicts of a scene's regions its own, and paints the cells that have waited. Returns whether there were any.
pub(crate) fn settle_cells(path: &AssetPath, scene: &mut Scene, conflicts: &mut Vec<Conflict>) -> bool {
    let mut any = false;
    conflicts.retain_mut(|own| {
        if own.file != path.as_str() && crate::files::owner(&own.file) == path.as_str() {
            let layer = own.file.rsplit('/').nth(1).unwrap_or_default().to_owned();
            own.at.splice(..0, ["entities".into(), layer, "tiles".into()]);
            (own.file, any) = (path.to_string(), true);
        }
        let Some(was) = own.was.take_if(|_| own.file == path.as_str()) else { return true };
        any = true;
        let Some(now) = own.entity().zip(own.cell()).and_then(|(id, at)| Some(json!(scene.get(id)?.tiles.spot(at))))
        else {
            return false;
        };
        let (mine, theirs) = (own.mine.get_or_insert(now.clone()).clone(), own.theirs.get_or_insert(now).clone());
        paint(scene, own, Some(if mine == was { &theirs } else { &mine }));
        mine != was && theirs != was && mine != theirs
    });
    any
}
