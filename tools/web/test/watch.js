// watch.js CEZVE JAVA...: looks at each tab of the page, for a program that was compiled before it was watched.
import assert from "node:assert/strict";
import { screenshot, withPage } from "./browser.js";
import { start } from "./support/watcher.js";

const [cezve, java, ...options] = process.argv.slice(2);
const SHOP = [...options, "-Xmx96m", "support.Shop"];

const shop = start(java, "-Xbatch", "-XX:+UseSerialGC", "-Xmn12m", "-XX:SurvivorRatio=4", "-XX:MaxTenuringThreshold=4", ...SHOP);
await shop.printed(/ready/);
const watcher = start(cezve, "watch", `${shop.child.pid}`);

await withPage(await watcher.address(), async (page) => {
    const find = (selector, hasText) => page.locator(selector, { hasText }).first();
    const see = (selector, hasText) => find(selector, hasText).waitFor();

    await find("nav a", "allocation").click();
    await find(".sites tr", /^Shop\$Order.*Shop\.下单:\d+/).locator("button").click();
    await see(".journey.fate-old", /eden0x.*allocated.*survivor, age 1.*old0x.*promoted by GC/);
    await see(".by-class tr", "long[]");
    await screenshot(page, "watch-allocation");

    await find("nav a", "memory").click();
    await see(".collections tr", /Young.*Allocation Failure.*ms/);
    await see(".buffers tr", "main");
    assert.deepEqual(await page.locator(".glass b").allTextContents(), ["Eden", "Survivor 0", "Survivor 1", "Old", "Metaspace", "Code cache"]);
    await screenshot(page, "watch-memory");

    await find("nav a", "threads").click();
    await find(".list a", "工人").click();
    await see(".blocker", "It waits for a java.util.Random, which is held by <img src=x onerror=alert(1)>.");
    await see(".stack .chip", "DEADLOCKED");
    assert.equal(await page.locator("img").count(), 0);
    await screenshot(page, "watch-threads");

    await find(".frames a", "Shop.lockBoth").click();
    await see(".bytecode .current", "monitorenter");
    await see(".pool .row", "Phaser.arriveAndAwaitAdvance");
    assert.equal(await find(".pool .row", "makeConcat").locator(".unresolved").count(), 0);
    await see(".members tr", "Shop$Order[] archive");
    await screenshot(page, "watch-classes");
    await page.fill(".classes input", "UTIL.concurrent.phaser");
    await find(".list a", /Phaser$/).click();
    await see(".members a", "arriveAndAwaitAdvance");

    await find("nav a", "compiler").click();
    await find(".list a", "Shop.下单").click();
    await see(".method tr", /^Shop\$Point.*eliminated/);
    await see(".method tr", /^Shop\$Order.*allocated/);
    await see(".method tr", /Shop\.下单.*unreached/);
    await see(".calls li", /inlinedShop\.distance/);
    await screenshot(page, "watch-compiler");

    await page.goto("data:,");
    shop.child.stdin.end();
    const regional = start(cezve, "watch", "--", "-XX:+UseG1GC", "-Xmn6m", ...SHOP);
    await page.goto(await regional.address());
    await see(".region.old");
    await see(".collections tr", "G1 Evacuation Pause");
    await screenshot(page, "watch-regions");
    await page.goto("data:,");
    regional.child.stdin.end();
    assert.deepEqual(await Promise.all([watcher.status, regional.status]), [0, 7]);
});
