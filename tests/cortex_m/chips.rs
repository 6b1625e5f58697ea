//! The crates that these tests use.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pacsmith_test_support::{Run, chip_crate, pacsmith, run, scratch, write};

pub static S32K144: LazyLock<PathBuf> = LazyLock::new(|| chip_crate!("S32K144"));
pub static S32K118: LazyLock<PathBuf> = LazyLock::new(|| chip_crate!("S32K118"));

pub fn cpu(name: &str, priority_bits: Option<u32>) -> String {
    let bits = priority_bits.map(|bits| format!("<nvicPrioBits>{bits}</nvicPrioBits>"));
    format!(
        "<cpu><name>{name}</name><revision>r0p0</revision><endian>little</endian>\
         <mpuPresent>false</mpuPresent><fpuPresent>false</fpuPresent>{}\
         <vendorSystickConfig>false</vendorSystickConfig></cpu>",
        bits.unwrap_or_default()
    )
}

/// A chip with one register, these interrupts, and whatever `peripherals` adds.
pub fn svd(name: &str, cpu: &str, interrupts: &[(&str, u32)], peripherals: &str) -> PathBuf {
    let interrupt = |(name, irq): &(_, _)| {
        format!("<interrupt><name>{name}</name><value>{irq}</value></interrupt>")
    };
    let interrupts: String = interrupts.iter().map(interrupt).collect();
    let path = scratch("core-svds").join(format!("{name}.svd"));
    let text = format!(
        "<device><name>{name}</name><version>1</version><description>A test chip</description>
{cpu}<addressUnitBits>8</addressUnitBits><width>32</width><size>32</size>\
<access>read-write</access><resetValue>0</resetValue><resetMask>0xFFFFFFFF</resetMask>
<peripherals><peripheral><name>TIMER</name><baseAddress>0x40000000</baseAddress>{interrupts}\
<registers><register><name>COUNT</name><addressOffset>0</addressOffset></register></registers>\
</peripheral>
{peripherals}</peripherals></device>"
    );
    write(&path, text);
    path
}

/// Generates a crate that is named like the SVD, and gives its folder and how the run ended.
pub fn generate_with(svd: &Path, flags: &[&str]) -> (PathBuf, Run) {
    let folder = scratch(&format!("core-{}", svd.file_stem().unwrap().display()));
    let run = run(pacsmith!("generate", svd, "--force", "-o", &folder).args(flags));
    (folder, run)
}
