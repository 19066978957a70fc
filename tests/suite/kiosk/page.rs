//! The staff page and `/metrics`.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    process::Command,
    thread,
};

use morphospace::{event::Event, visit::Phase};
use serde_json::json;

use super::{CONFIG, Kiosk, SECRET, WORDS, browser::Browser, content, copy_fixture, http, rows};
use crate::support::{
    PATIENCE, eventually, folder,
    program::{Run, morphospace, signal},
    rig::with_rig,
    source,
};

const CLOSE: &str = r#"{"action": "closed", "value": true}"#;

#[test]
fn requests_that_are_oversized_or_unauthorised_are_refused_and_change_nothing() {
    let (content, data) = (content(), folder(&[]));
    let kiosk = Kiosk::start(&mut morphospace(WORDS), content.path(), data.path());
    let secret = format!("Authorization: Bearer {SECRET}");
    let (almost, long) = (&secret[..secret.len() - 1], format!("Cookie: {}", "x".repeat(17_000)));
    let chunked = format!("800\r\n{}\r\n0\r\n\r\n", " ".repeat(0x800));
    let cases: [(u16, &str, &[&str], &str); 14] = [
        (401, "POST /act", &[], CLOSE),
        (401, "POST /act", &[almost], CLOSE),
        (401, "GET /status", &[], ""),
        (404, "GET /act", &[&secret], CLOSE),
        (403, "POST /act", &[&secret, "Origin: http://elsewhere.example"], CLOSE),
        (403, "POST /act", &[&secret, "Origin: null"], CLOSE),
        (403, "GET /metrics", &["Host: rebound.example"], ""),
        // The answer comes though the body never does.
        (401, "POST /act", &["Content-Length: 1000000000"], ""),
        (413, "POST /act", &[&secret, "Content-Length: 1000000000"], ""),
        (413, "POST /act", &[&secret, "Transfer-Encoding: chunked"], &chunked),
        (431, "GET /", &[&long], ""),
        // The action was chosen on a status from before a restart.
        (409, "POST /act", &[&secret, "Status-Uptime: 86400000"], CLOSE),
        (400, "POST /act", &[&secret], r#"{"action": "quit"}"#),
        (400, "POST /act", &[&secret], r#"{"action": "language", "value": "xx"}"#),
    ];
    // A client that says nothing holds up nobody, and is shown out.
    let mut silent = TcpStream::connect(&kiosk.address).unwrap();
    for (wanted, line, headers, body) in cases {
        let (code, text) = http::request(&kiosk.address, line, headers, body);
        assert_eq!(code, wanted, "{line} {headers:?}: {text}");
    }
    assert_eq!(kiosk.status()["closed"], false);
    assert_eq!(kiosk.as_staff("POST /act", CLOSE)["closed"], true);
    silent.set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}

#[test]
fn the_page_is_off_until_configured_and_then_on_loopback_with_a_real_secret() {
    assert!(crate::support::content().kiosk.staff_page.is_none());
    let page = |text: &str| {
        let folder = folder(&[("config/kiosk.ron", &format!("(staff_page: (secret: {text:?}))"))]);
        morphospace::kiosk::stock::vet(Some(folder.path()), None).map(|it| it.kiosk.staff_page)
    };
    assert!(page(SECRET).unwrap().unwrap().address.ip().is_loopback());
    assert!(format!("{:#}", page("").unwrap_err()).contains("`secret` must be 12"));
}

#[test]
fn the_page_warns_when_offline_drops_late_taps_and_confirms_forgetting_the_room() {
    let (content, data, browser) = (content(), copy_fixture("data"), Browser::open());
    let kiosk = Kiosk::start(&mut morphospace(WORDS), content.path(), data.path());
    browser.resize(820, 500);
    browser.visit(&kiosk.address);
    browser.type_into("#secret", &format!("{SECRET}\n"));
    browser.shows("Today's visits");
    browser.evaluate("document.querySelector('details').open = true");

    // The system queues the tap for the frozen kiosk, as a network does during an outage.
    signal(kiosk.program.id(), "STOP");
    browser.evaluate("document.querySelector('#seated').dispatchEvent(new Event('click'))");
    browser.evaluate("scrollTo(0, document.body.scrollHeight)");
    browser.shows("The kiosk does not answer");
    let is_warning_visible = "(box => scrollY > 100 && box.top >= 0 && box.bottom < innerHeight)\
        (document.querySelector('#trouble').getBoundingClientRect())";
    assert_eq!(browser.evaluate(is_warning_visible), true);
    assert_eq!(
        browser.evaluate("document.querySelectorAll('main :enabled:not(option)').length"),
        0
    );
    signal(kiosk.program.id(), "CONT");

    browser.tap("#forget_room");
    browser.shows("Forget the room?");
    browser.tap("#forget_cancel");
    let status = kiosk.status();
    assert!(status["has_room"] == true && status["settings"]["seated"] == false, "{status}");
    browser.tap("#forget_room");
    browser.tap("#forget_confirm");
    browser.shows("The room is not set up");
}

#[test]
fn an_action_chosen_on_an_old_status_is_refused() {
    let (content, data) = (content(), folder(&[]));
    let kiosk = Kiosk::start(&mut morphospace(WORDS), content.path(), data.path());
    let get_uptime = || kiosk.status()["uptime_ms"].as_u64().unwrap();
    let old_uptime = get_uptime();
    eventually("the status to age", || (get_uptime() > old_uptime + 3000).then_some(()));
    let headers =
        [format!("Authorization: Bearer {SECRET}"), format!("Status-Uptime: {old_uptime}")];
    let (code, _) = http::request(&kiosk.address, "POST /act", &[&headers[0], &headers[1]], CLOSE);
    assert!(code == 409 && kiosk.status()["closed"] == false);
}

/// An empty page of another origin.
fn another_site() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let page = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Elsewhere";
            thread::spawn(move || stream.read(&mut [0; 8192]).and_then(|_| stream.write_all(page)));
        }
    });
    address
}

#[test]
fn a_volunteer_runs_a_visit_from_chromium_and_names_stay_text() {
    const NAME: &str = "=1+1,\"<img src=x>\\{}";
    with_rig(|mut rig| {
        let eel = source("config/creatures/fireeel.ron");
        let first = &crate::support::content().creatures[0].presets[1].name;
        let content = folder(&[
            ("config/kiosk.ron", &CONFIG),
            (
                "config/creatures/fireeel.ron",
                &eel.replace(&format!("{first:?}"), &format!("{NAME:?}")),
            ),
            ("config/words/xx.ron", &r#"{"ui.language": "<b>Bold</b>"}"#),
        ]);
        let (data, browser) = (folder(&[]), Browser::open());
        let mut command = rig.morphospace(WORDS);
        let mut kiosk = Kiosk::start(command.env_remove("DISPLAY"), content.path(), data.path());
        browser.visit(&kiosk.address);
        browser.type_into("#secret", "not-the-secret\n");
        browser.shows("not the kiosk's secret");
        assert!(!browser.text().contains("Next visitor"));
        browser.type_into("#secret", &format!("{SECRET}\n"));
        // The head is put back, since a long wait for Chromium would count as lying still.
        rig.head.position.x += 0.1;
        rig.right.has_controller = true;
        rig.send();
        browser.shows("A visitor");

        browser.tap("#extend");
        eventually("more time", || {
            kiosk.status()["progress"]["left"].as_f64().filter(|&it| it > 240.0)
        });
        rig.right.stick.x = 1.0;
        rig.send();
        kiosk.program.until_event(Event::Preset { name: NAME.into() });
        browser.tap("#pause");
        browser.shows("Paused");
        for switch in ["calm", "seated", "gaze"] {
            browser.tap(&format!("#{switch}"));
            eventually(switch, || kiosk.status()["settings"][switch].as_bool().filter(|&it| it));
        }
        browser.tap("option[value=xx]");
        kiosk.program.until_event(Event::Language { name: "xx".into() });
        browser.tap("#next_visitor");
        kiosk.until_phase(Phase::Attract);
        browser.shows(NAME);
        browser.shows("<b>Bold</b>");
        assert_eq!(browser.evaluate("document.querySelectorAll('img, b').length"), 0);

        let visit = eventually("the row", || rows(data.path(), "visits").into_iter().next());
        assert_eq!([&visit["presets"], &visit["language"]], [&format!("'{NAME}"), "xx"]);
        assert_eq!(kiosk.metric(r#"preset_visits_total{preset="=1+1,\"<img src=x>\\{}"}"#), 1.0);
        Command::new("promtool").args(["check", "metrics"]).fed(kiosk.metrics()).succeeds();

        // The unlocked browser gives another site nothing, even one that has the secret.
        browser.visit(&another_site());
        let post = |options| {
            let options =
                format!("{{method: 'POST', body: '{CLOSE}', credentials: 'include', {options}}}");
            format!(
                "fetch('http://{}/act', {options}).then(it => it.type, () => 'refused')",
                kiosk.address
            )
        };
        assert_eq!(browser.evaluate(&post("mode: 'no-cors'".into())), "opaque");
        let with_secret =
            format!("headers: {}", json!({"Authorization": format!("Bearer {SECRET}")}));
        assert_eq!(browser.evaluate(&post(with_secret)), "refused");
        assert_eq!(kiosk.status()["closed"], false);

        browser.visit(&kiosk.address);
        browser.shows("Today's visits");
        browser.tap("#closed");
        kiosk.until_phase(Phase::Closed);
        kiosk.program.stop();
        browser.shows("The kiosk does not answer");
    });
}
