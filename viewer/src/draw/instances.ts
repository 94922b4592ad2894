import { Box3, type Camera, type DataTexture, Group, Vector3 } from "three";
import type { Skin } from "../protocol.ts";
import { Buffers } from "./buffers.ts";
import { type Coarse, coarseVersions } from "./coarse.ts";
import { floatTexture, type Layer } from "./layer.ts";
import { shared } from "./materials.ts";

/** `into` at `at` becomes `a` after `b` at `from`. Each is three rows of four. */
export function multiplyRows(
    into: Float32Array,
    at: number,
    a: ArrayLike<number>,
    b: Float32Array,
    from: number,
): void {
    for (let row = 0; row < 12; row += 4) {
        for (let i = 0; i < 4; ++i)
            into[at + row + i] = a[row] * b[from + i] + a[row + 1] * b[from + 4 + i] + a[row + 2] * b[from + 8 + i];
        into[at + row + 3] += a[row + 3];
    }
}

/** How far off a coarse instance may be. CSS pixels. */
const coarseSlack = 2;
/** With fewer triangles than this in all, every instance has all of its own. */
const manyTriangles = 100_000;

/** Any number of copies of one skin, each with its own matrices: one draw call for the near, and one for the far. */
export class Instances {
    readonly object = new Group();
    readonly slotCount: number;
    /** Instance after instance, three rows of four for each slot. */
    readonly palette: Float32Array;
    private readonly texture: DataTexture;
    private readonly elements: Float32Array;
    /** For each slot, around the vertices that follow it most. */
    private readonly boxes: Box3[];
    private readonly indexCount: number;
    private readonly coarse: Coarse[] = [];
    /** The near, and the far if there can be any. */
    private readonly buffers: Buffers[];

    /** `elements` has one for each instance. */
    constructor(layer: Layer, skin: Skin, slotCount: number, elements: Float32Array) {
        [this.slotCount, this.elements, this.indexCount] = [slotCount, elements, skin.indices.length];
        [this.texture, this.palette] = floatTexture(3 * 512, 3 * slotCount * elements.length);
        this.boxes = Array.from({ length: slotCount }, () => new Box3());
        const point = new Vector3();
        let influences = 1;
        for (let i = 0; 3 * i < skin.positions.length; ++i) {
            this.boxes[skin.slots[4 * i]].expandByPoint(point.fromArray(skin.positions, 3 * i));
            while (influences < 4 && skin.weights[4 * i + influences] > 0) ++influences;
        }
        if (elements.length > 16 && this.indexCount * elements.length > 3 * manyTriangles)
            this.coarse = coarseVersions(skin, new Box3().setFromArray(skin.positions).getSize(point).length());
        const uniforms = { palette: { value: this.texture }, slotCount: { value: slotCount } };
        // From afar, the strongest influence is enough.
        this.buffers = (this.coarse.length > 0 ? [influences, 1] : [influences]).map((used) => {
            const buffers = new Buffers(true).set("position", skin.positions, 3).set("normal", skin.normals, 3);
            buffers.set("color", skin.colors, 4).set("slots", skin.slots, 4).set("weights", skin.weights, 4);
            this.object.add(
                layer.add("surface", buffers.setIndices(skin.indices), uniforms, { SKINNED: 1, INFLUENCES: used }),
            );
            return buffers;
        });
        layer.group.add(this.object);
        this.deal(0, [...elements.keys()]);
    }

    /** Chooses which instances are drawn coarsely, and how coarsely, so that the fewest triangles are. */
    prepare(camera: Camera): void {
        if (this.coarse.length === 0 || !this.object.visible) return;
        const slacks = this.slacks(camera);
        const saving = ({ cell, indices }: Coarse) =>
            slacks.filter((slack) => slack >= cell).length * (this.indexCount - indices.length);
        const { cell, indices } = this.coarse.reduce((best, each) => (saving(each) > saving(best) ? each : best));
        const all = [...slacks.keys()];
        this.deal(
            0,
            all.filter((i) => slacks[i] < cell),
        );
        this.deal(
            1,
            all.filter((i) => slacks[i] >= cell),
        );
        this.buffers[1].setIndices(indices);
    }

    private deal(to: number, instances: number[]): void {
        const buffers = this.buffers[to].setForInstances("instance", Float32Array.from(instances), 1);
        buffers.setForInstances(
            "element",
            Float32Array.from(instances, (i) => this.elements[i]),
            1,
        ).count = instances.length;
        this.object.children[to].visible = instances.length > 0;
    }

    /** For each instance, the length in its skin that the eye could not tell, going by its nearest slot. */
    private slacks(camera: Camera): Float32Array {
        this.object.updateWorldMatrix(true, false);
        const eye = this.object.worldToLocal(camera.position.clone());
        const angle = coarseSlack * shared.pixelSize.value * shared.pixelRatio.value;
        const slacks = new Float32Array(this.elements.length).fill(Infinity);
        const m = this.palette;
        this.boxes.forEach((rest, slot) => {
            const { x, y, z } = rest.getCenter(new Vector3());
            for (let i = 0; i < slacks.length && !rest.isEmpty(); ++i) {
                const at = 12 * (i * this.slotCount + slot);
                const dx = m[at] * x + m[at + 1] * y + m[at + 2] * z + m[at + 3] - eye.x;
                const dy = m[at + 4] * x + m[at + 5] * y + m[at + 6] * z + m[at + 7] - eye.y;
                const dz = m[at + 8] * x + m[at + 9] * y + m[at + 10] * z + m[at + 11] - eye.z;
                const scaleSquared = m[at] * m[at] + m[at + 1] * m[at + 1] + m[at + 2] * m[at + 2] + 1e-30;
                slacks[i] = Math.min(slacks[i], angle * Math.sqrt((dx * dx + dy * dy + dz * dz) / scaleSquared));
            }
        });
        return slacks;
    }

    /** To be called when the palette has been filled. */
    upload(): void {
        this.texture.needsUpdate = true;
    }

    addBounds(box: Box3, element?: number): void {
        const [own, center, half, low, high] = [new Box3(), new Vector3(), new Vector3(), new Vector3(), new Vector3()];
        const m = this.palette;
        this.boxes.forEach((rest, slot) => {
            if (rest.isEmpty()) return;
            const { x, y, z } = rest.getCenter(center);
            rest.getSize(half).multiplyScalar(0.5);
            this.elements.forEach((each, instance) => {
                if (element !== undefined && each !== element) return;
                for (let axis = 0, at = 12 * (instance * this.slotCount + slot); axis < 3; ++axis, at += 4) {
                    const middle = m[at] * x + m[at + 1] * y + m[at + 2] * z + m[at + 3];
                    const reach =
                        Math.abs(m[at]) * half.x + Math.abs(m[at + 1]) * half.y + Math.abs(m[at + 2]) * half.z;
                    low.setComponent(axis, middle - reach);
                    high.setComponent(axis, middle + reach);
                }
                if (!low.equals(high)) own.expandByPoint(low).expandByPoint(high);
            });
        });
        this.object.updateWorldMatrix(true, false);
        box.union(own.applyMatrix4(this.object.matrixWorld));
    }

    dispose(): void {
        this.texture.dispose();
    }
}
