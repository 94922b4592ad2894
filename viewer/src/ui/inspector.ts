import { ask } from "../api.ts";
import type { App, Selected } from "../app.ts";
import type { AgentFacts, Change, ShotEvent } from "../protocol.ts";
import { byId, type Child, facts, fill, lengthText, make, refill, rounded, swatch } from "./dom.ts";
import { frameOf, kindColor, selectedEvents } from "./events.ts";

const mostRows = 200;
const lockableKinds = ["crowd", "strip", "flesh", "suckers"];

function tomlKey(name: string): string {
    return /^[\w-]+$/.test(name) ? name : JSON.stringify(name);
}

function moveLines({ layer, name }: Selected, { position, heading }: AgentFacts): string {
    const place = position.map((part) => rounded(part, 6)).join(", ");
    return `[layers.${tomlKey(layer.name)}.agents.${tomlKey(name)}]\nposition = [${place}]\nheading = ${rounded(heading, 6)}\n`;
}

function lockLines({ layer, name }: Selected, take: number): string {
    return `[[layers.${tomlKey(layer.name)}.lock]]\ntake = ${String(take)}\nagents = [${JSON.stringify(name)}]\n`;
}

function snippet(id: string, title: string, lines: string): HTMLElement {
    const text = make("pre", { id }, lines);
    const button = make("button", { ariaLabel: `Copy: ${title}` }, "Copy");
    button.onclick = () => {
        getSelection()?.selectAllChildren(text);
        navigator.clipboard.writeText(lines).then(
            () => (button.textContent = "Copied"),
            () => (button.textContent = "Press Ctrl-C"),
        );
    };
    return make("div", { className: "snippet" }, make("h3", {}, title), button, text);
}

function linkText({ name, cause }: Change): string {
    if (cause?.by === undefined) return `${name} ${cause?.what ?? "changed"}`;
    return `${cause.what} ${name} at ${rounded(cause.frame ?? 0)}`;
}

/** The selected element: who it is, what befell it, why it changed, and the lines that would move or lock it. */
export function mountInspector(app: App): void {
    const { review, clock } = app;
    const go = (frame: number) => (clock.seek(frame), app.request("posing"));

    const eventRow = (event: ShotEvent) => {
        const frame = frameOf(event, clock.fps);
        const words = [event.kind, event.part, event.cause && `(${event.cause})`].filter(Boolean).join(" ");
        const title = `${words}, at frame ${rounded(event.time * clock.fps)}, strength ${rounded(event.strength)}`;
        const cells = [swatch(kindColor(event.kind)), make("span", {}, words), make("small", {}, String(frame))];
        return make("button", { className: "row", title, onclick: () => go(frame) }, ...cells);
    };

    const chain = ({ layer, name }: Selected): Child[] => {
        if (!review.comparison || !review.other) return [];
        const links = review.comparison.chainOf(layer.name, name);
        const { frame, distance, role } = links.at(-1) ?? { role: "same" };
        const verdict =
            frame !== undefined
                ? `Differs from frame ${rounded(frame)}${distance === undefined ? "" : `, by up to ${lengthText(distance)}`}.`
                : role === "same" || role === "held"
                  ? "Moves the same, to the bit."
                  : `It was ${role}.`;
        const step = (link: Change) => {
            const onclick = () => {
                app.select(layer, link.name);
                if (link.cause?.frame !== undefined) go(link.cause.frame);
            };
            return make("li", { className: link.role }, make("button", { onclick }, linkText(link)));
        };
        const steps = links.some((link) => link.cause) ? links.slice(-mostRows).map(step) : [];
        return [
            make("h3", {}, `Against ${review.other.label}`),
            make("p", {}, verdict),
            make("ol", { id: "chain" }, ...steps),
        ];
    };

    const describe = (selected: Selected, events: ShotEvent[]): Child[] => {
        const { opened, layer, element, name } = selected;
        const isAgent = layer.kind === "crowd";
        const trigger = events.find(({ kind }) => kind === "trigger");
        const [asset, move] = [make("span", { id: "asset" }, "…"), make("div")];
        if (isAgent) {
            const query = { id: opened.show.id, layer: opened.show.layers.indexOf(layer), agent: element };
            void ask<AgentFacts | null>("agent", query)
                .catch(() => null)
                .then((agent) => {
                    asset.textContent = agent?.asset || "unknown";
                    const hint = make("small", { className: "hint" }, "If it has a table already, edit that one.");
                    if (agent) fill(move, snippet("move-lines", "Move it", moveLines(selected, agent)), hint);
                });
        }
        const take = review.listing.takes.find(({ id }) => id === opened.show.id)?.number;
        return [
            make("h2", { id: "name", className: "name" }, name),
            facts(
                ["Layer", layer.name],
                ["In", opened.label],
                isAgent && ["Asset", asset],
                isAgent && [
                    "Trigger",
                    trigger ? `frame ${rounded(trigger.time * clock.fps)} (${trigger.cause})` : "none",
                ],
            ),
            ...chain(selected),
            events.length > 0 && make("h3", {}, `Events (${String(events.length)})`),
            events.length > 0 &&
                make("div", { id: "events", className: "list" }, ...events.slice(0, mostRows).map(eventRow)),
            move,
            take !== undefined &&
                lockableKinds.includes(layer.kind) &&
                snippet("lock-lines", "Lock it", lockLines(selected, take)),
        ];
    };

    const find = byId("find", HTMLInputElement);
    find.oninput = () => find.setCustomValidity("");
    find.onchange = () => {
        const [layers, text] = [review.all.flatMap(({ show }) => show.layers), find.value.trim().toLowerCase()];
        for (const fits of [(name: string) => name === text, (name: string) => name.includes(text)]) {
            for (const layer of text === "" ? [] : layers) {
                const name = layer.elements.find((each) => fits(each.toLowerCase()));
                if (name === undefined) continue;
                app.select(layer, name);
                find.value = "";
                return find.blur();
            }
        }
        find.setCustomValidity(text === "" ? "" : "Nothing has that name.");
        find.reportValidity();
    };

    app.addEventListener("changed", () => {
        const { selected } = app;
        const events = selectedEvents(app) ?? [];
        const key = [
            selected?.opened.show.id,
            selected?.layer.name,
            selected?.name,
            events.length,
            review.other?.show.id,
        ];
        const hint = make("p", { className: "hint" }, "Click anything to inspect it.");
        refill(byId("selection"), key, () => (selected ? describe(selected, events) : [hint]));
    });
}
