import type { App } from "../app.ts";
import type { Comparison } from "../comparison.ts";
import type { Change } from "../protocol.ts";
import { byId, type Child, lengthText, make, refill, rounded } from "./dom.ts";

const mostRows = 300;
const mostSettings = 8;

/** What differs from the other take, earliest first. */
export function mountChanges(app: App): void {
    const { review } = app;
    const dot = (role: string) => make("i", { className: `swatch ${role}` });

    const row = (layerName: string, { name, role, frame, distance }: Change) => {
        const layers = review.all.flatMap(({ show }) => show.layers);
        const layer = layers.find((each) => each.name === layerName && each.elements.includes(name));
        const note =
            frame === undefined ? role : rounded(frame) + (distance === undefined ? "" : ` · ${lengthText(distance)}`);
        const onclick = () => app.select(layer, name);
        return make(
            "button",
            { className: "row", onclick },
            dot(role),
            make("span", {}, name),
            make("small", {}, note),
        );
    };

    const describe = ({ facts: { layers, settings } }: Comparison): Child[] => {
        const changes = layers
            .flatMap(({ name, changes, isAllChanged }) => {
                const all: Change[] = isAllChanged ? [{ name, role: "changed" }] : changes;
                return all.map((change) => ({ layer: name, change }));
            })
            .filter(({ change }) => change.role !== "same")
            .sort((a, b) => (a.change.frame ?? -1e9) - (b.change.frame ?? -1e9));
        const counts = Map.groupBy(changes, ({ change }) => change.role);
        const colors = make("input", { type: "checkbox", checked: review.colorsChanges });
        colors.onchange = () => ((review.colorsChanges = colors.checked), app.request("telling"));
        const legend = [...counts].map(([role, all]) => make("span", {}, dot(role), `${String(all.length)} ${role}`));
        return [
            make("h2", {}, "Changes"),
            make("label", { className: "row" }, colors, make("span", {}, "Colour what changed")),
            make(
                "p",
                { id: "change-counts", className: "legend" },
                ...(legend.length > 0 ? legend : ["Everything moves the same."]),
            ),
            make(
                "div",
                { className: "list" },
                ...changes.slice(0, mostRows).map(({ layer, change }) => row(layer, change)),
            ),
            changes.length > mostRows && make("p", { className: "hint" }, "welter diff lists the rest."),
            settings.length > 0 && make("h3", {}, `Settings (${String(settings.length)})`),
            ...settings.slice(0, mostSettings).map(({ key, before, after }) => {
                return make("p", { className: "setting" }, make("b", {}, key), `${before} → ${after}`);
            }),
        ];
    };

    app.addEventListener("changed", () => {
        const { comparison, take, other } = review;
        refill(byId("changes"), [take?.show.id, other?.show.id], () => (comparison ? describe(comparison) : []));
    });
}
