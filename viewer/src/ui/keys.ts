import type { App } from "../app.ts";
import { speeds } from "../clock.ts";
import { options } from "../show.ts";
import { byId, fill, make } from "./dom.ts";
import { jumpToEvent } from "./events.ts";

/** How it is shown, what it does, and an action for each `KeyboardEvent.key`. */
type Binding = [string, string, Record<string, (event: KeyboardEvent) => unknown>];

function bindingsOf(app: App): Binding[] {
    const { clock } = app;
    const click = (id: string) => () => byId(id).click();
    const step = (heading: number) => (event: KeyboardEvent) => clock.step(heading * (event.shiftKey ? 10 : 1));
    const pace = (by: number) => () =>
        (clock.speed = speeds[Math.max(0, Math.min(speeds.length - 1, speeds.indexOf(clock.speed) + by))]);
    const telling = (action: () => unknown) => () => (action(), app.request("telling"));
    const flip = (
        key: "shapes" | "constraints" | "masses" | "grips" | "grid" | "motionBlur" | "sourceWire" | "errorMap",
    ) => telling(() => (options[key] = !options[key]));
    const mark = (key: "markIn" | "markOut") => () => {
        clock[key] = clock[key] === Math.round(clock.frame) ? undefined : Math.round(clock.frame);
    };
    return [
        ["Drag", "Orbit; with Shift, or the middle or right button, pan", {}],
        ["Wheel", "Move in and out", {}],
        ["Click", "Select; twice to frame it", {}],
        ["Space", "Play or pause", { " ": click("play") }],
        [
            "J K L",
            "Play backwards, pause, play",
            { j: () => clock.play(-1), k: () => clock.pause(), l: () => clock.play(1) },
        ],
        [
            "← →",
            "Step a frame, or ten with Shift",
            { ArrowLeft: step(-1), ArrowRight: step(1), ",": step(-1), ".": step(1) },
        ],
        ["↓ ↑", "Last or next event", { ArrowDown: () => jumpToEvent(app, -1), ArrowUp: () => jumpToEvent(app, 1) }],
        ["Home End", "First or last frame", { Home: click("to-start"), End: click("to-end") }],
        ["I O", "Set or clear the start or end of the range", { i: mark("markIn"), o: mark("markOut") }],
        ["- +", "Slower or faster", { "-": pace(-1), "+": pace(1), "=": pace(1) }],
        ["R", "Loop", { r: click("loop") }],
        ["F A", "Frame the selection, or all", { f: () => app.frame(), a: () => app.frame(true) }],
        ["C", "Look through the shot's camera", { c: click("through") }],
        [
            "1 2 3 4",
            "Shapes, constraints, centres of mass, sticking points",
            { 1: flip("shapes"), 2: flip("constraints"), 3: flip("masses"), 4: flip("grips") },
        ],
        ["W E", "Source wireframe, error map", { w: flip("sourceWire"), e: flip("errorMap") }],
        ["G M", "Grid, motion blur", { g: flip("grid"), m: flip("motionBlur") }],
        ["/ Esc", "Find by name; select nothing", { "/": () => byId("find").focus(), Escape: () => app.select() }],
        ["H", "Hide the panels", { h: () => document.body.classList.toggle("bare") }],
        ["?", "These keys", { "?": click("show-keys") }],
    ];
}

export function mountKeys(app: App): void {
    const bindings = bindingsOf(app);
    const actions = new Map(bindings.flatMap(([, , byKey]) => Object.entries(byKey)));
    const dialog = byId("keys", HTMLDialogElement);
    const caps = (keys: string) => keys.split(" ").map((key) => make("kbd", {}, key));
    fill(byId("key-list"), ...bindings.flatMap(([keys, job]) => [make("dt", {}, ...caps(keys)), make("dd", {}, job)]));
    byId("show-keys").onclick = () => dialog.showModal();
    dialog.onclick = () => dialog.close();

    // A control that was used with the mouse gives the keys back.
    addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && target.blur());
    addEventListener("pointerup", () => {
        const active = document.activeElement;
        if (active instanceof HTMLElement && active.matches("button, input:not([type=text], [type=search])"))
            active.blur();
    });
    // An open menu keeps the press of Esc to itself.
    addEventListener(
        "keyup",
        ({ key, target }) => key === "Escape" && target instanceof HTMLSelectElement && target.blur(),
    );
    addEventListener("keydown", (event) => {
        const target = event.target as HTMLElement;
        const isTaken =
            target.matches("select, input:not([type=checkbox])") ||
            (event.key === " " && target.matches("button, input"));
        if (isTaken && event.key === "Escape") {
            // What was typed is dropped, or leaving the field would enter it.
            if (target instanceof HTMLInputElement && ["text", "search"].includes(target.type)) target.value = "";
            target.blur();
            return app.request("posing");
        }
        const action = actions.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
        if (!action || isTaken || dialog.open || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        action(event);
        app.request("posing");
    });
}
