import { BufferAttribute, InstancedBufferAttribute, InstancedBufferGeometry, BufferGeometry, Sphere } from "three";

type Numbers = Float32Array | Uint32Array | Uint8Array;

/** Geometry that is filled anew on each frame. Its buffers only grow, so playing allocates nothing on the GPU. */
export class Buffers {
    readonly geometry: BufferGeometry;

    constructor(isInstanced = false) {
        this.geometry = isInstanced ? new InstancedBufferGeometry() : new BufferGeometry();
        this.geometry.boundingSphere = new Sphere();
        this.count = 0;
    }

    /** Instances of a square from -1 to 1. */
    static quads(): Buffers {
        const corners = new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
        return new Buffers(true).set("position", corners, 3).setIndices(new Uint32Array([0, 1, 2, 0, 2, 3]));
    }

    /** Of instances if it has any, and else of indices or vertices. */
    set count(count: number) {
        if (this.geometry instanceof InstancedBufferGeometry) this.geometry.instanceCount = count;
        else this.geometry.setDrawRange(0, count);
    }

    /** Bytes stand for numbers from 0 to 1. */
    set(name: string, values: Numbers, width: number, Kind = BufferAttribute): this {
        const old = this.geometry.getAttribute(name) as BufferAttribute | undefined;
        this.geometry.setAttribute(name, this.filled(old, values, width, Kind));
        return this;
    }

    setForInstances(name: string, values: Numbers, width: number): this {
        return this.set(name, values, width, InstancedBufferAttribute);
    }

    setIndices(indices: Uint32Array): this {
        this.geometry.setIndex(this.filled(this.geometry.index, indices, 1, BufferAttribute));
        this.geometry.setDrawRange(0, indices.length);
        return this;
    }

    private filled(old: BufferAttribute | null | undefined, values: Numbers, width: number, Kind = BufferAttribute) {
        let attribute = old;
        if (!attribute || attribute.array.length < values.length) {
            this.geometry.dispose();
            const room = old ? Math.ceil(values.length / 8) * 12 : Math.max(values.length, 12);
            const array = new (values.constructor as new (length: number) => Numbers)(room);
            attribute = new Kind(array, width, values instanceof Uint8Array);
        }
        attribute.array.set(values);
        attribute.clearUpdateRanges();
        attribute.addUpdateRange(0, Math.max(values.length, 1));
        attribute.needsUpdate = true;
        return attribute;
    }
}
