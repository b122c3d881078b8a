//! The folder that `--trace` fills for one run: for each step its configuration, and each command with its output, the
//! provider's log and the requests that were sent.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Value, json};
use tfconform_base::{
    Context, Result,
    output::{Access, Folder},
};
use tfconform_judge::{
    engine::{Command, Reply},
    trace::Trace,
};
use walkdir::WalkDir;

use crate::recorder::{Messages, Recorder};

const TRANSCRIPT: &str = "transcript.txt";
const TRACE: &str = "trace.json";
/// The paths that [`Journal::command`] can write, and the folders that lead to them.
const STEP_PATHS: &str = concat!(
    r"^(\d\d+-[^/]+|final-destroy)",
    r"(/configuration(/.*)?|/\d+-[^/]+(/((plan|state|requests)\.json|(engine|provider)\.log))?)?$"
);

pub struct Journal {
    pub folder: PathBuf,
    progress: Mutex<Progress>,
}

struct Progress {
    files: Folder,
    /// The folder of the step under way, and how many commands it has had.
    step: PathBuf,
    commands: usize,
}

impl Journal {
    /// The files that an earlier trace left in `folder` are removed.
    pub fn new(folder: PathBuf) -> Result<Self> {
        let mut files = Self::open(&folder)?;
        files.clear()?;
        files.write(TRANSCRIPT, "The run did not come to its end.\n")?;
        Ok(Self { folder, progress: Mutex::new(Progress { files, step: PathBuf::new(), commands: 0 }) })
    }

    /// Refuses if a trace in `folder` could meet a file of the user's.
    pub fn check(folder: &Path) -> Result<()> {
        Self::open(folder).map(drop)
    }

    fn open(folder: &Path) -> Result<Folder> {
        let (files, pattern) = (Folder::open(folder, "trace", Access::Private)?, Regex::new(STEP_PATHS));
        let pattern = pattern.expect("a valid pattern");
        let inside = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned();
        let steps =
            WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|it| pattern.is_match(&inside(it.path())));
        let present =
            steps.flatten().filter(|it| it.depth() > 1 && !it.file_type().is_dir()).map(|it| inside(it.path()));
        [TRANSCRIPT.into(), TRACE.into()].into_iter().chain(present).try_for_each(|path| files.check(path))?;
        Ok(files)
    }

    pub(super) fn begin(&self, number: Option<usize>, title: &str) {
        let (verb, mut progress) = (title.split(' ').next().unwrap_or_default(), self.progress.lock());
        progress.step = number.map_or("final-destroy".into(), |number| format!("{number:02}-{verb}").into());
        progress.commands = 0;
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
        let Progress { files: folder, step, commands: count } = &mut *self.progress.lock();
        *count += 1;
        let mut write =
            |name: &str, text: &str| folder.write(step.join(name), &text.replace(recorder.token(), "<token>"));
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
        let files = &mut self.progress.lock().files;
        files.write(TRACE, &serde_json::to_string_pretty(&trace).context("cannot write the trace")?)?;
        files.write(TRANSCRIPT, transcript)
    }
}
