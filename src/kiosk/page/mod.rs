//! The staff page and `/metrics`.
//!
//! The secret travels in a header and never in a cookie, so a browser does not lend it to another
//! site's page. A request must also name this host, which defeats DNS rebinding.

use std::{
    convert::Infallible,
    net::IpAddr,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use constant_time_eq::constant_time_eq;
use http_body_util::{BodyExt, Limited};
use hyper::{
    Request, Response, StatusCode,
    body::{Body, Incoming},
    header::{self, HeaderName},
    http::uri::Authority,
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use tokio::{
    net::TcpListener,
    sync::Semaphore,
    time::{sleep, timeout},
};

use super::{desk::SharedDesk, fault::Fault, records};
use crate::content::StaffPage;

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_BODY_BYTES: usize = 1 << 10;
const MAX_CONNECTIONS: usize = 128;
/// For a whole connection, which carries one request.
const DEADLINE: Duration = Duration::from_secs(5);
/// The request header with the `uptime_ms` of the status on which an action was chosen.
const STATUS_UPTIME: HeaderName = HeaderName::from_static("status-uptime");
/// An action chosen on an older status was delayed on its way, and is refused.
const MAX_STATUS_AGE_MS: u64 = 3000;
/// How long the response to an action waits for the recorder to store it.
const SAVE_TIMEOUT: Duration = Duration::from_secs(1);
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A media type and a body, or a refusal and its reason.
type Answer = Result<(&'static str, String), (StatusCode, String)>;

struct Server {
    config: StaffPage,
    desk: SharedDesk,
    started_at: Instant,
}

pub fn serve(config: StaffPage, desk: SharedDesk) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let server = Arc::new(Server { config, desk, started_at: Instant::now() });
    thread::spawn(move || {
        runtime.block_on(async {
            // At power-on the network may not have its address yet.
            loop {
                let Err(error) = server.listen().await;
                let detail = format!("cannot listen on {}: {error}", server.config.address);
                server.desk.lock().note(Fault::StaffPage, detail);
                sleep(Duration::from_secs(2)).await;
            }
        })
    });
    Ok(())
}

impl Server {
    async fn listen(self: &Arc<Self>) -> Result<Infallible> {
        let listener = TcpListener::bind(self.config.address).await?;
        log::info!("the staff page is at http://{}", listener.local_addr()?);
        self.desk.lock().clear(Fault::StaffPage);
        let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        loop {
            let place = places.clone().acquire_owned().await?;
            let ((stream, _), server) = (listener.accept().await?, self.clone());
            tokio::spawn(async move {
                let service = service_fn(|request| async { respond(server.answer(request).await) });
                let connection = (http1::Builder::new().keep_alive(false))
                    .max_buf_size(MAX_HEAD_BYTES)
                    .serve_connection(TokioIo::new(stream), service);
                drop((timeout(DEADLINE, connection).await, place));
            });
        }
    }

    async fn answer(&self, request: Request<Incoming>) -> Answer {
        let header =
            |name: HeaderName| request.headers().get(name).map(|it| it.to_str().unwrap_or(""));
        let host = header(header::HOST).unwrap_or_default();
        if !self.is_own(host) {
            return refuse(
                StatusCode::FORBIDDEN,
                "Add this name to `host_names` in config/kiosk.ron.",
            );
        }
        let is_foreign = |origin: &str| origin.split_once("://").is_none_or(|(_, it)| it != host);
        if header(header::ORIGIN).is_some_and(is_foreign) {
            return refuse(StatusCode::FORBIDDEN, "Another site's page may not use the kiosk.");
        }
        let secret = header(header::AUTHORIZATION).and_then(|it| it.strip_prefix("Bearer "));
        let is_staff =
            secret.is_some_and(|it| constant_time_eq(it.as_bytes(), self.config.secret.as_bytes()));
        match (request.method().as_str(), request.uri().path()) {
            ("GET", "/") => Ok(("text/html", include_str!("index.html").into())),
            ("GET", "/page.css") => Ok(("text/css", include_str!("page.css").into())),
            ("GET", "/page.js") => Ok(("text/javascript", include_str!("page.js").into())),
            ("GET", "/metrics") => {
                let desk = self.desk.lock();
                let text = desk.metrics.text(&desk.status());
                Ok((
                    prometheus::TEXT_FORMAT,
                    text.map_err(with(StatusCode::INTERNAL_SERVER_ERROR))?,
                ))
            }
            (_, "/status" | "/act") if !is_staff => {
                refuse(StatusCode::UNAUTHORIZED, "That is not the kiosk's secret.")
            }
            ("GET", "/status") => self.status(),
            ("POST", "/act") => {
                let status_uptime = header(STATUS_UPTIME).map(str::to_owned);
                self.act(request.into_body(), status_uptime).await
            }
            _ => refuse(
                StatusCode::NOT_FOUND,
                "There is GET /, /status and /metrics, and POST /act.",
            ),
        }
    }

    async fn act(&self, body: Incoming, status_uptime: Option<String>) -> Answer {
        let too_large = || refuse(StatusCode::PAYLOAD_TOO_LARGE, "An action is at most 1 KB.");
        if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
            return too_large();
        }
        let Ok(body) = Limited::new(body, MAX_BODY_BYTES).collect().await else {
            return too_large();
        };
        let request =
            serde_json::from_slice(&body.to_bytes()).map_err(with(StatusCode::BAD_REQUEST))?;
        let get_age_ms = |text: &str| self.get_uptime_ms().checked_sub(text.parse().ok()?);
        let is_stale = |text: String| get_age_ms(&text).is_none_or(|age| age > MAX_STATUS_AGE_MS);
        if status_uptime.is_some_and(is_stale) {
            return refuse(StatusCode::CONFLICT, "That tap arrived too late, and was not applied.");
        }
        self.desk.lock().act(request).map_err(with(StatusCode::BAD_REQUEST))?;
        let deadline = Instant::now() + SAVE_TIMEOUT;
        while !self.desk.lock().is_synchronized() && Instant::now() < deadline {
            sleep(Duration::from_millis(5)).await;
        }
        self.status()
    }

    fn status(&self) -> Answer {
        let today = records::now().date_naive();
        let (status, visits) = {
            let desk = self.desk.lock();
            (desk.status(), desk.get_visits(today))
        };
        let mut status = serde_json::json!(status);
        status["visits"] = serde_json::json!(visits);
        status["uptime_ms"] = self.get_uptime_ms().into();
        Ok(("application/json", status.to_string()))
    }

    fn get_uptime_ms(&self) -> u64 {
        self.started_at.elapsed().as_millis() as u64
    }

    /// Nobody else's DNS can stand behind an address, `localhost`, or a name that the museum lists.
    fn is_own(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let mut names = self.config.host_names.iter().map(String::as_str).chain(["localhost"]);
        authority.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || names.any(|name| name.eq_ignore_ascii_case(authority.host()))
    }
}

fn refuse(code: StatusCode, reason: &str) -> Answer {
    Err((code, reason.into()))
}

fn with<E: ToString>(code: StatusCode) -> impl Fn(E) -> (StatusCode, String) {
    move |error| (code, error.to_string())
}

fn respond(answer: Answer) -> hyper::http::Result<Response<String>> {
    let (code, kind, body) = match answer {
        Ok((kind, body)) => (StatusCode::OK, kind, body),
        Err((code, reason)) => (code, "text/plain", reason + "\n"),
    };
    let mut response = (Response::builder().status(code))
        .header(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-store");
    if code == StatusCode::UNAUTHORIZED {
        response = response.header(header::WWW_AUTHENTICATE, "Bearer");
    }
    response.body(body)
}
