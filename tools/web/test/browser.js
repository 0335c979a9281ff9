// Opens pages in headless Chromium. Any error in a page, or any request that leaves the machine, fails the test.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];

/** Runs `check` on the page at `url`. */
export async function withPage(url, check) {
    const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    // Chromium hangs under the sanitizer that is preloaded for the VM.
    const browser = await chromium.launch({ executablePath, args: QUIET, env: { ...process.env, LD_PRELOAD: "" } });
    try {
        const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
        const faults = [];
        page.on("pageerror", (error) => faults.push(error.message));
        page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
        page.on("request", (request) => /^(file:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()));
        await page.goto(url);
        await check(page);
        assert.deepEqual(faults, []);
    } finally {
        await browser.close();
    }
}

/** If SCREENSHOTS names a folder, leaves the page there in both themes. */
export async function screenshot(page, name) {
    for (const colorScheme of process.env.SCREENSHOTS ? ["dark", "light"] : []) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${colorScheme}.png`, fullPage: true });
    }
}
