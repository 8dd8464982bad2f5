//! What a game draws besides what its entities hold: the words of its texts, its trails, and what its scripts draw.

use super::strokes::Joint;
use backlot_document::components::{BlendMode, DrawnShape, Line, WorldText};
use backlot_document::{Id, Order, Scene};
use glam::Affine3A;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Where an entity was in the drawing order. What it leaves behind stays there when it is gone.
#[derive(Clone, Debug, Default)]
pub struct TreePlace(Arc<[(Order, Id)]>);

impl TreePlace {
    pub fn of(scene: &Scene, id: Id) -> Self {
        let key = scene.drawing_key(id).into_iter();
        Self(key.map(|(order, id)| (order.clone(), id)).collect())
    }

    /// The nearest entity above it that still shows, and its place among the children of that. `None` if it shows itself.
    pub(crate) fn vacancy(&self, scene: &Scene) -> Option<(Option<Id>, &(Order, Id))> {
        let shows = |id: Id| scene.get(id).is_some_and(|entity| !entity.hidden);
        let first_gone = self.0.iter().position(|(_, id)| !shows(*id))?;
        let parent = first_gone.checked_sub(1).map(|above| self.0[above].1);
        Some((parent, &self.0[first_gone]))
    }
}

/// A trail as it is shown.
#[derive(Clone, Debug)]
pub struct Ribbon {
    /// Between its gaps, in the scene, from the tail to the head.
    pub stretches: Vec<Vec<Joint>>,
    pub blend: BlendMode,
    pub unlit: bool,
}

/// What a script draws for one tick. A shape's and a text's place is as an entity's would be.
#[derive(Clone, Debug)]
pub enum Sketch {
    Shape(DrawnShape, Affine3A),
    /// Its points are in the scene.
    Line(Line),
    Text(WorldText, Affine3A),
}

#[derive(Clone, Debug, Default)]
pub struct LiveDrawing {
    /// The code of the one that the game is played in.
    pub language: String,
    /// Of each text that has variables in it, or is translated.
    pub words: BTreeMap<Id, String>,
    pub trails: BTreeMap<Id, Ribbon>,
    /// Of the entities that have left a trail or particles in a 2D scene, and are now gone or hidden.
    pub departed: BTreeMap<Id, TreePlace>,
    pub sketches: Arc<Vec<Sketch>>,
}
