/** One browser and one page for all tests, and ways to read what it has drawn. */
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import type { Triple } from "../../viewer/src/protocol.ts";
import { launch, settled, visit } from "../../viewer/tools/browser.ts";
import { serve, type Server } from "../../viewer/tools/program.ts";

export const folder = mkdtempSync(join(tmpdir(), "welter-viewer-"));
export const browser = await launch();
export const context = await browser.newContext({
    viewport: { width: 800, height: 400 },
    permissions: ["clipboard-read", "clipboard-write"],
});
export const page = await context.newPage();
page.setDefaultTimeout(45_000);

let server: Server | undefined;
const complaints: string[] = [];
page.on("pageerror", (error) => complaints.push(error.message));
page.on("dialog", (dialog) => (complaints.push(dialog.message()), void dialog.dismiss()));
page.on("console", (line) => /THREE|GL_INVALID|Security Policy/.test(line.text()) && complaints.push(line.text()));
page.on("request", (request) => request.url().startsWith("http://127.0.0.1:") || complaints.push(request.url()));

afterEach(() => assert.deepEqual(complaints.splice(0), []));
after(async () => {
    await browser.close();
    await server?.stop();
    rmSync(folder, { recursive: true });
});

/** Gives the address. */
export async function view(...words: string[]): Promise<string> {
    const old = server;
    server = await serve(folder, ...words);
    await visit(page, server.url);
    await old?.stop();
    return server.url;
}

/** Red, green and blue of each pixel of the canvas, row by row, and its width. */
export async function pixels(): Promise<{ colors: Triple[]; width: number }> {
    await settled(page);
    const { text, width } = await page.evaluate(() => {
        const canvas = document.getElementById("canvas") as HTMLCanvasElement;
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true })!;
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
        return { text: (new Uint8Array(data) as unknown as { toBase64(): string }).toBase64(), width: canvas.width };
    });
    const bytes = Buffer.from(text, "base64");
    const colors = Array.from({ length: bytes.length / 4 }, (_, i): Triple => [
        bytes[4 * i],
        bytes[4 * i + 1],
        bytes[4 * i + 2],
    ]);
    return { colors, width };
}

function locate(point: Triple, pane: number): Promise<[number, number]> {
    return page.evaluate(([point, pane]) => window.welter.locate(point, pane), [point, pane] as const);
}

export type Hue = "background" | "grey" | "red" | "orange" | "green" | "blue" | "pink";

export function hueOf([r, g, b]: Triple): Hue {
    if (Math.max(r, g, b) < 60 && b >= r) return "background";
    if (Math.max(r, g, b) - Math.min(r, g, b) < 25) return "grey";
    if (g > r && g > 1.3 * b) return "green";
    if (b > r) return "blue";
    return b > 1.5 * g && b > 0.7 * r ? "pink" : g > 0.66 * r ? "orange" : "red";
}

/** What is drawn where a point of the world lies. */
export async function hueAt(point: Triple, pane = 0): Promise<Hue> {
    const { colors, width } = await pixels();
    const [x, y] = await locate(point, pane);
    return hueOf(colors[Math.floor(y) * width + Math.floor(x)]);
}

export async function countOf(hue: Hue): Promise<number> {
    return (await pixels()).colors.filter((color) => hueOf(color) === hue).length;
}

export async function clickAt(point: Triple, pane = 0): Promise<void> {
    const [x, y] = await locate(point, pane);
    const box = (await page.locator("#canvas").boundingBox())!;
    await page.mouse.click(box.x + x, box.y + y);
    await settled(page);
}

export async function textOf(selector: string): Promise<string> {
    return (await page.locator(selector).textContent()) ?? "";
}

/** Clicks the control with that label, even if it is scrolled out of sight. */
export async function toggle(label: string): Promise<void> {
    await page.getByLabel(label, { exact: true }).dispatchEvent("click");
    await settled(page);
}

export function shownFrame(): Promise<number> {
    return page.evaluate(() => window.welter.frame());
}
