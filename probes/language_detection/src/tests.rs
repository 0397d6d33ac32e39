use codegenie_probe_common::testing::*;
use codegenie_sdk::Confidence;
use serde_json::json;

use crate::LanguageDetection as Subject;

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<crate::LanguageStack>("language_detection");
}

#[test]
fn data_and_prose_are_counted_but_never_primary() {
    let found = gather::<Subject>(&[
        ("a.json", ""),
        ("b.json", ""),
        ("c.md", ""),
        ("main.GO", ""),
        (".go", ""),
        ("x.unknown", ""),
    ]);
    assert_eq!(found.slice["counts"], json!({"go": 1, "json": 2, "markdown": 1}));
    assert_eq!(found.slice["primary"], "go");
    assert_eq!(gather::<Subject>(&[("README.md", "")]).slice["primary"], json!(null));
}

#[test]
fn frameworks_come_from_members_and_other_projects_but_not_fixtures() {
    let found = gather::<Subject>(&[
        ("package.json", r#"{"workspaces": {"packages": ["apps/*"]}}"#),
        ("apps/api/package.json", r#"{"dependencies": {"@nestjs/core": "1"}}"#),
        ("site/package.json", r#"{"devDependencies": {"next": "1"}}"#),
        ("fixtures/old/package.json", r#"{"dependencies": {"koa": "1"}}"#),
    ]);
    assert_eq!(found.slice["framework_hints"], json!(["nestjs", "next"]));
    assert_eq!(
        found.slice["monorepo"],
        json!({"tool": "workspaces", "markers": ["package.json"], "members": ["apps/api"]})
    );
}

#[test]
fn pnpms_globs_come_before_workspaces_and_those_before_lernas() {
    let files = [
        ("a/package.json", "{}"),
        ("b/package.json", "{}"),
        ("c/package.json", "{}"),
        ("lerna.json", r#"{"packages": ["c"]}"#),
        ("package.json", "{}"),
        ("package.json", r#"{"workspaces": ["b"]}"#),
        ("pnpm-workspace.yaml", "packages: [a]"),
    ];
    for (count, member) in [(5, "c"), (6, "b"), (7, "a")] {
        let monorepo = &gather::<Subject>(&files[..count]).slice["monorepo"];
        assert_eq!((&monorepo["members"], &monorepo["tool"]), (&json!([member]), &json!("lerna")));
    }
}

#[test]
fn a_pnpm_workspace_with_only_settings_is_no_monorepo() {
    assert!(
        gather::<Subject>(&[("package.json", "{}"), ("pnpm-workspace.yaml", "catalog: {}")]).slice["monorepo"]
            .is_null()
    );
}

#[test]
fn a_broken_manifest_costs_only_what_it_declares() {
    let found = gather::<Subject>(&[("package.json", "{\n\"a\": 1,\n}"), ("a.ts", ""), ("b/package.json", "[]")]);
    assert_eq!((found.ids(), found.confidence), (vec!["package_json.malformed"; 2], Confidence::Low));
    assert_eq!((found.diagnostics[1].place.line, &found.slice["primary"]), (Some(3), &json!("typescript")));
}

#[test]
fn the_frameworks_of_other_ecosystems_are_those_that_a_manifest_names() {
    let found = gather::<Subject>(&[
        ("Gemfile", "gem 'rails', '~> 8'\n# gem 'sinatra'\ngem 'hanami-utils'"),
        ("api/Api.csproj", r#"<Project Sdk="Microsoft.NET.Sdk.Web"/>"#),
        ("build.gradle", "implementation 'org.springframework.boot:spring-boot-starter:3.0.0'"),
        ("composer.json", r#"{"require": {"laravel/framework": "^11"}}"#),
        ("go.mod", "require github.com/gin-gonic/gin v1.9.0\nrequire github.com/go-chi/chi/v5 v5.0.0 // indirect"),
        ("pyproject.toml", "[project]\ndescription = 'Flask is not used'\ndependencies = ['Django>=5']"),
        ("testdata/Cargo.toml", "[dependencies]\naxum = '1'"),
    ]);
    assert_eq!(found.slice["framework_hints"], json!(["aspnet", "django", "gin", "laravel", "rails", "spring"]));
}

#[test]
fn terraform_can_be_the_primary_language() {
    assert_eq!(gather::<Subject>(&[("a.tf", ""), ("b.tf", ""), ("c.sh", "")]).slice["primary"], "terraform");
}
