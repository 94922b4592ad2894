import { Box3, Quaternion, Vector3 } from "three";
import { ask } from "../api.ts";
import type { Build, CrowdFrame, Frame, Lens, Shapes, ShotEvent, ShowFacts } from "../protocol.ts";
import { extentShares, options, sampleBefore, type Show } from "../show.ts";
import { CrowdLayer } from "./crowd_layer.ts";
import { Frames } from "./frames.ts";
import { addShapeBounds, ShapeLayer } from "./shape_layer.ts";

/** Samples that are fetched before they are due. */
const lookAhead = 4;

function lensBetween(a: Lens | null, b: Lens | null, t: number): Lens | null {
    if (!a || !b) return a;
    return {
        eye: new Vector3(...a.eye).lerp(new Vector3(...b.eye), t).toArray(),
        rotation: new Quaternion(...a.rotation).slerp(new Quaternion(...b.rotation), t).toArray(),
        gate: [a.gate[0] + (b.gate[0] - a.gate[0]) * t, a.gate[1] + (b.gate[1] - a.gate[1]) * t],
        shift: a.shift,
    };
}

/** A take or a geometry file, which the server reads and sends sample by sample. */
export class ServedShow implements Show {
    readonly id: string;
    readonly fps: number;
    readonly start: number;
    readonly end: number;
    readonly finished: number;
    readonly layers: (ShapeLayer | CrowdLayer)[];
    lens: Lens | null = null;
    hasCamera?: boolean;
    private readonly times: number[];
    private readonly frames: Frames;
    private posed?: { now: Frame; next: Frame; elapsed: number; interval: number };
    private events?: Promise<void>;

    static async open(id: string): Promise<ServedShow> {
        return new ServedShow(id, await ask<ShowFacts>("show", { id }));
    }

    private constructor(id: string, { fps, frames, times, layers }: ShowFacts) {
        [this.id, this.fps, this.times] = [id, fps, times];
        [this.start, this.end] = [frames[0] / fps, frames[1] / fps];
        this.finished = id.startsWith("draft") ? Math.min(this.end, times[times.length - 1]) : this.end;
        this.frames = new Frames(id);
        let rank = 0;
        this.layers = layers.map((facts) => {
            if ("models" in facts) return new CrowdLayer(facts, rank++);
            return new ShapeLayer(facts, facts.moves && !["import", "fracture"].includes(facts.kind) ? rank++ : 0);
        });
    }

    /** Fetches them once. They can be many, so the first picture does not wait for them. */
    loadEvents(): Promise<void> {
        return (this.events ??= ask<ShotEvent[][]>("events", { id: this.id }).then((lists) => {
            lists.forEach((events, i) => (this.layers[i].events = events));
        }));
    }

    async pose(time: number, heading: number): Promise<void> {
        const { times, frames } = this;
        const sample = sampleBefore(times, time);
        const following = Math.min(sample + 1, times.length - 1);
        const interval = times[following] - times[sample];
        const elapsed =
            options.inBetweens && time - times[sample] > 1e-5 ? Math.min(time - times[sample], interval) : 0;
        const wanted = [frames.get(sample), frames.get(elapsed > 0 || options.motionBlur ? following : sample)];
        for (let i = 1; heading !== 0 && i <= lookAhead; ++i)
            void frames.get((sample + i * heading + lookAhead * times.length) % times.length);
        const [now, next] = await Promise.all(wanted);
        for (const [index, layer] of this.layers.entries()) {
            if (layer instanceof CrowdLayer && layer.lacksAnatomy)
                layer.setAnatomy(await ask<Build[]>("anatomy", { id: this.id, layer: index }));
        }
        this.posed = { now, next, elapsed, interval };
        this.lens = lensBetween(now.camera, next.camera, interval > 0 ? elapsed / interval : 0);
        this.hasCamera ||= this.lens !== null;
        this.nudge(0);
        this.layers.forEach((layer, i) => {
            if (layer instanceof CrowdLayer) layer.mark(time);
            else layer.pose(now.layers[i] as Shapes, elapsed, time);
        });
    }

    nudge(seconds: number): void {
        if (!this.posed) return;
        const { now, next, elapsed, interval } = this.posed;
        const joints = (frame: Frame, layer: number) => (frame.layers[layer] as CrowdFrame).joints;
        this.layers.forEach((layer, i) => {
            if (layer instanceof ShapeLayer) layer.shift(elapsed + seconds);
            else layer.blend(joints(now, i), joints(next, i), interval > 0 ? (elapsed + seconds) / interval : 0);
        });
    }

    /** Crowds as they are posed; or else what moves, at a few times; or else everything. */
    async extent(): Promise<Box3> {
        const box = new Box3();
        for (const layer of this.layers) if (layer instanceof CrowdLayer) layer.addBounds(box);
        for (const share of box.isEmpty() ? extentShares : []) {
            const frame = await this.frames.get(Math.floor(share * this.times.length));
            for (const shapes of frame.layers) if ("origin" in shapes) addShapeBounds(box, shapes);
        }
        for (const layer of box.isEmpty() ? this.layers : []) layer.addBounds(box);
        return box;
    }

    dispose(): void {
        for (const layer of this.layers) layer.dispose();
    }
}
