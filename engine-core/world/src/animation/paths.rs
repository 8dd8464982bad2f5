//! Going along a Bézier path at a steady speed.

use crate::stance::Stance;
use crate::world::World;
use backlot_document::components::{FollowPath, Path};
use backlot_document::{Id, Playback};
use glam::Vec3;

/// A path in the scene as short lines, each point with how far along it is.
#[derive(Clone, Debug)]
pub struct Route(Vec<(f32, Vec3)>);

impl Route {
    /// That of an entity that follows a path.
    pub fn of(world: &World, id: Id) -> Option<Self> {
        let path = world.scene().get(world.scene().get(id)?.get::<FollowPath>()?.path?)?;
        let place = world.scene().place(Some(path.id));
        let depth = Vec3::ONE.with_z(world.scene().is_spatial().into());
        let mut points = Vec::<(f32, Vec3)>::new();
        for point in path
            .get::<Path>()?
            .line()
            .into_iter()
            .map(|point| place.transform_point3(point * depth))
        {
            points.push((
                points.last().map_or(0.0, |(gone, last)| gone + last.distance(point)),
                point,
            ));
        }
        points.last().filter(|(length, _)| length.is_normal())?;
        Some(Self(points))
    }

    fn point(&self, gone: f32) -> Vec3 {
        let next = self.0.partition_point(|(at, _)| *at < gone).clamp(1, self.0.len() - 1);
        let [(from, a), (to, b)] = [self.0[next - 1], self.0[next]];
        a.lerp(b, ((gone - from) / (to - from).max(1e-9)).clamp(0.0, 1.0))
    }

    /// How often a follower has come to an end of it, once it has come so far from where it began.
    pub fn arrivals(&self, follower: &FollowPath, distance: f64) -> u64 {
        let length = self.0.last().map_or(1.0, |(length, _)| f64::from(*length));
        let lengths = (f64::from(follower.start) + distance / length) as u64;
        match follower.playback {
            Playback::Once => lengths.min(1),
            Playback::Loop | Playback::BackAndForth => lengths,
        }
    }

    /// Where its follower is once it has come so far from where it began.
    pub fn stance(&self, world: &World, id: Id, distance: f64) -> Option<Stance> {
        let follower = world.scene().get(id)?.get::<FollowPath>()?;
        let length = self.0.last()?.0;
        let gone = f64::from(follower.start * length) + distance;
        let there_and_back = (gone % f64::from(2.0 * length)) as f32;
        let once = (gone % f64::from(length)) as f32;
        let (gone, sign) = match follower.playback {
            Playback::Once => ((gone as f32).min(length), 1.0),
            Playback::Loop => (once, 1.0),
            Playback::BackAndForth => (
                length - (there_and_back - length).abs(),
                (length - there_and_back).signum(),
            ),
        };
        let way = (self.point(gone + length / 200.0) - self.point(gone - length / 200.0)) * sign;
        // Its rotation says which side of it is the front.
        let front = Stance::of(&world.scene().own_place(world.at_rest(id)?), world.scene().is_spatial()).turn;
        let turn = if follower.turn {
            world.facing(way) * front
        } else {
            world.stance(id).turn
        };
        Some(Stance {
            position: self.point(gone),
            turn,
        })
    }
}
