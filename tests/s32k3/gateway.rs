//! examples/s32k344-gateway: its own tests on the mock, and its firmware on Renode.

use std::path::{Path, PathBuf};

use pacsmith_test_support::{
    M4, cargo, chip_crate, generate, pacsmith, read, renode, root, run, scratch, tree, write,
};

use super::made_svd::File;

fn example() -> PathBuf {
    root().join("examples/s32k344-gateway")
}

/// A copy of the example's manifest and of these folders, which depends on the crate `pac`.
fn copy(name: &str, pac: &Path, folders: &[&str]) -> PathBuf {
    let copy = scratch(&format!("s32k3/gateway/{name}"));
    for folder in folders {
        let files = tree(&example().join(folder));
        files.iter().for_each(|(path, bytes)| write(&copy.join(folder).join(path), bytes));
    }
    let manifest = read(&example().join("Cargo.toml"));
    write(&copy.join("Cargo.toml"), manifest.replace("path = \"pac\"", &format!("path = {pac:?}")));
    copy
}

/// The crate of an SVD in which no register that the gateway uses has the chip's name or cluster.
/// Its reset values are arbitrary, but for two that keep a driver waiting or change what it writes.
fn respelt_crate(name: &str) -> PathBuf {
    let used = [
        "CAN_0", "LPUART_6", "PIT_0", "DMAMUX", "TCD", "MC_CGM", "PLL", "FXOSC", "PMC", "PRAMC",
        "FLASH", "SIUL2",
    ];
    let mut file = File::of_table(&super::table("S32K344"), &used);
    file.register("CAN_0.MCR").reset = 0xD890_000F;
    file.register("FXOSC.CTRL").reset = 0x019D_00C0;
    let respell = |name: &mut String| *name = format!("X{}", String::from_iter(name.chars().rev()));
    for register in &mut file.registers {
        let fields = register.fields.iter_mut().map(|field| &mut field.0);
        fields.chain([&mut register.peripheral, &mut register.name]).for_each(respell);
    }
    file.interrupts.iter_mut().for_each(|interrupt| respell(&mut interrupt.0));
    file.cluster_size = 5;
    generate!(&format!("s32k3/gateway/{name}"), file.write(name, "S32K344_M7"))
}

/// Replaces texts in a copy's `board.rs`.
fn change_board(folder: &Path, changes: &[(&str, &str)]) {
    let path = folder.join("src/board.rs");
    for (old, new) in changes {
        assert!(read(&path).contains(old), "{old}");
        write(&path, read(&path).replace(old, new));
    }
}

const OTHER_INSTANCES: [(&str, &str); 2] =
    [("= pac::CAN_0", "= pac::CAN_1"), ("= pac::LPUART_6", "= pac::LPUART_0")];
const THEIR_PINS_AND_CHANNEL: [(&str, &str); 4] =
    [("PTA6", "PTA12"), ("PTA7", "PTA11"), ("PTA16", "PTA3"), ("usize = 16", "usize = 3")];

/// Builds the firmware. With `is_linted` clippy is the compiler, which spares it a build of its own.
fn image(name: &str, pac: &Path, is_linted: bool) -> PathBuf {
    let folder = copy(name, pac, &["src", ".cargo"]);
    let mut build = cargo(&folder);
    build.envs(is_linted.then_some(("RUSTC_WORKSPACE_WRAPPER", "clippy-driver")));
    let built = run(build.args(["build", "--release"])).succeeded();
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    let image = folder.join("gateway.elf");
    std::fs::copy(scratch("target").join(M4).join("release/gateway"), &image).unwrap();
    // A call into flash from the code that sets the wait states would be a warning.
    let report = run(pacsmith!("inspect", &image, "--chip=S32K344", "--format=json"));
    assert_eq!(report.succeeded().json()["findings"], serde_json::json!([]));
    image
}

#[test]
#[ignore = "slow"]
fn its_drivers_pass_their_tests_on_the_mock() {
    let folder = copy("on-mock", &respelt_crate("gateway-mock-pac"), &["src"]);
    let test = || {
        run(cargo(&folder).env("CARGO_TARGET_DIR", scratch("target-mock")).args(["test", "--lib"]))
    };
    test().succeeded().printed("15 passed");

    change_board(&folder, &OTHER_INSTANCES);
    let refusal = test().stderr;
    for cause in ["CAN_RX` failed", "CAN_TX` failed", "UART_TX` failed", "cannot reach UART_DMA"] {
        assert!(refusal.contains(cause), "{refusal}");
    }
    change_board(&folder, &THEIR_PINS_AND_CHANNEL);
    test().succeeded().printed("15 passed");
}

#[test]
#[ignore = "needs Renode"]
fn it_passes_a_can_frame_to_the_uart_from_the_chip_and_from_a_respelt_svd() {
    let images = [
        image("chip", &chip_crate!("S32K344"), false),
        image("svd", &respelt_crate("gateway-pac"), true),
    ];
    let folder = images[0].parent().unwrap();
    change_board(folder, &[&OTHER_INSTANCES[..], &THEIR_PINS_AND_CHANNEL].concat());
    let refusal = run(cargo(folder).args(["build", "--release"])).stderr;
    for handler in ["FlexCAN0_1", "DMATCD16"] {
        assert!(refusal.contains(&format!("{handler} is not the board's")), "{refusal}");
    }

    let own_script = example().join("renode/gateway.resc");
    let runs = images.each_ref().map(|image| {
        let output = image.with_extension("txt");
        let _ = std::fs::remove_file(&output);
        let [image, output, script] = [image, &output, &own_script].map(|path| path.display());
        format!("$image = @{image}\n$output = @{output}\ninclude @{script}\nClear\n")
    });
    let script = scratch("s32k3/gateway").join("both.resc");
    write(&script, runs.concat() + "quit\n");
    let ran = renode(&script);

    for image in images {
        let printed = std::fs::read_to_string(image.with_extension("txt")).unwrap_or_default();
        let [first, frame, second] = Vec::from_iter(printed.lines())[..] else {
            panic!("{image:?} printed:\n{printed}\n{}", ran.stdout)
        };
        let status =
            |count| format!("# forwarded={count} dropped=0 overflows=0 unsent=0 bus=active");
        assert_eq!([first, second], [status(0), status(1)]);
        let (time, frame) = frame.split_once(") ").unwrap();
        assert_eq!(frame, "can0 100#0102030405060708");
        // The script sends it 0.1 s after reset, and the driver's time begins after start-up.
        assert!((0.09..=0.1).contains(&time[1..].parse::<f64>().unwrap()), "{time}");
    }
}
