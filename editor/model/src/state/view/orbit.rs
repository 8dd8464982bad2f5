//! The editor's camera in a 3D scene: it looks at a target from some way off.

use backlot_document::Aabb;
use backlot_document::components::{Camera3d, Projection};
use backlot_world::{GroundGrid, Viewpoint};
use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

const FIELD_OF_VIEW: f32 = 50.0;
/// Degrees for each point that the mouse moves.
const TURN_RATE: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orbit {
    pub target: Vec3,
    /// Degrees about the vertical, and then up from level.
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    /// Orthographic.
    pub flat: bool,
    /// Whether it is flat only for as long as it looks along an axis.
    #[serde(default)]
    briefly: bool,
}

impl Orbit {
    pub(crate) fn is_usable(&self) -> bool {
        self.target.is_finite() && self.yaw.is_finite() && self.pitch.is_finite() && self.distance.is_normal()
    }

    pub fn turn(&self) -> Quat {
        Quat::from_rotation_y(self.yaw.to_radians()) * Quat::from_rotation_x(self.pitch.to_radians())
    }

    fn eye(&self) -> Vec3 {
        self.target + self.turn() * Vec3::Z * self.distance
    }

    pub fn viewpoint(&self, size: Vec2) -> Viewpoint {
        let lens = Camera3d {
            field_of_view: FIELD_OF_VIEW,
            near: self.distance.min(100.0) * 0.004,
            far: 4000.0 + self.distance * 20.0,
            ..Camera3d::default()
        };
        let mut view = Viewpoint {
            position: self.eye(),
            turn: self.turn(),
            camera: lens,
            size,
        };
        if self.flat {
            // It stands far back, so that zooming in cuts nothing off.
            let height = 2.0 * view.half_extent(self.distance).y;
            let back = 200.0 + self.distance * 2.0;
            view.position -= view.forward() * back;
            view.camera = Camera3d {
                projection: Projection::Orthographic,
                height,
                far: 2.0 * (back + self.distance),
                ..view.camera
            };
        }
        view
    }

    /// The axis that it looks along, if it does.
    pub fn axis(&self) -> Option<usize> {
        let forward = (self.turn() * Vec3::Z).abs();
        (forward.max_element() > 0.9999).then(|| forward.max_position())
    }

    /// Such as "Top" or "Perspective".
    pub fn name(&self) -> &'static str {
        let from_behind = usize::from((self.turn() * Vec3::Z).element_sum() < 0.0);
        let free = if self.flat { "Orthographic" } else { "Perspective" };
        match self.axis() {
            Some(axis) if self.flat => [["Right", "Left"], ["Top", "Bottom"], ["Front", "Back"]][axis][from_behind],
            _ => free,
        }
    }

    pub(crate) fn grid(&self, snap: f32) -> GroundGrid {
        let reach = 40.0 + self.distance.max(self.eye().y.abs()) * 5.0;
        GroundGrid {
            axis: if self.flat { self.axis().unwrap_or(1) } else { 1 },
            spacing: snap.max(1.0),
            reach,
        }
    }

    /// Goes round the target.
    pub fn orbit(&mut self, by: Vec2) {
        if by != Vec2::ZERO {
            self.yaw = (self.yaw - by.x * TURN_RATE) % 360.0;
            self.pitch = (self.pitch - by.y * TURN_RATE).clamp(-90.0, 90.0);
            self.flat &= !std::mem::take(&mut self.briefly);
        }
    }

    /// Turns where it stands.
    pub fn look(&mut self, by: Vec2) {
        let eye = self.eye();
        self.orbit(by * 0.7);
        self.target += eye - self.eye();
    }

    /// Drags the scene along by so many points of a view of `size`.
    pub fn pan(&mut self, by: Vec2, size: Vec2) {
        self.target += self.turn() * Vec3::new(-by.x, by.y, 0.0) * self.viewpoint(size).unit_at(self.target);
    }

    /// Moves right, straight up and back, for so many seconds.
    pub fn fly(&mut self, way: Vec3, seconds: f32) {
        self.target +=
            (self.turn() * way.with_y(0.0) + Vec3::Y * way.y) * seconds * (self.distance * 0.6).clamp(2.0, 200.0);
    }

    /// Comes nearer by a factor, keeping the point `about` where it is on the screen.
    pub fn zoom(&mut self, factor: f32, about: Vec3) {
        let distance = (self.distance * factor).clamp(0.02, 1e5);
        self.target = about + (self.target - about) * (distance / self.distance);
        self.distance = distance;
    }

    /// Looks from the side that `from` points to, orthographic until it next turns.
    pub(crate) fn look_from(&mut self, from: Vec3) {
        self.yaw = from.x.atan2(from.z + 0.0).to_degrees();
        self.pitch = -90.0 * from.y;
        self.briefly = self.briefly || !self.flat;
        self.flat = true;
    }

    pub(crate) fn in_perspective(self) -> Self {
        Self { flat: false, ..self }
    }

    pub(crate) fn switch_projection(&mut self) {
        self.flat = !self.flat;
        self.briefly = false;
    }

    /// Looks at all of `bounds`, in a view of `size`.
    pub fn frame(&mut self, bounds: Aabb, size: Vec2) {
        let bounds = if bounds.size().max_element() < 1e-3 {
            Aabb::spanning(bounds.min - 1.5, bounds.max + 1.5)
        } else {
            bounds
        };
        let fit = self.in_perspective().viewpoint(size).distance_to_fit(bounds);
        self.target = bounds.centre();
        self.distance = (fit * 1.1).clamp(0.02, 1e5);
    }

    /// Takes the place of a view, looking at what is so far ahead.
    pub(crate) fn stand_at(&mut self, view: &Viewpoint, ahead: f32) {
        let way = view.forward();
        self.yaw = (-way.x).atan2(-way.z).to_degrees();
        self.pitch = way.y.clamp(-1.0, 1.0).asin().to_degrees();
        self.target = view.position + way * ahead;
        self.distance = ahead;
    }

    /// A free view, then one from the top, the front and the right.
    pub(crate) fn four(self) -> [Self; 4] {
        let side = |from| {
            let mut side = Self { flat: true, ..self };
            side.look_from(from);
            side
        };
        [self, side(Vec3::Y), side(Vec3::Z), side(Vec3::X)]
    }
}

impl Default for Orbit {
    fn default() -> Self {
        Self {
            target: Vec3::Y * 0.5,
            yaw: 32.0,
            pitch: -28.0,
            distance: 16.0,
            flat: false,
            briefly: false,
        }
    }
}
