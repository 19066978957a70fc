//! Headless Chromium the size of a tablet, through WebDriver.

use std::{
    io::{BufRead, BufReader},
    os::unix::fs::MetadataExt,
    process::{Child, Command, Stdio},
    thread,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::http;
use crate::support::{eventually, folder};

pub struct Browser {
    driver: Child,
    address: String,
    /// The path under which commands go.
    session: String,
    _profile: TempDir,
}

impl Browser {
    pub fn open() -> Self {
        let mut command = Command::new("chromedriver");
        let mut driver = command.arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port =
            lines.find_map(|it| Some(it.split_once("successfully on port ")?.1.replace('.', "")));
        thread::spawn(move || lines.for_each(drop));

        let profile = folder(&[]);
        let data = format!("--user-data-dir={}", profile.path().display());
        let mut args = Vec::from_iter(
            "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --no-proxy-server --window-size=820,1180"
                .split_whitespace(),
        );
        args.extend([data.as_str(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]);
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        args.extend(is_root.then_some("--no-sandbox"));
        let wanted =
            json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": args}}}});

        let address = format!("127.0.0.1:{}", port.unwrap());
        let mut browser = Self { driver, address, session: String::new(), _profile: profile };
        let id = browser.post("/session", wanted)["sessionId"].take();
        browser.session = format!("/session/{}", id.as_str().unwrap());
        browser
    }

    pub fn visit(&self, address: &str) {
        self.post("/url", json!({"url": format!("http://{address}/")}));
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.post("/window/rect", json!({"width": width, "height": height}));
    }

    /// A promise is waited for.
    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// Until a reader can see this text.
    #[track_caller]
    pub fn shows(&self, text: &str) {
        eventually(text, || self.text().contains(text).then_some(()));
    }

    pub fn text(&self) -> String {
        self.evaluate("document.body.innerText").as_str().unwrap().to_owned()
    }

    /// Once it is enabled.
    pub fn tap(&self, selector: &str) {
        let is_ready = format!("document.querySelector({selector:?})?.disabled === false");
        eventually(selector, || self.evaluate(&is_ready).as_bool().filter(|&it| it));
        self.post(&format!("{}/click", self.element(selector)), json!({}));
    }

    pub fn type_into(&self, selector: &str, text: &str) {
        self.post(&format!("{}/value", self.element(selector)), json!({"text": text}));
    }

    fn element(&self, selector: &str) -> String {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        format!("/element/{}", found["element-6066-11e4-a52e-4f735466cecf"].as_str().unwrap())
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let line = format!("POST {}{path}", self.session);
        let (code, text) = http::request(&self.address, &line, &[], &body.to_string());
        assert_eq!(code, 200, "{line} {body}: {text}");
        serde_json::from_str::<Value>(&text).unwrap()["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        http::request(&self.address, &format!("DELETE {}", self.session), &[], "");
        drop(self.driver.kill().and_then(|()| self.driver.wait()));
    }
}
