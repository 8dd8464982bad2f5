//! What scripts can say: conditions, constants, modules, calls to other entities, messages, and all that rules can do.

use crate::support::making::*;
use crate::support::rigs::assert_close;
use crate::support::*;
use backlot_document::components::{Rule, RuleAction};
use backlot_document::{Document, FieldKind, Form};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::code;
use backlot_model::play::playtest;
use backlot_sim::{Game, check_script, script_reference};
use serde_json::{Value, json};

/// It has the script "it", and a Box and a Lid under that have none.
fn scripted(code: &str) -> Making {
    let mut making = Making::new(KINDS[0]);
    making
        .file("it.rhai", code)
        .at("It", [0.0; 2], json!({ "it.rhai": {} }))
        .at("Box", [1.0, 0.0], json!({ "Sprite": {} }))
        .at("Box/Lid", [0.0; 2], json!({}));
    making
}

fn result_of(making: &Making) -> Value {
    making.game().run(&[], 2).value("result")
}

fn errors(game: &mut Game) -> Vec<String> {
    game.step(&input(&[]));
    game.notes().iter().map(ToString::to_string).collect()
}

fn fault(document: &Document, script: &str) -> String {
    let (line, cause) = check_script(document, &path(script)).expect("it has no fault");
    format!("{line}: {cause}")
}

#[test]
fn any_value_is_a_condition_as_it_is_for_a_rule() {
    let mut making = scripted(
        r#"fn on_tick() {
            set("zero", 0); set("no", false); set("yes", true); set("word", "a"); set("blank", "");
            let seen = [];
            for name in ["unset", "zero", "no", "blank", "one", "yes", "word"] {
                let a = if get(name) { 1 } else { 0 };
                let b = if !get(name) { 0 } else { 1 };
                let c = if get(name) && get("one") { 1 } else { 0 };
                let d = if get("zero") || get(name) { 1 } else { 0 };
                let e = 0;
                while get(name) && e < 1 { e += 1; }
                let f = switch 1 { 1 if get(name) => 1, _ => 0 };
                seen.push(a + b + c + d + e + f);
            }
            set("left", 3);
            let turns = 0;
            while get("left") { add_to("left", -1); turns += 1; }
            do { turns += 1; } until get("one");
            let five = || 5;
            set("result", [seen, turns, five.call(), `${get("one") && 1}`, if find("Box") { 1 }, if find("Bo" + "b") { 1 }]);
            set("sums", [get("unset") + 1, get("one") == 1, get("one") + 1, get("one") | 2, [1, 2].filter(|n| n - 1 && true)]);
        }"#,
    );
    making.rule(
        "Setter",
        json!({ "when": "start", "do": [{ "do": "set_variable", "variable": "one" }] }),
    );
    let mut game = making.game();
    game.run(&[], 2);
    assert_eq!(
        game.value("result"),
        json!([[0, 0, 0, 0, 6, 6, 6], 4, 5, "true", 1, null])
    );
    assert_eq!(game.value("sums"), json!([1, true, 2, 3, [2]]));
}

#[test]
fn texts_and_comments_that_look_like_code_stay_as_they_are() {
    let code = r###"const A = 1;
        /* a /* nested */ if x && y { */
        fn on_start() { set("result", ["if a && b {", `find("x").y = ${A} || z`, #"say "if" A && b"#, '{' == '{' && A, #{ A: 2 }.A]); }"###;
    assert_eq!(
        result_of(&scripted(code)),
        json!(["if a && b {", "find(\"x\").y = 1 || z", "say \"if\" A && b", true, 2])
    );
}

#[test]
fn a_field_is_set_on_what_a_call_gives() {
    let making = scripted(
        r#"fn on_start() {
            find("Box").weight = 4;
            find("Box").weight += find("Box").weight;
            find("Box").find("Lid").hidden = true;
            if true { find("Box").position.y = 7 }
            all_with("Sprite")[0].Sprite.frame = 2;
            switch 1 { 1 => find("Box")["mark"] = 3, _ => () }
            let box = find("Box");
            set("result", [box.weight, find("Lid").hidden, box.position.y, box.Sprite.frame, box.mark]);
        }"#,
    );
    assert_eq!(result_of(&making), json!([8, true, 7.0, 2, 3]));
    for (line, words) in [
        (r#"find("Bo" + "b").weight = 4;"#, "nothing was found"),
        (r#"set("list", [1]); get("list")[0] = 2;"#, "is a copy"),
    ] {
        let said = errors(&mut scripted(&format!("fn on_start() {{\n\n{line}\n}}")).game());
        assert!(
            said[0].starts_with("it.rhai, line 3: ") && said[0].contains(words),
            "{said:?}"
        );
    }
}

#[test]
fn functions_see_constants_and_cannot_change_them() {
    let making = scripted(
        r#"const SPEED = 3;
        const STEPS = [SPEED, double()];
        fn double() { SPEED * 2 }
        fn hidden_by(SPEED) { SPEED }
        fn hidden_later() { let old = SPEED; let SPEED = 10; old + SPEED }
        fn on_start() {
            set("result", [SPEED, STEPS[1], hidden_by(9), hidden_later(), [1].map(|n| n * SPEED), global::SPEED, this.SPEED]);
        }"#,
    );
    assert_eq!(result_of(&making), json!([3, 6, 9, 13, [3], 3, 3]));
    let changing = scripted("const A = 1;\nfn on_start() {\nA = 2;\n}");
    assert!(fault(&changing.document, "it.rhai").starts_with("3: Cannot assign to constant"));
}

const TOOLS: &str = r#"import "numbers" as numbers;
const BONUS = numbers::TEN + 1;
fn helper() { "of the module" }
fn describe() { helper(); helper(); helper() }
fn heal(entity, by) { entity.health = by + BONUS; }
fn apply(work, value) { work.call(value) }
fn adder(more) { |value| value + more + BONUS }
private fn secret() { 1 }
fn broken() {
    find("Nobody" + "").position
}"#;

fn with_tools(code: &str) -> Making {
    let mut making = scripted(code);
    making
        .file("lib/tools.rhai", TOOLS)
        .file("lib/numbers.rhai", "const TEN = 10;\nfn twice(n) { 2 * n }");
    making
}

#[test]
fn a_script_uses_the_functions_and_constants_of_those_that_it_imports() {
    let making = with_tools(
        r#"import "tools" as tools;
        import "lib/numbers.rhai" as numbers;
        const BONUS = numbers::twice(numbers::TEN);
        fn helper() { "its own" }
        fn on_start() {
            helper(); helper(); helper();
            tools::heal(this, 1);
            set("result", [tools::describe(), helper(), this.health, tools::BONUS, BONUS,
                tools::apply(|n| n + BONUS, 1), tools::adder(2).call(1)]);
        }"#,
    );
    let wanted = json!(["of the module", "its own", 12, 11, 20, 21, 14]);
    assert_eq!(result_of(&making), wanted);
    let exported = unpacked(&packed(&making.document));
    let mut game = Game::new(backlot_world::World::named(&exported, None).unwrap());
    assert_eq!(game.run(&[], 1).value("result"), wanted);
}

#[test]
fn what_is_wrong_with_an_import_is_told_at_its_line() {
    for (code, wanted) in [
        ("\nimport \"tool\" as t;", "2: there is no script \"tool\""),
        ("\nimport \"../Cargo.toml\" as t;", "2: there is no script"),
        ("\nimport \"tools\";", "2: an import is written"),
        ("\nimport \"it\" as me;", "2: the imports go in a circle: it imports it"),
        (
            "\n\nimport \"back\" as b;",
            "3: in back.rhai, line 1: the imports go in a circle: it imports back imports it",
        ),
        ("import \"bad\" as b;", "1: in bad.rhai, line 2: "),
        (
            "import \"tools\" as t;\nfn f() { t::secret() }",
            "2: t has no function secret",
        ),
        (
            "import \"tools\" as t;\nfn f() { t::heal(1) }",
            "2: t has no function heal with 1 parameter",
        ),
        (
            "import \"tools\" as t;\n\nfn f() { t::MALUS }",
            "3: t has no constant MALUS",
        ),
    ] {
        let mut making = with_tools(code);
        making
            .file("back.rhai", "import \"it\" as it;")
            .file("bad.rhai", "\nlet = ;");
        let found = fault(&making.document, "it.rhai");
        assert!(found.starts_with(wanted), "{code}: {found}");
    }
    let said = errors(&mut with_tools("import \"tools\" as t;\nfn on_start() { t::broken() }").game());
    assert!(
        said[0].starts_with("lib/tools.rhai, line 10: ") && said[0].contains("it.rhai"),
        "{said:?}"
    );
}

#[test]
fn an_importer_follows_its_module_as_that_is_changed_and_renamed() {
    let mut making = scripted("import \"numbers\" as n;\nfn on_tick() { set(\"result\", n::value()) }");
    making.file("numbers.rhai", "fn value() { [][0] }");
    let mut editor = editor_of(making.document);
    let module = path("numbers.rhai");
    let uses = editor.document().uses_of(&[module.clone()].into());
    assert_eq!((uses[0].asset.clone(), uses[0].line), (Some(path("it.rhai")), Some(1)));

    editor.perform("PlayGame");
    playtest::advance(&mut editor, 0.1);
    for value in [1, 2] {
        code::preview_text(&mut editor, &module, &format!("fn value() {{ {value} }}"));
        editor.commit("Type");
        playtest::advance(&mut editor, 0.1);
        assert_eq!(editor.playing().unwrap().runner.game().value("result"), value);
    }
    editor.perform("Stop");
    library::rename_asset(&mut editor, &module, "sums").unwrap();
    let importer = editor.document().blob(&path("it.rhai")).unwrap();
    assert!(importer.text().starts_with("import \"sums\" as n;"));
    assert_eq!(begin(&editor).run(&[], 1).value("result"), 2);
}

const DOOR: &str = r#"const WIDE = 10;
let _opened = 5;
fn open(by) { this._opened += by * WIDE; this.name }
fn kind() { "door" }
private fn lock() {}
fn jam() {
    this.nothing
}
fn echo(caller) { caller.echo(this) }"#;

fn with_door(code: &str) -> Making {
    let mut making = scripted(code);
    making.file("door.rhai", DOOR).add("Door", json!({ "door.rhai": {} }));
    making
}

#[test]
fn a_script_calls_the_functions_of_another_entity() {
    let making = with_door(
        r#"const WIDE = 1;
        fn kind() { "mine" }
        fn push() { "never" }
        fn on_start() {
            let door = find("Door");
            this.list = [];
            this.list.push(1);
            let thing = #{ kind: || "of the map" };
            set("result", [door.open(2), door._opened, door.kind(), this.kind(), find("Box").kind(), thing.kind(), WIDE, this.list]);
        }"#,
    );
    assert_eq!(
        result_of(&making),
        json!(["Door", 25, "door", "mine", "mine", "of the map", 1, [1]])
    );
}

#[test]
fn what_has_only_just_been_spawned_can_be_called() {
    let mut making = scripted(
        r#"fn on_start() { let gate = spawn_at("gate", vec(0, 0)); gate.open(1); set("result", gate._opened); }"#,
    );
    making
        .file("door.rhai", DOOR)
        .prefab("gate", json!({ "door.rhai": {} }));
    assert_eq!(result_of(&making), 15);
}

#[test]
fn a_call_that_fails_names_the_script_and_the_line() {
    for (call, wanted) in [
        ("door.lock()", "it.rhai, line 3: there is no function lock"),
        ("door.open()", "it.rhai, line 3: there is no function open"),
        ("door.jam()", "door.rhai, line 7: Door has no nothing"),
        ("door.echo(this)", "it.rhai, line 1: Stack overflow"),
        ("loop { door.kind() }", "it.rhai, line 1: it ran for too long"),
    ] {
        let code = format!(
            "fn on_start() {{\nlet door = find(\"Door\");\n{call}\n}}\nfn echo(caller) {{ caller.echo(this) }}"
        );
        let said = errors(&mut with_door(&code).game());
        assert!(said.len() == 1 && said[0].starts_with(wanted), "{call}: {said:?}");
    }
}

#[test]
fn messages_carry_a_value_to_all_or_to_one() {
    let mut making = scripted(
        r#"fn on_start() { send("all", #{ gold: 2 }); find("B").send("one", 5); send("bare"); find("Bank").send("pay", 7); }"#,
    );
    let rules = json!([
        { "when": "start", "do": [
            { "do": "send_message", "message": "sum", "value": "1 + 2" },
            { "do": "send_message_to", "who": "entity", "entity": id("A"), "message": "me", "value": "this.name" },
        ] },
        { "when": "message", "message": "pay", "do": [{ "variable": "paid", "expressions": { "amount": "message_value() * 2" } }] },
    ]);
    making
        .file(
            "ear.rhai",
            r#"fn on_start() { set(this.name, []) } fn on_message(name, value) { add_to(this.name, [name, value]) }"#,
        )
        .file("old.rhai", r#"fn on_message(name) { add_to("heard", 1) }"#)
        .add("A", json!({ "ear.rhai": {} }))
        .add("B", json!({ "ear.rhai": {} }))
        .add("C", json!({ "old.rhai": {} }))
        .add("Bank", json!({ "Rules": { "rules": rules } }))
        .rule(
            "Thief",
            json!({ "when": "message", "message": "pay", "do": [{ "variable": "paid" }] }),
        );
    let mut game = making.game();
    game.run(&[], 2);
    assert_eq!(
        game.value("A"),
        json!([["sum", 3], ["me", "Bank"], ["all", { "gold": 2 }], ["bare", null]])
    );
    assert_eq!(
        game.value("B"),
        json!([["sum", 3], ["all", { "gold": 2 }], ["one", 5], ["bare", null]])
    );
    assert_eq!((game.value("heard"), game.value("paid")), (json!(3), json!(14)));
}

#[test]
fn a_menu_has_ticks_while_the_world_stands_still() {
    let mut making = scripted(
        r#"fn on_tick() { add_to("running", 1) }
        fn on_paused_tick(seconds) { if paused() { add_to("waited", seconds) } }
        fn on_pressed(action) { toggle("menu") }"#,
    );
    making.add("Menu", json!({ "Widget": { "shown_when": "menu", "pauses": true } }));
    let mut game = making.game();
    game.run(&["use"], 1).run(&[], 29).run(&["use"], 1).run(&[], 4);
    assert_eq!(game.value("running"), 5);
    assert_close(game.value("waited").as_f64().unwrap() as f32, 0.5, 0.001);
}

#[test]
fn points_go_between_the_screen_and_the_scene() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        making.settings(|settings| settings.ui_height = 180.0);
        if kind == KINDS[0] {
            let camera = json!({ "height": 90 });
            making.add(
                "Eye",
                json!({ "Camera": camera, "Transform": { "position": [32, -16] } }),
            );
        } else {
            let camera = json!({ "mode": "fixed", "field_of_view": 90 });
            making.add(
                "Eye",
                json!({ "Camera3d": camera, "Transform3d": { "position": [2, 1, 7] } }),
            );
        }
        // In 3D, its near side is 5 m from the camera.
        making.solid("Wall", [0.0, -20.0], [40.0, 40.0], false, json!({}));
        let (point, shown) = if kind == KINDS[0] {
            ("vec(42, -21)", [180.0, 80.0])
        } else {
            ("vec(3, 1.5, 2)", [178.0, 81.0])
        };
        let code = format!(
            "fn on_tick() {{ let at = to_screen({point}); let pointer = screen_pointer() ?? vec(-1, -1);
                set(\"result\", [at.x, at.y, to_world(at).distance({point}), screen_size().x, pointer.x, pointer.y]); }}"
        );
        let mut game = making.file("it.rhai", code).add("It", json!({ "it.rhai": {} })).game();
        game.point([100, 40], false);
        assert_eq!(game.notes(), []);
        let result: Vec<f32> = serde_json::from_value(game.value("result")).unwrap();
        for (found, wanted) in result.into_iter().zip([shown[0], shown[1], 0.0, 320.0, 50.0, 20.0]) {
            assert_close(found, wanted, 0.05);
        }
    }
}

/// The options of the field of a form that has this name.
fn options(form: Form, field: &str) -> Vec<String> {
    match &form.field(field).unwrap().kind {
        FieldKind::Choice(options) => options.iter().map(ToString::to_string).collect(),
        other => panic!("{field} is {other:?}"),
    }
}

/// The actions and events that scripts have under another name than rules.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("set_variable", "set"),
    ("add_to_variable", "add_to"),
    ("remove_from_list", "set"),
    ("show", "hidden"),
    ("hide", "hidden"),
    ("spawn", "spawn_at"),
    ("on_while_touching", "on_touching"),
    ("wait", "after"),
    ("wait_until", "on_tick"),
    ("step_on_grid", "step"),
    ("walk_to_cell", "walk_to"),
    ("send_message_to", "send"),
    ("send_message", "send"),
];

/// Those that the language has by itself.
const BUILT_IN: &[&str] = &["set_field", "if", "repeat", "while", "for_each", "end_rule"];

#[test]
fn every_action_and_event_of_rules_has_its_counterpart_in_scripts() {
    let reference = script_reference();
    let events = options(Form::of::<Rule>(), "when").into_iter();
    let actions = options(Form::of::<RuleAction>(), "do");
    assert!(actions.len() > 30 && events.len() > 18);
    let is_offered = |name: &String| {
        let renamed = OTHER_NAMES.iter().find(|(of_rules, _)| of_rules == name);
        let name = renamed.map_or(name.as_str(), |(_, of_scripts)| of_scripts);
        BUILT_IN.contains(&name)
            || reference
                .iter()
                .any(|entry| entry.name().trim_start_matches("fn ") == name)
    };
    let all = actions.into_iter().chain(events.map(|event| format!("on_{event}")));
    let lacking: Vec<String> = all.filter(|name| !is_offered(name)).collect();
    assert!(lacking.is_empty(), "scripts cannot do {lacking:?}");
}

#[test]
fn scripts_teleport_keep_the_highest_and_begin_a_scene_again() {
    let making = scripted(
        r#"fn on_start() {
            add_to("starts", 1);
            keep_highest("best", 5); keep_highest("best", 3);
            this.teleport(find("Box"));
            set("result", [get("starts"), get("best"), this.position.x]);
            if get("starts") < 2 { change_scene("", "", "none", 0); }
        }"#,
    );
    assert_eq!(making.game().run(&[], 10).value("result"), json!([2, 5, 16.0]));
}
