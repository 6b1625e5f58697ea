"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const [search, results, main] = ["search", "results", "register"].map(byId);
/** More would only slow typing down. */
const MOST_RESULTS = 200;
const ACCESS = { "read-only": "r", "write-only": "w", "read-write": "rw", "write-once": "w once", "read-write-once": "rw once" };

/** Strings become text nodes, so nothing in the data is ever markup. */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.flat().filter(Boolean));
  return made;
}
const hex = (number, bits) => "0x" + number.toString(16).toUpperCase().padStart(Math.ceil(bits / 4), "0");
const bitsOf = (number, { offset, width }) => BigInt.asUintN(width, number >> BigInt(offset));
const fixes = (item) => item.fixes.map((reason) => element("p", { class: "fix" }, "Fix: " + reason));
const link = (item, ...children) => element("a", { href: "#" + encodeURIComponent(item.id) }, ...children);

// The model: each peripheral and register, by the name in its link.

const items = new Map();
function add(item) {
  item.id = item.name;
  for (let repeat = 2; items.has(item.id); repeat++) item.id = `${item.name}~${repeat}`;
  items.set(item.id, item);
  return item;
}
const squeezed = (name) => name.toLowerCase().replace(/->|[._[\]()]/g, "");
for (const layout of data.layouts) {
  layout.fields = layout.fields.map((index) => data.fields[index]);
  layout.words = layout.fields.map((field) => `${field.name} ${field.description}`).join(" ").toLowerCase();
}
for (const peripheral of data.peripherals) {
  add(peripheral).registers = peripheral.registers.map(([own, address, description, rust, reset, layout]) => {
    const name = `${peripheral.name}.${own}`;
    const words = `${name} ${description} ${peripheral.description} ${address}`.toLowerCase();
    [address, reset, layout] = [BigInt(address), reset?.map(BigInt), data.layouts[layout]];
    return add({ name, key: squeezed(name), words, address, description, rust, reset, layout, peripheral });
  });
}
const registers = data.peripherals.flatMap((peripheral) => peripheral.registers);
const byName = [...data.peripherals].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));

// Searching.

/** From the best match, 0, to none, 4. */
function ranker(query) {
  const words = query.toLowerCase().split(/\s+/);
  const key = squeezed(words.join(""));
  const digits = /^(?:0x([\da-f]+)|([\da-f]{8}))$/.exec(key);
  const address = digits && BigInt("0x" + (digits[1] ?? digits[2]));
  return (register) => {
    const covers = digits && address >= register.address && address - register.address < register.layout.width / 8;
    if (covers || register.key === key) return 0;
    if (register.key.includes(key)) return 1;
    if (words.every((word) => register.words.includes(word))) return 2;
    return words.every((word) => register.words.includes(word) || register.layout.words.includes(word)) ? 3 : 4;
  };
}

function showResults() {
  const query = search.value.trim();
  const [ranks, rank] = [[[], [], [], [], []], ranker(query)];
  if (query) for (const register of registers) ranks[rank(register)].push(register);
  const found = query ? ranks.slice(0, 4).flat() : byName;
  const shown = query ? found.slice(0, MOST_RESULTS) : found;
  const noun = (query ? "register" : "peripheral") + (found.length === 1 ? "" : "s");
  byId("count").textContent = `${found.length} ${noun}${shown.length < found.length ? `, the first ${shown.length} shown` : ""}`;
  results.replaceChildren(...shown.map((item) => {
    const detail = [item.layout && hex(item.address, 32), item.description].filter(Boolean).join(" · ");
    return element("li", {}, link(item, item.name, element("span", { class: "dim" }, detail)));
  }));
}

// Showing a register.

/** A number as `pacsmith decode` reads it. Throws the reason where it is none. */
function parse(typed, width) {
  const text = typed.toLowerCase().replace(/[\s_']/g, "").replace(/[ul]+$/, "");
  const isWord = /^([\da-f]{8}){1,2}$/.test(text) && /[a-f]/.test(text) && !/^0b[01]+$/.test(text);
  const spelt = isWord ? "0x" + text : text.replace(/^([\da-f]+)h$/, "0x$1");
  if (!/^(0x[\da-f]+|0b[01]+|-?[1-9]\d*|0+|0\d)$/.test(spelt)) throw "Write 0x… for hexadecimal, 0b… for binary, or a decimal number.";
  const number = BigInt(spelt);
  if (number !== (number < 0 ? BigInt.asIntN : BigInt.asUintN)(width, number)) throw `That does not fit in ${width} bits.`;
  return [BigInt.asUintN(width, number), /^(\d{8}){1,2}$/.test(spelt) ? "Read as decimal; write 0x first if it is not. " : ""];
}

function kind(field) {
  if (field.read) return "losing";
  if (field.write) return "acting";
  return field.access === "read-only" ? "status" : "setting";
}

/** `value` and `reset` are each some bits, and the mask of those that are known. */
function diagram({ width, fields }, value, reset) {
  const bytes = [];
  for (let top = width - 1; top > 0; top -= 8) {
    const cells = [];
    for (let offset = top; offset > top - 8; offset--) {
      const [now, before] = [value, reset].map((it) => (bitsOf(it[1], { offset, width: 1 }) ? `${bitsOf(it[0], { offset, width: 1 })}` : "?"));
      const changed = before !== "?" && now !== before ? " changed" : "";
      cells.push(element("span", { class: "number" }, `${offset}`), element("span", { class: "bit" + changed }, now));
    }
    for (const field of [...fields].reverse()) {
      const [high, low] = [Math.min(top, field.offset + field.width - 1), Math.max(top - 7, field.offset)];
      if (high < low) continue;
      const effect = field.effect.replace("one-to-", "w1").replace("zero-to-", "w0").replace(/^(w\d.).*/, "$1");
      const marks = [field.write ? effect : ACCESS[field.access], field.read && "read acts"].filter(Boolean).join(", ");
      const style = `grid-column: ${top - high + 1} / span ${high - low + 1}`;
      cells.push(element("span", { class: "box " + kind(field), style, title: field.description }, field.name, element("small", {}, marks)));
    }
    bytes.push(element("div", { class: "byte" }, cells));
  }
  return bytes;
}

function fieldRow(field, value, reset) {
  const known = ([bits, mask]) => (bitsOf(~mask, field) ? null : bitsOf(bits, field));
  const shown = (bits) => (bits === null ? "?" : bits > 9 ? `${bits} (${hex(bits, field.width)})` : `${bits}`);
  const now = known(value);
  const matches = ({ pattern }) => pattern === `${now}` || new RegExp(`^${pattern.replaceAll("x", ".")}$`).test("0b" + now?.toString(2).padStart(field.width, "0"));
  const openBits = ({ pattern }) => pattern.split("x").length;
  const current = field.values.filter((it) => it.isRead && matches(it)).sort((a, b) => openBits(a) - openBits(b))[0];
  const values = field.values.map((it) => element("li", it === current ? { class: "current" } : {}, [it.pattern, it.variant].filter(Boolean).join(" ") + ": " + it.text));
  const bits = field.width > 1 ? `${field.offset + field.width - 1}:${field.offset}` : `${field.offset}`;
  return element("tr", {},
    element("td", { class: "dim" }, bits),
    element("th", { scope: "row" }, field.name),
    element("td", {}, element("output", {}, [shown(now), current?.variant].filter(Boolean).join(" ")), element("div", { class: "dim" }, "reset\u00A0" + shown(known(reset)))),
    element("td", {}, field.rust.map((accessor) => element("code", {}, accessor))),
    element("td", {}, field.description, element("div", { class: "dim" }, `${field.access}. ${field.write} ${field.read}`), fixes(field), values.length > 0 && element("ul", {}, values)));
}

function showRegister({ name, address, description, rust, reset = [0n, 0n], layout, peripheral }) {
  const all = BigInt.asUintN(layout.width, -1n);
  const defined = reset[1] === all ? "" : ` in the bits ${hex(reset[1], layout.width)}`;
  const resetText = reset[1] ? `reset ${hex(reset[0], layout.width)}${defined}` : "reset value unknown";
  const input = element("input", { id: "value", placeholder: "the reset value", autocomplete: "off", spellcheck: "false" });
  const [remark, picture, rows] = [element("p", { id: "remark", role: "status" }), element("div", { id: "diagram", "aria-hidden": "true" }), element("tbody", {})];
  const legend = { setting: "setting", status: "read-only", acting: "flag or trigger", losing: "a read acts" };
  main.replaceChildren(element("div", {},
    element("h2", {}, link(peripheral, peripheral.name), name.slice(peripheral.name.length)),
    element("p", {}, description),
    element("p", { class: "dim" }, `${hex(address, 32)} · ${layout.width} bits · ${layout.access} · ${resetText}. ${layout.write} ${layout.read}`),
    rust && element("p", {}, element("code", {}, `${rust}: Reg<${layout.type}>`), layout.noModify && ", which has no modify"),
    fixes(layout),
    element("label", {}, "Value ", input), remark, picture,
    element("p", { id: "legend" }, Object.entries(legend).map(([kind, text]) => element("span", { class: kind }, text))),
    element("table", {}, element("thead", {}, element("tr", {}, ["Bits", "Field", "Value", "Rust", "Meaning"].map((it) => element("th", {}, it)))), rows)));
  input.oninput = () => {
    let value = reset;
    remark.textContent = "";
    try {
      if (input.value.trim()) {
        const [bits, doubt] = parse(input.value, layout.width);
        const stray = layout.fields.reduce((rest, field) => rest & ~(bitsOf(all, field) << BigInt(field.offset)), bits);
        value = [bits, all];
        remark.textContent = doubt + (stray && layout.fields.length ? `Bits outside every field are set: ${hex(stray, layout.width)}.` : "");
      }
    } catch (reason) {
      [value, remark.textContent] = [[0n, 0n], reason];
    }
    picture.replaceChildren(...diagram(layout, value, reset));
    rows.replaceChildren(...[...layout.fields].reverse().map((field) => fieldRow(field, value, reset)));
  };
  input.oninput();
}

function showPeripheral(peripheral) {
  const rows = element("tbody", {});
  for (const it of peripheral.registers) {
    rows.append(element("tr", {}, element("td", {}, element("code", {}, hex(it.address, 32))), element("td", {}, link(it, it.name)), element("td", {}, it.description)));
  }
  main.replaceChildren(element("h2", {}, peripheral.name), element("p", {}, peripheral.description), ...fixes(peripheral), element("table", {}, rows));
}

function show() {
  const id = new URLSearchParams("id=" + location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)).get("id");
  const item = items.get(id);
  document.title = `${item?.name ?? "Registers"} · ${data.device}`;
  if (item) return (item.layout ? showRegister : showPeripheral)(item);
  main.replaceChildren(element("p", {}, id ? `The ${data.device} has no ${id}.` : `Search the ${registers.length} registers, or choose a peripheral.`));
}

// The keyboard: `/` searches, the arrows move among the results, and Enter opens one.

document.onkeydown = (event) => {
  const stops = [search, ...results.querySelectorAll("a")];
  const at = stops.indexOf(event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && event.target !== search) search.select(), search.focus();
  else if (event.key === "Enter" && at === 0) stops[1]?.click();
  else if (step && at >= 0) stops[at + step]?.focus();
  else return;
  event.preventDefault();
};
search.oninput = showResults;
window.onhashchange = () => (show(), main.focus({ preventScroll: true }), main.scrollIntoView());
byId("device").textContent = data.device;
showResults();
show();
(location.hash ? main : search).focus();
