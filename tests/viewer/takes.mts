import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Triple } from "../../viewer/src/protocol.ts";
import { enter, press, settled } from "../../viewer/tools/browser.ts";
import { program, welter } from "../../viewer/tools/program.ts";
import { clickAt, context, countOf, folder, hueAt, page, shownFrame, textOf, toggle, view } from "./harness.mts";

const hostile = "<script>alert(1)<script><img src=x onerror=alert(2)>";

// A cab is fixed in the air, and its wheel drops off at frame 5.
const files = {
    "cart.toml": `[asset]
name = "cart"
[bodies.cab]
shape = { kind = "box", size = [1, 0.8, 0.8] }
mass = 30
[bodies.wheel]
position = [1.2, 0, 0]
shape = { kind = "cylinder", radius = 0.4, length = 0.2, rotation = [90, 0, 0] }
mass = 5
[constraints.stand]
kind = "fixed"
bodies = ["world", "cab"]
anchor = [0, 0, 0]
[constraints.axle]
kind = "hinge"
bodies = ["cab", "wheel"]
anchor = [1.2, 0, 0]
axis = [0, 0, 1]
break = { frame = 5 }
`,
    "crate.toml": '[asset]\nname = "crate"\n[bodies.box]\nshape = { kind = "box", size = [1, 1, 1] }\nmass = 5\n',
    "shot.toml": `[shot]
frames = [1, 30]
camera = { position = [0, 2.2, 12], look_at = [0, 2.2, 0] }
[layers.floor]
kind = "import"
plane = 0
export = false
[layers.props]
kind = "crowd"
colliders = ["floor"]
asset = "crate.toml"
agents.cart = { asset = "cart.toml", position = [-1, 4, 0] }
agents.crate.position = [3, 0.5, 0]
agents."${hostile}".position = [-4, 0.5, 0]
`,
};

function wheelAt(frame: number, cart = -1): Triple {
    return [cart + 1.2, 4 - 4.905 * (Math.max(frame - 5, 0) / 24) ** 2, 0];
}

test("a shot with no take waits for its first", async () => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    await view("shot.toml");
    assert.match(await textOf("#messages"), /no take yet/);
    welter(folder, "run", "shot.toml");
    await page.locator("#messages").waitFor({ state: "hidden" });
    assert.equal(await hueAt([-1, 4, 0]), "red");
    assert.equal(await shownFrame(), 1);
});

test("a detached wheel is drawn where it falls, on frames and between them", async () => {
    assert.deepEqual([await hueAt(wheelAt(1)), await hueAt(wheelAt(20))], ["red", "background"]);
    await enter(page, "#frame", 20);
    assert.deepEqual(
        [await hueAt(wheelAt(1)), await hueAt(wheelAt(20)), await hueAt([-1, 4, 0])],
        ["background", "red", "red"],
    );
    const belowRim: Triple = [0.2, wheelAt(20)[1] - 0.5, 0];
    assert.equal(await hueAt(belowRim), "background");
    await enter(page, "#frame", 20.7);
    assert.equal(await hueAt(belowRim), "red");
});

test("it steps, scrubs, jumps to events and plays to the end", async () => {
    await press(page, "Home", "Shift+ArrowRight", "ArrowLeft");
    assert.equal(await shownFrame(), 10);
    await press(page, "ArrowDown");
    assert.equal(await shownFrame(), 5);
    assert.match(await textOf("#event-kinds"), /1 break/);
    assert.match(await textOf("#moment"), /^Events at 5 .*cartbreak/);

    const { x, y, width } = (await page.locator("#timeline").boundingBox())!;
    await page.mouse.move(x + 20, y + 30);
    await page.mouse.down();
    await page.mouse.move(x + 14 + ((width - 28) * 17) / 29, y + 30);
    await page.mouse.up();
    assert.equal(await hueAt(wheelAt(18)), "red");
    assert.equal(await shownFrame(), 18);

    await press(page, "r", "Space");
    assert.equal(await shownFrame(), 30);
    assert.equal(await hueAt(wheelAt(18)), "background");
});

test("fields and menus give the keys back", async () => {
    const leavings = {
        "a search that found nothing": async () => (await enter(page, "#find", "zzz"), press(page, "Escape")),
        "a search half typed": () => press(page, "/", "c", "Escape"),
        "an unchanged frame": async () => (await page.click("#frame"), press(page, "Enter")),
        "a frame half typed": async () => (await page.fill("#frame", "9"), press(page, "Escape")),
        "an open menu": async () => (await page.click("#take"), press(page, "Escape")),
    };
    for (const [name, leave] of Object.entries(leavings)) {
        await press(page, "Home");
        await leave();
        await press(page, "ArrowRight");
        assert.deepEqual([await shownFrame(), await page.inputValue("#take")], [2, "latest"], name);
        assert.equal(await page.locator("#name").count(), 0, name);
    }
});

test("a click on the wheel tells of its agent, and gives lines that move and lock it", async () => {
    await enter(page, "#frame", 18);
    await clickAt(wheelAt(18));
    assert.equal(await textOf("#name"), "cart");
    assert.equal(await hueAt([-1, 4, 0]), "green");
    assert.match(await textOf("#events"), /break axle \(frame\)5/);
    assert.equal(await textOf("#move-lines"), "[layers.props.agents.cart]\nposition = [-1, 4, 0]\nheading = 0\n");
    assert.equal(await textOf("#asset"), "cart.toml");

    await page.getByLabel("Copy: Lock it").click();
    await page.getByText("Copied").waitFor();
    writeFileSync(
        join(folder, "shot.toml"),
        files["shot.toml"] + (await page.evaluate(() => navigator.clipboard.readText())),
    );
    const { layers } = welter(folder, "run", "shot.toml", "--dry-run") as { layers: { locked_agents: number }[] };
    assert.equal(layers[1].locked_agents, 1);
    writeFileSync(join(folder, "shot.toml"), files["shot.toml"]);
});

test("an agent that is named like a script tag shows as text", async () => {
    await clickAt([-4, 0.5, 0]);
    assert.equal(await textOf("#name"), hostile);
    assert.ok((await textOf("#lock-lines")).includes(hostile));
    assert.equal(await page.locator("body :is(script, img)").count(), 0);
});

test("the camera frames the selection and goes back to the shot's", async () => {
    const before = await countOf("green");
    await press(page, "f");
    assert.ok((await countOf("green")) > 5 * before);
    await press(page, "c");
    assert.equal(await countOf("green"), before);
    await press(page, "Escape");
});

test("layers hide, and overlays lie on the bodies", async () => {
    await toggle("props");
    assert.equal(await countOf("red"), 0);
    await toggle("props");
    await press(page, "3");
    assert.equal(await hueAt(wheelAt(18)), "pink");
    await press(page, "3", "1");
    assert.equal(await hueAt(wheelAt(18)), "blue");
    await press(page, "1", "2");
    assert.deepEqual([await hueAt([-1, 4, 0]), await hueAt(wheelAt(1))], ["blue", "red"]);
    await press(page, "2");
});

test("a new take appears, and is compared as a ghost and side by side, with its causes", async () => {
    welter(folder, "run", "shot.toml", "--set", "layers.props.agents.cart.position=[1.6, 4, 0]");
    await page.locator("#labels", { hasText: "Take 2" }).waitFor();
    await page.selectOption("#other", "take-1");
    await settled(page);
    const [oldCab, newCab, crate, bystander]: Triple[] = [
        [-1, 4, 0],
        [1.6, 4, 0],
        [3, 0.4, 0.5],
        [-4, 0.5, 0],
    ];
    const hues = async (pane: number) => {
        const all = [];
        for (const point of [oldCab, newCab, crate, bystander]) all.push(await hueAt(point, pane));
        return all;
    };
    assert.deepEqual(await hues(0), ["blue", "orange", "grey", "grey"]);
    await press(page, "End");
    await page.getByText("Side by side").click();
    assert.deepEqual(await hues(0), ["orange", "background", "red", "grey"]);
    assert.deepEqual(await hues(1), ["background", "orange", "red", "grey"]);
    await clickAt(crate, 1);
    assert.match((await page.locator("#chain li").allTextContents()).join(" → "), /^cart moved → .* crate at 2\d$/);
    await press(page, "Escape");
    await page.selectOption("#other", "");
});

test("a run in progress shows its finished frames", async () => {
    const words = ["run", "shot.toml", "--frames", "1-900000", "--threads", "1", "--no-reuse"];
    const run = spawn(program, words, { cwd: folder, stdio: "pipe" });
    try {
        // It tells of its progress after a second, and is then held still to spare the processor.
        await once(run.stderr, "data");
        run.kill("SIGSTOP");
        await page.locator("#range", { hasText: "finished to" }).waitFor();
        await enter(page, "#frame", 14);
        assert.deepEqual([await hueAt(wheelAt(1)), await hueAt(wheelAt(14))], ["background", "red"]);
    } finally {
        if (run.kill("SIGKILL")) await once(run, "exit");
    }
});

test("a take that is opened with its bake lends its camera", async () => {
    const layers = '[layers.props]\nkind = "crowd"\nasset = "crate.toml"\nagents.crate.position = [3, 4, 0]\n';
    writeFileSync(join(folder, "lent.toml"), files["shot.toml"].split("[layers")[0] + layers);
    welter(folder, "run", "lent.toml", "--frames", "1-2");
    welter(folder, "bake", "lent.toml", "-o", "lent.wlt");
    await view("lent.toml", "lent.wlt");
    assert.match(await textOf("#settings"), /propssource/);
    assert.equal(await page.getAttribute("#through", "aria-pressed"), "true");
    assert.notEqual(await hueAt([3, 4, 0]), "background");
});

test("draw calls do not grow with the crowd", async () => {
    const counts = [];
    for (const agents of [3, 1200]) {
        const name = `crowd_${agents}.toml`;
        writeFileSync(join(folder, name), '[shot]\nframes = [1, 2]\n[layers.c]\nkind = "crowd"\nasset = "cart.toml"\n');
        for (let i = 0; i < agents; ++i)
            appendFileSync(
                join(folder, name),
                `agents.a${i}.position = [${3 * (i % 30)}, 0, ${2 * Math.floor(i / 30)}]\n`,
            );
        welter(folder, "run", name);
        await view(name);
        assert.ok((await countOf("red")) > 500);
        counts.push(await page.evaluate(() => window.welter.drawCalls()));
    }
    // The near, the far, and the copy to the canvas.
    assert.ok(Math.max(...counts) <= 3, counts.join());
});

test("suckers are marked while they stick", async () => {
    writeFileSync(join(folder, "pad.obj"), "o pad\nv 0 .03 0\nv 1 .03 0\nv 1 .03 1\nv 0 .03 1\nf 1 2 3 4\n");
    writeFileSync(
        join(folder, "pad.toml"),
        `[shot]\nframes = [1, 10]\n[layers.floor]\nkind = "import"\nplane = 0\n[layers.pad]\nkind = "import"\nfile = "pad.obj"
[layers.suckers]\nkind = "suckers"\non = "pad"\ncount = 6\nsize = 0.1\ncolliders = ["floor"]
sticky = { attach_distance = 0.05, release_frame = 8 }\n`,
    );
    welter(folder, "run", "pad.toml");
    await view("pad.toml");
    await enter(page, "#frame", 5);
    assert.equal(await countOf("green"), 0);
    await press(page, "4");
    assert.ok((await countOf("green")) > 60);
    await press(page, "End");
    assert.equal(await countOf("green"), 0);
});

test("a browser without WebGL gets a plain message", async () => {
    const bare = await context.newPage();
    await bare.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
    await bare.goto(page.url());
    assert.match((await bare.locator("#messages p").textContent()) ?? "", /no WebGL 2.*welter playblast/);
    await bare.close();
});
