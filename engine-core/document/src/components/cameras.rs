//! The game's cameras.

use super::{choice, component};
use crate::Id;
use glam::{Vec2, Vec3};

component! {
    /// A view of the game. It begins with the first visible camera in the Outliner, and the camera action goes on to the
    /// next.
    Camera {
        /// How much of the level is seen from top to bottom; the width follows the window.
        #[schemars(range(min = 8, max = 100_000), extend("x-unit" = " px"))]
        height: f32 = 180.0,
        /// Zooms by a whole number, and draws everything on whole pixels of the art. It may then see a little more.
        pixel_perfect: bool = false,
        /// The entity to keep in the middle. With none, the camera stays where it is, or rides on its parent.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity"))]
        follow: Option<Id> = None,
        /// Shifts the view from the followed entity, in pixels.
        #[schemars(with = "[f32; 2]")]
        offset: Vec2 = Vec2::ZERO,
        /// About how long the camera takes to catch up; 0 is rigid.
        #[schemars(range(min = 0, max = 5), extend("x-unit" = " s", "x-step" = 0.01))]
        smoothing: f32 = 0.15,
        /// The width and height, in pixels, of the area that the entity can move in before the camera follows.
        #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 100_000)))]
        dead_zone: Vec2 = Vec2::ZERO,
        /// Looks at where the entity will be after so long.
        #[schemars(range(min = 0, max = 5), extend("x-unit" = " s", "x-step" = 0.01))]
        look_ahead: f32 = 0.0,
        /// A tile layer or sprite whose left, right and bottom edges the view does not pass, or a shape that it stays
        /// inside.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity"))]
        stay_within: Option<Id> = None,
        /// How long the view takes to glide here from the last camera; 0 cuts.
        #[schemars(range(min = 0, max = 30), extend("x-unit" = " s", "x-step" = 0.01))]
        blend: f32 = 0.0,
    }
}

component! {
    /// A view of the game, along the entity's negative z. It begins with the first visible camera in the Outliner, and the
    /// camera action goes on to the next.
    #[schemars(title = "Camera")]
    Camera3d {
        /// A fixed camera stays where it is, or rides on its parent. One that follows keeps its own rotation; first
        /// person and orbit turn as their character looks.
        mode: CameraMode = CameraMode::Fixed,
        /// The entity that it keeps in view, or looks out of.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "mode": ["follow", "first_person", "orbit", "look_at"] }))]
        target: Option<Id> = None,
        /// Shifts the view from the target, or from a character's eyes, in metres. In an orbit, x is over the shoulder.
        #[schemars(with = "[f32; 3]", extend("x-step" = 0.02, "x-when" = { "mode": ["follow", "first_person", "orbit", "look_at"] }))]
        offset: Vec3 = Vec3::ZERO,
        /// How far back it stands. An orbit comes nearer to keep out of walls.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " m", "x-step" = 0.05, "x-when" = { "mode": ["follow", "orbit"] }))]
        distance: f32 = 4.0,
        /// About how long the camera takes to catch up; 0 is rigid.
        #[schemars(range(min = 0, max = 5), extend("x-unit" = " s", "x-step" = 0.01, "x-when" = { "mode": ["follow", "orbit", "look_at"] }))]
        smoothing: f32 = 0.08,
        /// The size, in metres, of the box that the target can move in before the camera follows.
        #[schemars(with = "[f32; 3]", inner(range(min = 0, max = 100_000)), extend("x-step" = 0.02, "x-when" = { "mode": ["follow", "look_at"] }))]
        dead_zone: Vec3 = Vec3::ZERO,
        /// Looks at where the target will be after so long.
        #[schemars(range(min = 0, max = 5), extend("x-unit" = " s", "x-step" = 0.01, "x-when" = { "mode": ["follow", "look_at"] }))]
        look_ahead: f32 = 0.0,
        /// A block or model, such as the floor, whose sides the middle of the view does not pass.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "mode": ["follow", "look_at"] }))]
        stay_within: Option<Id> = None,
        /// How long the view takes to glide here from the last camera; 0 cuts.
        #[schemars(range(min = 0, max = 30), extend("x-unit" = " s", "x-step" = 0.01))]
        blend: f32 = 0.0,
        /// In an orthographic view, things do not shrink with distance.
        projection: Projection = Projection::Perspective,
        /// The angle that it sees from top to bottom.
        #[schemars(range(min = 1, max = 170), extend("x-unit" = "°", "x-when" = { "projection": ["perspective"] }))]
        field_of_view: f32 = 55.0,
        /// How much it sees from top to bottom.
        #[schemars(range(min = 0.001, max = 100_000), extend("x-unit" = " m", "x-step" = 0.05, "x-when" = { "projection": ["orthographic"] }))]
        height: f32 = 10.0,
        /// Nothing nearer is drawn.
        #[schemars(range(min = 0.0001, max = 100_000), extend("x-unit" = " m", "x-step" = 0.01))]
        near: f32 = 0.1,
        /// Nothing further is drawn.
        #[schemars(range(min = 0.001, max = 1_000_000), extend("x-unit" = " m"))]
        far: f32 = 1000.0,
    }
}

choice!(CameraMode {
    Fixed,
    Follow,
    FirstPerson,
    Orbit,
    LookAt
});
choice!(Projection {
    Perspective,
    Orthographic
});
