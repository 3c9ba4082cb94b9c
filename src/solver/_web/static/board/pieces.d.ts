// The types of pieces.js.

export function badge(seat: number): HTMLElement;
export function spot(
  classes: string,
  name: string,
  label: string,
  attributes?: Attributes,
  ...children: Content[]
): HTMLButtonElement;
export function figure(
  tag: string,
  label: string,
  attributes?: Attributes,
  ...children: Content[]
): HTMLElement;
export function amount(count: number | string, icon: Content, name: string): HTMLElement;
export function clause(word: string, ...picture: Content[]): HTMLElement;
export function tick(): HTMLElement;
export function playerPanel(
  view: Server.View,
  names: string[],
  seat: number,
  unit: string,
  ...children: Content[]
): HTMLElement;
