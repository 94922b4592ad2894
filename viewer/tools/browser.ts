/** Drives the page in headless Chromium, for tests and benchmarks. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import type {} from "../src/main.ts";

export type { Browser, Page };

/** It draws in software, so that it needs no GPU and gives the same pixels everywhere. */
export function launch(...flags: string[]): Promise<Browser> {
    const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
    const executablePath = process.env.WELTER_CHROMIUM ?? onPath.find((path) => existsSync(path));
    if (!executablePath) throw new Error("install Chromium, or set WELTER_CHROMIUM");
    const quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
    return chromium.launch({
        executablePath,
        args: [...quiet, "--disable-gpu", "--enable-unsafe-swiftshader", ...flags],
    });
}

export function settled(page: Page): Promise<void> {
    return page.evaluate(() => window.welter.settled());
}

/** Goes to the viewer, and waits for its first picture. */
export async function visit(page: Page, url: string): Promise<void> {
    await page.goto(url);
    await page.locator("body:not(.loading)").waitFor();
    await settled(page);
}

export async function press(page: Page, ...keys: string[]): Promise<void> {
    for (const key of keys) await page.keyboard.press(key);
    await settled(page);
}

/** Types into a field, as a user would. */
export async function enter(page: Page, field: string, text: string | number): Promise<void> {
    await page.locator(field).fill(String(text));
    await press(page, "Enter");
}
