"""Alignment training after I Gusti Bagus et al.: a CKA loss beside the classification loss.

There are no recordings here: A SECOND NETWORK STANDS IN FOR THE BRAIN, so the results say nothing about primates.
To use real ones, set `brain` to an array with a row for each stimulus and a column for each site.
"""

import argparse

import numpy as np
import stimforge as sf
import torch
from stimforge import networks

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("set", help="an imageset with several styles, and at least 4 sources in each category")
parser.add_argument("--style", default="hvm", help="the one condition that is trained on")
parser.add_argument("--model", default="timm/resnet18.a1_in1k")
parser.add_argument("--stand-in", default="timm/resnet50.a1_in1k", help="the network that plays the brain")
parser.add_argument("--epochs", type=int, default=5)
parser.add_argument("--weight", type=float, default=10, help="of the CKA loss; 0 is the control")
options = parser.parse_args()


def cka(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    """As `stimforge.cka`, but with a gradient."""
    a, b = a - a.mean(0), b - b.mean(0)
    gram_a, gram_b = a @ a.T, b @ b.T
    return (gram_a * gram_b).sum() / (gram_a.norm() * gram_b.norm())


stimuli = sf.Imageset(options.set)
labels = stimuli.manifest
categories, targets = np.unique(labels["category"], return_inverse=True)
# Every other source of a category is only ever measured, in all styles, and never trained on.
sources = [np.unique(labels["source_id"][targets == target])[::2] for target in range(len(categories))]
unseen = np.isin(labels["source_id"], np.concatenate(sources))
tested = np.flatnonzero(unseen).tolist()
trained = np.flatnonzero(~unseen & (labels["condition"] == options.style))
tested_labels = {
    name: column[tested] for name, column in labels.items() if name != "stimulus_id" and name != "image_id"
}

print(f"{options.stand_in} stands in for the brain: no recordings are used.")
brain = networks.load(options.stand_in).features(stimuli)

torch.manual_seed(0)
device = "cuda" if torch.cuda.is_available() else "cpu"
student = networks.load(options.model)
student.module.reset_classifier(len(categories))
# Batches this small would spoil the batch normalisation's statistics, which evaluation mode keeps.
student.module.eval().to(device)
activity: dict[str, torch.Tensor] = {}
student.module.get_submodule(student.layer).register_forward_hook(lambda _, __, output: activity.update(it=output))
optimiser = torch.optim.Adam(student.module.parameters(), lr=3e-5)
random = np.random.default_rng(0)

print("epoch,alignment,in_domain,out_of_domain")
for epoch in range(options.epochs + 1):
    batches = np.array_split(random.permutation(trained), max(1, len(trained) // 15))
    for rows in batches if epoch > 0 else []:
        scores = student.module(student.batch(stimuli, rows.tolist()).to(device))
        classification = torch.nn.functional.cross_entropy(scores, torch.from_numpy(targets[rows]).to(device))
        alignment = cka(activity["it"].flatten(1), torch.from_numpy(brain[rows]).to(device))
        optimiser.zero_grad()
        (classification + options.weight * (1 - alignment)).backward()
        optimiser.step()

    features = student.features(stimuli, rows=tested)
    transfer = sf.transfer(features, tested_labels, train=options.style, splits=100)
    own = transfer["condition"] == options.style
    measures = sf.cka(features, brain[tested]), transfer["accuracy"][own].mean(), transfer["accuracy"][~own].mean()
    print(epoch, *(f"{value:.4f}" for value in measures), sep=",", flush=True)
