//! Opening the database, at the start and after the disk has failed.

use std::fs;
use std::path::Path;

use redb::{Database, ReadOnlyDatabase, ReadableDatabase, ReadableTable, TableError};

use super::tables::{HEADS, LOG, SNAPSHOTS, WORLD};
use crate::store::{StoreError, VERSION};

const FILE_NAME: &str = "world.redb";

/// Makes the folder and the database if there are none. One of another version is left as it is.
pub fn open(folder: &Path) -> Result<Database, StoreError> {
    let mut folders = fs::DirBuilder::new();
    // A room's name is all that it takes to enter.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder)?;

    let path = folder.join(FILE_NAME);
    if !path.try_exists()? {
        // One that a full disk had cut short would never open.
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        drop(Database::create(draft.path())?);
        draft.persist_noclobber(&path).map_err(std::io::Error::from)?;
    }
    // Opening a file to write changes it. Only one that was left by a crash cannot be read before that.
    ReadOnlyDatabase::open(&path).map_or(Ok(()), |database| check_version(&database))?;
    let database = Database::open(path)?;
    check_version(&database)?;

    let transaction = database.begin_write()?;
    transaction.open_table(WORLD)?.insert("version", VERSION.to_le_bytes().as_slice())?;
    // Reading needs the tables to be there.
    transaction.open_table(HEADS)?;
    transaction.open_table(SNAPSHOTS)?;
    transaction.open_table(LOG)?;
    transaction.commit()?;
    Ok(database)
}

/// After a failure of the disk, redb refuses every write until it is opened again.
pub fn reopen_if_failed(database: &mut Option<Database>, folder: &Path) -> Result<(), StoreError> {
    if database.as_ref().is_none_or(|database| database.begin_write().is_err()) {
        // The old one has to let go of the file first.
        *database = None;
        *database = Some(open(folder)?);
    }
    Ok(())
}

fn check_version(database: &impl ReadableDatabase) -> Result<(), StoreError> {
    let world = match database.begin_read()?.open_table(WORLD) {
        Err(TableError::TableDoesNotExist(_)) => return Ok(()),
        world => world?,
    };
    match world.get("version")?.map(|bytes| u32::from_le_bytes(bytes.value().try_into().unwrap_or_default()))
    {
        None | Some(VERSION) => Ok(()),
        Some(other) => Err(StoreError::Version(other)),
    }
}
