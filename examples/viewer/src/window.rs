//! The window, and the mouse that orbits the camera.

use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;

use anyhow::{Context as _, Result};
use ash::vk;
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

use crate::Settings;
use crate::context::Context;
use crate::renderer::Renderer;
use crate::swapchain::Swapchain;

const RADIANS_PER_PIXEL: f32 = 0.01;
const ZOOM_PER_LINE: f32 = 0.9;
const PIXELS_PER_LINE: f32 = 40.0;

struct App {
    settings: Settings,
    view: Option<View>,
    cursor: PhysicalPosition<f32>,
    dragging: bool,
    outcome: Result<()>,
}

/// In the order of dropping.
struct View {
    /// None while it does not fit the window.
    swapchain: Option<Swapchain>,
    renderer: Renderer,
    context: Rc<Context>,
    window: Window,
}

pub fn show(settings: Settings) -> Result<()> {
    let events = EventLoop::new().context("cannot open a window; --png draws without one")?;
    let mut app =
        App { settings, view: None, cursor: Default::default(), dragging: false, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

impl View {
    fn new(events: &ActiveEventLoop, settings: &Settings) -> Result<Self> {
        let size = PhysicalSize::new(settings.size.width, settings.size.height);
        let attributes =
            Window::default_attributes().with_title("vkprim viewer").with_inner_size(size);
        let window = events.create_window(attributes)?;
        let context = Context::new(Some(&window), settings.validate)?;
        let renderer = Renderer::new(&context, &settings.scene, settings.order, settings.size)?;
        window.request_redraw();
        Ok(Self { swapchain: None, renderer, context, window })
    }

    fn draw(&mut self, camera: &splats::Camera) -> Result<()> {
        let PhysicalSize { width, height } = self.window.inner_size();
        if width == 0 || height == 0 {
            return Ok(());
        }
        let swapchain = match self.swapchain.take() {
            Some(swapchain) => swapchain,
            None => {
                let swapchain = Swapchain::new(&self.context, vk::Extent2D { width, height })?;
                self.renderer.resize(swapchain.size)?;
                swapchain
            }
        };
        self.swapchain = swapchain.show(self.renderer.record(camera)?)?.then_some(swapchain);
        self.window.request_redraw();
        Ok(())
    }
}

impl App {
    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let outcome = View::new(events, &self.settings).map(|view| self.view = Some(view));
        self.stop_on_error(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (Some(view), camera) = (&mut self.view, &mut self.settings.camera) else { return };
        match event {
            WindowEvent::RedrawRequested if !events.exiting() => {
                let outcome = view.draw(camera);
                self.stop_on_error(events, outcome);
            }
            WindowEvent::Resized(_) => {
                view.swapchain = None;
                view.window.request_redraw();
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.dragging = state.is_pressed();
            }
            WindowEvent::CursorMoved { position, .. } => {
                let before = std::mem::replace(&mut self.cursor, position.cast());
                if self.dragging {
                    camera.yaw += (self.cursor.x - before.x) * RADIANS_PER_PIXEL;
                    camera.pitch += (self.cursor.y - before.y) * RADIANS_PER_PIXEL;
                    camera.pitch = camera.pitch.clamp(-FRAC_PI_2, FRAC_PI_2);
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                camera.distance *= ZOOM_PER_LINE.powf(match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_LINE,
                });
            }
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::Escape => {
                events.exit()
            }
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
    }

    /// The surface must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.view = None;
    }
}
