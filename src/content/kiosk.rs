//! How a kiosk runs: `config/kiosk.ron`.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Result, ensure};
use serde::Deserialize;

/// The manual prints it, so it is public.
const EXAMPLE_SECRET: &str = "a-long-secret-of-your-own";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Kiosk {
    /// 0 is no limit.
    pub turn_minutes: f64,
    pub extension_minutes: f64,
    pub monitor: String,
    pub staff_page: Option<StaffPage>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StaffPage {
    pub secret: String,
    #[serde(default = "loopback")]
    pub address: SocketAddr,
    #[serde(default)]
    pub host_names: Vec<String>,
}

impl Default for Kiosk {
    fn default() -> Self {
        Self { turn_minutes: 4.0, extension_minutes: 2.0, monitor: String::new(), staff_page: None }
    }
}

impl Kiosk {
    pub fn validate(&self) -> Result<()> {
        ensure!(
            (0.0..=600.0).contains(&self.turn_minutes),
            "`turn_minutes` must be from 0 (no limit) to 600"
        );
        ensure!(
            (0.1..=600.0).contains(&self.extension_minutes),
            "`extension_minutes` must be from 0.1 to 600"
        );
        // It travels in a header.
        let is_fit = |secret: &str| {
            (12..=200).contains(&secret.len()) && secret.bytes().all(|it| it.is_ascii_graphic())
        };
        ensure!(
            self.staff_page.as_ref().is_none_or(|page| is_fit(&page.secret)),
            "`secret` must be 12 to 200 letters, digits or punctuation, with no spaces or accents"
        );
        if let Some(StaffPage { secret, address, .. }) = &self.staff_page {
            ensure!(
                address.ip().to_canonical().is_loopback()
                    || !secret.eq_ignore_ascii_case(EXAMPLE_SECRET),
                "`secret` is the manual's example, and the network can reach {address}; choose your own"
            );
        }
        Ok(())
    }
}

fn loopback() -> SocketAddr {
    (Ipv4Addr::LOCALHOST, 8750).into()
}
