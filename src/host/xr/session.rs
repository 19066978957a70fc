//! One OpenXR session, with the Vulkan device that was made for it.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use glam::Vec2;
use openxr::{self as xr, ViewStateFlags, sys::Result as Code};

use super::{
    STEREO, announce,
    floor::{self, Floor},
    hands::Hands,
    idle::{IDLE_INTERVAL, create_idle_input},
    lifecycle::{Lifecycle, Step},
    pacing::Pacing,
    runtime::System,
    swapchain::Swapchain,
    to_seconds,
};
use crate::{
    content::Content,
    event::Event,
    exhibit::Presence,
    host::{Drawing, HostFault, Projector, Show},
    input::Input,
    render::Eye,
};

/// How long a runtime gets to see the session out.
const GOODBYE: Duration = Duration::from_secs(1);

/// Dropped in this order: the GPU falls idle, the swapchain goes, then the session, then the device.
pub struct Session {
    projector: Projector,
    swapchain: Swapchain,
    hands: Hands,
    floor: Floor,
    waiter: xr::FrameWaiter,
    stream: xr::FrameStream<xr::Vulkan>,
    raw: xr::Session<xr::Vulkan>,
    blend_mode: xr::EnvironmentBlendMode,
    lifecycle: Lifecycle,
    /// The show's clock, less the display's.
    clock_offset: Option<f64>,
    /// When the last frame was for, if it was drawn.
    last_drawn: Option<xr::Time>,
    pacing: Pacing,
    /// The state of [`HostFault::Floor`] that was last reported.
    was_stage_lost: Option<bool>,
}

impl Session {
    pub fn new(
        system: &System,
        content: &Arc<Content>,
        eye_height: f32,
        drawing: Drawing,
    ) -> Result<Self> {
        let (gpu, (raw, waiter, stream)) = system.open()?;
        let swapchain = Swapchain::new(system, &raw, &gpu)?;
        let modes = system.instance.enumerate_environment_blend_modes(system.id, STEREO)?;
        let opaque = xr::EnvironmentBlendMode::OPAQUE;
        let runtime = system.instance.properties()?.runtime_name;
        log::info!("{runtime}: {} for each eye, on {}", swapchain.spec.size, gpu.adapter.name);
        let drawing = Drawing { race_size: Some(swapchain.spec.size), ..drawing };
        let mut projector = Projector::new(&gpu, content, drawing, swapchain.spec.format, 2)?;
        projector.warm_up(&gpu, content, swapchain.spec.format)?;
        Ok(Self {
            projector,
            hands: Hands::attach(system, &raw)?,
            floor: Floor::new(&raw, eye_height)?,
            blend_mode: modes
                .first()
                .copied()
                .filter(|_| !modes.contains(&opaque))
                .unwrap_or(opaque),
            lifecycle: Lifecycle::new(),
            clock_offset: None,
            last_drawn: None,
            pacing: Pacing::default(),
            was_stage_lost: None,
            swapchain,
            waiter,
            stream,
            raw,
        })
    }

    /// Returns when the show is over or the runtime says to exit. A loss is an error.
    pub fn run(&mut self, show: &mut Show, presence: &mut Presence) -> Result<()> {
        let mut leaving: Option<Instant> = None;
        while self.poll(show)? {
            if show.is_over() && leaving.is_none() {
                if !self.lifecycle.is_running() {
                    break;
                }
                self.raw.request_exit()?;
                leaving = Some(Instant::now());
            }
            if leaving.is_some_and(|since| since.elapsed() > GOODBYE) {
                break;
            }
            if self.lifecycle.is_running() {
                self.frame(show, presence)?;
            } else {
                thread::sleep(IDLE_INTERVAL);
                // No frame is in flight, so a change of origin applies, and is saved, at once.
                let mut input = create_idle_input(show, presence);
                self.floor.fill_input(&self.raw, xr::Time::from_nanos(i64::MAX), &mut input)?;
                show.step(input)?;
            }
        }
        Ok(())
    }

    /// False when the runtime says to exit.
    fn poll(&mut self, show: &mut Show) -> Result<bool> {
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.raw.instance().poll_event(&mut buffer)? {
            match event {
                xr::Event::SessionStateChanged(change) => {
                    announce(show, &format!("{:?}", change.state()).to_lowercase())?;
                    match self.lifecycle.enter(change.state()) {
                        Some(Step::Begin) => {
                            self.raw.begin(STEREO)?;
                            let extension = self.raw.instance().exts().fb_display_refresh_rate;
                            self.pacing.refresh_rate =
                                extension.and_then(|_| self.raw.get_display_refresh_rate().ok());
                        }
                        Some(Step::End) => {
                            self.last_drawn = None;
                            self.raw.end()?;
                        }
                        Some(Step::Exit) => return Ok(false),
                        Some(Step::Rebuild) => bail!(Code::ERROR_SESSION_LOST),
                        None => {}
                    }
                }
                xr::Event::InstanceLossPending(_) => bail!(Code::ERROR_INSTANCE_LOST),
                xr::Event::ReferenceSpaceChangePending(change) => self.floor.note_change(change),
                xr::Event::DisplayRefreshRateChangedFB(change) => {
                    self.pacing.refresh_rate = Some(change.to_display_refresh_rate());
                }
                xr::Event::UserPresenceChangedEXT(change) => {
                    self.lifecycle.is_sensed = Some(change.is_user_present());
                }
                _ => {}
            }
        }
        Ok(true)
    }

    fn frame(&mut self, show: &mut Show, presence: &mut Presence) -> Result<()> {
        let timing = self.waiter.wait()?;
        let (time, last_drawn) = (timing.predicted_display_time, self.last_drawn.take());
        self.stream.begin()?;
        self.pacing.observe_period(to_seconds(timing.predicted_display_period.as_nanos()));
        self.projector.pace(1000.0 * self.pacing.get_period() as f32)?;
        self.projector.answer(&mut show.exhibit)?;

        let input = self.input(time, show.clock(), presence)?;
        self.report_floor(show, &input);
        for event in show.step(input)? {
            if let Event::Tick { hand: Some(side), strength } = event {
                self.hands.tick(&self.raw, side, strength)?;
            }
        }
        let (scene, points) =
            (self.projector.scene(&show.exhibit)?, self.projector.governor.points());
        show.share(&scene, points);

        // The eyes are located last, when the prediction is shortest.
        let (flags, views) = self.raw.locate_views(STEREO, time, self.floor.get_space())?;
        let Some(eyes) = eyes(flags, &views).filter(|_| timing.should_render) else {
            return Ok(self.stream.end(time, self.blend_mode, &[])?);
        };
        let Projector { commands, renderer, governor, .. } = &mut self.projector;
        let [left, right] = self.swapchain.draw(governor.resolution(), |target| {
            commands.submit(|recorder| {
                renderer.record(
                    recorder,
                    &scene,
                    &eyes,
                    points,
                    Some(to_seconds(time.as_nanos())),
                    target,
                )
            })
        })?;
        // No depth goes with it: behind a near glow it would say "far", and mislead reprojection.
        let views = [(left, &views[0]), (right, &views[1])].map(|(image, view)| {
            xr::CompositionLayerProjectionView::new().pose(view.pose).fov(view.fov).sub_image(image)
        });
        let layer =
            xr::CompositionLayerProjection::new().space(self.floor.get_space()).views(&views);
        self.stream.end(time, self.blend_mode, &[&layer])?;
        self.last_drawn = Some(time);
        let interval = last_drawn.map_or(0.0, |last| to_seconds((time - last).as_nanos()));
        let missed = self.pacing.count_missed(interval);
        // Behind a system menu a runtime may throttle the program, whatever a frame costs.
        if self.lifecycle.is_focused() {
            self.projector.governor.record_frame(missed > 0);
        }
        show.count_frame(points, missed);
        Ok(())
    }

    fn input(&mut self, time: xr::Time, clock: f64, presence: &mut Presence) -> Result<Input> {
        // The display's clock steps evenly, which the wall clock between frames does not.
        let displayed = to_seconds(time.as_nanos());
        let t = displayed + *self.clock_offset.get_or_insert(clock - displayed);
        let head = self.floor.locate_head(time)?.filter(|_| self.lifecycle.is_worn());
        let absent = !presence.update(t, head);
        let [left, right] = match self.lifecycle.is_focused() {
            true => self.hands.read(&self.raw, &self.floor, time)?,
            false => [None, None],
        };
        let no_presence_sensor = self.lifecycle.is_sensed.is_none();
        let mut input =
            Input { t, head, left, right, absent, no_presence_sensor, ..Input::default() };
        self.floor.fill_input(&self.raw, time, &mut input)?;
        Ok(input)
    }

    /// The first tracked frame reports too, to clear the fault of an earlier session or process.
    fn report_floor(&mut self, show: &mut Show, input: &Input) {
        let is_known = input.head.is_some() || input.stage_lost;
        if is_known && self.was_stage_lost.replace(input.stage_lost) != Some(input.stage_lost) {
            let detail = input.stage_lost.then_some(floor::STAGE_LOST);
            detail.inspect(|detail| log::warn!("{detail}"));
            show.update_fault(HostFault::Floor, detail);
        }
    }
}

/// `None` unless both are known.
fn eyes(flags: ViewStateFlags, views: &[xr::View]) -> Option<[Eye; 2]> {
    let eye = |view: &xr::View| {
        let xr::Fovf { angle_left, angle_right, angle_up, angle_down } = view.fov;
        let [low, high] = [(angle_left, angle_down), (angle_right, angle_up)]
            .map(|it| Vec2::from(it).map(f32::tan));
        Some(Eye { pose: floor::pose(view.pose)?, low, high }).filter(|_| low.cmplt(high).all())
    };
    let is_valid =
        flags.contains(ViewStateFlags::POSITION_VALID | ViewStateFlags::ORIENTATION_VALID);
    Some([eye(views.first()?)?, eye(views.get(1)?)?]).filter(|_| is_valid)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_drawn_from_views_that_are_not_known() {
        let valid = ViewStateFlags::POSITION_VALID | ViewStateFlags::ORIENTATION_VALID;
        let fov = xr::Fovf { angle_left: -0.9, angle_right: 0.7, angle_up: 0.8, angle_down: -0.8 };
        let good = xr::View { pose: xr::Posef::IDENTITY, fov };
        assert!(eyes(valid, &[good, good]).is_some());
        assert!(eyes(ViewStateFlags::ORIENTATION_VALID, &[good, good]).is_none());
        assert!(eyes(valid, &[good, xr::View { fov: xr::Fovf::default(), ..good }]).is_none());
        let mut lost = good;
        lost.pose.position.y = f32::NAN;
        assert!(eyes(valid, &[lost, good]).is_none());
    }
}
