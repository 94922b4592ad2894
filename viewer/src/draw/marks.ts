import { Group, LineSegments, Points, type Vector3 } from "three";
import mark from "../shaders/mark.glsl";
import { Buffers } from "./buffers.ts";
import { material, unpickable } from "./materials.ts";

/** Red, green, blue and alpha, from 0 to 255. */
export type Ink = [number, number, number, number];

class Strokes {
    readonly buffers = new Buffers();
    private positions: number[] = [];
    private colors: number[] = [];
    private sizes: number[] = [];

    add(at: Vector3, ink: Ink, size: number): void {
        this.positions.push(at.x, at.y, at.z);
        this.colors.push(ink[0], ink[1], ink[2], ink[3]);
        this.sizes.push(size);
    }

    flush(): void {
        this.buffers.set("position", new Float32Array(this.positions), 3).set("color", new Uint8Array(this.colors), 4);
        this.buffers.set("size", new Float32Array(this.sizes), 1).count = this.sizes.length;
        [this.positions, this.colors, this.sizes] = [[], [], []];
    }
}

/** Lines and dots, by default in front of everything. */
export class Marks {
    readonly group = new Group();
    private readonly lines = new Strokes();
    private readonly dots = new Strokes();

    constructor(depthTest = false) {
        const settings = { depthTest, depthWrite: false, transparent: true };
        this.group.add(
            new LineSegments(this.lines.buffers.geometry, material(mark, {}, settings)),
            new Points(this.dots.buffers.geometry, material(mark, {}, { ...settings, defines: { DOTS: 1 } })),
        );
        this.group.children.forEach((object, i) => {
            object.frustumCulled = false;
            object.renderOrder = depthTest ? -1 : 10 + i;
            object.layers.set(unpickable);
        });
        this.flush();
    }

    line(from: Vector3, to: Vector3, ink: Ink): void {
        this.lines.add(from, ink, 0);
        this.lines.add(to, ink, 0);
    }

    dot(at: Vector3, ink: Ink, pixels: number): void {
        this.dots.add(at, ink, pixels);
    }

    /** Shows what was added since the last time, and nothing older. */
    flush(): void {
        for (const [i, strokes] of [this.lines, this.dots].entries()) {
            strokes.flush();
            this.group.children[i].visible = strokes.buffers.geometry.drawRange.count > 0;
        }
    }
}
