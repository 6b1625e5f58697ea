// A register's bits as a picture, in which a click flips a bit.

const ACCESS = { "read-only": "r", "write-only": "w", "read-write": "rw", "write-once": "w once", "read-write-once": "rw once" };
const LEGEND = {
  setting: "setting",
  status: "read-only",
  acting: "writing clears a flag or starts an action",
  losing: "reading changes something",
  changed: "differs from reset",
};

/** `one-to-clear` as `w1c`. */
const shortEffect = ({ effect }) => effect.replace("one-to-", "w1").replace("zero-to-", "w0").replace(/^(w\d.).*/, "$1");

/** Explains the colours, and the short names of the effects that these fields have. */
function legend(fields) {
  const colours = Object.entries(LEGEND).map(([kind, text]) => element("span", { class: kind }, text));
  const effects = fields.filter((it) => it.effect.includes("-to-")).map((it) => `${shortEffect(it)} means ${it.effect}.`);
  return element("div", { id: "legend" }, colours, dim([...new Set(effects)].join(" ")));
}

function fieldBox(field, top) {
  const [high, low] = [Math.min(top, field.offset + field.width - 1), Math.max(top - 7, field.offset)];
  const kind = field.read ? "losing" : field.write ? "acting" : field.access === "read-only" ? "status" : "setting";
  const marks = [field.write ? shortEffect(field) : ACCESS[field.access], field.read && "read effect"].filter(Boolean).join(", ");
  const style = `grid-column: ${top - high + 1} / span ${high - low + 1}`;
  return high >= low && element("span", { class: "box " + kind, style, title: field.description }, field.name, element("small", {}, marks));
}

/** Like every part of a register's view, it is a `node`, and a way to `show` some bits in it. */
function diagram({ layout: { width, fields }, reset }, flip) {
  const buttons = Array.from({ length: width }, (_, offset) => {
    return element("button", { class: "bit", tabindex: -1, "aria-label": `Flip bit ${offset}`, onclick: () => flip(offset) });
  });
  const bytes = [];
  for (let top = width - 1; top > 0; top -= 8) {
    const offsets = Array.from({ length: 8 }, (_, at) => top - at);
    const cells = offsets.map((offset) => [element("span", { class: "number" }, `${offset}`), buttons[offset]]);
    bytes.push(element("div", { class: "byte" }, cells, [...fields].reverse().map((field) => fieldBox(field, top))));
  }
  return {
    node: [element("div", { id: "diagram" }, bytes), legend(fields)],
    show(bits, known) {
      buttons.forEach((button, offset) => {
        const bit = 1n << BigInt(offset);
        button.textContent = known & bit ? (bits & bit ? "1" : "0") : "?";
        button.classList.toggle("changed", ((bits ^ reset.bits) & known & reset.known & bit) !== 0n);
      });
    },
  };
}
