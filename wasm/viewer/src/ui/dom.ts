import { messageOf } from "../words";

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
  const [before, wanted] = [list.value, [...choices]];
  // Filling it anew would close it under the user's hand.
  if (Array.from(list.options, ({ value, label }) => [value, label]).join() === wanted.join()) return;
  list.replaceChildren(...wanted.map(([value, label]) => new Option(label, value, false, value === before)));
}

/** Moves a list on to its next choice, or back. */
export function cycle(list: HTMLSelectElement, by: number): void {
  list.selectedIndex = (list.selectedIndex + by + list.length) % list.length;
  list.dispatchEvent(new Event("change", { bubbles: true }));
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

/** Shows an error until it is clicked, or something else is said or done. */
export function complain(error: unknown): void {
  say(messageOf(error));
  clearTimeout(fading);
  box("toast").classList.add("error");
}

export function hush(): void {
  box("toast").hidden = true;
}

/** Asks a question, and gives whether the user pressed `yes`. */
export function agreed(question: string, yes: string): Promise<boolean> {
  const dialog = element("ask", HTMLDialogElement);
  write("question", question);
  write("agree", yes);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

let working = Promise.resolve();

/** Runs a job that may hold up the page: behind a notice, after the jobs before it, and showing its error. */
export function busy(job: () => unknown): Promise<void> {
  return (working = working.then(async () => {
    write("loading", "Working…");
    box("loading").hidden = false;
    // Time for the notice to be drawn.
    await new Promise((resolve) => setTimeout(resolve, 30));
    await Promise.resolve().then(job).catch(complain);
    box("loading").hidden = true;
  }));
}
