use codegenie_probe_common::testing::*;
use serde_json::{Value, json};

use crate::TestInventory as Subject;

fn only(ecosystem: &str, frameworks: &[&str], test_files: usize) -> Value {
    json!([{"ecosystem": ecosystem, "frameworks": frameworks, "test_files": test_files}])
}

fn found(files: &[(&str, &str)]) -> Value {
    let gathered = gather::<Subject>(files);
    assert_eq!(gathered.ids(), [""; 0]);
    gathered.slice["ecosystems"].clone()
}

#[test]
fn python_tests_are_known_by_name_or_by_a_function_in_a_test_folder() {
    let files = [
        ("pyproject.toml", "description = 'no nose'\n[tool.pytest.ini_options]\n# hypothesis\n"),
        ("shop/tests.py", "from django.test import Client, TestCase"),
        ("shop/cart_test.py", "from unittest import mock"),
        ("shop/settings/test.py", "DEBUG = True"),
        ("tests/checks.py", "class A:\n    async def test_a(self): ..."),
        ("tests/conftest.py", "def test_client(): ..."),
        ("tests/fixtures/test_a.py", ""),
        ("env/lib/site-packages/a/test_a.py", ""),
    ];
    assert_eq!(found(&files), only("pypi", &["django", "pytest"], 3));
    assert_eq!(
        found(&[("test.py", "class A(unittest.TestCase):\n  def test_a(s): ...")]),
        only("pypi", &["unittest"], 1)
    );
}

#[test]
fn go_leaves_out_what_its_tool_does_and_indirect_modules() {
    let module =
        "module a\nrequire (\n\tgithub.com/onsi/ginkgo/v2 v2.1.0\n\tgithub.com/stretchr/testify v1.9.0 // indirect\n)";
    let tests = ["a_test.go", "vendor/b/b_test.go", "testdata/c_test.go", "_old/d_test.go"].map(|file| (file, ""));
    assert_eq!(found(&[&tests[..], &[("go.mod", module)]].concat()), only("golang", &["ginkgo", "go_test"], 1));
    assert_eq!(found(&[("go.mod", "module a"), ("main.go", "")]), json!([]));
}

#[test]
fn a_rust_file_with_inline_tests_counts_once() {
    let files = [
        ("Cargo.toml", "[dev-dependencies]\ninsta = '1'\ninstant = '1'\nrstest-log = '1'"),
        ("src/a.rs", "mod tests {\r\n    #[test]\r\n    fn a() {}\r\n    #[test]\r\n    fn b() {}\r\n}"),
        ("src/b.rs", "#[tokio::test(start_paused = true)]\nasync fn a() {}"),
        ("src/lib.rs", "/// #[test]\n#[cfg(test)]\nmod helpers;"),
        ("tests/cli.rs", "case!(a);"),
        ("tests/common/mod.rs", "pub fn setup() {}"),
    ];
    assert_eq!(found(&files), only("cargo", &["cargo_test", "insta"], 3));
}

#[test]
fn jvm_tests_lie_in_a_test_source_set_and_an_excluded_framework_is_not_in_use() {
    let files = [
        (
            "pom.xml",
            "<artifactId>testng</artifactId><exclusions>\n<groupId>junit</groupId></exclusions><!--\nspock-core -->",
        ),
        ("app/build.gradle.kts", "// testImplementation(\"junit:junit:4\")\nexclude(group = \"junit\")"),
        ("src/test/java/resources/CartTest.java", ""),
        ("src/test/java/CartShould.java", "  @Test\n  void add() {}"),
        ("src/test/java/AbstractCartTest.java", "@Testcontainers"),
        ("src/test/resources/sample/ATest.java", ""),
        ("src/main/java/test/SpeedTest.java", ""),
        ("app/src/androidTest/kotlin/ScreenTest.kt", "import io.kotest.core.spec.style.FunSpec"),
    ];
    assert_eq!(found(&files), only("maven", &["kotest", "testng"], 3));
}

#[test]
fn rails_tests_are_minitests_though_no_manifest_says_so() {
    let files = [
        ("Gemfile", "gem 'rails' # not rspec"),
        ("test/models/cart_test.rb", "class CartTest < ActiveSupport::TestCase"),
        ("test/test_old.rb", "  def test_a"),
        ("test/test_helper.rb", ""),
        ("app/models/blood_test.rb", ""),
    ];
    assert_eq!(found(&files), only("gem", &["minitest"], 2));
}

#[test]
fn php_tests_beside_the_source_need_a_test_in_them() {
    let files = [
        ("composer.json", r#"{"require-dev": {"pestphp/pest": "^3"}}"#),
        ("phpunit.xml.dist", ""),
        ("tests/Unit/CartTest.php", ""),
        ("tests/TestCase.php", ""),
        ("src/PriceTest.php", "/**\n * @test\n */"),
        ("src/BloodTest.php", "class BloodTest {}"),
        ("vendor/a/tests/ATest.php", ""),
    ];
    assert_eq!(found(&files), only("composer", &["pest", "phpunit"], 2));
}

#[test]
fn dotnet_tests_are_known_by_their_attributes() {
    let files = [
        ("Shop.UnitTests/Shop.UnitTests.csproj", r#"<Project Sdk="MSTest.Sdk/3.6.0"><!-- NUnit --></Project>"#),
        ("Shop.UnitTests/AddItem.cs", "    [TestMethod]"),
        ("Shop.UnitTests/Mocks.cs", "class Mocks {}"),
        ("src/CartTests.cs", "using Xunit;\n[SkippableFact]"),
    ];
    assert_eq!(found(&files), only("nuget", &["mstest", "xunit"], 2));
}

#[test]
fn npm_stands_among_the_others_and_the_older_fields_stay_its_own() {
    let manifest = r#"{"devDependencies": {"vitest": "1", "cypress": "1"}}"#;
    let files = [("package.json", manifest), ("a.test.js", ""), ("b.cy.js", ""), ("test_a.py", ""), ("a_test.go", "")];
    let slice = gather::<Subject>(&files).slice;
    let expected = [only("golang", &["go_test"], 1), only("npm", &["cypress", "vitest"], 2), only("pypi", &[], 1)];
    assert_eq!(slice["ecosystems"], expected.map(|list| list[0].clone()).into_iter().collect::<Value>());
    assert_eq!((&slice["frameworks"], &slice["unit_test_file_count"]), (&json!(["vitest"]), &json!(1)));
}

#[test]
fn an_ecosystem_is_added_by_the_catalog_and_a_missing_grant_is_reported() {
    let mut entry = json!({"name": "hex", "extensions": ["exs"], "tests": [{"names": ["*_test"]}],
        "frameworks": [{"name": "ex_unit", "built_in": true}]});
    let gather_with = |entry: &Value| {
        let files = repo(&[("mix.exs", ""), ("test/a_test.exs", "")]);
        gather_in::<Subject>(&files.with_catalog("test_conventions", &json!({"entries": [entry]})))
    };
    assert_eq!(gather_with(&entry).slice["ecosystems"], only("hex", &["ex_unit"], 1));
    entry["manifests"] = json!(["mix.exs"]);
    assert_eq!(gather_with(&entry).ids(), ["tests.count_partial"]);
}

#[test]
fn a_count_that_stops_at_the_limit_says_so() {
    let names: Vec<String> = (0..5001).map(|number| format!("src/m{number}.rs")).collect();
    let gathered = gather::<Subject>(&names.iter().map(|name| (name.as_str(), "#[test]")).collect::<Vec<_>>());
    assert_eq!(gathered.slice["ecosystems"], only("cargo", &["cargo_test"], 5000));
    assert_eq!(gathered.ids(), ["tests.count_partial"]);
}
