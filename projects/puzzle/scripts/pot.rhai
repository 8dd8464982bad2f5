// A pot blooms while it stands on a tile that is named "sun".

const SEEDLING = 0;  // The frames of its picture.
const BLOOM = 1;

fn on_tick() {
    let sunny = this.is_on_tile("sun");
    if sunny && this.Sprite.frame == SEEDLING {
        play_sound("chime", 0.7);
        this.flash("#fff3b0", 0.2);
    }
    this.Sprite.frame = if sunny { BLOOM } else { SEEDLING };
}

// It has been pushed into the next cell.
fn on_stepped(pusher) {
    play_sound("squash", 0.4, random(0.7, 0.9));
}
