//! The HTML report, opened from a file in Chromium and worked by keyboard.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

use crate::{
    reports::{CONTROLS_SPELLED, MARKUP, hostile, project, result, with},
    support::Project,
};

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --window-size=1280,800";

/// A report in a browser, which is driven over the DevTools protocol.
struct Page {
    browser: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    _project: Project,
}

impl Page {
    fn of(results: &[Value]) -> Self {
        let project = project(results);
        project.tfconform("report in.json --html report.html");
        let address = format!("file://{}", project.path("report.html").display());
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
        let mut page = Self { browser, replies, session: None, calls: 0, events: Vec::new(), _project: project };
        let target = page.call("Target.createTarget", json!({"url": "about:blank"}));
        page.session =
            Some(page.call("Target.attachToTarget", with(target, json!({"flatten": true})))["sessionId"].take());
        for domain in ["Page", "Network", "Runtime", "Log"] {
            page.call(&format!("{domain}.enable"), json!({}));
        }
        page.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        page.call("Page.navigate", json!({"url": address}));
        page.eval("new Promise(done => document.readyState == 'complete' ? done() : addEventListener('load', done))");
        page
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let call =
            with(json!({"id": self.calls, "method": method, "params": parameters}), json!({"sessionId": self.session}));
        write!(self.browser.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "chromium ended, or is not on the PATH");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn eval(&mut self, expression: &str) -> Value {
        let parameters = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", parameters);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// Presses keys, which spaces separate.
    fn press(&mut self, keys: &str) -> &mut Self {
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
    fn seen(&mut self, selector: &str) -> Vec<String> {
        let texts = self.eval(&format!(
            "[...document.querySelectorAll({})]
                .filter(element => element.checkVisibility({{visibilityProperty: true}}))
                .map(element => element.textContent)",
            json!(selector)
        ));
        serde_json::from_value(texts).unwrap()
    }

    #[track_caller]
    fn asked_for_nothing_and_raised_no_error(&self) {
        let named = |method: &str| self.events.iter().filter(|event| event["method"] == method).collect::<Vec<_>>();
        assert_eq!(named("Network.requestWillBeSent").len(), 1, "{:?}", named("Network.requestWillBeSent"));
        assert_eq!([named("Runtime.exceptionThrown"), named("Log.entryAdded")].concat(), [] as [&Value; 0]);
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        // `wait` closes the pipe, at which Chromium ends.
        let _ = self.browser.wait();
    }
}

fn small_matrix() -> Page {
    let failure = json!({"step": 2, "check": "live", "transcript": "2. apply", "diff": " same\n-old\n+new\n"});
    Page::of(&[
        with(result("istio/route", "2.8.0", "pass"), json!({"tags": ["istio"]})),
        with(result("istio/route", "3.1.0", "known-bug"), json!({"tags": ["istio"]})),
        result("lone", "2.8.0", "pass"),
        with(result("secret", "2.8.0", "fail"), failure),
        with(result("secret", "3.1.0", "pass"), json!({"transcript": "1. plan"})),
    ])
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn the_keyboard_reaches_every_cell_and_opens_its_transcript() {
    let mut page = small_matrix();
    assert_eq!(page.seen("td button"), ["pass", "known", "pass", "FAIL", "pass"]);
    assert!(page.seen("dialog").is_empty());

    // Three verdicts, the tag and the search come before the grid.
    assert_eq!(page.press("Tab Tab Tab Tab Tab Tab ArrowRight").seen(":focus"), ["known"]);
    assert_eq!(page.press("ArrowDown Enter").seen("dialog h2"), ["lone"]);
    page.press("Escape ArrowDown Enter");
    assert_eq!(page.seen("dialog strong"), ["fail at step 2 (live)"]);
    assert_eq!(page.seen("dialog pre"), [" same\n-old\n+new\n", "2. apply"]);
    assert_eq!(page.seen("del, ins"), ["-old\n", "+new\n"]);
    assert_eq!(page.press("Escape").seen(":focus"), ["FAIL"]);
    assert_eq!(page.press("End Space").seen("dialog h3, dialog pre"), ["Transcript", "1. plan"]);
    page.asked_for_nothing_and_raised_no_error();
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn filters_narrow_the_grid_by_verdict_tag_and_name() {
    let mut page = small_matrix();
    assert_eq!(page.press("Tab Space").seen("tbody th, td button"), ["istio/route", "known", "secret", "FAIL"]);
    assert_eq!(page.press("Tab Tab Tab ArrowDown").seen("output, td button"), ["1 of 5 shown", "known"]);
    assert_eq!(page.press("ArrowUp Tab s e Enter").seen("tbody th"), ["secret"]);
    assert_eq!(page.press("Tab").seen(":focus"), ["FAIL"]);
    page.asked_for_nothing_and_raised_no_error();
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn markup_in_a_result_stays_text() {
    let mut page = Page::of(&[hostile("1.0.0")]);
    page.press("Tab Tab Tab Tab Enter");
    let text = format!("{MARKUP}{CONTROLS_SPELLED}");
    for selector in ["tbody th", "th[scope=col]:not(.corner)", "dialog h2", "[data-text=description]", "dialog pre"] {
        let seen = page.seen(selector);
        assert!(!seen.is_empty() && seen.iter().all(|seen| seen.contains(&text)), "{selector}: {seen:?}");
    }
    let facts = page.eval("[document.title, document.scripts.length, document.links.length, filters.tag[1].value]");
    assert_eq!(facts, json!(["tfconform failed: 1 result: 1 fail", 2, 0, text]));
    page.asked_for_nothing_and_raised_no_error();
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn five_thousand_cells_cost_two_elements_each() {
    let cell = |number: usize| {
        let verdict = if number == 4999 { "fail" } else { "pass" };
        let result = result(&format!("s{}", number / 50), &format!("2.{}.0", number % 50), verdict);
        with(result, json!({"transcript": format!("a line of cell {number}\n").repeat(60)}))
    };
    let mut page = Page::of(&(0..5000).map(cell).collect::<Vec<_>>());
    assert_eq!(page.seen("output"), ["5000 of 5000 shown"]);
    assert!(page.eval("document.querySelectorAll('*').length").as_u64().unwrap() < 10_500);
    assert!(page.press("Tab Space Tab Tab Tab Tab Enter").seen("dialog pre")[0].starts_with("a line of cell 4999\n"));
    page.asked_for_nothing_and_raised_no_error();
}
