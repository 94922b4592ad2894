import {
    type Box3,
    type Camera,
    DataTexture,
    FloatType,
    Group,
    LineSegments,
    type Material,
    Mesh,
    type Object3D,
    type RawShaderMaterial,
    RGBAFormat,
    type WebGLRenderer,
} from "three";
import type { ShotEvent, Triple } from "../protocol.ts";
import curve from "../shaders/curve.glsl";
import liquid from "../shaders/liquid.glsl";
import liquidLight from "../shaders/liquid_light.glsl";
import review from "../shaders/review.glsl";
import sprite from "../shaders/sprite.glsl";
import surface from "../shaders/surface.glsl";
import type { Buffers } from "./buffers.ts";
import { material, type Uniforms } from "./materials.ts";

/** As in review.glsl. */
export const styles = { solid: 0, ghost: 1, wire: 2, pick: 3 };
export type Style = keyof typeof styles;

/** Linear, or "hidden". Nothing leaves an element its own colours. */
export type Paint = Triple | "hidden" | undefined;

const shaders = { surface, liquid: liquidLight + liquid, sprite, curve };
const brightColors: Triple[] = [
    [0.62, 0.14, 0.07],
    [0.08, 0.26, 0.6],
    [0.72, 0.42, 0.06],
    [0.06, 0.4, 0.28],
    [0.38, 0.15, 0.5],
];
const dullColor: Triple = [0.2, 0.195, 0.18];

export function floatTexture(width: number, texels: number): [DataTexture, Float32Array] {
    const height = Math.max(1, Math.ceil(texels / width));
    const values = new Float32Array(4 * width * height);
    return [new DataTexture(values, width, height, RGBAFormat, FloatType), values];
}

/** Frees all that the GPU holds for an object and those under it. */
export function release(top: Object3D): void {
    top.removeFromParent();
    top.traverse((object) => {
        const drawn = object as Partial<Mesh>;
        drawn.geometry?.dispose();
        (drawn.material as Material | undefined)?.dispose();
    });
}

/** Named elements that are shown, hidden, painted and picked together. */
export abstract class Layer {
    readonly group = new Group();
    readonly name: string;
    readonly elements: string[];
    /** As in the shot file; empty for a file's. */
    kind = "";
    isExported = true;
    /** Whether it is action, and not scenery. */
    moves = true;
    events: ShotEvent[] = [];
    /** Which of the options it has any use for. */
    readonly features = new Set<string>();

    readonly uniforms;
    private readonly paints: Float32Array;
    private readonly defaults: Float32Array;
    private readonly styled: { material: RawShaderMaterial; isSprite: boolean }[] = [];

    constructor(name: string, elements: string[]) {
        this.name = name;
        this.elements = elements;
        const [texture, paints] = floatTexture(1024, elements.length);
        this.paints = paints;
        this.defaults = paints.slice();
        this.uniforms = {
            paints: { value: texture },
            style: { value: styles.solid },
            selected: { value: -1 },
            firstPickId: { value: 0 },
        };
    }

    /** Adds to `box` one element as it is posed, or all. */
    abstract addBounds(box: Box3, element?: number): void;

    /** Draws whatever must be ready before the picture is. */
    prepare?(renderer: WebGLRenderer, camera: Camera, width: number, height: number): void;

    /** Colours what has no colour by the layer's `rank`, with each element a little unlike its neighbours. */
    setDefaultColors(rank: number, own?: Uint8Array): void {
        const isAction = this.moves && this.kind !== "import" && this.kind !== "fracture";
        const base = isAction ? brightColors[rank % brightColors.length] : dullColor;
        for (let i = 0; i < this.elements.length; ++i) {
            const shade = 1 + (isAction ? 0.6 : 0.15) * ((((i + 0.809) * 0.618) % 1) - 0.5);
            for (let c = 0; c < 3; ++c)
                this.defaults[4 * i + c] = own?.[4 * i + 3] ? (own[4 * i + c] / 255) ** 2 : base[c] * shade;
        }
        this.paint(() => undefined);
    }

    paint(paintOf: (element: string) => Paint): void {
        this.paints.set(this.defaults);
        this.elements.forEach((element, i) => {
            const paint = paintOf(element);
            if (paint) this.paints.set(paint === "hidden" ? [0, 0, 0, 2] : [...paint, 1], 4 * i);
        });
        this.uniforms.paints.value.needsUpdate = true;
    }

    /** Makes an object of the layer that follows its paint and its style. */
    add(shader: keyof typeof shaders, buffers: Buffers, uniforms: Uniforms, defines = {}): Object3D {
        const made = material(review + shaders[shader], { ...this.uniforms, ...uniforms }, { defines });
        const object = new (shader === "curve" ? LineSegments : Mesh)(buffers.geometry, made);
        object.frustumCulled = false;
        this.styled.push({ material: made, isSprite: shader === "sprite" });
        this.group.add(object);
        if (shader === "liquid" || shader === "sprite") this.features.add(shader);
        return object;
    }

    setStyle(style: Style, showsSprites: boolean): void {
        this.uniforms.style.value = styles[style];
        for (const { material, isSprite } of this.styled) {
            material.wireframe = style === "wire";
            material.transparent = style !== "pick" && (isSprite || style !== "solid");
            material.depthWrite = !material.transparent;
            material.forceSinglePass = true;
            material.visible = !isSprite || (showsSprites && style !== "wire");
        }
    }

    dispose(): void {
        release(this.group);
        this.uniforms.paints.value.dispose();
    }
}
