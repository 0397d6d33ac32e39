# How each ecosystem but npm names its tests and their frameworks. npm's are in `test_frameworks`.
catalog_version: 1
entries:
  - name: cargo
    extensions: [rs]
    ignored_folders: [vendor, target]
    tests:
      - folders: [tests]
        except: [mod, main, lib, build, tests, common, "util*", "helper*", macros, support]
      - lines: ["#[test]", "#[test_case", "#[*::test]", "#[*::test(", "#[rstest", "#[wasm_bindgen_test", "#[quickcheck"]
    manifests: [Cargo.toml]
    frameworks:
      - {name: cargo_test, built_in: true}
      - {name: nextest, config_files: [nextest.toml]}
      - {name: rstest, packages: [rstest]}
      - {name: proptest, packages: [proptest]}
      - {name: quickcheck, packages: [quickcheck]}
      - {name: insta, packages: [insta]}
      - {name: cucumber, packages: [cucumber]}
  - name: composer
    extensions: [php]
    ignored_folders: [vendor]
    tests:
      - folders: ["test*", "Test*", "*Tests", spec, specs]
        names: ["*Test", "*Cest", "*Cept", "*Spec", "test-*", "*.test"]
        except: ["Abstract*"]
      - names: ["*Test"]
        lines: ["public function test", "#[Test]", "*@test ", "it(", "test("]
    manifests: [composer.json]
    frameworks:
      - name: phpunit
        packages: [phpunit/phpunit, symfony/phpunit-bridge, symfony/test-pack]
        config_files: [phpunit.xml, phpunit.xml.dist, phpunit.dist.xml]
        lines: ['use PHPUnit\']
      - {name: pest, packages: [pestphp/pest], config_files: [Pest.php]}
      - {name: codeception, packages: [codeception/codeception], config_files: [codeception.yml, codeception.dist.yml]}
      - {name: phpspec, packages: [phpspec/phpspec], config_files: [phpspec.yml, phpspec.yml.dist]}
      - {name: behat, packages: [behat/behat], config_files: [behat.yml, behat.yml.dist]}
      - {name: dusk, packages: [laravel/dusk]}
  - name: gem
    extensions: [rb]
    ignored_folders: [vendor]
    tests:
      - folders: [test, tests, spec, specs]
        names: ["*_test", "*_spec"]
      - folders: [test, tests, spec, specs]
        names: ["test_*", "spec_*", "tc_*"]
        lines: ["def test_", 'test "', "test '", 'it "', "it '"]
    manifests: [Gemfile, gems.rb, "*.gemspec"]
    ignored_lines: ["*.summary", "*.description", "*.files", "*.test_files"]
    frameworks:
      - {name: rspec, packages: [rspec, rspec-rails, rspec-core], config_files: [.rspec], lines: [RSpec.describe]}
      - name: minitest
        packages: [minitest, "minitest-*"]
        lines: ["require *minitest", "class *Minitest::", "class *< Active*::TestCase", "class *< Action*::*Test"]
      - {name: test_unit, packages: [test-unit], lines: ["class *Test::Unit::TestCase"]}
      - {name: cucumber, packages: [cucumber, cucumber-rails]}
      - {name: capybara, packages: [capybara]}
  - name: golang
    extensions: [go]
    ignored_folders: [vendor, "_*"]
    tests:
      - names: ["*_test"]
    manifests: [go.mod]
    ignored_lines: ["*// indirect", "module "]
    frameworks:
      - {name: go_test, built_in: true}
      - {name: testify, packages: [github.com/stretchr/testify]}
      - {name: ginkgo, packages: [github.com/onsi/ginkgo, "github.com/onsi/ginkgo/*"]}
      - {name: gocheck, packages: [gopkg.in/check.v1, github.com/go-check/check]}
      - {name: goconvey, packages: [github.com/smartystreets/goconvey]}
      - {name: godog, packages: [github.com/cucumber/godog]}
  - name: maven
    extensions: [java, kt, groovy, scala]
    ignored_folders: [src/main, "src/*Main", "src/*/resources", src/testFixtures]
    tests:
      - folders: &jvm_folders [test, tests, javatests, "src/*Test", "src/test*", "src/*-test", src/it]
        names: ["*Test", "*Tests", "*IT", "*Spec", "*Suite"]
        except: ["Abstract*", "Base*", "*BaseTest", "*BaseIT"]
      - folders: *jvm_folders
        lines: ["@Test ", "@Test(", "@ParameterizedTest", "@RepeatedTest", "@TestFactory", "@ArchTest", "public void test"]
    manifests: [pom.xml, "*.gradle", "*.gradle.kts", "*.versions.toml"]
    ignored_lines: ["exclude", "<description>"]
    ignored_spans: [["<!--", "-->"], ["<exclusions>", "</exclusions>"], ["<dependencyManagement>", "</dependencyManagement>"]]
    frameworks:
      - name: junit
        packages: [junit, "junit-jupiter*", "org.junit.*", spring-boot-starter-test, "quarkus-junit*"]
        lines: ["import org.junit.", "import junit."]
      - {name: testng, packages: [testng, org.testng], lines: ["import org.testng."]}
      - {name: kotlin_test, packages: ["kotlin-test*"], lines: ["import kotlin.test.Test"]}
      - {name: kotest, packages: ["kotest-runner*", "kotest-framework*"], lines: ["import io.kotest.core."]}
      - {name: spock, packages: [spock-core], lines: ["import spock."]}
      - {name: scalatest, packages: ["scalatest*"], lines: ["import org.scalatest."]}
      - {name: cucumber, packages: [io.cucumber]}
      - {name: espresso, packages: [espresso-core]}
      - {name: robolectric, packages: [org.robolectric]}
  - name: nuget
    extensions: [cs, fs, vb]
    ignored_folders: [obj, bin]
    tests:
      - folders: ["test*", "*Test*", "*.test*", "*Specs", "*.Spec", "*.Facts"]
        lines: &dotnet_lines
          ["[*Fact]", "[*Fact(", "[Fact,", "[*Theory]", "[*Theory(", "[Theory,", "[Test]", "[Test(", "[Test,",
           "[TestCase", "[*TestMethod", "[<Fact", "[<Theory", "[<Test", "<Fact", "<Test"]
      - names: ["*Test", "*Tests", "*Facts", "*Specs"]
        lines: *dotnet_lines
    manifests: ["*.csproj", "*.fsproj", "*.vbproj", Directory.Build.props, Directory.Build.targets, packages.config, paket.references]
    ignored_spans: [["<!--", "-->"]]
    frameworks:
      - {name: xunit, packages: [xunit, xunit.core, "xunit.v3*"], lines: ["using Xunit", "open Xunit"]}
      - {name: nunit, packages: [nunit], lines: ["using NUnit.", "open NUnit."]}
      - {name: mstest, packages: [mstest, "mstest.*"], lines: ["[TestClass"]}
      - {name: tunit, packages: [tunit]}
      - {name: expecto, packages: [expecto]}
      - {name: specflow, packages: ["specflow*"]}
      - {name: reqnroll, packages: ["reqnroll*"]}
      - {name: playwright, packages: ["microsoft.playwright*"]}
  - name: pypi
    extensions: [py]
    ignored_folders: [site-packages, dist-packages, vendor, _vendor, .venv, .tox]
    tests:
      - names: ["test_*", "*_test", "*_tests", tests]
      - folders: [test, tests, testing]
        except: [conftest]
        lines: &python_lines ["def test", "async def test"]
      - names: ["test*"]
        lines: *python_lines
    manifests:
      [pyproject.toml, setup.py, setup.cfg, tox.ini, noxfile.py, Pipfile, "*requirements*.txt", "*requirements*.in",
       "requirements/*.txt", "requirements/*.in"]
    ignored_lines: [description, keywords, "*Framework ::"]
    frameworks:
      - name: pytest
        packages: [pytest, "pytest-*", "tool.pytest*"]
        config_files: [pytest.ini, pytest.toml, conftest.py]
        lines: ["import pytest", "from pytest "]
      - name: unittest
        lines: ["class *unittest.*TestCase", "from unittest import *TestCase"]
      - {name: django, lines: ["from django.test import *TestCase", "from rest_framework.test import *TestCase"]}
      - {name: nose, packages: [nose, nose2]}
      - {name: hypothesis, packages: [hypothesis]}
      - {name: behave, packages: [behave]}
      - {name: robot, packages: [robotframework]}
