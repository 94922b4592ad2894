import { Vector3 } from "three";
import { messageOf } from "./api.ts";
import { App } from "./app.ts";
import type { Triple } from "./protocol.ts";
import { mountChanges } from "./ui/changes.ts";
import { mountCosts } from "./ui/costs.ts";
import { byId } from "./ui/dom.ts";
import { mountHeader } from "./ui/header.ts";
import { mountInspector } from "./ui/inspector.ts";
import { mountKeys } from "./ui/keys.ts";
import { mountMoment } from "./ui/moment.ts";
import { mountSettings } from "./ui/settings.ts";
import { mountTimeline } from "./ui/timeline.ts";
import { mountTransport } from "./ui/transport.ts";
import { mountViewport, showMessages } from "./ui/viewport.ts";

/** What tests and benchmarks may ask of the page, as `window.welter`. */
function probeOf(app: App) {
    return {
        settled: () => app.settled(),
        frame: () => app.shownFrame,
        drawCalls: () => app.picture.drawCalls,
        locate: (point: Triple, pane = 0) => app.picture.locate(new Vector3(...point), pane),
        onDrawn: (listener: () => void) => app.addEventListener("drawn", listener),
    };
}

declare global {
    interface Window {
        welter: ReturnType<typeof probeOf>;
    }
}

try {
    const app = new App(byId("canvas", HTMLCanvasElement));
    const panels = [mountHeader, mountSettings, mountViewport, mountInspector, mountChanges, mountMoment, mountCosts];
    for (const mount of [...panels, mountTransport, mountTimeline, mountKeys]) mount(app);
    window.welter = probeOf(app);
    void app.watch();
} catch (error) {
    document.body.classList.add("failed");
    showMessages([messageOf(error)]);
}
