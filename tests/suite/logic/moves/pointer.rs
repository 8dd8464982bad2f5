//! The pointer's coming and going, and drag and drop.

use super::*;

#[test]
fn the_pointer_enters_and_leaves_an_entity_and_a_box_of_the_screen_covers_that() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let rules = [counting("pointer_entered"), counting("pointer_left")];
        let over_button = when("pointer_entered", json!([{ "variable": "button" }]));
        let button = json!({ "Widget": { "anchor": "middle", "size": [10, 10] }, "Button": {} });
        with_camera(&mut making)
            .solid("Card", [0.0, -2.0], [4.0, 4.0], true, with_rules(&rules, json!({})))
            .add("Button", with_rules(&[over_button], button));
        let mut game = making.game();
        let mut heard = |at| {
            game.point(pixel(at), false).point(pixel(at), false);
            json!(["pointer_entered", "pointer_left", "button"].map(|name| game.value(name)))
        };
        assert_eq!(heard([5.0, 0.0]), json!([0, 0, 0]), "{kind}");
        assert_eq!(heard([1.5, 1.0]), json!([1, 0, 0]), "{kind}");
        assert_eq!(heard([0.0, 0.0]), json!([1, 1, 1]), "{kind}");
        assert_eq!(heard([-1.5, 0.0]), json!([2, 1, 1]), "{kind}");
        assert_eq!(game.run(&[], 1).value("pointer_left"), 2);
    }
}

fn drag(game: &mut Game, from: [f32; 2], to: [f32; 2]) -> &mut Game {
    game.point(pixel(from), false)
        .point(pixel(from), true)
        .point(pixel(to), true)
        .point(pixel(to), false)
        .run(&[], 20)
}

#[test]
fn a_card_lands_in_a_free_slot_and_otherwise_goes_back() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let card = json!({ "Draggable": { "targets": "slot", "returns": true } });
        let card = with_rules(&[counting("dragged"), counting("dropped")], card);
        let slot = with_rules(&[counting("received")], json!({ "Tags": { "tags": ["slot"] } }));
        with_camera(&mut making)
            .solid("Slot", [5.0, 1.0], [3.0, 3.0], true, slot)
            .solid("Ace", [-4.0, 0.0], [1.0, 1.0], true, card.clone())
            .solid("Two", [-2.0, 0.0], [1.0, 1.0], true, card);
        let mut game = making.game();
        assert_at(drag(&mut game, [-4.0, 0.5], [0.0, 3.0]), "Ace", [-4.0, 0.0]);
        assert_at(drag(&mut game, [-4.0, 0.5], [4.0, 3.0]), "Ace", [5.0, 2.0]);
        assert_at(drag(&mut game, [-2.0, 0.5], [6.0, 2.0]), "Two", [-2.0, 0.0]);
        assert_eq!(
            ["dragged", "dropped", "received"].map(|name| game.value(name)),
            [3, 3, 1]
        );
    }
}

#[test]
fn a_draggable_keeps_its_grip_its_steps_and_its_axis() {
    for kind in KINDS {
        for (draggable, end) in [
            (json!({}), [2.25, 1.75]),
            (json!({ "snap": 1 }), [2.0, 2.0]),
            (json!({ "moves": "along_x" }), [2.25, 0.0]),
            (json!({ "only_when": "my_turn" }), [0.0, 0.0]),
        ] {
            let mut making = Making::new(kind);
            with_camera(&mut making).solid("Box", [0.0; 2], [1.0, 1.0], false, json!({ "Draggable": draggable }));
            assert_at(drag(&mut making.game(), [0.25, 0.75], [2.5, 2.5]), "Box", end);
        }
    }
}

#[test]
fn seen_from_above_a_piece_is_dragged_over_its_board() {
    let mut making = Making::new(KINDS[1]);
    let camera = json!({ "projection": "orthographic", "height": 11.25 });
    let above = json!({ "position": [0, 20, 0], "rotation": [-90, 0, 0] });
    making
        .add("Camera", json!({ "Transform3d": above, "Camera3d": camera }))
        .at("Pawn", [0.0; 2], json!({ "Block": {}, "Draggable": {} }));
    let mut game = making.game();
    let at = drag(&mut game, [0.0; 2], [3.0, 2.0]).position(id("Pawn")).unwrap();
    assert!(at.distance([3.0, 0.0, -2.0].into()) < 0.01, "{at}");
}
