// The views of everything but a register.

function detailOf(item) {
  const place = item.kind === "interrupt" ? `interrupt ${item.number}` : hex(item.address, 32);
  return [place, item.kind === "field" && "field", item.reading ?? item.description].filter(Boolean).join(" · ");
}

/** A link that carries the `value` along, if there is one. */
function linkWithValue(item, value, ...children) {
  const anchor = link(item, ...children);
  if (value) anchor.href = `${fragmentOf(item)}=${value}`;
  return anchor;
}

function itemTable(all, value) {
  const row = (item) => {
    const place = item.kind === "interrupt" ? `IRQ ${item.number}` : hex(item.address, 32);
    return element("tr", {}, element("td", {}, code(place)), element("td", {}, linkWithValue(item, value)), element("td", {}, item.reading ?? item.description));
  };
  return element("table", { class: "items" }, element("tbody", {}, all.map(row)));
}

function gateLine([field, handle]) {
  const isOnPage = items.has(field.slice(0, field.lastIndexOf(".")));
  return element("div", {}, isOnPage ? link({ id: field, name: field }) : field, handle && [" · ", code(`pac::${handle}.clock_gate().enable()`)]);
}

function peripheralView(peripheral) {
  const own = interrupts.filter((it) => it.owners.includes(peripheral.name));
  return [
    element("h2", {}, peripheral.name),
    peripheral.description && element("p", {}, peripheral.description),
    facts({
      "Base": code(hex(peripheral.address, 32)),
      "Rust": peripheral.rust && code(peripheral.rust),
      "Clock gate": peripheral.gates.length ? peripheral.gates.map(gateLine) : "None is known",
      "Interrupts": own.length ? own.map((it) => element("span", { class: "interrupt" }, link(it), ` (${it.number}) `)) : "None is known",
    }),
    fixes(peripheral),
    itemTable(peripheral.registers),
  ];
}

function interruptView(interrupt) {
  // Some SVDs list every interrupt under the NVIC too, which only receives them.
  const sources = interrupt.owners.filter((name) => !name.toUpperCase().split("_").includes("NVIC"));
  const owners = sources.map((name) => [items.has(name) ? link(items.get(name)) : name, " "]);
  return [
    element("h2", {}, interrupt.name),
    interrupt.description && element("p", {}, interrupt.description),
    facts({ "Interrupt": `${interrupt.number}`, "Rust": code(`pac::Interrupt::${interrupt.variant}`), "Raised by": owners.length > 0 && owners }),
    fixes(interrupt),
  ];
}

/** For a link that names several items, or none. */
function choiceView(name, { found, hinted, doubt }, value) {
  const said = doubt ?? (found.length ? `${name} names ${found.length} things. Choose one.` : `Nothing in the ${data.device} is called ${name}.`);
  const shown = (found.length ? found : hinted).slice(0, 1000);
  return [element("p", { class: found.length ? "" : "error" }, said), itemTable(shown, value)];
}

function homeView() {
  return [
    element("h2", {}, data.device),
    element("p", {}, `Search its ${counted(registers.length, "register")}, or choose a peripheral.`),
    element("p", {}, "A register's page takes a value apart, or makes one from the fields that you set. It gives the Rust that writes the value, in which ", code("pac"), " is your generated crate."),
  ];
}
