import type { Box3 } from "three";
import type { Layer } from "./draw/layer.ts";
import type { Lens } from "./protocol.ts";

/** How the user wants things drawn. */
export const options = {
    shapes: false,
    constraints: false,
    masses: false,
    grips: false,
    grid: false,
    sprites: true,
    inBetweens: true,
    motionBlur: false,
    sourceWire: false,
    errorMap: false,
    /** Times the size of a typical ellipsoid. */
    smoothing: 1,
};

/** How far through a show the first framing looks. */
export const extentShares = [0, 0.3, 0.6];

/** A take, a file or a cache that is open. Times are seconds. */
export interface Show {
    readonly id: string;
    readonly fps: number;
    /** The first and the last time of its range, and the last that it has so far. */
    readonly start: number;
    readonly end: number;
    readonly finished: number;
    readonly layers: Layer[];
    /** Its camera, as last posed. */
    readonly lens: Lens | null;
    /** Unknown until it has been posed. */
    readonly hasCamera?: boolean;

    /** Moves everything to a time. `heading` is 1 or -1 while it plays, and else 0. */
    pose(time: number, heading: number): Promise<void>;
    /** Shifts the pose a little along its motion. */
    nudge(seconds: number): void;
    /** Around what is worth looking at. */
    extent(): Promise<Box3>;
    dispose(): void;
}

/** The last of increasing `times` that is not after `time`, or else the first. */
export function sampleBefore(times: ArrayLike<number>, time: number): number {
    let [low, high] = [0, times.length - 1];
    while (low < high) {
        const middle = (low + high + 1) >> 1;
        if (times[middle] <= time + 1e-5) low = middle;
        else high = middle - 1;
    }
    return low;
}
