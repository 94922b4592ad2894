import { Instances, multiplyRows } from "../draw/instances.ts";
import type { Layer } from "../draw/layer.ts";
import type { Skin } from "../protocol.ts";
import type { CacheObject, Player } from "./player.ts";

const identity = new Float32Array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]);

/** An object's mesh at rest, with the four strongest influences on each vertex. */
function restSkin(player: Player, object: CacheObject): Skin {
    const count = player.play(object, player.start).vertexCount;
    const [slots, weights] = [new Float32Array(4 * count), new Float32Array(4 * count)];
    const [allSlots, allWeights] = [player.stream("joints"), player.stream("weights")];
    const each = allSlots.length / count;
    for (let vertex = 0; vertex < count; ++vertex) {
        const all = Array.from({ length: each }, (_, i) => vertex * each + i);
        const kept = all.sort((a, b) => allWeights[b] - allWeights[a]).slice(0, 4);
        const sum = kept.reduce((total, i) => total + allWeights[i], 0);
        weights[4 * vertex] = 1;
        kept.forEach((from, i) => {
            slots[4 * vertex + i] = allSlots[from];
            weights[4 * vertex + i] = allWeights[from] / sum;
        });
    }
    const [positions, normals] = [player.stream("positions"), player.stream("normals")];
    return { positions, normals, colors: new Uint8Array(4 * count), slots, weights, indices: player.stream("indices") };
}

/** The objects of a cache that share a rest mesh, which the GPU moves by their matrices. */
export class Posed extends Instances {
    private readonly player: Player;
    private readonly members: CacheObject[];

    constructor(layer: Layer, player: Player, members: CacheObject[], elements: number[]) {
        super(layer, restSkin(player, members[0]), Math.max(members[0].matrixCount, 1), Float32Array.from(elements));
        [this.player, this.members] = [player, members];
        const { transform } = player.play(members[0], player.start, true);
        this.object.position.set(transform[3], transform[7], transform[11]);
    }

    pose(time: number): void {
        const origin = this.object.position.toArray();
        this.members.forEach((member, instance) => {
            const { transform, isVisible } = this.player.play(member, time, true);
            const matrices = member.kind === "rigid" ? identity : this.player.stream("matrices");
            origin.forEach((offset, axis) => (transform[4 * axis + 3] -= offset));
            if (!isVisible) transform.fill(0);
            for (let slot = 0; slot < this.slotCount; ++slot)
                multiplyRows(this.palette, 12 * (instance * this.slotCount + slot), transform, matrices, 12 * slot);
        });
        this.upload();
    }
}
