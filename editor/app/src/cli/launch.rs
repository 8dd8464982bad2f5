//! Opens the editor's window.

use super::Outcome;
use crate::app::App;
use crate::panels::PanelRegistry;
use crate::workspace::Startup;
use backlot_document::Error;
use backlot_player::Report;
use backlot_render::{Backend, GpuError};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const ICON: &[u8] = include_bytes!("../../../../assets/icon.png");

#[derive(Debug, thiserror::Error)]
enum WindowError {
    #[error("the graphics device was lost; the next start offers to restore any unsaved work")]
    LostDevice,
    #[error("Backlot met a fault of its own; the next start offers to restore any unsaved work")]
    Panicked,
    #[error("the editor's window could not be opened; it needs a desktop session ({})", cause_of(.0))]
    NotOpened(eframe::Error),
}

/// What comes before the last colon is a place in winit's source.
fn cause_of(error: &eframe::Error) -> String {
    error.to_string().rsplit(": ").next().unwrap_or_default().to_owned()
}

fn start_again() {
    let started = std::env::current_exe().and_then(|program| {
        std::process::Command::new(program)
            .args(std::env::args_os().skip(1))
            .spawn()
    });
    if let Err(error) = started {
        tracing::warn!("Backlot could not start again: {error}");
    }
}

pub(super) fn editor(project: Option<PathBuf>, backend: Option<Backend>, quits: bool) -> Outcome {
    // Most likely a mistyped command, which should not open a window.
    if let Some(missing) = project.as_ref().filter(|project| !project.exists()) {
        return Err(Error::new(
            missing.display(),
            "no such project; `backlot --help` lists the commands",
        )
        .into());
    }
    let viewport = egui::ViewportBuilder::default()
        .with_title("Backlot")
        .with_app_id("backlot")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([900.0, 480.0])
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default());
    let mut options = eframe::NativeOptions {
        viewport,
        dithering: false,
        ..Default::default()
    };
    let config = user_folder(dirs::config_dir());
    let data = data_folder();
    let backend = backend.unwrap_or_else(|| crate::preferences::Preferences::load(config.as_deref()).backend);
    if let egui_wgpu::WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.native_adapter_selector = Some(Arc::new(move |adapters, surface| {
            backend
                .best_adapter(adapters, surface)
                .map_err(|error| error.to_string())
        }));
    }
    let lost_device = Arc::new(AtomicBool::new(false));
    let began = std::time::Instant::now();
    let startup = Startup {
        open_file: None,
        program: std::env::current_exe().ok(),
        project,
        config,
        data,
        lost_device: lost_device.clone(),
        system_dialogs: true,
        player: None,
        backend,
        drafts: true,
        seed: None,
        quits,
        panels: PanelRegistry::default(),
    };
    let create: eframe::AppCreator = Box::new(|context| {
        // Asked for at creation, this is lost on X11 while the window is still hidden.
        context
            .egui_ctx
            .send_viewport_cmd(egui::ViewportCommand::Maximized(true));
        Ok(Box::new(App::new(context, startup)?))
    });
    let ran = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        eframe::run_native("Backlot", options, create)
    }));
    if lost_device.load(Ordering::Relaxed) {
        // One that is lost at once would be lost again.
        if began.elapsed().as_secs() > 10 {
            start_again();
        }
        return Err(WindowError::LostDevice.into());
    }
    match ran.map_err(|_| WindowError::Panicked)? {
        Ok(()) => Ok(Report {
            json: serde_json::json!({}),
            text: String::new(),
        }),
        Err(eframe::Error::Wgpu(error)) => Err(GpuError::NoDriver(error.to_string()).into()),
        Err(error) => Err(WindowError::NotOpened(error).into()),
    }
}

/// Backlot's folder within one of the system's, unless the user has named another.
fn user_folder(system: Option<PathBuf>) -> Option<PathBuf> {
    std::env::var_os("BACKLOT_CONFIG")
        .map(PathBuf::from)
        .or(system.map(|folder| folder.join("backlot")))
}

/// Where journals, backups and what is known of each project's sources are kept.
pub(super) fn data_folder() -> Option<PathBuf> {
    user_folder(dirs::data_local_dir())
}
