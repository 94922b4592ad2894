import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Triple } from "../../viewer/src/protocol.ts";
import { enter, press } from "../../viewer/tools/browser.ts";
import { welter } from "../../viewer/tools/program.ts";
import { countOf, folder, hueAt, page, pixels, shownFrame, textOf, toggle, view } from "./harness.mts";

const kept = (name: string) => join(import.meta.dirname, "../runtime/version_1", name);

/** For each pixel, whether anything is drawn on it. */
async function cover(): Promise<boolean[]> {
    const { colors } = await pixels();
    return colors.map((color) => color.some((part, c) => part !== colors[0][c]));
}

/** The pixels that both cover, over those that either does. */
function overlap(a: boolean[], b: boolean[]): number {
    return a.filter((is, i) => is && b[i]).length / a.filter((is, i) => is || b[i]).length;
}

function differing(a: Triple[], b: Triple[]): number {
    return a.filter((color, i) => color.some((part, c) => Math.abs(part - b[i][c]) > 8)).length;
}

for (const [name, flags] of [
    ["mesh", ["--error", "5mm"]],
    ["ellipsoids", ["--error", "15mm", "--ellipsoids", "--frames", "0-2"]],
] as const) {
    test(`as ${name}, a liquid moves by tenths of a frame, and looks like its source`, async () => {
        if (name === "mesh") welter(folder, "convert", kept("changing.wlt"), "liquid.abc");
        welter(folder, "bake", "liquid.abc", "-o", `${name}.wlt`, "--channel", "mask", ...flags);
        await view(`${name}.wlt`, "liquid.abc");
        await press(page, "g");
        let before = (await pixels()).colors;
        // In the middle one stored frame gives way to the next.
        for (const tenth of [1, 2, 4, 5, 6, 9, 10]) {
            await enter(page, "#frame", tenth / 10);
            const { colors } = await pixels();
            assert.ok(differing(before, colors) > 50, `at ${tenth} tenths`);
            before = colors;
        }
        assert.ok((await countOf("red")) > 1000);
        const baked = await cover();
        await toggle("In-betweens");
        await enter(page, "#frame", 1.4);
        assert.equal(differing(before, (await pixels()).colors), 0);
        await toggle("In-betweens");
        await enter(page, "#frame", 1);

        await press(page, "e");
        const [, rms] = /([\d.]+) mm RMS/.exec(await textOf("b.error")) ?? [];
        assert.ok(Number(rms) > 0.2 && Number(rms) < 10, rms);
        assert.ok(overlap(baked, await cover()) > 0.9);
        assert.equal(await countOf("red"), 0);
        await press(page, "e", "w");
        assert.ok(differing(before, (await pixels()).colors) > 500);
        assert.ok(overlap(baked, await cover()) > 0.8);
        await press(page, "w");
    });
}

test("the channel drives the glow, motion blurs, and slow motion plays between frames", async () => {
    await view("mesh.wlt");
    await press(page, "g", "ArrowRight");
    const sharp = await cover();
    const redness = async () => (await pixels()).colors.reduce((sum, [red]) => sum + red, 0);
    const glowing = await redness();
    await page.getByLabel("Glow").fill("0");
    assert.ok((await redness()) < glowing - 5000);
    await page.getByLabel("Glow").fill("1");
    await page.getByLabel("Glow").blur();
    await press(page, "m");
    assert.ok((await cover()).filter((is, i) => is && !sharp[i]).length > 100);
    await press(page, "m", "-", "-", "-");
    assert.equal(await page.inputValue("#speed"), "0.1");
    await page.keyboard.press("Space");
    await page.waitForFunction(() => !Number.isInteger(window.welter.frame()), undefined, { polling: 20 });
    await press(page, "k");
    assert.ok(!Number.isInteger(await shownFrame()));
    assert.match(await textOf("b.bytes"), /^[\d.]+ k?B$/);
    assert.match(await textOf("b.milliseconds"), /^[\d.]+ ms$/);
});

test("every other kind is drawn in wasm where the native player puts it", async () => {
    for (const kind of ["deforming", "rigid", "pieces", "skinned", "points"]) {
        welter(folder, "convert", kept(`${kind}.wlt`), `${kind}.abc`);
        // Under another name it is no source, and is drawn by itself.
        writeFileSync(
            join(folder, "other.toml"),
            `[shot]\nframes = [0, 4]\nfps = 30\n[layers.native]\nkind = "import"\nfile = "${kind}.abc"\n`,
        );
        welter(folder, "run", "other.toml");
        await view("other.toml", kept(`${kind}.wlt`));
        // One at a time, since framing goes by what has been drawn.
        await press(page, "ArrowRight");
        await press(page, "a");
        const both = await cover();
        await toggle("native");
        assert.ok(both.filter(Boolean).length > 30, kind);
        const share = overlap(both, await cover());
        assert.ok(share > 0.9, `${kind}: ${share}`);
    }
});

test("points are drawn under the error map, and said not to be measured", async () => {
    welter(folder, "bake", "points.abc", "-o", "points.wlt");
    await view("points.wlt", "points.abc");
    await press(page, "g");
    const before = await cover();
    await press(page, "e");
    assert.equal(await textOf("b.error"), "not measured");
    assert.equal(overlap(before, await cover()), 1);
});

function triangle(name: string, x = 0): string {
    return `o ${name}\nv ${x} 0 0\nv ${x + 1} 0 0\nv ${x} 1 0\nf -3 -2 -1\n`;
}

test("each cache's source has its whole paths and kinds, and most of them", async () => {
    const sources = () =>
        page.locator("#settings label", { hasText: /source$/ }).evaluateAll((rows) =>
            rows.map((row: Element) => {
                while (row.tagName !== "H3") row = row.previousElementSibling!;
                return row.textContent;
            }),
        );
    writeFileSync(join(folder, "top.obj"), triangle("thrown"));
    writeFileSync(join(folder, "part.obj"), triangle("a"));
    writeFileSync(join(folder, "whole.obj"), triangle("a") + triangle("b"));
    welter(folder, "bake", "whole.obj", "-o", "both.wlt");
    // The first two have the same path, and the kept cache has /thrown/cube.
    const caches = ["mesh.wlt", "points.wlt", "both.wlt", kept("rigid.wlt")];
    await view(...caches, "points.abc", "liquid.abc", "top.obj", "part.obj", "whole.obj");
    assert.deepEqual(await sources(), ["points.abc", "liquid.abc", "whole.obj", "whole.obj"]);
});

test("the error map leaves out hidden layers", async () => {
    writeFileSync(join(folder, "pair.obj"), triangle("left", 0) + triangle("right", 2));
    welter(folder, "bake", "pair.obj", "-o", "pair.wlt");
    // The source's right triangle is then 10 cm away.
    writeFileSync(join(folder, "pair.obj"), triangle("left", 0) + triangle("right", 2.1));
    await view("pair.wlt", "pair.obj");
    await press(page, "g", "e");
    const hues = async () => [await hueAt([0.3, 0.3, 0]), await hueAt([2.3, 0.3, 0])];
    assert.ok(!(await hues()).includes("background"));
    assert.match(await textOf("b.error"), / cm max$/);
    await page.getByLabel("right", { exact: true }).first().dispatchEvent("click");
    assert.deepEqual(await hues(), ["blue", "background"]);
    assert.match(await textOf("b.error"), / mm max$/);
});

test("a damaged cache gets a plain message, and one that is written anew is shown", async () => {
    const whole = readFileSync(join(folder, "mesh.wlt"));
    writeFileSync(
        join(folder, "damaged.wlt"),
        Buffer.from(whole).fill(255, whole.length >> 1, (whole.length >> 1) + 200),
    );
    await view("damaged.wlt");
    assert.match(await textOf("#messages p:first-child"), /^damaged\.wlt: .* is damaged; copy it or bake it again\.$/);
    writeFileSync(join(folder, "damaged.wlt"), whole);
    await page.locator("#messages").waitFor({ state: "hidden" });
    assert.ok((await countOf("red")) > 500);
});
