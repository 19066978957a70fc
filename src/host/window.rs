//! A window's loop, for whatever programme is shown in it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use glam::UVec2;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Window, WindowAttributes, WindowId},
};

use super::{Drawing, Projector};
use crate::{content::Content, gpu::WindowSurface, render::Eye, scene::Scene};

/// An unattended window leaves a slow device to the headset for this many times as long as it took.
const REST: u32 = 2;
const LONGEST_REST: Duration = Duration::from_millis(250);

pub trait Programme {
    /// Frames a second, at most.
    const RATE: f32;
    /// Nobody is there to open it again, so it cannot be closed.
    const IS_UNATTENDED: bool = false;
    /// The headset uses the same GPU, and a race between the paths would disturb it.
    const SHARES_GPU: bool = false;

    fn content(&self) -> Arc<Content>;

    fn attributes(&self, event_loop: &ActiveEventLoop) -> Result<WindowAttributes>;

    fn event(&mut self, _event: &WindowEvent) {}

    /// Before each frame.
    fn tend(&mut self, _window: &Window) {}

    /// `None` closes the window.
    fn frame(&mut self, projector: &mut Projector, size: UVec2) -> Result<Option<Frame>>;
}

pub struct Frame {
    pub scene: Scene,
    pub eye: Eye,
    pub points: u32,
}

/// Fails where there is no display.
pub fn connect() -> Result<EventLoop<()>> {
    EventLoop::new()
        .ok()
        .context("there is no display to open a window on; set DISPLAY, or use `render`")
}

pub fn run(
    event_loop: EventLoop<()>,
    drawing: Drawing,
    programme: &mut impl Programme,
) -> Result<()> {
    let started = Instant::now();
    let mut app = App { programme, drawing, open: None, started, due: started, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

struct App<'a, P> {
    programme: &'a mut P,
    drawing: Drawing,
    open: Option<Open>,
    started: Instant,
    due: Instant,
    outcome: Result<()>,
}

struct Open {
    projector: Projector,
    surface: WindowSurface,
    window: Arc<Window>,
}

impl<P: Programme> App<'_, P> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Open> {
        let window = Arc::new(event_loop.create_window(self.programme.attributes(event_loop)?)?);
        let surface = WindowSurface::new(window.clone())?;
        let WindowSurface { gpu, format, .. } = &surface;
        let race_size = (!P::SHARES_GPU).then(|| get_size(&window));
        let drawing = Drawing { race_size, ..self.drawing };
        let projector = Projector::new(gpu, &self.programme.content(), drawing, *format, 1)?;
        Ok(Open { projector, surface, window })
    }

    /// False when the programme is over.
    fn draw(&mut self, event_loop: &ActiveEventLoop) -> Result<bool> {
        let Open { projector, surface, window } = match self.open {
            Some(ref mut open) => open,
            None => {
                let open = self.open(event_loop)?;
                self.open.insert(open)
            }
        };
        self.programme.tend(window);
        projector.pace(1000.0 / P::RATE)?;
        let size = get_size(window);
        let Some(Frame { scene, eye, points }) = self.programme.frame(projector, size)? else {
            return Ok(false);
        };
        if window.is_minimized() != Some(true) {
            let Projector { commands, renderer, .. } = projector;
            let display_time = self.started.elapsed().as_secs_f64();
            surface.present(commands, |recorder, target| {
                renderer.record(recorder, &scene, &[eye], points, Some(display_time), target)
            })?;
        }
        Ok(true)
    }
}

fn get_size(window: &Window) -> UVec2 {
    UVec2::from(<[u32; 2]>::from(window.inner_size())).max(UVec2::ONE)
}

impl<P: Programme> ApplicationHandler for App<'_, P> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested if P::IS_UNATTENDED => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            event => self.programme.event(&event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let began = Instant::now();
        if began >= self.due && !event_loop.exiting() {
            self.due = (self.due + Duration::from_secs_f32(1.0 / P::RATE)).max(began);
            match self.draw(event_loop) {
                Ok(true) if P::IS_UNATTENDED => {
                    let rest = (REST * began.elapsed()).min(LONGEST_REST);
                    self.due = self.due.max(Instant::now() + rest);
                }
                Ok(true) => {}
                ended => {
                    self.outcome = ended.map(drop);
                    event_loop.exit();
                }
            }
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.due));
    }

    /// The surface must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
