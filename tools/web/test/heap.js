// heap.js CEZVE JAVA...: looks at the page for a leak through a thread-local.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { screenshot, withPage } from "./browser.js";

const [cezve, java, ...options] = process.argv.slice(2);
execFileSync(java, [...options, "support.Leaks", "thread-local", cezve, "heap", "-o", "heap.html", "PID"]);

await withPage(pathToFileURL("heap.html").href, async (page) => {
    assert.match(await page.textContent(".verdict.leak p"), /java\.util\.ArrayList/);
    assert.match(await page.textContent(".path .root"), /工人/);
    assert.deepEqual(await page.locator(".path .way").allTextContents(), [".threadLocals", ".table", "an element", ".value"]);
    assert.ok(await page.locator(".holder", { hasText: "Leaks$Session" }).isVisible());
    assert.ok(await page.$eval("canvas", (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)));
    await screenshot(page, "heap");
    await page.fill(".totals input", "leaks$sess");
    assert.deepEqual((await page.locator(".totals td").allTextContents()).slice(0, 2), ["support.Leaks$Session", "20,001"]);
});
