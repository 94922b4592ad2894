import { Mesh } from "three";
import { ask } from "../api.ts";
import { Buffers } from "../draw/buffers.ts";
import { Layer } from "../draw/layer.ts";
import { material, unpickable } from "../draw/materials.ts";
import type { Errors } from "../protocol.ts";
import errorMap from "../shaders/error_map.glsl";

/** A cache's meshes on one stored frame, coloured by their distance from the source. */
export class ErrorMap extends Layer {
    /** Of the meshes that it draws. */
    paths: string[] = [];
    /** Of those meshes on that frame. Metres. */
    rms = 0;
    largest = 0;
    /** What the hottest colour stands for. It only grows, so that frames can be compared. */
    readonly scale = { value: 1e-9 };
    private readonly buffers = new Buffers();
    private loaded?: Errors & { key: string };

    constructor() {
        super("error map", []);
        const mesh = new Mesh(this.buffers.geometry, material(errorMap, { greatestError: this.scale }));
        mesh.frustumCulled = false;
        mesh.layers.set(unpickable);
        this.group.add(mesh);
    }

    async load(id: string, source: string, time: number, isShown: (path: string) => boolean): Promise<void> {
        const key = [source, time].join();
        if (key !== this.loaded?.key) this.loaded = { ...(await ask<Errors>("errors", { id, source, time })), key };
        const { origin, meshes, positions, normals, errors, indices } = this.loaded;
        const shown = meshes.filter(({ path }) => isShown(path));
        const kept = new Uint32Array(indices.length);
        let [cornerCount, vertexCount, squares, largest] = [0, 0, 0, 0];
        for (const { vertices, corners } of shown) {
            kept.set(indices.subarray(...corners), cornerCount);
            cornerCount += corners[1] - corners[0];
            vertexCount += vertices[1] - vertices[0];
            for (const error of errors.subarray(...vertices)) {
                squares += error * error;
                largest = Math.max(largest, error);
            }
        }
        this.paths = shown.map(({ path }) => path);
        this.group.position.fromArray(origin);
        this.buffers
            .set("position", positions, 3)
            .set("normal", normals, 3)
            .set("error", errors, 1)
            .setIndices(kept.subarray(0, cornerCount));
        [this.rms, this.largest] = [Math.sqrt(squares / Math.max(vertexCount, 1)), largest];
        // A stray droplet would otherwise leave all the rest one colour.
        this.scale.value = Math.max(this.scale.value, Math.min(this.largest, 4 * this.rms));
    }

    addBounds(): void {
        // Its cache has the same.
    }
}
