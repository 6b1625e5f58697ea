// The value that the user makes: its `bits`, and the mask of those that the user has `chosen`.

/** Where a value begins: at the reset value, with flags and triggers made harmless as by `write`. */
function startOf({ layout: { width, rust }, reset }) {
  if (!rust || rust.mode === "read-only") return { bits: reset.bits & reset.known, known: reset.known };
  if (rust.start !== null) return { bits: rust.start, known: lowBits(width) };
  return { bits: (reset.bits & reset.known & ~rust.active) | rust.idle, known: reset.known | rust.active };
}

const untouchedValue = (register) => ({ bits: startOf(register).bits, chosen: 0n });
const knownBits = (register, value) => startOf(register).known | value.chosen;

/** A value that was typed chooses each field in which it differs from the start. */
function wholeValue(register, bits) {
  const start = startOf(register);
  const differing = ((bits ^ start.bits) | ~start.known) & lowBits(register.layout.width);
  return { bits, chosen: differing | masksOf(register.layout.fields.filter((it) => differing & maskOf(it))) };
}

function withField(value, field, bits) {
  const mask = maskOf(field);
  return { bits: (value.bits & ~mask) | (bits << BigInt(field.offset)), chosen: value.chosen | mask };
}

/** A setter takes a whole field, so a bit chooses the narrowest that holds it. */
function withBitFlipped(register, value, offset) {
  const bit = 1n << BigInt(offset);
  const holders = register.layout.fields.filter((it) => maskOf(it) & bit).sort((a, b) => a.width - b.width);
  return { bits: value.bits ^ bit, chosen: value.chosen | bit | masksOf(holders.slice(0, 1)) };
}

/** As a link has it. The chosen bits follow a `/`, unless the value alone implies them. */
function valueText(register, { bits, chosen }) {
  const isImplied = chosen === wholeValue(register, bits).chosen;
  return (isImplied ? [bits] : [bits, chosen]).map((it) => hex(it, register.layout.width)).join("/");
}

function parseValue(register, text) {
  if (!text.trim()) return untouchedValue(register);
  const parts = /^(0x[\da-f]+)\/(0x[\da-f]+)$/i.exec(text)?.slice(1) ?? [text];
  const [bits, chosen] = parts.map((part) => parseBits(part, register.layout.width, register.name));
  return chosen === undefined ? wholeValue(register, bits) : { bits, chosen };
}

/** The entry of a set of named values that these bits match. The more exact one wins. */
function entryFor(set, bits) {
  const openBits = (it) => it.dontCare.toString(2).replaceAll("0", "").length;
  const matching = set.values.filter((it) => (bits & ~it.dontCare) === it.value);
  return matching.sort((a, b) => openBits(a) - openBits(b) || Number(a.value - b.value))[0] ?? set.other;
}
