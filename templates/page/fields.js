// A field's row: what it means, and the controls that set it.

const USAGES = { read: "When read", write: "When written" };

function numberText(field, bits) {
  const number = field.isSigned ? BigInt.asIntN(field.width, bits) : bits;
  return number < 1024n ? `${number}` : hex(number, field.width);
}

function checkbox(field, set) {
  const node = element("input", { type: "checkbox", "aria-label": field.name, onchange: () => set(BigInt(node.checked)) });
  const shown = element("output", {});
  return {
    node: element("label", {}, node, shown),
    show(bits) {
      [node.checked, node.indeterminate, shown.textContent] = [bits === 1n, bits === null, `${bits ?? "?"}`];
    },
  };
}

function numberInput(field, set, refuse) {
  const node = element("input", { class: "bits", placeholder: "?", "aria-label": field.name, autocomplete: "off", spellcheck: "false" });
  node.oninput = () => {
    if (!node.value.trim()) return refuse(`Type a value for ${field.name}.`, node);
    const { result, reason } = attempt(() => parseBits(node.value, field.width, field.name));
    reason ? refuse(reason, node) : set(result, node);
  };
  return {
    node,
    show(bits, source) {
      if (source !== node) node.value = bits === null ? "" : numberText(field, bits);
    },
  };
}

/** Offers the values that can be written, or else those that are read. */
function chooser(field, set) {
  const offered = field.sets.find((it) => it.usage !== "read") ?? field.sets[0];
  if (!offered?.values.length || (field.width === 1 && !offered.values[0].variant)) return null;
  const options = offered.values.map((it) => element("option", {}, it.variant ?? it.name));
  const other = element("option", { hidden: "" });
  const node = element("select", { "aria-label": `${field.name} by name` }, options, other);
  node.onchange = () => set(offered.values[node.selectedIndex].written);
  return {
    node,
    show(bits) {
      const entry = bits === null ? null : entryFor(offered, bits);
      other.textContent = bits === null ? "Choose…" : (offered.other?.variant ?? offered.other?.name ?? "Not listed");
      (options[offered.values.indexOf(entry)] ?? other).selected = true;
    },
  };
}

/** A flag is cleared by the bit that shows it as set, so a user who unticks it would get the opposite. */
function clearingNote(field) {
  const node = element("div", { class: "clearing" });
  const [clears, leaves] = field.effect === "one-to-clear" ? [1n, 0n] : [0n, 1n];
  const [done, toDo] = clears ? ["Ticked", "Tick"] : ["Unticked", "Untick"];
  return {
    node,
    show(bits) {
      if (field.width > 1) node.textContent = `Each ${clears} clears a flag. A ${leaves} leaves it as it is.`;
      else if (bits === clears) node.textContent = `${done}: clear this flag.`;
      else node.textContent = `${bits === null ? "" : "Not cleared. "}${toDo} to clear this flag.`;
    },
  };
}

function valueList(set, field) {
  // A flag's values name its states, and not what writing them does.
  const usage = USAGES[set.usage] ?? (isFlag(field) && USAGES.read);
  const entries = [...set.values, ...(set.other?.name ? [set.other] : [])];
  const rows = entries.map(({ pattern = "Any other", variant, name, description }) => {
    return element("li", {}, element("span", { class: "pattern" }, pattern), " ", variant && [code(variant), " "], description || (variant ? "" : name));
  });
  return {
    node: [usage && element("div", { class: "usage" }, usage), element("ul", {}, rows)],
    show(bits) {
      const current = bits === null ? null : entryFor(set, bits);
      rows.forEach((row, at) => row.classList.toggle("current", entries[at] === current));
    },
  };
}

/** `set` gets the field's new bits, and `refuse` the reason why what was typed gives none. */
function fieldRow(field, reset, set, refuse) {
  const share = (bits, known) => (bitsOf(~known, field) ? null : bitsOf(bits, field));
  const controls = [chooser(field, set), (field.width === 1 ? checkbox : numberInput)(field, set, refuse)].filter(Boolean);
  const lists = field.sets.map((it) => valueList(it, field));
  const notes = isFlag(field) ? [clearingNote(field)] : [];
  const atReset = share(reset.bits, reset.known);
  const node = element("tr", {},
    element("td", { class: "dim" }, field.width > 1 ? `${field.offset + field.width - 1}:${field.offset}` : `${field.offset}`),
    element("th", { scope: "row" }, field.name, dim(field.accessors.map(code))),
    element("td", {}, element("div", { class: "controls" }, controls.map((it) => it.node)), notes.map((it) => it.node), atReset !== null && dim("reset " + numberText(field, atReset))),
    element("td", {}, field.description, dim(`${field.access}. ${field.write} ${field.read}`), fixes(field), lists.map((it) => it.node)));
  return {
    node,
    field,
    show(bits, known, source) {
      for (const part of [...controls, ...notes, ...lists]) part.show(share(bits, known), source);
    },
  };
}
