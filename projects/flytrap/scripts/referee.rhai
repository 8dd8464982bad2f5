// Counts the time down, and ends the game one way or the other.

/// The seconds that the plant has.
let limit = 40.0;

fn on_tick() {
    let left = (this.limit - time()).ceiling().to_int();
    set("left", left);
    if get("flies") == 0 {
        set("won", true);
        set("best", max(get("best"), left));
        change_scene("Ending", "", "blur", 1.2);
    } else if left <= 0 {
        set("lost", true);
        effect("grey", 1, 1);
        play_music("", 0.5);
        play_sound("defeat");
    }
}
