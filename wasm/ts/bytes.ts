import { WallwalkError } from "./error.js";

/** A file's bytes, in any usual encoding, or its text. */
export type Contents = Uint8Array | ArrayBuffer | string;

export function isRaw(value: unknown): value is Uint8Array | ArrayBuffer {
  // `instanceof` would miss those of another frame or sandbox.
  return /^\[object (Uint8Array|ArrayBuffer)\]$/.test(Object.prototype.toString.call(value));
}

export function toBytes(contents: Contents): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  // A Blob or a promise would pass for an empty file.
  if (!isRaw(contents)) throw new WallwalkError("invalid", "expected a Uint8Array, an ArrayBuffer or a string");
  return ArrayBuffer.isView(contents) ? contents : new Uint8Array(contents);
}

export function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let start = 0; start < bytes.length; start += 8192) {
    text += String.fromCharCode(...bytes.subarray(start, start + 8192));
  }
  return btoa(text);
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}
