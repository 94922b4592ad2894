import { Mesh } from "three";
import { ask } from "../api.ts";
import { Buffers } from "../draw/buffers.ts";
import { Layer } from "../draw/layer.ts";
import { material, unpickable } from "../draw/materials.ts";
import type { Errors } from "../protocol.ts";
import errorMap from "../shaders/error_map.glsl";

/** A cache's meshes on one stored frame, coloured by their distance from the source. */
export class ErrorMap extends Layer {
    /** Of that frame. Metres. */
    rms = 0;
    largest = 0;
    /** What the hottest colour stands for. It only grows, so that frames can be compared. */
    readonly scale = { value: 1e-9 };
    private readonly buffers = new Buffers();
    private shown = "";

    constructor() {
        super("error map", []);
        const mesh = new Mesh(this.buffers.geometry, material(errorMap, { greatestError: this.scale }));
        mesh.frustumCulled = false;
        mesh.layers.set(unpickable);
        this.group.add(mesh);
    }

    async load(id: string, source: string, time: number): Promise<void> {
        const key = [source, time].join();
        if (key === this.shown) return;
        const { origin, positions, normals, errors, indices } = await ask<Errors>("errors", { id, source, time });
        this.shown = key;
        this.group.position.fromArray(origin);
        this.buffers
            .set("position", positions, 3)
            .set("normal", normals, 3)
            .set("error", errors, 1)
            .setIndices(indices);
        this.rms = Math.sqrt(errors.reduce((sum, error) => sum + error * error, 0) / Math.max(errors.length, 1));
        this.largest = errors.reduce((most, error) => Math.max(most, error), 0);
        // A stray droplet would otherwise leave all the rest one colour.
        this.scale.value = Math.max(this.scale.value, Math.min(this.largest, 4 * this.rms));
    }

    addBounds(): void {
        // Its cache has the same.
    }
}
