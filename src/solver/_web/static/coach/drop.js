// Imports files of games, which are dropped anywhere on the page or chosen in a file field.

import { address, go, readAddress } from "../address.js";
import { ask, change } from "../api.js";
import { attempt, button, note } from "../controls.js";
import { fill, h } from "../dom.js";
import { fileData, holdsGame, isWebPage } from "../files.js";
import { plural } from "../words.js";
import { ProgressBar } from "./effort.js";
import { selectImported } from "./selection.js";

/** @typedef {{ file: File, frames: string[][] }} WebPage with the paths of its frames */

/**
 * What became of one file.
 * @typedef {Partial<Server.ImportResult> & { file: string, problem?: string, offer?: Content }} Outcome
 */

const MAX_FILES = 1000;
const PAGE_RESOURCE = /\.(js|css|download)$/i;

const progress = new ProgressBar();
const outcomeList = h("div.stack.tight", { role: "status" });
/** @type {Promise<unknown>} */
let importQueue = Promise.resolve();

/** The progress and results of the last import. Like the import, it outlives the coach's screen. */
export const importStatus = h("div.stack.tight.arrivals", progress.element, outcomeList);

export function acceptDrops() {
  /** @param {boolean} on */
  const highlight = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || highlight(false));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    highlight(false);
    // The browser takes the items away once this handler returns.
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const folders = items.map((item) => item.webkitGetAsEntry()).filter(isFolder);
    const files = items
      .filter((item) => !isFolder(item.webkitGetAsEntry()))
      .flatMap((item) => item.getAsFile() ?? []);
    attempt(() => importFiles(files, folders));
  });
}

/**
 * @param {FileSystemEntry | null} entry
 * @returns {entry is FileSystemDirectoryEntry}
 */
const isFolder = (entry) => Boolean(entry?.isDirectory);

/**
 * One game opens as its review. Anything else is reported on the coach's first screen.
 * @param {File[]} givenFiles
 * @param {FileSystemDirectoryEntry[]} [folders]
 */
export async function importFiles(givenFiles, folders = []) {
  const files = await gameFiles(givenFiles, folders, true);
  if (files.length === 0) throw new Error("There is no file in that folder.");
  if (files.length > MAX_FILES) throw new Error(`Give at most ${MAX_FILES} files at a time.`);
  importQueue = importQueue.then(() => attempt(() => uploadAll(files)));
  await importQueue;
}

/**
 * A button that reviews the moves above a record's faulty line, or null if there are none.
 * @param {string} data the record's file, in base 64
 */
export async function partialReviewButton(data) {
  const moves = await ask("moves_before_error", { data }).catch(() => 0);
  const review = async () =>
    go("review", `game/${await change("import_record", { data, until_error: true })}`);
  return moves > 0 ? button(`Review the ${plural(moves, "move")} before that line`, review) : null;
}

/**
 * The files to send. A page saved as "complete" is an outer NAME.html and a folder NAME_files,
 * and gives one file: the frame that holds its game, under the outer page's name. Any other folder
 * gives its files if it was `dropped` itself, and nothing if it is a subfolder.
 * @param {File[]} files
 * @param {FileSystemDirectoryEntry[]} folders
 * @param {boolean} dropped
 * @returns {Promise<File[]>}
 */
async function gameFiles(files, folders, dropped) {
  const toSend = new Set(files);
  const { games, others } = await webPages(files);
  /** @type {(page: WebPage, frame: File) => void} */
  const replace = (page, frame) => {
    toSend.delete(page.file);
    toSend.add(new File([frame], page.file.name));
  };
  for (const folder of folders) {
    /** @param {WebPage} page */
    const isOuterPage = ({ file, frames }) =>
      folder.name === file.name.replace(/\.\w+$/, "_files") ||
      frames.some((path) => path.at(-2) === folder.name);
    const outerPage = [...others, ...games].find(isOuterPage);
    if (!outerPage && !dropped && !folder.name.endsWith("_files")) continue;
    const inside = await readFolder(folder);
    const hasResources = inside.files.some((file) => PAGE_RESOURCE.test(file.name));
    const frames = (await webPages(inside.files)).games.map(({ file }) => file);
    if (outerPage) {
      const frame = frames.find((file) => showsFrame(outerPage, file)) ?? frames[0];
      if (frame && others.includes(outerPage)) replace(outerPage, frame);
    } else if (folder.name.endsWith("_files") && frames.length > 0 && (hasResources || !dropped)) {
      // The folder came without its outer page.
      for (const frame of frames) toSend.add(new File([frame], `${folder.name}.html`));
    } else if (dropped) {
      for (const file of await gameFiles(inside.files, inside.folders, false)) toSend.add(file);
    }
  }
  // An outer page and its frame may also come side by side, without the folder.
  for (const { file: frame } of games) {
    const outerPage = others.find((page) => toSend.has(page.file) && showsFrame(page, frame));
    if (outerPage && toSend.delete(frame)) replace(outerPage, frame);
  }
  return [...toSend];
}

/** @type {(page: WebPage, file: File) => boolean} */
const showsFrame = (page, file) => page.frames.some((path) => path.at(-1) === file.name);

/**
 * The web pages among the files: those that hold a game, and the others.
 * @param {File[]} files
 */
async function webPages(files) {
  /** @type {[WebPage[], WebPage[]]} */
  const [games, others] = [[], []];
  for (const file of files.filter(isWebPage)) {
    const html = await file.text().catch(() => "");
    (holdsGame(html) ? games : others).push({ file, frames: framePaths(html) });
  }
  return { games, others };
}

/**
 * The relative addresses of a page's frames, each split at its slashes.
 * @param {string} html
 */
function framePaths(html) {
  // The content security policy forbids DOMParser.
  const frames = html.matchAll(/<iframe\b[^<>]*?\ssrc=(["'])(?![\w+]+:|\/)(.*?)\1/gi);
  return [...frames].map(([, , address]) => unescaped(address).split("/"));
}

/** @param {string} address */
function unescaped(address) {
  const path = address.replaceAll("&amp;", "&");
  try {
    return decodeURIComponent(path);
  } catch {
    return path; // a "%" that belongs to the name
  }
}

/**
 * A folder's files and subfolders, without hidden ones.
 * @param {FileSystemDirectoryEntry} folder
 */
async function readFolder(folder) {
  const reader = folder.createReader();
  /** @type {[File[], FileSystemDirectoryEntry[]]} */
  const [files, folders] = [[], []];
  /** @type {() => Promise<FileSystemEntry[]>} */
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const entry of batch.filter(({ name }) => !name.startsWith("."))) {
      if (isFolder(entry)) folders.push(entry);
      else files.push(await fileOf(/** @type {FileSystemFileEntry} */ (entry)));
    }
  }
  return { files, folders };
}

/** @type {(entry: FileSystemFileEntry) => Promise<File>} */
const fileOf = (entry) => new Promise((resolve, reject) => entry.file(resolve, reject));

/** @param {File[]} files */
async function uploadAll(files) {
  const byName = new Intl.Collator("en", { numeric: true });
  /** @type {Outcome[]} */
  const outcomes = [];
  fill(outcomeList);
  go("coach");
  await progress.during("Reading", async (onProgress) => {
    for (const file of files.toSorted((a, b) => byName.compare(a.name, b.name))) {
      outcomes.push(await upload(file));
      onProgress([outcomes.length, files.length]);
    }
  });
  const names = outcomes.flatMap(({ name }) => name ?? []);
  fill(outcomeList, h("p", h("b", summarise(outcomes))), outcomes.map(describe));
  selectImported(names, await ask("collection"));
  const { mode, subject } = readAddress();
  if (mode !== "coach" || subject) return; // the user has gone elsewhere meanwhile
  if (files.length === 1 && names.length === 1) go("review", `game/${names[0]}`);
  else go("coach");
}

/**
 * @param {File} file
 * @returns {Promise<Outcome>}
 */
async function upload(file) {
  let data = "";
  try {
    data = await fileData(file);
    return { file: file.name, ...(await ask("import_file", { file: file.name, data })) };
  } catch (error) {
    const offer = data && (await partialReviewButton(data));
    return { file: file.name, problem: /** @type {Error} */ (error).message, offer };
  }
}

/** @param {Outcome[]} outcomes */
function summarise(outcomes) {
  const games = outcomes.filter(({ name }) => name);
  const known = games.filter((game) => game.known).length;
  const others = outcomes.length - games.length;
  return [
    `${plural(games.length - known, "game")} added.`,
    known > 0 && `${known} ${known === 1 ? "was" : "were"} here already.`,
    others > 0 && `${plural(others, "file")} gave no game.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Outcome} outcome */
function describe({ file, problem, offer, position, notes = [] }) {
  if (problem) return [h("p.problem", h("b", file), `: ${problem}`), offer && h("div.row", offer)];
  const study = position && h("a", { href: address("study", position) }, "Open it in Study");
  return [
    study && h("p", h("b", file), " holds a position, and no moves. ", study),
    notes.map((text) => note(`${file}: ${text}`)),
  ];
}
