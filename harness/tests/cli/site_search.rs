//! The site's search by error, in Chromium, on the suite's own results.

use regex::Regex;
use rstest::rstest;
use serde_json::{Value, json};

use crate::{
    browser::{DESKTOP, PHONE, Page},
    site::built_in_site,
};

fn search_page(width: u32) -> Page {
    Page::open(built_in_site(), "site/index.html#ask=error", width)
}

/// The answer's sentence, and for each bug that it lists the scenario on its card.
fn search(page: &mut Page, pasted: &str) -> (String, Vec<String>) {
    page.focus("textarea").paste(pasted);
    (page.seen("#answer > [role=status]").concat(), page.seen("#answer .id"))
}

/// An error as an engine prints it: in a frame, wrapped, and with the place in the configuration.
fn printed(error: &str, resource_type: &str) -> String {
    let (summary, detail) = error.split_once(": ").unwrap_or((error, ""));
    let (mode, name) = resource_type.split_once('.').unwrap_or(("resource", resource_type));
    let mut lines = vec![
        format!("Error: {summary}"),
        String::new(),
        format!("  with module.billing.{resource_type}.ledger[\"eu\"],"),
        format!("  on modules/billing/main.tf line 12, in {mode} \"{name}\" \"ledger\":"),
        format!("  12: {mode} \"{name}\" \"ledger\" {{"),
        String::new(),
        String::new(),
    ];
    for word in detail.split(' ') {
        if lines.last().unwrap().len() + word.len() > 76 {
            lines.push(String::new());
        }
        *lines.last_mut().unwrap() += &format!("{word} ");
    }
    format!("╷\n{}╵\n", lines.iter().map(|line| format!("│ {line}\n")).collect::<String>())
}

fn crashed(panic: &str, provider: &str, site: &str, resource_type: &str) -> String {
    let (function, place) = site.trim_end_matches(')').split_once(" (").unwrap();
    format!(
        "{}\nStack trace from the terraform-provider-{provider}_v9.9.9 plugin:\n\n{panic}\n\ngoroutine 71 [running]:\n\
         github.com/example/terraform-provider-{provider}/{function}({{0xc000a1, 0x1, 0x1}})\n\t/src/{place} +0x2d4\n\n\
         Error: The terraform-provider-{provider}_v9.9.9 plugin crashed!\n",
        printed(
            "Plugin did not respond: The plugin encountered an error, and failed to respond to the call.",
            resource_type
        )
    )
}

/// With other names for the objects, the namespace, the resources and the map keys, and with other values.
fn renamed(error: &str) -> String {
    let changes = [
        (r"<namespace>/[\w-]+", "prod/ledger-api"),
        (r#""[^" ]*" (not found|is invalid|before update)"#, r#""ledger-api" $1"#),
        (r"<namespace>", "prod"),
        (r"\b((?:kubernetes|helm|kubectl)_\w+)\.\w+", "module.billing.$1.ledger"),
        (r#"provider\[\\""#, r#"provider[\"registry.opentofu.org/"#),
        (r#""(drop|reserved|agent|word|web|keys\.gpg)(\\?)""#, r#""tier$2""#),
        (r"annotations\.beat", "annotations.owner"),
        (r#""3000m""#, r#""2000m""#),
        (r#"StringVal\("3"\)"#, r#"StringVal("2")"#),
    ];
    changes
        .iter()
        .fold(error.to_owned(), |text, (from, to)| Regex::new(from).unwrap().replace_all(&text, *to).into_owned())
}

/// What a user with this symptom would paste. `None` if it is no error.
fn pasted(symptom: &Value) -> Option<String> {
    let texts = |key: &str| Vec::from_iter(symptom[key].as_array().unwrap().iter().map(|text| text.as_str().unwrap()));
    let (errors, resources) = (texts("errors"), texts("resources"));
    let error = errors.iter().find(|error| texts("messages").iter().any(|message| error.contains(message)));
    let error = error.or(errors.last())?;
    let resource = resources.iter().find(|it| error.contains(*it)).unwrap_or(resources.first()?);
    let provider = symptom["source"].as_str().unwrap().split('/').nth(1).unwrap();
    Some(match texts("crash_sites").first() {
        Some(site) => crashed(&renamed(errors.iter().find(|it| it.starts_with("panic"))?), provider, site, resource),
        None => printed(&renamed(error), resource),
    })
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn each_bugs_error_under_other_names_finds_that_bug_first() {
    let mut page = search_page(DESKTOP);
    let data = page.eval("JSON.parse(document.querySelector('#page-data').text)");
    let (mut total, mut missed) = (0, Vec::new());
    for bug in data["bugs"].as_array().unwrap() {
        let symptoms = bug["symptoms"].as_array().unwrap();
        for (symptom, text) in symptoms.iter().filter_map(|symptom| Some((symptom, pasted(symptom)?))) {
            let (sentence, found) = search(&mut page, &text);
            total += 1;
            assert!(sentence.contains(" in "), "{}: {sentence}\n{text}", symptom["id"]);
            if !symptoms.iter().any(|own| own["id"] == json!(found[0])) {
                missed.push(format!("{} gives {found:?}", symptom["id"]));
            }
        }
    }
    println!("{} of {total} errors find their own bug first. The others: {missed:#?}", total - missed.len());
    assert!(total >= 90 && missed.len() * 20 <= total, "{missed:#?} of {total}");
}

fn inconsistent(resource_type: &str, source: &str, change: &str) -> String {
    let error = format!(
        "Provider produced inconsistent result after apply: When applying changes to {resource_type}.main, provider \
         \"provider[\\\"registry.terraform.io/{source}\\\"]\" produced an unexpected new value: {change}. This is a bug \
         in the provider, which should be reported in the provider's own issue tracker."
    );
    printed(&error, resource_type)
}

/// A plan in which a namespace inside these blocks forces the replacement.
fn replaced_stateful_set(blocks: &[&str]) -> String {
    let lines = blocks.iter().map(|name| format!("{name} {{")).chain(["namespace = \"a\" # forces replacement".into()]);
    let lines: String = lines.zip(1..).map(|(line, depth)| format!("  {}~ {line}\n", "    ".repeat(depth))).collect();
    format!(
        "  # kubernetes_stateful_set_v1.db must be replaced\n-/+ resource \"kubernetes_stateful_set_v1\" \"db\" {{\n{lines}"
    )
}

/// An error as it is copied from Terragrunt, a CI log, a quotation, a chat, `-json` and a terminal with no colours.
fn copies(error: &str, resource_type: &str) -> [String; 6] {
    let (framed, (summary, detail)) = (printed(error, resource_type), error.split_once(": ").unwrap_or((error, "")));
    let plain = framed.replace("│ ", "").replace(['╷', '╵'], "");
    let after = |margin: &str, text: &str| text.lines().map(|line| format!("{margin}{line}\r\n")).collect();
    let diagnostic = json!({"summary": summary, "detail": detail, "address": format!("{resource_type}.ledger")});
    [
        after("12:01:02.123 STDERR [prod/app] tofu: ", &plain),
        after("deploy-1  | ", &framed),
        after("> ", &plain),
        framed.replace('\n', " "),
        json!({"@level": "error", "diagnostic": diagnostic}).to_string(),
        format!("{plain}\nReleasing state lock. This may take a few moments..."),
    ]
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn an_error_gives_the_same_answer_wherever_it_was_copied_from() {
    const OLD_STATE: &str = "Unable to Upgrade Resource State: This resource was implemented with an UpgradeState() \
        method, however Terraform was expecting an implementation for version 0 upgrade.";
    let mut page = search_page(DESKTOP);
    for (error, resource_type, bugs) in [
        (OLD_STATE, "helm_release", &["helm/state-from-2-8"][..]),
        (OLD_STATE, "cloudflare_record", &[]),
        ("secrets \"db\" not found", "data.kubernetes_secret", &["datasource/absent-secret"]),
    ] {
        for text in copies(error, resource_type) {
            assert_eq!(search(&mut page, &text).1, bugs, "{text}");
        }
    }
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn a_plan_an_engines_panic_and_a_few_words_find_their_bugs() {
    const PANIC: &str = "panic: inconsistent list element types (cty.String then cty.DynamicPseudoType)\n\
        goroutine 5 [running]:\ngithub.com/zclconf/go-cty/cty.ListVal({0xc0, 0x2})\n\tcty/value_init.go:166 +0x42e";
    let mut page = search_page(PHONE);
    let plan = replaced_stateful_set(&["spec", "template", "metadata"]);
    assert_eq!(search(&mut page, &plan).1, ["upgrade/statefulset-from-2-24"]);
    assert_eq!(search(&mut page, PANIC).1, ["free-form/uneven-nested-lists"]);
    assert_eq!(search(&mut page, "ConfigMap data disappeared").1[0], "configmap/annotate");
    assert_eq!(search(page.fits_the_screen("site-words"), "tolerations").1, ["deployment/well-known-toleration"]);

    search(&mut page, "Error: client rate limiter Wait returned an error: context deadline exceeded");
    assert!(page.seen("#answer > .hint")[0].starts_with("Your text names no resource type"));
    page.asked_for_nothing_and_raised_no_error();
}

#[test]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn another_providers_error_and_an_unknown_one_match_nothing() {
    const NIL: &str = "panic: interface conversion: interface {} is nil, not map[string]interface {}";
    const GENERATION: &str = ".metadata.generation: was cty.NumberIntVal(2), but now cty.NumberIntVal(3)";
    let mut page = search_page(DESKTOP);
    let foreign = [
        inconsistent("aws_s3_bucket_policy", "hashicorp/aws", "Root object was present, but now absent"),
        inconsistent("google_container_cluster", "hashicorp/google", GENERATION),
        inconsistent("kubectl_manifest", "gavinbunney/kubectl", GENERATION),
        crashed(NIL, "aws", "internal/service/s3.expandRules (s3/bucket.go:41)", "aws_s3_bucket"),
        printed(
            "Unexpected Identity Change: During the read operation, the provider returned another identity",
            "azurerm_subnet",
        ),
        printed("secrets \"db\" not found", "data.vault_generic_secret"),
        "  # aws_instance.web must be replaced\n  # (imported from \"i-1\")\n  ~ name = \"a\" # forces replacement"
            .into(),
        "Error: Move Resource State Not Supported\n\nThe \"aws_s3_object\" resource type does not support moving \
         resource state across resource types."
            .into(),
    ];
    for error in foreign {
        let (sentence, found) = search(&mut page, &error);
        assert!(found.is_empty() && sentence.ends_with("which was not tested."), "{sentence} {found:?}\n{error}");
    }
    let unknown = [
        "Error: the printer is out of paper".into(),
        "Error: creating S3 Bucket (logs): BucketAlreadyExists".into(),
        "Error: pods \"web\" not found".into(),
        "panic: runtime error: invalid memory address or nil pointer dereference\n\ngoroutine 1 [running]:\n\
         main.main()\n\t/src/main.go:12 +0x1d"
            .into(),
        "  # kubernetes_deployment.web is tainted, so must be replaced".into(),
        replaced_stateful_set(&["metadata"]),
        printed("Unauthorized", "kubernetes_deployment_v1"),
        crashed(NIL, "kubernetes", "kubernetes.expandOther (kubernetes/other.go:1)", "kubernetes_deployment_v1"),
        inconsistent(
            "kubernetes_manifest",
            "hashicorp/kubernetes",
            ".object.spec.replicas: was cty.NumberIntVal(1), but now cty.NumberIntVal(2)",
        ),
        inconsistent("kubernetes_service_v1", "hashicorp/kubernetes", GENERATION),
        printed(
            "Job.batch \"a\" is invalid: spec.completions: Invalid value: 2: field is immutable",
            "kubernetes_job_v1",
        ),
    ];
    for error in unknown {
        let (sentence, _) = search(&mut page, &error);
        assert!(sentence.starts_with("No known bug has "), "{sentence}\n{error}");
    }
    assert!(search(&mut page, "Error: Plugin did not respond").0.contains("paste the stack trace"));
    assert!(search(&mut page, "inconsistent result after apply").0.ends_with("Paste the whole error to be sure."));
}

#[rstest]
#[ignore = "needs Chromium; .ci/reports runs it"]
fn a_pasted_text_finds_its_fix_and_stays_out_of_the_address(#[values(DESKTOP, PHONE)] width: u32) {
    const PLAN: &str = r#"
  # kubernetes_manifest.deployer must be replaced
  # (imported from "apiVersion=v1,kind=ServiceAccount,namespace=ci,name=deployer")
  # Warning: this will destroy the imported resource
-/+ resource "kubernetes_manifest" "deployer" {
      + manifest = { # forces replacement
          + apiVersion = "v1""#;
    let mut page = search_page(width);
    assert_eq!(search(&mut page, PLAN).1[0], "serviceaccount/import");
    assert_eq!(search(&mut page, "Error: secrets \"db-password\" not found").1, ["datasource/absent-secret"]);
    let gone = "Error: Error deleting resource prod/app-config: configmaps \"app-config\" not found";
    assert_eq!(search(&mut page, gone).1, ["lifecycle/destroy-already-gone"]);
    assert!(page.fits_the_screen("site-error").seen(".outlook")[0].ends_with("Fixed in 2.33.0."));

    page.press("Tab Enter").until("document.querySelector('.releases')");
    assert!(!page.eval("location.href").as_str().unwrap().contains("app-config"));
    page.click("#back").until("document.querySelector('.card')");
    assert_eq!(page.eval("document.querySelector('textarea').value"), gone);
    assert_eq!(
        page.click("[data-ask=release]").until("document.querySelector('#answer h2')").eval("location.hash"),
        "#ask=release"
    );
    page.asked_for_nothing_and_raised_no_error();
}
