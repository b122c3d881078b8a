//! The folder that `--trace` fills for one run: for each step its configuration, and each command with its output, the
//! provider's log and the requests that were sent.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard},
};

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::{
    engine::{Command, Reply},
    error::{Context, Result},
    recorder::{Messages, Recorder},
    scratch,
    trace::Trace,
};

pub struct Journal {
    pub folder: PathBuf,
    /// The folder of the step under way, and how many commands it has had.
    step: Mutex<(PathBuf, usize)>,
}

impl Journal {
    /// What an earlier run left in `folder` is removed.
    pub fn new(folder: PathBuf) -> Result<Self> {
        if folder.join("transcript.txt").exists() {
            std::fs::remove_dir_all(&folder).usage(format!("cannot replace {}", folder.display()))?;
        }
        std::fs::create_dir_all(&folder).usage(format!("cannot make {}", folder.display()))?;
        // Marks the folder as ours, in case the run is cut off.
        scratch::write(&folder.join("transcript.txt"), "The run did not come to its end.\n")?;
        Ok(Self { step: Mutex::new((folder.clone(), 0)), folder })
    }

    fn step(&self) -> MutexGuard<'_, (PathBuf, usize)> {
        self.step.lock().expect("no panic while locked")
    }

    pub(super) fn begin(&self, number: Option<usize>, title: &str) {
        let verb = title.split(' ').next().unwrap_or_default();
        *self.step() =
            (self.folder.join(number.map_or("final-destroy".into(), |number| format!("{number:02}-{verb}"))), 0);
    }

    /// There is no reply if the command was cut off.
    pub(super) fn command(
        &self,
        command: Command<'_>,
        reply: Option<&Reply>,
        files: &IndexMap<String, String>,
        recorder: &Recorder,
        messages: &Messages,
    ) -> Result<()> {
        let (folder, count) = &mut *self.step();
        *count += 1;
        let write =
            |name: &str, text: &str| scratch::write(&folder.join(name), text.replace(recorder.token(), "<token>"));
        files
            .iter()
            .try_for_each(|(path, text)| write(&format!("configuration/{}", path.replace("../", "up/")), text))?;

        let name = format!("{count}-{}", command.arguments(true)[0]);
        let (stdout, stderr) = reply.map_or(("", ""), |reply| (&reply.stdout, &reply.stderr));
        match (command, serde_json::from_str::<Value>(stdout)) {
            (Command::Show { plan }, Ok(shown)) => {
                write(&format!("{name}/{}.json", plan.map_or("state", |_| "plan")), &format!("{shown:#}\n"))?
            }
            _ => write(&format!("{name}/engine.log"), stdout)?,
        }
        write(&format!("{name}/provider.log"), stderr)?;

        let mut wire = Vec::new();
        recorder.log().send_modify(|log| wire = log.wire.replace(Vec::new()).unwrap_or_default());
        wire.sort_by_key(|message| message.at);
        let requests = wire.iter().map(|message| {
            let time = humantime::format_rfc3339_millis(message.at).to_string();
            json!({"time": time, "method": message.method, "path": message.path, "body": message.body(messages), "status": message.status, "answer": message.answer})
        });
        write(&format!("{name}/requests.json"), &format!("{:#}\n", Value::from_iter(requests)))
    }

    pub fn finish(&self, trace: &Trace, transcript: &str) -> Result<()> {
        let trace = Trace { sensitive: Vec::new(), folder: String::new(), ..trace.clone() };
        scratch::write(
            &self.folder.join("trace.json"),
            serde_json::to_string_pretty(&trace).context("cannot write the trace")?,
        )?;
        scratch::write(&self.folder.join("transcript.txt"), transcript)
    }
}
