import { type Box3, type Camera, Vector3, type WebGLRenderer } from "three";
import { Layer } from "../draw/layer.ts";
import { type Ink, Marks } from "../draw/marks.ts";
import type { Build, CrowdFacts } from "../protocol.ts";
import { options } from "../show.ts";
import { Figures, Joints } from "./joints.ts";

const massInk: Ink = [255, 90, 220, 255];
const wholeInk: Ink = [120, 255, 235, 255];
const brokenInk: Ink = [255, 70, 50, 255];
const axisInk: Ink = [255, 255, 255, 255];
/** Half the length at which a hinge's axle or a slider's rail is drawn. Metres. */
const axisReach = 0.12;

/** Agents, with at most two draw calls for each model however many they are. */
export class CrowdLayer extends Layer {
    /** False while an agent of any layer is selected. */
    marksAll = true;
    private readonly starts: Uint32Array;
    private readonly joints: Joints;
    private readonly skins: Figures[];
    private readonly marks = new Marks();
    private builds?: Build[];
    private shapes: Figures[] = [];

    constructor(facts: CrowdFacts, rank: number) {
        super(facts.name, facts.elements);
        [this.kind, this.isExported, this.starts] = [facts.kind, facts.isExported, facts.starts];
        this.setDefaultColors(rank, facts.colors);
        this.joints = new Joints(facts.starts[facts.elements.length]);
        this.skins = facts.models.map(({ skin, instances }) => new Figures(this, skin, instances));
        this.group.position.fromArray(facts.origin);
        this.group.add(this.marks.group);
        if (facts.hasAnatomy) this.features.add("anatomy");
    }

    get lacksAnatomy(): boolean {
        return (
            !this.builds && this.features.has("anatomy") && (options.shapes || options.constraints || options.masses)
        );
    }

    setAnatomy(builds: Build[]): void {
        this.builds = builds;
        this.shapes = builds.map(({ shapes, agents }) => {
            return new Figures(this, shapes, Uint32Array.from(agents.flatMap((agent) => [agent, this.starts[agent]])));
        });
    }

    /** At `t` of the way from one frame's joints to the next's. */
    blend(a: Float32Array, b: Float32Array, t: number): void {
        this.joints.blend(a, b, t);
        for (const figures of [...this.skins, ...this.shapes]) {
            figures.object.visible = this.drawn.includes(figures);
            if (figures.object.visible) figures.follow(this.joints);
        }
    }

    /** Draws the overlays that are wanted over the last blend: of the selected agent, or else of all. */
    mark(time: number): void {
        const [broken, selected] = [new Set<string>(), this.uniforms.selected.value];
        for (const event of options.constraints ? this.events : []) {
            if (event.kind === "break" && event.time <= time + 1e-5) broken.add(`${event.element}/${event.part}`);
        }
        for (const build of options.constraints || options.masses ? (this.builds ?? []) : []) {
            for (const agent of build.agents)
                if (this.marksAll || agent === selected) this.markAgent(build, agent, broken);
        }
        this.marks.flush();
    }

    override prepare(_renderer: WebGLRenderer, camera: Camera): void {
        for (const figures of this.drawn) figures.prepare(camera);
    }

    addBounds(box: Box3, element?: number): void {
        for (const figures of this.drawn) figures.addBounds(box, element);
    }

    override dispose(): void {
        super.dispose();
        for (const figures of [...this.skins, ...this.shapes]) figures.dispose();
    }

    private get drawn(): Figures[] {
        return options.shapes && this.shapes.length > 0 ? this.shapes : this.skins;
    }

    /** A constraint runs from each body's centre to its anchor, and while it holds from one anchor to the other. */
    private markAgent({ bodies, constraints }: Build, agent: number, broken: Set<string>): void {
        const { joints, marks } = this;
        const first = this.starts[agent];
        const centers = bodies.map(({ joint, center }) => joints.carry(first + joint, center, new Vector3()));
        if (options.masses)
            bodies.forEach(({ mass }, i) => marks.dot(centers[i], massInk, Math.min(4 + Math.cbrt(mass), 12)));
        for (const { name, hasAxis, ends } of options.constraints ? constraints : []) {
            const isBroken = broken.has(`${this.elements[agent]}/${name}`);
            const ink = isBroken ? brokenInk : wholeInk;
            const anchors = ends.map(({ body, anchor, axis }) => {
                const at = joints.carry(first + bodies[body].joint, anchor, new Vector3());
                marks.line(centers[body], at, ink);
                marks.dot(at, ink, isBroken ? 9 : 5);
                if (!hasAxis) return at;
                const along = joints
                    .carry(first + bodies[body].joint, axis, new Vector3(), 0)
                    .multiplyScalar(axisReach);
                marks.line(at.clone().sub(along), along.add(at), axisInk);
                return at;
            });
            if (anchors.length === 2 && !isBroken) marks.line(anchors[0], anchors[1], ink);
        }
    }
}
