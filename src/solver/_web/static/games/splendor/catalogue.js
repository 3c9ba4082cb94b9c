// Every card and noble in the box, fetched when first needed.

import { ask } from "../../api.js";

let box;

export async function catalogue() {
  return (box ??= await ask("catalogue", { game: "splendor" }));
}
