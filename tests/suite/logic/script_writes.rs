//! What scripts write: it shows at once, it lasts, and what cannot work is an error.

use crate::support::making::*;
use crate::support::rigs::assert_close;
use crate::support::*;
use backlot_document::SceneKind;
use backlot_model::edits::components::fields;
use backlot_model::edits::create::presets;
use backlot_sim::{Game, Input};
use glam::Vec3;
use serde_json::{Value, json};

/// A scene whose Director runs a script. There, `metres(right, up)` is a vector in the scene's units.
fn directed(kind: SceneKind, code: &str) -> Making {
    let mut making = Making::new(kind);
    let unit = making.place([1.0, 1.0]);
    let code = format!(
        "{code}\nfn metres(right, up) {{ vec(right * {:?}, up * {:?}) }}",
        unit.x, unit.y
    );
    making.file("s.rhai", code).add("Director", json!({ "s.rhai": {} }));
    making
}

/// A variable that holds a vector, in metres right and up.
fn metres_in(game: &Game, variable: &str) -> [f32; 2] {
    let at: Vec3 = serde_json::from_value(game.value(variable)["$vec"].clone()).unwrap();
    if game.world().scene().is_spatial() {
        [at.x, at.y]
    } else {
        [at.x / 16.0, -at.y / 16.0]
    }
}

#[track_caller]
fn assert_at(got: [f32; 2], expected: [f32; 2], what: impl std::fmt::Display) {
    assert!(
        glam::Vec2::from(got).abs_diff_eq(expected.into(), 0.03),
        "{what}: {got:?} is not {expected:?}"
    );
}

/// One of each way in which the game keeps the place of something solid.
fn solids() -> [Value; 6] {
    [
        json!({}),
        json!({ "Body": { "kind": "static" } }),
        json!({ "Body": { "kind": "kinematic" } }),
        json!({ "Body": { "gravity": 0 } }),
        json!({ "Door": {} }),
        json!({ "Animator": {}, "Body": { "kind": "kinematic" } }),
    ]
}

#[test]
fn every_flag_and_number_of_every_component_reads_back_at_once_and_in_the_next_tick() {
    use backlot_document::FieldKind;
    for kind in KINDS {
        let registry = Making::new(kind).document.registry().clone();
        for descriptor in registry
            .descriptors()
            .iter()
            .filter(|descriptor| descriptor.suits(kind))
        {
            let mut writes = String::new();
            let mut reads = Vec::new();
            let mut expected = Vec::new();
            for field in &descriptor.form.fields {
                let value = match (&field.kind, field.default.as_f64()) {
                    (FieldKind::Flag, _) => json!(field.default != true),
                    (FieldKind::Number { whole, range }, Some(old)) if old.floor() + 1.0 <= range.max => {
                        if *whole {
                            json!(old as i64 + 1)
                        } else {
                            json!(old.floor() + 1.0)
                        }
                    }
                    _ => continue,
                };
                let place = format!("it.{}[\"{}\"]", descriptor.name, field.name);
                writes += &format!("{place} = {value};\n");
                reads.push(place);
                expected.push(value);
            }
            let find = r#"let it = find("It");"#;
            let reads = reads.join(", ");
            let code =
                format!(r#"fn on_start() {{ {find} {writes} }} fn on_tick() {{ {find} set("read", [{reads}]); }}"#);
            let mut game = directed(kind, &code)
                .at("It", [0.0; 2], json!({ &descriptor.name: {} }))
                .game();
            for tick in 1..=2 {
                game.step(&Input::default());
                assert_eq!(
                    game.value("read"),
                    json!(expected),
                    "{} in {kind}, tick {tick}",
                    descriptor.name
                );
            }
        }
    }
}

#[test]
fn two_moves_in_a_tick_add_up_and_rays_meet_what_was_moved() {
    let code = r#"fn on_start() {
        let it = find("It");
        it.move(metres(3, 0));
        it.position += metres(0, 2);
        set("at", it.position);
        set("hit", ray(metres(3, 9), metres(3, -9)).point);
    }"#;
    for kind in KINDS {
        for components in solids() {
            let mut game = directed(kind, code)
                .solid("It", [0.0; 2], [1.0; 2], false, components.clone())
                .game();
            game.run(&[], 5);
            assert_at(metres_in(&game, "at"), [3.0, 2.0], &components);
            assert_at(metres_in(&game, "hit"), [3.0, 3.0], &components);
            assert_at(game.metres("It"), [3.0, 2.0], &components);
        }
    }
}

#[test]
fn a_rotation_and_a_transform_are_those_of_where_the_body_is() {
    let code = r#"fn on_tick() {
        let it = find("It");
        if time() < 0.04 { it.move(vec(8, 0)); it.rotation += 10; it.rotation += 5; it.Transform.position.y += 4; }
        set("rotation", it.rotation);
        set("at", it.Transform.position);
    }"#;
    for components in solids() {
        let mut game = directed(KINDS[0], code)
            .solid("It", [0.0; 2], [1.0; 2], false, components.clone())
            .game();
        game.run(&[], 6);
        assert_close(game.value("rotation").as_f64().unwrap() as f32, 30.0, 0.01);
        assert_close(
            game.picture().scene().get(id("It")).unwrap().transform().rotation,
            30.0,
            0.01,
        );
        assert_at(metres_in(&game, "at"), [1.0, -0.5], &components);
    }
}

#[test]
fn a_component_that_is_added_can_be_set_at_once_and_a_moved_solid_falls_from_where_it_is() {
    let code = r#"fn on_tick() {
        let it = find("It");
        if time() < 0.06 { it.move(metres(1, 0)); }
        else if !it.has("Health") { it.add("Health"); it.Health.full = 9; it.Body.kind = "dynamic"; set("left", it.health_left); it.health_left = 4; }
        else { set("later", it.health_left); }
    }"#;
    for kind in KINDS {
        let mut game = directed(kind, code)
            .solid("It", [0.0; 2], [1.0; 2], false, json!({}))
            .game();
        let [right, up] = game.run(&[], 30).metres("It");
        assert!((right - 3.0).abs() < 0.01 && up < -0.5, "{right}, {up} in {kind}");
        assert_eq!([game.value("left"), game.value("later")], [9, 4]);
    }
}

#[test]
fn a_velocity_moves_a_body_a_projectile_and_what_was_just_spawned() {
    let code = r#"fn on_start() {
        let it = spawn_at("it", metres(0, 0));
        it.velocity = metres(4, 0);
        it.velocity += metres(0, 2);
        it.move(metres(1, 0));
        set("velocity", it.velocity);
    }"#;
    for kind in KINDS {
        for components in [
            json!({ "Body": { "gravity": 0, "drag": 0 } }),
            json!({ "Body": { "kind": "kinematic" } }),
            json!({ "Projectile": { "gravity": 0 } }),
        ] {
            let mut game = directed(kind, code).prefab("it", components.clone()).game();
            game.run(&[], 31);
            assert_at(metres_in(&game, "velocity"), [4.0, 2.0], &components);
            assert_at(game.metres("it"), [3.0, 1.0], &components);
        }
    }
}

#[test]
fn a_velocity_takes_a_character_off_the_ground() {
    let code = r#"fn on_pressed(action) { let hero = find("Hero"); hero.velocity = metres(0, 12); set("velocity", hero.velocity); }"#;
    for kind in KINDS {
        let mut game = directed(kind, code).floor(json!({})).game();
        game.run(&[], 10).tap("use").run(&[], 8);
        assert_at(metres_in(&game, "velocity"), [0.0, 12.0], kind);
        assert!(game.metres("Hero")[1] > 1.0, "{kind}");
    }
}

#[test]
fn a_new_name_and_parent_show_at_once_keep_the_place_and_are_saved() {
    let code = r#"fn on_pressed(action) {
        let cart = find("Cart");
        if action == "use" {
            let it = find("It");
            it.name = "Cargo";
            it.parent = cart;
            set("at", cart.find("Cargo").position);
            cart.children[0].hidden = true;
        }
        if action == "jump" { cart.move(metres(0, 1)); save(1); }
        if action == "fire" { load(1); }
        if action == "crouch" { cart.children[0].parent = (); cart.move(metres(0, 1)); }
    }"#;
    for kind in KINDS {
        let mut making = directed(kind, code);
        making.solid(
            "Cart",
            [0.0; 2],
            [1.0; 2],
            false,
            json!({ "Body": { "kind": "kinematic" } }),
        );
        making.solid("It", [5.0, 0.0], [1.0; 2], false, json!({}));
        let mut first = making.game();
        first.tap("jump").tap("use").tap("jump");
        assert_at(metres_in(&first, "at"), [5.0, 0.0], kind);
        assert_at(first.metres("Cargo"), [5.0, 1.0], kind);

        let mut second = making.game().with_saves(first.saves().clone());
        second.tap("fire");
        assert_eq!(second.world().scene().find("Cargo").unwrap().parent, Some(id("Cart")));
        second.tap("crouch");
        assert_at(second.metres("Cargo"), [5.0, 1.0], kind);
        assert_at(second.metres("Cart"), [0.0, 3.0], kind);
    }
}

fn path_along_x(making: &mut Making, follower: Value) -> &mut Making {
    let points = json!([making.place([0.0; 2]), making.place([100.0, 0.0])]);
    making.at("Way", [0.0; 2], json!({ "Path": { "points": points } }));
    let mut follower = json!({ "FollowPath": follower });
    follower["FollowPath"]["path"] = json!(id("Way"));
    follower["FollowPath"]["speed"] = json!(making.place([2.0, 0.0]).x);
    making.at("Follower", [0.0; 2], follower)
}

#[test]
fn a_write_that_cannot_work_is_an_error_at_its_line() {
    for (line, words) in [
        ("this.velocity = vec(1, 0)", "no velocity to set"),
        ("this.parent = this", "under itself"),
        ("this.parent = \"Way\"", "a parent is an entity"),
        ("this.name = 3", "name"),
        ("this.position = 3", "position"),
        ("this.exists = false", "exists"),
        ("this.children = []", "children"),
        ("this.noticed = this", "noticed"),
        ("this[\"exists\"] = false", "exists cannot be set"),
        ("this.health_left = 1", "no Health"),
        (
            "let way = find(\"Way\"); way.Transform = find(\"Follower\").Transform",
            "set its fields",
        ),
        ("find(\"Follower\").move(vec(1, 0))", "follows a path"),
        ("this.launch(vec(1, 0))", "no Projectile"),
        ("switch_camera(this)", "no camera"),
    ] {
        let mut making = directed(KINDS[0], &format!("\nfn on_start() {{ {line}; }}"));
        let mut game = path_along_x(&mut making, json!({})).game();
        game.step(&Input::default());
        let said = Vec::from_iter(game.notes().iter().map(ToString::to_string));
        assert!(
            said.len() == 1 && said[0].starts_with("s.rhai, line 2: ") && said[0].contains(words),
            "{line}: {said:?}"
        );
    }
}

#[test]
fn a_follower_hears_of_each_end_of_its_path_that_it_comes_to() {
    for (playback, arrivals) in [("once", 1), ("loop", 2), ("back_and_forth", 2)] {
        let mut making = Making::new(backlot_document::SceneKind::Flat);
        making.at(
            "Way",
            [0.0; 2],
            json!({ "Path": { "points": [[0, 0, 0], [100, 0, 0]] } }),
        );
        let rules =
            json!({ "rules": [{ "when": "arrived", "do": [{ "do": "add_to_variable", "variable": "ends" }] }] });
        let follower = json!({ "path": id("Way"), "speed": 100, "playback": playback });
        making.at("Creep", [0.0; 2], json!({ "FollowPath": follower, "Rules": rules }));
        let mut game = making.game();
        assert_eq!(game.run(&[], 55).value("ends"), 0);
        assert_eq!(game.run(&[], 95).value("ends"), arrivals, "{playback}");
    }
}

#[test]
fn a_spawner_sends_what_it_places_along_its_path() {
    let mut making = Making::new(backlot_document::SceneKind::Flat);
    making.prefab("Creep", json!({ "FollowPath": { "speed": 60, "playback": "once" } }));
    making.at(
        "Way",
        [0.0; 2],
        json!({ "Path": { "points": [[0, 0, 0], [0, 100, 0]] } }),
    );
    let spawner = json!({ "prefab": "scenes/Creep.scene.json", "total": 1, "path": id("Way") });
    making.at("Gate", [5.0, 0.0], json!({ "Spawner": spawner }));
    let mut game = making.game();
    game.run(&[], 150);
    assert_eq!(
        game.evaluate(r#"find("Creep").position"#, None).unwrap().to_string(),
        "0, 100"
    );
}

#[test]
fn a_turret_aims_at_the_nearest_with_a_tag() {
    let mut making = Making::new(backlot_document::SceneKind::Flat);
    let creep = json!({ "Tags": { "tags": ["creep"] } });
    making
        .at("Far", [5.0, 0.0], creep.clone())
        .at("Near", [0.0, -2.0], creep);
    let aim = json!({ "when": "start", "do": [{ "do": "aim_at", "target": "tagged", "target_tag": "creep" }] });
    making.at("Turret", [0.0; 2], json!({ "Rules": { "rules": [aim] } }));
    let mut game = making.game();
    let value = |game: &backlot_sim::Game, text: &str| game.evaluate(text, Some(id("Turret"))).unwrap().to_string();
    assert_eq!(value(game.run(&[], 1), "this.Transform.rotation"), "90");
    assert_eq!(value(&game, r#"this.nearest("creep").name"#), "Near");
}

#[test]
fn a_follower_goes_on_from_where_it_is_at_a_new_speed_and_after_a_load() {
    let code = r#"fn on_pressed(action) {
        if action == "use" { let it = find("Follower"); it.FollowPath.speed *= 3; save(1); } else { load(1); }
    }"#;
    for kind in KINDS {
        let mut making = directed(kind, code);
        let mut game = path_along_x(&mut making, json!({})).game();
        assert_at(game.run(&[], 119).run(&["use"], 1).metres("Follower"), [4.0, 0.0], kind);
        assert_at(game.run(&[], 60).metres("Follower"), [10.0, 0.0], kind);
        assert_at(game.run(&["fire"], 1).run(&[], 30).metres("Follower"), [7.0, 0.0], kind);
    }
}

#[test]
fn a_follower_that_is_spawned_sets_out_from_the_start() {
    let code = r#"fn on_pressed(action) { let ant = spawn_at("ant", vec(0, 0)); ant.FollowPath.path = find("Way"); }"#;
    let mut making = directed(KINDS[1], code);
    let mut game = path_along_x(&mut making, json!({}))
        .prefab("ant", json!({ "FollowPath": { "speed": 2 } }))
        .game();
    assert_at(
        game.run(&[], 200).run(&["use"], 1).run(&[], 30).metres("ant"),
        [1.0, 0.0],
        "the ant",
    );
}

#[test]
fn a_mover_goes_on_from_where_it_is_with_a_new_time() {
    let mut making = directed(
        KINDS[1],
        r#"fn on_pressed(action) { let lift = find("Lift"); lift.Mover.travel = 4; }"#,
    );
    let mut game = making
        .at(
            "Lift",
            [0.0; 2],
            json!({ "Mover": { "to": [8, 0, 0], "travel": 2, "rest": 1 } }),
        )
        .game();
    assert_at(
        game.run(&[], 119).run(&["use"], 1).metres("Lift"),
        [4.0, 0.0],
        "half way",
    );
    assert_at(game.run(&[], 120).metres("Lift"), [8.0, 0.0], "two seconds on");
}

#[test]
fn a_followers_rotation_says_which_side_goes_first() {
    for (rotation, front) in [(0, Vec3::NEG_Z), (180, Vec3::Z), (90, Vec3::X)] {
        let code = format!("fn on_start() {{ let it = find(\"Follower\"); it.Transform3d.rotation.y += {rotation}; }}");
        let mut making = directed(KINDS[1], &code);
        let mut game = path_along_x(&mut making, json!({ "turn": true })).game();
        let faces = game
            .run(&[], 30)
            .picture()
            .scene()
            .place(Some(id("Follower")))
            .transform_vector3(front);
        assert!(faces.abs_diff_eq(Vec3::X, 1e-3), "{rotation}: {faces}");
    }
}

#[test]
fn a_camera_is_where_stay_within_keeps_it_and_is_itself_the_camera_that_was_changed_to() {
    let code = r#"fn on_tick() { set("at", find("Wide").position); }
        fn on_pressed(action) { switch_camera(find("Close")); }
        fn on_camera_changed(camera) { set("camera", camera.name); }"#;
    let mut making = directed(KINDS[0], code);
    making.at(
        "Room",
        [0.0; 2],
        json!({ "Shape": { "kind": "rectangle", "size": [1000, 1000] } }),
    );
    making.at(
        "Wide",
        [-200.0, 0.0],
        json!({ "Camera": { "stay_within": id("Room") } }),
    );
    making
        .floor(json!({}))
        .at("Hero/Close", [0.0; 2], json!({ "Camera": {} }));
    let mut game = making.game();
    game.run(&[], 2);
    let seen = with_frame(&game, making.document.settings().window().into(), |frame| {
        frame.view.centre
    });
    assert!(seen.x > -1000.0);
    assert_at(metres_in(&game, "at"), [seen.x / 16.0, -seen.y / 16.0], "the camera");
    assert_eq!(game.tap("use").value("camera"), "Close");
}

#[test]
fn a_push_throws_an_agent_as_far_as_the_navmesh_goes() {
    use crate::support::spatial::{SpatialGestures, room};
    use backlot_model::Preset;
    let mut editor = room();
    presets::add(
        &mut editor,
        Preset::Agent(backlot_document::components::MindKind::Wander),
    );
    editor.set("Transform3d", "position", json!([0, 0, 0]));
    editor.submit(fields::remove_component(&editor, "Mind"));
    editor.perform("BakeNavigation");
    let agent = editor.id("Wanderer");
    let way_after = |speed: &str| {
        let mut runner = backlot_sim::Runner::new(begin(&editor), Default::default());
        runner.step();
        runner.prompt(&format!("this.push(vec({speed}))"), Some(agent));
        Vec::from_iter((0..180).map(|_| {
            runner.step();
            runner.game().position(agent).unwrap()
        }))
    };
    let slid = way_after("6, 0, 0");
    assert!(
        (0.5..4.0).contains(&slid[179].x) && slid[179] == slid[178],
        "{}",
        slid[179]
    );
    let thrown = way_after("50, 6, 0");
    assert!(
        thrown.iter().any(|at| at.y > 0.5) && thrown[179].y.abs() < 0.1,
        "{}",
        thrown[179]
    );
    assert!((8.0..10.0).contains(&thrown[179].x), "{}", thrown[179]);
}
