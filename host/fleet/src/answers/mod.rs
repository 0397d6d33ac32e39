//! The questions that a fleet answers. The doc comments become `schema/fleet-find.schema.json` and
//! `schema/fleet-findings.schema.json`.

mod coverage;
mod findings;
mod packages;

pub use coverage::{Coverage, Gap, NotCovered};
pub use findings::{FindingsFilter, FleetFinding, FleetFindings, findings};
pub use packages::{Found, Hit, Scope, find};

const SCHEMA_VERSION: &str = "1.0.0";

#[cfg(test)]
mod tests {
    use codegenie_probe_common::testing::assert_schema_at;

    #[test]
    fn each_schema_is_up_to_date() {
        assert_schema_at::<super::Found>("fleet-find");
        assert_schema_at::<super::FleetFindings>("fleet-findings");
    }
}
