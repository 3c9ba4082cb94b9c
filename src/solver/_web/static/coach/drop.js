// Takes files of games, dropped anywhere on the page or chosen, and has the server keep them.

import { address, go, readAddress } from "../address.js";
import { ask } from "../api.js";
import { attempt, button, note } from "../controls.js";
import { fill, h } from "../dom.js";
import { fileData, holdsGame, isWebPage } from "../files.js";
import { plural } from "../words.js";
import { preferPlayerOf } from "./choice.js";
import { Meter } from "./effort.js";

const MOST_FILES = 1000;
const PAGE_RESOURCE = /\.(js|css|download)$/i;

const meter = new Meter();
const outcomes = h("div.stack.tight", { role: "status" });
let queue = Promise.resolve();
let acceptedOffer = null;

/** What became of the last files. It outlives the screen that shows it, as the reading does. */
export const arrivals = h("div.stack.tight.arrivals", meter.element, outcomes);

export function acceptDrops() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const glow = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    glow(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || glow(false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    glow(false);
    // The browser takes the items away once this handler returns.
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const entries = items.map((item) => item.webkitGetAsEntry());
    const files = items
      .map((item) => item.getAsFile())
      .filter((_, at) => !entries[at]?.isDirectory);
    const folders = entries.filter((entry) => entry?.isDirectory);
    attempt(() => receive(files, folders));
  });
}

/** One game opens as its review. Anything else is reported on the coach's first screen. */
export async function receive(givenFiles, folders = []) {
  const files = await gameFiles(givenFiles, folders, true);
  if (files.length === 0) throw new Error("There is no file in that folder.");
  if (files.length > MOST_FILES) throw new Error(`Give at most ${MOST_FILES} files at a time.`);
  queue = queue.then(() => attempt(() => keepAll(files)));
  return queue;
}

/** A button that reviews the moves above a record's faulty line, or null if there are none. */
export async function offerEarlierMoves(data, review) {
  const moves = await ask("moves_before_error", { data }).catch(() => 0);
  const label = `Review the ${plural(moves, "move")} before that line`;
  return moves > 0 ? button(label, () => review({ data, until_error: true })) : null;
}

/** What to review, if such a button was just pressed on the coach's screen. */
export function takeAcceptedOffer() {
  const source = acceptedOffer;
  acceptedOffer = null;
  return source;
}

/**
 * The files to send. A page saved as "complete" is an outer NAME.html and a folder NAME_files,
 * and gives one file: the frame that holds its game, under the outer page's name. Any other folder
 * gives its files if it was `dropped` itself, and nothing if it is a subfolder.
 */
async function gameFiles(files, folders, dropped) {
  const found = new Set(files);
  const { games, others } = await sortPages(files);
  const replace = (page, frame) => {
    found.delete(page.file);
    found.add(new File([frame], page.file.name));
  };
  for (const folder of folders) {
    const isOwner = ({ file, frames }) =>
      folder.name === file.name.replace(/\.\w+$/, "_files") ||
      frames.some((path) => path.at(-2) === folder.name);
    const owner = [...others, ...games].find(isOwner);
    if (!owner && !dropped && !folder.name.endsWith("_files")) continue;
    const inside = await contents(folder);
    const hasResources = inside.files.some((file) => PAGE_RESOURCE.test(file.name));
    const frames = (await sortPages(inside.files)).games.map(({ file }) => file);
    if (owner) {
      const frame = frames.find((file) => showsFrame(owner, file)) ?? frames[0];
      if (frame && others.includes(owner)) replace(owner, frame);
    } else if (folder.name.endsWith("_files") && frames.length > 0 && (hasResources || !dropped)) {
      // The folder came without its outer page.
      for (const frame of frames) found.add(new File([frame], `${folder.name}.html`));
    } else if (dropped) {
      for (const file of await gameFiles(inside.files, inside.folders, false)) found.add(file);
    }
  }
  // An outer page and its frame may also come side by side, without the folder.
  for (const { file: frame } of games) {
    const owner = others.find((page) => found.has(page.file) && showsFrame(page, frame));
    if (owner && found.delete(frame)) replace(owner, frame);
  }
  return [...found];
}

const showsFrame = (page, file) => page.frames.some((path) => path.at(-1) === file.name);

/** The web pages among the files: those that hold a game, and the others. */
async function sortPages(files) {
  const [games, others] = [[], []];
  for (const file of files.filter(isWebPage)) {
    const html = await file.text().catch(() => "");
    (holdsGame(html) ? games : others).push({ file, frames: framePaths(html) });
  }
  return { games, others };
}

/** The relative addresses of a page's frames, each split at its slashes. */
function framePaths(html) {
  // The content security policy forbids DOMParser.
  const frames = html.matchAll(/<iframe\b[^<>]*?\ssrc=(["'])(?![\w+]+:|\/)(.*?)\1/gi);
  return [...frames].map(([, , address]) => unescaped(address).split("/"));
}

function unescaped(address) {
  const path = address.replaceAll("&amp;", "&");
  try {
    return decodeURIComponent(path);
  } catch {
    return path; // a "%" that belongs to the name
  }
}

/** A folder's files and subfolders, without hidden ones. */
async function contents(folder) {
  const [reader, files, folders] = [folder.createReader(), [], []];
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const entry of batch.filter(({ name }) => !name.startsWith("."))) {
      if (entry.isDirectory) folders.push(entry);
      else files.push(await new Promise((resolve, reject) => entry.file(resolve, reject)));
    }
  }
  return { files, folders };
}

async function keepAll(files) {
  const byName = new Intl.Collator("en", { numeric: true });
  const kept = [];
  fill(outcomes);
  go("coach");
  await meter.during("Reading", async (tell) => {
    for (const file of files.toSorted((a, b) => byName.compare(a.name, b.name))) {
      kept.push({ file: file.name, ...(await keep(file)) });
      tell([kept.length, files.length]);
    }
  });
  const games = kept.filter((one) => one.name);
  fill(outcomes, h("p", h("b", tally(kept, games))), kept.map(outcome));
  preferPlayerOf(games, await ask("shelf"));
  const { mode, subject } = readAddress();
  if (mode !== "coach" || subject) return;
  if (files.length === 1 && games.length === 1) go("review", `game/${games[0].name}`);
  else go("coach");
}

async function keep(file) {
  let data = null;
  try {
    data = await fileData(file);
    return await ask("keep", { file: file.name, data });
  } catch (error) {
    const review = (source) => {
      acceptedOffer = source;
      go("review");
    };
    return { problem: error.message, offer: data && (await offerEarlierMoves(data, review)) };
  }
}

function tally(kept, games) {
  const known = games.filter((one) => one.known).length;
  const others = kept.length - games.length;
  return [
    `${plural(games.length - known, "game")} added.`,
    known > 0 && `${known} ${known === 1 ? "was" : "were"} here already.`,
    others > 0 && `${plural(others, "file")} gave no game.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function outcome({ file, problem, offer, position, notes }) {
  if (problem) return [h("p.problem", h("b", file), `: ${problem}`), offer && h("div.row", offer)];
  const study = position && h("a", { href: address("study", position) }, "Open it in Study");
  return [
    study && h("p", h("b", file), " holds a position, and no moves. ", study),
    notes.map((text) => note(`${file}: ${text}`)),
  ];
}
