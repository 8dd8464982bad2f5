// A fly faces the way that its path takes it, and counts itself.

let _last_x = 0.0;

fn on_start() {
    set("flies", get("flies") + 1);
    this.Sound.pitch = random(0.8, 1.4);
}

fn on_tick() {
    this.Sprite.flip_x = this.position.x < this._last_x;
    this._last_x = this.position.x;
}
