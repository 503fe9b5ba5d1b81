// What a reviewer keeps in the browser: one item of localStorage for each site and purpose.
import { mount } from "./loader.js";

const VERSION = 1;

/** An item that holds some maps. Where it cannot be written, they last as long as the page. */
export class Stored {
  isKept = true;

  /** @param {string} name @param {string[]} fields */
  constructor(name, fields) {
    this.item = `agent-memory:${name}:${new URL(mount).pathname}`;
    this.maps = Object.fromEntries(fields.map((field) => [field, new Map()]));
  }

  read() {
    let value;
    try {
      value = JSON.parse(localStorage.getItem(this.item));
    } catch {
      return;
    }
    // A newer release's item is left alone.
    if (value?.version > VERSION) this.isKept = false;
    if (!this.isKept) return;
    for (const field in this.maps) this.maps[field] = new Map(Object.entries(value?.[field] ?? {}));
  }

  /** @param {(maps: Record<string, Map<string, any>>) => unknown} change */
  update(change) {
    this.read(); // another tab may have written
    change(this.maps);
    const fields = Object.entries(this.maps).map(([field, map]) => [field, Object.fromEntries(map)]);
    try {
      if (this.isKept) localStorage.setItem(this.item, JSON.stringify({ version: VERSION, ...Object.fromEntries(fields) }));
    } catch {
      this.isKept = false;
    }
    dispatchEvent(new Event("am-stored"));
  }
}

/** Calls `repaint` whenever this tab or another may have changed an item. */
export function onStored(repaint) {
  for (const type of ["am-stored", "storage", "pageshow"]) addEventListener(type, repaint);
}

/** A value that lasts as long as the tab, or null. */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`agent-memory:${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(`agent-memory:${name}`, JSON.stringify(value));
  } catch {
    // Nothing depends on it.
  }
}
