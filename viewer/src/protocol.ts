/** What src/view sends. Times are seconds, and lengths metres. */
export type Triple = [number, number, number];

export interface TakeEntry {
    id: string;
    label: string;
    comment: string;
    number?: number;
}

export interface FileEntry {
    id: string;
    name: string;
    isCache: boolean;
}

export interface Listing {
    shot?: string;
    takes: TakeEntry[];
    /** The take that was asked for by number or name. */
    opened?: string;
    compared?: TakeEntry;
    draft?: TakeEntry;
    files: FileEntry[];
}

export interface Batch {
    positions: Float32Array;
    motions: Float32Array;
    normals: Float32Array;
    colors: Uint8Array;
    elements: Float32Array;
    /** A liquid's thickness, or a sprite's diameter. */
    values: Float32Array;
    spent: Float32Array;
    indices: Uint32Array;
}

export type Shapes = { origin: Triple } & Record<"solids" | "liquids" | "sprites" | "lines" | "grips", Batch | null>;

/** Each vertex follows four slots of a palette of matrices. */
export interface Skin {
    positions: Float32Array;
    normals: Float32Array;
    colors: Uint8Array;
    slots: Float32Array;
    weights: Float32Array;
    indices: Uint32Array;
}

/** For each slot: its joint, and the three rows that lead to that joint's space. */
export interface BoundSkin extends Skin {
    joints: Uint32Array;
    toJoints: Float32Array;
}

interface LayerFacts {
    name: string;
    kind: string;
    isExported: boolean;
    elements: string[];
}

export interface ShapeFacts extends LayerFacts {
    still: Shapes;
    moves: boolean;
}

export interface CrowdFacts extends LayerFacts {
    origin: Triple;
    colors: Uint8Array;
    /** Each agent's first joint, and last their number. */
    starts: Uint32Array;
    /** An instance is its agent and then its first joint. */
    models: { skin: BoundSkin; instances: Uint32Array }[];
    hasAnatomy: boolean;
}

export interface ShowFacts {
    fps: number;
    frames: [number, number];
    times: number[];
    layers: (ShapeFacts | CrowdFacts)[];
}

export interface Lens {
    eye: Triple;
    rotation: [number, number, number, number];
    /** The film's size and shift, over the focal length. */
    gate: [number, number];
    shift: [number, number];
}

/** For each joint: position, scale and quaternion. */
export interface CrowdFrame {
    joints: Float32Array;
}

export interface Frame {
    layers: (Shapes | CrowdFrame)[];
    camera: Lens | null;
}

export interface ShotEvent {
    time: number;
    kind: string;
    element: string;
    part: string;
    cause: string;
    strength: number;
    position: Triple;
}

/** Points and axes are in the space of their body's joint. */
export interface Build {
    agents: number[];
    shapes: BoundSkin;
    bodies: { joint: number; center: Triple; mass: number }[];
    constraints: { name: string; hasAxis: boolean; ends: { body: number; anchor: Triple; axis: Triple }[] }[];
}

export interface AgentFacts {
    asset: string;
    position: Triple;
    heading: number;
}

export interface Change {
    name: string;
    role: "same" | "held" | "added" | "removed" | "edited" | "reached" | "changed";
    frame?: number;
    distance?: number;
    cause?: { what: string; frame?: number; by?: string };
}

export interface Changes {
    layers: { name: string; isAllChanged: boolean; changes: Change[] }[];
    settings: { key: string; before: string; after: string }[];
}

/** The paths in a source of the shapes that a cache has too. */
export type Originals = string[];

export interface Errors {
    origin: Triple;
    /** Those that were measured, with where each starts and ends among the vertices and in `indices`. */
    meshes: { path: string; vertices: [number, number]; corners: [number, number] }[];
    positions: Float32Array;
    normals: Float32Array;
    errors: Float32Array;
    indices: Uint32Array;
}
