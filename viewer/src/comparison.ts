import type { Layer, Paint } from "./draw/layer.ts";
import type { Change, Changes, Triple } from "./protocol.ts";

/** Linear, as in a playblast. style.css has the same for the legend. */
const roleColors: Record<Change["role"], Triple> = {
    same: [0.42, 0.42, 0.42],
    held: [0.04, 0.22, 0.8],
    edited: [1, 0.42, 0.01],
    added: [1, 0.42, 0.01],
    removed: [1, 0.42, 0.01],
    reached: [0.75, 0.02, 0.03],
    changed: [0.5, 0.4, 0.2],
};
const sameScenery: Triple = [0.13, 0.13, 0.13];

/** What differs between two takes. */
export class Comparison {
    readonly facts: Changes;
    /** By layer and then by name. */
    private readonly changes = new Map<string, Map<string, Change>>();

    constructor(facts: Changes) {
        this.facts = facts;
        for (const { name, changes } of facts.layers)
            this.changes.set(name, new Map(changes.map((each) => [each.name, each])));
    }

    /** An element takes the change of what it is under. */
    changeOf(layer: string, element: string): Change | undefined {
        const changes = this.changes.get(layer);
        for (let path = element; path !== ""; path = path.slice(0, Math.max(path.lastIndexOf("/"), 0))) {
            if (changes?.has(path)) return changes.get(path);
        }
        const isAllChanged = this.facts.layers.some((each) => each.name === layer && each.isAllChanged);
        return isAllChanged ? { name: element, role: "changed" } : undefined;
    }

    /** Those through whom a change came to an element, from the first to itself. */
    chainOf(layer: string, element: string): Change[] {
        const chain: Change[] = [];
        for (let link = this.changeOf(layer, element); link;) {
            chain.push(link);
            link = link.cause?.by === undefined ? undefined : this.changes.get(layer)?.get(link.cause.by);
        }
        return chain.reverse();
    }

    /** Everything is grey until the frame at which it first differs, and until then it has no ghost. */
    paint(layer: Layer, frame: number, isGhost: boolean): void {
        const isCrowd = layer.kind === "crowd";
        // A change to a part of an element is a change to the element.
        const inner = new Map<string, Change>();
        for (const change of isCrowd ? [] : (this.changes.get(layer.name)?.values() ?? []))
            inner.set(change.name.split("/")[0], change);
        layer.paint((element): Paint => {
            const change = this.changeOf(layer.name, element) ?? inner.get(element);
            const role = change && frame + 1e-3 >= (change.frame ?? -Infinity) ? change.role : "same";
            if (isGhost) return role === "same" || role === "held" ? "hidden" : undefined;
            return role === "same" && !isCrowd ? sameScenery : roleColors[role];
        });
    }
}
