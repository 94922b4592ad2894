import { fetchBytes, unpack } from "../api.ts";
import type { Frame } from "../protocol.ts";

/** What one show keeps of the frames that it has had, however long it is. */
const budget = 64e6;
const fewest = 8;

/** The frames of a show, fetched as they are wanted. The ones used last are kept. */
export class Frames {
    private readonly id: string;
    /** In order of use. */
    private readonly kept = new Map<number, { frame: Promise<Frame>; bytes: number }>();

    constructor(id: string) {
        this.id = id;
    }

    get(sample: number): Promise<Frame> {
        const entry = this.kept.get(sample) ?? this.fetch(sample);
        this.kept.delete(sample);
        this.kept.set(sample, entry);
        return entry.frame;
    }

    private fetch(sample: number) {
        const entry = {
            bytes: 0,
            frame: fetchBytes("api/frame", { id: this.id, sample }).then((packet) => {
                entry.bytes = packet.byteLength + 16e3;
                this.trim();
                return unpack(packet) as Frame;
            }),
        };
        // Whoever waits for it hears of a failure, and whoever asks later tries again.
        entry.frame.catch(() => this.kept.delete(sample));
        return entry;
    }

    private trim(): void {
        let total = 0;
        for (const { bytes } of this.kept.values()) total += bytes;
        for (const [sample, { bytes }] of this.kept) {
            if (total <= budget || this.kept.size <= fewest) return;
            this.kept.delete(sample);
            total -= bytes;
        }
    }
}
