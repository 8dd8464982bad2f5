//! Builds the frame of a 3D scene: its objects, with the lights and the environment that apply.

use crate::{Frame, Space, Spatial, View, Viewpoint, World};
use backlot_document::components::{Environment, Light, LightKind};
use backlot_document::{Color, ComponentType, Id};
use glam::{Affine3A, Vec2};

impl World {
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The visible entities with a component that makes them marks, in no order.
    fn marked<T: ComponentType>(&self) -> impl Iterator<Item = (Id, &T, &Affine3A)> {
        self.space
            .marks()
            .filter_map(|(id, matrix)| Some((id, self.scene().get(id)?.get()?, matrix)))
    }

    pub(crate) fn first_marked<T: ComponentType>(&self) -> Option<(Id, &T, &Affine3A)> {
        self.marked().min_by_key(|(id, ..)| self.scene().drawing_key(*id))
    }

    /// A scene with neither a sun nor an environment, such as a prefab or an imported model, is given daylight.
    pub fn frame_from(&self, viewpoint: Viewpoint) -> Frame<'_> {
        let environment = self
            .first_marked::<Environment>()
            .map(|(_, environment, _)| environment.clone());
        let (mut suns, lamps): (Vec<_>, Vec<_>) = self
            .marked::<Light>()
            .partition(|(_, light, _)| light.kind == LightKind::Directional);
        suns.sort_by_cached_key(|(id, ..)| self.scene().drawing_key(*id));
        let daylight = (environment.is_none() && suns.is_empty())
            .then(Light::sun)
            .map(|(sun, place)| (sun, place.matrix()));
        let lights = suns
            .into_iter()
            .chain(lamps)
            .map(|(_, light, matrix)| (light.clone(), *matrix));
        let view = View {
            centre: Vec2::ZERO,
            zoom: 1.0,
            size: viewpoint.size.as_uvec2(),
        };
        let spatial = Spatial::new(
            &self.space,
            viewpoint,
            environment.unwrap_or_default(),
            daylight.into_iter().chain(lights).collect(),
        );
        Frame {
            spatial: Some(spatial),
            ..Frame::new(self.assets(), Color::BLACK, view)
        }
    }
}
