import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Clock } from "../../viewer/src/clock.ts";
import { decodeInWasm, decodeNatively } from "../../viewer/tools/decoding.ts";

test("the page's wasm gives the native bits, on and between the frames of every kept cache", async () => {
    const files = globSync(join(import.meta.dirname, "../runtime/version_*/*.wlt"));
    assert.ok(files.length >= 9);
    for (const file of files) assert.equal((await decodeInWasm(file, 13)).hash, decodeNatively(file, 13).hash, file);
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

test("the clock keeps to the finished frames", () => {
    const clock = clockOf(1, 100, 31);
    clock.seek(80);
    assert.equal(clock.frame, 31);
    clock.step(1);
    assert.equal(clock.frame, 1);
});
