"""Usage: observers.py SET MODEL[:LAYER]... Prints each model's two-choice accuracy in each condition of the set."""

import sys

import pandas as pd
import stimforge as sf
from stimforge import networks

stimuli = sf.Imageset(sys.argv[1])
accuracy = {}
for argument in sys.argv[2:]:
    model, _, layer = argument.partition(":")
    features = networks.load(model).features(stimuli, layer or None)
    decoded = sf.decode(features, stimuli).conditions
    accuracy[model, "decoded"] = pd.Series(decoded["accuracy"], decoded["condition"])
    if "hvm" in decoded["condition"]:
        transferred = sf.transfer(features, stimuli, train="hvm")
        accuracy[model, "trained on hvm"] = pd.Series(transferred["accuracy"], transferred["condition"])

print(pd.DataFrame(accuracy).round(3).to_string())
