import { type Box3, MathUtils, MOUSE, PerspectiveCamera, Sphere, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Lens } from "../protocol.ts";

/** The picture's edges at a depth of 1. */
export interface Frustum {
    left: number;
    right: number;
    bottom: number;
    top: number;
}

const fieldOfView = 32;

/** The camera: the user's own, or the shot's until it is dragged. */
export class Viewpoint {
    readonly camera = new PerspectiveCamera(fieldOfView);
    followsShot = true;
    /** The shot's, while it is looked through. */
    lens: Lens | null = null;
    /** Around the action. */
    readonly subject = new Sphere(new Vector3(), 1);
    private readonly controls: OrbitControls;

    constructor(canvas: HTMLElement, onChange: () => void) {
        this.camera.position.set(0.55, 0.38, 1);
        this.controls = new OrbitControls(this.camera, canvas);
        this.controls.mouseButtons = { LEFT: MOUSE.ROTATE, MIDDLE: MOUSE.PAN, RIGHT: MOUSE.PAN };
        this.controls.zoomToCursor = true;
        let isHeld = false;
        this.controls.addEventListener("start", () => (isHeld = true));
        this.controls.addEventListener("end", () => (isHeld = false));
        this.controls.addEventListener("change", () => {
            if (isHeld) this.followsShot = false;
            onChange();
        });
    }

    follow(lens: Lens | null): void {
        this.lens = this.followsShot ? lens : null;
        if (!this.lens) return;
        const { position, quaternion } = this.camera;
        position.fromArray(this.lens.eye);
        quaternion.fromArray(this.lens.rotation);
        this.camera.fov = MathUtils.radToDeg(2 * Math.atan(this.lens.gate[1] / 2));
        const distance = Math.max(position.distanceTo(this.subject.center), this.subject.radius / 4);
        this.controls.target.set(0, 0, -distance).applyQuaternion(quaternion).add(position);
    }

    /** Looks at a box from the present direction, in a picture of that shape. */
    frame(box: Box3, aspect: number): void {
        if (box.isEmpty()) return;
        this.followsShot = false;
        this.camera.fov = fieldOfView;
        const slope = Math.tan(MathUtils.degToRad(fieldOfView / 2)) / 1.08;
        const { quaternion, position } = this.camera;
        const center = box.getCenter(this.controls.target);
        const toView = quaternion.clone().invert();
        let distance = 0.01;
        for (let i = 0; i < 8; ++i) {
            const pick = (bit: number) => (i & bit ? box.max : box.min);
            const { x, y, z } = new Vector3(pick(1).x, pick(2).y, pick(4).z).sub(center).applyQuaternion(toView);
            distance = Math.max(distance, z + Math.max(Math.abs(x) / aspect, Math.abs(y)) / slope);
        }
        position.set(0, 0, distance).applyQuaternion(quaternion).add(center);
        this.controls.update();
    }

    frustum(aspect: number): Frustum {
        const height = 2 * Math.tan(MathUtils.degToRad(this.camera.fov / 2));
        const [width, [x, y]] = [height * aspect, this.lens?.shift ?? [0, 0]];
        return { left: x - width / 2, right: x + width / 2, bottom: y - height / 2, top: y + height / 2 };
    }

    project({ left, right, bottom, top }: Frustum): void {
        const distance = this.camera.position.distanceTo(this.controls.target);
        const near = Math.min(distance / 100, this.lens ? 0.3 : Infinity);
        const far = 1000 * (distance + this.subject.radius);
        this.camera.projectionMatrix.makePerspective(left * near, right * near, top * near, bottom * near, near, far);
        this.camera.projectionMatrixInverse.copy(this.camera.projectionMatrix).invert();
        this.camera.updateMatrixWorld();
    }
}
