use pacsmith_test_support::{Run, pacsmith, read, run, scratch, vendor_svd, write};
use serde_json::{Value, json};

use super::project::{Project, register};
use super::{file, fixture, squeezed};

fn decode(register: &str, value: &str) -> Run {
    run(pacsmith!("decode", fixture("demo.svd"), "--register", register, "--value", value))
}

fn views(register: &str, value: &str) -> Value {
    let mut command = pacsmith!("decode", fixture("demo.svd"), "--format=json");
    let report = run(command.args(["--register", register, "--value", value])).succeeded().json();
    report["registers"].clone()
}

#[test]
fn text_names_values_and_marks_changes_and_reserved_bits() {
    let expected = "\
UART0.STAT = 0x80000151 at 0x40001004, reset 0x80000020 Status
* [0] OR 1 reset 0 Overrun: A byte was lost
* [6:4] MODE 5 Loop reset 2 Framing: Loopback
[31] IDLE 1 Line idle
! reserved bits are set: 0x00000100 (8)
* bits that differ from reset: 0x00000171 (0, 4, 5, 6, 8)
";
    assert_eq!(squeezed(&decode("UART0.STAT", "0x80000151").succeeded().stdout), expected);
    let at_reset = decode("UART0.STAT", "0x80000020").printed("HalfDuplex").stdout;
    assert!(!at_reset.contains(['*', '!']), "{at_reset}");
    decode("UART0.STAT", "0x10").printed("Reserved");
}

#[test]
fn requests_and_triggers_have_the_names_of_their_own_multiplexer() {
    let variants = |chip: &str, dump: &str| {
        let path = scratch("decode-inputs").join(format!("{chip}.txt"));
        write(&path, dump);
        let report = run(pacsmith!("decode", "--chip", chip, "--format=json", "--dump", path));
        let report = report.succeeded().json();
        let registers = report["registers"].as_array().unwrap().iter();
        Value::from_iter(registers.map(|it| it["fields"][0]["variant"].clone()))
    };
    let dump = "DMAMUX_1.CHCFG0 = 0x26\nDMAMUX_0.CHCFG0 = 0x26\nTRGMUX.TRGMUXn6 = 0x75\n";
    assert_eq!(variants("S32K344", dump), json!(["Lpuart2Tx", "Lpuart0Rx", "Pit0Ch0"]));
    // No request has the number 1.
    let dump = "DMAMUX.CHCFG0 = 0x4\nDMAMUX.CHCFG1 = 0x1\n";
    assert_eq!(variants("S32K144", dump), json!(["Lpuart1Rx", null]));
}

#[test]
fn json_claims_no_change_where_reset_is_undefined() {
    let field = |name, offset, value, reset: Option<&str>, differs: Option<bool>| {
        json!({
            "name": name, "description": "", "offset": offset, "width": 8, "value": value,
            "variant": null, "meaning": null, "reset": reset, "differs_from_reset": differs,
        })
    };
    let expected = json!([{
        "peripheral": "DMA", "name": "CH1.COUNT", "description": "", "address": "0x40000118",
        "width": 16, "value": "0xAB03", "reset": "0x0001", "reset_mask": "0x00FF",
        "changed_bits": "0x0002", "reserved_bits": "0x0000",
        "fields": [
            field("LOW", 0, "0x03", Some("0x01"), Some(true)),
            field("HIGH", 8, "0xAB", None, None),
        ],
    }]);
    assert_eq!(views("DMA.CH1.COUNT", "0xAB03"), expected);
}

#[test]
fn a_register_answers_to_each_usual_spelling() {
    let spellings = [
        "dma.ch1.count",
        "DMA_CH1_COUNT",
        "DMA->CH[1].COUNT",
        "IP_DMA->CH[1].COUNT",
        "pac::DMA.ch(1).count()",
        "CH[1].COUNT",
        "CH1COUNT",
        "0x40000118",
        "0X4000_0118",
        "1073742104",
    ];
    for spelling in spellings {
        assert_eq!(views(spelling, "0")[0]["address"], "0x40000118", "{spelling}");
    }
}

#[test]
fn values_are_read_as_debuggers_print_them() {
    let cases = [
        ("0xC00000aB", "0xC00000AB"),
        ("0XC000'00AB", "0xC00000AB"),
        ("0xC00000ABUL", "0xC00000AB"),
        ("C00000ABh", "0xC00000AB"),
        ("c00000ab", "0xC00000AB"),
        ("3221225643", "0xC00000AB"),
        ("-1073741653", "0xC00000AB"),
        ("-2147483648", "0x80000000"),
        (" 0b1010_1011 ", "0x000000AB"),
        ("10", "0x0000000A"),
        ("00000007", "0x00000007"),
    ];
    for (text, value) in cases {
        assert_eq!(views("CRC.WORD", text)[0]["value"], value, "{text}");
    }
    assert_eq!(views("TIME", "0xFFFFFFFFFFFFFFFF")[0]["fields"][0]["value"], "0xFFFFFF");
}

#[test]
fn a_doubtful_value_is_refused() {
    let cases = [
        ("00000100", "could be hexadecimal, binary or decimal"),
        ("0x", "is not a number"),
        ("12a", "is not a number"),
        ("0x+1", "is not a number"),
        ("0x100", "does not fit the 8 bits of CRC.TOP"),
        ("-129", "does not fit the 8 bits"),
        ("0x1FFFFFFFFFFFFFFFF", "more than 64 bits"),
    ];
    for (text, cause) in cases {
        decode("CRC.TOP", text).exited(2).said(cause);
    }
}

#[test]
fn an_address_gives_every_view_its_own_bytes() {
    let values = |views: &Value| -> Vec<String> {
        let pair = |view: &Value| format!("{} {}", view["name"], view["value"]).replace('"', "");
        views.as_array().unwrap().iter().map(pair).collect()
    };
    let little = views("0x40003000", "0x12345678");
    assert_eq!(values(&little), ["WORD 0x12345678", "LOW 0x5678", "TOP 0x12"]);
    assert_eq!(values(&views("0x40003003", "0x12")), ["TOP 0x12"]);
    assert_eq!(values(&views("CRC.LOW", "0x12")), ["LOW 0x0012"]);

    let svd = file("decode/big.svd", read(&fixture("demo.svd")).replace(">little<", ">big<"));
    let arguments = ["--register=0x40003000", "--value=0x12345678", "--format=json"];
    let big = run(pacsmith!("decode", svd).args(arguments)).succeeded().json();
    assert_eq!(values(&big["registers"]), ["WORD 0x12345678", "LOW 0x1234", "TOP 0x78"]);
}

#[test]
fn an_unclear_register_gets_choices() {
    let both = "0x40001004  UART0.STAT\n    0x40002004  UART10.STAT";
    decode("stat", "0").exited(2).said("`stat` names 2 registers").said(both);
    decode("STTA", "0").exited(2).said("has no register `STTA`").said(both);
    decode("UART0.STTA", "0").exited(2).said("did you mean `UART0.STAT`?");
    decode("CRC", "0").exited(2).said("CRC.LOW").said("CRC.WORD");
    decode("0x40001006", "0").exited(2).said("it is inside UART0.STAT, at 0x40001004");
    decode("0x40001008", "0").exited(2).said("the nearest is UART0.STAT");
}

#[test]
fn s32k144_values_have_their_generated_names() {
    let decode = |register: &str, value: &str| {
        let arguments = ["--register", register, "--value", value];
        squeezed(
            &run(pacsmith!("decode", vendor_svd("S32K144")).args(arguments)).succeeded().stdout,
        )
    };
    let pin = decode("PORTD->PCR[15]", "0x100");
    assert!(pin.contains("* [10:8] MUX 1 Gpio reset 0"), "{pin}");
    // The profile renames this register, and the vendor's name still finds it.
    let clock = decode("PCC.PCC_PORTD", "0xC0000000");
    assert!(clock.starts_with("PCC.PORTD = 0xC0000000 at 0x40065130"), "{clock}");
}

#[test]
fn rust_paths_lead_where_they_do_in_the_crate() {
    let cases = [
        ("adc0.sc1(0)", "0x4003B000"),
        ("s32k144_pac::ADC0.sc1(2)", "0x4003B008"),
        ("ADC0->SC1[1]", "0x4003B004"),
        ("DMA.tcd(1).csr()", "0x4000903C"),
        ("DMA.dchpri(0)", "0x40008103"),
        ("CAN0->MB[1].DATA0", "0x40024098"),
    ];
    for (path, address) in cases {
        let arguments = ["--register", path, "--value=0", "--format=json"];
        let decoded = run(pacsmith!("decode", vendor_svd("S32K144")).args(arguments));
        assert_eq!(decoded.succeeded().json()["registers"][0]["address"], address, "{path}");
    }
}

#[test]
fn an_index_that_c_and_the_vendor_read_differently_gets_both_choices() {
    let cases = [
        ("DMA->DCHPRI[0]", "0x40008100  DMA.DCHPRI3", "0x40008103  DMA.DCHPRI0"),
        ("IP_FTFC->FCCOB[10]", "0x4002000E  FTFC.FCCOB9", "0x4002000D  FTFC.FCCOBA"),
        ("fprot[1]", "0x40020011  FTFC.FPROT2", "0x40020012  FTFC.FPROT1"),
    ];
    for (name, by_address, by_number) in cases {
        run(pacsmith!("decode", vendor_svd("S32K116"), "--value=0", "--register", name))
            .exited(2)
            .said(&format!("{by_address}  (element"))
            .said(&format!("{by_number}  (the vendor's"));
    }
}

#[test]
fn an_index_is_unclear_in_a_run_from_1_but_not_in_one_with_a_gap() {
    let registers = [("CC1", 8), ("CC2", 12), ("P0", 16), ("P2", 24), ("P3", 28)];
    let registers = registers.map(|(name, offset)| register(name, offset, "")).concat();
    let svd = file("decode/runs.svd", Project::sound().with("<!--register-->", &registers).svd);
    let decode = |name: &str| run(pacsmith!("decode", &svd, "--value=0", "--register", name));
    decode("UART->CC[1]").exited(2).said("UART.CC2  (element 1").said("UART.CC1  (the vendor's");
    decode("UART->P[2]").succeeded().printed("0x40001018");
}
