// Reads the files of the index, which search/layout.py describes, as search/reader.py does.

const VERSION = 3;
const SCORES = 1000;
const FILES_FOR_A_START = 3;

class Term {
  constructor([forms, packed]) {
    this.forms = forms.split(" ");
    this.packed = packed;
  }

  /** @returns {Map<number, number>} The score in each row that has the term. */
  scores() {
    const found = new Map();
    let row = 0;
    for (const number of this.packed) {
      row += Math.floor(number / SCORES);
      found.set(row, number % SCORES);
    }
    return found;
  }

  top() {
    return this.packed.reduce((most, number) => Math.max(most, number % SCORES), 0);
  }
}

async function download(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) {
    const isAwaited = response.status === 404 && url.endsWith("/index.json");
    throw Object.assign(new Error(`${url} answered ${response.status}`), { isAwaited });
  }
  return response;
}

/** The index in a folder as it is now: `known` itself, if that has not changed. */
export async function openIndex(folder, known) {
  const source = await (await download(`${folder}index.json`, { cache: "no-cache" })).text();
  return source === known?.source ? known : new Index(folder, source);
}

class Index {
  #files = new Map();

  constructor(folder, source) {
    const manifest = JSON.parse(source);
    if (manifest.version !== VERSION) throw new Error("The index is of another version. Reload the page.");
    this.folder = folder;
    this.source = source;
    this.manifest = manifest;
    this.fillers = new Set(manifest.fillers);
    this.endings = manifest.endings;
    this.projects = new Map(Object.entries(manifest.projects));
    let minutes = 0;
    this.rows = manifest.rows.map((group, row) => {
      const [project, type, author, agent, withheld, status, topic] = manifest.groups[group];
      minutes += manifest.minutes[row];
      return { project, type, author, agent, withheld, status, topic, modified: Number.isNaN(minutes) ? null : minutes * 60000 };
    });
  }

  async term(word) {
    return (await this.#words(word, word))[0]?.get(word);
  }

  /** The terms with a form that starts so. Where there are very many, only some. */
  async completions(start) {
    const found = new Map();
    for (const terms of await this.#words(start, `${start}\uffff`)) {
      for (const [word, term] of terms) if (word.startsWith(start)) found.set(term.forms[0], term);
    }
    return [...found.values()];
  }

  /** The words of a length, the commonest first. */
  async spellings(length) {
    const name = this.manifest.spelling[length];
    return name ? this.#file(name) : [];
  }

  async page(row) {
    const [first, name] = this.manifest.pages.findLast(([first]) => first <= row);
    const [url, file, title, description, indexLine, text, status, successor, , summary, , verdict, findings] = (await this.#file(name))[row - first];
    return { url, file, title, description, indexLine, text, status, successor, summary, verdict, findings };
  }

  #words(first, last) {
    const files = this.manifest.words;
    const [start, end] = [first, last].map((word) => files.findLastIndex((file) => file[0] <= word));
    const byForm = (entries) =>
      new Map(entries.map((entry) => new Term(entry)).flatMap((term) => term.forms.map((form) => [form, term])));
    const wanted = files.slice(Math.max(start, 0), end + 1).slice(0, FILES_FOR_A_START);
    return Promise.all(wanted.map(([, name]) => this.#file(name, byForm)));
  }

  #file(name, parse = (value) => value) {
    const read = async () => {
      const { body } = await download(this.folder + name);
      return parse(await new Response(body.pipeThrough(new DecompressionStream("gzip"))).json());
    };
    if (!this.#files.has(name)) this.#files.set(name, read());
    return this.#files.get(name);
  }
}
