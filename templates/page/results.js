// The search box, and the list below it.

const [search, results] = ["search", "results"].map(byId);
/** More at once would slow typing down. */
const RESULTS_AT_ONCE = 200;
const peripheralsByName = [...peripherals].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
const more = element("button", { id: "more", onclick: () => showMore().at(0)?.querySelector("a").focus() });
/** The results, how many of them the query names, and how many are in the list. */
let list = { query: null, all: [], named: 0, shown: 0 };

function showMore(count = RESULTS_AT_ONCE) {
  const rows = list.all.slice(list.shown, list.shown + count).map((item, at) => {
    const kind = list.shown + at < list.named ? "named" : "hinted";
    return element("li", { class: kind }, link(item, item.name, dim(detailOf(item))));
  });
  list.shown += rows.length;
  more.parentNode?.remove();
  for (const row of rows) results.append(row);
  more.textContent = `Show more (${list.all.length - list.shown} left)`;
  if (list.shown < list.all.length) results.append(element("li", {}, more));
  return rows;
}

function showResults(count) {
  const query = search.value.trim();
  const { found, hinted, doubt } = query ? find(query) : { found: peripheralsByName, hinted: [] };
  list = { query: search.value, all: [...found, ...hinted], named: found.length, shown: 0 };
  byId("count").textContent = doubt ?? counted(list.all.length, query ? "result" : "peripheral");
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
