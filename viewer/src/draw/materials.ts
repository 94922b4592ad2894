import {
    BufferAttribute,
    BufferGeometry,
    DoubleSide,
    GLSL3,
    type IUniform,
    Mesh,
    RawShaderMaterial,
    type ShaderMaterialParameters,
    Vector3,
} from "three";
import common from "../shaders/common.glsl";
import screen from "../shaders/screen.glsl";

export type Uniforms = Record<string, IUniform>;

/** Those that all shaders share. */
export const shared = {
    glow: { value: 1 },
    showsThickness: { value: false },
    /** Square roots of red, green and blue, for a liquid that has no colour of its own. */
    liquidColor: { value: new Vector3(0.46, 0.03, 0.04) },
    pixelSize: { value: 1 },
    pixelRatio: { value: 1 },
};

/** The three.js layer of what cannot be picked. */
export const unpickable = 1;

/** `source` holds both stages. A `color` or an `element` that the geometry lacks is zero. */
export function material(source: string, uniforms: Uniforms, more: ShaderMaterialParameters = {}): RawShaderMaterial {
    const made = new RawShaderMaterial({
        glslVersion: GLSL3,
        vertexShader: `#define VERTEX\n${common}${source}`,
        fragmentShader: common + source,
        uniforms: { ...shared, ...uniforms },
        side: DoubleSide,
        ...more,
    });
    Object.assign(made.defaultAttributeValues, { color: [0, 0, 0, 0], element: [0] });
    return made;
}

/** One triangle over the whole picture. */
export function screenPass(source: string, uniforms: Uniforms, more: ShaderMaterialParameters = {}): Mesh {
    const corners = new BufferAttribute(new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0]), 3);
    const pass = new Mesh(
        new BufferGeometry().setAttribute("position", corners),
        material(screen + source, uniforms, more),
    );
    pass.frustumCulled = false;
    return pass;
}
