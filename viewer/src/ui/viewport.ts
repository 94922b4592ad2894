import type { App } from "../app.ts";
import { options } from "../show.ts";
import { byId, lengthText, make, refill } from "./dom.ts";

/** How far the mouse may move in a click. CSS pixels. */
const clickSlack = 4;

export function showMessages(messages: string[]): void {
    refill(byId("messages"), messages, () => messages.map((text) => make("p", {}, text)));
}

/** Picking, the camera's buttons, and all that is written over the picture. */
export function mountViewport(app: App): void {
    const { review, viewpoint } = app;
    const canvas = byId("canvas");
    let pressed = { x: 0, y: 0 };
    canvas.addEventListener("pointerdown", ({ x, y }) => (pressed = { x, y }));
    canvas.addEventListener("click", (event) => {
        if (Math.hypot(event.x - pressed.x, event.y - pressed.y) > clickSlack) return;
        const hit = app.picture.pick(event.offsetX, event.offsetY);
        app.select(hit?.layer, hit?.layer.elements[hit.element]);
    });
    canvas.addEventListener("dblclick", () => app.frame());
    byId("frame-selection").onclick = () => app.frame();
    const through = byId("through", HTMLButtonElement);
    through.onclick = () => {
        viewpoint.followsShot = !viewpoint.followsShot;
        app.request("posing");
    };

    const tell = () => {
        const { shot, takes, draft } = review.listing;
        const waits = shot !== undefined && takes.length === 0 && !draft;
        const messages = [
            ...review.faults,
            ...Object.values(app.faults),
            waits ? `${shot} has no take yet. Its first will appear here once you run it.` : "",
        ];
        showMessages([...new Set(messages)].filter((text) => text !== ""));
    };
    app.addEventListener("changed", tell);
    app.addEventListener("drawn", () => {
        document.body.classList.remove("loading");
        through.hidden = !app.lens;
        through.ariaPressed = String(viewpoint.lens !== null);
        const labels = app.panes.map(({ label }) => label);
        refill(byId("labels"), labels, () =>
            labels.map((label) => make("div", {}, label !== "" && make("span", {}, label))),
        );
        byId("status").textContent = options.grid ? `grid ${lengthText(app.gridStep)}` : "";
    });
}
