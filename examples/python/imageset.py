"""Usage: imageset.py RECIPE IMAGES OUT. Makes a set from IMAGES/<category>/<file>, and decodes its pixels."""

import sys

import pandas as pd
import stimforge as sf

stimuli = sf.generate(sys.argv[1], sys.argv[3], images=sys.argv[2])
print(pd.DataFrame(sf.features(stimuli)).groupby("condition").mean(numeric_only=True))

pixels = sf.decode(stimuli, decoder="ridge", folds=3)
print(pd.DataFrame(pixels.conditions))
