//! The documented tables of the S32K3, which are too large to be built in.

use std::io::Read;
use std::path::PathBuf;

use crate::{root, scratch, write};

pub const S32K3_CHIPS: [&str; 9] = [
    "S32K311", "S32K312", "S32K314", "S32K322", "S32K324", "S32K341", "S32K342", "S32K344",
    "S32K358",
];

/// The folder into which svd/s32k3-tables.zip is unpacked.
pub fn s32k3_tables() -> PathBuf {
    let folder = scratch("s32k3-tables");
    let lock = std::fs::File::create(folder.with_extension("lock")).expect("target/ is writable");
    lock.lock().expect("files can be locked");
    let archive =
        std::fs::File::open(root().join("svd/s32k3-tables.zip")).expect("it is committed");
    let mut archive = zip::ZipArchive::new(archive).expect("it is an archive");
    for index in 0..archive.len() {
        let (mut file, mut bytes) = (archive.by_index(index).expect("it is whole"), Vec::new());
        file.read_to_end(&mut bytes).expect("it is whole");
        write(&folder.join(file.mangled_name().expect("it has a name")), bytes);
    }
    folder
}
