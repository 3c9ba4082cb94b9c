// Text on its way in and out of the page: files, and the clipboard.

import { ask } from "./api.js";
import { button, dialog, warn } from "./controls.js";
import { fill, h } from "./dom.js";

const MAX_FILE = 1_000_000; // bytes: the most that is sent to the server
const MAX_WEB_PAGE = 50_000_000; // as in the library
const WEB_PAGE = /\.(html?|mht(ml)?)$/i;
const MHTML = /\.mht(ml)?$/i;
const GAME_SCRIPT = "completesetup("; // the call by which Board Game Arena starts a game
const GAME_IS_IN_FRAME =
  "is too large to be a game's own page, and holds no game. Board Game Arena shows the game in a " +
  'frame, which an "HTML only" save leaves out. Save the page as "Webpage, Complete", and drop ' +
  "the file here together with its folder. Or right-click the board, save that frame alone, and " +
  "give its file.";

/** A file as a record in our notation. The notes from reading it are shown above the page. */
export async function readFile(file, signal) {
  const { record, notes } = await ask("decode", { data: await fileData(file) }, { signal });
  warn(notes.join(" "));
  return record;
}

/** A file's bytes in base 64. The server decodes them, just as the library reads any file. */
export async function fileData(file) {
  const sent = file.size > MAX_FILE && isWebPage(file) ? await gamePart(file) : file;
  if (sent.size > MAX_FILE) throw new Error(`${file.name} is larger than the limit of 1 MB.`);
  const bytes = new Uint8Array(await sent.arrayBuffer());
  const data = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(data);
}

export const isWebPage = (file) => WEB_PAGE.test(file.name) && file.size <= MAX_WEB_PAGE;

/** Whether a saved page has a game's script. MHTML may break any line with a final "=". */
export const holdsGame = (text) => text.replace(/=\r?\n/g, "").includes(GAME_SCRIPT);

/** What must be sent of a page that is too large: of MHTML, only the frame that has the game. */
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
  const kept = game ? [game] : pages.filter((page) => page.length < MAX_FILE);
  return new Blob([[headers, ...kept, "--\r\n"].join(`--${boundary}`)]);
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
