// The loose ways in which people spell a name, as in `generator/base/names.rs`.

/** The name without the characters that are `dropped`. Two numbers stay apart, with a `_` between. */
function without(name, dropped) {
  return name.split(dropped).reduce((kept, part) => kept + (/\d$/.test(kept) && /^\d/.test(part) ? "_" : "") + part, "");
}

const withoutBrackets = (name) => without(name, /[[\]()]/);
const runTogether = (name) => without(name, /[^\p{L}\p{N}]/u).toUpperCase();
/** Without a crate's path, and without what NXP's headers put before a peripheral's name. */
const bare = (name) => name.split("::").pop().replace(/^IP_/, "");

/** `pac::DMA.tcd(0).csr()` and `DMA->TCD[0].CSR` as `.dma.tcd(0).csr.`. */
function steps(path) {
  const calls = bare(path.replace(/\s/g, "")).replaceAll("->", ".").replaceAll("[", "(").replaceAll("]", ")");
  return `.${calls.replaceAll("()", "").toLowerCase()}.`;
}

/** For each `[n]` in a name, a key made of what stands before it, the number and what follows. */
function indexKeys(name) {
  const key = (found) => [runTogether(name.slice(0, found.index)), Number(found[1]), runTogether(name.slice(found.index + found[0].length))];
  return [...name.matchAll(/\[\s*(\d+)\s*\]/g)].map((found) => key(found).join(" "));
}

/** A test of upper-case names, in which `?` is any character and `*` any run of them. */
function globTest(glob) {
  const source = glob.toUpperCase().replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("?", ".").replace(/\*+/g, ".*");
  const pattern = new RegExp(`^${source}$`.replace(/^\^\.\*/, "").replace(/(?<!\\)\.\*\$$/, ""), "s");
  return (name) => pattern.test(name);
}
