"""Usage: dataloader.py IMAGES WORKERS. A chain as the transform of IMAGES/<category>/<file>."""

import sys
import zlib

import stimforge as sf
from torch.utils.data import DataLoader
from torchvision import datasets, transforms

# With vary, each image gets a jigsaw of its own, whichever worker loads it.
chain = sf.Chain(["jigsaw region=image tile=12%", "blur sigma=1px"], vary=True)
images = datasets.ImageFolder(
    sys.argv[1], transforms.Compose([transforms.Resize((224, 224)), chain, transforms.ToTensor()])
)

for epoch in range(2):
    chain.seed = epoch
    for batch, _categories in DataLoader(images, batch_size=4, num_workers=int(sys.argv[2])):
        print(epoch, tuple(batch.shape), zlib.crc32(batch.numpy().tobytes()))
