/** The page's element with this id, which must be of this class. */
export function element<T extends Element>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

export const box = (id: string) => element(id, HTMLElement);
export const button = (id: string) => element(id, HTMLButtonElement);
export const input = (id: string) => element(id, HTMLInputElement);
export const select = (id: string) => element(id, HTMLSelectElement);

/** A new element. Strings become text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...children: (Node | string)[]) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Sets an element's text. Writing the same again would make a screen reader repeat it. */
export function write(id: string, text: string): void {
  if (box(id).textContent !== text) box(id).textContent = text;
}

/** Fills a list with values and their labels, and keeps its choice if that is still there. */
export function offer(list: HTMLSelectElement, choices: Iterable<readonly [value: string, label: string]>): void {
  const before = list.value;
  list.replaceChildren(...Array.from(choices, ([value, label]) => new Option(label, value, false, value === before)));
}

/** Moves a list on to its next choice, or back. */
export function cycle(list: HTMLSelectElement, by: number): void {
  list.selectedIndex = (list.selectedIndex + by + list.length) % list.length;
  list.dispatchEvent(new Event("change"));
}

/** Shows which button of a row is the chosen one. */
export function press(row: HTMLElement, index: number): void {
  Array.from(row.children).forEach((child, at) => child.setAttribute("aria-pressed", String(at === index)));
}

let fading: number | undefined;

/** Tells the user something for a few seconds. */
export function say(message: string): void {
  const toast = Object.assign(box("toast"), { textContent: message, className: "panel", hidden: false });
  clearTimeout(fading);
  fading = setTimeout(() => (toast.hidden = true), 3000 + 45 * message.length);
}

/** Shows an error until it is clicked, or something else is said. */
export function complain(error: unknown): void {
  say(error instanceof Error ? error.message : String(error));
  clearTimeout(fading);
  box("toast").classList.add("error");
}

export const counted = (count: number, thing: string) =>
  `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
export const percent = (fraction: number) => `${Math.round(fraction * 100)}%`;
