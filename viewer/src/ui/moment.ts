import type { App } from "../app.ts";
import { byId, make, refill, swatch } from "./dom.ts";
import { frameOf, kindColor } from "./events.ts";

const mostRows = 100;

/** The events of the frame on which the playhead has stopped. A click selects whom one befell. */
export function mountMoment(app: App): void {
    const { review, clock } = app;
    const update = () => {
        const { take } = review;
        const frame = Math.ceil(app.shownFrame);
        const layers = clock.heading === 0 ? take?.show.layers.filter((layer) => review.isShown(take, layer)) : [];
        const all = (layers ?? []).flatMap((layer) =>
            layer.events.filter((event) => frameOf(event, clock.fps) === frame).map((event) => ({ layer, event })),
        );
        refill(byId("moment"), [take?.show.id, all.length > 0 && frame, all.length], () => {
            const rows = all.slice(0, mostRows).map(({ layer, event: { kind, element, part, cause } }) => {
                const [title, onclick] = [`${kind} ${part} (${cause})`, () => app.select(layer, element)];
                const cells = [swatch(kindColor(kind)), make("span", {}, element), make("small", {}, kind)];
                return make("button", { className: "row", title, onclick }, ...cells);
            });
            if (rows.length === 0) return [];
            return [make("h2", {}, `Events at ${frame} (${all.length})`), make("div", { className: "list" }, ...rows)];
        });
    };
    app.addEventListener("changed", update);
    app.addEventListener("drawn", update);
}
