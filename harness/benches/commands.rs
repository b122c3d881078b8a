//! The ratios of `explore` and `rehearse`.

use crate::{support::Project, timed};

/// Cases a minute in batches, against single cases with a provider that starts anew for each command.
pub fn explore(project: &Project) {
    let rate = |name: &str, flags: &str| {
        let types =
            "--resource kubernetes_role_v1 --resource kubernetes_config_map_v1 --resource kubernetes_service_v1";
        project.tfconform(&format!("explore {types} {flags} --seed 1 --shrink-runs 0 --out {name} --json {name}.json"));
        let report = project.json(&format!("{name}.json"));
        60.0 * report["cases"].as_array().unwrap().len() as f64 / report["settings"][0]["seconds"].as_f64().unwrap()
    };
    let (batched, single) = (rate("batched", "--time 20s"), rate("single", "--time 20s --batch 1 --fresh-provider"));
    println!("\nexplore: {batched:.0} cases a minute in batches, {single:.0} alone, ratio {:.1}", batched / single);
}

pub fn rehearse(project: &Project) {
    let [small, large] = [20, 200].map(|count| {
        let resource = |number| {
            format!(
                "resource \"kubernetes_config_map_v1\" \"n{number}\" {{\n  metadata {{ name = \"n{number}\" }}\n}}\n"
            )
        };
        project.write("infra/main.tf", (0..count).map(resource).collect::<String>());
        timed(|| project.tfconform("rehearse infra --from 2.38.0 --to 3.1.0").exits(0).code).0
    });
    println!("\nrehearse: {small:.1} s for 20 resources, {large:.1} s for 200, ratio {:.1}", large / small);
}
