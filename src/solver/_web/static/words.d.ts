// The types of words.js.

export function capital(text: string): string;
export function percent(share: number, digits?: number): string;
export function plural(count: number, noun: string): string;
export function listed(items: Iterable<string>): string;
export function seatNames(view: Server.View): string[];
export function outcome(winners: number[], names: string[]): string;
