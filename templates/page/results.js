// The search box, and the list below it.

const [search, results] = ["search", "results"].map(byId);
/** More at once would slow typing down. */
const RESULTS_AT_ONCE = 200;
const peripheralsByName = [...peripherals].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
const more = element("button", { id: "more", onclick: () => showMore().at(0)?.querySelector("a").focus() });
/** The results, the value that their links carry, how many of them the query names, and how many are in the list. */
let list = { query: null, all: [], value: "", named: 0, shown: 0 };

function showMore(count = RESULTS_AT_ONCE) {
  const rows = list.all.slice(list.shown, list.shown + count).map((item, at) => {
    const kind = list.shown + at < list.named ? "named" : "hinted";
    // After a field's name, the value would be meant for the field, and a link would give it to the register.
    const value = item.kind === "register" && list.value;
    return element("li", { class: kind }, linkWithValue(item, value, item.name, dim(detailOf(item))));
  });
  list.shown += rows.length;
  more.parentNode?.remove();
  for (const row of rows) results.append(row);
  more.textContent = `Show more (${list.all.length - list.shown} left)`;
  if (list.shown < list.all.length) results.append(element("li", {}, more));
  return rows;
}

/** What one can search for, with names of this chip. */
function examples() {
  const register = registers.find((it) => !it.name.includes("_")) ?? registers[0];
  if (!register) return "";
  return `Try a name such as ${register.name}, an address such as ${hex(register.address, 32)}, or a word of a description.`;
}

function showResults(count) {
  // The key `/` leads to the box, so people also press it when they are there. A value may follow as in a link.
  const [, query, value] = /^[\s/]*([^=]*)=?(.*)$/s.exec(search.value).map((it) => it.trim());
  const { found, hinted, doubt } = query ? find(query) : { found: peripheralsByName, hinted: [] };
  list = { query: search.value, all: [...found, ...hinted], value, named: found.length, shown: 0 };
  const total = counted(list.all.length, query ? "result" : "peripheral");
  byId("count").textContent = doubt ?? (list.all.length ? total : `${total}. ${examples()}`);
  byId("count").className = doubt ? "warning" : "dim";
  fill(results);
  showMore(count);
  results.scrollTop = 0;
}

search.oninput = () => showResults();

// `/` goes to the search, the arrows move among the results, and Enter opens one.
document.onkeydown = (event) => {
  const stops = [search, ...results.querySelectorAll("a, button")];
  const at = stops.indexOf(event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && event.target !== search) {
    search.focus();
    search.select();
    search.scrollIntoView({ block: "nearest" });
  } else if (event.key === "Enter" && at === 0) stops[1]?.click();
  else if (step && at >= 0) stops[at + step]?.focus();
  else return;
  event.preventDefault();
};
