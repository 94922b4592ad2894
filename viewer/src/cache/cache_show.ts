import { Box3 } from "three";
import { ask, fetchBytes } from "../api.ts";
import type { Layer } from "../draw/layer.ts";
import type { FileEntry, Originals } from "../protocol.ts";
import { extentShares, options, type Show } from "../show.ts";
import { CacheLayer } from "./cache_layer.ts";
import { ErrorMap } from "./error_map.ts";
import { type CacheObject, isPosed, Player } from "./player.ts";

/** A cache with more top objects is one layer. */
const mostLayers = 24;
/** A frame's time is the least of this many, since the first waits for the compiler and any may be interrupted. */
const passes = 3;

/** What it takes to play one frame after the one before. */
export interface Cost {
    bytes: number;
    milliseconds: number;
}

let runtime: Promise<WebAssembly.Module> | undefined;

/** A .wlt file, decoded here by the runtime that a game would use. */
export class CacheShow implements Show {
    readonly id: string;
    readonly name: string;
    readonly size: number;
    readonly fps: number;
    readonly start: number;
    readonly end: number;
    readonly finished: number;
    readonly layers: CacheLayer[];
    readonly lens = null;
    readonly player: Player;
    readonly errorMap = new ErrorMap();
    /** What it was baked from, if that is open too. */
    source?: Show;
    /** Whether the user wants one of its layers drawn. */
    isShown: (layer: Layer) => boolean = () => true;
    /** For each frame that has been measured so far. */
    readonly costs: Cost[] = [];
    /** Plays the frames in order, apart from what is shown. */
    private gauge?: Player;
    /** By the paths that the server gives its objects. */
    private readonly places = new Map<string, { layer: Layer; element: string }>();
    /** The layers of the source that it was baked from. */
    private held = new Set<Layer>();
    private readonly originals = new WeakMap<Show, Originals>();
    private time = 0;
    private measured = 0;

    static async open({ id, name }: FileEntry): Promise<CacheShow> {
        runtime ??= fetchBytes("player.wasm").then((bytes) => WebAssembly.compile(bytes));
        const [module, file] = [await runtime, new Uint8Array(await fetchBytes("api/cache", { id }))];
        const show = new CacheShow(id, name, file.length, await Player.open(module, file, name));
        show.gauge = await Player.open(module, file, name);
        return show;
    }

    private constructor(id: string, name: string, size: number, player: Player) {
        [this.id, this.name, this.size, this.player] = [id, name, size, player];
        [this.fps, this.start, this.end, this.finished] = [player.fps, player.start, player.end, player.end];
        const byTop = Map.groupBy(player.objects, ({ path }) => path.split("/")[1]);
        const groups: [string, CacheObject[]][] = byTop.size > mostLayers ? [[name, player.objects]] : [...byTop];
        this.layers = groups.map(([top, objects], rank) => new CacheLayer(top, player, objects, rank));
        for (const layer of this.layers) {
            for (const element of layer.elements) {
                this.places.set(`/${element}`, { layer, element });
                // The server may put a top object under a transform of its own name.
                if (!element.includes("/")) this.places.set(`/${element}/${element}`, { layer, element });
            }
        }
    }

    /** Whether `costs` may still change. */
    get isMeasuring(): boolean {
        return this.gauge !== undefined;
    }

    get frameCount(): number {
        return Math.round((this.end - this.start) * this.fps) + 1;
    }

    get showsErrors(): boolean {
        return options.errorMap && this.source !== undefined;
    }

    /** The nearest, counting from 0. */
    frameAt(time: number): number {
        return Math.max(0, Math.min(this.frameCount - 1, Math.round((time - this.start) * this.fps)));
    }

    /** Takes for its source the one that has most of its objects, and of those one that is named as it is. */
    async chooseSource(candidates: { show: Show; label: string }[]): Promise<void> {
        const stem = (name: string) => name.replace(/\.\w+$/, "");
        let best: { show?: Show; paths: Originals; score: number } = { paths: [], score: 0 };
        for (const { show, label } of candidates) {
            const paths =
                this.originals.get(show) ?? (await ask<Originals>("originals", { id: this.id, source: show.id }));
            this.originals.set(show, paths);
            const score = paths.length + (stem(label) === stem(this.name) ? 0.5 : 0);
            if (paths.length > 0 && score > best.score) best = { show, paths, score };
        }
        const [paths, tops] = [new Set(best.paths), new Set(best.paths.map((path) => path.split("/")[1]))];
        // A file's elements are paths, and a take's paths start with their layer.
        const isHeld = ({ kind, name, elements }: Layer) =>
            kind === "" ? elements.some((element) => paths.has(`/${element}`)) : tops.has(name);
        [this.source, this.held] = [best.show, new Set(best.show?.layers.filter(isHeld))];
    }

    /** Whether it was baked from that layer. */
    holds(layer: Layer): boolean {
        return this.held.has(layer);
    }

    async pose(time: number): Promise<void> {
        const stored = this.start + this.frameAt(time) / this.fps;
        const isShown = (path: string) => this.isShown(this.places.get(path)?.layer ?? this.layers[0]);
        if (this.source && this.showsErrors) await this.errorMap.load(this.id, this.source.id, stored, isShown);
        const mapped = this.showsErrors ? this.errorMap.paths : [];
        const covered = new Set(mapped.flatMap((path) => this.places.get(path)?.element ?? []));
        for (const layer of this.layers) layer.cover(covered);
        this.time = options.inBetweens ? time : this.start + this.frameAt(time - 0.499 / this.fps) / this.fps;
        // What is not measured keeps in step with the map.
        if (mapped.length > 0) this.time = stored;
        for (const layer of this.layers) layer.pose(this.time);
    }

    nudge(seconds: number): void {
        for (const layer of this.layers) layer.nudge(seconds);
    }

    /** Measures more frames for a few milliseconds. False once there are none left. */
    measure(): boolean {
        const { gauge } = this;
        if (!gauge) return false;
        this.gauge = undefined;
        for (const until = performance.now() + 8; performance.now() < until;) {
            if (this.measured === passes * this.frameCount) return false;
            const [frame, before] = [this.measured++ % this.frameCount, performance.now()];
            let bytes = 0;
            for (const object of gauge.objects)
                bytes += gauge.play(object, this.start + frame / this.fps, isPosed(object)).bytesRead;
            const milliseconds = performance.now() - before;
            const cost = (this.costs[frame] ??= { bytes, milliseconds });
            // A later pass may find a frame that the player has kept.
            if (bytes === cost.bytes) cost.milliseconds = Math.min(cost.milliseconds, milliseconds);
        }
        // Not reached if a frame is damaged, which ends the measuring.
        this.gauge = gauge;
        return true;
    }

    extent(): Promise<Box3> {
        const box = new Box3();
        const moving = this.layers.filter((layer) => layer.moves);
        for (const layer of moving.length > 0 ? moving : this.layers) {
            for (const time of [
                ...extentShares.map((share) => this.start + share * (this.end - this.start)),
                this.time,
            ]) {
                try {
                    layer.pose(time);
                    layer.addBounds(box);
                } catch {
                    // Damage is reported when its frame is shown or measured.
                }
            }
        }
        return Promise.resolve(box);
    }

    dispose(): void {
        this.gauge = undefined;
        for (const layer of [...this.layers, this.errorMap]) layer.dispose();
    }
}
