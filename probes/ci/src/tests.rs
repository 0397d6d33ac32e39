use codegenie_probe_common::testing::*;

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<crate::Pipelines>("ci");
}
