"""Find the stays and the places in a generated GPS track of three days in Paris."""

import numpy as np
import pandas as pd

import botrys

HOME, OFFICE, PARK = (48.8867, 2.3431), (48.8338, 2.3764), (48.8462, 2.3372)
#: Where the track is at each hour of a day. It moves evenly in between.
DAY = [(0, HOME), (8, HOME), (9, OFFICE), (17, OFFICE), (17.5, PARK), (19, PARK), (20, HOME)]


def track() -> pd.DataFrame:
    """A fix every 30 seconds, good to about 10 metres."""
    hours = np.arange(0, 72, 1 / 120)
    stops = np.array([(hour, *place) for hour, place in DAY])
    noise = np.random.default_rng(0).normal(0, 1e-4, (2, len(hours)))
    return pd.DataFrame(
        {
            "latitude": np.interp(hours % 24, stops[:, 0], stops[:, 1]) + noise[0],
            "longitude": np.interp(hours % 24, stops[:, 0], stops[:, 2]) + noise[1],
            "time": pd.Timestamp("2025-06-02") + pd.to_timedelta(hours, unit="h").round("s"),
        }
    )


def main() -> None:
    fixes = track()
    metres = botrys.distances.Haversine(unit="m")

    # A stay is dense in both space and time.
    stays = botrys.STDBSCAN(40, eps_time=np.timedelta64(15, "m"), min_samples=20, metric=metres)
    fixes["stay"] = stays.fit_predict(fixes)

    # A place is where stays gather, whenever they are.
    still = fixes[fixes["stay"] >= 0]
    coordinates = still[["latitude", "longitude"]]
    places = botrys.DBSCAN(100, metric=metres).fit(coordinates)
    visits = still.assign(place=places.labels_).groupby("stay")
    print(visits.agg(place=("place", "first"), arrived=("time", "min"), left=("time", "max")))

    later = pd.DataFrame([PARK, (48.8584, 2.2945)], columns=coordinates.columns)
    print("The park and the Eiffel Tower are at places", places.predict(later))


if __name__ == "__main__":
    main()
