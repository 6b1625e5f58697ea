use std::sync::Arc;

use crate::input::svd::testing::*;
use crate::model::{Access, Element, Located, ReadEffect, Register, Reset, WriteEffect};

fn plain(head: &str, offset: u64) -> String {
    register(head, offset, "", "")
}

#[test]
fn addresses_in_doubt_are_refused() {
    let twice = peripheral("B", 0x1000, &tag("baseAddress", 0x2000), "");
    assert_refused(device("", &twice), "given twice, as 0x1000 and 0x2000");
    let settled = resolved(device("", &(peripheral("A", 0x1000, "", "") + &twice)));
    assert_eq!(settled.device.peripherals[1].base, 0x2000);
    for items in [plain("A", 0) + &plain("B", 1), plain("A", 4)] {
        let svd = device("<addressUnitBits>32</addressUnitBits>", &peripheral("P", 0, "", &items));
        assert_refused(svd, "only 8-bit units");
    }
    assert_refused(with_items(&plain("R", u64::MAX)), "P.R: the address overflows");
    assert_refused(with_items(&register("R%s", 0, &dim(3, 1 << 63), "")), "overflows 64 bits");
    assert_refused(with_items(&item("register", "R", "")), "has no <addressOffset>");
}

#[test]
fn a_source_may_be_named_in_every_way() {
    let source = register("S[%s]", 0, &(dim(2, 4) + "<size>16</size>"), "");
    let later = peripheral("Q", 0x2000, "", &cluster("C", 0, &source))
        + &peripheral("U from Q", 0x3000, "", "");
    for name in ["Q.C.S[%s]", "Q.C.S%s", "Q.C.S", "Q.C.S1", "Q.C.S[1]", "U.C.S%s", "S[%s]"] {
        let first = peripheral("P", 0x1000, "", &plain(&format!("R from {name}"), 8));
        let outcome = resolved(device("", &(first + &later)));
        assert_eq!(outcome.register("P.R").size, 16, "{name}");
        assert_eq!(outcome.register("P.R").info.element, None, "{name}");
    }
    for name in ["Q.C.S2", "Q.S%s", "Q.C", "T"] {
        let first = peripheral("P", 0x1000, "", &plain(&format!("R from {name}"), 8));
        assert_refused(device("", &(first + &later)), "names no register");
    }
    let misspelt = with_items(&(plain("CTRL", 0) + &plain("B from CTLR", 4)));
    assert_refused(misspelt, "did you mean `CTRL`?");
}

#[test]
fn the_nearest_source_wins_and_a_tie_is_refused() {
    let sized = |size: u32| register("S", 0, &tag("size", size), "");
    let items = sized(8) + &cluster("C", 16, &(sized(16) + &plain("R from S", 4)));
    assert_eq!(resolved(with_items(&items)).register("P.C.R").size, 16);

    let with_set = |name, offset, set: String| register(name, offset, "", &field("F", "1:0", &set));
    let svd = |second| {
        with_items(
            &(with_set("A", 0, values("E", "", &[("X", "1")]))
                + &with_set("B", 4, values("E", "", &[("X", second)]))
                + &with_set("C", 8, values("E from E", "", &[]))),
        )
    };
    assert_eq!(resolved(svd("1")).enums("P.C"), ["ReadWrite: X=1"]);
    assert_refused(svd("2"), "may mean P.A.F.E or P.B.F.E");
    assert_eq!(resolved(svd("2").replace("\"E\"", "\"B.F.E\"")).enums("P.C"), ["ReadWrite: X=2"]);
}

#[test]
fn a_source_brings_what_its_own_surroundings_give_it() {
    let source = peripheral("Q", 0x2000, "<size>16</size>", &plain("S", 0));
    let user = peripheral("P", 0x1000, "<resetValue>7</resetValue>", &plain("R from Q.S", 0));
    let narrower = peripheral("U from Q", 0x3000, "<size>8</size>", &plain("T from S", 1));
    let outcome = resolved(device("", &[source, user, narrower].concat()));
    assert_eq!(outcome.register("P.R").size, 16);
    assert_eq!(outcome.register("P.R").reset.map(|reset| reset.value), Some(7));
    assert_eq!([outcome.register("U.S").size, outcome.register("U.T").size], [8, 8]);
}

#[test]
fn a_child_replaces_its_namesake_or_derives_from_it() {
    let items = register("A", 0, "", &field("F", "0:0", ""))
        + &register("B", 4, "", &field("G", "1:1", ""));
    let changes = plain("A", 8) + &register("B from B", 12, "", &field("H", "2:2", ""));
    let both = peripheral("P", 0x1000, "", &items) + &peripheral("Q from P", 0x2000, "", &changes);
    let outcome = resolved(device("", &both));
    assert_eq!(outcome.addresses(), ["P.A@1000", "P.B@1004", "Q.A@2008", "Q.B@200C"]);
    assert_eq!(outcome.masks("Q.A"), [""; 0]);
    assert_eq!(outcome.masks("Q.B"), ["G=2", "H=4"]);
}

#[test]
fn derived_enumerations_add_and_override() {
    let sets =
        values("R", "read", &[("A", "0"), ("B", "1")]) + &values("W", "write", &[("C", "1")]);
    let derived = |head: &str, set: String| {
        let fields = field("F", "1:0", &sets) + &field(head, "3:2", &set);
        resolved(with_register("", &fields)).enums("P.R")
    };
    assert_eq!(derived("G from F", String::new()), ["Read: A=0 B=1", "Write: C=1"]);
    assert_eq!(
        derived("G from F", values("", "write", &[("D", "2")])),
        ["Read: A=0 B=1", "Write: D=2"]
    );
    assert_eq!(derived("G from F", values("", "", &[("D", "2")])), ["ReadWrite: D=2"]);
    assert_eq!(derived("G", values(" from R", "write", &[])), ["Write: A=0 B=1"]);
    assert_eq!(
        derived("G", values(" from F.R", "", &[("D", "1"), ("E", "2")])),
        ["Read: A=0 D=1 E=2"]
    );
}

#[test]
fn fields_inherit_from_their_register() {
    let more = "<access>write-only</access><modifiedWriteValues>oneToClear</modifiedWriteValues>\
                <readAction>modifyExternal</readAction><writeConstraint><range><minimum>1</minimum>\
                <maximum>2</maximum></range></writeConstraint>";
    let own = "<access>writeOnce</access><modifiedWriteValues>modify</modifiedWriteValues>\
               <readAction>set</readAction>\
               <writeConstraint><writeAsRead>true</writeAsRead></writeConstraint>";
    let outcome = resolved(with_register(more, &(field("A", "1:0", "") + &field("B", "3:2", own))));
    let fields = outcome.register("P.R").fields.iter();
    let traits = fields.map(|f| (f.access, f.write_effect, f.read_effect, f.write_range));
    assert_eq!(
        Vec::from_iter(traits),
        [
            (Access::WriteOnly, WriteEffect::OneToClear, ReadEffect::Consume, Some((1, 2))),
            (Access::WriteOnce, WriteEffect::Store, ReadEffect::Set, None),
        ]
    );
}

#[test]
fn a_register_without_any_access_follows_its_fields() {
    let fields = field("A", "0:0", "<access>read-only</access>");
    assert_eq!(resolved(with_register("", &fields)).register("P.R").access, Access::ReadOnly);
    let mixed = fields + &field("B", "1:1", "");
    assert_eq!(resolved(with_register("", &mixed)).register("P.R").access, Access::ReadWrite);
}

#[test]
fn a_32_bit_reset_mask_covers_only_the_upper_bits_that_a_register_states() {
    for (value, mask) in [(1 << 40, u64::MAX), (1, 0xFFFF_FFFF)] {
        let wide = register("R", 0, &format!("<size>64</size>{}", tag("resetValue", value)), "");
        let svd = device("<resetMask>0xFFFFFFFF</resetMask>", &peripheral("P", 0, "", &wide));
        assert_eq!(resolved(svd).register("P.R").reset, Some(Reset { value, mask }));
    }
}

#[test]
fn elements_know_their_array_and_share_their_fields() {
    let fields = field("F%s", "1:0", &(dim(2, 4) + "<dimIndex>3-4</dimIndex>"));
    let array = register("R[%s]", 0, &(dim(2, 8) + "<dimIndex>C-D</dimIndex>"), &fields);
    let more = dim(2, 0x100) + &interrupt("I", 1) + "<headerStructName>T</headerStructName>";
    let both = peripheral("P%s", 0x1000, &more, &array) + &peripheral("Q from P%s", 0x2000, "", "");
    let outcome = resolved(device("", &both));
    assert_eq!(
        outcome.addresses(),
        ["P0.RC@1000", "P0.RD@1008", "P1.RC@1100", "P1.RD@1108", "Q.RC@2000", "Q.RD@2008"]
    );
    assert_eq!(outcome.masks("Q.RD"), ["F3=3", "F4=30"]);
    let element = Element::new("R%s".into(), "D".into(), 1);
    assert_eq!(outcome.register("Q.RD").info.element, Some(element.into()));
    assert!(Arc::ptr_eq(&outcome.register("P0.RC").fields, &outcome.register("Q.RD").fields));
    assert_eq!(outcome.interrupts(), ["I=1"]);
    assert_eq!(outcome.device.peripherals[2].group.as_deref(), Some("T"));
}

#[test]
fn alternates_keep_their_names_and_are_not_inherited() {
    let both = tag("alternateRegister", "A") + &tag("alternateGroup", "G");
    let items = register("B", 0, &both, "") + &plain("D from B", 4) + &tag("alternateCluster", "K");
    let more = tag("alternatePeripheral", "Q");
    let outcome = resolved(device("", &peripheral("P", 0, &more, &cluster("C", 0, &items))));
    let names =
        outcome.device.registers().map(|Located { peripheral, clusters, register, .. }| {
            let Register { alternate_of, alternate_group, .. } = register;
            [&peripheral.alternate_of, &clusters[0].alternate_of, alternate_of, alternate_group]
                .map(|name| name.as_deref().unwrap_or_default())
        });
    assert_eq!(Vec::from_iter(names), [["Q", "K", "A", "G"], ["Q", "K", "", ""]]);
}

#[test]
fn unclear_arrays_are_refused() {
    for (name, more, cause) in [
        ("R%s", String::new(), "there is no <dim>"),
        ("R%s_%s", dim(2, 4), "more than one `%s`"),
        ("R%s", dim(2, 4) + "<dimIndex>A,B,C</dimIndex>", "<dimIndex> has 3 entries"),
        ("R%s", dim(2, 4) + "<dimIndex>1-0</dimIndex>", "neither a rising range nor a list"),
        ("R%s", dim(2, 4) + "<dimIndex>A,,B</dimIndex>", "neither a rising range nor a list"),
    ] {
        assert_refused(with_items(&register(name, 0, &more, "")), cause);
    }
}

#[test]
fn a_chain_may_be_longer_than_any_stack() {
    const LINKS: u64 = 30_000;
    let chain: String =
        (0..LINKS).map(|n| plain(&format!("R{n} from R{}", n + 1), n * 4)).collect();
    let last = |head: &str| register(head, LINKS * 4, "<size>8</size>", "");
    let ended = with_items(&(chain.clone() + &last(&format!("R{LINKS}"))));
    assert_eq!(resolved(ended).register("P.R0").size, 8);
    let closed = with_items(&(chain + &last(&format!("R{LINKS} from R0"))));
    assert_refused(closed, "P.R7 -> 29993 more -> P.R0");
}
