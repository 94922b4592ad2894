type Query = Record<string, string | number>;

const arrayTypes = { f32: Float32Array, u32: Uint32Array, u8: Uint8Array };

interface ArrayName {
    array: keyof typeof arrayTypes;
    at: number;
    bytes: number;
}

/** Throws an Error whose message is fit to show. */
export async function fetchBytes(path: string, query: Query = {}): Promise<ArrayBuffer> {
    const words = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]));
    const response = await fetch(`${path}?${words}`).catch(() => {
        throw new Error("welter view has stopped. Start it again, and open the address that it prints.");
    });
    if (!response.ok) throw new Error(await response.text());
    return response.arrayBuffer();
}

/** The JSON of a packet, with its arrays in place of their names. */
export function unpack(packet: ArrayBuffer): unknown {
    const length = new Uint32Array(packet, 0, 1)[0];
    const filled = (value: unknown): unknown => {
        if (typeof value !== "object" || value === null) return value;
        if ("array" in value) {
            const { array, at, bytes } = value as ArrayName;
            const Type = arrayTypes[array];
            return new Type(packet, 4 + length + at, bytes / Type.BYTES_PER_ELEMENT);
        }
        const table = value as Record<string, unknown>;
        for (const key in table) table[key] = filled(table[key]);
        return table;
    };
    return filled(JSON.parse(new TextDecoder().decode(new Uint8Array(packet, 4, length))));
}

export async function ask<Answer>(what: string, query: Query = {}): Promise<Answer> {
    return unpack(await fetchBytes(`api/${what}`, query)) as Answer;
}

export function messageOf(error: unknown): string {
    return error instanceof Error ? error.message : String(error);
}
