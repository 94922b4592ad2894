import type { App } from "../app.ts";
import type { CacheShow, Cost } from "../cache/cache_show.ts";
import { byId, bytesText, facts, lengthText, make, pen, refill, rounded } from "./dom.ts";

const measures: { key: keyof Cost; title: string; color: string; text: (value: number) => string }[] = [
    { key: "bytes", title: "Bytes", color: "#5aa9f5", text: bytesText },
    { key: "milliseconds", title: "Decode", color: "#55d98b", text: (value) => `${rounded(value)} ms` },
];

function drawBars(canvas: HTMLCanvasElement, values: number[], count: number, at: number, color: string): void {
    const [context, width, height] = pen(canvas);
    const most = values.reduce((a, b) => Math.max(a, b), 1e-9);
    const each = width / count;
    const bar = (i: number) => {
        const tall = Math.max(1, (height * values[i]) / most);
        context.fillRect(i * each, height - tall, Math.max(each - (each > 3 ? 1 : 0), 1), tall);
    };
    context.fillStyle = `${color}90`;
    values.forEach((_, i) => bar(i));
    context.fillStyle = "#fff";
    if (at < values.length) bar(at);
}

/** A cache's panel, and the function that brings it up to a time. */
function panelOf(app: App, cache: CacheShow): [HTMLElement, (time: number) => void] {
    const charts = measures.map((measure) => {
        const canvas = make("canvas", { className: "chart" });
        canvas.onclick = ({ offsetX }) => {
            const frame = Math.floor((offsetX / canvas.clientWidth) * cache.frameCount);
            app.clock.seek((cache.start + frame / cache.fps) * app.clock.fps);
            app.request("posing");
        };
        return { ...measure, canvas, now: make("b", { className: measure.key }), all: make("small") };
    });
    const [error, scale] = [make("b", { className: "error" }), make("small")];
    const legend = make(
        "div",
        {},
        make("div", { className: "row" }, make("small", {}, "0"), make("span", { className: "ramp" }), scale),
    );
    const errors = make(
        "div",
        {},
        make("div", { className: "row" }, make("span", {}, "Error ", error)),
        legend,
        cache.player.objects.some(({ kind }) => kind === "points") &&
            make("small", { className: "hint" }, "Only meshes are measured, not points."),
    );
    const panel = make(
        "section",
        {},
        make("h2", { className: "name" }, cache.name),
        facts(
            ["Size", `${bytesText(cache.size)}, ${String(cache.frameCount)} frames at ${rounded(cache.fps)} fps`],
            cache.player.channel !== "" && ["Channel", cache.player.channel],
        ),
        ...charts.flatMap(({ title, canvas, now, all }) => [
            make("div", { className: "row" }, make("span", {}, `${title} `, now), all),
            canvas,
        ]),
        errors,
    );
    const update = (time: number) => {
        const at = cache.frameAt(time);
        for (const { key, color, text, canvas, now, all } of charts) {
            const values = cache.costs.map((cost) => cost[key]);
            now.textContent = at < values.length ? text(values[at]) : "…";
            all.textContent = `mean ${text(values.reduce((a, b) => a + b, 0) / Math.max(values.length, 1))}`;
            const isEarly = key === "milliseconds" && cache.isMeasuring;
            for (const part of [canvas, now, all]) part.classList.toggle("early", isEarly);
            drawBars(canvas, values, cache.frameCount, at, color);
        }
        const { paths, rms, largest, scale: hottest } = cache.errorMap;
        errors.hidden = !cache.showsErrors;
        legend.hidden = paths.length === 0;
        error.textContent = legend.hidden ? "not measured" : `${lengthText(rms)} RMS, ${lengthText(largest)} max`;
        scale.textContent = lengthText(hottest.value);
    };
    return [panel, update];
}

/** For each cache, the bytes and the time that each frame takes. */
export function mountCosts(app: App): void {
    let updates: ((time: number) => void)[] = [];
    const update = () => {
        const { caches } = app.review;
        refill(
            byId("costs"),
            caches.map(({ id }) => id),
            () => {
                const panels = caches.map((cache) => panelOf(app, cache));
                updates = panels.map(([, each]) => each);
                return panels.map(([panel]) => panel);
            },
        );
        for (const each of updates) each(app.shownFrame / app.clock.fps);
    };
    app.addEventListener("changed", update);
    app.addEventListener("drawn", update);
}
