//! The wall screen's process. It shows the visitor when there is one, and otherwise a tour.
//!
//! Xlib exits the process when its server goes, and winit allows one event loop per process. So any
//! failure ends this process, and the supervisor starts another.

use std::{
    io,
    sync::{
        Arc,
        mpsc::{Receiver, TryRecvError},
    },
    time::Instant,
};

use anyhow::{Context, Result};
use glam::UVec2;
use winit::{
    event::{KeyEvent, WindowEvent},
    event_loop::ActiveEventLoop,
    keyboard::{Key, NamedKey, PhysicalKey},
    monitor::MonitorHandle,
    window::{Fullscreen, Window, WindowAttributes},
};

use super::{
    link::{self, Outbox, WallReport, WallView},
    tour::Tour,
};
use crate::{
    content::Content,
    exhibit::view::Glimpse,
    host::{
        Drawing, Projector,
        window::{self, Frame, Programme},
    },
    render::Eye,
};

/// It shares the GPU with the headset.
const SHARE_OF_POINTS: u32 = 10;
const FEWEST_POINTS: u32 = 400_000;
/// Seconds for which a key brings up the list of keys.
const HELP: f64 = 6.0;
/// The flash limiter and some drivers compile on first use. So this many frames of the tour, which
/// uses every pipeline, precede the first heartbeat.
const WARM_UP_FRAME_COUNT: u32 = 2;
/// If the supervisor takes longer than this to reply, the tour replaces the visit's last picture.
const REPLY_TIMEOUT_SECONDS: f64 = 1.0;

/// Runs until the supervisor closes standard input. Content is loaded only once there is a display.
pub fn run(load_content: impl FnOnce() -> Result<Content>, drawing: Drawing) -> Result<()> {
    let (views, reports) = (link::connect_to_supervisor(|| ())?, Outbox::new(io::stdout()));
    let event_loop = (window::connect().ok())
        .context("cannot connect to a display; check its server, and DISPLAY or WAYLAND_DISPLAY")?;
    reports.send(WallReport::Connected);
    let content = Arc::new(load_content()?);
    let mut wall = Wall {
        view: views.recv().context("the supervisor has gone")?,
        tour: Tour::new(content.clone()),
        points: drawing.points,
        started: Instant::now(),
        request_time: None,
        warm_up_frames_left: WARM_UP_FRAME_COUNT,
        help_until: 0.0,
        tend_at: 0.0,
        is_control_down: false,
        content,
        views,
        reports,
    };
    window::run(event_loop, drawing, &mut wall)
}

struct Wall {
    content: Arc<Content>,
    views: Receiver<WallView>,
    reports: Outbox<WallReport>,
    view: WallView,
    /// When the next view was requested, until it arrives.
    request_time: Option<f64>,
    warm_up_frames_left: u32,
    points: Option<u32>,
    started: Instant,
    tour: Tour,
    help_until: f64,
    tend_at: f64,
    is_control_down: bool,
}

impl Wall {
    fn clock(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    /// Returns false if the supervisor has closed the pipe.
    fn update_view(&mut self) -> bool {
        match self.views.try_recv() {
            Ok(view) => (self.view, self.request_time) = (view, None),
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return false,
        }
        match self.request_time {
            Some(time) if self.clock() - time > REPLY_TIMEOUT_SECONDS => self.view.glimpse = None,
            Some(_) => {}
            None => {
                self.reports.send(WallReport::Frame);
                self.request_time = Some(self.clock());
            }
        }
        true
    }

    fn tour(&mut self, projector: &mut Projector) -> Result<Glimpse> {
        let WallView { settings, banner_key, .. } = &self.view;
        projector.answer(&mut self.tour.exhibit)?;
        self.tour.update(self.clock(), settings.clone());
        projector.ask(&self.tour.exhibit)?;
        let words = &self.content.words;
        let mut glimpse = self.tour.exhibit.glimpse();
        glimpse.banner = words.language(words.find(&settings.language)?).text(banner_key).into();
        Ok(glimpse)
    }

    fn press(&mut self, event: &KeyEvent) {
        let Some(name) = get_key_name(event, self.is_control_down) else { return };
        if !self.is_control_down {
            self.help_until = self.clock() + HELP;
            self.reports.send(WallReport::Key(name));
        } else if name == "Q" {
            self.reports.send(WallReport::Stop);
        }
    }

    /// By number or by name; `primary` while that is missing. Wayland has no primary monitor, and
    /// there `None` lets the compositor choose.
    fn monitor(
        &self,
        all: impl Iterator<Item = MonitorHandle>,
        primary: Option<MonitorHandle>,
    ) -> Option<MonitorHandle> {
        let (setting, all) = (&self.content.kiosk.monitor, Vec::from_iter(all));
        let is_configured = |(number, monitor): &(u32, &MonitorHandle)| {
            number.to_string() == *setting
                || monitor.name().is_some_and(|name| name.eq_ignore_ascii_case(setting))
        };
        match (1..).zip(&all).find(is_configured) {
            Some((_, monitor)) => Some(monitor.clone()),
            // If X has no primary monitor, winit returns a placeholder of 1 × 1 pixels.
            None => Some(primary?).filter(|monitor| all.contains(monitor)).or(all.first().cloned()),
        }
    }
}

/// Under a layout with no Latin letters, a key has the name of its position on a US keyboard.
fn get_key_name(event: &KeyEvent, is_control_down: bool) -> Option<String> {
    let text = match &event.logical_key {
        Key::Character(text) => text.to_ascii_uppercase(),
        Key::Named(NamedKey::Enter) => return Some("Enter".into()),
        Key::Named(NamedKey::F1 | NamedKey::Space | NamedKey::Escape) => String::new(),
        _ => return None,
    };
    let is_latin_letter = text.bytes().all(|byte| byte.is_ascii_alphabetic());
    // Greek and Hebrew layouts have ASCII punctuation in the position of Q.
    let uses_position = !text.is_ascii() || (is_control_down && !is_latin_letter);
    match event.physical_key {
        // The codes are named as in the W3C's UI Events: `KeyA` to `KeyZ`.
        PhysicalKey::Code(code) if uses_position => {
            Some(format!("{code:?}").strip_prefix("Key").map_or(text, str::to_owned))
        }
        _ => Some(text),
    }
}

impl Programme for Wall {
    const RATE: f32 = 30.0;
    const IS_UNATTENDED: bool = true;
    const SHARES_GPU: bool = true;

    fn content(&self) -> Arc<Content> {
        self.content.clone()
    }

    fn attributes(&self, event_loop: &ActiveEventLoop) -> Result<WindowAttributes> {
        let mut attributes = Window::default_attributes().with_title("Morphospace kiosk");
        let names = Vec::from_iter(event_loop.available_monitors().filter_map(|it| it.name()));
        log::info!("the monitors are: {}", names.join(", "));
        let monitor = self.monitor(event_loop.available_monitors(), event_loop.primary_monitor());
        // A bare X server has no window manager to make it full screen.
        if let Some(monitor) = &monitor {
            attributes =
                attributes.with_position(monitor.position()).with_inner_size(monitor.size());
        }
        Ok(attributes.with_fullscreen(Some(Fullscreen::Borderless(monitor))))
    }

    /// The chosen monitor may be switched on late.
    fn tend(&mut self, window: &Window) {
        if self.clock() >= self.tend_at {
            self.tend_at = self.clock() + 2.0;
            window.set_cursor_visible(false);
            let monitor = self.monitor(window.available_monitors(), window.primary_monitor());
            if monitor.is_some() && monitor != window.current_monitor() {
                window.set_fullscreen(Some(Fullscreen::Borderless(monitor)));
            }
        }
    }

    fn event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::ModifiersChanged(keys) => {
                self.is_control_down = keys.state().control_key()
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() && !event.repeat =>
            {
                self.press(event)
            }
            _ => {}
        }
    }

    fn frame(&mut self, projector: &mut Projector, size: UVec2) -> Result<Option<Frame>> {
        if self.warm_up_frames_left > 0 {
            (self.warm_up_frames_left, self.view.glimpse) = (self.warm_up_frames_left - 1, None);
        } else if !self.update_view() {
            return Ok(None);
        }
        let glimpse = self.view.glimpse.clone().map_or_else(|| self.tour(projector), Ok)?;
        let WallView { faults, key_help, headset_point_count, .. } = &self.view;
        let faults = Vec::from_iter(faults.iter().map(String::as_str));
        let mut help = key_help.clone();
        help.push(["Ctrl+Q".into(), "Stop the kiosk".into()]);
        help.retain(|_| self.clock() < self.help_until);
        let default_points = (headset_point_count / SHARE_OF_POINTS).max(FEWEST_POINTS);
        Ok(Some(Frame {
            eye: Eye::centred(glimpse.camera, Glimpse::FIELD_OF_VIEW, size),
            scene: glimpse.scene(size.as_vec2(), &faults, &help),
            points: self.points.unwrap_or(default_points),
        }))
    }
}
