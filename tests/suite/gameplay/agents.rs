//! The navmesh, and agents on it: their bodies, senses and minds.

use crate::support::driver::Driver;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{BlockShape, Mind, MindKind, Navigation};
use backlot_document::{Asset, AssetKind, Blob, IdSource};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::{bodies, code, fields};
use backlot_model::edits::create::presets;
use backlot_model::edits::entities::tree;
use backlot_model::edits::project::navmesh;
use backlot_model::{Behaviour, Editor, Preset, Shape, Template, builtin_commands, navigation_problems, overlays};
use backlot_sim::{Able, Game, Variable};
use backlot_world::World;
use glam::{Vec3, vec2, vec3};
use serde_json::json;
use std::collections::BTreeSet;

/// A floor of 20 by 20 m, with a wall along x that leaves 2 m open at its east end.
fn yard() -> Editor {
    let mut editor = room();
    editor.block("Wall", BlockShape::Box, [-1.0, 0.0, 0.0], [18.0, 3.0, 0.5]);
    editor
}

/// It faces negative z, or with a `turn` of 180 the other way.
fn add(editor: &mut Editor, kind: MindKind, [x, z, turn]: [f32; 3]) {
    presets::add(editor, Preset::Agent(kind));
    editor.set("Transform3d", "position", json!([x, 0, z]));
    editor.set("Transform3d", "rotation", json!([0, turn, 0]));
}

fn scripted(editor: &mut Editor, code: &str) {
    editor.submit(fields::remove_component(editor, "Mind"));
    let script = code::new_code(editor, AssetKind::Script);
    library::preview_asset(
        editor,
        &script,
        Asset::Blob(Blob::new(AssetKind::Script, code.as_bytes())),
    );
    editor.commit("Script");
}

fn baked(editor: &mut Editor) -> Game {
    editor.perform("BakeNavigation");
    assert_eq!(navigation_problems(editor.document()), []);
    begin(editor)
}

/// For each step, where it is, its state, and what it is doing.
fn watch(game: &mut Game, name: &str, seconds: u32) -> Vec<(Vec3, String, String)> {
    let id = game.world().scene().find(name).unwrap().id;
    let step = |_| {
        game.step(&Default::default());
        assert_eq!(game.notes(), []);
        let report = game.agent(id).unwrap();
        (
            game.position(id).unwrap(),
            report.state.unwrap_or_default().1,
            report.doing,
        )
    };
    (0..seconds * 60).map(step).collect()
}

fn changes<'a>(all: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut all = Vec::from_iter(all);
    all.dedup();
    all
}

fn postures(seen: &[(Vec3, String, String)]) -> Vec<&str> {
    changes(seen.iter().filter_map(|sight| sight.2.split(',').next()))
}

#[test]
fn new_agents_stand_apart_on_the_floor() {
    let mut editor = room();
    for kind in [MindKind::Predator, MindKind::Prey, MindKind::Wander] {
        presets::add(&mut editor, Preset::Agent(kind));
    }
    let [a, b, c] = ["Predator", "Prey", "Wanderer"].map(|name| editor.place(name));
    assert!(
        [a - b, b - c, c - a]
            .iter()
            .all(|gap| gap.length() > 3.9 && gap.y.abs() < 0.01),
        "{a} {b} {c}"
    );
}

#[test]
fn the_path_tool_shows_the_way_round_a_wall_and_a_bake_is_one_step_that_goes_out_of_date() {
    let mut editor = yard();
    add(&mut editor, MindKind::Wander, [0.0, 5.0, 0.0]);
    assert!(
        navigation_problems(editor.document())[0]
            .message
            .contains("not been baked")
    );
    baked(&mut editor);
    editor.perform("TopView");
    editor.perform("FrameAll");
    editor.perform("WayTool");
    let told = |editor: &mut Editor, to: [f32; 3]| {
        for end in [[4.0, 0.0, 3.0], to] {
            editor.click(editor.on(end));
        }
        overlays::overlay(editor)
            .shapes
            .into_iter()
            .find_map(|shape| {
                if let Shape::Label(_, text, _) = shape {
                    Some(text)
                } else {
                    None
                }
            })
            .unwrap()
    };
    let length: f32 = told(&mut editor, [4.0, 0.0, -3.0])
        .trim_end_matches(" m")
        .parse()
        .unwrap();
    assert!((10.6..11.8).contains(&length), "{length}");
    editor.block("Plug", BlockShape::Box, [9.0, 0.0, 0.0], [2.0, 3.0, 0.5]);
    assert!(
        navigation_problems(editor.document())[0]
            .message
            .contains("changed since")
    );
    baked(&mut editor);
    assert_eq!(told(&mut editor, [4.0, 0.0, -3.0]), "No way leads here");
    editor.perform("Undo");
    assert!(told(&mut editor, [4.0, 0.0, -3.0]).ends_with(" m"));
}

#[test]
fn ways_keep_their_radius_from_walls_between_any_two_points() {
    let mut editor = yard();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..14 {
        editor.block(
            "Pillar",
            BlockShape::Box,
            [rng.f32() * 14.0 - 7.0, 0.0, rng.f32() * 16.0 - 8.0],
            [0.5 + rng.f32(), 4.0, 0.5 + rng.f32()],
        );
        editor.set("Transform3d", "rotation", json!([0, rng.u8(..90), 0]));
    }
    let mut game = baked(&mut editor);
    let mesh = navmesh::current_navmesh(&editor).unwrap();
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| {
            mesh.locate(vec3(rng.f32() * 18.0 - 9.0, 0.0, rng.f32() * 18.0 - 9.0))
                .unwrap()
        });
        let way = mesh.way(from, to, Able::ALL);
        let corners = Vec::from_iter(
            [from]
                .into_iter()
                .chain(way.steps.iter().map(|step| step.to))
                .map(|spot| spot.at + Vec3::Y),
        );
        assert!(
            way.arrives && corners.last().unwrap().distance(to.at + Vec3::Y) < 0.1,
            "{from:?} {to:?}"
        );
        assert!(
            corners.array_windows().all(|ends| game.cast(*ends, 0.15, "").is_none()),
            "{corners:?}"
        );
    }
}

#[test]
fn a_body_climbs_stairs_jumps_a_gap_and_down_and_crouches_and_crawls_where_it_must() {
    let mut editor = room();
    editor.submit(tree::set_hidden(&editor, &[editor.id("Floor")], true));
    editor.block("Start", BlockShape::Box, [0.0, -1.0, 10.0], [2.0, 1.0, 4.0]);
    editor.block("Stairs", BlockShape::Stairs, [0.0, 0.0, 6.0], [2.0, 2.0, 4.0]);
    editor.block("Near", BlockShape::Box, [0.0, 1.0, 3.0], [2.0, 1.0, 2.0]);
    editor.block("Far", BlockShape::Box, [0.0, 1.0, -0.5], [2.0, 1.0, 2.0]);
    editor.block("Low", BlockShape::Box, [0.0, -1.0, -8.0], [2.0, 1.0, 13.0]);
    editor.block("Lintel", BlockShape::Box, [0.0, 1.3, -7.0], [2.0, 6.0, 1.0]);
    editor.block("Lower", BlockShape::Box, [0.0, 0.85, -11.0], [2.0, 6.0, 1.0]);
    add(&mut editor, MindKind::Wander, [0.0, 11.0, 0.0]);
    scripted(&mut editor, r#"fn on_start() { this.go_to(vec(0, 0, -13.5), "walk") }"#);
    let mut game = baked(&mut editor);
    let seen = watch(&mut game, "Wanderer", 20);
    assert_eq!(
        postures(&seen).join(" "),
        "standing walking jumping walking jumping walking crouching walking crawling walking standing"
    );
    let on_stairs = seen.iter().map(|sight| sight.0).filter(|at| (4.5..7.5).contains(&at.z));
    assert!(
        on_stairs
            .map(|at| at.y - (8.0 - at.z) / 2.0)
            .all(|off| (-0.1..0.3).contains(&off))
    );
    assert!(
        seen[1199].0.distance(vec3(0.0, 0.0, -13.5)) < 0.2 && game.parameter(editor.id("Wanderer"), "arrived") == 1.0
    );

    editor.set("Agent", "crawls", json!(false));
    let mut game = begin(&editor);
    assert!(
        watch(&mut game, "Wanderer", 20)[1199].0.z > -10.5 && game.parameter(editor.id("Wanderer"), "failed") == 1.0
    );
}

#[test]
fn a_predator_sees_only_in_its_cone_and_not_through_walls_and_senses_what_is_near() {
    for (prey, turn, wanted) in [
        ([0.0, 2.0], 0.0, "sees"),
        ([0.0, 2.0], 180.0, ""),
        ([0.0, -2.0], 0.0, ""),
        ([0.0, 9.5], 0.0, "near"),
    ] {
        let mut editor = yard();
        add(&mut editor, MindKind::Prey, [prey[0], prey[1], 0.0]);
        add(&mut editor, MindKind::Predator, [0.0, 8.0, turn]);
        editor.set("Agent", "nearness", json!(2));
        editor.set("Mind", "kind", json!("own"));
        editor.set("Mind", "heeds", json!("prey"));
        let mut game = baked(&mut editor);
        for _ in 0..7 {
            game.step(&Default::default());
        }
        let senses = ["sees", "near"]
            .into_iter()
            .filter(|sense| game.parameter(editor.id("Predator"), sense) == 1.0);
        assert_eq!(String::from_iter(senses), wanted, "{prey:?} {turn}");
    }
}

#[test]
fn prey_makes_for_the_furthest_place_and_a_predator_follows_it_round_the_wall_and_catches_it() {
    let mut editor = yard();
    add(&mut editor, MindKind::Prey, [5.0, 3.0, 90.0]);
    editor.set("Agent", "sight_angle", json!(360));
    add(&mut editor, MindKind::Predator, [0.0, 6.0, -60.0]);
    editor.set("Agent", "stamina", json!(0));
    let mut game = baked(&mut editor);
    watch(&mut game, "Prey", 1);
    let goal = game.agent(editor.id("Prey")).unwrap().path.last().unwrap().0;
    assert!(goal.x < -8.0 && goal.z < -8.0, "{goal}");

    let mut snapshot = game.clone();
    let seen = watch(&mut game, "Predator", 9);
    assert_eq!(changes(seen.iter().map(|sight| &*sight.1))[..2], ["Chase", "Rest"]);
    assert!(
        game.agent(editor.id("Prey")).unwrap().doing.starts_with("dead") && seen.iter().any(|sight| sight.0.z < -1.0)
    );
    watch(&mut snapshot, "Predator", 9);
    assert_eq!(snapshot.hash(), game.hash());
}

#[test]
fn it_tires_and_rests() {
    let mut editor = yard();
    add(&mut editor, MindKind::Wander, [-9.0, 5.0, 0.0]);
    editor.set("Agent", "stamina", json!(2));
    editor.set("Agent", "rest", json!(1));
    scripted(&mut editor, r#"fn on_start() { this.go_to(vec(9, 0, 5), "run") }"#);
    let seen = watch(&mut baked(&mut editor), "Wanderer", 7);
    assert_eq!(
        changes(seen.iter().map(|sight| &*sight.2)),
        [
            "standing",
            "running",
            "running, tired",
            "walking, tired",
            "walking",
            "running",
            "standing"
        ]
    );
}

#[test]
fn agents_that_meet_head_on_pass_each_other_and_a_shut_door_blocks_until_it_opens() {
    let mut editor = yard();
    for x in [-5.0, 5.0] {
        add(&mut editor, MindKind::Wander, [x, 5.0, 0.0]);
        scripted(
            &mut editor,
            r#"fn on_start() { this.go_to(vec(-this.position.x, 0, 5), "walk") }"#,
        );
    }
    let mut game = baked(&mut editor);
    let first = watch(&mut game.clone(), "Wanderer", 8);
    let second = watch(&mut game, "Wanderer 2", 8);
    let nearest = first
        .iter()
        .zip(&second)
        .map(|(a, b)| a.0.distance(b.0))
        .fold(f32::MAX, f32::min);
    assert!(
        nearest > 0.6 && first[479].0.x > 4.7 && second[479].0.x < -4.7,
        "{nearest}"
    );

    presets::add(&mut editor, Preset::Behaviour(Behaviour::Door));
    editor.set("Transform3d", "position", json!([9, 0, 0]));
    editor.set("Block", "size", json!([2, 2, 0.3]));
    add(&mut editor, MindKind::Prey, [9.0, 3.0, 0.0]);
    let code = r#"fn on_start() { this.go_to(vec(9, 0, -3), "walk") }
        fn on_blocked() { set("stopped_at", this.position.z); set("switch", true); this.after(1, "again") }
        fn on_timer(name) { this.go_to(vec(9, 0, -3), "walk") }"#;
    scripted(&mut editor, code);
    let mut game = baked(&mut editor);
    assert!(watch(&mut game, "Prey", 8)[479].0.z < -2.7);
    assert!(
        matches!(game.variables()["stopped_at"], Variable::Number(0.4..0.7)),
        "{:?}",
        game.variables()
    );
}

#[test]
fn a_guard_walks_its_route_rules_hear_its_states_and_a_saved_game_carries_on_the_same() {
    let mut editor = yard();
    add(&mut editor, MindKind::Patrol, [0.0, 5.0, 0.0]);
    editor.submit(fields::add_component(&editor, "Rules"));
    let rules = json!([
        { "when": "state_entered", "state": "Pause", "do": [{ "variable": "pauses" }] },
        { "when": "pressed", "action": "fire", "do": [{ "do": "save" }] },
        { "when": "pressed", "action": "jump", "do": [{ "do": "load" }] },
        { "when": "pressed", "action": "use", "do": [{ "do": "enter_state", "state": "Pause" }] },
    ]);
    editor.set("Rules", "rules", rules);
    editor.select([editor.id("Route")]);
    editor.set("Transform3d", "position", json!([0, 0, 5]));
    let mut game = baked(&mut editor);
    let seen = watch(&mut game, "Guard", 6);
    assert!(seen.iter().any(|sight| sight.0.x > 4.8) && game.variables()["pauses"] == Variable::Count(2));
    game.step(&input(&["fire"]));
    let onwards = watch(&mut game, "Guard", 4);
    game.step(&input(&["jump"]));
    assert!(
        watch(&mut game, "Guard", 4)
            .iter()
            .zip(&onwards)
            .all(|(a, b)| a.0.distance(b.0) < 1e-3 && a.1 == b.1)
    );
    game.step(&input(&["use"]));
    assert_eq!(game.agent(editor.id("Guard")).unwrap().state.unwrap().1, "Pause");
}

#[test]
fn in_2d_agents_go_round_solid_tiles() {
    let document = Template::Village.document(None, &mut IdSource::seeded(1)).unwrap();
    let mut editor = Editor::new(document, Default::default(), IdSource::seeded(2), builtin_commands());
    editor.open_scene(&editor.document().find_scene(Some("Square")).unwrap().clone());
    let start = editor.position("Wren") + vec2(0.0, 16.0);
    presets::add(&mut editor, Preset::Agent(MindKind::Wander));
    editor.set("Transform", "position", json!(start));
    editor.set("Agent", "walk", json!(6));
    let mut game = baked(&mut editor);
    let mut cells = BTreeSet::new();
    for (at, ..) in watch(&mut game, "Wanderer", 30) {
        let is_solid = |id: &_| game.world().scene().get(*id).unwrap().component("TileLayer").is_some();
        let under = game
            .clone()
            .overlapping(backlot_document::Aabb::spanning(at - 2.0, at + 2.0), "");
        assert!(!under.iter().any(is_solid), "{at}");
        cells.insert((at / 16.0).floor().as_ivec3().to_array());
    }
    assert!(cells.len() > 25, "{}", cells.len());
}

#[test]
fn a_figure_plays_the_clip_of_each_posture_at_the_pace_of_its_feet() {
    let mut editor = crate::importing::goldsrc::post();
    editor.perform("NewScene3d");
    add(&mut editor, MindKind::Wander, [-9.0, 0.0, 0.0]);
    editor.submit(bodies::set_body(&editor, &path("scenes/post.scene.json")));
    scripted(&mut editor, r#"fn on_start() { this.go_to(vec(9, 0, 0), "run") }"#);
    let mut game = baked(&mut editor);
    watch(&mut game, "Wanderer", 6);
    // A round of its walk covers 20 units, and it is 70 tall.
    let rounds = 18.0 / (20.0 * 1.7 / 70.0);
    assert!(
        matches!(game.variables()["event 1004 step"], Variable::Count(sight) if (sight as f32 - rounds).abs() < 2.0),
        "{:?}",
        game.variables()
    );
    assert_eq!(game.states_of(editor.id("Body")), [[(0, 1.0)]]);
}

#[test]
fn in_the_theatre_no_agent_leaves_the_level_or_stays_stuck_whatever_the_seed() {
    let mut editor = Editor::new(
        Template::Theatre.document(None, &mut IdSource::seeded(1)).unwrap(),
        Default::default(),
        IdSource::seeded(1),
        builtin_commands(),
    );
    assert_eq!(navigation_problems(editor.document()), []);
    // It would end the game by being caught.
    editor.select([editor.id("Player")]);
    editor.perform("Delete");
    let (world, mesh): (World, _) = (
        editor.world().unwrap().clone(),
        navmesh::current_navmesh(&editor).unwrap(),
    );
    let agents = Vec::from_iter(
        world
            .scene()
            .entities()
            .filter(|entity| entity.has::<Mind>())
            .map(|entity| entity.id),
    );
    let ends = (0..20).map(|seed| {
        let mut game = Game::new(world.clone()).seeded(seed);
        let mut marks = Vec::from_iter(agents.iter().map(|id| (game.position(*id).unwrap(), 0)));
        for tick in 0..2400 {
            game.step(&Default::default());
            if tick % 20 == 0 {
                for (id, mark) in agents.iter().zip(&mut marks) {
                    let at = game.position(*id).unwrap();
                    let doing = game.agent(*id).unwrap().doing;
                    let near = mesh.spots_in(backlot_document::Aabb::spanning(at - 0.8, at + 0.8));
                    let is_on_it = near.iter().any(|spot| spot.at.with_y(at.y).distance(at) < 0.02);
                    assert!(
                        (is_on_it || doing.starts_with("jumping")) && (-0.1..2.5).contains(&at.y),
                        "seed {seed}: {at} {doing}"
                    );
                    *mark = if at.distance(mark.0) > 0.5 || doing.starts_with("dead") {
                        (at, tick)
                    } else {
                        *mark
                    };
                    assert!(tick - mark.1 < 600, "seed {seed}: stuck at {at}, {doing}");
                }
            }
        }
        game.hash()
    });
    assert_eq!((agents.len(), BTreeSet::from_iter(ends).len()), (4, 20));
}

#[test]
fn add_a_predator_see_it_baked_change_its_mind_and_watch_that_light_up() {
    let mut driver = Driver::start(None);
    driver.click("Empty 3D project");
    driver.command("Add prey");
    driver.wait_for("the bake", |driver| navmesh::current_navmesh(driver.editor()).is_some());
    driver.command("Add predator");
    // In the open, prey with a start gets away.
    driver.fill("Position X", &driver.editor().place("Prey").x.to_string());
    driver.scroll_to("Show its states");
    driver.click("Show its states");
    driver.click("State Pause");
    driver.click("Stride");
    driver.click("Crouch");
    let states = driver
        .editor()
        .entity("Predator")
        .get::<Mind>()
        .unwrap()
        .states
        .clone()
        .unwrap();
    assert_eq!(
        driver.editor().document().machine(&states).unwrap().layers[0].states[1].stride,
        backlot_document::components::Stride::Crouch
    );
    driver.key(egui::Key::F5);
    driver.wait_for("the catch", |driver| driver.says("Rest: standing"));
    driver.key(egui::Key::F8);
    driver.ctrl(egui::Key::Z);
    assert!(
        driver.editor().document().machine(&states).is_none()
            && driver.editor().entity("Navigation").has::<Navigation>()
    );
}
