//! Failures that are the cluster's doing: any correct provider would have failed there too.

use serde_json::Value;

use crate::{
    check::Finding,
    error::{Error, Result},
    json::items,
    recorder::Exchange,
    runner::world::World,
};

impl World<'_> {
    /// An error if the cluster explains a failure in the step whose exchanges begin at `since`.
    pub async fn rule_out_the_cluster(&self, since: usize, findings: &[Finding]) -> Result<()> {
        let mut cause = None;
        if self.lease.stage.cluster.foreign {
            cause = self.recorder.log().borrow().exchanges[since..].iter().find_map(policy);
            cause = cause.or_else(|| self.taken_name(findings));
        }
        if cause.is_none() && self.scenario.requires.controllers == Some(true) {
            let pods = self.api().read(&format!("/api/v1/namespaces/{}/pods", self.lease.namespace)).await?;
            cause = items(&pods.unwrap_or_default()["items"]).iter().find_map(stuck_pod);
        }
        cause.map_or(Ok(()), |cause| Err(Error::Environment(cause)))
    }

    /// A provider looks before it creates, so the guard never hears of this clash.
    fn taken_name(&self, findings: &[Finding]) -> Option<String> {
        let names = &self.lease.grant.claims.names;
        let lines = findings.iter().flat_map(|finding| &finding.evidence).flat_map(|text| text.lines());
        let clash = lines
            .filter(|line| line.contains("already exists"))
            .find(|line| names.keys().any(|name| line.contains(name)))?;
        Some(format!(
            "the cluster already has an object that the scenario creates ({}); run it on another kind of cluster",
            clash.trim()
        ))
    }
}

/// A refusal by the permissions, quotas or admission rules that the cluster's owner has set up.
fn policy(exchange: &Exchange) -> Option<String> {
    let refusal = exchange.refusal.as_ref().filter(|_| !exchange.injected)?;
    let by_admission = ["admission webhook", "failed calling webhook", "ValidatingAdmissionPolicy"];
    (matches!(refusal.code, 401 | 403) || by_admission.iter().any(|words| refusal.message.contains(words))).then(|| {
        format!(
            "the cluster's own rules refused a request for {} ({}); use other credentials or another kind of cluster",
            exchange.location, refusal.message
        )
    })
}

/// A pod that the cluster cannot run, for want of a node or of its image.
fn stuck_pod(pod: &Value) -> Option<String> {
    let status = &pod["status"];
    let containers = ["initContainerStatuses", "containerStatuses"].into_iter().flat_map(|key| items(&status[key]));
    let states = containers.map(|container| &container["state"]["waiting"]).chain(items(&status["conditions"]));
    let is_stuck = |state: &&Value| {
        matches!(state["reason"].as_str(), Some("ErrImagePull" | "ImagePullBackOff" | "Unschedulable"))
    };
    let state = states.into_iter().find(is_stuck)?;
    Some(format!(
        "the cluster cannot run the scenario's pod {} ({}: {}); it needs a free node that can pull the image",
        pod["metadata"]["name"].as_str()?,
        state["reason"].as_str()?,
        state["message"].as_str().unwrap_or_default()
    ))
}
