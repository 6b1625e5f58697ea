// A register's view, in which a value is taken apart or put together.

/** What the user should know about a value, each with the class that styles it. */
function remarksOn(register, value) {
  const { layout: { width, fields, rust }, reset } = register;
  const start = startOf(register);
  const stray = fields.length ? value.bits & ~masksOf(fields) & ~start.bits & ~(reset.bits & reset.known) : 0n;
  const lacked = rust ? (value.bits ^ (reset.bits & reset.known)) & rust.lacks : 0n;
  const outside = fields.filter((it) => value.chosen & maskOf(it) && !isInRange(it, bitsOf(value.bits, it)));
  const spared = !value.chosen && value.bits === start.bits && rust ? (start.bits ^ reset.bits) & reset.known & rust.active : 0n;
  const unknown = ~knownBits(register, value) & (fields.length ? masksOf(fields) : lowBits(width));
  return [
    stray && ["warning", `Bits outside every field are set: ${hex(stray, width)}.`],
    lacked && ["warning", `The crate refuses to store this value, since the register has no field at ${hex(lacked, width)}.`],
    ...outside.map(({ name, setter }) => ["warning", `${name} may only be written with ${setter.range.join(" to ")}.`]),
    spared && ["dim", `This is the reset value, but for the bits ${hex(spared, width)}, which would act if they were written so.`],
    unknown && ["dim", "No reset value is known for the bits marked ?. They count as 0 until you set them."],
  ].filter(Boolean);
}

function statementRow({ text, effect }) {
  // A long line breaks before a call, or before the argument of one without a closure.
  const line = element("code", {}, text.split(/(?=\.)|(?<=(?:clear|write_value)\()/).map((part) => element("span", {}, breakable(part))));
  return element("div", { class: "statement" }, line, copyButton(line, "the statement"), dim(effect));
}

function registerHeading({ name, address, description, expressions, reset, layout, peripheral }) {
  const defined = reset.known === lowBits(layout.width) ? "" : ` in the bits ${hex(reset.known, layout.width)}`;
  const resetText = reset.known ? `reset ${hex(reset.bits, layout.width)}${defined}` : "reset value unknown";
  return [
    element("h2", {}, link(peripheral), name.slice(peripheral.name.length)),
    description && element("p", {}, description),
    element("p", { class: "dim" }, `${hex(address, 32)} · ${layout.width} bits · ${layout.access} · ${resetText}. ${layout.write} ${layout.read}`),
    layout.rust && element("p", {}, code(`${expressions[0]}: Reg<${layout.rust.type}>`), layout.rust.mode === "no-modify" && ", which has no modify"),
    fixes(layout),
  ];
}

/** `text` is the value in the link. `remember` gets each later one, and `marked` is a field to point out. */
function registerView(register, text, remember, marked) {
  const { layout, reset } = register;
  let value = untouchedValue(register);
  const input = element("input", { id: "value", autocomplete: "off", spellcheck: "false", "aria-describedby": "remark" });
  const [remark, statements] = [element("div", { id: "remark", role: "status" }), element("div", { id: "statements" })];
  const copy = copyButton(input, "the value");
  const picture = diagram(register, (offset) => change(withBitFlipped(register, value, offset)));
  const rows = [...layout.fields].reverse().map((field) => {
    return fieldRow(field, reset, (bits, source) => change(withField(value, field, bits), source), refuse);
  });
  rows.find((row) => row.field === marked)?.node.classList.add("marked");

  /** `source` is the control in which the user is typing, whose text stays as it is. */
  function show(source) {
    for (const it of view.querySelectorAll("[aria-invalid]")) it.removeAttribute("aria-invalid");
    copy.disabled = false;
    if (source !== input) input.value = hex(value.bits, layout.width);
    for (const part of [picture, ...rows]) part.show(value.bits, knownBits(register, value), source);
    fill(remark, remarksOn(register, value).map(([kind, said]) => element("p", { class: kind }, said)));
    fill(statements, statementsFor(register, value).map(statementRow));
  }
  function change(next, source) {
    // The statements take more or less room, and the control in use must not slip from under the pointer.
    const top = () => document.activeElement.getBoundingClientRect().top;
    const before = top();
    value = next;
    show(source);
    scrollBy(0, top() - before);
    const isUntouched = !value.chosen && value.bits === startOf(register).bits;
    remember(isUntouched ? "" : valueText(register, value));
  }
  /** Nothing stays that could be taken for the value that was meant. */
  function refuse(reason, source) {
    source.setAttribute("aria-invalid", "true");
    copy.disabled = true;
    if (source === input) for (const part of [picture, ...rows]) part.show(0n, 0n);
    fill(remark, element("p", { class: "error" }, reason));
    fill(statements);
  }
  function read(typed, source) {
    const { result, reason } = attempt(() => parseValue(register, typed));
    if (!reason) return change(result, source);
    input.value = typed;
    refuse(reason, input);
  }
  input.oninput = () => read(input.value, input);

  const again = element("button", { onclick: () => read("") }, "Start again");
  const head = element("tr", {}, ["Bits", "Field", "Value", "Meaning"].map((it) => element("th", {}, it)));
  const view = element("div", {},
    registerHeading(register),
    element("div", { id: "result" }, element("div", { class: "controls" }, element("label", {}, "Value ", input), copy, again), remark, statements),
    picture.node,
    rows.length > 0 && element("table", { class: "fields" }, element("thead", {}, head), element("tbody", {}, rows.map((it) => it.node))));
  read(text);
  return view;
}
