// What every script needs of the page.

/**
 * A new element. Strings become text nodes, so nothing that an author wrote is read as markup.
 * Falsy children are left out, and so are attributes that are false, null or undefined.
 * A function is a handler, such as `onclick`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | Function>} [attributes]
 * @param {...(Node | string | false | 0)} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else if ((value ?? false) !== false) made.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * The nearest element that matches, from the event's target upwards.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const closest = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * Whether a key goes to editable text, or to one of `fields`.
 * @param {KeyboardEvent} event
 * @param {string} fields
 */
export function isTyping(event, fields) {
  const [target] = event.composedPath();
  return target instanceof HTMLElement && (target.isContentEditable || target.matches(fields));
}

/** @param {() => unknown} start Called for this page, and for each that instant navigation brings. */
export function onEachPage(start) {
  if (window.document$) window.document$.subscribe(start);
  else start();
}

let retry;

/**
 * Makes these the URL's query, with no new entry in the history. Empty values are left out.
 * @param {Record<string, string>} state
 */
export function keepInUrl(state) {
  const url = new URL(location.href);
  url.search = queryOf(state);
  const write = () => location.pathname === url.pathname && history.replaceState(history.state, "", url);
  // Safari refuses more than 100 changes in ten seconds, which a held key would reach.
  clearTimeout(retry);
  try {
    write();
  } catch {
    retry = setTimeout(write, 10000);
  }
}

/** @param {Record<string, string>} state */
export function queryOf(state) {
  const text = String(new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
  return text && `?${text}`;
}

/**
 * Handles the clicks on every such button, on later pages too.
 * @param {string} selector
 * @param {(button: HTMLElement) => Promise<string>} copy Resolves to what the button says for a moment.
 */
export function onCopyButton(selector, copy) {
  const timers = new WeakMap();
  document.addEventListener("click", async (event) => {
    const button = closest(event, selector);
    if (!button) return;
    button.dataset.label ??= button.textContent;
    button.textContent = await copy(button);
    clearTimeout(timers.get(button));
    timers.set(button, setTimeout(() => button.replaceChildren(button.dataset.label), 3000));
  });
}
