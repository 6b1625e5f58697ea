// The views of everything but a register.

function detailOf(item) {
  const place = item.kind === "interrupt" ? `interrupt ${item.number}` : hex(item.address, 32);
  return [place, item.kind === "field" && "field", item.reading ?? item.description].filter(Boolean).join(" · ");
}

/** Each link is to carry the `value` along, if there is one. */
function itemTable(all, value) {
  const row = (item) => {
    const anchor = link(item);
    if (value) anchor.href = `${fragmentOf(item)}=${value}`;
    const place = item.kind === "interrupt" ? `IRQ ${item.number}` : hex(item.address, 32);
    return element("tr", {}, element("td", {}, code(place)), element("td", {}, anchor), element("td", {}, item.reading ?? item.description));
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
  const owners = interrupt.owners.map((name) => [items.has(name) ? link(items.get(name)) : name, " "]);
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
