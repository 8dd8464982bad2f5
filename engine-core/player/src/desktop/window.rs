//! The game's window and main loop.

use crate::canvas::Canvas;
use crate::error::PlayError;
use crate::session::Session;
use backlot_document::components::CursorShape;
use backlot_render::{Backend, Gpu, GpuError};
use glam::{UVec2, Vec2, dvec2, uvec2};
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event::{
    DeviceEvent, DeviceId, Ime, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent,
};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, CursorIcon, Fullscreen, Icon, Window, WindowId};

/// Keeps a display without vertical sync, or a covered window, from drawing without pause.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// The same while nobody plays.
const IDLE_FRAME: Duration = Duration::from_millis(100);

pub(super) fn run(session: &mut Session, backend: Backend) -> Result<(), PlayError> {
    let events = EventLoop::new().map_err(no_window)?;
    let mut player = Player {
        session,
        backend,
        screen: None,
        wants_mouse: false,
        holds_mouse: false,
        cursor: CursorShape::Arrow,
        is_full_screen: false,
        is_typing: false,
        mouse_position: Vec2::ZERO,
        is_dragging: false,
        has_drawn: false,
        last_frame: Instant::now(),
        failure: None,
    };
    events.run_app(&mut player).map_err(no_window)?;
    player.failure.map_or(Ok(()), Err)
}

fn no_window(error: impl std::error::Error) -> PlayError {
    PlayError::Window(error.to_string())
}

/// As large as the game wants it, or as fits the `room` that the monitor has.
fn window_size(session: &Session, room: Option<UVec2>, density: f64) -> Size {
    let wanted = match session.device() {
        Some(profile) => profile.safe_screen().as_dvec2(),
        None => session.settings().window().as_dvec2() * density,
    };
    let share = room.map_or(1.0, |room| (room.as_dvec2() / wanted).min_element());
    if share < 1.05 {
        // The window's frame needs room too.
        PhysicalSize::new(wanted.x * share * 0.9, wanted.y * share * 0.9).into()
    } else {
        LogicalSize::new(wanted.x / density, wanted.y / density).into()
    }
}

fn window_icon(session: &Session) -> Option<Icon> {
    let pixels = session.document().image(session.settings().icon.as_ref()?)?.icon()?;
    Icon::from_rgba(pixels.to_vec(), pixels.width(), pixels.height()).ok()
}

fn icon_of(cursor: CursorShape) -> CursorIcon {
    match cursor {
        CursorShape::Hand => CursorIcon::Pointer,
        CursorShape::Crosshair => CursorIcon::Crosshair,
        CursorShape::Grab => CursorIcon::Grab,
        CursorShape::Grabbing => CursorIcon::Grabbing,
        CursorShape::Text => CursorIcon::Text,
        CursorShape::Forbidden => CursorIcon::NotAllowed,
        CursorShape::Arrow | CursorShape::Image | CursorShape::Hidden => CursorIcon::Default,
    }
}

struct Screen {
    canvas: Canvas,
    window: Arc<Window>,
}

struct Player<'a> {
    session: &'a mut Session,
    backend: Backend,
    screen: Option<Screen>,
    /// Whether the game wanted the mouse in the last frame.
    wants_mouse: bool,
    holds_mouse: bool,
    cursor: CursorShape,
    is_full_screen: bool,
    /// Whether the system's input method is on, for a text field.
    is_typing: bool,
    mouse_position: Vec2,
    /// Under a profile with touch, whether the mouse is down as a finger.
    is_dragging: bool,
    has_drawn: bool,
    last_frame: Instant,
    failure: Option<PlayError>,
}

impl Player<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<Screen, PlayError> {
        let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
        let room = monitor
            .as_ref()
            .map(|monitor| uvec2(monitor.size().width, monitor.size().height))
            .filter(|size| size.min_element() > 0);
        let density = monitor.map_or(1.0, |monitor| monitor.scale_factor());
        let attributes = Window::default_attributes()
            .with_title(&self.session.settings().name)
            .with_inner_size(window_size(self.session, room, density))
            .with_window_icon(window_icon(self.session));
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance
            .create_surface(window.clone())
            .map_err(|error| GpuError::NoDriver(error.to_string()))?;
        let gpu = pollster::block_on(Gpu::request(&instance, Some(&surface), self.backend))?;
        if let Some(notice) = self.backend.fallback_notice(&gpu.adapter) {
            tracing::warn!("{notice}");
        }
        let canvas = Canvas::new(surface, gpu)?;
        self.session.fit_to_real(canvas.largest_side(), room)?;
        Ok(Screen { canvas, window })
    }

    /// Hides the pointer and keeps it in the window, or lets it go.
    fn hold_mouse(&mut self, hold: bool) {
        let Some(Screen { window, .. }) = &self.screen else {
            return;
        };
        // Each platform has only one of the two ways to hold it.
        if !hold {
            _ = window.set_cursor_grab(CursorGrabMode::None);
        } else if window.set_cursor_grab(CursorGrabMode::Locked).is_err() {
            _ = window.set_cursor_grab(CursorGrabMode::Confined);
        }
        window.set_cursor_visible(!hold && self.cursor != CursorShape::Hidden);
        self.holds_mouse = hold;
    }

    fn advance(&mut self) {
        let last = std::mem::replace(&mut self.last_frame, Instant::now());
        self.session.advance((self.last_frame - last).as_secs_f32(), true);
        self.session.rumble();
    }

    fn draw(&mut self) {
        self.advance();
        let Some(Screen { canvas, window }) = &mut self.screen else {
            return;
        };
        if self.is_full_screen != self.session.is_full_screen() {
            self.is_full_screen = !self.is_full_screen;
            window.set_fullscreen(self.is_full_screen.then_some(Fullscreen::Borderless(None)));
        }
        let inner = window.inner_size();
        let size = canvas.fit(uvec2(inner.width, inner.height), self.session.has_vsync());
        self.session.resize(size);
        canvas.draw(&self.session.frame(), || window.pre_present_notify());
        if self.is_typing != self.session.is_typing() {
            self.is_typing = !self.is_typing;
            window.set_ime_allowed(self.is_typing);
            if let Some(field) = self.session.runner().game().typed_field(size) {
                let corner = PhysicalPosition::new(field.min.x, field.min.y);
                window.set_ime_cursor_area(corner, PhysicalSize::new(field.size().x, field.size().y));
            }
        }
        if self.cursor != self.session.cursor() {
            self.cursor = self.session.cursor();
            window.set_cursor(icon_of(self.cursor));
            window.set_cursor_visible(!self.holds_mouse && self.cursor != CursorShape::Hidden);
        }
        if self.wants_mouse != self.session.wants_mouse() {
            self.wants_mouse = !self.wants_mouse;
            let hold = self.wants_mouse && window.has_focus();
            self.hold_mouse(hold);
        }
    }

    fn on_key(&mut self, event: &KeyEvent) {
        let is_pressed = event.state.is_pressed();
        if is_pressed && let Some(text) = &event.text {
            self.session.type_in(text);
        }
        if let PhysicalKey::Code(code) = event.physical_key
            && !event.repeat
        {
            // winit's variants are spelled as the W3C's codes are.
            self.session.set(&format!("{code:?}"), is_pressed);
            if code == KeyCode::Escape && is_pressed {
                self.hold_mouse(false);
            }
        }
    }

    fn on_mouse_move(&mut self, position: Vec2) {
        self.mouse_position = if self.holds_mouse {
            self.session.screen_size().as_vec2() / 2.0
        } else {
            position
        };
        if self.is_dragging {
            self.session.touch(0, Some(self.mouse_position));
        } else {
            self.session.point(Some(self.mouse_position));
        }
    }

    fn on_mouse_button(&mut self, button: MouseButton, is_pressed: bool) {
        let is_finger = button == MouseButton::Left && self.session.device().is_some_and(|profile| profile.touch);
        if is_finger {
            self.is_dragging = is_pressed;
            self.session.touch(0, is_pressed.then_some(self.mouse_position));
        } else if is_pressed && self.wants_mouse && !self.holds_mouse {
            self.hold_mouse(true);
        } else {
            self.session.set(&format!("Mouse{button:?}"), is_pressed);
        }
    }
}

impl ApplicationHandler for Player<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.open(events) {
            Ok(screen) => {
                self.screen = Some(screen);
                self.last_frame = Instant::now();
            }
            Err(error) => {
                self.failure = Some(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Focused(focused) => {
                self.session.focus(focused);
                self.hold_mouse(focused && self.wants_mouse);
            }
            WindowEvent::CursorMoved { position, .. } => self.on_mouse_move(dvec2(position.x, position.y).as_vec2()),
            WindowEvent::CursorLeft { .. } => self.session.point(None),
            WindowEvent::KeyboardInput {
                event, is_synthetic, ..
            } if !is_synthetic => self.on_key(&event),
            WindowEvent::Ime(Ime::Commit(text)) => self.session.type_in(&text),
            WindowEvent::MouseInput { state, button, .. } => self.on_mouse_button(button, state.is_pressed()),
            WindowEvent::MouseWheel { delta, .. } => {
                let up = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32,
                };
                self.session.runner_mut().controls.turn_wheel(up);
            }
            WindowEvent::Touch(Touch {
                id, phase, location, ..
            }) => {
                let at = match phase {
                    TouchPhase::Started | TouchPhase::Moved => Some(dvec2(location.x, location.y).as_vec2()),
                    TouchPhase::Ended | TouchPhase::Cancelled => None,
                };
                self.session.touch(id, at);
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
            && (self.holds_mouse || !self.session.runner().game().wants_mouse())
        {
            let by = glam::DVec2::from(delta).as_vec2();
            self.session.runner_mut().controls.move_mouse(by);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        // A window that is out of sight may be given no frames, and the other players must not wait for it.
        if self.session.is_online() && self.last_frame.elapsed() > IDLE_FRAME {
            self.advance();
        }
        if self.session.has_quit() || (self.has_drawn && self.session.runner().has_stopped()) {
            return events.exit();
        }
        let pause = if self.session.is_unfocused() {
            IDLE_FRAME
        } else {
            SHORTEST_FRAME
        };
        let due = self.last_frame + pause;
        match &self.screen {
            Some(Screen { window, .. }) if Instant::now() >= due => {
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
