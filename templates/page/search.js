// Finding items. The first group of results is what `pacsmith map` finds, by the steps of
// `generator/query/map/filter.rs`; `tests/ecosystem/page/cases.toml` holds the two together.

const KINDS = ["peripheral", "register", "interrupt", "field"];

function atAddress(address) {
  const covers = (it) => address >= it.address && address - it.address < it.layout.width / 8;
  return [...registers.filter(covers), ...peripherals.filter((it) => it.address === address)];
}

const named = (glob) => matching(globTest(glob), glob.toUpperCase().replace(/\*+$/, "").split(/[.*?]/).pop());

/** What a macro of a C header stands for, such as `SCG_RCCR_SCS_MASK`. */
function byMacro(query) {
  if (!query.includes("_")) return [];
  const whole = query.toUpperCase().replace(/^IP_/, "").split("(")[0].trim();
  for (const name of new Set([whole, whole.replace(/_(IRQN|IRQHANDLER|BASE|MASK|SHIFT|WIDTH)$/, "")])) {
    // The macros of an array's fields have no index.
    for (const spelt of [(path) => path, (path) => path.replace(/(?<=\..*)\d+(?=\.)/g, "")]) {
      const found = matching((path) => spelt(path).replaceAll(".", "_") === name, name.split("_").pop());
      if (found.length) return found;
    }
  }
  return [];
}

/** The fields that have a variant of this name. */
function byVariant(query) {
  const name = query.split("::").pop().toLowerCase();
  const hasIt = (field) => field.sets.some((set) => set.values.some((it) => it.variant?.toLowerCase() === name));
  const fields = new Set(data.fields.filter(hasIt));
  return fields.size ? registers.flatMap((register) => register.layout.fields.filter((it) => fields.has(it)).map((it) => fieldItem(register, it))) : [];
}

/** The largest items with a path that `matches`. A field's name must hold the `lastWord`. */
function matching(matches, lastWord) {
  // Trying the paths of all fields would slow typing down, and few have that word.
  const likely = new Map(data.layouts.map((it) => [it, it.fields.filter((field) => field.names.some((name) => name.includes(lastWord)))]));
  const found = interrupts.filter((it) => matches(it.name.toUpperCase()));
  for (const peripheral of peripherals) {
    if (peripheral.names.some(matches)) {
      found.push(peripheral);
      continue;
    }
    for (const register of peripheral.registers) {
      const isNamed = (field) => field.names.some((name) => register.paths.some((path) => matches(`${path}.${name}`)));
      if (register.holders.some(matches)) found.push(register);
      else for (const field of likely.get(register.layout)) if (isNamed(field)) found.push(fieldItem(register, field));
    }
  }
  // A peripheral's own name comes before the name of its kind.
  const isExact = (item) => item.kind === "peripheral" && matches(item.name.toUpperCase());
  return [...found.filter(isExact), ...KINDS.flatMap((kind) => found.filter((it) => it.kind === kind && !isExact(it)))];
}

/** The registers or fields that an expression of the generated crate leads to. */
function atRustPath(path) {
  const reached = (fits) => registers.filter((it) => (it.steps ??= it.expressions.map(steps)).some(fits));
  const [whole, dot] = [steps(path), path.lastIndexOf(".")];
  const found = reached((own) => own.includes(whole));
  if (found.length || dot < 0) return found;
  const [holder, name] = [steps(path.slice(0, dot)), runTogether(path.slice(dot + 1))];
  return reached((own) => own.endsWith(holder)).flatMap((register) => {
    return register.layout.fields.filter((it) => runTogether(it.name) === name).map((it) => fieldItem(register, it));
  });
}

function described(query) {
  const words = query.toLowerCase().split(/\s+/);
  const has = (...texts) => words.every((word) => texts.some((text) => text.includes(word)));
  return [
    ...[...peripherals, ...interrupts].filter((it) => has(`${it.name} ${it.description}`.toLowerCase())),
    ...registers.filter((it) => has(it.words)),
    ...registers.filter((it) => has(it.words, it.layout.words)),
  ];
}

/** Both registers that an index may mean, each with the `reading` that gives it. */
function twoReadings(query) {
  const keys = [query, query.replace(/\.[^.]*$/, "")].flatMap((name) => indexKeys(bare(name)));
  const key = keys.find((it) => unclearIndexes.has(it));
  if (!key) return null;
  const index = key.split(" ")[1];
  const readings = [`element ${index} by address, as in a C array`, `the vendor's number ${index}`];
  return unclearIndexes.get(key).flatMap((id, at) => (items.has(id) ? [{ ...items.get(id), reading: readings[at] }] : []));
}

/** What the query names, what else it may have `hinted` at, and a `doubt` if there is one. */
function find(typed) {
  const query = typed.trim();
  if (/^0x[^.*?[(]*$/i.test(query)) {
    const { result, reason } = attempt(() => parseNumber(query).number);
    if (reason) return { found: [], hinted: [], doubt: reason };
    const found = atAddress(result);
    return { found, hinted: found.length ? [] : [...new Set(described(query))] };
  }
  const readings = twoReadings(query);
  if (readings) return { found: readings, hinted: [], doubt: `\`${query}\` could mean two registers.` };
  const name = withoutBrackets(query).replaceAll("->", ".");
  const byPath = (bracket) => (query.includes(bracket) ? atRustPath(query) : []);
  const byWord = /^[\da-f]{8}$/i.test(query) ? atAddress(BigInt("0x" + query)) : [];
  // The strictest reading that finds something wins, so `PCR1` does not bring `PCR10` along.
  const groups = [byPath("("), named(name), named(`*.${name}`), byPath("["), named(`*${name}*`), byWord];
  const found = groups.find((group) => group.length) ?? byMacro(query);
  const seen = new Set(found.map((it) => it.id));
  const hinted = [...groups.flat(), ...byUnderscores(query), ...byVariant(query), ...described(query)].filter((it) => !seen.has(it.id) && seen.add(it.id));
  return { found, hinted };
}

/** `PORTD_PCR15`, as `pacsmith decode` takes it. */
function byUnderscores(query) {
  const key = runTogether(bare(query));
  return query.includes("_") ? registers.filter((it) => (it.key ??= runTogether(it.name)) === key) : [];
}
