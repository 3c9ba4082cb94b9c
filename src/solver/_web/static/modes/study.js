// Study: opens the study that the address names. That is "game/NAME/NODE", or a position.
// "table/POSITION" begins by entering a real table, with that position's game, seats and set.
// "set/PACKED/POSITION" is a position that brings its custom set.

import { go } from "../address.js";
import { ask, change, Refusal } from "../api.js";
import { attempt, warn } from "../controls.js";
import { gameModule } from "../games/games.js";
import { recall } from "../memory.js";
import { migrateTrail } from "../migration.js";
import { StudyEditor } from "../study/editor.js";

/**
 * If the address names nothing that opens, shows the last study, or else a new deal.
 * @param {ModeContext} context
 */
export async function study({ root, subject: given, setup, signal }) {
  const subject = given.replace(/^table\//, "");
  await attempt(migrateTrail);
  /** @type {string} */
  const lastSubject = recall("study", "");
  const asked = await tryToOpen(subject, signal);
  const state =
    asked.state ??
    (await tryToOpen(lastSubject, signal)).state ??
    (await ask("study", { start: (await ask("deal")).text }, { signal }));
  const replacedName = asked.state && !state.name ? requestFor(lastSubject).name : null;
  const editor = new StudyEditor({ root, subject, setup, signal }, state, replacedName);
  if (asked.refusal) {
    warn(`That link does not open. ${asked.refusal}`);
    if (!requestFor(subject).name) editor.positionBox.showRefused(subject, asked.refusal);
  } else if (subject !== given) {
    await editor.enterTable(state.view, []);
  } else if (subject === lastSubject && gameModule(state.view.game).hasDraft?.()) {
    await editor.openBuilder();
  }
}

/**
 * Makes a game into a study, and opens it at a position if the game reaches it.
 * @param {string} record
 * @param {string} [position]
 */
export async function openInStudy(record, position) {
  const { name, nodes, at, view } = await change("study_import", { record });
  const index = position ? nodes.findIndex((node) => node.position === position) : -1;
  go("study", name ? `game/${name}/${index < 0 ? at : index}` : view.text);
}

/**
 * @param {string} subject
 * @returns {Server.StudyRequest}
 */
function requestFor(subject) {
  const [, name, at] = subject.match(/^game\/([^/]*)(?:\/(\d{1,9})?)?$/) ?? [];
  return name === undefined ? { start: subject } : { name, at: at ? Number(at) : null };
}

/**
 * @param {string} subject
 * @param {AbortSignal} signal
 * @returns {Promise<{ state?: Server.StudyState, refusal?: string }>}
 */
async function tryToOpen(subject, signal) {
  if (!subject) return {};
  try {
    const [, packed, rest = subject] = subject.match(/^set\/([^/]*)\/?(.*)/s) ?? [];
    if (packed !== undefined) await ask("keep_packed_set", { packed }, { signal });
    return { state: await ask("study", requestFor(rest), { signal }) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}
