//! Every access of every built-in chip's self-test, in Unicorn, against the documented tables.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pacsmith_test_support::{S32K3_CHIPS, read, root, s32k3_tables};
use wildmatch::WildMatch;

use super::{Report, chip_image, table};
use crate::startup::emulators::{Access, boot};

const SYSTEM_CONTROL: Range<u32> = 0xE000_E000..0xE000_F000;
const AIRCR: u32 = 0xE000_ED0C;
/// The core's other registers that start-up and the checks may write, by Arm's addresses.
const CORE_SETTINGS: [Range<u32>; 12] = [
    0xE000_E010..0xE000_E014, // SYST_CSR
    0xE000_E100..0xE000_E2C0, // The NVIC's enables and pending bits
    0xE000_E400..0xE000_E5F0, // Its priorities
    0xE000_ED04..0xE000_ED0C, // ICSR and VTOR
    0xE000_ED14..0xE000_ED18, // CCR
    0xE000_ED18..0xE000_ED24, // The exceptions' priorities
    0xE000_ED84..0xE000_ED88, // CSSELR
    0xE000_ED88..0xE000_ED8C, // CPACR
    0xE000_ED94..0xE000_EDA4, // The MPU's CTRL, RNR, RBAR and RASR
    0xE000_EF50..0xE000_EF54, // ICIALLU
    0xE000_EF60..0xE000_EF64, // DCISW
    0xE000_EF74..0xE000_EF78, // DCCISW
];
const PCC: u32 = 0x4006_5000;
const MC_ME: u32 = 0x402D_C000;

/// What must not be read, besides what the tables of read effects list: RAM that nothing has
/// written, flash commands, security, and the blocks that those tables do not cover.
const UNREAD: &str = "*CAN*.RAMn* *CAN*.RXIMR* *CAN*.RX*MASK *CAN*.RXFIR CAN_*.HR_TIME* \
    CAN_*.ERFFEL* DMA.TCD* TCD.*TCD* FTF?.FCCOB* FTF?.FSEC FTF?.F*PROT* FLASH*.* DCM*.* SDA_AP.* \
    *CAN1.*_PN *CAN2.*_PN *CAN1.WMB* *CAN2.WMB* \
    EMAC.* GMAC*.* QUADSPI*.* FCCU.* STCU.* XRDC.* MU_*.* JDC.* USDHC.*";
/// The S32K1's peripherals that have no gate in PCC, or one that is open after reset.
const ALWAYS_CLOCKED: &str =
    "AIPS MSCM DMA MPU ERM EIM FTF? SIM WDOG TRGMUX SCG PCC PMC SMC RCM PT? MCM LMEM MTB_DWT";
/// AIPS.PACRC, SIM.CLKDIV4 and each port's PIDR: settings that NXP's SVD has, and some headers lack.
const ONLY_IN_SVD: [u32; 7] =
    [0x4000_0028, 0x4004_8068, 0x400F_F018, 0x400F_F058, 0x400F_F098, 0x400F_F0D8, 0x400F_F118];

fn any_matches(patterns: &str, name: &str) -> bool {
    patterns.split(' ').any(|it| WildMatch::new_case_insensitive(it).matches(name))
}

/// A chip as NXP's headers have it.
struct Chip {
    is_s32k3: bool,
    /// Each register's `PERIPHERAL.NAME` and bytes, by address.
    registers: BTreeMap<u32, Vec<(String, u32)>>,
    /// The address and the mask of each gate in MC_ME.
    requests: BTreeSet<(u32, u32)>,
}

impl Chip {
    fn named(name: &str) -> Self {
        let (mut registers, mut requests) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        let mut address = 0;
        for row in table(name).lines().skip(1) {
            let [kind, peripheral, register, field, value] = Vec::from_iter(row.split(','))[..]
            else {
                panic!("{row}")
            };
            let hex = || u32::from_str_radix(&value[2..], 16).unwrap();
            match kind {
                "address" => address = hex(),
                "width" => registers
                    .entry(address)
                    .or_default()
                    .push((format!("{peripheral}.{register}"), value.parse::<u32>().unwrap() / 8)),
                "mask" if peripheral == "MC_ME" && field.starts_with("REQ") => {
                    requests.insert((address, hex()));
                }
                _ => {}
            }
        }
        Self { is_s32k3: S32K3_CHIPS.contains(&name), registers, requests }
    }

    /// The bytes of the registers that a pattern matches.
    fn bytes_of(&self, patterns: &str) -> BTreeSet<u32> {
        let patterns = Vec::from_iter(patterns.split(' ').map(WildMatch::new_case_insensitive));
        let all = self.registers.iter().flat_map(|(&at, all)| all.iter().map(move |it| (at, it)));
        let named = all.filter(|(_, (name, _))| patterns.iter().any(|it| it.matches(name)));
        named.flat_map(|(at, (_, bytes))| at..at + bytes).collect()
    }

    /// Every row of the table of read effects, as patterns for the header's names.
    fn read_effects(&self) -> Vec<String> {
        let folder = if self.is_s32k3 { s32k3_tables() } else { root().join("svd/documented") };
        let rows = read(&folder.join("read-side-effects.csv"));
        let patterns = rows.lines().skip(1).map(|row| {
            let [peripheral, registers, ..] = Vec::from_iter(row.split(','))[..] else { panic!() };
            let registers = match registers {
                "RA..RP" => "R[*] aR[*]",
                "SAI_RDR0..3" => "RDR[*]",
                "SC CnSC STATUS FMS" => "SC *.CnSC STATUS FMS",
                "CSR" => "CSR*",
                "RAMn (mailbox CS word)" => "RAMn[*]",
                // The headers lack these, so a read of one is caught as that of no register.
                "mailbox CS word (not in the RTD headers)" => "TIMER",
                names => names,
            };
            let peripheral = peripheral.replace("CAN*", "FLEXCAN*");
            Vec::from_iter(registers.split(' ').map(|it| format!("{peripheral}.{it}"))).join(" ")
        });
        patterns.collect()
    }

    /// The word and the mask of the gate that must be open before an access.
    fn gate(&self, address: u32, peripheral: &str) -> Option<(u32, u32)> {
        let offset = address.checked_sub(0x4000_0000).filter(|it| *it < 0x80_0000)?;
        if !self.is_s32k3 {
            let has_gate = !any_matches(ALWAYS_CLOCKED, peripheral);
            return has_gate.then_some((PCC + 4 * (offset >> 12), 1 << 30));
        }
        let (partition, slot) = (offset >> 21, (offset >> 14) & 127);
        let gate = (MC_ME + 0x130 + 0x200 * partition + 4 * (slot / 32), 1 << (slot % 32));
        // NXP's own start-up reads the watchdog without its gate.
        self.requests.contains(&gate).then_some(gate).filter(|_| peripheral != "SWT_0")
    }

    /// What is wrong with each access that is not harmless.
    fn harms(&self, accesses: &[Access]) -> Vec<String> {
        let forbidden = self.bytes_of(&format!("{} {UNREAD}", self.read_effects().join(" ")));
        let (mut harms, mut words) = (Vec::new(), BTreeMap::new());
        for access @ &Access { address, size, value, .. } in accesses {
            let all = self.registers.get(&address).map_or(&[][..], |all| all);
            let name = all.iter().find(|it| it.1 == size).map_or("", |it| &it.0);
            let peripheral = name.split('.').next().unwrap();
            let is_core = SYSTEM_CONTROL.contains(&address);
            let harm = if access.kind == "write" {
                let before = words.insert(address, value).unwrap_or(0);
                let is_setting = CORE_SETTINGS.iter().any(|it| it.contains(&address));
                write_harm(name, access, before).filter(|_| !is_setting)
            } else {
                words.entry(address).or_insert(value);
                let is_shut = |(word, mask)| words.get(&word).is_none_or(|bits| bits & mask == 0);
                if (address..address + size).any(|byte| forbidden.contains(&byte)) {
                    Some("it must not be read")
                } else if is_core || ONLY_IN_SVD.contains(&address) {
                    None
                } else if name.is_empty() {
                    Some("no register of this width is documented")
                } else {
                    self.gate(address, peripheral)
                        .is_some_and(is_shut)
                        .then_some("its gate is shut")
                }
            };
            harms.extend(harm.map(|it| format!("{} {address:#X} {name}: {it}", access.kind)));
        }
        harms
    }
}

fn write_harm(
    name: &str,
    &Access { address, value, .. }: &Access,
    before: u32,
) -> Option<&'static str> {
    let (added, removed) = (value & !before, before & !value);
    let (is_harmless, harm) = if address == AIRCR {
        (value & 0xF8FF == 0, "it asks for more than a grouping")
    } else if any_matches("PCC.*", name) {
        (added & !(1 << 30) == 0 && removed == 0, "it does more than open the gate")
    } else if any_matches("MC_ME.PRTN?_COFB?_CLKEN", name) {
        (removed == 0, "it closes a gate")
    } else if any_matches("MC_ME.PRTN?_PCONF MC_ME.PRTN?_PUPD", name) {
        (value == 1, "it does more than update the clocks")
    } else {
        (any_matches("WDOG.* SWT_0.* MC_ME.CTL_KEY", name), "it must not be written")
    };
    (!is_harmless).then_some(harm)
}

fn prove(name: &str) {
    // Some gates are open already, as after a probe's visit.
    let chip = Chip::named(name);
    let open = match chip.is_s32k3 {
        true => ["402DC338=400", "402DC318=400"],
        false => ["40065080=C0000000", "400651A8=C3000000"],
    };
    let flags = ["--limit", "20000000", "--set", open[0], "--set", open[1]];
    // Unicorn has no NVIC and no reset values, so those checks fail.
    let ran = boot(name, &chip_image(name), &flags).ended("failed");
    assert_eq!(chip.harms(&ran.accesses), [""; 0], "{name}");
    assert_eq!(ran.written_flexram_bytes, 0, "{name}");

    let report = Report::new(&ran.output);
    let is_ours = |it: &&str| any_matches("start-up* *table* *clock?gate* *crate?has* *early*", it);
    assert_eq!(Vec::from_iter(report.failures().into_iter().filter(is_ours)), [""; 0], "{name}");
    report.has("0: it was open\n").has(" clock gates open\n");
    let read = BTreeSet::from_iter(ran.accesses.iter().map(|it| it.address));
    let sample = chip.bytes_of("LPUART*.BAUD LPSPI*.SR *CAN*.MCR ADC*.MCR FTM?.MOD TCD.CH*_CSR");
    let missed = Vec::from_iter(sample.iter().filter(|it| *it % 4 == 0 && !read.contains(it)));
    assert!(sample.len() > 20 && missed.is_empty(), "{name}: {missed:X?}");
}

#[test]
#[ignore = "slow"]
fn on_every_s32k1() {
    pacsmith_test_support::CHIPS.into_iter().chain(["S32K142W", "S32K144W"]).for_each(prove);
}

#[test]
#[ignore = "slow"]
fn on_every_s32k3() {
    S32K3_CHIPS.into_iter().for_each(prove);
}

#[test]
#[ignore = "slow"]
fn a_watchdog_with_a_hard_lock_is_refreshed_throughout() {
    let flags = ["--limit", "20000000", "--set", "40270000=FF000021"];
    let ran = boot("S32K311", &chip_image("S32K311"), &flags).ended("failed");
    let keys = ran.writes().filter(|it| (it.address, it.value) == (0x4027_0010, 0xB480));
    let ends = [ran.at_main().instructions, ran.accesses.last().unwrap().instruction];
    let mut times = Vec::from_iter(keys.map(|it| it.instruction).chain(ends));
    times.sort();
    // The timeout is 25 ms, which are over a million cycles.
    assert!(times.windows(2).all(|pair| pair[1] - pair[0] < 100_000), "{times:?}");
    assert_eq!(ran.written_to(0x4027_0000), [0; 0]);
}

#[test]
fn each_kind_of_harm_is_found() {
    for name in ["S32K148", "S32K311"] {
        let chip = Chip::named(name);
        for patterns in chip.read_effects() {
            assert!(
                !chip.bytes_of(&patterns).is_empty()
                    || name == "S32K311" && patterns.starts_with("SAI"),
                "{name}: {patterns}"
            );
        }
    }
    let planted = [
        ("write", 0x400F_F000, 4, 1, "PTA.PDOR: it must not be written"),
        ("write", 0x4002_0000, 1, 0x80, "FTFC.FSTAT: it must not be written"),
        ("write", AIRCR, 4, 0x05FA_0004, "it asks for more than a grouping"),
        ("write", 0xE000_EDF0, 4, 0xA05F_0000, "it must not be written"),
        ("read", 0x4006_A010, 4, 0, "LPUART0.BAUD: its gate is shut"),
        ("read", 0x4006_A01D, 1, 0, "it must not be read"),
        ("read", 0x4006_A100, 4, 0, "no register of this width is documented"),
        ("write", 0x4006_51A8, 4, 0x4100_0000, "it does more than open the gate"),
        ("write", 0x4006_51A8, 4, 0x0100_0000, "it does more than open the gate"),
    ];
    let accesses = planted.map(|(kind, address, size, value, _)| Access {
        instruction: 0,
        kind: kind.into(),
        address,
        size,
        value,
        masked: false,
    });
    let harms = Chip::named("S32K116").harms(&accesses);
    assert_eq!(harms.len(), planted.len(), "{harms:#?}");
    assert!(harms.iter().zip(planted).all(|(harm, it)| harm.ends_with(it.4)), "{harms:#?}");
}
