import { Box3 } from "three";
import { messageOf } from "./api.ts";
import { Clock } from "./clock.ts";
import type { Layer } from "./draw/layer.ts";
import { type Pane, Picture } from "./draw/picture.ts";
import { Viewpoint } from "./draw/viewpoint.ts";
import { type Opened, Review } from "./review.ts";
import { CrowdLayer } from "./served/crowd_layer.ts";
import { ServedShow } from "./served/served_show.ts";
import { options } from "./show.ts";

const pollMilliseconds = 1000;
/** The most that one slow picture moves the clock on. Seconds. */
const longestTick = 0.25;
/** Pictures in one blurred picture, and how long its shutter is open, in frames. */
const blurTaps = 8;
const shutter = 0.5;

export interface Selected {
    opened: Opened;
    layer: Layer;
    element: number;
    name: string;
}

/**
 * Keeps the picture in step with the clock, the server and the user, and draws only when one of them has changed.
 * It sends "drawn" after each picture, and "changed" when what is open, selected or chosen is new.
 */
export class App extends EventTarget {
    readonly review = new Review();
    readonly clock = new Clock();
    readonly viewpoint: Viewpoint;
    readonly picture: Picture;
    /** Of the last picture. */
    panes: Pane[] = [];
    shownFrame = NaN;
    gridStep = 1;
    /** What went wrong in drawing, in measuring a cache, and in reaching the server. */
    readonly faults = { drawing: "", measuring: "", server: "" };

    /** By names, so that it lasts from take to take. */
    private selection?: { key: string; layer: string; element: string; prefersOther: boolean };
    private needs = { opening: false, posing: false, drawing: false, telling: false };
    private running?: Promise<void>;
    private hasOpened = false;
    private hasFramed = false;
    private isMeasuring = false;

    constructor(canvas: HTMLCanvasElement) {
        super();
        this.viewpoint = new Viewpoint(canvas, () => this.request("drawing"));
        this.picture = new Picture(canvas, this.viewpoint);
        new ResizeObserver(() => this.request("drawing")).observe(canvas);
        canvas.addEventListener("webglcontextrestored", () => this.request("posing"));
    }

    /** Watches for new takes and for files that are written anew. */
    async watch(): Promise<never> {
        for (;;) {
            const fault = await this.review.list().then((isNew) => (isNew && this.request("opening"), ""), messageOf);
            if (fault !== this.faults.server) {
                this.faults.server = fault;
                this.request("telling");
            }
            await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
        }
    }

    /** "posing" is for the clock, and "telling" for any other choice of the user's. */
    request(what: keyof App["needs"]): void {
        this.needs[what] = true;
        if (this.needs.opening || this.hasOpened || this.faults.server) this.running ??= this.run();
    }

    /** Resolves when the picture is up to date and still. */
    async settled(): Promise<void> {
        while (this.running) await this.running;
    }

    get selected(): Selected | undefined {
        const { selection, review } = this;
        if (!selection) return undefined;
        for (const opened of selection.prefersOther && review.other ? [review.other, ...review.all] : review.all) {
            const layer = opened.show.layers.find(
                ({ name }) => opened.key === selection.key && name === selection.layer,
            );
            const element = layer?.elements.indexOf(selection.element) ?? -1;
            if (layer && element >= 0) return { opened, layer, element, name: selection.element };
        }
        return undefined;
    }

    select(layer?: Layer, element = ""): void {
        const opened = this.review.all.find(({ show }) => layer && show.layers.includes(layer));
        this.selection = opened &&
            layer && { key: opened.key, layer: layer.name, element, prefersOther: opened === this.review.other };
        this.request("telling");
    }

    /** The selection, or else the action; or with `isEverything` all that shows. */
    frame(isEverything = false): void {
        const box = new Box3();
        const selected = isEverything ? undefined : this.selected;
        const shown = this.panes.flatMap((pane) => pane.layers.map(({ layer }) => layer));
        selected?.layer.addBounds(box, selected.element);
        if (selected) box.expandByScalar(0.15 * box.max.distanceTo(box.min) || 0);
        for (const wantsAll of [isEverything, true]) {
            for (const layer of box.isEmpty() ? shown : []) if (wantsAll || layer.moves) layer.addBounds(box);
        }
        this.viewpoint.frame(box, this.picture.aspect(this.panes.length));
        this.request("telling");
    }

    /** The first that any show has. */
    get lens() {
        return this.review.all.find(({ show }) => show.lens)?.show.lens ?? null;
    }

    private async run(): Promise<void> {
        let before = performance.now();
        while (this.clock.heading !== 0 || Object.values(this.needs).includes(true)) {
            await new Promise(requestAnimationFrame);
            const { needs } = this;
            this.needs = { opening: false, posing: false, drawing: false, telling: false };
            const now = performance.now();
            this.clock.advance(Math.min((now - before) / 1000, longestTick));
            before = now;
            const fault = this.faults.drawing;
            const isNews = needs.opening || needs.telling;
            try {
                if (needs.opening) await this.open();
                const hasMoved = this.frameToShow() !== this.shownFrame;
                if (!hasMoved && !Object.values(needs).includes(true)) continue;
                if (hasMoved || isNews || needs.posing) await this.pose(isNews);
                this.draw();
            } catch (error) {
                this.clock.pause();
                this.faults.drawing = messageOf(error);
            }
            if (isNews || fault !== this.faults.drawing) this.dispatchEvent(new Event("changed"));
            this.dispatchEvent(new Event("drawn"));
            if (needs.opening) this.fetchTheRest();
        }
        this.running = undefined;
    }

    private async open(): Promise<void> {
        this.hasOpened = true;
        await this.review.open();
        this.faults.measuring = "";
        const shows = this.review.drawn.map(({ show }) => show);
        if (shows.length === 0) return;
        const moving = shows.filter(({ start, end }) => end > start);
        const timed = moving.length > 0 ? moving : shows;
        const [start, end] = [Math.min(...timed.map((show) => show.start)), Math.max(...timed.map((show) => show.end))];
        const unfinished = timed.find((show) => show.finished < show.end);
        this.clock.setSpan(timed[0].fps, start, end, unfinished?.finished ?? end);
        if (!this.hasFramed) this.clock.seek(this.clock.first);
    }

    /** At full speed a take shows whole frames, as its film will. A cache shows any time, as its game will. */
    private frameToShow(): number {
        const { frame, heading, speed, finished } = this.clock;
        const isWhole = heading !== 0 && speed >= 1 && this.review.caches.length === 0;
        return Math.min(isWhole ? Math.floor(frame) : frame, finished);
    }

    private async pose(isNews: boolean): Promise<void> {
        const { review, clock, selected } = this;
        const frame = (this.shownFrame = this.frameToShow());
        for (const { show, key } of review.all) {
            for (const layer of show.layers) {
                const isOwn = selected && key === selected.opened.key && layer.name === selected.layer.name;
                layer.uniforms.selected.value = isOwn ? layer.elements.indexOf(selected.name) : -1;
                if (layer instanceof CrowdLayer) layer.marksAll = !(selected?.layer instanceof CrowdLayer);
            }
        }
        // A source that is not drawn still lends its camera.
        const { drawn } = review;
        const lends = ({ show }: Opened) =>
            show.hasCamera === undefined || (show.hasCamera && this.viewpoint.followsShot);
        const posed = review.all.filter((each) => drawn.includes(each) || lends(each));
        // One that fails must not leave the others half posed.
        const outcomes = await Promise.allSettled(posed.map(({ show }) => show.pose(frame / clock.fps, clock.heading)));
        const failure = outcomes.find((outcome) => outcome.status === "rejected");
        this.faults.drawing = failure ? messageOf(failure.reason) : "";
        if (failure) clock.seek(frame);
        if (isNews || review.comparison) review.paint(frame);
        if (!this.hasFramed && !failure) await this.frameFirst();
    }

    private async frameFirst(): Promise<void> {
        const box = new Box3();
        for (const { show } of this.review.drawn) box.union(await show.extent());
        if (box.isEmpty()) return;
        this.hasFramed = true;
        box.getBoundingSphere(this.viewpoint.subject);
        this.gridStep = this.picture.fitGrid();
        if (!this.lens) this.viewpoint.frame(box, this.picture.aspect(this.review.panes().length));
    }

    private draw(): void {
        const { review, clock } = this;
        // Whatever has asked for a picture since this one was begun gets this one.
        this.needs.drawing = false;
        this.viewpoint.follow(this.lens);
        this.panes = review.panes();
        const nudge = (seconds: number) => review.drawn.forEach(({ show }) => show.nudge(seconds));
        if (!options.motionBlur) return this.picture.draw(this.panes, [() => undefined]);
        const open = (shutter * clock.speed) / clock.fps;
        const taps = Array.from({ length: blurTaps }, (_, i) => () => nudge(open * ((i + 0.5) / blurTaps - 0.5)));
        this.picture.draw(this.panes, taps);
        nudge(0);
    }

    /** Events and the costs of caches come after the first picture. */
    private fetchTheRest(): void {
        const report = (error: unknown) => (this.faults.measuring = messageOf(error));
        const tell = () => this.dispatchEvent(new Event("changed"));
        for (const each of [this.review.take, this.review.other]) {
            if (!(each?.show instanceof ServedShow)) continue;
            const needsPose = () => options.grips || options.constraints;
            void each.show
                .loadEvents()
                .catch(report)
                .then(() => (needsPose() ? this.request("telling") : tell()));
        }
        const measure = () => {
            try {
                this.isMeasuring = this.review.caches.some((cache) => cache.measure());
            } catch (error) {
                report(error);
            }
            if (this.isMeasuring) setTimeout(measure, 10);
            else tell();
        };
        if (this.isMeasuring || this.review.caches.length === 0) return;
        this.isMeasuring = true;
        setTimeout(measure);
    }
}
