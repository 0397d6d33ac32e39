//! Finds the store and the mirrors.

use std::path::PathBuf;

use codegenie_base::{Error, Result};
use codegenie_config::folders;
use codegenie_fleet_core::{Mirrors, Store};

use crate::arguments::fleet::{Connect, Place};

const FILE_NAME: &str = "fleet.sqlite";
/// Those of a store that is no file.
const MIRRORS_NAME: &str = "fleet.mirrors";

enum Location {
    File(PathBuf),
    Server(Connect, String),
}

impl Place {
    /// The store, which is made if it is missing.
    pub fn create(&self) -> Result<Store> {
        match self.location()? {
            Location::File(file) => Store::open(&file),
            Location::Server(connect, url) => connect(&url).and_then(|(database, name)| Store::on(database, &name)),
        }
    }

    /// None if it is missing.
    pub fn open_if_any(&self) -> Result<Option<Store>> {
        Ok(self.find()?.0)
    }

    /// The store, which must be there.
    pub fn open(&self) -> Result<Store> {
        let (store, name) = self.find()?;
        store.ok_or_else(|| Error::failed(format!("there is no fleet in `{name}`")).hint("start one with `fleet add`"))
    }

    /// This machine's mirrors.
    pub fn mirrors(&self) -> Result<Mirrors> {
        Mirrors::at(&match (&self.mirrors, self.location()?) {
            (Some(named), _) => named.clone(),
            (None, Location::File(file)) => file.with_added_extension("mirrors"),
            (None, Location::Server(..)) => in_home(MIRRORS_NAME, "--mirrors")?,
        })
    }

    /// The store if there is one, and what to call its place.
    fn find(&self) -> Result<(Option<Store>, String)> {
        match self.location()? {
            Location::File(file) => {
                Ok((file.exists().then(|| Store::open(&file)).transpose()?, file.display().to_string()))
            }
            Location::Server(connect, url) => {
                let (database, name) = connect(&url)?;
                Ok((Store::if_any_on(database, &name)?, name))
            }
        }
    }

    fn location(&self) -> Result<Location> {
        let Some(named) = &self.store else { return in_home(FILE_NAME, "--store").map(Location::File) };
        let text = named.to_string_lossy();
        // A slip in a URL, or libpq's other form, would make a file with a password in its name.
        if !["://", "postgres:", "postgresql:", "password=", "dbname="].iter().any(|sign| text.contains(sign)) {
            return Ok(Location::File(if named.is_dir() { named.join(FILE_NAME) } else { named.clone() }));
        }
        // It is not repeated, since it may hold a password.
        let refused =
            || Error::usage("`--store` takes a file, and no URL").hint("`codegenie-fleet` takes PostgreSQL's");
        Ok(Location::Server(self.connect.ok_or_else(refused)?, text.into_owned()))
    }
}

fn in_home(name: &str, flag: &str) -> Result<PathBuf> {
    let homeless = || Error::failed("there is no home folder to keep the fleet in").hint(format!("pass `{flag}`"));
    Ok(folders::data().ok_or_else(homeless)?.join(name))
}
