"""Segment a photograph by Ward's linkage on its grid of pixels, and save segments.png.

The photograph of Grace Hopper is the public-domain one that comes with matplotlib.
"""

import time

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import cbook
from scipy import sparse

import botrys

REGIONS = (8, 40, 400)


def main() -> None:
    path = cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)
    image = plt.imread(path) / 255
    height, width, channels = image.shape
    colours = image.reshape(-1, channels)

    # Each pixel may join the one to its right and the one below it.
    grid = sparse.kronsum(sparse.eye(width, k=1), sparse.eye(height, k=1))
    ward = botrys.AgglomerativeClustering(REGIONS[0], connectivity=grid)
    start = time.perf_counter()
    ward.fit(colours)
    print(f"Merged {len(colours):,} pixels in {time.perf_counter() - start:.2f} s")

    figure, panels = plt.subplots(1, 1 + len(REGIONS), figsize=(12, 3.9), layout="constrained")
    panels[0].imshow(image)
    panels[0].set(title="Photograph", xticks=[], yticks=[])
    for panel, count in zip(panels[1:], REGIONS, strict=True):
        labels = ward.dendrogram_.cut(count)
        means = np.array([colours[labels == label].mean(axis=0) for label in range(count)])
        panel.imshow(means[labels].reshape(image.shape))
        panel.set(title=f"{count} regions", xticks=[], yticks=[])
    figure.savefig("segments.png", dpi=110)
    print("Saved segments.png")


if __name__ == "__main__":
    main()
