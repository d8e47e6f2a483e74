"""PyTorch models and the recipes that rebuild the shipped weights. Needs the `train` extra."""
