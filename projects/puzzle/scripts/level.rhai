// Runs one level. The Gardener's Grid mover does the walking and the pushing;
// this script counts the moves, takes them back, and sees when all is in bloom.
//
// To add a level, duplicate a scene and paint: paving and suns on Ground, walls
// on Hedges, and pots on Pots. Put the Gardener in it, and make it the Next
// scene of the level before.

/// The name at the top of the screen.
let title = "A new garden";
/// Where the game goes once every pot is in the sun.
let next_scene = scene();

let _cells = [];    // The cell of each grid mover, after the last move.
let _history = [];  // The same before each move, the oldest first.
let _wait = 0.0;    // Seconds until a held undo key repeats.

fn on_start() {
    // Each painted pot becomes one that can be pushed.
    for layer in all_with("TileLayer") {
        for cell in layer.cells_with("pot") {
            layer.set_tile(cell, "");
            spawn_at("Pot", layer.cell_position(cell));
        }
    }
    this._cells = mover_cells();
    set("moves", 0);
    set("solved", false);
}

fn on_tick(seconds) {
    if get("solved") { return; }

    // A mover's cell changes as its step begins, and that is one move.
    let cells = mover_cells();
    if cells != this._cells {
        this._history.push(this._cells);
        this._cells = cells;
        play_sound("click", 0.25, random(0.9, 1.1));
        if all_in_sun() { this.finish(); }
    }

    // Undo acts at once, and repeats while it is held.
    if !held("undo") {
        this._wait = 0.0;
    } else if this._wait <= 0.0 && !get("solved") {
        this.undo();
        this._wait = 0.25;
    }
    this._wait -= seconds;
    set("moves", this._history.len());
}

fn on_pressed(action) {
    if action == "restart" { change_scene("", "", "fade", 0.2); }
}

// Puts the gardener and the pots back where they were before the last move.
fn undo() {
    if this._history.is_empty() { return; }
    this._cells = this._history.pop();
    for (mover, i) in all_with("GridMover") {
        mover.put_in_cell(this._cells[i]);
    }
    play_sound("click", 0.6, 0.6);
}

// Shows the banner, which waits for `solved`, and goes on after a moment.
fn finish() {
    set("solved", true);
    add_to("total_moves", this._history.len());
    take_control();
    play_sound("win");
    this.after(2.0, "next");
}

fn on_timer(name) {
    change_scene(this.next_scene, "", "fade", 0.4);
}

fn mover_cells() {
    all_with("GridMover").map(|mover| mover.cell())
}

fn all_in_sun() {
    let ground = tile_layer();
    all_with("Pot script").all(|pot| ground.tile(pot.cell()) == "sun")
}
