// Takes files of games, dropped anywhere on the page or chosen, and has the server keep them.

import { address, go, readAddress } from "../address.js";
import { ask } from "../api.js";
import { attempt, note } from "../controls.js";
import { fill, h } from "../dom.js";
import { fileData } from "../files.js";
import { plural } from "../words.js";
import { preferPlayerOf } from "./choice.js";
import { Meter } from "./effort.js";

const MOST_FILES = 1000;

const meter = new Meter();
const outcomes = h("div.stack.tight", { role: "status" });
let queue = Promise.resolve();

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
    const found = items.map((item) => filesOf(item.webkitGetAsEntry(), item.getAsFile()));
    attempt(async () => receive((await Promise.all(found)).flat()));
  });
}

/** One game opens as its review. Anything else is reported on the coach's first screen. */
export function receive(files) {
  if (files.length === 0) throw new Error("There is no file in that folder.");
  if (files.length > MOST_FILES) throw new Error(`Give at most ${MOST_FILES} files at a time.`);
  queue = queue.then(() => attempt(() => keepAll(files)));
  return queue;
}

/** A folder gives its files, without its subfolders. */
async function filesOf(entry, file) {
  if (!entry?.isDirectory) return [file];
  const [reader, files] = [entry.createReader(), []];
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const one of batch.filter(({ isFile, name }) => isFile && !name.startsWith("."))) {
      files.push(await new Promise((resolve, reject) => one.file(resolve, reject)));
    }
  }
  return files;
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
  try {
    return await ask("keep", { file: file.name, data: await fileData(file) });
  } catch (error) {
    return { problem: error.message };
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

function outcome({ file, problem, position, notes }) {
  if (problem) return h("p.problem", h("b", file), `: ${problem}`);
  const study = position && h("a", { href: address("study", position) }, "Open it in Study");
  return [
    study && h("p", h("b", file), " holds a position, and no moves. ", study),
    notes.map((text) => note(`${file}: ${text}`)),
  ];
}
