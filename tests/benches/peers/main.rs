//! Measures starting and drawing beside Godot 3 and bare wgpu, and how soon Play answers. It needs a display.
//! docs/performance.md has the method and the figures.
#![allow(dead_code, reason = "it shares the tests' helpers, and needs only some")]

mod bare;
mod godot;
#[path = "../measure.rs"]
mod measure;
#[path = "../../suite/support/mod.rs"]
mod support;

use backlot_document::components::{Camera, Sprite, Transform};
use backlot_document::{Asset, Document, Entity, IdSource, Image, Patch, Scene, Store};
use backlot_model::Template;
use backlot_render::{Gpu, Renderer};
use backlot_sim::Game;
use backlot_world::World;
use eframe::wgpu;
use egui::{Event, Key};
use glam::{Vec2, uvec2, vec2};
use measure::*;
use std::path::Path;
use std::process::Command;
use support::driver::Driver;
use support::*;

/// So many half-transparent sprites of 16 px, all in view, as a project of each editor.
struct Crowd {
    folder: tempfile::TempDir,
    document: Document,
    picture: image::RgbaImage,
    places: Vec<Vec2>,
}

impl Crowd {
    fn new(count: usize) -> Self {
        let picture = image::RgbaImage::from_fn(16, 16, |x, y| image::Rgba([x as u8 * 16, y as u8 * 16, 200, 160]));
        let mut png = std::io::Cursor::new(Vec::new());
        let mut rng = fastrand::Rng::with_seed(1);
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        let places = Vec::from_iter((0..count).map(|_| vec2(rng.u32(8..1272) as f32, rng.u32(8..712) as f32)));
        let mut document = Document::new("Crowd");
        let mut scene = Scene::new("Crowd");
        let mut ids = IdSource::seeded(1);
        let camera = Camera {
            height: 720.0,
            ..Camera::default()
        };
        scene.push(
            None,
            Entity::new(ids.fresh(), "Camera")
                .with(Transform::at(vec2(640.0, 360.0)))
                .with(camera),
        );
        for (index, place) in places.iter().enumerate() {
            let sprite = Sprite {
                image: Some(path("images/dot.png")),
                ..Sprite::default()
            };
            scene.push(
                None,
                Entity::new(ids.fresh(), format!("Dot{index}"))
                    .with(Transform::at(*place))
                    .with(sprite),
            );
        }
        document.apply(&mut Patch::put_asset(
            &path("images/dot.png"),
            Asset::Image(Image::new(png.get_ref().clone(), Default::default())),
        ));
        document.apply(&mut Patch::put_asset(
            &path("scenes/crowd.scene.json"),
            Asset::Scene(scene.into()),
        ));
        let crowd = Self {
            folder: tempfile::tempdir().unwrap(),
            document,
            picture,
            places,
        };
        Store::create(&crowd.folder.path().join("ours"), &crowd.document).unwrap();
        godot::write(&crowd.folder.path().join("theirs"), png.get_ref());
        // Its editor imports the picture in the first seconds that it runs.
        let mut importing = crowd
            .godot("godot3")
            .arg("--editor")
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while crowd
            .folder
            .path()
            .join("theirs/.import")
            .read_dir()
            .map_or(0, Iterator::count)
            < 2
        {
            assert!(importing.try_wait().unwrap().is_none(), "Godot has imported nothing");
            std::thread::sleep(std::time::Duration::from_millis(500));
        }
        // It then writes its caches, without which its next start crashes.
        std::thread::sleep(std::time::Duration::from_secs(6));
        _ = (importing.kill(), importing.wait());
        godot::write_scene(&crowd.folder.path().join("theirs"), &crowd.places);
        crowd
    }

    /// With its preferences out of the way of the user's own.
    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, self.folder.path())));
        command
    }

    fn godot(&self, program: &str) -> Command {
        let mut command = self.command(program);
        command
            .args(["--audio-driver", "Dummy", "--path"])
            .arg(self.folder.path().join("theirs"));
        command
    }

    fn start(&self) {
        let count = self.places.len();
        let here = self.folder.path();
        let time = |command: &Command| time_and_memory(command, || {});
        let ours = time(self.command(program("backlot")).arg(here.join("ours")).arg("--quit"));
        let theirs = time(self.godot("godot3").args(["--editor", "--quit", "res://crowd.tscn"]));
        println!(
            "Start the editor, draw {count} sprites and quit: {}",
            beside(ours, "Godot", theirs)
        );
        let game = backlot(here, &["export", "ours", "--out", "game"]).json["path"]
            .as_str()
            .unwrap()
            .to_owned();
        let ours = time(self.command(game).args(["--ticks", "0"]));
        println!(
            "The same as a game: {}",
            beside(ours, "Godot", time(self.godot("godot3-runner").arg("--quit")))
        );
    }

    fn draw(&self) {
        let gpu = Gpu::headless(Default::default()).unwrap();
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Renderer::FORMAT);
        let game = Game::new(World::named(&self.document, None).unwrap());
        let size = uvec2(1280, 720);
        let mut picture = game.picture();
        let bare = bare::drawer(&gpu, &self.picture, &self.places);
        let target = renderer.create_target(size).create_view(&Default::default());
        let millis = |draw: &mut dyn FnMut()| {
            1e3 * seconds(|| {
                draw();
                gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            })
        };
        let mut gathering = Vec::new();
        let mut sending = Vec::new();
        let mut ours = || {
            let start = std::time::Instant::now();
            game.show(&mut picture, 1.0, true);
            let frame = game.frame(&picture, size, 1.0);
            gathering.push(start.elapsed().as_secs_f64() * 1e3);
            let triangles = 2 * self.places.len() as u64;
            sending.push(1e3 * seconds(|| assert_eq!(renderer.draw(&frame, &target).triangles, triangles)));
        };
        let (ours, bare) = (0..25)
            .map(|_| (millis(&mut ours), millis(&mut || bare(&target))))
            .unzip();
        let said = String::from_utf8(self.godot("godot3-runner").output().unwrap().stdout).unwrap();
        let theirs: f64 = said
            .lines()
            .find_map(|line| line.strip_prefix("frame ")?.parse().ok())
            .expect("Godot timed no frames");
        let [ours, bare] = [ours, bare].map(median);
        println!(
            "A frame of {} sprites: {ours:.0} ms; Godot {theirs:.0} ms; bare wgpu {bare:.0} ms, of which that is {:.2}×",
            self.places.len(),
            ours / bare
        );
        let [gathering, sending] = [gathering, sending].map(median);
        let drawing = ours - gathering - sending;
        println!(
            "… of that: {gathering:.1} ms to gather the sprites, {sending:.1} ms to make and send quads, {drawing:.0} ms to draw"
        );
    }
}

fn pressing_play() {
    let times = Template::ALL
        .iter()
        .filter(|template| !template.name().starts_with("empty"))
        .map(|template| {
            let mut app = Driver::start(None);
            app.click(template.title());
            let key = |pressed| Event::Key {
                key: Key::F5,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Default::default(),
            };
            let took: f64 = frames(&mut app, [key(true), key(false)]).iter().sum();
            assert!(app.editor().is_running());
            format!("{} {took:.0} ms", template.name())
        });
    println!(
        "From F5 to the first played frame: {}",
        Vec::from_iter(times).join(", ")
    );
}

fn main() {
    let crowds = [1000, 10_000, 100_000].map(|count| std::cell::LazyCell::new(move || Crowd::new(count)));
    for crowd in crowds[..2].iter() {
        crowd.start();
    }
    for crowd in crowds[1..].iter() {
        crowd.draw();
    }
    pressing_play();
}
