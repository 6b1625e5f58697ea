//! Prints the registers and fields of each case's crate as its `.expect` file has them, and asserts
//! what that file's comments ask for.

/// Prints a register, and each field's mask as its getter shows it. A setter must agree.
macro_rules! show {
    ($pac:ident, $register:expr, $reset:expr $(, $get:ident $(/ $set:ident)?)*) => {{
        use $pac::register::Value;
        fn like<T: Value>(_: $pac::Reg<T>, bits: T::Bits) -> T {
            T::from_word(bits)
        }
        let (case, register) = (stringify!($pac), $register);
        let (address, zero) = (register.as_ptr() as usize, like(register, 0));
        let width = 8 * size_of_val(&zero.bits());
        let hex = |bits: u64| format!("0x{bits:00$X}", width / 4);
        println!("{case} reg {address:#010X} {width} {}", hex($reset.bits().into()));
        // The reset value must be of this register's own type.
        let _ = [zero, $reset];
        $(
            let is_seen = |bit: &usize| like(register, 1 << bit).$get() != zero.$get();
            let mask: u64 = (0..width).filter(is_seen).map(|bit| 1 << bit).sum();
            println!("{case} field {address:#010X} {}", hex(mask));
            let _ones = like(register, !0);
            let _cleared = zero.$get();
            $(assert_eq!(u64::from(!_ones.$set(_cleared).bits()), mask);)?
        )*
    }};
}

fn cluster_children_past_stride() {
    use cluster_children_past_stride::{KILN, kiln::*};
    show!(cluster_children_past_stride, KILN.main(), Main::RESET, go / with_go);
    show!(cluster_children_past_stride, KILN.lane(0).setup(), LaneSetup::RESET, pace / with_pace);
    show!(cluster_children_past_stride, KILN.lane(0).trim(), LaneTrim::RESET, bias / with_bias);
    show!(cluster_children_past_stride, KILN.lane(1).setup(), LaneSetup::RESET, pace / with_pace);
    show!(cluster_children_past_stride, KILN.lane(1).trim(), LaneTrim::RESET, bias / with_bias);
}

fn cluster_tail_padding() {
    use cluster_tail_padding::{KILN, kiln::*};
    show!(cluster_tail_padding, KILN.pair().wide(), PairWide::RESET, heat / with_heat);
    show!(cluster_tail_padding, KILN.pair().slim(), PairSlim::RESET, fan / with_fan);
    show!(cluster_tail_padding, KILN.after(), After::RESET, go / with_go);
}

fn derived_across_peripherals() {
    use derived_across_peripherals::{KILN, OVEN, kiln, oven};
    show!(derived_across_peripherals, KILN.copy(), kiln::Copy::RESET, ticks / with_ticks);
    show!(derived_across_peripherals, OVEN.timer(), oven::Timer::RESET, ticks / with_ticks);
}

fn derived_field_shares_enum() {
    use derived_field_shares_enum::{KILN, kiln::*};
    show!(derived_field_shares_enum, KILN.mix(), Mix::RESET, left / with_left, right / with_right);
    for (bits, choice) in [(0, Left::Idle), (1, Left::Slow), (2, Left::Fast)] {
        assert_eq!(Mix::RESET.with_left(choice).with_right(choice).bits(), bits * 0x11);
    }
}

fn descending_dim_index() {
    use descending_dim_index::{KILN, kiln::*};
    show!(descending_dim_index, KILN.gate0(), Gate::RESET, gap / with_gap);
    show!(descending_dim_index, KILN.gate1(), Gate::RESET, gap / with_gap);
    show!(descending_dim_index, KILN.gate2(), Gate::RESET, gap / with_gap);
    assert_eq!(KILN.gate2().as_ptr() as usize, 0x4000_0000);
    assert_eq!(KILN.gate0().as_ptr() as usize, 0x4000_0008);
    assert!(KILN.gate(2) == KILN.gate2() && KILN.gate(0) == KILN.gate0());
}

fn duplicate_enum_names() {
    use duplicate_enum_names::{KILN, kiln::*};
    show!(duplicate_enum_names, KILN.latch(), Latch::RESET, grip / with_grip);
    for bits in [0, 2, 4, 6] {
        assert_eq!(Latch::RESET.with_grip(Latch::from_bits(bits).grip()).bits(), bits);
    }
}

fn enum_default_without_value() {
    use enum_default_without_value::{KILN, kiln::*};
    show!(
        enum_default_without_value,
        KILN.feed(),
        Feed::RESET,
        fuel / with_fuel,
        draft / with_draft
    );
    for bits in 0..4 {
        let fuel = Feed::from_bits(bits).fuel();
        assert_eq!(matches!(fuel, Fuel::Rest(_)), bits == 0 || bits == 3);
        assert_eq!(Feed::RESET.with_fuel(fuel).bits(), bits);
    }
}

fn enum_dont_care_bits() {
    use enum_dont_care_bits::{KILN, kiln::*};
    show!(enum_dont_care_bits, KILN.flame(), Flame::RESET, level / with_level);
    use Level::{High, Low, Mid, Out};
    let levels = (0..8).map(|bits| Flame::from_bits(bits).level());
    assert!(levels.eq([Out, Low, Mid, Mid, High, High, High, High]));
    assert!(matches!(Flame::RESET.with_level(High).bits(), 4..=7));
}

fn enum_value_wider_than_field() {
    use enum_value_wider_than_field::{KILN, kiln::*};
    show!(enum_value_wider_than_field, KILN.busy(), Busy::RESET, arm / with_arm, leg / with_leg);
    assert_eq!(Busy::RESET.with_arm(true).bits(), 4);
}

fn field_inherits_access() {
    use field_inherits_access::{KILN, kiln::*};
    show!(field_inherits_access, KILN.guard(), Guard::RESET, key / with_key);
    show!(field_inherits_access, KILN.state(), State::RESET, hot);
    use field_inherits_access::register::{ReadOnly, ReadWrite, Value};
    fn has_access<T: Value<Access = A>, A>() {}
    has_access::<Guard, ReadWrite>();
    has_access::<State, ReadOnly>();
}

fn field_named_like_method() {
    use field_named_like_method::{KILN, kiln::*};
    show!(
        field_named_like_method,
        KILN.frame(),
        Frame::RESET,
        bits_ / with_bits,
        set / with_set,
        reset / with_reset,
        default / with_default,
        get / with_get,
        x / with_x,
        set_x / with_set_x
    );
}

fn field_without_bit_width() {
    use field_without_bit_width::{KILN, kiln::*};
    show!(field_without_bit_width, KILN.mix(), Mix::RESET, left / with_left, right / with_right);
}

fn interrupt_only_peripheral() {
    use interrupt_only_peripheral::{KILN, kiln::*};
    show!(interrupt_only_peripheral, KILN.run(), Run::RESET, go / with_go);
}

fn keyword_names() {
    use keyword_names::{LOOP, loop_::*};
    show!(
        keyword_names,
        LOOP.if_(),
        If::RESET,
        type_ / with_type,
        self_ / with_self,
        gen_ / with_gen,
        match_ / with_match
    );
    show!(keyword_names, LOOP.super_(), Super::RESET, in_ / with_in);
    show!(keyword_names, LOOP.mod_(), Mod::RESET, fn_ / with_fn);
    let choices = [Match::Async, Match::SelfValue, Match::Crate, Match::True];
    assert_eq!(choices.map(Match::bits), [0, 1, 2, 3]);
}

fn markup_in_descriptions() {
    use markup_in_descriptions::{KILN, kiln::*};
    show!(markup_in_descriptions, KILN.note(), Note::RESET, text / with_text);
}

fn no_reset_value_anywhere() {
    use no_reset_value_anywhere::{KILN, kiln::*};
    show!(no_reset_value_anywhere, KILN.push(), Push::from_bits(0), code / with_code);
    let chip = no_reset_value_anywhere::mock::Chip::new();
    KILN.push().write_zeroed(|r| r.with_code(0xA5));
    assert_eq!(chip.get(KILN.push()).bits(), 0xA500);
}

fn reset_wider_than_register() {
    use reset_wider_than_register::{KILN, kiln::*};
    show!(reset_wider_than_register, KILN.knob(), Knob::RESET, turn / with_turn);
    show!(reset_wider_than_register, KILN.next(), Next::RESET, go / with_go);
}

fn wide_register_from_peripheral_size() {
    use wide_register_from_peripheral_size::{KILN, kiln::*};
    show!(
        wide_register_from_peripheral_size,
        KILN.span(),
        Span::RESET,
        count / with_count,
        tag / with_tag
    );
    show!(wide_register_from_peripheral_size, KILN.whole(), Whole::RESET, all / with_all);
}

fn main() {
    cluster_children_past_stride();
    cluster_tail_padding();
    derived_across_peripherals();
    derived_field_shares_enum();
    descending_dim_index();
    duplicate_enum_names();
    enum_default_without_value();
    enum_dont_care_bits();
    enum_value_wider_than_field();
    field_inherits_access();
    field_named_like_method();
    field_without_bit_width();
    interrupt_only_peripheral();
    keyword_names();
    markup_in_descriptions();
    no_reset_value_anywhere();
    reset_wider_than_register();
    wide_register_from_peripheral_size();
}
