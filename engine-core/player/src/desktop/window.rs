//! The game's window and main loop.

use crate::canvas::Canvas;
use crate::session::Session;
use crate::{PlayError, tell};
use backlot_render::{Backend, Gpu, GpuError};
use glam::{dvec2, uvec2};
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{DeviceEvent, DeviceId, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen, Icon, Window, WindowId};

/// Keeps a display without vertical sync, or a covered window, from drawing without pause.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// The same while nobody plays.
const IDLE_FRAME: Duration = Duration::from_millis(100);

pub(super) fn run(session: &mut Session, backend: Backend) -> Result<(), PlayError> {
    let events = EventLoop::new().map_err(|error| PlayError::Window(error.to_string()))?;
    let (screen, wants_mouse, holds_mouse, is_full_screen, at, is_dragging, has_drawn, failure) = Default::default();
    let last_frame = Instant::now();
    let mut player = Player {
        session,
        backend,
        screen,
        wants_mouse,
        holds_mouse,
        is_full_screen,
        at,
        is_dragging,
        has_drawn,
        last_frame,
        failure,
    };
    events
        .run_app(&mut player)
        .map_err(|error| PlayError::Window(error.to_string()))?;
    player.failure.map_or(Ok(()), Err)
}

struct Player<'a> {
    session: &'a mut Session,
    backend: Backend,
    screen: Option<(Canvas, Arc<Window>)>,
    /// Whether the game wanted the mouse in the last frame.
    wants_mouse: bool,
    holds_mouse: bool,
    is_full_screen: bool,
    /// Where the mouse is, and under a profile with touch whether it is down as a finger.
    at: glam::Vec2,
    is_dragging: bool,
    has_drawn: bool,
    last_frame: Instant,
    failure: Option<PlayError>,
}

impl Player<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<(Canvas, Arc<Window>), PlayError> {
        let (settings, monitor) = (
            self.session.settings(),
            events.primary_monitor().or_else(|| events.available_monitors().next()),
        );
        let room = monitor
            .as_ref()
            .map(|monitor| uvec2(monitor.size().width, monitor.size().height))
            .filter(|size| size.min_element() > 0);
        let density = monitor.map_or(1.0, |monitor| monitor.scale_factor());
        let wanted = self
            .session
            .device
            .as_ref()
            .map_or(settings.window().as_dvec2() * density, |profile| {
                profile.safe_screen().as_dvec2()
            });
        let size: Size = match room.map_or(1.0, |room| (room.as_dvec2() / wanted).min_element()) {
            // The window's frame needs room too.
            share @ ..1.05 => PhysicalSize::new(wanted.x * share * 0.9, wanted.y * share * 0.9).into(),
            _ => LogicalSize::new(wanted.x / density, wanted.y / density).into(),
        };
        let icon = settings
            .icon
            .as_ref()
            .and_then(|path| self.session.document().image(path)?.icon());
        let icon = icon.and_then(|icon| Icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok());
        let attributes = Window::default_attributes()
            .with_title(&settings.name)
            .with_inner_size(size)
            .with_window_icon(icon);
        let window = Arc::new(
            events
                .create_window(attributes)
                .map_err(|error| PlayError::Window(error.to_string()))?,
        );
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance
            .create_surface(window.clone())
            .map_err(|error| GpuError::NoDriver(error.to_string()))?;
        let gpu = pollster::block_on(Gpu::request(&instance, Some(&surface), self.backend))?;
        self.backend
            .fallback_notice(&gpu.adapter)
            .into_iter()
            .for_each(|notice| tell(&format!("warning: {notice}")));
        let canvas = Canvas::new(surface, gpu)?;
        self.session.fit_to_real(canvas.renderer.largest_side(), room)?;
        Ok((canvas, window))
    }

    /// Hides the pointer and keeps it in the window, or lets it go.
    fn hold_mouse(&mut self, hold: bool) {
        let Some((_, window)) = &self.screen else { return };
        // Each platform has only one of the two ways to hold it.
        let modes: &[_] = if hold {
            &[CursorGrabMode::Locked, CursorGrabMode::Confined]
        } else {
            &[CursorGrabMode::None]
        };
        _ = modes.iter().any(|mode| window.set_cursor_grab(*mode).is_ok());
        window.set_cursor_visible(!hold);
        self.holds_mouse = hold;
    }

    fn advance(&mut self) {
        let last = std::mem::replace(&mut self.last_frame, Instant::now());
        self.session.advance((self.last_frame - last).as_secs_f32(), true);
    }

    fn draw(&mut self) {
        self.advance();
        let (Some((canvas, window)), session) = (&mut self.screen, &mut *self.session) else {
            return;
        };
        if std::mem::replace(&mut self.is_full_screen, session.is_full_screen()) != self.is_full_screen {
            window.set_fullscreen(self.is_full_screen.then_some(Fullscreen::Borderless(None)));
        }
        session.size = canvas.fit(
            uvec2(window.inner_size().width, window.inner_size().height),
            session.has_vsync(),
        );
        canvas.draw(&session.frame(), || window.pre_present_notify());
        if std::mem::replace(&mut self.wants_mouse, session.wants_mouse()) != self.wants_mouse {
            let hold = self.wants_mouse && window.has_focus();
            self.hold_mouse(hold);
        }
    }
}

impl ApplicationHandler for Player<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.open(events) {
            Ok(screen) => (self.screen, self.last_frame) = (Some(screen), Instant::now()),
            Err(error) => {
                self.failure = Some(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let session = &mut *self.session;
        let is_finger = session.device.as_ref().is_some_and(|profile| profile.touch);
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Focused(focused) => {
                session.focus(focused);
                self.hold_mouse(focused && self.wants_mouse);
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.at = if self.holds_mouse {
                    session.size.as_vec2() / 2.0
                } else {
                    dvec2(position.x, position.y).as_vec2()
                };
                if self.is_dragging {
                    session.touch(0, Some(self.at))
                } else {
                    session.point(Some(self.at))
                }
            }
            WindowEvent::CursorLeft { .. } => session.point(None),
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } => {
                event
                    .text
                    .iter()
                    .filter(|_| event.state.is_pressed())
                    .for_each(|text| session.type_in(text));
                if let (PhysicalKey::Code(code), false) = (event.physical_key, event.repeat) {
                    // winit's variants are spelled as the W3C's codes are.
                    session.set(&format!("{code:?}"), event.state.is_pressed());
                    (code == KeyCode::Escape && event.state.is_pressed()).then(|| self.hold_mouse(false));
                }
            }
            WindowEvent::MouseInput {
                state,
                button: MouseButton::Left,
                ..
            } if is_finger => {
                self.is_dragging = state.is_pressed();
                session.touch(0, self.is_dragging.then_some(self.at));
            }
            WindowEvent::MouseInput { state, .. } if state.is_pressed() && !self.holds_mouse && self.wants_mouse => {
                self.hold_mouse(true)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                session.set(&format!("Mouse{button:?}"), state.is_pressed())
            }
            WindowEvent::MouseWheel {
                delta: MouseScrollDelta::LineDelta(_, up),
                ..
            } => session.runner.controls.turn_wheel(up),
            WindowEvent::MouseWheel {
                delta: MouseScrollDelta::PixelDelta(by),
                ..
            } => session.runner.controls.turn_wheel(by.y as f32),
            WindowEvent::Touch(Touch {
                id, phase, location, ..
            }) => {
                let is_down = matches!(phase, TouchPhase::Started | TouchPhase::Moved);
                session.touch(id, is_down.then(|| dvec2(location.x, location.y).as_vec2()));
            }
            WindowEvent::RedrawRequested => {
                self.draw();
                self.has_drawn = true;
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && (self.holds_mouse || !self.session.runner.game().wants_mouse())
        {
            self.session
                .runner
                .controls
                .move_mouse(glam::DVec2::from(delta).as_vec2());
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        // A window that is out of sight may be given no frames, and the other players must not wait for it.
        if self.session.is_online() && self.last_frame.elapsed() > IDLE_FRAME {
            self.advance();
        }
        if self.session.has_quit || (self.has_drawn && self.session.runner.has_stopped()) {
            return events.exit();
        }
        let due = self.last_frame
            + if self.session.is_unfocused {
                IDLE_FRAME
            } else {
                SHORTEST_FRAME
            };
        match &self.screen {
            Some((_, window)) if Instant::now() >= due => {
                window.request_redraw();
                events.set_control_flow(if self.session.is_online() {
                    ControlFlow::wait_duration(IDLE_FRAME)
                } else {
                    ControlFlow::Wait
                });
            }
            _ => events.set_control_flow(ControlFlow::WaitUntil(due)),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display connection is still open.
        self.screen = None;
    }
}
