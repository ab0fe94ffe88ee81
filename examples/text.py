"""Cluster the docstrings of Python's own library by topic, and their names by spelling."""

import importlib
import inspect

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import botrys

MODULES = "argparse asyncio calendar decimal logging math os pathlib random re socket threading"


def docstrings() -> dict[str, str]:
    """Those of the modules' public members, and of their classes' methods, by name."""
    found = {}
    for module in map(importlib.import_module, MODULES.split()):
        for owner in (module, *filter(inspect.isclass, vars(module).values())):
            for name, member in vars(owner).items():
                if callable(member) and not name.startswith("_") and member.__doc__:
                    found[name] = str(member.__doc__)
    return found


def main() -> None:
    texts = docstrings()
    vectorizer = TfidfVectorizer(stop_words="english", min_df=2)
    X = vectorizer.fit_transform(texts.values())
    print(f"{X.shape[0]:,} texts of {X.shape[1]:,} words, in a sparse matrix")

    topics = botrys.KMeans(10, metric="cosine", n_init=10, random_state=0).fit(X)
    words = vectorizer.get_feature_names_out()
    for size, center in zip(np.bincount(topics.labels_), topics.cluster_centers_, strict=True):
        print(f"{size:5} texts:", *words[np.argsort(-center)[:6]])
    score = botrys.metrics.silhouette_score(X, topics.labels_, metric="cosine")
    print(f"Silhouette {score:.2f}")

    names = np.array([name for name in texts if len(name) > 6])
    spellings = botrys.DBSCAN(1, min_samples=4, metric="levenshtein").fit_predict(names)
    print("\nNames that are one edit apart:")
    for label in range(spellings.max() + 1):
        print("   ", *names[spellings == label])


if __name__ == "__main__":
    main()
