import { type Box3, type Object3D, Vector3 } from "three";
import { Buffers } from "../draw/buffers.ts";
import { Layer } from "../draw/layer.ts";
import { type Ink, Marks } from "../draw/marks.ts";
import type { Batch, ShapeFacts, Shapes, ShotEvent } from "../protocol.ts";
import { options } from "../show.ts";

const shaders = { solids: "surface", liquids: "liquid", sprites: "sprite", lines: "curve" } as const;
type Sort = keyof typeof shaders;
const sorts = Object.keys(shaders) as Sort[];
const gripInk: Ink = [70, 255, 130, 255];

function fill(buffers: Buffers, sort: Sort, batch: Batch): void {
    const set = sort === "sprites" ? buffers.setForInstances.bind(buffers) : buffers.set.bind(buffers);
    set(sort === "sprites" ? "center" : "position", batch.positions, 3);
    set("motion", batch.motions, 3);
    set("color", batch.colors, 4);
    set("element", batch.elements, 1);
    if (batch.normals.length > 0) set("normal", batch.normals, 3);
    if (sort === "liquids") set("channel", batch.values, 1);
    if (sort === "sprites") {
        set("size", batch.values, 1);
        set("spent", batch.spent, 1).count = batch.values.length;
    } else {
        buffers.setIndices(batch.indices);
    }
}

/** One draw call for each sort of shape. */
class Batches {
    shapes?: Shapes;
    readonly elapsed = { value: 0 };
    private readonly drawn = new Map<Sort, { buffers: Buffers; object: Object3D }>();

    show(layer: Layer, shapes: Shapes): void {
        if (shapes === this.shapes) return;
        this.shapes = shapes;
        for (const sort of sorts) {
            const batch = shapes[sort];
            if (batch && !this.drawn.has(sort)) {
                const buffers = sort === "sprites" ? Buffers.quads() : new Buffers();
                this.drawn.set(sort, { buffers, object: layer.add(shaders[sort], buffers, { elapsed: this.elapsed }) });
            }
            const drawn = this.drawn.get(sort);
            if (!drawn) continue;
            drawn.object.visible = batch !== null;
            drawn.object.position.fromArray(shapes.origin);
            if (batch) fill(drawn.buffers, sort, batch);
        }
    }
}

export function addShapeBounds(box: Box3, shapes: Shapes, element?: number): void {
    const [point, origin] = [new Vector3(), new Vector3(...shapes.origin)];
    for (const batch of sorts.map((sort) => shapes[sort])) {
        batch?.elements.forEach((each, i) => {
            if (element === undefined || each === element)
                box.expandByPoint(point.fromArray(batch.positions, 3 * i).add(origin));
        });
    }
}

/** Meshes, points and curves, which the server has put in the world. */
export class ShapeLayer extends Layer {
    private readonly still = new Batches();
    private readonly moving = new Batches();
    private readonly marks = new Marks();

    constructor(facts: ShapeFacts, rank: number) {
        super(facts.name, facts.elements);
        [this.kind, this.isExported, this.moves] = [facts.kind, facts.isExported, facts.moves];
        this.setDefaultColors(rank);
        this.still.show(this, facts.still);
        this.group.add(this.marks.group);
        if (["strip", "flesh", "suckers"].includes(this.kind)) this.features.add("grips");
    }

    /** `elapsed` is the seconds from the sample of `shapes` to `time`. */
    pose(shapes: Shapes, elapsed: number, time: number): void {
        this.moving.show(this, shapes);
        this.shift(elapsed);
        if (shapes.grips) this.features.add("grips");
        this.marks.group.visible = options.grips && this.features.has("grips");
        if (this.marks.group.visible) this.markGrips(shapes, elapsed, time);
    }

    shift(elapsed: number): void {
        this.moving.elapsed.value = elapsed;
    }

    addBounds(box: Box3, element?: number): void {
        for (const { shapes } of [this.still, this.moving]) if (shapes) addShapeBounds(box, shapes, element);
    }

    /** Suckers say where they are. Other points that stick are marked where their events say that they took hold. */
    private markGrips({ grips, origin }: Shapes, elapsed: number, time: number): void {
        const [point, motion] = [new Vector3(), new Vector3()];
        const from = this.marks.group.position.fromArray(origin);
        for (let i = 0; grips && i < grips.positions.length; i += 3) {
            point.fromArray(grips.positions, i).addScaledVector(motion.fromArray(grips.motions, i), elapsed);
            this.marks.dot(point, gripInk, 8);
        }
        const holding = new Map<string, ShotEvent>();
        for (const event of this.kind === "suckers" ? [] : this.events) {
            if (event.time > time + 1e-5) break;
            if (event.kind === "grip") holding.set(`${event.element}/${event.part}`, event);
            if (event.kind === "release") holding.delete(`${event.element}/${event.part}`);
        }
        for (const { position } of holding.values()) this.marks.dot(point.fromArray(position).sub(from), gripInk, 6);
        this.marks.flush();
    }
}
