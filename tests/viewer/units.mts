import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Clock } from "../../viewer/src/clock.ts";
import { coarseVersions } from "../../viewer/src/draw/coarse.ts";
import { decodeInWasm, decodeNatively } from "../../viewer/tools/decoding.ts";

test("the page's wasm gives the native bits, on and between the frames of every kept cache", async () => {
    const files = globSync(join(import.meta.dirname, "../runtime/version_*/*.wlt"));
    assert.ok(files.length >= 9);
    for (const file of files) assert.equal((await decodeInWasm(file, 13)).hash, decodeNatively(file, 13).hash, file);
});

test("a coarse sheet has far fewer triangles and nearly the same area", () => {
    const side = 61;
    const positions = new Float32Array(3 * side * side);
    const indices = [];
    for (let i = 0; i < side * side; ++i) {
        positions.set([(i % side) / 60, Math.floor(i / side) / 60], 3 * i);
        if (i % side < 60 && i < 60 * side) indices.push(i, i + 1, i + side, i + 1, i + side + 1, i + side);
    }
    const [zeros, colors] = [new Float32Array(4 * side * side), new Uint8Array()];
    const skin = {
        positions,
        normals: zeros,
        colors,
        slots: zeros,
        weights: zeros,
        indices: Uint32Array.from(indices),
    };
    const versions = coarseVersions(skin, Math.SQRT2);
    assert.ok(versions.at(-1)!.indices.length < indices.length / 20);
    for (const { cell, indices } of versions) {
        let area = 0;
        for (let i = 0; i < indices.length; i += 3) {
            const edge = (to: number, axis: number) =>
                positions[3 * indices[i + to] + axis] - positions[3 * indices[i] + axis];
            area += (edge(1, 0) * edge(2, 1) - edge(1, 1) * edge(2, 0)) / 2;
        }
        assert.ok(Math.abs(area - 1) < 2 * cell, `${area} at ${cell}`);
    }
});

function clockOf(first: number, last: number, finished = last): Clock {
    const clock = new Clock();
    clock.setSpan(24, first / 24, last / 24, finished / 24);
    return clock;
}

test("the clock plays at its speed, either way", () => {
    const clock = clockOf(1001, 1100);
    clock.play(1);
    clock.advance(0.5);
    assert.equal(clock.frame, 1013);
    clock.speed = 0.25;
    clock.play(-1);
    clock.advance(0.25);
    clock.pause();
    assert.equal(clock.frame, 1011.5);
    clock.step(1);
    assert.equal(clock.frame, 1012);
});

test("the clock loops within its marks, and else stops at the end and starts over", () => {
    const clock = clockOf(1, 100);
    [clock.markIn, clock.markOut] = [10, 19];
    clock.play(1);
    clock.advance(0.5);
    assert.equal(clock.frame, 12);
    clock.loops = false;
    clock.advance(5);
    assert.deepEqual([clock.frame, clock.heading], [19, 0]);
    clock.play(1);
    assert.equal(clock.frame, 10);
});

test("the clock steps within its marks, unless it is outside them", () => {
    const clock = clockOf(1, 100);
    [clock.markIn, clock.markOut] = [10, 19];
    const stepped = (from: number, by: number) => (clock.seek(from), clock.step(by), clock.frame);
    assert.deepEqual([stepped(15, 10), stepped(15, -10), stepped(19, 10), stepped(40, 10)], [19, 10, 10, 50]);
});

test("the clock keeps to the finished frames", () => {
    const clock = clockOf(1, 100, 31);
    clock.seek(80);
    assert.equal(clock.frame, 31);
    clock.step(1);
    assert.equal(clock.frame, 1);
});
