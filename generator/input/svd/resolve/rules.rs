//! What resolving reports and goes on from.

crate::input::svd::read::define_rules! {
    TWO_BASE_ADDRESSES = "two-base-addresses":
        "A peripheral gives two base addresses, and one of them is another peripheral's. The \
         other one is used.";
    ADDRESS_UNIT = "address-unit":
        "<addressUnitBits> gives the width of the bus, while the offsets plainly count bytes. \
         They are read as bytes.";
    AMBIGUOUS_SOURCE = "ambiguous-source":
        "`derivedFrom` gives a name that several neighbouring items have. The first is used.";
    MISSING_SIZE = "missing-size":
        "No level gives a register's size. It is taken to be as wide as the bus, or else 32 bits.";
    UNUSED_DIM_TAG = "unused-dim-tag":
        "An item has <dimIncrement> or <dimIndex>, but neither <dim> nor `%s` in its name. It is \
         read as a single item.";
    FIELD_RESET_CONFLICT = "field-reset-conflict":
        "A field and its register give different reset values for the same bits, which are \
         therefore taken to be unknown; or a field gives one that it cannot hold.";
}
