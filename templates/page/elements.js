// The pieces of which the views are made.

const byId = (id) => document.getElementById(id);

/** Strings become text nodes, so nothing in the data is ever markup. */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  return fill(made, children);
}

/** Replaces the children. Those that are `false`, missing or empty are left out. */
function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) parent.append(child);
  return parent;
}

const fragmentOf = (item) => "#" + encodeURIComponent(item.id);
const link = (item, ...children) => element("a", { href: fragmentOf(item) }, children.length ? children : item.name);
/** Lets a line of Rust break between its names, so that it need not break inside one. */
const breakable = (text) => text.split(/(?=\.)|(?<=::)|(?<=\()(?!\))/).map((part, at) => [at > 0 && element("wbr", {}), part]);
const code = (text) => element("code", {}, breakable(text));
const dim = (...children) => element("div", { class: "dim" }, children);
const fixes = (item) => item.fixes.map((reason) => element("p", { class: "fix" }, "Corrected by pacsmith: " + reason));
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** A list of terms, each with what is said of it. */
function facts(entries) {
  const rows = Object.entries(entries).filter(([, said]) => said);
  return element("dl", {}, rows.map(([term, said]) => [element("dt", {}, term), element("dd", {}, said)]));
}

/** Copies the text of `source`. Where the browser forbids that, it selects the text for the user. */
function copyButton(source, what) {
  const button = element("button", { class: "copy", "aria-label": "Copy " + what }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(source.value ?? source.textContent);
      button.textContent = "Copied";
    } catch {
      source.select ? source.select() : getSelection().selectAllChildren(source);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
  return button;
}
