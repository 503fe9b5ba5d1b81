// Where the site is, and the one way to load more of it. Script tags work from file:// too.
import { element } from "./dom.js";

const script = /** @type {HTMLScriptElement} */ (document.currentScript);
const absolute = (url) => new URL(url || ".", location.href).href;
const folder = (url) => absolute(url).replace(/\/?$/, "/");

/** The root of the whole site, to which the URLs in our data are relative. */
export const root = folder(script.dataset.root);
/** The folder that holds the memory pages. */
export const mount = new URL("../../", script.src).href;
export const assets = new URL(".", script.src).href;
export const searchPage = absolute(script.dataset.page);

const loading = new Map();

/**
 * Runs a script once, and resolves to the `value` that it has put on its element.
 * After a failure, the next call tries again.
 * @param {string} src
 * @returns {Promise<any>}
 */
export function load(src) {
  const start = (resolve, reject) => {
    const onload = ({ target }) => resolve(target.value);
    const onerror = () => {
      loading.delete(src);
      reject(new Error(`${src} did not load`));
    };
    document.head.append(element("script", { src, onload, onerror }));
  };
  if (!loading.has(src)) loading.set(src, new Promise(start));
  return loading.get(src);
}

/** What site/scripts.py turns a dynamic import into. */
export const loadModule = (name, modules) => load(`${assets}lazy/${name}`).then((run) => run(modules));
