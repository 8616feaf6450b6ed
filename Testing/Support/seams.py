"""What GenerateGlobalIds must give, by brute force."""

import numpy as np


def owners(pieces, ghosts, tolerance):
    """For the points of merged pieces, end to end, the index of the point that owns each."""
    xyz = np.concatenate([np.zeros((0, 3)), *pieces]).astype(float)
    piece = np.repeat(np.arange(len(pieces)), [len(points) for points in pieces])
    claimer = np.full(len(xyz), -1)
    for point in np.argsort(np.asarray(ghosts) != 0, kind="stable"):
        if claimer[point] < 0:
            with np.errstate(all="ignore"):
                gaps = np.where(xyz == xyz[point], 0, xyz - xyz[point]) ** 2
            near = gaps[:, 0] + gaps[:, 1] + gaps[:, 2] <= tolerance * tolerance
            claimer[near & (claimer < 0)] = claimer[point] = point
    taken = set()
    for point, owner in enumerate(claimer.tolist()):
        if piece[owner] == piece[point] or (piece[point], owner) in taken:
            claimer[point] = point
        taken.add((piece[point], owner))
    return claimer


def global_ids(owner):
    return (np.cumsum(owner == np.arange(len(owner))) - 1)[owner]
