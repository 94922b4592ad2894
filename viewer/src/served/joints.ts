import type { Vector3 } from "three";
import { Instances, multiplyRows } from "../draw/instances.ts";
import type { Layer } from "../draw/layer.ts";
import type { BoundSkin, Triple } from "../protocol.ts";

/** Every joint of a crowd at one time, as three rows of four. */
export class Joints {
    readonly rows: Float32Array;

    constructor(count: number) {
        this.rows = new Float32Array(12 * count);
    }

    /** At `t` of the way from one frame's joints to the next's. */
    blend(a: Float32Array, b: Float32Array, t: number): void {
        const { rows } = this;
        for (let i = 0, to = 0; i < a.length; i += 8, to += 12) {
            const cosine = a[i + 4] * b[i + 4] + a[i + 5] * b[i + 5] + a[i + 6] * b[i + 6] + a[i + 7] * b[i + 7];
            const u = 1 - t;
            const v = cosine < 0 ? -t : t;
            const x = a[i + 4] * u + b[i + 4] * v;
            const y = a[i + 5] * u + b[i + 5] * v;
            const z = a[i + 6] * u + b[i + 6] * v;
            const w = a[i + 7] * u + b[i + 7] * v;
            const scale = a[i + 3];
            const s = (2 * scale) / (x * x + y * y + z * z + w * w);
            rows[to] = scale - s * (y * y + z * z);
            rows[to + 1] = s * (x * y - z * w);
            rows[to + 2] = s * (x * z + y * w);
            rows[to + 4] = s * (x * y + z * w);
            rows[to + 5] = scale - s * (x * x + z * z);
            rows[to + 6] = s * (y * z - x * w);
            rows[to + 8] = s * (x * z - y * w);
            rows[to + 9] = s * (y * z + x * w);
            rows[to + 10] = scale - s * (x * x + y * y);
            for (let axis = 0; axis < 3; ++axis) rows[to + 4 * axis + 3] = a[i + axis] * u + b[i + axis] * t;
        }
    }

    /** Carries a point out of a joint's space, or with a `w` of 0 a vector. */
    carry(joint: number, [x, y, z]: Triple, into: Vector3, w = 1): Vector3 {
        const m = this.rows;
        const row = (at: number) => m[at] * x + m[at + 1] * y + m[at + 2] * z + m[at + 3] * w;
        return into.set(row(12 * joint), row(12 * joint + 4), row(12 * joint + 8));
    }
}

/** Instances of a skin that follow a crowd's joints. */
export class Figures extends Instances {
    private readonly skin: BoundSkin;
    private readonly firstJoints: Uint32Array;

    /** `instances` has an agent and then a first joint for each. */
    constructor(layer: Layer, skin: BoundSkin, instances: Uint32Array) {
        super(layer, skin, skin.joints.length, Float32Array.from(instances.filter((_, i) => i % 2 === 0)));
        this.skin = skin;
        this.firstJoints = instances.filter((_, i) => i % 2 === 1);
    }

    follow({ rows }: Joints): void {
        const { joints, toJoints } = this.skin;
        const joint = new Float32Array(12);
        let at = 0;
        for (const first of this.firstJoints) {
            for (let slot = 0; slot < joints.length; ++slot, at += 12) {
                for (let i = 0, from = 12 * (first + joints[slot]); i < 12; ++i) joint[i] = rows[from + i];
                multiplyRows(this.palette, at, joint, toJoints, 12 * slot);
            }
        }
        this.upload();
    }
}
