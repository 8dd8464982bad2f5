//! `backlot render`.

use super::{Outcome, open};
use backlot_document::components::Traits;
use backlot_document::{Bounds, Document, Error, Fit, read_file, write_atomically};
use backlot_player::Report;
use backlot_render::{Backend, Gpu, Renderer};
use backlot_sim::{Game, Replay, Runner};
use backlot_world::{View, World, animation, frame};
use glam::{UVec2, uvec2};
use serde_json::json;
use std::io::Cursor;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Options {
    project: PathBuf,
    #[arg(long, value_name = "PNG")]
    out: PathBuf,
    /// [default: the start scene]
    #[arg(long)]
    scene: Option<String>,
    /// [default: the game's window size]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<UVec2>,
    /// The camera entity to look through [default: the game's camera, or the whole scene]
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    #[command(flatten)]
    posing: super::posing::Posing,
    /// Play this input file first, and draw the game as it then is
    #[arg(long, value_name = "FILE", conflicts_with = "clip")]
    input: Option<PathBuf>,
    /// Play so many steps first [default: the length of --input]
    #[arg(long, value_name = "N", conflicts_with = "clip")]
    ticks: Option<u64>,
    /// The graphics API to draw with: auto, vulkan, gl, metal, dx12 or software
    #[arg(long, value_name = "NAME", default_value = "auto")]
    backend: Backend,
    /// Draw as on this device, by default at the size of its screen [default: the one that the game is made for]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Draw the visible tile layers alone, whole, at scale 1, on a transparent background
    #[arg(long, conflicts_with_all = ["size", "camera", "profile"])]
    tiles_only: bool,
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(w, h)| Some(uvec2(w.trim().parse().ok()?, h.trim().parse().ok()?)));
    size.filter(|size| size.min_element() > 0)
        .ok_or("give a width and a height, such as 1280x720")
}

/// The game as it is to be drawn.
fn game_of(document: &Document, options: &Options) -> Result<Game, Box<dyn std::error::Error>> {
    let replay = match &options.input {
        Some(file) => Replay::parse(file.display(), &read_file(file)?, document)?,
        None => Replay::default(),
    };
    let mut world = World::named(document, options.scene.as_deref().or(replay.scene()))?;
    if options.posing.apply(&mut world)? {
        animation::freeze(&mut world);
    }
    let ticks = options.ticks.unwrap_or(replay.ticks());
    let mut runner = Runner::new(Game::new(world).in_project(document), replay);
    for _ in 0..ticks {
        runner.step();
        let errors = runner.take_notes().into_iter().filter(|note| note.is_error);
        super::warn(&errors.map(|note| note.to_string()).collect::<Vec<_>>());
    }
    Ok(runner.game().clone())
}

pub(super) fn render(options: &Options) -> Outcome {
    let document = open(&options.project)?;
    let mut game = game_of(&document, options)?;
    if let Some(name) = &options.camera {
        let camera = game
            .world()
            .scene()
            .descendants(None)
            .find(|entity| entity.name == *name && entity.has_trait(Traits::CAMERA));
        let missing = || Error::new(game.world().path(), format!("the scene has no camera named \"{name}\""));
        game.look_through(camera.ok_or_else(missing)?.id);
    }
    let profile = document.settings().profile(options.profile.as_deref())?;
    let device = if options.tiles_only { None } else { profile };
    let fit = device
        .as_ref()
        .map(|profile| Fit::new(&document, profile))
        .unwrap_or_default()
        .or_stop()?;
    let mut runner = Runner::new(game, Default::default());
    runner.by_touch = device.as_ref().is_some_and(|profile| profile.touch);
    let game = runner.game();
    let picture = runner.game().picture();
    let frame = if options.tiles_only {
        let bounds = game.world().tile_bounds().unwrap_or(Bounds::UNIT);
        let bounds = Bounds {
            min: bounds.min.floor(),
            max: bounds.max.ceil(),
        };
        frame::tiles_frame(
            game.world(),
            View {
                centre: bounds.centre(),
                zoom: 1.0,
                size: bounds.size().as_uvec2().max(UVec2::ONE),
            },
        )
    } else {
        let size = options
            .size
            .or(device.map(|profile| profile.safe_screen()))
            .unwrap_or(document.settings().window());
        runner
            .frame(&picture, fit.quality.picture(size), 1.0)
            .on_device(&fit.quality, size)
    };
    quieten_wayland();
    let gpu = Gpu::headless(options.backend)?;
    let warnings: Vec<_> = fit
        .losses
        .iter()
        .map(ToString::to_string)
        .chain(options.backend.fallback_notice(&gpu.adapter))
        .collect();
    super::warn(&warnings);
    let (picture, stats) = Renderer::new(&gpu.device, &gpu.queue, Renderer::FORMAT).capture(&frame)?;
    let mut png = Cursor::new(Vec::new());
    picture
        .write_to(&mut png, image::ImageFormat::Png)
        .map_err(|error| Error::new(options.out.display(), error))?;
    write_atomically(&options.out, png.get_ref())?;
    Ok(Report {
        text: format!(
            "Drew {} ({}×{})",
            options.out.display(),
            picture.width(),
            picture.height()
        ),
        json: json!({
            "path": options.out.to_string_lossy(),
            "size": [picture.width(), picture.height()],
            "triangles_drawn": stats.triangles,
            "draw_calls": stats.draw_calls,
            "graphics": Backend::describe(&gpu.adapter),
            "warnings": warnings,
        }),
    })
}

/// Mesa looks for a Wayland display even when nothing is shown, and prints an error if this variable is not set.
#[allow(unsafe_code)]
fn quieten_wayland() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: this command has no other thread at this point that could be reading the environment.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}
