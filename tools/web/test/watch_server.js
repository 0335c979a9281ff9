// watch_server.js CEZVE JAVA...: what `cezve watch` refuses, how well it samples, what it leaves behind, and what it
// knows of code from an earlier run.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, realpathSync } from "node:fs";
import { get } from "node:http";
import { connect } from "node:net";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { eventually, start, view } from "./support/watcher.js";

const [cezve, java, ...options] = process.argv.slice(2);
const classPath = options.slice(options.indexOf("-cp"), options.indexOf("-cp") + 2);
process.env.XDG_CACHE_HOME = `${process.cwd()}/cache`;
const SHOP = [...options, "-Xmn4m", "support.Shop"];
const shop = start(java, ...SHOP);
const hotspot = start(`${dirname(realpathSync(`${dirname(java)}/../lib/modules`))}/../bin/java`, ...classPath, "-XX:TieredStopAtLevel=1", "support.Shop");
await Promise.all([shop, hotspot].map((each) => each.printed(/ready/)));
const watcher = start(cezve, "watch", `${shop.child.pid}`);
const address = await watcher.address();
const { port, origin } = new URL(address);

async function refuses(status, message, ...words) {
    const command = start(cezve, "watch", ...words);
    await command.printed(message);
    assert.equal(await command.status, status);
}

await refuses(1, /but not a Cezve/, `${hotspot.child.pid}`);
hotspot.child.stdin.end();
await refuses(1, /there is no such process/, "999999999");
await refuses(1, /it is not a Java virtual machine/, `${process.pid}`);
await refuses(1, /Address already in use/, "--port", port, `${shop.child.pid}`);
await refuses(2, /--port needs a number/, "--port", "70000", `${shop.child.pid}`);
await refuses(2, /give a process id/, "Shop");
await refuses(2, /go after `--`/, "-Xmx1g", "Shop");
await refuses(1, /Could not find or load main class/, "--", "Nothing");

async function answers(pattern, url, host = `127.0.0.1:${port}`) {
    const [response] = await once(get(url, { headers: { host } }), "response");
    assert.match(`${response.statusCode} ${await text(response)}`, pattern);
}

for (const url of [origin, `${origin}/view/vm`, `${address}0`, `${origin}/?token=${"0".repeat(32)}`]) await answers(/^403 The token is missing or wrong/, url);
for (const host of ["shop.example", `localhost.example:${port}`, "127.0.0.1:1.example"]) await answers(/^403 The Host header must/, address, host);
await answers(/^200 <!DOCTYPE/, address, "localhost:8000");
const listeners = readFileSync("/proc/net/tcp", "utf8").matchAll(/^ *\d+: (\w+):(\w+) \S+ 0A /gm);
assert.deepEqual([...listeners].filter((match) => parseInt(match[2], 16) === Number(port)).map((match) => match[1]), ["0100007F"]);

assert.match(await view(address, "nothing"), /no such view/);
assert.match(await view(address, "follow", "-1"), /no such site/);
for (const name of ["class", "method"]) assert.match(await view(address, name, "12345"), /no longer loaded/);

const all = await eventually(() => view(address, "allocations").then((answer) => answer.samples > 2500 && answer));
const bytesOf = (name) => all.classes.find((each) => each.origin.class === name).bytes;
const ratio = bytesOf("long[]") / bytesOf("short[]");
assert.ok(ratio > 2 && ratio < 4.5, `long[] and short[] are as ${ratio} to 1`);

const findFullCode = (server) => eventually(async () => (await view(server, "code", "shop.下单")).code.find((code) => code.level === "full"));
assert.equal((await findFullCode(address)).restored, false);

// Asks the VM itself, since any watcher would make it record again.
watcher.child.kill("SIGKILL");
const askVM = async (name) => JSON.parse((await text(connect(`/tmp/.java_pid${shop.child.pid}`).end(`1\0watch\0${name}\0\0\0`))).slice(2));
await eventually(async () => (await askVM("allocations")).samples === 0);
const { totals } = await askVM("memory");
const later = await eventually(() => askVM("memory").then((answer) => answer.totals.young.count > totals.young.count && answer));
assert.deepEqual([later.pauses, (await askVM("allocations")).samples], [[], 0]);

shop.child.stdin.end();
assert.equal(await shop.status, 7);

const second = start(cezve, "watch", "--", ...SHOP);
const secondAddress = await second.address();
const { versions, decisions } = await view(secondAddress, "method", (await findFullCode(secondAddress)).place.method);
assert.ok(versions.some((code) => code.level === "full" && code.restored));
assert.equal(decisions.find((each) => each.class === "support.Shop$Point").verdict, "eliminated");
second.child.kill();
assert.equal(await second.status, 143);
