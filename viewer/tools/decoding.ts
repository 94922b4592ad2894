/** Plays a cache at even times with the page's player, in wasm and natively. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Played, Player, streamNames } from "../src/cache/player.ts";
import { program } from "./program.ts";

export interface Decoding {
    /** Of all that came out. */
    hash: number;
    seconds: number;
}

export function decodeNatively(file: string, steps: number): Decoding {
    const printed = execFileSync(join(dirname(program), "wlt_page_native"), [file, String(steps)], {
        encoding: "utf8",
    });
    const [hash, seconds] = printed.split(" ").map(Number);
    return { hash, seconds };
}

const runtime = new WebAssembly.Module(readFileSync(join(dirname(program), "../viewer/player.wasm")));

/** As wasm/native.cpp does. The time is the mean of passes without hashing, repeated for at least `seconds`. */
export async function decodeInWasm(file: string, steps: number, seconds = 0): Promise<Decoding> {
    const player = await Player.open(runtime, readFileSync(file), file);
    const pass = (take: (played: Played) => void) => {
        for (let step = 0; step <= steps; ++step) {
            const time = player.start + ((player.end - player.start) * step) / steps;
            for (const object of player.objects) take(player.play(object, time));
        }
    };
    let hash = 2166136261;
    pass(({ transform }) => {
        for (const { buffer, byteOffset, byteLength } of [
            transform,
            ...streamNames.map((name) => player.stream(name)),
        ]) {
            const bytes = new Uint8Array(buffer, byteOffset, byteLength);
            for (let i = 0; i < byteLength; ++i) hash = Math.imul(hash ^ bytes[i], 16777619);
        }
    });
    const before = process.threadCpuUsage();
    let [passes, spent] = [0, 0];
    for (; spent < seconds; ++passes) {
        pass(() => undefined);
        const { user, system } = process.threadCpuUsage(before);
        spent = (user + system) / 1e6;
    }
    return { hash: hash >>> 0, seconds: spent / Math.max(passes, 1) };
}
