//! The CRDs that batches run with, in place of the user's. Each is in an API group of its own, so that the user's CRD
//! stays installed, and a case that changes its CRD keeps no other waiting.

use std::{cell::RefCell, collections::HashMap};

use serde_json::Value;
use tfconform_base::{Result, json};
use tfconform_format::{object::ObjectRef, scenario::Crd};

use super::{crd_fields, lean, plain::Plain};
use crate::explore::case::{Case, Lifecycle};

#[derive(Default)]
pub struct StandIns {
    /// By the name of the user's CRD: the forms that the cases so far give its objects.
    forms: RefCell<HashMap<String, Vec<Value>>>,
    /// By the same name. A CRD that would not lose half its size has none.
    cut: RefCell<HashMap<String, Option<Crd>>>,
}

/// The CRD that a case starts with, and the one that it changes to.
pub struct CaseCrds {
    pub first: Crd,
    pub later: Option<Crd>,
}

impl CaseCrds {
    /// With no stand-in.
    pub fn of(crd: &Crd, case: &Case) -> Self {
        if case.crd_fields.is_empty() {
            return Self { first: crd.clone(), later: None };
        }
        let [with, without] = crd_fields::versions(&crd.object, &case.crd_fields).map(Crd::new);
        let [first, later] = if case.path == Lifecycle::CrdGains { [without, with] } else { [with, without] };
        Self { first, later: Some(later) }
    }

    /// The object, in their API group.
    pub fn holding(&self, mut object: Value) -> Value {
        object["apiVersion"] = format!("{}/{}", self.first.group(), ObjectRef::of(&object).version()).into();
        object
    }
}

impl StandIns {
    /// Makes room for these cases in the stand-in for their CRD.
    pub async fn fit(&self, crd: &Crd, cases: impl Iterator<Item = &Case>, plain: &Plain) -> Result<()> {
        let cut = {
            let mut all = self.forms.borrow_mut();
            let forms = all.entry(crd.name.clone()).or_default();
            forms.extend(cases.flat_map(|case| [case.before.clone(), case.after.clone()]));
            moved(lean::cut_to(&crd.object, &Vec::from_iter(&*forms)), &group(crd, None))
        };
        let is_small = 2 * json::descendants(&cut.object).count() < json::descendants(&crd.object).count();
        let is_of_use = is_small && plain.refuses_to_create(&cut.object).await?.is_none();
        self.cut.borrow_mut().insert(crd.name.clone(), is_of_use.then_some(cut));
        Ok(())
    }

    /// For a case that has this name in its batch.
    pub fn crds(&self, crd: &Crd, case: &Case, name: &str) -> CaseCrds {
        if case.crd_fields.is_empty() {
            return CaseCrds::of(self.cut.borrow().get(&crd.name).and_then(Option::as_ref).unwrap_or(crd), case);
        }
        let own = if case.before["status"].is_null() { lean::without_status(&crd.object) } else { crd.object.clone() };
        CaseCrds::of(&moved(own, &group(crd, Some((case.path, name)))), case)
    }
}

/// The API group of a CRD's stand-in. `changing` has the path and the name of a case that changes its CRD.
pub fn group(crd: &Crd, changing: Option<(Lifecycle, &str)>) -> String {
    let prefix = changing.map_or("stand-in".into(), |(path, name)| format!("{path}-{name}"));
    format!("{prefix}.{}", crd.group())
}

fn moved(mut crd: Value, group: &str) -> Crd {
    let plural = crd["spec"]["names"]["plural"].as_str().unwrap_or_default();
    crd["metadata"]["name"] = format!("{plural}.{group}").into();
    crd["spec"]["group"] = group.into();
    Crd::new(crd)
}
