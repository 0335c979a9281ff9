// trace.js CEZVE: steps through examples/Stack.java, and through a program whose names and strings are markup.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { screenshot, withPage } from "./browser.js";

function trace(source, name) {
    execFileSync(process.argv[2], ["trace", "-o", name, source], { stdio: "ignore" });
    return pathToFileURL(name).href;
}

const MARKUP = "</script><img src=x>你好";
writeFileSync("Odd.java", `class Odd { public static void main(String[] 参数) { String 问候 = "${MARKUP}"; System.out.print(问候); } }`);

await withPage(trace(fileURLToPath(new URL("../../../examples/Stack.java", import.meta.url)), "stack.html"), async (page) => {
    const texts = (selector) => page.locator(selector).allTextContents();
    const press = async (...keys) => {
        for (const key of keys) await page.keyboard.press(key);
    };

    await press("ArrowRight", "ArrowRight", "ArrowRight");
    assert.deepEqual(await texts(".operand .value"), ["Stack@2", "Stack@2"]);
    assert.match((await texts(".bytecode .current"))[0], /invokespecial/);
    assert.match((await texts(".source .current"))[0], /new Stack\(\)/);
    assert.equal(await page.locator(".memory path").count(), 3);
    await press("ArrowLeft");
    assert.deepEqual(await texts(".operand .value"), ["Stack@2"]);

    await press("e");
    assert.match((await texts(".note"))[0], /A full collection \(System\.gc\(\)\)/);
    assert.deepEqual(await texts(".eden .object"), []);
    assert.equal(await page.locator(".old .object", { hasText: "Stack$Node@4" }).count(), 2);
    assert.deepEqual(await texts("code.output"), ["popped 30\n"]);
    await screenshot(page, "trace-collection");
    await press("ArrowLeft");
    assert.deepEqual(await texts(".old .object"), []);

    await press("e", "e", "e", "e");
    assert.deepEqual(await texts(".bytecode tr.current td"), ["48", "59", "62", "IllegalStateException"]);
    assert.equal(await page.locator(".frame.leaving").count(), 1);
    await screenshot(page, "trace-exception");

    await page.goto(`${page.url().split("#")[0]}#109`);
    await page.locator(".position", { hasText: /^109 of/ }).waitFor();
    await screenshot(page, "trace");
    await press("End");
    assert.match((await texts(".note"))[0], /ended with status 0/);

    await page.goto(trace("Odd.java", "odd.html"));
    await press("ArrowDown");
    await press("ArrowLeft", "ArrowLeft");
    assert.deepEqual(await texts(".frame .name"), ["0 参数", "1 问候"]);
    assert.deepEqual(await texts(".object .text, code.output"), [MARKUP, `"${MARKUP}"`]);
    assert.equal(await page.locator("img").count(), 0);
});
