// The page of `cezve trace`. The address's fragment is the step, so a step can be linked to.
import "../style.css";
import "./trace.css";
import { button, type Child, fill, h, pageData, panel } from "../dom";
import { count } from "../format";
import { drawArrows } from "./arrows";
import { bytecodeView, noteView, outputView, sourceView } from "./code";
import { methodAreaView } from "./method_area";
import { MOVES, type Move } from "./navigation";
import { heapView } from "./objects";
import { History, type Moment, type Recording } from "./recording";
import { stacksView } from "./stacks";

const MARGIN = 40;
const recording = pageData<Recording>();
const steps = new History(recording);
const last = recording.steps.length - 1;
let current = 0;

const slider = Object.assign(document.createElement("input"), { type: "range", min: "0", max: `${last}`, ariaLabel: "Step" });
const position = h("span.position.remark");
const note = Object.assign(h(".note"), { ariaLive: "polite" });
const memory = h(".memory");

function codePanel(name: string, view: (moment: Moment) => [string, Child]) {
    const [subtitle, body] = [h("code"), h(".scrolling")];
    const update = (moment: Moment) => {
        const [text, content] = view(moment);
        const offset = body.scrollTop;
        fill(subtitle, text);
        fill(body, content);
        body.scrollTop = name === "Output" ? body.scrollHeight : offset;
        const mark = [...body.querySelectorAll(".current")].at(-1);
        const place = mark ? mark.getBoundingClientRect().top - body.getBoundingClientRect().top : 0;
        if (place < 0 || place > body.clientHeight - MARGIN) body.scrollTop += place - body.clientHeight / 2;
    };
    return { element: panel(name.toLowerCase(), [name, subtitle], body), update };
}

const codePanels = [codePanel("Source", sourceView), codePanel("Bytecode", bytecodeView), codePanel("Output", outputView)];

function show(index: number): void {
    const moment = steps.at((current = Math.max(0, Math.min(last, index || 0))));
    const heap = moment.get("heap");
    slider.value = `${current}`;
    fill(position, `${count(current + 1)} of ${count(last + 1)}`);
    fill(note, noteView(moment));
    codePanels.forEach(({ update }) => update(moment));
    fill(
        memory,
        h(".column", panel("stacks", "VM stacks", stacksView(moment)), panel("classes", "Method area", methodAreaView(moment))),
        panel("heap", ["Heap", heap && h("code.remark", `${heap.minor} minor and ${heap.full} full collections`)], heapView(moment)),
    );
    drawArrows(memory);
}

const make = (move: Move) => show(move.target(steps, current));
const showLinkedStep = () => show(Number(location.hash.slice(1)) - 1);

document.title = `${recording.title.join(" ")} · cezve trace`;
document.body.append(
    h("header", h("h1", h("b", "cezve trace"), recording.title), h("nav", MOVES.map((move) => button(move.label, move.title, () => make(move)))), slider, position),
    note,
    h("main", h(".code", codePanels.map(({ element }) => element)), h(".scrolling", memory)),
);
slider.oninput = () => show(slider.valueAsNumber);
addEventListener("keydown", (event) => {
    const move = MOVES.find(({ key }) => key === event.key);
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    make(move);
});
for (const type of ["keyup", "click", "change"]) addEventListener(type, () => history.replaceState(null, "", `#${current + 1}`));
addEventListener("hashchange", showLinkedStep);
addEventListener("resize", () => drawArrows(memory));
memory.addEventListener("toggle", () => drawArrows(memory), true);
showLinkedStep();
