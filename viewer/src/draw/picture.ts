import { Color, LinearSRGBColorSpace, Scene, Vector3, WebGLRenderer, WebGLRenderTarget } from "three";
import present from "../shaders/present.glsl";
import { options } from "../show.ts";
import type { Layer, Style } from "./layer.ts";
import { Marks } from "./marks.ts";
import { screenPass, shared, unpickable } from "./materials.ts";
import type { Viewpoint } from "./viewpoint.ts";

/** One of the pictures that lie side by side. */
export interface Pane {
    label: string;
    layers: { layer: Layer; style: Style }[];
}

/** Pixels of the canvas, from its lower left. */
interface Rectangle {
    x: number;
    y: number;
    width: number;
    height: number;
}

// Shaders give display values, so nothing is converted.
const background = new Color().setHex(0x262a31, LinearSRGBColorSpace);
const margin = new Color().setHex(0x101215, LinearSRGBColorSpace);
const pickSize = 7;

/** Draws panes on the canvas, and tells what lies under a pixel. */
export class Picture {
    private readonly renderer: WebGLRenderer;
    private readonly viewpoint: Viewpoint;
    private readonly scene = new Scene();
    private readonly target: WebGLRenderTarget;
    private readonly pickTarget = new WebGLRenderTarget(pickSize, pickSize);
    private readonly share = { value: 1 };
    private readonly presenting;
    private readonly grid = new Marks(true);
    private panes: Pane[] = [];

    /** Throws if the browser has no WebGL 2. */
    constructor(canvas: HTMLCanvasElement, viewpoint: Viewpoint) {
        const context = canvas.getContext("webgl2", { alpha: false, antialias: false, preserveDrawingBuffer: true });
        if (!context) {
            throw new Error(
                "This browser has no WebGL 2, which the viewer draws with. Turn on its hardware acceleration, " +
                    "use another browser, or make a movie with welter playblast.",
            );
        }
        this.viewpoint = viewpoint;
        this.renderer = new WebGLRenderer({ canvas, context });
        this.renderer.outputColorSpace = LinearSRGBColorSpace;
        this.renderer.autoClear = this.renderer.info.autoReset = false;
        const names = context.getExtension("WEBGL_debug_renderer_info");
        const gpu = String(context.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER));
        // With no GPU, antialiasing costs more than it is worth.
        this.target = new WebGLRenderTarget(1, 1, { samples: /swiftshader|llvmpipe/i.test(gpu) ? 0 : 4 });
        const uniforms = { picture: { value: this.target.texture }, share: this.share };
        this.presenting = screenPass(present, uniforms, { transparent: true, depthTest: false, forceSinglePass: true });
    }

    /** Of the last picture. */
    get drawCalls(): number {
        return this.renderer.info.render.calls;
    }

    /** Of a pane with no shot's camera. */
    aspect(paneCount: number): number {
        const canvas = this.renderer.domElement;
        return canvas.clientWidth / paneCount / Math.max(canvas.clientHeight, 1);
    }

    /** Lays a floor at 0 under the viewpoint's subject, and gives the metres between its lines. */
    fitGrid(): number {
        const { center, radius } = this.viewpoint.subject;
        const step = 10 ** Math.round(Math.log10(Math.max(radius, 1e-3) / 5));
        const count = Math.ceil((1.6 * radius) / step) + 1;
        this.grid.group.position.set(Math.round(center.x / step) * step, 0, Math.round(center.z / step) * step);
        for (let i = -count; i <= count; ++i) {
            for (let k = -count; k < count; ++k) {
                const alpha = 46 * Math.max(0, 1 - (Math.hypot(i, k + 0.5) / count) ** 2);
                const at = (x: number, z: number) => new Vector3(x * step, 0, z * step);
                this.grid.line(at(i, k), at(i, k + 1), [200, 210, 230, alpha]);
                this.grid.line(at(k, i), at(k + 1, i), [200, 210, 230, alpha]);
            }
        }
        this.grid.flush();
        return step;
    }

    /** Draws the mean of one picture for each of `moments`, calling it first. */
    draw(panes: Pane[], moments: (() => void)[]): void {
        const { renderer, viewpoint, target } = this;
        const canvas = renderer.domElement;
        const ratio = (shared.pixelRatio.value = Math.min(devicePixelRatio, 2));
        const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((n) =>
            Math.max(8, Math.round(n * ratio)),
        );
        if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
        this.panes = panes;
        renderer.info.reset();
        renderer.setRenderTarget(null);
        renderer.setClearColor(margin, 1);
        renderer.clear();
        viewpoint.camera.layers.enable(unpickable);
        moments.forEach((moment, taken) => {
            moment();
            panes.forEach((pane, index) => {
                const place = this.placeOf(index);
                const frustum = viewpoint.frustum(place.width / place.height);
                viewpoint.project(frustum);
                shared.pixelSize.value = (frustum.top - frustum.bottom) / place.height;
                this.gather(pane);
                if (options.grid) this.scene.add(this.grid.group);
                for (const { layer } of pane.layers)
                    layer.prepare?.(renderer, viewpoint.camera, place.width, place.height);
                target.setSize(place.width, place.height);
                this.render(target, background);
                renderer.setRenderTarget(null);
                renderer.setViewport(place.x, place.y, place.width, place.height);
                this.share.value = 1 / (taken + 1);
                renderer.render(this.presenting, viewpoint.camera);
            });
        });
    }

    /** The element at or just beside a point of the last picture, in CSS pixels from its top left. */
    pick(left: number, top: number): { layer: Layer; element: number } | undefined {
        const canvas = this.renderer.domElement;
        const ratio = shared.pixelRatio.value;
        const index = Math.floor((left / canvas.clientWidth) * this.panes.length);
        const pane = this.panes.at(index);
        if (!pane) return undefined;
        const place = this.placeOf(index);
        const whole = this.viewpoint.frustum(place.width / place.height);
        const pixel = (whole.top - whole.bottom) / place.height;
        const x = whole.left + (left * ratio - place.x) * pixel;
        const y = whole.bottom + (canvas.height - top * ratio - place.y) * pixel;
        const reach = (pixel * ratio * pickSize) / 2;
        this.viewpoint.project({ left: x - reach, right: x + reach, bottom: y - reach, top: y + reach });
        this.viewpoint.camera.layers.disable(unpickable);
        const layers = pane.layers.filter(({ style }) => style !== "wire").map(({ layer }) => layer);
        let next = 1;
        for (const layer of layers) {
            layer.uniforms.firstPickId.value = next;
            next += layer.elements.length;
        }
        this.gather({ label: "", layers: layers.map((layer) => ({ layer, style: "pick" })) });
        this.render(this.pickTarget, new Color(0));
        const ids = new Uint32Array(pickSize * pickSize);
        this.renderer.readRenderTargetPixels(this.pickTarget, 0, 0, pickSize, pickSize, new Uint8Array(ids.buffer));

        // The nearest to the middle wins, but a thin figure wins over the scenery behind it.
        let [best, least] = [undefined as ReturnType<Picture["pick"]>, Infinity];
        ids.forEach((pixels, i) => {
            const id = pixels & 0xffffff;
            const layer = layers.findLast((each) => each.uniforms.firstPickId.value <= id);
            if (!layer) return;
            const away = Math.hypot((i % pickSize) - (pickSize >> 1), Math.floor(i / pickSize) - (pickSize >> 1));
            const cost = away + (layer.kind === "crowd" ? 0 : pickSize);
            if (cost < least) [best, least] = [{ layer, element: id - layer.uniforms.firstPickId.value }, cost];
        });
        return best;
    }

    /** Where a point of the world lies in a pane of the last picture, in CSS pixels from the canvas's top left. */
    locate(point: Vector3, pane: number): [number, number] {
        const { x, y, width, height } = this.placeOf(pane);
        this.viewpoint.project(this.viewpoint.frustum(width / height));
        const at = point.clone().project(this.viewpoint.camera);
        const ratio = shared.pixelRatio.value;
        const top = this.renderer.domElement.height - y - ((at.y + 1) / 2) * height;
        return [(x + ((at.x + 1) / 2) * width) / ratio, top / ratio];
    }

    /** Through the shot's camera, a pane has the shape of its film. */
    private placeOf(pane: number): Rectangle {
        const canvas = this.renderer.domElement;
        const count = this.panes.length;
        const room = Math.max(1, Math.floor((canvas.width - 2 * (count - 1)) / count));
        const gate = this.viewpoint.lens?.gate;
        const height = gate
            ? Math.max(1, Math.min(canvas.height, Math.round((room * gate[1]) / gate[0])))
            : canvas.height;
        const width = gate ? Math.max(1, Math.min(room, Math.round((height * gate[0]) / gate[1]))) : room;
        return { x: pane * (room + 2) + ((room - width) >> 1), y: (canvas.height - height) >> 1, width, height };
    }

    private gather(pane: Pane): void {
        this.scene.clear();
        for (const { layer, style } of pane.layers) {
            layer.setStyle(style, options.sprites);
            this.scene.add(layer.group);
        }
    }

    private render(target: WebGLRenderTarget, clearColor: Color): void {
        this.renderer.setRenderTarget(target);
        this.renderer.setClearColor(clearColor, 1);
        this.renderer.clear();
        this.renderer.render(this.scene, this.viewpoint.camera);
    }
}
