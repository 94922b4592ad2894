"""Skinned figures as instances of a SkelRoot, each with a SkelAnimation of its own."""

import numpy as np
from pxr import Sdf, Vt

from welter_usd import names
from welter_usd.export.objects import Looks, Mesh
from welter_usd.export.specs import Prim, Track, matrices
from welter_usd.wire import Message, Numbers

TRAVEL = "xformOp:translate:travel"
#: Metres. How far out a joint may be put by leaving out samples of translations.
TOLERANCE = 5e-5
MOST_LEFT_OUT = 24
#: How far an extent reaches beyond its figure, against that one's size.
MARGIN = 0.1
_OUTWARD = np.array([-1, -1, -1, 1, 1, 1], np.float32)


class Prototype:
    """The skeleton and the skins that figures which look alike share."""

    def __init__(self, outfit: Message, folder: Prim) -> None:
        self.root = folder.extra("Model", "SkelRoot")
        self.root.children = names.Siblings(skin["name"] for skin in outfit["skins"])
        joint_names = names.Siblings(outfit["names"])
        self.is_top = np.array(outfit["parents"]) < 0
        #: A row for each joint, with 1 for itself and its ancestors.
        self._lineages = np.identity(len(self.is_top), np.float32)
        for joint, parent in enumerate(outfit["parents"]):
            self._lineages[joint] += self._lineages[parent] if parent >= 0 else 0
        self.joints: list[str] = []
        for name, parent in zip(outfit["names"], outfit["parents"], strict=True):
            self.joints.append((self.joints[parent] + "/" if parent >= 0 else "") + joint_names.claim(name))
        skeleton = self.root.extra("Skeleton", "Skeleton")
        skeleton.fix("joints", "token[]", self.joints)
        skeleton.fix("jointNames", "token[]", outfit["names"])
        skeleton.fix("bindTransforms", "matrix4d[]", matrices(outfit["binds"]))
        skeleton.fix("restTransforms", "matrix4d[]", matrices(outfit["rests"]))
        # Or a viewer draws its bones.
        skeleton.fix("purpose", "token", "guide")
        looks = Looks(self.root)
        for skin in outfit["skins"]:
            mesh = Mesh(self.root.child(skin["name"], "Mesh"), looks, 1)
            mesh.add(skin["mesh"], None)
            mesh.finish()
            mesh.prim.relate("skel:skeleton", skeleton, "SkelBindingAPI")
            mesh.prim.put("primvars:skel:geomBindTransform", "matrix4d", matrices(skin["space"]))
            for name, kind, values in (("Indices", "int[]", skin["joints"]), ("Weights", "float[]", skin["weights"])):
                spec = mesh.prim.put("primvars:skel:joint" + name, kind, values).spec
                spec.SetInfo("interpolation", "vertex")
                spec.SetInfo("elementSize", skin["influence_count"])

    def drift(self, changes: Numbers, axes: Numbers) -> float:
        """The farthest that any joint moves by any of several changes to their translations, each along its `axes`."""
        moves = self._lineages @ np.einsum("nji,njik->njk", changes, axes)
        return float(np.sqrt(np.einsum("njk,njk->nj", moves, moves).max()))


class Translations:
    """Bones stretch very little, so a sample is left out if blending those around it comes near enough."""

    def __init__(self, track: Track, prototype: Prototype, tolerance: float) -> None:
        self._track, self._prototype, self._tolerance = track, prototype, tolerance
        #: The last that was written, and all since.
        self._codes: list[float] = []
        self._samples: list[Numbers] = []
        self._axes: list[Numbers] = []

    def put(self, sample: Numbers, axes: Numbers, code: float) -> int:
        """`axes` are those of each joint's parent."""
        added = self._track.put(sample, code) if not self._codes else 0
        if len(self._codes) > MOST_LEFT_OUT or (len(self._codes) > 1 and not self._is_on_the_way(sample, code)):
            added = self._track.put(self._samples[-1], self._codes[-1])
            del self._codes[:-1], self._samples[:-1], self._axes[:-1]
        self._codes.append(code)
        self._samples.append(sample.copy())
        self._axes.append(axes.copy())
        return added

    def _is_on_the_way(self, sample: Numbers, code: float) -> bool:
        first, start = self._samples[0], self._codes[0]
        shares = (np.array(self._codes[1:]) - start) / (code - start)
        errors = first + (sample - first) * shares[:, None, None] - self._samples[1:]
        return self._prototype.drift(errors, np.array(self._axes[1:])) <= self._tolerance

    def finish(self) -> None:
        self._track.put(self._samples[-1], self._codes[-1])
        self._track.finish()


class Figure:
    def __init__(self, root: Prim, prototype: Prototype, animations: Prim, size: float) -> None:
        """An instance can have no children, so its animation lies elsewhere. `size` is its unit in metres."""
        root.spec.typeName = "SkelRoot"
        root.spec.instanceable = True
        root.spec.referenceList.Prepend(Sdf.Reference(primPath=prototype.root.spec.path))
        animation = animations.extra(root.spec.name, "SkelAnimation")
        animation.fix("joints", "token[]", prototype.joints)
        root.relate("skel:animationSource", animation, "SkelBindingAPI")
        self._root, self._prototype = root, prototype
        self._travel = Track(root.spec, TRAVEL, "float3")
        self._extent = Track(root.spec, "extent", "float3[]")
        translations = Track(animation.spec, "translations", "float3[]")
        self._translations = Translations(translations, prototype, TOLERANCE / size if size > 0 else 0)
        self._rotations = Track(animation.spec, "rotations", "quatf[]")
        self._scales = Track(animation.spec, "scales", "half3[]")
        self._box: Numbers = np.array([np.inf] * 3 + [-np.inf] * 3, np.float32)

    def add(self, numbers: Numbers, code: float | None) -> int:
        """The SkelRoot travels with the first joint, so that translations and the extent seldom need a sample."""
        count, time = len(self._prototype.joints), code or 0.0
        offsets, travel = numbers[: 3 * count].reshape(count, 3), numbers[:3].copy()
        offsets[self._prototype.is_top] -= travel
        axes = numbers[10 * count + 6 :].reshape(count, 3, 3)
        box = (numbers[10 * count : 10 * count + 6].reshape(2, 3) - travel).reshape(6)
        margin, room = MARGIN * float((box[3:] - box[:3]).max()), (self._box - box) * _OUTWARD
        if room.min() < 0 or room.max() > 2 * margin:
            self._box = box + margin * _OUTWARD
        return (
            self._travel.put(travel, time)
            + self._extent.put(self._box, time)
            + self._translations.put(offsets, axes, time)
            + self._rotations.put(numbers[3 * count : 7 * count], time)
            + self._scales.put(numbers[7 * count : 10 * count].astype(np.float16), time)
        )

    def finish(self) -> None:
        for track in (self._travel, self._extent, self._translations, self._rotations, self._scales):
            track.finish()
        self._root.fix("xformOpOrder", "token[]", [])
        order = self._root.spec.attributes["xformOpOrder"]
        order.default = Vt.TokenArray([*order.default, TRAVEL])
