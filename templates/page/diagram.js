// A register's bits as a picture, in which a click flips a bit.

const ACCESS = { "read-only": "r", "write-only": "w", "read-write": "rw", "write-once": "w once", "read-write-once": "rw once" };
const LEGEND = { setting: "setting", status: "read-only", acting: "flag or trigger", losing: "a read acts" };

function fieldBox(field, top) {
  const [high, low] = [Math.min(top, field.offset + field.width - 1), Math.max(top - 7, field.offset)];
  const kind = field.read ? "losing" : field.write ? "acting" : field.access === "read-only" ? "status" : "setting";
  const effect = field.effect.replace("one-to-", "w1").replace("zero-to-", "w0").replace(/^(w\d.).*/, "$1");
  const marks = [field.write ? effect : ACCESS[field.access], field.read && "read acts"].filter(Boolean).join(", ");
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
  const legend = Object.entries(LEGEND).map(([kind, text]) => element("span", { class: kind }, text));
  return {
    node: [element("div", { id: "diagram" }, bytes), element("p", { id: "legend" }, legend)],
    show(bits, known) {
      buttons.forEach((button, offset) => {
        const bit = 1n << BigInt(offset);
        button.textContent = known & bit ? (bits & bit ? "1" : "0") : "?";
        button.classList.toggle("changed", ((bits ^ reset.bits) & known & reset.known & bit) !== 0n);
      });
    },
  };
}
