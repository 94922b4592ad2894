/** Runs the program, for tests and benchmarks. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const program = process.env.WELTER_PROGRAM ?? join(import.meta.dirname, "../../build/bin/welter");

export interface Server {
    url: string;
    pid: number;
    stop(): Promise<void>;
}

export async function serve(folder: string, ...words: string[]): Promise<Server> {
    const child = spawn(program, ["view", ...words, "--no-open", "--json"], {
        cwd: folder,
        stdio: ["ignore", "pipe", "inherit"],
    });
    const ended = once(child, "exit");
    const kill = () => child.kill();
    process.once("exit", kill);
    const [line] = (await once(createInterface(child.stdout), "line")) as string[];
    const { url, error } = JSON.parse(line) as { url?: string; error?: string };
    if (!url) throw new Error(error);
    const stop = async () => {
        process.off("exit", kill);
        kill();
        await ended;
    };
    return { url, pid: child.pid ?? 0, stop };
}

export function welter(folder: string, ...words: string[]): unknown {
    return JSON.parse(
        execFileSync(program, [...words, "--json"], { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1e9 }),
    );
}
