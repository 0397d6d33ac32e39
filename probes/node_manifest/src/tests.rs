use codegenie_probe_common::testing::*;

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<crate::Manifests>("node_manifest");
    assert_schema::<codegenie_probe_common::graph::Graphs>("node_manifest.raw");
}
