// Exports all games, sets and puzzles as one file, and imports such a file.

import { go } from "../address.js";
import { ask, change } from "../api.js";
import { attempt, button, problemLine } from "../controls.js";
import { fill, h } from "../dom.js";
import { base64, download, fileInput } from "../files.js";
import { BUILD } from "../site/engine.js";
import { listed, plural } from "../words.js";

const MAX_BACKUP_BYTES = 72_000_000; // more than the library's largest backup
const ABOUT =
  "A backup is one file with all your games, sets and puzzles, to keep or to take to another " +
  "device. Importing one replaces nothing.";
const ABOUT_BROWSER = "Your games are only in this browser, and clearing its data deletes them. ";

let lastOutcome = ""; // of an import, to show once the first page has been drawn again

export function backupPanel() {
  const problem = problemLine();
  const status = h("span", { role: "status", tabindex: -1 }, lastOutcome);
  if (lastOutcome) requestAnimationFrame(() => status.focus());
  lastOutcome = "";
  const input = fileInput(([file]) =>
    attempt(async () => {
      fill(status, "Importing…");
      lastOutcome = await importBackup(file).finally(() => fill(status));
      if (status.isConnected) go("play");
    }, problem),
  );
  Object.assign(input, { hidden: true, ariaLabel: "A backup" });
  return h(
    "section.panel.backup",
    h("h2", "Backup"),
    h("p.faint", BUILD && ABOUT_BROWSER, ABOUT),
    h(
      "div.row",
      button("Export everything", () => attempt(exportBackup, problem)),
      button("Import a backup…", () => input.click()),
      input,
      status,
    ),
    problem,
  );
}

async function exportBackup() {
  const bytes = Uint8Array.from(atob(await ask("export_backup")), (byte) => byte.charCodeAt(0));
  const day = new Date().toLocaleDateString("sv"); // Swedish has the year first
  download(`solver-${day}.zip`, bytes, "application/zip");
}

/** @param {File} file */
async function importBackup(file) {
  if (file.size > MAX_BACKUP_BYTES) throw new Error(`${file.name} is too large to be a backup.`);
  const counts = await change("import_backup", { data: await base64(file) });
  const added = Object.entries({ game: counts.games, set: counts.sets, puzzle: counts.puzzles })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => plural(count, noun));
  if (added.length === 0) return "Everything in that backup was here already.";
  const known = counts.known_games;
  const skipped = `${plural(known, "game")} ${known === 1 ? "was" : "were"} here already.`;
  return `Added ${listed(added)}. ${known > 0 ? skipped : ""}`.trim();
}
