//! Says whether the release that a record names is the image's.

use codegenie_document::Distribution;

use crate::asked::fits;

const SEPARATORS: [char; 2] = [':', ' '];

/// How well an entry of a record fits a package. Only the entries that fit best are judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Other,
    Unknown,
    Own,
    /// It is for the very minor release that the package was built for.
    Branch,
}

/// `v3.20`, `Pro:18.04:LTS`, `enterprise_linux:9::baseos` or `Linux Enterprise Server 15 SP5-LTSS`.
struct Release<'a> {
    /// What stands before the number.
    product: &'a str,
    numbers: Vec<u64>,
}

impl<'a> Release<'a> {
    fn parse(text: &'a str) -> Self {
        let numbers_of = |word: &str| leading_numbers(word.strip_prefix('v').unwrap_or(word));
        // A product's name may hold a number too, as `Module for Python 3` does.
        let starts = text.rmatch_indices(SEPARATORS).map(|(at, _)| at + 1).chain([0]);
        let mut splits = starts.map(|start| text.split_at(start));
        let Some((product, rest)) = splits.find(|(_, rest)| !numbers_of(rest).is_empty()) else {
            return Self { product: text, numbers: Vec::new() };
        };
        let after = |mark| rest.split_once(mark).map(|(_, rest)| leading_numbers(rest)).unwrap_or_default();
        // A product that runs on a release has a number of its own, as in `openshift:4.14::el9`.
        let platform = after("::el");
        let numbers = if platform.is_empty() { [numbers_of(rest), after(" SP")].concat() } else { platform };
        Self { product: product.trim_end_matches(SEPARATORS), numbers }
    }
}

/// The 3 and 21 of `3.21_alpha1`.
fn leading_numbers(text: &str) -> Vec<u64> {
    let start = text.split(|one: char| !one.is_ascii_digit() && one != '.').next().unwrap_or_default();
    start.split('.').map_while(|part| part.parse().ok()).collect()
}

/// The 9 and 4 of `3.0.7-28.el9_4`.
fn branch(version: &str) -> Option<Vec<u64>> {
    let (major, rest) = version.rsplit_once(".el")?.1.split_once('_')?;
    Some(vec![major.parse().ok()?, *leading_numbers(rest).first()?])
}

/// `release` is what follows the distribution's name in OSV, `version_id` the image's, and `version` the package's.
pub(super) fn fit(distribution: &Distribution, release: &str, version_id: &str, version: &str) -> Fit {
    let has = |text: &str, word: &str| text.to_lowercase().contains(word);
    let variant = distribution.variants.iter().find(|word| has(release, word));
    if variant.is_some_and(|word| !has(version, word)) {
        return Fit::Other;
    }
    let Release { product, numbers } = Release::parse(release.trim());
    let own = leading_numbers(version_id);
    let is_known =
        product.is_empty() || variant.is_some() || distribution.products.iter().any(|pattern| fits(pattern, product));
    if numbers.is_empty() {
        let is_rolling = distribution.rolling.as_deref() == Some(product);
        return match (is_rolling, own.is_empty()) {
            _ if is_known => Fit::Own,
            (true, true) => Fit::Own,
            (true, false) => Fit::Other,
            (false, _) => Fit::Unknown,
        };
    }
    if is_known && branch(version).as_ref() == Some(&numbers) {
        return Fit::Branch;
    }
    let counted = if distribution.across_minors.iter().any(|one| one == product) { &numbers[..1] } else { &numbers };
    if counted.iter().zip(&own).any(|(theirs, own)| theirs != own) {
        return Fit::Other;
    }
    let is_precise_enough = !own.is_empty() && counted.iter().skip(own.len()).all(|number| *number == 0);
    if is_known && is_precise_enough { Fit::Own } else { Fit::Unknown }
}

#[cfg(test)]
mod tests {
    use super::Fit::*;
    use super::*;
    use crate::tests::ecosystems;

    fn fit_of(id: &str, version_id: &str, release: &str, version: &str) -> Fit {
        fit(ecosystems().distributions().find(|one| one.id == id).unwrap(), release, version_id, version)
    }

    #[test]
    fn a_record_is_for_one_release() {
        for (id, version_id, release, expected) in [
            ("alpine", "3.20.3", "v3.20", Own),
            ("alpine", "3.20.3", "v3.2", Other),
            ("alpine", "3.21_alpha20240807", "v3.21", Own),
            ("azurelinux", "3.0", "3", Own),
            ("photon", "5", "5.0", Own),
            ("debian", "12", "", Own),
            ("debian", "12", "11", Other),
            ("debian", "12", "sid", Other),
            ("debian", "12", "bookworm", Unknown),
            ("debian", "", "sid", Own),
            ("debian", "", "14", Unknown),
            ("ubuntu", "22.04", "Pro:22.04:LTS", Own),
            ("ubuntu", "22.04", "22.10", Other),
            ("ubuntu", "22.04", "Pro:FIPS-updates:22.04:LTS", Other),
            ("rhel", "9.4", "enterprise_linux:9::baseos", Own),
            ("rhel", "9.4", "enterprise_linux:8::baseos", Other),
            ("rhel", "9.4", "rhel_eus:9.4::baseos", Own),
            ("rhel", "9.4", "rhel_eus:9.2::baseos", Other),
            ("rhel", "9", "rhel_eus:9.2::baseos", Unknown),
            ("rhel", "9.4", "openshift:4.14::el9", Unknown),
            ("rhel", "9.4", "openstack:9::el7", Other),
            ("rhel", "10.0", "enterprise_linux:10.1", Own),
            ("rhel", "10.2", "enterprise_linux:10.1", Own),
            ("rhel", "10.1", "enterprise_linux_eus:10.0", Other),
            ("rocky", "10.0", "10.1", Own),
            ("sles", "15.6", "Linux Enterprise Module for Basesystem 15 SP6", Own),
            ("sles", "15.6", "Linux Enterprise Module for Python 3 15 SP6", Own),
            ("sles", "15.6", "Linux Enterprise Module for Python 3 15 SP5", Other),
            ("sles", "15.6", "Linux Enterprise Module for Basesystem 15 SP5", Other),
            ("sles", "15.5", "Linux Enterprise Server 15 SP5-LTSS", Own),
            ("sles", "12.5", "Linux Enterprise Server LTSS Extended Security 12 SP5", Own),
            ("sles", "12.5", "Linux Enterprise Module for Containers 12", Own),
            ("sles", "16.0", "Linux Enterprise Server 16.0", Own),
            ("sles", "15.5", "Linux Enterprise Micro 5.5", Other),
            ("sles", "15.5", "Manager Client Tools 15", Unknown),
            ("opensuse-leap", "15.6", "Leap 15.6 NonFree", Own),
            ("opensuse-leap", "15.6", "Leap 15.5", Other),
            ("opensuse-leap", "15.6", "Tumbleweed", Other),
            ("opensuse-tumbleweed", "20260101", "Tumbleweed", Own),
            ("opensuse-tumbleweed", "20260101", "Leap 15.6", Other),
        ] {
            assert_eq!(fit_of(id, version_id, release, "1.0-1"), expected, "{id} {version_id}: {release}");
        }
    }

    #[test]
    fn a_package_says_which_line_it_was_built_for() {
        assert_eq!(fit_of("ubuntu", "22.04", "Pro:FIPS-updates:22.04:LTS", "3.0.2-0ubuntu1.12+Fips1"), Own);
        assert_eq!(fit_of("rhel", "9.4", "rhel_eus:9.2::baseos", "1:3.0.7-18.el9_2.1"), Branch);
    }
}
