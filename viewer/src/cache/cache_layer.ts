import { Box3, type Camera, type Object3D, type WebGLRenderer } from "three";
import { Buffers } from "../draw/buffers.ts";
import { Layer } from "../draw/layer.ts";
import { Ellipsoids } from "./ellipsoids.ts";
import { type CacheObject, isPosed, type Played, type Player } from "./player.ts";
import { Posed } from "./posed.ts";

/** An object whose vertices are decoded for every picture. */
interface Streamed {
    source: CacheObject;
    element: number;
    object: Object3D;
    /** Whether there is anything of it at the posed time. */
    isPresent?: boolean;
    fill(played: Played): void;
}

/** The thickness of a liquid that has no channel, of 255. */
const plainThickness = 170;

/** Some objects of a cache, drawn as a game would draw them. */
export class CacheLayer extends Layer {
    private readonly player: Player;
    private readonly elapsed = { value: 0 };
    private readonly streamed: Streamed[] = [];
    private readonly posed: Posed[] = [];
    private readonly ellipsoids: Ellipsoids[] = [];
    private covered = new Set<string>();
    private time = 0;

    constructor(name: string, player: Player, objects: CacheObject[], rank: number) {
        super(
            name,
            objects.map(({ path }) => path.slice(1)),
        );
        this.player = player;
        this.kind = objects.length === 1 ? objects[0].kind : `${objects.length} objects`;
        const placeAt = (object: CacheObject, time: number) => player.play(object, time, true).transform.join();
        this.moves = objects.some(
            (each) => each.kind !== "rigid" || placeAt(each, player.start) !== placeAt(each, player.end),
        );
        this.setDefaultColors(rank);
        this.group.scale.setScalar(player.unit);
        if (player.isZUp) this.group.rotation.x = -Math.PI / 2;
        const sharers = new Map<string, number[]>();
        objects.forEach((object, element) => {
            const key = [object.meshNumber, object.matrixCount].join();
            if (!isPosed(object)) this.streamed.push({ source: object, element, ...this.drawing(object, element) });
            else if (!sharers.get(key)?.push(element)) sharers.set(key, [element]);
        });
        for (const { object } of this.streamed) object.matrixAutoUpdate = false;
        for (const elements of sharers.values())
            this.posed.push(
                new Posed(
                    this,
                    player,
                    elements.map((element) => objects[element]),
                    elements,
                ),
            );
    }

    /** From the next pose on it leaves out those elements, which something else draws. */
    cover(elements: Set<string>): void {
        if (elements.size === 0 && this.covered.size === 0) return;
        this.covered = elements;
        this.paint((element) => (elements.has(element) ? "hidden" : undefined));
    }

    pose(time: number): void {
        this.time = time;
        for (const each of this.streamed) {
            const played = this.player.play(each.source, time);
            each.isPresent = played.isVisible && played.vertexCount > 0;
            each.object.visible = each.isPresent && !this.covered.has(this.elements[each.element]);
            each.object.matrix.fromArray([...played.transform, 0, 0, 0, 1]).transpose();
            each.object.matrixWorldNeedsUpdate = true;
            if (each.object.visible) each.fill(played);
        }
        this.nudge(0);
    }

    /** What is streamed goes along its motion vectors. */
    nudge(seconds: number): void {
        this.elapsed.value = seconds;
        for (const posed of this.posed) posed.pose(this.time + seconds);
    }

    override prepare(renderer: WebGLRenderer, camera: Camera, width: number, height: number): void {
        for (const posed of this.posed) posed.prepare(camera);
        for (const each of this.ellipsoids) each.prepare(renderer, camera, width, height);
    }

    addBounds(box: Box3, element?: number): void {
        for (const posed of this.posed) posed.addBounds(box, element);
        for (const { source, object, isPresent, element: own } of this.streamed) {
            if (!isPresent || (element ?? own) !== own) continue;
            this.player.play(source, this.time);
            const bounds = new Box3().setFromArray(this.player.stream("positions"));
            const reach = this.player.stream("radii").reduce((most, radius) => Math.max(most, radius), 0);
            object.updateWorldMatrix(true, false);
            box.union(bounds.expandByScalar(reach).applyMatrix4(object.matrixWorld));
        }
    }

    override dispose(): void {
        super.dispose();
        for (const each of [...this.posed, ...this.ellipsoids]) each.dispose();
    }

    private drawing(source: CacheObject, element: number): Pick<Streamed, "object" | "fill"> {
        if (source.kind !== "ellipsoids")
            return source.kind === "points" ? this.sprites(element) : this.mesh(source, element);
        const ellipsoids = new Ellipsoids({ elapsed: this.elapsed }, source.hasChannel);
        this.ellipsoids.push(ellipsoids);
        this.group.add(ellipsoids.object);
        this.features.add("liquid").add("ellipsoids");
        return { object: ellipsoids.object, fill: ({ vertexCount }) => ellipsoids.fill(this.player, vertexCount) };
    }

    private mesh(source: CacheObject, element: number): Pick<Streamed, "object" | "fill"> {
        const { player } = this;
        const buffers = new Buffers();
        const isLiquid = source.kind === "changing" || source.hasChannel;
        let stored = -1;
        const fill = ({ number, vertexCount }: Played) => {
            buffers.set("position", player.stream("positions"), 3).set("normal", player.stream("normals"), 3);
            buffers.set("motion", player.stream("velocities"), 3);
            const channel = player.stream("channel");
            if (isLiquid) buffers.set("channel", source.hasChannel ? channel : channel.fill(plainThickness), 1);
            if (source.kind === "changing" ? number === stored : stored >= 0) return;
            stored = number;
            buffers.set("element", new Float32Array(vertexCount).fill(element), 1);
            buffers.set("color", new Uint8Array(4 * vertexCount), 4).setIndices(player.stream("indices"));
        };
        return { object: this.add(isLiquid ? "liquid" : "surface", buffers, { elapsed: this.elapsed }), fill };
    }

    private sprites(element: number): Pick<Streamed, "object" | "fill"> {
        const { player } = this;
        const buffers = Buffers.quads();
        const fill = ({ vertexCount }: Played) => {
            const [colors, ages, lifetimes] = [
                player.stream("colors"),
                player.stream("ages"),
                player.stream("lifetimes"),
            ];
            // The shader takes square roots of colours, and an alpha of 0 for none.
            const roots = colors.map((byte, i) => (i % 4 === 3 ? Math.max(byte, 1) : Math.sqrt(255 * byte)));
            buffers.setForInstances("center", player.stream("positions"), 3);
            buffers.setForInstances("motion", player.stream("velocities"), 3);
            buffers.setForInstances("color", roots, 4);
            buffers.setForInstances("size", player.stream("sizes"), 1);
            buffers.setForInstances(
                "spent",
                ages.map((age, i) => (lifetimes[i] > 0 ? age / lifetimes[i] : 0)),
                1,
            );
            buffers.setForInstances("element", new Float32Array(vertexCount).fill(element), 1).count = vertexCount;
        };
        return { object: this.add("sprite", buffers, { elapsed: this.elapsed }), fill };
    }
}
