// A class as src/service/views/class_view.c describes it, and its parts as listings.
import { h, table, titled } from "./dom";
import { explainInstruction } from "./instructions";

export interface Instruction {
    pc: number;
    line: number;
    text: string;
    constant: number;
    meaning: string;
}

export interface MethodView {
    title: string;
    modifiers: string;
    maxStack: number;
    maxLocals: number;
    code: Instruction[];
    handlers: { start: number; end: number; target: number; type: string }[];
}

export interface ClassView {
    name: string;
    superclass: string | null;
    loader: string;
    source?: string;
    instanceSize: number;
    constants: { index: number; kind: string; text: string }[];
    fields: { name: string; type: string; modifiers: string; offset: number }[];
    methods: MethodView[];
}

export function bytecodeListing(method: MethodView, pc?: number): HTMLElement {
    const line = method.code.find((each) => each.pc === pc)?.line;
    return h(
        ".listing",
        method.code.map((each) => {
            const mark = each.pc === pc ? ".current" : each.line === line && line > 0 ? ".near" : "";
            const row = h(`.row${mark}`, h("span.gutter", `${each.pc}`), h("span", each.text, " ", h("span.remark", each.meaning)));
            return titled(explainInstruction(each.text), row);
        }),
    );
}

export function exceptionTable(method: MethodView, current?: number): HTMLElement | null {
    if (!method.handlers.length) return null;
    const rows = method.handlers.map((each) => [`${each.start}`, `${each.end}`, `${each.target}`, each.type]);
    const element = table(["From>", "Before>", "Go to>", "Exception table: type"], rows);
    element.querySelectorAll("tbody tr")[current ?? -1]?.classList.add("current");
    return element;
}

export function constantPool(view: ClassView, resolved: number[], current?: number): HTMLElement {
    return h(
        ".listing.pool",
        view.constants.map((each) => {
            const isResolved = resolved.includes(each.index);
            const text = h(isResolved ? "span" : "span.unresolved", h("span.remark", each.kind), " ", each.text);
            const row = h(each.index === current ? ".row.current" : ".row", h("span.gutter", `#${each.index}`), text);
            return titled(isResolved ? "Resolved: it now points at the thing itself" : "Not resolved: it is only a name, or needs no resolving", row);
        }),
    );
}
