// What the type checker cannot know about our pages.

export {};

declare global {
  interface Window {
    /** Material's stream of pages. */
    document$?: { subscribe(listener: () => unknown): void };
  }

  /** Our selectors find HTML elements. */
  interface ParentNode {
    querySelector<Tag extends keyof HTMLElementTagNameMap>(tag: Tag): HTMLElementTagNameMap[Tag];
    querySelector<Found extends Element = HTMLElement>(selector: string): Found;
    querySelectorAll<Tag extends keyof HTMLElementTagNameMap>(tag: Tag): NodeListOf<HTMLElementTagNameMap[Tag]>;
    querySelectorAll<Found extends Element = HTMLElement>(selector: string): NodeListOf<Found>;
  }
}
