//! A page that is opened from a file in Chromium, and used with the keyboard and the mouse. If `SCREENSHOTS` names a
//! folder, the tests save pictures of the pages there.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{reports::with, support::Project};

pub const DESKTOP: u32 = 1280;
pub const PHONE: u32 = 360;

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update";

/// The browser is driven over the DevTools protocol.
pub struct Page {
    browser: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    width: u32,
    pub project: Project,
}

impl Page {
    pub fn open(project: Project, file: &str, width: u32) -> Self {
        // Chromium speaks the protocol on descriptors 3 and 4, and will not start its sandbox as root.
        let mut browser = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"])
            .args(FLAGS.split_whitespace())
            .args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", project.path("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(browser.stdout.take().unwrap());
        let mut page = Self { browser, replies, session: None, calls: 0, events: Vec::new(), width, project };
        let target = page.call("Target.createTarget", json!({"url": "about:blank"}));
        page.session =
            Some(page.call("Target.attachToTarget", with(target, json!({"flatten": true})))["sessionId"].take());
        for domain in ["Page", "Network", "Runtime", "Log"] {
            page.call(&format!("{domain}.enable"), json!({}));
        }
        page.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        let screen = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width == PHONE});
        page.call("Emulation.setDeviceMetricsOverride", screen);
        page.visit(file);
        page
    }

    /// Loads a file of the project anew, as a link from elsewhere would. `file` may end in `#…`.
    pub fn visit(&mut self, file: &str) -> &mut Self {
        self.call("Page.navigate", json!({"url": "about:blank"}));
        self.call("Page.navigate", json!({"url": format!("file://{}", self.project.path(file).display())}));
        self.until("location.protocol == 'file:'")
    }

    /// Waits until the page has loaded and a condition holds. The limit only keeps a broken test from hanging.
    #[track_caller]
    pub fn until(&mut self, condition: &str) -> &mut Self {
        let expression = json!({"expression": format!("document.readyState == 'complete' && Boolean({condition})")});
        for _ in 0..3000 {
            // While one page replaces another, the call itself may fail.
            if self.send("Runtime.evaluate", expression.clone())["result"]["result"]["value"] == true {
                return self;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        panic!("never happened: {condition}");
    }

    /// The Back button, within one page.
    pub fn back(&mut self) -> &mut Self {
        self.eval("new Promise(done => { addEventListener('hashchange', () => done()); history.back() })");
        self
    }

    /// Clicks where an element is, so that it fails if another one covers it.
    pub fn click(&mut self, selector: &str) -> &mut Self {
        let place = self.eval(&format!(
            "{{ const element = document.querySelector({});
                element.scrollIntoView({{block: 'center', inline: 'center'}});
                const box = element.getClientRects()[0];
                ({{x: box.x + box.width / 2, y: box.y + box.height / 2}}) }}",
            json!(selector)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                with(place.clone(), json!({"type": kind, "button": "left", "clickCount": 1})),
            );
        }
        self
    }

    /// Replaces the text of the focused field.
    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.eval("document.activeElement.select()");
        self.call("Input.insertText", json!({"text": text}));
        self
    }

    pub fn focus(&mut self, selector: &str) -> &mut Self {
        self.eval(&format!("document.querySelector({}).focus()", json!(selector)));
        self
    }

    /// Clicks the first Copy button inside an element, and returns what is then on the clipboard.
    pub fn copy_from(&mut self, selector: &str) -> String {
        self.call(
            "Browser.grantPermissions",
            json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}),
        );
        let button = format!("{selector} pre + button");
        self.click(&button).until(&format!("document.querySelector({}).textContent == 'Copied'", json!(button)));
        self.eval("navigator.clipboard.readText()").as_str().unwrap().to_owned()
    }

    /// Asserts that neither the page nor an open dialog must be scrolled sideways.
    #[track_caller]
    pub fn fits_the_screen(&mut self, screenshot_name: &str) -> &mut Self {
        if let Some(folder) = std::env::var_os("SCREENSHOTS") {
            let picture = self.call("Page.captureScreenshot", json!({}));
            let path = Path::new(&folder).join(format!("{screenshot_name}-{}.png", self.width));
            std::fs::write(path, BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap()).unwrap();
        }
        let too_wide = "[...document.querySelectorAll('html, dialog')].some(box => box.scrollWidth > box.clientWidth)";
        assert_eq!(self.eval(&format!("[innerWidth, {too_wide}]")), json!([self.width, false]), "{screenshot_name}");
        self
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut reply = self.send(method, parameters);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    fn send(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let call =
            with(json!({"id": self.calls, "method": method, "params": parameters}), json!({"sessionId": self.session}));
        write!(self.browser.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "chromium ended, or is not on the PATH");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == self.calls {
                return message;
            }
            self.events.push(message);
        }
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        let parameters = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", parameters);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// Presses keys, which spaces separate.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.split(' ') {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                "Space" => (32, " "),
                "End" => (35, ""),
                "Home" => (36, ""),
                "ArrowLeft" => (37, ""),
                "ArrowUp" => (38, ""),
                "ArrowRight" => (39, ""),
                "ArrowDown" => (40, ""),
                letter => (letter.to_ascii_uppercase().as_bytes()[0], letter),
            };
            let key = if key == "Space" { " " } else { key };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
                self.call("Input.dispatchKeyEvent", event);
            }
        }
        self
    }

    /// The text of the elements that can be seen.
    pub fn seen(&mut self, selector: &str) -> Vec<String> {
        let texts = self.eval(&format!(
            "[...document.querySelectorAll({})]
                .filter(element => element.checkVisibility({{visibilityProperty: true}}))
                .map(element => element.textContent)",
            json!(selector)
        ));
        serde_json::from_value(texts).unwrap()
    }

    #[track_caller]
    pub fn asked_for_nothing_and_raised_no_error(&self) {
        let named = |method: &str| self.events.iter().filter(|event| event["method"] == method).collect::<Vec<_>>();
        for request in named("Network.requestWillBeSent").iter().map(|event| &event["params"]) {
            let is_file = request["request"]["url"].as_str().unwrap().starts_with("file:");
            assert!(is_file && request["type"] == "Document", "{request}");
        }
        assert_eq!([named("Runtime.exceptionThrown"), named("Log.entryAdded")].concat(), [] as [&Value; 0]);
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        // `wait` closes the pipe, at which Chromium ends.
        let _ = self.browser.wait();
    }
}
