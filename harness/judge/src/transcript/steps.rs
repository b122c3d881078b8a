//! A trace's steps, as a transcript shows them.

use tfconform_format::scenario::Check;

use super::{Redactor, lines::Lines, plan, traffic};
use crate::{
    engine::Diagnostic,
    judge::{Finding, Judgement},
    trace::{StepTrace, Trace, Work},
};

pub fn render(trace: &Trace, judgement: &Judgement, redactor: &Redactor) -> String {
    let mut lines = Lines::new(redactor);
    for (step, findings) in trace.steps.iter().zip(&judgement.findings) {
        if step.title.is_empty() && step.succeeded() {
            continue;
        }
        add_step(&mut lines, step);
        let advice = findings.iter().filter_map(|finding| match finding {
            // Most objects have some, and they would bury what the scenario is about.
            Finding::Advice(fault) if fault.check == Check::Extras => None,
            Finding::Advice(fault) => Some(format!("note ({}): {}", fault.check, fault.text)),
            _ => None,
        });
        lines.add_sorted(1, advice);
        if let Some(first) = judgement.faults.first().filter(|_| step.number == judgement.step) {
            lines.add(1, [format!("FAILED {}", first.check)]);
            // The errors that a fault only quotes stand just above.
            lines.add(2, judgement.faults.iter().filter(|fault| !fault.is_quoted).map(|fault| &fault.text));
            lines.add(2, judgement.why.iter().map(|line| format!("why: {line}")));
        }
    }
    lines.text
}

fn add_step(lines: &mut Lines, step: &StepTrace) {
    let title = if step.title.is_empty() { "load the provider" } else { &step.title };
    lines.add(0, [step.number.map_or(title.to_owned(), |number| format!("{number}. {title}"))]);
    lines.add(1, step.meanwhile.iter().map(|title| format!("meanwhile: {title}")));
    if let Some(work) = &step.work {
        add_work(lines, "plan", work);
    }
    // An empty next plan, and its dry runs, are of no interest.
    if let Some(work) = step.next_plan.as_ref().filter(|work| work.reply.failed() || work.reply.changes) {
        lines.add(1, work.plan.is_none().then_some("next plan: failed"));
        add_work(lines, "next plan", work);
    }
}

fn add_work(lines: &mut Lines, label: &str, Work { plan, reply, exchanges }: &Work) {
    if let Some(plan) = plan {
        plan::add(lines, label, plan);
    }
    lines.add(1, traffic::blocks(exchanges));
    let block = |level: &str, diagnostic: &Diagnostic| {
        let about =
            diagnostic.address.as_ref().filter(|_| !diagnostic.from_text).map(|address| format!(" in {address}"));
        format!("{level}{}: {}\n{}", about.unwrap_or_default(), diagnostic.summary.trim(), diagnostic.detail.trim())
    };
    // Which call a crash cuts off is a matter of chance, and the panic line says more.
    let errors = reply.errors.iter().filter(|error| !error.lost_provider()).map(|error| block("error", error));
    lines.add_sorted(1, errors.chain(reply.warnings.iter().map(|warning| block("warning", warning))));
    lines.add(1, reply.crash().map(|crash| format!("crash: {}", crash.line)));
    lines.add(1, reply.timed_out.as_ref().map(|_| "timed out"));
}
