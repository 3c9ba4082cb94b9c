// The types of memory.js. What is stored is any JSON, so the caller says what it expects.

export function recall(key: string, otherwise?: unknown): any;
export function remember(key: string, value: unknown): void;
