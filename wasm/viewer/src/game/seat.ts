// A seat is a lock, made of IndexedDB because a page on plain HTTP has no Web Locks. Its holder keeps a database open,
// and the table of holders has that database's name. A rival deletes it, which waits until it is closed, and then
// takes the seat if the table still has that name. A holder that lives puts another name there before it closes.
import { createStore, get, promisifyRequest, update } from "idb-keyval";

/** A holder that neither answers nor goes within this time is taken to live. */
const ANSWER_WITHIN_MS = 3000;
const SEAT = "wallwalk seat";
const holders = createStore("wallwalk seats", "holders");

/**
 * The number under which a tab keeps its work and its guest's credential. No two tabs have the same one at once, and a
 * reload keeps it. A new tab gets the one that was last worked in, or else the first that is free.
 */
export async function takeSeat(): Promise<number> {
  const own = Number(stored(() => sessionStorage.getItem(SEAT)));
  if (own && (await hold(own))) return own;
  let seat = Number(stored(() => localStorage.getItem(SEAT))) || 1;
  for (let next = 1; !(await hold(seat)); next++) seat = next;
  stored(() => sessionStorage.setItem(SEAT, String(seat)));
  return seat;
}

export function noteWorkIn(seat: number): void {
  stored(() => localStorage.setItem(SEAT, String(seat)));
}

/** Takes a seat for as long as the page lives, and says whether that worked. */
async function hold(seat: number): Promise<boolean> {
  try {
    const holder = await get<string>(seat, holders);
    return (holder === undefined || (await isClosedInTime(holder))) && (await replace(seat, holder));
  } catch {
    // A browser that stores nothing has no work to write over.
    return true;
  }
}

function isClosedInTime(database: string): Promise<boolean> {
  const deleted = promisifyRequest(indexedDB.deleteDatabase(database)).then(() => true);
  return Promise.race([deleted, new Promise<boolean>((tell) => setTimeout(tell, ANSWER_WITHIN_MS, false))]);
}

/** Becomes a seat's holder, unless another has taken the place of the one `before`. */
async function replace(seat: number, before: string | undefined): Promise<boolean> {
  const name = `${SEAT} ${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
  const database = await promisifyRequest(indexedDB.open(name));
  database.onversionchange = () => void replace(seat, name).then(() => database.close());
  let holder = before;
  await update<string | undefined>(seat, (now) => (holder = now === before ? name : now), holders);
  if (holder === name) return true;
  database.close();
  indexedDB.deleteDatabase(name);
  return false;
}

/** A browser may forbid storage. What would be stored then lasts as long as the page. */
export function stored<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
