import type { App } from "../app.ts";
import type { TakeEntry } from "../protocol.ts";
import type { Layout } from "../review.ts";
import { byId, make, refill } from "./dom.ts";

function choice({ id, label, comment }: TakeEntry): HTMLOptionElement {
    return make("option", { value: id }, comment ? `${label}: ${comment}` : label);
}

/** Which take, against which, laid out how. */
export function mountHeader(app: App): void {
    const { review } = app;
    const [take, other] = [byId("take", HTMLSelectElement), byId("other", HTMLSelectElement)];
    const layouts = [...byId("layouts").querySelectorAll("button")];
    take.onchange = other.onchange = () => {
        if (review.wantedOther === "" && other.value !== "" && review.layout === "together") review.layout = "ghost";
        [review.wanted, review.wantedOther] = [take.value, other.value];
        app.request("opening");
    };
    for (const button of layouts) {
        button.onclick = () => {
            review.layout = button.value as Layout;
            app.request("telling");
        };
    }
    app.addEventListener("changed", () => {
        const { shot, takes, draft, files } = review.listing;
        const title = shot ?? files.map(({ name }) => name).join(", ");
        byId("title").textContent = title;
        document.title = `${title} · welter`;
        byId("takes").hidden = shot === undefined;
        const newest = review.wanted === "latest" ? review.entry : takes.at(-1);
        refill(take, [takes, draft?.comment, newest?.label], () => [
            choice({ id: "latest", label: `Latest · ${newest?.label ?? "none yet"}`, comment: newest?.comment ?? "" }),
            draft && choice({ ...draft, id: "draft" }),
            ...takes.toReversed().map(choice),
        ]);
        refill(other, review.others, () => [
            make("option", { value: "" }, "Nothing"),
            ...review.others.toReversed().map(choice),
        ]);
        [take.value, other.value] = [review.wanted, review.wantedOther];
        if (take.value === "") take.value = review.wanted = "latest";
        if (other.value === "") other.value = review.wantedOther = "";
        byId("layouts").hidden = !review.other && review.drawn.length < 2;
        for (const button of layouts) {
            const isLit = button.value === (review.layout === "ghost" && !review.other ? "together" : review.layout);
            button.ariaPressed = String(isLit);
            button.hidden = button.value === "ghost" && !review.other;
            if (button.value === "together") button.textContent = review.other ? "Alone" : "Together";
        }
    });
}
