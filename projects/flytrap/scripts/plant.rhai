// Lunges at where the player clicks. It moves only the Aim, and the stem follows that by inverse kinematics.

/// What the stem reaches for.
let aim = entity();
/// Where the jaws close.
let mouth = entity();
/// Pixels a second.
let lunge_speed = 900.0;
/// How near to the mouth a fly is caught, in pixels.
let bite = 16.0;

let _goal = ();
let _rest = vec(0, 0);
let _shut = 0.0;

fn on_start() {
    this._rest = this.aim.position;
}

fn on_pressed(action) {
    if action == "fire" && this._shut <= 0.0 {
        this._goal = pointer();
    }
}

fn on_tick(seconds) {
    this._shut -= seconds;
    if this._goal != () {
        this.aim.position = this.aim.position.towards(this._goal, this.lunge_speed * seconds);
        // The stem is posed at the start of a step, so the mouth gets there one step after the Aim.
        if this.aim.position == this._goal {
            this._goal = ();
            this._shut = 0.3;
            this.after(0, "snap");
        }
    } else if this._shut <= 0.0 {
        let sway = vec(sin(time() * 1.3) * 16.0, sin(time() * 2.1) * 5.0);
        this.aim.position = lerp(this.aim.position, this._rest + sway, 5.0 * seconds);
    }
}

fn on_timer(name) {
    this.mouth.play_clip("Snap");
    this.mouth.play_sound("snap");
    for fly in all_with("Fly script") {
        if fly.position.distance(this.mouth.position) < this.bite {
            fly.burst(16);
            fly.destroy();
            play_sound("squash", 0.8, random(0.9, 1.3));
            effect("shake", 0.2, 0.2);
            set("flies", get("flies") - 1);
        }
    }
}
