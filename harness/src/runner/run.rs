//! One run: its state, its way through the steps, and its end.

use indexmap::IndexMap;
use serde_json::Value;

use super::{
    Cell, Ending, Lease, Mode, Outcome, Runner, binaries::ProviderBinary, driver::Driver, keep, steps::SavedPlan,
    world::World,
};
use crate::{
    check::{Failure, Finding},
    engine::Engine,
    error::{Error, Result},
    provider::ImportBlock,
    scenario::{Check, Configuration, HclFacts, namespace},
    scratch,
    transcript::{Redactor, Secrets, Transcript},
    version::Version,
};

/// Why a run goes no further.
pub enum Stop {
    Failed(Check, Vec<Finding>),
    /// The provider refused as `may_error` allows.
    Accepted,
    Unsupported(String),
    Broken(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}

pub type Flow<T = ()> = Result<T, Stop>;

/// A manifest that the state has held, with each form in which it was applied to its present object.
#[derive(Default)]
pub struct Applied {
    pub uid: Value,
    pub forms: Vec<Value>,
}

pub struct Run<'a> {
    pub runner: &'a Runner,
    pub cell: &'a Cell,
    pub world: World<'a>,
    pub driver: Driver<'a>,
    pub tested: ProviderBinary,
    pub configuration: Configuration,
    /// What the final destroy uses if the scenario ends on a configuration that was refused, as it expected.
    pub last_good: Option<Configuration>,
    pub refused: bool,
    pub imports: Vec<ImportBlock>,
    pub saved: Option<SavedPlan>,
    pub applied: IndexMap<String, Applied>,
    /// The release that last wrote the state.
    pub state_writer: Option<Version>,
    pub engine_has_run: bool,
    /// How many of the recorder's exchanges came before this step, and how many are in the transcript.
    pub step_began_at: usize,
    pub told: usize,
    pub transcript: Transcript,
    pub secrets: Secrets,
}

/// Plays the cell's scenario on a prepared lease, and fills in `outcome`.
pub async fn play(
    runner: &Runner,
    cell: &Cell,
    lease: &Lease,
    engine: Engine,
    tested: ProviderBinary,
    mode: Mode,
    outcome: &mut Outcome,
) -> Result<()> {
    let (scenario, folder) = (&*cell.scenario, runner.scratch.folder("run-")?);
    // Two configurations of a provider need two processes.
    let mut texts = scenario.configurations().flat_map(|stage| {
        stage
            .hcl
            .into_iter()
            .chain(stage.files.into_iter().filter_map(|(path, text)| path.ends_with(".tf").then_some(text)))
    });
    let has_alias = texts.any(|hcl| HclFacts::parse(&hcl).is_ok_and(|facts| facts.configures_a_provider()));
    let driver = Driver::new(
        runner,
        folder.path(),
        &lease.namespace,
        engine,
        tested.clone(),
        if has_alias { Mode::Fresh } else { mode },
    )?;
    let world = World::new(scenario, lease).await?;
    scratch::write(&driver.kubeconfig(), &world.recorder.kubeconfig)?;

    let mut run = Run {
        runner,
        cell,
        secrets: Secrets::of_scenario(scenario, &lease.namespace),
        world,
        driver,
        tested,
        configuration: scenario.first_configuration(),
        last_good: None,
        refused: false,
        imports: Vec::new(),
        saved: None,
        applied: IndexMap::new(),
        state_writer: None,
        engine_has_run: false,
        step_began_at: 0,
        told: 0,
        transcript: Transcript::default(),
    };
    let stopped = run.all_steps().await.err();
    run.conclude(stopped, outcome).await;
    if runner.options.keep {
        keep::hand_over(&run.driver, &lease.stage.cluster.kubeconfig)?;
        outcome.kept = Some(folder.keep().join("config"));
    }
    Ok(())
}

impl Run<'_> {
    /// The error has the number of the step that stopped the run.
    async fn all_steps(&mut self) -> Result<(), (Option<usize>, Stop)> {
        for (step, number) in self.world.scenario.steps.iter().zip(1..) {
            self.transcript.step(number, step);
            self.step_began_at = self.told;
            self.step(step).await.map_err(|stop| (Some(number), stop))?;
        }
        self.step_began_at = self.told;
        self.final_destroy().await.map_err(|stop| (None, stop))
    }

    /// Fails `check` if there are findings, unless the scenario or the step skips it.
    pub fn judge(&self, check: Check, step_skips: &[Check], findings: Vec<Finding>) -> Flow {
        if findings.is_empty() || self.skips(check, step_skips) { Ok(()) } else { Err(Stop::Failed(check, findings)) }
    }

    pub fn skips(&self, check: Check, step_skips: &[Check]) -> bool {
        step_skips.contains(&check) || self.world.scenario.skip_checks.contains(&check)
    }

    async fn conclude(&mut self, stopped: Option<(Option<usize>, Stop)>, outcome: &mut Outcome) {
        let (step, stop) = stopped.unzip();
        let stop = match stop {
            Some(Stop::Failed(check, findings)) => {
                Some(self.attribute(check, findings).await.unwrap_or_else(Stop::Broken))
            }
            other => other,
        };
        let redactor = self.redactor();
        outcome.ending = match stop {
            None | Some(Stop::Accepted) => Ending::Passed,
            Some(Stop::Unsupported(reason)) => {
                Ending::Unsupported { reason: redactor.redact(&reason), foreseen: false }
            }
            Some(Stop::Broken(error)) => Ending::Error(redactor.redact(&error.to_string())),
            Some(Stop::Failed(check, findings)) => {
                let tidy = |texts: Vec<&String>| {
                    Vec::from_iter(
                        texts.into_iter().map(|text| redactor.redact(text)).collect::<std::collections::BTreeSet<_>>(),
                    )
                };
                let evidence: Vec<&String> = findings.iter().flat_map(|finding| &finding.evidence).collect();
                let named = |text: &&String| {
                    [text.replace(&self.world.lease.namespace, namespace::PLACEHOLDER), (*text).clone()]
                };
                outcome.raw_evidence = evidence.iter().flat_map(named).collect();
                let message = tidy(findings.iter().map(|finding| &finding.text).collect()).join("\n");
                Ending::Failed(Failure { step: step.flatten(), check, message, evidence: tidy(evidence) })
            }
        };
        outcome.transcript = self.transcript.render(&redactor);
    }

    /// A failure stands only if the cluster is well and the provider under test was the one at work.
    async fn attribute(&mut self, check: Check, findings: Vec<Finding>) -> Result<Stop> {
        self.world.api().ready().await?;
        self.world.recorder.health()?;
        self.world.rule_out_the_cluster(self.step_began_at, &findings).await?;
        let why = self.why(check, &findings).await?;
        self.transcript.failure(check, &findings, &why);
        let at_work = &self.driver.provider.choice;
        Ok(if at_work.build == self.tested.choice.build {
            Stop::Failed(check, findings)
        } else {
            Stop::Unsupported(format!("{at_work}, which is not under test, failed `{check}`: {}", findings[0].text))
        })
    }

    fn redactor(&mut self) -> Redactor {
        let log = self.world.recorder.log().borrow();
        log.secrets.iter().for_each(|secret| self.secrets.of_secret(secret));
        log.exchanges
            .iter()
            .filter(|write| write.location.plural == "secrets")
            .for_each(|write| self.secrets.of_secret(&write.body));
        self.secrets.text(self.world.recorder.token());
        let folder = self.driver.workspace.folder.parent().map(|root| root.display().to_string()).unwrap_or_default();
        let causes =
            log.exchanges.iter().filter_map(|exchange| Some(exchange.refusal.as_ref()?.causes.clone())).collect();
        Redactor::new(
            &self.secrets,
            vec![(self.world.lease.namespace.clone(), "<namespace>"), (folder, "<folder>")],
            causes,
        )
    }
}
