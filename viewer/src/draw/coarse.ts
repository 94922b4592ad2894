import type { Skin } from "../protocol.ts";

/** Fewer triangles on the same vertices, for an instance that is far away. */
export interface Coarse {
    /** About the most by which it is off, in the skin's own units. */
    cell: number;
    indices: Uint32Array;
}

/** Cells along the skin's diagonal, from fine to coarse. */
const divisions = [96, 48, 24, 12];

/** One vertex stands for all in its cell that follow the same slot most. */
function clustered({ positions, slots, indices }: Skin, cell: number): Uint32Array {
    // No skin spans 128 cells, so seven bits tell them apart.
    const along = (at: number) => Math.round(positions[at] / cell) & 127;
    const leaders = new Map<number, number>();
    const leaderOf = (vertex: number) => {
        const key =
            slots[4 * vertex] * 2 ** 21 +
            (along(3 * vertex) << 14) +
            (along(3 * vertex + 1) << 7) +
            along(3 * vertex + 2);
        return leaders.get(key) ?? (leaders.set(key, vertex), vertex);
    };
    const [kept, seen] = [[] as number[], new Set<number>()];
    const count = positions.length / 3;
    for (let i = 0; i < indices.length; i += 3) {
        const [a, b, c] = [leaderOf(indices[i]), leaderOf(indices[i + 1]), leaderOf(indices[i + 2])];
        const key = (Math.min(a, b, c) * count + Math.max(a, b, c)) * 3 * count + a + b + c;
        if (a !== b && b !== c && c !== a && !seen.has(key)) kept.push(a, b, c);
        seen.add(key);
    }
    return Uint32Array.from(kept);
}

/** Those that save much and still leave something. Each is made from the one before. */
export function coarseVersions(skin: Skin, diagonal: number): Coarse[] {
    const versions: Coarse[] = [];
    for (const count of divisions) {
        const finer = versions.at(-1)?.indices ?? skin.indices;
        const indices = clustered({ ...skin, indices: finer }, diagonal / count);
        if (indices.length >= 36 && indices.length < 0.8 * finer.length)
            versions.push({ cell: diagonal / count, indices });
    }
    return versions;
}
