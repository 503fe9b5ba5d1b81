// Answers searches off the main thread: Pagefind matches and ranks, index.json filters and counts.
import { describe, folded, PART_BOUNDARY, readings } from "./search-text.js";

const FACETS = ["project", "type", "author", "agent"];
const AGES = { day: 1, week: 7, month: 30, year: 365 };
const RANKING = { metaWeights: { title: 10, description: 3 } };
const RECHECK_MS = 3000;
const TITLES_COMPARED = 10;

const download = self.fetch.bind(self);
let index;
let latest;
let fetchFailed = false;

async function fetchManifest(bundle) {
  const response = await download(`${bundle}index.json`, { cache: "no-cache" });
  if (!response.ok) throw new Error("missing");
  return response.text();
}

// Pagefind takes each part for a bundle of its own, and a chunk that fails to load for an empty
// one. This gives all parts one WebAssembly file and the entry that matches the rows, and notes
// failures, which mean that the site was rebuilt or is out of reach.
function routeFetches(bundle, entries) {
  const get = (url, options) => download(url, options).catch(() => Response.error());
  // Every search needs these, and Pagefind would ask for them one after another.
  const wasm = get(`${bundle}wasm.en.pagefind`, { cache: "no-cache" });
  const metas = entries.map((entry, part) =>
    get(`${bundle}${part}/pagefind.${entry.languages.en.hash}.pf_meta`),
  );
  self.fetch = async (url) => {
    const [, part, name] = String(url).slice(bundle.length).match(/^(\d+)\/([^?]*)/);
    if (name === "pagefind-entry.json") return new Response(JSON.stringify(entries[part]));
    const early = name.startsWith("wasm.") ? wasm : name.endsWith(".pf_meta") && metas[part];
    const response = early ? (await early).clone() : await get(url);
    // Some hosts answer for a missing file with a page.
    if (!response.ok || response.headers.get("content-type")?.includes("html")) fetchFailed = true;
    return response;
  };
}

async function startEngines(bundle, entries) {
  routeFetches(bundle, entries);
  const pagefind = await import(`${bundle}pagefind.js?${entries[0].version}`);
  const start = async (part) => {
    const engine = pagefind.createInstance({ basePath: `${bundle}${part}/`, ranking: RANKING });
    await engine.filters(); // There are none, but unlike `init` this waits until it is ready.
    return engine;
  };
  // The first part starts the WebAssembly that all share.
  return [await start(0), ...(await Promise.all(entries.slice(1).map((_, i) => start(i + 1))))];
}

async function openIndex(bundle) {
  const source = await fetchManifest(bundle);
  const manifest = JSON.parse(source);
  const projects = new Map(manifest.projects);
  let minutes = 0;
  const rows = manifest.rows.map((group, number) => {
    const [project, type, author, agent, withheld] = manifest.groups[group];
    const step = manifest.minutes[number];
    minutes += step ?? 0;
    const modified = step === undefined ? null : minutes * 60000;
    return { number, project, type, author, agent, withheld, modified };
  });
  const engines = rows.length ? await startEngines(bundle, manifest.parts) : [];
  // The chunks for the query that is waiting arrive while the rows are matched to Pagefind's ids.
  for (const reading of readings(latest.state.q)) {
    for (const engine of engines) engine.preload(reading).catch(() => {});
  }
  const listings = await Promise.all(engines.map((e) => e.search(null, { sort: { row: "asc" } })));
  const all = [];
  const parts = listings.map(({ results }, number) => {
    const byId = new Map();
    for (const result of results) {
      byId.set(result.id, rows[all.length]);
      all.push({ row: rows[all.length], result });
    }
    return { engine: engines[number], rows: byId };
  });
  const values = FACETS.map((name) => [name, new Set(rows.map((row) => row[name]))]);
  return { source, checked: Date.now(), projects, parts, all, values, last: {} };
}

// Where no word of a part starts with a term, Pagefind drops the term or settles for any word
// that the term starts with, even one letter. It does so for all its results alike, so the first
// one tells. 2: every term matched. 1: some only nearly, as the half-typed `deploym` does
// `deploy`. 0: no real match.
async function closeness(engine, reading, first) {
  if (!first) return 0;
  if (reading.startsWith('"')) return 2;
  const content = (await first.data()).content.split(" ");
  const matched = [...new Set(first.words.map((at) => content[at]))];
  const words = matched.flatMap((word) => [word, ...word.split(PART_BOUNDARY)]).map(folded);
  const rate = async (term) => {
    const typed = folded(term);
    if (words.some((word) => word.startsWith(typed))) return 2;
    // In quotes, a term finds other forms of the same word and nothing else.
    if ((await engine.search(`"${term}"`)).results.length) return 2;
    const start = typed.slice(0, Math.max(4, typed.length - 3));
    return words.some((word) => word.startsWith(start)) ? 1 : 0;
  };
  return Math.min(...(await Promise.all(reading.split(" ").map(rate))));
}

async function match(query) {
  if (!query.trim()) return index.all;
  const answers = await Promise.all(
    readings(query).flatMap((reading, order) =>
      index.parts.map(async (part) => {
        const { results } = await part.engine.search(reading);
        const rating = await closeness(part.engine, reading, results[0]);
        return { part, order, results, rating };
      }),
    ),
  );
  const best = Math.max(1, ...answers.map((answer) => answer.rating));
  const hits = new Map();
  for (const { part, order, results } of answers.filter((answer) => answer.rating === best)) {
    for (const result of results) {
      const row = part.rows.get(result.id);
      if (!hits.has(row)) hits.set(row, { row, result, order });
    }
  }
  const ranked = [...hits.values()].sort(
    (a, b) => a.order - b.order || b.result.score - a.result.score || a.row.number - b.row.number,
  );
  // Scores favour a longer title that holds the query's words, so the very title is moved up.
  const top = ranked.splice(0, TITLES_COMPARED);
  const shown = await Promise.all(top.map((hit) => show(hit, query)));
  const exact = top.filter((_, i) => folded(shown[i].title.join("")) === folded(query));
  return [...new Set([...exact, ...top]), ...ranked];
}

async function show(hit, query) {
  const text = describe(await hit.result.data(), hit.result.words, query);
  return { ...hit.row, ...text, projectName: index.projects.get(hit.row.project) };
}

function agesOf(row, now) {
  if (row.modified === null) return [];
  const days = (now - row.modified) / 86400000;
  const within = Object.keys(AGES).filter((age) => days <= AGES[age]);
  return within.length ? within : ["older"];
}

// A facet's counts leave its own choice out, so that they say what choosing another would give.
function narrow(hits, filters, now) {
  const counts = new Map([...FACETS, "age"].map((name) => [name, new Map()]));
  const kept = hits.filter(({ row }) => {
    /** @type {any[][]} */
    const values = [...FACETS.map((name) => [name, [row[name]]]), ["age", agesOf(row, now)]];
    const failed = values.filter(([name, own]) => filters[name] && !own.includes(filters[name]));
    for (const [name, own] of failed.length === 0 ? values : failed.length === 1 ? failed : []) {
      const count = counts.get(name);
      for (const value of own) count.set(value, (count.get(value) ?? 0) + 1);
    }
    return failed.length === 0;
  });
  return { kept, counts };
}

async function answer({ id, bundle, state, start, count, now }) {
  index ??= await openIndex(bundle);
  if (id !== latest.id) return {};
  if (Date.now() - index.checked > RECHECK_MS) {
    if ((await fetchManifest(bundle)) !== index.source) throw new Error("rebuilt");
    index.checked = Date.now();
  }
  if (index.last.query !== state.q) index.last = { query: state.q, hits: await match(state.q) };
  const { kept, counts } = narrow(index.last.hits, state, now);
  if (state.sort === "newest") kept.sort((a, b) => a.row.number - b.row.number);
  if (state.sort === "oldest") {
    const undated = (hit) => Number(hit.row.modified === null);
    kept.sort((a, b) => undated(a) - undated(b) || b.row.number - a.row.number);
  }
  const hits = await Promise.all(kept.slice(start, start + count).map((h) => show(h, state.q)));
  if (fetchFailed) throw new Error("missing");
  const ages = new Set(index.all.map(({ row }) => agesOf(row, now)[0]));
  const offered = [...index.values, ["age", ages]].filter(([, values]) => values.size > 1);
  return {
    hits,
    total: kept.length,
    unfiltered: index.last.hits.length,
    size: index.all.length,
    counts,
    offered: offered.map(([name]) => name),
    projects: index.projects,
  };
}

// One at a time. Of the requests that came in meanwhile, only the last is still wanted.
let queue = Promise.resolve();
self.onmessage = ({ data: request }) => {
  latest = request;
  queue = queue.then(async () => {
    if (request !== latest) return;
    const reply = await answer(request).catch((error) => ({ error: String(error) }));
    postMessage({ id: request.id, ...reply });
  });
};
