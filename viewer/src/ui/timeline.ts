import type { App } from "../app.ts";
import type { ShotEvent } from "../protocol.ts";
import { byId, fill, make, pen, swatch } from "./dom.ts";
import { frameOf, kindColor, selectedEvents, shownEvents } from "./events.ts";

/** CSS pixels. */
const inset = 14;
const rulerHeight = 17;
const leastLabelGap = 56;

/** The ruler, the playhead, and a bar of events for each frame. Dragging scrubs, and with Shift between frames. */
export function mountTimeline(app: App): void {
    const { clock } = app;
    const canvas = byId("timeline", HTMLCanvasElement);
    /** By frame and then by kind. */
    let counts = new Map<number, Map<string, number>>();
    let own: ShotEvent[] = [];
    const pitch = () => (canvas.clientWidth - 2 * inset) / Math.max(clock.last - clock.first, 1);
    const xOf = (frame: number) => inset + (frame - clock.first) * pitch();
    const frameAt = (x: number) => clock.first + (x - inset) / pitch();
    const total = (kinds: Map<string, number>) => [...kinds.values()].reduce((a, b) => a + b);

    const drawEvents = (context: CanvasRenderingContext2D, height: number) => {
        const most = [...counts.values()].reduce((greatest, kinds) => Math.max(greatest, total(kinds)), 1);
        const width = Math.max(1.5, Math.min(pitch() - 1.5, 7));
        context.globalAlpha = own.length > 0 ? 0.35 : 0.9;
        for (const [frame, kinds] of counts) {
            const all = total(kinds);
            let y = height - 3;
            for (const [kind, count] of kinds) {
                const tall = ((5 + (height - rulerHeight - 12) * Math.sqrt(all / most)) * count) / all;
                context.fillStyle = kindColor(kind);
                context.fillRect(xOf(frame) - width / 2, (y -= tall), width, tall);
            }
        }
        context.globalAlpha = 1;
        for (const event of own) {
            context.fillStyle = kindColor(event.kind);
            context.beginPath();
            context.arc(xOf(frameOf(event, clock.fps)), rulerHeight + 8, 4, 0, 2 * Math.PI);
            context.fill();
        }
    };

    const draw = () => {
        const [context, width, height] = pen(canvas);
        const [low, high] = clock.range;
        context.fillStyle = "#262a31";
        context.fillRect(xOf(low), rulerHeight, xOf(high) - xOf(low), height);
        const power = 10 ** Math.max(0, Math.floor(Math.log10(leastLabelGap / Math.max(pitch(), 1e-9))));
        const step = power * ([1, 2, 5].find((factor) => power * factor * pitch() >= leastLabelGap) ?? 10);
        context.textAlign = "center";
        for (let frame = Math.ceil(clock.first / step) * step; frame <= clock.last; frame += step) {
            context.fillStyle = "#363b44";
            context.fillRect(xOf(frame) - 0.5, rulerHeight - 3, 1, height);
            context.fillStyle = "#8b93a1";
            if (Math.abs(xOf(frame) - xOf(app.shownFrame)) > 26) context.fillText(String(frame), xOf(frame), 10);
        }
        drawEvents(context, height);
        const [x, label] = [xOf(app.shownFrame), String(Math.floor(app.shownFrame))];
        const half = context.measureText(label).width / 2 + 6;
        const middle = Math.max(half, Math.min(width - half, x));
        context.fillStyle = "#e9ecf1";
        context.fillRect(x - 1, 8, 2, height);
        context.beginPath();
        context.roundRect(middle - half, 0, 2 * half, 14, 3);
        context.fill();
        context.fillStyle = "#14161a";
        context.fillText(label, middle, 10.5);
    };

    const scrub = ({ offsetX, shiftKey }: PointerEvent) => {
        clock.seek(shiftKey || clock.speed < 1 ? frameAt(offsetX) : Math.round(frameAt(offsetX)));
        app.request("posing");
    };
    canvas.onpointerdown = (event) => (canvas.setPointerCapture(event.pointerId), scrub(event));
    canvas.onpointermove = (event) => {
        if (canvas.hasPointerCapture(event.pointerId)) scrub(event);
        const frame = Math.round(frameAt(event.offsetX));
        const kinds = [...(counts.get(frame) ?? [])].map(([kind, count]) => `${String(count)} ${kind}`);
        canvas.title = [`Frame ${String(frame)}`, ...kinds].join("\n");
    };

    app.addEventListener("drawn", draw);
    app.addEventListener("changed", () => {
        const events = shownEvents(app);
        [counts, own] = [new Map<number, Map<string, number>>(), selectedEvents(app) ?? []];
        const byKind = [...Map.groupBy(events, ({ kind }) => kind)].sort((a, b) => a[1].length - b[1].length);
        for (const [kind, all] of byKind) {
            for (const [frame, some] of Map.groupBy(all, (event) => frameOf(event, clock.fps)))
                counts.set(frame, (counts.get(frame) ?? new Map<string, number>()).set(kind, some.length));
        }
        const legend = byKind.map(([kind, all]) =>
            make("span", {}, swatch(kindColor(kind)), `${all.length.toLocaleString("en")} ${kind}`),
        );
        fill(byId("event-kinds"), ...legend);
        draw();
    });
}
