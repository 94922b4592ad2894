/** Plays a cache at even times with the page's player, in wasm and natively. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Player, streamNames } from "../src/cache/player.ts";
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

/** As wasm/native.cpp does. */
export async function decodeInWasm(file: string, steps: number): Promise<Decoding> {
    const player = await Player.open(runtime, readFileSync(file), file);
    let [hash, microseconds] = [2166136261, 0];
    const add = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => {
        const bytes = new Uint8Array(buffer, byteOffset, byteLength);
        for (let i = 0; i < byteLength; ++i) hash = Math.imul(hash ^ bytes[i], 16777619);
    };
    for (let step = 0; step <= steps; ++step) {
        for (const object of player.objects) {
            const before = process.threadCpuUsage();
            const { transform } = player.play(object, player.start + ((player.end - player.start) * step) / steps);
            const { user, system } = process.threadCpuUsage(before);
            microseconds += user + system;
            add(transform);
            for (const name of streamNames) add(player.stream(name));
        }
    }
    return { hash: hash >>> 0, seconds: microseconds / 1e6 };
}
