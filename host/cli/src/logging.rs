//! Writes the tracing events to stderr, one a line, each with the fields of its run and probe.

use std::fmt::Debug;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use codegenie_base::text::printable_json;
use serde_json::{Map, Value};
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber, span};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry};

use crate::arguments::{Global, LogFormat};

static IS_JSON: AtomicBool = AtomicBool::new(false);

/// Whether every line on stderr has to be JSON.
pub(crate) fn is_json() -> bool {
    IS_JSON.load(Ordering::Relaxed)
}

/// Does nothing unless a flag asks for events.
pub fn start(global: &Global) {
    IS_JSON.store(global.log_format == LogFormat::Json, Ordering::Relaxed);
    let level = match (global.verbose, is_json()) {
        (true, _) => Level::DEBUG,
        (false, true) => Level::INFO,
        (false, false) => return,
    };
    // Only our own events: those of a library have not been sanitized.
    let subscriber = Registry::default().with(Lines).with(Targets::new().with_target("codegenie", level));
    let _ = tracing::subscriber::set_global_default(subscriber);
}

struct Lines;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Lines {
    fn on_new_span(&self, attributes: &span::Attributes<'_>, id: &span::Id, context: Context<'_, S>) {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(fields);
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        for span in context.event_scope(event).into_iter().flatten() {
            fields.0.extend(span.extensions().get::<Fields>().into_iter().flat_map(|outer| outer.0.clone()));
        }
        let line = if is_json() {
            fields.0.insert("level".to_owned(), event.metadata().level().as_str().to_lowercase().into());
            fields.0.insert("timestamp".to_owned(), jiff::Timestamp::now().to_string().into());
            Value::Object(fields.0).to_string()
        } else {
            fields.0.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
        };
        // There is nowhere to report a failure to write here.
        let _ = std::io::stderr().write_all((printable_json(&line) + "\n").as_bytes());
    }
}

#[derive(Default)]
struct Fields(Map<String, Value>);

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.0.insert(field.name().to_owned(), value.into());
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.0.insert(field.name().to_owned(), value.into());
    }
}
