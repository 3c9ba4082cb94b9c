// The types of dom.js.

/** The element that a tag such as "button.quiet" makes. */
type ElementOf<Tag extends string> = Tag extends `${infer Name}.${string}`
  ? ElementOf<Name>
  : Tag extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Tag]
    : HTMLElement;

export function h<Tag extends string>(
  tag: Tag,
  attributes?: Attributes | Content,
  ...children: Content[]
): ElementOf<Tag>;
export function svg(
  tag: string,
  attributes?: Attributes | Content,
  ...children: Content[]
): SVGElement;
export function fill<Parent extends Element>(element: Parent, ...children: Content[]): Parent;
export function refill(element: Element, ...children: Content[]): void;
export function times<Item>(count: number, make: (index: number) => Item): Item[];
