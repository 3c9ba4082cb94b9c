// Converts what earlier releases stored in the browser. Each item is replaced only once the server
// has converted it, so a failure loses nothing, and the conversion is tried again next time.

import { ask } from "./api.js";
import { recall, remember } from "./memory.js";

/** The first release had no studies, only a list of the positions visited. */
export async function migrateTrail() {
  const positions = recall("trail", []);
  if (positions.length === 0) return;
  const names = await ask("migrate_trail", { positions });
  remember("study", `game/${names.at(-1)}`);
  remember("trail", null);
}

/** Earlier releases kept the last review in the browser. It stays there, as they wrote it. */
export const lastReview = () => ask("migrate_review", { review: recall("review") });
