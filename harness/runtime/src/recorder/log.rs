//! What the recorder has seen since the executor last took it.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::Value;
use tfconform_base::json;
use tfconform_format::object::Location;

use super::{Exchange, Injection, Message, ShortOpenApi, Verb};

/// A provider that writes in a loop must not fill the memory. Reaching a limit makes the run an `error`.
const MOST_EXCHANGES: usize = 200_000;
const MOST_BODY_BYTES: usize = 512 << 20;

#[derive(Debug, Default)]
pub struct Log {
    pub exchanges: Vec<Exchange>,
    /// The objects that the provider has created, with their uids.
    pub created: Vec<(Location, String)>,
    /// The objects that it has read by name.
    pub read: BTreeSet<Location>,
    /// Those that it has asked for in vain, each with the user agent that asked.
    pub missed: BTreeSet<(Location, String)>,
    /// The values of the Secrets that passed, which must stay out of every report.
    pub secrets: BTreeSet<String>,
    /// Every request, if `--trace` wants them.
    pub wire: Option<Vec<Message>>,
    /// The first time that the fault was ours: the server could not be reached, the gate refused a write, or a limit
    /// was reached.
    pub broken: Option<String>,
    /// Who the run's token stands for, if not for the harness itself.
    pub actor: Option<super::Actor>,
    /// Whether a request has come with credentials that the recorder does not take.
    pub refused_credentials: bool,
    /// The faults that are armed.
    pub injections: Vec<Injection>,
    /// Set while the provider is to get only the types of the OpenAPI document.
    pub short_openapi: Option<Arc<ShortOpenApi>>,
    pub gave_whole_openapi: bool,
    total_exchanges: usize,
    total_bytes: usize,
}

impl Log {
    pub(super) fn record(&mut self, mut exchange: Exchange, sent_bytes: usize, answer: &Value) {
        if exchange.location.plural == "secrets" {
            let secrets = [&exchange.body, answer].into_iter().chain(json::items(&answer["items"]));
            let values = secrets.flat_map(|secret| [&secret["data"], &secret["stringData"]]).flat_map(json::children);
            self.secrets.extend(values.filter_map(Value::as_str).map(str::to_owned));
        }
        let is_news = exchange.verb != Verb::Read
            || exchange.injected
            || exchange.refusal.as_ref().is_some_and(|refusal| refusal.code != 404);
        if is_news && self.has_room(sent_bytes) {
            exchange.at = std::time::Instant::now();
            self.exchanges.push(exchange);
        }
    }

    pub(super) fn keep(&mut self, message: Message) {
        if self.has_room(message.sent.len()) {
            self.wire.get_or_insert_default().push(message);
        }
    }

    fn has_room(&mut self, bytes: usize) -> bool {
        (self.total_exchanges, self.total_bytes) = (self.total_exchanges + 1, self.total_bytes + bytes);
        let has_room = self.total_exchanges <= MOST_EXCHANGES && self.total_bytes <= MOST_BODY_BYTES;
        if !has_room {
            let limits = format!("{MOST_EXCHANGES} requests or {} MiB", MOST_BODY_BYTES >> 20);
            self.broken.get_or_insert(format!("the provider sent more than the {limits} that a run can record"));
        }
        has_room
    }

    /// Notes an answered read of an object, or of its collection.
    pub(super) fn note_read(&mut self, read: &Exchange, found: bool) {
        let place = &read.location;
        if found && !place.name.is_empty() {
            self.read.insert(place.with_subresource(None));
        } else if !place.name.is_empty() {
            self.missed.insert((place.with_subresource(None), read.manager.clone()));
        }
        let covers = |write: &Exchange| {
            (place.name.is_empty() || place.name == write.location.name) && place.same_collection(&write.location)
        };
        for write in self.exchanges.iter_mut().filter(|write| covers(write) && write.wrote() && write.at <= read.at) {
            (write.reads, write.last_read) = (write.reads + 1, (read.at - write.at).as_secs_f64());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_never_reached_in_silence() {
        let mut log = Log::default();
        assert!(log.has_room(MOST_BODY_BYTES) && log.broken.is_none());
        assert!(!log.has_room(1) && log.broken.unwrap().contains("512 MiB"));
    }
}
