// Reading and printing numbers. `generator/base/number.rs` reads the same spellings, and
// `tests/ecosystem/page/cases.toml` holds the two together. Every number here is a BigInt.

const hex = (number, bits = 0) => "0x" + number.toString(16).toUpperCase().padStart(Math.ceil(bits / 4), "0");
const lowBits = (count) => BigInt.asUintN(count, -1n);
const maskOf = ({ offset, width }) => lowBits(width) << BigInt(offset);
const bitsOf = (number, { offset, width }) => BigInt.asUintN(width, number >> BigInt(offset));
const masksOf = (fields) => fields.reduce((all, field) => all | maskOf(field), 0n);

/** Says why some text is no number. */
class Refusal extends Error {}

const SPELLINGS = "Write hexadecimal as 0x1F, binary as 0b11111 and decimal as 31.";
const PREFIXES = { 2: "0b", 10: "", 16: "0x" };

/** The digits of a number without sign or suffix, where they begin, and their radix. */
function digitsOf(body) {
  if (body.startsWith("0x")) return [body.slice(2), 2, 16];
  if (body.endsWith("h")) return [body.slice(0, -1), 0, 16];
  if (/^0b[01]*$/.test(body)) return [body.slice(2), 2, 2];
  // A whole word, as a memory dump shows it.
  return [body, 0, /\D/.test(body) && [8, 16].includes(body.length) ? 16 : 10];
}

/** Whether the spaces between `words` cut the digits from `start` to `end` into groups of `size`. */
function isGrouped(words, start, end, size) {
  let at = 0;
  const cuts = words.map((word) => (at += word.length)).filter((cut) => start < cut && cut < end);
  return cuts.every((cut, index) => end - cut === size * (cuts.length - index)) && !(cuts[0] - start > size);
}

function parseNumber(typed) {
  const refusal = (cause, help) => new Refusal(`\`${typed.trim()}\` ${cause}. ${help}`);
  const seen = typed.replace(/[\u200B-\u200F\u2060\uFEFF_'`]/g, "").toLowerCase().trim();
  const words = seen.split(/\s+/);
  const plain = words.join("");
  const isNegative = plain.startsWith("-");
  const body = plain.slice(+isNegative).replace(/[ul]+$/, "");
  const [digits, skipped, radix] = digitsOf(body);
  const isNumber = digits && [...digits].every((digit) => parseInt(digit, radix) >= 0);
  const start = +isNegative + skipped;
  const sizes = radix === 10 ? [3] : digits === body ? [4] : [4, 8];
  const isOne = !/[\t\n\r]/.test(seen) && sizes.some((size) => isGrouped(words, start, start + digits.length, size));
  if (isNumber ? !isOne : words.length > 1 && words.every((word) => /^(0x)?[\da-f]+$/.test(word))) {
    throw refusal("could be several values, since its spaces do not mark groups of digits", "Give one value, without spaces.");
  }
  if (!isNumber) throw refusal("is not a number", plain.includes("=") ? "Give only the value after the `=`." : SPELLINGS);
  const short = digits.replace(/^0+/, "");
  if (radix === 10 && digits.startsWith("0") && short.length > 1) {
    throw refusal("begins with 0, so it could be hexadecimal, binary or decimal", `Write 0x${digits} if it is hexadecimal, or ${short} if it is decimal.`);
  }
  const magnitude = BigInt(PREFIXES[radix] + digits);
  if (magnitude > lowBits(64)) throw refusal("needs more than 64 bits", "");
  const word = radix !== 16 && body === plain && [8, 16].includes(body.length) && body;
  return { number: isNegative ? -magnitude : magnitude, radix, word };
}

/** The bits of a value for a register or a field, as `pacsmith decode` reads it. */
function parseBits(typed, width, owner) {
  const { number, radix, word } = parseNumber(typed);
  const rival = word && BigInt("0x" + word);
  if (word && rival !== number && rival <= lowBits(width)) {
    const base = radix === 2 ? "binary" : "decimal";
    throw new Refusal(`\`${word}\` could be hexadecimal or ${base}. Write 0x${word} if it is hexadecimal, or ${hex(number)} if it is ${base}.`);
  }
  if (number !== (number < 0n ? BigInt.asIntN : BigInt.asUintN)(width, number)) {
    throw new Refusal(`${typed.trim()} does not fit the ${width} bits of ${owner}.`);
  }
  return BigInt.asUintN(width, number);
}

/** Calls `read`, and gives its result, or else the reason for which it refuses. */
function attempt(read) {
  try {
    return { result: read() };
  } catch (error) {
    if (error instanceof Refusal) return { reason: error.message };
    throw error;
  }
}
