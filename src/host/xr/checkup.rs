//! What `doctor` asks of the runtime and the headset. The session is made, but never begun.

use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;
use openxr::{self as xr, ReferenceSpaceType};

use super::{
    floor::{Floor, STAGE_LOST},
    hands::Hands,
    runtime::{self, Runtime},
    swapchain::Swapchain,
};

/// Each is sent as it is found, since the next call may hang.
pub enum Finding {
    Loader,
    Runtime(String),
    /// With the pixels for each eye.
    Headset(String, UVec2),
    Floor(Result<String>),
    Hands(Result<String>),
}

/// Findings come in the order above. An error belongs to the first that has not come.
pub fn check_up(mut found: impl FnMut(Finding)) -> Result<()> {
    runtime::loader()?;
    found(Finding::Loader);
    let runtime = Runtime::connect()?;
    let about = runtime.instance.properties()?;
    found(Finding::Runtime(format!("{} {}", about.runtime_name, about.runtime_version)));

    let system = runtime.headset()?.context(runtime::NO_HEADSET)?;
    let (gpu, (session, ..)) =
        system.open().context("the headset cannot be used; restart its runtime")?;
    let size = Swapchain::new(&system, &session, &gpu)?.spec.size;
    found(Finding::Headset(system.instance.system_properties(system.id)?.system_name, size));

    found(Finding::Floor(check_floor(&session)));
    found(Finding::Hands(Hands::attach(&system, &session).and_then(|_| {
        ensure!(
            system.instance.exts().ext_hand_tracking.is_some()
                && system.instance.supports_hand_tracking(system.id)?,
            "only controllers will work; turn on hand tracking in the headset and its runtime, or \
            use `--skip hands`"
        );
        Ok("hand tracking is available, and controllers are bound".into())
    })));
    Ok(())
}

fn check_floor(session: &xr::Session<xr::Vulkan>) -> Result<String> {
    let floor = Floor::new(session, 0.0)?;
    ensure!(
        floor.kind != ReferenceSpaceType::LOCAL,
        "the runtime does not know where the floor is; run its room set-up, or set `eye_height` in \
        config/settings.ron"
    );
    // A runtime need not track the headset for a session that has not begun.
    let located =
        get_current_time(session.instance()).and_then(|time| floor.probe_spaces(time).ok());
    let status = match located {
        Some((Some(_), _)) => "known",
        Some((None, Some(_))) => bail!(STAGE_LOST),
        _ => "offered, but unconfirmed until the headset is tracked",
    };
    Ok(match floor.bounds {
        Some(size) => format!("{status}, with a play area of {:.1} × {:.1} m", size.x, size.y),
        None => format!("{status}, with no play area, so the kiosk needs its room set-up"),
    })
}

/// Before the first frame, only an extension can supply a time.
fn get_current_time(instance: &xr::Instance) -> Option<xr::Time> {
    #[cfg(not(windows))]
    instance.exts().khr_convert_timespec_time?;
    #[cfg(windows)]
    instance.exts().khr_win32_convert_performance_counter_time?;
    instance.now().ok()
}
