// Starts each match afresh, and ends it.

/// A fox that has lost all its hearts this often has lost the match.
let falls = 3;

fn on_start() {
    set("won", false);
    for number in 1..=2 {
        set(`falls${number}`, 0);
        set(`hearts${number}`, 3);
    }
}

fn on_variable_changed(name) {
    if name.starts_with("falls") && get(name) >= this.falls {
        set("winner", if name == "falls1" { "Grey" } else { "Red" });
        set("won", true);
        play_sound("win");
    }
}

fn on_player_left(number) {
    say(`Player ${number} has left`, 3);
}
