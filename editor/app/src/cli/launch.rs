//! Opens the editor's window.

use super::Outcome;
use crate::{App, Startup};
use backlot_document::Error;
use backlot_player::Report;
use backlot_render::{Backend, GpuError};
use std::path::PathBuf;

const ICON: &[u8] = include_bytes!("../../../../assets/icon.png");

pub(super) fn editor(project: Option<PathBuf>, backend: Option<Backend>) -> Outcome {
    // Most likely a mistyped command, which should not open a window.
    if let Some(missing) = project.as_ref().filter(|project| !project.exists()) {
        return Err(Error::new(missing.display(), "no such project; `backlot --help` lists the commands").into());
    }
    let viewport = egui::ViewportBuilder::default()
        .with_title("Backlot")
        .with_app_id("backlot")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([900.0, 560.0])
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default());
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let config =
        std::env::var_os("BACKLOT_CONFIG").map(PathBuf::from).or(dirs::config_dir().map(|all| all.join("backlot")));
    let backend = backend.unwrap_or_else(|| crate::preferences::Preferences::load(config.as_deref()).backend);
    if let egui_wgpu::WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.native_adapter_selector =
            Some(std::sync::Arc::new(move |adapters, surface| backend.choose(adapters, surface)));
    }
    let startup = Startup { project, config, system_dialogs: true, player: None, backend, drafts: true };
    let create: eframe::AppCreator = Box::new(|context| {
        // Asked for at creation, this is lost on X11 while the window is still hidden.
        context.egui_ctx.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
        Ok(Box::new(App::new(context, startup)?))
    });
    match eframe::run_native("Backlot", options, create) {
        Ok(()) => Ok(Report { json: serde_json::json!({}), text: String::new() }),
        Err(eframe::Error::Wgpu(error)) => Err(GpuError::NoDriver(error.to_string()).into()),
        Err(error) => {
            {
                // What comes before the last colon is a place in winit's source.
                let cause = error.to_string().rsplit(": ").next().unwrap_or_default().to_owned();
                Err(format!("the editor's window could not be opened; it needs a desktop session ({cause})").into())
            }
        }
    }
}
