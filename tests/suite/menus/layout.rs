//! Rows, columns, grids and lists.

use super::*;
use backlot_sim::Pointer;
use glam::{ivec2, uvec2, vec2};
use serde_json::{Value, json};

fn text(words: &str, widget: Value) -> Value {
    json!({ "Widget": widget, "ScreenText": { "text": words } })
}

#[test]
fn a_column_fits_its_boxes_and_closes_up_when_one_goes() {
    let mut making = flat();
    let column = json!({ "size": [100, 0], "fits": "down", "padding": [5, 5], "anchor": "bottom_left" });
    making.add("Column", json!({ "Widget": column, "Container": { "gap": 2 } }));
    making.add("Column/A", text("A", json!({ "size": [20, 10], "stretch": "across" })));
    making.add("Column/B", text("B", json!({ "size": [20, 10], "shown_when": "more" })));
    making.rule(
        "Key",
        json!({ "when": "pressed", "action": "jump", "do": [{ "do": "toggle", "variable": "more" }] }),
    );
    let mut game = making.game();
    assert_eq!(
        area_of(&game, "A"),
        Bounds::spanning(vec2(10.0, 330.0), vec2(190.0, 350.0))
    );
    game.tap("jump");
    assert_eq!(area_of(&game, "A").min.y, 306.0);
    assert_eq!(
        area_of(&game, "B"),
        Bounds::spanning(vec2(80.0, 330.0), vec2(120.0, 350.0))
    );
}

#[test]
fn a_row_and_a_grid_run_the_other_way_in_hebrew() {
    for flow in ["row", "grid"] {
        let mut making = flat();
        making.add(
            "Row",
            json!({ "Widget": { "size": [200, 40] }, "Container": { "flow": flow, "columns": 2 } }),
        );
        for name in ["A", "B", "C"] {
            making.add(&format!("Row/{name}"), text(name, json!({ "size": [20, 10] })));
        }
        add_language(&mut making, "he", &[]);
        for (code, is_first_left) in [("en", true), ("he", false)] {
            let game = speaking(&making, code);
            let [a, b, c] = ["A", "B", "C"].map(|name| area_of(&game, name).min);
            assert_eq!(a.x < b.x, is_first_left, "{flow} in {code}");
            assert_eq!((a.y == b.y, c.y > a.y), (true, flow == "grid"));
        }
    }
}

#[test]
fn a_box_that_fits_its_text_never_overflows() {
    let long = "Words enough to need a second line, and then a third line too";
    for (fits, overflows) in [("no", true), ("down", false), ("both", false)] {
        let game = flat()
            .add("Box", text(long, json!({ "size": [90, 10], "fits": fits })))
            .game();
        assert_eq!(
            with_frame(&game, [640, 360], |frame| frame.texts().any(|text| text.overflows())),
            overflows,
            "{fits}"
        );
    }
}

fn wares(rows: usize) -> Game {
    let lines: String = (0..rows).map(|row| format!("w{row},{row}\n")).collect();
    let mut making = flat();
    making.file("tables/wares.csv", format!("name,price\n{lines}"));
    let list = json!({ "Widget": { "size": [100, 60] }, "Container": { "scrolls": true, "gap": 0 }, "List": { "table": "tables/wares.csv" } });
    let pay = json!({ "when": "clicked", "do": [{ "do": "set_variable", "variable": "paid", "expressions": { "amount": "item.price" } }] });
    let mut row = text("{item} {item.price}", json!({ "size": [100, 12], "stretch": "across" }));
    row["Button"] = json!({});
    row["Rules"] = json!({ "rules": [pay] });
    making.add("List", list).add("List/Row", row);
    assert_eq!(problems(&making.document), [""; 0]);
    let mut game = making.game();
    game.run(&[], 2);
    game
}

#[test]
fn a_list_scrolls_by_the_wheel_by_dragging_and_by_the_keys() {
    for rows in [20, 1000] {
        let mut game = wares(rows);
        assert!(shows(&game, "w0 0") && game.words().len() <= 6, "{:?}", game.words());
        for _ in 0..7 {
            push(&mut game, "move_y", -1.0);
        }
        game.tap("use").run(&[], 1);
        assert!(game.value("paid") == 7 && shows(&game, "w7 7") && !shows(&game, "w0 0"));

        let wheel = Pointer {
            at: ivec2(50, 50),
            screen: uvec2(640, 360),
            down: false,
            wheel: 1,
        };
        for _ in 0..4 {
            game.step(&Input::default().with_pointer(Some(wheel)));
        }
        assert_eq!(area_of(&game, "w0 0").min.y, 0.0);

        // A drag is no click.
        game.point([50, 110], true)
            .point([50, 14], true)
            .point([50, 14], false)
            .run(&[], 1);
        assert_eq!((area_of(&game, "w4 4").min.y, game.value("paid")), (0.0, json!(7)));
        click_on(&mut game, "w6 6");
        assert_eq!(game.value("paid"), 6);
    }
}

#[test]
fn rich_text_reads_its_own_tags_and_not_those_that_a_player_types() {
    let mut making = flat();
    let words = "[b]Hi[/b] {name}";
    making.add(
        "Box",
        json!({ "Widget": { "size": [300, 20] }, "ScreenText": { "text": words, "rich": true } }),
    );
    making.rule("Name", json!({ "when": "start", "do": [set_text("name", "[b]x")] }));
    let mut game = making.game();
    let shown: String = game.run(&[], 2).words()[0].chars().filter(char::is_ascii).collect();
    assert_eq!(shown, "Hi [b]x");
}
