"""Saves ResNet-18 as a graph, for c/classify.c: python examples/resnet.py resnet18.safetensors

It needs `pip install huggingface_hub`. The first run downloads the weights, 47 MB.
"""

import json
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download

import lmmc
import lmmc.nn.functional as F
from lmmc import Tensor

MODEL, MODEL_WITH_LABELS = "timm/resnet18.a1_in1k", "microsoft/resnet-50"
MEAN, DEVIATION = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
SIDES = range(224, 448, 32)


class ResNet:
    def __init__(self) -> None:
        self.weights = weights = lmmc.load(hf_hub_download(MODEL, "model.safetensors"))
        # Each batch norm becomes part of the convolution before it.
        for norm in [
            name.removesuffix(".running_var") for name in weights if "running_var" in name
        ]:
            conv = norm.replace("bn", "conv").replace("downsample.1", "downsample.0")
            scale = weights[f"{norm}.weight"] * (weights[f"{norm}.running_var"] + 1e-5).rsqrt()
            weights[f"{conv}.weight"] *= scale.view(-1, 1, 1, 1)
            weights[f"{conv}.bias"] = (
                weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale
            )

    def conv(self, x: Tensor, name: str, stride: int) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return F.conv2d(x, weight, bias, stride, weight.size(-1) // 2)

    def block(self, x: Tensor, name: str) -> Tensor:
        stride = 2 if f"{name}.downsample.0.weight" in self.weights else 1
        shortcut = self.conv(x, f"{name}.downsample.0", 2) if stride == 2 else x
        hidden = self.conv(x, f"{name}.conv1", stride).relu()
        return (self.conv(hidden, f"{name}.conv2", 1) + shortcut).relu()

    def logits(self, image: Tensor) -> Tensor:
        """Of red, green and blue planes, from 0 to 255."""
        x = (image / 255 - lmmc.tensor(MEAN).view(3, 1, 1)) / lmmc.tensor(DEVIATION).view(3, 1, 1)
        x = F.max_pool2d(self.conv(x, "conv1", 2).relu(), 3, 2, 1)
        for i in range(8):
            x = self.block(x, f"layer{i // 2 + 1}.{i % 2}")
        return F.linear(x.mean((-2, -1)), self.weights["fc.weight"], self.weights["fc.bias"])

    def save(self, path: str) -> None:
        """The graph gives the three likeliest classes, and the metadata has their labels."""
        config = json.loads(Path(hf_hub_download(MODEL_WITH_LABELS, "config.json")).read_bytes())
        lmmc.save_graph(
            lambda image: self.logits(image).softmax(-1).topk(3),
            path,
            [(lmmc.empty(3, side, side),) for side in SIDES],
            metadata=config["id2label"],
        )


if __name__ == "__main__":
    ResNet().save(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
