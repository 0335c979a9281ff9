// A slot or a field. One that holds a reference is the start of an arrow.
import { h, titled } from "../dom";
import type { Value } from "./recording";

export const slotCount = (value: Value): number => (value.type === "long" || value.type === "double" ? 2 : 1);

/** `before` is what the same place held a step earlier, or null if there was no such step for it. */
export function valueView(value: Value, before: Value | undefined | null): HTMLElement {
    const isNew = before !== null && before?.text !== value.text;
    const element = h(`code.value${isNew ? ".changed" : ""}`, h("span", value.text || "–"), value.object !== undefined && h("i.pointer"));
    if (value.object) element.dataset.target = `${value.object}`;
    return titled(value.text ? `${value.type} ${value.text}` : "Holds nothing yet", element);
}

export function fieldsView(fields: Value[], before: Value[] | undefined): HTMLElement {
    return h(".fields", fields.map((field, index) => [h("code.name", field.name), valueView(field, before ? before[index] : null)]));
}
