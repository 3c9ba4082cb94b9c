// The types of graph.js.

export function isLucky(turn: Server.TurnView): boolean;
export function mistakeMark(): HTMLElement;
export function doubtMark(): HTMLElement;
export function luckMark(luck: number): HTMLElement;
export function graph(
  review: Server.ReviewView,
  names: string[],
  onStep: (step: number) => unknown,
): [element: HTMLElement, moveCursor: (step: number) => void];
