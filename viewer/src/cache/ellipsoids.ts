import {
    AddEquation,
    type Camera,
    CustomBlending,
    FloatType,
    HalfFloatType,
    Mesh,
    NearestFilter,
    type Object3D,
    OneFactor,
    RedFormat,
    RGFormat,
    Vector2,
    type WebGLRenderer,
    WebGLRenderTarget,
} from "three";
import { Buffers } from "../draw/buffers.ts";
import { release } from "../draw/layer.ts";
import { material, screenPass, type Uniforms, unpickable } from "../draw/materials.ts";
import ellipsoid from "../shaders/ellipsoid.glsl";
import smooth from "../shaders/ellipsoid_smooth.glsl";
import surface from "../shaders/ellipsoid_surface.glsl";
import liquidLight from "../shaders/liquid_light.glsl";
import { options } from "../show.ts";
import type { Player } from "./player.ts";

/** The radius of each round of smoothing, in sizes of an ellipsoid. The second takes out the streaks of the first. */
const rounds = [1.1, 0.4];

function depthTarget(depthBuffer: boolean): WebGLRenderTarget {
    const filters = { minFilter: NearestFilter, magFilter: NearestFilter };
    return new WebGLRenderTarget(1, 1, { type: FloatType, format: RGFormat, depthBuffer, ...filters });
}

/** Ellipsoids as one smooth surface, made in screen space. */
export class Ellipsoids {
    /** Goes into the scene, and its matrix places the ellipsoids. */
    readonly object: Object3D;
    private readonly buffers = Buffers.quads();
    private readonly depths = depthTarget(true);
    private readonly halfSmoothed = depthTarget(false);
    private readonly thicknesses = new WebGLRenderTarget(1, 1, {
        type: HalfFloatType,
        format: RedFormat,
        depthBuffer: false,
    });
    private readonly smoothing = {
        depths: { value: this.depths.texture },
        direction: { value: new Vector2() },
        radius: { value: 0 },
    };
    private readonly fullThickness = { value: 1 };
    private readonly passes: Record<"depth" | "thickness" | "smooth", Mesh>;
    /** The mean radius of those that make up most of the surface, in the cache's units. */
    private size = 1;

    constructor(uniforms: Uniforms, hasChannel: boolean) {
        const adding = {
            blending: CustomBlending,
            blendEquation: AddEquation,
            blendSrc: OneFactor,
            blendDst: OneFactor,
        };
        this.passes = {
            depth: new Mesh(this.buffers.geometry, material(ellipsoid, uniforms, { defines: { DEPTH: 1 } })),
            thickness: new Mesh(this.buffers.geometry, material(ellipsoid, uniforms, { ...adding, depthTest: false })),
            smooth: screenPass(smooth, this.smoothing, { depthTest: false }),
        };
        for (const pass of Object.values(this.passes)) pass.frustumCulled = pass.matrixAutoUpdate = false;
        const inputs = {
            depths: { value: this.depths.texture },
            thicknesses: { value: this.thicknesses.texture },
            fullThickness: this.fullThickness,
            channelShare: { value: hasChannel ? 0.7 : 0 },
        };
        this.object = screenPass(liquidLight + surface, inputs, { transparent: true, forceSinglePass: true });
        this.object.layers.set(unpickable);
        this.object.renderOrder = -2;
    }

    /** Takes what was last played. */
    fill(player: Player, count: number): void {
        const radii = player.stream("radii");
        const { buffers } = this;
        buffers.setForInstances("center", player.stream("positions"), 3);
        buffers.setForInstances("motion", player.stream("velocities"), 3);
        buffers.setForInstances("orientation", player.stream("orientations"), 4);
        buffers.setForInstances("channel", player.stream("channel"), 1);
        buffers.setForInstances("radii", radii, 3).count = count;
        let [squares, cubes] = [0, 0];
        for (let i = 0; i < radii.length; i += 3) {
            const volume = radii[i] * radii[i + 1] * radii[i + 2];
            squares += Math.cbrt(volume) ** 2;
            cubes += volume;
        }
        if (squares > 0) this.size = cubes / squares;
    }

    prepare(renderer: WebGLRenderer, camera: Camera, width: number, height: number): void {
        if (!this.object.visible) return;
        if (!renderer.extensions.has("EXT_color_buffer_float"))
            throw new Error("This browser cannot draw to float textures, which ellipsoids need; try another.");
        const run = (pass: Mesh, target: WebGLRenderTarget) => {
            pass.matrixWorld.copy(this.object.matrixWorld);
            pass.matrixWorldAutoUpdate = false;
            target.setSize(width, height);
            renderer.setRenderTarget(target);
            renderer.clear();
            renderer.render(pass, camera);
        };
        this.object.updateWorldMatrix(true, false);
        const size = this.size * this.object.matrixWorld.getMaxScaleOnAxis();
        this.fullThickness.value = 8 * size;
        renderer.setClearColor(0, 0);
        run(this.passes.depth, this.depths);
        run(this.passes.thickness, this.thicknesses);
        for (const round of options.smoothing > 0 ? rounds : []) {
            this.smoothing.radius.value = round * size * options.smoothing;
            for (const [x, from, to] of [
                [1, this.depths, this.halfSmoothed],
                [0, this.halfSmoothed, this.depths],
            ] as const) {
                this.smoothing.direction.value.set(x, 1 - x);
                this.smoothing.depths.value = from.texture;
                run(this.passes.smooth, to);
            }
        }
    }

    dispose(): void {
        for (const pass of Object.values(this.passes)) release(pass);
        for (const target of [this.depths, this.halfSmoothed, this.thicknesses]) target.dispose();
    }
}
