// Text on its way in and out of the page: files, and the clipboard.

import { ask } from "./api.js";
import { button, dialog } from "./controls.js";
import { fill, h } from "./dom.js";

const MAX_FILE = 1_000_000; // bytes, as in the library

/** The server decodes it, so that it reads just as it does at the terminal. */
export async function readFile(file, signal) {
  return ask("decode", { data: await fileData(file) }, { signal });
}

/** Its bytes, in base 64. */
export async function fileData(file) {
  if (file.size > MAX_FILE) throw new Error(`${file.name} is larger than the limit of 1 MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const data = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(data);
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function copyButton(label, text) {
  const element = button(label, async () => {
    if (!isSecureContext) return offerToCopy(text());
    await navigator.clipboard.writeText(text());
    fill(element, "Copied");
    setTimeout(() => fill(element, label), 1200);
  });
  return element;
}

/** A page that another machine serves may not write to the clipboard. */
function offerToCopy(text) {
  const box = h("textarea", { rows: 8, readonly: true, "aria-label": "Text to copy" }, text);
  dialog("Copy this", () => box);
  box.focus();
  box.select();
}
