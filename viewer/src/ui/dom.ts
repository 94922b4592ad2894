/** Text only ever becomes text nodes, so no name from a shot can be taken for markup. */
export type Child = Node | string | false | undefined;

export function byId<Kind extends HTMLElement>(id: string, kind?: new () => Kind): Kind {
    const found = document.getElementById(id);
    if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${id}`);
    return found as Kind;
}

export function fill(parent: Element, ...children: Child[]): void {
    parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]> = {},
    ...children: Child[]
): HTMLElementTagNameMap[Tag] {
    const made = Object.assign(document.createElement(tag), properties);
    if (children.length > 0) fill(made, ...children);
    return made;
}

/** Fills a panel, unless it would be just as it is: rebuilding it would take a click from under the mouse. */
export function refill(parent: HTMLElement, key: unknown, children: () => Child[]): void {
    const text = JSON.stringify(key);
    if (filledWith.get(parent) === text) return;
    filledWith.set(parent, text);
    fill(parent, ...children());
    parent.hidden = parent.childNodes.length === 0;
}
const filledWith = new WeakMap<Element, string>();

export function facts(...rows: ([string, Child] | false | undefined)[]): HTMLElement {
    const cells = rows.flatMap((row) => (row ? [make("dt", {}, row[0]), make("dd", {}, row[1])] : []));
    return make("dl", {}, ...cells);
}

export function swatch(color: string): HTMLElement {
    const made = make("i", { className: "swatch" });
    made.style.background = color;
    return made;
}

/** A context that takes CSS pixels, cleared, with the width and height in those. */
export function pen(canvas: HTMLCanvasElement): [CanvasRenderingContext2D, number, number] {
    const { clientWidth: width, clientHeight: height } = canvas;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser cannot draw on a canvas");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "10px system-ui, sans-serif";
    return [context, width, height];
}

/** With no more than that many decimals. */
export function rounded(value: number, decimals = 2): string {
    return String(Number(value.toFixed(decimals)));
}

export function lengthText(metres: number): string {
    const [factor, unit] = metres >= 1 ? [1, "m"] : metres >= 0.01 ? [100, "cm"] : [1000, "mm"];
    return `${String(Number((metres * factor).toPrecision(3)))} ${unit}`;
}

export function bytesText(bytes: number): string {
    return bytes >= 1e6
        ? `${rounded(bytes / 1e6)} MB`
        : bytes >= 1e3
          ? `${rounded(bytes / 1e3, 1)} kB`
          : `${rounded(bytes, 0)} B`;
}
