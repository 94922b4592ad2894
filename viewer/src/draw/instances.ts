import { Box3, type DataTexture, type Object3D, Vector3 } from "three";
import type { Skin } from "../protocol.ts";
import { Buffers } from "./buffers.ts";
import { floatTexture, type Layer } from "./layer.ts";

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

/** Any number of copies of one skin, each with its own matrices, in one draw call. */
export class Instances {
    readonly object: Object3D;
    readonly slotCount: number;
    /** Instance after instance, three rows of four for each slot. */
    readonly palette: Float32Array;
    private readonly texture: DataTexture;
    private readonly elements: Float32Array;
    /** For each slot, around the vertices that follow it most. */
    private readonly boxes: Box3[];

    /** `elements` has one for each instance. */
    constructor(layer: Layer, skin: Skin, slotCount: number, elements: Float32Array) {
        this.slotCount = slotCount;
        this.elements = elements;
        [this.texture, this.palette] = floatTexture(3 * 512, 3 * slotCount * elements.length);
        this.boxes = Array.from({ length: slotCount }, () => new Box3());
        const point = new Vector3();
        let influences = 1;
        for (let i = 0; 3 * i < skin.positions.length; ++i) {
            this.boxes[skin.slots[4 * i]].expandByPoint(point.fromArray(skin.positions, 3 * i));
            while (influences < 4 && skin.weights[4 * i + influences] > 0) ++influences;
        }
        const buffers = new Buffers(true).set("position", skin.positions, 3).set("normal", skin.normals, 3);
        buffers.set("color", skin.colors, 4).set("slots", skin.slots, 4).set("weights", skin.weights, 4);
        buffers.setForInstances("element", elements, 1).setIndices(skin.indices).count = elements.length;
        const own = { palette: { value: this.texture }, slotCount: { value: slotCount } };
        this.object = layer.add("surface", buffers, own, { SKINNED: 1, INFLUENCES: influences });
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
