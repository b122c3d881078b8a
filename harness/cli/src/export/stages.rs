//! The configuration and the release that a script has come to, and the folders that hold each configuration.

use indexmap::IndexMap;
use tfconform_base::{Result, version::Version};
use tfconform_format::{
    hcl::{self, Shapes},
    program::Configuration,
    provider::ImportBlock,
    scenario::Release,
};
use tfconform_runtime::{
    process::quote,
    session::{Build, ProviderChoice},
};

use super::script::{Script, cannot};

pub struct Stages<'a> {
    pub configuration: Configuration,
    pub imports: Vec<ImportBlock>,
    /// Whether the last `plan` step plans to destroy.
    pub saved_plan_destroys: bool,
    shapes: &'a Shapes,
    version: Version,
    /// The command that puts the next release in place. It needs a configuration to be there first.
    next_release: Option<String>,
    staged: IndexMap<String, String>,
    count: usize,
}

impl<'a> Stages<'a> {
    pub fn new(configuration: Configuration, tested: &ProviderChoice, shapes: &'a Shapes) -> Self {
        let (imports, saved_plan_destroys, staged, count) = Default::default();
        let (version, next_release) = (tested.counts_as(), Some(tested_release(tested)));
        Self { configuration, imports, saved_plan_destroys, shapes, version, next_release, staged, count }
    }

    pub fn use_release(&mut self, release: &Release, tested: &ProviderChoice) -> Result<()> {
        let (version, command) = match release {
            Release::Tested => (tested.counts_as(), tested_release(tested)),
            Release::Provider(..) | Release::Engine(..) => {
                return Err(cannot("a script has one provider and one engine"));
            }
            Release::Other(version) => {
                let variable = format!("PROVIDER_BINARY_{}_{}_{}", version.major, version.minor, version.patch);
                (version.clone(), format!("release {version} \"${{{variable}:-}}\""))
            }
        };
        (self.version, self.next_release) = (version, Some(command));
        Ok(())
    }

    /// Writes the configuration as a new stage, if it has changed since the last.
    pub fn stage(&mut self, script: &mut Script) -> Result<()> {
        let mut files = script.rendering.files(&self.configuration, &self.imports, &self.version)?;
        for text in files.values_mut().filter(|text| hcl::needs_shapes(text)) {
            *text = self.shapes.apply(text).map_err(cannot)?;
        }
        if files != self.staged {
            self.count += 1;
            script
                .files
                .extend(files.iter().map(|(path, text)| (format!("stage-{}/{path}", self.count), text.clone())));
            script.say(format!("stage stage-{}", self.count));
            self.staged = files;
        }
        script.lines.extend(self.next_release.take());
        Ok(())
    }
}

fn tested_release(tested: &ProviderChoice) -> String {
    match &tested.build {
        Build::Release(version) => format!("release {version} \"${{PROVIDER_BINARY:-}}\""),
        Build::Attached { .. } => unreachable!("only `run` has --attach"),
        Build::Path { path, .. } => {
            let path = quote(std::path::absolute(path).unwrap_or(path.clone()));
            format!("release '' \"${{PROVIDER_BINARY:-$(echo {path})}}\"")
        }
    }
}
