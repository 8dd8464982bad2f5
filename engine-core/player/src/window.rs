//! The game's window and main loop.

use crate::{Mixer, Pads, PlayError};
use backlot_render::{Backend, Gpu, GpuError, Renderer};
use backlot_sim::{Frame, Runner, World};
use glam::{UVec2, uvec2};
use std::cell::LazyCell;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window, WindowId};

/// Keeps a display without vertical sync, or a covered window, from drawing without pause.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

/// `attend` is called after each frame's steps.
pub(crate) fn run(runner: &mut Runner, backend: Backend, attend: &mut dyn FnMut(&mut Runner)) -> Result<(), PlayError> {
    let events = EventLoop::new().map_err(|error| PlayError::Window(error.to_string()))?;
    let (picture, pads) = (runner.game().picture(), Pads::default());
    let mut player = Player {
        runner,
        picture,
        pads,
        attend,
        mixer: LazyCell::new(Mixer::default),
        wants_mouse: false,
        holds_mouse: false,
        backend,
        screen: None,
        last_frame: Instant::now(),
        failure: None,
    };
    events.run_app(&mut player).map_err(|error| PlayError::Window(error.to_string()))?;
    player.failure.map_or(Ok(()), Err)
}

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    renderer: Renderer,
}

impl Screen {
    fn open(events: &ActiveEventLoop, title: &str, size: UVec2, backend: Backend) -> Result<Self, PlayError> {
        let attributes =
            Window::default_attributes().with_title(title).with_inner_size(LogicalSize::new(size.x, size.y));
        let window = Arc::new(events.create_window(attributes).map_err(|error| PlayError::Window(error.to_string()))?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone()).map_err(|error| GpuError::NoDriver(error.to_string()))?;
        let gpu = pollster::block_on(Gpu::request(&instance, Some(&surface), backend))?;
        backend.fallback_notice(&gpu.adapter).into_iter().for_each(|notice| eprintln!("warning: {notice}"));

        let unsupported = || GpuError::NoDriver("the driver cannot draw to this window".into());
        let mut config = surface.get_default_config(&gpu.adapter, size.x, size.y).ok_or_else(unsupported)?;
        let plain = config.format.remove_srgb_suffix();
        if surface.get_capabilities(&gpu.adapter).formats.contains(&plain) {
            config.format = plain;
        } else {
            config.view_formats.push(plain);
        }
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let renderer = Renderer::new(&gpu.device, &gpu.queue, plain);
        let mut screen = Self { window, surface, config, gpu, renderer };
        screen.fit();
        Ok(screen)
    }

    fn fit(&mut self) {
        let (size, largest) = (self.window.inner_size(), self.renderer.largest_side());
        (self.config.width, self.config.height) = (size.width.clamp(1, largest), size.height.clamp(1, largest));
        self.surface.configure(&self.gpu.device, &self.config);
    }

    /// Hides the pointer and keeps it in the window, or lets it go.
    fn hold_mouse(&self, hold: bool) {
        // Each platform has only one of the two ways to hold it.
        let modes: &[_] =
            if hold { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
        _ = modes.iter().any(|mode| self.window.set_cursor_grab(*mode).is_ok());
        self.window.set_cursor_visible(!hold);
    }

    fn draw(&mut self, frame: &Frame) {
        use wgpu::CurrentSurfaceTexture as Current;
        match self.surface.get_current_texture() {
            Current::Success(target) | Current::Suboptimal(target) => {
                let format = Some(self.config.format.remove_srgb_suffix());
                let view = target.texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
                self.renderer.draw(frame, &view);
                self.window.pre_present_notify();
                self.gpu.queue.present(target);
            }
            Current::Outdated | Current::Lost => self.fit(),
            Current::Timeout | Current::Occluded | Current::Validation => {}
        }
    }
}

struct Player<'a> {
    runner: &'a mut Runner,
    picture: World,
    pads: Pads,
    attend: &'a mut dyn FnMut(&mut Runner),
    /// The sound device is opened for the first sound.
    mixer: LazyCell<Mixer>,
    /// Whether the game wanted the mouse in the last frame.
    wants_mouse: bool,
    holds_mouse: bool,
    backend: Backend,
    screen: Option<Screen>,
    last_frame: Instant,
    failure: Option<PlayError>,
}

impl ApplicationHandler for Player<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let settings = self.runner.game().world().assets().settings();
        match Screen::open(events, &settings.name, settings.window(), self.backend) {
            Ok(screen) => (self.screen, self.last_frame) = (Some(screen), Instant::now()),
            Err(error) => {
                self.failure = Some(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => screen.fit(),
            WindowEvent::Focused(focused) => {
                self.runner.controls.release_all();
                self.holds_mouse = focused && self.runner.game().wants_mouse();
                screen.hold_mouse(self.holds_mouse);
            }
            WindowEvent::CursorMoved { position, .. } => {
                let size = uvec2(screen.config.width, screen.config.height);
                let at =
                    if self.holds_mouse { size.as_vec2() / 2.0 } else { glam::dvec2(position.x, position.y).as_vec2() };
                self.runner.controls.point(Some((at, size)));
            }
            WindowEvent::CursorLeft { .. } => self.runner.controls.point(None),
            WindowEvent::KeyboardInput { event, .. } => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    // winit's variants are spelled as the W3C's codes are.
                    self.runner.controls.set(&format!("{code:?}"), event.state.is_pressed());
                    if code == KeyCode::Escape && std::mem::take(&mut self.holds_mouse) {
                        screen.hold_mouse(false);
                    }
                }
            }
            WindowEvent::MouseInput { state, .. }
                if state.is_pressed() && !self.holds_mouse && self.runner.game().wants_mouse() =>
            {
                self.holds_mouse = true;
                screen.hold_mouse(true);
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.runner.controls.set(&format!("Mouse{button:?}"), state.is_pressed())
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, up), .. } => {
                self.runner.controls.turn_wheel(up)
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                self.runner.controls.turn_wheel(by.y as f32)
            }
            WindowEvent::RedrawRequested => {
                let last = std::mem::replace(&mut self.last_frame, Instant::now());
                self.pads.poll(&mut self.runner.controls);
                self.runner.advance((self.last_frame - last).as_secs_f32());
                (self.attend)(self.runner);
                let (game, blend) = (self.runner.game(), self.runner.blend());
                let sounds = game.sounds();
                if !sounds.is_empty() || LazyCell::get(&self.mixer).is_some() {
                    self.mixer.follow(&sounds);
                }
                if std::mem::replace(&mut self.wants_mouse, game.wants_mouse()) != self.wants_mouse {
                    self.holds_mouse = self.wants_mouse && screen.window.has_focus();
                    screen.hold_mouse(self.holds_mouse);
                }
                game.show(&mut self.picture, blend, true);
                screen.draw(&game.frame(&self.picture, uvec2(screen.config.width, screen.config.height), blend));
                if self.runner.has_stopped() {
                    events.exit();
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && (self.holds_mouse || !self.runner.game().wants_mouse())
        {
            self.runner.controls.move_mouse(glam::DVec2::from(delta).as_vec2());
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let due = self.last_frame + SHORTEST_FRAME;
        match &self.screen {
            Some(screen) if Instant::now() >= due => {
                screen.window.request_redraw();
                events.set_control_flow(ControlFlow::Wait);
            }
            _ => events.set_control_flow(ControlFlow::WaitUntil(due)),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display connection is still open.
        self.screen = None;
    }
}
