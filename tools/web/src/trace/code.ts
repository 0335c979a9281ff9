// The left of the page: source, bytecode, output; and the sentence for the step.
import { bytecodeListing, exceptionTable } from "../class_view";
import { type Child, h } from "../dom";
import { explainInstruction } from "../instructions";
import type { Moment } from "./recording";

const LINES_AROUND = 200;

function place(moment: Moment) {
    const frame = moment.focus;
    const owner = moment.get("class", frame?.class ?? 1);
    const method = owner?.methods[frame?.method ?? -1];
    return { owner, method, instruction: method?.code.find((each) => each.pc === frame?.pc) };
}

export function sourceView(moment: Moment): [string, Child] {
    const { owner, instruction } = place(moment);
    const name = owner?.source ?? "";
    const lines = moment.history.recording.sources[name];
    if (!Array.isArray(lines)) return [name, h("span.remark", "The source was not found. Name its folder with --source-path.")];
    const current = instruction?.line ?? 0;
    const first = Math.max(0, current - LINES_AROUND);
    const rows = lines.slice(first, current + LINES_AROUND).map((text, index) => {
        const number = first + index + 1;
        return h(number === current ? ".row.current" : ".row", h("span.gutter", `${number}`), h("span", text));
    });
    return [name, h(".listing", rows)];
}

export function bytecodeView(moment: Moment): [string, Child] {
    const { method, instruction } = place(moment);
    return method ? [method.title, [bytecodeListing(method, instruction?.pc), exceptionTable(method, moment.step.handler)]] : ["", null];
}

export function outputView(moment: Moment): [string, Child] {
    const steps = moment.history.recording.steps.slice(0, moment.index + 1);
    return ["", h("code.output", steps.map((step) => step.output?.join("\n") ?? "").join(""))];
}

export function noteView(moment: Moment): Child {
    const { kind, note } = moment.step;
    const { instruction } = place(moment);
    const label = h(`span.kind.${kind}`, kind === "instruction" ? "next" : kind);
    if (kind === "end") return [label, `The program has ended with status ${moment.history.recording.status}.`];
    if (kind !== "instruction" || !instruction) return [label, note];
    return [label, h("code", h("b", instruction.text), " ", instruction.meaning), h("span", explainInstruction(instruction.text))];
}
