// What the tabs share.
import { type Child, fill, h, titled } from "../dom";
import { count, shortName } from "../format";
import type { Place } from "./views";

export interface Tab {
    element: HTMLElement;
    /** Called each second while the tab is shown. `route` is what follows its name in the address. */
    refresh(route: number[], isNewRoute: boolean): Promise<void>;
}

/** Fills the element, unless it would look the same. Whatever has the keyboard's focus keeps it. */
export function update(element: HTMLElement, ...children: Child[]): void {
    const fresh = h("", children);
    if (fresh.innerHTML === element.innerHTML) return;
    const controls = () => [...element.querySelectorAll<HTMLElement>("a, button")];
    const focused = controls().indexOf(document.activeElement as HTMLElement);
    fill(element, [...fresh.childNodes]);
    controls()[focused]?.focus({ preventScroll: true });
}

export function link(route: (string | number)[], ...children: Child[]): HTMLElement {
    const element = h("a", children);
    element.setAttribute("href", `#${route.join("/")}`);
    return element;
}

export const methodName = (place: Place): string => `${shortName(place.class).replace(/\/0x.*/, "")}.${place.name}`;

/** Leads to the instruction, in the class browser. */
export function placeLink(place: Place): HTMLElement {
    const where = place.pc === undefined ? "" : (place.line ?? 0) > 0 ? `:${place.line}` : ` pc ${place.pc}`;
    const element = link(["classes", place.method, place.pc ?? -1], h("code", methodName(place), h("span.remark", where)));
    element.classList.toggle("own", place.own);
    return titled(`${place.title}, of ${place.class}`, element);
}

export function searchBox(placeholder: string): HTMLInputElement {
    const input = Object.assign(h("input") as HTMLInputElement, { type: "search", placeholder, ariaLabel: placeholder, maxLength: 200 });
    input.addEventListener("input", refreshNow);
    return input;
}

export function refreshNow(): void {
    dispatchEvent(new Event("refresh"));
}

export const note = (...children: Child[]): HTMLElement => h("p.note", children);

/** `tone` is one of the colours of style.css. */
export const chip = (tone: string, text: string): HTMLElement => h(`span.chip.${tone}`, text);

export const figure = (value: string, label: string): HTMLElement => h(".figure", h("b", value), h("span.remark", label));

export const truncation = (shown: number, all: number): Child => shown < all && note(`The first ${count(shown)} of ${count(all)}. Search to see others.`);

export function markRow(table: HTMLElement, index: number): HTMLElement {
    table.querySelectorAll("tbody tr")[index]?.classList.add("current");
    return table;
}

export function duration(nanoseconds: number): string {
    if (nanoseconds >= 1e9) return `${(nanoseconds / 1e9).toFixed(1)} s`;
    return `${(nanoseconds / 1e6).toFixed(nanoseconds < 1e7 ? 2 : 0)} ms`;
}

/** Since the VM started. */
export const moment = (nanoseconds: number): string => `${(nanoseconds / 1e9).toFixed(3)} s`;
