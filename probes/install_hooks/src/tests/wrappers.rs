use codegenie_probe_common::testing::gather;
use codegenie_sdk::findings::{Event, Finding};

use crate::rules::{WRAPPER_ADDED, WRAPPER_CHANGED, WRAPPER_SOURCE};
use crate::{InstallHooks, properties};

type Files<'a> = [(&'a str, &'a str)];

const GRADLE: &str = "gradle/wrapper/gradle-wrapper.properties";
const GRADLE_JAR: &str = "gradle/wrapper/gradle-wrapper.jar";
const MAVEN: &str = ".mvn/wrapper/maven-wrapper.properties";
const URL: &str = "distributionUrl=https\\://a.test/8.1/gradle-8.1-bin.zip\n";
const NONE: [&str; 0] = [];

/// The kinds that a diff reports when `edits` are laid over `base`.
fn news(base: &Files<'_>, edits: &Files<'_>) -> Vec<String> {
    let before = gather::<InstallHooks>(base).findings;
    let after = gather::<InstallHooks>(&[base, edits].concat()).findings;
    let same =
        |one: &Finding, other: &Finding| (&one.id, &one.path, &one.subject) == (&other.id, &other.path, &other.subject);
    let is_news = |one: &&Finding| match before.iter().find(|old| same(old, one)) {
        None => one.is_reported(Event::New),
        Some(old) if old.value != one.value => one.is_reported(Event::Changed),
        Some(_) => one.is_reported(Event::Edited) && edits.iter().any(|(path, _)| *path == one.path),
    };
    let gone = before.iter().filter(|old| old.is_reported(Event::Gone) && !after.iter().any(|one| same(old, one)));
    after.iter().filter(is_news).chain(gone).map(|one| one.id.clone()).collect()
}

#[test]
fn properties_are_read_as_java_reads_them() {
    let read = properties::parse("# a=\\\na=1\n ! b=2\nb\\ c : x\\\\\n\\u0061 \t2\\\n   #3\\:\\t\nd");
    let read: Vec<_> = read.iter().map(|(key, (value, line))| (key.as_str(), value.as_str(), *line)).collect();
    assert_eq!(read, [("a", "2#3:\t", 5), ("b c", "x\\", 4), ("d", "", 7)]);
}

#[test]
fn an_upgrade_is_quiet_and_a_first_wrapper_is_no_change() {
    let base = [(GRADLE, &*format!("{URL}distributionSha256Sum=aa")), (GRADLE_JAR, "a"), ("gradlew", "a")];
    let upgraded = "distributionUrl https://a.test/9.0-rc-1/gradle-9.0-rc-1-all.zip\ndistributionSha256Sum=bb";
    assert_eq!(news(&base, &[(GRADLE, upgraded), (GRADLE_JAR, "b"), ("gradlew", "b")]), NONE);
    assert_eq!(news(&base, &[(GRADLE, &format!("{}distributionSha256Sum=bb", URL.replace("bin", "all")))]), NONE);
    assert_eq!(news(&[(GRADLE, URL)], &base[..1]), NONE);
    assert_eq!(news(&[], &base), [WRAPPER_ADDED; 2]);
}

#[test]
fn another_host_or_path_is_reported_however_it_is_spelled() {
    for added in [
        "distributionUrl=https://b.test/8.2/gradle-8.2-bin.zip",
        "distribution\\u0055rl:https://a.test/mine/gradle-8.1-bin.zip",
        "  distribution\\\n  Url https://a.test:secret@b.test/8.1/gradle-8.1-bin.zip?secret",
        "distributionUrl=https://a.test/8.1/gradle-8.1%2F..%2Fa-bin.zip",
    ] {
        let edited = [(GRADLE, &*format!("{URL}{added}"))];
        assert_eq!(news(&[(GRADLE, URL)], &edited), [WRAPPER_SOURCE], "{added}");
        assert!(!format!("{:?}", gather::<InstallHooks>(&edited).findings).contains("secret"));
    }
}

#[test]
fn nothing_may_change_at_the_same_version() {
    let base = [(GRADLE, &*format!("{URL}distributionSha256Sum=aa")), (GRADLE_JAR, "abc"), ("gradlew.bat", "a")];
    for edit in
        [(GRADLE_JAR, "b"), ("gradlew.bat", "b"), (GRADLE, URL), (GRADLE, &format!("{URL}distributionSha256Sum=bb"))]
    {
        assert_eq!(news(&base, &[edit]), [WRAPPER_CHANGED], "{edit:?}");
    }
    assert_eq!(news(&base[..1], &base[1..2]), [WRAPPER_CHANGED]);
    assert_eq!(news(&base[1..2], &[(GRADLE_JAR, "b")]), [WRAPPER_CHANGED]);
    let jar = gather::<InstallHooks>(&base).findings.into_iter().find(|one| one.path == GRADLE_JAR).unwrap();
    let hash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!((jar.subject.as_str(), jar.value.as_deref()), ("8.1", Some(hash)));
}

#[test]
fn mavens_jar_may_move_only_within_the_distributions_repository() {
    let maven = "distributionUrl=https://a.test/m/org/apache/maven/apache-maven/3.9/apache-maven-3.9-bin.zip\n";
    let old = format!("{maven}wrapperUrl=https://a.test/m/io/takari/maven-wrapper/0.5/maven-wrapper-0.5.jar");
    let new =
        format!("{maven}wrapperUrl=https://a.test/m/org/apache/maven/wrapper/maven-wrapper/3.2/maven-wrapper-3.2.jar");
    for upgraded in [&new, &format!("{maven}wrapperVersion=3.3")] {
        assert_eq!(news(&[(MAVEN, &old), ("mvnw", "a")], &[(MAVEN, upgraded), ("mvnw", "b")]), NONE);
    }
    let elsewhere = format!("{maven}wrapperUrl=https://b.test/maven-wrapper-3.2.jar");
    assert_eq!(news(&[(MAVEN, maven)], &[(MAVEN, &elsewhere)]), [WRAPPER_SOURCE]);
    // Java takes the second line, and the script the first.
    let two_faced = maven.replace("a.test", "b.test") + &maven.replace('=', ":");
    assert_eq!(news(&[(MAVEN, maven)], &[(MAVEN, &two_faced)]), [WRAPPER_SOURCE]);
}
