// From a link, `#NAME` or `#NAME=VALUE`, to its view; and back to the place that the user left.

const main = byId("view");
/** By the key that each entry of the history has as its state. */
const places = new Map();
let entry = null;

/** Unlike `decodeURIComponent`, this takes a `%` that was typed. */
const unescaped = (text) => new URLSearchParams("=" + text.replace(/[+&]/g, encodeURIComponent)).get("");

function viewOfLink() {
  const [, spelt, value] = /^#?([^=]*)=?(.*)$/s.exec(location.hash);
  const name = unescaped(spelt);
  if (name === "" || name === "/") return ["Registers", homeView()];
  const matches = items.has(name) ? { found: [items.get(name)] } : find(name);
  // As in the list of results, a peripheral comes before an interrupt of its name.
  const found = matches.found.filter((it) => it.kind !== "interrupt" || matches.found[0].kind !== "peripheral");
  if (found.length !== 1 || matches.doubt) return [name, choiceView(name, matches, value)];
  const [item] = found;
  if (item.kind === "peripheral") return [item.name, peripheralView(item)];
  if (item.kind === "interrupt") return [item.name, interruptView(item)];
  const remember = (text) => history.replaceState(entry, "", `#${spelt}${text && "="}${text}`);
  return [item.name, registerView(item.register ?? item, unescaped(value), remember, item.field)];
}

function leave() {
  places.set(entry, { top: scrollY, query: list.query, shown: list.shown, listTop: results.scrollTop });
}

function arrive() {
  entry = history.state ?? `${Math.random()}`;
  history.replaceState(entry, "");
  const [title, view] = viewOfLink();
  document.title = `${title} · ${data.device}`;
  fill(main, view);
  const place = places.get(entry);
  if (place) {
    search.value = place.query;
    if (list.query !== place.query || list.shown < place.shown) showResults(place.shown);
    results.scrollTop = place.listTop;
    scrollTo(0, place.top);
  } else if (location.hash) {
    main.scrollIntoView();
    main.querySelector(".marked")?.scrollIntoView({ block: "center" });
  }
  (location.hash ? main : search).focus({ preventScroll: true });
}

history.scrollRestoration = "manual";
window.onpopstate = () => (leave(), arrive());
byId("device").textContent = data.device;
showResults();
arrive();
