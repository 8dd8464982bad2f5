//! The same scene as a project of Godot 3.

use glam::Vec2;
use std::fmt::Write;
use std::path::Path;

/// With the usual queue of messages, most of 100,000 sprites would never be drawn.
const PROJECT: &str = r#"config_version=4
[application]
run/main_scene="res://crowd.tscn"
[display]
window/size/width=1280
window/size/height=720
window/vsync/use_vsync=false
[memory]
limits/message_queue/max_size_kb=65536
[rendering]
quality/driver/driver_name="GLES2"
"#;

/// Prints the median time of twenty frames, after five to warm up.
const TIMER: &str = "extends Node2D
var times = []
var last = 0
func _process(_seconds):
\tvar now = OS.get_ticks_usec()
\ttimes.append(now - last)
\tlast = now
\tif times.size() == 25:
\t\ttimes = times.slice(5, 24)
\t\ttimes.sort()
\t\tprint('frame ', times[10] / 1000.0)
\t\tget_tree().quit()
";

pub fn write_scene(folder: &Path, places: &[Vec2]) {
    let mut scene = String::from(
        "[gd_scene load_steps=3 format=2]\n[ext_resource path=\"res://dot.png\" type=\"Texture\" id=1]\n\
         [ext_resource path=\"res://timer.gd\" type=\"Script\" id=2]\n[node name=\"Crowd\" type=\"Node2D\"]\nscript = ExtResource( 2 )\n",
    );
    for (index, Vec2 { x, y }) in places.iter().enumerate() {
        // In groups, as so many would be in a real project.
        let group = index / 100;
        let index = index % 100;
        if index == 0 {
            writeln!(scene, "[node name=\"Group{group}\" type=\"Node2D\" parent=\".\"]").unwrap();
        }
        let node = format!("[node name=\"Dot{index}\" type=\"Sprite\" parent=\"Group{group}\"]");
        writeln!(
            scene,
            "{node}\nposition = Vector2( {x}, {y} )\ntexture = ExtResource( 1 )"
        )
        .unwrap();
    }
    std::fs::write(folder.join("crowd.tscn"), scene).unwrap();
}

/// Its scene is empty.
pub fn write(folder: &Path, picture: &[u8]) {
    // Without filtering, as Backlot draws.
    let import = "[remap]\nimporter=\"texture\"\n[params]\nflags/filter=false\n";
    std::fs::create_dir_all(folder).unwrap();
    for (name, bytes) in [
        ("project.godot", PROJECT),
        ("timer.gd", TIMER),
        ("dot.png.import", import),
    ] {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    std::fs::write(folder.join("dot.png"), picture).unwrap();
    write_scene(folder, &[]);
}
