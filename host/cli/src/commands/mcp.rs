//! `codegenie mcp`

use std::path::{Path, PathBuf};

use codegenie_base::Result;
use codegenie_config::CachePart;
use codegenie_diff::WellKnown;
use codegenie_document::Snapshot;
use codegenie_gather::Gatherer;
use codegenie_mcp::{Fleet, Scanner, Server};
use codegenie_repo::Root;

use super::diff::sides::{Side, Sides};
use crate::arguments::fleet::{Place, STORE_VARIABLE};
use crate::arguments::{Global, Mcp, Scan};
use crate::exit::Exit;
use crate::setup;

pub(crate) fn run(global: &Global, Mcp { folders, fleet, store, mut scan }: Mcp) -> Result<Exit> {
    let roots = folders.iter().map(|folder| Root::open(folder)).collect::<Result<Vec<_>, _>>()?;
    // A gather keeps the cache and `node` clear of the one folder that it scans, and not of the others that are served.
    let config = setup::config(global, &scan, &roots)?;
    let cache = config.open_cache(CachePart::Results, setup::untrusted(&scan, &roots), |_| Ok(()))?;
    scan.no_cache = cache.is_none();
    scan.no_exec = true;

    let gatherer = setup::gatherer(global, &scan, &roots)?;
    let place = (fleet || store.is_some()).then(|| Place {
        store: store.or_else(|| std::env::var_os(STORE_VARIABLE).map(PathBuf::from)),
        ..Place::default()
    });
    let store = place.map(|place| place.open()).transpose()?;
    let fleet = store.map(|store| Fleet { store, ecosystems: gatherer.ecosystems() });
    Server::new(&folders, ProbeScanner { gatherer, scan }, fleet)?.serve_stdio()?;
    Ok(Exit::Done)
}

struct ProbeScanner {
    gatherer: Gatherer,
    scan: Scan,
}

impl Scanner for ProbeScanner {
    fn snapshot(&self, folder: &Path) -> Result<Snapshot> {
        self.gatherer.gather(Root::open(folder)?, &setup::options(&self.scan, None))?.snapshot()
    }

    fn sides(
        &self,
        repo: &Path,
        base: &codegenie_mcp::Side,
        head: Option<&codegenie_mcp::Side>,
    ) -> Result<[Snapshot; 2]> {
        let range = match base {
            codegenie_mcp::Side::Revision(text) => Sides::of_range(text, head.is_some(), repo, &self.scan)?,
            _ => None,
        };
        let sides = match range {
            Some(sides) => sides,
            None => Sides::new(side(Some(base), repo)?, side(head, repo)?),
        };
        // The command's hint would tell whether a folder exists outside those that are served.
        sides.snapshots(&self.gatherer, &self.scan, |_, error| error)
    }

    fn work_tree(&self, repo: &Path) -> Result<Option<PathBuf>> {
        Ok(Root::open(repo)?.work_tree().map(|top| top.path().to_owned()))
    }

    fn well_known(&self) -> Result<Vec<WellKnown>> {
        self.gatherer.catalogs().entries("well_known_packages")
    }
}

fn side(asked: Option<&codegenie_mcp::Side>, repo: &Path) -> Result<Side> {
    Ok(match asked {
        Some(codegenie_mcp::Side::Revision(name)) => Side::Commit(Root::open(repo)?, name.clone()),
        Some(codegenie_mcp::Side::Folder(path)) => Side::Folder(Root::open(path)?),
        Some(codegenie_mcp::Side::Stored(path)) => Side::Stored(path.clone()),
        None => Side::WorkTree(Root::open(repo)?),
    })
}
