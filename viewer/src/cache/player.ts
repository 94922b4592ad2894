/** As `PageStream` in wasm/player.h. */
const streamTypes = {
    positions: Float32Array,
    normals: Float32Array,
    velocities: Float32Array,
    channel: Uint8Array,
    joints: Uint16Array,
    weights: Float32Array,
    colors: Uint8Array,
    sizes: Float32Array,
    lifetimes: Float32Array,
    ages: Float32Array,
    radii: Float32Array,
    orientations: Float32Array,
    indices: Uint32Array,
    matrices: Float32Array,
};
type StreamName = keyof typeof streamTypes;
export const streamNames = Object.keys(streamTypes) as StreamName[];

/** As `wlt_kind`, and `WLT_HAS_CHANNEL`. */
const kinds = ["changing", "deforming", "rigid", "pieces", "skinned", "points", "ellipsoids"] as const;
const hasChannelFlag = 4;
const statuses = { newerFormat: 2, tooSmall: 6 };

interface Exports {
    memory: WebAssembly.Memory;
    page_numbers(): number;
    page_status_text(status: number): number;
    page_file(size: number): number;
    page_open(): number;
    page_describe(object: number): void;
    page_play(object: number, time: number, onlyPose: number): number;
    page_stream(stream: number): number;
    page_stream_size(stream: number): number;
}

export interface CacheObject {
    index: number;
    path: string;
    kind: (typeof kinds)[number];
    hasChannel: boolean;
    matrixCount: number;
    influenceCount: number;
    meshNumber: number;
}

export interface Played {
    vertexCount: number;
    /** The stored frame that it was made from. */
    number: number;
    isVisible: boolean;
    bytesRead: number;
    /** Three rows of four. */
    transform: Float64Array;
}

/** One .wlt file in its own instance of the runtime. A failure throws an Error that names the file. */
export class Player {
    readonly objects: CacheObject[] = [];
    readonly start: number;
    readonly end: number;
    readonly fps: number;
    /** Metres in one unit. */
    readonly unit: number;
    readonly isZUp: boolean;
    readonly channel: string;
    private readonly name: string;
    private readonly wasm: Exports;

    static async open(runtime: WebAssembly.Module, file: Uint8Array, name: string): Promise<Player> {
        return new Player((await WebAssembly.instantiate(runtime)).exports as unknown as Exports, file, name);
    }

    private constructor(wasm: Exports, file: Uint8Array, name: string) {
        [this.wasm, this.name] = [wasm, name];
        const place = wasm.page_file(file.length) >>> 0;
        if (place === 0) this.check(statuses.tooSmall);
        new Uint8Array(wasm.memory.buffer).set(file, place);
        this.check(wasm.page_open());
        const [count, start, end, fps, unit, upAxis, channel] = this.numbers();
        [this.start, this.end, this.fps, this.unit, this.isZUp] = [start, end, fps, unit, upAxis === 2];
        this.channel = this.text(channel);
        for (let index = 0; index < count; ++index) {
            wasm.page_describe(index);
            const [path, kind, flags, matrixCount, influenceCount, meshNumber] = this.numbers();
            this.objects.push({
                index,
                path: this.text(path),
                kind: kinds[kind],
                hasChannel: (flags & hasChannelFlag) !== 0,
                matrixCount,
                influenceCount,
                meshNumber,
            });
        }
    }

    /** Pieces and skins are left at rest. With `onlyPose`, only the transform and the matrices are worked out. */
    play(object: CacheObject, time: number, onlyPose = false): Played {
        const status = this.wasm.page_play(object.index, time, Number(onlyPose));
        if (status !== 0) this.check(status, `${object.path} at frame ${String(Math.round(time * this.fps))} `);
        const all = this.numbers();
        return {
            vertexCount: all[0],
            number: all[2],
            isVisible: all[3] !== 0,
            bytesRead: all[4],
            transform: all.slice(5, 17),
        };
    }

    /** What the last play gave. It is good until the next. */
    stream<Name extends StreamName>(name: Name): (typeof streamTypes)[Name]["prototype"] {
        const [Type, index] = [streamTypes[name], streamNames.indexOf(name)];
        const length = this.wasm.page_stream_size(index) / Type.BYTES_PER_ELEMENT;
        return new Type(this.wasm.memory.buffer, this.wasm.page_stream(index) >>> 0, length);
    }

    private numbers(): Float64Array {
        return new Float64Array(this.wasm.memory.buffer, this.wasm.page_numbers(), 17);
    }

    private text(address: number): string {
        const bytes = new Uint8Array(this.wasm.memory.buffer, address);
        return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
    }

    private check(status: number, where = ""): void {
        if (status === 0) return;
        if (status === statuses.tooSmall) throw new Error(`${this.name} needs more memory than a page can have.`);
        const remedy = status === statuses.newerFormat ? "bake it again with this release" : "copy it or bake it again";
        throw new Error(`${this.name}: ${where}is ${this.text(this.wasm.page_status_text(status))}; ${remedy}.`);
    }
}

/** Whether it is fetched once, and moved by matrices. */
export function isPosed({ kind }: CacheObject): boolean {
    return kind === "rigid" || kind === "pieces" || kind === "skinned";
}
