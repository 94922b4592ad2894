/** Times the viewer: the first picture of a large crowd, memory over a long take, and decoding in wasm. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Browser, enter, launch, visit } from "../../viewer/tools/browser.ts";
import { decodeInWasm, decodeNatively, type Decoding } from "../../viewer/tools/decoding.ts";
import { serve, welter } from "../../viewer/tools/program.ts";

const { values, positionals: liquids } = parseArgs({
    allowPositionals: true,
    options: {
        agents: { type: "string", default: "1800" },
        parts: { type: "string", default: "first,memory,decode" },
        help: { type: "boolean" },
    },
});
if (values.help) {
    console.log("usage: ./task bench viewer [--agents N] [--parts first,memory,decode] [LIQUID...]");
    console.log("A liquid is a cache, or a file to bake with its attribute `mask`.");
    process.exit(0);
}
const folder = mkdtempSync(join(tmpdir(), "welter-bench-"));
const median = (all: number[]) => all.toSorted((a, b) => a - b)[all.length >> 1];

/** The demo's soldiers, marching in a square. */
function writeArmy(name: string, agents: number, frames: number): void {
    const side = Math.ceil(Math.sqrt(agents));
    const place = (i: number) => `soldier_${i},${(i % side) * 1.4},0,${Math.floor(i / side) * 1.4},${(i * 0.37) % 1}\n`;
    writeFileSync(
        join(folder, `${name}.csv`),
        "name,x,y,z,clip_offset\n" + Array.from({ length: agents }, (_, i) => place(i)).join(""),
    );
    const layers = `[layers.floor]\nkind = "import"\nplane = 0\n[layers.army]\nkind = "crowd"\ncolliders = ["floor"]`;
    const army = `placements = "${name}.csv"\nasset = "soldier.toml"\nclip = "march"\nsimulate = false`;
    writeFileSync(join(folder, `${name}.toml`), `[shot]\nframes = [1, ${frames}]\n${layers}\n${army}\n`);
    welter(folder, "run", `${name}.toml`);
}

/** The CPU seconds of each of the browser's processes, by its id. */
async function browserSeconds(browser: Browser): Promise<Map<number, number>> {
    const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    return new Map(processInfo.map(({ id, cpuTime }) => [id, cpuTime]));
}

/** From starting the program until the first picture's pixels can be read, in a browser that is already open. */
async function timeFirstPicture(browser: Browser, agents: number): Promise<void> {
    writeArmy("square", agents, 48);
    const runs: number[][] = [];
    for (let i = 0; i < 3; ++i) {
        const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
        await page.waitForTimeout(1000);
        const [before, start] = [await browserSeconds(browser), performance.now()];
        const server = await serve(folder, "square.toml");
        await visit(page, server.url);
        const calls = await page.evaluate(() => {
            const gl = document.querySelector("canvas")!.getContext("webgl2")!;
            gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
            return window.welter.drawCalls();
        });
        const wall = (performance.now() - start) / 1000;
        const spent = [...(await browserSeconds(browser))].map(([id, seconds]) => seconds - (before.get(id) ?? 0));
        const [user, system] = readFileSync(`/proc/${server.pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
        runs.push([wall, spent.reduce((a, b) => a + b), (user + system) / 100, calls]);
        await page.close();
        await server.stop();
    }
    const medians = runs[0].map((_, i) => Number(median(runs.map((run) => run[i])).toFixed(2)));
    console.log(`| ${[agents, ...medians].join(" | ")} |`);
}

/** Goes through every frame of a long take. The army is hidden, which spares the drawing and none of the streaming. */
async function watchMemory(browser: Browser): Promise<void> {
    const [agents, frames] = [300, 1200];
    writeArmy("long", agents, frames);
    const page = await browser.newPage({ viewport: { width: 640, height: 300 } });
    const server = await serve(folder, "long.toml");
    await visit(page, server.url);
    for (const layer of ["army", "floor"]) await page.getByLabel(layer, { exact: true }).dispatchEvent("click");
    const tools = await page.context().newCDPSession(page);
    console.log(`\n${agents} agents\n\n| Frames seen | Page, MB | Server, MB |\n|--:|--:|--:|`);
    for (let seen = 0; seen < frames; seen += 200) {
        await enter(page, "#frame", seen + 1);
        await page.evaluate(async () => {
            for (let i = 1; i < 200; ++i) {
                document.getElementById("forward")!.click();
                await window.welter.settled();
            }
        });
        await tools.send("HeapProfiler.collectGarbage");
        const { usedSize, backingStorageSize } = await tools.send("Runtime.getHeapUsage");
        const resident = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1]) * 1024;
        console.log(
            `| ${seen + 200} | ${((usedSize + backingStorageSize) / 1e6).toFixed(0)} | ${(resident / 1e6).toFixed(0)} |`,
        );
    }
    await page.close();
    await server.stop();
}

/** Twice for each stored frame, as a game at twice the rate would. Each time is the median of seven, taken in turn. */
async function timeDecoding(liquid: string): Promise<void> {
    const cache = liquid.endsWith(".wlt") ? resolve(liquid) : join(folder, "liquid.wlt");
    if (!liquid.endsWith(".wlt")) welter(folder, "bake", resolve(liquid), "-o", cache, "--channel", "mask");
    const { objects } = welter(folder, "info", cache) as { objects: { samples: number }[] };
    const steps = 2 * Math.max(1, ...objects.map(({ samples }) => samples - 1));
    const runs: Decoding[][] = [];
    for (let i = 0; i < 7; ++i) runs.push([decodeNatively(cache, steps), await decodeInWasm(cache, steps, 0.15)]);
    if (runs.some(([native, wasm]) => native.hash !== wasm.hash)) throw new Error(`${liquid}: wasm gave other bits`);
    const [native, wasm] = [0, 1].map((i) => (1000 * median(runs.map((run) => run[i].seconds))) / (steps + 1));
    console.log(`| ${basename(liquid)} | ${native.toFixed(3)} | ${wasm.toFixed(3)} | ${(wasm / native).toFixed(2)} |`);
}

const wants = (part: string) => values.parts.split(",").includes(part);
try {
    if (wants("decode")) {
        console.log("\n| Cache | Native, ms a picture | wasm | Ratio |\n|---|--:|--:|--:|");
        const kept = join(import.meta.dirname, "../../tests/runtime/version_1/changing.wlt");
        for (const liquid of liquids.length > 0 ? liquids : [kept]) await timeDecoding(liquid);
    }
    if (wants("first") || wants("memory")) {
        const script = "import pathlib, kit.soldier; kit.soldier.write_soldier(pathlib.Path('soldier.glb'))";
        execFileSync("python", ["-c", script], { cwd: folder });
        welter(folder, "asset", "fit", "soldier.glb", "-o", "soldier.toml");
        await using browser = await launch();
        if (wants("first")) {
            console.log("\n| Agents | Wall, s | Browser, CPU s | Server, CPU s | Draw calls |\n|--:|--:|--:|--:|--:|");
            for (const agents of [18, Number(values.agents)]) await timeFirstPicture(browser, agents);
        }
        if (wants("memory")) await watchMemory(browser);
    }
} finally {
    rmSync(folder, { recursive: true });
}
