// Runs support.Shop, and `cezve watch`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

const children = [];
process.on("exit", () => children.forEach((child) => child.kill()));

/** The process is ended with the test. `printed(pattern)` resolves to the first match in its output or errors. */
export function start(program, ...words) {
    const child = spawn(program, words);
    children.push(child);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
    const status = once(child, "close").then(([code]) => code);
    const printed = (pattern) => eventually(() => output.match(pattern)?.[0], () => `${pattern} in: ${output}`);
    return { child, status, printed, address: () => printed(/http:\S+(?=\n)/) };
}

/** Resolves to the first true value of `probe`. */
export async function eventually(probe, wanted = () => probe) {
    for (const deadline = Date.now() + 45_000; Date.now() < deadline; await sleep(100)) {
        const value = await probe();
        if (value) return value;
    }
    throw new Error(`never found ${wanted()}`);
}

export async function view(address, name, of = "") {
    const response = await fetch(`${address.replace("/?", `/view/${name}?`)}&of=${encodeURIComponent(of)}`);
    return response.ok ? response.json() : response.text();
}
