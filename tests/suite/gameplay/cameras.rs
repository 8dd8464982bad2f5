//! What the game's cameras show.

use crate::support::rigs::*;
use crate::support::*;
use backlot_document::Scaling;
use backlot_document::components::*;
use backlot_sim::{Game, Input};
use backlot_world::{Viewpoint, World};
use glam::{Vec3, vec2, vec3};

fn viewpoint(game: &Game) -> Viewpoint {
    with_frame(game, [320, 180], |frame| {
        frame.spatial.as_ref().unwrap().viewpoint.clone()
    })
}

#[test]
fn a_2d_camera_has_a_dead_zone_smoothing_and_a_look_ahead() {
    let lag = |camera: Camera, ticks| {
        let mut rig = Rig::new(false);
        let _ = rig.floor();
        let id = rig.character([0.0; 3]);
        rig.add([0.0; 3], |entity| {
            entity.with(Camera {
                follow: Some(id),
                ..camera
            })
        });
        let mut game = rig.game();
        rig.after(&mut game, id, &["right"], ticks).x * 16.0
            - with_frame(&game, [320, 180], |frame| frame.view.centre.x)
    };
    let rigid = Camera {
        smoothing: 0.0,
        ..Default::default()
    };
    assert_close(lag(rigid.clone(), 60), 0.0, 0.01);
    assert_close(
        lag(
            Camera {
                dead_zone: vec2(40.0, 0.0),
                ..rigid.clone()
            },
            60,
        ),
        20.0,
        0.01,
    );
    // At 80 px/s.
    assert_close(
        lag(
            Camera {
                smoothing: 0.25,
                ..rigid.clone()
            },
            200,
        ),
        20.0,
        0.5,
    );
    assert_close(
        lag(
            Camera {
                look_ahead: 0.5,
                ..rigid
            },
            200,
        ),
        -40.0,
        0.5,
    );
}

#[test]
fn scaling_and_whole_pixels() {
    let shown = |scaling, pixel_perfect, size| {
        let mut rig = Rig::new(false);
        rig.settings.scaling = scaling;
        rig.add([0.1, 0.0, 0.0], |entity| {
            entity.with(Camera {
                pixel_perfect,
                ..Default::default()
            })
        });
        with_frame(&rig.game(), size, |frame| {
            (frame.view.zoom, frame.view.centre.x, frame.bars.to_array())
        })
    };
    assert_eq!(shown(Scaling::Widen, false, [640, 450]), (2.5, 1.6, [0, 0]));
    assert_eq!(shown(Scaling::Widen, true, [640, 450]), (2.0, 2.0, [0, 0]));
    assert_eq!(shown(Scaling::Expand, false, [640, 450]), (2.0, 1.6, [0, 0]));
    assert_eq!(shown(Scaling::Bars, false, [640, 450]), (2.0, 1.6, [0, 45]));
}

#[test]
fn an_orbit_keeps_out_of_walls_and_a_look_at_camera_turns() {
    let mut rig = Rig::new(true);
    let _ = rig.floor();
    let _ = rig.solid([0.0, 5.0, 2.5], [40.0, 10.0, 1.0]);
    let id = rig.character([0.0; 3]);
    let lens = |mode| Camera3d {
        mode,
        target: Some(id),
        smoothing: 0.0,
        ..Default::default()
    };
    let [_, watcher] =
        [CameraMode::Orbit, CameraMode::LookAt].map(|mode| rig.add([9.0, 4.0, 0.0], |entity| entity.with(lens(mode))));
    let mut game = rig.game();
    for _ in 0..120 {
        game.step(&Input::default().with_axis("look_x", 1.0).with_axis("look_y", 0.15));
        let at = viewpoint(&game).position;
        assert!(at.z < 1.85 && at.y > 0.15, "{at}");
    }
    let mut game = rig.game();
    let feet = rig.after(&mut game, id, &["up"], 240);
    assert_close(viewpoint(&game).position.z - feet.z, 4.0, 0.02);

    game.look_through(watcher);
    assert_eq!(viewpoint(&game).position, vec3(9.0, 4.0, 0.0));
    assert!(
        viewpoint(&game)
            .project(feet + Vec3::Y * 1.62)
            .unwrap()
            .abs_diff_eq(vec2(160.0, 90.0), 0.5)
    );
}

#[test]
fn the_courtyards_replay_walks_jumps_crouches_and_glides_through_three_cameras() {
    let mut game = Game::new(World::named(&crate::support::spatial::courtyard(), None).unwrap());
    let player = game.world().scene().find("Player").unwrap().id;
    let mut cameras = Vec::new();
    let mut last = viewpoint(&game).position;
    let mut feet = Vec::new();
    let mut eyes = Vec::new();
    let mut picture = game.picture();
    for input in win("courtyard").into_inputs() {
        game.step(&input);
        game.show(&mut picture, 1.0, true);
        let at = game
            .frame(&picture, [320, 180].into(), 1.0)
            .spatial
            .unwrap()
            .viewpoint
            .position;
        assert!(
            std::mem::replace(&mut last, at).distance(at) < 1.0,
            "a cut at tick {}",
            game.ticks()
        );
        cameras.push(picture.scene().get(game.camera().unwrap()).unwrap().name.clone());
        feet.push(game.position(player).unwrap());
        eyes.extend(
            picture
                .scene()
                .is_hidden(player)
                .then(|| at.y - game.position(player).unwrap().y),
        );
    }
    cameras.dedup();
    assert_eq!(cameras, ["Shoulder camera", "Eye camera", "Overhead camera"]);
    assert!(feet.iter().any(|at| at.y > 1.1) && feet.iter().any(|at| at.distance(feet[0]) > 10.0));
    assert!(
        eyes.iter().any(|height| (height - 0.99).abs() < 0.01)
            && eyes.iter().any(|height| (height - 1.62).abs() < 0.01)
    );
    assert_eq!(game.variables()["won"], backlot_sim::Variable::Flag(true));
}
