//! A window that shows onlookers what the visitor sees.
//!
//! It has its own thread and its own Vulkan device, and takes whichever scene is newest. So its
//! vsync cannot hold back the headset, whether it is shown, minimised or closed.

use std::sync::{Arc, Mutex, Weak};

use anyhow::Result;
use glam::UVec2;
use winit::{
    dpi::LogicalSize,
    event_loop::ActiveEventLoop,
    window::{Window, WindowAttributes},
};

use super::{
    Listener, Projector,
    window::{Frame, Programme},
};
use crate::{content::Content, exhibit::Exhibit, input::Pose, render::Eye, scene::Scene};

/// It shares the GPU with the headset.
const SHARE_OF_POINTS: u32 = 10;
const FEWEST_POINTS: u32 = 100_000;

type Slot = Mutex<Option<(Scene, Pose, u32)>>;

pub struct Mirror {
    content: Arc<Content>,
    newest: Weak<Slot>,
    shown: (Scene, Pose, u32),
}

/// The headset's end. The mirror closes when this is dropped.
pub struct Feed(Arc<Slot>);

pub fn pair(content: Arc<Content>) -> (Feed, Mirror) {
    let feed = Feed(Arc::default());
    let mirror = Mirror { content, newest: Arc::downgrade(&feed.0), shown: Default::default() };
    (feed, mirror)
}

impl Listener for Feed {
    fn scene(&mut self, scene: &Scene, exhibit: &Exhibit, points: u32) {
        if let Some(mut slot) = self.0.try_lock().ok().filter(|slot| slot.is_none()) {
            *slot = Some((scene.clone(), exhibit.head(), points));
        }
    }
}

impl Programme for Mirror {
    const RATE: f32 = 30.0;
    const SHARES_GPU: bool = true;

    fn content(&self) -> Arc<Content> {
        self.content.clone()
    }

    fn attributes(&self, _: &ActiveEventLoop) -> Result<WindowAttributes> {
        Ok(Window::default_attributes()
            .with_title("Morphospace mirror")
            .with_inner_size(LogicalSize::new(960, 540)))
    }

    fn frame(&mut self, _: &mut Projector, size: UVec2) -> Result<Option<Frame>> {
        let Some(slot) = self.newest.upgrade() else { return Ok(None) };
        if let Some(newest) = slot.lock().ok().and_then(|mut slot| slot.take()) {
            self.shown = newest;
        }
        let (scene, head, points) = self.shown.clone();
        // Level, since onlookers do not tilt with the visitor.
        let eye = Eye::centred(
            Pose::looking_at(head.position, head.position + head.forward()),
            75.0,
            size,
        );
        Ok(Some(Frame { scene, eye, points: (points / SHARE_OF_POINTS).max(FEWEST_POINTS) }))
    }
}
