import { ask, messageOf } from "./api.ts";
import { CacheShow } from "./cache/cache_show.ts";
import { Comparison } from "./comparison.ts";
import type { Layer } from "./draw/layer.ts";
import type { Pane } from "./draw/picture.ts";
import type { Changes, Listing, TakeEntry } from "./protocol.ts";
import { ServedShow } from "./served/served_show.ts";
import { options, type Show } from "./show.ts";

export type Layout = "together" | "side" | "ghost";

/** A show with what the user knows it by. Layers of all takes have the same `key`, so choices carry over. */
export interface Opened {
    show: Show;
    label: string;
    key: string;
}

/** Which takes and files are open, and how they are laid out. */
export class Review {
    listing: Listing = { takes: [], files: [] };
    /** A take's id, "draft", or "latest" to follow whatever is newest. */
    wanted = "latest";
    /** A take's id, or "" for none. */
    wantedOther = "";
    layout: Layout = "together";
    colorsChanges = true;

    take?: Opened;
    other?: Opened;
    files: Opened[] = [];
    comparison?: Comparison;
    /** Why things could not be opened. */
    faults: string[] = [];

    /** By id; a text is why it could not be opened. */
    private shows = new Map<string, Show | string>();
    private comparedIds = "";
    private readonly chosenVisibility = new Map<string, boolean>();
    private hasListing = false;
    /** One that was there from the start may be left from a run that was killed. */
    private firstDraft?: string;

    get all(): Opened[] {
        return [this.take, this.other, ...this.files].filter((each) => each !== undefined);
    }

    get caches(): CacheShow[] {
        return this.files.map(({ show }) => show).filter((show) => show instanceof CacheShow);
    }

    /** The take that `wanted` stands for now. */
    get entry(): TakeEntry | undefined {
        const { takes, draft } = this.listing;
        const isLive = draft?.id !== this.firstDraft || takes.length === 0;
        if (draft && (this.wanted === "draft" || (this.wanted === "latest" && isLive))) return draft;
        return takes.find(({ id }) => id === this.wanted) ?? takes.at(-1);
    }

    /** Those that it can be compared with. */
    get others(): TakeEntry[] {
        const { takes, compared } = this.listing;
        return compared?.id === "other" ? [...takes, compared] : takes;
    }

    /** Asks the server what there is. True if that has changed. */
    async list(): Promise<boolean> {
        const listing = await ask<Listing>("session");
        if (this.hasListing && JSON.stringify(listing) === JSON.stringify(this.listing)) return false;
        if (!this.hasListing) {
            [this.wanted, this.wantedOther] = [listing.opened ?? "latest", listing.compared?.id ?? ""];
            this.firstDraft = listing.draft?.id;
            if (listing.compared) this.layout = "ghost";
            options.grid = listing.shot === undefined;
        }
        [this.listing, this.hasListing] = [listing, true];
        return true;
    }

    /** Opens what is wanted, and closes the rest. */
    async open(): Promise<void> {
        const shows = new Map<string, Show | string>();
        const opened = async (id: string, label: string, key: string, open: () => Promise<Show>) => {
            const show = this.shows.get(id) ?? (await open().catch(messageOf));
            shows.set(id, show);
            return typeof show === "string" ? undefined : { show, label, key };
        };
        const take = (entry?: TakeEntry) => entry && opened(entry.id, entry.label, "", () => ServedShow.open(entry.id));
        const { entry } = this;
        const [main, other, ...files] = await Promise.all([
            take(entry),
            take(this.others.find(({ id }) => id === this.wantedOther && id !== entry?.id)),
            ...this.listing.files.map((file, i) => {
                const open = () => (file.isCache ? CacheShow.open(file) : ServedShow.open(file.id));
                return opened(file.id, file.name, `${String(i)}/`, open);
            }),
        ]);
        const isFirst = this.shows.size === 0;
        for (const [id, show] of this.shows) if (!shows.has(id) && typeof show !== "string") show.dispose();
        [this.shows, this.take, this.other] = [shows, main, other];
        this.files = files.filter((each) => each !== undefined);
        this.faults = [...shows.values()].filter((show) => typeof show === "string");
        // Bakes of one thing would hide each other.
        const paths = this.caches.flatMap(({ player }) => player.objects.map(({ path }) => path));
        if (isFirst && new Set(paths).size < paths.length) this.layout = "side";
        await this.findSources();
        await this.compare();
    }

    /** Whether a cache stands in for it, so that it is drawn only as a wireframe. */
    isSource(layer: Layer): boolean {
        return this.caches.some((cache) => cache.holds(layer));
    }

    isShown({ key }: Opened, layer: Layer): boolean {
        return this.chosenVisibility.get(key + layer.name) ?? layer.isExported;
    }

    setShown({ key }: Opened, layer: Layer, isShown: boolean): void {
        this.chosenVisibility.set(key + layer.name, isShown);
    }

    /** Those that have anything to draw. */
    get drawn(): Opened[] {
        return this.all.filter(
            (each) =>
                options.sourceWire ||
                !each.show.layers.every((layer) => this.isSource(layer)) ||
                each.show.layers.length === 0,
        );
    }

    panes(): Pane[] {
        const wires: Pane["layers"] = [];
        const panes: Pane[] = [];
        for (const each of [this.other, this.take, ...this.files]) {
            if (!each || (each === this.other && this.layout === "together")) continue;
            const { show, label } = each;
            const shown = show.layers.filter((layer) => this.isShown(each, layer));
            const sources = shown.filter((layer) => this.isSource(layer));
            if (options.sourceWire) wires.push(...sources.map((layer) => ({ layer, style: "wire" as const })));
            if (sources.length > 0 && sources.length === shown.length) continue;
            const style = each === this.other && this.layout === "ghost" ? "ghost" : "solid";
            const own = shown.filter((layer) => !sources.includes(layer));
            if (show instanceof CacheShow && show.showsErrors && show.errorMap.paths.length > 0)
                own.push(show.errorMap);
            panes.push({
                label: style === "ghost" ? `ghost of ${label}` : label,
                layers: own.map((layer) => ({ layer, style })),
            });
        }
        const isApart = this.layout === "side" && panes.length > 0;
        const joined = {
            label: panes
                .filter(({ layers }) => layers.length > 0)
                .map(({ label }) => label)
                .reverse()
                .join("  ·  "),
            layers: panes.flatMap(({ layers }) => layers),
        };
        return (isApart ? panes : [joined]).map(({ label, layers }) => ({ label, layers: [...layers, ...wires] }));
    }

    paint(frame: number): void {
        for (const each of [this.take, this.other]) {
            const isGhost = each === this.other && this.layout === "ghost";
            for (const layer of each?.show.layers ?? []) {
                if (this.comparison && (this.colorsChanges || isGhost)) this.comparison.paint(layer, frame, isGhost);
                else layer.paint(() => undefined);
            }
        }
    }

    private async findSources(): Promise<void> {
        const candidates = this.all.filter((each) => each !== this.other && each.show instanceof ServedShow);
        for (const each of this.files) {
            const cache = each.show;
            if (!(cache instanceof CacheShow)) continue;
            cache.isShown = (layer) => this.isShown(each, layer);
            await cache.chooseSource(candidates).catch((error: unknown) => {
                this.faults.push(messageOf(error));
                return cache.chooseSource([]);
            });
        }
    }

    /** A run that has not ended cannot be asked for causes. */
    private async compare(): Promise<void> {
        const [id, before] = [this.take?.show.id, this.other?.show.id];
        const ids = [id, before].join();
        if (ids === this.comparedIds) return;
        [this.comparedIds, this.comparison] = [ids, undefined];
        if (!id?.startsWith("take") || before === undefined) return;
        try {
            this.comparison = new Comparison(await ask<Changes>("changes", { id, before }));
        } catch (error) {
            this.faults.push(messageOf(error));
        }
    }
}
