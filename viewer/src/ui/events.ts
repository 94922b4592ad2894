import type { App } from "../app.ts";
import type { ShotEvent } from "../protocol.ts";

const knownColors: Partial<Record<string, string>> = {
    trigger: "#f2b63c",
    break: "#ff6552",
    detach: "#e877d8",
    impact: "#5aa9f5",
    crack: "#c9b79c",
    grip: "#55d98b",
    release: "#a08cf5",
};

/** Kinds are plain text, and any that is not known gets a hue of its own. */
export function kindColor(kind: string): string {
    const hue = new TextEncoder().encode(kind).reduce((sum, byte) => (sum * 31 + byte) % 360, 0);
    return (Object.hasOwn(knownColors, kind) && knownColors[kind]) || `hsl(${String(hue)} 60% 62%)`;
}

/** The first frame on which it shows. */
export function frameOf(event: ShotEvent, fps: number): number {
    return Math.ceil(event.time * fps - 1e-3);
}

/** Those of the layers that show. */
export function shownEvents({ review }: App): ShotEvent[] {
    const { take } = review;
    return take?.show.layers.flatMap((layer) => (review.isShown(take, layer) ? layer.events : [])) ?? [];
}

/** Nothing if nothing is selected. */
export function selectedEvents({ selected }: App): ShotEvent[] | undefined {
    return selected?.layer.events.filter(({ element }) => element === selected.name.split("/")[0]);
}

/** To the next or the last frame with an event: of the selection, if that has any. */
export function jumpToEvent(app: App, heading: number): void {
    const { clock } = app;
    const own = selectedEvents(app);
    const frames = (own?.length ? own : shownEvents(app)).map((event) => frameOf(event, clock.fps) * heading);
    const nearest = frames.reduce(
        (best, frame) => (frame > clock.frame * heading && frame < best ? frame : best),
        Infinity,
    );
    if (nearest !== Infinity) clock.seek(nearest * heading);
}
