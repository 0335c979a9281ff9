// The page of `cezve watch`. The address says which tab is shown, so links and the back button work.
import "../style.css";
import "./watch.css";
import { button, fill, h } from "../dom";
import { allocationTab } from "./allocation";
import { classesTab } from "./classes";
import { compilerTab } from "./compiler";
import { memoryTab, readMemory } from "./memory";
import { link, refreshNow, type Tab } from "./parts";
import { threadsTab } from "./threads";
import { ask, Refusal } from "./views";

const PERIOD_MILLISECONDS = 1000;
const tabs: Record<string, Tab> = { memory: memoryTab, allocation: allocationTab, threads: threadsTab, compiler: compilerTab, classes: classesTab };

const title = h("h1", h("b", "cezve watch"));
const navigation = h("nav", Object.keys(tabs).map((name) => link([name], name)));
const status = h("span.status");
const banner = h("p.banner");
const content = h("main");
const freezer = button("Freeze", "Hold the page still. The program runs on.", () => {
    isFrozen = !isFrozen;
    freezer.textContent = isFrozen ? "Resume" : "Freeze";
    refreshNow();
});
document.body.append(h("header", title, navigation, status, freezer), banner, content);

let isFrozen = false;
let isPressed = false;
let hasEnded = false;
let refreshedRoute: string | undefined;

function currentRoute(): [Tab, number[]] {
    const [word = "", ...rest] = location.hash.slice(1).split("/");
    const name = Object.hasOwn(tabs, word) ? word : "memory";
    const tab = tabs[name] ?? memoryTab;
    for (const each of navigation.children) each.ariaCurrent = each.textContent === name ? "page" : null;
    if (content.firstChild !== tab.element) fill(content, tab.element);
    return [tab, rest.map(Number)];
}

async function refresh(): Promise<void> {
    const [tab, route] = currentRoute();
    if (hasEnded) return;
    const isNewRoute = refreshedRoute !== location.hash;
    refreshedRoute = location.hash;
    try {
        const memory = await readMemory();
        fill(status, `${isFrozen ? "frozen at" : "running for"} ${Math.round(memory.time / 1e9)} s`);
        await tab.refresh(route, isNewRoute);
        if (isNewRoute) fill(banner);
    } catch (error) {
        if (error instanceof Refusal) return fill(banner, error.message);
        if (await ask("vm").then(Boolean, () => false)) throw error;
        hasEnded = true;
        fill(status, "ended");
        fill(banner, "The program has ended, or `cezve watch` has. This is the last that was seen.");
    }
}

// One at a time, so that answers come in order; and what is asked for meanwhile is done once.
let queue = Promise.resolve();
let isQueued = false;

function enqueue(): void {
    if (isQueued) return;
    isQueued = true;
    queue = queue.then(() => ((isQueued = false), refresh())).catch(console.error);
}

// A redrawing between press and release would lose the click, and any would lose a selection.
addEventListener("pointerdown", () => (isPressed = true));
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (isPressed = false));
setInterval(() => isFrozen || isPressed || document.hidden || getSelection()?.toString() || enqueue(), PERIOD_MILLISECONDS);
for (const name of ["hashchange", "refresh"]) addEventListener(name, enqueue);
enqueue();

void ask("vm").then((vm) => {
    title.append(vm.program, h("span.remark", ` process ${vm.pid} · ${vm.collector} collector`));
    document.title = `${vm.program} · cezve watch`;
});
