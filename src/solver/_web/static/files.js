// Text on its way in and out of the page: files, and the clipboard.

import { ask } from "./api.js";
import { button, dialog, warn } from "./controls.js";
import { fill, h } from "./dom.js";

const MAX_FILE_BYTES = 1_000_000; // the most that is sent to the server
const MAX_WEB_PAGE_BYTES = 50_000_000; // as in the library
const WEB_PAGE = /\.(html?|mht(ml)?)$/i;
const MHTML = /\.mht(ml)?$/i;
const GAME_SCRIPT = "completesetup("; // the call by which Board Game Arena starts a game
const GAME_IS_IN_FRAME =
  "is too large to be a game's own page, and holds no game. Board Game Arena shows the game in a " +
  'frame, which an "HTML only" save leaves out. Save the page as "Webpage, Complete", and drop ' +
  "the file here together with its folder. Or right-click the board, save that frame alone, and " +
  "give its file.";

/**
 * A file as a record in our notation. The notes from reading it are shown above the page.
 * @param {File} file
 */
export async function readFile(file) {
  const { record, notes } = await ask("decode", { data: await fileData(file) });
  warn(notes.join(" "));
  return record;
}

/**
 * A file's bytes in base 64. The server decodes them, just as the library reads any file.
 * @param {File} file
 */
export async function fileData(file) {
  const sent = file.size > MAX_FILE_BYTES && isWebPage(file) ? await gamePart(file) : file;
  if (sent.size <= MAX_FILE_BYTES) return base64(sent);
  // The library refuses the start of such a file too, and can say that it is a photograph.
  if (!WEB_PAGE.test(file.name)) {
    await ask("decode", { data: await base64(file.slice(0, MAX_FILE_BYTES + 1)) });
  }
  throw new Error(`${file.name} is larger than the limit of 1 MB.`);
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export const base64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob.slice()); // without its type, which may hold a comma
  });

/** @param {File} file */
export const isWebPage = (file) => WEB_PAGE.test(file.name) && file.size <= MAX_WEB_PAGE_BYTES;

/**
 * Whether a saved page has a game's script. MHTML may break any line with a final "=".
 * @param {string} text
 */
export const holdsGame = (text) => text.replace(/=\r?\n/g, "").includes(GAME_SCRIPT);

/**
 * The part to send of a saved page that is too large: of MHTML, only the frame with the game.
 * @param {File} file
 */
async function gamePart(file) {
  const text = await file.text();
  const boundary = MHTML.test(file.name) && text.match(/boundary="?([^"\r\n]+)/i)?.[1];
  if (!boundary) {
    if (holdsGame(text)) return file;
    throw new Error(`${file.name} ${GAME_IS_IN_FRAME}`);
  }
  const [headers, ...parts] = text.split(`--${boundary}`);
  const pages = parts.filter((part) => /^content-type: *text\/html/im.test(part.slice(0, 1000)));
  // Without a game, the frames still let the server say what is wrong with the file.
  const game = pages.find(holdsGame);
  const kept = game ? [game] : pages.filter((page) => page.length < MAX_FILE_BYTES);
  return new Blob([[headers, ...kept, "--\r\n"].join(`--${boundary}`)]);
}

/**
 * A file field. It is emptied after each choice, so that the same file can be chosen again.
 * @param {(files: File[]) => unknown} onChoose
 */
export function fileInput(onChoose, { multiple = false } = {}) {
  const input = h("input", { type: "file", multiple });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) onChoose(files);
  });
  return input;
}

/**
 * A title as part of a file's name.
 * @param {string} title
 */
export const fileStem = (title) => title.replace(/[^\p{L}\p{N}]+/gu, "-");

/**
 * @param {string} name of the file
 * @param {BlobPart} content
 */
export function download(name, content, type = "text/plain") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} label
 * @param {() => string | Promise<string>} text
 */
export function copyButton(label, text) {
  /** @type {HTMLButtonElement} */
  const element = button(label, async () => {
    if (!isSecureContext) return showForCopying(await text());
    await navigator.clipboard.writeText(await text());
    fill(element, "Copied");
    setTimeout(() => fill(element, label), 1200);
  });
  return element;
}

/**
 * A page that another machine serves may not write to the clipboard.
 * @param {string} text
 */
function showForCopying(text) {
  const box = h("textarea", { rows: 8, readonly: true, "aria-label": "Text to copy" }, text);
  dialog("Copy this", () => box);
  box.focus();
  box.select();
}
