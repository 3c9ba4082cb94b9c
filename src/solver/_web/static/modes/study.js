// Study: finds the study that the address names. That is "game/NAME/PLACE", or a position.

import { go } from "../address.js";
import { ask, change, Refusal } from "../api.js";
import { attempt, warn } from "../controls.js";
import { GAMES } from "../games/games.js";
import { recall, remember } from "../memory.js";
import { StudyEditor } from "../study/editor.js";

export async function study({ root, subject, setup, left }) {
  await attempt(saveTrail);
  const last = recall("study", "");
  const asked = subject && (await find(subject, left));
  const former = !asked.state && last && (await find(last, left));
  const state = asked.state ?? former.state ?? (await find((await ask("deal")).text, left)).state;
  const editor = new StudyEditor(root, setup, left);
  editor.open(state, asked.state && !state.name ? parse(last).name : null);
  if (asked.refusal) {
    warn(`That link does not open. ${asked.refusal}`);
    if (!parse(subject).name) editor.box.refuse(subject, asked.refusal);
  } else if (subject === last && GAMES[state.view.game].hasDraft?.()) {
    await editor.build();
  }
}

/** Makes a game into a study, and opens it at a position if it comes up. */
export async function openInStudy(record, position = null) {
  const { name, nodes, at, view } = await change("study_import", { record });
  const place = nodes.findIndex((node) => node.position === position);
  go("study", name ? `game/${name}/${place < 0 ? at : place}` : view.text);
}

function parse(subject) {
  const [, name, at] = subject.match(/^game\/([^/]*)(?:\/(\d{1,9})?)?$/) ?? [];
  return name === undefined ? { start: subject } : { name, at: at ? Number(at) : null };
}

async function find(subject, signal) {
  try {
    return { state: await ask("study", parse(subject), { signal }) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

/** The first release kept its one line of positions in the browser. */
async function saveTrail() {
  const positions = recall("trail", []);
  if (positions.length === 0) return;
  const names = await ask("study_trail", { positions });
  remember("study", `game/${names.at(-1)}`);
  remember("trail", null);
}
