"""Each terminal question in a fresh process: the median. Histories have 20,000 plays."""

from benchmarks.report import under
from benchmarks.ways import FEATURES, in_terminal, make_cases


def run(inputs):
    cases = make_cases(inputs, inputs.scale, inputs.engine(inputs.scale))[: inputs.sizes.launches]
    home = inputs.home(inputs.scale)
    places = {"from the data folder": [], "with `--catalogue`": ["--catalogue", home / "data/catalogue"]}
    for feature in FEATURES:
        if feature.terminal and feature.name != "Help":
            for place, options in places.items():
                yield under(f"{feature.name}, {place}", in_terminal(feature, cases, home, *options), 0.7)
