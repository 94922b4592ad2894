import type { App } from "../app.ts";
import { shared } from "../draw/materials.ts";
import { options } from "../show.ts";
import { byId, type Child, make, refill } from "./dom.ts";

type Switch = {
    [Key in keyof typeof options]: (typeof options)[Key] extends boolean ? Key : never;
}[keyof typeof options];

/** Layers, overlays and the game's look. Only what bears on the open shows is offered. */
export function mountSettings(app: App): void {
    const { review } = app;
    const check = (label: string, isOn: boolean, set: (isOn: boolean) => void, note = "") => {
        const box = make("input", { type: "checkbox", checked: isOn, ariaLabel: label });
        box.onchange = () => (set(box.checked), app.request("telling"));
        return make("label", { className: "row", title: label }, box, make("span", {}, label), make("small", {}, note));
    };
    const option = (label: string, key: Switch, note?: string) =>
        check(label, options[key], (isOn) => (options[key] = isOn), note);
    const field = (label: string, properties: Partial<HTMLInputElement>, set: (value: string) => void) => {
        const input = make("input", properties);
        input.oninput = () => (set(input.value), app.request("drawing"));
        return make("label", { className: "row field" }, make("span", {}, label), input);
    };
    const slider = (label: string, value: number, set: (value: number) => void) =>
        field(label, { type: "range", min: "0", max: "2.5", step: "0.05", value: String(value) }, (text) =>
            set(Number(text)),
        );
    const liquidColor = () => {
        const color = shared.liquidColor.value;
        const bytes = color.toArray().map((part) =>
            Math.round(255 * part)
                .toString(16)
                .padStart(2, "0"),
        );
        return field("Colour", { type: "color", value: `#${bytes.join("")}` }, (text) => {
            color.fromArray([1, 3, 5].map((at) => parseInt(text.slice(at, at + 2), 16) / 255));
        });
    };

    const layerRows = (): Child[] =>
        review.all
            .filter((opened) => opened !== review.other)
            .flatMap((opened, _, all) => [
                all.length > 1 && make("h3", { title: opened.label }, opened.label),
                ...opened.show.layers.map((layer) => {
                    const { length } = layer.elements;
                    const agents = `${length.toLocaleString("en")} ${length === 1 ? "agent" : "agents"}`;
                    const count = layer.kind === "crowd" ? agents : layer.kind;
                    const set = (isOn: boolean) => review.setShown(opened, layer, isOn);
                    return check(
                        layer.name,
                        review.isShown(opened, layer),
                        set,
                        review.isSource(layer) ? "source" : count,
                    );
                }),
            ]);

    const update = () => {
        const features = new Set(
            review.drawn.flatMap(({ show }) => show.layers.flatMap((layer) => [...layer.features])),
        );
        const has = (feature: string) => features.has(feature);
        const hasSource = review.caches.some((cache) => cache.source);
        const key = [review.all.map(({ show }) => show.id), [...features], { ...options, smoothing: 0 }];
        refill(byId("settings"), key, () => [
            make("section", {}, make("h2", {}, "Layers"), ...layerRows()),
            make(
                "section",
                {},
                make("h2", {}, "Overlays"),
                has("anatomy") && option("Collision shapes", "shapes", "1"),
                has("anatomy") && option("Constraints", "constraints", "2"),
                has("anatomy") && option("Centres of mass", "masses", "3"),
                has("grips") && option("Sticking points", "grips", "4"),
                hasSource && option("Source wireframe", "sourceWire", "W"),
                hasSource && option("Error map", "errorMap", "E"),
                option("Grid", "grid", "G"),
            ),
            make(
                "section",
                {},
                make("h2", {}, "Look"),
                option("In-betweens", "inBetweens"),
                option("Motion blur", "motionBlur", "M"),
                has("sprite") && option("Sprites", "sprites"),
                has("liquid") &&
                    check(
                        "Thickness only",
                        shared.showsThickness.value,
                        (isOn) => (shared.showsThickness.value = isOn),
                    ),
                has("liquid") && slider("Glow", shared.glow.value, (value) => (shared.glow.value = value)),
                has("ellipsoids") && slider("Smoothing", options.smoothing, (value) => (options.smoothing = value)),
                has("liquid") && review.caches.length > 0 && liquidColor(),
            ),
        ]);
    };
    app.addEventListener("changed", update);
    // A layer may show its first liquid or sprite on any frame.
    app.addEventListener("drawn", update);
}
