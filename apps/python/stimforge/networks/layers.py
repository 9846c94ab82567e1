"""The most IT-like layer of each model in Table 1 of Djambazovska et al."""

# By torchvision's names. It has neither of the last two, which come in as the user's own modules.
IT_LAYERS = {
    "alexnet": "features.12",
    "vgg19": "features.27",
    "mobilenet_v2": "features.15",
    "resnet18": "layer4.1",
    "resnet50": "layer4.2",
    "resnet101": "layer4.2",
    "resnet152": "layer4.2",
    "densenet201": "features.transition3.pool",
    "convnext_large": "avgpool",
    "googlenet": "inception5b",
    "inception_v3": "Mixed_7c",
    "regnet_x_32gf": "trunk_output.block3.block3-12.activation",
    "vit_b_32": "encoder.layers.encoder_layer_11.ln_2",
    "swin_b": "features.7.1.norm2",
    "fasterrcnn_resnet50_fpn": "backbone.body.layer4.2",
    "retinanet_resnet50_fpn": "backbone.body.layer4.2",
    "memnet": "pool5",
    "resmem": "features.layer4.2",
}
