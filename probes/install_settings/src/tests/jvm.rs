use super::*;

const A: &str = "registry_set a.example.test/m2 = https://a.example.test/m2";

#[test]
fn a_pom_has_repositories_in_profiles_and_publishes_elsewhere() {
    let text = "<project><properties><host>a.example.test</host></properties>
        <profiles><profile><pluginRepositories><pluginRepository>
          <url>https://${host}/m2/</url>
        </pluginRepository></pluginRepositories></profile></profiles>
        <distributionManagement><repository><url>https://b.example.test</url></repository></distributionManagement>
        </project>";
    assert_eq!(found("pom.xml", text), [format!("3 {A}")]);
}

#[test]
fn a_property_that_another_file_uses_as_an_address_is_found_where_it_is_set() {
    let files = [
        ("pom.xml", "<project><repositories><repository><url>${repo}</url></repository></repositories></project>"),
        ("a/pom.xml", "<project><properties><repo>https://a.example.test/m2</repo><x>1</x></properties></project>"),
    ];
    assert_eq!(found_in(&files), [format!("a/pom.xml {A}"), "pom.xml registry_set ${repo} = ${repo}".into()]);
}

#[test]
fn maven_settings_are_found_by_name_and_through_its_options() {
    let settings = "<settings><mirrors><mirror><url>https://a.example.test/m2</url></mirror></mirrors></settings>";
    assert_eq!(found(".mvn/settings.xml", settings), [format!("1 {A}")]);
    assert_eq!(found("settings.xml", "<app><settings>mirrors</settings></app>"), NOTHING);
    let options = "-B\n-s\nci/m.xml\n-Dmaven.wagon.http.ssl.insecure=true -Drevision=1";
    let expected = [
        ".mvn/maven.config registry_set --settings = ci/m.xml".to_owned(),
        format!("ci/m.xml {A}"),
        ".mvn/maven.config verification_off maven.wagon.http.ssl.insecure = off".to_owned(),
    ];
    assert_eq!(found_in(&[(".mvn/maven.config", options), ("ci/m.xml", settings)]), expected);
}

#[test]
fn a_gradle_repository_is_found_in_each_spelling() {
    for script in [
        "repositories { maven { url 'URL' } }",
        "repositories { maven { name = 'x'; url = uri(\"URL\"); credentials { password = 'p' } } }",
        "pluginManagement { repositories { maven(\"URL\") { content { includeGroup(\"x\") } } } }",
        "repositories.maven(url = \"URL\", name = \"x\")",
        "repositories { maven(url: 'URL') }",
        "repositories { ivy { setUrl(\"URL\") } }",
        "repositories { maven { url.set(java.net.URI(\"URL\")) } }",
        "repositories.all { it.url = 'URL' }",
        "def host = 'a.example.test'; repositories { maven { url \"https://$user:$pass@${host}/m2\" } }",
        "val base = \"https://a.example.test\"; repositories { maven(base + \"/m2\") }",
        "publishing { project.repositories { maven { url 'URL' } } }",
        "apply from: 'URL'",
        "apply(from = \"URL\")",
    ] {
        let script = script.replace("URL", "https://a.example.test/m2");
        assert_eq!(found("build.gradle", &script), [format!("1 {A}")], "{script}");
    }
}

#[test]
fn publishing_and_local_scripts_are_no_sources() {
    for script in [
        "publishing { repositories { maven { url 'https://a.example.test' }; mavenLocal() } }",
        "publishing.repositories.maven { url 'https://a.example.test' }",
        "configure<PublishingExtension> { repositories { maven(\"https://a.example.test\") } }",
        "publications { maven(MavenPublication) { pom { url = 'https://a.example.test' } } }",
        "// repositories { maven { url 'https://a.example.test' } }",
        "apply from: \"$rootDir/x.gradle\"; includeBuild('logic')",
        "repositories.each { println it.url }",
    ] {
        assert_eq!(found("build.gradle", script), NOTHING, "{script}");
    }
}

#[test]
fn gradle_has_shorthands_folders_and_other_builds() {
    let text = "repositories {\n mavenCentral()\n flatDir { dirs 'libs' }\n}\nincludeBuild(\"$rootDir/../lib\")\n\
        sourceControl { gitRepository('https://a.example.test/x.git') { producesModule('a:b') } }";
    let expected = [
        "2 built_in_registry mavenCentral = mavenCentral",
        "3 registry_set libs = libs",
        "5 replaced_by_folder ./../lib = ./../lib",
        "6 replaced_remotely a.example.test/x = https://a.example.test/x",
    ];
    assert_eq!(found("settings.gradle", text), expected);
}

#[test]
fn an_address_in_gradle_properties_is_found_and_a_password_is_not() {
    let files = [
        (
            "build.gradle.kts",
            "repositories { maven { url = uri(property(\"repo\")) }; maven(\"https://u:$pw@$host\") }",
        ),
        ("gradle.properties", "repo=https\\://a.example.test/m2\npw=hunter2\nother=https://b.example.test"),
    ];
    let all = found_in(&files);
    assert_eq!(all[2..], [format!("gradle.properties {A}")]);
}

#[test]
fn a_parent_or_a_script_of_another_name_is_followed() {
    let base =
        "<project><repositories><repository><url>https://a.example.test/m2</url></repository></repositories></project>";
    let files = [
        ("pom.xml", "<project><parent><relativePath>base.xml</relativePath></parent></project>"),
        ("base.xml", base),
        ("build.gradle", "apply from: 'more.groovy'"),
        ("more.groovy", "repositories { maven { url 'https://a.example.test/m2' } }"),
    ];
    assert_eq!(found_in(&files), [format!("base.xml {A}"), format!("more.groovy {A}")]);
}
