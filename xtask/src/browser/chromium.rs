//! One tab of headless Chromium, driven by the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use base64ct::{Base64, Encoding};
use serde_json::{Value, json};

use super::Outcome;

/// Only there so that a browser that hangs can't hang the task.
const PATIENCE: Duration = Duration::from_secs(120);
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --hide-scrollbars \
    --disable-background-networking --disable-component-update --disable-sync --remote-debugging-pipe";
/// Chromium reads descriptor 3 and writes to 4, which a shell can set up with no unsafe code.
const REDIRECT: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#;

pub struct Chromium {
    process: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    session: Option<String>,
    calls: u64,
    /// The address that was last opened, without its fragment.
    address: String,
    has_loaded: bool,
    /// Console errors and requests since they were last taken.
    pub faults: Vec<String>,
}

impl Chromium {
    /// `folder` takes its profile and its log.
    pub fn start(program: &Path, folder: &Path) -> Outcome<Chromium> {
        let log = std::fs::File::create(folder.join("chromium.log"))?;
        // Its sandbox won't start as root.
        let as_root = (log.metadata()?.uid() == 0).then_some("--no-sandbox");
        let mut command = Command::new("sh");
        command.args(["-c", REDIRECT]).arg(program).args(FLAGS.split_whitespace()).args(as_root);
        command.arg(format!("--user-data-dir={}", folder.join("profile").display()));
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log).spawn()?;
        let (input, replies) = process.stdin.take().zip(process.stdout.take()).ok_or("no pipe")?;
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let messages = BufReader::new(replies).split(0).map_while(Result::ok);
            messages
                .filter_map(|it| serde_json::from_slice(&it).ok())
                .try_for_each(|it| sender.send(it))
        });
        let (session, address, faults) = Default::default();
        let mut browser = Chromium {
            process,
            input,
            output,
            session,
            calls: 0,
            address,
            has_loaded: false,
            faults,
        };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }))?;
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        let attached = browser.call("Target.attachToTarget", attach)?;
        browser.session = attached["sessionId"].as_str().map(str::to_owned);
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}))?;
        }
        Ok(browser)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Outcome<Value> {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = json!(session);
        }
        self.input.write_all(format!("{message}\0").as_bytes())?;
        loop {
            let mut reply = self.receive()?;
            if reply["id"] == self.calls {
                return match reply.get("error") {
                    Some(error) => Err(format!("{method}: {error}").into()),
                    None => Ok(reply["result"].take()),
                };
            }
        }
    }

    fn receive(&mut self) -> Outcome<Value> {
        let message = self.output.recv_timeout(PATIENCE);
        let message = message.map_err(|_| "Chromium doesn't answer; see chromium.log")?;
        let params = &message["params"];
        let url = params["request"]["url"].as_str().unwrap_or_default();
        let fault = match message["method"].as_str().unwrap_or_default() {
            "Page.loadEventFired" => {
                self.has_loaded = true;
                None
            }
            "Network.requestWillBeSent" if url != self.address && !url.starts_with("data:") => {
                Some(format!("a request for {url}"))
            }
            "Runtime.exceptionThrown" => Some(params["exceptionDetails"].to_string()),
            "Runtime.consoleAPICalled" if params["type"] == "error" => {
                Some(params["args"].to_string())
            }
            "Log.entryAdded" if params["entry"]["level"] == "error" => {
                Some(params["entry"]["text"].to_string())
            }
            _ => None,
        };
        self.faults.extend(fault);
        Ok(message)
    }

    /// Loads a file afresh, at a fragment such as `#L12` or at none.
    pub fn open(&mut self, file: &Path, fragment: &str) -> Outcome {
        let encoded = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let path: String = file.canonicalize()?.to_string_lossy().bytes().map(encoded).collect();
        // Going to a fragment of the page that is open would load nothing.
        if self.address == format!("file://{path}") {
            self.load("about:blank")?;
        }
        self.address = format!("file://{path}");
        self.load(&format!("{}{fragment}", self.address))
    }

    fn load(&mut self, url: &str) -> Outcome {
        self.has_loaded = false;
        self.call("Page.navigate", json!({ "url": url }))?;
        while !self.has_loaded {
            self.receive()?;
        }
        Ok(())
    }

    pub fn eval(&mut self, expression: &str) -> Outcome<Value> {
        let params =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", params)?;
        match reply.get("exceptionDetails") {
            Some(error) => Err(format!("`{expression}` threw {error}").into()),
            None => Ok(reply["result"]["value"].take()),
        }
    }

    pub fn expect(&mut self, what: &str, expression: &str) -> Outcome {
        match self.eval(expression)? {
            Value::Bool(true) => Ok(()),
            other => Err(format!("expected that {what}, but `{expression}` is {other}").into()),
        }
    }

    pub fn press(&mut self, key: &str) -> Outcome {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key }))?;
        }
        Ok(())
    }

    /// Saves a screenshot, or for a `.pdf` the printed page.
    pub fn save(&mut self, file: &Path) -> Outcome {
        let is_print = file.extension().is_some_and(|it| it == "pdf");
        let method = if is_print { "Page.printToPDF" } else { "Page.captureScreenshot" };
        let reply = self.call(method, json!({}))?;
        let bytes = Base64::decode_vec(reply["data"].as_str().unwrap_or_default());
        Ok(std::fs::write(file, bytes.map_err(|it| it.to_string())?)?)
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.session = None;
        if self.call("Browser.close", json!({})).is_err() {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}
