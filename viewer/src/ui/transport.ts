import type { App } from "../app.ts";
import { speeds } from "../clock.ts";
import { byId, fill, make, rounded } from "./dom.ts";

/** The buttons that play, and the frame's number. */
export function mountTransport(app: App): void {
    const { clock } = app;
    const [frame, speed] = [byId("frame", HTMLInputElement), byId("speed", HTMLSelectElement)];
    fill(speed, ...speeds.map((each) => make("option", { value: String(each) }, `${String(each)}×`)));
    const actions = {
        "to-start": () => clock.seek(clock.range[0]),
        back: () => clock.step(-1),
        play: () => (clock.heading === 0 ? clock.play(1) : clock.pause()),
        forward: () => clock.step(1),
        "to-end": () => clock.seek(clock.range[1]),
        loop: () => (clock.loops = !clock.loops),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => (action(), app.request("posing"));
    speed.onchange = () => ((clock.speed = Number(speed.value)), app.request("posing"));
    frame.onchange = () => {
        if (frame.value.trim() !== "" && Number.isFinite(Number(frame.value))) clock.seek(Number(frame.value));
        frame.blur();
        app.request("posing");
    };
    frame.addEventListener("keydown", ({ key }) => key === "Enter" && frame.blur());
    app.addEventListener("drawn", () => {
        const shown = app.shownFrame || 0;
        if (document.activeElement !== frame) frame.value = Number.isInteger(shown) ? String(shown) : shown.toFixed(2);
        speed.value = String(clock.speed);
        byId("play").ariaPressed = String(clock.heading !== 0);
        byId("loop").ariaPressed = String(clock.loops);
        const running = clock.finished < clock.last ? `finished to ${rounded(clock.finished)} of ` : "";
        byId("range").textContent =
            `${running}${rounded(clock.first)}–${rounded(clock.last)} · ${rounded(clock.fps, 3)} fps`;
    });
}
